/* The keys that change the query, and what they say. */
#include "commands.h"
#include "ptui/base/text.h"
#include "ui/state/navigation.h"
#include "ui/widgets/widgets.h"

/* Counts the stops of the key among the first `count` metrics. */
static uint32_t count_stops(const struct profile *profile, uint32_t count)
{
    uint32_t stops = 0;
    for (uint32_t metric = 0; metric < count; metric++)
        stops += !metric_is_minor(profile, metric);
    return stops;
}

static void next_metric(struct ui *ui)
{
    const struct profile *profile = result_summary(ui->result)->subject;
    const uint32_t count = (uint32_t)profile->metrics.count, metric = session_next_metric(ui->session);
    if (metric == NONE) {
        ui_say(ui, "This profile has no other metric.");
        return;
    }
    struct query query = ui->session->query;
    const char *effect = ui_choose_metric(ui, &query, metric);
    ui_say(ui, "Metric %u of %u: %s. Press m for the next.%s", count_stops(profile, metric + 1),
           count_stops(profile, count), profile_metric_type(profile, metric), effect);
    session_set_query(ui->session, &query);
}

static void next_granularity(struct ui *ui, struct query query)
{
    static const enum granularity after[GRANULARITY_COUNT] = {
        [BY_FUNCTION] = BY_LINE,        [BY_LINE] = BY_FILE,
        [BY_FILE] = BY_PACKAGE,         [BY_PACKAGE] = BY_BINARY,
        [BY_BINARY] = BY_FILE_FUNCTION, [BY_FILE_FUNCTION] = BY_ADDRESS,
        [BY_ADDRESS] = BY_FUNCTION};
    query.granularity = after[query.granularity];
    ui_say(ui, "A row for each %s. Press o for each %s.", granularity_noun(query.granularity),
           granularity_noun(after[query.granularity]));
    session_set_query(ui->session, &query);
}

static void next_detail(struct ui *ui, struct query query)
{
    static const char *const effects[DETAIL_COUNT] = {
        [DETAIL_SHORT] = "Short names: templates and overloads share a row. Press d to split them.",
        [DETAIL_TEMPLATES] = "A row for each use of a template. Press d to split overloads too.",
        [DETAIL_FULL] = "A row for each template and overload. Press d for short names."};
    if (!result_summary(ui->result)->has_name_detail) {
        ui_say(ui, "No function here has a longer name: d splits C++ and Rust templates and overloads.");
        return;
    }
    query.detail = query.detail >= DETAIL_FULL ? DETAIL_SHORT : query.detail + 1;
    ui_say(ui, "%s", effects[query.detail]);
    session_set_query(ui->session, &query);
}

static void pick_selection(struct ui *ui, enum pick_kind kind)
{
    static const char *const verbs[] = {
        [PICK_FOCUS] = "focus ", [PICK_IGNORE] = "ignore ", [PICK_HIDE] = "hide "};
    static const char *const effects[][2] = {[PICK_FOCUS] = {"Only stacks through ", " are left"},
                                             [PICK_IGNORE] = {"Stacks through ", " are gone"},
                                             [PICK_HIDE] = {"The flat of ", " now counts as its callers'"}};
    if (!ui_has_selection(ui)) {
        ui_say(ui, "Select a row in top, source or the tree first, or a function in the flame graph.");
        return;
    }
    const struct node *node = result_node(ui->result, ui->selected_node);
    if (node->synthetic && (kind == PICK_HIDE || text_equal(node->label, "[hidden]"))) {
        ui_say(ui, "That row is made by ptui, and cannot be filtered on.");
        return;
    }
    struct pick pick = {.kind = kind, .place = result_place(ui->result, ui->selected_node)};
    if (ui->session->query.granularity == BY_FUNCTION)
        pick.place.file = NULL;
    struct buffer name = {0};
    add_short_label(&name, ui->result, ui->selected_node);
    ui_say(ui, "%s%s%s. Press u to undo.", effects[kind][0], name.bytes, effects[kind][1]);
    ui_add_pick(ui, pick, verbs[kind], name.bytes);
    buffer_free(&name);
}

static void toggle_mine(struct ui *ui, struct query query)
{
    query.mine = !query.mine;
    ui->charges_waits = false;
    ui_say(ui, query.mine
                   ? "The runtime and libraries are now charged to your code. Press M to see them again."
                   : "Every function has its own row again.");
    /* The row that was selected may be gone, and the first is what was asked for. */
    if (query.mine && ui->at.pane == PANE_TOP)
        ui->selects_first = true;
    session_set_query(ui->session, &query);
}

static void toggle_reattach(struct ui *ui, struct query query)
{
    const struct summary *summary = result_summary(ui->result);
    query.reattach = !query.reattach;
    if (query.reattach && !summary->subject->truncation.samples &&
        !(summary->base && summary->base->truncation.samples)) {
        ui_say(ui, "No stack of this profile was cut.");
        return;
    }
    ui_say(ui, query.reattach ? "Cut stacks now hang below the callers that all whole stacks agree on, with "
                                "[truncated] between."
                              : "Cut stacks are as they were recorded.");
    session_set_query(ui->session, &query);
}

static void undo(struct ui *ui)
{
    if (!session_undo(ui->session))
        ui_say(ui, "Nothing to undo.");
}

static void clear_filters(struct ui *ui)
{
    ui_say(ui, session_clear_filters(ui->session) ? "No filter is in force. Press u to bring them back."
                                                  : "There is no filter to clear.");
}

bool query_act(struct ui *ui, enum action action)
{
    if (action == ACTION_METRIC)
        next_metric(ui);
    else if (action == ACTION_GRANULARITY)
        next_granularity(ui, ui->session->query);
    else if (action == ACTION_DETAIL)
        next_detail(ui, ui->session->query);
    else if (action == ACTION_FOCUS)
        pick_selection(ui, PICK_FOCUS);
    else if (action == ACTION_IGNORE)
        pick_selection(ui, PICK_IGNORE);
    else if (action == ACTION_HIDE)
        pick_selection(ui, PICK_HIDE);
    else if (action == ACTION_MINE)
        toggle_mine(ui, ui->session->query);
    else if (action == ACTION_REATTACH)
        toggle_reattach(ui, ui->session->query);
    else if (action == ACTION_COMMAND)
        ui_begin_command(ui);
    else if (action == ACTION_UNDO)
        undo(ui);
    else if (action == ACTION_CLEAR)
        clear_filters(ui);
    else
        return false;
    return true;
}
