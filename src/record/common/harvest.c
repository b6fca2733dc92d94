#include "harvest.h"

#include <dirent.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "ptui/base/text.h"
#include "ptui/formats/table.h"
#include "ptui/profile/merge.h"
#include "ptui/profile/settle.h"
#include "ptui/symbols/symbolize.h"

static off_t size_of(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) ? status.st_size : 0;
}

static int compare_sizes(const void *left, const void *right, void *context)
{
    (void)context;
    const off_t a = size_of(*(const char *const *)left), b = size_of(*(const char *const *)right);
    return ORDER(b, a);
}

text_vec harvest_list(struct take *take, const char *mark)
{
    text_vec files = {0};
    DIR *directory = opendir(take->scratch);
    for (const struct dirent *entry; directory && (entry = readdir(directory));) {
        const char *path = take_text(take, "%s/%s", take->scratch, entry->d_name);
        if (strstr(entry->d_name, mark) && size_of(path))
            vec_push(&files, path);
    }
    if (directory)
        closedir(directory);
    vec_sort(&files, compare_sizes, NULL);
    return files;
}

struct profile *harvest_read(const struct take *take, const char *path, struct error *error)
{
    struct profile *profile = profile_create(buffer_text(&take->program->name));
    struct stream *stream = stream_open_file(path, NULL, error);
    if (stream && formats_read(stream, &(struct read_options){0}, profile, error))
        return profile;
    error_format(error, false, "what %s wrote %s", take->profiler, error->message);
    profile_free(profile);
    return NULL;
}

void harvest_describe_status(struct buffer *out, int status)
{
    static const char *const names[] = {
        [SIGHUP] = "SIGHUP",   [SIGINT] = "SIGINT",   [SIGQUIT] = "SIGQUIT", [SIGILL] = "SIGILL",
        [SIGABRT] = "SIGABRT", [SIGBUS] = "SIGBUS",   [SIGFPE] = "SIGFPE",   [SIGKILL] = "SIGKILL",
        [SIGSEGV] = "SIGSEGV", [SIGPIPE] = "SIGPIPE", [SIGALRM] = "SIGALRM", [SIGTERM] = "SIGTERM"};
    if (!WIFSIGNALED(status)) {
        buffer_format(out, "exited with status %d", WEXITSTATUS(status));
        return;
    }
    const int number = WTERMSIG(status);
    buffer_format(out, "was ended by signal %d (", number);
    if (number < (int)COUNT_OF(names) && names[number])
        buffer_format(out, "%s, ", names[number]);
    buffer_format(out, "%s)", strsignal(number));
}

static bool refuse_nothing(const struct take *take, const char *hint, struct error *error)
{
    struct buffer ending = {0};
    harvest_describe_status(&ending, take->ending.status);
    error_format(error, false, "%s %s, and %s wrote no profile. %s", buffer_text(&take->program->name),
                 take->options->pid ? "was watched" : ending.bytes, take->profiler, hint);
    buffer_free(&ending);
    return false;
}

bool harvest_file(struct take *take, const char *mark, const char *hint, struct error *error)
{
    text_vec files = harvest_list(take, mark);
    take->file = files.count ? files.items[0] : NULL;
    if (files.count > 1)
        profile_add_note(take->notes, NOTE_ID_FALLBACK,
                         "%zu processes wrote a profile, and only the largest is shown. For another, record "
                         "its own command.",
                         files.count);
    vec_free(&files);
    return take->file || refuse_nothing(take, hint, error);
}

/* A process that was killed while it wrote should not cost the others' profiles. */
bool harvest_sum(struct take *take, const char *mark, const char *hint, struct error *error)
{
    text_vec files = harvest_list(take, mark);
    struct merger *merger = merger_create();
    size_t added = 0;
    bool ok = files.count || refuse_nothing(take, hint, error);
    for (size_t i = 0; ok && i < files.count; i++) {
        struct profile *part = harvest_read(take, files.items[i], error);
        if (!part)
            profile_add_note(take->notes, "lost", "One process is left out: %s.", error->message);
        ok = !part || merger_add(merger, part, error);
        added += part != NULL;
        profile_free(part);
    }
    vec_free(&files);
    if (!ok || !added) {
        merger_abandon(merger);
        return false;
    }
    take->profile = merger_finish(merger, error);
    if (take->profile && added > 1)
        take->profile->duration_nanos = take->ending.elapsed;
    return take->profile != NULL;
}

bool harvest_names(struct take *take, struct binaries *binaries, struct error *error)
{
    symbolize_profile(take->profile, binaries, take->task);
    profile_settle_frames(take->profile, false, false);
    return profile_finish(take->profile, error);
}

void harvest_drop_notes(struct take *take, const char *id)
{
    struct profile *profile = take->profile;
    size_t kept = 0;
    for (size_t i = 0; i < profile->notes.count; i++) {
        if (text_equal(profile->notes.items[i].id, id))
            free(profile->notes.items[i].text);
        else
            profile->notes.items[kept++] = profile->notes.items[i];
    }
    profile->notes.count = kept;
}
