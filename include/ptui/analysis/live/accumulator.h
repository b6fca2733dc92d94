/* Successive captures of one program, reduced to their sum and their starting point. */
#ifndef PTUI_ANALYSIS_LIVE_ACCUMULATOR_H
#define PTUI_ANALYSIS_LIVE_ACCUMULATOR_H

#include "ptui/analysis/query/metric.h"

/* How a metric's figures relate from one capture to the next. */
enum accrual {
    ACCRUAL_INTERVAL,   /* each covers its own stretch of time, so they add up */
    ACCRUAL_CUMULATIVE, /* each counts from the program's start, so only the increases add up */
    ACCRUAL_LEVEL,      /* each is a state, so they do not add up */
    ACCRUAL_UNKNOWN,    /* the profile does not say; they are treated as intervals */
};

/* Tells by what the metric measures, and by whether the profile has a duration. */
enum accrual metric_accrual(const struct profile *profile, uint32_t metric);

enum { ACCUMULATOR_MOST_STACKS = 100000 };

struct accumulator_state {
    uint64_t captures; /* that had anything new */
    uint64_t restarts; /* captures in which cumulative counts fell */
    bool overlaps;     /* some captures cover the same time, so intervals are treated as levels */
};

struct accumulator;

/* `by_source` follows each value of the label "source" as a program of its own. Past `most_stacks`, samples
 * that the latest capture lacks lose their labels, the most varied first. If that is not enough, the lightest
 * become one sample without a stack. */
NEVER_NULL struct accumulator *accumulator_create(bool by_source, size_t most_stacks);

/* A capture with other metrics than the last starts the accumulator anew, as does a failure. */
bool accumulator_add(struct accumulator *accumulator, const struct profile *capture, struct error *error);

/* Returns what the accumulator has seen since it last started anew. */
struct accumulator_state accumulator_state(const struct accumulator *accumulator);

/* Returns what has accrued since the first capture, and levels as they are in `latest`, the last added. */
struct profile *accumulator_sum(const struct accumulator *accumulator, const struct profile *latest,
                                struct error *error);

/* Returns the first capture since each program's last restart, of the programs that `latest` has. */
struct profile *accumulator_first(const struct accumulator *accumulator, const struct profile *latest,
                                  struct error *error);

void accumulator_free(struct accumulator *accumulator);

#endif
