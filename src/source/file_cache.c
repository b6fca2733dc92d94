#include "file_cache.h"

#include <sys/stat.h>
#include <time.h>

enum { MOST_BYTES = 2 * SOURCE_MAX_BYTES };

/* File systems keep time coarsely, so a file as young as this may change again without a sign. */
enum { SETTLING_SECONDS = 2 };

struct cached_file {
    struct source_file *file;
    struct stat status;
};

static bool is_unchanged(const struct stat *before, const struct stat *now)
{
    return before->st_dev == now->st_dev && before->st_ino == now->st_ino &&
           before->st_size == now->st_size && before->st_mtime == now->st_mtime &&
           before->st_ctime == now->st_ctime && before->st_ctim.tv_nsec == now->st_ctim.tv_nsec;
}

static void keep(struct file_cache *cache, struct source_file *file, const struct stat *status)
{
    if (cache->bytes_read + file->size > MOST_BYTES)
        file_cache_free(cache);
    cache->bytes_read += file->size;
    const uint32_t index = intern_add_text(&cache->paths, file->path);
    if (index == cache->files.count)
        vec_push(&cache->files, (struct cached_file){0});
    source_free(cache->files.items[index].file);
    cache->files.items[index] = (struct cached_file){source_share(file), *status};
}

struct source_file *file_cache_read(struct file_cache *cache, const char *path, struct error *error)
{
    struct stat status;
    const bool has_settled = stat(path, &status) == 0 && status.st_mtime < time(NULL) - SETTLING_SECONDS;
    const uint32_t index = has_settled ? intern_find_text(&cache->paths, path) : NONE;
    if (index != NONE && is_unchanged(&cache->files.items[index].status, &status))
        return source_share(cache->files.items[index].file);
    struct source_file *file = source_read(path, error);
    if (file && has_settled)
        keep(cache, file, &status);
    return file;
}

void file_cache_free(struct file_cache *cache)
{
    for (size_t i = 0; i < cache->files.count; i++)
        source_free(cache->files.items[i].file);
    vec_free(&cache->files);
    intern_free(&cache->paths);
    *cache = (struct file_cache){0};
}
