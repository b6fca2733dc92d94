#include "ptui/analysis/views/graph.h"

#include <string.h>

#include "analysis/engine/scan.h"

struct link {
    struct edge edge;
    struct counter counter;
};

struct builder {
    const struct result *result;
    const bool *wanted;
    bool self_edges;
    bool *shown;
    struct idmap indexes;
    VEC(struct link) links;
    bool by_caller; /* while sorting */
};

static bool wants_frame(const void *context, size_t side, uint32_t frame)
{
    const struct builder *builder = context;
    return builder->wanted[builder->result->sides[side].node_of[frame]];
}

static bool wants_edge(const struct builder *builder, uint32_t caller, uint32_t callee)
{
    return (caller != callee || (builder->self_edges && builder->result->marks[callee].recursive)) &&
           (!builder->wanted || builder->wanted[caller] || builder->wanted[callee]);
}

static struct link *link_of(struct builder *builder, uint32_t caller, uint32_t callee)
{
    const uint32_t index =
        idmap_add(&builder->indexes, idmap_pair(caller, callee), (uint32_t)builder->links.count);
    if (index == builder->links.count)
        vec_push(&builder->links,
                 (struct link){.edge = {.caller = caller, .callee = callee, .inlined = true}});
    return &builder->links.items[index];
}

static void add_corrections(struct builder *builder, size_t index)
{
    const struct side *side = &builder->result->sides[index];
    for (size_t i = 0; side->corrected && i < side->profile->corrections.list.count; i++) {
        const struct call_correction *correction = &side->profile->corrections.list.items[i];
        if (correction->caller == NONE)
            continue;
        const uint32_t caller = side_node_at(side, correction->caller),
                       callee = side_node_at(side, correction->callee);
        if (!builder->shown[caller] || !builder->shown[callee] || !wants_edge(builder, caller, callee))
            continue;
        struct link *link = link_of(builder, caller, callee);
        const int64_t most = builder->result->tallies[callee].cum[index].value,
                      change = side_correction_value(side, correction);
        int64_t *value = &link->counter.tally.cum[index].value;
        *value = change > most - *value ? most : change < -*value ? 0 : *value + change;
        link->edge.inlined = false;
    }
}

static void add_stack(struct builder *builder, const struct scan *scan)
{
    uint32_t caller = NONE;
    bool bridges = false;
    for (size_t i = scan->depth; i-- > 0;) {
        const uint32_t callee = scan->side->node_of[scan->frames[i]];
        if (!builder->shown[callee]) {
            bridges = true;
            continue;
        }
        if (caller != NONE && wants_edge(builder, caller, callee)) {
            struct link *link = link_of(builder, caller, callee);
            counter_add(&link->counter, scan, false);
            link->edge.inlined &= (scan->side->frame_flags[scan->frames[i]] & FRAME_INLINED) != 0;
            link->edge.bridges |= bridges;
        }
        caller = callee;
        bridges = false;
    }
}

static uint32_t owner(const struct edge *edge, bool by_caller)
{
    return by_caller ? edge->caller : edge->callee;
}

static int compare_edges(const void *first, const void *second, void *context)
{
    const struct edge *a = first, *b = second;
    const struct builder *builder = context;
    const struct node *nodes = builder->result->nodes;
    int order = ORDER(owner(a, builder->by_caller), owner(b, builder->by_caller));
    order = order ? order : figures_order_by_cum(&a->figures, &b->figures);
    return order ? order
                 : strcmp(nodes[owner(a, !builder->by_caller)].label,
                          nodes[owner(b, !builder->by_caller)].label);
}

struct graph graph_build(const struct result *result, const struct top *top, const bool *wanted,
                         double edge_fraction, bool self_edges)
{
    struct builder builder = {.result = result, .wanted = wanted, .self_edges = self_edges};
    builder.shown = memory_zeroed(result->node_count, sizeof *builder.shown);
    for (size_t i = 0; i < top->rows.count; i++)
        builder.shown[top->rows.items[i].node] = true;
    struct scan scan;
    scan_begin(&scan, result, NULL);
    if (wanted)
        scan_narrow(&scan, wants_frame, &builder);
    while (scan_next(&scan))
        add_stack(&builder, &scan);
    scan_end(&scan);
    for (size_t side = 0; side < result->side_count; side++)
        add_corrections(&builder, side);

    struct graph graph = {0};
    const uint64_t cutoff = (uint64_t)result_cutoff(result, ALL_NODE, edge_fraction);
    for (size_t i = 0; i < builder.links.count; i++) {
        struct edge edge = builder.links.items[i].edge;
        edge.figures = figures_of(result, &builder.links.items[i].counter.tally);
        if (!figures_empty(&edge.figures) && magnitude(edge.figures.summed.cum) >= cutoff) {
            vec_push(&graph.by_caller, edge);
            vec_push(&graph.by_callee, edge);
        }
    }
    vec_sort(&graph.by_callee, compare_edges, &builder);
    builder.by_caller = true;
    vec_sort(&graph.by_caller, compare_edges, &builder);
    vec_free(&builder.links);
    idmap_free(&builder.indexes);
    free(builder.shown);
    return graph;
}

static struct edge_run find_run(const struct edge *edges, size_t count, uint32_t node, bool by_caller)
{
    size_t low = 0;
    for (size_t high = count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (owner(&edges[middle], by_caller) < node)
            low = middle + 1;
        else
            high = middle;
    }
    size_t end = low;
    while (end < count && owner(&edges[end], by_caller) == node)
        end++;
    return (struct edge_run){end > low ? edges + low : NULL, end - low};
}

struct edge_run graph_callers(const struct graph *graph, uint32_t node)
{
    return find_run(graph->by_callee.items, graph->by_callee.count, node, false);
}

struct edge_run graph_callees(const struct graph *graph, uint32_t node)
{
    return find_run(graph->by_caller.items, graph->by_caller.count, node, true);
}

void graph_free(struct graph *graph)
{
    vec_free(&graph->by_caller);
    vec_free(&graph->by_callee);
}
