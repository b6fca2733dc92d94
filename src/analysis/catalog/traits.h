/* Whose each routine is, and what it is for. */
#ifndef PTUI_SRC_ANALYSIS_CATALOG_TRAITS_H
#define PTUI_SRC_ANALYSIS_CATALOG_TRAITS_H

#include "table.h"

/* Gives owners and traits to the routines that the profile records, which begin at `first`. The table gets
 * their categories, and `frames` those that stand for stacks without code of the user's. */
void traits_assign(struct routine_table *table, struct frame_table *frames, size_t first,
                   const struct origins *origins);

/* Gives every routine that has none the traits of plain code. */
void traits_complete(struct routine_table *table);

#endif
