/* Where each line of a base profile is in the subject. Listings and rows by line both ask here. */
#ifndef PTUI_SRC_ANALYSIS_CATALOG_ALIGNMENT_H
#define PTUI_SRC_ANALYSIS_CATALOG_ALIGNMENT_H

#include "ptui/analysis/catalog/lining.h"
#include "ptui/base/idmap.h"
#include "table.h"

/* Returns a number that the routines of one function share. */
uint64_t function_key(const struct routine *routine);

/* One pass over a table's lines. Without a base it changes nothing. */
struct aligner {
    const struct routine_table *table;
    const struct alignment *alignment; /* the table's, or NULL */
    struct idmap indexes;
    VEC(struct lining) linings;
};

struct aligned_line {
    uint32_t routine;
    int32_t line;         /* 0 if it was deleted */
    int32_t deleted_line; /* then the base's; else 0 */
    bool has_moved;       /* as the function's lining says */
};

/* The first call for a table builds its alignment, which may take a pass over all stacks. */
struct aligner aligner_begin(struct routine_table *table);

/* Returns the routine in whose source this one is shown: for one of the base, the subject's of that name,
 * which may have been built in another directory. */
uint32_t aligner_counterpart(const struct aligner *aligner, uint32_t routine);

/* Both may read and compare the function's source. */
struct lining aligner_lining(struct aligner *aligner, uint32_t routine);
struct aligned_line aligner_place(struct aligner *aligner, uint32_t routine, int32_t line);

/* Whether a routine of the subject starts in the file and on the line where one of the base would now. */
bool aligner_same_place(const struct aligner *aligner, uint32_t of_base, uint32_t of_subject);

void aligner_end(struct aligner *aligner);

/* NULL passes. */
void alignment_free(struct alignment *alignment);

#endif
