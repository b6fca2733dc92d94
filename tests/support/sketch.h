/* Profiles written as text, and encoded here without ptui's help.
 *
 *     types samples/count cpu/nanoseconds      (optional; cpu/nanoseconds otherwise)
 *     drop PATTERN, keep PATTERN, duration N, date N   (optional)
 *     main@app.c:9 walk:5 +hash ? = 1 50 # tenant=acme size:64:bytes
 *
 * A stack is written root first. +f is inlined into the frame before it, ? has no name, and f^3 starts
 * at line 3. A text label is key=value, a numeric one key:number or key:number:unit. */
#ifndef PTUI_TESTS_SUPPORT_SKETCH_H
#define PTUI_TESTS_SUPPORT_SKETCH_H

#include "ptui/base/buffer.h"
#include "ptui/profile/profile.h"

void put_varint(struct buffer *out, uint64_t value);
void put_number(struct buffer *out, unsigned field, uint64_t value);

/* Adds `message` as a field, and frees it. */
void put_message(struct buffer *out, unsigned field, struct buffer *message);
void put_text(struct buffer *out, unsigned field, const char *text);

/* Adds a message whose fields 1, 2, 3... are the numbers; zeros are left out. */
#define put_numbers(out, field, ...)                             \
    put_number_list(out, field, (const uint64_t[]){__VA_ARGS__}, \
                    sizeof((const uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t))
void put_number_list(struct buffer *out, unsigned field, const uint64_t *numbers, size_t count);

void sketch_write(const char *path, const char *sketch);

/* Writes the sketch to a file in the current directory, and loads that. */
struct profile *sketch_load(const char *sketch);

#endif
