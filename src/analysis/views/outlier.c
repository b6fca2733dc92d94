#include "ptui/analysis/views/outlier.h"

#include "analysis/engine/scan.h"

enum {
    LEAST_OTHERS = 10, /* samples, to show what the usual weight is */
    LEAST_RATIO = 10,  /* to that weight; the cores of one machine differ by less */
};

/* The share of the total that an outlier has beyond the usual weight. */
static const double least_excess = 0.25;

/* Whether `part` has far more value than its number of samples accounts for. */
static bool is_excessive(struct sum part, struct sum whole)
{
    if (part.count <= 0 || whole.count - part.count < LEAST_OTHERS)
        return false;
    const double usual = (double)(whole.value - part.value) / (double)(whole.count - part.count);
    return (double)part.value - usual * (double)part.count >= least_excess * (double)whole.value;
}

/* Elsewhere a sample may stand for a whole wait or a large allocation. */
static bool weighs_evenly(const struct result *result, const struct side *side)
{
    return side->counter.metric != NONE && side->counter.metric != side->metric &&
           (result->summary.meaning == MEANS_CPU || metric_is_known_event(side->profile, side->metric));
}

static struct outlier find_in_side(const struct result *result, size_t index, const struct task *task)
{
    const struct side *side = &result->sides[index];
    const struct sum whole = result->whole[index];
    struct outlier outlier = {.node = NONE, .in_base = index == BEFORE};
    bool is_suspect = false;
    if (!weighs_evenly(result, side) || result->summary.has_negatives)
        return outlier;
    for (uint32_t node = 0; node < result->node_count && !is_suspect; node++)
        is_suspect = is_excessive(result->tallies[node].flat[index], whole);
    if (!is_suspect)
        return outlier;

    /* Some profilers count the samples of idle threads too, so there a busy stack's always weigh more. */
    const bool is_event = metric_is_event(side->profile, side->metric);
    struct scan scan;
    scan_begin_side(&scan, result, index, task);
    scan.without_stacks = true;
    while (scan_next(&scan)) {
        const struct sum part = scan.weight;
        if (part.value <= outlier.value || !is_excessive(part, whole))
            continue;
        const int64_t usual = (whole.value - part.value) / (whole.count - part.count);
        const int64_t mean = part.value / part.count;
        if (mean / LEAST_RATIO >= usual && (is_event || share_of(mean, whole.value) >= least_excess))
            outlier = (struct outlier){part.count,
                                       part.value,
                                       usual,
                                       share_of(part.value, whole.value),
                                       side->node_of[scan_leaf(&scan)],
                                       index == BEFORE};
    }
    scan_end(&scan);
    return outlier;
}

struct outlier outlier_find(const struct result *result, const struct task *task)
{
    const struct outlier outlier = find_in_side(result, AFTER, task);
    return outlier.samples || result->side_count < SIDES ? outlier : find_in_side(result, BEFORE, task);
}
