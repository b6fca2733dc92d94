#include <inttypes.h>
#include <math.h>

#include "ptui/base/text.h"
#include "recursion.h"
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
    bool *is_marker;     /* by frame */
    uint32_t *sample_of; /* by node */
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

static void note_unknown_clock(const struct speedscope *file)
{
    profile_add_note(
        file->profile, "clock", "%s does not say whether its time includes waiting. %s", file->profile->name,
        exported_by(file, "py-spy")
            ? "py-spy leaves out sleeping threads, which gives nearly CPU time, unless it is run with "
              "--idle, which gives wall-clock time."
            : "rbspy gives wall-clock time, unless it is told to sample only threads that are running.");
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
        profile_add_known_metric(profile, "samples", "count", MEANS_OTHER);
    if (is_spy && columns[QUANTITY_TIME].is_used)
        note_unknown_clock(file);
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
        else if (is_spy)
            profile_add_known_metric(profile, "time", "nanoseconds", MEANS_OTHER);
        else if (!column->has_samples)
            profile_add_known_metric(profile, "wall", "nanoseconds", MEANS_WALL);
        else
            profile_add_metric(profile, "time", "nanoseconds");
        vec_last(&profile->metrics).time_tracks = quantity == QUANTITY_TIME ? 0 : TIMES_EMPTY_TRACK;
    }
    if (file->active >= 0 && (uint64_t)file->active < file->threads.count)
        profile->default_type =
            profile->metrics.items[columns[file->threads.items[file->active].quantity].metric].type;
}

/* dotnet-trace and PerfView end each stack in a frame that says what the thread was doing. */
static bool *find_markers(const struct speedscope *file)
{
    static const char markers[] =
        "CPU_TIME UNMANAGED_CODE_TIME BLOCKED_TIME AWAIT_TIME DISK_TIME NETWORK_TIME "
        "READIED_TIME HARD_FAULT";
    const struct call_site *frames = file->frames.items;
    bool is_dotnet = exported_by(file, "Microsoft.");
    for (size_t i = 0; i < file->frames.count && !is_dotnet; i++) /* as in "Module!Class.Method()" */
        is_dotnet = !frames[i].url && strchr(profile_text(file->profile, frames[i].name), '!');
    bool *is_marker = memory_zeroed(file->frames.count, sizeof *is_marker);
    for (size_t i = 0; is_dotnet && i < file->frames.count; i++)
        is_marker[i] = !frames[i].url && text_is_one_of(profile_text(file->profile, frames[i].name), markers);
    return is_marker;
}

/* Profilers give the line that was running. speedscope's own exports give what it imported: with a column,
 * that is the start of a JavaScript function. */
static uint32_t location_of(struct building *building, struct call_site site)
{
    const enum site_line line = !exported_by(building->file, "speedscope") ? SITE_RUNNING
                                : site.column                              ? SITE_START
                                                                           : SITE_NEAR_START;
    const uint32_t function = call_tree_function(&building->tree, site, line);
    return call_tree_location(&building->tree, function, line == SITE_RUNNING ? site.line : 0);
}

static void add_calls(struct building *building)
{
    const struct speedscope *file = building->file;
    uint32_t *locations = memory_indexes(file->frames.count);
    for (size_t i = 0; i < file->frames.count; i++)
        if (!building->is_marker[i])
            locations[i] = location_of(building, file->frames.items[i]);
    for (size_t i = 0; i < file->nodes.count; i++) {
        const struct speedscope_node *node = &file->nodes.items[i];
        vec_push(&building->tree.calls,
                 (struct call){node->parent, node->frame == NONE ? NONE : locations[node->frame]});
    }
    free(locations);
}

/* A sampled profile spells its stacks out, so only events can stand for far more than their size. */
static bool has_outsize_stacks(const struct speedscope *file)
{
    enum { AFFORDABLE_FRAMES = 1 << 21 };
    uint32_t *depths = memory_zeroed(file->nodes.count, sizeof *depths);
    uint64_t excess = 0;
    for (size_t i = 0; i < file->threads.count; i++) {
        const struct speedscope_thread *thread = &file->threads.items[i];
        for (uint32_t at = thread->first_node + 1; thread->is_evented && at < thread->end_node; at++) {
            depths[at] = depths[file->nodes.items[at].parent] + 1;
            if (file->nodes.items[at].weight > 0 && depths[at] > RECURSION_KEPT_DEPTH)
                excess += depths[at] - RECURSION_KEPT_DEPTH;
        }
    }
    free(depths);
    return excess > AFFORDABLE_FRAMES;
}

static void shorten_stacks(struct building *building)
{
    struct profile *profile = building->file->profile;
    building->tree.sums_samples =
        has_outsize_stacks(building->file) && recursion_shorten(&building->tree, building->most_frames);
    if (building->tree.sums_samples)
        profile_add_note(profile, "format",
                         "%s recurses so deeply that repeated calls below the first %d frames were left out. "
                         "Every flat and cum is exact, but the recursion was deeper than is shown.",
                         profile->name, RECURSION_KEPT_DEPTH);
}

static uint32_t name_thread(const struct speedscope *file, size_t index)
{
    if (file->threads.items[index].name || file->threads.count == 1)
        return file->threads.items[index].name;
    struct buffer text = {0};
    buffer_format(&text, "profile %zu", index + 1);
    const uint32_t name = profile_intern(file->profile, buffer_text(&text));
    buffer_free(&text);
    return name;
}

/* `thread` and `activity` are texts, and either may be 0. */
static uint32_t label(struct builder *builder, uint32_t thread, uint32_t activity)
{
    builder_push_text_label(builder, "activity", activity);
    builder_push_text_label(builder, "thread", thread);
    return builder_end_labels(builder);
}

static bool add_thread(struct building *building, size_t index)
{
    const struct speedscope *file = building->file;
    const struct speedscope_thread *thread = &file->threads.items[index];
    struct profile *profile = file->profile;
    struct column *column = &building->columns[thread->quantity];
    struct builder *builder = building->tree.builder;
    const uint32_t name = name_thread(file, index), plain_labels = label(builder, name, 0);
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
        const bool is_marked = node->frame != NONE && building->is_marker[node->frame];
        const uint32_t labels =
            is_marked ? label(builder, name, file->frames.items[node->frame].name) : plain_labels;
        const struct builder_sample sample = {
            .values = values, .value_count = profile->metrics.count, .labels = labels};
        building->sample_of[at] =
            call_tree_add_sample(&building->tree, at, sample, building->most_frames, building->error);
        if (building->sample_of[at] == NONE)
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
    building.is_marker = find_markers(file);
    add_calls(&building);
    shorten_stacks(&building);
    building.sample_of = memory_indexes(file->nodes.count);
    bool ok = true;
    for (size_t i = 0; ok && i < file->threads.count; i++)
        ok = add_thread(&building, i);
    if (ok)
        times_add_all(&file->profile->times, &file->times, building.sample_of, 0);
    free(building.sample_of);
    call_tree_free(&building.tree);
    free(building.is_marker);
    return ok;
}
