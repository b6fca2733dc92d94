/* What is there before a recording starts, as /proc tells it. */
#ifndef PTUI_RECORD_SAMPLER_EXISTING_H
#define PTUI_RECORD_SAMPLER_EXISTING_H

#include "counters.h"
#include "record/common/take.h"

/* Returns the threads of a process, for the caller to free. */
index_vec existing_threads(int64_t pid);

/* Adds the record of the kernel's code. */
void existing_kernel(byte_vec *out);

/* Adds the records of the take's process: its threads' names and its code. `binary_path` gains the places
 * that have its files, if it is in a container or they have been replaced. */
void existing_process(struct take *take, const index_vec *threads, byte_vec *out, struct buffer *binary_path);

#endif
