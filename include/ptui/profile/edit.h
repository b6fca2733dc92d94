/* Changing a whole table of a profile that is still being loaded. */
#ifndef PTUI_PROFILE_EDIT_H
#define PTUI_PROFILE_EDIT_H

#include "ptui/profile/profile.h"

/* Changes a sample's locations, leaf first, in place. Returns how many remain, from the start. */
typedef size_t stack_editor(void *context, uint32_t sample, uint32_t *stack, size_t depth);

/* Passes each stack through `edit`, in order. */
void profile_edit_stacks(struct profile *profile, stack_editor *edit, void *context);

/* Takes over `frames`, which are in the order of their locations, and at least one for each. */
void profile_replace_frames(struct profile *profile, frame_vec frames);

/* Gives each sample a zero for each metric. Returns the former values, for the caller to free. */
int64_t *profile_reset_values(struct profile *profile);

/* Repeats the metrics once for each prefix, which goes before their types. The values stay under the prefix
 * `own`, and the others get zeros. The default becomes the last metric of the first prefix. */
void profile_widen_metrics(struct profile *profile, const char *const *prefixes, size_t prefix_count,
                           size_t own);

/* Gives every sample one more label. */
void profile_label_all(struct profile *profile, struct label added);

#endif
