/* Stacks as paths of routines: functions, or addresses where there is no name. */
#ifndef PTUI_PROFILE_ROUTINES_H
#define PTUI_PROFILE_ROUTINES_H

#include "ptui/profile/profile.h"

/* Functions that have the same name and file are one routine. */
struct routines {
    uint32_t *of_frame;
    bool *is_marker; /* by routine: not code, but a profiler's word that frames are missing */
    uint32_t count;
};

struct routines routines_number(const struct profile *profile);
void routines_free(struct routines *routines);

/* Sets `path` to the frames of a sample, outermost first, without the markers at its root. */
void routines_trace(const struct routines *routines, const struct profile *profile, uint32_t sample,
                    index_vec *path);

#endif
