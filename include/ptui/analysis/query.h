/* What is asked of a profile. A query is a small value; the text that it points to outlives it. */
#ifndef PTUI_ANALYSIS_QUERY_H
#define PTUI_ANALYSIS_QUERY_H

#include "ptui/base/option.h"

enum granularity {
    BY_FUNCTION,
    BY_FILE_FUNCTION,
    BY_FILE,
    BY_LINE,
    BY_ADDRESS,
    BY_PACKAGE,
    GRANULARITY_COUNT
};

struct query {
    const char *metric; /* a sample type or its number; NULL for the profile's default */
    enum granularity granularity;
    const char *trim_path; /* prefixes to cut from file names, between colons */

    bool trim;            /* false overrides the two below */
    int64_t node_count;   /* negative leaves it to the report */
    double node_fraction; /* likewise */
};

struct query query_default(void);

/* The options that make up a query, on the command line and on the screen. */
struct option_table query_options(void);

/* Sets one of those options; the query is unchanged on failure. */
bool query_set(struct query *query, const struct option *option, const char *value, struct error *error);

/* Returns the option that selects the granularity, such as "functions". */
const char *granularity_option(enum granularity granularity);

/* Returns what one row is, such as "function". */
const char *granularity_noun(enum granularity granularity);

static inline bool granularity_has_names(enum granularity granularity)
{
    return granularity != BY_FILE && granularity != BY_PACKAGE;
}

static inline bool granularity_has_files(enum granularity granularity)
{
    return granularity != BY_FUNCTION && granularity != BY_PACKAGE;
}

static inline bool granularity_has_lines(enum granularity granularity)
{
    return granularity == BY_LINE || granularity == BY_ADDRESS;
}

#endif
