/* The times in which nothing ran. */
#ifndef PTUI_SRC_ANALYSIS_TIMELINE_PAUSES_H
#define PTUI_SRC_ANALYSIS_TIMELINE_PAUSES_H

#include "ptui/profile/series.h"
#include "store.h"

/* Returns the few gaps in the query's range that are far longer than any other, longest first. */
time_intervals pauses_find(const struct timeline *timeline);

#endif
