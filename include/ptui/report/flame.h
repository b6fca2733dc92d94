/* A flame graph as one SVG file that needs nothing else. */
#ifndef PTUI_REPORT_FLAME_H
#define PTUI_REPORT_FLAME_H

#include <stdio.h>

#include "ptui/analysis/tree/tree.h"

struct flame_picture {
    struct tree_shape shape; /* a root other than [all] gives a sandwich: its callers and its callees */
    bool root_at_top;
    int64_t depth; /* negative for no limit */
};

/* Draws the result, with a heading and a legend. Errors in writing are left in `out`. */
void flame_write_svg(FILE *out, struct result *result, struct flame_picture picture);

#endif
