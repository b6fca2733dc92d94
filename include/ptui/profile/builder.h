/* Building a profile. A reader pushes a record's parts onto the arrays, then ends the record here. */
#ifndef PTUI_PROFILE_BUILDER_H
#define PTUI_PROFILE_BUILDER_H

#include "ptui/base/error.h"
#include "ptui/profile/profile.h"

enum { PROFILE_MAX_DEPTH = 1 << 24, PROFILE_MAX_FRAMES = 2000000000 };

/* Returns an empty profile, for profile_free. Messages call it by a copy of `name`. */
NEVER_NULL struct profile *profile_create(const char *name);

/* Returns the id of `text` in the profile's strings. */
uint32_t profile_intern(struct profile *profile, const char *text);

/* Adds a metric. Each sample has a value for every metric, in this order. */
void profile_add_metric(struct profile *profile, const char *type, const char *unit);

/* Says that a sample was taken for every `period` units of `type`. */
void profile_set_period(struct profile *profile, const char *type, const char *unit, int64_t period);

/* Adds a location that owns the frames pushed since the last one, or one nameless frame. */
uint32_t profile_end_location(struct profile *profile, struct location location);

/* Adds a set of the labels pushed since the last one. */
uint32_t profile_end_label_set(struct profile *profile);

/* Adds a sample of the locations and values pushed since the last one. */
static inline void profile_end_sample(struct profile *profile, uint32_t label_set)
{
    vec_push(&profile->stack_starts, (uint32_t)profile->stacks.count);
    vec_push(&profile->label_sets, label_set);
}

/* Records what was worked around, for the user to read. The same words are kept once. */
PRINTF_LIKE(3, 4) void profile_add_note(struct profile *profile, const char *id, const char *format, ...);

/* Computes the totals and the depth. Fails if the profile is past what its indexes can hold. */
bool profile_finish(struct profile *profile, struct error *error);

#endif
