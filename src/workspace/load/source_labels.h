/* The label that says which source a sample of a sum came from. */
#ifndef PTUI_SRC_WORKSPACE_LOAD_SOURCE_LABELS_H
#define PTUI_SRC_WORKSPACE_LOAD_SOURCE_LABELS_H

#include "ptui/profile/profile.h"

/* Returns a short value for each source, which live in `texts`. Only equal sources get equal ones.
 * The caller frees the array. */
const char **source_labels_choose(const char *const *sources, size_t count, struct arena *texts);

/* Labels every sample, under a key that source_labels_settle replaces. */
void source_labels_add(struct profile *profile, const char *value);

/* Calls the key "source", or "source_2" and so on if the profiles had a label of that name.
 * Returns the name, which lives as long as the sum; NULL if no label was added. */
const char *source_labels_settle(struct profile *sum);

/* Exchanges the names of the labels "source" and `key`. A NULL key changes nothing. */
void source_labels_swap(struct profile *profile, const char *key);

#endif
