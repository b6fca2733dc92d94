#include "ptui/analysis/stacks.h"

#include <string.h>

#include "engine.h"

static int compare_stacks(const void *first, const void *second, void *context)
{
    const struct folded_stack *a = first, *b = second;
    const struct node *nodes = context;
    for (size_t i = 0; i < a->depth && i < b->depth; i++) {
        const int order =
            a->nodes[i] == b->nodes[i] ? 0 : strcmp(nodes[a->nodes[i]].label, nodes[b->nodes[i]].label);
        if (order)
            return order;
    }
    return ORDER(a->depth, b->depth);
}

struct folded folded_build(const struct analysis *analysis)
{
    struct folded folded = {0};
    VEC(struct counter) counters = {0};
    index_vec nodes = {0};
    struct scan scan;
    scan_begin(&scan, analysis, NULL);
    while (scan_next(&scan)) {
        nodes.count = 0;
        for (size_t i = scan.depth; i-- > 0;)
            vec_push(&nodes, analysis->nodes.items[scan.side->node_of[scan.frames[i]]].alias);
        const uint32_t id = intern_add(&folded.storage, nodes.items, nodes.count * sizeof *nodes.items);
        if (id >= counters.count)
            vec_push(&counters, (struct counter){0});
        counter_add(&counters.items[id], &scan, true);
    }
    scan_end(&scan);

    for (uint32_t id = 0; id < counters.count; id++) {
        const struct folded_stack stack = {intern_record(&folded.storage, id),
                                           intern_size(&folded.storage, id) / sizeof(uint32_t),
                                           figures_of(analysis, &counters.items[id].tally)};
        if (!figures_empty(&stack.figures))
            vec_push(&folded.stacks, stack);
    }
    vec_sort(&folded.stacks, compare_stacks, analysis->nodes.items);
    vec_free(&nodes);
    vec_free(&counters);
    return folded;
}

void folded_free(struct folded *folded)
{
    vec_free(&folded->stacks);
    intern_free(&folded->storage);
}
