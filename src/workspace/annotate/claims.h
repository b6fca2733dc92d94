/* Holding what a profile says of its functions against a file that might be their source. */
#ifndef PTUI_SRC_WORKSPACE_ANNOTATE_CLAIMS_H
#define PTUI_SRC_WORKSPACE_ANNOTATE_CLAIMS_H

#include "ptui/analysis/catalog/file_lines.h"
#include "ptui/source/fit.h"

/* How many functions, or files, must seem to have changed for the whole to have. */
enum { LEAST_WITNESSES = 2 };

/* Sets `out` to the word that the routine's definition has, or "". */
void claims_set_identifier(struct buffer *out, const struct routine *routine);

/* Checks that the routine can have run these lines of the file. If not, adds why to `evidence`. */
enum misfit claims_check_function(const struct source_file *file, const struct routine *routine,
                                  const int32_t *lines, size_t count, struct buffer *evidence);

/* Whether the file's functions together show that it is another version. Likewise. */
bool claims_refute_file(const struct source_file *file, struct seen_file seen, struct buffer *evidence);

#endif
