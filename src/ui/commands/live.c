/* The keys of reloading, the base and live mode. */
#include "commands.h"
#include "ptui/workspace/load/sources/sources.h"

static void reload(struct ui *ui)
{
    if (session_is_recorded(ui->session)) {
        ui->request.kind = REQUEST_RECORD;
        return;
    }
    const enum reload_outcome outcome = session_reload(ui->session);
    if (outcome == RELOAD_IMPOSSIBLE)
        ui_warn(ui,
                "This profile came from %s, which cannot be read twice. Give ptui a file or a URL to reload.",
                sources_unrepeatable(&ui->session->options));
    else if (outcome == RELOAD_UNDER_WAY)
        ui_say(ui, "A capture is under way already.");
}

static void toggle_base(struct ui *ui)
{
    const struct session *session = ui->session;
    const struct summary *summary = result_summary(ui->result);
    const char *unrepeatable = sources_unrepeatable(&session->options);
    if (unrepeatable)
        ui_warn(ui, "This profile came from %s, so no later capture could be compared with it.",
                unrepeatable);
    else if (summary->query.filters.label_before)
        ui_warn(ui, "Two labels are being compared. Press U to end that, and then B.");
    else if (summary->query.filters.base_time)
        ui_warn(ui, "Two ranges of time are being compared. Press U to end that, and then B.");
    else if (summary->comparing && !summary->base)
        ui_warn(ui, "This profile is a comparison already, so it cannot be a base.");
    else if (!session_toggle_base(ui->session))
        ui_say(ui, session->capture->base ? "The base is again the one that ptui was started with."
                                          : "There is no base now.");
    else if (session->live.interval && !session->live.paused)
        ui_say(ui, "The next captures are compared with this. Then B moves the base; B twice drops it.");
    else if (session_is_recorded(session))
        ui_say(ui, "This run is now the base. Edit (e), rebuild, and r records what changed.");
    else
        ui_say(ui, "This capture is now the base: r shows what changed. B again takes that back.");
}

bool live_act(struct ui *ui, enum action action)
{
    const struct live *live = &ui->session->live;
    if (action == ACTION_RELOAD) {
        reload(ui);
    } else if (action == ACTION_MAKE_BASE) {
        toggle_base(ui);
    } else if (action != ACTION_PAUSE && action != ACTION_LIVE_VIEW) {
        return false;
    } else if (!live->interval) {
        ui_say(ui, "That key is for live mode, which ptui --live starts. Press r to reload once.");
    } else if (action == ACTION_PAUSE) {
        session_pause(ui->session, !live->paused);
        ui_say(ui, live->paused ? "Paused. Press p to resume, or r for one capture." : "Live again.");
    } else {
        session_set_view(ui->session, (live->wanted_view + 1) % VIEW_COUNT);
    }
    return true;
}
