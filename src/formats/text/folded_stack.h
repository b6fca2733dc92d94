/* From the text of a folded stack to its locations, with the files, lines and marks that profilers add. */
#ifndef PTUI_SRC_FORMATS_TEXT_FOLDED_STACK_H
#define PTUI_SRC_FORMATS_TEXT_FOLDED_STACK_H

#include "formats/common/stack_text.h"

struct folded_frame {
    struct text_call call;
    uint32_t location;
};

struct folded_step {
    uint32_t frame, end; /* where its text ends in the stack */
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
    VEC(struct text_call) calls;
};

/* Returns the locations of "root;...;leaf", and pushes the labels of Austin's process and thread. */
struct builder_stack folded_take_stack(struct folded_stacks *folded, struct slice stack);

void folded_stacks_free(struct folded_stacks *folded);

#endif
