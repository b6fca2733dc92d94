/* A part of a recording, as it is typed: A..B. Here and in all of `analysis`, times are nanoseconds from the
 * first sample. */
#ifndef PTUI_ANALYSIS_QUERY_TIME_RANGE_H
#define PTUI_ANALYSIS_QUERY_TIME_RANGE_H

#include "ptui/base/buffer.h"
#include "ptui/base/error.h"
#include "ptui/profile/profile.h"

/* The base_time that stands for all that is outside the range. */
#define TIME_REST "rest"

static inline int64_t time_length(struct time_interval interval)
{
    return interval.end - interval.start;
}

static inline bool profile_has_times(const struct profile *profile)
{
    return profile->times.count > 0;
}

/* Returns the interval that holds every sample, the last one too. It is empty without times. */
static inline struct time_interval profile_extent(const struct profile *profile)
{
    return (struct time_interval){
        0, profile_has_times(profile) ? profile->times.last - profile->times.first + 1 : 0};
}

/* Fails, with the reason, unless the profile says when the metric's values arose. */
bool times_check(const struct profile *profile, uint32_t metric, struct error *error);

/* Whether `text` is a range. `name` is the option's, for the message. */
bool time_range_check(const char *name, const char *text, struct error *error);

/* Finds the part of the profile's extent that `text` stands for, and fails if there is none. */
bool time_range_resolve(const char *name, const char *text, const struct profile *profile,
                        struct time_interval *range, struct error *error);

/* Adds the text of a range of the profile. Each end may move by up to `slack`, to take fewer digits. */
void time_range_write(struct buffer *out, struct time_interval range, const struct profile *profile,
                      int64_t slack);

/* Adds a time as a range has it, with every digit that is not 0: 1.25s, 200ms. */
void time_write(struct buffer *out, int64_t time);

/* Returns the value for `length` nanoseconds to which that part of the metric was dealt. It differs from the
 * part only for a mean over time. */
int64_t time_mean_within(const struct profile *profile, uint32_t metric, int64_t part, int64_t length);

#endif
