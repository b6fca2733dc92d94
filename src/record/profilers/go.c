/* go test, and the binary that go test -c builds. */
#include "profilers.h"
#include "ptui/base/path.h"
#include "ptui/base/text.h"
#include "ptui/formats/go/benchmark_log.h"
#include "record/common/harvest.h"

/* Returns the index of the first word that may be one of the test's flags. */
static size_t place_for_flags(const text_vec *words, bool is_tool)
{
    size_t at = 1;
    while (is_tool && at < words->count && !text_equal(words->items[at - 1], "test"))
        at++;
    if (is_tool && at + 1 < words->count && text_equal(words->items[at], "-C")) /* which must come first */
        at += 2;
    return at;
}

static void add_flags(struct take *take)
{
    const bool is_tool = text_equal(path_base(take->launch.arguments.items[0]), "go");
    const size_t place = place_for_flags(&take->launch.arguments, is_tool);
    const enum record_kind kind = take->options->kind;
    const char *prefix = is_tool ? "-" : "-test.", *flag = kind == RECORD_CPU    ? "cpuprofile"
                                                           : kind == RECORD_HEAP ? "memprofile"
                                                                                 : "blockprofile";
    if (is_tool) /* or it is left in the user's directory */
        take_insert(take, place, take_text(take, "-o=%s/test", take->scratch));
    if (kind == RECORD_WAIT)
        take_insert(take, place, take_text(take, "%strace=%s/go.trace", prefix, take->scratch));
    take_insert(take, place, take_text(take, "%s%s=%s/go.pb.gz", prefix, flag, take->scratch));
}

/* A trace shows every wait, but ptui reads those of some releases only. */
static void prefer_trace(struct take *take)
{
    const char *path = take_text(take, "%s/go.trace", take->scratch);
    struct error error;
    struct profile *trace = harvest_read(take, path, &error);
    if (trace) {
        take->file = path;
        take->extension = "trace";
    } else {
        profile_add_note(
            take->notes, NOTE_ID_FALLBACK,
            "This is Go's block profile, which has the waits for channels and locks, but not those "
            "for the network, the disk or sleep. Its trace has those, but %s.",
            error.message);
    }
    profile_free(trace);
}

enum take_outcome go_test_run(struct take *take, struct error *error)
{
    if (!take_make_scratch(take, error))
        return TAKE_FAILED;
    add_flags(take);
    take->log = take_text(take, "%s/output.txt", take->scratch);
    take->extension = "pb.gz";
    if (!take_run(take, error) ||
        !harvest_file(take, ".pb.gz",
                      "It writes one only for a single package, whose tests build and run to their end. "
                      "--recorder=native has no such limit, but samples the compiler too.",
                      error))
        return TAKE_FAILED;
    if (take->options->kind == RECORD_WAIT)
        prefer_trace(take);
    if (!benchmark_log_has_results(take->log))
        take->log = NULL;
    return TAKE_DONE;
}
