#include "engine.h"

enum { SEEN_PLAIN = 1, SEEN_INLINED = 2, SEEN_TWICE = 4 };

/* All that a frame touches, kept small so that the nodes stay in the cache. */
struct passage {
    struct sum cum;
    uint32_t last_sample, seen;
};

/* One thread's share of one side's samples. */
struct part {
    struct scan scan;
    const uint32_t *entry_of; /* by frame: twice its node, plus one if it is inlined */
    struct passage *passages;
    struct sum *flats;
    struct sum total;
    bool has_negatives;
};

static void add_up_part(void *argument)
{
    struct part *part = argument;
    struct scan scan = part->scan; /* a copy, so that threads share no cache line */
    struct passage *passages = part->passages;
    struct sum total = {0};
    bool has_negatives = false;
    while (scan_next(&scan)) {
        const struct sum weight = scan.weight;
        const uint32_t stamp = scan.sample + 1, *entry_of = part->entry_of;
        const size_t depth = scan.depth;
        uint32_t *entries = scan.frames;
        /* A loop of its own lets these loads, which mostly miss the cache, overlap. */
        for (size_t i = 0; i < depth; i++) {
            entries[i] = entry_of[entries[i]];
            __builtin_prefetch(&passages[entries[i] >> 1]);
        }
        sum_add(&total, (struct sum){(int64_t)magnitude(weight.value), weight.count});
        has_negatives |= weight.value < 0;
        sum_add(&part->flats[entries[0] >> 1], weight);
        for (size_t i = 0; i < depth; i++) {
            struct passage *passage = &passages[entries[i] >> 1];
            const bool again = passage->last_sample == stamp;
            const int64_t once = (int64_t)again - 1; /* a mask, as recursion is hard to predict */
            passage->cum.value += weight.value & once;
            passage->cum.count += weight.count & once;
            passage->seen |= (SEEN_PLAIN + (entries[i] & 1)) | (unsigned)again * SEEN_TWICE;
            passage->last_sample = stamp;
        }
    }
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
        sum_add(&analysis->tallies[index].cum[side], passage->cum);
        node->recursive |= can_recurse && !node->unnamed && !node->synthetic && (passage->seen & SEEN_TWICE);
        node->inlined |= can_recurse && (passage->seen & SEEN_INLINED);
        node->called_plainly |= (passage->seen & SEEN_PLAIN) != 0;
    }
    sum_add(&analysis->kept[side], part->total);
    analysis->summary.has_negatives |= part->has_negatives;
}

static uint32_t *pack_entries(const struct side *side)
{
    uint32_t *entries = memory_resize(NULL, side->frame_count, sizeof *entries);
    for (uint32_t frame = 0; frame < side->frame_count; frame++)
        entries[frame] = side->node_of[frame] << 1 | ((side->frame_flags[frame] & FRAME_INLINED) != 0);
    return entries;
}

static void add_up_side(struct analysis *analysis, size_t side, const struct task *task)
{
    const struct profile *profile = analysis->sides[side].profile;
    const uint64_t first = analysis->sides[side].first_sample, samples = profile_sample_count(profile);
    const size_t count = task_parts_for(profile->stacks.count);
    struct part parts[TASK_MAX_PARTS] = {0};
    uint32_t *entries = pack_entries(&analysis->sides[side]);
    for (size_t i = 0; i < count; i++) {
        scan_begin(&parts[i].scan, analysis, task);
        parts[i].entry_of = entries;
        parts[i].scan.next = (uint32_t)(first + samples * i / count);
        parts[i].scan.end = (uint32_t)(first + samples * (i + 1) / count);
        parts[i].passages = memory_zeroed(analysis->nodes.count, sizeof *parts[i].passages);
        parts[i].flats = memory_zeroed(analysis->nodes.count, sizeof *parts[i].flats);
    }
    task_run_parts(add_up_part, parts, count, sizeof *parts);
    for (size_t i = 0; i < count; i++) {
        gather(analysis, side, &parts[i]);
        free(parts[i].flats);
        free(parts[i].passages);
        scan_end(&parts[i].scan);
    }
    free(entries);
}

void totals_add_up(struct analysis *analysis, const struct task *task)
{
    analysis->tallies = memory_zeroed(analysis->nodes.count, sizeof *analysis->tallies);
    for (size_t side = 0; side < analysis->side_count; side++)
        add_up_side(analysis, side, task);
}
