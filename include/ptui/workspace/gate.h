/* The verdict of --fail_above: did the total that the filters leave grow by more than a limit? */
#ifndef PTUI_WORKSPACE_GATE_H
#define PTUI_WORKSPACE_GATE_H

#include "ptui/analysis/engine/result.h"

enum gate_outcome {
    GATE_PASSED,
    GATE_DOUBTFUL, /* over the limit, but within noise: it passes */
    GATE_FAILED,
    GATE_UNJUDGED, /* the two sides cannot be held against each other: it must not pass */
};

/* Its text is plain, and holds names from the profile as they are. */
struct gate {
    enum gate_outcome outcome;
    double limit;
    const char *title;  /* the outcome in a word or two */
    text_vec sentences; /* the verdict first; then how sure it is, and what accounts for the growth */
    struct arena texts;
};

/* Reads "10%" or "10" as 0.1. */
bool gate_parse_limit(const char *text, double *limit, struct error *error);

/* Judges a comparison. Fails, as bad usage, for a result that is none; the gate must be freed either way. */
bool gate_judge(struct gate *gate, const struct result *result, double limit, struct error *error);

void gate_free(struct gate *gate);

#endif
