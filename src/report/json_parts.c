#include "writers.h"

enum { JSON_VERSION = 1 };

struct json json_begin_report(const struct report *report)
{
    const struct summary *summary = analysis_summary(report->analysis);
    struct json json = {.out = report->out};
    json_begin_object(&json, NULL);
    json_integer(&json, "version", JSON_VERSION);
    json_text(&json, "kind", meaning_kind(summary->meaning));
    json_text(&json, "sample_type", profile_metric_type(summary->subject, summary->metric));
    json_text(&json, "unit", profile_metric_unit(summary->subject, summary->metric));
    json_integer(&json, "duration_nanos", summary->subject->duration_nanos);
    json_integer(&json, "total", summary->total);
    return json;
}

void json_end_report(struct json *json)
{
    json_end_object(json);
    fputc('\n', json->out);
}

void json_value(struct json *json, const struct report *report, const char *key, int64_t value)
{
    (void)report;
    json_integer(json, key, value);
}

void json_labels_of(struct json *json, const struct report *report, const char *key, const uint32_t *nodes,
                    size_t count)
{
    json_begin_array(json, key);
    for (size_t i = 0; i < count; i++)
        json_text(json, NULL, analysis_node(report->analysis, nodes[i])->label);
    json_end_array(json);
}

void json_figures(struct json *json, const struct report *report, const struct figures *figures)
{
    json_value(json, report, "flat", figures->flat);
    json_value(json, report, "cum", figures->cum);
}

void json_node_name(struct json *json, const struct report *report, uint32_t index)
{
    const struct node *node = analysis_node(report->analysis, index);
    json_text(json, "name", node->label);
    if (node->synthetic)
        json_bool(json, "synthetic", true);
}
