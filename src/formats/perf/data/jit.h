/* Names for code that a runtime compiled, from the jitdump files that it mapped to tell perf of them. */
#ifndef PTUI_SRC_FORMATS_PERF_DATA_JIT_H
#define PTUI_SRC_FORMATS_PERF_DATA_JIT_H

#include "processes.h"
#include "ptui/profile/builder.h"
#include "ptui/symbols/binaries.h"

/* What the arguments point to must outlive it. */
NEVER_NULL struct perf_jit *perf_jit_create(struct builder *builder, struct perf_processes *processes,
                                            const struct symbolize_options *options);

/* Moves on to a sample of that process and time. */
void perf_jit_turn_to(struct perf_jit *jit, uint32_t pid, uint64_t time);

/* Returns the location of a user's address in that sample; NONE unless the code there is known by now. */
uint32_t perf_jit_location(struct perf_jit *jit, uint64_t address);

/* Names the code whose dump could not be followed in time, and notes what was wrong with any dump. */
void perf_jit_finish(struct perf_jit *jit);

void perf_jit_free(struct perf_jit *jit);

#endif
