/* The ledger is a profile with several copies of each metric, so that merging lines up the stacks. */
#include "ptui/analysis/live/accumulator.h"

#include <math.h>

#include "ptui/base/idmap.h"
#include "ptui/base/text.h"
#include "ptui/profile/builder.h"
#include "ptui/profile/truncation.h"
#include "ptui/profile/merge.h"

enum block { INCOMING, LATEST, FIRST, SUM, BLOCKS };

/* A few stacks can lose counts to a twin that is written differently; a restart loses more. */
static const double restart_share = 0.05;
static const double overlap_share = 0.1;

struct program {
    bool known, present, changed, restarted;
};

struct span {
    int64_t start, length;
};

struct ledger {
    struct profile *rows;
    size_t metric_count, most_stacks;
    bool by_source, has_folded;
    struct intern sources; /* the first is "", for samples without the label */
    VEC(struct program) programs;
    index_vec program_of; /* by row */
    struct span first, latest, sum;
    struct ledger_state state;
};

enum accrual metric_accrual(const struct profile *profile, uint32_t metric)
{
    switch (metric_meaning(profile, metric)) {
    case MEANS_CPU:
    case MEANS_WALL:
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

struct ledger *ledger_create(bool by_source, size_t most_stacks)
{
    struct ledger *ledger = memory_zeroed(1, sizeof *ledger);
    ledger->by_source = by_source;
    ledger->most_stacks = most_stacks;
    return ledger;
}

static void clear(struct ledger *ledger)
{
    profile_free(ledger->rows);
    ledger->rows = NULL;
    intern_free(&ledger->sources);
    vec_free(&ledger->programs);
    vec_free(&ledger->program_of);
    ledger->has_folded = false;
    ledger->first = ledger->latest = ledger->sum = (struct span){0};
    ledger->state = (struct ledger_state){0};
}

static int64_t *cells(const struct ledger *ledger, size_t row, enum block block)
{
    return ledger->rows->values.items + (row * BLOCKS + block) * ledger->metric_count;
}

static bool is_blank(const struct ledger *ledger, size_t row, enum block block)
{
    for (size_t metric = 0; metric < ledger->metric_count; metric++)
        if (cells(ledger, row, block)[metric])
            return false;
    return true;
}

static bool has_same_metrics(const struct ledger *ledger, const struct profile *capture)
{
    bool same = ledger->rows && ledger->metric_count == capture->metrics.count;
    for (uint32_t metric = 0; same && metric < ledger->metric_count; metric++)
        same = text_equal(profile_metric_type(ledger->rows, metric), profile_metric_type(capture, metric)) &&
               text_equal(profile_metric_unit(ledger->rows, metric), profile_metric_unit(capture, metric));
    return same;
}

/* Returns a profile that borrows the stacks of `model`, with `count` metrics and values of zero. */
static struct profile borrow_stacks(const struct profile *model, size_t count)
{
    struct profile view = *model;
    view.metrics.items = memory_zeroed(count, sizeof *view.metrics.items);
    view.metrics.count = count;
    for (size_t i = 0; i < count; i++)
        view.metrics.items[i] = model->metrics.items[i % model->metrics.count];
    view.values.count = count * profile_sample_count(model);
    view.values.items = memory_zeroed(view.values.count, sizeof *view.values.items);
    view.slips.count = view.comments.count = 0;
    return view;
}

/* Frees what `view` owns. `other` may be NULL. */
static struct profile *merge_view(struct profile *view, const struct profile *other, struct error *error)
{
    struct merger *merger = merger_create();
    const bool ok = merger_add(merger, view, error) && (!other || merger_add(merger, other, error));
    free(view->metrics.items);
    free(view->values.items);
    if (ok)
        return merger_finish(merger, error);
    merger_abandon(merger);
    return NULL;
}

static uint32_t program_of_set(struct ledger *ledger, uint32_t set)
{
    const struct profile *rows = ledger->rows;
    const char *source = "";
    for (uint32_t at = rows->label_starts.items[set];
         ledger->by_source && at < rows->label_starts.items[set + 1]; at++)
        if (text_equal(profile_text(rows, rows->labels.items[at].key), "source"))
            source = profile_text(rows, rows->labels.items[at].text);
    const uint32_t program = intern_add_text(&ledger->sources, source);
    if (program == ledger->programs.count)
        vec_push(&ledger->programs, (struct program){0});
    return program;
}

static void survey_programs(struct ledger *ledger, bool is_later)
{
    for (size_t i = 0; i < ledger->programs.count; i++) {
        struct program *program = &ledger->programs.items[i];
        *program = (struct program){.known = program->known || program->present};
    }
    program_of_set(ledger, 0);
    ledger->programs.items[0].present = true;
    ledger->programs.items[0].changed = is_later && !ledger->by_source;
    ledger->program_of.count = 0;
    for (uint32_t row = 0; row < profile_sample_count(ledger->rows); row++) {
        const uint32_t index = program_of_set(ledger, ledger->rows->label_sets.items[row]);
        struct program *program = &ledger->programs.items[index];
        vec_push(&ledger->program_of, index);
        program->present |= !is_blank(ledger, row, INCOMING);
        program->changed |= memcmp(cells(ledger, row, INCOMING), cells(ledger, row, LATEST),
                                   ledger->metric_count * sizeof(int64_t)) != 0;
    }
}

static void find_restarts(struct ledger *ledger, size_t metric)
{
    struct tally {
        double before, after, lost;
    } *tallies = memory_zeroed(ledger->programs.count, sizeof *tallies);
    for (size_t row = 0; row < ledger->program_of.count; row++) {
        struct tally *tally = &tallies[ledger->program_of.items[row]];
        const double before = (double)cells(ledger, row, LATEST)[metric],
                     after = (double)cells(ledger, row, INCOMING)[metric];
        tally->before += before;
        tally->after += after;
        tally->lost += fmax(before - after, 0);
    }
    for (size_t i = 0; i < ledger->programs.count; i++)
        ledger->programs.items[i].restarted |=
            ledger->programs.items[i].present &&
            (tallies[i].after < tallies[i].before || tallies[i].lost > restart_share * tallies[i].before);
    free(tallies);
}

static bool post_row(const struct ledger *ledger, size_t row, const enum accrual *accruals)
{
    const struct program *program = &ledger->programs.items[ledger->program_of.items[row]];
    int64_t *incoming = cells(ledger, row, INCOMING), *latest = cells(ledger, row, LATEST),
            *first = cells(ledger, row, FIRST), *sum = cells(ledger, row, SUM);
    bool overflows = false;
    for (size_t metric = 0; program->present && metric < ledger->metric_count; metric++) {
        int64_t gain = program->changed && accruals[metric] != ACCRUAL_LEVEL ? incoming[metric] : 0;
        if (accruals[metric] == ACCRUAL_CUMULATIVE && program->changed && !program->restarted)
            overflows |= __builtin_sub_overflow(gain, program->known ? latest[metric] : gain, &gain);
        overflows |= __builtin_add_overflow(sum[metric], gain, &sum[metric]);
        if (!program->known || program->restarted)
            first[metric] = incoming[metric];
        latest[metric] = incoming[metric];
        incoming[metric] = 0;
    }
    return !overflows;
}

static int compare_weights(const void *first, const void *second, void *context)
{
    const struct ledger *ledger = context;
    const int64_t *a = cells(ledger, *(const uint32_t *)first, SUM),
                  *b = cells(ledger, *(const uint32_t *)second, SUM);
    size_t metric = ledger->metric_count - 1;
    while (metric && a[metric] == b[metric])
        metric--;
    return ORDER(magnitude(a[metric]), magnitude(b[metric]));
}

/* The rows that this empties are dropped by the next merge. */
static bool fold_rare_stacks(struct ledger *ledger)
{
    struct profile *rows = ledger->rows;
    const uint32_t rest = profile_sample_count(rows);
    index_vec idle = {0};
    for (uint32_t row = 0; rest > ledger->most_stacks && row < rest; row++)
        if (is_blank(ledger, row, LATEST) && is_blank(ledger, row, FIRST) && !is_blank(ledger, row, SUM))
            vec_push(&idle, row);
    bool overflows = false;
    if (idle.count > ledger->most_stacks) {
        vec_sort(&idle, compare_weights, ledger);
        for (size_t i = 0; i < rows->metrics.count; i++)
            vec_push(&rows->values, 0);
        profile_end_sample(rows, 0);
        vec_push(&ledger->program_of, 0);
        for (size_t i = 0; i < idle.count - ledger->most_stacks / 2; i++) {
            int64_t *from = cells(ledger, idle.items[i], SUM), *to = cells(ledger, rest, SUM);
            for (size_t metric = 0; metric < ledger->metric_count; metric++) {
                overflows |= __builtin_add_overflow(to[metric], from[metric], &to[metric]);
                from[metric] = 0;
            }
        }
        ledger->has_folded = true;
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

static void count_capture(struct ledger *ledger, struct span span)
{
    bool changed = !ledger->state.captures, restarted = false;
    for (size_t i = 0; i < ledger->programs.count; i++) {
        changed |= ledger->programs.items[i].changed && ledger->programs.items[i].present;
        restarted |= ledger->programs.items[i].restarted;
    }
    if (!changed)
        return;
    if (!ledger->state.captures++) {
        ledger->first = span;
        ledger->sum.start = span.start;
    }
    ledger->state.restarts += restarted;
    /* The length of a merged capture is the sum of its sources', which says nothing of its end. */
    ledger->state.overlaps |= !ledger->by_source && spans_overlap(ledger->latest, span);
    if (__builtin_add_overflow(ledger->sum.length, span.length, &ledger->sum.length))
        ledger->sum.length = 0;
    ledger->latest = span;
}

static bool post(struct ledger *ledger, const struct profile *capture)
{
    enum accrual *accruals = memory_zeroed(ledger->metric_count, sizeof *accruals);
    survey_programs(ledger, capture->time_nanos != ledger->latest.start);
    for (uint32_t metric = 0; metric < ledger->metric_count; metric++) {
        accruals[metric] = metric_accrual(capture, metric);
        if (accruals[metric] == ACCRUAL_CUMULATIVE)
            find_restarts(ledger, metric);
    }
    bool ok = true;
    for (size_t row = 0; ok && row < ledger->program_of.count; row++)
        ok = post_row(ledger, row, accruals);
    free(accruals);
    count_capture(ledger, (struct span){capture->time_nanos, capture->duration_nanos});
    return ok && fold_rare_stacks(ledger);
}

bool ledger_add(struct ledger *ledger, const struct profile *capture, struct error *error)
{
    if (!has_same_metrics(ledger, capture))
        clear(ledger);
    const size_t count = ledger->metric_count = capture->metrics.count;
    struct profile view = borrow_stacks(capture, BLOCKS * count);
    for (size_t row = 0; row < profile_sample_count(capture); row++)
        memcpy(view.values.items + (row * BLOCKS + INCOMING) * count, capture->values.items + row * count,
               count * sizeof(int64_t));
    struct profile *rows = merge_view(&view, ledger->rows, error);
    profile_free(ledger->rows);
    ledger->rows = rows;
    if (rows && post(ledger, capture))
        return true;
    if (rows)
        error_format(error, false, "%s: the sum of its captures is more than 64 bits can hold",
                     capture->name);
    clear(ledger);
    return false;
}

struct ledger_state ledger_state(const struct ledger *ledger)
{
    return ledger->state;
}

static struct profile *extract(const struct ledger *ledger, const struct profile *latest, enum block wanted,
                               struct span span, struct error *error)
{
    const size_t count = ledger->metric_count;
    struct profile view = borrow_stacks(ledger->rows, count);
    for (uint32_t metric = 0; metric < count; metric++) {
        const enum accrual accrual = metric_accrual(latest, metric);
        const bool adds_up =
            accrual == ACCRUAL_CUMULATIVE || (accrual != ACCRUAL_LEVEL && !ledger->state.overlaps);
        const enum block block = wanted == SUM && !adds_up ? LATEST : wanted;
        for (size_t row = 0; row < ledger->program_of.count; row++)
            if (block == SUM || ledger->programs.items[ledger->program_of.items[row]].present)
                view.values.items[row * count + metric] = cells(ledger, row, block)[metric];
    }
    view.time_nanos = span.start;
    view.duration_nanos = span.length;
    struct profile *profile = merge_view(&view, NULL, error);
    if (profile)
        profile_find_cuts(profile);
    return profile;
}

/* What loading said of the latest capture holds for the sum too. */
static void inherit_remarks(struct profile *sum, const struct profile *latest)
{
    for (size_t i = 0; i < latest->slips.count; i++)
        profile_add_slip(sum, latest->slips.items[i].id, "%s", latest->slips.items[i].text);
    for (size_t i = 0; i < latest->comments.count; i++)
        vec_push(&sum->comments, profile_intern(sum, profile_text(latest, latest->comments.items[i])));
    struct idmap by_file = {0};
    for (uint32_t mapping = 0; mapping < sum->mappings.count; mapping++)
        idmap_add(&by_file, sum->mappings.items[mapping].file, mapping);
    for (size_t i = 0; i < latest->namings.count; i++) {
        struct naming naming = latest->namings.items[i];
        const char *file = profile_text(latest, latest->mappings.items[naming.mapping].file);
        naming.mapping = idmap_get(&by_file, intern_find_text(&sum->strings, file));
        if (naming.mapping != NONE) {
            naming.account = memory_copy_text(naming.account);
            vec_push(&sum->namings, naming);
        }
    }
    idmap_free(&by_file);
}

struct profile *ledger_sum(const struct ledger *ledger, const struct profile *latest, struct error *error)
{
    const bool adds_up =
        !ledger->state.overlaps && metric_accrual(latest, profile_default_metric(latest)) == ACCRUAL_INTERVAL;
    struct profile *sum = extract(ledger, latest, SUM, adds_up ? ledger->sum : ledger->latest, error);
    if (sum)
        inherit_remarks(sum, latest);
    if (sum && ledger->has_folded)
        profile_add_slip(
            sum, "merge",
            "To bound memory, the rarest stacks of earlier captures now count as [no stack]. The "
            "total is right, but a function's figures may be low by up to that row's.");
    return sum;
}

struct profile *ledger_first(const struct ledger *ledger, const struct profile *latest, struct error *error)
{
    struct profile *first = extract(ledger, latest, FIRST, ledger->first, error);
    if (first) {
        free(first->name);
        first->name = memory_copy_text("first");
    }
    return first;
}

void ledger_free(struct ledger *ledger)
{
    if (ledger)
        clear(ledger);
    free(ledger);
}
