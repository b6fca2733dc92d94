/* The few functions whose lines the report shows: the user's own, by what they cost with all they ask of
 * libraries. */
#include "ptui/analysis/views/graph.h"
#include "ptui/analysis/views/start.h"
#include "sections.h"

enum { MOST_COSTLY = 3, MOST_SUSPECTS = 4 };

static const double least_share = 0.02;

static void offer(struct document *document, index_vec *nodes, uint32_t node)
{
    const struct result *own = document->by_function;
    const struct routine *routine = result_routine(own, result_node(own, node)->routine);
    for (size_t i = 0; i < nodes->count; i++)
        if (nodes->items[i] == node)
            return;
    if (routine->synthetic || routine->unnamed)
        return;
    vec_push(nodes, node);
    vec_push(&document->suspects, result_place(own, node));
}

static void add_costly(struct document *document, index_vec *nodes, const struct top *top)
{
    const struct result *own = document->by_function;
    const uint64_t least = (uint64_t)result_cutoff(own, result_all_node(own), least_share);
    for (size_t i = 0; i < top->rows.count && nodes->count < MOST_COSTLY; i++) {
        const struct figures figures = result_figures(own, top->rows.items[i].node);
        if (magnitude(figures.summed.flat) <= least)
            break;
        if (figures.flat_significant || !document->summary->judges_noise)
            offer(document, nodes, top->rows.items[i].node);
    }
}

/* A function often costs more only because it is called more, and the edit is then in its caller. */
static void add_callers(struct document *document, index_vec *nodes, const struct top *top)
{
    const struct result *own = document->by_function;
    const size_t count = nodes->count;
    bool *wanted = memory_zeroed(result_node_count(own), sizeof *wanted);
    for (size_t i = 0; i < count; i++)
        wanted[nodes->items[i]] = true;
    struct graph graph = graph_build(own, top, wanted, 0, false);
    for (size_t i = 0; i < count && nodes->count < MOST_SUSPECTS; i++) {
        const struct edge_run callers = graph_callers(&graph, nodes->items[i]);
        if (callers.count && document_wants(document, &callers.edges[0].figures))
            offer(document, nodes, callers.edges[0].caller);
    }
    graph_free(&graph);
    free(wanted);
}

void document_choose_suspects(struct document *document)
{
    const struct verdict *verdict = &document->notes.verdict;
    struct result *own = document->by_function = start_own_result(document->result, NULL);
    if (!own)
        return;
    index_vec nodes = {0};
    const uint32_t start = verdict->is_found ? result_find(own, &verdict->place) : NONE;
    if (start != NONE) {
        vec_push(&nodes, start);
        vec_push(&document->suspects, verdict->place);
    }
    struct top top =
        top_build(own, (struct top_sort){.key = TOP_FLAT, .part = PART_SUMMED}, (struct trim){0});
    add_costly(document, &nodes, &top);
    if (document->summary->comparing && nodes.count)
        add_callers(document, &nodes, &top);
    top_free(&top);
    vec_free(&nodes);
}
