/* The source of one block of a listing, and how far it can be trusted. */
#ifndef PTUI_WORKSPACE_ANNOTATE_BLOCK_SOURCE_H
#define PTUI_WORKSPACE_ANNOTATE_BLOCK_SOURCE_H

#include "ptui/analysis/views/listing.h"
#include "ptui/source/finder.h"

struct block_source {
    struct source_lookup lookup;
    struct buffer warning; /* why the text may not be what was profiled; empty if there is no reason */
    bool stale;            /* the file has evidently changed */
    bool lacks_calls;      /* the profile does not say on which lines the function's calls are */
};

/* Finds the block's file, and checks it against the lines that have samples. */
struct block_source block_source_open(struct source_finder *finder, const struct listing *listing,
                                      const struct listed_block *block);

/* Frees the lookup and the warning. */
void block_source_free(struct block_source *source);

#endif
