#include "ptui/analysis/views/proportions.h"

#include <math.h>

int64_t summary_change(const struct summary *summary)
{
    return summary->after - summary->before;
}

double summary_relative_change(const struct summary *summary)
{
    return share_of(summary_change(summary), summary->before);
}

bool figures_are_mostly_flat(const struct figures *figures)
{
    return magnitude(figures->summed.flat) >= magnitude(figures->summed.cum - figures->summed.flat);
}

double relative_change(int64_t before, int64_t after)
{
    return before || !after ? share_of(after - before, before) : copysign(INFINITY, (double)after);
}

bool figures_are_notable(const struct figures *part, const struct figures *whole)
{
    return magnitude(part->cum) >= magnitude(whole->cum) / 100;
}

bool figures_overlap(const struct figures *const *parts, size_t count, const struct figures *whole)
{
    double cums = 0;
    for (size_t i = 0; i < count; i++)
        cums += (double)parts[i]->summed.cum;
    return !whole->before.cum && whole->cum > 0 && cums > (double)whole->summed.cum;
}

uint32_t result_example_of_cum(const struct result *result, uint32_t preferred)
{
    uint32_t best = preferred;
    uint64_t best_size = 0;
    for (uint32_t node = 0; node < result_node_count(result); node++) {
        const struct figures figures = result_figures(result, node);
        const uint64_t own = magnitude(figures.flat), below = magnitude(figures_below(&figures));
        const uint64_t size = own < below ? own : below;
        if (size && node == preferred)
            return node;
        if (size > best_size) {
            best = node;
            best_size = size;
        }
    }
    return best;
}
