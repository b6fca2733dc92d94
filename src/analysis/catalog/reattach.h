/* Where cut stacks belong, as far as the complete ones agree. */
#ifndef PTUI_SRC_ANALYSIS_CATALOG_REATTACH_H
#define PTUI_SRC_ANALYSIS_CATALOG_REATTACH_H

#include "ptui/base/task.h"
#include "ptui/profile/profile.h"

struct inferred_frame {
    uint32_t frame; /* of the profile */
    bool exact;     /* every complete path has this very line; otherwise only the function is certain */
};

struct reattachment {
    uint32_t *run_of;                  /* by sample; NONE for one that is not cut. NULL if none is */
    index_vec run_starts;              /* by run, and one past the end */
    VEC(struct inferred_frame) frames; /* of each run, innermost first; none where the paths share nothing */
};

/* Finds, for each cut stack, the callers that all complete paths to its kept frames begin with. Only stacks
 * with its labels count, sizes and times aside. */
struct reattachment reattach_plan(const struct profile *profile, const struct task *task);

void reattachment_free(struct reattachment *reattachment);

#endif
