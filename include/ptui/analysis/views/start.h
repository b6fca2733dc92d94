/* Where to look first, or why the profile does not say. */
#ifndef PTUI_ANALYSIS_VIEWS_START_H
#define PTUI_ANALYSIS_VIEWS_START_H

#include "ptui/analysis/views/findings.h"

enum start_reason {
    START_COSTLIEST, /* the line of the user's that costs most, with what it asks of other code */
    START_CHANGED,   /* the one that changed most */

    /* There is no place to start at, because... */
    START_NO_OWN_LINE,
    START_UNTRACED,     /* most stacks do not show their callers */
    START_MISNAMED,     /* names are missing or wrong */
    START_ONE_SAMPLE,   /* one sample outweighs the rest */
    START_UNEQUAL_WORK, /* the two sides did different amounts of work */
    START_NOISE,        /* the largest change may be chance */
    START_IDLE,         /* most of the value is of threads that wait, perhaps for work */
    START_ELSEWHERE,    /* most of it is in stacks that have none of the user's code */
    START_SPREAD,       /* no line has much */
    START_FEW_SAMPLES,  /* the line has too few to stand out */
};

/* Its text lives as long as the result that it was chosen from. */
struct start {
    enum start_reason reason;

    /* The user's heaviest line, even where that is no place to start. Unset for START_NO_OWN_LINE. */
    struct place place;
    bool names_line; /* its file and line are known */
    int64_t value;
    double share;
    const char *cause; /* what most of the value is for, such as "allocation"; or NULL */
    bool cause_is_library;

    /* For START_IDLE and START_ELSEWHERE, that part; for the latter with the row that has most of it. */
    struct finding rest;
};

/* Whether the start's place is worth starting at. */
static inline bool start_is_found(const struct start *start)
{
    return start->reason <= START_CHANGED;
}

/* Returns the result's query by function, with all other code charged to the user's. NULL if cancelled. */
struct result *start_own_result(const struct result *result, const struct task *task);

/* Chooses from `own`, which start_own_result gave, and its listing_build_highlights. The findings are those
 * of the result that `own` was made from. */
struct start start_choose(const struct result *own, const struct listing *highlights,
                          const struct findings *findings, const struct task *task);

#endif
