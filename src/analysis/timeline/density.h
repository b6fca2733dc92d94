/* A timeline on a fine grid, for finding the window in which something is unusually dense. */
#ifndef PTUI_SRC_ANALYSIS_TIMELINE_DENSITY_H
#define PTUI_SRC_ANALYSIS_TIMELINE_DENSITY_H

#include "store.h"

enum { DENSITY_CELLS = 1024 };

/* Values by cell. */
struct density_row {
    double cells[DENSITY_CELLS + 2];
    double total;
    uint32_t id, depth; /* a node and its least distance from a root, or a lane */
    bool is_own;        /* the node is the user's code */
};

struct density {
    struct time_interval window;
    struct density_row all;
    struct density_row exposure;          /* the share of each cell that was recorded */
    VEC(struct density_row) nodes, lanes; /* only those that are neither tiny nor nearly all */
    double grain;                         /* the value of one independent sample */
};

/* Returns the grid over the query's range. It is incomplete if the task was cancelled. */
NEVER_NULL struct density *density_create(const struct timeline *timeline, const struct task *task);

void density_free(struct density *density);

struct cell_run {
    size_t first, end;
    double excess;
};

/* Returns the run in which `row` most exceeds `factor` times `base`. Its excess is 0 if there is none. */
struct cell_run density_best_run(const struct density_row *row, const struct density_row *base,
                                 double factor);

double density_sum(const struct density_row *row, struct cell_run run);

/* Sets the run's cells to 0, and takes them from the total. */
void density_clear(struct density_row *row, struct cell_run run);

struct time_interval density_interval(const struct density *density, struct cell_run run);

/* Returns the cells that lie wholly within the interval. */
struct cell_run density_cells_of(const struct density *density, struct time_interval interval);

#endif
