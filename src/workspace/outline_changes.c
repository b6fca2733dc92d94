/* Opening, closing, folding and searching an outline. */
#include "outline_state.h"
#include "ptui/base/text.h"

/* The part of where they began that the hot path and the main path must keep. */
static const double hot_share = 0.1, main_share = 0.5;

struct outline *outline_create(void)
{
    return memory_zeroed(1, sizeof(struct outline));
}

static void keep_revealed_open(struct outline *outline)
{
    for (size_t i = 0; i + 1 < outline->revealed.count; i++)
        idmap_set(&outline->opened, outline->revealed.items[i], true);
    for (size_t i = 0; i < outline->revealed_apart.count; i++)
        outline_keep_apart(outline, outline->revealed_apart.items[i]);
    outline->revealed_apart.count = 0;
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
    outline->node_apart = NONE;
    return outline->tree != NULL;
}

void outline_set_open(struct outline *outline, uint64_t key, bool open)
{
    keep_revealed_open(outline);
    idmap_set(&outline->opened, key, open);
}

void outline_keep_apart(struct outline *outline, uint64_t key)
{
    idmap_set(&outline->apart, key, true);
}

/* A walk over the visible branches, which does something at some of them. */
struct errand {
    struct outline *outline;
    void (*visit)(struct errand *errand, const struct tree_visit *visit, struct outline_level level);
    const struct task *task;
    outline_levels levels;
    uint64_t key;
    bool folds;
    struct descent_rule rule;
    struct tree_descent descent;
    tree_keys path;
};

static enum tree_step take_step(void *context, const struct tree_visit *visit)
{
    struct errand *errand = context;
    const struct outline_level level = outline_enter(errand->outline, &errand->levels, visit);
    errand->visit(errand, visit, level);
    return level.open && !errand->path.count ? TREE_DESCEND : TREE_PASS;
}

static void run_errand(struct errand *errand)
{
    tree_walk(errand->outline->tree, (struct tree_visitor){take_step, NULL, errand}, errand->task);
    vec_free(&errand->levels);
}

static void fold_wrapper(struct errand *errand, const struct tree_visit *visit, struct outline_level level)
{
    if (visit->key != errand->key || !level.is_wrapper)
        return;
    idmap_set(&errand->outline->apart, visit->key, !errand->folds);
    errand->key = tree_key_below(errand->outline->tree, visit->key, level.heir.node);
}

void outline_set_folded(struct outline *outline, uint64_t key, bool folded, const struct task *task)
{
    keep_revealed_open(outline);
    if (folded)
        outline->node_apart = NONE;
    run_errand(&(struct errand){outline, fold_wrapper, task, .key = key, .folds = folded});
}

void outline_keep_node_apart(struct outline *outline, uint32_t node)
{
    outline->node_apart = node;
}

static void descend(struct errand *errand, const struct tree_visit *visit, struct outline_level level)
{
    (void)level;
    if (errand->path.count || (errand->key && visit->key != errand->key))
        return;
    /* That the whole program spreads out is no news. */
    errand->rule.insists |= errand->key && visit->node == result_all_node(errand->outline->result);
    errand->descent = tree_descend(errand->outline->tree, visit, errand->rule, &errand->path, errand->task);
}

void outline_open_main_path(struct outline *outline, const struct task *task)
{
    struct errand errand = {outline, descend, task, .rule = {main_share}};
    run_errand(&errand);
    for (size_t i = 0; i < errand.path.count; i++)
        (void)idmap_add(&outline->opened, errand.path.items[i], true);
    vec_free(&errand.path);
}

struct tree_descent outline_open_hot_path(struct outline *outline, uint64_t *key, const struct task *task)
{
    keep_revealed_open(outline);
    struct errand errand = {outline,
                            descend,
                            task,
                            .key = *key,
                            .rule = {hot_share, *key == outline->stopped},
                            .descent.node = NONE};
    run_errand(&errand);
    for (size_t i = 0; i < errand.path.count; i++) {
        *key = outline->stopped = errand.path.items[i];
        idmap_set(&outline->opened, *key, true);
    }
    outline_keep_apart(outline, *key);
    vec_free(&errand.path);
    return errand.descent;
}

/* A match stands apart, and so does a wrapper whose slight calls lead to one, as a chain leaves those out. */
static void part_revealed(struct errand *errand, const struct tree_visit *visit, struct outline_level level)
{
    struct outline *outline = errand->outline;
    const tree_keys *way = &outline->revealed;
    if (level.is_wrapper && visit->depth < way->count && way->items[visit->depth] == visit->key &&
        (visit->depth + 1 == way->count ||
         way->items[visit->depth + 1] != tree_key_below(outline->tree, visit->key, level.heir.node)))
        vec_push(&outline->revealed_apart, visit->key);
}

size_t outline_reveal(struct outline *outline, const char *text, int64_t *rank, uint64_t *key,
                      const struct task *task)
{
    outline->revealed.count = outline->revealed_apart.count = 0;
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
        run_errand(&(struct errand){outline, part_revealed, task});
    }
    return outline->match_count;
}

void outline_free(struct outline *outline)
{
    if (!outline)
        return;
    tree_free(outline->tree);
    idmap_free(&outline->opened);
    idmap_free(&outline->apart);
    vec_free(&outline->revealed);
    vec_free(&outline->revealed_apart);
    free(outline->searched);
    free(outline);
}
