#include "printing.h"

#include <errno.h>
#include <langinfo.h>
#include <unistd.h>

#include "ptui/base/output.h"
#include "ptui/base/text.h"
#include "ptui/base/utf8.h"

void print_to_user(const char *prefix, const char *text)
{
    fputs(prefix, stderr);
    utf8_print(stderr, text);
    fputc('\n', stderr);
}

void print_where_saved(const struct command *command, const struct capture *capture)
{
    const bool prints_no_notes = command->report.kind && command->report.kind->warns == WARN_OF_NOTHING;
    const struct profile *const profiles[] = {capture->subject, capture->base};
    for (size_t side = 0; side < COUNT_OF(profiles); side++)
        for (size_t i = 0; profiles[side] && i < profiles[side]->notes.count; i++) {
            const struct raw_note *note = &profiles[side]->notes.items[i];
            if (text_equal(note->id, NOTE_ID_SAVED) ||
                (prints_no_notes && text_equal(note->id, NOTE_ID_UNSAVED)))
                print_to_user("ptui: ", note->text);
        }
}

bool locale_is_utf8(void)
{
    return text_equal(nl_langinfo(CODESET), "UTF-8");
}

bool flush_output(struct error *error)
{
    if ((fflush(stdout) != 0 || ferror(stdout)) && errno != EPIPE)
        return error_set(error, "standard output: cannot be written: %s", strerror(errno));
    clearerr(stdout);
    return true;
}

static bool write_to_file(struct report *report, const char *path, struct error *error)
{
    struct output output;
    if (!output_open(&output, path, error))
        return false;
    report->out = output.stream;
    if (report_write(report, error))
        return output_commit(&output, error);
    output_discard(&output);
    return false;
}

/* As pprof does, for what a terminal cannot show. */
static bool write_to_new_file(struct report *report, struct error *error)
{
    struct output output;
    if (!output_open_new(&output, "profile", 0666, error))
        return false;
    report->out = output.stream;
    struct buffer path = {0};
    const bool ok = report_write(report, error) &&
                    output_commit_new(&output, report->options.kind->extension, &path, error);
    output_discard(&output);
    if (ok)
        print_to_user("ptui: wrote ", path.bytes);
    buffer_free(&path);
    return ok;
}

static bool write_report(struct report *report, const char *path, struct error *error)
{
    if (path && !text_equal(path, "-"))
        return write_to_file(report, path, error);
    if (isatty(STDOUT_FILENO) && report->options.kind->extension)
        return write_to_new_file(report, error);
    report->options.ascii = isatty(STDOUT_FILENO) && !locale_is_utf8();
    const bool ok = report_write(report, error);
    struct error ignored;
    return flush_output(ok ? error : &ignored) && ok; /* the notes come last, where they are seen */
}

static void print_warnings(const struct report *report)
{
    const struct notes *notes = session_notes(report->session);
    for (size_t i = 0; i < notes->list.count; i++) {
        const struct note *note = &notes->list.items[i];
        const struct report_kind *kind = report->options.kind;
        if (note->level == NOTE_WARNING
                ? !note->of_stacks || kind->warns != WARN_OF_TOTALS
                : kind->warns == WARN_OF_PATHS && text_equal(note->id, NOTE_ID_ESTIMATED))
            print_to_user("ptui: note: ", note->text);
    }
}

static void print_verdict(const struct gate *gate)
{
    fprintf(stderr, "ptui: fail_above: %s. ", gate->title);
    for (size_t i = 0; i < gate->sentences.count; i++)
        print_to_user(i ? "  " : "", gate->sentences.items[i]);
}

bool print_report(const struct command *command, struct session *session, enum gate_outcome *outcome,
                  struct error *error)
{
    if (!session_start(session, &command->query, error))
        return false;
    struct gate gate = {0};
    struct report report = {stdout, session, session_result(session), command->report,
                            command->fail_above ? &gate : NULL};
    if (!report.options.kind)
        report.options.kind = report_kind_at(0);
    const bool is_judged = report.gate && gate_judge(&gate, report.result, command->growth_limit, error);
    const bool ok = (is_judged || !report.gate) && write_report(&report, command->output, error);
    if (ok && report.options.kind->warns != WARN_OF_NOTHING)
        print_warnings(&report);
    if (is_judged)
        print_verdict(&gate);
    *outcome = gate.outcome;
    gate_free(&gate);
    return ok;
}
