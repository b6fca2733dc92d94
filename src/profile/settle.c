#include "ptui/profile/settle.h"

#include <string.h>

#include "ptui/profile/builder.h"
#include "ptui/profile/edit.h"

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

static size_t remove_frames(void *context, uint32_t sample, uint32_t *stack, size_t depth)
{
    (void)sample;
    const uint8_t *fates = context;
    size_t at = 0, kept = 0;
    while (at + 1 < depth && fates[stack[at]] == GOES_AT_LEAF)
        at++;
    for (; at < depth; at++)
        if (fates[stack[at]] != GOES)
            stack[kept++] = stack[at];
    return kept;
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
        profile_add_comment(profile, UNLISTED_WAITS_COMMENT);
    if (any_goes)
        profile_edit_stacks(profile, remove_frames, fates);
    free(fates);
}
