/* Questions about a window of a timeline. */
#include "store.h"

/* The values of one block. */
struct slice {
    const struct timed_value *begin, *end;
};

/* Moves `block` past the next one that touches the window, and gives its values. False if there is none. */
static bool next_slice(const struct timeline_store *store, struct time_interval window, size_t *block,
                       struct slice *slice)
{
    while (*block < store->blocks.count) {
        const struct time_interval covered = store->blocks.items[*block];
        const size_t first = (*block)++ * TIMELINE_BLOCK_SIZE;
        if (covered.start >= window.end || covered.end <= window.start)
            continue;
        const size_t end = *block < store->blocks.count ? first + TIMELINE_BLOCK_SIZE : store->values.count;
        *slice = (struct slice){store->values.items + first, store->values.items + end};
        return true;
    }
    return false;
}

static inline bool touches(const struct timed_value *timed, struct time_interval window,
                           struct lane_run lanes)
{
    return timed->lane - lanes.first < lanes.count && timed->interval.start < window.end &&
           timed->interval.end > window.start;
}

static int64_t edge_of(struct time_interval window, size_t index, size_t count)
{
    const uint64_t length = (uint64_t)time_length(window);
    return window.start + (int64_t)(length / count * index + length % count * index / count);
}

struct time_interval time_bucket(struct time_interval window, size_t index, size_t count)
{
    return (struct time_interval){edge_of(window, index, count), edge_of(window, index + 1, count)};
}

/* The ends of the rows cut the lanes into strips. Each value is added to one strip, and a row is a sum of
 * strips. */
struct grid {
    size_t width;
    int64_t *edges; /* by bucket, and one past the end */
    double buckets_per_nano;
    uint32_t *strip_of; /* by lane, and one past the end */
    size_t strip_count;
    int64_t *cells; /* by strip, then by bucket */
};

static struct grid grid_create(const struct timeline *timeline, const struct bucket_request *request)
{
    const size_t width = request->bucket_count, lanes = timeline->lanes.count;
    struct grid grid = {width, memory_resize(NULL, width + 1, sizeof *grid.edges),
                        (double)width / (double)time_length(request->window),
                        memory_zeroed(lanes + 1, sizeof *grid.strip_of)};
    for (size_t i = 0; i <= width; i++)
        grid.edges[i] = edge_of(request->window, i, width);
    for (const struct lane_run *row = request->rows; row < request->rows + request->row_count; row++)
        grid.strip_of[row->first] = grid.strip_of[row->first + row->count] = 1;
    grid.strip_of[0] = 1; /* strip 0 stays empty, to stand before all others */
    for (size_t lane = 1; lane <= lanes; lane++)
        grid.strip_of[lane] += grid.strip_of[lane - 1];
    grid.strip_count = grid.strip_of[lanes] + (size_t)1;
    grid.cells = memory_zeroed(grid.strip_count, width * sizeof *grid.cells);
    return grid;
}

/* `time` is in the window. */
static inline size_t bucket_at(const struct grid *grid, int64_t time)
{
    size_t bucket = (size_t)(int64_t)((double)(time - grid->edges[0]) * grid->buckets_per_nano);
    bucket = bucket < grid->width ? bucket : grid->width - 1;
    while (time < grid->edges[bucket])
        bucket--;
    while (time >= grid->edges[bucket + 1])
        bucket++;
    return bucket;
}

static inline void grid_add(const struct grid *grid, const struct timed_value *timed)
{
    int64_t *cells = grid->cells + grid->strip_of[timed->lane] * grid->width;
    size_t bucket = timed->interval.start > grid->edges[0] ? bucket_at(grid, timed->interval.start) : 0;
    int64_t given = timed_value_before(timed, grid->edges[0]);
    for (; bucket < grid->width && given != timed->value; bucket++) {
        const int64_t so_far = timed_value_before(timed, grid->edges[bucket + 1]);
        cells[bucket] += so_far - given;
        given = so_far;
    }
}

/* Returns the run from the first lane of any row to the last. */
static struct lane_run lanes_asked(const struct bucket_request *request)
{
    uint32_t first = UINT32_MAX, end = 0;
    for (const struct lane_run *row = request->rows; row < request->rows + request->row_count; row++) {
        first = row->first < first ? row->first : first;
        end = row->first + row->count > end ? row->first + row->count : end;
    }
    return (struct lane_run){first, end - first};
}

static int64_t value_for(const struct timeline *timeline, int64_t part, int64_t length)
{
    const struct summary *summary = result_summary(timeline->result);
    return time_mean_within(summary->subject, summary->metric, part, length);
}

int64_t *timeline_buckets(const struct timeline *timeline, const struct bucket_request *request)
{
    const size_t width = request->bucket_count;
    int64_t *buckets = memory_zeroed(request->row_count, width * sizeof *buckets);
    if (!width || !request->row_count || time_length(request->window) <= 0)
        return buckets;
    const struct grid grid = grid_create(timeline, request);
    const struct time_interval window = request->window;
    const struct lane_run lanes = lanes_asked(request);
    const bool *samples = request->samples;
    struct slice slice;
    for (size_t block = 0; next_slice(timeline->store, window, &block, &slice);)
        for (const struct timed_value *timed = slice.begin; timed < slice.end; timed++)
            if (touches(timed, window, lanes) && (!samples || samples[timed->sample]))
                grid_add(&grid, timed);
    for (size_t cell = width; cell < grid.strip_count * width; cell++)
        grid.cells[cell] += grid.cells[cell - width];
    for (size_t row = 0; row < request->row_count; row++) {
        const struct lane_run run = request->rows[row];
        const int64_t *above = grid.cells + (grid.strip_of[run.first] - 1) * width;
        const int64_t *through = grid.cells + (grid.strip_of[run.first + run.count] - 1) * width;
        for (size_t bucket = 0; bucket < width; bucket++)
            buckets[row * width + bucket] = value_for(timeline, through[bucket] - above[bucket],
                                                      grid.edges[bucket + 1] - grid.edges[bucket]);
    }
    free(grid.cells);
    free(grid.strip_of);
    free(grid.edges);
    return buckets;
}

/* Returns only the total and the entries. */
static struct timeline_top add_flats(const struct timeline_store *store, struct time_interval window,
                                     struct lane_run lanes, int64_t *flats)
{
    struct timeline_top top = {0};
    struct slice slice;
    for (size_t block = 0; window.start < window.end && next_slice(store, window, &block, &slice);)
        for (const struct timed_value *timed = slice.begin; timed < slice.end; timed++) {
            if (!touches(timed, window, lanes))
                continue;
            const int64_t value = timed_value_within(timed, window);
            flats[store->leaves[timed->sample]] += value;
            top.total += value;
            top.entries++;
        }
    return top;
}

int64_t timeline_add_flats(const struct timeline *timeline, struct time_interval window,
                           struct lane_run lanes, int64_t *flats)
{
    return add_flats(timeline->store, window, lanes, flats).total;
}

struct timeline_top timeline_top(const struct timeline *timeline, struct time_interval window,
                                 struct lane_run lanes)
{
    const uint32_t nodes = result_node_count(timeline->result);
    int64_t *flats = memory_zeroed(nodes, sizeof *flats);
    struct timeline_top top = add_flats(timeline->store, window, lanes, flats);
    for (uint32_t node = 0; node < nodes; node++) {
        if (magnitude(flats[node]) <= magnitude(top.nodes[TIMELINE_TOP_NODES - 1].flat))
            continue;
        top.count += top.count < TIMELINE_TOP_NODES;
        size_t at = top.count - 1;
        for (; at > 0 && magnitude(top.nodes[at - 1].flat) < magnitude(flats[node]); at--)
            top.nodes[at] = top.nodes[at - 1];
        top.nodes[at].node = node;
        top.nodes[at].flat = flats[node];
    }
    top.total = value_for(timeline, top.total, time_length(window));
    for (size_t i = 0; i < top.count; i++)
        top.nodes[i].flat = value_for(timeline, top.nodes[i].flat, time_length(window));
    free(flats);
    return top;
}

int64_t timeline_next(const struct timeline *timeline, int64_t time, struct lane_run lanes)
{
    struct time_interval nearer = {time, INT64_MAX};
    struct slice slice;
    for (size_t block = 0; nearer.end > time && next_slice(timeline->store, nearer, &block, &slice);)
        for (const struct timed_value *timed = slice.begin; timed < slice.end; timed++)
            if (touches(timed, nearer, lanes))
                nearer.end = timed->interval.start > time ? timed->interval.start : time;
    return nearer.end == INT64_MAX ? -1 : nearer.end;
}

int64_t timeline_previous(const struct timeline *timeline, int64_t time, struct lane_run lanes)
{
    struct time_interval nearer = {0, time};
    struct slice slice;
    for (size_t block = 0; nearer.start < time && next_slice(timeline->store, nearer, &block, &slice);)
        for (const struct timed_value *timed = slice.begin; timed < slice.end; timed++)
            if (touches(timed, nearer, lanes))
                nearer.start = timed->interval.end < time ? timed->interval.end : time;
    return nearer.start - 1;
}
