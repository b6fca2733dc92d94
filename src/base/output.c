#include "ptui/base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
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
                         ? open(output->draft.bytes, O_TMPFILE | O_WRONLY | O_CLOEXEC, mode)
                         : -1;
    buffer_format(&output->draft, "/.ptui-%016" PRIx64, hash_secret_seed(output));
    if (descriptor < 0) {
        descriptor = open(output->draft.bytes, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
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

bool output_open(struct output *output, const char *path, struct error *error)
{
    *output = (struct output){.name = path};
    struct stat status;
    const bool exists = stat(path, &status) == 0;
    if (exists && access(path, W_OK) != 0)
        return refuse(output, error);
    if (exists &&
        (!S_ISREG(status.st_mode) || text_starts(path, "/dev/std") || text_starts(path, "/dev/fd/")))
        return start(output, open(path, O_WRONLY | O_APPEND | O_NOCTTY | O_CLOEXEC), error);
    char real[PATH_MAX];
    const int descriptor = open_draft(output, realpath(path, real) ? real : path, 0666);
    if (descriptor >= 0 && exists)
        (void)fchmod(descriptor, status.st_mode & 0777);
    return start(output, descriptor, error);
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

static bool replace_target(struct output *output)
{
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
