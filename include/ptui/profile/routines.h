/* Stacks as paths of routines: functions, or addresses where there is no name. */
#ifndef PTUI_PROFILE_ROUTINES_H
#define PTUI_PROFILE_ROUTINES_H

#include "ptui/profile/profile.h"

/* Functions that have the same name, file and first line are one routine. */
struct routines {
    uint32_t *of_frame;
    bool *is_marker; /* by routine: not code, but a profiler's word that frames are missing */
    uint32_t count;
};

/* Numbers the routine of each frame. The caller frees the result with routines_free. */
struct routines routines_number(const struct profile *profile);
void routines_free(struct routines *routines);

/* Returns the outermost frame of a sample, whose stack must not be empty. */
static inline uint32_t routines_root_frame(const struct profile *profile, uint32_t sample)
{
    const uint32_t location = profile->stacks.items[profile->stack_starts.items[sample + 1] - 1];
    return profile->frame_starts.items[location + 1] - 1;
}

/* Sets `path` to the frames of a sample, outermost first, without the markers at its root. */
void routines_trace(const struct routines *routines, const struct profile *profile, uint32_t sample,
                    index_vec *path);

#endif
