#include "ptui/record/model/recording.h"

#include "ptui/profile/builder.h"
#include "ptui/profile/waiting.h"

/* Of the profilers that record everything at once, the default is CPU time. */
static void choose_metric(enum record_kind kind, struct profile *profile)
{
    const char *const wanted[] = {kind == RECORD_WAIT ? METRIC_WALL : "peak_space",
                                  kind == RECORD_WAIT ? METRIC_OFF_CPU : "alloc_space"};
    for (size_t i = 0; kind != RECORD_CPU && i < COUNT_OF(wanted); i++) {
        const uint32_t metric = profile_find_metric(profile, wanted[i]);
        if (metric != NONE) {
            profile->default_type = profile->metrics.items[metric].type;
            return;
        }
    }
}

void recording_describe(const struct recording *recording, enum record_kind kind, struct profile *profile)
{
    free(profile->name);
    profile->name = memory_copy_text(buffer_text(&recording->name));
    for (size_t i = 0; i < recording->notes.count; i++)
        profile_add_note(profile, recording->notes.items[i].id, "%s", recording->notes.items[i].text);
    choose_metric(kind, profile);
}

void recording_free(struct recording *recording)
{
    for (size_t i = 0; i < recording->notes.count; i++)
        free(recording->notes.items[i].text);
    vec_free(&recording->notes);
    buffer_free(&recording->name);
    buffer_free(&recording->path);
    buffer_free(&recording->log);
}
