/* Finding frames in a flame, drawn or not. */
#include "flame_frames.h"
#include "ptui/base/text.h"

uint32_t flame_child_named(struct flame *flame, uint32_t frame, const char *label)
{
    flame_split(flame, frame);
    const struct flame_frame *parent = &flame->frames.items[frame];
    for (uint32_t child = parent->first_child; child < parent->first_child + parent->child_count; child++)
        if (text_equal(flame->result->nodes.items[flame_node(flame, child)].label, label))
            return child;
    return NONE;
}

struct find {
    uint32_t node, first_depth;
    uint32_t *seen_in; /* by node: NONE unless it is on the way, else the last sample that had it, plus one */
    const struct flame_sample *best;
    uint32_t best_depth, best_score;
    uint64_t best_size;
};

static void consider(const struct flame *flame, struct find *find, const struct flame_sample *sample,
                     uint32_t stamp)
{
    const uint64_t size = magnitude(sample_weight(flame->result, sample->sample).sum.value);
    const bool is_larger = !find->best || size > find->best_size;
    if (!is_larger && !find->seen_in)
        return;
    const uint32_t length = flame_length(flame, sample);
    uint32_t score = 0;
    for (uint32_t depth = find->first_depth; depth < length; depth++) {
        const uint32_t node = flame_step(flame, sample, depth);
        if (node == find->node &&
            (score > find->best_score || (score == find->best_score && is_larger && find->best != sample))) {
            find->best = sample;
            find->best_size = size;
            find->best_depth = depth;
            find->best_score = score;
        }
        if (find->seen_in && find->seen_in[node] != NONE && find->seen_in[node] != stamp) {
            find->seen_in[node] = stamp;
            score++;
        }
    }
}

uint32_t flame_find(struct flame *flame, uint32_t within, uint32_t node, const index_vec *way)
{
    const struct node *nodes = flame->result->nodes.items;
    const struct flame_frame top = flame->frames.items[within];
    if (top.node == node)
        return within;
    struct find find = {nodes[node].alias, top.depth};
    find.seen_in = way->count ? memory_indexes(flame->result->nodes.count) : NULL;
    for (size_t i = 0; i < way->count; i++)
        find.seen_in[nodes[way->items[i]].alias] = 0;
    /* In the order of memory where that can be had. */
    for (uint32_t at = top.start; at < top.start + top.count; at++)
        consider(flame, &find, &flame->samples.items[within == FLAME_ROOT ? at : flame->order[at]], at + 1);
    free(find.seen_in);
    if (!find.best)
        return NONE;
    uint32_t frame = within;
    for (uint32_t depth = top.depth + 1; depth <= find.best_depth; depth++) {
        flame_split(flame, frame);
        frame = flame->frames.items[frame].first_child;
        while (flame_node(flame, frame) != flame_step(flame, find.best, depth))
            frame++;
    }
    return frame;
}

struct flame_matches flame_search(const struct flame *flame, const char *text,
                                  const struct flame_matches *other, const struct task *task)
{
    const struct result *result = flame->result;
    struct flame_matches matches = {memory_zeroed(result->nodes.count, sizeof *matches.nodes),
                                    memory_zeroed(flame->samples.count + 1, sizeof *matches.reach)};
    for (uint32_t node = 0; node < result->nodes.count; node++)
        matches.nodes[node] = node != result->all_node && text_search(result->nodes.items[node].label, text);
    struct tally tally = {0};
    for (size_t i = 0; i < flame->samples.count && !task_cancelled(task); i++) {
        const struct flame_sample *sample = &flame->samples.items[i];
        uint32_t reach = flame_length(flame, sample);
        while (reach > 0 && !matches.nodes[flame_step(flame, sample, reach - 1)])
            reach--;
        matches.reach[i] = reach;
        if (reach || (other && other->reach[i])) {
            const struct weight weight = sample_weight(result, sample->sample);
            sum_add(&tally.cum[weight.side], weight.sum);
            matches.any = true;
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
    const uint32_t end = flame_span_end(flame, box->span);
    for (uint32_t at = flame->frames.items[box->span.frame].start; at < end; at++)
        if (matches->reach[flame->order[at]] > box->depth)
            return true;
    return false;
}

void flame_matches_free(struct flame_matches *matches)
{
    free(matches->reach);
    free(matches->nodes);
    *matches = (struct flame_matches){0};
}
