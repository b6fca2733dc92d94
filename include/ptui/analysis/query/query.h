/* What is asked of a profile. A query is a small value; what it points to is constant and outlives it. */
#ifndef PTUI_ANALYSIS_QUERY_QUERY_H
#define PTUI_ANALYSIS_QUERY_QUERY_H

#include "ptui/analysis/query/label_choice.h"
#include "ptui/base/buffer.h"
#include "ptui/base/demangle.h"
#include "ptui/base/option.h"
#include "ptui/base/units.h"

enum granularity {
    BY_FUNCTION,
    BY_FILE_FUNCTION,
    BY_FILE,
    BY_LINE,
    BY_ADDRESS,
    BY_PACKAGE,
    BY_BINARY,
    GRANULARITY_COUNT
};

/* Names a node so that it can be found again under another query or granularity.
 * What is not known is NULL or 0. */
struct place {
    const char *name, *file, *package;
    const char *home; /* the routine's, which tells namesakes apart */
    int32_t line;
    uint64_t address;
    const char *short_name;  /* where it differs from `name`, */
    enum name_detail detail; /* which is at this detail */
};

/* The place of a binary has the label of its row for a home and a package, and nothing else. */
static inline bool place_is_binary(const struct place *place)
{
    return !place->name && !place->file && place->home;
}

enum pick_kind { PICK_FOCUS, PICK_IGNORE, PICK_HIDE, PICK_LABEL };

/* A filter made by pointing. Unlike a pattern it matches exactly, and any number can be in force. */
struct pick {
    enum pick_kind kind;
    const char *description;
    struct place place;
    struct label_choice label;
    const struct pick *earlier;
};

/* NULL or zero where not in force. */
struct filters {
    const char *focus, *ignore, *hide, *show, *show_from, *prune_from;
    const char *tagfocus, *tagignore, *tagshow, *taghide, *tagroot, *tagleaf;
    bool noinlines, drop_negative;
    const struct pick *picks;
    const struct label_choice *label_before, *label_after; /* compares the samples of one with the other's */
    const char *time, *base_time; /* as time_range.h reads them; the latter is a part to compare with */
    unsigned dropped_bearings;    /* of waits, a bit for each; only for the engine's own queries */
};

struct query {
    const char *metric; /* a sample type or its number; NULL for the profile's default */
    enum granularity granularity;
    enum name_detail detail;
    bool show_columns;
    const char *trim_path; /* prefixes to cut from file names, between colons */
    struct filters filters;
    bool reattach;        /* hang cut stacks below the callers that they must have had */
    bool mine;            /* charge all other code to the user's */
    const char *own_code; /* a pattern for the user's code; NULL to guess */
    const char *lanes;    /* the label that makes the timeline's lanes; NULL for the thread or goroutine */

    bool relative_percentages, mean, normalize;
    double divide_by;
    const char *unit; /* NULL scales each value */

    bool trim;                           /* false overrides the three below */
    int64_t node_count;                  /* negative leaves it to the report */
    double node_fraction, edge_fraction; /* likewise */
};

/* Returns the query of a command without options. */
struct query query_default(void);

/* The options that make up a query, on the command line and on the screen. */
struct option_table query_options(void);

/* Sets one of those options; the query is unchanged on failure. */
bool query_set(struct query *query, const struct option *option, const char *value, struct error *error);

/* Adds each filter in force to `out`, as name=value, with `separator` before all but the first. */
void query_describe_filters(struct buffer *out, const struct query *query, const char *separator);

/* Whether the query looks at a part of the recording, or compares with one. */
static inline bool query_has_range(const struct query *query)
{
    return query->filters.time || query->filters.base_time;
}

/* Drops all that needs the samples' times. */
static inline void query_forget_times(struct query *query)
{
    query->filters.time = query->filters.base_time = query->lanes = NULL;
}

/* Returns what one row is, such as "function". */
const char *granularity_noun(enum granularity granularity);

/* These three say what tells one row from another. */
static inline bool granularity_has_names(enum granularity granularity)
{
    return granularity != BY_FILE && granularity != BY_PACKAGE && granularity != BY_BINARY;
}

static inline bool granularity_has_files(enum granularity granularity)
{
    return granularity != BY_FUNCTION && granularity != BY_PACKAGE && granularity != BY_BINARY;
}

static inline bool granularity_has_lines(enum granularity granularity)
{
    return granularity == BY_LINE || granularity == BY_ADDRESS;
}

#endif
