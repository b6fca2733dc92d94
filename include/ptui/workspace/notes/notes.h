/* What the profile says in short, and what the user should know before trusting its figures. */
#ifndef PTUI_WORKSPACE_NOTES_NOTES_H
#define PTUI_WORKSPACE_NOTES_NOTES_H

#include "ptui/source/finder.h"
#include "ptui/workspace/notes/note.h"

/* Gathers the warnings and the advice, which is quick. */
struct notes notes_gather(const struct result *result, const struct task *task);

/* Gathers nothing but the verdict, which takes a second query. Incomplete if the task was cancelled. */
struct notes notes_gather_verdict(const struct result *result, const struct task *task);

/* Gathers all of those, the summary, and what takes reading the source. */
struct notes notes_gather_all(const struct result *result, struct source_finder *finder,
                              const struct task *task);

#endif
