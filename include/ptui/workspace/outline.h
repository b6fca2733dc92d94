/* A tree as far as the user has opened it. What is open is remembered by name, so it survives a new
 * query. An outline serves one thread at a time; its rows are a copy for another. */
#ifndef PTUI_WORKSPACE_OUTLINE_H
#define PTUI_WORKSPACE_OUTLINE_H

#include "ptui/analysis/tree/onward.h"

struct outline_row {
    uint32_t node, depth;
    uint64_t key;
    struct figures figures;
    bool has_children, open, repeats;
    bool is_chain;    /* several wrappers, folded; the node, the key and the figures are the first one's */
    bool heads_chain; /* the first of wrappers that could be folded */
    bool is_loop;     /* of the branch `node`, one level up */
    uint32_t loop_depth;
    uint32_t via, via_count; /* a loop's or a chain's nodes, in the rows' `via` */
    uint32_t lighter_loops;  /* that are not listed */
};

struct outline_rows {
    VEC(struct outline_row) rows;
    index_vec via;
};

struct outline;

/* Whether the node is a function of the user's own code. */
bool outline_is_users(const struct result *result, uint32_t node);

/* Returns an outline without a tree. outline_show must succeed before it is used. */
struct outline *outline_create(void);

/* Chooses the tree. False if the task was cancelled. */
bool outline_show(struct outline *outline, struct result *result, struct tree_shape shape,
                  const struct task *task);

/* Opens or closes the branch with that key. */
void outline_set_open(struct outline *outline, uint64_t key, bool open);

/* Folds the chain of wrappers that starts at `key` into one row, or gives each its own. */
void outline_set_folded(struct outline *outline, uint64_t key, bool folded, const struct task *task);

/* Keeps the branch with that key out of any chain. */
void outline_keep_apart(struct outline *outline, uint64_t key);

/* The same for every branch of that node, until the tree changes. NONE keeps none. */
void outline_keep_node_apart(struct outline *outline, uint32_t node);

/* Opens the way that most of the root's cost takes, except for rows that were closed. */
void outline_open_main_path(struct outline *outline, const struct task *task);

/* Opens the heaviest child of `*key`, and its heaviest, while they stand out, and sets `*key` to the last.
 * From where it last stopped it goes on regardless. */
struct tree_descent outline_open_hot_path(struct outline *outline, uint64_t *key, const struct task *task);

/* Opens the way to a branch that contains `text`, and sets `*key` to it. `*rank` counts from the
 * heaviest and wraps round. The way closes again at the next search, unless something else is opened
 * first. Returns the number of matches. */
size_t outline_reveal(struct outline *outline, const char *text, int64_t *rank, uint64_t *key,
                      const struct task *task);

/* Returns the rows that are visible, for the caller to free. */
struct outline_rows outline_flatten(struct outline *outline, const struct task *task);

/* Frees what outline_flatten returned. */
void outline_rows_free(struct outline_rows *rows);

/* Frees the outline and its tree. NULL is ignored. */
void outline_free(struct outline *outline);

#endif
