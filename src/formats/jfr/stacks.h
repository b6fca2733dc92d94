/* From a chunk's stack traces, methods and classes to the profile's locations and names. */
#ifndef PTUI_SRC_FORMATS_JFR_STACKS_H
#define PTUI_SRC_FORMATS_JFR_STACKS_H

#include "chunk.h"
#include "ptui/profile/builder.h"

/* Zeroed but for the first two, it is ready. It serves one chunk. */
struct jfr_stacks {
    struct jfr_chunk *chunk;
    struct builder *builder;
    struct intern traces;                                /* locations, leaf first */
    struct idmap trace_of, method_of, inlines, class_of; /* by the keys of constants */
    VEC(struct jfr_method) methods;
    struct buffer class, text;
};

/* Returns a number that stands for the stack trace, which may be null. */
uint32_t jfr_stacks_find(struct jfr_stacks *stacks, struct jfr_value trace);

static inline struct builder_stack jfr_stacks_get(const struct jfr_stacks *stacks, uint32_t trace)
{
    return (struct builder_stack){intern_record(&stacks->traces, trace),
                                  intern_size(&stacks->traces, trace) / sizeof(uint32_t)};
}

/* Returns the name of a class as Java writes it, as a text of the profile. */
uint32_t jfr_stacks_class(struct jfr_stacks *stacks, struct jfr_value class);

void jfr_stacks_free(struct jfr_stacks *stacks);

#endif
