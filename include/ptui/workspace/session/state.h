/* What a session holds. Its owner reads these fields, and changes them only through the session's functions,
 * all from one thread. */
#ifndef PTUI_WORKSPACE_SESSION_STATE_H
#define PTUI_WORKSPACE_SESSION_STATE_H

#include "ptui/source/snapshot.h"
#include "ptui/workspace/live/feed.h"
#include "ptui/workspace/load/sources/service.h"
#include "ptui/workspace/notes/notes.h"
#include "ptui/workspace/worker.h"

enum { SESSION_KEPT_ANSWERS = 3 };

enum session_event {
    SESSION_NEW_RESULT,
    SESSION_QUERY_FAILED,
    SESSION_RELOADED, /* as session_reload asked; this and the next two come before the new result */
    SESSION_PROGRAM_RESTARTED,
    SESSION_METRICS_CHANGED,
    SESSION_RELOAD_FAILED,
    SESSION_NEW_VIEW, /* after its result */
    SESSION_VIEW_FAILED,
    SESSION_BASE_FAILED,
    SESSION_PROFILES_LISTED,
    SESSION_SWITCHED, /* after its result */
    SESSION_SWITCH_FAILED,
};

/* Is told what became of work that the session started. `reason` is NULL unless something failed. */
struct session_listener {
    void (*notify)(void *context, enum session_event event, const char *reason);
    void *context;
};

/* Work for the session's worker, as the first member of whatever it needs. While any is under way, the
 * capture stays the same. */
struct session_job {
    struct job job;
    struct session *session;
    int64_t submitted;
    struct session_job **slot;                /* holds it while it is the latest of its kind */
    void (*apply)(struct session_job *job);   /* if it ran to its end and is still the latest */
    void (*release)(struct session_job *job); /* always; frees what the job still holds */
};

/* A result, with its warnings and advice. */
struct answer {
    struct result *result;
    struct notes notes;
    bool has_notes;
};

/* A capture or a view of it, which takes the place of the one shown once the worker is idle. */
struct next_view {
    struct capture *capture;
    enum live_view view;
    uint64_t query_number;
    struct profile *base; /* as `live.base` */
    struct answer answer;
    struct error error;
};

/* Reading the sources again: once when asked, or over and over in live mode. */
struct live {
    struct feed *feed; /* NULL until it is needed */
    uint64_t stamp;    /* of the files, just before they were first read */
    int64_t interval;  /* 0 outside live mode */
    bool has_clock, paused;
    int64_t started_at, due_at;
    enum live_view view, wanted_view;

    /* The subject of some capture, which takes the place of the base that the options name; or NULL. */
    struct profile *base, *wanted_base;
    int64_t base_shown_at;
    struct session_job *keep_job; /* of its source */

    bool is_reloading; /* a reload was asked for, and its capture is not shown yet */
    bool reloads_next; /* it was asked for during a mere look at the files */
    bool is_unsettled; /* a file is being written */
    struct buffer failure;

    struct capture *next; /* has arrived, but is not shown yet */
    int64_t next_at, shown_at, restarted_at;
    struct session_job *view_job;
    struct next_view ready;

    struct session_job *trend_job;
    struct trend_cache *trend_cache; /* the worker's */
    struct result *trend_result;     /* that `trend` is of */
    struct trend trend;
    const struct result *trend_asked;
};

/* Another profile of the service, fetched but not shown yet. */
struct arrival {
    struct session_options options;
    struct capture *capture;
    struct feed *feed; /* only in live mode */
};

/* Going from one profile of a service to another. */
struct switching {
    struct session_options given; /* as the session was loaded */
    struct worker *worker;        /* NULL until it is needed */
    struct session_job *job, *retiring_job;
    struct service_profiles profiles; /* empty until the service has been asked */
    const char *typed;                /* a choice that waits for them; or NULL */
    const char *title;                /* of the latest choice */
    int64_t seconds, started_at;
    struct arrival arrival;
    struct buffer dropped; /* a list, in words, of what the last switch could not carry over */
};

/* Recording the sources, and doing that again. */
struct recordings {
    struct session_options given;   /* before the recordings became their sources */
    VEC(struct recorded *) made;    /* all, since a capture that is still shown may be of an earlier one */
    struct source_snapshot *source; /* as it was when the capture was new; the worker's */
    struct session_job *keep_job;
    bool has_source; /* or soon will */
};

/* Times are in milliseconds, on the clock of session_tick. */
struct session {
    struct session_options options; /* what they point to must outlive the session */
    bool only_files;
    struct capture *capture;      /* only jobs may use its binaries while any is running */
    struct source_finder *finder; /* likewise, as are the next two */
    struct source_snapshot *base_source, *kept_source; /* of the options' base, and of `live.base`; or NULL */
    struct worker *worker;
    struct session_listener listener;
    int64_t now;

    struct query query;
    uint64_t query_number; /* counts the changes of the query; a new capture is none */
    struct answer
        answers[SESSION_KEPT_ANSWERS]; /* of this capture and view: the query's, then earlier ones */
    struct session_job *query_job;
    VEC(struct query) undo;
    struct intern strings; /* these two hold what queries point to */
    struct arena arena;

    struct worker *indexer; /* NULL until it is needed */
    struct session_job *index_job;
    bool may_index; /* for the query's result, which has not been given to the indexer yet */

    struct recordings recordings;
    struct live live;
    struct switching switching;
};

/* Returns the query's result. There is one from session_start on. */
static inline struct result *session_result(const struct session *session)
{
    return session->answers[0].result;
}

/* Tells the listener, if there is one. */
static inline void session_notify(const struct session *session, enum session_event event, const char *reason)
{
    if (session->listener.notify)
        session->listener.notify(session->listener.context, event, reason);
}

#endif
