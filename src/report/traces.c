#include "ptui/analysis/views/stacks.h"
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
            fprintf(report->out, "%*s", utf8_width(label->key) < 10 ? 10 - utf8_width(label->key) : 0, "");
            utf8_print(report->out, label->key);
            fputs(": ", report->out);
        }
        fputc(' ', report->out);
        utf8_print(report->out, label->text);
        fputs(starts_key(trace, i + 1) ? "\n" : "", report->out);
    }
    for (size_t i = 0; i < trace->frames.count; i++) {
        fprintf(report->out, "%10s   ", i ? "" : text_amount(report, trace->value).text);
        utf8_print(report->out, result_node(report->result, trace->frames.items[i].node)->label);
        fputs(trace->frames.items[i].inlined ? " (inline)\n" : "\n", report->out);
    }
}

/* Some of a trace's labels, in order of key. */
struct label_run {
    const struct trace_label *next, *end;
};

/* Moves past the labels with keys before `key`, and then past those that have it. Returns the latter. */
static struct label_run take_key(struct label_run *run, const char *key)
{
    while (run->next < run->end && strcmp(run->next->key, key) < 0)
        run->next++;
    const struct trace_label *first = run->next;
    while (run->next < run->end && text_equal(run->next->key, key))
        run->next++;
    return (struct label_run){first, run->next};
}

static void write_json_key(struct json *json, const char *key, struct label_run texts,
                           struct label_run numbers)
{
    json_begin_array(json, key);
    for (const struct trace_label *label = texts.next; label < texts.end; label++)
        json_text(json, NULL, label->text);
    for (const struct trace_label *label = numbers.next; label < numbers.end; label++)
        json_integer(json, NULL, label->number);
    json_end_array(json);
}

/* A key with both texts and numbers must still be one member. */
static void write_json_labels(struct json *json, const struct trace_label *labels, size_t count)
{
    size_t text_count = 0;
    while (text_count < count && !labels[text_count].is_number)
        text_count++;
    const struct label_run all_texts = {labels, labels + text_count},
                           all_numbers = {all_texts.end, labels + count};
    for (struct label_run texts = all_texts, numbers = all_numbers; texts.next < texts.end;) {
        const char *key = texts.next->key;
        write_json_key(json, key, take_key(&texts, key), take_key(&numbers, key));
    }
    for (struct label_run texts = all_texts, numbers = all_numbers; numbers.next < numbers.end;) {
        const char *key = numbers.next->key;
        const struct label_run own_texts = take_key(&texts, key), own_numbers = take_key(&numbers, key);
        if (own_texts.next == own_texts.end)
            write_json_key(json, key, own_texts, own_numbers);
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
        json_text(json, NULL, result_node(writer->report->result, trace->frames.items[i].node)->pprof_label);
    json_end_array(json);
    json_begin_object(json, "labels");
    if (trace->labels.count)
        write_json_labels(json, trace->labels.items, trace->labels.count);
    json_end_object(json);
    json_end_object(json);
}

bool traces_as_text(const struct report *report, struct error *error)
{
    (void)error;
    text_header(report);
    traces_visit(report->result, write_text, &(struct writer){.report = report});
    fputs(RULE, report->out);
    return true;
}

bool traces_as_json(const struct report *report, struct error *error)
{
    (void)error;
    struct writer writer = {report, json_begin_report(report)};
    json_begin_array(&writer.json, "traces");
    traces_visit(report->result, write_json, &writer);
    json_end_array(&writer.json);
    json_end_document(&writer.json);
    return true;
}
