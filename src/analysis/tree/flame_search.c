/* Finding frames in a flame, drawn or not. */
#include "flame_state.h"
#include "ptui/base/text.h"

uint32_t flame_child_named(struct flame *flame, uint32_t frame, const char *label)
{
    branches_split(&flame->branches, frame);
    const struct branch *parent = flame_frame(flame, frame);
    for (uint32_t child = parent->first_child; child < parent->first_child + parent->child_count; child++)
        if (text_equal(flame->branches.result->nodes[flame_node(flame, child)].label, label))
            return child;
    return NONE;
}

/* Finding runs on the key path, so only so many of the largest samples are traced. */
enum { MOST_TRACED = 4096 };

typedef VEC(struct stored_path) path_list;

static int compare_paths(const void *first, const void *second, void *context)
{
    (void)context;
    const struct stored_path *a = first, *b = second;
    const int order = ORDER(magnitude(b->weight.value), magnitude(a->weight.value));
    return order ? order : ORDER(a->sample, b->sample);
}

static void keep_largest(path_list *paths)
{
    vec_sort(paths, compare_paths, NULL);
    paths->count = paths->count < MOST_TRACED ? paths->count : MOST_TRACED;
}

/* Returns, by sample, those that may have a node of that alias. */
static bool *samples_with(const struct result *result, uint32_t alias)
{
    bool *nodes = memory_zeroed(result->node_count, sizeof *nodes),
         *samples = memory_zeroed(result->sample_count, sizeof *samples);
    for (uint32_t node = 0; node < result->node_count; node++)
        nodes[node] = result->nodes[node].alias == alias;
    struct scan scan;
    path_scan_begin(&scan, result, nodes, NULL);
    for (uint32_t i = 0; i < scan.end; i++)
        samples[scan.samples[i]] = true;
    scan_end(&scan);
    free(nodes);
    return samples;
}

/* Returns the largest of the frame's paths that may have the node, largest first. */
static path_list paths_with(const struct branches *branches, const struct branch *frame, uint32_t alias)
{
    bool *samples = samples_with(branches->result, alias);
    path_list paths = {0};
    struct stored_path least = {.sample = NONE};
    for (uint32_t i = 0; i < frame->run_count; i++) {
        const struct path_run run = branches->runs.items[frame->first_run + i];
        for (uint32_t at = run.first; at < run.first + run.count; at++) {
            const struct stored_path *path = &branches->parts[run.part].paths.items[at];
            if (!samples[path->sample] || compare_paths(path, &least, NULL) > 0)
                continue;
            vec_push(&paths, *path);
            if (paths.count == (size_t)2 * MOST_TRACED) {
                keep_largest(&paths);
                least = vec_last(&paths);
            }
        }
    }
    keep_largest(&paths);
    free(samples);
    return paths;
}

struct find {
    uint32_t node, first_depth;
    uint32_t *seen_in; /* by node: NONE unless it is on the way, else the last sample that had it, plus one */
    uint32_t best;     /* a sample, or NONE */
    uint32_t best_depth, best_score;
};

static void consider(struct find *find, const struct stored_path *path, const uint32_t *steps)
{
    uint32_t score = 0;
    for (uint32_t depth = find->first_depth; depth < path->length; depth++) {
        const uint32_t node = steps[depth];
        if (node == find->node && (find->best == NONE || score > find->best_score)) {
            find->best = path->sample;
            find->best_depth = depth;
            find->best_score = score;
        }
        if (find->seen_in[node] != NONE && find->seen_in[node] != path->sample + 1) {
            find->seen_in[node] = path->sample + 1;
            score++;
        }
    }
}

uint32_t flame_find(struct flame *flame, uint32_t within, uint32_t node, const index_vec *way)
{
    struct branches *branches = &flame->branches;
    const struct node *nodes = branches->result->nodes;
    const struct branch top = *flame_frame(flame, within);
    if (top.node == node)
        return within;
    struct find find = {nodes[node].alias, top.depth, memory_indexes(branches->result->node_count), NONE};
    for (size_t i = 0; i < way->count; i++)
        find.seen_in[nodes[way->items[i]].alias] = 0;
    path_list paths = paths_with(branches, &top, find.node);
    for (size_t i = 0; i < paths.count && (find.best == NONE || find.best_score < way->count); i++)
        consider(&find, &paths.items[i], branches_path_of(branches, paths.items[i].sample));
    vec_free(&paths);
    free(find.seen_in);
    if (find.best == NONE)
        return NONE;
    uint32_t frame = within;
    for (uint32_t depth = top.depth + 1; depth <= find.best_depth; depth++) {
        branches_split(branches, frame);
        const uint32_t step = branches_path_of(branches, find.best)[depth];
        frame = flame_frame(flame, frame)->first_child;
        while (flame_node(flame, frame) != step)
            frame++;
    }
    return frame;
}

struct search {
    struct tree_shape shape;
    const struct flame_matches *matches;
};

static void search_part(void *context, size_t part, struct scan *scan)
{
    (void)part;
    const struct search *search = context;
    struct path_tracer tracer;
    path_tracer_init(&tracer, scan->result, search->shape);
    while (scan_next(scan)) {
        uint32_t reach = path_trace(&tracer, scan) ? (uint32_t)tracer.path.count : 0;
        while (reach > 0 && !search->matches->nodes[tracer.path.items[reach - 1]])
            reach--;
        search->matches->reach[scan->sample] = reach;
    }
    path_tracer_free(&tracer);
}

struct flame_matches flame_search(const struct flame *flame, const char *text,
                                  const struct flame_matches *other, const struct task *task)
{
    const struct result *result = flame->branches.result;
    struct flame_matches matches = {memory_zeroed(result->node_count, sizeof *matches.nodes),
                                    memory_zeroed(result->sample_count, sizeof *matches.reach)};
    for (uint32_t node = 0; node < result->node_count; node++)
        matches.nodes[node] = node != ALL_NODE && text_search(result->nodes[node].label, text);
    struct scan scan;
    path_scan_begin(&scan, result, matches.nodes, task);
    scan_in_parts(&scan, search_part, &(struct search){flame->branches.shape, &matches});
    struct tally tally = {0};
    for (uint32_t sample = 0; sample < result->sample_count; sample++) {
        if (!matches.reach[sample] && !(other && other->reach[sample]))
            continue;
        scan_move(&scan, sample);
        sum_add(&tally.cum[scan.side_index], scan.weight);
        matches.any = true;
    }
    scan_end(&scan);
    matches.figures = figures_of(result, &tally);
    return matches;
}

bool flame_box_matches(const struct flame *flame, const struct flame_matches *matches,
                       const struct flame_box *box)
{
    if (!matches->nodes || !box->span.run)
        return matches->nodes && matches->nodes[box->node];
    /* The runs of siblings stand together. */
    const struct branch *last = flame_frame(flame, flame_span_end(box->span) - 1);
    for (uint32_t i = flame_frame(flame, box->span.frame)->first_run; i < last->first_run + last->run_count;
         i++) {
        const struct path_run run = flame->branches.runs.items[i];
        const struct stored_path *paths = flame->branches.parts[run.part].paths.items;
        for (uint32_t at = run.first; at < run.first + run.count; at++)
            if (matches->reach[paths[at].sample] > box->depth)
                return true;
    }
    return false;
}

void flame_matches_free(struct flame_matches *matches)
{
    free(matches->reach);
    free(matches->nodes);
    *matches = (struct flame_matches){0};
}
