#include "ptui/profile/truncation.h"

#include <string.h>

#include "depth_limit.h"

/* What the cut stacks show of a routine. */
struct exposure {
    uint32_t kept_by; /* how many cut stacks in a row, from the first, hold it */
    bool at_cut, above_cut;
};

/* Returns the samples whose root says that they are cut, or NULL. */
static bool *find_marked(const struct profile *profile, const struct routines *routines)
{
    if (!memchr(routines->is_marker, true, routines->count))
        return NULL;
    const uint32_t count = profile_sample_count(profile), *starts = profile->stack_starts.items;
    bool *cut = memory_zeroed(count, sizeof *cut);
    for (uint32_t sample = 0; sample < count; sample++)
        cut[sample] = starts[sample] < starts[sample + 1] &&
                      routines->is_marker[routines->of_frame[routines_root_frame(profile, sample)]];
    if (memchr(cut, true, count))
        return cut;
    free(cut);
    return NULL;
}

/* A function that every cut stack has kept is left out: its cum is whole. */
static bool *find_lost_callers(const struct profile *profile, const struct routines *routines,
                               const bool *cut)
{
    const uint32_t *of_frame = routines->of_frame;
    struct exposure *exposures = memory_zeroed(routines->count, sizeof *exposures);
    index_vec path = {0};
    uint32_t cut_count = 0;
    for (uint32_t sample = 0; sample < profile_sample_count(profile); sample++) {
        if (!cut[sample])
            continue;
        routines_trace(routines, profile, sample, &path);
        for (size_t i = 0; i < path.count; i++) {
            struct exposure *exposure = &exposures[of_frame[path.items[i]]];
            exposure->at_cut |= i == 0;
            exposure->kept_by += exposure->kept_by == cut_count;
        }
        cut_count++;
    }
    for (uint32_t sample = 0; sample < profile_sample_count(profile); sample++) {
        routines_trace(routines, profile, sample, &path);
        bool above = false;
        for (size_t i = path.count; i-- > 0;) {
            struct exposure *exposure = &exposures[of_frame[path.items[i]]];
            exposure->above_cut |= above;
            above |= exposure->at_cut;
        }
    }
    bool *lost = memory_zeroed(profile->functions.count, sizeof *lost);
    for (size_t frame = 0; frame < profile->frames.count; frame++) {
        const uint32_t function = profile->frames.items[frame].function;
        const struct exposure *exposure = &exposures[of_frame[frame]];
        if (function != NONE)
            lost[function] |= exposure->above_cut && exposure->kept_by < cut_count;
    }
    vec_free(&path);
    free(exposures);
    return lost;
}

void profile_find_truncation(struct profile *profile)
{
    struct routines routines = routines_number(profile);
    struct truncation cuts = {.samples = find_marked(profile, &routines)};
    if (!cuts.samples)
        cuts = depth_limit_infer(profile, &routines);
    if (cuts.samples)
        cuts.lost_callers = find_lost_callers(profile, &routines, cuts.samples);
    free(profile->truncation.samples);
    free(profile->truncation.lost_callers);
    cuts.remedy = profile->truncation.remedy;
    profile->truncation = cuts;
    routines_free(&routines);
}
