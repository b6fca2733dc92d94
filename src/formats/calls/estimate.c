/* A metric flows from the roots down the calls, and leaves the graph as the functions' own costs. What
 * arrives at a function by each path is shared among its costs and calls in proportion, in whole numbers and
 * so that each gets exactly its own. Shares too small to matter are not split, which keeps the stacks about
 * as few as the costs. A cycle counts as one function, with the heaviest way from where a path enters it to
 * where it leaves. */
#include <math.h>

#include "cycles.h"
#include "formats/common/stack_text.h"
#include "paths.h"

/* A share is worth a stack of its own from this part of the total. */
enum { FINEST_PART = 4096 };

#define SKIPPED_NAME "[calls in a cycle]"

/* What has arrived at a node by one path. */
struct piece {
    int64_t value;
    uint32_t node, path;
};

enum outlet_kind { OUTLET_COST, OUTLET_CALLEE_FLAT, OUTLET_CALL };

struct outlet {
    int64_t value;
    uint32_t node, row; /* a cost or an edge */
    enum outlet_kind kind;
};

typedef VEC(struct piece) piece_vec;

struct flow {
    struct call_graph *graph;
    struct cycles cycles;
    struct grouped costs, arrivals; /* costs by node, and edges by the component that they enter */
    struct paths paths;
    uint64_t most_frames;

    size_t metric;
    double finest;
    int64_t *passing;  /* by edge: what goes on into the callee's costs and calls */
    piece_vec *pieces; /* by component */
    VEC(struct outlet) outlets;
    index_vec route;
};

static int64_t flat_of(const struct flow *flow, uint32_t edge)
{
    const struct call_graph *graph = flow->graph;
    return graph->edge_flats.count ? graph->edge_flats.items[edge * graph->width + flow->metric] : 0;
}

static void add_outlet(struct flow *flow, struct outlet outlet)
{
    if (outlet.value > 0)
        vec_push(&flow->outlets, outlet);
}

/* Lists the component's outlets, node by node, and returns their sum. */
static int64_t list_outlets(struct flow *flow, uint32_t component)
{
    const struct call_graph *graph = flow->graph;
    const struct cycles *cycles = &flow->cycles;
    flow->outlets.count = 0;
    for (uint32_t member = cycles->members.starts[component]; member < cycles->members.starts[component + 1];
         member++) {
        const uint32_t node = cycles->members.rows[member];
        for (uint32_t at = flow->costs.starts[node]; at < flow->costs.starts[node + 1]; at++) {
            const uint32_t row = flow->costs.rows[at];
            add_outlet(flow, (struct outlet){graph->cost_values.items[row * graph->width + flow->metric],
                                             node, row, OUTLET_COST});
        }
        for (uint32_t at = cycles->calls.starts[node]; at < cycles->calls.starts[node + 1]; at++) {
            const uint32_t edge = cycles->calls.rows[at];
            add_outlet(flow, (struct outlet){flat_of(flow, edge), node, edge, OUTLET_CALLEE_FLAT});
            if (cycles->component_of[graph->edges.items[edge].callee] != component)
                add_outlet(flow, (struct outlet){flow->passing[edge], node, edge, OUTLET_CALL});
        }
    }
    int64_t sum = 0;
    for (size_t i = 0; i < flow->outlets.count; i++)
        sum += flow->outlets.items[i].value;
    return sum;
}

/* Returns the node by which the component is entered from outside the recording. */
static uint32_t find_root(const struct flow *flow, uint32_t component)
{
    const struct call_graph *graph = flow->graph;
    const struct grouped *members = &flow->cycles.members;
    uint32_t best = members->rows[members->starts[component]];
    for (uint32_t at = members->starts[component]; at < members->starts[component + 1]; at++) {
        const uint32_t node = members->rows[at];
        const int order = ORDER(graph->nodes.items[node].is_root, graph->nodes.items[best].is_root);
        if (order ? order > 0
                  : graph->cums.items[node * graph->width] > graph->cums.items[best * graph->width])
            best = node;
    }
    return best;
}

/* Costs are never changed, so the calls into a component must bring just what leaves it. What they lack comes
 * from outside the recording. Returns that. */
static int64_t balance(struct flow *flow, uint32_t component)
{
    const int64_t leaving = list_outlets(flow, component);
    const uint32_t *first = flow->arrivals.rows + flow->arrivals.starts[component],
                   *end = flow->arrivals.rows + flow->arrivals.starts[component + 1];
    long double arriving = 0, so_far = 0;
    for (const uint32_t *edge = first; edge < end; edge++)
        arriving += (long double)flow->passing[*edge];
    const long double slack = flow->graph->is_rounded && arriving > 0
                                  ? (long double)(flow->outlets.count + (size_t)(end - first))
                                  : 0;
    if (arriving + slack < (long double)leaving || arriving == (long double)leaving)
        return leaving - (int64_t)arriving;
    int64_t given = 0;
    for (const uint32_t *edge = first; edge < end; edge++) {
        so_far += (long double)flow->passing[*edge];
        const int64_t due =
            so_far < arriving ? (int64_t)((long double)leaving * (so_far / arriving)) : leaving;
        flow->passing[*edge] = due - given;
        given = due;
    }
    return 0;
}

static uint32_t go_to(struct flow *flow, uint32_t path, uint32_t location, uint32_t node)
{
    return paths_extend(&flow->paths, path, location, flow->graph->nodes.items[node].location);
}

/* Returns the path by which the piece reaches another node of its cycle. */
static uint32_t go_round(struct flow *flow, const struct piece *piece, uint32_t node)
{
    const struct call_graph *graph = flow->graph;
    uint32_t path = piece->path;
    if (!cycles_route(&flow->cycles, piece->node, node, &flow->route)) {
        const struct text_call marker = {.name = profile_intern(graph->builder->profile, SKIPPED_NAME)};
        const uint32_t skipped = stack_text_location(graph->builder, &marker, 1);
        return paths_extend(&flow->paths,
                            go_to(flow, path, graph->nodes.items[piece->node].location, piece->node), skipped,
                            skipped);
    }
    for (size_t i = flow->route.count; i-- > 0;) {
        const struct call_edge *edge = &graph->edges.items[flow->route.items[i]];
        path = go_to(flow, path, edge->site, edge->caller);
    }
    return path;
}

static bool has_room(const struct flow *flow)
{
    enum { FRAMES_PER_PATH = 12 }; /* that take as much memory */
    return flow->paths.frames + FRAMES_PER_PATH * flow->paths.list.count + 2 * flow->paths.values.count <=
           flow->most_frames;
}

static void pour(struct flow *flow, struct piece *piece, struct outlet *outlet, int64_t value)
{
    const struct call_graph *graph = flow->graph;
    value = value < piece->value ? value : piece->value;
    value = value < outlet->value ? value : outlet->value;
    piece->value -= value;
    outlet->value -= value;
    if (!value || !has_room(flow))
        return;
    const uint32_t path = piece->node == outlet->node ? piece->path : go_round(flow, piece, outlet->node);
    if (outlet->kind == OUTLET_COST) {
        paths_add(&flow->paths, go_to(flow, path, graph->costs.items[outlet->row].location, outlet->node),
                  flow->metric, value);
        return;
    }
    const struct call_edge *edge = &graph->edges.items[outlet->row];
    const uint32_t site = go_to(flow, path, edge->site, edge->caller);
    if (outlet->kind == OUTLET_CALLEE_FLAT)
        paths_add(&flow->paths, go_to(flow, site, graph->nodes.items[edge->callee].location, edge->callee),
                  flow->metric, value);
    else
        vec_push(&flow->pieces[flow->cycles.component_of[edge->callee]],
                 (struct piece){value, edge->callee, site});
}

static int compare_pieces(const void *first, const void *second, void *by_node)
{
    const struct piece *a = first, *b = second;
    const int order = by_node && a->node != b->node ? ORDER(a->node, b->node) : ORDER(b->value, a->value);
    return order ? order : ORDER(a->path, b->path);
}

static int compare_outlets(const void *first, const void *second, void *context)
{
    (void)context;
    const struct outlet *a = first, *b = second;
    const int order = ORDER(b->value, a->value);
    return order ? order : ORDER(idmap_pair(a->row, a->kind), idmap_pair(b->row, b->kind));
}

/* Gives the large shares. `whole` is the greater of the two sums. */
static void pour_in_proportion(struct flow *flow, struct piece *pieces, size_t piece_count,
                               struct outlet *outlets, size_t outlet_count, double whole)
{
    qsort_r(pieces, piece_count, sizeof *pieces, compare_pieces, NULL);
    qsort_r(outlets, outlet_count, sizeof *outlets, compare_outlets, NULL);
    VEC(double) shares = {0};
    for (size_t i = 0; i < outlet_count && (double)outlets[i].value >= flow->finest; i++)
        vec_push(&shares, (double)outlets[i].value / whole);
    for (size_t i = 0; i < piece_count; i++) {
        const double value = (double)pieces[i].value;
        for (size_t j = 0; j < shares.count && value * shares.items[j] >= flow->finest; j++)
            pour(flow, &pieces[i], &outlets[j], (int64_t)(value * shares.items[j]));
    }
    vec_free(&shares);
}

/* Pours until either the pieces or the outlets are used up. */
static void share_out(struct flow *flow, struct piece *pieces, size_t piece_count, struct outlet *outlets,
                      size_t outlet_count)
{
    double arriving = 0, leaving = 0;
    for (size_t i = 0; i < piece_count; i++)
        arriving += (double)pieces[i].value;
    for (size_t i = 0; i < outlet_count; i++)
        leaving += (double)outlets[i].value;
    if (piece_count > 1 && outlet_count > 1 && fmin(arriving, leaving) >= flow->finest)
        pour_in_proportion(flow, pieces, piece_count, outlets, outlet_count, fmax(arriving, leaving));
    for (size_t i = 0, j = 0; i < piece_count && j < outlet_count;) {
        pour(flow, &pieces[i], &outlets[j], INT64_MAX);
        i += !pieces[i].value;
        j += !outlets[j].value;
    }
}

/* In a cycle, what enters at a function goes first to that function's own outlets. */
static void share_out_at_entries(struct flow *flow, piece_vec *pieces)
{
    vec_sort(pieces, compare_pieces, pieces);
    struct outlet *outlets = flow->outlets.items;
    for (size_t first = 0, end = 0, from = 0, to = 0; first < pieces->count; first = end, from = to) {
        const uint32_t node = pieces->items[first].node;
        while (end < pieces->count && pieces->items[end].node == node)
            end++;
        while (from < flow->outlets.count && outlets[from].node < node)
            from++;
        for (to = from; to < flow->outlets.count && outlets[to].node == node;)
            to++;
        share_out(flow, pieces->items + first, end - first, outlets + from, to - from);
    }
}

static void distribute(struct flow *flow, uint32_t component)
{
    piece_vec pieces = flow->pieces[component];
    flow->pieces[component] = (piece_vec){0};
    if (pieces.count && list_outlets(flow, component)) {
        if (flow->cycles.members.starts[component + 1] - flow->cycles.members.starts[component] > 1)
            share_out_at_entries(flow, &pieces);
        share_out(flow, pieces.items, pieces.count, flow->outlets.items, flow->outlets.count);
    }
    vec_free(&pieces);
}

/* False if the costs add up to more than a value can hold. */
static bool estimate_metric(struct flow *flow)
{
    const struct call_graph *graph = flow->graph;
    int64_t total = 0;
    bool overflows = false;
    for (size_t row = 0; row < graph->costs.count; row++)
        overflows |= __builtin_add_overflow(
            total, graph->cost_values.items[row * graph->width + flow->metric], &total);
    for (uint32_t edge = 0; edge < graph->edges.count; edge++) {
        const int64_t whole = graph->edge_values.items[edge * graph->width + flow->metric],
                      flat = flat_of(flow, edge);
        overflows |= __builtin_add_overflow(total, flat, &total);
        flow->passing[edge] = whole > flat ? whole - flat : 0;
    }
    if (overflows || total > INT64_MAX / 2)
        return false;
    flow->finest = fmax(1, (double)total / FINEST_PART);
    for (uint32_t component = 0; component < flow->cycles.count; component++) {
        const int64_t from_outside = balance(flow, component);
        if (from_outside > 0)
            vec_push(&flow->pieces[component],
                     (struct piece){from_outside, find_root(flow, component), NONE});
    }
    for (uint32_t component = flow->cycles.count; component-- > 0;)
        distribute(flow, component);
    return true;
}

static void group_rows(struct flow *flow)
{
    const struct call_graph *graph = flow->graph;
    const struct cycles *cycles = &flow->cycles;
    uint32_t *keys = memory_indexes(graph->costs.count);
    for (size_t row = 0; row < graph->costs.count; row++)
        keys[row] = graph->costs.items[row].node;
    flow->costs = grouped_by(keys, graph->costs.count, graph->nodes.count);
    keys = memory_indexes(graph->edges.count);
    for (size_t row = 0; row < graph->edges.count; row++) {
        const uint32_t entered = cycles->component_of[graph->edges.items[row].callee];
        keys[row] = entered == cycles->component_of[graph->edges.items[row].caller] ? cycles->count : entered;
    }
    flow->arrivals = grouped_by(keys, graph->edges.count, cycles->count + (size_t)1);
}

bool call_graph_estimate(struct call_graph *graph, const struct read_context *context)
{
    struct profile *profile = graph->builder->profile;
    struct flow flow = {graph, cycles_find(graph), .paths = {graph},
                        .most_frames = stack_text_most_frames(context->stream),
                        .passing = memory_zeroed(graph->edges.count, sizeof(int64_t))};
    flow.pieces = memory_zeroed(flow.cycles.count, sizeof *flow.pieces);
    group_rows(&flow);
    bool ok = true;
    for (; ok && flow.metric < graph->width; flow.metric++)
        ok = (estimate_metric(&flow) ||
              error_set(context->error, "has costs that add up to more than 64 bits can hold")) &&
             (has_room(&flow) ||
              error_set(context->error, "has calls nested so deeply that its stacks would fill the memory"));
    if (ok)
        paths_finish(&flow.paths);
    for (size_t edge = 0; ok && profile->metrics.count > graph->width && edge < graph->edges.count; edge++)
        call_graph_add_count(graph, graph->edges.items[edge].site, graph->edges.items[edge].callee,
                             graph->counts.items[edge]);
    if (graph->edges.count)
        profile_add_comment(profile, ESTIMATED_COMMENT);
    profile->stack_depth = graph->edges.count ? STACKS_WITH_CALLERS : STACKS_LEAF_ONLY;
    profile->marks_cuts = true;
    cycles_free(&flow.cycles);
    grouped_free(&flow.costs);
    grouped_free(&flow.arrivals);
    paths_free(&flow.paths);
    free(flow.passing);
    free(flow.pieces);
    vec_free(&flow.outlets);
    vec_free(&flow.route);
    return ok;
}
