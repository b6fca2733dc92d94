/* Times for captures that say only when they were taken: each lies over its own interval. */
#ifndef PTUI_PROFILE_SERIES_H
#define PTUI_PROFILE_SERIES_H

#include "ptui/profile/profile.h"

/* Returns the track for a metric of a capture. A count of samples shares that of what they measure. */
unsigned series_track(const struct profile *capture, uint32_t metric);

/* Returns the interval of a capture. That of a snapshot is one nanosecond long. */
struct time_interval series_interval(const struct profile *capture);

/* Makes a profile that has a date but no times a series of one, which a sum then keeps. */
void series_begin(struct profile *capture);

/* Drops the times of a sum whose captures are all of one interval. */
void series_settle(struct profile *sum);

/* Joins the intervals of a series, which must be in order, two by two. False if there is only one. */
bool series_halve(struct times *times);

/* What a part of a recording has seen. */
struct coverage {
    int64_t nanos;
    bool of_snapshots; /* then `nanos` is their number */
};

/* Returns the length of `range`, which is by the table's own clock, less the gaps of a series. */
struct coverage series_coverage(const struct times *times, struct time_interval range);

typedef VEC(struct time_interval) time_intervals;

/* Returns the series' intervals in order, with those that overlap joined. The caller frees them. */
time_intervals series_covered(const struct times *times);

#endif
