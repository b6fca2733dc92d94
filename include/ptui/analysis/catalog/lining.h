/* How the lines of a function in a base profile line up with its lines in the subject. */
#ifndef PTUI_ANALYSIS_CATALOG_LINING_H
#define PTUI_ANALYSIS_CATALOG_LINING_H

#include "ptui/analysis/catalog/file_lines.h"

struct source_diff;
struct source_file;

/* What the source of both sides says. It lives as long as the catalog. */
struct line_map {
    const struct source_diff *diff; /* NULL if they could not be compared */
    const int32_t *line_of;         /* as the diff's, for the base's lines from 1 to `base_line_count` */
    int32_t base_line_count;
    const char *problem; /* then a sentence on why, or NULL if the base's source is not expected to have it */
    bool is_misfit;      /* the file is there, but it is not what the base ran */
    struct source_file
        *lone_base; /* the base's text of a file that the subject neither ran nor has; or NULL */
};

/* One side's part in a request for a line map. */
struct line_witness {
    const struct routine *routine; /* the other side's, if this one has no sample in the function */
    bool has_routine;
    struct seen_file file;
};

/* Whatever knows the base's source. Queries ask it, so they must then run one at a time. */
struct line_guide {
    /* `calls_moved` says that the profiles have one of the function's calls on different lines. */
    struct line_map (*map)(struct line_guide *guide, struct line_witness base, struct line_witness subject,
                           bool calls_moved);
    void (*free)(struct line_guide *guide);
};

struct lining {
    struct line_map map;

    /* Without a diff, lines keep their distance from the function's start, as far as the profiles tell. */
    int32_t shift;  /* from the base's lines to the subject's */
    bool has_moved; /* that cannot be shown to hold, so a line's two sides may be of different code */
    bool is_new;    /* the base is another build and has no sample here, so nothing says where it had them */
};

#endif
