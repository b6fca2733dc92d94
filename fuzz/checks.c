/* What must hold of everything that ptui writes. */
#include <stdio.h>
#include <stdlib.h>
#include <yajl/yajl_parse.h>

#include "exercise.h"
#include "ptui/base/utf8.h"

static void insist(bool condition, const char *fault, const char *where)
{
    if (!condition) {
        fprintf(stderr, "fuzz: %s in %s\n", fault, where);
        abort();
    }
}

void check_harmless(const char *text, size_t size, const char *where)
{
    insist(strlen(text) == size, "a zero byte", where);
    for (const char *at = text; *at;) {
        const char *start = at;
        const uint32_t letter = utf8_next(&at);
        insist(at - start > 1 || (unsigned char)*start < 0x80, "invalid UTF-8", where);
        insist((letter >= ' ' || letter == '\n' || letter == '\t') && (letter < 0x7f || letter > 0x9f),
               "a control", where);
        insist((letter < 0x202a || letter > 0x202e) && (letter < 0x2066 || letter > 0x2069),
               "a direction override", where);
    }
}

void check_output(const char *text, size_t size, bool is_json, const char *where)
{
    check_harmless(text, size, where);
    if (!is_json)
        return;
    yajl_handle parser = yajl_alloc(NULL, NULL, NULL);
    insist(yajl_parse(parser, (const unsigned char *)text, size) == yajl_status_ok &&
               yajl_complete_parse(parser) == yajl_status_ok,
           "invalid JSON", where);
    yajl_free(parser);
}
