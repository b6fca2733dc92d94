/* Which of a subject's functions each of its base's has become, though built elsewhere or moved. */
#ifndef PTUI_SRC_ANALYSIS_CATALOG_COUNTERPARTS_H
#define PTUI_SRC_ANALYSIS_CATALOG_COUNTERPARTS_H

#include "members.h"
#include "ptui/base/idmap.h"

struct sided_file {
    const char *path;
    const char *in_subject; /* the path of its counterpart, or else its own */
    bool is_on[SIDES];
};

struct counterparts {
    struct idmap indexes; /* by a path's address */
    VEC(struct sided_file) files;
};

/* Pairs the files of the table's two profiles. */
struct counterparts counterparts_find(const struct routine_table *table);

/* Returns the subject's name for a file of either side. */
const char *counterparts_file(const struct counterparts *counterparts, const char *path);

/* Gives each member of the base the file and line that its function has in the subject. */
void counterparts_apply(const struct counterparts *counterparts, member_vec *members);

void counterparts_free(struct counterparts *counterparts);

#endif
