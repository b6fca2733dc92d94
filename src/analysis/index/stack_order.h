/* Sorting samples by their stacks, so that those which begin alike stand together. */
#ifndef PTUI_SRC_ANALYSIS_INDEX_STACK_ORDER_H
#define PTUI_SRC_ANALYSIS_INDEX_STACK_ORDER_H

#include "ptui/base/task.h"
#include "ptui/profile/profile.h"

enum stack_end { FROM_ROOT, FROM_LEAF };

/* Sorts `samples`, which are the profile's indexes plus `offset`. If the task is cancelled, all are still
 * there. */
void stack_order_sort(uint32_t *samples, size_t count, uint32_t offset, const struct profile *profile,
                      enum stack_end end, const struct task *task);

#endif
