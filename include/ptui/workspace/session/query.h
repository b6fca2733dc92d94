/* The session's query: changing it, taking changes back, and keeping what it points to. */
#ifndef PTUI_WORKSPACE_SESSION_QUERY_H
#define PTUI_WORKSPACE_SESSION_QUERY_H

#include "ptui/workspace/session/state.h"

/* Answers the first query, at once. False if it does not fit the profile. */
bool session_start(struct session *session, const struct query *query, struct error *error);

/* Returns the warnings and the advice on the query's result, valid until that changes. */
const struct notes *session_notes(struct session *session);

/* Whether the result is among the last few, and so would be given again for its query. */
bool session_keeps(const struct session *session, const struct result *result);

/* Starts the work for a new query, in place of any that is under way. If it succeeds, it can be undone. */
void session_set_query(struct session *session, const struct query *query);

/* Does that with one more filter, whose text the session keeps. False if that is in force already. */
bool session_add_pick(struct session *session, struct pick pick);

/* Does it without any filter. False if there is none. */
bool session_clear_filters(struct session *session);

/* Does it with another of the subject's metrics. */
void session_set_metric(struct session *session, uint32_t metric);

/* Returns the next metric that is worth showing, going round; NONE if there is no other. */
uint32_t session_next_metric(const struct session *session);

/* Starts the return to the query before this one. False if there is none. */
bool session_undo(struct session *session);

/* Gives up the change or the undo that is under way. */
void session_cancel_query(struct session *session);

/* Returns a copy of `text` that lives as long as the session; equal texts get the same pointer. */
const char *session_keep(struct session *session, const char *text);

/* Returns the place with its text kept so. */
struct place session_keep_place(struct session *session, struct place place);

/* Returns a copy of the choice that lives as long as the session. */
const struct label_choice *session_keep_label(struct session *session, struct label_choice choice);

/* Returns what a query calls the subject's `metric`, kept likewise. */
const char *session_metric_name(struct session *session, uint32_t metric);

/* Compares two places whose text the session keeps. */
bool place_equal(const struct place *a, const struct place *b);

#endif
