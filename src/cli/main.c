#include <locale.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "completion.h"
#include "printing.h"
#include "profile_menu.h"
#include "ptui/base/text.h"
#include "ptui/cli/progress.h"
#include "ptui/cli/settings.h"
#include "ptui/record/process/inheritance.h"
#include "sources.h"

enum { STATUS_DONE = 0, STATUS_FAILED = 1, STATUS_USAGE = 2, STATUS_OVER_LIMIT = 3 };

static bool show_screen(const struct command *command, const struct settings *settings,
                        struct session *session, struct error *error)
{
    const struct ui_options options = {command->query, command->report.sort, command->chose_sort,
                                       command->report.unfold, settings->keys};
    struct ui *ui = ui_create(session, &options, error);
    const bool ok =
        ui && term_run(ui, (struct term_options){command->mouse, locale_is_utf8(), settings->theme}, error);
    /* A reading may be stuck beyond cancelling, and the usual exit would pull libraries from under it. */
    if (ok && ui_is_reading(ui) && !command->session.record.kind) {
        fflush(NULL);
        _exit(STATUS_DONE);
    }
    ui_free(ui);
    return ok;
}

static bool has_piped_input(void)
{
    struct stat status;
    return fstat(STDIN_FILENO, &status) == 0 && (S_ISFIFO(status.st_mode) || S_ISREG(status.st_mode));
}

static void tell(const char *line)
{
    print_to_user("ptui: ", line);
}

static bool load(const struct command *command, struct session *session, struct error *error)
{
    struct session_options options = command->session;
    options.record.keeps_stdout = !command_shows_screen(command);
    options.record.tell = tell;
    return (!options.record.kind || options.live_milliseconds || session_record(session, &options, error)) &&
           load_with_progress(session, &options, error);
}

static bool run(struct command *command, struct settings *settings, enum gate_outcome *outcome,
                struct error *error)
{
    if (command->help) {
        command_print_help(stdout);
        return true;
    }
    if (command->version) {
        command_print_version(stdout);
        return true;
    }
    if (command->completion)
        return completion_print(command->completion, stdout, error);
    if (!settings_load(settings, command, error) || !prepare_sources(command, error))
        return false;
    if (wants_catalog(command))
        return print_catalog(command, error);
    const bool records = command->session.record.kind != RECORD_NOTHING;
    if (!command->session.sources.count && !records && !has_piped_input())
        return error_usage(error, "name a profile, as in: ptui cpu.pb.gz, or record one: ptui --record -- "
                                  "./program (ptui --help says more)");
    if (!command->session.sources.count)
        vec_push(&command->session.sources, records ? "the process" : "-");
    if (!check_output_name(command, error))
        return false;
    const bool on_screen = command_shows_screen(command);
    if (command->session.live_milliseconds && !on_screen)
        return error_usage(error, "--live needs the screen, but standard output is not a terminal");
    struct session *session = session_create();
    struct buffer chosen = {0};
    bool ok = (!on_screen || records || profile_menu_run(&command->session, &chosen, error)) &&
              load(command, session, error);
    if (session->capture && !session_is_recorded(session))
        print_where_saved(command, session->capture);
    ok = ok && (on_screen ? show_screen(command, settings, session, error)
                          : print_report(command, session, outcome, error));
    session_free(session);
    buffer_free(&chosen);
    return ok;
}

/* Each binary and each URL of a fleet holds a descriptor, and the usual allowance is only 1,024. */
static void allow_many_files(void)
{
    enum { ENOUGH = 16384 };
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) != 0 || files.rlim_cur >= ENOUGH)
        return;
    files.rlim_cur = files.rlim_max < ENOUGH ? files.rlim_max : ENOUGH;
    setrlimit(RLIMIT_NOFILE, &files);
}

int main(int count, char **arguments)
{
    setlocale(LC_CTYPE, ""); /* and no other category, so that numbers keep their form */
    struct command command;
    struct settings settings = {0};
    enum gate_outcome outcome = GATE_PASSED;
    struct error error;
    bool ok = command_parse(&command, count, arguments, &error);
    if (command.session.record.kind)
        inheritance_note();
    allow_many_files();
    signal(SIGXFSZ, SIG_IGN); /* so that a write past ulimit -f fails as one to a full disk does */
    ok = ok && run(&command, &settings, &outcome, &error) && flush_output(&error);
    if (!ok)
        print_to_user("ptui: ", error.message);
    command_free(&command);
    settings_free(&settings);
    if (!ok)
        return error.is_usage ? STATUS_USAGE : STATUS_FAILED;
    return outcome == GATE_FAILED     ? STATUS_OVER_LIMIT
           : outcome == GATE_UNJUDGED ? STATUS_FAILED
                                      : STATUS_DONE;
}
