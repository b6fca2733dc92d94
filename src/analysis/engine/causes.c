#include "ptui/analysis/engine/causes.h"

#include "engine.h"

struct cause_run result_causes(const struct result *result, uint32_t node)
{
    if (!result->cause_starts)
        return (struct cause_run){0};
    const uint32_t *starts = result->cause_starts + node;
    return (struct cause_run){result->causes + starts[0], starts[1] - starts[0]};
}

int64_t result_began(const struct result *result, uint32_t node)
{
    const struct cause_run causes = result_causes(result, node);
    int64_t began = 0;
    for (size_t i = 0; i < causes.count; i++)
        began += causes.rows[i].figures.flat;
    return began;
}

static int compare_beginners(const void *first, const void *second, void *context)
{
    const struct result *result = *(const struct result *const *)context;
    const uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
    const int order = ORDER(magnitude(result_began(result, b)), magnitude(result_began(result, a)));
    return order ? order : ORDER(a, b);
}

index_vec result_beginners(const struct result *result)
{
    index_vec nodes = {0};
    for (uint32_t node = 0; node < result->node_count; node++)
        if (node != ALL_NODE && !result_is_plumbing(result, node) && result_began(result, node))
            vec_push(&nodes, node);
    vec_sort(&nodes, compare_beginners, &result);
    return nodes;
}

bool result_is_plumbing(const struct result *result, uint32_t node)
{
    return result_has_causes(result) && result->table->traits.items[result->nodes[node].routine].is_plumbing;
}
