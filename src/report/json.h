/* Writes JSON as a stream: a report can be larger than memory, and deeper than a recursive writer goes.
 * `key` is NULL inside an array. */
#ifndef PTUI_SRC_REPORT_JSON_H
#define PTUI_SRC_REPORT_JSON_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

struct json {
    FILE *out;
    bool after_value;
};

/* Opens the top-level object, and writes the version of the format. */
struct json json_begin_document(FILE *out);

/* Closes that object and ends the line. */
void json_end_document(struct json *json);

void json_begin_object(struct json *json, const char *key);
void json_end_object(struct json *json);
void json_begin_array(struct json *json, const char *key);
void json_end_array(struct json *json);

/* NULL is null. Invalid UTF-8 is replaced, and controls are escaped. */
void json_text(struct json *json, const char *key, const char *text);

void json_integer(struct json *json, const char *key, int64_t value);

/* Writes `value` if it is `known`, else null. */
void json_optional_integer(struct json *json, const char *key, int64_t value, bool known);

void json_bool(struct json *json, const char *key, bool value);

#endif
