/* The keys of reloading and live mode. */
#include "commands.h"
#include "ptui/workspace/load/sources/sources.h"

static void reload(struct ui *ui)
{
    const enum reload_outcome outcome = session_reload(ui->session);
    if (outcome == RELOAD_IMPOSSIBLE)
        ui_warn(ui,
                "This profile came from %s, which cannot be read twice. Give ptui a file or a URL to reload.",
                sources_unrepeatable(&ui->session->options));
    else if (outcome == RELOAD_UNDER_WAY)
        ui_say(ui, "A capture is under way already.");
}

bool live_act(struct ui *ui, enum action action)
{
    const struct live *live = &ui->session->live;
    if (action == ACTION_RELOAD) {
        reload(ui);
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
