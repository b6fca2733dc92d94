/* What go test -bench prints, plain or with -json, among any other lines. */
#ifndef PTUI_FORMATS_GO_BENCHMARK_LOG_H
#define PTUI_FORMATS_GO_BENCHMARK_LOG_H

#include "ptui/base/error.h"
#include "ptui/profile/work.h"

/* One line of results. With -count, several have one name. */
struct benchmark_result {
    uint32_t name; /* in `names` */
    int64_t iterations;
    double costs[OP_COST_COUNT]; /* 0 where none was printed */
};

struct benchmark_log {
    struct intern names; /* without the number of CPUs, if that is the same in all */
    VEC(struct benchmark_result) results;
};

/* Reads a file, or standard input for "-", into a zeroed log that must be freed even on failure. Fails, with
 * the cause but not the file's name, unless there is a result. */
bool benchmark_log_read(struct benchmark_log *log, const char *path, struct error *error);

/* Returns whether benchmark_log_read would succeed. */
bool benchmark_log_has_results(const char *path);

void benchmark_log_free(struct benchmark_log *log);

/* Returns the length of the function's name at the start of `text`, as BenchmarkParse; 0 if there is none. */
size_t benchmark_function_length(const char *text);

#endif
