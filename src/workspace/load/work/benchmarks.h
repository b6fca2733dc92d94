/* A profile's work, from what go test -bench printed for each of its sources. */
#ifndef PTUI_SRC_WORKSPACE_LOAD_WORK_BENCHMARKS_H
#define PTUI_SRC_WORKSPACE_LOAD_WORK_BENCHMARKS_H

#include "rounds.h"

/* Lists the benchmarks and functions of the runs in the work of `sum`, whose stacks these are, and says which
 * each sample belongs to. Runs without results are passed over. */
void benchmarks_list(struct profile *sum, const struct benchmark_stacks *stacks, struct benchmark_run *runs,
                     size_t count);

/* Once the runs are counted, gives each benchmark its operations and costs, and each source its shares. */
void benchmarks_add_up(struct work *work, const struct benchmark_run *runs, size_t count);

#endif
