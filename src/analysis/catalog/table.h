/* The routines of a catalog's profiles, under the options that name them. A table is constant once built. */
#ifndef PTUI_SRC_ANALYSIS_CATALOG_TABLE_H
#define PTUI_SRC_ANALYSIS_CATALOG_TABLE_H

#include <stdatomic.h>

#include "ptui/analysis/catalog/routine.h"
#include "ptui/analysis/query/query.h"
#include "ptui/base/task.h"
#include "ptui/runtimes/waits.h"

enum { AFTER, BEFORE, SIDES };

/* Frames that ptui adds. They are numbered after those of the profile. Those made of labels come next. */
enum own_frame { FRAME_NO_STACK, FRAME_ALL_HIDDEN, FRAME_TRUNCATED, OWN_FRAME_COUNT };

/* The table sets the first two, and a query the others. */
enum frame_flag {
    FRAME_INLINED = 1,
    FRAME_FOREIGN = 2, /* not the user's */
    FRAME_HIDDEN = 4,
    FRAME_STARTS = 8,
    FRAME_ENDS = 16
};

/* A table's categories begin with the causes, the waits and the user's own code. Libraries follow. */
enum { FIRST_WAIT = CAUSE_NONE + 1, OWN_CODE = FIRST_WAIT + WAIT_NONE + 1, FIXED_CATEGORIES };

/* What --mine and the reasons for waiting need to know of a routine. */
struct traits {
    enum cause cause;
    enum wait wait;
    uint32_t library;    /* a category, or NONE */
    uint32_t background; /* the frame for a stack that starts here and has none of the user's */
    bool is_wrapper;     /* the compiler's, for a deferred call: its cost is its caller's */
    bool is_plumbing;    /* it waits or unlocks on behalf of its caller */
    bool is_unknown;
};

/* The callers that cut stacks are given. */
struct inference {
    uint32_t *run_of;             /* by sample; NULL unless stacks are reattached */
    index_vec run_starts, frames; /* innermost first */
    size_t longest;
};

/* The binary of a mapping. */
struct binary_row {
    const char *label;
    bool addresses_disagree; /* the sides of a comparison may have different builds of it */
};

/* One profile's frames, followed by ptui's own. */
struct frame_table {
    const struct profile *profile;
    index_vec routine_of; /* by frame, as is the next */
    uint8_t *flags;
    struct binary_row *binaries; /* by mapping, and then one for what has none */
    size_t root_tags, leaf_tags;
    uint32_t *tag_frames; /* by set of labels: the root tags' frames, then the leaf tags', outermost first */
    uint32_t tags_end;    /* one past the last frame that is made of labels */
    uint32_t background_of_cause[CAUSE_NONE + 1]; /* frames */
    struct inference inference;
};

/* The part of a query that a table depends on. */
struct table_options {
    const char *trim_path, *own_code, *tagroot, *tagleaf;
    enum name_detail detail;
    bool reattach;
};

struct routine_table {
    atomic_int holders;
    struct table_options options;
    struct intern strings; /* so that equal text is the same pointer */
    VEC(struct routine) routines;
    VEC(struct traits) traits; /* by routine */
    VEC(struct category) categories;
    struct rivals *rivals;
    struct frame_table frames[SIDES];
    size_t profile_count;
    size_t first_base_routine;
    const char *own_code; /* the user's code in a few words, or "" */
    bool has_own_code, has_name_detail;
    text_vec missing_tags;    /* sentences on the keys of tagroot and tagleaf that no sample has */
    struct line_guide *guide; /* the catalog's, or NULL */
    _Atomic(struct alignment *) alignment; /* of a comparison; the one part that is built when first needed */
};

/* Adds a routine, and returns its index. */
static inline uint32_t table_add_routine(struct routine_table *table, struct routine routine)
{
    routine.short_name = routine.short_name ? routine.short_name : routine.name;
    vec_push(&table->routines, routine);
    return (uint32_t)table->routines.count - 1;
}

/* The same for one of ptui's own. */
static inline uint32_t table_add_own_routine(struct routine_table *table, const char *name)
{
    name = intern_keep(&table->strings, name);
    return table_add_routine(table, (struct routine){.name = name,
                                                     .file = intern_keep(&table->strings, ""),
                                                     .recorded_file = "",
                                                     .package = name,
                                                     .synthetic = true,
                                                     .owner = OWNER_RUNTIME});
}

/* Returns the binary of one of the profile's frames. */
static inline const struct binary_row *frame_table_binary(const struct frame_table *frames,
                                                          const struct frame *frame)
{
    const uint32_t mapping = frames->profile->locations.items[frame->location].mapping;
    return &frames->binaries[mapping == NONE ? frames->profile->mappings.count : mapping];
}

/* Returns the label of any frame's binary, or NULL if it is no code. One function may be in several. */
static inline const char *table_binary_of(const struct routine_table *table, const struct frame_table *frames,
                                          uint32_t frame)
{
    const char *first = table->routines.items[frames->routine_of.items[frame]].binary;
    return first && frame < frames->profile->frames.count
               ? frame_table_binary(frames, &frames->profile->frames.items[frame])->label
               : first;
}

/* Adds a frame of ptui's own, and returns its index. */
static inline uint32_t frame_table_add(struct frame_table *frames, uint32_t routine)
{
    vec_push(&frames->routine_of, routine);
    return (uint32_t)frames->routine_of.count - 1;
}

#endif
