#include "ptui/record/record.h"

#include <inttypes.h>
#include <sys/wait.h>

#include "keep.h"
#include "ptui/base/text.h"
#include "ptui/base/units.h"
#include "record/common/harvest.h"
#include "table.h"

/* In nanoseconds. Below this, starting and ending are much of a run. */
static const int64_t short_run = 100000000;

static void note_origin(struct take *take)
{
    struct buffer text = {0};
    buffer_add(&text, "Recorded ");
    if (take->options->pid)
        buffer_format(&text, "from process %" PRId64 " ", take->options->pid);
    profile_add_note(take->notes, take->options->pid ? NOTE_ID_ATTACHED : NOTE_ID_RECORDED, "%swith %s%s%s",
                     text.bytes, take->profiler, take->command.length ? ": " : ".",
                     buffer_text(&take->command));
    buffer_free(&text);
}

static void note_ending(struct take *take)
{
    const struct ending *ending = &take->ending;
    const char *name = buffer_text(&take->program->name);
    const struct numeral elapsed = unit_for_people(ending->elapsed, unit_parse("ns"));
    /* Shells and the JVM turn a signal into a status. */
    const int ender =
        WIFSIGNALED(ending->status) ? WTERMSIG(ending->status) : WEXITSTATUS(ending->status) - 128;
    const bool was_asked = (ending->was_interrupted || ending->ran_out) &&
                           (ender == SIGINT || ender == SIGTERM || ender == SIGKILL || ender == SIGHUP);
    struct buffer status = {0};
    harvest_describe_status(&status, ending->status);
    if (take->options->pid && !ending->ran_out && !ending->was_interrupted)
        profile_add_note(take->notes, NOTE_ID_INTERRUPTED, "%s ended after %s of the recording.", name,
                         elapsed.text);
    else if (was_asked)
        profile_add_note(take->notes, NOTE_ID_INTERRUPTED, "%s was stopped by %s after %s: it %s.", name,
                         ending->ran_out ? "--seconds" : "an interrupt", elapsed.text, status.bytes);
    else if (ending->status)
        profile_add_note(
            take->notes, NOTE_ID_EXIT_STATUS,
            "%s %s, so it may not have done all its work. This profile is of what it did until then.", name,
            status.bytes);
    buffer_free(&status);
}

/* It is not kept in the file, which may become one of many runs. */
static void note_brevity(struct take *take)
{
    const struct record_options *options = take->options;
    if (options->kind != RECORD_HEAP && options->repeat <= 1 && !options->pid &&
        take->ending.elapsed < short_run)
        profile_add_note(
            take->notes, NOTE_ID_SHORT_RUN,
            "%s ran for %s, which is too short to judge. Give it more work, or add up many runs "
            "with --repeat=100.",
            buffer_text(&take->program->name),
            take->ending.elapsed
                ? take_text(take, "only %s", unit_for_people(take->ending.elapsed, unit_parse("ns")).text)
                : "less than 1ms");
}

/* Sets `*profile`, unless that is NULL, to the result. */
static bool record(const struct record_options *options, struct recording *recording, bool is_kept,
                   struct profile **profile, struct task *task, struct error *error)
{
    struct program program;
    bool ok = program_find(&program, options, error);
    struct take take = take_create(options, &program, task);
    ok = ok && recorders_run(&take, error);
    if (ok) {
        note_origin(&take);
        note_ending(&take);
        for (size_t i = 0; take.profile && i < take.notes->notes.count; i++)
            profile_add_note(take.profile, take.notes->notes.items[i].id, "%s",
                             take.notes->notes.items[i].text);
        note_brevity(&take);
    }
    ok = ok && (!is_kept || keep_take(&take, recording, error));
    if (ok && profile) {
        *profile = take.profile ? profile_share(take.profile) : harvest_read(&take, take.file, error);
        ok = *profile != NULL;
    }
    buffer_add(&recording->name, buffer_text(&program.name));
    recording->was_interrupted = take.ending.was_interrupted;
    for (size_t i = 0; i < take.notes->notes.count; i++)
        vec_push(&recording->notes, (struct raw_note){take.notes->notes.items[i].id,
                                                      memory_copy_text(take.notes->notes.items[i].text)});
    take_free(&take);
    program_free(&program);
    return ok;
}

bool record_run(const struct record_options *options, struct recording *recording, struct error *error)
{
    if (!keep_check(options, error))
        return false;
    struct watch watch;
    watch_begin(&watch);
    const bool ok = record(options, recording, true, NULL, NULL, error);
    for (size_t i = 0; ok && options->tell && i < recording->notes.count; i++)
        if (text_equal(recording->notes.items[i].id, NOTE_ID_SAVED))
            options->tell(recording->notes.items[i].text);
    watch_end(&watch);
    return ok;
}

struct profile *record_capture(const struct record_options *options, bool is_kept, struct task *task,
                               struct error *error)
{
    struct record_options quiet = *options;
    quiet.tell = NULL;
    struct recording recording = {0};
    struct profile *profile = NULL;
    if ((!is_kept || keep_check(options, error)) &&
        record(&quiet, &recording, is_kept, &profile, task, error))
        recording_describe(&recording, options->kind, profile);
    recording_free(&recording);
    return profile;
}

bool record_check(const struct record_options *options, struct error *error)
{
    return recorders_check(options, error);
}
