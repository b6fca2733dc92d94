/* The accumulator is a profile with several copies of each metric, so that merging lines up the stacks. */
#include "ptui/analysis/live/accumulator.h"

#include <math.h>

#include "label_thinning.h"
#include "ptui/base/idmap.h"
#include "ptui/base/text.h"
#include "ptui/profile/builder.h"
#include "ptui/profile/merge.h"
#include "ptui/profile/series.h"
#include "ptui/profile/truncation.h"

enum block { INCOMING, LATEST, FIRST, SUM, BLOCKS };

enum { ENTRIES_PER_STACK = 10 }; /* of the times */

/* A few stacks can lose counts to a twin that is written differently; a restart loses more. */
static const double restart_share = 0.05;
static const double overlap_share = 0.1;

struct program {
    bool known, present, changed, restarted;
};

struct span {
    int64_t start, length;
};

struct accumulator {
    struct profile *rows;
    size_t metric_count, most_stacks;
    bool by_source, has_folded;
    bool lacks_dates, has_halved;  /* of the times */
    struct time_interval interval; /* of the latest capture */
    struct intern lost_keys;       /* of the labels that old rows have given up */
    struct intern sources;         /* the first is "", for samples without the label */
    VEC(struct program) programs;
    index_vec program_of; /* by row */
    struct span first, latest, sum;
    struct accumulator_state state;
};

enum accrual metric_accrual(const struct profile *profile, uint32_t metric)
{
    switch (metric_meaning(profile, metric)) {
    case MEANS_CPU:
    case MEANS_WALL:
    case MEANS_OFF_CPU:
        return ACCRUAL_INTERVAL;
    case MEANS_IN_USE:
    case MEANS_GOROUTINES:
        return ACCRUAL_LEVEL;
    case MEANS_OTHER:
        if (profile->duration_nanos > 0 || metric_sample_counter(profile, metric).metric != NONE)
            return ACCRUAL_INTERVAL;
        /* That is how Go writes threadcreate, and a program's own counts of open things. */
        return profile->period == 1 && profile->period_type == profile->metrics.items[metric].type
                   ? ACCRUAL_LEVEL
                   : ACCRUAL_UNKNOWN;
    default: /* Go gives a start and a length only to a difference, as ?seconds= asks for */
        return profile->duration_nanos > 0 && profile->time_nanos ? ACCRUAL_INTERVAL : ACCRUAL_CUMULATIVE;
    }
}

struct accumulator *accumulator_create(bool by_source, size_t most_stacks)
{
    struct accumulator *accumulator = memory_zeroed(1, sizeof *accumulator);
    accumulator->by_source = by_source;
    accumulator->most_stacks = most_stacks;
    return accumulator;
}

static void clear(struct accumulator *accumulator)
{
    profile_free(accumulator->rows);
    accumulator->rows = NULL;
    intern_free(&accumulator->lost_keys);
    intern_free(&accumulator->sources);
    vec_free(&accumulator->programs);
    vec_free(&accumulator->program_of);
    accumulator->has_folded = accumulator->lacks_dates = accumulator->has_halved = false;
    accumulator->interval = (struct time_interval){0};
    accumulator->first = accumulator->latest = accumulator->sum = (struct span){0};
    accumulator->state = (struct accumulator_state){0};
}

static int64_t *cells(const struct accumulator *accumulator, size_t row, enum block block)
{
    return accumulator->rows->values.items + (row * BLOCKS + block) * accumulator->metric_count;
}

static bool is_blank(const struct accumulator *accumulator, size_t row, enum block block)
{
    for (size_t metric = 0; metric < accumulator->metric_count; metric++)
        if (cells(accumulator, row, block)[metric])
            return false;
    return true;
}

static bool has_same_metrics(const struct accumulator *accumulator, const struct profile *capture)
{
    bool same = accumulator->rows && accumulator->metric_count == capture->metrics.count;
    for (uint32_t metric = 0; same && metric < accumulator->metric_count; metric++)
        same =
            text_equal(profile_metric_type(accumulator->rows, metric),
                       profile_metric_type(capture, metric)) &&
            text_equal(profile_metric_unit(accumulator->rows, metric), profile_metric_unit(capture, metric));
    return same;
}

/* Returns a profile that borrows the stacks of `model`, with `count` metrics, which repeat after `width`, and
 * values of zero. It is a series without entries. */
static struct profile borrow_stacks(const struct profile *model, size_t count, size_t width)
{
    struct profile view = *model;
    view.metrics.items = memory_zeroed(count, sizeof *view.metrics.items);
    view.metrics.count = count;
    for (size_t i = 0; i < count; i++) {
        const uint32_t metric = (uint32_t)(i % width);
        view.metrics.items[i] = model->metrics.items[metric];
        view.metrics.items[i].time_tracks = (uint8_t)(1U << series_track(model, metric));
        view.metrics.items[i].counts_entries = false;
    }
    view.times = (struct times){.is_series = true};
    view.values.count = count * profile_sample_count(model);
    view.values.items = memory_zeroed(view.values.count, sizeof *view.values.items);
    view.notes.count = view.comments.count = view.corrections.list.count = 0;
    return view;
}

/* Sums equal rows. `other` may be NULL. */
static struct profile *merge(const struct profile *one, const struct profile *other, struct error *error)
{
    struct merger *merger = merger_create();
    if (merger_add(merger, one, error) && (!other || merger_add(merger, other, error)))
        return merger_finish(merger, error);
    merger_abandon(merger);
    return NULL;
}

/* The same, and frees what `view` owns. */
static struct profile *merge_view(struct profile *view, const struct profile *other, struct error *error)
{
    struct profile *merged = merge(view, other, error);
    free(view->metrics.items);
    free(view->values.items);
    return merged;
}

static uint32_t program_of_set(struct accumulator *accumulator, uint32_t set)
{
    const struct profile *rows = accumulator->rows;
    const char *source = "";
    for (uint32_t at = rows->label_starts.items[set];
         accumulator->by_source && at < rows->label_starts.items[set + 1]; at++)
        if (text_equal(profile_text(rows, rows->labels.items[at].key), "source"))
            source = profile_text(rows, rows->labels.items[at].text);
    const uint32_t program = intern_add_text(&accumulator->sources, source);
    if (program == accumulator->programs.count)
        vec_push(&accumulator->programs, (struct program){0});
    return program;
}

static void assign_programs(struct accumulator *accumulator)
{
    accumulator->program_of.count = 0;
    for (uint32_t row = 0; row < profile_sample_count(accumulator->rows); row++)
        vec_push(&accumulator->program_of,
                 program_of_set(accumulator, accumulator->rows->label_sets.items[row]));
}

static void find_changed_programs(struct accumulator *accumulator, bool is_later)
{
    for (size_t i = 0; i < accumulator->programs.count; i++) {
        struct program *program = &accumulator->programs.items[i];
        *program = (struct program){.known = program->known || program->present};
    }
    program_of_set(accumulator, 0);
    accumulator->programs.items[0].present = true;
    accumulator->programs.items[0].changed = is_later && !accumulator->by_source;
    assign_programs(accumulator);
    for (size_t row = 0; row < accumulator->program_of.count; row++) {
        struct program *program = &accumulator->programs.items[accumulator->program_of.items[row]];
        program->present |= !is_blank(accumulator, row, INCOMING);
        program->changed |= memcmp(cells(accumulator, row, INCOMING), cells(accumulator, row, LATEST),
                                   accumulator->metric_count * sizeof(int64_t)) != 0;
    }
}

static void find_restarts(struct accumulator *accumulator, size_t metric)
{
    struct tally {
        double before, after, lost;
    } *tallies = memory_zeroed(accumulator->programs.count, sizeof *tallies);
    for (size_t row = 0; row < accumulator->program_of.count; row++) {
        struct tally *tally = &tallies[accumulator->program_of.items[row]];
        const double before = (double)cells(accumulator, row, LATEST)[metric],
                     after = (double)cells(accumulator, row, INCOMING)[metric];
        tally->before += before;
        tally->after += after;
        tally->lost += fmax(before - after, 0);
    }
    for (size_t i = 0; i < accumulator->programs.count; i++)
        accumulator->programs.items[i].restarted |=
            accumulator->programs.items[i].present &&
            (tallies[i].after < tallies[i].before || tallies[i].lost > restart_share * tallies[i].before);
    free(tallies);
}

/* What a cumulative count gained, it gained since the capture before. */
static void keep_time(const struct accumulator *accumulator, size_t row, uint32_t metric, int64_t gain,
                      struct time_interval interval, enum accrual accrual)
{
    if (accrual == ACCRUAL_CUMULATIVE && accumulator->interval.end)
        interval.start =
            accumulator->interval.end < interval.start ? accumulator->interval.end : interval.start;
    if (gain > 0 && !accumulator->lacks_dates && series_track(accumulator->rows, metric) == metric)
        times_add_spread(&accumulator->rows->times, metric, (uint32_t)row, interval, (uint64_t)gain);
}

static bool post_row(const struct accumulator *accumulator, size_t row, const enum accrual *accruals,
                     struct time_interval interval)
{
    const struct program *program = &accumulator->programs.items[accumulator->program_of.items[row]];
    int64_t *incoming = cells(accumulator, row, INCOMING), *latest = cells(accumulator, row, LATEST),
            *first = cells(accumulator, row, FIRST), *sum = cells(accumulator, row, SUM);
    bool overflows = false;
    for (size_t metric = 0; program->present && metric < accumulator->metric_count; metric++) {
        int64_t gain = program->changed && accruals[metric] != ACCRUAL_LEVEL ? incoming[metric] : 0;
        if (accruals[metric] == ACCRUAL_CUMULATIVE && program->changed && !program->restarted)
            overflows |= __builtin_sub_overflow(gain, program->known ? latest[metric] : gain, &gain);
        overflows |= __builtin_add_overflow(sum[metric], gain, &sum[metric]);
        keep_time(accumulator, row, (uint32_t)metric, gain, interval, accruals[metric]);
        if (!program->known || program->restarted)
            first[metric] = incoming[metric];
        latest[metric] = incoming[metric];
        incoming[metric] = 0;
    }
    return !overflows;
}

static int compare_weights(const void *first, const void *second, void *context)
{
    const struct accumulator *accumulator = context;
    const int64_t *a = cells(accumulator, *(const uint32_t *)first, SUM),
                  *b = cells(accumulator, *(const uint32_t *)second, SUM);
    size_t metric = accumulator->metric_count - 1;
    while (metric && a[metric] == b[metric])
        metric--;
    return ORDER(magnitude(a[metric]), magnitude(b[metric]));
}

static void add_blank_row(struct profile *rows)
{
    struct builder builder = {rows};
    int64_t *zeros = memory_zeroed(rows->metrics.count, sizeof *zeros);
    builder_add_sample(&builder,
                       &(struct builder_sample){.values = zeros, .value_count = rows->metrics.count});
    free(zeros);
    builder_free(&builder);
}

/* Returns the rows that only the sum needs. */
static index_vec find_idle_rows(const struct accumulator *accumulator)
{
    const uint32_t count = profile_sample_count(accumulator->rows);
    index_vec idle = {0};
    for (uint32_t row = 0; count > accumulator->most_stacks && row < count; row++)
        if (is_blank(accumulator, row, LATEST) && is_blank(accumulator, row, FIRST) &&
            !is_blank(accumulator, row, SUM))
            vec_push(&idle, row);
    return idle;
}

/* Takes one label after another from the idle rows while they are too many. False if a sum overflows. */
static bool give_up_labels(struct accumulator *accumulator)
{
    for (;;) {
        index_vec idle = find_idle_rows(accumulator);
        const uint32_t key =
            idle.count > accumulator->most_stacks ? labels_thin(accumulator->rows, &idle) : NONE;
        vec_free(&idle);
        if (key == NONE)
            return true;
        intern_add_text(&accumulator->lost_keys, profile_text(accumulator->rows, key));
        struct error ignored;
        struct profile *rows = merge(accumulator->rows, NULL, &ignored);
        if (!rows)
            return false;
        profile_free(accumulator->rows);
        accumulator->rows = rows;
        assign_programs(accumulator);
    }
}

/* The rows that this empties are dropped by the next merge. */
static bool fold_rare_stacks(struct accumulator *accumulator)
{
    struct profile *rows = accumulator->rows;
    const uint32_t rest = profile_sample_count(rows);
    index_vec idle = find_idle_rows(accumulator);
    bool overflows = false;
    if (idle.count > accumulator->most_stacks) {
        vec_sort(&idle, compare_weights, accumulator);
        add_blank_row(rows);
        vec_push(&accumulator->program_of, 0);
        for (size_t i = 0; i < idle.count - accumulator->most_stacks / 2; i++) {
            int64_t *from = cells(accumulator, idle.items[i], SUM), *to = cells(accumulator, rest, SUM);
            for (size_t metric = 0; metric < accumulator->metric_count; metric++) {
                overflows |= __builtin_add_overflow(to[metric], from[metric], &to[metric]);
                from[metric] = 0;
            }
        }
        accumulator->has_folded = true;
    }
    vec_free(&idle);
    return !overflows;
}

static bool spans_overlap(struct span a, struct span b)
{
    const double shared = fmin((double)a.start + (double)a.length, (double)b.start + (double)b.length) -
                          fmax((double)a.start, (double)b.start);
    return a.start && b.start && shared > overlap_share * fmin((double)a.length, (double)b.length);
}

static void count_capture(struct accumulator *accumulator, struct span span)
{
    bool changed = !accumulator->state.captures, restarted = false;
    for (size_t i = 0; i < accumulator->programs.count; i++) {
        changed |= accumulator->programs.items[i].changed && accumulator->programs.items[i].present;
        restarted |= accumulator->programs.items[i].restarted;
    }
    if (!changed)
        return;
    if (!accumulator->state.captures++) {
        accumulator->first = span;
        accumulator->sum.start = span.start;
    }
    accumulator->state.restarts += restarted;
    /* The length of a merged capture is the sum of its sources', which says nothing of its end. */
    accumulator->state.overlaps |= !accumulator->by_source && spans_overlap(accumulator->latest, span);
    if (__builtin_add_overflow(accumulator->sum.length, span.length, &accumulator->sum.length))
        accumulator->sum.length = 0;
    accumulator->latest = span;
}

static bool post(struct accumulator *accumulator, const struct profile *capture)
{
    enum accrual *accruals = memory_zeroed(accumulator->metric_count, sizeof *accruals);
    find_changed_programs(accumulator, capture->time_nanos != accumulator->latest.start);
    for (uint32_t metric = 0; metric < accumulator->metric_count; metric++) {
        accruals[metric] = metric_accrual(capture, metric);
        if (accruals[metric] == ACCRUAL_CUMULATIVE)
            find_restarts(accumulator, metric);
    }
    accumulator->lacks_dates |= capture->time_nanos <= 0 || capture->time_nanos == INT64_MAX ||
                                accumulator->metric_count > TIMES_TRACKS;
    const struct time_interval interval =
        accumulator->lacks_dates ? accumulator->interval : series_interval(capture);
    struct times *times = &accumulator->rows->times;
    if (capture->duration_nanos > 0 && !accumulator->lacks_dates)
        times_add_interval(times, interval);
    bool ok = true;
    for (size_t row = 0; ok && row < accumulator->program_of.count; row++)
        ok = post_row(accumulator, row, accruals, interval);
    accumulator->interval = interval;
    while (times->count > ENTRIES_PER_STACK * accumulator->most_stacks && series_halve(times))
        accumulator->has_halved = true;
    free(accruals);
    count_capture(accumulator, (struct span){capture->time_nanos, capture->duration_nanos});
    return ok && give_up_labels(accumulator) && fold_rare_stacks(accumulator);
}

bool accumulator_add(struct accumulator *accumulator, const struct profile *capture, struct error *error)
{
    if (!has_same_metrics(accumulator, capture))
        clear(accumulator);
    const size_t count = accumulator->metric_count = capture->metrics.count;
    struct profile view = borrow_stacks(capture, BLOCKS * count, count);
    for (size_t row = 0; row < profile_sample_count(capture); row++)
        memcpy(view.values.items + (row * BLOCKS + INCOMING) * count, capture->values.items + row * count,
               count * sizeof(int64_t));
    struct profile *rows = merge_view(&view, accumulator->rows, error);
    profile_free(accumulator->rows);
    accumulator->rows = rows;
    if (rows && post(accumulator, capture))
        return true;
    if (rows)
        error_format(error, false, "%s: the sum of its captures is more than 64 bits can hold",
                     capture->name);
    clear(accumulator);
    return false;
}

struct accumulator_state accumulator_state(const struct accumulator *accumulator)
{
    return accumulator->state;
}

static struct profile *extract(const struct accumulator *accumulator, const struct profile *latest,
                               enum block wanted, struct span span, struct error *error)
{
    const size_t count = accumulator->metric_count;
    struct profile view = borrow_stacks(accumulator->rows, count, count);
    if (wanted == SUM && !accumulator->lacks_dates && !accumulator->state.overlaps)
        view.times = accumulator->rows->times;
    for (uint32_t metric = 0; metric < count; metric++) {
        const enum accrual accrual = metric_accrual(latest, metric);
        const bool adds_up =
            accrual == ACCRUAL_CUMULATIVE || (accrual != ACCRUAL_LEVEL && !accumulator->state.overlaps);
        const enum block block = wanted == SUM && !adds_up ? LATEST : wanted;
        for (size_t row = 0; row < accumulator->program_of.count; row++)
            if (block == SUM || accumulator->programs.items[accumulator->program_of.items[row]].present)
                view.values.items[row * count + metric] = cells(accumulator, row, block)[metric];
    }
    view.time_nanos = span.start;
    view.duration_nanos = span.length;
    struct profile *profile = merge_view(&view, NULL, error);
    if (profile)
        profile_find_truncation(profile);
    return profile;
}

/* What loading said of the latest capture holds for the sum too. */
static void inherit_notes(struct profile *sum, const struct profile *latest)
{
    for (size_t i = 0; i < latest->notes.count; i++)
        profile_add_note(sum, latest->notes.items[i].id, "%s", latest->notes.items[i].text);
    for (size_t i = 0; i < latest->comments.count; i++)
        profile_add_comment(sum, profile_text(latest, latest->comments.items[i]));
    struct idmap by_file = {0};
    for (uint32_t mapping = 0; mapping < sum->mappings.count; mapping++)
        idmap_add(&by_file, sum->mappings.items[mapping].file, mapping);
    for (size_t i = 0; i < latest->namings.count; i++) {
        struct naming naming = latest->namings.items[i];
        const char *file = profile_text(latest, latest->mappings.items[naming.mapping].file);
        naming.mapping = idmap_get(&by_file, intern_find_text(&sum->strings, file));
        if (naming.mapping != NONE)
            profile_add_naming(sum, naming, naming.explanation);
    }
    idmap_free(&by_file);
}

static void note_lost_labels(struct profile *sum, const struct intern *keys)
{
    struct buffer list = {0};
    for (uint32_t i = 0; i < intern_count(keys); i++)
        buffer_join(&list, ", ", intern_text(keys, i));
    if (intern_count(keys))
        profile_add_note(
            sum, "merge",
            "To bound memory, samples of earlier captures have lost the label%s %.200s. That changes "
            "no function's figures, but a filter or a breakdown by such a label misses them.",
            text_plural(intern_count(keys)), buffer_text(&list));
    buffer_free(&list);
}

struct profile *accumulator_sum(const struct accumulator *accumulator, const struct profile *latest,
                                struct error *error)
{
    const bool adds_up = !accumulator->state.overlaps &&
                         metric_accrual(latest, profile_default_metric(latest)) == ACCRUAL_INTERVAL;
    struct profile *sum =
        extract(accumulator, latest, SUM, adds_up ? accumulator->sum : accumulator->latest, error);
    if (!sum)
        return NULL;
    inherit_notes(sum, latest);
    note_lost_labels(sum, &accumulator->lost_keys);
    if (accumulator->has_halved)
        profile_add_note(sum, "coarse-times",
                         "To bound memory, the timeline has joined earlier captures into longer intervals.");
    if (accumulator->has_folded)
        profile_add_note(
            sum, "merge",
            "To bound memory, the rarest stacks of earlier captures now count as [no stack]. The "
            "total is right, but a function's figures may be low by up to that row's.");
    return sum;
}

struct profile *accumulator_first(const struct accumulator *accumulator, const struct profile *latest,
                                  struct error *error)
{
    struct profile *first = extract(accumulator, latest, FIRST, accumulator->first, error);
    if (first) {
        free(first->name);
        first->name = memory_copy_text("first");
    }
    return first;
}

void accumulator_free(struct accumulator *accumulator)
{
    if (accumulator)
        clear(accumulator);
    free(accumulator);
}
