/* jemalloc's heap profiles: each stack, then its figures for all threads (t*) and for each thread. */
#include "ptui/base/path.h"
#include "reader.h"

enum column { OBJECTS, BYTES, ALL_OBJECTS, ALL_BYTES, COLUMN_COUNT };

struct jemalloc {
    int64_t rate;
    bool has_allocated;
    bool has_stack, awaits_figures;
    double carried[COLUMN_COUNT];
};

static bool read_rate(const char *line, int64_t *rate)
{
    return field_match(&line, "heap_v2/#", rate) && *rate >= 0 && field_none_left(line);
}

bool legacy_jemalloc_probe(struct source_head *head)
{
    const char *line = head->line;
    int64_t rate = 0;
    return read_rate(line, &rate);
}

/* jeprof adds up fractions. Carrying each to the next stack keeps the totals equal to its own. */
static bool push_estimates(struct legacy *legacy, struct jemalloc *heap, const int64_t *numbers, size_t first)
{
    if (!legacy_check_allocations(legacy, numbers[first], numbers[first + 1]))
        return false;
    const double factor = legacy_sampling_factor(numbers[first], numbers[first + 1], heap->rate);
    int64_t wholes[2];
    for (size_t i = 0; i < COUNT_OF(wholes); i++) {
        const double estimate = (double)numbers[first + i] * factor + heap->carried[first + i];
        if (!legacy_truncate(estimate, &wholes[i]))
            return legacy_refuse(legacy, "stands for more than 64 bits can hold");
        heap->carried[first + i] = estimate - (double)wholes[i];
    }
    legacy_push_values(legacy, wholes[0], wholes[1]);
    return true;
}

static bool add_sample(struct legacy *legacy, struct jemalloc *heap, const int64_t *numbers)
{
    if (!heap->awaits_figures)
        return legacy_refuse(legacy, "has figures, but no stack (\"@ addresses\") comes before it");
    heap->awaits_figures = false;
    if ((heap->has_allocated && !push_estimates(legacy, heap, numbers, ALL_OBJECTS)) ||
        !push_estimates(legacy, heap, numbers, OBJECTS))
        return false;
    const int64_t *sized = numbers + (numbers[OBJECTS] ? OBJECTS : ALL_OBJECTS);
    legacy_end_sample(legacy, legacy_size_label(legacy, sized[0], sized[1]));
    return true;
}

static bool read_row(struct legacy *legacy, const char *row, void *state)
{
    struct jemalloc *heap = state;
    int64_t numbers[COLUMN_COUNT + 1];
    if (field_match(&row, "t*: # : # [ # : # ]", numbers)) {
        if (heap->has_stack)
            return add_sample(legacy, heap, numbers);
        heap->has_allocated = numbers[ALL_OBJECTS] != 0; /* only with prof_accum */
        return true;
    }
    if (heap->awaits_figures)
        return legacy_refuse(legacy, "should have the figures of the stack above, as \"t*: 1: 64 [0: 0]\"");
    if (field_match(&row, "@", NULL)) {
        heap->has_stack = heap->awaits_figures = true;
        return legacy_push_stack(legacy, row, RETURNS_BUT_LEAF);
    }
    /* A thread's share is part of t*. */
    return field_match(&row, "t#: # : # [ # : # ]", numbers) ||
           legacy_refuse(legacy, "is neither a stack (\"@ addresses\") nor figures (\"t1: 1: 64 [0: 0]\")");
}

/* The library is usually stripped, so its frames cannot be dropped by name. */
static void mark_own_library(struct profile *profile)
{
    for (uint32_t location = 0; location < profile->locations.count; location++)
        if (text_starts(path_base(profile_binary(profile, location)), "libjemalloc"))
            profile->locations.items[location].provisional = PROVISIONAL_ALLOCATOR;
}

bool legacy_jemalloc_read(const struct read_context *context)
{
    struct lines *lines = context->lines;
    struct profile *profile = context->builder->profile;
    struct error *error = context->error;
    if (!lines_next(lines))
        return false;
    struct jemalloc heap = {0};
    struct legacy legacy = legacy_begin(context);
    read_rate(lines->text, &heap.rate);
    const bool ok = legacy_read_rows(&legacy, read_row, &heap) &&
                    (!heap.awaits_figures || error_set(error, "is cut short: its last stack has no figures"));
    legacy_add_heap_metrics(profile, heap.has_allocated, "inuse_objects", "inuse_space");
    profile_set_period(profile, "space", "bytes", heap.rate);
    legacy_set_drops(profile, DROP_JEMALLOC);
    mark_own_library(profile);
    legacy_expect_map(&legacy);
    legacy_free(&legacy);
    return ok;
}
