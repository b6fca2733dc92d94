#include <inttypes.h>

#include "ptui/analysis/engine/causes.h"
#include "ptui/analysis/engine/twins.h"
#include "writers.h"

static struct top build(const struct report *report)
{
    return top_build(report->result, report_sort(report), report_trim(report, 0));
}

bool top_as_text(const struct report *report, struct error *error)
{
    (void)error;
    struct top top = build(report);
    text_header(report);
    text_accounting(report, &top);
    fputs("      flat  flat%   sum%        cum   cum%\n", report->out);
    for (size_t i = 0; i < top.rows.count; i++) {
        const struct top_row *row = &top.rows.items[i];
        const struct node *node = result_node(report->result, row->node);
        const struct node_marks marks = result_marks(report->result, row->node);
        const struct figures figures = result_figures(report->result, row->node);
        text_columns(report, &figures, row->running_flat);
        fputs("  ", report->out);
        utf8_print(report->out, node->label);
        if (marks.inlined)
            fputs(marks.called_plainly ? " (partial-inline)" : " (inline)", report->out);
        fputc('\n', report->out);
    }
    top_free(&top);
    return true;
}

static void write_json_causes(struct json *json, const struct report *report, uint32_t node)
{
    const struct cause_run causes = result_causes(report->result, node);
    if (!causes.count)
        return;
    json_begin_array(json, "causes");
    for (size_t i = 0; i < causes.count; i++) {
        json_begin_object(json, NULL);
        json_text(json, "name", causes.rows[i].category->noun);
        json_value(json, report, "value", causes.rows[i].figures.cum);
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_json_twin(struct json *json, const struct report *report, uint32_t node)
{
    static const char *const kinds[] = {
        [TWIN_RENAMED] = "renamed", [TWIN_INLINED] = "inlined", [TWIN_EXTRACTED] = "extracted"};
    const struct twins *twins = result_twins_of(report->result, node);
    if (!twins)
        return;
    json_begin_object(json, "twin");
    json_node_name(json, report, twins_other_node(twins, node));
    json_text(json, "kind", kinds[twins->kind]);
    json_figures(json, report, &twins->net);
    json_end_object(json);
}

/* A row that is a file has no name. */
static const char *json_name(const struct report *report, const struct node *node, bool has_file)
{
    if (granularity_has_names(result_summary(report->result)->query.granularity))
        return result_routine(report->result, node->routine)->name;
    return has_file ? NULL : node->label;
}

static void write_json_row(struct json *json, const struct report *report, uint32_t index)
{
    const enum granularity granularity = result_summary(report->result)->query.granularity;
    const struct node *node = result_node(report->result, index);
    const struct node_marks marks = result_marks(report->result, index);
    const struct routine *routine = result_routine(report->result, node->routine);
    const bool is_namesake = node->label != node->pprof_label;
    const bool has_file = (granularity_has_files(granularity) || is_namesake) && *routine->file;
    const int32_t line =
        is_namesake && !granularity_has_lines(granularity) ? routine->start_line : node->line;
    const struct figures figures = result_figures(report->result, index);
    char address[24];
    snprintf(address, sizeof address, "0x%" PRIx64, node->address);

    json_begin_object(json, NULL);
    json_text(json, "name", json_name(report, node, has_file));
    json_text(json, "file", has_file ? routine->file : NULL);
    json_optional_integer(json, "line", line, line != 0 && !node->is_deleted);
    if (node->is_deleted)
        json_integer(json, "base_line", -line);
    if (is_namesake)
        json_text(json, "label", node->label);
    json_text(json, "address", node->address ? address : NULL);
    json_figures(json, report, &figures);
    if (node->synthetic)
        json_bool(json, "synthetic", true);
    if (marks.cum_low)
        json_bool(json, "cum_may_be_low", true);
    if (node->lines_moved)
        json_bool(json, "lines_moved", true);
    write_json_twin(json, report, index);
    write_json_causes(json, report, index);
    if (marks.recursive)
        json_bool(json, "recursive", true);
    if (marks.inlined)
        json_text(json, "inlined", marks.called_plainly ? "partly" : "always");
    json_end_object(json);
}

bool top_as_json(const struct report *report, struct error *error)
{
    (void)error;
    struct top top = build(report);
    struct json json = json_begin_report(report);
    json_begin_array(&json, "rows");
    for (size_t i = 0; i < top.rows.count; i++)
        write_json_row(&json, report, top.rows.items[i].node);
    json_end_array(&json);
    json_end_document(&json);
    top_free(&top);
    return true;
}
