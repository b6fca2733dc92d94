#include "ptui/profile/edit.h"

#include <string.h>

void profile_edit_stacks(struct profile *profile, stack_editor *edit, void *context)
{
    uint32_t *stacks = profile->stacks.items, *starts = profile->stack_starts.items, kept = 0;
    for (uint32_t sample = 0, start = 0; sample < profile_sample_count(profile); sample++) {
        const uint32_t end = starts[sample + 1];
        const size_t depth = edit(context, sample, stacks + start, end - start);
        if (kept != start)
            memmove(stacks + kept, stacks + start, depth * sizeof *stacks);
        starts[sample + 1] = kept += (uint32_t)depth;
        start = end;
    }
    profile->stacks.count = kept;
}

void profile_replace_frames(struct profile *profile, frame_vec frames)
{
    vec_free(&profile->frames);
    profile->frames = frames;
    for (uint32_t at = 0; at < frames.count; at++)
        profile->frame_starts.items[frames.items[at].location + 1] = at + 1;
}

int64_t *profile_reset_values(struct profile *profile)
{
    int64_t *former = profile->values.items;
    profile->values.count = profile->values.capacity = profile->metrics.count * profile_sample_count(profile);
    profile->values.items = memory_zeroed(profile->values.count, sizeof *former);
    return former;
}
