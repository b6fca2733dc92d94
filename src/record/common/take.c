#include "take.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <inttypes.h>
#include <unistd.h>

#include "ptui/base/quote.h"
#include "ptui/base/units.h"

struct take take_create(const struct record_options *options, const struct program *program,
                        struct task *task)
{
    struct take take = {options, program, .task = task, .notes = profile_create("")};
    take.launch.path = buffer_text(&program->path);
    take.launch.output = options->keeps_stdout ? STDERR_FILENO : 0;
    for (size_t i = 0; i < options->command.count; i++)
        vec_push(&take.launch.arguments, options->command.items[i]);
    return take;
}

const char *take_text(struct take *take, const char *format, ...)
{
    struct buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&text, format, arguments);
    va_end(arguments);
    const char *kept = arena_text(&take->texts, buffer_text(&text));
    buffer_free(&text);
    return kept;
}

/* The path is absolute, as the program may change its directory. */
bool take_make_scratch(struct take *take, struct error *error)
{
    if (take->scratch)
        return true;
    const char *given = getenv("TMPDIR"), *parent = given && *given == '/' ? given : "/tmp";
    struct buffer path = {0};
    buffer_format(&path, "%s/ptui-XXXXXX", parent);
    if (mkdtemp(path.bytes))
        take->scratch = arena_text(&take->texts, path.bytes);
    else
        error_format(error, false, "%s: cannot be written: %s. Set TMPDIR to a directory that can", parent,
                     strerror(errno));
    buffer_free(&path);
    return take->scratch != NULL;
}

bool take_write(struct take *take, const char *name, const uint8_t *bytes, size_t size, struct error *error)
{
    if (!take_make_scratch(take, error))
        return false;
    const char *path = take_text(take, "%s/%s", take->scratch, name);
    FILE *file = fopen(path, "we");
    const bool is_written = file && fwrite(bytes, 1, size, file) == size;
    return (file && fclose(file) == 0 && is_written) ||
           error_set(error, "%s: cannot be written: %s", path, strerror(errno));
}

void take_prepend(struct take *take, const char *name, const char *value, const char *separator)
{
    const char *own = getenv(name);
    const bool has_own = own && *own;
    const char *setting =
        take_text(take, "%s=%s%s%s", name, value, has_own ? separator : "", has_own ? own : "");
    vec_push(&take->launch.settings, setting);
}

void take_insert(struct take *take, size_t index, const char *word)
{
    text_vec *words = &take->launch.arguments;
    vec_push(words, word);
    for (size_t at = words->count - 1; at > index; at--)
        SWAP(const char *, words->items[at], words->items[at - 1]);
}

void take_add_command(struct take *take, const struct launch *launch)
{
    struct buffer *out = &take->command;
    buffer_add(out, out->length ? " & " : "");
    for (size_t i = 0; i < launch->settings.count; i++) {
        const char *setting = launch->settings.items[i], *value = strchr(setting, '=') + 1;
        buffer_add_bytes(out, setting, (size_t)(value - setting));
        quote_for_shell(out, value);
        buffer_add(out, " ");
    }
    for (size_t i = 0; i < launch->arguments.count; i++) {
        buffer_add(out, i ? " " : "");
        quote_for_shell(out, launch->arguments.items[i]);
    }
}

void take_announce(const struct take *take)
{
    const struct record_options *options = take->options;
    if (!options->tell)
        return;
    struct buffer line = {0};
    buffer_add(&line, "Recording");
    if (options->pid)
        buffer_format(&line, " %s (process %" PRId64 ") for %s, or until Ctrl-C,",
                      buffer_text(&take->program->name), options->pid,
                      unit_for_people(options->milliseconds, unit_parse("ms")).text);
    buffer_format(&line, " with %s%s%s", take->profiler, take->command.length ? ": " : ".",
                  buffer_text(&take->command));
    options->tell(line.bytes);
    buffer_free(&line);
}

bool take_start(struct take *take, struct child *child, struct error *error)
{
    int ends[2] = {0};
    if (take->log && pipe2(ends, O_CLOEXEC) != 0)
        return error_set(error, "%s: cannot be started: %s", take->launch.arguments.items[0],
                         strerror(errno));
    struct launch launch = take->launch;
    launch.output = take->log ? ends[1] : launch.output;
    take->log_pipe = ends[0];
    take_add_command(take, &launch);
    const bool ok = child_create(child, &launch, error);
    if (take->log)
        close(ends[1]);
    return ok;
}

bool take_release(struct take *take, struct child *child, struct error *error)
{
    take_announce(take);
    return child_release(child, error);
}

void take_wait(struct take *take, const struct child *child)
{
    const struct record_options *options = take->options;
    const struct watched_child watched = {
        child->pid,
        options->milliseconds,
        take->marks_interrupt ? take_text(take, "%s/interrupted", take->scratch) : NULL,
        take->log_pipe,
        options->keeps_stdout ? STDERR_FILENO : STDOUT_FILENO,
        take->log ? fopen(take->log, "we") : NULL,
        options->tell};
    take->ending = watch_child(&watched);
    if (watched.log)
        fclose(watched.log);
}

bool take_run(struct take *take, struct error *error)
{
    struct child child;
    if (!take_start(take, &child, error) || !take_release(take, &child, error))
        return false;
    take_wait(take, &child);
    return true;
}

void take_watch_process(struct take *take)
{
    take_announce(take);
    if (take->task)
        take->task->recorded_at = task_clock() + take->options->milliseconds;
    take->ending = watch_process(take->options->pid, take->options->milliseconds, take->task);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    remove(path);
    return 0;
}

void take_free(struct take *take)
{
    enum { OPEN_DIRECTORIES = 8 };
    if (take->scratch)
        nftw(take->scratch, remove_entry, OPEN_DIRECTORIES, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
    if (take->log_pipe)
        close(take->log_pipe);
    launch_free(&take->launch);
    buffer_free(&take->command);
    profile_free(take->notes);
    profile_free(take->profile);
    arena_free(&take->texts);
}
