/* Where binaries and their debug files may be. */
#ifndef PTUI_SRC_SYMBOLS_SEARCH_SEARCH_H
#define PTUI_SRC_SYMBOLS_SEARCH_SEARCH_H

#include "ptui/base/buffer.h"
#include "ptui/base/intern.h"
#include "ptui/base/task.h"
#include "ptui/symbols/object/binary.h"

struct search {
    const char *binary_path; /* between colons */
    struct intern beside;    /* the directories of profiles */
    const char *home;        /* or NULL */
    const struct task *task; /* or NULL */
    struct fetcher *fetcher; /* once debuginfod has been needed */
};

/* search.c */

/* Whether a mapping's name is that of a file, and not of the kernel or of memory such as [vdso]. */
bool search_is_file(const char *file);

/* Adds a path, without doubled slashes, unless it is there already. */
PRINTF_LIKE(2, 3) void search_add(struct intern *paths, const char *format, ...);

/* Adds the paths to try, best first, and returns how many of the first are in the binary path. */
size_t search_list(const struct search *search, const char *file, const char *build_id, struct intern *paths);

/* Adds a sentence that says where that is. */
void search_describe(const struct search *search, const char *file, const char *build_id, struct buffer *out);

/* debug_file.c */

/* Attaches a separate debug file, if one belongs to the binary, which the profile knows as `file`.
 * Adds sentences on what it used or refused to `explanation`. */
void search_debug_file(struct search *search, struct binary *binary, const char *file,
                       struct buffer *explanation);

/* debuginfod.c */

/* Whether the user has named servers in DEBUGINFOD_URLS. */
bool fetcher_is_wanted(void);

/* Returns the path of the downloaded file, which lives as long as the search; or NULL. */
const char *search_fetch(struct search *search, const char *build_id, bool wants_debug);

/* Whether the library that downloads was needed, and is not installed. */
bool fetcher_is_missing(const struct fetcher *fetcher);

/* NULL passes. */
void fetcher_free(struct fetcher *fetcher);

#endif
