#include <stdio.h>

#include "state.h"

struct query_job {
    struct ui_job base;
    struct query query;
    struct analysis *analysis;
    note_list notes;
    struct error error;
};

void ui_adopt(struct ui *ui, struct analysis *analysis, note_list notes)
{
    notes_free(&ui->notes);
    analysis_release(ui->analysis);
    ui->analysis = analysis;
    ui->notes = notes;
    ui_reselect(ui);
}

static void run_query(struct job *plain)
{
    struct query_job *job = (struct query_job *)plain;
    const struct workspace *workspace = job->base.ui->workspace;
    job->analysis = analysis_run(workspace->subject, workspace->base, &job->query, &plain->task, &job->error);
    if (job->analysis)
        job->notes = notes_gather(job->analysis);
}

static void apply_query(struct ui_job *base)
{
    struct query_job *job = (struct query_job *)base;
    if (job->analysis)
        ui_adopt(base->ui, job->analysis, job->notes);
    else
        ui_warn(base->ui, "%s", job->error.message);
    job->analysis = NULL;
    job->notes = (note_list){0};
}

static void release_query(struct ui_job *base)
{
    struct query_job *job = (struct query_job *)base;
    notes_free(&job->notes);
    analysis_release(job->analysis);
}

static void ask(struct ui *ui, const struct query *query)
{
    struct query_job *job = memory_zeroed(1, sizeof *job);
    job->base = (struct ui_job){.job.run = run_query, .apply = apply_query, .release = release_query};
    job->query = *query;
    ui_submit(ui, &ui->query_job, &job->base);
}

const char *ui_metric_name(struct ui *ui, uint32_t metric)
{
    char number[16];
    snprintf(number, sizeof number, "%u", metric);
    return ui_keep(ui, number);
}

static void next_metric(struct ui *ui, struct query query)
{
    const struct summary *summary = analysis_summary(ui->analysis);
    const struct profile *profile = summary->subject;
    const uint32_t count = (uint32_t)profile->metrics.count;
    uint32_t metric = summary->metric;
    do
        metric = (metric + 1) % count;
    while (profile->metrics.items[metric].overflows);
    if (metric == summary->metric) {
        ui_say(ui, "This profile has no other metric.");
        return;
    }
    query.metric = ui_metric_name(ui, metric);
    ui_say(ui, "Metric %u of %u: %s. Press m for the next.", metric + 1, count,
           profile_metric_type(profile, metric));
    ask(ui, &query);
}

static void next_granularity(struct ui *ui, struct query query)
{
    static const enum granularity after[GRANULARITY_COUNT] = {
        [BY_FUNCTION] = BY_LINE,         [BY_LINE] = BY_FILE,
        [BY_FILE] = BY_PACKAGE,          [BY_PACKAGE] = BY_FILE_FUNCTION,
        [BY_FILE_FUNCTION] = BY_ADDRESS, [BY_ADDRESS] = BY_FUNCTION};
    query.granularity = after[query.granularity];
    ui_say(ui, "A row for each %s. Press o for each %s.", granularity_noun(query.granularity),
           granularity_noun(after[query.granularity]));
    ask(ui, &query);
}

bool ui_ask(struct ui *ui, enum action action)
{
    const struct query query = analysis_summary(ui->analysis)->query;
    if (action == ACTION_METRIC)
        next_metric(ui, query);
    else if (action == ACTION_GRANULARITY)
        next_granularity(ui, query);
    else
        return false;
    return true;
}
