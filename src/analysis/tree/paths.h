/* Turning one stack into its path in a tree: the cycle-collapsing rule. */
#ifndef PTUI_SRC_ANALYSIS_TREE_PATHS_H
#define PTUI_SRC_ANALYSIS_TREE_PATHS_H

#include "analysis/engine/scan.h"
#include "ptui/analysis/tree/tree.h"

/* One turn of a dropped loop. */
struct lap {
    uint32_t position;      /* of the node on the path that it returned to */
    uint32_t start, length; /* in `via`: that node, then the rest of the loop */
};

struct path_tracer {
    const struct result *result;
    struct tree_shape shape;
    struct sighting *sightings; /* by node */
    uint64_t stamp;

    index_vec path;       /* from the tree's root */
    bool root_is_leaf;    /* of the sample's stack */
    VEC(struct lap) laps; /* by position */
    index_vec via;
};

/* Begins a tracer, which path_tracer_free must end. */
void path_tracer_init(struct path_tracer *tracer, const struct result *result, struct tree_shape shape);

/* Begins a scan of the samples that may pass through the root. */
void path_scan_begin(struct scan *scan, const struct result *result, struct tree_shape shape,
                     const struct task *task);

/* Sets the path and laps of the scan's sample. False if it does not pass through the root. */
bool path_trace(struct path_tracer *tracer, const struct scan *scan);

void path_tracer_free(struct path_tracer *tracer);

/* Whether a sample is flat of `node` on its path. Among callers that holds all along, if the root was the
 * leaf. */
static inline bool path_is_flat(const struct result *result, struct tree_shape shape, uint32_t node,
                                bool root_is_leaf, bool ends_here)
{
    return shape.callers ? root_is_leaf && node != result->all_node : ends_here;
}

#endif
