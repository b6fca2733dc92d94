/* Which binary each mapping is of, and what its row is called. */
#ifndef PTUI_SRC_ANALYSIS_CATALOG_BINARY_ROWS_H
#define PTUI_SRC_ANALYSIS_CATALOG_BINARY_ROWS_H

#include "table.h"

/* Fills in the `binaries` of the table's frames, for a subject and a base that may be NULL. */
void binary_rows_assign(struct routine_table *table, const struct profile *subject,
                        const struct profile *base);

#endif
