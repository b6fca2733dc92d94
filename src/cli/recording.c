#include "recording.h"

#include <inttypes.h>

#include "ptui/base/text.h"
#include "ptui/record/record.h"

enum { PROCESS_SECONDS = 10, MOST_SECONDS = 1 << 24, MOST_RUNS = 10000 };

bool recording_refuse_sources(const struct command *command, struct error *error)
{
    const char *word = command->session.sources.items[0];
    if (command->chose_pid)
        return error_usage(error, "--pid takes the place of a command or a profile: leave out %s", word);
    if (text_is_one_of(word, "cpu wait heap"))
        return error_usage(error, "the kind of recording follows =, as in: ptui --record=%s -- ./program",
                           word);
    return error_usage(error, "--record takes its command after --, as in: ptui --record -- %s", word);
}

static bool take_kind(struct command *command, struct error *error)
{
    const char *name = command->record && *command->record ? command->record : "cpu";
    enum record_kind kind = RECORD_CPU;
    while (kind < RECORD_KIND_COUNT && !text_equal(name, record_kind_name(kind)))
        kind++;
    command->session.record.kind = kind;
    return kind < RECORD_KIND_COUNT || error_usage(error, "record is cpu, wait or heap, not \"%s\"", name);
}

static bool check_subject(const struct command *command, struct error *error)
{
    const struct session_options *session = &command->session;
    const struct record_options *record = &session->record;
    if (session->sources.count)
        return recording_refuse_sources(command, error);
    if (session->pyroscope.url)
        return error_usage(error, "record a program or ask Pyroscope, not both");
    if (command->chose_pid && (record->pid <= 0 || record->pid > INT32_MAX))
        return error_usage(error, "--pid needs the number of a process, not %" PRId64, record->pid);
    if (record->pid && record->command.count)
        return error_usage(error, "record a command or --pid, not both");
    if (!record->pid && !record->command.count)
        return error_usage(error, "--record needs a command, as in: ptui --record -- ./program, or --pid=N");
    if (session->live_milliseconds && !record->pid)
        return error_usage(error,
                           "--live needs --pid, since a command would share the terminal with the screen");
    return true;
}

static bool check_counts(const struct command *command, struct error *error)
{
    const struct session_options *session = &command->session;
    const int64_t repeat = session->record.repeat;
    if (command->chose_repeat && (repeat < 1 || repeat > MOST_RUNS))
        return error_usage(error, "--repeat needs a number of runs from 1 to %d", MOST_RUNS);
    if (repeat > 1 && session->live_milliseconds)
        return error_usage(error, "--live records again and again already: leave out --repeat");
    if (session->ops.count && session->ops.count != (size_t)(repeat ? repeat : 1))
        return error_usage(error, "--ops is given once for each run");
    return session->http.seconds <= MOST_SECONDS || error_usage(error, "--seconds is too long to record for");
}

bool recording_take_options(struct command *command, struct error *error)
{
    struct session_options *session = &command->session;
    struct record_options *record = &session->record;
    if (command->help || command->version)
        return true;
    if (!command->record && !command->chose_pid)
        return !(record->save || record->recorder || command->chose_repeat) ||
               error_usage(error, "--%s needs --record or --pid",
                           record->save       ? "save"
                           : record->recorder ? "recorder"
                                              : "repeat");
    if (!take_kind(command, error) || !check_subject(command, error) || !check_counts(command, error))
        return false;
    record->milliseconds = session->http.seconds > 0    ? session->http.seconds * 1000
                           : session->live_milliseconds ? session->live_milliseconds
                           : record->pid                ? PROCESS_SECONDS * 1000
                                                        : 0;
    return record_check(record, error);
}
