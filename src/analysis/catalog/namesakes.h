/* Functions that share a name: which routines are one function, and what tells the others apart. */
#ifndef PTUI_SRC_ANALYSIS_CATALOG_NAMESAKES_H
#define PTUI_SRC_ANALYSIS_CATALOG_NAMESAKES_H

#include "table.h"

/* Sets the `binary` and `distinction` of each routine whose name several functions have. */
void namesakes_part(struct routine_table *table);

/* Whether a routine is the function of its name that had `key` for its `binary`, perhaps in another table.
 * A name that was only one function's has no key, and stands for all. */
bool namesakes_key_fits(const struct routine *routine, const char *key);

#endif
