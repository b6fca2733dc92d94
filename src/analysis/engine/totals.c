/* Every node's flat and cum: the one pass over all frames that each new query needs. */
#include <string.h>

#include "scan.h"

/* A frame is reduced to an entry: its node, shifted, and one of the first two flags. The bits below those are
 * left to shortcuts. */
enum { SEEN_PLAIN = 4, SEEN_INLINED = 8, SEEN_TWICE = 16, CAN_RECURSE = 32, RECURSION_COUNTS = 64 };
enum { ENTRY_SHIFT = 4, MOST_NODES = UINT32_MAX >> ENTRY_SHIFT };

/* Stacks lie end to end, so the locations of the next samples can be fetched into the cache early. */
enum { LOOK_AHEAD = 64 };

enum { COUNT_MASK = 3, MANY_ENTRIES = 3 };

/* A location's entries, so that one load serves it. The lowest bits of `second` count them. With MANY_ENTRIES
 * there, `first` is where they stand in the overflow, after their number. */
struct shortcut {
    uint32_t first, second;
};

/* All that a frame touches, kept small so that the nodes stay in the cache. */
struct passage {
    uint64_t cum; /* unsigned, since it may wrap round while it holds a sample more than once */
    uint32_t last_sample, seen;
};

/* One thread's share of one side's samples. */
struct part {
    struct passage *passages; /* by node, as are the next two */
    uint64_t *cum_counts;     /* NULL where no figure needs them */
    struct sum *flats;
    struct sum whole, kept;
    int64_t recursive;
    bool has_negatives;
};

struct adder {
    uint32_t *entries;          /* by frame */
    struct shortcut *shortcuts; /* by location; NULL if the query's edits depend on the sample */
    index_vec overflow;
    struct part parts[TASK_MAX_PARTS];
};

static struct shortcut make_shortcut(struct adder *adder, const struct side *side, size_t location,
                                     bool noinlines)
{
    index_vec *overflow = &adder->overflow;
    const uint32_t start = (uint32_t)overflow->count, *starts = side->profile->frame_starts.items;
    vec_push(overflow, 0);
    for (uint32_t frame = starts[location]; frame < starts[location + 1]; frame++) {
        if (side->frame_flags[frame] & FRAME_HIDDEN)
            continue;
        if (noinlines)
            overflow->count = start + 1;
        vec_push(overflow, adder->entries[frame]);
    }
    const uint32_t count = (uint32_t)overflow->count - start - 1, *entries = overflow->items + start + 1;
    if (count >= MANY_ENTRIES) {
        overflow->items[start] = count;
        return (struct shortcut){start, MANY_ENTRIES};
    }
    overflow->count = start;
    return (struct shortcut){count > 0 ? entries[0] : 0, (count > 1 ? entries[1] : 0) | count};
}

static void make_entries(struct adder *adder, const struct result *result, const struct side *side)
{
    adder->entries = memory_resize(NULL, side->frame_count, sizeof *adder->entries);
    for (uint32_t frame = 0; frame < side->frame_count; frame++)
        adder->entries[frame] = side->node_of[frame] << ENTRY_SHIFT |
                                (side->frame_flags[frame] & FRAME_INLINED ? SEEN_INLINED : SEEN_PLAIN);
    if (side_edits_by_sample(side))
        return;
    adder->shortcuts = memory_resize(NULL, side->profile->locations.count, sizeof *adder->shortcuts);
    for (size_t location = 0; location < side->profile->locations.count; location++)
        adder->shortcuts[location] =
            make_shortcut(adder, side, location, result->summary.query.filters.noinlines);
}

/* Puts the sample's entries in the scan's frames, and returns their number. */
static size_t take_shortcuts(const struct adder *adder, const struct scan *scan)
{
    const index_vec *stacks = &scan->side->profile->stacks;
    const uint32_t *starts = scan->side->profile->stack_starts.items + scan_index(scan);
    const uint32_t *locations = stacks->items;
    const struct shortcut *shortcuts = adder->shortcuts;
    const size_t end = starts[1], ahead = end + LOOK_AHEAD <= stacks->count ? LOOK_AHEAD : 0;
    uint32_t *out = scan->frames;
    for (size_t at = starts[0]; at < end; at++) {
        __builtin_prefetch(&shortcuts[locations[at + ahead]]);
        const struct shortcut shortcut = shortcuts[locations[at]];
        const uint32_t count = shortcut.second & COUNT_MASK;
        if (count == MANY_ENTRIES) {
            const uint32_t *many = adder->overflow.items + shortcut.first;
            for (uint32_t i = 1; i <= many[0]; i++)
                *out++ = many[i];
            continue;
        }
        memcpy(out, &shortcut, sizeof shortcut);
        out += count;
    }
    return (size_t)(out - scan->frames);
}

static size_t find_entries(const struct adder *adder, struct scan *scan)
{
    const bool is_reattached = scan->side->inference.run_of && side_is_cut(scan->side, scan_index(scan));
    const size_t depth = adder->shortcuts && !is_reattached ? take_shortcuts(adder, scan) : 0;
    if (depth)
        return depth;
    scan_expand(scan);
    for (size_t i = 0; i < scan->depth; i++)
        scan->frames[i] = adder->entries[scan->frames[i]];
    return scan->depth;
}

/* Recursion is hard to predict. So every frame is added without asking, the entries that come again are
 * gathered at the start of `entries`, and those are taken back. Returns whether the stack has
 * recursion that counts. */
static bool add_cums(const struct part *part, uint32_t *entries, size_t depth, struct sum weight,
                     uint32_t stamp)
{
    struct passage *passages = part->passages;
    for (size_t i = 0; part->cum_counts && i < depth; i++)
        part->cum_counts[entries[i] >> ENTRY_SHIFT] += (uint64_t)weight.count;
    size_t repeats = 0;
    for (size_t i = 0; i < depth; i++) {
        const uint32_t entry = entries[i];
        struct passage *passage = &passages[entry >> ENTRY_SHIFT];
        entries[repeats] = entry;
        repeats += passage->last_sample == stamp;
        passage->last_sample = stamp;
        passage->cum += (uint64_t)weight.value;
        passage->seen |= entry & (SEEN_PLAIN | SEEN_INLINED);
    }
    uint32_t seen = 0;
    for (size_t i = 0; i < repeats; i++) {
        const uint32_t node = entries[i] >> ENTRY_SHIFT;
        struct passage *passage = &passages[node];
        passage->cum -= (uint64_t)weight.value;
        passage->seen |= SEEN_TWICE;
        seen |= passage->seen;
        if (part->cum_counts)
            part->cum_counts[node] -= (uint64_t)weight.count;
    }
    return seen & RECURSION_COUNTS;
}

bool totals_count_recursion_of(const struct result *result, uint32_t node)
{
    const struct routine *routine = &result->routines.items[result->nodes.items[node].routine];
    /* Python gives the top level of every file this name, so it repeats at each import. */
    if (strcmp(routine->name, "<module>") == 0)
        return false;
    return *result->summary.own_code ? routine->owner == OWNER_USER : routine->owner != OWNER_RUNTIME;
}

static struct part make_part(const struct result *result)
{
    const size_t count = result->nodes.count;
    struct part part = {.passages = memory_zeroed(count, sizeof *part.passages),
                        .flats = memory_zeroed(count, sizeof *part.flats)};
    if (result->summary.comparing || result->summary.query.mean)
        part.cum_counts = memory_zeroed(count, sizeof *part.cum_counts);
    const bool has_names = granularity_has_names(result->summary.query.granularity);
    for (size_t i = 0; has_names && i < count; i++)
        if (!result->nodes.items[i].unnamed && !result->nodes.items[i].synthetic)
            part.passages[i].seen =
                CAN_RECURSE | (totals_count_recursion_of(result, (uint32_t)i) ? RECURSION_COUNTS : 0);
    return part;
}

static void add_up_part(void *context, size_t index, struct scan *scan)
{
    struct adder *adder = context;
    struct part part = make_part(scan->result); /* apart from the others, to share no cache line */
    while (scan_next(scan)) {
        const struct sum weight = scan->weight, size = {(int64_t)magnitude(weight.value), weight.count};
        sum_add(&part.whole, size);
        if (scan->side->standing[scan_index(scan)] != SAMPLE_KEPT)
            continue;
        sum_add(&part.kept, size);
        part.has_negatives |= weight.value < 0;
        const size_t depth = find_entries(adder, scan);
        struct sum *flat = &part.flats[scan->frames[0] >> ENTRY_SHIFT];
        __builtin_prefetch(flat);
        part.recursive += add_cums(&part, scan->frames, depth, weight, scan->sample + 1) ? size.value : 0;
        sum_add(flat, weight);
    }
    adder->parts[index] = part;
}

static void gather(struct result *result, size_t side, const struct part *part)
{
    const bool has_names = granularity_has_names(result->summary.query.granularity);
    for (size_t index = 0; index < result->nodes.count; index++) {
        struct node *node = &result->nodes.items[index];
        const struct passage *passage = &part->passages[index];
        sum_add(&result->tallies[index].flat[side], part->flats[index]);
        sum_add(&result->tallies[index].cum[side],
                (struct sum){(int64_t)passage->cum, part->cum_counts ? (int64_t)part->cum_counts[index] : 0});
        node->recursive |= (passage->seen & CAN_RECURSE) && (passage->seen & SEEN_TWICE);
        node->inlined |= has_names && (passage->seen & SEEN_INLINED);
        node->called_plainly |= (passage->seen & SEEN_PLAIN) != 0;
    }
    sum_add(&result->whole[side], part->whole);
    sum_add(&result->kept[side], part->kept);
    result->summary.has_negatives |= part->has_negatives;
    result->summary.recursive += side == AFTER ? part->recursive : 0;
}

static void add_up_side(struct result *result, size_t side, const struct task *task)
{
    struct adder adder = {0};
    make_entries(&adder, result, &result->sides[side]);
    struct scan whole;
    scan_begin_side(&whole, result, side, task);
    whole.with_filtered = whole.without_stacks = true;
    const size_t count = scan_in_parts(&whole, add_up_part, &adder);
    scan_end(&whole);
    vec_free(&adder.overflow);
    free(adder.shortcuts);
    free(adder.entries);
    for (struct part *part = adder.parts; part < adder.parts + count; part++) {
        gather(result, side, part);
        free(part->flats);
        free(part->cum_counts);
        free(part->passages);
    }
}

void totals_add_up(struct result *result, const struct task *task)
{
    if (result->nodes.count > MOST_NODES)
        memory_exhausted();
    result->tallies = memory_zeroed(result->nodes.count, sizeof *result->tallies);
    for (size_t side = 0; side < result->side_count; side++)
        add_up_side(result, side, task);
}
