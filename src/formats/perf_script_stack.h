/* The frames of perf script's text, made into a profile's locations.
 * Addresses are not kept. They are another machine's, and without them no local binary can lend a name. */
#ifndef PTUI_SRC_FORMATS_PERF_SCRIPT_STACK_H
#define PTUI_SRC_FORMATS_PERF_SCRIPT_STACK_H

#include "perf_script_line.h"
#include "ptui/base/idmap.h"
#include "ptui/profile/builder.h"

struct script_call {
    uint64_t address;
    uint32_t name, file; /* text */
    uint32_t mapping;
    uint32_t location; /* of the call by itself, with no source line; NONE until it is needed */
    uint32_t text;     /* in `texts` */
    int32_t line;
    bool is_inlined, is_closed, is_compiled_late;
};

/* Zeroed but for `profile`, it is ready. */
struct script_stack {
    struct profile *profile;
    VEC(struct script_call) calls; /* of the sample being read, leaf first */
    index_vec locations;           /* the same, once script_stack_resolve has run */

    struct intern texts;           /* of frames, so that each is taken apart once */
    VEC(struct script_call) known; /* by text */
    struct idmap mappings, functions;
    struct intern location_keys;
    index_vec key;
};

/* Adds a caller from a frame's text. False if it is none. */
bool script_stack_push(struct script_stack *stack, const char *text, size_t length, bool in_heading);

/* Applies to the last call. */
void script_stack_set_source(struct script_stack *stack, const struct script_source *source);

/* Turns the calls into locations, and forgets them. */
void script_stack_resolve(struct script_stack *stack);

/* Returns the location that stands for lost callers. */
uint32_t script_stack_truncation(struct script_stack *stack);

/* Reports are titled by the first mapping. No call may be pushed after this. */
void script_stack_put_program_first(struct script_stack *stack);

void script_stack_free(struct script_stack *stack);

#endif
