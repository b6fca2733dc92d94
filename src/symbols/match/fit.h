/* Whether a binary is the one that a mapping was made of, and where it was loaded. */
#ifndef PTUI_SRC_SYMBOLS_MATCH_FIT_H
#define PTUI_SRC_SYMBOLS_MATCH_FIT_H

#include "ptui/base/buffer.h"
#include "ptui/base/idmap.h"
#include "ptui/profile/profile.h"
#include "ptui/symbols/object/binary.h"

/* What perf calls the kernel's mapping. The name of the symbol at its start follows. */
#define KERNEL_FILE "[kernel.kallsyms]"

/* bias.c */

struct placement {
    uint64_t bias;
    bool is_possible;
    bool has_same_size; /* the mapping ends where a segment does, or has no end to compare */
};

/* Whether the mapping only stands in for those that the profile lacks. */
bool mapping_is_invented(const struct mapping *mapping);

/* Whether its code lies in the upper half of the address space. */
bool binary_is_kernel(const struct binary *binary);

/* Works out where the binary was loaded. `file` is the mapping's, which for a kernel names the symbol at its
 * start. */
struct placement placement_find(struct binary *binary, const struct mapping *mapping, const char *file);

/* survey.c: what the stacks say about each address. It follows a profile as that grows. */

enum role {
    ROLE_LEAF = 1,
    ROLE_CALLER = 2,
    ROLE_ROOTED = 4, /* a caller that has a sound caller itself, so that it is no stray word of the stack */
};

struct sighting {
    uint32_t inner_callee; /* a location of the same mapping that it calls; or NONE */
    uint8_t roles;
};

struct survey {
    const struct profile *profile;
    uint32_t samples_seen, mappings_seen;
    VEC(struct sighting) sightings; /* by location */
    VEC(index_vec) locations;       /* by mapping: those that were sighted */
    index_vec machines;             /* that the paths of the mappings speak of */
    index_vec kernels;              /* mappings */
    struct idmap files;
    VEC(index_vec) by_file; /* mappings, by the numbers in `files` */
};

/* Takes in the mappings that are new since the last call, or starts over for another profile. */
void survey_mappings(struct survey *survey, const struct profile *profile);

/* The same for mappings and samples. */
void survey_stacks(struct survey *survey, const struct profile *profile);

/* Returns the kernel's mapping, or NONE. */
uint32_t survey_kernel(struct survey *survey, const struct profile *profile);

/* Returns the mappings that have the same file as `mapping`, itself included, in order. */
const index_vec *survey_same_file(struct survey *survey, const struct profile *profile, uint32_t mapping);

/* Returns the name of the profile's processor if that is known and is not `machine`; else NULL. */
const char *survey_other_machine(const struct survey *survey, uint16_t machine);

/* Leaves the survey empty, and fit for more use. */
void survey_free(struct survey *survey);

/* testimony.c: a mapping's addresses, held against the binary's code. */

struct testimony {
    uint32_t addresses, outside;  /* of all that were tried, those that are not in code */
    uint32_t aligned, misaligned; /* at the start of an instruction, or in the middle of one */
    uint32_t after_call;          /* return addresses that follow a call */
    uint32_t after_other;         /* those that do not, though no signal can explain it */
    uint32_t rooted_after_other;
};

/* Tries a bounded selection of the mapping's addresses, with the binary loaded at `bias`. */
struct testimony testimony_take(struct survey *survey, const struct profile *profile, uint32_t mapping,
                                struct binary *binary, uint64_t bias);

/* fit.c */

enum fit_kind {
    FIT_SAME_ID,
    FIT_CONFIRMED,
    FIT_UNVERIFIED,
    FIT_DOUBTFUL,
    FIT_OTHER_BUILD,
    FIT_OTHER_MACHINE
};

struct fit {
    enum fit_kind kind;
    struct placement placement;
};

static inline bool fit_is_usable(struct fit fit)
{
    return fit.kind <= FIT_DOUBTFUL;
}

/* Gives the verdict, and sets `reason` to a clause with the evidence. A binary that the user chose needs less
 * of it. */
struct fit fit_judge(struct survey *survey, const struct profile *profile, uint32_t mapping,
                     struct binary *binary, bool is_chosen, struct buffer *reason);

#endif
