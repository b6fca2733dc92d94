#include "ptui/profile/edit.h"

#include <string.h>

#include "ptui/base/buffer.h"
#include "ptui/profile/builder.h"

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

void profile_widen_metrics(struct profile *profile, const char *const *prefixes, size_t prefix_count,
                           size_t own)
{
    const size_t count = profile->metrics.count, width = prefix_count * count;
    struct buffer type = {0};
    vec_reserve(&profile->metrics, width - count);
    for (size_t i = width; i-- > 0;) {
        buffer_cut(&type, 0);
        buffer_format(&type, "%s%s", prefixes[i / count],
                      profile_metric_type(profile, (uint32_t)(i % count)));
        profile->metrics.items[i] = profile->metrics.items[i % count];
        profile->metrics.items[i].type = profile_intern(profile, type.bytes);
    }
    buffer_free(&type);
    profile->metrics.count = width;
    profile->default_type = profile->metrics.items[count - 1].type;
    int64_t *former = profile_reset_values(profile);
    for (size_t sample = 0; sample < profile_sample_count(profile); sample++)
        memcpy(profile->values.items + sample * width + own * count, former + sample * count,
               count * sizeof *former);
    free(former);
}

void profile_label_all(struct profile *profile, struct label added)
{
    struct builder builder = {profile};
    const uint32_t count = profile_label_set_count(profile);
    uint32_t *labelled = memory_indexes(count);
    for (uint32_t set = 0; set < count; set++) {
        for (uint32_t at = profile->label_starts.items[set]; at < profile->label_starts.items[set + 1]; at++)
            builder_push_label(&builder, profile->labels.items[at]);
        builder_push_label(&builder, added);
        labelled[set] = builder_end_labels(&builder);
    }
    for (size_t i = 0; i < profile->label_sets.count; i++)
        profile->label_sets.items[i] = labelled[profile->label_sets.items[i]];
    free(labelled);
    builder_free(&builder);
}
