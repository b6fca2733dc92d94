#include "cycles.h"

enum { MOST_STEPS = 1 << 24 };

struct grouped grouped_by(uint32_t *keys, size_t count, size_t key_count)
{
    struct grouped grouped = {memory_zeroed(key_count + 2, sizeof(uint32_t)),
                              memory_resize(NULL, count, sizeof(uint32_t))};
    for (size_t row = 0; row < count; row++)
        grouped.starts[keys[row] + 2]++;
    for (size_t key = 2; key < key_count + 2; key++)
        grouped.starts[key] += grouped.starts[key - 1];
    for (uint32_t row = 0; row < count; row++)
        grouped.rows[grouped.starts[keys[row] + 1]++] = row;
    free(keys);
    return grouped;
}

void grouped_free(struct grouped *grouped)
{
    free(grouped->starts);
    free(grouped->rows);
}

/* Tarjan's search, with its own stack. */
struct search {
    struct cycles *cycles;
    uint32_t *order, *lowest, *next_call; /* by node */
    uint32_t visited;
    index_vec path, open;
};

static void enter(struct search *search, uint32_t node)
{
    search->order[node] = search->lowest[node] = search->visited++;
    search->next_call[node] = search->cycles->calls.starts[node];
    vec_push(&search->path, node);
    vec_push(&search->open, node);
}

static void leave(struct search *search, uint32_t node)
{
    struct cycles *cycles = search->cycles;
    if (--search->path.count && search->lowest[node] < search->lowest[vec_last(&search->path)])
        search->lowest[vec_last(&search->path)] = search->lowest[node];
    if (search->lowest[node] != search->order[node])
        return;
    while (cycles->component_of[node] == NONE)
        cycles->component_of[search->open.items[--search->open.count]] = cycles->count;
    cycles->count++;
}

static void search_from(struct search *search, uint32_t root)
{
    const struct cycles *cycles = search->cycles;
    for (enter(search, root); search->path.count;) {
        const uint32_t node = vec_last(&search->path);
        if (search->next_call[node] == cycles->calls.starts[node + 1]) {
            leave(search, node);
            continue;
        }
        const uint32_t callee =
            cycles->graph->edges.items[cycles->calls.rows[search->next_call[node]++]].callee;
        if (search->order[callee] == NONE)
            enter(search, callee);
        else if (cycles->component_of[callee] == NONE && search->order[callee] < search->lowest[node])
            search->lowest[node] = search->order[callee];
    }
}

struct cycles cycles_find(const struct call_graph *graph)
{
    const size_t count = graph->nodes.count;
    struct cycles cycles = {graph, 0, memory_indexes(count), memory_indexes(count)};
    uint32_t *keys = memory_indexes(graph->edges.count);
    for (size_t edge = 0; edge < graph->edges.count; edge++)
        keys[edge] = graph->edges.items[edge].caller;
    cycles.calls = grouped_by(keys, graph->edges.count, count);
    struct search search = {&cycles, memory_indexes(count), memory_indexes(count), memory_indexes(count)};
    for (uint32_t node = 0; node < count; node++)
        if (search.order[node] == NONE)
            search_from(&search, node);
    free(search.order);
    free(search.lowest);
    free(search.next_call);
    vec_free(&search.path);
    vec_free(&search.open);
    cycles.members = grouped_by(memcpy(memory_indexes(count), cycles.component_of, count * sizeof(uint32_t)),
                                count, cycles.count);
    for (uint32_t at = 0; at < count; at++) {
        const uint32_t node = cycles.members.rows[at];
        cycles.place_of[node] = at - cycles.members.starts[cycles.component_of[node]];
    }
    return cycles;
}

static int64_t weight_of(const struct call_graph *graph, uint32_t edge)
{
    return graph->edge_values.items[edge * graph->width];
}

static void heap_add(const struct call_graph *graph, index_vec *heap, uint32_t edge)
{
    size_t at = heap->count;
    for (vec_push(heap, edge); at && weight_of(graph, heap->items[(at - 1) / 2]) < weight_of(graph, edge);
         at = (at - 1) / 2)
        heap->items[at] = heap->items[(at - 1) / 2];
    heap->items[at] = edge;
}

static uint32_t heap_take(const struct call_graph *graph, index_vec *heap)
{
    const uint32_t heaviest = heap->items[0], moved = heap->items[--heap->count];
    size_t at = 0;
    for (size_t child = 1; child < heap->count; at = child, child = 2 * at + 1) {
        child += child + 1 < heap->count &&
                 weight_of(graph, heap->items[child + 1]) > weight_of(graph, heap->items[child]);
        if (weight_of(graph, heap->items[child]) <= weight_of(graph, moved))
            break;
        heap->items[at] = heap->items[child];
    }
    heap->items[at] = moved;
    return heaviest;
}

/* Grows a tree from the entry, always by the heaviest call that reaches a new node. */
static void add_routes(struct cycles *cycles, uint32_t entry)
{
    const struct call_graph *graph = cycles->graph;
    const uint32_t component = cycles->component_of[entry];
    const size_t first = cycles->last_edges.count;
    idmap_set(&cycles->routes, entry, (uint32_t)first);
    for (uint32_t at = cycles->members.starts[component]; at < cycles->members.starts[component + 1]; at++)
        vec_push(&cycles->last_edges, NONE);
    uint32_t *last_edges = cycles->last_edges.items + first;
    index_vec heap = {0};
    for (uint32_t node = entry; node != NONE;) {
        cycles->steps += cycles->calls.starts[node + 1] - cycles->calls.starts[node];
        for (uint32_t at = cycles->calls.starts[node]; at < cycles->calls.starts[node + 1]; at++)
            if (cycles->component_of[graph->edges.items[cycles->calls.rows[at]].callee] == component)
                heap_add(graph, &heap, cycles->calls.rows[at]);
        for (node = NONE; node == NONE && heap.count;) {
            const uint32_t edge = heap_take(graph, &heap), callee = graph->edges.items[edge].callee;
            if (callee != entry && last_edges[cycles->place_of[callee]] == NONE) {
                last_edges[cycles->place_of[callee]] = edge;
                node = callee;
            }
        }
    }
    vec_free(&heap);
}

bool cycles_route(struct cycles *cycles, uint32_t from, uint32_t to, index_vec *edges)
{
    edges->count = 0;
    if (idmap_get(&cycles->routes, from) == NONE && cycles->steps > MOST_STEPS)
        return false;
    if (idmap_get(&cycles->routes, from) == NONE)
        add_routes(cycles, from);
    const uint32_t *last_edges = cycles->last_edges.items + idmap_get(&cycles->routes, from);
    for (uint32_t node = to; node != from; node = cycles->graph->edges.items[vec_last(edges)].caller)
        vec_push(edges, last_edges[cycles->place_of[node]]);
    return true;
}

void cycles_free(struct cycles *cycles)
{
    free(cycles->component_of);
    free(cycles->place_of);
    grouped_free(&cycles->members);
    grouped_free(&cycles->calls);
    idmap_free(&cycles->routes);
    vec_free(&cycles->last_edges);
}
