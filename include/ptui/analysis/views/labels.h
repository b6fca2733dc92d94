/* The samples by their labels. A sample's value is its figures' flat, and is never a mean. */
#ifndef PTUI_ANALYSIS_VIEWS_LABELS_H
#define PTUI_ANALYSIS_VIEWS_LABELS_H

#include "ptui/analysis/engine/result.h"

struct label_row {
    struct label_choice choice;
    struct figures figures;
};

typedef VEC(struct label_row) label_rows;

struct label_key {
    const char *name;
    struct figures labelled;     /* the samples that have the key, each once */
    struct label_row unlabelled; /* the others */
    label_rows values;           /* heaviest first; numbers that are written alike are one row */
    label_rows ranges; /* where it has many numbers: its texts, then the numbers in doubling ranges */
};

struct label_table {
    VEC(struct label_key) keys; /* by name */
    struct intern strings;
};

/* Adds up the labels that the filters leave. The result is incomplete if the task was cancelled. */
struct label_table labels_build(const struct result *result, const struct task *task);
void labels_free(struct label_table *table);

#endif
