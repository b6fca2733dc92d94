#ifndef PTUI_SRC_ANALYSIS_ENGINE_INDEXING_H
#define PTUI_SRC_ANALYSIS_ENGINE_INDEXING_H

#include "ptui/analysis/engine/result.h"

/* As result_build_index, with blocks of so many samples. */
void indexing_run(const struct result *result, uint32_t block_size, const struct task *task);

#endif
