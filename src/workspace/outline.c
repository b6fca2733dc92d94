#include "ptui/workspace/outline.h"

#include "ptui/base/hash.h"
#include "ptui/base/idmap.h"
#include "ptui/base/text.h"

/* An interpreter's dispatch loop can have hundreds, which would bury its children. */
enum { LOOPS_LISTED = 4 };

struct outline {
    struct tree *tree;
    const struct result *result; /* held by the tree */
    struct tree_shape shape;
    struct idmap opened; /* by key: 1 open, 0 closed */
    tree_keys revealed;  /* the way to the last match */
    char *searched;
    size_t match_count;
};

struct outline *outline_create(void)
{
    return memory_zeroed(1, sizeof(struct outline));
}

static void keep_revealed_open(struct outline *outline)
{
    for (size_t i = 0; i + 1 < outline->revealed.count; i++)
        idmap_set(&outline->opened, outline->revealed.items[i], true);
    outline->revealed.count = 0;
}

static void forget_search(struct outline *outline)
{
    free(outline->searched);
    outline->searched = NULL;
}

bool outline_show(struct outline *outline, struct result *result, struct tree_shape shape,
                  const struct task *task)
{
    if (outline->tree && outline->result == result && outline->shape.root == shape.root &&
        outline->shape.callers == shape.callers && outline->shape.unfolded == shape.unfolded)
        return true;
    keep_revealed_open(outline);
    forget_search(outline);
    tree_free(outline->tree);
    outline->tree = tree_create(result, shape, task);
    outline->result = result;
    outline->shape = shape;
    return outline->tree != NULL;
}

void outline_set_open(struct outline *outline, uint64_t key, bool open)
{
    keep_revealed_open(outline);
    idmap_set(&outline->opened, key, open);
}

static bool is_open(const struct outline *outline, const struct tree_visit *visit)
{
    if (!visit->has_children)
        return false;
    if (visit->depth + 1 < outline->revealed.count && outline->revealed.items[visit->depth] == visit->key)
        return true;
    const uint32_t state = idmap_get(&outline->opened, visit->key);
    return state == NONE ? visit->depth == 0 : state != 0;
}

struct opening {
    struct outline *outline;
    uint64_t last;  /* the start, then the path's end so far */
    uint32_t depth; /* of that; NONE until the start is met */
    bool ended;
};

static enum tree_step follow_hot_path(void *context, const struct tree_visit *visit)
{
    struct opening *path = context;
    if (path->depth == NONE && visit->key != path->last)
        return is_open(path->outline, visit) ? TREE_DESCEND : TREE_PASS;
    path->ended |= path->depth != NONE && visit->depth != path->depth + 1;
    if (path->ended)
        return TREE_PASS;
    path->last = visit->key;
    path->depth = visit->depth;
    idmap_set(&path->outline->opened, visit->key, true);
    return TREE_DESCEND;
}

uint64_t outline_open_hot_path(struct outline *outline, uint64_t key, const struct task *task)
{
    keep_revealed_open(outline);
    struct opening path = {outline, key, NONE, false};
    tree_walk(outline->tree, (struct tree_visitor){follow_hot_path, NULL, &path}, task);
    return path.last;
}

size_t outline_reveal(struct outline *outline, const char *text, int64_t *rank, uint64_t *key,
                      const struct task *task)
{
    outline->revealed.count = 0;
    if (!*text)
        return 0;
    if (!text_equal(outline->searched, text)) {
        forget_search(outline);
        outline->match_count = tree_search(outline->tree, text, task);
        if (task_cancelled(task))
            return 0;
        outline->searched = memory_copy_text(text);
    }
    const int64_t count = (int64_t)outline->match_count;
    if (count) {
        *rank = (*rank % count + count) % count;
        tree_way_to_match(outline->tree, (size_t)*rank, &outline->revealed);
        *key = vec_last(&outline->revealed);
    }
    return outline->match_count;
}

struct flattening {
    const struct outline *outline;
    struct outline_rows rows;
};

static void add_loop_rows(struct outline_rows *rows, const struct tree_visit *visit)
{
    const size_t listed = visit->loop_count < LOOPS_LISTED ? visit->loop_count : LOOPS_LISTED;
    for (size_t i = 0; i < listed; i++) {
        const struct tree_loop *loop = &visit->loops[i];
        vec_push(&rows->rows,
                 (struct outline_row){.node = visit->node,
                                      .depth = visit->depth + 1,
                                      .key = hash_number(visit->key + i),
                                      .figures = loop->figures,
                                      .is_loop = true,
                                      .loop_depth = loop->depth,
                                      .via = (uint32_t)rows->via.count,
                                      .via_count = (uint32_t)loop->via_count,
                                      .lighter_loops =
                                          i + 1 == listed ? (uint32_t)(visit->loop_count - listed) : 0});
        for (size_t step = 0; step < loop->via_count; step++)
            vec_push(&rows->via, loop->via[step]);
    }
}

static enum tree_step add_row(void *context, const struct tree_visit *visit)
{
    struct flattening *flattening = context;
    const bool open = is_open(flattening->outline, visit);
    vec_push(&flattening->rows.rows, (struct outline_row){.node = visit->node,
                                                          .depth = visit->depth,
                                                          .key = visit->key,
                                                          .figures = visit->figures,
                                                          .has_children = visit->has_children,
                                                          .open = open,
                                                          .repeats = visit->repeats || visit->loop_count});
    if (open || !visit->has_children)
        add_loop_rows(&flattening->rows, visit);
    return open ? TREE_DESCEND : TREE_PASS;
}

struct outline_rows outline_flatten(struct outline *outline, const struct task *task)
{
    struct flattening flattening = {.outline = outline};
    tree_walk(outline->tree, (struct tree_visitor){add_row, NULL, &flattening}, task);
    return flattening.rows;
}

void outline_rows_free(struct outline_rows *rows)
{
    vec_free(&rows->rows);
    vec_free(&rows->via);
}

void outline_free(struct outline *outline)
{
    if (!outline)
        return;
    tree_free(outline->tree);
    idmap_free(&outline->opened);
    vec_free(&outline->revealed);
    free(outline->searched);
    free(outline);
}
