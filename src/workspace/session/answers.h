/* The results of the last few queries, so that going back to one costs nothing. */
#ifndef PTUI_SRC_WORKSPACE_SESSION_ANSWERS_H
#define PTUI_SRC_WORKSPACE_SESSION_ANSWERS_H

#include "ptui/workspace/session/state.h"

/* Applies the query and, `with_notes`, gathers the notes. Without a result, `error` says why. */
struct answer answer_compute(struct catalog *catalog, const struct query *query, bool with_notes,
                             const struct task *task, struct error *error);

/* Frees the notes, releases the result and leaves the answer empty. */
void answer_free(struct answer *answer);

/* Returns the kept answer to a query that asks the same, or NULL. */
struct answer *answers_find(struct session *session, const struct query *query);

/* Makes `query` the session's, and tells the listener. `answer` is a kept one, or a new one to take over. */
void answers_show(struct session *session, const struct query *query, struct answer *answer);

/* Drops every answer, and the building of an index for one. */
void answers_forget(struct session *session);

#endif
