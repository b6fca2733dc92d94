#include "ptui/analysis/views/labels.h"
#include "writers.h"

static void write_text_row(const struct report *report, const struct label_row *row, int width)
{
    fprintf(report->out, "%*s (%6s)", width, text_amount(report, row->figures.flat).text,
            text_share(report, row->figures.flat).text);
    text_line(report->out, ": ", row->choice.text);
}

static void write_text_block(const struct report *report, const struct label_key *key, const label_rows *rows,
                             const char *suffix)
{
    const struct numeral labelled = text_amount(report, key->labelled.flat);
    const int indent = utf8_width(key->name) + (int)strlen(suffix) + 3;
    fputc(' ', report->out);
    utf8_print(report->out, key->name);
    fprintf(report->out, "%s: Total %s of %s (%6s)\n", suffix, labelled.text,
            text_amount(report, result_summary(report->result)->total).text,
            text_share(report, key->labelled.flat).text);
    const int width = (indent < 40 ? indent : 40) + 8;
    for (size_t i = 0; i < rows->count; i++)
        write_text_row(report, &rows->items[i], width);
    if (!figures_empty(&key->unlabelled.figures))
        write_text_row(report, &key->unlabelled, width);
    fputc('\n', report->out);
}

bool tags_as_text(const struct report *report, struct error *error)
{
    (void)error;
    struct label_table table = labels_build(report->result, NULL);
    for (size_t i = 0; i < table.keys.count; i++) {
        const struct label_key *key = &table.keys.items[i];
        write_text_block(report, key, &key->values, "");
        if (key->ranges.count)
            write_text_block(report, key, &key->ranges, " in ranges");
    }
    labels_free(&table);
    return true;
}

static void write_json_rows(struct json *json, const struct report *report, const char *name,
                            const label_rows *rows)
{
    json_begin_array(json, name);
    for (size_t i = 0; i < rows->count; i++) {
        const struct label_row *row = &rows->items[i];
        json_begin_object(json, NULL);
        json_text(json, "value", row->choice.text);
        json_value(json, report, "total", row->figures.flat);
        if (row->choice.kind == CHOICE_RANGE) {
            json_optional_integer(json, "low", row->choice.low, row->choice.low != INT64_MIN);
            json_integer(json, "high", row->choice.high);
        }
        json_end_object(json);
    }
    json_end_array(json);
}

bool tags_as_json(const struct report *report, struct error *error)
{
    (void)error;
    struct label_table table = labels_build(report->result, NULL);
    struct json json = json_begin_report(report);
    json_begin_array(&json, "labels");
    for (size_t i = 0; i < table.keys.count; i++) {
        const struct label_key *key = &table.keys.items[i];
        json_begin_object(&json, NULL);
        json_text(&json, "key", key->name);
        write_json_rows(&json, report, "values", &key->values);
        if (key->ranges.count)
            write_json_rows(&json, report, "ranges", &key->ranges);
        json_value(&json, report, "unlabelled", key->unlabelled.figures.flat);
        json_end_object(&json);
    }
    json_end_array(&json);
    json_end_document(&json);
    labels_free(&table);
    return true;
}
