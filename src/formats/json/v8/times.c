/* How long each sample stands for, and when it was taken. */
#include "ptui/base/text.h"
#include "v8.h"

static int compare_times(const void *first, const void *second, void *context)
{
    const int64_t *times = context;
    const uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
    return times[a] != times[b] ? ORDER(times[a], times[b]) : ORDER(a, b);
}

/* V8 merges samples from two queues, so a delta can be negative. In order of time, none is. */
static index_vec order_by_time(const struct v8 *v8)
{
    index_vec order = {0};
    bool is_sorted = true;
    for (uint32_t i = 0; i < v8->samples.count; i++) {
        is_sorted &= !i || v8->times.items[i - 1] <= v8->times.items[i];
        vec_push(&order, i);
    }
    if (!is_sorted)
        vec_sort(&order, compare_times, v8->times.items);
    return order;
}

static void charge(struct v8 *v8, uint32_t sample, int64_t nanos)
{
    v8->nodes.items[v8->samples.items[sample]].nanos += nanos;
    v8->lengths.items[sample] = nanos;
    v8->nanos += nanos;
}

/* A sample stands for the time since the one before. */
static bool time_by_deltas(struct v8 *v8, struct error *error)
{
    int64_t *times = v8->times.items;
    for (size_t i = 1; i < v8->samples.count; i++)
        if (__builtin_add_overflow(times[i - 1], times[i], &times[i]))
            return error_set(error, V8_TOO_LARGE);
    index_vec order = order_by_time(v8);
    for (size_t i = 0; i < order.count; i++)
        if (times[order.items[i]] > v8->nanos)
            charge(v8, order.items[i], times[order.items[i]] - v8->nanos);
    vec_free(&order);
    return true;
}

/* Here the start is too coarse to count from, so a sample lasts until the next. The last has a timestamp
 * for its end, or else lasts as long as the average. */
static bool time_by_timestamps(struct v8 *v8, struct error *error)
{
    const int64_t *times = v8->times.items;
    for (size_t i = 0; i < v8->times.count; i++)
        if (times[i] < 0)
            return error_set(error, V8_DAMAGED "timestamp %zu is negative", i + 1);
    index_vec order = order_by_time(v8);
    for (size_t i = 1; i < order.count; i++)
        charge(v8, order.items[i - 1], times[order.items[i]] - times[order.items[i - 1]]);
    if (order.count) {
        const uint32_t last = vec_last(&order);
        const int64_t until_end = vec_last(&v8->times) - times[last];
        if (v8->times.count > order.count)
            charge(v8, last, until_end > 0 ? until_end : 0);
        else if (order.count > 1)
            charge(v8, last, v8->nanos / (int64_t)(order.count - 1));
    }
    vec_free(&order);
    return true;
}

static void share_evenly(struct v8 *v8, int64_t duration)
{
    int64_t done = 0;
    for (size_t i = 0; v8->sample_count && i < v8->nodes.count; i++) {
        struct v8_node *node = &v8->nodes.items[i];
        done += node->samples;
        node->nanos = v8_portion(duration, (long double)done, (long double)v8->sample_count) - v8->nanos;
        v8->nanos += node->nanos;
    }
}

/* The tree form has its start and end in seconds, though some of its writers kept V8's microseconds. */
static int64_t recorded_duration(const struct v8 *v8)
{
    enum { LONGEST_INTERVAL_SECONDS = 10 };
    const long double span = v8->has_start ? v8->end - v8->start : 0;
    const bool in_seconds = v8->is_tree && span < LONGEST_INTERVAL_SECONDS * (long double)v8->sample_count;
    const long double nanos = span * (in_seconds ? 1e9L : 1e3L);
    return nanos > 0 && nanos < 0x1p62L ? llroundl(nanos) : 0;
}

bool v8_find_lengths(struct v8 *v8, struct error *error)
{
    const int64_t duration = recorded_duration(v8);
    const size_t samples = v8->samples.count, times = v8->times.count;
    if (times && (!samples || (times != samples && times != samples + 1)))
        return error_set(error, V8_DAMAGED "it has %zu sample%s but %zu time%s", samples,
                         text_plural(samples), times, text_plural(times));
    while (times && v8->lengths.count < samples)
        vec_push(&v8->lengths, 0);
    if (!times)
        share_evenly(v8, duration);
    else if (!(v8->times_are_deltas ? time_by_deltas(v8, error) : time_by_timestamps(v8, error)))
        return false;
    const bool is_coarse = times && !v8->times_are_deltas;
    v8->duration = is_coarse || duration < v8->nanos ? v8->nanos : duration;
    return true;
}

/* The file says how often each line of a node ran, but not when. So the node's samples are dealt out among
 * its lines evenly through time, and each line gets just the time that it has. */
struct dealing {
    struct times *times;
    const uint32_t *starts;
    int64_t *ends,
        *left; /* by the profile's sample: its nanoseconds with those before it, and those not dealt */
    uint32_t *turns, *first_open; /* by node */
};

static uint32_t next_line(const struct dealing *dealing, uint32_t node)
{
    uint32_t low = dealing->starts[node] - dealing->starts[0],
             high = dealing->starts[node + 1] - dealing->starts[0] - 1;
    const uint32_t last = high, scattered = dealing->turns[node]++ * UINT32_C(0x9e3779b9);
    const double point = 0x1p-32 * scattered * (double)dealing->ends[last];
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if ((double)dealing->ends[middle] > point)
            high = middle;
        else
            low = middle + 1;
    }
    uint32_t *open = &dealing->first_open[node];
    while (*open < last && !dealing->left[*open])
        ++*open;
    return dealing->left[low] ? low : *open;
}

static void deal(const struct dealing *dealing, uint32_t node, int64_t time, int64_t length)
{
    for (int64_t given = dealing->starts[node] < dealing->starts[node + 1]; given;
         given = length ? given : 0) {
        const uint32_t line = next_line(dealing, node);
        given = length < dealing->left[line] ? length : dealing->left[line];
        times_add_instant(dealing->times, 0, dealing->starts[0] + line, time, (uint64_t)given);
        dealing->left[line] -= given;
        length -= given;
    }
}

void v8_add_times(const struct v8 *v8, const uint32_t *starts, uint32_t metric)
{
    const size_t nodes = v8->nodes.count, lines = starts[nodes] - starts[0];
    const struct dealing dealing = {&v8->profile->times,
                                    starts,
                                    memory_zeroed(lines, sizeof(int64_t)),
                                    memory_zeroed(lines, sizeof(int64_t)),
                                    memory_zeroed(nodes, sizeof(uint32_t)),
                                    memory_zeroed(nodes, sizeof(uint32_t))};
    for (size_t node = 0; node < nodes; node++) {
        dealing.first_open[node] = starts[node] - starts[0];
        for (uint32_t sample = starts[node], line = sample - starts[0]; sample < starts[node + 1];
             sample++, line++) {
            dealing.left[line] = profile_value(v8->profile, sample, metric);
            dealing.ends[line] = dealing.left[line] + (sample > starts[node] ? dealing.ends[line - 1] : 0);
        }
    }
    const long double start = v8->times_are_deltas && fabsl(v8->start) < 0x1p50L ? v8->start * 1000 : 0;
    for (size_t i = 0; i < v8->lengths.count; i++) {
        const long double time =
            start + (long double)(v8->times_are_deltas && v8->times.items[i] < 0 ? 0 : v8->times.items[i]);
        deal(&dealing, (uint32_t)v8->samples.items[i], llroundl(fminl(time, 0x1p62L)), v8->lengths.items[i]);
    }
    free(dealing.ends);
    free(dealing.left);
    free(dealing.turns);
    free(dealing.first_open);
}
