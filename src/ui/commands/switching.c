/* The P key: another profile of the same service. */
#include "commands.h"
#include "ptui/base/text.h"
#include "ui/state/navigation.h"
#include "ui/state/prompt.h"

/* What is typed at the prompt: a profile, and after a space the seconds to record for. */
struct choice {
    const char *name;
    int64_t seconds; /* 0 if left out; negative if they are no positive number */
};

static struct choice read_choice(struct ui *ui, const char *text)
{
    struct buffer word = {0};
    struct choice choice = {""};
    if (text_next_item(&text, ' ', &word))
        choice.name = ui_keep(ui, word.bytes);
    if (text_next_item(&text, ' ', &word)) {
        buffer_cut(&word, word.length - text_ends(word.bytes, "s"));
        if (!text_to_integer(word.bytes, &choice.seconds) || choice.seconds <= 0 ||
            text_next_item(&text, ' ', &word))
            choice.seconds = -1;
    }
    buffer_free(&word);
    return choice;
}

static void describe_choice(struct ui *ui, const char *text)
{
    const struct service_profiles *profiles = &ui->session->switching.profiles;
    const struct choice choice = read_choice(ui, text);
    struct error error;
    const struct service_profile *meant = *choice.name ? service_find(profiles, choice.name, &error) : NULL;
    struct buffer list = {0};
    for (size_t i = 0; i < profiles->list.count; i++)
        buffer_format(&list, "%s%zu:%s%s", i ? "  " : "", i + 1, profiles->list.items[i].title,
                      service_is_open(&ui->session->options, &profiles->list.items[i]) ? "(shown)" : "");
    if (!list.length && !ui->session->switching.job)
        ui_warn(ui, "The service did not list its profiles. Enter tries again; Esc leaves.");
    else if (!meant)
        ui_say(ui, "%s", list.length ? list.bytes : "Asking the service which profiles it has…");
    else if (text_equal(meant->name, SERVICE_CPU_PROFILE))
        ui_say(ui, "cpu: where CPU time goes. Enter records it; \"cpu 5\" does so for 5 seconds.");
    else if (text_equal(meant->name, SERVICE_TRACE))
        ui_say(ui, "trace: what goroutines wait for. Enter records it; \"trace 5\" does so for 5 seconds.");
    else
        ui_say(ui, "%s: %s. Enter fetches it.", meant->title, meant->meaning);
    buffer_free(&list);
}

/* Only the asking for the list is given up: an earlier choice goes on. */
static void cancel_choice(struct ui *ui)
{
    if (!session_is_switching(ui->session))
        session_cancel_switch(ui->session);
}

static void accept_choice(struct ui *ui, const char *text)
{
    const struct choice choice = read_choice(ui, text);
    if (!*choice.name) {
        cancel_choice(ui);
    } else if (choice.seconds < 0) {
        ui_warn(ui, "Only a number of seconds can follow the name, as in: cpu 5");
    } else {
        ui_say(ui, "Fetching. This profile stays until the other is here; Esc cancels.");
        session_switch(ui->session, choice.name, choice.seconds);
    }
}

static void complete_choice(struct ui *ui, const char *text, struct arena *arena, text_vec *choices)
{
    const struct service_profiles *profiles = &ui->session->switching.profiles;
    for (size_t i = 0; i < profiles->list.count; i++)
        if (text_starts(profiles->list.items[i].title, text))
            vec_push(choices, arena_text(arena, profiles->list.items[i].title));
}

static const struct prompt_kind choosing = {"Profile (number or name): ", accept_choice, describe_choice,
                                            cancel_choice, complete_choice};

void ui_begin_switching(struct ui *ui)
{
    struct error error;
    if (!session_list_profiles(ui->session, &error)) {
        ui_say(ui, "There is no other profile: %s. P is for ptui HOST:PORT and for --pyroscope.",
               error.message);
        return;
    }
    prompt_open(ui, &choosing, "");
    describe_choice(ui, "");
}

void ui_cancel_switching(struct ui *ui)
{
    session_cancel_switch(ui->session);
    ui_say(ui, "Cancelled: this is the profile as it was.");
}

static void announce_arrival(struct ui *ui)
{
    const struct switching *switching = &ui->session->switching;
    const struct summary *summary = result_summary(ui->result);
    struct buffer text = {0}, filters = {0};
    query_describe_filters(&filters, &summary->query, " ");
    const bool leaves_nothing = filters.length && summary->after && summary->share_left == 0;
    buffer_format(&text, "Switched to %s%s.", switching->title,
                  filters.length || summary->query.mine ? ", with the same filters" : "");
    if (switching->dropped.length)
        buffer_format(&text, " Left behind: %s.", switching->dropped.bytes);
    if (leaves_nothing)
        buffer_add(&text, " The filters leave nothing of it: U clears them.");
    bool warns = leaves_nothing;
    for (size_t i = 0; i < summary->subject->notes.count; i++)
        if (text_equal(summary->subject->notes.items[i].id, NOTE_ID_FAILED_SOURCES)) {
            buffer_join(&text, " ", summary->subject->notes.items[i].text);
            warns = true;
        }
    (warns ? ui_warn : ui_say)(ui, "%s", text.bytes);
    buffer_free(&filters);
    buffer_free(&text);
}

void ui_notify_switching(struct ui *ui, enum session_event event, const char *reason)
{
    if (event == SESSION_SWITCHED) {
        /* The row at fault in one profile is seldom that of another. */
        ui->at = (struct position){.pane = ui->at.pane};
        ui->history.count = 0;
        ui->follows_verdict = true;
        ui_reselect(ui);
        announce_arrival(ui);
    } else if (event == SESSION_SWITCH_FAILED) {
        /* An open prompt stays, or the rest of a name being typed would be taken for keys. */
        ui_warn(ui, "Not switched. %s", reason);
    } else if (ui->prompt.kind == &choosing) {
        describe_choice(ui, buffer_text(&ui->prompt.text));
    }
}
