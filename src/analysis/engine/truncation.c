/* What cut stacks mean for the figures. */
#include <math.h>

#include "scan.h"

/* A cum is marked if the cut stacks that lack it come to so much of it. */
static const double noticeable = 0.01;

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
            result->marks[node].cum_low = true;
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

    struct counter *present = memory_zeroed(result->node_count, sizeof *present), cut = {0};
    struct scan scan;
    scan_begin(&scan, result, task);
    scan.marks_truncated = true;
    scan_only_truncated(&scan);
    while (scan_next(&scan)) {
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
