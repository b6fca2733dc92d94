#include "pane.h"

#include "ptui/base/text.h"
#include "ui/widgets/widgets.h"
#include "view.h"

static void create(struct ui *ui)
{
    ui->timeline = memory_zeroed(1, sizeof *ui->timeline);
}

static void destroy(struct ui *ui)
{
    struct timeline_state *state = ui->timeline;
    chart_free(&state->chart);
    vec_free(&state->lines);
    vec_free(&state->toggled);
    free(state->samples);
    timeline_free(state->timeline);
    result_release(state->shown.result);
    free(state);
}

static struct list *list_of(struct ui *ui)
{
    return &ui->timeline->list;
}

static void title(const struct ui *ui, struct buffer *out)
{
    const struct timeline_state *state = ui->timeline;
    if (!timeline_has_bars(state))
        return;
    time_write(out, state->chart.columns.step);
    buffer_add(out, " a column");
}

/* False if the query is so already. A base that the user has typed stays. */
static bool set_range(struct ui *ui, struct query query, struct time_interval range, bool compares)
{
    struct buffer text = {0};
    time_range_write(&text, range, result_summary(ui->result)->subject, 0);
    const char *base = text_equal(query.filters.base_time, TIME_REST) ? NULL : query.filters.base_time;
    query.filters.time = ui_keep(ui, text.bytes);
    query.filters.base_time = compares ? TIME_REST : base;
    buffer_free(&text);
    ui->timeline->marking = UNMARKED;
    if (query.metric == ui->session->query.metric &&
        text_equal(query.filters.time, ui->session->query.filters.time) &&
        text_equal(query.filters.base_time, ui->session->query.filters.base_time))
        return false;
    session_set_query(ui->session, &query);
    return true;
}

void timeline_pane_show(struct ui *ui, struct query query, struct time_interval range)
{
    ui_remember(ui);
    ui->at.pane = PANE_TIMELINE;
    ui->timeline->cursor = range.start + time_length(range) / 2;
    ui->timeline->is_placed = true;
    set_range(ui, query, range, false);
}

static void keep_range(struct ui *ui, bool compares)
{
    struct timeline_state *state = ui->timeline;
    const struct target target = timeline_target(state);
    if (compares && time_length(target.range) >= time_length(state->timeline->extent)) {
        ui_say(ui, "That range is the whole recording, so there is no rest to compare it with.");
        return;
    }
    const bool is_kept = target.kind == TARGET_KEPT && !compares;
    struct buffer range = {0};
    timeline_describe_range(&range, state, target.range);
    if (compares)
        ui_say(ui, "After is %s; before is the rest, scaled to that length. Press u to undo.", range.bytes);
    else if (!is_kept)
        ui_say(ui, "Every pane now shows only %s. Enter goes to its functions; u undoes.", range.bytes);
    buffer_free(&range);
    if (!is_kept && set_range(ui, ui->session->query, target.range, compares))
        ui->selects_first = compares;
    if (compares || is_kept) {
        ui_remember(ui);
        ui->at.pane = PANE_TOP;
    }
}

static void mark(struct timeline_state *state)
{
    const bool ends = state->marking == MARKING;
    state->mark = ends ? timeline_target(state).range : timeline_cursor_interval(state);
    state->marking = ends ? MARKED : MARKING;
}

bool timeline_pane_unmark(struct ui *ui)
{
    const bool was_marking = ui->at.pane == PANE_TIMELINE && ui->timeline->marking != UNMARKED;
    if (was_marking)
        ui->timeline->marking = UNMARKED;
    return was_marking;
}

static void toggle_group(struct ui *ui, const struct lane_group *group)
{
    text_vec *toggled = &ui->timeline->toggled;
    const char *name = ui_keep(ui, group->name);
    size_t i = 0;
    while (i < toggled->count && toggled->items[i] != name)
        i++;
    if (i < toggled->count)
        toggled->items[i] = toggled->items[--toggled->count];
    else
        vec_push(toggled, name);
    ui->timeline->arrangement++;
}

static void keep_lane(struct ui *ui)
{
    const struct timeline *timeline = ui->timeline->timeline;
    const struct timeline_line *line = timeline_cursor_line(ui->timeline);
    struct query query = ui->session->query;
    if (line->kind == LINE_WHOLE) {
        ui_say(ui, timeline->lanes.count > 1
                       ? "Move down to a lane first: f keeps only its samples."
                       : "There is only one lane. :lanes=KEY makes one for each value of a label.");
    } else if (line->kind == LINE_LANE) {
        ui_say(ui, "Only the samples of %s are left. Press u to undo.", line->name);
        ui_add_pick(
            ui, (struct pick){.kind = PICK_LABEL, .label = timeline->lanes.items[line->lanes.first].choice},
            "lane ", line->name);
    } else if (!line->group->tagfocus || query.filters.tagfocus) {
        ui_say(ui, "%s Enter opens the group, and f keeps one of its lanes.",
               line->group->tagfocus ? "A group is kept by tagfocus, which is in use."
                                     : "These lanes are not alike.");
    } else {
        ui_say(ui, "Only the samples of %s are left. Press u to undo.", line->name);
        query.filters.tagfocus = ui_keep(ui, line->group->tagfocus);
        session_set_query(ui->session, &query);
    }
}

static void select_top(struct ui *ui)
{
    const struct timeline_state *state = ui->timeline;
    /* The probe may still be on its way. */
    const struct timeline_top top =
        state->probe_job ? timeline_top(state->timeline, state->probe_asked.window, state->probe_asked.lanes)
                         : state->probe.top;
    if (!top.count)
        ui_say(ui, "Nothing was sampled here.");
    else if (!result_has_row(state->shown.result, top.nodes[0].node))
        ui_say(ui, "What is on top here has nothing in the kept range. Press u to undo that.");
    else
        ui_select_as_root(ui, ui_place(ui, state->shown.result, top.nodes[0].node));
}

static void act(struct ui *ui, enum action action)
{
    struct timeline_state *state = ui->timeline;
    if (!timeline_has_bars(state) || timeline_move(ui, action))
        return;
    if (action == ACTION_MARK)
        mark(state);
    else if (action == ACTION_ENTER && state->marking == UNMARKED &&
             timeline_cursor_line(state)->kind == LINE_GROUP)
        toggle_group(ui, timeline_cursor_line(state)->group);
    else if (action == ACTION_ENTER || action == ACTION_COMPARE_RANGE)
        keep_range(ui, action == ACTION_COMPARE_RANGE);
    else if (action == ACTION_KEEP_LANE)
        keep_lane(ui);
    else if (action == ACTION_SELECT_TOP)
        select_top(ui);
}

/* Moves the cursor to a column of the screen, or as near as the bars go. */
static void point_at(struct ui *ui, int column)
{
    const struct time_columns columns = ui->timeline->chart.columns;
    column -= timeline_plan_columns(ui).bars_left;
    column = column < 0 ? 0 : column < columns.count ? column : columns.count - 1;
    ui->timeline->cursor = columns_interval(columns, column, 1).start + columns.step / 2;
}

static void click(struct ui *ui, int row, int column)
{
    struct timeline_state *state = ui->timeline;
    if (!timeline_has_bars(state))
        return;
    const struct timeline_plan plan = timeline_plan(ui, state->height);
    const int whole = plan.overview + plan.axis + plan.marks,
              lanes = whole + plan.whole + plan.on_top + plan.part;
    const int bar = column - plan.bars_left;
    const bool is_on_lane = row >= lanes && list_click(&state->list, (row - lanes) / plan.lane_height);
    if (is_on_lane || (row >= whole && row < lanes))
        timeline_go_to_line(ui, is_on_lane ? state->list.cursor + 1 : 0);
    if (bar < 0) {
        if (is_on_lane && timeline_cursor_line(state)->kind == LINE_GROUP)
            toggle_group(ui, timeline_cursor_line(state)->group);
    } else if (row < plan.overview && bar < state->chart.columns.count) {
        state->cursor =
            time_bucket(state->timeline->extent, (size_t)bar, (size_t)state->chart.columns.count).start;
    } else {
        point_at(ui, column);
        state->is_pressed = true;
        state->is_dragged = false;
    }
}

static void drag(struct ui *ui, int column)
{
    struct timeline_state *state = ui->timeline;
    const struct time_interval from = timeline_cursor_interval(state);
    point_at(ui, column);
    if (state->is_dragged || timeline_cursor_interval(state).start == from.start)
        return;
    state->is_dragged = true;
    state->marking = MARKING;
    state->mark = from;
}

bool timeline_pane_point(struct ui *ui, int key, int column)
{
    struct timeline_state *state = ui->timeline;
    if (ui->at.pane != PANE_TIMELINE || !timeline_has_bars(state))
        return false;
    if (key == MOUSE_WHEEL_UP || key == MOUSE_WHEEL_DOWN) {
        if (column < timeline_plan_columns(ui).bars_left)
            return false;
        point_at(ui, column);
        return timeline_move(ui, key == MOUSE_WHEEL_UP ? ACTION_ZOOM_IN : ACTION_ZOOM_OUT);
    }
    if (!state->is_pressed)
        return false;
    drag(ui, column); /* a terminal that reports no motion still tells where the button came up */
    if (key == MOUSE_RELEASE && state->is_dragged)
        keep_range(ui, false);
    state->is_pressed = key != MOUSE_RELEASE;
    return true;
}

bool timeline_pane_has_use_for(const struct ui *ui, enum action action)
{
    const struct timeline_state *state = ui->timeline;
    if (action == ACTION_KEEP_LANE)
        return timeline_has_bars(state) && state->line;
    if (action == ACTION_ZOOM_OUT)
        return timeline_has_bars(state) && state->step;
    return timeline_has_bars(state) || action == ACTION_HELP || action == ACTION_QUIT;
}

static bool lane_matches(const void *context, size_t lane)
{
    const struct ui *ui = context;
    return text_search(ui->timeline->timeline->lanes.items[lane].name, ui->search) != NULL;
}

/* Goes through the lanes, folded ones too. A group opens once the search is accepted. */
static void search(struct ui *ui, enum search_step step)
{
    struct timeline_state *state = ui->timeline;
    if (!timeline_has_bars(state))
        return;
    if (step == SEARCH_BEGIN) {
        state->line_before_search = state->line_name;
        state->search_lane = timeline_cursor_line(state)->lanes.first;
    }
    struct list lanes = {.count = state->timeline->lanes.count,
                         .cursor = state->search_lane,
                         .search_origin = state->search_origin};
    const bool found = list_search(&lanes, step, lane_matches, ui);
    ui_report_search(ui, found);
    state->search_origin = lanes.search_origin;
    state->search_lane = lanes.cursor;
    if (step == SEARCH_BEGIN)
        return;
    state->arrangement++;
    if (step == SEARCH_CANCEL || !found || !*ui->search) {
        state->line_name = state->line_before_search;
        return;
    }
    const struct lane *lane = &state->timeline->lanes.items[lanes.cursor];
    const struct lane_group *group = &state->timeline->groups.items[lane->group];
    state->line_name = (struct line_name){LINE_LANE, ui_keep(ui, lane->name)};
    if (!ui->prompt.kind && !timeline_group_is_open(state->timeline, &state->toggled, group))
        toggle_group(ui, group);
}

const struct pane timeline_pane = {
    .name = "Timeline",
    .key = '7',
    .create = create,
    .destroy = destroy,
    .list = list_of,
    .refresh = timeline_refresh,
    .title = title,
    .draw = timeline_draw,
    .explain = timeline_explain,
    .act = act,
    .click = click,
    .search = search,
};
