/* Every node's flat and cum: the one pass over all frames that each new query needs. */
#include <string.h>

#include "engine.h"

enum { SEEN_PLAIN = 1, SEEN_INLINED = 2, SEEN_TWICE = 4, CAN_RECURSE = 8 };

/* Stacks lie end to end, so the locations of the next samples can be fetched into the cache early. */
enum { LOOK_AHEAD = 64 };

/* A frame is reduced to an entry: twice its node, plus one if it is inlined. */
#define NO_ENTRY UINT32_MAX
#define MANY_ENTRIES (UINT32_MAX - 1)

/* A location's entries, so that one load serves it. With MANY_ENTRIES second, the first is where they
 * stand in the overflow, after their count. */
struct shortcut {
    uint32_t first, second;
};

struct entries {
    uint32_t *by_frame;
    struct shortcut *by_location; /* NULL if the query edits stacks in ways that depend on the sample */
    index_vec overflow;
};

/* All that a frame touches, kept small so that the nodes stay in the cache. */
struct passage {
    int64_t cum;
    uint32_t last_sample, seen;
};

/* One thread's share of one side's samples. */
struct part {
    struct scan scan;
    const struct entries *entries;
    struct passage *passages;
    int64_t *cum_counts; /* NULL where no figure needs them */
    struct sum *flats;
    struct sum total;
    int64_t recursive;
    bool has_negatives;
};

static struct shortcut make_shortcut(struct entries *entries, const struct side *side, size_t location,
                                     bool noinlines)
{
    index_vec *overflow = &entries->overflow;
    const uint32_t start = (uint32_t)overflow->count, *starts = side->profile->frame_starts.items;
    vec_push(overflow, 0);
    for (uint32_t frame = starts[location]; frame < starts[location + 1]; frame++) {
        if (side->frame_flags[frame] & FRAME_HIDDEN)
            continue;
        overflow->count = noinlines ? start + 1 : overflow->count;
        vec_push(overflow, entries->by_frame[frame]);
    }
    const uint32_t count = overflow->items[start] = (uint32_t)overflow->count - start - 1;
    if (count > 2)
        return (struct shortcut){start, MANY_ENTRIES};
    overflow->count = start;
    return (struct shortcut){count > 0 ? overflow->items[start + 1] : NO_ENTRY,
                             count > 1 ? overflow->items[start + 2] : NO_ENTRY};
}

static struct entries make_entries(const struct analysis *analysis, const struct side *side)
{
    struct entries entries = {.by_frame = memory_resize(NULL, side->frame_count, sizeof(uint32_t))};
    for (uint32_t frame = 0; frame < side->frame_count; frame++)
        entries.by_frame[frame] =
            side->node_of[frame] << 1 | ((side->frame_flags[frame] & FRAME_INLINED) != 0);
    if (!side_edits_by_sample(side)) {
        entries.by_location = memory_resize(NULL, side->profile->locations.count, sizeof(struct shortcut));
        for (size_t location = 0; location < side->profile->locations.count; location++)
            entries.by_location[location] =
                make_shortcut(&entries, side, location, analysis->summary.query.filters.noinlines);
    }
    return entries;
}

/* Puts the sample's entries in the scan's frames, and returns their number. */
static size_t take_shortcuts(const struct entries *entries, const struct scan *scan)
{
    const struct profile *profile = scan->side->profile;
    const uint32_t *starts = profile->stack_starts.items + (scan->sample - scan->side->first_sample);
    const struct shortcut *shortcuts = entries->by_location;
    const size_t ahead = starts[1] + (size_t)LOOK_AHEAD <= profile->stacks.count ? LOOK_AHEAD : 0;
    uint32_t *out = scan->frames;
    for (const uint32_t *at = profile->stacks.items + starts[0], *end = profile->stacks.items + starts[1];
         at < end; at++) {
        __builtin_prefetch(&shortcuts[at[ahead]]);
        const struct shortcut shortcut = shortcuts[*at];
        memcpy(out, &shortcut, sizeof shortcut);
        if (shortcut.second == MANY_ENTRIES) {
            const uint32_t *many = entries->overflow.items + shortcut.first;
            memcpy(out, many + 1, *many * sizeof *many);
            out += *many;
        } else {
            out += (shortcut.first != NO_ENTRY) + (shortcut.second != NO_ENTRY);
        }
    }
    return (size_t)(out - scan->frames);
}

static size_t find_entries(const struct entries *entries, struct scan *scan)
{
    const bool is_reattached = scan->side->inference.run_of && side_is_cut(scan->side, scan_index(scan));
    const size_t depth = entries->by_location && !is_reattached ? take_shortcuts(entries, scan) : 0;
    if (depth)
        return depth;
    scan_jump(scan, scan->sample);
    for (size_t i = 0; i < scan->depth; i++)
        scan->frames[i] = entries->by_frame[scan->frames[i]];
    return scan->depth;
}

static void add_up_part(void *argument)
{
    struct part *part = argument;
    struct scan scan = part->scan; /* a copy, so that threads share no cache line */
    struct passage *passages = part->passages;
    int64_t *cum_counts = part->cum_counts;
    struct sum total = {0};
    int64_t recursive = 0;
    bool has_negatives = false;
    scan.without_stacks = true;
    while (scan_next(&scan)) {
        const size_t depth = find_entries(part->entries, &scan);
        const struct sum weight = scan.weight;
        const uint32_t stamp = scan.sample + 1, *entries = scan.frames;
        sum_add(&total, (struct sum){(int64_t)magnitude(weight.value), weight.count});
        has_negatives |= weight.value < 0;
        __builtin_prefetch(&part->flats[entries[0] >> 1]);

        uint32_t repeated = 0;
        for (size_t i = 0; i < depth; i++) {
            const uint32_t entry = entries[i];
            struct passage *passage = &passages[entry >> 1];
            const bool again = passage->last_sample == stamp;
            const int64_t once = (int64_t)again - 1; /* a mask, as recursion is hard to predict */
            passage->cum += weight.value & once;
            passage->seen |= (SEEN_PLAIN + (entry & 1)) | (unsigned)again * SEEN_TWICE;
            repeated |= passage->seen & ~(uint32_t)once;
            passage->last_sample = stamp;
            if (cum_counts)
                cum_counts[entry >> 1] += weight.count & once;
        }
        sum_add(&part->flats[entries[0] >> 1], weight);
        recursive += repeated & CAN_RECURSE ? (int64_t)magnitude(weight.value) : 0;
    }
    part->recursive = recursive;
    part->total = total;
    part->has_negatives = has_negatives;
}

static void gather(struct analysis *analysis, size_t side, const struct part *part)
{
    const bool can_recurse = granularity_has_names(analysis->summary.query.granularity);
    for (size_t index = 0; index < analysis->nodes.count; index++) {
        struct node *node = &analysis->nodes.items[index];
        const struct passage *passage = &part->passages[index];
        sum_add(&analysis->tallies[index].flat[side], part->flats[index]);
        sum_add(&analysis->tallies[index].cum[side],
                (struct sum){passage->cum, part->cum_counts ? part->cum_counts[index] : 0});
        node->recursive |= (passage->seen & CAN_RECURSE) && (passage->seen & SEEN_TWICE);
        node->inlined |= can_recurse && (passage->seen & SEEN_INLINED);
        node->called_plainly |= (passage->seen & SEEN_PLAIN) != 0;
    }
    sum_add(&analysis->kept[side], part->total);
    analysis->summary.has_negatives |= part->has_negatives;
    analysis->summary.recursive += side == AFTER ? part->recursive : 0;
}

static struct passage *make_passages(const struct analysis *analysis)
{
    struct passage *passages = memory_zeroed(analysis->nodes.count, sizeof *passages);
    for (size_t i = 0;
         i < analysis->nodes.count && granularity_has_names(analysis->summary.query.granularity); i++)
        passages[i].seen =
            analysis->nodes.items[i].unnamed || analysis->nodes.items[i].synthetic ? 0 : CAN_RECURSE;
    return passages;
}

static void add_up_side(struct analysis *analysis, size_t side, const struct task *task)
{
    const struct profile *profile = analysis->sides[side].profile;
    struct scan whole;
    scan_begin(&whole, analysis, task);
    whole.next = analysis->sides[side].first_sample;
    whole.end = whole.next + profile_sample_count(profile);
    const size_t count = task_parts_for(profile->stacks.count), nodes = analysis->nodes.count;
    const bool needs_counts = analysis->summary.comparing || analysis->summary.query.mean;
    struct part parts[TASK_MAX_PARTS] = {0};
    struct entries entries = make_entries(analysis, &analysis->sides[side]);
    for (size_t i = 0; i < count; i++) {
        scan_begin_part(&parts[i].scan, &whole, i, count);
        parts[i].entries = &entries;
        parts[i].passages = make_passages(analysis);
        parts[i].cum_counts = needs_counts ? memory_zeroed(nodes, sizeof(int64_t)) : NULL;
        parts[i].flats = memory_zeroed(nodes, sizeof(struct sum));
    }
    task_run_parts(add_up_part, parts, count, sizeof *parts);
    for (size_t i = 0; i < count; i++) {
        gather(analysis, side, &parts[i]);
        free(parts[i].flats);
        free(parts[i].cum_counts);
        free(parts[i].passages);
        scan_end(&parts[i].scan);
    }
    scan_end(&whole);
    vec_free(&entries.overflow);
    free(entries.by_location);
    free(entries.by_frame);
}

static void add_up_whole(struct analysis *analysis, const struct task *task)
{
    struct scan scan;
    scan_begin(&scan, analysis, task);
    scan.with_filtered = scan.without_stacks = true;
    while (scan_next(&scan))
        sum_add(&analysis->whole[scan.side_index],
                (struct sum){(int64_t)magnitude(scan.weight.value), scan.weight.count});
    scan_end(&scan);
}

void totals_add_up(struct analysis *analysis, const struct task *task)
{
    bool any_filtered = false;
    analysis->tallies = memory_zeroed(analysis->nodes.count, sizeof *analysis->tallies);
    for (size_t side = 0; side < analysis->side_count; side++) {
        add_up_side(analysis, side, task);
        any_filtered |= memchr(analysis->sides[side].standing, SAMPLE_FILTERED,
                               profile_sample_count(analysis->sides[side].profile)) != NULL;
    }
    if (any_filtered)
        add_up_whole(analysis, task);
    else
        memcpy(analysis->whole, analysis->kept, sizeof analysis->whole);
}
