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

struct find {
    uint32_t node, first_depth;
    uint32_t *seen_in; /* by node: NONE unless it is on the way, else the last sample that had it, plus one */
    index_vec steps;   /* of the path at hand, from `first_depth` on */
    const struct stored_path *best;
    uint32_t best_score;
    index_vec best_steps; /* below `first_depth`, down to the node */
};

static void consider(struct find *find, const struct stored_path *path)
{
    const int order =
        find->best ? ORDER(magnitude(path->weight.value), magnitude(find->best->weight.value)) : 1;
    const bool is_larger = order ? order > 0 : path->sample < find->best->sample;
    if (!is_larger && !find->seen_in)
        return;
    uint32_t score = 0, end = 0;
    for (uint32_t depth = find->first_depth; depth < path->length; depth++) {
        const uint32_t node = find->steps.items[depth];
        if (node == find->node &&
            (score > find->best_score || (score == find->best_score && is_larger && !end))) {
            find->best = path;
            find->best_score = score;
            end = depth + 1;
        }
        if (find->seen_in && find->seen_in[node] != NONE && find->seen_in[node] != path->sample + 1) {
            find->seen_in[node] = path->sample + 1;
            score++;
        }
    }
    find->best_steps.count = end ? 0 : find->best_steps.count;
    for (uint32_t depth = find->first_depth + 1; depth < end; depth++)
        vec_push(&find->best_steps, find->steps.items[depth]);
}

static void consider_run(struct find *find, const struct path_part *part, struct path_run run)
{
    uint32_t first_match = NONE; /* the least depth at which the path at hand has the node */
    for (uint32_t at = run.first; at < run.first + run.count; at++) {
        const struct stored_path *path = &part->paths.items[at];
        stored_path_apply(part, path, &find->steps);
        first_match = first_match < path->shared ? first_match : NONE;
        for (uint32_t depth = path->shared; first_match == NONE && depth < path->length; depth++)
            first_match = depth >= find->first_depth && find->steps.items[depth] == find->node ? depth : NONE;
        if (first_match != NONE)
            consider(find, path);
    }
}

uint32_t flame_find(struct flame *flame, uint32_t within, uint32_t node, const index_vec *way)
{
    struct branches *branches = &flame->branches;
    const struct node *nodes = branches->result->nodes;
    const struct branch top = *flame_frame(flame, within);
    if (top.node == node)
        return within;
    struct find find = {nodes[node].alias, top.depth};
    find.seen_in = way->count ? memory_indexes(branches->result->node_count) : NULL;
    for (size_t i = 0; i < way->count; i++)
        find.seen_in[nodes[way->items[i]].alias] = 0;
    for (uint32_t i = 0; i < top.run_count; i++) {
        const struct path_run run = branches->runs.items[top.first_run + i];
        consider_run(&find, &branches->parts[run.part], run);
    }
    uint32_t frame = find.best ? within : NONE;
    for (size_t i = 0; i < find.best_steps.count; i++) {
        branches_split(branches, frame);
        frame = flame_frame(flame, frame)->first_child;
        while (flame_node(flame, frame) != find.best_steps.items[i])
            frame++;
    }
    vec_free(&find.best_steps);
    vec_free(&find.steps);
    free(find.seen_in);
    return frame;
}

/* Sets the reach of each of the part's paths. */
static void search_part(const struct path_part *part, const struct flame_matches *matches,
                        const struct task *task)
{
    index_vec depths = {0}; /* of the matches on the path at hand */
    for (size_t i = 0; i < part->paths.count && !task_cancelled(task); i++) {
        const struct stored_path *path = &part->paths.items[i];
        while (depths.count && vec_last(&depths) >= path->shared)
            depths.count--;
        for (uint32_t depth = path->shared; depth < path->length; depth++)
            if (matches->nodes[stored_path_step(part, path, depth)])
                vec_push(&depths, depth);
        matches->reach[path->sample] = depths.count ? vec_last(&depths) + 1 : 0;
    }
    vec_free(&depths);
}

struct flame_matches flame_search(const struct flame *flame, const char *text,
                                  const struct flame_matches *other, const struct task *task)
{
    const struct branches *branches = &flame->branches;
    const struct result *result = branches->result;
    struct flame_matches matches = {memory_zeroed(result->node_count, sizeof *matches.nodes),
                                    memory_zeroed(result->sample_count, sizeof *matches.reach)};
    for (uint32_t node = 0; node < result->node_count; node++)
        matches.nodes[node] = node != ALL_NODE && text_search(result->nodes[node].label, text);
    struct tally tally = {0};
    for (const struct path_part *part = branches->parts; part < branches->parts + branches->part_count;
         part++) {
        search_part(part, &matches, task);
        for (size_t i = 0; i < part->paths.count; i++) {
            const struct stored_path *path = &part->paths.items[i];
            if (matches.reach[path->sample] || (other && other->reach[path->sample])) {
                sum_add(&tally.cum[sample_side(result, path->sample)], path->weight);
                matches.any = true;
            }
        }
    }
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
