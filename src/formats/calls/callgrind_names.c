#include "callgrind.h"
#include "formats/common/stack_text.h"
#include "ptui/base/text.h"

/* Takes "(12)" off the start. A name such as "(below main)" is no id. */
static bool take_id(const char **spelling, int64_t *id)
{
    const char *at = *spelling + 1;
    if (**spelling != '(' || *at < '0' || *at > '9' || !field_integer(&at, id) || *at != ')')
        return false;
    *spelling = field_start(at + 1);
    return true;
}

uint32_t callgrind_name(struct callgrind *file, enum name_table table, const char *spelling)
{
    int64_t id = 0;
    const bool has_id = take_id(&spelling, &id);
    if (has_id && !*spelling)
        return idmap_get(&file->names[table], (uint64_t)id);
    const struct slice name = slice_trim(slice_of(spelling));
    const uint32_t text = slice_is(name, "???") || slice_is(name, "php:internal")
                              ? 0
                              : stack_text_keep(file->graph.builder, name);
    if (has_id)
        idmap_set(&file->names[table], (uint64_t)id, text);
    return text;
}

uint32_t callgrind_node(struct callgrind *file, const char *spelling, uint32_t source, uint32_t object)
{
    int64_t id = 0;
    const char *rest = spelling;
    const bool goes_by_id = take_id(&rest, &id) && file->is_valgrinds;
    if (goes_by_id && !*rest)
        return idmap_get(&file->node_of_id, (uint64_t)id);
    const struct routine_key key = {callgrind_name(file, NAMES_OF_FUNCTIONS, spelling), source, object};
    if (key.name == NONE)
        return NONE;
    const uint32_t node = intern_add(&file->keys, &key, sizeof key);
    if (node == file->routines.count) {
        vec_push(&file->routines, key);
        call_graph_add_node(&file->graph, NONE);
    }
    if (goes_by_id)
        idmap_set(&file->node_of_id, (uint64_t)id, node);
    return node;
}

/* Callgrind adds '2 for a call within a call of the same function, and 'caller under --separate-callers. */
static const char *find_context(const struct callgrind *file, const char *name)
{
    int depth = 0;
    for (const char *at = file->is_valgrinds && strchr(name, '\'') ? name : ""; *at; at++) {
        depth += strchr("(<[{", *at) ? 1 : depth && strchr(")>]}", *at) ? -1 : 0;
        const bool is_depth = at[1] >= '0' && at[1] <= '9';
        if (*at == '\'' && (!depth || is_depth))
            return at;
    }
    return name + strlen(name);
}

static bool is_nested(const struct callgrind *file, uint32_t node)
{
    const char *context =
        find_context(file, profile_text(file->graph.builder->profile, file->routines.items[node].name));
    return *context && context[1] >= '0' && context[1] <= '9';
}

uint32_t callgrind_function(struct callgrind *file, uint32_t node, uint32_t source)
{
    struct builder *builder = file->graph.builder;
    const struct routine_key *routine = &file->routines.items[node];
    const char *whole = profile_text(builder->profile, routine->name), *end = find_context(file, whole);
    const char *version = memchr(whole, '@', (size_t)(end - whole));
    const uint32_t name =
        stack_text_keep(builder, (struct slice){whole, version && strstr(version, "GLIBC") ? version : end});
    if (!name)
        return NONE;
    return builder_function(
        builder, (struct function){name, name, source, 0, source == routine->file ? 0 : routine->file});
}

/* Addresses are the object's own, so that a mapping from 0 fits one that may be loaded anywhere. */
uint32_t callgrind_mapping(struct callgrind *file, uint32_t object)
{
    const struct mapping mapping = {.file = object,
                                    .has_functions = true,
                                    .has_filenames = true,
                                    .has_line_numbers = true,
                                    .has_inline_frames = true};
    return object ? builder_mapping(file->graph.builder, mapping) : NONE;
}

static void add_row(int64_t *sums, const int64_t *values, size_t width)
{
    for (size_t i = 0; i < width; i++)
        if (__builtin_add_overflow(sums[i], values[i], &sums[i]))
            sums[i] = INT64_MAX;
}

/* A function's outermost calls hold all that it ever did. Its callers say how much, unless they were not
 * recorded. */
static void add_up_cums(struct call_graph *graph)
{
    const size_t width = graph->width;
    int64_t *arriving = memory_zeroed(graph->cums.count, sizeof *arriving);
    for (size_t row = 0; row < graph->costs.count; row++)
        add_row(graph->cums.items + graph->costs.items[row].node * width,
                graph->cost_values.items + row * width, width);
    for (size_t row = 0; row < graph->edges.count; row++) {
        const struct call_edge *edge = &graph->edges.items[row];
        add_row(graph->cums.items + edge->caller * width, graph->edge_values.items + row * width, width);
        add_row(arriving + edge->callee * width, graph->edge_values.items + row * width, width);
    }
    for (size_t node = 0; node < graph->nodes.count; node++)
        graph->nodes.items[node].is_root = graph->cums.items[node * width] > arriving[node * width];
    for (size_t at = 0; at < graph->cums.count; at++)
        graph->cums.items[at] = arriving[at] > graph->cums.items[at] ? arriving[at] : graph->cums.items[at];
    free(arriving);
}

void callgrind_finish_nodes(struct callgrind *file)
{
    struct call_graph *graph = &file->graph;
    bool parts_depths = file->is_valgrinds;
    for (size_t row = 0; row < graph->edges.count; row++) /* as under --separate-recs=1 */
        parts_depths &= graph->edges.items[row].caller != graph->edges.items[row].callee ||
                        is_nested(file, graph->edges.items[row].caller);
    for (uint32_t node = 0; node < graph->nodes.count; node++) {
        const struct routine_key *routine = &file->routines.items[node];
        const struct location location = {.mapping = callgrind_mapping(file, routine->object)};
        builder_push_frame(graph->builder,
                           (struct frame){.function = callgrind_function(file, node, routine->file)});
        graph->nodes.items[node].location = builder_end_location(graph->builder, location);
        graph->nodes.items[node].states_cum = parts_depths && !is_nested(file, node);
    }
    for (size_t row = 0; row < graph->edges.count; row++)
        graph->edges.items[row].counts_once = graph->nodes.items[graph->edges.items[row].caller].states_cum;
    add_up_cums(graph);
}
