#include "words.h"

#include <inttypes.h>
#include <stdio.h>

#include "ptui/base/quote.h"
#include "ptui/base/text.h"

void words_add(struct buffer *out, const char *text)
{
    buffer_add(out, " ");
    quote_for_shell(out, text);
}

void words_add_option(struct buffer *out, const char *name, const char *value)
{
    buffer_format(out, " --%s%s", name, value ? "=" : "");
    if (value)
        quote_for_shell(out, value);
}

static void add_number(struct buffer *out, const char *name, double number)
{
    char text[40];
    snprintf(text, sizeof text, "%.15g", number);
    if (strtod(text, NULL) != number)
        snprintf(text, sizeof text, "%.17g", number);
    words_add_option(out, name, text);
}

static void add_change(struct buffer *out, const struct option *option, const void *field, const void *usual)
{
    switch (option->type) {
    case OPTION_SWITCH:
        if (*(const bool *)field != *(const bool *)usual)
            words_add_option(out, option->name, *(const bool *)field ? NULL : "false");
        break;
    case OPTION_CHOICE:
        if (*(const unsigned *)field == option->choice && *(const unsigned *)usual != option->choice)
            words_add_option(out, option->name, NULL);
        break;
    case OPTION_SHORTHAND: /* another row sets the same field */
        break;
    case OPTION_OPTIONAL:
    case OPTION_TEXT:
    case OPTION_PATTERN:
        if (*(const char *const *)field)
            words_add_option(out, option->name, *(const char *const *)field);
        break;
    case OPTION_LIST:
        for (size_t i = 0; i < ((const text_vec *)field)->count; i++)
            words_add_option(out, option->name, ((const text_vec *)field)->items[i]);
        break;
    case OPTION_COUNT:
        if (*(const int64_t *)field != *(const int64_t *)usual)
            buffer_format(out, " --%s=%" PRId64, option->name, *(const int64_t *)field);
        break;
    case OPTION_SIZE:
        if (*(const uint64_t *)field != *(const uint64_t *)usual)
            buffer_format(out, " --%s=%" PRIu64, option->name, *(const uint64_t *)field);
        break;
    case OPTION_NUMBER:
        if (*(const double *)field != *(const double *)usual)
            add_number(out, option->name, *(const double *)field);
        break;
    }
}

void words_add_changes(struct buffer *out, struct option_table table, const void *settings, const void *usual,
                       size_t size)
{
    for (size_t i = 0; i < table.count; i++) {
        const struct option *option = &table.options[i];
        if (option->offset < size)
            add_change(out, option, (const char *)settings + option->offset,
                       (const char *)usual + option->offset);
    }
}
