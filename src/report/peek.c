#include "ptui/analysis/views/graph.h"
#include "ptui/base/regex.h"
#include "writers.h"

#define RULE "----------------------------------------------------------+-------------\n"

struct peek {
    struct top top;
    bool *wanted; /* by node */
    struct graph graph;
};

static bool choose_rows(const struct report *report, struct peek *peek, struct error *error)
{
    const char *pattern = report->options.argument;
    struct regex *regex = regex_compile(pattern ? pattern : "", error);
    if (!regex)
        return false;
    bool any = false;
    for (size_t i = 0; i < peek->top.rows.count; i++) {
        const uint32_t node = peek->top.rows.items[i].node;
        peek->wanted[node] = node_matches(result_node(report->result, node), regex);
        any |= peek->wanted[node];
    }
    const bool ok = regex_check(regex, error) && (any || !pattern || report_no_match(report, error));
    regex_free(regex);
    return ok;
}

static bool with_peek(const struct report *report, void (*write)(const struct report *, const struct peek *),
                      struct error *error)
{
    /* Without a pattern this is --tree, which shows every function but trims. */
    const struct trim trim =
        report->options.argument ? (struct trim){0} : report_trim(report, USUAL_GRAPH_NODES);
    struct peek peek = {top_build(report->result, report_sort(report), trim),
                        memory_zeroed(result_node_count(report->result), sizeof(bool)),
                        {{0}, {0}}};
    const bool ok = choose_rows(report, &peek, error);
    if (ok) {
        top_sum_chosen(&peek.top, report->result, peek.wanted);
        peek.graph = graph_build(report->result, &peek.top, peek.wanted, trim.edge_fraction, false);
        write(report, &peek);
    }
    graph_free(&peek.graph);
    free(peek.wanted);
    top_free(&peek.top);
    return ok;
}

static void write_text_edges(const struct report *report, struct edge_run run, uint32_t node, int64_t cum)
{
    for (size_t i = 0; i < run.count; i++) {
        const struct edge *edge = &run.edges[i];
        fprintf(report->out, "%50s %6s |   ", text_amount(report, edge->figures.cum).text,
                result_has_shares(report->result) ? percent_for_scripts(share_of(edge->figures.cum, cum)).text
                                                  : "-");
        utf8_print(report->out,
                   result_node(report->result, edge->caller == node ? edge->callee : edge->caller)->label);
        fputs(edge->inlined ? " (inline)\n" : "\n", report->out);
    }
}

static void write_text(const struct report *report, const struct peek *peek)
{
    text_header(report);
    text_accounting(report, &peek->top);
    fputs(RULE "      flat  flat%   sum%        cum   cum%   calls calls% + context\n" RULE, report->out);
    for (size_t i = 0; i < peek->top.rows.count; i++) {
        const uint32_t node = peek->top.rows.items[i].node;
        if (!peek->wanted[node])
            continue;
        const struct figures figures = result_figures(report->result, node);
        write_text_edges(report, graph_callers(&peek->graph, node), node, figures.cum);
        text_columns(report, &figures, peek->top.rows.items[i].running_flat);
        text_line(report->out, "                | ", result_node(report->result, node)->label);
        write_text_edges(report, graph_callees(&peek->graph, node), node, figures.cum);
        fputs(RULE, report->out);
    }
}

static void write_json_edges(struct json *json, const struct report *report, const char *key,
                             struct edge_run run, uint32_t node)
{
    json_begin_array(json, key);
    for (size_t i = 0; i < run.count; i++) {
        const struct edge *edge = &run.edges[i];
        json_begin_object(json, NULL);
        json_node_name(json, report, edge->caller == node ? edge->callee : edge->caller);
        json_value(json, report, "value", edge->figures.cum);
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_json(const struct report *report, const struct peek *peek)
{
    struct json json = json_begin_report(report);
    json_begin_array(&json, "functions");
    for (size_t i = 0; i < peek->top.rows.count; i++) {
        const uint32_t node = peek->top.rows.items[i].node;
        if (!peek->wanted[node])
            continue;
        const struct figures figures = result_figures(report->result, node);
        json_begin_object(&json, NULL);
        json_node_name(&json, report, node);
        json_figures(&json, report, &figures);
        write_json_edges(&json, report, "callers", graph_callers(&peek->graph, node), node);
        write_json_edges(&json, report, "callees", graph_callees(&peek->graph, node), node);
        json_end_object(&json);
    }
    json_end_array(&json);
    json_end_document(&json);
}

bool peek_as_text(const struct report *report, struct error *error)
{
    return with_peek(report, write_text, error);
}

bool peek_as_json(const struct report *report, struct error *error)
{
    return with_peek(report, write_json, error);
}
