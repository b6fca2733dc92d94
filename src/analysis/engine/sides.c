/* Which samples are compared with which, and on what scale. */
#include <math.h>

#include "analysis/query/label_test.h"
#include "engine.h"
#include "ptui/profile/merge.h"

/* pprof marks the negated samples of a base so, and the mark survives in the files that it writes. */
static const struct label_choice marked_as_base = {CHOICE_TEXT, BASE_LABEL_KEY, "true"};
static const struct label_choice not_marked_as_base = {CHOICE_ABSENT, BASE_LABEL_KEY};

/* A mean divides by the subject's first metric, which a base may have elsewhere. */
static struct sample_counter choose_counter(const struct summary *summary, const struct profile *profile,
                                            uint32_t metric)
{
    if (!summary->query.mean || metric_is_event(profile, metric))
        return metric_sample_counter(profile, metric);
    const uint32_t first = profile_matching_metric(summary->subject, 0, profile);
    return (struct sample_counter){first == NONE ? 0 : first, 1};
}

static struct side *add_side(struct result *result, const struct profile *profile, uint32_t metric,
                             const struct label_choice *choice)
{
    struct side *side = &result->sides[result->side_count++];
    *side = (struct side){.profile = profile,
                          .first_sample = result->sample_count,
                          .metric = metric,
                          .scale = unit_parse(profile_metric_unit(profile, metric)).size /
                                   result->summary.unit.size,
                          .counter = choose_counter(&result->summary, profile, metric),
                          .standing = memory_zeroed(profile_sample_count(profile), 1),
                          .hidden_keys = memory_zeroed(intern_count(&profile->strings), sizeof(bool))};
    result->sample_count += profile_sample_count(profile);
    if (choice)
        side_keep_choice(side, choice, SAMPLE_ELSEWHERE);
    return side;
}

static bool choose_metric(struct summary *summary, struct error *error)
{
    const struct profile *subject = summary->subject, *base = summary->base;
    if (!metric_resolve(subject, summary->query.metric, &summary->metric, error))
        return false;
    /* Where the base lacks the default, the last metric that both have takes its place. */
    uint32_t other = base && !summary->query.metric ? (uint32_t)subject->metrics.count : 0;
    while (other > 0 && profile_matching_metric(subject, summary->metric, base) == NONE)
        summary->metric = --other;
    summary->unit = unit_parse(profile_metric_unit(subject, summary->metric));
    summary->meaning = metric_meaning(subject, summary->metric);
    if (base && profile_matching_metric(subject, summary->metric, base) == NONE)
        return error_set(error, "%s: has no metric %s to compare with that of %s", base->name,
                         profile_metric_type(subject, summary->metric), subject->name);
    return true;
}

static bool add_sides(struct result *result, struct error *error)
{
    const struct summary *summary = &result->summary;
    const struct filters *filters = &summary->query.filters;
    const struct profile *subject = summary->subject;
    const bool has_own_base = !summary->base && has_label_key(subject, BASE_LABEL_KEY);
    if (filters->label_before && (summary->base || has_own_base))
        return error_usage(error, "label values cannot be compared while two profiles are");
    if (filters->base_time && (summary->base || has_own_base || filters->label_before))
        return error_usage(error,
                           "base_time compares two parts of one recording, so not while two %s are compared",
                           filters->label_before ? "labels" : "profiles");
    add_side(result, subject, summary->metric, has_own_base ? &not_marked_as_base : filters->label_after);
    if (summary->base)
        add_side(result, summary->base, profile_matching_metric(subject, summary->metric, summary->base),
                 NULL);
    else if (filters->label_before || filters->base_time)
        add_side(result, subject, summary->metric, filters->label_before);
    else if (has_own_base)
        add_side(result, subject, summary->metric, &marked_as_base)->negated = true;
    for (size_t side = 0; has_own_base && side < SIDES; side++)
        result->sides[side].hidden_keys[intern_find_text(&subject->strings, BASE_LABEL_KEY)] = true;
    return result->side_count > 1 || !summary->query.normalize ||
           error_usage(error, "normalize needs something to compare with: give --diff_base");
}

static double side_signed_total(const struct side *side, uint32_t metric)
{
    double total = 0;
    for (uint32_t sample = 0; sample < profile_sample_count(side->profile); sample++)
        if (side->standing[sample] != SAMPLE_ELSEWHERE)
            total += (double)side_values(side, sample)[metric];
    return (side->negated ? -total : total) * unit_parse(profile_metric_unit(side->profile, metric)).size;
}

double sides_normal_scale(const struct result *result, uint32_t metric)
{
    const struct side *after = &result->sides[AFTER], *before = &result->sides[BEFORE];
    const uint32_t theirs = profile_matching_metric(after->profile, metric, before->profile);
    const double own_total = side_signed_total(after, metric);
    return own_total == 0 || theirs == NONE ? 0 : side_signed_total(before, theirs) / own_total;
}

void side_scale(struct side *side, double scale, const double *factors)
{
    const uint32_t count = profile_sample_count(side->profile);
    side->scale = scale;
    if (scale == 1 && !factors)
        return;
    side->scaled = memory_resize(side->scaled, count, sizeof *side->scaled);
    double carried = 0, plain_total = 0, scaled_total = 0;
    for (uint32_t sample = 0; sample < count; sample++) {
        const double value = (double)side_values(side, sample)[side->metric];
        const double exact = value * scale * (factors ? factors[sample] : 1);
        const double rounded = value == 0 ? 0 : floor(exact + carried + 0.5);
        carried += exact - rounded;
        side->scaled[sample] = fabs(rounded) < 0x1p63 ? (int64_t)rounded : 0; /* sides_check_sums refuses */
        plain_total += fabs(value);
        scaled_total += fabs(exact);
    }
    if (factors && plain_total > 0)
        side->scale = scaled_total / plain_total;
}

bool sides_check_sums(const struct result *result, struct error *error)
{
    const struct summary *summary = &result->summary;
    double largest_sum = 0;
    bool overflows = false;
    for (const struct side *side = result->sides; side < result->sides + result->side_count; side++) {
        const struct metric *metrics = side->profile->metrics.items;
        if (summary->query.mean && metrics[side->counter.metric].overflows)
            return error_set(error, "%s: the values of its first metric add up to more than 64 bits can hold",
                             side->profile->name);
        overflows |= metrics[side->metric].overflows;
        largest_sum += (double)metrics[side->metric].total * fabs(side->scale);
    }
    if (summary->comparing && (overflows || largest_sum > 0x1.fp62))
        return error_set(error, "%s: the compared values add up to more than 64 bits can hold",
                         summary->subject->name);
    return true;
}

bool sides_choose(struct result *result, const struct task *task, struct error *error)
{
    struct summary *summary = &result->summary;
    if (!choose_metric(summary, error) || !add_sides(result, error) || !ranges_apply(result, task, error))
        return false;
    summary->comparing = result->side_count > 1;
    if (summary->query.normalize)
        result->sides[AFTER].scale = sides_normal_scale(result, summary->metric);
    summary->work_differs = work_differs(summary);
    return true;
}
