/* Turning one stack into its path in a tree: the cycle-collapsing rule. */
#ifndef PTUI_SRC_ANALYSIS_ENGINE_PATHS_H
#define PTUI_SRC_ANALYSIS_ENGINE_PATHS_H

#include "ptui/analysis/query/shape.h"
#include "scan.h"

/* Turns of a dropped loop, one after the other. */
struct lap {
    uint32_t position;      /* of the node on the path that it returned to */
    uint32_t start, length; /* in `via`: that node, then the rest of the loop */
    uint32_t turns;
};

struct path_tracer {
    const struct result *result;
    struct tree_shape shape;
    struct sighting *sightings; /* by node */
    uint32_t stamp;
    bool keeps_laps; /* for the caller to set */

    index_vec path;       /* from the tree's root */
    bool root_is_leaf;    /* of the sample's stack; only among callers */
    VEC(struct lap) laps; /* by position */
    index_vec via;
    index_vec before; /* for path_shared */
};

/* Begins a tracer, which path_tracer_free must end. */
void path_tracer_init(struct path_tracer *tracer, const struct result *result, struct tree_shape shape);

/* Sets the path and laps of the scan's sample. False if it does not pass through the root. */
bool path_trace(struct path_tracer *tracer, const struct scan *scan);

/* Returns how many steps the path has in common with the one of the last call. */
uint32_t path_shared(struct path_tracer *tracer);

/* Traces any sample of the result that `scan` is of, and moves the scan there. */
static inline bool path_trace_sample(struct path_tracer *tracer, struct scan *scan, uint32_t sample)
{
    scan_move(scan, sample);
    scan_expand(scan);
    return path_trace(tracer, scan);
}

/* Begins a scan whose stacks are those of trees. If `nodes` is not NULL, it is narrowed to those that are
 * marked. */
void path_scan_begin(struct scan *scan, const struct result *result, const bool *nodes,
                     const struct task *task);

void path_tracer_free(struct path_tracer *tracer);

#endif
