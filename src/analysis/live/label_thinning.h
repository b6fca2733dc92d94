/* Giving up the label that keeps the most samples apart. */
#ifndef PTUI_SRC_ANALYSIS_LIVE_LABEL_THINNING_H
#define PTUI_SRC_ANALYSIS_LIVE_LABEL_THINNING_H

#include "ptui/profile/profile.h"

/* Takes from `samples` the label that has the most values among them, and returns its key; NONE if they
 * have no labels. Samples that become equal stay apart until the profile is merged. */
uint32_t labels_thin(struct profile *profile, const index_vec *samples);

#endif
