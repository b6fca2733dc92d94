/* The JVM's flight recorder. */
#include <inttypes.h>
#include <unistd.h>

#include "profilers.h"
#include "ptui/base/path.h"
#include "ptui/base/text.h"
#include "record/common/harvest.h"
#include "record/common/helper.h"

/* From then on the JVM has a switch for the lines that it prints as it starts to record. */
enum { QUIET_RELEASE = 17, SPARE_SECONDS = 30 };

/* Returns a file of the JDK whose bin directory holds the program. */
static const char *in_jdk(struct take *take, const char *name)
{
    char *java = realpath(buffer_text(&take->program->path), NULL);
    const char *path = java ? take_text(take, "%.*s../%s", (int)(path_base(java) - java), java, name) : "";
    free(java);
    return path;
}

/* Returns 0 if it is not known, and 1 for Java 8. */
static long release_of(struct take *take)
{
    static const char key[] = "JAVA_VERSION=\"";
    char line[256];
    long release = 0;
    FILE *file = fopen(in_jdk(take, "release"), "re");
    while (file && !release && fgets(line, sizeof line, file))
        release = text_starts(line, key) ? strtol(line + strlen(key), NULL, 10) : 0;
    if (file)
        fclose(file);
    return release;
}

/* Given a directory, each JVM names its own file. A launcher passes no flags on, but the environment. */
static bool record_command(struct take *take, struct error *error)
{
    const char *const flags[] = {
        take_text(take, "-XX:StartFlightRecording=settings=profile,dumponexit=true,filename=%s",
                  take->scratch),
        "-XX:FlightRecorderOptions=stackdepth=1024", "-XX:+UnlockDiagnosticVMOptions",
        "-XX:+DebugNonSafepoints", /* or inlined code is charged to the nearest safepoint */
        release_of(take) >= QUIET_RELEASE ? "-Xlog:jfr+startup=off" : NULL};
    const bool is_java = text_equal(path_base(take->launch.arguments.items[0]), "java");
    struct buffer joined = {0};
    for (size_t i = 0; i < COUNT_OF(flags) && flags[i]; i++) {
        buffer_join(&joined, " ", flags[i]);
        if (is_java)
            take_insert(take, 1 + i, flags[i]);
    }
    if (!is_java)
        take_prepend(take, "JAVA_TOOL_OPTIONS", joined.bytes, " ");
    buffer_free(&joined);
    return take_run(take, error);
}

/* The recording has a length of its own, so that it stops even if ptui is killed. */
static enum take_outcome record_process(struct take *take, struct error *error)
{
    const char *pid = take_text(take, "%" PRId64, take->options->pid),
               *name = take_text(take, "name=ptui-%d", getpid());
    const char *length =
        take_text(take, "duration=%" PRId64 "s", take->options->milliseconds / 1000 + SPARE_SECONDS);
    const char *file = take_text(take, "filename=%s/process.jfr", take->scratch);
    struct buffer path = {0};
    const bool is_there = program_locate(in_jdk(take, "bin/jcmd"), &path) || program_locate("jcmd", &path);
    const char *jcmd = take_text(take, "%s", buffer_text(&path));
    buffer_free(&path);
    /* jcmd sends a signal that ends any other program. */
    if (take->program->language != LANGUAGE_JVM || !is_there) {
        error_format(
            error, false, "%s",
            is_there
                ? "The process is no JVM that you may look into."
                : "jcmd, which starts a running JVM's recorder, is not installed. It comes with the JDK.");
        return TAKE_UNAVAILABLE;
    }
    const char *const start[] = {jcmd, pid, "JFR.start", name, "settings=profile", length, file, NULL};
    helper_show(take, start);
    if (!helper_run(take, start, NULL, NULL, error))
        return TAKE_UNAVAILABLE;
    take_watch_process(take);
    /* A JVM that has ended has written its file. */
    return !program_is_running(take->options->pid) ||
                   helper_run(take, (const char *const[]){jcmd, pid, "JFR.stop", name, NULL}, NULL, NULL,
                              error)
               ? TAKE_DONE
               : TAKE_FAILED;
}

enum take_outcome jfr_run(struct take *take, struct error *error)
{
    if (!take_make_scratch(take, error))
        return TAKE_FAILED;
    take->extension = "jfr";
    const enum take_outcome outcome = take->options->pid            ? record_process(take, error)
                                      : record_command(take, error) ? TAKE_DONE
                                                                    : TAKE_FAILED;
    if (outcome != TAKE_DONE)
        return outcome;
    const char *hint =
        take->options->pid
            ? take_text(take,
                        "The JVM must be able to write to %s, so run ptui as its user and in its container. "
                        "jcmd said: %s.",
                        take->scratch, helper_last_words(take))
            : "The JVM must start and get to its own end, which a crash, a kill or Runtime.halt prevents.";
    return harvest_file(take, ".jfr", hint, error) ? TAKE_DONE : TAKE_FAILED;
}
