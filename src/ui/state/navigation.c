#include "navigation.h"

#include "prompt.h"

struct place ui_place(struct ui *ui, const struct result *result, uint32_t node)
{
    return session_keep_place(ui->session, result_place(result, node));
}

void ui_reselect(struct ui *ui)
{
    ui->selected_node = result_find(ui->result, &ui->at.selected);
}

void ui_select(struct ui *ui, struct place place)
{
    if (place_equal(&place, &ui->at.selected))
        return;
    ui->at.selected = place;
    ui->at.source_file = NULL;
    ui_reselect(ui);
}

void ui_select_as_root(struct ui *ui, struct place place)
{
    ui_select(ui, place);
    ui->at.tree_root = place;
    ui->at.whole_program = false;
    ui->at.tree_key = 0;
}

void ui_select_line(struct ui *ui, struct place place)
{
    const int32_t line = place.line;
    place = session_keep_place(ui->session, place);
    place.line = granularity_has_lines(ui->session->query.granularity) ? line : 0;
    ui_select_as_root(ui, place);
    ui->at.source_file = line > 0 ? place.file : NULL;
    ui->at.source_line = line;
}

bool ui_has_selection(const struct ui *ui)
{
    if (ui->panes[ui->at.pane]->has_selection)
        return ui->panes[ui->at.pane]->has_selection(ui);
    return ui->at.pane != PANE_LABELS && ui->at.pane != PANE_NOTES && ui->selected_node != NONE;
}

void ui_remember(struct ui *ui)
{
    vec_push(&ui->history, ui->at);
}

void ui_go_back(struct ui *ui)
{
    if (ui->history.count) {
        ui->at = ui->history.items[--ui->history.count];
        ui_reselect(ui);
    } else if (*ui->search) {
        ui->search = "";
    } else {
        ui->at.pane = PANE_TOP;
    }
}

void ui_report_search(struct ui *ui, bool found)
{
    if (!found && *ui->search)
        ui_warn(ui, "Nothing in this pane contains \"%s\".", ui->search);
}

static void search_as_typed(struct ui *ui, const char *text)
{
    ui->search = ui_keep(ui, text);
    ui->panes[ui->at.pane]->search(ui, SEARCH_TYPED);
}

static void cancel_search(struct ui *ui)
{
    ui->search = "";
    ui->panes[ui->at.pane]->search(ui, SEARCH_CANCEL);
}

void ui_begin_search(struct ui *ui)
{
    static const struct prompt_kind kind = {"/", search_as_typed, search_as_typed, cancel_search, NULL};
    if (!ui->panes[ui->at.pane]->search) {
        ui_say(ui, "This pane has no search. Press 1 to search the functions.");
        return;
    }
    ui->search = "";
    ui->panes[ui->at.pane]->search(ui, SEARCH_BEGIN);
    prompt_open(ui, &kind, "");
}

void ui_repeat_search(struct ui *ui, enum search_step step)
{
    if (!*ui->search)
        ui_say(ui, "Press / to search first.");
    else if (ui->panes[ui->at.pane]->search)
        ui->panes[ui->at.pane]->search(ui, step);
}
