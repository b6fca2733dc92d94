#include "pauses.h"

#include <math.h>

#include "ptui/analysis/timeline/chart.h"

enum { CELLS = 1 << 16, MOST_PAUSES = 8, FAR_LONGER = 4, FEWEST_PERIODS = 20, SHORTEST = 50 * 1000 * 1000 };

/* More than two pauses that take this much of the time are the program's rhythm. */
static const double rhythm_share = 0.25;

static size_t cell_of(struct time_interval window, int64_t time)
{
    const double cell = (double)(time - window.start) / (double)time_length(window) * CELLS;
    return (size_t)fmin(fmax(cell, 0), CELLS - 1);
}

/* Returns, by cell, how many more values cover it than the one before. */
static int32_t *find_steps(const struct timeline *timeline, struct time_interval window, int64_t period)
{
    const struct unit unit = result_summary(timeline->result)->unit;
    const double nanos = unit.family == UNIT_TIME ? unit.size / unit_parse("ns").size : 0;
    int32_t *steps = memory_zeroed(CELLS + 1, sizeof *steps);
    for (size_t at = 0; at < timeline->store->values.count; at++) {
        struct time_interval covered = timeline->store->values.items[at].interval;
        /* A late sample is charged all the time since the one before, which was then no pause. */
        const double length = (double)magnitude(timeline->store->values.items[at].value) * nanos;
        if (time_length(covered) == 1 && length > 2 * (double)period)
            covered.start -= (int64_t)fmin(length, (double)covered.start);
        if (covered.end > window.start && covered.start < window.end) {
            steps[cell_of(window, covered.start)]++;
            steps[cell_of(window, covered.end) + 1]--;
        }
    }
    return steps;
}

static int compare_lengths(const void *a, const void *b, void *context)
{
    (void)context;
    return ORDER(time_length(*(const struct time_interval *)b),
                 time_length(*(const struct time_interval *)a));
}

static time_intervals find_gaps(const struct timeline *timeline, struct time_interval window, int64_t period)
{
    int32_t *steps = find_steps(timeline, window, period);
    time_intervals gaps = {0};
    int64_t covering = 0;
    for (size_t cell = 0, last_covered = CELLS; cell < CELLS; cell++) {
        covering += steps[cell];
        if (covering && last_covered + 1 < cell)
            vec_push(&gaps, (struct time_interval){time_bucket(window, last_covered, CELLS).end,
                                                   time_bucket(window, cell, CELLS).start});
        last_covered = covering ? cell : last_covered;
    }
    free(steps);
    vec_sort(&gaps, compare_lengths, NULL);
    return gaps;
}

time_intervals pauses_find(const struct timeline *timeline)
{
    const struct summary *summary = result_summary(timeline->result);
    const struct times *times = &summary->subject->times;
    if (summary->meaning != MEANS_CPU || times->is_series || times->lacks_gaps || summary->share_left < 1)
        return (time_intervals){0};
    const int64_t period = timeline_cadence(timeline).period;
    time_intervals gaps =
        find_gaps(timeline, summary->range, period > timeline->resolution ? period : timeline->resolution);
    const double shortest =
        fmax(SHORTEST, FEWEST_PERIODS * fmax((double)period, (double)timeline->resolution));
    size_t count = 0;
    int64_t paused = 0;
    while (count < gaps.count && time_length(gaps.items[count]) > time_length(gaps.items[0]) / FAR_LONGER)
        paused += time_length(gaps.items[count++]);
    const bool is_rhythm =
        count > MOST_PAUSES || (count > 2 && share_of(paused, time_length(summary->range)) > rhythm_share &&
                                time_length(gaps.items[0]) < 2 * time_length(gaps.items[1]));
    gaps.count = !count || is_rhythm || (double)time_length(gaps.items[0]) < shortest ? 0 : count;
    return gaps;
}
