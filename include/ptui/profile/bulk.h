/* The way round the builder, for pprof's decoder: a file's tables are distinct already. It pushes a
 * record's parts onto the profile's arrays, then ends the record here. */
#ifndef PTUI_PROFILE_BULK_H
#define PTUI_PROFILE_BULK_H

#include "ptui/profile/profile.h"

/* Adds a location that owns the frames pushed since the last one, or one nameless frame. */
static inline uint32_t profile_end_location(struct profile *profile, struct location location)
{
    const uint32_t index = (uint32_t)profile->locations.count;
    const size_t first = vec_last(&profile->frame_starts);
    if (profile->frames.count == first)
        vec_push(&profile->frames, (struct frame){.function = NONE});
    for (size_t i = first; i < profile->frames.count; i++)
        profile->frames.items[i].location = index;
    vec_push(&profile->frame_starts, (uint32_t)profile->frames.count);
    vec_push(&profile->locations, location);
    return index;
}

/* Adds a set of the labels pushed since the last one. */
static inline uint32_t profile_end_label_set(struct profile *profile)
{
    vec_push(&profile->label_starts, (uint32_t)profile->labels.count);
    return profile_label_set_count(profile) - 1;
}

/* Adds a sample of the locations and values pushed since the last one. */
static inline void profile_end_sample(struct profile *profile, uint32_t label_set)
{
    vec_push(&profile->stack_starts, (uint32_t)profile->stacks.count);
    vec_push(&profile->label_sets, label_set);
}

#endif
