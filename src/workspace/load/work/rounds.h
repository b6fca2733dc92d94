/* How many iterations a profile holds, which for a loop over b.N is more than go test prints. */
#ifndef PTUI_SRC_WORKSPACE_LOAD_WORK_ROUNDS_H
#define PTUI_SRC_WORKSPACE_LOAD_WORK_ROUNDS_H

#include "ptui/formats/go/benchmark_log.h"
#include "stacks.h"

/* One source, and what its go test printed. */
struct benchmark_run {
    const char *log_name;
    struct benchmark_log log;
    uint32_t *benchmark_of; /* by the log's name: the work's benchmark */
    double *ops;            /* by result, once they are counted */
};

/* Sets the run's `ops`, and notes on `sum` what is doubtful about them. `stacks` are those of the run's own
 * profile if `are_own`, else those of the sum, which is all that is left of a pipe or a URL. */
void rounds_count(struct benchmark_run *run, const struct benchmark_stacks *stacks, bool are_own,
                  struct profile *sum);

#endif
