/* Making a profile. A builder gives each distinct mapping, function, location and set of labels one index,
 * and takes samples that refer to them. */
#ifndef PTUI_PROFILE_BUILDER_H
#define PTUI_PROFILE_BUILDER_H

#include "ptui/base/error.h"
#include "ptui/base/idmap.h"
#include "ptui/profile/profile.h"

enum { PROFILE_MAX_DEPTH = 1 << 24, PROFILE_MAX_FRAMES = 2000000000 };

/* Returns an empty profile, for profile_free. Messages call it by a copy of `name`. */
NEVER_NULL struct profile *profile_create(const char *name);

/* Returns the id of `text` in the profile's strings. */
uint32_t profile_intern(struct profile *profile, const char *text);

/* Adds a metric whose meaning the source does not give. Samples have their values in the metrics' order. */
void profile_add_metric(struct profile *profile, const char *type, const char *unit);

/* The same for a metric whose meaning is known. */
void profile_add_known_metric(struct profile *profile, const char *type, const char *unit,
                              enum meaning meaning);

/* A metric as a row of a reader's constant table. */
struct metric_kind {
    const char *type, *unit;
    enum meaning meaning;
    struct metric_words words;
};

/* Adds a metric of that kind, which must be a constant, and returns it until the next. */
struct metric *profile_add_metric_of(struct profile *profile, const struct metric_kind *kind);

/* Says that a sample was taken for every `period` units of `type`. */
void profile_set_period(struct profile *profile, const char *type, const char *unit, int64_t period);

/* Adds a mapping of its own, even if another is of the same part of the same file. */
uint32_t profile_add_mapping(struct profile *profile, struct mapping mapping);

/* Adds a line to the profile's comments. */
void profile_add_comment(struct profile *profile, const char *comment);

/* Records what was worked around, for the user to read. The same words are kept once. */
PRINTF_LIKE(3, 4) void profile_add_note(struct profile *profile, const char *id, const char *format, ...);

/* Records how a mapping's binary was sought, with a copy of `account` in the place of the naming's own. */
void profile_add_naming(struct profile *profile, struct naming naming, const char *account);

/* Computes the totals and the depth. Fails if the profile is past what its indexes can hold. */
bool profile_finish(struct profile *profile, struct error *error);

struct builder_table {
    struct intern keys;
    index_vec indexes; /* in the profile, by key */
};

/* Zeroed but for `profile`, it is ready. It knows only the entries that it added itself, and each by what it
 * was then, so a reader may go on to correct them. */
struct builder {
    struct profile *profile;
    index_vec stack; /* room to put a sample's locations together */

    struct builder_table mappings, functions, locations, label_sets;
    VEC(struct idmap) addresses; /* bare locations: of no mapping, by provisional; then by mapping */
    struct idmap lines;          /* locations of one frame and no address, by function and line */
    struct idmap samples;        /* by a hash of stack, labels and group */
    index_vec groups;            /* by sample, up to the last whose group is not 0 */
    VEC(uint64_t) key;
    uint64_t seed;
};

/* Returns the mapping of that part of that binary, wherever it was first loaded. */
uint32_t builder_mapping(struct builder *builder, struct mapping mapping);

/* Returns the function, adding it if it is new. */
uint32_t builder_function(struct builder *builder, struct function function);

static inline size_t builder_address_table(uint32_t mapping, enum provisional provisional)
{
    return mapping == NONE ? (size_t)provisional : PROVISIONAL_COUNT + (size_t)mapping;
}

/* Returns the location of an address that has no name, or NONE. One that is provisional is found only if it
 * has no mapping. */
static inline uint32_t builder_find_address(const struct builder *builder, uint32_t mapping, uint64_t address,
                                            enum provisional provisional)
{
    const size_t table = builder_address_table(mapping, provisional);
    return table < builder->addresses.count && (mapping == NONE || !provisional)
               ? idmap_get(&builder->addresses.items[table], address)
               : NONE;
}

/* The slow part of builder_address. */
uint32_t builder_add_address(struct builder *builder, uint32_t mapping, uint64_t address,
                             enum provisional provisional);

/* Returns the location of an address that has no name, adding it if it is new. `mapping` may be NONE. */
static inline uint32_t builder_address(struct builder *builder, uint32_t mapping, uint64_t address,
                                       enum provisional provisional)
{
    const uint32_t known = builder_find_address(builder, mapping, address, provisional);
    return known != NONE ? known : builder_add_address(builder, mapping, address, provisional);
}

/* Gives the next location a frame, outside those that it has. */
void builder_push_frame(struct builder *builder, struct frame frame);

/* Returns the location that has the frames pushed since the last one, adding it if it is new. */
uint32_t builder_end_location(struct builder *builder, struct location location);

/* The same, but the location is never one with another. */
uint32_t builder_end_distinct_location(struct builder *builder, struct location location);

/* Gives the next set a label. */
void builder_push_label(struct builder *builder, struct label label);

/* The same for a label whose value is a text of the profile. An empty one is left out. */
void builder_push_text_label(struct builder *builder, const char *key, uint32_t text);

/* Returns the set of the labels pushed since the last one, adding it if it is new. 0 is the empty set. */
uint32_t builder_end_labels(struct builder *builder);

/* Forgets the labels pushed since the last set. */
void builder_drop_labels(struct builder *builder);

struct builder_stack {
    const uint32_t *locations; /* leaf first; not within the profile */
    size_t depth;
};

/* Empties the builder's `stack`, and returns what it held, which lasts until the next push. */
static inline struct builder_stack builder_take_stack(struct builder *builder)
{
    const struct builder_stack stack = {builder->stack.items, builder->stack.count};
    builder->stack.count = 0;
    return stack;
}

struct builder_sample {
    struct builder_stack stack;
    const int64_t *values;
    size_t value_count; /* the same for all samples. The metrics themselves may be added later. */
    uint32_t labels;    /* a set */
    uint32_t group;     /* samples of different groups are never summed */
};

/* Adds the values to those of the sample with that stack, labels and group, which is added if it is new.
 * Returns the sample, or NONE if a sum overflows. */
uint32_t builder_sum_sample(struct builder *builder, const struct builder_sample *sample);

/* Adds a sample that stays apart from equal ones, as a file's rows do in --raw and --traces. Returns it. */
uint32_t builder_add_sample(struct builder *builder, const struct builder_sample *sample);

/* Returns the group that a sample was added with. */
static inline uint32_t builder_group(const struct builder *builder, uint32_t sample)
{
    return sample < builder->groups.count ? builder->groups.items[sample] : 0;
}

/* Leaves the profile to the caller. */
void builder_free(struct builder *builder);

#endif
