/* Summing profiles, by pprof's rules. */
#ifndef PTUI_PROFILE_MERGE_H
#define PTUI_PROFILE_MERGE_H

#include "ptui/base/error.h"
#include "ptui/profile/profile.h"

struct merger;

/* Starts an empty sum, which merger_finish or merger_abandon ends. */
struct merger *merger_create(void);

/* Adds a profile, which can then be freed. Only metrics that every profile has survive, in the finest
 * of their units, and times only if all have them. Fails, naming both, if it does not go with the first. */
bool merger_add(struct merger *merger, const struct profile *profile, struct error *error);

/* Frees the merger, and returns the sum: equal samples are one, and what no sample uses is gone.
 * NULL if nothing was added or the sum is too large. */
struct profile *merger_finish(struct merger *merger, struct error *error);

/* Frees the merger and its sum. */
void merger_abandon(struct merger *merger);

/* Returns the metric of `other` that measures the same as `metric` of `profile`, or NONE. */
uint32_t profile_matching_metric(const struct profile *profile, uint32_t metric, const struct profile *other);

/* Fails, naming both files and their types, unless they have a metric and their kind of period in
 * common. `verb` is what was to be done, such as "merge". */
bool profile_check_compatible(const struct profile *a, const struct profile *b, const char *verb,
                              struct error *error);

#endif
