#include "ptui/workspace/session/recording.h"

#include "ptui/workspace/session/reload.h"
#include "workspace/load/sources/recorded.h"

static bool record_into(struct session *session, struct session_options *options, struct error *error)
{
    struct recordings *recordings = &session->recordings;
    struct recorded *recorded = recorded_create(&recordings->given, error);
    if (!recorded)
        return false;
    vec_push(&recordings->made, recorded);
    recorded_apply(recorded, &recordings->given, options);
    recordings->given.record.save = NULL; /* a later recording must not replace this one */
    return true;
}

bool session_record(struct session *session, struct session_options *options, struct error *error)
{
    session->recordings.given = *options;
    return record_into(session, options, error);
}

bool session_record_again(struct session *session, struct error *error)
{
    feed_free(session->live.feed);
    session->live.feed = NULL;
    session->live.is_reloading = session->live.reloads_next = false;
    if (!record_into(session, &session->options, error))
        return false;
    session_reload(session);
    return true;
}
