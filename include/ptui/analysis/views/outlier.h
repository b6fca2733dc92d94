/* A sample whose weight is out of all proportion, as when a counter wraps or a process is stopped. */
#ifndef PTUI_ANALYSIS_VIEWS_OUTLIER_H
#define PTUI_ANALYSIS_VIEWS_OUTLIER_H

#include "ptui/analysis/engine/result.h"

/* A profile adds up the samples of one stack, so the heavy one may be among several. */
struct outlier {
    int64_t samples; /* of that stack; 0 if there is no outlier */
    int64_t value;
    int64_t usual; /* the mean weight of all other samples */
    double share;  /* of its own side's total */
    uint32_t node; /* its leaf */
    bool in_base;
};

/* Looks for one where samples should weigh about the same. It reads the samples only if a row is suspect. */
struct outlier outlier_find(const struct result *result, const struct task *task);

#endif
