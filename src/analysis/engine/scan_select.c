/* Choosing the samples that a scan gives, and their order. */
#include "analysis/index/stack_order.h"
#include "scan.h"

enum { LOCATIONS_AHEAD = 512 };

/* Fewer samples than this take less time to trace than to sort. */
enum { WORTH_SORTING = 65536 };

/* Returns the index of the first of `locations`, from `at` on, that is marked; else their count. */
static size_t first_marked(struct index_run locations, size_t at, const bool *marks)
{
    const uint32_t *items = locations.items;
    /* Most are not marked, and one branch for four of them is faster. */
    for (; at + LOCATIONS_AHEAD < locations.count; at += 4) {
        __builtin_prefetch(&items[at + LOCATIONS_AHEAD]);
        if (marks[items[at]] + marks[items[at + 1]] + marks[items[at + 2]] + marks[items[at + 3]] > 0)
            break;
    }
    while (at < locations.count && !marks[items[at]])
        at++;
    return at;
}

struct search {
    const bool *locations;
    bool *found;
};

/* Stacks lie end to end, so they are searched as one, and only a find needs to know whose it is. */
static void search_part(void *context, size_t part, struct scan *scan)
{
    (void)part;
    const struct search *search = context;
    const struct profile *profile = scan->side->profile;
    const uint32_t *starts = profile->stack_starts.items, end = scan->end - scan->side->first_sample;
    const struct index_run stacks = {profile->stacks.items, starts[end]};
    for (uint32_t sample = scan->next - scan->side->first_sample; !task_cancelled(scan->task); sample++) {
        const size_t at = first_marked(stacks, starts[sample], search->locations);
        if (at == stacks.count)
            return;
        while (starts[sample + 1] <= at)
            sample++;
        search->found[sample] = true;
    }
}

bool *side_whole_nodes(const struct result *result, const struct side *side, const bool *frames)
{
    const struct {
        uint32_t start, end;
    } indexed[] = {{0, side_own_frame(side, FRAME_NO_STACK) + 1},
                   {side_own_frame(side, OWN_FRAME_COUNT), side->table->tags_end}};
    bool *nodes = memory_zeroed(result->node_count, sizeof *nodes), is_mixed = false;
    for (size_t i = 0; i < COUNT_OF(indexed); i++)
        for (uint32_t frame = indexed[i].start; frame < indexed[i].end; frame++)
            if (frames[frame])
                nodes[side->node_of[frame]] = true;
    for (size_t i = 0; i < COUNT_OF(indexed); i++)
        for (uint32_t frame = indexed[i].start; frame < indexed[i].end; frame++)
            is_mixed |= nodes[side->node_of[frame]] != frames[frame];
    if (!is_mixed)
        return nodes;
    free(nodes);
    return NULL;
}

static bool *locations_of(const struct profile *profile, const bool *frames)
{
    bool *locations = memory_zeroed(profile->locations.count, sizeof *locations);
    for (size_t frame = 0; frame < profile->frames.count; frame++)
        if (frames[frame])
            locations[profile->frames.items[frame].location] = true;
    return locations;
}

void side_find_samples(const struct result *result, size_t side, const bool *frames, bool *found,
                       const struct task *task)
{
    const struct side *own = &result->sides[side];
    const struct index *index = index_of_side(result, own);
    bool *nodes = index ? side_whole_nodes(result, own, frames) : NULL;
    if (nodes) {
        index_find_samples(index, nodes, result->node_count, found);
        free(nodes);
        return;
    }
    bool *locations = locations_of(own->profile, frames);
    struct scan whole;
    scan_begin_side(&whole, result, side, task);
    scan_in_parts(&whole, search_part, &(struct search){locations, found});
    scan_end(&whole);
    free(locations);
}

/* Sets `found` as side_find_samples does. */
static void narrow_side(struct scan *scan, size_t index, const bool *frames, bool *found)
{
    const struct side *side = &scan->result->sides[index];
    const uint32_t first_own = side_own_frame(side, 0), count = profile_sample_count(side->profile);
    /* Any stack may be given ptui's own frames. */
    if (memchr(frames + first_own, true, side->frame_count - first_own)) {
        memset(found, true, count);
        return;
    }
    /* The callers that a cut stack is given are not among its locations. */
    if (side->table->inference.run_of)
        memcpy(found, side->profile->truncation.samples, count);
    side_find_samples(scan->result, index, frames, found, scan->task);
    scan->wanted_locations[index] = scan->abridges ? locations_of(side->profile, frames) : NULL;
}

static void add_found(index_vec *samples, const struct side *side, const bool *found)
{
    const bool *end = found + profile_sample_count(side->profile);
    for (const bool *at = found; (at = memchr(at, true, (size_t)(end - at))); at++)
        if (side->standing[at - found] == SAMPLE_KEPT)
            vec_push(samples, side->first_sample + (uint32_t)(at - found));
}

void scan_only_truncated(struct scan *scan)
{
    index_vec samples = {0};
    for (size_t index = 0; index < scan->result->side_count; index++) {
        const struct side *side = &scan->result->sides[index];
        if (side->profile->truncation.samples)
            add_found(&samples, side, side->profile->truncation.samples);
    }
    scan->samples = samples.items;
    scan->end = (uint32_t)samples.count;
}

bool scan_only_kept(struct scan *scan, size_t most)
{
    const struct side *side = scan->side;
    const uint8_t *end = side->standing + profile_sample_count(side->profile);
    index_vec samples = {0};
    for (const uint8_t *at = side->standing; (at = memchr(at, SAMPLE_KEPT, (size_t)(end - at))); at++) {
        if (samples.count == most) {
            vec_free(&samples);
            return false;
        }
        vec_push(&samples, side->first_sample + (uint32_t)(at - side->standing));
    }
    scan->samples = samples.items;
    scan->next = 0;
    scan->end = (uint32_t)samples.count;
    return true;
}

void scan_narrow(struct scan *scan, bool (*wanted)(const void *context, size_t side, uint32_t frame),
                 const void *context)
{
    const struct result *result = scan->result;
    index_vec samples = {0};
    for (size_t index = 0; index < result->side_count; index++) {
        const struct side *side = &result->sides[index];
        const uint32_t count = profile_sample_count(side->profile);
        bool *frames = memory_resize(NULL, side->frame_count, sizeof *frames),
             *found = memory_zeroed(count, sizeof *found);
        for (uint32_t frame = 0; frame < side->frame_count; frame++)
            frames[frame] = wanted(context, index, frame) &&
                            (side_is_own_frame(side, frame) || !(side->frame_flags[frame] & FRAME_HIDDEN));
        narrow_side(scan, index, frames, found);
        add_found(&samples, side, found);
        free(found);
        free(frames);
    }
    scan->samples = samples.items;
    scan->end = (uint32_t)samples.count;
}

/* Adds the side's samples that are `wanted` to `sorted`, and returns the end of them. */
static uint32_t *sort_side(const struct scan *scan, const struct side *side, const bool *wanted,
                           bool from_leaf, uint32_t *sorted)
{
    const struct index *index = from_leaf ? NULL : index_of_side(scan->result, side);
    const bool takes_all = !wanted && side_keeps_all(side);
    uint32_t *end = sorted;
    for (uint32_t place = 0; place < profile_sample_count(side->profile); place++) {
        const uint32_t sample = index ? index->order[place] : place;
        *end = side->first_sample + sample;
        end += takes_all || (wanted ? wanted[*end] : side->standing[sample] == SAMPLE_KEPT);
    }
    if (!index)
        stack_order_sort(sorted, (size_t)(end - sorted), side->first_sample, side->profile,
                         from_leaf ? FROM_LEAF : FROM_ROOT, scan->task);
    return end;
}

void scan_sort(struct scan *scan, bool from_leaf)
{
    const struct result *result = scan->result;
    if (!scan->end)
        return;
    if (scan->end < WORTH_SORTING && (scan->samples || from_leaf || !result->grouping->index))
        return;
    bool *wanted = scan->samples ? memory_zeroed(result->sample_count, sizeof *wanted) : NULL;
    for (uint32_t i = 0; wanted && i < scan->end; i++)
        wanted[scan->samples[i]] = true;
    uint32_t *end = scan->samples = memory_resize(scan->samples, (size_t)scan->end + 1, sizeof *end);
    for (size_t side = 0; side < result->side_count; side++)
        end = sort_side(scan, &result->sides[side], wanted, from_leaf, end);
    scan->end = (uint32_t)(end - scan->samples);
    free(wanted);
}
