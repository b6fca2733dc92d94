/* Stacks that the profiler could not follow to their thread's start, as in code without frame pointers. */
#ifndef PTUI_PROFILE_BREAKS_H
#define PTUI_PROFILE_BREAKS_H

#include "ptui/profile/profile.h"

/* How a reader's `remedy` begins when the stacks that it marked as cut are broken ones. */
#define BROKEN_STACKS_REMEDY "They end in code without frame pointers"

/* Judges the stacks of one profile. */
struct break_finder {
    const struct profile *profile;
    uint8_t *roles; /* by location, found when first needed */
    bool is_of_perf;
};

/* Tells what the stacks show of callers. Cut stacks must have been found. */
enum stack_health stack_health_find(const struct profile *profile);

/* Whether the samples that the profile's `truncation` lists are broken rather than too deep. */
bool cuts_are_breaks(const struct profile *profile);

/* Returns a finder, which break_finder_free must free. */
struct break_finder break_finder_create(const struct profile *profile);

/* Whether the sample's stack is broken. */
bool break_finder_judge(struct break_finder *finder, uint32_t sample);

void break_finder_free(struct break_finder *finder);

#endif
