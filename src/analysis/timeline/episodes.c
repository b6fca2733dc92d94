/* Each kind of episode is the run of cells in which something most exceeds its usual rate. It counts if it is
 * far beyond sampling noise, and if the rest of the recording does not have many like it. */
#include "ptui/analysis/timeline/episodes.h"

#include <math.h>

#include "density.h"
#include "pauses.h"

enum { FEWEST_SAMPLES = 15, LEAST_DEVIATIONS = 6, MOST_BURSTS = 3, MOST_NODE_EPISODES = 4 };

enum { SHORTEST = 20 * 1000 * 1000 };

/* Shares of the recorded time. */
static const double longest_burst = 0.3, longest_takeover = 0.15, shortest_lone_lane = 0.05;

/* How much faster values come in a burst, and how much more of a window a node must have than of the rest. */
static const double burst_pace = 1.7, node_lead = 0.35;

struct search {
    const struct timeline *timeline;
    struct density *density;
    episode_vec found;
};

bool episodes_apply(const struct result *result)
{
    const struct summary *summary = result_summary(result);
    struct error ignored;
    return profile_has_times(summary->subject) && !summary->comparing && !summary->has_negatives &&
           !meaning_is_waiting(summary->meaning) && !metric_has_waits(summary->subject, summary->metric) &&
           !metric_is_level(summary->subject, summary->metric, summary->meaning) &&
           !series_coverage(&summary->subject->times, (struct time_interval){0}).of_snapshots &&
           times_check(summary->subject, summary->metric, &ignored);
}

static double ratio(double part, double whole)
{
    return whole > 0 ? fmax(part / whole, 0) : 0;
}

/* Returns the run's figures for a node's or a lane's row. */
static struct episode measure(const struct density *density, const struct density_row *row,
                              struct cell_run run)
{
    const double all = density_sum(&density->all, run), own = density_sum(row, run);
    const double time = density_sum(&density->exposure, run);
    return (struct episode){
        .range = density_interval(density, run),
        .node = NONE,
        .inside = ratio(own, all),
        .outside = ratio(row->total - own, density->all.total - all),
        .pace = ratio(ratio(all, time), ratio(density->all.total - all, density->exposure.total - time))};
}

/* Whether chance cannot explain `got` where `expected` was due, of which the fraction `free` is left to
 * chance. */
static bool is_beyond_noise(const struct density *density, double got, double expected, double free)
{
    return got >= FEWEST_SAMPLES * density->grain &&
           got - expected >= LEAST_DEVIATIONS * sqrt(expected * free * density->grain);
}

static bool is_taken(const struct search *search, struct time_interval range)
{
    for (size_t i = 0; i < search->found.count; i++) {
        const struct episode *other = &search->found.items[i];
        const int64_t start = range.start > other->range.start ? range.start : other->range.start,
                      end = range.end < other->range.end ? range.end : other->range.end;
        const int64_t longer =
            time_length(range) > time_length(other->range) ? time_length(range) : time_length(other->range);
        if (other->kind != EPISODE_PAUSE && end - start > longer / 3)
            return true;
    }
    return false;
}

/* The ends get no more digits than are known. A pause must not grow, or something would run in it. */
static struct time_interval rounded(struct time_interval range, struct time_interval window, bool inwards)
{
    int64_t step = 1;
    while (step <= time_length(range) / 500)
        step *= 10;
    const int64_t start = range.start + (inwards ? step - 1 : step / 2),
                  end = range.end + (inwards ? 0 : step / 2);
    return (struct time_interval){range.start > window.start ? start - start % step : window.start,
                                  range.end < window.end ? end - end % step : window.end};
}

static void add(struct search *search, enum episode_kind kind, struct episode episode)
{
    if (time_length(episode.range) < SHORTEST)
        return;
    episode.kind = kind;
    episode.range = rounded(episode.range, search->density->window, kind == EPISODE_PAUSE);
    episode.value = timeline_top(search->timeline, episode.range, timeline_all_lanes(search->timeline)).total;
    vec_push(&search->found, episode);
}

/* Pauses are then taken out of the time, or all work between them would be a burst. */
static void find_pauses(struct search *search)
{
    time_intervals pauses = pauses_find(search->timeline);
    if (pauses.count)
        add(search, EPISODE_PAUSE,
            (struct episode){.range = pauses.items[0], .node = NONE, .others = pauses.count - 1});
    for (size_t i = 0; i < pauses.count; i++)
        density_clear(&search->density->exposure, density_cells_of(search->density, pauses.items[i]));
    vec_free(&pauses);
}

/* Returns the row that gains most of the run, or NULL. Of those that gain nearly as much, it is the outermost
 * of the user's. */
static const struct density_row *find_cause(const struct density *density, struct cell_run run)
{
    const struct density_row *cause = NULL;
    double most = 0;
    for (size_t pass = 0; pass < 2; pass++)
        for (const struct density_row *row = density->nodes.items; row < vec_end(&density->nodes); row++) {
            const struct episode episode = measure(density, row, run);
            const double gain = episode.inside - episode.outside;
            most = fmax(most, gain);
            if (pass && gain >= fmax(0.9 * most, node_lead / 2) &&
                (!cause || (row->is_own != cause->is_own ? row->is_own : row->depth < cause->depth)))
                cause = row;
        }
    return cause;
}

static struct episode describe(const struct density *density, struct cell_run run)
{
    const struct density_row *cause = find_cause(density, run);
    struct episode episode = measure(density, cause ? cause : &density->all, run);
    episode.node = cause ? cause->id : NONE;
    return episode;
}

static void find_burst(struct search *search)
{
    const struct density *density = search->density;
    const double rate = ratio(density->all.total, density->exposure.total),
                 threshold = rate * (1 + burst_pace) / 2;
    struct density_row rest = density->all;
    const struct cell_run run = density_best_run(&rest, &density->exposure, threshold);
    const double time = density_sum(&density->exposure, run);
    if (run.excess <= 0 || time > longest_burst * density->exposure.total ||
        !is_beyond_noise(density, density_sum(&rest, run), rate * time, 1))
        return;
    size_t alike = 0;
    for (struct cell_run next = run; alike <= MOST_BURSTS && next.excess > run.excess / 4; alike++) {
        density_clear(&rest, next);
        next = density_best_run(&rest, &density->exposure, threshold);
    }
    struct episode episode = describe(density, run);
    episode.others = alike - 1;
    if (alike <= MOST_BURSTS && (episode.pace >= burst_pace || episode.pace == 0))
        add(search, EPISODE_BURST, episode);
}

static void find_lone_lane(struct search *search)
{
    static const double alone = 0.9, shared = 0.6, slower = 0.75;
    const struct density *density = search->density;
    for (const struct density_row *row = density->lanes.items; row < vec_end(&density->lanes); row++) {
        const struct cell_run run = density_best_run(row, &density->all, (alone + shared) / 2);
        if (run.excess <= 0)
            continue;
        struct episode episode = measure(density, row, run);
        const double all = density_sum(&density->all, run), usual = ratio(row->total, density->all.total);
        if (episode.inside < alone || episode.outside > shared || episode.pace == 0 ||
            episode.pace > slower ||
            density_sum(&density->exposure, run) < shortest_lone_lane * density->exposure.total ||
            !is_beyond_noise(density, episode.inside * all, usual * all, 1 - usual) ||
            is_taken(search, episode.range))
            continue;
        const struct density_row *cause = find_cause(density, run);
        episode.node = cause ? cause->id : NONE;
        episode.lane = search->timeline->lanes.items[row->id].name;
        add(search, EPISODE_LONE_LANE, episode);
        return;
    }
}

/* A function that takes turns with others has little of itself in any one turn. A rare one may return. */
static struct cell_run find_stronghold(const struct density *density, const struct density_row *row)
{
    static const double rare = 0.1, part_of_rare = 0.25, part_of_common = 0.7;
    const double usual = ratio(row->total, density->all.total);
    const struct cell_run run = density_best_run(row, &density->all, usual + (1 - usual) * node_lead / 2);
    if (run.excess <= 0)
        return run;
    const struct episode episode = measure(density, row, run);
    const double own = density_sum(row, run), all = density_sum(&density->all, run);
    const bool stands_out = episode.inside - episode.outside >= node_lead &&
                            own >= (usual < rare ? part_of_rare : part_of_common) * row->total &&
                            is_beyond_noise(density, own, usual * all, 1 - usual);
    return stands_out ? run : (struct cell_run){0};
}

static void find_node_episodes(struct search *search)
{
    const struct density *density = search->density;
    VEC(struct cell_run) runs = {0};
    for (size_t i = 0; i < density->nodes.count; i++)
        vec_push(&runs, find_stronghold(density, &density->nodes.items[i]));
    for (size_t added = 0; added < MOST_NODE_EPISODES;) {
        struct cell_run *best = NULL;
        for (size_t i = 0; i < runs.count; i++)
            best = runs.items[i].excess > (best ? best->excess : 0) ? &runs.items[i] : best;
        if (!best)
            break;
        const struct episode episode = describe(density, *best);
        bool is_new = episode.node != NONE && time_length(episode.range) >= SHORTEST &&
                      !is_taken(search, episode.range);
        for (size_t i = 0; i < search->found.count; i++)
            is_new &= search->found.items[i].node != episode.node;
        if (is_new) {
            const bool is_short =
                density_sum(&density->exposure, *best) <= longest_takeover * density->exposure.total;
            const bool is_inner =
                best->first > DENSITY_CELLS / 50 && best->end < DENSITY_CELLS - DENSITY_CELLS / 50;
            add(search, is_short && is_inner ? EPISODE_TAKEOVER : EPISODE_PHASE, episode);
            added++;
        }
        best->excess = 0;
    }
    vec_free(&runs);
}

static int compare_starts(const void *a, const void *b, void *context)
{
    (void)context;
    return ORDER(((const struct episode *)a)->range.start, ((const struct episode *)b)->range.start);
}

episode_vec episodes_find(const struct timeline *timeline, const struct task *task)
{
    const struct summary *summary = result_summary(timeline->result);
    if (!timeline->entries || time_length(summary->range) < DENSITY_CELLS)
        return (episode_vec){0};
    struct search search = {timeline, density_create(timeline, task)};
    find_pauses(&search);
    /* Where gaps were closed up, threads do not line up with each other. */
    if (!summary->subject->times.lacks_gaps) {
        if (!summary->subject->times.is_series)
            find_lone_lane(&search);
        find_burst(&search);
    }
    if (!summary->subject->times.lacks_gaps || timeline->lanes.count <= 1)
        find_node_episodes(&search);
    density_free(search.density);
    vec_sort(&search.found, compare_starts, NULL);
    return search.found;
}
