#include "benchmarks.h"

#include <math.h>

#include "ptui/analysis/query/metric.h"
#include "ptui/profile/builder.h"

/* The share of a profile from which samples that fit no printed result matter. */
static const double notable_share = 0.02;

/* Shares of the profile. */
struct misfits {
    double in_tests, unlisted, nameless; /* the last are in a body that bears no benchmark's name */
    const char *unlisted_name;
    bool any_listed;
};

static struct misfits find_misfits(const struct benchmark_stacks *stacks, const struct intern *functions)
{
    const struct profile *profile = stacks->profile;
    uint32_t metric = profile_default_metric(profile);
    for (uint32_t i = 0; i < profile->metrics.count; i++)
        metric = metric_meaning(profile, i) == MEANS_ALLOCATED ? i : metric;
    const double total = fmax((double)profile->metrics.items[metric].total, 1);
    struct misfits misfits = {0};
    for (uint32_t index = 0; index < profile_sample_count(profile); index++) {
        const struct benchmark_sample *sample = &stacks->samples[index];
        const double share = fabs((double)profile_value(profile, index, metric)) / total;
        if (sample->in_test) {
            misfits.in_tests += share;
        } else if (benchmark_stacks_owner(stacks, index, functions) != NONE) {
            misfits.any_listed = true;
        } else if (sample->function != NONE) {
            misfits.unlisted += share;
            misfits.unlisted_name = intern_text(&stacks->functions, sample->function);
        } else if (sample->body != NONE) {
            misfits.nameless += share;
        }
    }
    return misfits;
}

static void note_misfits(struct profile *sum, const struct misfits *misfits)
{
    if (misfits->unlisted > notable_share)
        profile_add_note(sum, NOTE_ID_DOUBTFUL_OPS,
                         "%s of %s is in benchmarks of which go test's output has no result, such as %s. "
                         "They failed, or the output is of another run. Their cost is in the figures per op, "
                         "and their iterations are not.",
                         percent_for_people(misfits->unlisted).text, sum->name, misfits->unlisted_name);
    if (misfits->in_tests > notable_share)
        profile_add_note(sum, NOTE_ID_DOUBTFUL_OPS,
                         "%s of %s is in tests, which ran before the benchmarks and swell the figures per "
                         "op. Record with -run='^$', or add --ignore=tRunner.",
                         percent_for_people(misfits->in_tests).text, sum->name);
}

static void list_names(struct work *work, struct benchmark_run *run)
{
    run->benchmark_of = memory_zeroed(intern_count(&run->log.names), sizeof *run->benchmark_of);
    for (uint32_t i = 0; i < intern_count(&run->log.names); i++) {
        const char *name = intern_text(&run->log.names, i);
        run->benchmark_of[i] = intern_add_text(&work->names, name);
        if (run->benchmark_of[i] == work->benchmarks.count)
            vec_push(&work->benchmarks,
                     (struct benchmark){intern_add(&work->functions, name, benchmark_function_length(name))});
    }
}

void benchmarks_list(struct profile *sum, const struct benchmark_stacks *stacks, struct benchmark_run *runs,
                     size_t count)
{
    struct work *work = &sum->work;
    bool has_all = true;
    for (size_t i = 0; i < count; i++) {
        list_names(work, &runs[i]);
        has_all &= runs[i].log.results.count > 0;
    }
    const struct misfits misfits = find_misfits(stacks, &work->functions);
    if (has_all)
        note_misfits(sum, &misfits);
    if (intern_count(&work->functions) < 2)
        return;
    if (!has_all || !misfits.any_listed || misfits.nameless > notable_share) {
        intern_free(&work->functions);
        work->functions = (struct intern){0};
        const uint32_t all = intern_add_text(&work->functions, "");
        for (size_t i = 0; i < work->benchmarks.count; i++)
            work->benchmarks.items[i].function = all;
        return;
    }
    work->function_of = memory_zeroed(profile_sample_count(sum), sizeof *work->function_of);
    for (uint32_t sample = 0; sample < profile_sample_count(sum); sample++)
        work->function_of[sample] = benchmark_stacks_owner(stacks, sample, &work->functions);
}

/* Iterations of different benchmarks are added up by the time that they take. */
static void share_among_sources(struct work *work, const struct benchmark_run *runs, size_t count)
{
    const size_t width = intern_count(&work->functions) + 1;
    double *shares = work->source_shares = memory_zeroed(count, width * sizeof *shares);
    double *totals = memory_zeroed(width, sizeof *totals);
    for (size_t source = 0; source < count; source++) {
        const struct benchmark_run *run = &runs[source];
        for (size_t i = 0; i < run->log.results.count; i++) {
            const struct benchmark *benchmark =
                &work->benchmarks.items[run->benchmark_of[run->log.results.items[i].name]];
            const double time = run->ops[i] * fmax(benchmark->costs[OP_NANOSECONDS], 1e-9);
            shares[source * width + benchmark->function] += time;
            shares[source * width + width - 1] += time;
            totals[benchmark->function] += time;
            totals[width - 1] += time;
        }
    }
    for (size_t i = 0; i < count * width; i++)
        shares[i] /= totals[i % width];
    free(totals);
}

void benchmarks_add_up(struct work *work, const struct benchmark_run *runs, size_t count)
{
    for (const struct benchmark_run *run = runs; run < runs + count; run++) {
        for (size_t i = 0; i < run->log.results.count; i++) {
            const struct benchmark_result *result = &run->log.results.items[i];
            struct benchmark *benchmark = &work->benchmarks.items[run->benchmark_of[result->name]];
            benchmark->ops += run->ops[i];
            for (enum op_cost cost = 0; cost < OP_COST_COUNT; cost++)
                benchmark->costs[cost] +=
                    (result->costs[cost] - benchmark->costs[cost]) * run->ops[i] / benchmark->ops;
        }
    }
    share_among_sources(work, runs, count);
}
