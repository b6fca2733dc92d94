#include "answers.h"

#include "ptui/base/text.h"
#include "ptui/workspace/session/jobs.h"

struct answer answer_compute(struct catalog *catalog, const struct query *query, bool with_notes,
                             const struct task *task, struct error *error)
{
    struct answer answer = {result_compute(catalog, query, task, error), .has_notes = with_notes};
    if (answer.result && with_notes)
        answer.notes = notes_gather(answer.result, task);
    return answer;
}

void answer_free(struct answer *answer)
{
    notes_free(&answer->notes);
    result_release(answer->result);
    *answer = (struct answer){0};
}

static bool same_label(const struct label_choice *a, const struct label_choice *b)
{
    return a == b ||
           (a && b && a->kind == b->kind && text_equal(a->key, b->key) && text_equal(a->text, b->text) &&
            a->low == b->low && a->high == b->high && a->family == b->family);
}

static bool same_place(const struct place *a, const struct place *b)
{
    return text_equal(a->name, b->name) && text_equal(a->file, b->file) &&
           text_equal(a->package, b->package) && text_equal(a->home, b->home) && a->line == b->line &&
           a->address == b->address && a->detail == b->detail;
}

static bool same_picks(const struct pick *a, const struct pick *b)
{
    for (; a != b; a = a->earlier, b = b->earlier)
        if (!a || !b || a->kind != b->kind || !text_equal(a->description, b->description) ||
            !same_place(&a->place, &b->place) || !same_label(&a->label, &b->label))
            return false;
    return true;
}

static bool same_filters(const struct filters *a, const struct filters *b)
{
    return text_equal(a->focus, b->focus) && text_equal(a->ignore, b->ignore) &&
           text_equal(a->hide, b->hide) && text_equal(a->show, b->show) &&
           text_equal(a->show_from, b->show_from) && text_equal(a->prune_from, b->prune_from) &&
           text_equal(a->tagfocus, b->tagfocus) && text_equal(a->tagignore, b->tagignore) &&
           text_equal(a->tagshow, b->tagshow) && text_equal(a->taghide, b->taghide) &&
           text_equal(a->tagroot, b->tagroot) && text_equal(a->tagleaf, b->tagleaf) &&
           a->noinlines == b->noinlines && a->drop_negative == b->drop_negative &&
           same_picks(a->picks, b->picks) && same_label(a->label_before, b->label_before) &&
           same_label(a->label_after, b->label_after) && text_equal(a->time, b->time) &&
           text_equal(a->base_time, b->base_time);
}

/* A metric has several names, so it is the one thing that is not compared as it is written. */
static bool same_but_for_metric(const struct query *a, const struct query *b)
{
    return a->granularity == b->granularity && a->detail == b->detail && a->show_columns == b->show_columns &&
           text_equal(a->trim_path, b->trim_path) && same_filters(&a->filters, &b->filters) &&
           a->reattach == b->reattach && a->mine == b->mine && text_equal(a->own_code, b->own_code) &&
           a->relative_percentages == b->relative_percentages && a->mean == b->mean &&
           a->normalize == b->normalize && a->divide_by == b->divide_by && text_equal(a->unit, b->unit) &&
           a->trim == b->trim && a->node_count == b->node_count && a->node_fraction == b->node_fraction &&
           a->edge_fraction == b->edge_fraction && text_equal(a->lanes, b->lanes);
}

struct answer *answers_find(struct session *session, const struct query *query)
{
    for (size_t i = 0; i < SESSION_KEPT_ANSWERS && session->answers[i].result; i++) {
        const struct summary *kept = result_summary(session->answers[i].result);
        uint32_t metric = 0;
        struct error error;
        if (same_but_for_metric(query, &kept->query) &&
            metric_resolve(kept->subject, query->metric, &metric, &error) && metric == kept->metric)
            return &session->answers[i];
    }
    return NULL;
}

void answers_show(struct session *session, const struct query *query, struct answer *answer)
{
    struct answer carried = *answer;
    *answer = (struct answer){0};
    /* Each moves down one place, as far as the first that is empty. */
    for (size_t i = 0; i < SESSION_KEPT_ANSWERS && carried.result; i++)
        SWAP(struct answer, carried, session->answers[i]);
    answer_free(&carried);
    session->query = *query;
    session_notify(session, SESSION_NEW_RESULT, NULL);
}

void answers_forget(struct session *session)
{
    session_cancel(&session->index_job);
    for (size_t i = 0; i < SESSION_KEPT_ANSWERS; i++)
        answer_free(&session->answers[i]);
}
