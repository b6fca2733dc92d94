#include "density.h"

#include <math.h>

#include "analysis/engine/scan.h"
#include "ptui/base/hash.h"
#include "ptui/profile/series.h"

enum { MOST_NODES = 512, MOST_LANES = 64, MOST_VALUES = 200000 };

/* Shares of the total between which a node can stand out. */
static const double least_share = 0.001, most_share = 0.85;

/* A value on the grid. Cells first take changes of slope, so that a long one costs no more than a short. */
struct stroke {
    size_t from, to;
    double rises[2], falls[2];
};

static double position_of(const struct density *density, int64_t time)
{
    const double position = (double)(time - density->window.start) / (double)time_length(density->window);
    return fmin(fmax(position, 0), 1) * DENSITY_CELLS;
}

static struct stroke stroke_of(const struct density *density, struct time_interval interval, double value)
{
    double from = position_of(density, interval.start), to = position_of(density, interval.end);
    if (to - from < 1) {
        from = fmin(floor((from + to) / 2), DENSITY_CELLS - 1);
        to = from + 1;
    }
    const double slope = value / (to - from), late = from - floor(from), past = to - floor(to);
    return (struct stroke){
        (size_t)from, (size_t)to, {slope * (1 - late), slope * late}, {slope * (1 - past), slope * past}};
}

static void draw(struct density_row *row, const struct stroke *stroke)
{
    for (size_t i = 0; i < 2; i++) {
        row->cells[stroke->from + i] += stroke->rises[i];
        row->cells[stroke->to + i] -= stroke->falls[i];
    }
}

static void integrate(struct density_row *row)
{
    double height = 0, highest = 0;
    for (size_t cell = 0; cell < DENSITY_CELLS; cell++) {
        height += row->cells[cell];
        highest = fmax(highest, height);
        row->cells[cell] = height > highest * 1e-9 ? height : 0; /* what is less is rounding */
        row->total += row->cells[cell];
    }
}

/* Returns the row of each node, or NONE. */
static uint32_t *choose_nodes(struct density *density, const struct result *result)
{
    uint32_t *row_of = memory_indexes(result->node_count);
    for (unsigned doubled = 0; doubled < 16; doubled++) {
        size_t count = 0;
        for (uint32_t node = 0; node < result->node_count; node++) {
            const double share = share_of(result->tallies[node].cum[AFTER].value, result->kept[AFTER].value);
            const bool is_chosen = !result->nodes[node].synthetic && share >= least_share * (1U << doubled) &&
                                   share <= most_share;
            row_of[node] = is_chosen ? (uint32_t)count++ : NONE;
        }
        if (count <= MOST_NODES)
            break;
    }
    for (uint32_t node = 0; node < result->node_count; node++)
        if (row_of[node] != NONE)
            vec_push(&density->nodes,
                     (struct density_row){.id = node,
                                          .depth = NONE,
                                          .is_own = result->routines[result->nodes[node].routine].owner ==
                                                    OWNER_USER});
    return row_of;
}

/* The rows that each sample's stack has, once each. */
struct sample_rows {
    uint32_t *starts, *ends;
    index_vec rows;
};

static struct sample_rows list_rows(struct density *density, const struct result *result, const bool *is_used,
                                    const struct task *task)
{
    const struct side *side = &result->sides[AFTER];
    const uint32_t count = profile_sample_count(side->profile);
    struct sample_rows list = {memory_zeroed(count, sizeof(uint32_t)),
                               memory_zeroed(count, sizeof(uint32_t))};
    vec_reserve(&list.rows, 1);
    uint32_t *row_of = choose_nodes(density, result), *last_sample = memory_indexes(density->nodes.count);
    struct scan scan;
    scan_begin_side(&scan, result, AFTER, task);
    scan.without_stacks = true;
    while (scan_next(&scan)) {
        if (!is_used[scan.sample])
            continue;
        scan_expand(&scan);
        list.starts[scan.sample] = (uint32_t)list.rows.count;
        for (uint32_t depth = 0; depth < scan.depth; depth++) {
            const uint32_t row = row_of[side->node_of[scan.frames[scan.depth - 1 - depth]]];
            if (row == NONE || last_sample[row] == scan.sample)
                continue;
            last_sample[row] = scan.sample;
            vec_push(&list.rows, row);
            if (depth < density->nodes.items[row].depth)
                density->nodes.items[row].depth = depth;
        }
        list.ends[scan.sample] = (uint32_t)list.rows.count;
    }
    scan_end(&scan);
    free(last_sample);
    free(row_of);
    return list;
}

static uint32_t *choose_lanes(struct density *density, const struct timeline *timeline)
{
    uint32_t *row_of = memory_indexes(timeline->lanes.count + 1);
    for (uint32_t lane = 0; lane < timeline->lanes.count; lane++)
        if (share_of(timeline->lanes.items[lane].total, timeline->total) * MOST_LANES >= 1) {
            row_of[lane] = (uint32_t)density->lanes.count;
            vec_push(&density->lanes, (struct density_row){.id = lane});
        }
    return row_of;
}

static void expose(struct density *density, const struct times *times)
{
    time_intervals covered = times->is_series ? series_covered(times) : (time_intervals){0};
    if (!times->is_series)
        vec_push(&covered, (struct time_interval){times->first, times->last + 1});
    for (size_t i = 0; i < covered.count; i++) {
        const struct time_interval own = {covered.items[i].start - times->first,
                                          covered.items[i].end - times->first};
        const struct stroke stroke =
            stroke_of(density, own, position_of(density, own.end) - position_of(density, own.start));
        draw(&density->exposure, &stroke);
    }
    vec_free(&covered);
}

/* A long recording is judged by a part of its values, chosen without regard to time. */
static bool is_taken(const struct timeline *timeline, size_t at)
{
    const size_t stride = timeline->store->values.count / MOST_VALUES + 1;
    return stride == 1 || hash_number(at) % stride == 0;
}

static void add_values(struct density *density, const struct timeline *timeline, const struct task *task)
{
    const struct timeline_store *store = timeline->store;
    const struct summary *summary = result_summary(timeline->result);
    bool *is_used = memory_zeroed(profile_sample_count(summary->subject), sizeof *is_used);
    for (size_t at = 0; at < store->values.count; at++)
        is_used[store->values.items[at].sample] |= is_taken(timeline, at);
    struct sample_rows list = list_rows(density, timeline->result, is_used, task);
    uint32_t *row_of_lane = choose_lanes(density, timeline);
    double sum = 0, squares = 0;
    for (size_t at = 0; at < store->values.count && !task_cancelled(task); at++) {
        const struct timed_value *timed = &store->values.items[at];
        const double value = is_taken(timeline, at) ? (double)timed_value_within(timed, density->window) : 0;
        if (value <= 0)
            continue;
        const struct stroke stroke = stroke_of(density, timed->interval, value);
        draw(&density->all, &stroke);
        for (uint32_t i = list.starts[timed->sample]; i < list.ends[timed->sample]; i++)
            draw(&density->nodes.items[list.rows.items[i]], &stroke);
        if (row_of_lane[timed->lane] != NONE)
            draw(&density->lanes.items[row_of_lane[timed->lane]], &stroke);
        sum += value;
        squares += value * value;
    }
    /* In a series, one value is the sum of many samples. */
    const bool are_sums =
        summary->subject->times.is_series && summary->counts_samples && summary->samples > 0;
    density->grain = are_sums  ? (double)summary->after / (double)summary->samples
                     : sum > 0 ? squares / sum
                               : 1;
    free(row_of_lane);
    free(list.starts);
    free(list.ends);
    vec_free(&list.rows);
    free(is_used);
}

struct density *density_create(const struct timeline *timeline, const struct task *task)
{
    const struct summary *summary = result_summary(timeline->result);
    struct density *density = memory_zeroed(1, sizeof *density);
    density->window = summary->range;
    expose(density, &summary->subject->times);
    add_values(density, timeline, task);
    integrate(&density->exposure);
    integrate(&density->all);
    for (size_t i = 0; i < density->nodes.count; i++)
        integrate(&density->nodes.items[i]);
    for (size_t i = 0; i < density->lanes.count; i++)
        integrate(&density->lanes.items[i]);
    return density;
}

void density_free(struct density *density)
{
    vec_free(&density->nodes);
    vec_free(&density->lanes);
    free(density);
}

struct cell_run density_best_run(const struct density_row *row, const struct density_row *base, double factor)
{
    struct cell_run best = {0}, open = {0};
    for (size_t cell = 0; cell < DENSITY_CELLS; cell++) {
        if (open.excess <= 0)
            open = (struct cell_run){cell};
        open.excess += row->cells[cell] - factor * base->cells[cell];
        open.end = cell + 1;
        best = open.excess > best.excess ? open : best;
    }
    return best;
}

double density_sum(const struct density_row *row, struct cell_run run)
{
    double sum = 0;
    for (size_t cell = run.first; cell < run.end; cell++)
        sum += row->cells[cell];
    return sum;
}

void density_clear(struct density_row *row, struct cell_run run)
{
    row->total -= density_sum(row, run);
    for (size_t cell = run.first; cell < run.end; cell++)
        row->cells[cell] = 0;
}

struct time_interval density_interval(const struct density *density, struct cell_run run)
{
    return (struct time_interval){time_bucket(density->window, run.first, DENSITY_CELLS).start,
                                  time_bucket(density->window, run.end - 1, DENSITY_CELLS).end};
}

struct cell_run density_cells_of(const struct density *density, struct time_interval interval)
{
    return (struct cell_run){(size_t)ceil(position_of(density, interval.start)),
                             (size_t)position_of(density, interval.end)};
}
