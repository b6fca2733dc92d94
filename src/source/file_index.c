#include "file_index.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>

#include "ptui/base/intern.h"
#include "ptui/base/path.h"
#include "ptui/base/text.h"

/* Enough for a large repository, and still brief when ptui is started in / or a home directory. */
enum { MOST_ENTRIES = 50000, MOST_DIRECTORIES = 5000 };

struct indexed_file {
    const char *path;
    uint32_t older;
};

struct file_index {
    struct intern names;
    index_vec newest; /* by name: a file, whose `older` leads to the others */
    VEC(struct indexed_file) files;
    struct arena arena;
};

static void add_file(struct file_index *index, const char *path)
{
    const uint32_t name = intern_add_text(&index->names, path_base(path));
    if (name >= index->newest.count)
        vec_push(&index->newest, NONE);
    vec_push(&index->files, (struct indexed_file){path, index->newest.items[name]});
    index->newest.items[name] = (uint32_t)index->files.count - 1;
}

static bool is_directory(DIR *stream, const struct dirent *entry)
{
    struct stat status;
    if (entry->d_type != DT_UNKNOWN)
        return entry->d_type == DT_DIR;
    return fstatat(dirfd(stream), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
           S_ISDIR(status.st_mode);
}

static void read_directory(struct file_index *index, const char *directory, text_vec *queue)
{
    DIR *stream = text_is_one_of(directory, "/proc /sys /dev") ? NULL : opendir(directory);
    if (!stream)
        return;
    struct buffer path = {0};
    for (const struct dirent *entry; index->files.count < MOST_ENTRIES && (entry = readdir(stream));) {
        if (*entry->d_name == '.' || text_equal(entry->d_name, "node_modules"))
            continue;
        path_join(&path, directory, entry->d_name);
        const char *kept = arena_text(&index->arena, path.bytes);
        if (is_directory(stream, entry))
            vec_push(queue, kept);
        else
            add_file(index, kept);
    }
    buffer_free(&path);
    closedir(stream);
}

struct file_index *file_index_build(const char *directory)
{
    struct file_index *index = memory_zeroed(1, sizeof *index);
    text_vec queue = {0};
    vec_push(&queue, directory);
    for (size_t i = 0; i < queue.count && i < MOST_DIRECTORIES && index->files.count < MOST_ENTRIES; i++)
        read_directory(index, queue.items[i], &queue);
    vec_free(&queue);
    return index;
}

void file_index_find(const struct file_index *index, const char *name, text_vec *paths)
{
    const uint32_t id = intern_find_text(&index->names, name);
    for (uint32_t at = id == NONE ? NONE : index->newest.items[id]; at != NONE;
         at = index->files.items[at].older)
        vec_push(paths, index->files.items[at].path);
}

void file_index_free(struct file_index *index)
{
    if (!index)
        return;
    intern_free(&index->names);
    vec_free(&index->newest);
    vec_free(&index->files);
    arena_free(&index->arena);
    free(index);
}
