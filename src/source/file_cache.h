/* Source files that have been read, so that the many functions of one file cost one reading. */
#ifndef PTUI_SRC_SOURCE_FILE_CACHE_H
#define PTUI_SRC_SOURCE_FILE_CACHE_H

#include "ptui/base/intern.h"
#include "ptui/source/file.h"

/* A zeroed one is empty. */
struct file_cache {
    struct intern paths;
    VEC(struct cached_file) files; /* by path */
    size_t bytes_read;
};

/* Is source_read, but shares the earlier result while the file has not changed. */
struct source_file *file_cache_read(struct file_cache *cache, const char *path, struct error *error);

/* Leaves the cache empty. Files that it gave out stay valid. */
void file_cache_free(struct file_cache *cache);

#endif
