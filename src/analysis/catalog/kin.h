/* The routines of a comparison, gathered into the functions that both sides have in one file. */
#ifndef PTUI_SRC_ANALYSIS_CATALOG_KIN_H
#define PTUI_SRC_ANALYSIS_CATALOG_KIN_H

#include "table.h"

struct kin {
    uint32_t head;            /* the first routine of the same function and file, which has the rest */
    uint32_t routines[SIDES]; /* a side's first, or NONE */
    int32_t starts[SIDES];    /* 0 where a side gives none, or several */
    bool has_moved;           /* its lines cannot be shown to line up */
    bool has_surely_moved;    /* and another branch being taken would not explain that */
};

static inline bool kin_is_on_both_sides(const struct kin *kin)
{
    return kin->routines[AFTER] != NONE && kin->routines[BEFORE] != NONE;
}

static inline bool kin_has_starts(const struct kin *kin)
{
    return kin->starts[AFTER] > 0 && kin->starts[BEFORE] > 0;
}

/* Returns how far its start has moved, or 0 if that is unknown. */
static inline int32_t kin_shift(const struct kin *kin)
{
    return kin_has_starts(kin) ? kin->starts[AFTER] - kin->starts[BEFORE] : 0;
}

/* Returns a line of the base as far from the function's start in the subject. */
static inline int32_t kin_shifted_line(const struct kin *kin, int32_t line)
{
    const int64_t shifted = (int64_t)line + kin_shift(kin);
    return line > 0 && shifted > 0 && shifted <= INT32_MAX ? (int32_t)shifted : line;
}

/* Returns the build id of the binary that one of the profile's frames is in, or "". */
static inline const char *frame_build_id(const struct profile *profile, uint32_t frame)
{
    const uint32_t mapping = profile->locations.items[profile->frames.items[frame].location].mapping;
    return mapping == NONE ? "" : profile_text(profile, profile->mappings.items[mapping].build_id);
}

/* Sets what has moved in `kin`, which is by routine, from the profiles alone and whatever the query.
 * Returns whether the two sides are evidently of different builds. */
bool kin_find_moved(struct kin *kin, const struct routine_table *table);

#endif
