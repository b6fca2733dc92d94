#include "ptui/profile/prune.h"

#include "ptui/base/regex.h"
#include "ptui/base/text.h"
#include "ptui/profile/builder.h"
#include "ptui/profile/edit.h"

enum verdict { CLEAN, CUT_BELOW, CUT_WHOLE };

void prune_short_name(struct buffer *out, const char *name)
{
    static const char anonymous[] = "(anonymous namespace)", call_operator[] = "operator()";
    name += *name == '.';
    const char *end = name;
    while (*end && (*end != '(' || text_starts(end, anonymous)))
        end += *end == 'o' && text_starts(end, call_operator) ? strlen(call_operator) : 1;
    buffer_cut(out, 0);
    buffer_add_bytes(out, name, (size_t)(end - name));
}

/* Returns which functions are dropped, or NULL with the reason. */
static bool *find_dropped(const struct profile *profile, struct error *error)
{
    struct regex *drop = regex_compile_whole(profile_text(profile, profile->drop_frames), error);
    struct regex *keep = regex_compile_whole(profile_text(profile, profile->keep_frames), error);
    bool *dropped = memory_zeroed(profile->functions.count, sizeof *dropped);
    struct buffer name = {0};
    for (size_t i = 0; drop && keep && i < profile->functions.count; i++) {
        if (!profile->functions.items[i].name)
            continue;
        prune_short_name(&name, profile_text(profile, profile->functions.items[i].name));
        dropped[i] =
            regex_matches(drop, name.bytes) && !(profile->keep_frames && regex_matches(keep, name.bytes));
    }
    if (!drop || !keep || !regex_check(drop, error) || !regex_check(keep, error)) {
        free(dropped);
        dropped = NULL;
    }
    buffer_free(&name);
    regex_free(keep);
    regex_free(drop);
    return dropped;
}

/* Removes the inlined frames that are dropped, and returns a verdict for each location. */
static uint8_t *prune_locations(struct profile *profile, const bool *dropped)
{
    uint8_t *verdicts = memory_zeroed(profile->locations.count, sizeof *verdicts);
    struct frame *frames = profile->frames.items;
    uint32_t *starts = profile->frame_starts.items, kept = 0;
    for (size_t location = 0; location < profile->locations.count; location++) {
        uint32_t first = starts[location];
        const uint32_t end = starts[location + 1];
        for (uint32_t at = end; at > first && verdicts[location] == CLEAN; at--) {
            if (frames[at - 1].function != NONE && dropped[frames[at - 1].function]) {
                verdicts[location] = at == end ? CUT_WHOLE : CUT_BELOW;
                first = at == end ? first : at;
            }
        }
        memmove(frames + kept, frames + first, (end - first) * sizeof *frames);
        starts[location] = kept;
        kept += end - first;
    }
    profile->frames.count = starts[profile->locations.count] = kept;
    return verdicts;
}

static size_t prune_stack(void *context, uint32_t sample, uint32_t *stack, size_t depth)
{
    (void)sample;
    const uint8_t *verdicts = context;
    size_t leaf = depth;
    /* Dropped frames at the very root stay, or the sample would have no stack at all. */
    while (leaf && verdicts[stack[leaf - 1]] != CLEAN)
        leaf--;
    while (leaf && verdicts[stack[leaf - 1]] == CLEAN)
        leaf--;
    if (leaf && verdicts[stack[leaf - 1]] == CUT_BELOW)
        leaf--;
    if (leaf)
        memmove(stack, stack + leaf, (depth - leaf) * sizeof *stack);
    return depth - leaf;
}

void prune_dropped_frames(struct profile *profile)
{
    if (!profile->drop_frames)
        return;
    struct error error;
    bool *dropped = find_dropped(profile, &error);
    if (!dropped) {
        profile_add_note(profile, "format", "%s asks to drop some frames, but all are shown: %s.",
                         profile->name, error.message);
        return;
    }
    uint8_t *verdicts = prune_locations(profile, dropped);
    profile_edit_stacks(profile, prune_stack, verdicts);
    free(verdicts);
    free(dropped);
}
