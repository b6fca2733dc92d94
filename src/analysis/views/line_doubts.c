#include "ptui/analysis/views/line_doubts.h"

#include <math.h>

#include "analysis/catalog/alignment.h"
#include "analysis/engine/engine.h"

bool result_compares_lines(const struct result *result)
{
    return result->summary.base && (result->table->guide || result->summary.query.granularity == BY_LINE);
}

static double larger_share(const struct result *result, uint32_t node)
{
    const struct sum *cum = result->tallies[node].cum;
    return fmax(fabs(share_of(cum[AFTER].value, result->kept[AFTER].value)),
                fabs(share_of(cum[BEFORE].value, result->kept[BEFORE].value)));
}

static void offer(struct line_doubt *doubt, const struct result *result, struct line_doubt other)
{
    const int order = ORDER(other.lining.map.is_misfit, doubt->lining.map.is_misfit);
    if (doubt->node == NONE || order > 0 ||
        (!order && larger_share(result, other.node) > larger_share(result, doubt->node)))
        *doubt = other;
}

struct line_doubts line_doubts_find(const struct result *result, double least_share, const struct task *task)
{
    struct line_doubts doubts = {.moved.node = NONE, .unaligned.node = NONE};
    const enum granularity granularity = result->summary.query.granularity;
    if (!result->summary.base || !granularity_has_names(granularity))
        return doubts;
    struct aligner aligner = aligner_begin(result->grouping->table);
    struct idmap moved = {0};
    for (uint32_t node = 0; node < result->node_count && !task_cancelled(task); node++) {
        const struct routine *routine = &result->routines[result->nodes[node].routine];
        if ((routine->owner != OWNER_USER && granularity != BY_LINE) ||
            larger_share(result, node) < least_share)
            continue;
        const struct line_doubt doubt = {node, aligner_lining(&aligner, result->nodes[node].routine)};
        if (doubt.lining.map.problem)
            offer(&doubts.unaligned, result, doubt);
        if (doubt.lining.has_moved) {
            offer(&doubts.moved, result, doubt);
            idmap_set(&moved, function_key(routine), node);
        }
    }
    doubts.moved_functions = moved.count;
    idmap_free(&moved);
    aligner_end(&aligner);
    return doubts;
}
