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

static bool refuse(const struct output *output, struct error *error)
{
    return error_set(error, "%s: cannot be written: %s", output->name, strerror(errno));
}

/* A draft without a name vanishes even if ptui is killed; not every file system has them. */
static int open_draft(struct output *output)
{
    char real[PATH_MAX];
    buffer_add(&output->target, realpath(output->name, real) ? real : output->name);
    path_directory(&output->draft, output->target.bytes);
    int descriptor = access("/proc/self/fd", X_OK) == 0
                         ? open(output->draft.bytes, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666)
                         : -1;
    buffer_format(&output->draft, "/.ptui-%016" PRIx64, hash_secret_seed(output));
    if (descriptor < 0) {
        descriptor = open(output->draft.bytes, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        output->draft_has_name = descriptor >= 0;
    }
    return descriptor;
}

bool output_open(struct output *output, const char *path, struct error *error)
{
    *output = (struct output){.name = path};
    struct stat status;
    const bool exists = stat(path, &status) == 0;
    const bool is_stream = exists && (!S_ISREG(status.st_mode) || text_starts(path, "/dev/std") ||
                                      text_starts(path, "/dev/fd/"));
    if (exists && access(path, W_OK) != 0)
        return refuse(output, error);
    const int descriptor =
        is_stream ? open(path, O_WRONLY | O_APPEND | O_NOCTTY | O_CLOEXEC) : open_draft(output);
    if (descriptor >= 0 && exists && !is_stream)
        (void)fchmod(descriptor, status.st_mode & 0777);
    output->stream = descriptor >= 0 ? fdopen(descriptor, "w") : NULL;
    if (output->stream)
        return true;
    refuse(output, error);
    output_discard(output);
    return false;
}

static bool put_in_place(struct output *output)
{
    char link[64];
    snprintf(link, sizeof link, "/proc/self/fd/%d", fileno(output->stream));
    if (fsync(fileno(output->stream)) != 0 ||
        (!output->draft_has_name &&
         linkat(AT_FDCWD, link, AT_FDCWD, output->draft.bytes, AT_SYMLINK_FOLLOW) != 0))
        return false;
    output->draft_has_name = rename(output->draft.bytes, output->target.bytes) != 0;
    return !output->draft_has_name;
}

bool output_commit(struct output *output, struct error *error)
{
    const bool written = fflush(output->stream) == 0 && !ferror(output->stream);
    const bool ok = (written && (!output->target.length || put_in_place(output))) || refuse(output, error);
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
    *output = (struct output){0};
}
