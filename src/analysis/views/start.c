#include "ptui/analysis/views/start.h"

#include <math.h>

#include "analysis/engine/scan.h"
#include "ptui/analysis/engine/causes.h"
#include "ptui/analysis/views/binary_shares.h"
#include "ptui/profile/nameless.h"
#include "ptui/runtimes/advice.h"
#include "ptui/runtimes/thread_waits.h"

enum { LEAST_SAMPLES = 5 };

/* Shares of the total: from which a change and a function are worth starting at, and the latter is so
 * whatever the rest of the profile is; and from which wrong names put every name in doubt. */
static const double worth_a_change = 0.01, worth_starting = 0.02, stands_out = 0.2, many_misnamed = 0.1;

/* The part of a function's value from which one caller is as good as its only one. */
static const double nearly_all = 0.9;

struct result *start_own_result(const struct result *result, const struct task *task)
{
    struct query query = result->summary.query;
    query.mine = *result->summary.own_code;
    query.granularity = BY_FUNCTION;
    struct error ignored;
    /* Who waits for another thread is not the cause, as long as the others' own waits fill much of the time.
     */
    static const unsigned choices[] = {1U << BEARING_IDLE | 1U << BEARING_DEPENDENT, 1U << BEARING_IDLE};
    const struct summary *summary = &result->summary;
    for (size_t i = 0; i < COUNT_OF(choices) && metric_has_waits(summary->subject, summary->metric); i++) {
        struct query narrower = query;
        narrower.filters.dropped_bearings = choices[i];
        narrower.relative_percentages = false;
        struct result *own = result_compute(result->catalog, &narrower, task, &ignored);
        const int64_t least = summary->duration_nanos < result->kept[AFTER].value ? summary->duration_nanos
                                                                                  : result->kept[AFTER].value;
        if (!own || own->kept[AFTER].value > (i ? 0 : least / 5))
            return own;
        result_release(own);
    }
    return result_compute(result->catalog, &query, task, &ignored);
}

static bool is_own(const struct result *own, uint32_t node)
{
    return !own->nodes[node].synthetic && listing_scope_holds(&(struct listing_scope){.own_code = true},
                                                              &own->routines[own->nodes[node].routine]);
}

static bool is_real_change(const struct result *own, const struct figures *figures)
{
    return (figures->flat_significant || !own->summary.judges_noise) &&
           fabs(result_share(own, figures->flat)) >= worth_a_change;
}

/* A real change comes before any other, and among those of a level, growth: that is what a leak is. */
static unsigned precedence(const struct result *own, const struct figures *figures)
{
    const struct summary *summary = &own->summary;
    if (!summary->comparing)
        return figures->flat > 0; /* of gains and losses in one profile, the gains need looking into */
    if (!is_real_change(own, figures))
        return figures->flat != 0;
    return figures->flat > 0 && metric_is_level(summary->subject, summary->metric, summary->meaning) ? 3 : 2;
}

/* Cost that only passed from a function to its twin is no change. What is left goes to the one that stays. */
static struct figures net_figures(const struct result *own, uint32_t node)
{
    const struct twins *twins = result_twins_of(own, node);
    return !twins ? result_figures(own, node) : node == twins->after ? twins->net : (struct figures){0};
}

/* Returns the first in precedence and then in flat, of the user's rows or of the others. */
static struct finding find_heaviest(const struct result *own, bool of_user)
{
    struct finding best = {0, NONE};
    unsigned best_precedence = 1;
    for (uint32_t node = 0; node < own->node_count; node++) {
        const struct sum *flat = own->tallies[node].flat;
        if ((!flat[BEFORE].value && !flat[AFTER].value) || is_own(own, node) != of_user)
            continue;
        const struct figures figures = net_figures(own, node);
        const unsigned offered = precedence(own, &figures);
        if (offered > best_precedence ||
            (offered == best_precedence && magnitude(figures.flat) > magnitude(best.value))) {
            best = (struct finding){figures.flat, node};
            best_precedence = offered;
        }
    }
    return best;
}

/* Returns how much of `value` goes the way of `whole`. */
static uint64_t along(int64_t value, int64_t whole)
{
    return (value < 0) == (whole < 0) ? magnitude(value) : 0;
}

static void find_line(struct start *start, const struct result *own, const struct task *task)
{
    start->place = result_place(own, start->node);
    /* Its lines hold the whole of what it took over. */
    if (result_twins_of(own, start->node))
        return;
    struct listing listing =
        listing_build(own, &(struct listing_scope){.place = start->place, .only_causes = true}, task);
    for (size_t i = 0; i < listing.lines.count; i++) {
        const struct listed_line *line = &listing.lines.items[i];
        const struct routine *routine = listing.blocks.items[line->block].routine;
        if (line->figures.lines_moved ||
            along(line->figures.flat, start->value) <= magnitude(start->line_value))
            continue;
        start->line_value = line->figures.flat;
        start->names_line = line->number > 0 && routine_names_file(routine);
        start->place.file = routine->file;
        start->place.line = start->names_line ? line->number : 0;
    }
    listing_free(&listing);
}

static void find_cause(struct start *start, const struct result *own)
{
    const struct summary *summary = &own->summary;
    const struct cause_run causes = result_causes(own, start->node);
    if (!causes.count || result_twins_of(own, start->node) ||
        metric_is_traced(summary->subject, summary->metric))
        return;
    start->cause = START_MIXED;
    for (size_t i = 0; i < causes.count; i++) {
        const struct category *category = causes.rows[i].category;
        const size_t index = (size_t)(category - own->table->categories.items);
        if (along(causes.rows[i].figures.flat, start->value) <= magnitude(start->value) / 2)
            continue;
        start->cause = category->phrase || meaning_is_waiting(summary->meaning) ? START_FOR_WORK
                       : category->routine == NONE                              ? START_IN_OWN_CODE
                       : index == CAUSE_NONE || index >= FIXED_CATEGORIES       ? START_IN_LIBRARY
                                                                                : START_FOR_WORK;
        start->cause_noun = index == CAUSE_NONE ? advice_runtime_name(summary->subject) : category->noun;
        start->cause_value = causes.rows[i].figures.flat;
        start->wait_phrase = index == FIRST_WAIT + WAIT_UNKNOWN ? NULL : category->phrase;
        start->wait = index >= FIRST_WAIT && index < FIRST_WAIT + WAIT_NONE ? (enum wait)(index - FIRST_WAIT)
                                                                            : WAIT_NONE;
        return;
    }
}

struct wanted_node {
    const struct side *side;
    uint32_t node;
};

static bool is_of_node(const void *context, size_t side, uint32_t frame)
{
    const struct wanted_node *wanted = context;
    return side == AFTER && wanted->side->node_of[frame] == wanted->node;
}

static uint32_t find_caller(const struct start *start, const struct result *own, const struct task *task)
{
    const struct node_marks marks = result_marks(own, start->node);
    const bool is_inlined = marks.inlined && !marks.called_plainly;
    if (own->summary.comparing || marks.recursive || (!is_inlined && !own->summary.recursive))
        return NONE;
    const struct wanted_node wanted = {&own->sides[AFTER], start->node};
    int64_t *values = memory_zeroed(own->node_count, sizeof *values);
    uint32_t found = NONE;
    struct scan scan;
    scan_begin_side(&scan, own, AFTER, task);
    scan_narrow(&scan, is_of_node, &wanted);
    while (found == NONE && scan_next(&scan)) {
        if (scan.depth < 2 || wanted.side->node_of[scan.frames[0]] != start->node)
            continue;
        const uint32_t caller = wanted.side->node_of[scan.frames[1]];
        values[caller] += scan.weight.value;
        found = share_of(values[caller], start->value) >= nearly_all ? caller : NONE;
    }
    scan_end(&scan);
    free(values);
    return found != NONE && is_own(own, found) && (is_inlined || result_marks(own, found).recursive) ? found
                                                                                                     : NONE;
}

/* The collector's own threads are left out: it is the user's allocations that keep them busy. */
static struct finding find_background(const struct result *own)
{
    const struct side *side = &own->sides[AFTER];
    const uint32_t collector = side->node_of[side->table->background_of_cause[CAUSE_GC]];
    struct finding background = {0, NONE};
    uint64_t most = 0;
    for (uint32_t node = 0; own->summary.query.mine && node < own->node_count; node++) {
        const uint64_t flat = magnitude(own->tallies[node].flat[AFTER].value);
        if (!own->nodes[node].synthetic || own->routines[own->nodes[node].routine].from_label ||
            node == collector)
            continue;
        background.value += (int64_t)flat;
        if (flat > most) {
            most = flat;
            background.node = node;
        }
    }
    return background;
}

static bool is_misnamed(const struct result *own, const struct findings *findings, const struct start *start,
                        const struct task *task)
{
    if (findings_is_most(own, findings->unnamed.value) && fabs(start->share) < stands_out)
        return true;
    if (!profile_may_have_lumps(own->summary.subject))
        return false;
    struct binary_shares shares = binary_shares_measure(own, own->summary.subject, false, task);
    const int64_t lumped = shares.lumped;
    binary_shares_free(&shares);
    return (lumped && magnitude(lumped) >= magnitude(start->value)) ||
           findings_share(own, lumped) >= many_misnamed;
}

static bool has_real_change(const struct result *own, uint32_t node)
{
    if (node == NONE)
        return false;
    const struct figures figures = net_figures(own, node);
    return is_real_change(own, &figures);
}

static enum start_reason judge_change(const struct result *own, struct start *start)
{
    if (findings_work_differs(own) && !own->summary.query.normalize)
        return START_UNEQUAL_WORK;
    if (has_real_change(own, start->node))
        return START_CHANGED;
    start->rest = find_heaviest(own, false);
    if (has_real_change(own, start->rest.node))
        return START_CHANGED_ELSEWHERE;
    if (start->node == NONE && start->rest.node == NONE)
        return START_UNCHANGED;
    const bool is_small = start->node != NONE && net_figures(own, start->node).flat_significant;
    return own->summary.judges_noise && !is_small ? START_NOISE : START_SPREAD;
}

static enum start_reason judge_cost(const struct result *own, const struct findings *findings,
                                    struct start *start)
{
    const struct summary *summary = &own->summary;
    if (start->node == NONE) {
        start->rest = find_heaviest(own, false);
        return START_NO_OWN_CODE;
    }
    const struct finding background = find_background(own);
    const bool is_minor = share_of(start->value, own->kept[AFTER].value) < stands_out;
    if (is_minor && !summary->query.filters.dropped_bearings && findings_is_most(own, findings->parked)) {
        start->rest.value = findings->parked;
        return START_IDLE;
    }
    if (is_minor && findings_is_most(own, background.value)) {
        start->rest = background;
        return START_ELSEWHERE;
    }
    const bool is_one_goroutine = summary->meaning == MEANS_GOROUTINES && start->value == 1 &&
                                  !metric_is_of_leaks(summary->subject, summary->metric);
    /* Of what the filters leave, as that is what the user asks about. */
    if (share_of(start->value, own->kept[AFTER].value) < worth_starting || is_one_goroutine)
        return START_SPREAD;
    return summary->counts_samples && result_figures(own, start->node).samples.flat < LEAST_SAMPLES
               ? START_FEW_SAMPLES
               : START_COSTLIEST;
}

static bool has_any_row(const struct result *own)
{
    for (uint32_t node = 0; node < own->node_count; node++)
        if (result_has_row(own, node))
            return true;
    return false;
}

struct start start_choose(const struct result *own, const struct findings *findings, const struct task *task)
{
    const struct finding heaviest = find_heaviest(own, true);
    struct start start = {.node = heaviest.node,
                          .value = heaviest.value,
                          .share = result_share(own, heaviest.value),
                          .cause = START_CAUSE_UNKNOWN,
                          .wait = WAIT_NONE,
                          .caller = NONE,
                          .rest = {0, NONE}};
    if (start.node != NONE) {
        find_line(&start, own, task);
        find_cause(&start, own);
    }
    if (!has_any_row(own))
        start.reason = START_EMPTY;
    else if (findings_mostly_untraced(own, findings))
        start.reason = START_UNTRACED;
    else if (is_misnamed(own, findings, &start, task))
        start.reason = START_MISNAMED;
    else if (findings->outlier.samples)
        start.reason = START_ONE_SAMPLE;
    else if (own->summary.comparing)
        start.reason = judge_change(own, &start);
    else
        start.reason = judge_cost(own, findings, &start);
    if (start_is_found(&start))
        start.caller = find_caller(&start, own, task);
    return start;
}
