/* Running ptui as a script would, in a scratch directory that holds a copy of examples/. */
#ifndef PTUI_TESTS_SUPPORT_SHELL_H
#define PTUI_TESTS_SUPPORT_SHELL_H

#include "check.h"
#include "ptui/base/buffer.h"

/* Valid until the next command. */
struct outcome {
    int status;
    const char *out, *err;
};

/* cmocka group fixtures. They put the ptui under test first on PATH. */
int scratch_setup(void **state);
int scratch_teardown(void **state);

PRINTF_LIKE(1, 2) struct outcome shell(const char *format, ...);

/* Runs a command that must succeed, and returns its output. */
PRINTF_LIKE(1, 2) const char *output_of(const char *format, ...);

/* Skips the test if the program is not installed. */
void need_program(const char *name);

/* Makes the file's directories too. */
void write_bytes(const char *path, const void *bytes, size_t size);
void write_text(const char *path, const char *text);

/* Adds the file's bytes; false if it cannot be read. */
bool read_whole(const char *path, struct buffer *out);

#endif
