/* Copies the tables of one profile after another into a sum, each distinct entry once. */
#ifndef PTUI_SRC_PROFILE_COPIER_H
#define PTUI_SRC_PROFILE_COPIER_H

#include "ptui/profile/builder.h"

struct copier {
    struct profile *to;
    /* In step with the tables of `to`. */
    struct intern mapping_keys, function_keys, location_keys, label_keys;
    VEC(uint64_t) key;

    const struct profile *from;
    uint32_t *strings, *mappings, *functions, *locations, *label_sets; /* by index in `from`, or NONE */
};

/* Turns to the next profile, and copies its mappings. */
void copier_begin(struct copier *copier, const struct profile *from);

/* Each takes an index in `from`, and returns that of its copy in `to`. */
uint32_t copier_text(struct copier *copier, uint32_t text);
uint32_t copier_new_location(struct copier *copier, uint32_t index);
uint32_t copier_label_set(struct copier *copier, uint32_t set);

/* The same as copier_new_location, and quick for one that has been copied. */
static inline uint32_t copier_location(struct copier *copier, uint32_t location)
{
    return copier->locations[location] != NONE ? copier->locations[location]
                                               : copier_new_location(copier, location);
}

/* Leaves `to` to the caller. */
void copier_free(struct copier *copier);

#endif
