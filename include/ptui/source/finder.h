/* Finding the source file that a profile names, on a machine where it may lie elsewhere. */
#ifndef PTUI_SOURCE_FINDER_H
#define PTUI_SOURCE_FINDER_H

#include "ptui/base/arena.h"
#include "ptui/base/buffer.h"
#include "ptui/base/option.h"
#include "ptui/source/file.h"

struct source_request {
    const char *path;       /* as the profile records it */
    const char *identifier; /* that the right file contains, or "" */
    int32_t start_line;     /* near which it does, or 0 */
    /* Says whether a file is evidently not the version that is wanted, and adds why. May be NULL. */
    bool (*objects)(void *context, const struct source_file *file, struct buffer *evidence);
    void *context;
};

enum source_verdict {
    SOURCE_MISSING,
    SOURCE_AMBIGUOUS,     /* several different files fit equally well, so none is given */
    SOURCE_OTHER_VERSION, /* the request objected to every file that there is */
    SOURCE_GUESSED,       /* little but the file's own name speaks for it */
    SOURCE_FOUND,
};

struct source_lookup {
    enum source_verdict verdict;
    struct source_file *file; /* if found or guessed; or the first that is another version */
    const char *objection;    /* to that */
    text_vec places;          /* where it looked; if ambiguous, the files that fit */
    bool from_go_root;        /* the file is a local Go's, which may be another release than the profile's */
    struct arena arena;
};

struct source_finder;

/* `source_path` and `trim_path` are lists between colons, or NULL; `profile_path` may be NULL.
 * A finder serves one thread at a time. */
NEVER_NULL struct source_finder *source_finder_create(const char *source_path, const char *trim_path,
                                                      const char *profile_path);

/* Makes `directory` the first place to look. */
void source_finder_add_directory(struct source_finder *finder, const char *directory);

/* Looks for the file in every place that it may be. The result may outlive the finder. */
struct source_lookup source_find(struct source_finder *finder, const struct source_request *request);

/* Reads the file at that very path, for the caller to free; NULL if it cannot. */
struct source_file *source_finder_read(struct source_finder *finder, const char *path);

/* Leaves the lookup empty. */
void source_lookup_free(struct source_lookup *lookup);

/* NULL passes. */
void source_finder_free(struct source_finder *finder);

#endif
