/* A tree as far as the user has opened it. What is open is remembered by name, so it survives a new
 * query. An outline serves one thread at a time; its rows are a copy for another. */
#ifndef PTUI_WORKSPACE_OUTLINE_H
#define PTUI_WORKSPACE_OUTLINE_H

#include "ptui/analysis/tree/tree.h"

struct outline_row {
    uint32_t node, depth;
    uint64_t key;
    struct figures figures;
    bool has_children, open, repeats;
    bool is_loop; /* of the branch `node`, one level up */
    uint32_t loop_depth;
    uint32_t via, via_count; /* a loop's nodes, in the rows' `via` */
    uint32_t lighter_loops;  /* that are not listed */
};

struct outline_rows {
    VEC(struct outline_row) rows;
    index_vec via;
};

struct outline;

/* Returns an outline without a tree. outline_show must succeed before it is used. */
struct outline *outline_create(void);

/* Chooses the tree. False if the task was cancelled. */
bool outline_show(struct outline *outline, struct result *result, struct tree_shape shape,
                  const struct task *task);

/* Opens or closes the branch with that key. */
void outline_set_open(struct outline *outline, uint64_t key, bool open);

/* Opens the heaviest child of `key`, and its heaviest, while they lead on. Returns the last one's key. */
uint64_t outline_open_hot_path(struct outline *outline, uint64_t key, const struct task *task);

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
