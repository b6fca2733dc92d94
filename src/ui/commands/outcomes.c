/* What the screen makes of the session's events. */
#include "commands.h"
#include "ptui/base/text.h"
#include "ui/notes/pane.h"
#include "ui/state/navigation.h"

static bool has_note(const struct result *result, const char *text)
{
    const struct summary *summary = result_summary(result);
    for (size_t i = 0; i < summary->notes.count; i++)
        if (text_equal(summary->notes.items[i].text, text))
            return true;
    return false;
}

/* Returns the note, of either side, that has this id or this text. */
static const struct raw_note *find_loading_note(const struct result *result, const char *id, const char *text)
{
    const struct summary *summary = result_summary(result);
    const struct profile *const sides[] = {summary->subject, summary->base};
    for (size_t side = 0; side < COUNT_OF(sides); side++)
        for (size_t i = 0; sides[side] && i < sides[side]->notes.count; i++) {
            const struct raw_note *note = &sides[side]->notes.items[i];
            if (text_equal(note->id, id) || text_equal(note->text, text))
                return note;
        }
    return NULL;
}

static bool has_empty_default(const struct result *result)
{
    const struct profile *profile = result_summary(result)->subject;
    return !profile->metrics.items[profile_default_metric(profile)].total;
}

/* A message stays until a key is pressed, but in live mode its cause can go without one. */
static void renew_message(struct ui *ui, const struct result *next)
{
    if (!ui->message_is_warning && has_empty_default(ui->result) && !has_empty_default(next))
        buffer_cut(&ui->message, 0); /* it said why another metric was chosen */
    const char *message = buffer_text(&ui->message);
    const struct raw_note *shown = find_loading_note(ui->result, NULL, message);
    if (shown ? find_loading_note(next, NULL, message) != NULL
              : !has_note(ui->result, message) || has_note(next, message))
        return;
    const struct raw_note *successor = shown ? find_loading_note(next, shown->id, NULL) : NULL;
    buffer_cut(&ui->message, 0);
    if (successor)
        buffer_add(&ui->message, successor->text);
}

static void show_result(struct ui *ui)
{
    if (ui->result)
        renew_message(ui, session_result(ui->session));
    /* A note is about what was just asked, unless it was there before. */
    const struct summary *summary = result_summary(session_result(ui->session));
    for (size_t i = 0; i < summary->notes.count; i++)
        if (!ui->result || !has_note(ui->result, summary->notes.items[i].text))
            ui_warn(ui, "%s", summary->notes.items[i].text);
    result_release(ui->result);
    ui->result = result_retain(session_result(ui->session));
    ui_count_notes(ui, session_notes(ui->session));
    notes_pane_reload(ui);
    if (ui->selects_first)
        ui->at.selected = (struct place){0};
    ui->selects_first = false;
    ui_reselect(ui);
}

static void announce_view(struct ui *ui)
{
    static const char *const sums[] = {
        [ACCRUAL_UNKNOWN] =
            "The profile does not say what it counts. Levels, such as memory in use, do not add up.",
        [ACCRUAL_INTERVAL] =
            "Captures of separate stretches of time add up, and the sum is steadier than one.",
        [ACCRUAL_CUMULATIVE] =
            "Each capture counts from the program's start, so only the increases are added up.",
        [ACCRUAL_LEVEL] =
            "Adding up levels would count the same things again and again. Press V for the change."};
    const enum accrual accrual =
        metric_accrual(ui->session->capture->subject, result_summary(ui->result)->metric);
    if (ui->session->live.view == VIEW_SUM)
        ui_say(ui, "%s", sums[accrual]);
    else if (ui->session->live.view == VIEW_CHANGE && accrual == ACCRUAL_LEVEL)
        ui_say(ui, "What grew most comes first. A row that keeps growing is likely a leak.");
}

static void announce_reload(struct ui *ui)
{
    const struct live *live = &ui->session->live;
    const bool compares = live->wanted_base && live->wanted_view == VIEW_LATEST;
    if (ui->prompt.kind)
        return;
    ui->follows_verdict |= compares && !result_summary(ui->result)->base;
    ui_say(ui, "%s%s", session_is_recorded(ui->session) ? "Recorded" : "Reloaded",
           compares ? ": the change from the base. B moves the base here; B twice drops it." : ".");
}

void ui_notify(void *context, enum session_event event, const char *reason)
{
    struct ui *ui = context;
    switch (event) {
    case SESSION_NEW_RESULT:
        show_result(ui);
        break;
    case SESSION_QUERY_FAILED:
        ui_warn(ui, "%s", reason);
        break;
    case SESSION_RELOADED:
        announce_reload(ui);
        break;
    case SESSION_PROGRAM_RESTARTED:
        ui_warn(ui, "Counts that only grow have fallen, so the program has restarted. The change now counts "
                    "from the restart; the sum carries on.");
        break;
    case SESSION_METRICS_CHANGED:
        ui_warn(ui, "A capture had other metrics than the last, so the sum and the change started anew.");
        break;
    case SESSION_RELOAD_FAILED:
        if (!ui->session->live.interval)
            ui_warn(ui, "Reloading failed, so this is the earlier profile. %s", reason);
        else if (!ui->prompt.kind)
            buffer_cut(&ui->message, 0); /* the status line gives the reason */
        break;
    case SESSION_NEW_VIEW:
        announce_view(ui);
        break;
    case SESSION_BASE_FAILED:
        ui_warn(ui, "The base is as it was: %s", reason);
        break;
    case SESSION_PROFILES_LISTED:
    case SESSION_SWITCHED:
    case SESSION_SWITCH_FAILED:
        ui_notify_switching(ui, event, reason);
        break;
    case SESSION_VIEW_FAILED:
        ui_warn(ui, "That view cannot be shown: %s. Press U to clear the filters.", reason);
        break;
    }
}
