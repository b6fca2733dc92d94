#include "engine.h"

/* Room for the frames that ptui adds, and for one that expand_locations writes in advance. */
enum { SPARE_FRAMES = OWN_FRAME_COUNT + 1 };

void scan_begin(struct scan *scan, const struct analysis *analysis, const struct task *task)
{
    size_t deepest = 0;
    for (size_t side = 0; side < analysis->side_count; side++)
        if (analysis->sides[side].profile->deepest > deepest)
            deepest = analysis->sides[side].profile->deepest;
    *scan = (struct scan){.analysis = analysis, .task = task, .end = analysis->sample_count};
    scan->frames = memory_resize(NULL, deepest + SPARE_FRAMES, sizeof *scan->frames);
}

void scan_narrow(struct scan *scan, bool (*wanted)(const void *context, size_t side, uint32_t frame),
                 const void *context)
{
    for (size_t index = 0; index < scan->analysis->side_count; index++) {
        const struct side *side = &scan->analysis->sides[index];
        const struct profile *profile = side->profile;
        bool wants_own_frame = false;
        for (uint32_t frame = side_own_frame(side, 0); frame < side->frame_count; frame++)
            wants_own_frame |= wanted(context, index, frame);
        if (wants_own_frame)
            continue;
        scan->wanted_locations[index] = memory_zeroed(profile->locations.count, 1);
        for (uint32_t frame = 0; frame < profile->frames.count; frame++)
            if (wanted(context, index, frame))
                scan->wanted_locations[index][profile->frames.items[frame].location] = 1;
    }
}

static bool passes_through(const struct profile *profile, uint32_t sample, const uint8_t *locations)
{
    const uint32_t *stack = profile->stacks.items;
    unsigned found = 0;
    for (uint32_t at = profile->stack_starts.items[sample]; at < profile->stack_starts.items[sample + 1];
         at++)
        found |= locations[stack[at]];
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
static uint32_t weigh(struct scan *scan, uint32_t sample)
{
    const struct analysis *analysis = scan->analysis;
    scan->sample = sample;
    scan->side_index =
        analysis->side_count > 1 && sample >= analysis->sides[BEFORE].first_sample ? BEFORE : AFTER;
    const struct side *side = scan->side = &analysis->sides[scan->side_index];
    const uint32_t index = sample - side->first_sample;
    scan->weight = (struct sum){profile_value(side->profile, index, side->metric), 0};
    if (side->scale != 1)
        (void)unit_scale(scan->weight.value, side->scale,
                         &scan->weight.value); /* the total was seen to fit */
    if (side->counter.metric != NONE)
        scan->weight.count = profile_value(side->profile, index, side->counter.metric);
    if (side->counter.divisor > 1)
        scan->weight.count /= side->counter.divisor;
    return index;
}

static void expand(struct scan *scan, uint32_t index)
{
    scan->depth = expand_locations(scan->side->profile, index, scan->frames);
    if (!scan->depth)
        scan->frames[scan->depth++] = side_own_frame(scan->side, FRAME_NO_STACK);
}

bool scan_next(struct scan *scan)
{
    while (scan->next < scan->end && !task_cancelled(scan->task)) {
        const uint32_t index = weigh(scan, scan->next++);
        const uint8_t *wanted = scan->wanted_locations[scan->side_index];
        if (scan->weight.value && (!wanted || passes_through(scan->side->profile, index, wanted))) {
            expand(scan, index);
            return true;
        }
    }
    return false;
}

void scan_jump(struct scan *scan, uint32_t sample)
{
    expand(scan, weigh(scan, sample));
}

void scan_end(struct scan *scan)
{
    for (size_t side = 0; side < SIDES; side++)
        free(scan->wanted_locations[side]);
    free(scan->frames);
}
