#include "ptui/analysis/views/growth.h"

#include "ptui/analysis/views/top.h"

struct growth growth_find(const struct result *result, int64_t total)
{
    struct top top = top_build(result, (struct top_sort){TOP_FLAT, .by_growth = true}, (struct trim){0});
    struct growth growth = {0};
    int64_t explained = 0;
    for (size_t i = 0; i < top.rows.count && i < GROWTH_MOST_ROWS && explained < total - total / 5; i++) {
        const int64_t flat = result_figures(result, top.rows.items[i].node).flat;
        if (flat <= 0)
            break;
        explained += flat;
        growth.nodes[growth.count++] = top.rows.items[i].node;
    }
    top_free(&top);
    return growth;
}
