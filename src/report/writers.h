/* The reports, and what they share. */
#ifndef PTUI_SRC_REPORT_WRITERS_H
#define PTUI_SRC_REPORT_WRITERS_H

#include "json.h"
#include "ptui/base/utf8.h"
#include "ptui/report/report.h"

typedef bool report_writer(const struct report *report, struct error *error);

report_writer top_as_text, top_as_json;
report_writer list_report, disasm_report;
report_writer peek_as_text, peek_as_json;
report_writer callees_report, callers_report;
report_writer folded_as_text, folded_as_json;
report_writer traces_as_text, traces_as_json;
report_writer tags_as_text, tags_as_json;
report_writer notes_as_text, notes_as_json, markdown_report;
report_writer timeline_as_text, timeline_as_json;
report_writer raw_as_text, comments_as_text, proto_report;
report_writer callgrind_report, dot_report, graphviz_report, flame_report;

enum { USUAL_GRAPH_NODES = 80 };

/* Returns the order of rows that the options ask for. */
struct top_sort report_sort(const struct report *report);

/* Returns what the query asks to trim; where it is silent, pprof's defaults for text and nothing for JSON. */
struct trim report_trim(const struct report *report, size_t usual_count);

/* Fails, saying that the report's argument matches no function. */
bool report_no_match(const struct report *report, struct error *error);

/* A value, with no plus sign even where it is a change: scripts written for pprof expect none. */
struct numeral text_amount(const struct report *report, int64_t value);

/* A share of the total, which in a comparison has a sign. */
struct numeral text_share(const struct report *report, int64_t value);

/* A duration, as pprof writes it. */
struct numeral text_duration(int64_t nanoseconds);

/* Writes the line for a start time, if there is one. */
void text_time(FILE *out, int64_t nanoseconds);

/* Writes `prefix`, the profile's own `text` made safe, and a line end. */
void text_line(FILE *out, const char *prefix, const char *text);

/* Writes pprof's header lines, down to the duration. */
void text_header(const struct report *report);

/* Writes the header's remaining lines: what the rows account for, and what was trimmed. */
void text_accounting(const struct report *report, const struct top *top);

/* Writes the columns flat, flat%, sum%, cum and cum%. */
void text_columns(const struct report *report, const struct figures *figures, int64_t running_flat);

/* Writes the line that starts a listing of source or assembly. */
void text_listing_total(const struct report *report);

/* Writes the two lines that start a function in such a listing. `file` may be empty. */
void text_routine(const struct report *report, const struct routine *routine, const char *file,
                  const struct figures *figures);

/* Writes the columns flat and cum of one of its lines, with a dot for none. `figures` may be NULL. */
void text_line_cost(const struct report *report, const struct figures *figures);

/* Returns the character that stands for `character` in XML, which cannot hold controls even as references. */
static inline uint32_t xml_visible(uint32_t character)
{
    return character == 0xfffe || character == 0xffff ? UTF8_REPLACEMENT : utf8_visible(character);
}

/* Opens the top-level object and writes the keys that every report has. json_end_document ends it. */
struct json json_begin_report(const struct report *report);

/* Writes a value of the metric. */
void json_value(struct json *json, const struct report *report, const char *key, int64_t value);

/* Writes the labels of `count` nodes as an array. */
void json_labels_of(struct json *json, const struct report *report, const char *key, const uint32_t *nodes,
                    size_t count);

/* Writes flat and cum, and what a comparison adds to them. */
void json_figures(struct json *json, const struct report *report, const struct figures *figures);

/* Writes a node's label as `name`, and marks ptui's own nodes. */
void json_node_name(struct json *json, const struct report *report, uint32_t index);

/* These three write nothing unless the sources are repeated runs. */

/* Writes how many runs there are. */
void text_runs(const struct report *report);

/* Writes the intervals of the first rows that are significant, and of the first that are in doubt. */
void text_intervals(const struct report *report, const struct top *top);

/* Adds the figures' spread and, in a comparison, their intervals. */
void json_runs_of(struct json *json, const struct report *report, const struct figures *figures);

#endif
