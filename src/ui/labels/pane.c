#include "pane.h"

#include "ptui/analysis/views/labels.h"
#include "ptui/base/text.h"
#include "ui/state/navigation.h"
#include "ui/widgets/widgets.h"

enum { BAR_WIDTH = 10, LEAST_VALUE_WIDTH = 20 };

/* A key with more rows starts folded, or it would bury the keys below it. */
enum { MOST_ROWS_UNASKED = 100 };

struct label_line {
    const struct label_key *key;
    const struct label_row *row; /* NULL for the key's heading */
};

/* A key that the user has opened or folded. */
struct key_choice {
    const char *name; /* from ui_keep */
    bool open;
};

struct labels_state {
    struct result *result; /* that the table is of */
    const struct result *asked;
    struct label_table table;
    VEC(struct label_line) lines; /* folded ones too */
    index_vec shown;              /* the line of each row of the list */
    struct list list;
    VEC(struct key_choice) choices;
    const char *revealed; /* the key that is open only for the search's match, or NULL */
    size_t search_origin; /* a line */
    const struct label_choice *marked;
};

struct labels_job {
    struct session_job base;
    struct result *result;
    struct label_table table;
};

static void create(struct ui *ui)
{
    ui->labels = memory_zeroed(1, sizeof *ui->labels);
}

static void destroy(struct ui *ui)
{
    vec_free(&ui->labels->lines);
    vec_free(&ui->labels->shown);
    vec_free(&ui->labels->choices);
    labels_free(&ui->labels->table);
    result_release(ui->labels->result);
    free(ui->labels);
}

static struct list *list_of(struct ui *ui)
{
    return &ui->labels->list;
}

static const struct label_line *cursor_line(const struct labels_state *state)
{
    return state->list.cursor < state->shown.count
               ? &state->lines.items[state->shown.items[state->list.cursor]]
               : NULL;
}

static bool same_choice(const struct label_choice *a, const struct label_choice *b)
{
    return a && b && a->kind == b->kind && text_equal(a->key, b->key) && text_equal(a->text, b->text);
}

static bool same_line(const struct label_line *a, const struct label_line *b)
{
    if (a->row && b->row)
        return same_choice(&a->row->choice, &b->row->choice);
    return !a->row && !b->row && text_equal(a->key->name, b->key->name);
}

static void run_job(struct job *plain)
{
    struct labels_job *job = (struct labels_job *)plain;
    job->table = labels_build(job->result, &plain->task);
}

static const label_rows *rows_of(const struct label_key *key)
{
    return key->ranges.count ? &key->ranges : &key->values;
}

static bool is_open(const struct labels_state *state, const struct label_key *key)
{
    if (text_equal(state->revealed, key->name))
        return true;
    for (size_t i = 0; i < state->choices.count; i++)
        if (text_equal(state->choices.items[i].name, key->name))
            return state->choices.items[i].open;
    return rows_of(key)->count <= MOST_ROWS_UNASKED;
}

static void set_open(struct labels_state *state, const char *name, bool open)
{
    size_t i = 0;
    while (i < state->choices.count && state->choices.items[i].name != name)
        i++;
    if (i == state->choices.count)
        vec_push(&state->choices, (struct key_choice){name});
    state->choices.items[i].open = open;
}

static void keep_revealed_open(struct labels_state *state)
{
    if (state->revealed)
        set_open(state, state->revealed, true);
    state->revealed = NULL;
}

/* Lists the lines that are not folded, and moves the cursor to `line` or, if that is, to its key. */
static void show_lines(struct labels_state *state, size_t line)
{
    size_t cursor = 0;
    bool open = false;
    state->shown.count = 0;
    for (uint32_t i = 0; i < state->lines.count; i++) {
        if (!state->lines.items[i].row)
            open = is_open(state, state->lines.items[i].key);
        else if (!open)
            continue;
        cursor = i <= line ? state->shown.count : cursor;
        vec_push(&state->shown, i);
    }
    state->list.count = state->shown.count;
    list_jump(&state->list, cursor);
}

static void list_lines(struct labels_state *state)
{
    state->lines.count = 0;
    for (size_t i = 0; i < state->table.keys.count; i++) {
        const struct label_key *key = &state->table.keys.items[i];
        const label_rows *rows = rows_of(key);
        vec_push(&state->lines, (struct label_line){key, NULL});
        for (size_t row = 0; row < rows->count; row++)
            vec_push(&state->lines, (struct label_line){key, &rows->items[row]});
        if (!figures_empty(&key->unlabelled.figures))
            vec_push(&state->lines, (struct label_line){key, &key->unlabelled});
    }
}

static void apply_job(struct session_job *base)
{
    struct labels_job *job = (struct labels_job *)base;
    struct labels_state *state = ui_of(base)->labels;
    /* The old table lives on in the job until it is released. */
    const struct label_line selected = cursor_line(state) ? *cursor_line(state) : (struct label_line){0};
    SWAP(struct result *, state->result, job->result);
    SWAP(struct label_table, state->table, job->table);
    list_lines(state);
    size_t cursor = 1;
    for (size_t i = 0; selected.key && i < state->lines.count; i++)
        if (same_line(&state->lines.items[i], &selected))
            cursor = i;
    show_lines(state, cursor);
}

static void release_job(struct session_job *base)
{
    struct labels_job *job = (struct labels_job *)base;
    labels_free(&job->table);
    result_release(job->result);
}

static void refresh(struct ui *ui)
{
    if (ui->labels->asked == ui->result)
        return;
    struct labels_job *job = memory_zeroed(1, sizeof *job);
    job->base = (struct session_job){.job.run = run_job, .apply = apply_job, .release = release_job};
    ui->labels->asked = job->result = result_retain(ui->result);
    session_submit(ui->session, &ui->pane_jobs[PANE_LABELS], &job->base);
}

static void title(const struct ui *ui, struct buffer *out)
{
    const size_t count = ui->labels->table.keys.count;
    if (count)
        buffer_format(out, "%zu key%s", count, text_plural(count));
}

static void draw_line(struct pen *pen, const struct ui *ui, const struct label_line *line)
{
    const struct labels_state *state = ui->labels;
    const struct result *result = state->result;
    if (!line->row) {
        const size_t count = line->key->values.count;
        const bool open = is_open(state, line->key);
        pen_write(pen, STYLE_KEY, !open ? "▸ " : pen->canvas->ascii ? "- " : "▾ ");
        draw_searched(pen, STYLE_TITLE, line->key->name, ui->search);
        pen_format(pen, STYLE_DIM, "  %s value%s%s", unit_grouped((int64_t)count).text, text_plural(count),
                   !open                     ? ", folded"
                   : line->key->ranges.count ? ", in ranges"
                                             : "");
        return;
    }
    const struct figures *figures = &line->row->figures;
    const enum style style =
        figure_style(result, figures->flat, figures->flat_significant, result_summary(result)->total);
    draw_before_and_after(pen, result, figures->before.flat, figures->after.flat);
    draw_figure(pen, result, style, figures->flat, figures->flat_significant);
    pen_right(pen, style, share_width(result), shown_share(result, figures->flat).text);
    if (result_has_shares(result) && pen_room(pen) >= BAR_WIDTH + LEAST_VALUE_WIDTH) {
        pen_write(pen, STYLE_PLAIN, "  ");
        draw_bar(pen, style, result_share(result, figures->flat), BAR_WIDTH);
    }
    pen_write(pen, STYLE_KEY, same_choice(state->marked, &line->row->choice) ? " * " : "   ");
    pen->hidden = state->list.shift;
    draw_searched(pen, line->row == &line->key->unlabelled ? STYLE_DIM : STYLE_PLAIN, line->row->choice.text,
                  ui->search);
}

static void draw(struct ui *ui, struct area area)
{
    struct labels_state *state = ui->labels;
    if (state->result && !state->lines.count)
        draw_notice(area,
                    result_summary(state->result)->subject->labels.count
                        ? "No sample that is left has a label. Press u to undo a filter."
                        : "This profile has no labels. A label says what a sample was part of, such as a "
                          "thread, a request or a tenant, where the profiler or the program records that.");
    list_frame(&state->list, area.height);
    for (int row = 0; row < area.height && state->list.first + (size_t)row < state->list.count; row++) {
        const size_t index = state->list.first + (size_t)row;
        struct pen pen = begin_row(area, row, index == state->list.cursor);
        draw_line(&pen, ui, &state->lines.items[state->shown.items[index]]);
        if (index == state->list.cursor)
            end_cursor_row(area, row, ui->at.pane == PANE_LABELS);
    }
}

/* Returns what stands between the key and the value: tenant=acme, but bytes 64B. */
static const char *joint_of(const struct label_choice *choice)
{
    return choice->kind == CHOICE_TEXT ? "=" : " ";
}

static void explain(const struct ui *ui, struct buffer *out)
{
    const struct label_line *line = cursor_line(ui->labels);
    if (!line)
        return;
    const struct result *result = ui->labels->result;
    const struct figures *figures = line->row ? &line->row->figures : &line->key->labelled;
    if (line->row == &line->key->unlabelled || !line->row)
        buffer_format(out, "Samples %s the label %.40s", line->row ? "without" : "with", line->key->name);
    else
        buffer_format(out, "Samples with %.40s%s%.40s", line->key->name, joint_of(&line->row->choice),
                      line->row->choice.text);
    if (result_summary(result)->comparing)
        buffer_format(out, " went from %s to %s.", shown_amount(result, figures->before.flat).text,
                      shown_amount(result, figures->after.flat).text);
    else if (!result_has_shares(result))
        buffer_format(out, " have a mean of %s.", shown_amount(result, figures->flat).text);
    else
        buffer_format(out, " come to %s, %s of the total.", shown_amount(result, figures->flat).text,
                      shown_share(result, figures->flat).text);
    buffer_add(out, line->row                        ? " Enter keeps only those."
                    : is_open(ui->labels, line->key) ? " Enter folds its values."
                                                     : " Enter shows its values; / finds one.");
}

static void filter(struct ui *ui, const struct label_choice *choice)
{
    struct buffer key = {0};
    buffer_format(&key, "%s%s", choice->key, joint_of(choice));
    ui_say(ui, "Only samples with %s%s are left. Press u to undo.", key.bytes, choice->text);
    ui_add_pick(ui, (struct pick){.kind = PICK_LABEL, .label = *choice}, key.bytes, choice->text);
    buffer_free(&key);
}

static void mark(struct ui *ui, const struct label_choice *choice)
{
    struct labels_state *state = ui->labels;
    if (same_choice(state->marked, choice)) {
        state->marked = NULL;
    } else if (!state->marked) {
        state->marked = session_keep_label(ui->session, *choice);
        ui_say(ui, "%s is marked as the base. Mark another value to compare it with that.", choice->text);
    } else {
        struct query query = ui->session->query;
        query.filters.label_before = state->marked;
        query.filters.label_after = session_keep_label(ui->session, *choice);
        ui_say(ui, "Before is %s and after is %s. :normalize compares their shares; u undoes.",
               state->marked->text, choice->text);
        session_set_query(ui->session, &query);
        ui_remember(ui);
        state->marked = NULL;
        ui->at.pane = PANE_TOP;
    }
}

/* Opens or folds the key of the cursor's line, and moves to that key. */
static void fold(struct ui *ui, bool open)
{
    struct labels_state *state = ui->labels;
    size_t line = state->shown.items[state->list.cursor];
    while (state->lines.items[line].row)
        line--;
    keep_revealed_open(state);
    set_open(state, ui_keep(ui, state->lines.items[line].key->name), open);
    show_lines(state, line);
}

static void act(struct ui *ui, enum action action)
{
    const struct label_line *line = cursor_line(ui->labels);
    if (list_move(&ui->labels->list, action) || !line)
        return;
    const bool open = is_open(ui->labels, line->key),
               chooses = action == ACTION_ENTER || action == ACTION_MARK;
    if (action == ACTION_CLOSE)
        fold(ui, false);
    else if (!line->row && action == ACTION_OPEN && open)
        (void)list_move(&ui->labels->list, ACTION_DOWN);
    else if (!line->row && (action == ACTION_OPEN || chooses))
        fold(ui, !open);
    else if (action == ACTION_ENTER)
        filter(ui, &line->row->choice);
    else if (action == ACTION_MARK)
        mark(ui, &line->row->choice);
}

static void click(struct ui *ui, int row, int column)
{
    (void)column;
    const size_t before = ui->labels->list.cursor;
    if (list_click(&ui->labels->list, row) && ui->labels->list.cursor == before)
        act(ui, ACTION_ENTER);
}

static bool line_matches(const void *context, size_t index)
{
    const struct ui *ui = context;
    const struct label_line *line = &ui->labels->lines.items[index];
    return text_search(line->row ? line->row->choice.text : line->key->name, ui->search) != NULL;
}

static void search(struct ui *ui, enum search_step step)
{
    struct labels_state *state = ui->labels;
    if (step == SEARCH_BEGIN)
        keep_revealed_open(state);
    struct list all = {.count = state->lines.count,
                       .cursor = cursor_line(state) ? state->shown.items[state->list.cursor] : 0,
                       .search_origin = state->search_origin};
    ui_report_search(ui, list_search(&all, step, line_matches, ui));
    state->search_origin = all.search_origin;
    state->revealed = NULL;
    if (all.count && state->lines.items[all.cursor].row)
        state->revealed = ui_keep(ui, state->lines.items[all.cursor].key->name);
    show_lines(state, all.cursor);
}

const struct pane labels_pane = {
    .name = "Labels",
    .key = '5',
    .create = create,
    .destroy = destroy,
    .list = list_of,
    .refresh = refresh,
    .title = title,
    .draw = draw,
    .explain = explain,
    .act = act,
    .click = click,
    .search = search,
};
