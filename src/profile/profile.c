#include "ptui/profile/profile.h"

#include "ptui/base/text.h"

const struct raw_note *profile_find_note(const struct profile *profile, const char *id)
{
    for (size_t i = 0; i < profile->notes.count; i++)
        if (strcmp(profile->notes.items[i].id, id) == 0)
            return &profile->notes.items[i];
    return NULL;
}

const char *profile_binary(const struct profile *profile, uint32_t location)
{
    const uint32_t mapping = profile->locations.items[location].mapping;
    return mapping == NONE ? "" : profile_text(profile, profile->mappings.items[mapping].file);
}

const char *profile_label_text(const struct profile *profile, uint32_t set, const char *key)
{
    for (uint32_t at = profile->label_starts.items[set]; at < profile->label_starts.items[set + 1]; at++)
        if (strcmp(profile_text(profile, profile->labels.items[at].key), key) == 0)
            return profile_text(profile, profile->labels.items[at].text);
    return NULL;
}

uint32_t profile_find_metric(const struct profile *profile, const char *type)
{
    for (uint32_t metric = 0; metric < profile->metrics.count; metric++)
        if (text_equal(profile_metric_type(profile, metric), type))
            return metric;
    return NONE;
}

uint32_t profile_default_metric(const struct profile *profile)
{
    const uint32_t preferred =
        profile->default_type ? profile_find_metric(profile, profile_text(profile, profile->default_type))
                              : NONE;
    return preferred != NONE ? preferred : (uint32_t)profile->metrics.count - 1;
}

struct profile *profile_share(struct profile *profile)
{
    if (profile)
        profile->sharers++;
    return profile;
}

void profile_free(struct profile *profile)
{
    if (!profile || profile->sharers-- > 0)
        return;
    for (size_t i = 0; i < profile->notes.count; i++)
        free(profile->notes.items[i].text);
    vec_free(&profile->notes);
    for (size_t i = 0; i < profile->namings.count; i++)
        free(profile->namings.items[i].explanation);
    vec_free(&profile->namings);
    vec_free(&profile->comments);
    vec_free(&profile->corrections.list);
    times_free(&profile->times);
    vec_free(&profile->label_starts);
    vec_free(&profile->labels);
    vec_free(&profile->label_sets);
    vec_free(&profile->values);
    vec_free(&profile->stack_starts);
    vec_free(&profile->stacks);
    vec_free(&profile->frame_starts);
    vec_free(&profile->frames);
    vec_free(&profile->locations);
    vec_free(&profile->functions);
    vec_free(&profile->mappings);
    vec_free(&profile->metrics);
    intern_free(&profile->strings);
    work_free(&profile->work);
    vec_free(&profile->runs.were_read);
    vec_free(&profile->runs.of_set);
    free(profile->name);
    free(profile->truncation.samples);
    free(profile->truncation.lost_callers);
    free(profile);
}
