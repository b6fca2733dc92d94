#include "ptui/profile/truncation.h"

#include <string.h>

#include "depth_limit.h"
#include "ptui/profile/breaks.h"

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

/* Marks the routines that some stack has above one at which another was cut. It goes by locations, which
 * spares it the expanding of every stack. */
static void find_above_cuts(const struct profile *profile, const struct routines *routines,
                            struct exposure *exposures)
{
    enum { HOLDS_CUT = 1, INNERMOST = 2, ABOVE = 4 };
    const uint32_t *of_frame = routines->of_frame, *frame_starts = profile->frame_starts.items;
    uint8_t *marks = memory_zeroed(profile->locations.count, sizeof *marks);
    for (size_t frame = 0; frame < profile->frames.count; frame++)
        if (exposures[of_frame[frame]].at_cut)
            marks[profile->frames.items[frame].location] = HOLDS_CUT;
    const uint32_t *stacks = profile->stacks.items, *starts = profile->stack_starts.items;
    for (uint32_t sample = 0, count = profile_sample_count(profile); sample < count; sample++) {
        size_t at = starts[sample], end = starts[sample + 1];
        while (at < end && !(marks[stacks[at]] & HOLDS_CUT))
            at++;
        if (at == end)
            continue;
        marks[stacks[at++]] |= INNERMOST;
        while (at < end && routines->is_marker[of_frame[frame_starts[stacks[end - 1]]]])
            end--;
        for (; at < end; at++)
            marks[stacks[at]] |= ABOVE;
    }
    for (size_t location = 0; location < profile->locations.count; location++) {
        bool above = marks[location] & ABOVE;
        for (uint32_t frame = frame_starts[location];
             marks[location] > HOLDS_CUT && frame < frame_starts[location + 1]; frame++) {
            exposures[of_frame[frame]].above_cut |= above;
            above |= exposures[of_frame[frame]].at_cut;
        }
    }
    free(marks);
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
    find_above_cuts(profile, routines, exposures);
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
    struct truncation truncation = {.samples = find_marked(profile, &routines)};
    if (!truncation.samples && !profile->marks_cuts)
        truncation = depth_limit_infer(profile, &routines);
    if (truncation.samples)
        truncation.lost_callers = find_lost_callers(profile, &routines, truncation.samples);
    free(profile->truncation.samples);
    free(profile->truncation.lost_callers);
    truncation.remedy = profile->truncation.remedy;
    profile->truncation = truncation;
    profile->truncation.health = stack_health_find(profile);
    routines_free(&routines);
}
