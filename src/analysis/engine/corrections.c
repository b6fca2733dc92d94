/* Where stacks are estimates, they are corrected to what the file states of each function and call. */
#include "engine.h"

static bool side_takes_corrections(const struct result *result, const struct side *side)
{
    const struct query *query = &result->summary.query;
    return side->profile->corrections.list.count && granularity_has_names(query->granularity) &&
           !query->mine && !query->mean && !side->edits && side_keeps_all(side);
}

int64_t side_correction_value(const struct side *side, const struct call_correction *correction)
{
    int64_t value = 0;
    return correction->metric == side->metric && unit_scale(correction->value, side->scale, &value) ? value
                                                                                                    : 0;
}

void corrections_apply(struct result *result)
{
    for (size_t index = 0; index < result->side_count; index++) {
        struct side *side = &result->sides[index];
        if (!side_takes_corrections(result, side))
            continue;
        side->corrected = memory_zeroed(result->node_count, sizeof *side->corrected);
        for (size_t i = 0; i < side->profile->corrections.list.count; i++) {
            const struct call_correction *correction = &side->profile->corrections.list.items[i];
            int64_t *sum = &side->corrected[side_node_at(side, correction->callee)];
            if (correction->caller == NONE &&
                __builtin_add_overflow(*sum, side_correction_value(side, correction), sum))
                *sum = 0;
        }
        for (uint32_t node = 0; node < result->node_count; node++) {
            struct tally *tally = &result->tallies[node];
            const int64_t least = tally->flat[index].value - tally->cum[index].value,
                          most = result->kept[index].value - tally->cum[index].value;
            int64_t *change = &side->corrected[node];
            *change = granularity_has_lines(result->summary.query.granularity) && !tally->cum[index].value ? 0
                      : *change < least ? least
                      : *change > most  ? most
                                        : *change;
            tally->cum[index].value += *change;
        }
    }
}
