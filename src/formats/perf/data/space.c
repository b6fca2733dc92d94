#include "space.h"

#include <string.h>

enum { LONGEST_RUN = 512 };

/* Returns the first run that ends after `address`, or else the last. None is empty. */
static size_t run_for(const struct perf_space *space, uint64_t address)
{
    size_t low = 0;
    for (size_t high = space->runs.count - 1; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (vec_last(&space->runs.items[middle]).limit > address)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static size_t first_ending_after(const perf_map_run *run, uint64_t address)
{
    size_t low = 0;
    for (size_t high = run->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (run->items[middle].limit > address)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

const struct perf_map *perf_space_find(const struct perf_space *space, uint64_t address)
{
    if (!space || !space->runs.count)
        return NULL;
    const perf_map_run *run = &space->runs.items[run_for(space, address)];
    const size_t at = first_ending_after(run, address);
    return at < run->count && run->items[at].start <= address ? &run->items[at] : NULL;
}

static void append(perf_map_run *run, const struct perf_map *maps, size_t count)
{
    vec_reserve(run, count);
    memcpy(run->items + run->count, maps, count * sizeof *maps);
    run->count += count;
}

static void join_with_next(struct perf_space *space, size_t index)
{
    perf_map_run *runs = space->runs.items;
    append(&runs[index], runs[index + 1].items, runs[index + 1].count);
    vec_free(&runs[index + 1]);
    space->runs.count--;
    memmove(runs + index + 1, runs + index + 2, (space->runs.count - index - 1) * sizeof *runs);
}

static void split(struct perf_space *space, size_t index)
{
    vec_reserve(&space->runs, 1);
    perf_map_run *runs = space->runs.items, second = {0};
    const size_t half = runs[index].count / 2;
    append(&second, runs[index].items + half, runs[index].count - half);
    runs[index].count = half;
    memmove(runs + index + 2, runs + index + 1, (space->runs.count - index - 1) * sizeof *runs);
    runs[index + 1] = second;
    space->runs.count++;
}

static void insert_in_run(perf_map_run *run, struct perf_map map)
{
    vec_reserve(run, 2);
    struct perf_map *maps = run->items, pieces[3];
    const size_t first = first_ending_after(run, map.start);
    size_t end = first, count = 0;
    while (end < run->count && maps[end].start < map.limit)
        end++;
    if (first < end && maps[first].start < map.start) {
        pieces[count] = maps[first];
        pieces[count++].limit = map.start;
    }
    pieces[count++] = map;
    if (first < end && maps[end - 1].limit > map.limit) {
        pieces[count] = maps[end - 1];
        pieces[count++].start = map.limit;
    }
    memmove(maps + first + count, maps + end, (run->count - end) * sizeof *maps);
    memcpy(maps + first, pieces, count * sizeof *maps);
    run->count += count - (end - first);
}

void perf_space_insert(struct perf_space *space, struct perf_map map)
{
    if (!space->runs.count)
        vec_push(&space->runs, (perf_map_run){0});
    const size_t index = run_for(space, map.start);
    while (index + 1 < space->runs.count && space->runs.items[index + 1].items[0].start < map.limit)
        join_with_next(space, index);
    perf_map_run *run = &space->runs.items[index];
    space->map_count -= run->count;
    insert_in_run(run, map);
    space->map_count += run->count;
    if (run->count > LONGEST_RUN)
        split(space, index);
}

void perf_space_copy(struct perf_space *space, const struct perf_space *original)
{
    for (size_t i = 0; i < original->runs.count; i++) {
        perf_map_run run = {0};
        append(&run, original->runs.items[i].items, original->runs.items[i].count);
        vec_push(&space->runs, run);
    }
    space->map_count = original->map_count;
}

void perf_space_clear(struct perf_space *space)
{
    for (size_t i = 0; i < space->runs.count; i++)
        vec_free(&space->runs.items[i]);
    vec_free(&space->runs);
    space->map_count = 0;
}
