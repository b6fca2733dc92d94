/* What tells two functions of one name apart, in each language. */
#ifndef PTUI_RUNTIMES_IDENTITY_H
#define PTUI_RUNTIMES_IDENTITY_H

#include <stdbool.h>

#include "ptui/base/buffer.h"

/* What a frame's file says of the function that it is in. */
enum file_role {
    FILE_OF_UNIQUE_NAMES, /* nothing that the name does not: Go's names are unique in a program */
    FILE_SCRIPT,          /* the function is defined there */
    FILE_COMPILED,        /* the same, but frames without debug information lack it */
    FILE_INCLUDED,        /* it may have lent only some lines to a function of another file */
};

enum file_role identity_file_role(const char *file);

/* Sets `out` to what a C++ function's symbol says of which one it is, or to nothing: the lambdas that it was
 * made for or else, if `wants_parameters`, those of an overload. A template's instances are one function. */
void identity_variant(struct buffer *out, const char *symbol, const char *file, bool wants_parameters);

/* Whether debug information may give this same name, symbol and line to different lambdas, or to the code
 * that was made for them. `symbol` may be NULL. */
bool identity_is_blurred(const char *name, const char *symbol, bool has_start_line);

#endif
