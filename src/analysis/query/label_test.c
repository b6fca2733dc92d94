#include "label_test.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>

#include "ptui/base/text.h"

/* Returns the label's own unit or, lacking one, the unit that its key implies. */
static struct unit label_unit(const struct profile *profile, const struct label *label)
{
    if (label->unit)
        return unit_parse(profile_text(profile, label->unit));
    const char *key = profile_text(profile, label->key);
    const struct unit implied = unit_parse(text_is_one_of(key, "request alignment") ? "bytes" : key);
    return implied.family == UNIT_OTHER ? unit_parse("") : implied;
}

struct quantity label_quantity(const struct profile *profile, const struct label *label)
{
    static const char *const smallest[] = {
        [UNIT_COUNT] = "", [UNIT_TIME] = "ns", [UNIT_MEMORY] = "bytes", [UNIT_GCU] = "nanogcu"};
    struct quantity quantity = {label->number, label_unit(profile, label)};
    if (quantity.unit.family == UNIT_OTHER)
        return quantity;
    if (!unit_scale(label->number, quantity.unit.size, &quantity.amount))
        quantity.amount = label->number < 0 ? INT64_MIN : INT64_MAX;
    quantity.unit = unit_parse(smallest[quantity.unit.family]);
    return quantity;
}

void label_describe(struct buffer *out, const struct profile *profile, const struct label *label)
{
    buffer_add(out, label->text ? profile_text(profile, label->text)
                                : unit_for_scripts(label->number, label_unit(profile, label), NULL).text);
}

bool has_label_key(const struct profile *profile, const char *name)
{
    const uint32_t key = intern_find_text(&profile->strings, name);
    for (size_t i = 0; key != NONE && i < profile->labels.count; i++)
        if (profile->labels.items[i].key == key)
            return true;
    return false;
}

bool label_choice_holds(const struct label_choice *choice, const struct profile *profile, uint32_t set)
{
    for (const struct label *label = labels_begin(profile, set); label < labels_end(profile, set); label++) {
        if (!text_equal(profile_text(profile, label->key), choice->key))
            continue;
        if (choice->kind == CHOICE_ABSENT)
            return false;
        if (choice->kind == CHOICE_TEXT && label->text &&
            text_equal(profile_text(profile, label->text), choice->text))
            return true;
        if (choice->kind == CHOICE_RANGE && !label->text) {
            const struct quantity quantity = label_quantity(profile, label);
            if (quantity.unit.family == choice->family && quantity.amount >= choice->low &&
                quantity.amount <= choice->high)
                return true;
        }
    }
    return choice->kind == CHOICE_ABSENT;
}

struct bound {
    bool given, overflows;
    int64_t number;
    char unit[32];
};

/* Reads an optional integer with an optional unit; false if what stands there is neither. */
static bool read_bound(const char **text, struct bound *bound)
{
    *bound = (struct bound){0};
    const bool has_sign = **text == '-' || **text == '+';
    if (!isdigit((unsigned char)(*text)[has_sign ? 1 : 0]))
        return !**text || **text == ':';
    char *end = NULL;
    errno = 0;
    bound->number = strtoll(*text, &end, 10);
    bound->given = true;
    bound->overflows = errno != 0;
    for (size_t length = 0; isalpha((unsigned char)*end) && length + 1 < sizeof bound->unit;)
        bound->unit[length++] = *end++;
    *text = end;
    return true;
}

static bool parse_range(struct tag_test *test, const char *text, bool *overflows)
{
    struct bound low, high;
    if (!read_bound(&text, &low))
        return false;
    high = low;
    if (*text == ':') {
        text++;
        if (!read_bound(&text, &high))
            return false;
    }
    if (*text || (!low.given && !high.given))
        return false;
    const char *unit = *low.unit ? low.unit : high.unit;
    const struct unit low_unit = unit_parse(unit), high_unit = *high.unit ? unit_parse(high.unit) : low_unit;
    if (!unit_convertible(low_unit, high_unit))
        return false;
    snprintf(test->unit_name, sizeof test->unit_name, "%s", unit);
    test->low = INT64_MIN;
    test->high = INT64_MAX;
    *overflows = low.overflows || high.overflows ||
                 (low.given && !unit_scale(low.number, low_unit.size, &test->low)) ||
                 (high.given && !unit_scale(high.number, high_unit.size, &test->high));
    return true;
}

bool tag_test_parse(struct tag_test *test, const char *expression, struct error *error)
{
    *test = (struct tag_test){0};
    const char *equals = strchr(expression, '='), *rest = equals ? equals + 1 : expression;
    if (equals && equals > expression) {
        test->key = memory_copy_text(expression);
        test->key[equals - expression] = '\0';
    }
    bool overflows = false;
    test->is_range = parse_range(test, rest, &overflows);
    if (test->is_range && overflows)
        return error_usage(error, "%s is too large for 64 bits; to match it as text, write ^%s$", rest, rest);
    /* A word such as 5xx or 2fa reads as a number with an odd unit, so it is a pattern as well. */
    if (test->is_range && unit_parse(test->unit_name).family != UNIT_OTHER)
        return true;
    for (const char *at = rest;; at++) {
        buffer_cut(&test->scratch, 0);
        buffer_add_bytes(&test->scratch, at, strcspn(at, ","));
        struct regex *regex = regex_compile(test->scratch.bytes, error);
        if (!regex)
            return false;
        vec_push(&test->patterns, regex);
        at += test->scratch.length;
        if (!*at)
            return true;
    }
}

static bool in_range(const struct tag_test *test, const struct profile *profile, const struct label *label)
{
    int64_t amount = label->number; /* a bare number is in the label's own unit */
    if (label->text && (*test->unit_name || !text_to_integer(profile_text(profile, label->text), &amount)))
        return false;
    if (*test->unit_name) {
        const struct quantity quantity = label_quantity(profile, label);
        if (!unit_convertible(quantity.unit, unit_parse(test->unit_name)))
            return false;
        amount = quantity.amount;
    }
    return amount >= test->low && amount <= test->high;
}

static bool has_key(const struct tag_test *test, const struct profile *profile, const struct label *label)
{
    return !test->key || text_equal(profile_text(profile, label->key), test->key);
}

static bool pattern_holds(struct tag_test *test, struct regex *pattern, const struct profile *profile,
                          uint32_t set)
{
    for (const struct label *label = labels_begin(profile, set); label < labels_end(profile, set); label++) {
        if (!label->text || !has_key(test, profile, label))
            continue;
        buffer_cut(&test->scratch, 0);
        if (!test->key) {
            buffer_add(&test->scratch, profile_text(profile, label->key));
            buffer_add(&test->scratch, ":");
        }
        buffer_add(&test->scratch, profile_text(profile, label->text));
        if (regex_matches(pattern, test->scratch.bytes)) {
            intern_add_text(&test->matched, test->scratch.bytes);
            return true;
        }
    }
    return false;
}

bool tag_test_holds(struct tag_test *test, const struct profile *profile, uint32_t set)
{
    for (const struct label *label = labels_begin(profile, set);
         test->is_range && label < labels_end(profile, set); label++)
        if (has_key(test, profile, label) && in_range(test, profile, label))
            return true;
    /* With a key any of the patterns will do; without one, all must match. */
    size_t holding = 0;
    for (size_t i = 0; i < test->patterns.count; i++)
        holding += pattern_holds(test, test->patterns.items[i], profile, set);
    return holding && (test->key || holding == test->patterns.count);
}

bool tag_test_check(const struct tag_test *test, struct error *error)
{
    for (size_t i = 0; i < test->patterns.count; i++)
        if (!regex_check(test->patterns.items[i], error))
            return false;
    return true;
}

void tag_test_free(struct tag_test *test)
{
    for (size_t i = 0; i < test->patterns.count; i++)
        regex_free(test->patterns.items[i]);
    vec_free(&test->patterns);
    intern_free(&test->matched);
    buffer_free(&test->scratch);
    free(test->key);
}
