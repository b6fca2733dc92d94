#include "ptui/analysis/views/findings.h"

#include <math.h>

#include "analysis/engine/scan.h"
#include "ptui/profile/breaks.h"
#include "ptui/profile/recorded.h"
#include "ptui/profile/waiting.h"
#include "ptui/runtimes/stand_ins.h"

enum flaw { FLAW_NONE, FLAW_UNNAMED, FLAW_UNWALKED, FLAW_LOST };

static enum flaw flaw_of(const struct routine *routine, bool may_stand_in)
{
    static const enum flaw flaws[] = {
        [STAND_IN_NONE] = FLAW_NONE, [STAND_IN_UNWALKED] = FLAW_UNWALKED, [STAND_IN_LOST] = FLAW_LOST};
    if (routine->unnamed && !routine->from_label)
        return FLAW_UNNAMED;
    return may_stand_in ? flaws[stand_in_of(routine->name)] : FLAW_NONE;
}

static enum flaw flaw_at(const struct side *side, const uint8_t *flaws, uint32_t location)
{
    return flaws[side->routine_of[side->profile->frame_starts.items[location]]];
}

static void weigh_flaws(struct findings *findings, const struct result *result, const uint8_t *flaws,
                        const struct task *task)
{
    struct scan scan;
    scan_begin_side(&scan, result, AFTER, task);
    scan.without_stacks = true;
    while (scan_next(&scan)) {
        const struct index_run locations = scan_locations(&scan);
        const int64_t value = (int64_t)magnitude(scan.weight.value);
        if (!locations.count) {
            findings->no_stack.value += value;
            continue;
        }
        const enum flaw leaf = flaw_at(scan.side, flaws, locations.items[0]);
        const enum flaw root = flaw_at(scan.side, flaws, locations.items[locations.count - 1]);
        if (leaf == FLAW_LOST || root == FLAW_LOST)
            findings->lost.value += value;
        else if (leaf == FLAW_UNWALKED || root == FLAW_UNWALKED)
            findings->no_stack.value += value;
        else if (leaf == FLAW_UNNAMED)
            findings->unnamed.value += value;
    }
    scan_end(&scan);
}

static int64_t weigh_breaks(const struct result *result, const struct task *task)
{
    struct break_finder finder = break_finder_create(result->sides[AFTER].profile);
    int64_t broken = 0;
    struct scan scan;
    scan_begin_side(&scan, result, AFTER, task);
    scan.without_stacks = true;
    while (scan_next(&scan))
        if (break_finder_judge(&finder, scan_index(&scan)))
            broken += (int64_t)magnitude(scan.weight.value);
    scan_end(&scan);
    break_finder_free(&finder);
    return broken;
}

static void consider(struct finding *finding, const struct result *result, uint32_t node, bool by_flat)
{
    const struct tally *offered = &result->tallies[node];
    const struct tally *held = finding->node == NONE ? NULL : &result->tallies[finding->node];
    if (!held || magnitude((by_flat ? offered->flat : offered->cum)[AFTER].value) >
                     magnitude((by_flat ? held->flat : held->cum)[AFTER].value))
        finding->node = node;
}

/* A wait has a value of that metric or, if that is NONE, its label says so. */
static int64_t weigh_stated_waits(const struct result *result, uint32_t off_cpu)
{
    int64_t waited = 0;
    struct scan scan;
    scan_begin_side(&scan, result, AFTER, NULL);
    scan.without_stacks = true;
    while (scan_next(&scan))
        if (off_cpu != NONE
                ? side_values(scan.side, scan_index(&scan))[off_cpu] != 0
                : text_equal(profile_label_text(scan.side->profile, scan_label_set(&scan), THREAD_STATE_KEY),
                             THREAD_WAITING))
            waited += scan.weight.value;
    scan_end(&scan);
    return waited;
}

static int64_t weigh_parking(const struct result *result)
{
    const struct summary *summary = &result->summary;
    if (summary->meaning == MEANS_WALL && metric_has_waits(summary->subject, summary->metric))
        return weigh_stated_waits(result, profile_find_metric(summary->subject, METRIC_OFF_CPU));
    if (summary->meaning == MEANS_WALL &&
        intern_find_text(&summary->subject->strings, THREAD_STATE_KEY) != NONE &&
        intern_find_text(&summary->subject->strings, THREAD_WAITING) != NONE)
        return weigh_stated_waits(result, NONE);
    const bool may_mix = summary->meaning == MEANS_OTHER &&
                         !metric_is_traced(summary->subject, summary->metric) &&
                         !metric_is_event(summary->subject, summary->metric);
    if (summary->meaning != MEANS_WALL && !may_mix)
        return 0;
    int64_t parked = 0;
    for (uint32_t node = 0; node < result->node_count; node++) {
        const struct routine *routine = &result->routines[result->nodes[node].routine];
        const int64_t flat = (int64_t)magnitude(result->tallies[node].flat[AFTER].value);
        const enum wait wait =
            flat && routine->owner == OWNER_RUNTIME ? wait_of_function(routine->name) : WAIT_NONE;
        if (wait != WAIT_NONE && wait != WAIT_SYSTEM && wait != WAIT_RUNTIME_LOCK)
            parked += flat;
    }
    return parked;
}

struct findings findings_gather(const struct result *result, const struct task *task)
{
    const struct side *side = &result->sides[AFTER];
    const uint32_t no_stack = side->node_of[side_own_frame(side, FRAME_NO_STACK)];
    struct findings findings = {.unnamed = {0, NONE},
                                .no_stack = {0, NONE},
                                .lost = {0, NONE},
                                .runtime = {0, NONE},
                                .recursive = {result->summary.recursive, NONE},
                                .low_cum = {result->summary.cut, NONE}};
    uint8_t *flaws = memory_zeroed(result->routine_count, 1);
    const bool may_stand_in = stand_ins_possible(side->profile);
    bool any = result_has_row(result, no_stack);
    for (size_t i = 0; i < result->routine_count; i++) {
        flaws[i] = (uint8_t)flaw_of(&result->routines[i], may_stand_in);
        any |= flaws[i] != FLAW_NONE;
    }
    if (any)
        weigh_flaws(&findings, result, flaws, task);
    if (side->profile->truncation.health == HEALTH_BROKEN)
        findings.broken = weigh_breaks(result, task);
    else if (side->profile->truncation.health == HEALTH_NO_CALLERS)
        findings.without_callers = result->kept[AFTER].value - findings.no_stack.value;
    findings.outlier = outlier_find(result, task);
    findings.parked = weigh_parking(result);

    for (uint32_t index = 0; index < result->node_count; index++) {
        const struct node *node = &result->nodes[index];
        const uint8_t flaw = index == no_stack ? FLAW_UNWALKED : flaws[node->routine];
        if (!result->tallies[index].cum[AFTER].value)
            continue;
        if (flaw != FLAW_NONE)
            consider(flaw == FLAW_UNNAMED ? &findings.unnamed
                     : flaw == FLAW_LOST  ? &findings.lost
                                          : &findings.no_stack,
                     result, index, flaw == FLAW_UNNAMED);
        if (!node->synthetic && result->routines[node->routine].owner == OWNER_RUNTIME) {
            findings.runtime.value += (int64_t)magnitude(result->tallies[index].flat[AFTER].value);
            consider(&findings.runtime, result, index, true);
        }
        if (result->marks[index].recursive && node->recursion_counts)
            consider(&findings.recursive, result, index, false);
        if (result->marks[index].cum_low && result->routines[node->routine].owner == OWNER_USER)
            consider(&findings.low_cum, result, index, false);
    }
    free(flaws);
    return findings;
}

double findings_share(const struct result *result, int64_t value)
{
    const struct summary *summary = result_summary(result);
    return share_of(value, summary->comparing ? summary->after : summary->total);
}

double findings_share_of_base(const struct result *result, int64_t value)
{
    return share_of(value, result_summary(result)->before);
}

double findings_sample_share(const struct result *result)
{
    return share_of(1, result_summary(result)->samples);
}

bool findings_is_most(const struct result *result, int64_t value)
{
    return value > result->kept[AFTER].value / 2;
}

bool findings_mostly_untraced(const struct result *result, const struct findings *findings)
{
    return findings_share(result, findings->broken) + findings_share(result, findings->without_callers) +
               findings_share(result, findings->no_stack.value) +
               findings_share(result, findings->lost.value) >
           findings_share(result, result->kept[AFTER].value) / 2;
}

static bool is_owned(const struct result *result, const struct side *side, uint32_t frame, enum owner owner)
{
    const struct routine *routine = side_routine(result, side, frame);
    return routine->owner == owner && !routine->synthetic;
}

bool findings_runtime_serves_user(const struct result *result)
{
    enum { ALL_JUDGED = 8192, SOME_JUDGED = 1024 };
    const struct side *side = &result->sides[AFTER];
    const uint32_t *starts = side->profile->frame_starts.items, count = profile_sample_count(side->profile);
    double serving = 0, all = 0;
    for (size_t sample = 0; sample<count; sample += count> ALL_JUDGED ? count / SOME_JUDGED | 1 : 1) {
        const struct index_run stack = stack_of(side->profile, (uint32_t)sample);
        if (side->standing[sample] != SAMPLE_KEPT || !stack.count ||
            !is_owned(result, side, starts[stack.items[0]], OWNER_RUNTIME))
            continue;
        bool serves = false;
        for (size_t at = 0; at < stack.count && !serves; at++)
            serves = is_owned(result, side, starts[stack.items[at] + 1] - 1, OWNER_USER);
        const double value = fabs((double)side_values(side, (uint32_t)sample)[side->metric]);
        all += value;
        serving += serves ? value : 0;
    }
    return serving > all / 2;
}

bool findings_work_differs(const struct result *result)
{
    return result_summary(result)->work_differs;
}

struct balance findings_balance(const struct result *result, const struct task *task)
{
    struct balance balance = {0};
    struct scan scan;
    scan_begin_side(&scan, result, AFTER, task);
    scan.without_stacks = scan.with_filtered = true;
    while (scan_next(&scan))
        *(scan.weight.value > 0 ? &balance.gains : &balance.losses) += (int64_t)magnitude(scan.weight.value);
    scan_end(&scan);
    balance.net = balance.gains - balance.losses;
    return balance;
}

/* Such a run did its work, however long that took. */
static bool is_whole_run(const struct profile *profile)
{
    return profile_find_note(profile, NOTE_ID_RECORDED) && !profile_find_note(profile, NOTE_ID_INTERRUPTED);
}

bool findings_durations_differ(const struct result *result)
{
    /* Two runs of one length differ a little in what they record as their duration. */
    static const double tolerance = 0.05;
    const struct summary *summary = result_summary(result);
    if (!summary->base || summary->query.normalize || summary->base_ops ||
        (is_whole_run(summary->subject) && is_whole_run(summary->base)) ||
        metric_is_level(summary->subject, summary->metric, summary->meaning))
        return false;
    const int64_t before = summary->base_duration_nanos, after = summary->duration_nanos;
    const double runs = summary->runs ? (double)summary->base_runs / summary->runs : 1;
    return before > 0 && after > 0 && fabs((double)after * runs / (double)before - 1) > tolerance;
}

double share_margin(double share, int64_t samples)
{
    return 2 * sqrt(share * (1 - share) / (double)samples);
}

double samples_error(int64_t samples)
{
    return sqrt(fabs((double)samples));
}
