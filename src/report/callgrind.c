#include <inttypes.h>

#include "ptui/analysis/views/graph.h"
#include "writers.h"

struct writer {
    FILE *out;
    const struct result *result;
    struct intern files, names;
};

/* A text is written once, and by its number afterwards. */
static void write_name(const struct writer *writer, const char *key, struct intern *table, const char *text)
{
    const uint32_t known = intern_count(table), id = intern_add_text(table, text);
    fprintf(writer->out, "%s=(%" PRIu32 ")", key, id + 1);
    if (id == known)
        text_line(writer->out, " ", *text ? text : "???");
    else
        fputc('\n', writer->out);
}

static void write_function(struct writer *writer, uint32_t node, bool as_callee)
{
    const struct routine *routine =
        result_routine(writer->result, result_node(writer->result, node)->routine);
    write_name(writer, as_callee ? "cfl" : "fl", &writer->files, routine->file);
    struct buffer name = {0};
    buffer_add(&name, routine->name);
    if (routine->shares_file)
        routine_add_distinction(&name, routine);
    write_name(writer, as_callee ? "cfn" : "fn", &writer->names, name.bytes);
    buffer_free(&name);
}

static void write_position(const struct writer *writer, uint32_t index)
{
    const struct node *node = result_node(writer->result, index);
    fprintf(writer->out, "0x%" PRIx64 " %" PRId32, node->address, node->line > 0 ? node->line : 0);
}

static void write_event(const struct writer *writer)
{
    const struct summary *summary = result_summary(writer->result);
    struct buffer event = {0};
    buffer_format(&event, "%s(%s)", profile_metric_type(summary->subject, summary->metric),
                  profile_metric_unit(summary->subject, summary->metric));
    for (char *at = event.bytes; (at = strchr(at, ' '));)
        *at = '_';
    text_line(writer->out, "positions: instr line\nevents: ", event.bytes);
    buffer_free(&event);
}

bool callgrind_report(const struct report *report, struct error *error)
{
    const struct summary *summary = result_summary(report->result);
    struct query query = summary->query;
    query.granularity = BY_ADDRESS;
    struct result *result = result_compute(result_catalog(report->result), &query, NULL, error);
    if (!result)
        return false;
    struct writer writer = {.out = report->out, .result = result};
    struct top top = top_build(result, (struct top_sort){.key = TOP_FLAT}, (struct trim){0});
    struct graph graph = graph_build(result, &top, NULL, 0, false);
    write_event(&writer);
    for (size_t row = 0; row < top.rows.count; row++) {
        const uint32_t node = top.rows.items[row].node;
        fputc('\n', writer.out);
        write_function(&writer, node, false);
        write_position(&writer, node);
        fprintf(writer.out, " %" PRId64 "\n", result_divided(result, result_figures(result, node).flat));
        const struct edge_run run = graph_callees(&graph, node);
        for (size_t i = 0; i < run.count; i++) {
            /* Samples do not count calls. With a count of 0, callgrind_annotate takes the cost for the
             * caller's own. */
            write_function(&writer, run.edges[i].callee, true);
            fputs("calls=1 ", writer.out);
            write_position(&writer, run.edges[i].callee);
            fputc('\n', writer.out);
            write_position(&writer, node);
            fprintf(writer.out, " %" PRId64 "\n", result_divided(result, run.edges[i].figures.cum));
        }
    }
    graph_free(&graph);
    top_free(&top);
    intern_free(&writer.names);
    intern_free(&writer.files);
    result_release(result);
    return true;
}
