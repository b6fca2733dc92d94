/* Where to look first, or why the profile does not say. */
#ifndef PTUI_ANALYSIS_VIEWS_START_H
#define PTUI_ANALYSIS_VIEWS_START_H

#include "ptui/analysis/views/findings.h"
#include "ptui/runtimes/waits.h"

enum start_reason {
    START_COSTLIEST, /* the function of the user's that costs most, with what it asks of other code */
    START_CHANGED,   /* the one that changed most beyond noise; of a level, such as memory in use, that grew
                        most */

    /* There is no place to start at, because... */
    START_EMPTY,
    START_NO_OWN_CODE,
    START_UNTRACED,     /* most stacks do not show their callers */
    START_MISNAMED,     /* names are missing or wrong */
    START_ONE_SAMPLE,   /* one sample outweighs the rest */
    START_UNEQUAL_WORK, /* the two sides did different amounts of work */
    START_UNCHANGED,
    START_NOISE,             /* every change may be chance */
    START_CHANGED_ELSEWHERE, /* what changed is in stacks that have none of the user's code */
    START_IDLE,              /* most of the value is of threads that wait, perhaps for work */
    START_ELSEWHERE,         /* most of it is in stacks that have none of the user's code */
    START_SPREAD,            /* no function has much */
    START_FEW_SAMPLES,       /* the function has too few to stand out */
};

/* What more than half of a function's value is for. */
enum start_cause {
    START_IN_OWN_CODE,
    START_FOR_WORK, /* of the runtime's, such as allocation; or, where it waits, for one kind of wait */
    START_IN_LIBRARY,
    START_MIXED,
    START_CAUSE_UNKNOWN,
};

/* Its text lives as long as the result that it was chosen from, and its nodes are that result's. */
struct start {
    enum start_reason reason;

    /* The user's heaviest function, even where that is no place to start; NONE if there is none. */
    uint32_t node;
    struct place place; /* with its heaviest line */
    bool names_line;    /* the file and the line are known */
    int64_t value, line_value;
    double share;
    enum start_cause cause;
    int64_t cause_value;
    const char *cause_noun, *wait_phrase; /* "allocation", "to send to a channel"; or NULL */
    enum wait wait;

    /* Where the function is only a step of its one caller, which inlines it or recurses: that; else NONE. */
    uint32_t caller;

    /* For START_IDLE and START_ELSEWHERE, that part, and for the latter the row that has most of it. For
     * START_NO_OWN_CODE and START_CHANGED_ELSEWHERE, the heaviest row. */
    struct finding rest;
};

/* Whether the start's place is worth starting at. */
static inline bool start_is_found(const struct start *start)
{
    return start->reason <= START_CHANGED;
}

/* Returns the result's query by function, with all other code charged to the user's. NULL if cancelled. */
struct result *start_own_result(const struct result *result, const struct task *task);

/* Chooses from `own`, which start_own_result gave. The findings are those of the result that it was given. */
struct start start_choose(const struct result *own, const struct findings *findings, const struct task *task);

#endif
