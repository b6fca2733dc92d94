/* Choosing the profiler. */
#ifndef PTUI_RECORD_TABLE_H
#define PTUI_RECORD_TABLE_H

#include "record/common/take.h"

/* As record_check. */
bool recorders_check(const struct record_options *options, struct error *error);

/* Records with the first profiler that fits the program and is to be had. `take`, which comes from
 * take_create, then holds the result. */
bool recorders_run(struct take *take, struct error *error);

#endif
