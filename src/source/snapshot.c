#include "ptui/source/snapshot.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <unistd.h>

#include "file_index.h"
#include "git.h"
#include "ptui/base/intern.h"
#include "ptui/base/path.h"
#include "ptui/base/text.h"

enum { MOST_RIVALS = 16, FIT_OF_A_DIRECTORY = 4 };

static const char git_prefix[] = "git:";

struct entry {
    const char *root, *path; /* the path is from the root */
    const char *id;          /* in git, or NULL */
    size_t revision;
    struct source_file *copy; /* or NULL */
    uint32_t older;           /* of the same name */
};

struct source_snapshot {
    _Atomic uint32_t holders;
    const char *name;
    const char *directory; /* or NULL */
    struct file_index *index;
    VEC(struct git_revision) revisions;
    size_t listed;               /* of the revisions */
    const char *listing_failure; /* or NULL */

    VEC(struct entry) entries;
    struct intern names;
    index_vec newest; /* by name */
    struct arena arena;
};

struct source_snapshot *source_snapshot_create(const char *name)
{
    struct source_snapshot *snapshot = memory_zeroed(1, sizeof *snapshot);
    snapshot->holders = 1;
    snapshot->name = arena_text(&snapshot->arena, name);
    return snapshot;
}

static bool open_directory(struct source_snapshot *snapshot, struct error *error)
{
    char real[PATH_MAX];
    DIR *stream = realpath(snapshot->name, real) ? opendir(real) : NULL;
    if (!stream)
        return error_set(error, "%s; give the base's source as a directory, or as git:REV", strerror(errno));
    closedir(stream);
    snapshot->directory = arena_text(&snapshot->arena, real);
    return true;
}

static void add_revision(struct source_snapshot *snapshot, struct git_revision revision)
{
    for (size_t i = 0; i < snapshot->revisions.count; i++) {
        if (text_equal(snapshot->revisions.items[i].top, revision.top)) {
            git_revision_free(&revision);
            return;
        }
    }
    vec_push(&snapshot->revisions, revision);
}

/* The error is that of the directory that came nearest. */
static bool open_revisions(struct source_snapshot *snapshot, const char *source_path, struct error *error)
{
    const char *name = snapshot->name + strlen(git_prefix);
    if (!*name)
        return error_usage(error, "name a revision, as in git:HEAD~1");
    struct buffer directories = {0}, directory = {0};
    buffer_format(&directories, "%s:.", source_path ? source_path : "");
    enum git_outcome best = GIT_UNUSABLE;
    for (const char *list = directories.bytes; text_next_item(&list, ':', &directory);) {
        struct git_revision revision;
        struct error reason;
        const enum git_outcome outcome = git_resolve(&revision, directory.bytes, name, &reason);
        if (outcome == GIT_FOUND)
            add_revision(snapshot, revision);
        else if (outcome > best || best == GIT_UNUSABLE)
            *error = reason;
        best = outcome > best ? outcome : best;
    }
    buffer_free(&directory);
    buffer_free(&directories);
    return best == GIT_FOUND;
}

struct source_snapshot *source_snapshot_open(const char *where, const char *source_path, struct error *error)
{
    struct source_snapshot *snapshot = source_snapshot_create(where);
    if (text_starts(where, git_prefix) ? open_revisions(snapshot, source_path, error)
                                       : open_directory(snapshot, error))
        return snapshot;
    source_snapshot_release(snapshot);
    return NULL;
}

static uint32_t newest_named(const struct source_snapshot *snapshot, const char *path)
{
    const uint32_t name = intern_find_text(&snapshot->names, path_tail(path, 1));
    return name == NONE ? NONE : snapshot->newest.items[name];
}

static void add_entry(struct source_snapshot *snapshot, struct entry entry)
{
    const uint32_t name = intern_add_text(&snapshot->names, path_tail(entry.path, 1));
    if (name >= snapshot->newest.count)
        vec_push(&snapshot->newest, NONE);
    entry.path = arena_text(&snapshot->arena, entry.path);
    entry.older = snapshot->newest.items[name];
    snapshot->newest.items[name] = (uint32_t)snapshot->entries.count;
    vec_push(&snapshot->entries, entry);
}

static bool has_entry(const struct source_snapshot *snapshot, const char *path)
{
    uint32_t at = newest_named(snapshot, path);
    while (at != NONE && !text_equal(snapshot->entries.items[at].path, path))
        at = snapshot->entries.items[at].older;
    return at != NONE;
}

void source_snapshot_keep(struct source_snapshot *snapshot, const char *recorded, struct source_file *file)
{
    if (!has_entry(snapshot, recorded))
        add_entry(snapshot, (struct entry){"", recorded, .copy = source_share(file)});
}

const char *source_snapshot_name(const struct source_snapshot *snapshot)
{
    return snapshot->name;
}

static void add_committed(void *context, const char *path, const char *id)
{
    struct source_snapshot *snapshot = context;
    add_entry(snapshot, (struct entry){snapshot->revisions.items[snapshot->listed].top, path,
                                       arena_text(&snapshot->arena, id), snapshot->listed});
}

static void add_from_directory(struct source_snapshot *snapshot, const char *path)
{
    if (!has_entry(snapshot, path))
        add_entry(snapshot, (struct entry){snapshot->directory, path});
}

/* The index covers only the top of a vast tree, so the ends of the path are tried as well. */
static void look_in_directory(struct source_snapshot *snapshot, const char *wanted)
{
    if (!snapshot->index)
        snapshot->index = file_index_build(snapshot->directory);
    text_vec paths = {0};
    if (newest_named(snapshot, wanted) == NONE)
        file_index_find(snapshot->index, path_tail(wanted, 1), &paths);
    for (size_t i = 0; i < paths.count; i++) {
        const char *rest = paths.items[i] + strlen(snapshot->directory);
        add_entry(snapshot, (struct entry){snapshot->directory, rest + (*rest == '/')});
    }
    vec_free(&paths);
    struct buffer path = {0};
    for (const char *end = strlen(wanted) < PATH_MAX ? wanted : ""; *end; end += strcspn(end, "/")) {
        end += *end == '/';
        path_join(&path, snapshot->directory, end);
        if (*end && !strstr(end, "../") && access(path.bytes, F_OK) == 0)
            add_from_directory(snapshot, end);
    }
    buffer_free(&path);
}

bool source_snapshot_may_have(struct source_snapshot *snapshot, const char *recorded)
{
    struct error error;
    for (; snapshot->listed < snapshot->revisions.count; snapshot->listed++)
        if (!git_list(&snapshot->revisions.items[snapshot->listed], add_committed, snapshot, &error))
            snapshot->listing_failure = arena_text(&snapshot->arena, error.message);
    if (snapshot->directory)
        look_in_directory(snapshot, recorded);
    return snapshot->listing_failure || newest_named(snapshot, recorded) != NONE;
}

/* Twice the components that the paths share, and one more if they are all that one of them has. */
static int fit_of(const char *own, const char *wanted)
{
    const int shared = path_shared_suffix(own, wanted);
    return 2 * shared + (path_tail(own, shared) == own || path_tail(wanted, shared) == wanted);
}

static int entry_fit(const struct entry *entry, const char *recorded, const char *present)
{
    if (entry->copy)
        return text_equal(entry->path, recorded) ? INT_MAX : -1;
    const int by_record = fit_of(entry->path, recorded);
    if (!present)
        return by_record;
    struct buffer whole = {0};
    path_join(&whole, entry->root, entry->path);
    const int by_place = text_equal(whole.bytes, present) ? INT_MAX : fit_of(entry->path, present);
    buffer_free(&whole);
    return by_place > by_record ? by_place : by_record;
}

static struct source_file *read_entry(const struct source_snapshot *snapshot, const struct entry *entry,
                                      struct error *error)
{
    if (entry->copy)
        return source_share(entry->copy);
    struct buffer path = {0}, bytes = {0};
    struct source_file *file = NULL;
    if (!entry->id) {
        path_join(&path, entry->root, entry->path);
        file = source_read(path.bytes, error);
    } else {
        buffer_format(&path, "%s:%s", snapshot->name, entry->path);
        if (git_read(&snapshot->revisions.items[entry->revision], entry->id, SOURCE_MAX_BYTES, &bytes, error))
            file = source_from_bytes(path.bytes, &bytes, error);
    }
    if (!file)
        error_format(error, false, "%s cannot be read: %s", path.bytes, error->message);
    buffer_free(&bytes);
    buffer_free(&path);
    return file;
}

struct snapshot_match source_snapshot_find(struct source_snapshot *snapshot, const char *recorded,
                                           const char *present, struct error *error)
{
    source_snapshot_may_have(snapshot, recorded);
    if (snapshot->listing_failure)
        error_format(error, false, "%s cannot be listed: %s", snapshot->name, snapshot->listing_failure);
    else
        error_format(error, false, "%s has no %s", snapshot->name, path_tail(recorded, 1));
    const struct entry *entries = snapshot->entries.items;
    int best = 0;
    for (uint32_t at = newest_named(snapshot, recorded); at != NONE; at = entries[at].older) {
        const int fit = entry_fit(&entries[at], recorded, present);
        best = fit > best ? fit : best;
    }
    struct snapshot_match match = {.only_by_name = best < FIT_OF_A_DIRECTORY};
    for (uint32_t at = newest_named(snapshot, recorded); at != NONE && match.files.count < MOST_RIVALS;
         at = entries[at].older) {
        struct source_file *file = entry_fit(&entries[at], recorded, present) == best
                                       ? read_entry(snapshot, &entries[at], error)
                                       : NULL;
        if (file)
            vec_push(&match.files, file);
    }
    return match;
}

void snapshot_match_free(struct snapshot_match *match)
{
    for (size_t i = 0; i < match->files.count; i++)
        source_free(match->files.items[i]);
    vec_free(&match->files);
}

struct source_snapshot *source_snapshot_retain(struct source_snapshot *snapshot)
{
    snapshot->holders++;
    return snapshot;
}

void source_snapshot_release(struct source_snapshot *snapshot)
{
    if (!snapshot || --snapshot->holders > 0)
        return;
    for (size_t i = 0; i < snapshot->entries.count; i++)
        source_free(snapshot->entries.items[i].copy);
    for (size_t i = 0; i < snapshot->revisions.count; i++)
        git_revision_free(&snapshot->revisions.items[i]);
    vec_free(&snapshot->revisions);
    vec_free(&snapshot->entries);
    vec_free(&snapshot->newest);
    intern_free(&snapshot->names);
    file_index_free(snapshot->index);
    arena_free(&snapshot->arena);
    free(snapshot);
}
