#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "ptui/base/text.h"
#include "ptui/io/stream.h"

struct file {
    int descriptor;
    struct task *task;
    off_t origin; /* standard input need not be at its start */
};

static ssize_t read_file(void *state, uint8_t *into, size_t size, struct error *error)
{
    const struct file *file = state;
    if (task_cancelled(file->task)) {
        error_format(error, false, "reading was cancelled");
        return -1;
    }
    ssize_t got;
    do
        got = read(file->descriptor, into, size);
    while (got < 0 && errno == EINTR);
    if (got < 0)
        error_format(error, false, "cannot be read: %s", strerror(errno));
    else if (file->task)
        file->task->bytes_read += (uint64_t)got;
    return got;
}

static size_t read_file_at(void *state, uint8_t *into, size_t size, uint64_t position)
{
    const struct file *file = state;
    ssize_t got;
    do
        got = pread(file->descriptor, into, size, (off_t)((uint64_t)file->origin + position));
    while (got < 0 && errno == EINTR);
    return got < 0 ? 0 : (size_t)got;
}

static void close_file(void *state)
{
    struct file *file = state;
    close(file->descriptor);
    free(file);
}

static bool is_perf_directory(int directory)
{
    return faccessat(directory, "data", F_OK, 0) == 0 &&
           (faccessat(directory, "data.0", F_OK, 0) == 0 || faccessat(directory, "kcore_dir", F_OK, 0) == 0);
}

struct stream *stream_open_file(const char *path, struct task *task, struct error *error)
{
    const int descriptor = text_equal(path, "-") ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                                 : open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    struct stat status;
    if (descriptor < 0 || fstat(descriptor, &status) != 0) {
        error_format(error, false, "cannot be opened: %s", strerror(errno));
    } else if (S_ISDIR(status.st_mode)) {
        error_format(error, false, "%s",
                     is_perf_directory(descriptor)
                         ? "is a directory recording (perf record --threads or --kcore): record without that "
                           "option, or pipe perf script into ptui -"
                         : "is a directory, not a profile");
    } else if (isatty(descriptor)) {
        error_format(error, false, "is a terminal: name a file, or pipe a profile in");
    } else {
        if (task) {
            task->bytes_read = 0;
            task->bytes_expected = S_ISREG(status.st_mode) ? (uint64_t)status.st_size : 0;
        }
        struct file *file = memory_zeroed(1, sizeof *file);
        *file = (struct file){descriptor, task, lseek(descriptor, 0, SEEK_CUR)};
        const bool is_plain = S_ISREG(status.st_mode);
        return stream_create(
            (struct stream_source){read_file, close_file, file, is_plain, is_plain ? read_file_at : NULL});
    }
    if (descriptor >= 0)
        close(descriptor);
    return NULL;
}
