/* Turning one stack into its path in a tree: the cycle-collapsing rule. */
#ifndef PTUI_SRC_ANALYSIS_PATHS_H
#define PTUI_SRC_ANALYSIS_PATHS_H

#include "engine.h"
#include "ptui/analysis/tree.h"

/* One turn of a dropped loop. */
struct lap {
    uint32_t position;      /* of the node on the path that it returned to */
    uint32_t start, length; /* in `via`: that node, then the rest of the loop */
};

struct path_tracer {
    const struct analysis *analysis;
    struct tree_shape shape;
    struct sighting *sightings; /* by node */
    uint64_t stamp;

    index_vec path;       /* from the tree's root */
    bool root_is_leaf;    /* of the sample's stack */
    VEC(struct lap) laps; /* by position */
    index_vec via;
};

void path_tracer_init(struct path_tracer *tracer, const struct analysis *analysis, struct tree_shape shape);

/* Begins a scan of the samples that may pass through the root. */
void path_scan_begin(const struct path_tracer *tracer, struct scan *scan, const struct task *task);

/* Sets the path and laps of the scan's sample. False if it does not pass through the root. */
bool path_trace(struct path_tracer *tracer, const struct scan *scan);

void path_tracer_free(struct path_tracer *tracer);

#endif
