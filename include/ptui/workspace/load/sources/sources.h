/* What can be learnt of the sources before they are read. */
#ifndef PTUI_WORKSPACE_LOAD_SOURCES_SOURCES_H
#define PTUI_WORKSPACE_LOAD_SOURCES_SOURCES_H

#include "ptui/workspace/load/sources/options.h"

/* Replaces each @list with its lines, which live in `texts`, and makes a Pyroscope server the source. Fails
 * if the options contradict each other. `for_catalog` says that only Pyroscope's catalog is wanted. */
bool sources_expand(struct session_options *options, bool for_catalog, struct arena *texts,
                    struct error *error);

/* Whether any source is fetched. */
bool sources_include_url(const struct session_options *options);

/* Whether the list has nothing but regular files. */
bool sources_are_files(const text_vec *sources);

/* Returns the source, base, @list or word of the recorded command that is the regular file at `path`, by
 * whatever name; or NULL. */
const char *sources_find_file(const struct session_options *options, const char *path);

/* Whether there are sources and each is a file, so that they need be read again only when they change. */
bool sources_can_be_watched(const struct session_options *options);

/* Returns the name of a source that can be read only once, such as a pipe; or NULL. */
const char *sources_unrepeatable(const struct session_options *options);

/* Returns a number that changes whenever one of the files does. */
uint64_t sources_stamp(const struct session_options *options);

enum source_spelling { SPELT_WHOLE, SPELT_WITHOUT_SECRETS, SPELT_AS_PIPE };

/* Adds the source as a command that others may read should name it, and says whether that is all it takes. */
enum source_spelling source_spell(struct buffer *out, const char *source);

/* Returns the file in which a fetched profile was saved, if it is one file and still there; else NULL. */
const char *sources_saved_copy(const struct profile *profile);

/* Asks the Pyroscope server what it has. The catalog starts zeroed, and must be freed even on failure. */
bool sources_list_pyroscope(const struct session_options *options, struct pyroscope_catalog *catalog,
                            struct error *error);

#endif
