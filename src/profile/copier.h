/* Copies the tables of one profile after another into a sum, each distinct entry once. */
#ifndef PTUI_SRC_PROFILE_COPIER_H
#define PTUI_SRC_PROFILE_COPIER_H

#include "ptui/profile/builder.h"

struct copier {
    struct builder to;

    const struct profile *from;
    uint32_t *strings, *mappings, *functions, *locations, *label_sets; /* by index in `from`, or NONE */
};

/* Turns to the next profile, and copies its mappings. */
void copier_begin(struct copier *copier, const struct profile *from);

/* Each takes an index in `from`, and returns that of its copy in the sum. */
uint32_t copier_text(struct copier *copier, uint32_t text);
uint32_t copier_new_location(struct copier *copier, uint32_t index);
uint32_t copier_label_set(struct copier *copier, uint32_t set);

/* The same as copier_new_location, and quick for one that has been copied. */
static inline uint32_t copier_location(struct copier *copier, uint32_t location)
{
    return copier->locations[location] != NONE ? copier->locations[location]
                                               : copier_new_location(copier, location);
}

/* Leaves the sum to the caller. */
void copier_free(struct copier *copier);

#endif
