#include "json.h"

#include <inttypes.h>

#include "ptui/base/utf8.h"

enum { JSON_VERSION = 1 };

static void write_string(FILE *out, const char *text)
{
    fputc('"', out);
    const char *pending = text;
    while (*text) {
        const char *start = text;
        const uint32_t character = utf8_next(&text);
        const bool is_syntax = character == '"' || character == '\\';
        if (!is_syntax && character != UTF8_REPLACEMENT && !utf8_is_control(character))
            continue;
        fwrite(pending, 1, (size_t)(start - pending), out);
        pending = text;
        if (is_syntax || character == '\t')
            fprintf(out, "\\%c", is_syntax ? (int)character : 't');
        else
            fprintf(out, "\\u%04" PRIx32, character);
    }
    fputs(pending, out);
    fputc('"', out);
}

static void begin_value(struct json *json, const char *key)
{
    if (json->after_value)
        fputc(',', json->out);
    if (key) {
        write_string(json->out, key);
        fputc(':', json->out);
    }
    json->after_value = true;
}

static void begin_container(struct json *json, const char *key, char opener)
{
    begin_value(json, key);
    fputc(opener, json->out);
    json->after_value = false;
}

static void end_container(struct json *json, char closer)
{
    fputc(closer, json->out);
    json->after_value = true;
}

struct json json_begin_document(FILE *out)
{
    struct json json = {.out = out};
    json_begin_object(&json, NULL);
    json_integer(&json, "version", JSON_VERSION);
    return json;
}

void json_end_document(struct json *json)
{
    json_end_object(json);
    fputc('\n', json->out);
}

void json_begin_object(struct json *json, const char *key)
{
    begin_container(json, key, '{');
}

void json_end_object(struct json *json)
{
    end_container(json, '}');
}

void json_begin_array(struct json *json, const char *key)
{
    begin_container(json, key, '[');
}

void json_end_array(struct json *json)
{
    end_container(json, ']');
}

void json_text(struct json *json, const char *key, const char *text)
{
    begin_value(json, key);
    if (text)
        write_string(json->out, text);
    else
        fputs("null", json->out);
}

void json_integer(struct json *json, const char *key, int64_t value)
{
    begin_value(json, key);
    fprintf(json->out, "%" PRId64, value);
}

void json_optional_integer(struct json *json, const char *key, int64_t value, bool known)
{
    if (known)
        json_integer(json, key, value);
    else
        json_text(json, key, NULL);
}

void json_bool(struct json *json, const char *key, bool value)
{
    begin_value(json, key);
    fputs(value ? "true" : "false", json->out);
}
