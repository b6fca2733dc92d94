#include "graph.h"

static void add_row(value_vec *values, size_t width)
{
    vec_reserve(values, width);
    memset(values->items + values->count, 0, width * sizeof *values->items);
    values->count += width;
}

uint32_t call_graph_add_node(struct call_graph *graph, uint32_t location)
{
    vec_push(&graph->nodes, (struct call_node){location});
    add_row(&graph->cums, graph->width);
    return (uint32_t)graph->nodes.count - 1;
}

uint32_t call_graph_cost(struct call_graph *graph, struct call_cost cost)
{
    const uint32_t row =
        first_pairs_add(&graph->cost_rows, cost.location, cost.node, (uint32_t)graph->costs.count);
    if (row == graph->costs.count) {
        vec_push(&graph->costs, cost);
        add_row(&graph->cost_values, graph->width);
    }
    return row;
}

uint32_t call_graph_edge(struct call_graph *graph, struct call_edge edge)
{
    const uint32_t site = call_graph_cost(graph, (struct call_cost){edge.caller, edge.site});
    const uint32_t row =
        idmap_add(&graph->edge_rows, idmap_pair(site, edge.callee), (uint32_t)graph->edges.count);
    if (row == graph->edges.count) {
        vec_push(&graph->edges, edge);
        add_row(&graph->edge_values, graph->width);
        add_row(&graph->counts, 1);
    }
    return row;
}

uint64_t call_graph_bytes(const struct call_graph *graph)
{
    enum { BYTES_PER_ROW = 64 };
    return (graph->nodes.count + graph->costs.count + graph->edges.count) *
           (BYTES_PER_ROW + graph->width * sizeof(int64_t));
}

void call_graph_add_count_metric(struct call_graph *graph)
{
    static const struct metric_kind calls = {"calls",
                                             "count",
                                             MEANS_OTHER,
                                             {"calls",
                                              "Flat is how often a function was called. Cum adds the calls "
                                              "that it made itself, but not those further down.",
                                              "calls"}};
    profile_add_metric_of(graph->builder->profile, &calls);
}

void call_graph_add_count(struct call_graph *graph, uint32_t site, uint32_t callee, int64_t count)
{
    const uint32_t stack[] = {graph->nodes.items[callee].location, site};
    int64_t *values = memory_zeroed(graph->width + 1, sizeof *values);
    values[graph->width] = count;
    if (count > 0)
        builder_add_sample(graph->builder,
                           &(struct builder_sample){{stack, site == NONE ? 1 : 2}, values, graph->width + 1});
    free(values);
}

void call_graph_free(struct call_graph *graph)
{
    vec_free(&graph->nodes);
    vec_free(&graph->costs);
    vec_free(&graph->edges);
    vec_free(&graph->cums);
    vec_free(&graph->cost_values);
    vec_free(&graph->edge_values);
    vec_free(&graph->edge_flats);
    vec_free(&graph->counts);
    first_pairs_free(&graph->cost_rows);
    idmap_free(&graph->edge_rows);
}
