#include "ptui/analysis/views/sites.h"

#include "analysis/engine/scan.h"

struct selection {
    const struct result *result;
    bool *routines;
};

struct call_weights {
    struct idmap indexes; /* by group and callee */
    VEC(uint64_t) weights;
    uint64_t *heaviest; /* by group */
};

/* A profile of events has only calls in its stacks; one of time starts where the program was interrupted. */
static bool is_return(const struct scan *scan, uint32_t frame)
{
    const struct profile *profile = scan->side->profile;
    const enum meaning meaning = scan->result->summary.meaning;
    if (meaning != MEANS_CPU && meaning != MEANS_WALL && meaning != MEANS_OTHER)
        return true;
    const struct index_run locations = scan_locations(scan);
    return locations.count && profile->frames.items[frame].location != locations.items[0];
}

static uint32_t *site_slot(const struct sites *sites, const struct scan *scan, uint32_t frame)
{
    return &sites->of_frame[scan->side_index][2 * (size_t)frame + is_return(scan, frame)];
}

static bool is_selected(const void *context, size_t side_index, uint32_t frame)
{
    const struct selection *selection = context;
    const struct side *side = &selection->result->sides[side_index];
    return !side_is_own_frame(side, frame) && selection->routines[side->routine_of[frame]];
}

struct sites sites_find(const struct result *result, const struct listing_scope *scope,
                        const struct task *task)
{
    struct sites sites = {.result = result};
    const struct selection selection = {result, memory_zeroed(result->routine_count, sizeof(bool))};
    for (size_t i = 0; i < result->routine_count; i++)
        selection.routines[i] = listing_scope_holds(scope, &result->routines[i]);
    for (size_t side = 0; side < result->side_count; side++)
        sites.of_frame[side] = memory_indexes(2 * (size_t)result->sides[side].frame_count);
    struct scan scan;
    scan_begin(&scan, result, task);
    scan_narrow(&scan, is_selected, &selection);
    while (scan_next(&scan)) {
        for (size_t i = 0; i < scan.depth; i++) {
            const uint32_t frame = scan.frames[i];
            if (!is_selected(&selection, scan.side_index, frame) || *site_slot(&sites, &scan, frame) != NONE)
                continue;
            *site_slot(&sites, &scan, frame) = (uint32_t)sites.list.count;
            vec_push(&sites.list, (struct site){scan.side->profile,
                                                side_routine(result, scan.side, frame),
                                                frame,
                                                is_return(&scan, frame),
                                                {NONE, NONE, NONE}});
        }
    }
    scan_end(&scan);
    free(selection.routines);
    return sites;
}

static bool has_site(const void *context, size_t side, uint32_t frame)
{
    const uint32_t *pair = ((const struct sites *)context)->of_frame[side] + 2 * (size_t)frame;
    return pair[0] != NONE || pair[1] != NONE;
}

static void weigh_callee(struct call_weights *calls, struct site_group *groups, uint32_t group,
                         const struct scan *scan, size_t depth)
{
    while (depth > 0 && side_frames_share_call(scan->side, scan->frames[depth - 1], scan->frames[depth]))
        depth--;
    if (!depth || group == NONE)
        return;
    const uint32_t callee = scan->side->routine_of[scan->frames[depth - 1]];
    const uint32_t index =
        idmap_add(&calls->indexes, idmap_pair(group, callee), (uint32_t)calls->weights.count);
    if (index >= calls->weights.count)
        vec_push(&calls->weights, 0);
    calls->weights.items[index] += magnitude(scan->weight.value);
    if (calls->weights.items[index] > calls->heaviest[group]) {
        calls->heaviest[group] = calls->weights.items[index];
        groups[group].callee = &scan->result->routines[callee];
    }
}

struct site_group *sites_add_up(const struct sites *sites, size_t count, const struct task *task)
{
    struct site_group *groups = memory_zeroed(count, sizeof *groups);
    struct counter *counters = memory_zeroed(count, sizeof *counters);
    struct call_weights calls = {.heaviest = memory_zeroed(count, sizeof *calls.heaviest)};
    struct scan scan;
    scan_begin(&scan, sites->result, task);
    scan.pool = run_pool_create(sites->result);
    scan_narrow(&scan, has_site, sites);
    while (scan_next(&scan)) {
        for (size_t i = 0; i < scan.depth; i++) {
            if (!has_site(sites, scan.side_index, scan.frames[i]))
                continue;
            const struct site *site = &sites->list.items[*site_slot(sites, &scan, scan.frames[i])];
            for (size_t level = 0; level < SITE_LEVELS; level++)
                if (site->groups[level] != NONE)
                    counter_add(&counters[site->groups[level]], &scan, i == 0);
            weigh_callee(&calls, groups, site->groups[SITE_INSTRUCTION], &scan, i);
        }
    }
    scan_end(&scan);
    for (size_t i = 0; i < count; i++)
        groups[i].figures = figures_of(sites->result, &counters[i].tally);
    run_pool_free(scan.pool);
    free(calls.heaviest);
    vec_free(&calls.weights);
    idmap_free(&calls.indexes);
    free(counters);
    return groups;
}

void sites_free(struct sites *sites)
{
    for (size_t side = 0; side < SIDES; side++)
        free(sites->of_frame[side]);
    vec_free(&sites->list);
}
