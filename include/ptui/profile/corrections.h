/* For a file that has calls but no stacks. Its stacks are made up so that every flat, cum and call comes out
 * as the file says. Only where calls form a cycle can that fail, and these are then the differences. */
#ifndef PTUI_PROFILE_CORRECTIONS_H
#define PTUI_PROFILE_CORRECTIONS_H

#include "ptui/base/vec.h"

/* The comment by which such a profile is known, also once it is merged or saved. */
#define ESTIMATED_COMMENT "# Stacks are estimated from the calls between functions."

#define NOTE_ID_ESTIMATED "estimated"

struct call_correction {
    uint32_t caller, callee; /* locations. Without a caller, it is of the callee's cum. */
    uint32_t metric;
    int64_t value;
};

struct call_corrections {
    VEC(struct call_correction) list;
};

#endif
