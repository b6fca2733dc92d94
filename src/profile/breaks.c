/* A walk that follows a register which holds no frame pointer stops at once, or after some addresses that
 * are in no code. Either way it never reaches the function that started the thread. */
#include "ptui/profile/breaks.h"

#include <math.h>

#include "depth_limit.h"
#include "ptui/base/text.h"
#include "ptui/profile/events.h"
#include "ptui/profile/nameless.h"
#include "ptui/profile/routines.h"

enum {
    MOST_JUDGED = 16384,  /* samples, spread over a profile, that decide whether it is worth a closer look */
    LEAST_LONE_FRAMES = 5 /* fewer stacks of one frame may be a small program's whole tree */
};

/* Below this share of the samples, broken stacks are the usual accidents of sampling. */
static const double least_broken = 0.01;

enum role { ROLE_UNJUDGED, ROLE_CODE, ROLE_ENTRY, ROLE_KERNEL, ROLE_GARBAGE };

static bool is_entry(const char *name)
{
    return text_starts(name, "__libc_start") || text_starts(name, "_dl_start") ||
           text_starts(name, "runtime.goexit") || text_is_one_of(name, THREAD_ENTRIES);
}

static enum role find_role(const struct profile *profile, uint32_t location)
{
    const uint32_t function = profile->frames.items[profile->frame_starts.items[location + 1] - 1].function;
    const char *name = function == NONE ? "" : profile_text(profile, profile->functions.items[function].name);
    const char *binary = profile_binary(profile, location);
    if (text_starts(binary, "[kernel") || strstr(binary, "vmlinux") || text_ends(name, "_[k]"))
        return ROLE_KERNEL;
    if (is_entry(name))
        return ROLE_ENTRY;
    const bool is_nameless =
        location_is_nameless(profile, location) || text_equal(name, "[unknown]") || text_starts(name, "0x");
    return is_nameless && (!*binary || text_equal(binary, "[unknown]")) ? ROLE_GARBAGE : ROLE_CODE;
}

static enum role role_of(struct break_finder *finder, uint32_t location)
{
    if (!finder->roles[location])
        finder->roles[location] = (uint8_t)find_role(finder->profile, location);
    return finder->roles[location];
}

static bool is_of_perf(const struct profile *profile)
{
    return profile->metrics.count && text_ends(profile_metric_type(profile, 0), EVENT_SAMPLES_SUFFIX) &&
           intern_find_text(&profile->strings, "thread") != NONE;
}

bool cuts_are_breaks(const struct profile *profile)
{
    const struct truncation *truncation = &profile->truncation;
    return truncation->samples && !truncation->limit && truncation->remedy &&
           text_starts(truncation->remedy, BROKEN_STACKS_REMEDY);
}

struct break_finder break_finder_create(const struct profile *profile)
{
    return (struct break_finder){profile, memory_zeroed(profile->locations.count, 1), is_of_perf(profile)};
}

bool break_finder_judge(struct break_finder *finder, uint32_t sample)
{
    const struct profile *profile = finder->profile;
    if (profile->truncation.samples && profile->truncation.samples[sample])
        return cuts_are_breaks(profile);
    const uint32_t *stacks = profile->stacks.items, leaf = profile->stack_starts.items[sample];
    uint32_t at = profile->stack_starts.items[sample + 1];
    /* Folded stacks have the command's name at the root. */
    if (!finder->is_of_perf && at - leaf > 2 && role_of(finder, stacks[at - 1]) == ROLE_CODE &&
        !profile->mappings.count && role_of(finder, stacks[at - 2]) == ROLE_GARBAGE)
        at--;
    const bool ends_in_garbage = at > leaf && role_of(finder, stacks[at - 1]) == ROLE_GARBAGE;
    uint32_t calls = 0;
    for (; at > leaf && (ends_in_garbage || calls < 2); at--) {
        const enum role role = role_of(finder, stacks[at - 1]);
        if (role == ROLE_ENTRY)
            return false;
        if (role == ROLE_KERNEL)
            break;
        calls += role == ROLE_CODE;
    }
    /* Other profilers leave out the frames that start a thread, so that one frame can be a whole stack. */
    return ends_in_garbage ? calls > 0 : finder->is_of_perf && calls == 1;
}

void break_finder_free(struct break_finder *finder)
{
    free(finder->roles);
}

static bool has_only_leaves(const struct profile *profile)
{
    if (profile->stack_depth != STACKS_UNSTATED)
        return profile->stack_depth == STACKS_LEAF_ONLY;
    const uint32_t *starts = profile->stack_starts.items;
    for (uint32_t sample = 0; sample < profile_sample_count(profile); sample++)
        if (starts[sample + 1] - starts[sample] > 1)
            return false;
    /* A goroutine's stack starts at its own function, and Go always records all of it. */
    for (size_t i = 0; !is_of_perf(profile) && i < profile->functions.count; i++)
        if (text_starts(profile_text(profile, profile->functions.items[i].name), "main.") ||
            text_ends(profile_text(profile, profile->functions.items[i].file), ".go"))
            return false;
    return profile->stacks.count && (is_of_perf(profile) || profile->locations.count >= LEAST_LONE_FRAMES);
}

/* A function that often has callees below it and nothing above may be the start of a thread, whatever its
 * name, so its stacks of one frame prove nothing. */
static double estimate_broken_share(const struct profile *profile)
{
    enum { OFTEN = 4 };
    struct {
        double broken, whole;
    } *roots = memory_zeroed(profile->functions.count + 1, sizeof *roots); /* the last is for garbage */
    struct break_finder finder = break_finder_create(profile);
    const uint32_t count = profile_sample_count(profile), *starts = profile->stack_starts.items;
    const size_t other = profile->functions.count;
    double broken = 0, all = 0;
    for (size_t at = 0; at < count; at += count / MOST_JUDGED + 1) {
        const uint32_t sample = (uint32_t)at;
        const double weight = fmax(1, fabs((double)profile_value(profile, sample, 0)));
        all += weight;
        if (starts[sample] == starts[sample + 1])
            continue;
        const struct frame *root = &profile->frames.items[routines_root_frame(profile, sample)];
        const bool is_named =
            finder.is_of_perf && root->function != NONE && role_of(&finder, root->location) == ROLE_CODE;
        if (break_finder_judge(&finder, sample))
            roots[is_named ? root->function : other].broken += weight;
        else if (is_named)
            roots[root->function].whole += weight;
    }
    for (size_t i = 0; i <= other; i++)
        broken += roots[i].whole * OFTEN < roots[i].broken ? roots[i].broken : 0;
    break_finder_free(&finder);
    free(roots);
    return all > 0 ? broken / all : 0;
}

enum stack_health stack_health_find(const struct profile *profile)
{
    if (has_only_leaves(profile))
        return HEALTH_NO_CALLERS;
    if (cuts_are_breaks(profile))
        return HEALTH_BROKEN;
    /* A runtime walks its own stacks, and needs no frame pointers. */
    if (!profile->metrics.count || profile->marks_cuts || (profile->runtime && !is_of_perf(profile)))
        return HEALTH_SOUND;
    return estimate_broken_share(profile) > least_broken ? HEALTH_BROKEN : HEALTH_SOUND;
}
