/* A dict from (file, line, name) to (outermost calls, calls, own seconds, seconds in all, callers). The
 * callers are a dict too, to the same four figures with the counts swapped or, from the module profile, to a
 * count alone. */
#include <math.h>

#include "calls.h"
#include "graph.h"
#include "marshal.h"
#include "ptui/base/text.h"

enum { KEY_FILE, KEY_LINE, KEY_NAME };
enum { AT_CALLS = 1, AT_FLAT, AT_CUM, AT_CALLERS, CALLER_CALLS = 0 };

/* Objects take more memory than their bytes, of which one can be enough. */
enum { MEMORY_PER_BYTE = 8 };

struct statistics {
    struct marshal marshal;
    struct call_graph graph;
    struct idmap node_of; /* by location */
    size_t callers_left;  /* many functions could share one long list */
    bool is_sampled, is_damaged;
};

bool pstats_probe(struct source_head *head)
{
    const uint8_t *bytes = head->bytes;
    if (head->was_utf16 || head->size < 2 || (bytes[0] & 0x7f) != '{')
        return false;
    const bool has_key = head->size > 3 && strchr("()", bytes[1] & 0x7f) && bytes[1] & 0x7f &&
                         (bytes[2] == 3 || bytes[2] == 1);
    return has_key || (bytes[0] == 0xfb && (head->size <= 3 || bytes[1] == '0'));
}

static const char *text_of(const struct statistics *statistics, struct marshal_object object)
{
    return object.kind == MARSHAL_TEXT ? intern_text(&statistics->marshal.texts, object.first) : "";
}

/* A calibrated profiler can give a time below zero. */
static int64_t figure_of(struct statistics *statistics, struct marshal_object object, double scale)
{
    const bool is_sound = object.kind == MARSHAL_NUMBER && fabs(object.number * scale) < 0x1p60;
    statistics->is_damaged |= !is_sound;
    return is_sound && object.number > 0 ? llround(object.number * scale) : 0;
}

static int64_t figure_at(struct statistics *statistics, struct marshal_object figures, size_t index)
{
    return figure_of(statistics, marshal_item(&statistics->marshal, figures, index),
                     index >= AT_FLAT ? 1e9 : 1);
}

static uint32_t node_of(struct statistics *statistics, struct marshal_object key)
{
    const struct marshal *marshal = &statistics->marshal;
    struct builder *builder = statistics->graph.builder;
    const char *file = text_of(statistics, marshal_item(marshal, key, KEY_FILE)),
               *name = text_of(statistics, marshal_item(marshal, key, KEY_NAME));
    const int64_t line = figure_of(statistics, marshal_item(marshal, key, KEY_LINE), 1);
    const bool is_built_in = text_equal(file, "~") || !*file;
    struct buffer shown = {0};
    if (is_built_in && *name == '<' && text_ends(name, ">")) /* as pstats prints it */
        buffer_format(&shown, "{%.*s}", (int)strlen(name) - 2, name + 1);
    else
        buffer_add(&shown, name);
    const struct function function = {.name = profile_intern(builder->profile, buffer_text(&shown)),
                                      .file = is_built_in ? 0 : profile_intern(builder->profile, file),
                                      .start_line = line <= INT32_MAX ? (int32_t)line : 0};
    buffer_free(&shown);
    builder_push_frame(builder, (struct frame){.function = builder_function(builder, function)});
    const uint32_t location = builder_end_location(builder, (struct location){.mapping = NONE});
    const uint32_t node = idmap_add(&statistics->node_of, location, (uint32_t)statistics->graph.nodes.count);
    return node == statistics->graph.nodes.count ? call_graph_add_node(&statistics->graph, location) : node;
}

/* What is left of a function's figures once its callers have theirs. */
struct remainder {
    int64_t calls, flat;
};

static void add_caller(struct statistics *statistics, uint32_t callee, struct marshal_object key,
                       struct marshal_object figures, double cum_per_call, struct remainder *left)
{
    struct call_graph *graph = &statistics->graph;
    const bool has_times = figures.kind == MARSHAL_TUPLE;
    const uint32_t caller = node_of(statistics, key);
    const uint32_t edge = call_graph_edge(
        graph, (struct call_edge){caller, callee, graph->nodes.items[caller].location, has_times});
    const int64_t calls =
        has_times ? figure_at(statistics, figures, CALLER_CALLS) : figure_of(statistics, figures, 1);
    const int64_t flat = has_times ? figure_at(statistics, figures, AT_FLAT) : 0;
    statistics->is_damaged |= edge < graph->edge_flats.count;
    if (statistics->is_damaged)
        return;
    vec_push(&graph->edge_flats, flat < left->flat ? flat : left->flat);
    graph->edge_values.items[edge] = has_times ? figure_at(statistics, figures, AT_CUM)
                                               : llround(fmin(cum_per_call * (double)calls, 0x1p60));
    graph->counts.items[edge] = calls < left->calls ? calls : left->calls;
    left->flat -= vec_last(&graph->edge_flats);
    left->calls -= graph->counts.items[edge];
}

static void add_function(struct statistics *statistics, struct marshal_object key,
                         struct marshal_object figures)
{
    const struct marshal *marshal = &statistics->marshal;
    struct call_graph *graph = &statistics->graph;
    const struct marshal_object callers = marshal_item(marshal, figures, AT_CALLERS);
    const uint32_t node = node_of(statistics, key), location = graph->nodes.items[node].location;
    struct remainder left = {figure_at(statistics, figures, AT_CALLS),
                             figure_at(statistics, figures, AT_FLAT)};
    const int64_t cum = figure_at(statistics, figures, AT_CUM);
    const double cum_per_call = (double)cum / fmax(1, (double)left.calls);
    statistics->is_damaged |= callers.kind != MARSHAL_DICT || callers.count > statistics->callers_left ||
                              graph->nodes.items[node].states_cum;
    statistics->callers_left -= statistics->is_damaged ? 0 : callers.count;
    for (size_t i = 0; i + 1 < callers.count && !statistics->is_damaged; i += 2)
        add_caller(statistics, node, marshal_item(marshal, callers, i), marshal_item(marshal, callers, i + 1),
                   cum_per_call, &left);
    /* What rounding left over is not a call from outside. */
    if (!left.calls && callers.count && !statistics->is_damaged && left.flat <= callers.count) {
        vec_last(&graph->edge_flats) += left.flat;
        left.flat = 0;
    }
    graph->nodes.items[node] = (struct call_node){location, left.calls > 0, true};
    graph->cums.items[node] = cum;
    const uint32_t row = call_graph_cost(graph, (struct call_cost){node, location});
    graph->cost_values.items[row] = left.flat;
    if (!statistics->is_sampled)
        call_graph_add_count(graph, NONE, node, left.calls);
}

static void add_metrics(struct statistics *statistics)
{
    static const struct metric_kind traced = {"wall",
                                              "nanoseconds",
                                              MEANS_WALL,
                                              {NULL, "Elapsed time, running or waiting. The profiler adds "
                                                     "its own time to every call, so small functions that "
                                                     "are called often look slower than they are."}};
    struct profile *profile = statistics->graph.builder->profile;
    if (statistics->is_sampled) {
        profile_add_known_metric(profile, "time", "nanoseconds", MEANS_OTHER);
        return;
    }
    profile->default_type = profile_add_metric_of(profile, &traced)->type;
    call_graph_add_count_metric(&statistics->graph);
}

static void add_functions(struct statistics *statistics)
{
    const struct marshal *marshal = &statistics->marshal;
    const struct marshal_object all = marshal->objects.items[0];
    /* Python's sampling profiler marks its files, in which the counts are of samples. */
    statistics->is_sampled = intern_find_text(&marshal->texts, "__sampled__") != NONE;
    statistics->callers_left = marshal->items.count;
    add_metrics(statistics);
    for (size_t i = 0; i + 1 < all.count && !statistics->is_damaged; i += 2)
        if (!statistics->is_sampled || marshal_item(marshal, all, i).count > KEY_NAME)
            add_function(statistics, marshal_item(marshal, all, i), marshal_item(marshal, all, i + 1));
}

bool pstats_read(const struct read_context *context)
{
    struct stream *stream = context->stream;
    const size_t size = stream_fill(stream, SIZE_MAX / 2);
    if (stream->failed ||
        !limits_check(&stream->limits, (struct usage){.held = (uint64_t)size * MEMORY_PER_BYTE},
                      context->error))
        return false;
    struct cursor at = {stream_bytes(stream), size};
    struct statistics statistics = {.graph = {context->builder, 1, .is_rounded = true}};
    statistics.is_damaged = !marshal_read(&statistics.marshal, &at);
    if (!statistics.is_damaged)
        add_functions(&statistics);
    stream_skip(stream, size - at.left);
    bool ok =
        !statistics.is_damaged ||
        error_set(context->error, "is the output of Python's cProfile, but it is %s: copy or record it again",
                  at.overran ? "cut short" : "damaged");
    ok = ok && (stream_only_padding_left(stream) ||
                error_set(context->error, "has more after the output of Python's cProfile: keep each profile "
                                          "in a file of its own, and name them all"));
    ok = ok && call_graph_estimate(&statistics.graph, context);
    context->builder->profile->runtime = PROFILE_RUNTIME_PYTHON;
    marshal_free(&statistics.marshal);
    call_graph_free(&statistics.graph);
    idmap_free(&statistics.node_of);
    return ok;
}
