#include "ptui/report/catalog.h"

#include "json.h"
#include "ptui/base/timestamp.h"
#include "ptui/base/utf8.h"

enum { NAME_COLUMNS = 18 };

static void write_text(const struct pyroscope_catalog *catalog, FILE *out)
{
    fprintf(out, "From %s to %s\n\nProfile types:%s\n", timestamp_text(catalog->start).text,
            timestamp_text(catalog->end).text, catalog->types.count ? "" : " none");
    for (size_t i = 0; i < catalog->types.count; i++) {
        char *name = pyroscope_short_name(catalog, catalog->types.items[i]);
        fputs("  ", out);
        utf8_print(out, name);
        fprintf(out, "%*s", utf8_width(name) < NAME_COLUMNS ? NAME_COLUMNS + 1 - utf8_width(name) : 1, "");
        utf8_print(out, catalog->types.items[i]);
        fputc('\n', out);
        free(name);
    }
    fprintf(out, "\nServices:%s\n", catalog->services.count ? "" : " none");
    for (size_t i = 0; i < catalog->services.count; i++) {
        fputs("  ", out);
        utf8_print(out, catalog->services.items[i]);
        fputc('\n', out);
    }
}

static void write_json(const struct pyroscope_catalog *catalog, FILE *out)
{
    struct json json = json_begin_document(out);
    json_text(&json, "from", timestamp_text(catalog->start).text);
    json_text(&json, "until", timestamp_text(catalog->end).text);
    json_begin_array(&json, "types");
    for (size_t i = 0; i < catalog->types.count; i++) {
        char *name = pyroscope_short_name(catalog, catalog->types.items[i]);
        json_begin_object(&json, NULL);
        json_text(&json, "name", name);
        json_text(&json, "id", catalog->types.items[i]);
        json_end_object(&json);
        free(name);
    }
    json_end_array(&json);
    json_begin_array(&json, "services");
    for (size_t i = 0; i < catalog->services.count; i++)
        json_text(&json, NULL, catalog->services.items[i]);
    json_end_array(&json);
    json_end_document(&json);
}

void catalog_report(const struct pyroscope_catalog *catalog, bool as_json, FILE *out)
{
    (as_json ? write_json : write_text)(catalog, out);
}
