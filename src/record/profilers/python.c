/* Python: py-spy from outside, or the standard library's profilers through sitecustomize.py. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#include "profilers.h"
#include "ptui/base/text.h"
#include "ptui/profile/edit.h"
#include "ptui/profile/waiting.h"
#include "record/common/harvest.h"
#include "record/common/helper.h"

enum { LAUNCHER_MILLISECONDS = 2000, LOOK_MILLISECONDS = 2 };

static const uint8_t hook[] = {
#include "sitecustomize.py.inc"
};

static const char hook_hint[] = "Python must get to its own end, which a crash, a kill or os._exit prevents, "
                                "and must not be given -E, -I or -S.";

static bool run_with_hook(struct take *take, struct error *error)
{
    if (!take_write(take, "sitecustomize.py", hook, sizeof hook, error))
        return false;
    take_prepend(take, "PYTHONPATH", take->scratch, ":");
    const char *kind = take_text(take, "PTUI_RECORD=%s", record_kind_name(take->options->kind));
    vec_push(&take->launch.settings, kind);
    return take_run(take, error);
}

enum take_outcome cprofile_run(struct take *take, struct error *error)
{
    take->extension = "pstats";
    profile_add_note(
        take->notes, NOTE_ID_OVERHEAD,
        "cProfile times every call, which can make a program several times as slow and makes small "
        "functions look costly. It sees only the main thread, counts waiting as time, and has no "
        "lines or timeline. py-spy has none of these faults: pip install py-spy");
    return run_with_hook(take, error) && harvest_file(take, ".pstats", hook_hint, error) ? TAKE_DONE
                                                                                         : TAKE_FAILED;
}

static void restate(struct profile *profile, uint32_t index, const char *type, enum meaning meaning)
{
    struct metric *metric = &profile->metrics.items[index];
    metric->type = type ? profile_intern(profile, type) : metric->type;
    metric->has_meaning = true;
    metric->meaning = meaning;
    profile->default_type = metric->type;
}

enum take_outcome tracemalloc_run(struct take *take, struct error *error)
{
    profile_add_note(
        take->notes, NOTE_ID_OVERHEAD,
        "This is the memory of Python's objects when it was highest. tracemalloc was asked every 5ms "
        "and at each growth by a tenth, so the true peak may be higher. It makes a program many times as "
        "slow.");
    if (!run_with_hook(take, error) || !harvest_sum(take, ".folded", hook_hint, error))
        return TAKE_FAILED;
    restate(take->profile, 0, "inuse_space", MEANS_IN_USE);
    take->profile->metrics.items[0].unit = profile_intern(take->profile, "bytes");
    take->profile->runtime = PROFILE_RUNTIME_PYTHON;
    take->profile->marks_cuts = true;
    return TAKE_DONE;
}

static bool may_trace(int64_t pid, struct take *take, struct error *error)
{
    const int memory = open(take_text(take, "/proc/%" PRId64 "/mem", pid), O_RDONLY | O_CLOEXEC);
    if (memory >= 0)
        return close(memory) == 0;
    if (take->options->pid)
        return error_set(error,
                         "py-spy may not read the process (%s). To permit it: sudo ptui --pid=%" PRId64,
                         strerror(errno), pid);
    return error_set(error,
                     "py-spy may not read the program (%s). In a container, this permits it: docker run "
                     "--cap-add=SYS_PTRACE",
                     strerror(errno));
}

struct spy_command {
    const char *words[10];
};

static struct spy_command plan_spy(struct take *take, const char *spy, int64_t pid)
{
    const struct spy_command command = {
        {spy, "record", take_text(take, "--pid=%" PRId64, pid), "--subprocesses", "--rate=200",
         "--full-filenames", "--format=speedscope", take_text(take, "--output=%s/spy.json", take->scratch),
         take->options->kind == RECORD_WAIT ? "--idle" : NULL}};
    helper_show(take, command.words);
    return command;
}

/* py-spy is no parent of the program, which so keeps its input and gives ptui its status. It gives up on a
 * launcher, such as pyenv's, that has not become Python yet. */
static enum take_outcome spy_on_command(struct take *take, const char *spy, struct child *helper,
                                        struct error *error)
{
    struct child child;
    if (!take_start(take, &child, error))
        return TAKE_FAILED;
    if (!may_trace(child.pid, take, error)) {
        child_abandon(&child);
        return TAKE_UNAVAILABLE;
    }
    const struct spy_command command = plan_spy(take, spy, child.pid);
    if (!take_release(take, &child, error))
        return TAKE_FAILED;
    const int64_t deadline = task_clock() + LAUNCHER_MILLISECONDS;
    while (program_language_of(child.pid) != LANGUAGE_PYTHON && program_is_running(child.pid) &&
           task_clock() < deadline && watch_pause(LOOK_MILLISECONDS))
        continue;
    const bool has_started = helper_start(take, helper, command.words, NULL, NULL, error);
    take_wait(take, &child);
    return has_started ? TAKE_DONE : TAKE_FAILED;
}

static enum take_outcome spy_on_process(struct take *take, const char *spy, struct child *helper,
                                        struct error *error)
{
    if (!may_trace(take->options->pid, take, error) ||
        !helper_start(take, helper, plan_spy(take, spy, take->options->pid).words, NULL, NULL, error))
        return TAKE_UNAVAILABLE;
    take_watch_process(take);
    return TAKE_DONE;
}

/* The file does not say whether py-spy was told to count waiting. */
static void state_clock(struct take *take)
{
    const bool is_wall = take->options->kind == RECORD_WAIT;
    struct profile *profile = take->profile;
    for (uint32_t i = 0; i < profile->metrics.count; i++)
        restate(profile, i,
                !text_equal(profile_metric_type(profile, i), "time") ? NULL
                : is_wall                                            ? METRIC_WALL
                                                                     : "cpu",
                is_wall ? MEANS_WALL : MEANS_CPU);
    harvest_drop_notes(take, "clock");
    profile->duration_nanos = take->ending.elapsed;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): it is a stack_editor */
static size_t drop_process_frames(void *context, uint32_t sample, uint32_t *stack, size_t depth)
{
    (void)sample;
    const struct profile *profile = context;
    for (; depth; depth--) {
        const uint32_t function =
            profile->frames.items[profile->frame_starts.items[stack[depth - 1]]].function;
        if (function == NONE ||
            !text_starts(profile_text(profile, profile->functions.items[function].name), "process "))
            break;
    }
    return depth;
}

/* Of a program that ended before py-spy found its way in it. */
static void make_empty(struct take *take)
{
    take->profile = profile_create(buffer_text(&take->program->name));
    profile_add_metric(take->profile, "samples", "count");
    profile_add_metric(take->profile, "time", "nanoseconds");
}

enum take_outcome py_spy_run(struct take *take, struct error *error)
{
    struct buffer path = {0};
    const char *spy = program_locate("py-spy", &path) ? take_text(take, "%s", path.bytes) : NULL;
    buffer_free(&path);
    if (!spy) {
        error_format(error, false, "py-spy is not installed. To get it: pip install py-spy");
        return TAKE_UNAVAILABLE;
    }
    if (!take_make_scratch(take, error))
        return TAKE_FAILED;
    struct child helper;
    const enum take_outcome outcome =
        (take->options->pid ? spy_on_process : spy_on_command)(take, spy, &helper, error);
    if (outcome != TAKE_DONE)
        return outcome;
    kill(helper.pid, SIGINT);
    child_wait(&helper);
    const char *hint = take_text(take, "It said: %s. --recorder=%s may do better.", helper_last_words(take),
                                 take->options->pid ? "native" : "cprofile");
    if (!harvest_sum(take, ".json", hint, error)) {
        if (take->ending.elapsed > INT64_C(500000000))
            return TAKE_FAILED;
        make_empty(take);
        profile_add_note(take->notes, NOTE_ID_FALLBACK, "py-spy took no sample. %s", hint);
    }
    state_clock(take);
    profile_edit_stacks(take->profile, drop_process_frames,
                        take->profile); /* their ids differ in every run */
    return TAKE_DONE;
}
