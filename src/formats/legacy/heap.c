/* Heap profiles as text, from gperftools, tcmalloc and Go's debug=1. */
#include <math.h>

#include "reader.h"

#define COLUMNS "# : # [ # : # ] @"

enum column { OBJECTS, BYTES, ALL_OBJECTS, ALL_BYTES, COLUMN_COUNT };

struct heap {
    int64_t rate;
    bool has_allocated;
    double bytes; /* in use, as the rows have them */
};

double legacy_sampling_factor(int64_t objects, int64_t bytes, int64_t rate)
{
    if (!objects || !bytes)
        return 0;
    return rate <= 1 ? 1 : 1 / (1 - exp(-((double)bytes / (double)objects) / (double)rate));
}

bool legacy_check_allocations(const struct legacy *legacy, int64_t objects, int64_t bytes)
{
    return objects || !bytes || legacy_refuse(legacy, "has bytes but no objects");
}

bool legacy_push_allocations(struct legacy *legacy, int64_t objects, int64_t bytes, int64_t rate)
{
    if (!legacy_check_allocations(legacy, objects, bytes))
        return false;
    const double factor = rate ? legacy_sampling_factor(objects, bytes, rate) : 1;
    if (factor != 1 && !(legacy_truncate((double)objects * factor, &objects) &&
                         legacy_truncate((double)bytes * factor, &bytes)))
        return legacy_refuse(legacy, "stands for more than 64 bits can hold");
    legacy_push_values(legacy, objects, bytes);
    return true;
}

void legacy_add_heap_metrics(struct profile *profile, bool has_allocated, const char *objects,
                             const char *space)
{
    if (has_allocated) {
        profile_add_known_metric(profile, "alloc_objects", "count", MEANS_ALLOCATED);
        profile_add_known_metric(profile, "alloc_space", "bytes", MEANS_ALLOCATED);
    }
    profile_add_known_metric(profile, objects, "count", MEANS_IN_USE);
    profile_add_known_metric(profile, space, "bytes", MEANS_IN_USE);
}

uint32_t legacy_size_label(struct legacy *legacy, int64_t objects, int64_t bytes)
{
    const int64_t size = objects ? bytes / objects : 0;
    if (!size)
        return 0;
    const uint32_t word = profile_intern(legacy->profile, "bytes");
    builder_push_label(legacy->builder, (struct label){.number = size, .key = word, .unit = word});
    return builder_end_labels(legacy->builder);
}

void legacy_expect_map(const struct legacy *legacy)
{
    if (!legacy->has_map)
        profile_add_note(legacy->profile, "format",
                         "%s may be cut short: it lacks the list of binaries (MAPPED_LIBRARIES) that ends "
                         "such a file. Copy or record it again.",
                         legacy->profile->name);
}

/* Returns what follows the totals of the first line, or NULL. */
static const char *read_totals(const char *line, int64_t *totals)
{
    const char *at = strstr(line, "heap profile:");
    return at && field_match(&at, "heap profile: " COLUMNS " ", totals) ? at : NULL;
}

bool legacy_heap_probe(struct source_head *head)
{
    const char *line = head->line;
    int64_t totals[COLUMN_COUNT];
    return read_totals(line, totals);
}

static bool read_row(struct legacy *legacy, const char *row, void *state)
{
    struct heap *heap = state;
    int64_t numbers[COLUMN_COUNT];
    if (!field_match(&row, COLUMNS, numbers))
        return legacy_refuse(legacy, "is not of the form \"objects: bytes [objects: bytes] @ addresses\"");
    if ((heap->has_allocated &&
         !legacy_push_allocations(legacy, numbers[ALL_OBJECTS], numbers[ALL_BYTES], heap->rate)) ||
        !legacy_push_allocations(legacy, numbers[OBJECTS], numbers[BYTES], heap->rate) ||
        !legacy_push_stack(legacy, row, RETURNS_ALL))
        return false;
    heap->bytes += (double)numbers[BYTES];
    const int64_t *sized = numbers + (!numbers[OBJECTS] && heap->has_allocated ? ALL_OBJECTS : OBJECTS);
    legacy_end_sample(legacy, legacy_size_label(legacy, sized[0], sized[1]));
    return true;
}

/* Reads such as "heap_v2/524288". A rate of 0 means that every allocation was recorded. */
static bool read_kind(const char *kind, const int64_t *totals, struct heap *heap)
{
    const size_t length = strcspn(kind, "/ \t");
    if (text_among("growth growthz fragmentation fragmentationz", kind, length))
        return true;
    heap->has_allocated = (totals[ALL_OBJECTS] && totals[ALL_OBJECTS] != totals[OBJECTS]) ||
                          (totals[ALL_BYTES] && totals[ALL_BYTES] != totals[BYTES]);
    if (text_among("heapprofile", kind, length))
        return true;
    const char *at = kind + length;
    if (!text_among("heap heap_v2 heapz_v2", kind, length) ||
        (*at == '/' && !field_match(&at, "/#", &heap->rate)) || heap->rate < 0 || !field_none_left(at))
        return false;
    heap->rate /= text_among("heap", kind, length) ? 2 : 1; /* Go writes twice its rate */
    heap->rate += !heap->rate;
    return true;
}

bool legacy_heap_read(const struct read_context *context)
{
    struct lines *lines = context->lines;
    struct profile *profile = context->builder->profile;
    struct error *error = context->error;
    if (!lines_next(lines))
        return false;
    int64_t totals[COLUMN_COUNT] = {0};
    struct heap heap = {0};
    const char *kind = read_totals(lines->text, totals);
    if (!kind || !read_kind(kind, totals, &heap))
        return lines_refuse(lines, "ends in a kind of heap profile that ptui does not know", error);
    const bool is_gperftools = text_starts(kind, "heapprofile");
    legacy_add_heap_metrics(profile, heap.has_allocated, heap.has_allocated ? "inuse_objects" : "objects",
                            heap.has_allocated ? "inuse_space" : "space");
    profile_set_period(profile, "space", "bytes", heap.rate ? heap.rate : 1);
    legacy_set_drops(profile, DROP_ALLOCATOR);

    struct legacy legacy = legacy_begin(context);
    const bool ok = legacy_read_rows(&legacy, read_row, &heap);
    legacy_check_total(profile, heap.bytes, totals[BYTES], " bytes");
    if (is_gperftools)
        legacy_expect_map(&legacy);
    legacy_free(&legacy);
    return ok;
}
