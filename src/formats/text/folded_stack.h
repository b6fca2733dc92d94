/* From the text of a folded stack to its locations. */
#ifndef PTUI_SRC_FORMATS_TEXT_FOLDED_STACK_H
#define PTUI_SRC_FORMATS_TEXT_FOLDED_STACK_H

#include "folded_frame.h"

struct folded_frame {
    uint32_t first_call, call_count; /* no calls as long as the text was only the start of a frame */
    uint32_t location;
    bool is_inlined, may_go_on;
};

struct folded_step {
    uint32_t frame, end; /* where its text ends in the stack */
    bool may_go_on;      /* that end depends on what follows */
};

/* Frames by their text, so that each is parsed once. */
struct folded_table {
    struct intern texts;
    VEC(struct folded_frame) frames;
    struct buffer last_stack;
    VEC(struct folded_step) path; /* of that stack, root first */
};

/* Zeroed but for `builder`, it is ready. */
struct folded_stacks {
    struct builder *builder;
    struct folded_table tables[2]; /* by whether the line is Austin's */
    text_calls frame_calls, calls; /* of all frames, and of one stack */
};

/* Returns the locations of "root;...;leaf", and pushes the labels of Austin's process and thread. */
struct builder_stack folded_take_stack(struct folded_stacks *folded, struct slice stack);

void folded_stacks_free(struct folded_stacks *folded);

#endif
