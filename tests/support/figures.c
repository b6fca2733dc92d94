#include "figures.h"

double number_from(const char *text)
{
    char *end = NULL;
    const double number = strtod(text, &end);
    require(end > text);
    return number;
}

double total_of(const char *arguments)
{
    need_program("jq");
    return number_from(output_of("ptui --top --json --relative_percentages %s | jq .total", arguments));
}

static double sum_of(const char *key, const char *name, const char *arguments)
{
    need_program("jq");
    return number_from(output_of(
        "ptui --top --json --trim=false %s | jq '[.rows[] | select(.name == \"%s\") | .%s] | add // 0'",
        arguments, name, key));
}

double flat_of(const char *name, const char *arguments)
{
    return sum_of("flat", name, arguments);
}

double cum_of(const char *name, const char *arguments)
{
    return sum_of("cum", name, arguments);
}

const char *refusal_of(const char *file)
{
    const struct outcome outcome = shell("ptui --top %s", file);
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, file);
    return outcome.err;
}

void assert_cuts_are_noticed(const char *file)
{
    enum { CUTS = 24 };
    struct buffer bytes = {0};
    require(read_whole(file, &bytes));
    const double total = total_of(file);
    for (size_t i = 1; i < CUTS; i++) {
        write_bytes("part", bytes.bytes, bytes.length * i / CUTS);
        const struct outcome outcome = shell("ptui --top part");
        assert_in_range(outcome.status, 0, 1);
        if (!outcome.status && !strstr(outcome.err, "cut short"))
            assert_true(total_of("part") == total);
    }
    buffer_free(&bytes);
}
