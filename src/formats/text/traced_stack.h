/* The stacks that eBPF tracers print: the kernel's and the program's, each leaf first. */
#ifndef PTUI_SRC_FORMATS_TEXT_TRACED_STACK_H
#define PTUI_SRC_FORMATS_TEXT_TRACED_STACK_H

#include "formats/common/stack_text.h"

enum stack_side { SIDE_USER = -1, SIDE_UNKNOWN, SIDE_KERNEL };

/* Tells whose a stack is, by its binaries and by the functions that only one side has. */
enum stack_side traced_side(const struct profile *profile, const struct text_call *calls, size_t count);

/* Gives the calls the kernel as their binary. */
void traced_mark_kernel(struct profile *profile, struct text_call *calls, size_t count);

/* Turns the order of the calls round. */
void traced_reverse(struct text_call *calls, size_t count);

/* Returns the text without the b'...' that Python 3 puts round bytes. */
struct slice traced_unquote(struct slice text);

/* Reads a frame of bcc's: a name, perhaps with an address before it and "+0x1f [binary]" after it. */
struct text_call traced_bcc_frame(struct builder *builder, struct slice text);

#endif
