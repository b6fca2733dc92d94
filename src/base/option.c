#include "ptui/base/option.h"

#include <ctype.h>
#include <math.h>

#include "ptui/base/regex.h"
#include "ptui/base/text.h"

bool option_is_named(const char *name, const char *typed, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if (!name[i] || name[i] != (typed[i] == '-' ? '_' : typed[i]))
            return false;
    return !name[length];
}

const struct option *option_find(struct option_table table, const char *typed, size_t length)
{
    for (size_t i = 0; i < table.count; i++)
        if (option_is_named(table.options[i].name, typed, length))
            return &table.options[i];
    return NULL;
}

bool option_parse_switch(const char *name, const char *value, bool *on, struct error *error)
{
    *on = !value || text_is_one_of(value, "1 t T true True TRUE yes on");
    return *on || text_is_one_of(value, "0 f F false False FALSE no off") ||
           error_usage(error, "%s is true or false, not \"%s\"", name, value);
}

static bool apply_switch(const struct option *option, void *field, const char *value, struct error *error)
{
    bool on = false;
    if (!option_parse_switch(option->name, value, &on, error))
        return false;
    if (option->type == OPTION_SWITCH)
        *(bool *)field = on;
    else if (option->type == OPTION_CHOICE && (on || *(unsigned *)field == option->choice))
        *(unsigned *)field = on ? option->choice : 0;
    else if (option->type == OPTION_SHORTHAND && on)
        *(const char **)field = option->name;
    return true;
}

static bool check_pattern(const struct option *option, const char *pattern, struct error *error)
{
    struct regex *regex = regex_compile(pattern, error);
    const bool ok = regex != NULL;
    regex_free(regex);
    return ok || error_usage(error, "%s: %s", option->name, error->message);
}

static bool apply_number(const struct option *option, double *field, const char *value, struct error *error)
{
    char *end = NULL;
    *field = strtod(value, &end);
    return (end != value && !*end && isfinite(*field) && *field >= 0) ||
           error_usage(error, "%s needs a number that is not negative, not \"%s\"", option->name, value);
}

static bool apply_size(const struct option *option, uint64_t *field, const char *value, struct error *error)
{
    static const char prefixes[] = "kmgt";
    char *end = NULL;
    double size = strtod(value, &end);
    const char *prefix = *end ? strchr(prefixes, tolower((unsigned char)*end)) : NULL;
    if (prefix)
        size = ldexp(size, 10 * (int)(prefix - prefixes + 1));
    const char *rest = end + (prefix != NULL);
    const bool has_unit = !*rest || strcasecmp(rest, "b") == 0 || (prefix && strcasecmp(rest, "ib") == 0);
    if (!has_unit || !isfinite(size) || size < 1 || size > 0x1p50)
        return error_usage(error, "%s needs a size from 1 to 1024T, such as 500M or 4G, not \"%s\"",
                           option->name, value);
    *field = (uint64_t)size;
    return true;
}

bool option_apply(const struct option *option, void *settings, const char *value, struct error *error)
{
    void *field = (char *)settings + option->offset;
    if (option->type == OPTION_OPTIONAL) {
        *(const char **)field = value ? value : "";
        return true;
    }
    if (!option_needs_value(option))
        return apply_switch(option, field, value, error);
    if (!value)
        return error_usage(error, "%s needs a value: %s=%s", option->name, option->name, option->value);
    switch (option->type) {
    case OPTION_LIST:
        if (*value)
            vec_push((text_vec *)field, value);
        return true;
    case OPTION_COUNT:
        return text_to_integer(value, field) ||
               error_usage(error, "%s needs a whole number, not \"%s\"", option->name, value);
    case OPTION_SIZE:
        return apply_size(option, field, value, error);
    case OPTION_NUMBER:
        return apply_number(option, field, value, error);
    default:
        *(const char **)field = *value ? value : NULL;
        return option->type != OPTION_PATTERN || check_pattern(option, value, error);
    }
}
