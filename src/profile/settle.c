#include "ptui/profile/settle.h"

#include <string.h>

#include "ptui/profile/builder.h"

enum fate { STAYS, GOES, GOES_AT_LEAF };

static bool may_be_handler(const struct profile *profile, uint32_t location)
{
    static const char *const signs[] = {"__restore",    "sigtramp",        "sigreturn",
                                        "sighandler",   "signalhandler",   "signal_handler",
                                        "prof_handler", "ProfileData::Add"};
    const uint32_t outermost = profile->frames.items[profile->frame_starts.items[location + 1] - 1].function;
    const char *name =
        outermost == NONE ? "" : profile_text(profile, profile->functions.items[outermost].name);
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (strcasestr(name, signs[i]))
            return true;
    return !*name;
}

static void forget_name(struct profile *profile, uint32_t location)
{
    profile->frames.items[profile->frame_starts.items[location]] =
        (struct frame){.function = NONE, .location = location};
    const uint32_t index = profile->locations.items[location].mapping;
    if (index != NONE) {
        struct mapping *mapping = &profile->mappings.items[index];
        mapping->has_functions = mapping->has_filenames = mapping->has_line_numbers = false;
    }
}

static void remove_frames(struct profile *profile, const uint8_t *fates)
{
    uint32_t *stacks = profile->stacks.items, *starts = profile->stack_starts.items, kept = 0;
    for (uint32_t sample = 0; sample < profile_sample_count(profile); sample++) {
        uint32_t at = starts[sample];
        const uint32_t end = starts[sample + 1];
        starts[sample] = kept;
        while (at + 1 < end && fates[stacks[at]] == GOES_AT_LEAF)
            at++;
        for (; at < end; at++)
            if (fates[stacks[at]] != GOES)
                stacks[kept++] = stacks[at];
    }
    profile->stacks.count = starts[profile_sample_count(profile)] = kept;
}

void profile_settle_frames(struct profile *profile, bool without_symbols, bool all_frames)
{
    uint8_t *fates = memory_zeroed(profile->locations.count, sizeof *fates);
    bool any_goes = false, any_unlisted = false;
    for (uint32_t location = 0; location < profile->locations.count; location++) {
        const enum provisional provisional = profile->locations.items[location].provisional;
        profile->locations.items[location].provisional = PROVISIONAL_NONE;
        if (provisional == PROVISIONAL_COMMENTED && without_symbols)
            forget_name(profile, location);
        else if ((provisional == PROVISIONAL_UNLISTED && !without_symbols) ||
                 (provisional == PROVISIONAL_MAYBE_HANDLER && may_be_handler(profile, location)))
            fates[location] = GOES;
        else if (provisional == PROVISIONAL_ALLOCATOR && !all_frames)
            fates[location] = GOES_AT_LEAF;
        any_goes |= fates[location] != STAYS;
        any_unlisted |= fates[location] != STAYS && provisional == PROVISIONAL_UNLISTED;
    }
    if (any_unlisted && strstr(profile_text(profile, profile->period_type), "goroutine"))
        vec_push(&profile->comments, profile_intern(profile, UNLISTED_WAITS_COMMENT));
    if (any_goes)
        remove_frames(profile, fates);
    free(fates);
}
