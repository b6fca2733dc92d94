/* Which rows account for the growth of a comparison's total. */
#ifndef PTUI_ANALYSIS_VIEWS_GROWTH_H
#define PTUI_ANALYSIS_VIEWS_GROWTH_H

#include "ptui/analysis/engine/result.h"

enum { GROWTH_MOST_ROWS = 5 };

struct growth {
    uint32_t nodes[GROWTH_MOST_ROWS]; /* by the growth of their flat, largest first */
    size_t count;
};

/* Returns the fewest rows whose flats grew by four fifths of `total`, or else those that grew most. */
struct growth growth_find(const struct result *result, int64_t total);

#endif
