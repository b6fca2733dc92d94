/* What is open, its query and undo, and reading it again. The screen and the reports drive the same one. */
#ifndef PTUI_WORKSPACE_SESSION_SESSION_H
#define PTUI_WORKSPACE_SESSION_SESSION_H

#include <stdio.h>

#include "ptui/workspace/annotate/assembly.h"
#include "ptui/workspace/session/indexing.h"
#include "ptui/workspace/session/jobs.h"
#include "ptui/workspace/session/query.h"
#include "ptui/workspace/session/recording.h"
#include "ptui/workspace/session/reload.h"
#include "ptui/workspace/session/switching.h"

/* Returns a session with no profile yet. */
NEVER_NULL struct session *session_create(void);

/* Reads the sources and prepares them, once. Progress goes to `task`, which may be NULL. */
bool session_load(struct session *session, const struct session_options *options, struct task *task,
                  struct error *error);

/* Returns the profile as the result sees it, for the caller to free. */
struct profile *session_export(const struct session *session, const struct result *result,
                               struct error *error);

/* Writes that as a gzipped pprof profile. The caller checks `out` for errors. */
bool session_write_profile(const struct session *session, const struct result *result, FILE *out,
                           struct error *error);

/* As assembly_create, for a result of the session's capture. */
NEVER_NULL struct assembly *session_disassemble(const struct session *session, struct result *result,
                                                const struct listing_scope *scope, const struct task *task);

/* Puts a directory that the finder has been given at the head of the options' source_path. */
void session_record_source_path(struct session *session, const char *directory);

/* Cancels and collects every job, and forgets the listener. */
void session_detach(struct session *session);

/* Cancels all work and frees everything. NULL is ignored. */
void session_free(struct session *session);

#endif
