#include "ptui/base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "ptui/base/hash.h"
#include "ptui/base/path.h"
#include "ptui/base/text.h"

static bool refuse(struct output *output, struct error *error)
{
    output->cause = errno;
    return error_set(error, "%s: cannot be written: %s", output->name, strerror(errno));
}

/* A draft without a name vanishes even if ptui is killed; not every file system has them. */
static int open_draft(struct output *output, const char *target, mode_t mode)
{
    buffer_add(&output->target, target);
    path_directory(&output->draft, target);
    int descriptor = access("/proc/self/fd", X_OK) == 0
                         ? open(output->draft.bytes, O_TMPFILE | O_RDWR | O_CLOEXEC, mode)
                         : -1;
    buffer_format(&output->draft, "/.ptui-%016" PRIx64, hash_secret_seed(output));
    if (descriptor < 0) {
        descriptor = open(output->draft.bytes, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        output->draft_has_name = descriptor >= 0;
    }
    return descriptor;
}

static bool start(struct output *output, int descriptor, struct error *error)
{
    output->stream = descriptor >= 0 ? fdopen(descriptor, "w") : NULL;
    if (output->stream)
        return true;
    refuse(output, error);
    output_discard(output);
    return false;
}

/* Unlike realpath, this follows a link to a file that does not exist yet. */
static void follow_links(struct buffer *target, const char *path)
{
    enum { MOST_LINKS = 40 };
    char link[PATH_MAX];
    buffer_add(target, path);
    ssize_t size = 0;
    for (int i = 0; i < MOST_LINKS && (size = readlink(target->bytes, link, sizeof link)) > 0; i++) {
        const char *slash = *link == '/' ? NULL : strrchr(target->bytes, '/');
        buffer_cut(target, slash ? (size_t)(slash + 1 - target->bytes) : 0);
        buffer_add_bytes(target, link, (size_t)size);
    }
}

/* Gives the draft the file's owner, group and permissions. False if that is not allowed. */
static bool take_after(int draft, const char *path, const struct stat *status)
{
    static const char acl[] = "system.posix_acl_access";
    if (fchown(draft, status->st_uid, status->st_gid) != 0)
        return false;
    (void)fchmod(draft, status->st_mode & ALLPERMS);
    char entries[4096];
    const ssize_t size = getxattr(path, acl, entries, sizeof entries);
    if (size > 0)
        return fsetxattr(draft, acl, entries, (size_t)size, 0) == 0;
    (void)fremovexattr(draft, acl); /* the directory's default */
    return true;
}

bool output_open(struct output *output, const char *path, struct error *error)
{
    *output = (struct output){.name = path};
    struct stat status;
    const bool exists = stat(path, &status) == 0;
    if (exists ? access(path, W_OK) != 0 : errno != ENOENT)
        return refuse(output, error);
    if (exists &&
        (!S_ISREG(status.st_mode) || text_starts(path, "/dev/std") || text_starts(path, "/dev/fd/")))
        return start(output, open(path, O_WRONLY | O_APPEND | O_NOCTTY | O_CLOEXEC), error);
    struct buffer target = {0};
    follow_links(&target, path);
    const int descriptor = open_draft(output, target.bytes, exists ? 0600 : 0666);
    output->is_in_place = descriptor >= 0 && exists && !take_after(descriptor, path, &status);
    const bool ok = start(output, descriptor, error);
    buffer_free(&target);
    return ok;
}

bool output_open_new(struct output *output, const char *stem, mode_t mode, struct error *error)
{
    *output = (struct output){.name = stem};
    return start(output, open_draft(output, stem, mode), error);
}

static bool flush(const struct output *output)
{
    return fflush(output->stream) == 0 && !ferror(output->stream) &&
           (!output->target.length || fsync(fileno(output->stream)) == 0);
}

/* Fails with EEXIST rather than replace a file. */
static bool name_draft(struct output *output, const char *path)
{
    if (!output->draft_has_name) {
        char own[64];
        snprintf(own, sizeof own, "/proc/self/fd/%d", fileno(output->stream));
        return linkat(AT_FDCWD, own, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
    }
    /* Not every file system has both calls. */
    if (renameat2(AT_FDCWD, output->draft.bytes, AT_FDCWD, path, RENAME_NOREPLACE) == 0) {
        output->draft_has_name = false;
        return true;
    }
    return errno != EEXIST && link(output->draft.bytes, path) == 0;
}

/* The room is claimed first, so that a full disk leaves the old contents. */
static bool copy_into(int target, int draft)
{
    const off_t size = lseek(draft, 0, SEEK_END);
    if (size < 0 || (size && fallocate(target, FALLOC_FL_KEEP_SIZE, 0, size) != 0 && errno != EOPNOTSUPP))
        return false;
    for (off_t at = 0; at < size;)
        if (sendfile(target, draft, &at, (size_t)(size - at)) <= 0)
            return false;
    return ftruncate(target, size) == 0 && fsync(target) == 0;
}

static bool overwrite_target(const struct output *output)
{
    const int target = open(output->target.bytes, O_WRONLY | O_CLOEXEC);
    if (target < 0)
        return false;
    const bool ok = copy_into(target, fileno(output->stream));
    return close(target) == 0 && ok;
}

static bool replace_target(struct output *output)
{
    if (output->is_in_place)
        return overwrite_target(output);
    if (!output->draft_has_name && !name_draft(output, output->draft.bytes))
        return false;
    output->draft_has_name = rename(output->draft.bytes, output->target.bytes) != 0;
    return !output->draft_has_name;
}

bool output_commit(struct output *output, struct error *error)
{
    const bool ok =
        (flush(output) && (!output->target.length || replace_target(output))) || refuse(output, error);
    output_discard(output);
    return ok;
}

static bool take_free_number(struct output *output, const char *extension, struct buffer *path)
{
    for (unsigned number = 1;; number++) {
        buffer_cut(path, 0);
        buffer_format(path, "%s%03u.%s", output->target.bytes, number, extension);
        if (name_draft(output, path->bytes))
            return true;
        if (errno != EEXIST)
            return false;
    }
}

bool output_commit_new(struct output *output, const char *extension, struct buffer *path, struct error *error)
{
    const bool ok = (flush(output) && take_free_number(output, extension, path)) || refuse(output, error);
    if (!ok)
        buffer_cut(path, 0);
    output_discard(output);
    return ok;
}

void output_discard(struct output *output)
{
    if (output->stream)
        fclose(output->stream);
    if (output->draft_has_name)
        unlink(buffer_text(&output->draft));
    buffer_free(&output->draft);
    buffer_free(&output->target);
    *output = (struct output){.cause = output->cause};
}
