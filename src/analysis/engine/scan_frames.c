/* A sample's stack as the query sees it: its locations become frames, which the filters then edit. */
#include <string.h>

#include "scan.h"

/* Adds the frames of the locations from `start` up to `end`. */
static void add_locations(struct scan *scan, struct index_run locations, size_t start, size_t end)
{
    const uint32_t *starts = scan->side->profile->frame_starts.items;
    uint32_t *frames = scan->frames + scan->depth;
    for (size_t at = start; at < end; at++) {
        const uint32_t first = starts[locations.items[at]], count = starts[locations.items[at] + 1] - first;
        /* One or two frames is the rule, and which it is cannot be predicted: write two, keep `count`. */
        frames[0] = first;
        frames[1] = first + 1;
        for (uint32_t i = 2; i < count; i++)
            frames[i] = first + i;
        frames += count;
    }
    scan->depth = (size_t)(frames - scan->frames);
}

/* Returns the location's innermost frame that is not hidden, or NONE. */
static uint32_t first_visible(const struct side *side, uint32_t location)
{
    const uint32_t *starts = side->profile->frame_starts.items + location;
    for (uint32_t frame = starts[0]; frame < starts[1]; frame++)
        if (!(side->frame_flags[frame] & FRAME_HIDDEN))
            return frame;
    return NONE;
}

/* Adds each wanted location, and the nearest before it that shows. */
static void add_wanted_locations(struct scan *scan, struct index_run locations)
{
    const bool *wanted = scan->wanted_locations[scan->side_index];
    const bool hides = scan->side->edits & FRAME_HIDDEN;
    size_t done = 0;
    for (size_t at = 0; at < locations.count; at++) {
        if (!wanted[locations.items[at]])
            continue;
        size_t callee = at > done ? at - 1 : at;
        while (hides && callee > done && first_visible(scan->side, locations.items[callee]) == NONE)
            callee--;
        add_locations(scan, locations, callee, at + 1);
        done = at + 1;
    }
}

static void add_locations_and_tags(struct scan *scan, struct index_run locations)
{
    const struct side *side = scan->side;
    const uint32_t *tags =
        side->table->tag_frames + scan_label_set(scan) * (side->table->root_tags + side->table->leaf_tags);
    for (size_t i = side->table->leaf_tags; i-- > 0;)
        scan->frames[scan->depth++] = tags[side->table->root_tags + i];
    add_locations(scan, locations, 0, locations.count);
    for (size_t i = side->table->root_tags; i-- > 0;)
        scan->frames[scan->depth++] = tags[i];
}

static void remove_hidden(struct scan *scan)
{
    const uint8_t *flags = scan->side->frame_flags;
    uint32_t *frames = scan->frames;
    size_t kept = 0;
    for (size_t i = 0, depth = scan->depth; i < depth; i++) {
        frames[kept] = frames[i];
        kept += !(flags[frames[i]] & FRAME_HIDDEN);
    }
    scan->depth = kept;
    if (!kept)
        frames[scan->depth++] = scan->result->summary.query.mine
                                    ? sample_background(scan->result, scan->side, scan_index(scan))
                                    : side_own_frame(scan->side, FRAME_ALL_HIDDEN);
}

/* Adds [truncated], and the callers that were inferred, between the frames that were kept and the root tags.
 */
static void mark_cut(struct scan *scan)
{
    const struct side *side = scan->side;
    const uint32_t marker = side_own_frame(side, FRAME_TRUNCATED);
    size_t at = scan->depth;
    while (at > 0 && scan->depth - at < side->table->root_tags &&
           side_routine(scan->result, side, scan->frames[at - 1])->from_label)
        at--;
    if (!at)
        return;
    const size_t tags = scan->depth - at;
    uint32_t *parked = scan->frames + at + 1 + side->table->inference.longest;
    memmove(parked, scan->frames + at, tags * sizeof *parked);
    if (side->node_of[scan->frames[at - 1]] != side->node_of[marker])
        scan->frames[at++] = marker;
    const struct index_run inferred = side_inferred_frames(side, scan_index(scan));
    for (size_t i = 0; i < inferred.count; i++)
        if (!(side->frame_flags[inferred.items[i]] & FRAME_HIDDEN))
            scan->frames[at++] = inferred.items[i];
    memmove(scan->frames + at, parked, tags * sizeof *parked);
    scan->depth = at + tags;
}

static void cut_ends(struct scan *scan)
{
    const struct side *side = scan->side;
    while (side->edits & FRAME_STARTS && scan->depth > 1 &&
           !(side->frame_flags[scan->frames[scan->depth - 1]] & FRAME_STARTS))
        scan->depth--;
    size_t leaf = 0;
    while (leaf < scan->depth && !(side->frame_flags[scan->frames[leaf]] & FRAME_ENDS))
        leaf++;
    if (leaf < scan->depth) {
        scan->depth -= leaf;
        memmove(scan->frames, scan->frames + leaf, scan->depth * sizeof *scan->frames);
    }
}

static void remove_inlined(struct scan *scan)
{
    size_t kept = 0;
    for (size_t i = 0; i < scan->depth; i++)
        if (i + 1 == scan->depth || !side_frames_share_call(scan->side, scan->frames[i], scan->frames[i + 1]))
            scan->frames[kept++] = scan->frames[i];
    scan->depth = kept;
}

void scan_expand(struct scan *scan)
{
    const struct side *side = scan->side;
    const struct query *query = &scan->result->summary.query;
    const struct index_run locations = scan_locations(scan);
    const bool is_cut = side_is_cut(side, scan_index(scan));
    scan->depth = 0;
    if (side->table->tag_frames)
        add_locations_and_tags(scan, locations);
    else if (scan->wanted_locations[scan->side_index] && !is_cut && !side_edits_by_sample(side))
        add_wanted_locations(scan, locations);
    else
        add_locations(scan, locations, 0, locations.count);
    if (!scan->depth) {
        scan->frames[scan->depth++] = side_own_frame(side, FRAME_NO_STACK);
        return;
    }
    if (side->edits & FRAME_HIDDEN)
        remove_hidden(scan);
    if (is_cut && (scan->marks_truncated || query->reattach))
        mark_cut(scan);
    if (side->edits & (FRAME_STARTS | FRAME_ENDS))
        cut_ends(scan);
    if (query->filters.noinlines)
        remove_inlined(scan);
}

uint32_t scan_leaf(struct scan *scan)
{
    if (!side_edits_by_sample(scan->side) && !scan->result->summary.query.filters.noinlines) {
        const struct index_run locations = scan_locations(scan);
        for (size_t at = 0; at < locations.count; at++) {
            const uint32_t frame = first_visible(scan->side, locations.items[at]);
            if (frame != NONE)
                return frame;
        }
    }
    scan_expand(scan);
    return scan->frames[0];
}
