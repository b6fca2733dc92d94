/* What cut stacks mean for the figures. */
#include <math.h>

#include "reattach.h"
#include "scan.h"

/* A cum is marked if the cut stacks that lack it come to so much of it. */
static const double noticeable = 0.01;

void truncation_infer(struct side *side, const struct task *task)
{
    struct reattachment plan = reattach_plan(side->profile, task);
    struct inference *inference = &side->inference;
    struct idmap lineless = {0}; /* frames, by routine */
    for (size_t i = 0; i < plan.frames.count; i++) {
        const struct inferred_frame *inferred = &plan.frames.items[i];
        const uint32_t routine = side->routine_of.items[inferred->frame];
        if (!inferred->exact && idmap_get(&lineless, routine) == NONE)
            idmap_set(&lineless, routine, side_add_frame(side, routine));
        vec_push(&inference->frames, inferred->exact ? inferred->frame : idmap_get(&lineless, routine));
    }
    for (size_t run = 0; run + 1 < plan.run_starts.count; run++) {
        const size_t length = plan.run_starts.items[run + 1] - plan.run_starts.items[run];
        inference->longest = length > inference->longest ? length : inference->longest;
    }
    SWAP(uint32_t *, inference->run_of, plan.run_of);
    SWAP(index_vec, inference->run_starts, plan.run_starts);
    idmap_free(&lineless);
    reattachment_free(&plan);
}

static void mark_low_cums(struct result *result, size_t index, const struct counter *present, int64_t cut)
{
    const struct side *side = &result->sides[index];
    const struct profile *profile = side->profile;
    for (uint32_t frame = 0; profile->truncation.lost_callers && frame < profile->frames.count; frame++) {
        const uint32_t function = profile->frames.items[frame].function, node = side->node_of[frame];
        const struct tally *tally = &result->tallies[node];
        const double missing = fabs((double)cut - (double)present[node].tally.cum[index].value);
        if (function != NONE && profile->truncation.lost_callers[function] &&
            tally->cum[index].value != tally->flat[index].value &&
            missing > noticeable * fabs((double)tally->cum[index].value))
            result->nodes.items[node].cum_low = true;
    }
}

void truncation_add_up(struct result *result, const struct task *task)
{
    const uint32_t marker = result_truncated_node(result);
    const struct tally *marked = &result->tallies[marker];
    result->mere_marker = marked->cum[AFTER].value || marked->cum[BEFORE].value ? NONE : marker;
    if (!result->sides[AFTER].profile->truncation.samples &&
        !result->sides[result->side_count - 1].profile->truncation.samples)
        return;

    struct counter *present = memory_zeroed(result->nodes.count, sizeof *present), cut = {0};
    struct scan scan;
    scan_begin(&scan, result, task);
    scan.without_stacks = scan.marks_truncated = true;
    while (scan_next(&scan)) {
        if (!side_is_cut(scan.side, scan_index(&scan)))
            continue;
        scan_expand(&scan);
        counter_add(&cut, &scan, false);
        result->summary.cut += scan.side_index == AFTER ? (int64_t)magnitude(scan.weight.value) : 0;
        for (size_t i = 0; i < scan.depth; i++)
            counter_add(&present[scan.side->node_of[scan.frames[i]]], &scan, false);
    }
    scan_end(&scan);
    memcpy(result->tallies[marker].cum, present[marker].tally.cum, sizeof marked->cum);
    for (size_t side = 0; side < result->side_count; side++)
        if (fabs((double)cut.tally.cum[side].value) >= noticeable * (double)result->kept[side].value / 2)
            mark_low_cums(result, side, present, cut.tally.cum[side].value);
    free(present);
}
