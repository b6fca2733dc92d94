/* The brief names of a table's routines. Only the screen wants them, so each is made when first asked for. */
#ifndef PTUI_SRC_ANALYSIS_CATALOG_RIVALS_H
#define PTUI_SRC_ANALYSIS_CATALOG_RIVALS_H

#include "ptui/analysis/catalog/routine.h"

NEVER_NULL struct rivals *rivals_create(void);

/* Any thread may ask, always with the same routines. The answer lives as long as `rivals`. */
NEVER_NULL const struct brief_routine *rivals_brief(struct rivals *rivals, const struct routine *routines,
                                                    size_t count, uint32_t index);
void rivals_free(struct rivals *rivals);

#endif
