/* Which samples a scan gives, and on which core. */
#include "scan.h"

#include <string.h>

/* Room for the frames that ptui adds, and for those that are written in advance. */
enum { SPARE_FRAMES = OWN_FRAME_COUNT + 1 };

/* How early to fetch what is read in order. */
enum { SAMPLES_AHEAD = 32, LOCATIONS_AHEAD = 512 };

static uint32_t *allocate_frames(const struct result *result)
{
    size_t deepest = 0;
    for (const struct side *side = result->sides; side < result->sides + result->side_count; side++) {
        const size_t depth =
            side->profile->deepest + side->root_tags + side->leaf_tags + side->inference.longest;
        deepest = depth > deepest ? depth : deepest;
    }
    return memory_resize(NULL, deepest + SPARE_FRAMES, sizeof(uint32_t));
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
    free(scan->wanted_samples);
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
    size_t steps = 0;
    for (const struct side *side = result->sides; side < result->sides + result->side_count; side++)
        if (side->first_sample >= whole->next && side->first_sample < whole->end)
            steps += side->profile->stacks.count;
    const size_t count = task_parts_for(steps);
    struct part parts[TASK_MAX_PARTS];
    for (size_t i = 0; i < count; i++)
        parts[i] = (struct part){whole, i, count, run, context};
    task_run_parts(run_part, parts, count, sizeof *parts);
    return count;
}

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

// NOLINTNEXTLINE(readability-non-const-parameter): the parts write to `found`
void side_find_samples(const struct result *result, size_t side, const bool *locations, bool *found,
                       const struct task *task)
{
    struct scan whole;
    scan_begin_side(&whole, result, side, task);
    scan_in_parts(&whole, search_part, &(struct search){locations, found});
    scan_end(&whole);
}

/* Returns NULL if one of ptui's own frames is wanted, since any stack may be given those. */
static bool *mark_locations(const struct side *side, size_t index,
                            bool (*wanted)(const void *context, size_t side, uint32_t frame),
                            const void *context)
{
    const struct profile *profile = side->profile;
    for (uint32_t frame = side_own_frame(side, 0); frame < side->frame_count; frame++)
        if (wanted(context, index, frame))
            return NULL;
    bool *locations = memory_zeroed(profile->locations.count, sizeof *locations);
    for (uint32_t frame = 0; frame < profile->frames.count; frame++)
        if (!(side->frame_flags[frame] & FRAME_HIDDEN) && wanted(context, index, frame))
            locations[profile->frames.items[frame].location] = true;
    return locations;
}

void scan_narrow(struct scan *scan, bool (*wanted)(const void *context, size_t side, uint32_t frame),
                 const void *context)
{
    const struct result *result = scan->result;
    scan->wanted_samples = memory_zeroed(result->sample_count, sizeof *scan->wanted_samples);
    for (size_t index = 0; index < result->side_count; index++) {
        const struct side *side = &result->sides[index];
        const uint32_t count = profile_sample_count(side->profile);
        bool *samples = scan->wanted_samples + side->first_sample;
        scan->wanted_locations[index] = mark_locations(side, index, wanted, context);
        if (!scan->wanted_locations[index]) {
            memset(samples, true, count);
            continue;
        }
        /* The callers that a cut stack is given are not among its locations. */
        if (side->inference.run_of)
            memcpy(samples, side->profile->truncation.samples, count);
        side_find_samples(result, index, scan->wanted_locations[index], samples, scan->task);
    }
}

/* Moves `next` to a wanted sample. That can lie far ahead, so it is fetched while the current one is used. */
static void skip_unwanted(struct scan *scan)
{
    const bool *found = memchr(scan->wanted_samples + scan->next, true, scan->end - scan->next);
    scan->next = found ? (uint32_t)(found - scan->wanted_samples) : scan->end;
    if (!found)
        return;
    const struct side *side = &scan->result->sides[sample_side(scan->result, scan->next)];
    const struct index_run locations = stack_of(side->profile, scan->next - side->first_sample);
    __builtin_prefetch(sample_values(scan->result, scan->next));
    if (locations.count) {
        __builtin_prefetch(locations.items);
        __builtin_prefetch(locations.items + locations.count / 2);
        __builtin_prefetch(locations.items + locations.count - 1);
    }
}

/* Sets everything but the stack. */
static inline void weigh(struct scan *scan, uint32_t sample)
{
    const struct weight weight = sample_weight(scan->result, sample);
    scan->sample = sample;
    scan->side_index = weight.side;
    scan->side = &scan->result->sides[weight.side];
    scan->weight = weight.sum;
}

bool scan_next(struct scan *scan)
{
    const enum standing worst = scan->with_filtered ? SAMPLE_FILTERED : SAMPLE_KEPT;
    while (scan->next < scan->end && !task_cancelled(scan->task)) {
        const uint32_t sample = scan->next++;
        if (scan->wanted_samples) {
            skip_unwanted(scan);
            if (!scan->wanted_samples[sample])
                continue;
        }
        if (scan->end - sample > SAMPLES_AHEAD)
            __builtin_prefetch(sample_values(scan->result, sample + SAMPLES_AHEAD));
        weigh(scan, sample);
        if ((!scan->weight.value && !scan->with_zeros) || scan->side->standing[scan_index(scan)] > worst)
            continue;
        if (!scan->without_stacks)
            scan_expand(scan);
        return true;
    }
    return false;
}

void scan_jump(struct scan *scan, uint32_t sample)
{
    weigh(scan, sample);
    scan_expand(scan);
}
