#include "ptui/analysis/views/start.h"

#include <math.h>

#include "analysis/engine/engine.h"
#include "ptui/analysis/views/binary_shares.h"
#include "ptui/profile/nameless.h"
#include "ptui/runtimes/advice.h"

enum { LEAST_SAMPLES = 5 };

/* Shares of the total: from which a line is worth starting at, and is so whatever the rest of the profile is;
 * and from which wrong names put every name in doubt. */
static const double worth_starting = 0.01, stands_out = 0.2, many_misnamed = 0.1;

struct result *start_own_result(const struct result *result, const struct task *task)
{
    struct query query = result->summary.query;
    query.mine = *result->summary.own_code;
    query.granularity = BY_FUNCTION;
    struct error ignored;
    return result_compute(result->catalog, &query, task, &ignored);
}

/* Where one profile has gains and losses, it is the gains that need looking into. */
static const struct listed_line *heaviest_line(const struct result *own, const struct listing *listing)
{
    const struct listed_line *best = NULL;
    for (size_t i = 0; i < listing->lines.count; i++) {
        const struct listed_line *line = &listing->lines.items[i];
        if ((own->summary.comparing || line->figures.flat > 0) &&
            magnitude(line->figures.flat) > (best ? magnitude(best->figures.flat) : 0))
            best = line;
    }
    return best;
}

static void find_cause(struct start *start, const struct result *own, const struct listing *listing,
                       const struct listed_line *line)
{
    if (!line->call_count || meaning_is_waiting(own->summary.meaning) ||
        metric_is_traced(own->summary.subject, own->summary.metric))
        return;
    const struct routine *callee = NULL;
    uint64_t most = magnitude(line->figures.flat) / 2;
    for (size_t i = 0; i < line->call_count; i++) {
        const struct listed_call *call = &listing->calls.items[line->first_call + i];
        if (call->callee->is_cause && (call->figures.flat < 0) == (line->figures.flat < 0) &&
            magnitude(call->figures.flat) > most) {
            most = magnitude(call->figures.flat);
            callee = call->callee;
        }
    }
    for (size_t i = 0; callee && i < own->table->categories.count; i++) {
        const struct category *category = &own->table->categories.items[i];
        if (category->routine != NONE && own->routines[category->routine].name == callee->name) {
            start->cause = i == CAUSE_NONE ? advice_runtime_name(own->summary.subject) : category->noun;
            start->cause_is_library = i == CAUSE_NONE || i >= FIXED_CATEGORIES;
            return;
        }
    }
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
    return magnitude(lumped) >= magnitude(start->value) || findings_share(own, lumped) >= many_misnamed;
}

static enum start_reason judge_change(const struct result *own, const struct start *start,
                                      bool is_significant)
{
    if (findings_work_differs(own) && !own->summary.query.normalize)
        return START_UNEQUAL_WORK;
    if (fabs(start->share) < worth_starting)
        return START_SPREAD;
    return own->summary.judges_noise && !is_significant ? START_NOISE : START_CHANGED;
}

static enum start_reason judge_cost(const struct result *own, const struct findings *findings,
                                    struct start *start, const struct figures *figures)
{
    const struct finding background = find_background(own);
    const bool is_minor = share_of(start->value, own->kept[AFTER].value) < stands_out;
    if (is_minor && findings_is_most(own, findings->parked)) {
        start->rest.value = findings->parked;
        return START_IDLE;
    }
    if (is_minor && findings_is_most(own, background.value)) {
        start->rest = background;
        return START_ELSEWHERE;
    }
    if (start->share < worth_starting || (own->summary.meaning == MEANS_GOROUTINES && start->value == 1))
        return START_SPREAD;
    return own->summary.counts_samples && figures->samples.flat < LEAST_SAMPLES ? START_FEW_SAMPLES
                                                                                : START_COSTLIEST;
}

struct start start_choose(const struct result *own, const struct listing *highlights,
                          const struct findings *findings, const struct task *task)
{
    struct start start = {.reason = START_NO_OWN_LINE, .rest = {0, NONE}};
    const struct listed_line *line = heaviest_line(own, highlights);
    if (!line)
        return start;
    const struct listed_block *block = &highlights->blocks.items[line->block];
    const struct routine *routine = block->routine;
    start.place = (struct place){routine->name, routine->file, routine->package,
                                 routine->home, line->number,  .short_name = routine->short_name};
    start.names_line = line->number > 0 && routine_names_file(routine);
    start.value = line->figures.flat;
    start.share = result_share(own, start.value);
    find_cause(&start, own, highlights, line);
    if (findings_mostly_untraced(own, findings))
        start.reason = START_UNTRACED;
    else if (is_misnamed(own, findings, &start, task))
        start.reason = START_MISNAMED;
    else if (findings->outlier.samples)
        start.reason = START_ONE_SAMPLE;
    else if (own->summary.comparing)
        start.reason =
            judge_change(own, &start, line->figures.flat_significant || block->figures.flat_significant);
    else
        start.reason = judge_cost(own, findings, &start, &line->figures);
    return start;
}
