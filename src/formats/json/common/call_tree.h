/* Turning a tree of calls, whose frames are given by name, into a profile's stacks. */
#ifndef PTUI_SRC_FORMATS_JSON_COMMON_CALL_TREE_H
#define PTUI_SRC_FORMATS_JSON_COMMON_CALL_TREE_H

#include "ptui/base/buffer.h"
#include "ptui/base/idmap.h"
#include "ptui/io/stream.h"
#include "ptui/profile/builder.h"

/* A function as a file gives it. Lines and columns count from 1, and are 0 if unknown. */
struct call_site {
    uint32_t name, url; /* text */
    int32_t line, column;
};

/* What a site's line is. */
enum site_line {
    SITE_RUNNING,
    SITE_NEAR_START, /* the least such line of a name is where its function starts */
    SITE_START,      /* so a name with another is another function */
};

struct call {
    uint32_t parent;   /* or NONE */
    uint32_t location; /* as a caller; NONE leaves it out of the stacks */
};

/* Zeroed but for `builder`, it is ready. */
struct call_tree {
    struct builder *builder;
    VEC(struct call) calls;
    struct idmap anonymous; /* by name: the first function to get it */
    struct buffer name, path;
    bool sums_samples; /* equal ones become one */
};

/* Returns a line or column that is `number`, or 0 if it cannot be one. */
static inline int32_t call_position(long double number)
{
    return number >= 1 && number <= INT32_MAX ? (int32_t)number : 0;
}

/* Whether a function that a file calls `name` has no name of its own. */
bool call_is_anonymous(const char *name);

/* Returns the site's function. One without a name is called after where it is. */
uint32_t call_tree_function(struct call_tree *tree, struct call_site site, enum site_line line);

/* Returns the location of a line in a function, adding it if it is new. */
uint32_t call_tree_location(struct call_tree *tree, uint32_t function, int32_t line);

/* Adds the sample, whose stack is what the builder's holds, then `call`, which may be NONE, and its callers.
 * Returns it; or NONE, with the error set, past `most_frames` in all. */
uint32_t call_tree_add_sample(struct call_tree *tree, uint32_t call, struct builder_sample sample,
                              uint64_t most_frames, struct error *error);

void call_tree_free(struct call_tree *tree);

#endif
