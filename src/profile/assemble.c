/* The parts of making a profile that need no interning: its header, its notes and its totals. */
#include "ptui/base/text.h"
#include "ptui/base/units.h"
#include "ptui/profile/builder.h"
#include "ptui/profile/bulk.h"

struct profile *profile_create(const char *name)
{
    struct profile *profile = memory_zeroed(1, sizeof *profile);
    profile->name = memory_copy_text(name);
    profile_intern(profile, "");
    vec_push(&profile->frame_starts, 0);
    vec_push(&profile->stack_starts, 0);
    vec_push(&profile->label_starts, 0);
    profile_end_label_set(profile);
    /* Never NULL, so that an empty slice of one is still a valid pointer. */
    vec_reserve(&profile->stacks, 1);
    vec_reserve(&profile->labels, 1);
    return profile;
}

uint32_t profile_intern(struct profile *profile, const char *text)
{
    return intern_add_text(&profile->strings, text);
}

void profile_add_metric(struct profile *profile, const char *type, const char *unit)
{
    const uint32_t type_text = profile_intern(profile, type);
    vec_push(&profile->metrics, (struct metric){.type = type_text, .unit = profile_intern(profile, unit)});
}

void profile_add_known_metric(struct profile *profile, const char *type, const char *unit,
                              enum meaning meaning)
{
    profile_add_metric(profile, type, unit);
    vec_last(&profile->metrics).has_meaning = true;
    vec_last(&profile->metrics).meaning = meaning;
}

struct metric *profile_add_metric_of(struct profile *profile, const struct metric_kind *kind)
{
    profile_add_known_metric(profile, kind->type, kind->unit, kind->meaning);
    vec_last(&profile->metrics).words = &kind->words;
    return &vec_last(&profile->metrics);
}

void profile_set_period(struct profile *profile, const char *type, const char *unit, int64_t period)
{
    profile->period_type = profile_intern(profile, type);
    profile->period_unit = profile_intern(profile, unit);
    profile->period = period;
}

uint32_t profile_add_mapping(struct profile *profile, struct mapping mapping)
{
    vec_push(&profile->mappings, mapping);
    return (uint32_t)profile->mappings.count - 1;
}

void profile_add_comment(struct profile *profile, const char *comment)
{
    vec_push(&profile->comments, profile_intern(profile, comment));
}

void profile_add_naming(struct profile *profile, struct naming naming, const char *account)
{
    naming.explanation = memory_copy_text(account);
    vec_push(&profile->namings, naming);
}

void profile_add_note(struct profile *profile, const char *id, const char *format, ...)
{
    struct buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&text, format, arguments);
    va_end(arguments);
    bool known = false;
    for (size_t i = 0; i < profile->notes.count; i++)
        known |= text_equal(profile->notes.items[i].text, buffer_text(&text));
    if (!known)
        vec_push(&profile->notes, (struct raw_note){id, buffer_take(&text)});
    buffer_free(&text);
}

static void add_up_metrics(struct profile *profile)
{
    for (uint32_t index = 0; index < profile->metrics.count; index++) {
        uint64_t total = 0;
        for (uint32_t sample = 0; sample < profile_sample_count(profile) && total <= INT64_MAX; sample++)
            total += magnitude(profile_value(profile, sample, index));
        struct metric *metric = &profile->metrics.items[index];
        metric->overflows = total > INT64_MAX;
        metric->total = metric->overflows ? INT64_MAX : (int64_t)total;
    }
}

static uint64_t longest_span(const index_vec *starts)
{
    uint32_t longest = 0;
    for (size_t i = 1; i < starts->count; i++)
        if (starts->items[i] - starts->items[i - 1] > longest)
            longest = starts->items[i] - starts->items[i - 1];
    return longest;
}

/* Both count inlined frames, and may be bounds if those are well within the limits. */
struct depths {
    uint64_t deepest, total;
};

static struct depths measure_depths(const struct profile *profile)
{
    /* A bound is enough, and saves a pass over every stack. */
    const uint64_t widest = longest_span(&profile->frame_starts);
    const struct depths bound = {longest_span(&profile->stack_starts) * widest,
                                 profile->stacks.count * widest};
    if (bound.deepest <= PROFILE_MAX_DEPTH / 16 && bound.total <= PROFILE_MAX_FRAMES)
        return bound;
    const uint32_t *starts = profile->stack_starts.items, *frames = profile->frame_starts.items;
    struct depths depths = {0};
    for (uint32_t sample = 0; sample < profile_sample_count(profile); sample++) {
        uint64_t depth = 0;
        for (uint32_t at = starts[sample]; at < starts[sample + 1]; at++)
            depth += frames[profile->stacks.items[at] + 1] - frames[profile->stacks.items[at]];
        depths.deepest = depth > depths.deepest ? depth : depths.deepest;
        depths.total += depth;
    }
    return depths;
}

bool profile_finish(struct profile *profile, struct error *error)
{
    if (profile->stacks.count >= NONE || profile->label_sets.count > INT32_MAX ||
        profile->frames.count > INT32_MAX / 4 || profile->labels.count >= NONE)
        return error_set(error, "has more samples or frames than ptui can index");
    const struct depths depths = measure_depths(profile);
    if (depths.deepest > PROFILE_MAX_DEPTH)
        return error_set(error, "has a stack of more than %d frames", PROFILE_MAX_DEPTH);
    if (depths.total > PROFILE_MAX_FRAMES)
        return error_set(error, "has more than %s frames in its stacks, counting inlined calls",
                         unit_grouped(PROFILE_MAX_FRAMES).text);
    profile->deepest = (size_t)depths.deepest;
    add_up_metrics(profile);
    return true;
}
