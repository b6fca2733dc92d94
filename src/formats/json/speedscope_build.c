#include <inttypes.h>
#include <math.h>

#include "ptui/base/text.h"
#include "speedscope.h"

/* The metric that the threads of one quantity share. */
struct column {
    bool is_used, has_events, has_samples;
    uint32_t metric;
    long double scale;
    long double exact; /* the sum so far */
    int64_t given;     /* that sum, rounded: so fractions are carried rather than lost */
};

struct building {
    const struct speedscope *file;
    struct call_tree tree;
    struct column columns[QUANTITY_COUNT];
    bool counts_samples; /* in metric 0 */
    uint64_t most_frames;
    struct error *error;
};

static bool exported_by(const struct speedscope *file, const char *program)
{
    return text_starts(profile_text(file->profile, file->exporter), program);
}

static bool plain_weights_are_whole(const struct speedscope *file, long double scale)
{
    for (size_t i = 0; i < file->threads.count; i++) {
        const struct speedscope_thread *thread = &file->threads.items[i];
        for (uint32_t at = thread->first_node; thread->quantity == QUANTITY_PLAIN && at < thread->end_node;
             at++) {
            const long double weight = file->nodes.items[at].weight * scale;
            if (fabsl(weight - roundl(weight)) > weight * 1e-12L)
                return false;
        }
    }
    return true;
}

static void add_plain_metric(struct building *building, struct column *column)
{
    const struct speedscope *file = building->file;
    struct profile *profile = file->profile;
    if (plain_weights_are_whole(file, 1)) {
        const bool is_alone =
            !building->columns[QUANTITY_TIME].is_used && !building->columns[QUANTITY_BYTES].is_used;
        profile_add_metric(profile, is_alone && !column->has_events ? "samples" : "value", "count");
        return;
    }
    const bool is_coarse = plain_weights_are_whole(file, 1e3L);
    const char *unit = is_coarse ? "thousandths" : "millionths";
    column->scale = is_coarse ? 1e3L : 1e6L;
    profile_add_metric(profile, "value", unit);
    profile_add_note(profile, "format", "%s has fractional weights without a unit. They are shown in %s.",
                     profile->name, unit);
}

/* The format does not say which clock a time is of, nor whether an entry is one sample or many. */
static void add_metrics(struct building *building)
{
    const struct speedscope *file = building->file;
    struct profile *profile = file->profile;
    struct column *columns = building->columns;
    for (size_t i = 0; i < file->threads.count; i++) {
        struct column *column = &columns[file->threads.items[i].quantity];
        column->is_used = true;
        column->has_events |= file->threads.items[i].is_evented;
        column->has_samples |= !file->threads.items[i].is_evented;
    }
    columns[QUANTITY_PLAIN].is_used |= !file->threads.count;
    const bool is_spy = exported_by(file, "py-spy") || exported_by(file, "rbspy");
    if (is_spy)
        profile->runtime = exported_by(file, "py-spy") ? PROFILE_RUNTIME_PYTHON : PROFILE_RUNTIME_RUBY;
    building->counts_samples = is_spy && !columns[QUANTITY_PLAIN].is_used;
    if (building->counts_samples)
        profile_add_metric(profile, "samples", "count");
    for (enum quantity quantity = 0; quantity < QUANTITY_COUNT; quantity++) {
        struct column *column = &columns[quantity];
        if (!column->is_used)
            continue;
        column->metric = (uint32_t)profile->metrics.count;
        column->scale = 1;
        if (quantity == QUANTITY_PLAIN)
            add_plain_metric(building, column);
        else if (quantity == QUANTITY_BYTES)
            profile_add_metric(profile, "size", "bytes");
        else if (is_spy || !column->has_samples)
            profile_add_known_metric(profile, "wall", "nanoseconds", MEANS_WALL);
        else
            profile_add_metric(profile, "time", "nanoseconds");
    }
    if (file->active >= 0 && (uint64_t)file->active < file->threads.count)
        profile->default_type =
            profile->metrics.items[columns[file->threads.items[file->active].quantity].metric].type;
}

/* speedscope's own exports give the line at which a function starts; profilers, the line that was running. */
static void add_calls(struct building *building)
{
    const struct speedscope *file = building->file;
    const bool are_starts = exported_by(file, "speedscope");
    uint32_t *locations = memory_indexes(file->frames.count);
    for (size_t i = 0; i < file->frames.count; i++) {
        const struct call_site site = file->frames.items[i];
        const uint32_t function = call_tree_function(&building->tree, site, are_starts);
        locations[i] = call_tree_location(&building->tree, function, are_starts ? 0 : site.line);
    }
    for (size_t i = 0; i < file->nodes.count; i++) {
        const struct speedscope_node *node = &file->nodes.items[i];
        vec_push(&building->tree.calls,
                 (struct call){node->parent, node->frame == NONE ? NONE : locations[node->frame]});
    }
    free(locations);
}

static uint32_t label_thread(const struct speedscope *file, struct builder *builder, size_t index)
{
    struct profile *profile = file->profile;
    uint32_t name = file->threads.items[index].name;
    if (!name && file->threads.count == 1)
        return 0;
    if (!name) {
        struct buffer text = {0};
        buffer_format(&text, "profile %zu", index + 1);
        name = profile_intern(profile, buffer_text(&text));
        buffer_free(&text);
    }
    builder_push_text_label(builder, "thread", name);
    return builder_end_labels(builder);
}

static bool add_thread(struct building *building, size_t index)
{
    const struct speedscope *file = building->file;
    const struct speedscope_thread *thread = &file->threads.items[index];
    struct profile *profile = file->profile;
    struct column *column = &building->columns[thread->quantity];
    const uint32_t labels = label_thread(file, building->tree.builder, index);
    for (uint32_t at = thread->first_node; at < thread->end_node; at++) {
        const struct speedscope_node *node = &file->nodes.items[at];
        column->exact += node->weight * thread->unit_size * column->scale;
        if (column->exact >= 0x1p63L - 0x1p10L)
            return error_set(building->error, "has weights that add up to more than 64 bits can hold");
        const int64_t value = llroundl(column->exact) - column->given;
        const int64_t samples = building->counts_samples ? node->samples : 0;
        if (!value && !samples)
            continue;
        column->given += value;
        int64_t values[1 + QUANTITY_COUNT] = {samples};
        values[column->metric] = value;
        const struct builder_sample sample = {
            .values = values, .value_count = profile->metrics.count, .labels = labels};
        if (!call_tree_add_sample(&building->tree, at, sample, building->most_frames, building->error))
            return false;
    }
    /* A sampled profile's end is commonly just the sum of its weights. */
    const long double span = thread->span * thread->unit_size;
    if (thread->is_evented && thread->quantity == QUANTITY_TIME && span < 0x1p62L &&
        span > (long double)profile->duration_nanos)
        profile->duration_nanos = llroundl(span);
    return true;
}

bool speedscope_build(const struct speedscope *file, struct builder *builder, uint64_t most_frames,
                      struct error *error)
{
    if (!file->has_profiles)
        return error_set(error, "is a speedscope file without \"profiles\": export it again");
    if (file->frames_needed > file->frames.count)
        return error_set(error,
                         "is a damaged speedscope file: line %" PRIu64 " refers to frame %" PRIu32
                         ", which is missing",
                         file->neediest_line, file->frames_needed - 1);
    struct building building = {.file = file, .tree = {builder}, .most_frames = most_frames, .error = error};
    add_metrics(&building);
    add_calls(&building);
    bool ok = true;
    for (size_t i = 0; ok && i < file->threads.count; i++)
        ok = add_thread(&building, i);
    call_tree_free(&building.tree);
    return ok;
}
