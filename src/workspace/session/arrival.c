#include "arrival.h"

#include "ptui/workspace/session/jobs.h"
#include "ptui/workspace/session/query.h"

struct retiring_job {
    struct session_job base;
    struct feed *feed;
};

static void keep_what_carries_over(struct query *query, const struct capture *capture)
{
    query->metric = query->unit = NULL;
    query->mean = false;
    query->divide_by = 1;
    query->filters.label_before = query->filters.label_after = NULL;
    query_forget_times(query);
    query->normalize &= capture->base != NULL;
}

struct query arrival_query(struct session *session)
{
    const struct capture *capture = session->switching.arrival.capture;
    const struct profile *profile = capture->subject;
    struct query query = session->query;
    keep_what_carries_over(&query, capture);
    const uint32_t other = metric_first_with_values(profile);
    if (!profile->metrics.items[profile_default_metric(profile)].total && other != NONE)
        query.metric = session_metric_name(session, other);
    return query;
}

static void list_dropped(struct buffer *out, const struct session *session)
{
    const struct query *query = &session->query;
    const struct summary *summary = result_summary(session_result(session));
    buffer_cut(out, 0);
    if (session->live.base || (session->capture->base && !session->switching.arrival.capture->base))
        buffer_join(out, ", ", "the base");
    if (query->metric && summary->metric != profile_default_metric(summary->subject)) {
        buffer_join(out, ", ", "the metric ");
        buffer_add(out, profile_metric_type(summary->subject, summary->metric));
    }
    if (query->filters.label_before)
        buffer_join(out, ", ", "the comparison of labels");
    if (query_has_range(query))
        buffer_join(out, ", ", "the range of time");
    if (query->lanes)
        buffer_join(out, ", ", "lanes");
    if (query->unit)
        buffer_join(out, ", ", "unit");
    if (query->mean)
        buffer_join(out, ", ", "mean");
    if (query->divide_by != 1)
        buffer_join(out, ", ", "divide_by");
    if (session->live.interval && session->capture->accumulator.captures > 1)
        buffer_join(out, ", ", "the earlier captures");
}

static void release_retiring(struct session_job *base)
{
    struct retiring_job *job = (struct retiring_job *)base;
    feed_free(job->feed);
    job->feed = NULL;
}

static void run_retiring(struct job *plain)
{
    release_retiring((struct session_job *)plain);
}

/* A reading takes a moment to stop, for which no key should wait. */
static void retire(struct session *session, struct feed *feed)
{
    struct retiring_job *job = memory_zeroed(1, sizeof *job);
    *job = (struct retiring_job){{.job.run = run_retiring, .release = release_retiring}, feed};
    session_submit_to(session->switching.worker, session, &session->switching.retiring_job, &job->base);
}

void arrival_adopt(struct session *session)
{
    struct switching *switching = &session->switching;
    struct arrival *arrival = &switching->arrival;
    struct live *live = &session->live;
    list_dropped(&switching->dropped, session);
    for (size_t i = 0; i < session->undo.count; i++)
        keep_what_carries_over(&session->undo.items[i], arrival->capture);
    arrival->options.source_path = session->options.source_path;
    session->options = arrival->options;
    session->query_number++;
    SWAP(struct capture *, session->capture, arrival->capture);
    if (live->feed)
        retire(session, live->feed);
    live->feed = arrival->feed;
    arrival->feed = NULL;
    arrival_free(arrival);

    capture_release(live->next);
    live->next = NULL;
    profile_free(live->wanted_base);
    live->wanted_base = NULL;
    live->is_reloading = live->reloads_next = false;
    live->has_clock = false;
    live->shown_at = session->now;
    buffer_cut(&live->failure, 0);
    if (live->trend_cache) {
        trend_cache_free(live->trend_cache);
        live->trend_cache = trend_cache_create();
    }
}

void arrival_free(struct arrival *arrival)
{
    feed_free(arrival->feed);
    capture_release(arrival->capture);
    *arrival = (struct arrival){0};
}
