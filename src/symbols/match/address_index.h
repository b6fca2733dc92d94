/* A profile's sampled addresses by mapping, and its mappings by file. It follows a profile as that grows. */
#ifndef PTUI_SRC_SYMBOLS_MATCH_ADDRESS_INDEX_H
#define PTUI_SRC_SYMBOLS_MATCH_ADDRESS_INDEX_H

#include "ptui/base/idmap.h"
#include "ptui/profile/profile.h"

enum seen_as {
    SEEN_AS_LEAF = 1,
    SEEN_AS_CALLER = 2,
    SEEN_AS_INNER_CALLER = 4, /* with a plausible caller of its own: no stray word of the stack */
};

struct address_use {
    uint32_t inner_callee; /* a location of the same mapping that it calls; or NONE */
    uint8_t seen_as;
};

struct address_index {
    const struct profile *profile;
    uint32_t samples_seen, mappings_seen;
    VEC(struct address_use) uses; /* by location */
    VEC(index_vec) locations;     /* by mapping: those that were sampled */
    index_vec machines;           /* that the paths of the mappings speak of */
    index_vec kernels;            /* mappings */
    struct idmap files;
    VEC(index_vec) by_file; /* mappings, by the numbers in `files` */
};

/* Takes in the mappings that are new since the last call, or starts over for another profile. */
void address_index_add_mappings(struct address_index *index, const struct profile *profile);

/* The same for mappings and samples. */
void address_index_add_samples(struct address_index *index, const struct profile *profile);

/* Returns the kernel's mapping, or NONE. */
uint32_t address_index_kernel(struct address_index *index, const struct profile *profile);

/* Returns the mappings that have the same file as `mapping`, itself included, in order. */
const index_vec *address_index_same_file(struct address_index *index, const struct profile *profile,
                                         uint32_t mapping);

/* Returns the name of the profile's processor if that is known and is not `machine`; else NULL. */
const char *address_index_other_machine(const struct address_index *index, uint16_t machine);

/* Leaves the index empty, and fit for more use. */
void address_index_free(struct address_index *index);

#endif
