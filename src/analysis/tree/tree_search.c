/* Finding the branches of a tree by name, without growing it. */
#include "ptui/base/text.h"
#include "tree_state.h"

/* Far more than anyone steps through; in the order of the samples heavy paths are met early, so it is light
 * ones that miss out. */
enum { MOST_MATCHES = 200000 };

struct search {
    bool *matching;       /* by node */
    struct idmap indexes; /* by a hash of the path */
    struct path_tracer tracer;
};

static void add_matches(struct tree *tree, struct search *search, const struct scan *scan)
{
    const index_vec *path = &search->tracer.path;
    uint64_t hash = 1;
    for (uint32_t depth = 0; depth < path->count; depth++) {
        hash = hash_number(hash + path->items[depth]);
        if (!search->matching[path->items[depth]])
            continue;
        uint32_t index = idmap_get(&search->indexes, hash);
        if (index == NONE && tree->matches.count < MOST_MATCHES) {
            index = idmap_add(&search->indexes, hash, (uint32_t)tree->matches.count);
            vec_push(&tree->matches, (struct match){scan->sample, depth, 0});
        }
        if (index != NONE)
            tree->matches.items[index].weight +=
                scan->side_index == AFTER ? scan->weight.value : -scan->weight.value;
    }
}

static int compare_matches(const void *first, const void *second, void *context)
{
    (void)context;
    const struct match *a = first, *b = second;
    int order = ORDER(magnitude(b->weight), magnitude(a->weight));
    order = order ? order : ORDER(a->depth, b->depth);
    return order ? order : ORDER(a->sample, b->sample);
}

size_t tree_search(struct tree *tree, const char *text, const struct task *task)
{
    const struct result *result = tree->branches.result;
    struct search search = {memory_zeroed(result->node_count, sizeof(bool)), {0}};
    for (uint32_t node = 0; node < result->node_count; node++)
        search.matching[node] = node != ALL_NODE && text_search(result->nodes[node].label, text);
    tree->matches.count = 0;
    path_tracer_init(&search.tracer, result, tree->branches.shape);
    struct scan scan;
    path_scan_begin(&scan, result, search.matching, task);
    while (scan_next(&scan))
        if (path_trace(&search.tracer, &scan))
            add_matches(tree, &search, &scan);
    scan_end(&scan);
    vec_sort(&tree->matches, compare_matches, NULL);
    path_tracer_free(&search.tracer);
    idmap_free(&search.indexes);
    free(search.matching);
    return tree->matches.count;
}

void tree_way_to_match(struct tree *tree, size_t rank, tree_keys *keys)
{
    const struct match *match = &tree->matches.items[rank];
    struct scan scan;
    path_scan_begin(&scan, tree->branches.result, NULL, NULL);
    struct path_tracer tracer;
    path_tracer_init(&tracer, scan.result, tree->branches.shape);
    (void)path_trace_sample(&tracer, &scan, match->sample);
    scan_end(&scan);
    keys->count = 0;
    uint64_t key = tree_key_above_root(tree);
    for (uint32_t depth = 0; depth <= match->depth; depth++) {
        key = tree_key_below(tree, key, tracer.path.items[depth]);
        vec_push(keys, key);
    }
    path_tracer_free(&tracer);
}
