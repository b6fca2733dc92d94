/* Which samples a scan gives, and on which core. */
#include "scan.h"

#include <string.h>

/* How early to fetch a sample's values, and its stack where that is not read in order. */
enum { SAMPLES_AHEAD = 32, STACKS_AHEAD = 8 };

static uint32_t *allocate_frames(const struct result *result)
{
    size_t deepest = 0;
    for (const struct side *side = result->sides; side < result->sides + result->side_count; side++)
        deepest = side_deepest(side) > deepest ? side_deepest(side) : deepest;
    return memory_resize(NULL, deepest, sizeof(uint32_t));
}

void scan_begin(struct scan *scan, const struct result *result, const struct task *task)
{
    /* A mean is over all samples, also those whose value is zero. */
    *scan = (struct scan){.result = result,
                          .task = task,
                          .end = result->sample_count,
                          .with_zeros = result->summary.query.mean,
                          .frames = allocate_frames(result)};
}

void scan_begin_side(struct scan *scan, const struct result *result, size_t side, const struct task *task)
{
    scan_begin(scan, result, task);
    scan->side_index = side;
    scan->side = &result->sides[side];
    scan->next = scan->side->first_sample;
    scan->end = scan->next + profile_sample_count(scan->side->profile);
}

void scan_end(struct scan *scan)
{
    for (size_t side = 0; side < SIDES; side++)
        free(scan->wanted_locations[side]);
    free(scan->samples);
    free(scan->frames);
}

struct part {
    const struct scan *whole;
    size_t index, count;
    void (*run)(void *context, size_t part, struct scan *scan);
    void *context;
};

static void run_part(void *argument)
{
    const struct part *part = argument;
    const struct scan *whole = part->whole;
    const uint64_t samples = whole->end - whole->next;
    struct scan scan = *whole;
    scan.next = whole->next + (uint32_t)(samples * part->index / part->count);
    scan.end = whole->next + (uint32_t)(samples * (part->index + 1) / part->count);
    scan.frames = allocate_frames(whole->result);
    part->run(part->context, part->index, &scan);
    free(scan.frames);
}

size_t scan_in_parts(const struct scan *whole, void (*run)(void *context, size_t part, struct scan *scan),
                     void *context)
{
    const struct result *result = whole->result;
    size_t frames = 0;
    for (const struct side *side = result->sides; side < result->sides + result->side_count; side++)
        frames += side->profile->stacks.count;
    const size_t count =
        task_parts_for(frames * (whole->end - whole->next) / (result->sample_count + (size_t)1));
    struct part parts[TASK_MAX_PARTS];
    for (size_t i = 0; i < count; i++)
        parts[i] = (struct part){whole, i, count, run, context};
    task_run_parts(run_part, parts, count, sizeof *parts);
    return count;
}

/* gcc 12 drops a call that only prefetches, unless it is inlined first. */
__attribute__((always_inline)) static inline void fetch_ahead(const struct scan *scan)
{
    const struct result *result = scan->result;
    const uint32_t far =
        scan->samples ? scan->samples[scan->next + SAMPLES_AHEAD] : scan->next + SAMPLES_AHEAD;
    const struct side *side = &result->sides[sample_side(result, far)];
    __builtin_prefetch(side_values(side, far - side->first_sample));
    if (!scan->samples)
        return;
    __builtin_prefetch(side->profile->stack_starts.items + (far - side->first_sample));
    __builtin_prefetch(side->standing + (far - side->first_sample));
    const uint32_t near = scan->samples[scan->next + STACKS_AHEAD];
    side = &result->sides[sample_side(result, near)];
    const struct index_run locations = stack_of(side->profile, near - side->first_sample);
    if (locations.count) {
        __builtin_prefetch(locations.items);
        __builtin_prefetch(locations.items + locations.count / 2);
        __builtin_prefetch(locations.items + locations.count - 1);
    }
}

bool scan_next(struct scan *scan)
{
    const enum standing worst = scan->with_filtered ? SAMPLE_FILTERED : SAMPLE_KEPT;
    while (scan->next < scan->end && !task_cancelled(scan->task)) {
        if (scan->end - scan->next > SAMPLES_AHEAD)
            fetch_ahead(scan);
        scan_move(scan, scan->samples ? scan->samples[scan->next] : scan->next);
        scan->next++;
        if ((!scan->weight.value && !scan->with_zeros) || scan->side->standing[scan_index(scan)] > worst)
            continue;
        if (!scan->without_stacks)
            scan_expand(scan);
        return true;
    }
    return false;
}
