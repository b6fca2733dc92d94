/* Adding up by a pass over all frames. */
#include "adding.h"

/* A frame is reduced to a code: its node, shifted, and SEEN_PLAIN or SEEN_INLINED. */
enum { CODE_SHIFT = 4, MOST_NODES = UINT32_MAX >> CODE_SHIFT };

/* Stacks lie end to end, so the locations of the next samples, and then their nodes, can be fetched into the
 * cache early. */
enum { LOOK_AHEAD = 64 };

enum { COUNT_MASK = 3, MANY_CODES = 3 };

/* A location's codes, so that one load serves it. The lowest bits of `second` count them. With MANY_CODES
 * there, `first` is where they stand in the overflow, after their number. */
struct shortcut {
    uint32_t first, second;
};

struct adder {
    struct shortcut *shortcuts; /* by location; NULL if the query's edits depend on the sample */
    index_vec overflow;
    struct subtotal *subtotals;
};

static uint32_t code_of(const struct side *side, uint32_t frame)
{
    return side->node_of[frame] << CODE_SHIFT |
           (side->frame_flags[frame] & FRAME_INLINED ? SEEN_INLINED : SEEN_PLAIN);
}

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
        vec_push(overflow, code_of(side, frame));
    }
    const uint32_t count = (uint32_t)overflow->count - start - 1, *codes = overflow->items + start + 1;
    if (count >= MANY_CODES) {
        overflow->items[start] = count;
        return (struct shortcut){start, MANY_CODES};
    }
    overflow->count = start;
    return (struct shortcut){count > 0 ? codes[0] : 0, (count > 1 ? codes[1] : 0) | count};
}

/* Puts the sample's codes in the scan's frames, and returns their number. */
static size_t take_shortcuts(const struct adder *adder, const struct scan *scan,
                             const struct passage *passages)
{
    const index_vec *stacks = &scan->side->profile->stacks;
    const uint32_t *starts = scan->side->profile->stack_starts.items + scan_index(scan);
    const uint32_t *locations = stacks->items;
    const struct shortcut *shortcuts = adder->shortcuts;
    const size_t end = starts[1], ahead = end + LOOK_AHEAD <= stacks->count ? LOOK_AHEAD : 0;
    uint32_t *out = scan->frames;
    for (size_t at = starts[0]; at < end; at++) {
        __builtin_prefetch(&shortcuts[locations[at + ahead]]);
        const struct shortcut coming = shortcuts[locations[at + ahead / 2]];
        __builtin_prefetch(&passages[(coming.first >> CODE_SHIFT) &
                                     -(uint32_t)((coming.second & COUNT_MASK) != MANY_CODES)]);
        const struct shortcut shortcut = shortcuts[locations[at]];
        const uint32_t count = shortcut.second & COUNT_MASK;
        if (count == MANY_CODES) {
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

/* Recursion is hard to predict. So every frame is added without asking, the codes that come again are
 * gathered at the start of `codes`, and those are taken back. Returns whether the stack has
 * recursion that counts. */
static bool add_cums(const struct subtotal *subtotal, uint32_t *codes, size_t depth, struct sum weight,
                     uint32_t stamp)
{
    struct passage *passages = subtotal->passages;
    for (size_t i = 0; subtotal->cum_counts && i < depth; i++)
        subtotal->cum_counts[codes[i] >> CODE_SHIFT] += (uint64_t)weight.count;
    size_t repeats = 0;
    for (size_t i = 0; i < depth; i++) {
        const uint32_t code = codes[i];
        struct passage *passage = &passages[code >> CODE_SHIFT];
        codes[repeats] = code;
        repeats += passage->last_sample == stamp;
        passage->last_sample = stamp;
        passage->cum += (uint64_t)weight.value;
        passage->seen |= code & (SEEN_PLAIN | SEEN_INLINED);
    }
    uint32_t seen = 0;
    for (size_t i = 0; i < repeats; i++) {
        const uint32_t node = codes[i] >> CODE_SHIFT;
        struct passage *passage = &passages[node];
        passage->cum -= (uint64_t)weight.value;
        passage->seen |= SEEN_TWICE;
        seen |= passage->seen;
        if (subtotal->cum_counts)
            subtotal->cum_counts[node] -= (uint64_t)weight.count;
    }
    return seen & RECURSION_COUNTS;
}

static inline void add_codes(struct subtotal *subtotal, const struct scan *scan, size_t depth)
{
    struct sum *flat = &subtotal->flats[scan->frames[0] >> CODE_SHIFT];
    __builtin_prefetch(flat);
    if (add_cums(subtotal, scan->frames, depth, scan->weight, scan->sample + 1))
        subtotal->recursive += (int64_t)magnitude(scan->weight.value);
    sum_add(flat, scan->weight);
}

void subtotal_add_stack(struct subtotal *subtotal, struct scan *scan)
{
    scan_expand(scan);
    for (size_t i = 0; i < scan->depth; i++)
        scan->frames[i] = code_of(scan->side, scan->frames[i]);
    add_codes(subtotal, scan, scan->depth);
}

static void add_up_part(void *context, size_t part, struct scan *scan)
{
    const struct adder *adder = context;
    const struct side *side = scan->side;
    struct subtotal subtotal =
        subtotal_create(scan->result); /* apart from the others, to share no cache line */
    while (scan_next(scan)) {
        if (!subtotal_weigh(&subtotal, scan->weight, side->standing[scan_index(scan)]))
            continue;
        const bool is_reattached = side->table->inference.run_of && side_is_cut(side, scan_index(scan));
        const size_t depth =
            adder->shortcuts && !is_reattached ? take_shortcuts(adder, scan, subtotal.passages) : 0;
        if (depth)
            add_codes(&subtotal, scan, depth);
        else
            subtotal_add_stack(&subtotal, scan);
    }
    adder->subtotals[part] = subtotal;
}

size_t subtotals_by_scan(struct subtotal *subtotals, const struct result *result, size_t side,
                         const struct task *task)
{
    const struct side *own = &result->sides[side];
    const size_t locations = own->profile->locations.count;
    if (result->node_count > MOST_NODES)
        memory_exhausted();
    struct adder adder = {.subtotals = subtotals};
    if (!side_edits_by_sample(own))
        adder.shortcuts = memory_resize(NULL, locations, sizeof *adder.shortcuts);
    for (size_t location = 0; adder.shortcuts && location < locations; location++)
        adder.shortcuts[location] =
            make_shortcut(&adder, own, location, result->summary.query.filters.noinlines);
    struct scan whole;
    scan_begin_side(&whole, result, side, task);
    whole.with_filtered = whole.without_stacks = true;
    const size_t count = scan_in_parts(&whole, add_up_part, &adder);
    scan_end(&whole);
    vec_free(&adder.overflow);
    free(adder.shortcuts);
    return count;
}
