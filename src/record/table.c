#include "table.h"

#include <strings.h>

#include "ptui/base/text.h"
#include "record/profilers/profilers.h"
#include "record/sampler/sampler.h"

enum { CPU = 1 << RECORD_CPU, WAIT = 1 << RECORD_WAIT, HEAP = 1 << RECORD_HEAP };

/* Best first. Those for native code serve any program for which the others fail. */
static const struct recorder {
    const char *name, *title;
    recorder_run *run;
    enum language language;
    unsigned of_commands, of_processes; /* the kinds that it records */
    const char *lacks; /* as a fallback: a sentence on what is lost, or "" if its own note says */
} recorders[] = {
    {"go", "Go's profiler", go_test_run, LANGUAGE_GO_TEST, CPU | WAIT | HEAP},
    {"py-spy", "py-spy", py_spy_run, LANGUAGE_PYTHON, CPU | WAIT, CPU | WAIT},
    {"cprofile", "cProfile", cprofile_run, LANGUAGE_PYTHON, CPU | WAIT, 0, ""},
    {"tracemalloc", "tracemalloc", tracemalloc_run, LANGUAGE_PYTHON, HEAP},
    {"node", "V8's profiler", node_run, LANGUAGE_NODE, CPU | WAIT | HEAP},
    {"jfr", "JFR", jfr_run, LANGUAGE_JVM, CPU | WAIT | HEAP, CPU | WAIT | HEAP},
    {"native", "ptui's own sampler", sampler_run, LANGUAGE_NATIVE, CPU | WAIT, CPU | WAIT,
     "It shows the runtime's own functions, and yours only where the runtime writes a perf map."},
    {"gperftools", "gperftools", gperftools_run, LANGUAGE_NATIVE, CPU, 0,
     "It takes a tenth as many samples, and has no timeline, threads or kernel code."},
    {"heaptrack", "heaptrack", heaptrack_run, LANGUAGE_NATIVE, HEAP},
};

static const struct recorder *find_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(recorders); i++)
        if (strcasecmp(text_equal(name, "perf") ? "native" : name, recorders[i].name) == 0)
            return &recorders[i];
    return NULL;
}

static bool can_record(const struct recorder *recorder, const struct record_options *options)
{
    return (options->pid ? recorder->of_processes : recorder->of_commands) >> options->kind & 1;
}

bool recorders_check(const struct record_options *options, struct error *error)
{
    const struct recorder *named = options->recorder ? find_named(options->recorder) : NULL;
    if (!options->recorder || (named && can_record(named, options)))
        return true;
    struct buffer names = {0};
    for (size_t i = 0; i < COUNT_OF(recorders); i++)
        if (!named || can_record(&recorders[i], options))
            buffer_join(&names, ", ", recorders[i].name);
    if (named)
        error_format(error, true, "--recorder=%s cannot do --record=%s%s. These can: %s", options->recorder,
                     record_kind_name(options->kind), options->pid ? " with --pid" : "", names.bytes);
    else
        error_format(error, true, "--recorder=%s is unknown. The recorders are: %s", options->recorder,
                     names.bytes);
    buffer_free(&names);
    return false;
}

static bool fits(const struct recorder *recorder, const struct take *take)
{
    if (take->options->recorder)
        return recorder == find_named(take->options->recorder);
    return can_record(recorder, take->options) &&
           (recorder->language == LANGUAGE_NATIVE || recorder->language == take->program->language);
}

/* A reason that ends in a command has no full stop, which would be copied with it. */
static void add_reason(struct buffer *reasons, const char *reason)
{
    buffer_join(reasons, text_ends(buffer_text(reasons), ".") ? " " : " ; ", reason);
}

static void note_fallback(struct take *take, const struct recorder *recorder, const struct buffer *reasons)
{
    const bool is_foreign = !take->options->recorder && recorder->language != take->program->language;
    if (!recorder->lacks || (!reasons->length && !is_foreign) ||
        (!*recorder->lacks && strstr(buffer_text(reasons), "not installed")))
        return;
    profile_add_note(take->notes, NOTE_ID_FALLBACK, "This was recorded with %s. %s%s%s", recorder->title,
                     recorder->lacks, *recorder->lacks ? " " : "",
                     reasons->length
                         ? reasons->bytes
                         : "Node's profiler cannot be started from outside without opening a port: use "
                           "ptui --record -- node, or node --perf-basic-prof");
}

bool recorders_run(struct take *take, struct error *error)
{
    struct buffer reasons = {0};
    enum take_outcome outcome = TAKE_UNAVAILABLE;
    for (size_t i = 0; outcome == TAKE_UNAVAILABLE && i < COUNT_OF(recorders); i++) {
        if (!fits(&recorders[i], take))
            continue;
        struct take fresh = take_create(take->options, take->program, take->task);
        take_free(take);
        *take = fresh;
        take->profiler = recorders[i].title;
        outcome = recorders[i].run(take, error);
        if (outcome == TAKE_UNAVAILABLE)
            add_reason(&reasons, error->message);
        else if (outcome == TAKE_DONE)
            note_fallback(take, &recorders[i], &reasons);
        else if (reasons.length)
            error_format(error, false, "%s %s", error->message, reasons.bytes);
    }
    if (outcome == TAKE_UNAVAILABLE)
        error_format(error, false, "%s cannot be recorded. %s", buffer_text(&take->program->name),
                     reasons.length
                         ? reasons.bytes
                         : "Only a JVM's heap can be followed without changing the process. Start the "
                           "program under ptui --record=heap, or for Go give the URL of /debug/pprof/heap.");
    buffer_free(&reasons);
    return outcome == TAKE_DONE;
}
