#include "loops.h"

struct counted_loop {
    const uint32_t *via;
    uint32_t length;
    uint32_t last_sample;       /* plus one */
    uint32_t turns, most_turns; /* in the last sample, and in any */
    struct tally tally;
};

struct loop_table {
    struct intern keys; /* in step with the loops */
    VEC(struct counted_loop) loops;
    struct run_pool *pool;
};

static int compare_loops(const void *first, const void *second, void *context)
{
    const struct tree_loop *a = first, *b = second;
    const struct node *nodes = ((const struct result *)context)->nodes;
    int order = figures_order_by_cum(&a->figures, &b->figures);
    order = order ? order : ORDER(a->via_count, b->via_count);
    for (size_t i = 0; !order && i < a->via_count; i++)
        order = strcmp(nodes[a->via[i]].label, nodes[b->via[i]].label);
    return order;
}

/* Returns the part's first lap at or after that position of that path. */
static size_t find_lap(const struct path_part *part, size_t low, uint32_t path, uint32_t position)
{
    const struct stored_lap *laps = part->laps.items;
    /* Mostly it is near, so the search widens before it narrows. */
    size_t high = low;
    for (size_t step = 1; high < part->laps.count &&
                          idmap_pair(laps[high].path, laps[high].lap.position) < idmap_pair(path, position);
         step *= 2) {
        low = high + 1;
        high += step;
    }
    for (high = high < part->laps.count ? high : part->laps.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (idmap_pair(laps[middle].path, laps[middle].lap.position) < idmap_pair(path, position))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void count_lap(struct loop_table *table, const struct result *result, const struct path_part *part,
                      const struct stored_lap *stored)
{
    const struct stored_path *path = &part->paths.items[stored->path];
    const uint32_t *via = part->via.items + stored->lap.start;
    const uint32_t index = intern_add(&table->keys, via, stored->lap.length * sizeof *via);
    if (index >= table->loops.count)
        vec_push(&table->loops, (struct counted_loop){via, stored->lap.length});
    struct counted_loop *loop = &table->loops.items[index];
    if (loop->last_sample != path->sample + 1) {
        sum_add(&loop->tally.cum[sample_side(result, path->sample)], path->weight);
        tally_count_run(table->pool, &loop->tally, path->sample, path->weight, false, true);
        loop->last_sample = path->sample + 1;
        loop->turns = 0;
    }
    loop->turns += stored->lap.turns;
    loop->most_turns = loop->turns > loop->most_turns ? loop->turns : loop->most_turns;
}

static void count_run(struct loop_table *table, const struct branches *branches, struct path_run run,
                      uint32_t depth)
{
    const struct path_part *part = &branches->parts[run.part];
    size_t at = find_lap(part, 0, run.first, depth);
    while (at < part->laps.count && part->laps.items[at].path < run.first + run.count) {
        const struct stored_lap *stored = &part->laps.items[at++];
        if (stored->lap.position == depth)
            count_lap(table, branches->result, part, stored);
        else
            at = find_lap(part, at, stored->path + (stored->lap.position > depth), depth);
    }
}

void loops_gather(loop_list *loops, const struct branches *branches, uint32_t index)
{
    const struct branch *branch = &branches->list.items[index];
    struct loop_table table = {.pool = run_pool_create(branches->result)};
    for (uint32_t i = 0; i < branch->run_count; i++)
        count_run(&table, branches, branches->runs.items[branch->first_run + i], branch->depth);
    loops->count = 0;
    for (size_t i = 0; i < table.loops.count; i++) {
        const struct counted_loop *loop = &table.loops.items[i];
        vec_push(loops, (struct tree_loop){loop->via + 1, loop->length - 1,
                                           figures_of(branches->result, &loop->tally), loop->most_turns + 1});
    }
    vec_sort(loops, compare_loops, branches->result);
    run_pool_free(table.pool);
    vec_free(&table.loops);
    intern_free(&table.keys);
}
