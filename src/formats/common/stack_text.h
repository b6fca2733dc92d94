/* From the names in a text to the locations and labels of a profile. */
#ifndef PTUI_SRC_FORMATS_COMMON_STACK_TEXT_H
#define PTUI_SRC_FORMATS_COMMON_STACK_TEXT_H

#include "ptui/io/stream.h"
#include "ptui/profile/builder.h"
#include "slice.h"

/* The metric of a file that does not say what it counts. */
#define PLAIN_COUNT "count"

struct text_call {
    uint32_t name, file, binary; /* text */
    int32_t line;
    bool is_inlined; /* into its caller */
    bool is_symbol;  /* the name is a binary's, so it is shortened if it is a C++ signature */
    int32_t start_line;
};

typedef VEC(struct text_call) text_calls;

/* Appends the call or, if its name is a JIT compiler's symbol, the functions in that, innermost first. */
void stack_text_push(struct builder *builder, struct text_call call, text_calls *calls);

/* Returns the id of `text` in the profile's strings. */
uint32_t stack_text_keep(struct builder *builder, struct slice text);

/* Returns the location of a call and those inlined there, which come first. */
uint32_t stack_text_location(struct builder *builder, const struct text_call *calls, size_t count);

/* Returns the locations of calls that are given leaf first. They last until the next stack. */
struct builder_stack stack_text_stack(struct builder *builder, const struct text_call *calls, size_t count);

/* Stacks can take the square of a tree's size. Returns the frames that are in proportion to what was read. */
uint64_t stack_text_most_frames(const struct stream *input);

/* Pushes a label, unless its value is empty. */
void stack_text_label(struct builder *builder, const char *key, struct slice value);

/* The same for a number that is a name, such as a thread's. */
void stack_text_id_label(struct builder *builder, const char *key, int64_t id);

/* The same for a value whose meaning the text does not give: its key is key1, key2 and so on. */
void stack_text_label_by_number(struct builder *builder, unsigned number, struct slice value);

#endif
