/* A program's source as it once was: a directory, a git revision, or copies in memory. Unlike the finder, a
 * snapshot gives no file but its own. It serves one thread at a time, though any may release it. */
#ifndef PTUI_SOURCE_SNAPSHOT_H
#define PTUI_SOURCE_SNAPSHOT_H

#include "ptui/source/file.h"

struct source_snapshot;

/* Opens a directory, or "git:REV" in the repositories that hold the directories of `source_path`, which may
 * be NULL, and the current one. NULL, with the cause, if there is no such thing. */
struct source_snapshot *source_snapshot_open(const char *where, const char *source_path, struct error *error);

/* Returns one without files, which messages call `name`. */
NEVER_NULL struct source_snapshot *source_snapshot_create(const char *name);

/* Shares `file` as the text of what a profile calls `recorded`, unless there is one already. */
void source_snapshot_keep(struct source_snapshot *snapshot, const char *recorded, struct source_file *file);

const char *source_snapshot_name(const struct source_snapshot *snapshot);

/* Whether some file has the last component of `recorded` for its name. */
bool source_snapshot_may_have(struct source_snapshot *snapshot, const char *recorded);

struct snapshot_match {
    VEC(struct source_file *) files; /* whose paths fit equally well */
    bool only_by_name;               /* no directory speaks for them */
};

/* Reads the files whose paths end most like `recorded`, or like `present`, where the file lies now (or NULL).
 * If there is none, `error` says why. */
struct snapshot_match source_snapshot_find(struct source_snapshot *snapshot, const char *recorded,
                                           const char *present, struct error *error);

void snapshot_match_free(struct snapshot_match *match);

/* Adds a holder. The last source_snapshot_release frees it; NULL passes. */
struct source_snapshot *source_snapshot_retain(struct source_snapshot *snapshot);
void source_snapshot_release(struct source_snapshot *snapshot);

#endif
