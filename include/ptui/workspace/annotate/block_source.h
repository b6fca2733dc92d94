/* The source of one block of a listing, and how far it can be trusted. */
#ifndef PTUI_WORKSPACE_ANNOTATE_BLOCK_SOURCE_H
#define PTUI_WORKSPACE_ANNOTATE_BLOCK_SOURCE_H

#include "ptui/analysis/views/listing.h"
#include "ptui/source/diff.h"
#include "ptui/source/finder.h"

struct block_source {
    struct source_lookup lookup;
    const struct source_file *file; /* the lookup's, unless it is stale: figures may stand beside no other */
    const struct source_diff *diff; /* of the base's text with that; or NULL */
    int32_t start_line;             /* of the function, by the profile or else by the text; or 0 */
    struct buffer warning; /* why the text may not be what was profiled; empty if there is no reason */
    bool stale;            /* the file has evidently changed */
    bool lacks_calls;      /* the profile does not say on which lines the function's calls are */
};

/* Finds the block's file, and checks it against the lines that have samples. */
struct block_source block_source_open(struct source_finder *finder, const struct listing *listing,
                                      const struct listed_block *block);

/* The same, without a warning, for one line of a function that the listing need not have. */
struct block_source block_source_open_line(struct source_finder *finder, const struct listing *listing,
                                           const struct routine *routine, int32_t line, bool is_of_base);

/* The same for a file that only a binary names: `recorded` as it does, and `file` trimmed and tidied. */
struct block_source block_source_open_file(struct source_finder *finder, const struct listing *listing,
                                           const char *recorded, const char *file);

/* Frees the lookup and the warning. */
void block_source_free(struct block_source *source);

#endif
