#include <string.h>

#include "engine.h"

/* Room for the frames that ptui adds, and for one that expand_locations writes in advance. */
enum { SPARE_FRAMES = OWN_FRAME_COUNT + 1 };

void scan_begin(struct scan *scan, const struct analysis *analysis, const struct task *task)
{
    size_t deepest = 0;
    for (const struct side *side = analysis->sides; side < analysis->sides + analysis->side_count; side++) {
        const size_t depth =
            side->profile->deepest + side->root_tags + side->leaf_tags + side->inference.longest;
        deepest = depth > deepest ? depth : deepest;
    }
    /* A mean is over all samples, also those whose value is zero. */
    *scan = (struct scan){.analysis = analysis,
                          .task = task,
                          .end = analysis->sample_count,
                          .with_zeros = analysis->summary.query.mean};
    scan->frames = memory_resize(NULL, deepest + SPARE_FRAMES, sizeof *scan->frames);
}

size_t scan_part_count(const struct analysis *analysis)
{
    size_t steps = 0;
    for (size_t side = 0; side < analysis->side_count; side++)
        steps += analysis->sides[side].profile->stacks.count;
    return task_parts_for(steps);
}

void scan_begin_part(struct scan *scan, const struct scan *whole, size_t index, size_t count)
{
    scan_begin(scan, whole->analysis, whole->task);
    uint32_t *frames = scan->frames;
    const uint64_t samples = whole->end - whole->next;
    *scan = *whole;
    scan->frames = frames;
    scan->owns_wanted = false;
    scan->next = whole->next + (uint32_t)(samples * index / count);
    scan->end = whole->next + (uint32_t)(samples * (index + 1) / count);
}

struct narrowing {
    const struct side *side;
    const struct task *task;
    const uint8_t *locations;
    bool *wanted;
    uint32_t first, end;
};

static void narrow_part(void *argument)
{
    const struct narrowing part = *(const struct narrowing *)argument;
    for (uint32_t sample = part.first; sample < part.end && !task_cancelled(part.task); sample++)
        part.wanted[sample] = stack_passes_through(part.side->profile, sample, part.locations) ||
                              (part.side->inference.run_of && side_is_cut(part.side, sample));
}

static void narrow_side(struct scan *scan, const struct side *side, const uint8_t *locations)
{
    const uint64_t samples = profile_sample_count(side->profile);
    const size_t count = task_parts_for(side->profile->stacks.count);
    struct narrowing parts[TASK_MAX_PARTS];
    for (size_t i = 0; i < count; i++)
        parts[i] = (struct narrowing){side,
                                      scan->task,
                                      locations,
                                      scan->wanted + side->first_sample,
                                      (uint32_t)(samples * i / count),
                                      (uint32_t)(samples * (i + 1) / count)};
    task_run_parts(narrow_part, parts, count, sizeof *parts);
}

void scan_narrow(struct scan *scan, bool (*wanted)(const void *context, size_t side, uint32_t frame),
                 const void *context)
{
    scan->wanted = memory_resize(NULL, scan->analysis->sample_count, sizeof *scan->wanted);
    scan->owns_wanted = true;
    memset(scan->wanted, true, scan->analysis->sample_count);
    for (size_t index = 0; index < scan->analysis->side_count; index++) {
        const struct side *side = &scan->analysis->sides[index];
        const struct profile *profile = side->profile;
        bool wants_own_frame = false;
        for (uint32_t frame = side_own_frame(side, 0); frame < side->frame_count; frame++)
            wants_own_frame |= wanted(context, index, frame);
        if (wants_own_frame)
            continue;
        uint8_t *locations = memory_zeroed(profile->locations.count, 1);
        for (uint32_t frame = 0; frame < profile->frames.count; frame++)
            if (wanted(context, index, frame))
                locations[profile->frames.items[frame].location] = 1;
        narrow_side(scan, side, locations);
        free(locations);
    }
}

bool stack_passes_through(const struct profile *profile, uint32_t sample, const uint8_t *locations)
{
    const uint32_t *at = profile->stacks.items + profile->stack_starts.items[sample];
    const uint32_t *end = profile->stacks.items + profile->stack_starts.items[sample + 1];
    unsigned found = 0;
    for (; end - at >= 4; at += 4)
        found |= locations[at[0]] | locations[at[1]] | locations[at[2]] | locations[at[3]];
    for (; at < end; at++)
        found |= locations[*at];
    return found;
}

static size_t expand_locations(const struct profile *profile, uint32_t sample, uint32_t *frames)
{
    const uint32_t *at = profile->stacks.items + profile->stack_starts.items[sample];
    const uint32_t *end = profile->stacks.items + profile->stack_starts.items[sample + 1];
    const uint32_t *starts = profile->frame_starts.items;
    size_t depth = 0;
    for (; at < end; at++) {
        const uint32_t first = starts[*at], count = starts[*at + 1] - first;
        /* One or two frames is the rule, and which it is cannot be predicted: write two, keep `count`. */
        frames[depth] = first;
        frames[depth + 1] = first + 1;
        for (uint32_t i = 2; i < count; i++)
            frames[depth + i] = first + i;
        depth += count;
    }
    return depth;
}

/* Sets everything but the stack, and returns the sample's index in its own profile. */
static inline uint32_t weigh(struct scan *scan, uint32_t sample)
{
    const struct weight weight = sample_weight(scan->analysis, sample);
    scan->sample = sample;
    scan->side_index = weight.side;
    scan->side = &scan->analysis->sides[weight.side];
    scan->weight = weight.sum;
    return sample - scan->side->first_sample;
}

static void expand_with_tags(struct scan *scan, uint32_t index)
{
    const struct side *side = scan->side;
    const uint32_t *tags = side->tag_frames + scan_label_set(scan) * (side->root_tags + side->leaf_tags);
    scan->depth = 0;
    for (size_t i = side->leaf_tags; i-- > 0;)
        scan->frames[scan->depth++] = tags[side->root_tags + i];
    scan->depth += expand_locations(side->profile, index, scan->frames + scan->depth);
    for (size_t i = side->root_tags; i-- > 0;)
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
        frames[scan->depth++] = scan->analysis->summary.query.mine
                                    ? scan_background(scan)
                                    : side_own_frame(scan->side, FRAME_ALL_HIDDEN);
}

/* Adds [truncated], and the callers that were inferred, above the frames that were kept. */
static void mark_cut(struct scan *scan, uint32_t index)
{
    const struct side *side = scan->side;
    const struct inference *inference = &side->inference;
    const uint32_t marker = side_own_frame(side, FRAME_TRUNCATED);
    size_t at = scan->depth;
    while (at > 0 && scan->depth - at < side->root_tags &&
           side_routine(scan->analysis, side, scan->frames[at - 1])->from_label)
        at--;
    if (!at)
        return;
    const size_t tags = scan->depth - at;
    uint32_t *parked = scan->frames + at + 1 + inference->longest;
    memmove(parked, scan->frames + at, tags * sizeof *parked);
    if (side->node_of[scan->frames[at - 1]] != side->node_of[marker])
        scan->frames[at++] = marker;
    const uint32_t run = inference->run_of ? inference->run_of[index] : NONE;
    for (uint32_t i = run == NONE ? 0 : inference->run_starts.items[run];
         run != NONE && i < inference->run_starts.items[run + 1]; i++)
        if (!(side->frame_flags[inference->frames.items[i]] & FRAME_HIDDEN))
            scan->frames[at++] = inference->frames.items[i];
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

static void expand(struct scan *scan, uint32_t index)
{
    const struct side *side = scan->side;
    if (side->tag_frames)
        expand_with_tags(scan, index);
    else
        scan->depth = expand_locations(side->profile, index, scan->frames);
    if (!scan->depth) {
        scan->frames[scan->depth++] = side_own_frame(side, FRAME_NO_STACK);
        return;
    }
    if (side->edits & FRAME_HIDDEN)
        remove_hidden(scan);
    if (side_is_cut(side, index) && (scan->marks_cuts || scan->analysis->summary.query.reattach))
        mark_cut(scan, index);
    if (side->edits & (FRAME_STARTS | FRAME_ENDS))
        cut_ends(scan);
    if (scan->analysis->summary.query.filters.noinlines)
        remove_inlined(scan);
}

bool scan_next(struct scan *scan)
{
    while (scan->next < scan->end && !task_cancelled(scan->task)) {
        const uint32_t sample = scan->next++;
        if (scan->wanted && !scan->wanted[sample])
            continue;
        const uint32_t index = weigh(scan, sample);
        if ((!scan->weight.value && !scan->with_zeros) ||
            scan->side->standing[index] > (scan->with_filtered ? SAMPLE_FILTERED : SAMPLE_KEPT))
            continue;
        if (!scan->without_stacks)
            expand(scan, index);
        return true;
    }
    return false;
}

void scan_jump(struct scan *scan, uint32_t sample)
{
    expand(scan, weigh(scan, sample));
}

void scan_end(struct scan *scan)
{
    if (scan->owns_wanted)
        free(scan->wanted);
    free(scan->frames);
}
