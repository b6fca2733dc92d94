/* Release 1.10 renumbered a sample's fields, and no file says which it follows. Read the wrong way, indexes
 * would be summed as values, so each layout is tried against the rules of the protocol. */
#include "message.h"

struct trial {
    const Otlp__Dictionary *dictionary;
    enum sample_layout layout;
    bool *is_used; /* by attribute */
};

bool otlp_each_profile(const Otlp__Data *data,
                       bool (*visit)(void *context, const Otlp__Resource *resource,
                                     const Otlp__Profile *profile),
                       void *context)
{
    for (size_t i = 0; i < data->n_resource_profiles; i++) {
        const Otlp__ResourceProfiles *resource = data->resource_profiles[i];
        for (size_t scope = 0; scope < resource->n_scope_profiles; scope++)
            for (size_t at = 0; at < resource->scope_profiles[scope]->n_profiles; at++)
                if (!visit(context, resource->resource, resource->scope_profiles[scope]->profiles[at]))
                    return false;
    }
    return true;
}

static bool use_attributes(const struct trial *trial, struct otlp_numbers indexes)
{
    for (size_t i = 0; i < indexes.count; i++) {
        if ((uint64_t)indexes.items[i] >= trial->dictionary->n_attribute_table)
            return false;
        trial->is_used[indexes.items[i]] = true;
    }
    return true;
}

static bool samples_fit(void *context, const Otlp__Resource *resource, const Otlp__Profile *profile)
{
    (void)resource;
    const struct trial *trial = context;
    for (size_t i = 0; i < profile->n_samples; i++) {
        const struct otlp_sample sample = otlp_sample_as(profile->samples[i], trial->layout);
        const size_t times = profile->samples[i]->n_timestamps_unix_nano;
        const bool has_link = sample.link.count > 1 || (sample.link.count && sample.link.items[0]);
        if ((has_link &&
             (sample.link.count > 1 || (uint64_t)sample.link.items[0] >= trial->dictionary->n_link_table)) ||
            (times && sample.values.count > 1 && sample.values.count != times) ||
            (!times && !sample.values.count && sample.attributes.count + sample.link.count) ||
            !use_attributes(trial, sample.attributes))
            return false;
    }
    return true;
}

/* Returns how many attributes nothing refers to, or SIZE_MAX if the layout breaks a rule. */
static size_t try_layout(const Otlp__Data *data, enum sample_layout layout)
{
    const Otlp__Dictionary *dictionary = data->dictionary;
    struct trial trial = {dictionary, layout, memory_zeroed(dictionary->n_attribute_table, sizeof(bool))};
    for (size_t i = 0; i < dictionary->n_mapping_table; i++)
        use_attributes(&trial, (struct otlp_numbers){dictionary->mapping_table[i]->attribute_indices,
                                                     dictionary->mapping_table[i]->n_attribute_indices});
    for (size_t i = 0; i < dictionary->n_location_table; i++)
        use_attributes(&trial, (struct otlp_numbers){dictionary->location_table[i]->attribute_indices,
                                                     dictionary->location_table[i]->n_attribute_indices});
    const bool fits = otlp_each_profile(data, samples_fit, &trial);
    size_t unused = 0;
    for (size_t i = 1; i < dictionary->n_attribute_table; i++)
        unused += !trial.is_used[i];
    free(trial.is_used);
    return fits ? unused : SIZE_MAX;
}

static bool has_only_times(void *context, const Otlp__Resource *resource, const Otlp__Profile *profile)
{
    (void)context, (void)resource;
    for (size_t i = 0; i < profile->n_samples; i++)
        if (profile->samples[i]->n_attribute_indices || profile->samples[i]->n_link_index ||
            profile->samples[i]->n_values)
            return false;
    return true;
}

bool otlp_find_layout(const Otlp__Data *data, enum sample_layout *layout, struct error *error)
{
    const size_t older = try_layout(data, LAYOUT_1_8), newer = try_layout(data, LAYOUT_1_10);
    if (older == SIZE_MAX && newer == SIZE_MAX)
        return error_set(error, "is an OpenTelemetry profile whose samples fit no release from 1.8 to 1.11: "
                                "it is damaged, or newer than ptui");
    if (older == SIZE_MAX || newer == SIZE_MAX)
        *layout = older == SIZE_MAX ? LAYOUT_1_10 : LAYOUT_1_8;
    else if (*layout == LAYOUT_UNKNOWN && !older != !newer)
        *layout = older ? LAYOUT_1_10 : LAYOUT_1_8;
    return *layout != LAYOUT_UNKNOWN || otlp_each_profile(data, has_only_times, NULL) ||
           error_set(error, "is an OpenTelemetry profile, but nothing in it shows whether it is from before "
                            "release 1.10 of that protocol, which renumbered the values: export it as JSON");
}
