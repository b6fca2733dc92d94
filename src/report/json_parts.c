#include "writers.h"

struct json json_begin_report(const struct report *report)
{
    const struct summary *summary = result_summary(report->result);
    struct json json = json_begin_document(report->out);
    json_text(&json, "kind", meaning_kind(summary->meaning));
    json_text(&json, "sample_type", profile_metric_type(summary->subject, summary->metric));
    json_text(&json, "unit", profile_metric_unit(summary->subject, summary->metric));
    json_integer(&json, "duration_nanos", summary->duration_nanos);
    json_value(&json, report, "total", summary->total);
    if (summary->comparing) {
        json_value(&json, report, "total_before", summary->before);
        json_value(&json, report, "total_after", summary->after);
    }
    if (report->options.kind->warns == WARN_OF_PATHS && profile_is_estimated(summary->subject))
        json_bool(&json, "estimated", true);
    if (summary->ops)
        json_integer(&json, "ops", summary->ops);
    if (summary->base_ops)
        json_integer(&json, "base_ops", summary->base_ops);
    if (summary->runs)
        json_integer(&json, "runs", summary->runs);
    if (summary->base_runs)
        json_integer(&json, "base_runs", summary->base_runs);
    return json;
}

void json_value(struct json *json, const struct report *report, const char *key, int64_t value)
{
    json_integer(json, key, result_divided(report->result, value));
}

void json_labels_of(struct json *json, const struct report *report, const char *key, const uint32_t *nodes,
                    size_t count)
{
    json_begin_array(json, key);
    for (size_t i = 0; i < count; i++)
        json_text(json, NULL, result_node(report->result, nodes[i])->pprof_label);
    json_end_array(json);
}

static void write_cost(struct json *json, const struct report *report, const char *key, struct cost cost)
{
    if (key)
        json_begin_object(json, key);
    json_value(json, report, "flat", cost.flat);
    json_value(json, report, "cum", cost.cum);
    if (key)
        json_end_object(json);
}

void json_figures(struct json *json, const struct report *report, const struct figures *figures)
{
    const struct summary *summary = result_summary(report->result);
    write_cost(json, report, NULL, (struct cost){figures->flat, figures->cum});
    json_runs_of(json, report, figures);
    if (!summary->comparing)
        return;
    write_cost(json, report, "before", figures->before);
    write_cost(json, report, "after", figures->after);
    if (summary->judges_noise)
        json_bool(json, "significant", figures_significant(figures));
    else
        json_text(json, "significant", NULL);
}

void json_node_name(struct json *json, const struct report *report, uint32_t index)
{
    const struct node *node = result_node(report->result, index);
    json_text(json, "name", node->pprof_label);
    if (node->label != node->pprof_label) {
        const struct routine *routine = result_routine(report->result, node->routine);
        json_text(json, "file", *routine->file ? routine->file : NULL);
        json_optional_integer(json, "line", routine->start_line, routine->start_line > 0);
        json_text(json, "label", node->label);
    }
    if (node->synthetic)
        json_bool(json, "synthetic", true);
}
