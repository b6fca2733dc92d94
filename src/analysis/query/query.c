#include "ptui/analysis/query/query.h"

#include "label_test.h"
#include "ptui/analysis/query/time_range.h"
#include "ptui/base/text.h"

#define FIELD(member) .offset = offsetof(struct query, member)

static const struct option options[] = {
    {"sample_index", OPTION_TEXT, FIELD(metric), "METRIC", "the metric, by name or by number from 0"},
    {"inuse_space", OPTION_SHORTHAND, FIELD(metric), .help = "that metric: bytes in use"},
    {"inuse_objects", OPTION_SHORTHAND, FIELD(metric), .help = "that metric: objects in use"},
    {"alloc_space", OPTION_SHORTHAND, FIELD(metric), .help = "that metric: bytes allocated"},
    {"alloc_objects", OPTION_SHORTHAND, FIELD(metric), .help = "that metric: objects allocated"},
    {"contentions", OPTION_SHORTHAND, FIELD(metric), .help = "that metric: the number of waits"},
    {"total_delay", OPTION_SHORTHAND, FIELD(metric), .help = "the metric delay: the time waited"},
    {"mean_delay", OPTION_SHORTHAND, FIELD(metric), .help = "the same, with --mean"},
    {"functions", OPTION_CHOICE, BY_FUNCTION, FIELD(granularity),
     .help = "a row for each function (the default)"},
    {"filefunctions", OPTION_CHOICE, BY_FILE_FUNCTION, FIELD(granularity),
     .help = "a row for each function in each file"},
    {"files", OPTION_CHOICE, BY_FILE, FIELD(granularity), .help = "a row for each file"},
    {"lines", OPTION_CHOICE, BY_LINE, FIELD(granularity), .help = "a row for each line"},
    {"addresses", OPTION_CHOICE, BY_ADDRESS, FIELD(granularity), .help = "a row for each address"},
    {"packages", OPTION_CHOICE, BY_PACKAGE, FIELD(granularity), .help = "a row for each package"},
    {"binaries", OPTION_CHOICE, BY_BINARY, FIELD(granularity),
     .help = "a row for each program, library and the kernel"},
    {"short_names", OPTION_CHOICE, DETAIL_SHORT, FIELD(detail),
     .help = "C++ and Rust names alone (the default)"},
    {"template_names", OPTION_CHOICE, DETAIL_TEMPLATES, FIELD(detail),
     .help = "with their template arguments"},
    {"full_names", OPTION_CHOICE, DETAIL_FULL, FIELD(detail), .help = "with their parameters too"},
    {"linker_names", OPTION_CHOICE, DETAIL_LINKER, FIELD(detail), .help = "mangled, as the linker has them"},
    {"showcolumns", OPTION_SWITCH, FIELD(show_columns), .help = "tell lines apart by column too"},
    {"focus", OPTION_PATTERN, FIELD(filters.focus), "REGEX", "keep only stacks with a matching frame"},
    {"ignore", OPTION_PATTERN, FIELD(filters.ignore), "REGEX", "drop stacks with a matching frame"},
    {"hide", OPTION_PATTERN, FIELD(filters.hide), "REGEX",
     "remove matching frames; their callers get the flat"},
    {"show", OPTION_PATTERN, FIELD(filters.show), "REGEX", "remove all other frames"},
    {"show_from", OPTION_PATTERN, FIELD(filters.show_from), "REGEX", "start stacks at the outermost match"},
    {"prune_from", OPTION_PATTERN, FIELD(filters.prune_from), "REGEX", "end stacks at the innermost match"},
    {"tagfocus", OPTION_TEXT, FIELD(filters.tagfocus), "TAG",
     "keep only samples with a label: [KEY=]REGEX or range"},
    {"tagignore", OPTION_TEXT, FIELD(filters.tagignore), "TAG", "drop samples with such a label"},
    {"tagshow", OPTION_PATTERN, FIELD(filters.tagshow), "REGEX", "keep only the labels whose key matches"},
    {"taghide", OPTION_PATTERN, FIELD(filters.taghide), "REGEX", "remove the labels whose key matches"},
    {"tagroot", OPTION_TEXT, FIELD(filters.tagroot), "KEYS", "add these labels' values as roots (a,b)"},
    {"tagleaf", OPTION_TEXT, FIELD(filters.tagleaf), "KEYS", "add them as leaves"},
    {"time", OPTION_TEXT, FIELD(filters.time), "A..B", "keep a range of time, such as 1.5s..2s or 50%.."},
    {"base_time", OPTION_TEXT, FIELD(filters.base_time), "A..B",
     "compare with another range, or with the rest"},
    {"lanes", OPTION_TEXT, FIELD(lanes), "KEY", "the label that makes the timeline's lanes"},
    {"noinlines", OPTION_SWITCH, FIELD(filters.noinlines),
     .help = "count inlined calls as part of their caller"},
    {"mine", OPTION_SWITCH, FIELD(mine), "REGEX", "charge all other code to yours, which REGEX may name"},
    {"reattach", OPTION_SWITCH, FIELD(reattach), .help = "put cut stacks back below their callers"},
    {"drop_negative", OPTION_SWITCH, FIELD(filters.drop_negative),
     .help = "leave out rows that are negative"},
    {"relative_percentages", OPTION_SWITCH, FIELD(relative_percentages),
     .help = "percentages are of what the filters leave"},
    {"normalize", OPTION_SWITCH, FIELD(normalize), .help = "scale the profile to the total of its base"},
    {"mean", OPTION_SWITCH, FIELD(mean), .help = "divide by the first metric, such as the count"},
    {"divide_by", OPTION_NUMBER, FIELD(divide_by), "N", "divide every value by N"},
    {"unit", OPTION_TEXT, FIELD(unit), "UNIT", "write every value in this unit, such as ms or MB"},
    {"trim_path", OPTION_TEXT, FIELD(trim_path), "DIRS", "cut these from the start of file names (a:b:c)"},
    {"nodecount", OPTION_COUNT, FIELD(node_count), "N", "show the first N rows"},
    {"nodefraction", OPTION_NUMBER, FIELD(node_fraction), "F", "drop rows whose cum is under this fraction"},
    {"edgefraction", OPTION_NUMBER, FIELD(edge_fraction), "F", "the same for the calls in --tree and graphs"},
    {"trim", OPTION_SWITCH, FIELD(trim), .help = "--trim=false shows every row"},
};

struct query query_default(void)
{
    return (struct query){
        .divide_by = 1, .trim = true, .node_count = -1, .node_fraction = -1, .edge_fraction = -1};
}

struct option_table query_options(void)
{
    return (struct option_table){options, COUNT_OF(options)};
}

static bool check_tag_expression(const char *name, const char *expression, struct error *error)
{
    struct tag_test test;
    const bool ok = tag_test_parse(&test, expression, error);
    tag_test_free(&test);
    return ok || error_usage(error, "%s: %s", name, error->message);
}

/* --mine is a switch, or takes a pattern. */
static bool set_own_code(struct query *query, const char *value, struct error *error)
{
    static const struct option pattern = {"mine", OPTION_PATTERN, FIELD(own_code)};
    query->mine = true;
    return option_apply(&pattern, query, value, error);
}

bool query_set(struct query *query, const struct option *option, const char *value, struct error *error)
{
    struct query changed = *query;
    const bool names_code = text_equal(option->name, "mine") && value && !text_is_one_of(value, "true false");
    if (names_code ? !set_own_code(&changed, value, error) : !option_apply(option, &changed, value, error))
        return false;
    if (option->type == OPTION_SHORTHAND && changed.metric && text_ends(changed.metric, "_delay")) {
        changed.mean |= text_starts(changed.metric, "mean");
        changed.metric = "delay";
    }
    if (changed.unit && text_is_one_of(changed.unit, "minimum auto"))
        changed.unit = NULL;
    if (changed.divide_by == 0)
        return error_usage(error, "divide_by cannot be 0");
    if (text_is_one_of(option->name, "tagfocus tagignore") &&
        !check_tag_expression(option->name, value, error))
        return false;
    const bool is_rest = text_equal(option->name, "base_time") && text_equal(value, TIME_REST);
    if (text_is_one_of(option->name, "time base_time") && value && *value && !is_rest &&
        !time_range_check(option->name, value, error))
        return false;
    /* Without a range there is no rest. */
    if (query->filters.time && !changed.filters.time && text_equal(changed.filters.base_time, TIME_REST))
        changed.filters.base_time = NULL;
    *query = changed;
    return true;
}

static void describe_picks(struct buffer *out, const struct pick *latest, const char *separator)
{
    text_vec descriptions = {0};
    for (; latest; latest = latest->earlier)
        vec_push(&descriptions, latest->description);
    while (descriptions.count)
        buffer_join(out, separator, descriptions.items[--descriptions.count]);
    vec_free(&descriptions);
}

void query_describe_filters(struct buffer *out, const struct query *query, const char *separator)
{
    const size_t first = offsetof(struct query, filters);
    for (const struct option *option = options; option < options + COUNT_OF(options); option++) {
        const void *field = (const char *)query + option->offset;
        if (option->offset < first || option->offset >= first + sizeof query->filters)
            continue;
        if (option->type == OPTION_SWITCH ? *(const bool *)field : *(const char *const *)field != NULL) {
            buffer_join(out, separator, option->name);
            if (option->type != OPTION_SWITCH)
                buffer_format(out, "=%s", *(const char *const *)field);
        }
    }
    describe_picks(out, query->filters.picks, separator);
}

const char *granularity_noun(enum granularity granularity)
{
    static const char *const nouns[GRANULARITY_COUNT] = {
        [BY_FUNCTION] = "function", [BY_FILE_FUNCTION] = "function and file",
        [BY_FILE] = "file",         [BY_LINE] = "line",
        [BY_ADDRESS] = "address",   [BY_PACKAGE] = "package",
        [BY_BINARY] = "binary"};
    return nouns[granularity];
}
