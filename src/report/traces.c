#include "ptui/analysis/stacks.h"
#include "ptui/base/text.h"
#include "writers.h"

#define RULE "-----------+-------------------------------------------------------\n"

struct writer {
    const struct report *report;
    struct json json;
};

/* Whether label `i` starts the values of a key. One past the last does too. */
static bool starts_key(const struct trace *trace, size_t i)
{
    const struct trace_label *labels = trace->labels.items;
    return i == 0 || i == trace->labels.count || labels[i].is_number != labels[i - 1].is_number ||
           !text_equal(labels[i].key, labels[i - 1].key);
}

static void write_text(void *context, const struct trace *trace)
{
    const struct report *report = ((const struct writer *)context)->report;
    fputs(RULE, report->out);
    for (size_t i = 0; i < trace->labels.count; i++) {
        const struct trace_label *label = &trace->labels.items[i];
        if (starts_key(trace, i)) {
            fprintf(report->out, "%*s", strlen(label->key) < 10 ? 10 - (int)strlen(label->key) : 0, "");
            utf8_print(report->out, label->key);
            fputs(": ", report->out);
        }
        fputc(' ', report->out);
        utf8_print(report->out, label->text);
        fputs(starts_key(trace, i + 1) ? "\n" : "", report->out);
    }
    for (size_t i = 0; i < trace->frames.count; i++) {
        fprintf(report->out, "%10s   ", i ? "" : text_amount(report, trace->value).text);
        utf8_print(report->out, analysis_node(report->analysis, trace->frames.items[i].node)->label);
        fputs(trace->frames.items[i].inlined ? " (inline)\n" : "\n", report->out);
    }
}

static void write_json(void *context, const struct trace *trace)
{
    struct writer *writer = context;
    struct json *json = &writer->json;
    json_begin_object(json, NULL);
    json_value(json, writer->report, "value", trace->value);
    json_begin_array(json, "stack");
    for (size_t i = 0; i < trace->frames.count; i++)
        json_text(json, NULL, analysis_node(writer->report->analysis, trace->frames.items[i].node)->label);
    json_end_array(json);
    json_begin_object(json, "labels");
    const struct trace_label *labels = trace->labels.items;
    for (size_t i = 0; i < trace->labels.count; i++) {
        /* A key with both texts and numbers must still be one member. */
        size_t first = 0;
        while (starts_key(trace, i) && !text_equal(labels[first].key, labels[i].key))
            first++;
        if (first != i)
            continue;
        json_begin_array(json, labels[i].key);
        for (size_t j = i; j < trace->labels.count; j++) {
            if (labels[j].key == labels[i].key && labels[j].is_number)
                json_integer(json, NULL, labels[j].number);
            else if (labels[j].key == labels[i].key)
                json_text(json, NULL, labels[j].text);
        }
        json_end_array(json);
    }
    json_end_object(json);
    json_end_object(json);
}

bool traces_as_text(const struct report *report, struct error *error)
{
    (void)error;
    text_header(report);
    traces_visit(report->analysis, write_text, &(struct writer){.report = report});
    fputs(RULE, report->out);
    return true;
}

bool traces_as_json(const struct report *report, struct error *error)
{
    (void)error;
    struct writer writer = {report, json_begin_report(report)};
    json_begin_array(&writer.json, "traces");
    traces_visit(report->analysis, write_json, &writer);
    json_end_array(&writer.json);
    json_end_report(&writer.json);
    return true;
}
