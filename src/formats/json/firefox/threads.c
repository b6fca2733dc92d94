/* The processes, their threads and their samples. */
#include <inttypes.h>
#include <math.h>

#include "firefox.h"
#include "formats/common/stack_text.h"
#include "ptui/profile/waiting.h"

enum { OLDEST_RAW = 5, NEWEST_RAW = 36, NEWEST_PROCESSED = 75 };

enum quantity { SAMPLES, TRACED, BYTES, BUSY_SAMPLES, CPU, QUANTITIES };

static const struct metric_kind kinds[QUANTITIES] = {
    {"samples", "count", MEANS_WALL, {.counter = "samples"}},
    {"time",
     "nanoseconds",
     MEANS_OTHER,
     {"traced time", "The time between traced events, running or waiting."}},
    {"space", "bytes", MEANS_OTHER, {"bytes", "The file does not say whether they were allocated or kept."}},
    {"cpu-samples", "count", MEANS_CPU, {.is_minor = true}},
    {"cpu",
     "nanoseconds",
     MEANS_CPU,
     {NULL, "Each sample carries the CPU time that its thread used since the one before.",
      .counter = "cpu-samples"}},
};

static const struct metric_kind unstated = {
    "samples",
    "count",
    MEANS_OTHER,
    {"samples",
     "The file does not say whether threads were sampled only while they ran, or while they waited too.",
     "samples", .counter = "samples"}};

struct thread {
    struct json_value value, process;
    enum quantity weighs;
    double nanos_per_delta; /* 0 if it has no CPU times */
};

struct reading {
    struct firefox file;
    struct json_value root, meta;
    VEC(struct thread) threads;
    uint32_t metrics[QUANTITIES]; /* or NONE */
    struct idmap samples;         /* by stack and whether it ran, for the thread at hand */
    uint64_t walked;              /* frames */
};

bool firefox_is_evident(const struct json_tree *tree, struct json_value root)
{
    return json_member(tree, root, "meta").type == TOKEN_OBJECT &&
           json_member(tree, root, "threads").type == TOKEN_LIST;
}

static bool has_cpu_times(const struct json_tree *tree, struct json_value samples)
{
    const struct firefox_column deltas = firefox_column(tree, samples, "threadCPUDelta");
    for (int64_t i = 0; i < (int64_t)json_count(deltas.list); i++)
        if (json_real(firefox_cell(tree, deltas, i), 0) > 0)
            return true;
    return false;
}

static void list_threads(struct reading *reading)
{
    const struct json_tree *tree = reading->file.tree;
    const char *unit =
        json_member_string(tree, json_member(tree, reading->meta, "sampleUnits"), "threadCPUDelta");
    const double nanos = text_equal(unit, "ns") ? 1 : text_is_one_of(unit, "µs us") ? 1000 : 0;
    VEC(struct json_value) processes = {0};
    vec_push(&processes, reading->root);
    for (size_t at = 0; at < processes.count; at++) {
        const struct json_value process = processes.items[at],
                                inner = json_member(tree, process, "processes"),
                                threads = json_member(tree, process, "threads");
        for (int64_t i = 0; i < (int64_t)json_count(inner); i++)
            vec_push(&processes, json_item(tree, inner, i));
        for (int64_t i = 0; i < (int64_t)json_count(threads); i++) {
            const struct json_value thread = json_item(tree, threads, i),
                                    samples = json_member(tree, thread, "samples");
            const char *type = json_member_string(tree, samples, "weightType");
            const enum quantity weighs = text_equal(type, "tracing-ms") ? TRACED
                                         : text_equal(type, "bytes")    ? BYTES
                                                                        : SAMPLES;
            vec_push(&reading->threads,
                     (struct thread){thread, process, weighs, weighs == SAMPLES ? nanos : 0});
        }
    }
    vec_free(&processes);
}

static void add_metrics(struct reading *reading)
{
    const struct json_tree *tree = reading->file.tree;
    struct profile *profile = reading->file.context->builder->profile;
    bool has[QUANTITIES] = {[SAMPLES] = !reading->threads.count};
    for (size_t i = 0; i < reading->threads.count; i++) {
        const struct thread *thread = &reading->threads.items[i];
        has[thread->weighs] = true;
        has[CPU] |=
            thread->nanos_per_delta > 0 && has_cpu_times(tree, json_member(tree, thread->value, "samples"));
    }
    has[BUSY_SAMPLES] = has[CPU];
    for (unsigned quantity = 0; quantity < QUANTITIES; quantity++) {
        reading->metrics[quantity] = has[quantity] ? (uint32_t)profile->metrics.count : NONE;
        if (!has[quantity])
            continue;
        struct metric *metric = profile_add_metric_of(
            profile,
            quantity == SAMPLES && !has[CPU] && !reading->file.is_raw ? &unstated : &kinds[quantity]);
        metric->counts_entries = quantity == BUSY_SAMPLES;
        metric->time_tracks = quantity >= BUSY_SAMPLES ? 2 : 1;
    }
}

static struct json_value either(const struct json_tree *tree, struct json_value first,
                                struct json_value second, const char *key)
{
    const struct json_value own = json_member(tree, first, key);
    return json_is_null(own) ? json_member(tree, second, key) : own;
}

static struct firefox_tables tables_of(const struct reading *reading, const struct thread *thread)
{
    const struct json_tree *tree = reading->file.tree;
    const struct json_value own = thread->value, shared = json_member(tree, reading->root, "shared"),
                            stacks = either(tree, own, shared, "stackTable");
    struct json_value strings = either(tree, own, shared, "stringArray");
    strings = json_is_null(strings) ? json_member(tree, own, "stringTable") : strings;
    return (struct firefox_tables){strings.type == TOKEN_OBJECT ? json_member(tree, strings, "_array")
                                                                : strings,
                                   either(tree, own, thread->process, "libs"),
                                   either(tree, own, shared, "frameTable"),
                                   either(tree, own, shared, "funcTable"),
                                   either(tree, own, shared, "resourceTable"),
                                   json_member(tree, shared, "sources"),
                                   firefox_column(tree, stacks, "frame"),
                                   firefox_column(tree, stacks, "prefix"),
                                   firefox_column(tree, stacks, "prefixOffset"),
                                   json_whole(json_member(tree, reading->meta, "stackwalk"), 1) != 0};
}

static uint32_t labels_of(const struct reading *reading, const struct thread *thread, bool ran)
{
    static const char *const keys[][2] = {
        {"process", "processName"}, {"pid", "pid"}, {"thread", "name"}, {"tid", "tid"}};
    struct builder *builder = reading->file.context->builder;
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const struct json_value value = json_member(reading->file.tree, thread->value, keys[i][1]);
        if (value.is_whole)
            stack_text_id_label(builder, keys[i][0], value.whole);
        else
            stack_text_label(builder, keys[i][0], slice_of(json_string(reading->file.tree, value)));
    }
    if (reading->metrics[CPU] != NONE || reading->file.is_raw)
        stack_text_label(builder, THREAD_STATE_KEY, slice_of(ran ? THREAD_RUNNING : THREAD_WAITING));
    return builder_end_labels(builder);
}

/* The innermost frame that has a category says what a stack does. The stack must be sound. */
static bool is_idle(const struct reading *reading, const struct firefox_tables *tables, int64_t stack)
{
    const struct json_tree *tree = reading->file.tree;
    const struct firefox_column categories = firefox_column(tree, tables->frames, "category");
    int64_t category = -1;
    for (; stack >= 0 && category < 0; stack = json_whole(firefox_cell(tree, tables->prefixes, stack), -1))
        category = json_whole(
            firefox_cell(tree, categories, json_whole(firefox_cell(tree, tables->stack_frames, stack), -1)),
            -1);
    return text_equal(
        json_member_string(tree, json_item(tree, json_member(tree, reading->meta, "categories"), category),
                           "name"),
        "Idle");
}

/* Returns NONE on failure. */
static uint32_t sample_of(struct reading *reading, const struct thread *thread,
                          const struct firefox_tables *tables, int64_t stack, bool ran)
{
    const struct read_context *context = reading->file.context;
    const uint64_t key = (uint64_t)stack << 1 | ran;
    uint32_t sample = idmap_get(&reading->samples, key);
    if (sample != NONE || !firefox_push_stack(&reading->file, tables, stack))
        return sample;
    static const int64_t zeros[QUANTITIES];
    reading->walked += context->builder->stack.count;
    const uint32_t labels =
        labels_of(reading, thread,
                  reading->metrics[CPU] != NONE
                      ? ran
                      : tables->prefix_offsets.list.type == TOKEN_LIST || !is_idle(reading, tables, stack));
    const uint64_t most_frames = stack_text_most_frames(context->stream);
    sample = call_tree_add_sample(
        &reading->file.calls, NONE,
        (struct builder_sample){
            .values = zeros, .value_count = context->builder->profile->metrics.count, .labels = labels},
        reading->walked > most_frames ? 0 : most_frames, context->error);
    if (sample != NONE)
        idmap_set(&reading->samples, key, sample);
    return sample;
}

static bool add_value(const struct reading *reading, uint32_t sample, enum quantity quantity, double amount,
                      double millis)
{
    struct profile *profile = reading->file.context->builder->profile;
    int64_t *value = &profile->values.items[sample * profile->metrics.count + reading->metrics[quantity]];
    if (fabs(amount) >= 0x1p62 || __builtin_add_overflow(*value, llround(amount), value))
        return error_set(reading->file.context->error,
                         FIREFOX_DAMAGED "its weights add up to more than 64 bits can hold");
    if (quantity != BUSY_SAMPLES && llround(amount) > 0 && fabs(millis) < 0x1p42)
        times_add_instant(&profile->times, quantity == CPU, sample, llround(millis * 1e6),
                          (uint64_t)llround(amount));
    return true;
}

static bool add_thread(struct reading *reading, const struct thread *thread)
{
    const struct json_tree *tree = reading->file.tree;
    const struct firefox_tables tables = tables_of(reading, thread);
    const struct json_value samples = json_member(tree, thread->value, "samples");
    const struct firefox_column stacks = firefox_column(tree, samples, "stack"),
                                times = firefox_column(tree, samples, "time"),
                                deltas = firefox_column(tree, samples, "timeDeltas"),
                                weights = firefox_column(tree, samples, "weight"),
                                used = firefox_column(tree, samples, "threadCPUDelta");
    if (stacks.list.type != TOKEN_LIST)
        return error_set(reading->file.context->error, FIREFOX_DAMAGED "a thread has no table of samples");
    /* A raw process counts from its own start. */
    const double start = json_real(json_member(tree, reading->meta, "startTime"), 0),
                 delay = json_real(json_member(tree, json_member(tree, thread->process, "meta"), "startTime"),
                                   start) -
                         start,
                 interval = json_real(json_member(tree, reading->meta, "interval"), 0) * 1e6;
    idmap_free(&reading->samples);
    double time = 0;
    for (int64_t i = 0; i < (int64_t)json_count(stacks.list); i++) {
        time = json_real(firefox_cell(tree, times, i), time + json_real(firefox_cell(tree, deltas, i), NAN));
        const int64_t stack = json_whole(firefox_cell(tree, stacks, i), -1);
        if (stack < 0)
            continue;
        /* The first has all that the thread used before the recording. */
        const double nanos = fmin(json_real(firefox_cell(tree, used, i), 0) * thread->nanos_per_delta,
                                  i ? INFINITY : interval),
                     weight =
                         json_real(firefox_cell(tree, weights, i), 1) * (thread->weighs == TRACED ? 1e6 : 1);
        const uint32_t sample = sample_of(reading, thread, &tables, stack, nanos >= 1);
        if (sample == NONE || !add_value(reading, sample, thread->weighs, weight, time + delay) ||
            (nanos >= 1 && !(add_value(reading, sample, CPU, nanos, time + delay) &&
                             add_value(reading, sample, BUSY_SAMPLES, 1, 0))))
            return false;
    }
    return true;
}

static bool check_version(struct reading *reading)
{
    const struct json_tree *tree = reading->file.tree;
    const struct read_context *context = reading->file.context;
    const int64_t processed = json_whole(json_member(tree, reading->meta, "preprocessedProfileVersion"), -1),
                  raw = json_whole(json_member(tree, reading->meta, "version"), 0);
    reading->file.is_raw = processed < 0;
    if (processed > NEWEST_PROCESSED)
        return error_set(
            context->error,
            "is version %" PRId64
            " of the Firefox Profiler's processed format, and ptui reads it up to %d: get a newer ptui",
            processed, NEWEST_PROCESSED);
    if (processed < 0 && raw < OLDEST_RAW)
        return error_set(context->error,
                         "is version %" PRId64 " of the Gecko profile format, and ptui reads it from %d: "
                         "open it in the Firefox Profiler, and download it again",
                         raw, OLDEST_RAW);
    if (processed < 0 && raw > NEWEST_RAW)
        profile_add_note(context->builder->profile, "format",
                         "%s is version %" PRId64 " of the Gecko profile format, and ptui knows it up to %d. "
                         "It was read by the names of its columns.",
                         context->builder->profile->name, raw, NEWEST_RAW);
    return true;
}

bool firefox_build(const struct json_tree *tree, struct json_value root, const struct read_context *context)
{
    struct profile *profile = context->builder->profile;
    struct reading reading = {{context, tree, .calls = {context->builder, .sums_samples = true}},
                              root,
                              json_member(tree, root, "meta")};
    if (!check_version(&reading))
        return false;
    reading.file.is_python = text_equal(json_member_string(tree, reading.meta, "product"), "Python");
    profile->runtime = reading.file.is_python ? PROFILE_RUNTIME_PYTHON : NULL;
    firefox_symbols_open(&reading.file.symbols, context);
    list_threads(&reading);
    add_metrics(&reading);
    bool ok = true;
    for (size_t i = 0; ok && i < reading.threads.count; i++)
        ok = add_thread(&reading, &reading.threads.items[i]);
    profile->duration_nanos = profile->times.last - profile->times.first;
    vec_free(&reading.threads);
    idmap_free(&reading.samples);
    idmap_free(&reading.file.locations);
    call_tree_free(&reading.file.calls);
    firefox_symbols_free(&reading.file.symbols);
    return ok;
}
