/* Building a profile from the names in a text. Equal functions, locations and sets of labels are one. */
#ifndef PTUI_SRC_FORMATS_COMMON_STACK_TEXT_H
#define PTUI_SRC_FORMATS_COMMON_STACK_TEXT_H

#include "ptui/base/idmap.h"
#include "ptui/profile/builder.h"
#include "slice.h"

/* The metric of a file that does not say what it counts. */
#define PLAIN_COUNT "count"

/* Zeroed but for `profile`, it is ready. */
struct stack_text {
    struct profile *profile;
    struct idmap functions, mappings;
    struct intern locations, label_sets;
    index_vec key;
};

struct text_call {
    uint32_t name, file, binary; /* text */
    int32_t line;
    bool is_inlined; /* into its caller */
    bool is_symbol;  /* the name is a binary's, so it is shortened if it is a C++ signature */
};

/* Returns the id of `text` in the profile's strings. */
uint32_t stack_text_keep(struct stack_text *stacks, struct slice text);

/* Returns the location of a call and those inlined there, which come first. */
uint32_t stack_text_location(struct stack_text *stacks, const struct text_call *calls, size_t count);

/* Pushes the locations of a stack, given leaf first. */
void stack_text_push(struct stack_text *stacks, const struct text_call *calls, size_t count);

/* Pushes a label, unless its value is empty. */
void stack_text_label(struct stack_text *stacks, const char *key, struct slice value);

/* The same for a value whose meaning the text does not give: its key is key1, key2 and so on. */
void stack_text_label_by_number(struct stack_text *stacks, unsigned number, struct slice value);

/* Returns the set of the labels pushed since the last call. Equal sets are one. */
uint32_t stack_text_end_labels(struct stack_text *stacks);

void stack_text_free(struct stack_text *stacks);

#endif
