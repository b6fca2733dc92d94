/* The frames of perf script's text, made into a profile's locations.
 * Addresses are not kept. They are another machine's, and without them no local binary can lend a name. */
#ifndef PTUI_SRC_FORMATS_PERF_SCRIPT_STACK_H
#define PTUI_SRC_FORMATS_PERF_SCRIPT_STACK_H

#include "formats/common/stack_text.h"
#include "line.h"
#include "ptui/profile/jit_name.h"

struct script_call {
    uint64_t address;
    struct text_call call;
    uint32_t location; /* of the call by itself, with no source line; NONE until it is needed */
    uint32_t text;     /* in `texts`; NONE if it is a heading's, or the line is no frame */
    enum script_ending ending;
};

/* Zeroed but for `builder`, it is ready. */
struct script_stack {
    struct builder *builder;
    VEC(struct script_call) calls; /* of the sample being read, leaf first */
    index_vec locations;           /* the same, once script_stack_resolve has run */

    struct intern texts;           /* of frames, so that each is taken apart once */
    VEC(struct script_call) known; /* by text */
    VEC(struct text_call) group;   /* the calls at one address */
    jit_functions compiled;        /* what one symbol names */
};

/* Adds the frame that a heading ends in, if `text` is one. */
void script_stack_push_from_heading(struct script_stack *stack, const char *text);

/* Adds a caller from a line of a call chain. False if the line is none. */
bool script_stack_push(struct script_stack *stack, const char *line, size_t length);

/* Gives the last call its file and line. */
void script_stack_set_source(struct script_stack *stack, const struct script_source *source);

/* Turns the calls into locations, and forgets them. */
void script_stack_resolve(struct script_stack *stack);

/* Returns the location that stands for lost callers. */
uint32_t script_stack_truncation(struct script_stack *stack);

void script_stack_free(struct script_stack *stack);

#endif
