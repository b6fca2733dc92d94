/* The callers of samples that were recorded with --call-graph dwarf, and the one that -g skips on AArch64. */
#ifndef PTUI_SRC_FORMATS_PERF_DATA_UNWIND_H
#define PTUI_SRC_FORMATS_PERF_DATA_UNWIND_H

#include "processes.h"
#include "ptui/symbols/symbolize.h"
#include "sample.h"

/* Why a stack lacks its outer callers. */
enum perf_cut {
    PERF_CUT_NO_FRAME_POINTER,
    PERF_CUT_KERNEL_LIMIT,
    PERF_CUT_OWN_LIMIT,
    PERF_CUT_BRANCH_LIMIT,
    PERF_CUT_OFF_CPU_LIMIT,
    PERF_CUT_SHORT_COPY, /* this and the rest are of --call-graph dwarf */
    PERF_CUT_LONGEST_COPY,
    PERF_CUT_OTHER_STACK,
    PERF_CUT_NO_BINARY,
    PERF_CUT_NO_RULE,
    PERF_CUT_OTHER_MACHINE,
    PERF_CUT_COUNT,
};

/* Whether the sample has a copy of a user's registers and stack, rather than a chain of the user's calls. */
bool perf_unwind_applies(const struct perf_sample_record *sample);

/* It finds binaries by `options`, and on its own, so that several recordings can be read side by side.
 * What the arguments point to must outlive it. */
NEVER_NULL struct perf_unwind *perf_unwind_create(struct perf_processes *processes,
                                                  const struct symbolize_options *options,
                                                  const struct task *task);

/* Valid until the next sample. */
struct perf_unwound {
    const uint64_t *addresses; /* the thread's pc, then one inside each caller's call */
    size_t count;
    enum perf_cut cut; /* PERF_CUT_COUNT if the stack is whole */
};

/* Walks the stack of a sample to which perf_unwind_applies. Where that stops short, `user_chain`,
 * which may be empty, is what frame pointers gave: the pc, then return addresses. */
struct perf_unwound perf_unwind_sample(struct perf_unwind *unwind, const struct perf_sample_record *sample,
                                       struct cursor user_chain);

/* Returns where the function at the user's `pc` will return to, if that is still in the sample's link
 * register; else 0. */
uint64_t perf_unwind_link(struct perf_unwind *unwind, const struct perf_sample_record *sample, uint64_t pc);

/* Judges the binaries that no build id vouched for again, once the profile has all its samples and ids.
 * Returns, by mapping, which were used but are another build; or NULL if none. The caller frees it. */
bool *perf_unwind_find_refuted(const struct perf_unwind *unwind);

void perf_unwind_free(struct perf_unwind *unwind);

#endif
