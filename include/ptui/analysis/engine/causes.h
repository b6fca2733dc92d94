/* A cost split by what it was for: under --mine the work that was charged to a function, and in a profile of
 * waiting what was waited for. */
#ifndef PTUI_ANALYSIS_ENGINE_CAUSES_H
#define PTUI_ANALYSIS_ENGINE_CAUSES_H

#include "ptui/analysis/engine/result.h"
#include "ptui/runtimes/names.h"
#include "ptui/runtimes/waits.h"

struct cause_row {
    uint32_t node;
    const struct category *category;

    /* Its flat is what the function did itself: under --mine the flat that it was charged, and in a profile
     * of waiting the waits or unlocks that it began. Only such a profile has a cum beyond that. */
    struct figures figures;
};

struct cause_run {
    const struct cause_row *rows; /* heaviest first */
    size_t count;
};

/* Returns the causes of a node, or of the whole profile for [all]. None unless the result is with --mine
 * or of waiting. */
struct cause_run result_causes(const struct result *result, uint32_t node);

/* Returns the flats of the node's causes, added up. */
int64_t result_began(const struct result *result, uint32_t node);

/* Returns the nodes that began any, heaviest first, for the caller to free. */
index_vec result_beginners(const struct result *result);

/* Whether the node waits or unlocks on behalf of its caller, as sync.(*Mutex).Lock does. */
bool result_is_plumbing(const struct result *result, uint32_t node);

#endif
