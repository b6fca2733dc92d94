#include "ptui/analysis/query.h"

#define FIELD(member) .offset = offsetof(struct query, member)

static const struct option options[] = {
    {"sample_index", OPTION_TEXT, FIELD(metric), "METRIC", "the metric, by name or by number from 0"},
    {"functions", OPTION_CHOICE, BY_FUNCTION, FIELD(granularity),
     .help = "a row for each function (the default)"},
    {"filefunctions", OPTION_CHOICE, BY_FILE_FUNCTION, FIELD(granularity),
     .help = "a row for each function in each file"},
    {"files", OPTION_CHOICE, BY_FILE, FIELD(granularity), .help = "a row for each file"},
    {"lines", OPTION_CHOICE, BY_LINE, FIELD(granularity), .help = "a row for each line"},
    {"addresses", OPTION_CHOICE, BY_ADDRESS, FIELD(granularity), .help = "a row for each address"},
    {"packages", OPTION_CHOICE, BY_PACKAGE, FIELD(granularity), .help = "a row for each package"},
    {"trim_path", OPTION_TEXT, FIELD(trim_path), "DIRS", "cut these from the start of file names (a:b:c)"},
    {"nodecount", OPTION_COUNT, FIELD(node_count), "N", "show the first N rows"},
    {"nodefraction", OPTION_NUMBER, FIELD(node_fraction), "F", "drop rows whose cum is under this fraction"},
    {"trim", OPTION_SWITCH, FIELD(trim), .help = "--trim=false shows every row"},
};

struct query query_default(void)
{
    return (struct query){.trim = true, .node_count = -1, .node_fraction = -1};
}

struct option_table query_options(void)
{
    return (struct option_table){options, COUNT_OF(options)};
}

bool query_set(struct query *query, const struct option *option, const char *value, struct error *error)
{
    struct query changed = *query;
    if (!option_apply(option, &changed, value, error))
        return false;
    *query = changed;
    return true;
}

static const struct {
    const char *option, *noun;
} granularities[GRANULARITY_COUNT] = {
    [BY_FUNCTION] = {"functions", "function"},
    [BY_FILE_FUNCTION] = {"filefunctions", "function and file"},
    [BY_FILE] = {"files", "file"},
    [BY_LINE] = {"lines", "line"},
    [BY_ADDRESS] = {"addresses", "address"},
    [BY_PACKAGE] = {"packages", "package"},
};

const char *granularity_option(enum granularity granularity)
{
    return granularities[granularity].option;
}

const char *granularity_noun(enum granularity granularity)
{
    return granularities[granularity].noun;
}
