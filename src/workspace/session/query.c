#include "ptui/workspace/session/query.h"

#include <stdio.h>

#include "answers.h"
#include "ptui/profile/merge.h"
#include "ptui/workspace/session/jobs.h"

struct query_job {
    struct session_job base;
    struct catalog *catalog;
    struct query query;
    bool is_undo;
    struct answer answer;
    struct error error;
};

static struct catalog *shown_catalog(const struct session *session)
{
    const struct result *shown = session_result(session);
    return shown ? result_catalog(shown) : session->capture->catalogs[session->live.view];
}

bool session_start(struct session *session, const struct query *query, struct error *error)
{
    struct answer answer = answer_compute(shown_catalog(session), query, false, NULL, error);
    if (!answer.result)
        return false;
    session->may_index = !session->live.interval;
    answers_show(session, query, &answer);
    return true;
}

const struct notes *session_notes(struct session *session)
{
    struct answer *answer = &session->answers[0];
    if (!answer->has_notes)
        answer->notes = notes_gather(answer->result, NULL);
    answer->has_notes = true;
    return &answer->notes;
}

bool session_keeps(const struct session *session, const struct result *result)
{
    for (size_t i = 0; i < SESSION_KEPT_ANSWERS; i++)
        if (session->answers[i].result == result)
            return true;
    return false;
}

static void run_query(struct job *plain)
{
    struct query_job *job = (struct query_job *)plain;
    job->answer = answer_compute(job->catalog, &job->query, true, &plain->task, &job->error);
}

static void apply_query(struct session_job *base)
{
    struct query_job *job = (struct query_job *)base;
    struct session *session = base->session;
    struct answer *answer = base->job.run ? &job->answer : answers_find(session, &job->query);
    session->undo.count -= job->is_undo; /* even a step that no longer fits, or it would bar the way back */
    if (!answer || !answer->result) {
        session_notify(session, SESSION_QUERY_FAILED, job->error.message);
        return;
    }
    if (!job->is_undo)
        vec_push(&session->undo, session->query);
    session->query_number++;
    session->may_index = true;
    answers_show(session, &job->query, answer);
}

static void release_query(struct session_job *base)
{
    answer_free(&((struct query_job *)base)->answer);
}

static void submit(struct session *session, const struct query *query, bool is_undo)
{
    struct query_job *job = memory_zeroed(1, sizeof *job);
    *job = (struct query_job){{.job.run = answers_find(session, query) ? NULL : run_query,
                               .apply = apply_query,
                               .release = release_query},
                              shown_catalog(session),
                              *query,
                              is_undo};
    session_submit(session, &session->query_job, &job->base);
}

void session_set_query(struct session *session, const struct query *query)
{
    submit(session, query, false);
}

bool session_add_pick(struct session *session, struct pick pick)
{
    struct query query = session->query;
    pick.description = session_keep(session, pick.description);
    pick.place = session_keep_place(session, pick.place);
    pick.label.key = session_keep(session, pick.label.key);
    pick.label.text = session_keep(session, pick.label.text);
    pick.earlier = query.filters.picks;
    for (const struct pick *other = pick.earlier; other; other = other->earlier)
        if (other->description == pick.description && place_equal(&other->place, &pick.place))
            return false;
    query.filters.picks = arena_copy(&session->arena, &pick, sizeof pick);
    session_set_query(session, &query);
    return true;
}

bool session_clear_filters(struct session *session)
{
    struct query query = session->query;
    struct buffer filters = {0};
    query_describe_filters(&filters, &query, " ");
    const bool has_filters = filters.length || query.filters.label_before || query.mine || query.reattach;
    buffer_free(&filters);
    if (!has_filters)
        return false;
    query.normalize &= !query.filters.label_before && !query.filters.base_time;
    query.filters = (struct filters){0};
    query.mine = query.reattach = false;
    session_set_query(session, &query);
    return true;
}

void session_set_metric(struct session *session, uint32_t metric)
{
    struct query query = session->query;
    query.metric = session_metric_name(session, metric);
    session_set_query(session, &query);
}

uint32_t session_next_metric(const struct session *session)
{
    const struct summary *summary = result_summary(session_result(session));
    const struct profile *profile = summary->subject;
    const uint32_t count = (uint32_t)profile->metrics.count;
    for (uint32_t step = 1; step < count; step++) {
        const uint32_t metric = (summary->metric + step) % count;
        if (!profile->metrics.items[metric].overflows && !metric_is_minor(profile, metric) &&
            (!summary->base || profile_matching_metric(profile, metric, summary->base) != NONE))
            return metric;
    }
    return NONE;
}

bool session_undo(struct session *session)
{
    if (!session->undo.count)
        return false;
    submit(session, &vec_last(&session->undo), true);
    return true;
}

void session_cancel_query(struct session *session)
{
    session_cancel(&session->query_job);
}

const char *session_keep(struct session *session, const char *text)
{
    return intern_keep(&session->strings, text);
}

const struct label_choice *session_keep_label(struct session *session, struct label_choice choice)
{
    choice.key = session_keep(session, choice.key);
    choice.text = session_keep(session, choice.text);
    return arena_copy(&session->arena, &choice, sizeof choice);
}

const char *session_metric_name(struct session *session, uint32_t metric)
{
    char number[16];
    snprintf(number, sizeof number, "%u", metric);
    return session_keep(session, number);
}

struct place session_keep_place(struct session *session, struct place place)
{
    return (struct place){session_keep(session, place.name),
                          session_keep(session, place.file),
                          session_keep(session, place.package),
                          session_keep(session, place.home),
                          place.line,
                          place.address,
                          session_keep(session, place.short_name),
                          place.detail};
}

bool place_equal(const struct place *a, const struct place *b)
{
    return a->name == b->name && a->file == b->file && a->package == b->package && a->home == b->home &&
           a->line == b->line && a->address == b->address;
}
