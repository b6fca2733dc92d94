#include <inttypes.h>

#include "ptui/base/path.h"
#include "ptui/workspace/annotate/compared_lines.h"
#include "ui/widgets/widgets.h"
#include "view.h"

enum { NUMBER_WIDTH = 6, LINES_ABOVE_START = 2 };

void source_title(const struct ui *ui, struct buffer *out)
{
    const struct annotation *annotation = ui->source->annotation;
    if (!annotation || !annotation->block)
        return;
    buffer_add(out, annotation->path);
    if (annotation->file_count > 1)
        buffer_format(out, " (file %td of %zu)", annotation->block - annotation->listing.blocks.items + 1,
                      annotation->file_count);
    if (annotation->source.diff && !source_same_text(annotation->source.diff->base, annotation->source.file))
        buffer_add(out, " (+ added, - deleted, ! changed)");
}

static bool shows_leads(const struct annotation *annotation)
{
    return annotation->lines.count && annotation->lines.items->is_heading;
}

static void draw_banners(const struct source_state *state, struct area *area)
{
    const struct annotation *annotation = state->annotation;
    const struct listed_block *block = annotation->block;
    const bool has_leads = shows_leads(annotation);
    const uint32_t node = has_leads && !state->scope.name && !(state->scope.file && *state->scope.file)
                              ? result_find(annotation->result, &state->scope)
                              : NONE;
    struct buffer text = {0};
    if (state->scope.name)
        add_short_name(&text, state->scope.name);
    else if (node != NONE)
        buffer_add(&text, result_node(annotation->result, node)->label);
    else
        buffer_add(&text, path_base(block->routine->file));
    source_draw_totals(area, annotation->result, buffer_text(&text),
                       has_leads ? &annotation->listing.figures : &block->figures, &state->scope);
    if (listed_block_overlaps(block) && !has_leads)
        source_draw_banner(area, STYLE_DIM,
                           state->scope.name ? "↻ Lines add up to more: recursion puts one sample on several."
                                             : "Lines add up to more: one sample can pass through several.");
    buffer_cut(&text, 0);
    if (annotation->source.file)
        buffer_add(&text, buffer_text(&annotation->source.warning));
    else
        source_add_remedy(&text, annotation);
    if (!annotation->source.file && !annotation->source.stale && block->lining.has_moved)
        buffer_join(&text, " ", buffer_text(&annotation->source.warning));
    source_draw_banner(area, annotation->source.file || annotation->source.stale ? STYLE_WARNING : STYLE_DIM,
                       buffer_text(&text));
    buffer_free(&text);
}

static void draw_callee(struct pen *pen, const struct listed_call *call, struct name_look look,
                        const char *after)
{
    look.reserve = pen_measure(pen, after);
    draw_name(pen, call->callee->name, look);
    pen_write(pen, STYLE_DIM, after);
}

static void draw_margin(struct pen *pen, const struct annotated_line *line)
{
    const bool is_former = line->is_old_text && line->change == LINE_CHANGED;
    if (line->number > 0)
        pen_format(pen, line->is_own ? STYLE_PLAIN : STYLE_DIM, "%*" PRId32, NUMBER_WIDTH, line->number);
    else
        pen_right(pen, STYLE_DIM, NUMBER_WIDTH, is_former ? "was" : line->is_old_text ? "" : "?");
    pen_format(pen, STYLE_WARNING, "%c ", is_former ? ' ' : line_change_mark(line->change));
}

static void draw_line(struct pen *pen, const struct ui *ui, size_t index)
{
    const struct source_state *state = ui->source;
    const struct annotation *annotation = state->annotation;
    const struct annotated_line *line = &annotation->lines.items[index];
    const struct source_file *file = annotation->source.file;
    if (line->lead || line->is_heading) {
        source_draw_lead(pen, ui, line);
        return;
    }
    source_draw_figures(pen, annotation->result, line->listed ? &line->listed->figures : NULL,
                        line->is_own ? &annotation->listing.figures : NULL);
    draw_margin(pen, line);
    if (line->is_old_text) {
        pen->hidden = state->list.shift;
        source_draw_old_code(pen, annotation->source.diff->base, line->base_number, ui->search);
    } else if (source_has_line(file, line->number)) {
        pen->hidden = state->list.shift;
        source_draw_code(pen, file, line->number, false, ui->search);
    } else if (line->listed && line->listed->call_count && index != state->list.cursor) {
        const size_t others = line->listed->call_count - 1;
        struct buffer more = {0};
        if (others)
            buffer_format(&more, " and %s more", unit_grouped((int64_t)others).text);
        pen_write(pen, STYLE_DIM, "calls ");
        draw_callee(pen, &annotation->listing.calls.items[line->listed->first_call],
                    (struct name_look){STYLE_PLAIN, ui->search, state->list.shift}, buffer_text(&more));
        buffer_free(&more);
    }
}

static void draw_place(struct pen *pen, const struct source_state *state, size_t index)
{
    const struct source_lookup *lookup = &state->annotation->source.lookup;
    if (index == 0) {
        pen_write(pen, STYLE_DIM,
                  lookup->verdict == SOURCE_AMBIGUOUS ? "These fit equally well:" : "Looked for it at:");
        return;
    }
    pen_write(pen, STYLE_DIM, "  ");
    pen->hidden = state->list.shift ? state->list.shift - SIDEWAYS_STEP : 0;
    if (state->list.shift)
        pen_write(pen, STYLE_DIM, lookup->places.items[index - 1]);
    else
        draw_tail(pen, STYLE_DIM, lookup->places.items[index - 1], pen_room(pen));
}

static void draw_calls(const struct ui *ui, struct area area, int first_row)
{
    const struct source_state *state = ui->source;
    const struct annotation *annotation = state->annotation;
    for (int i = 0; i < state->calls_shown; i++) {
        const size_t index = state->first_call_shown + (size_t)i;
        const struct listed_call *call = source_cursor_call(state, index);
        const size_t unseen =
            i + 1 == state->calls_shown ? source_cursor_line(state)->listed->call_count - index - 1 : 0;
        struct pen pen = begin_row(area, first_row + i, state->call == index + 1);
        source_draw_figures(&pen, annotation->result, &call->figures, NULL);
        pen_format(&pen, STYLE_DIM, "%*s  └ ", NUMBER_WIDTH, "");
        struct buffer more = {0};
        if (unseen)
            buffer_format(&more, "  ↓ %s more", unit_grouped((int64_t)unseen).text);
        draw_callee(&pen, call, (struct name_look){STYLE_KEY, "", state->list.shift}, buffer_text(&more));
        buffer_free(&more);
        if (state->call == index + 1)
            end_cursor_row(area, first_row + i, ui->at.pane == PANE_SOURCE);
    }
}

/* Shows the function from its start, if the cursor's line then still fits. */
static void frame_function(struct source_state *state, int height)
{
    const struct annotation *annotation = state->annotation;
    size_t first = 0;
    while (!shows_leads(annotation) && first < state->list.cursor && !annotation->lines.items[first].is_own &&
           (!state->scope.name || annotation->lines.items[first].number != annotation->source.start_line))
        first++;
    first = first > LINES_ABOVE_START ? first - LINES_ABOVE_START : 0;
    const bool fits = state->list.cursor - first + LINES_ABOVE_START < (size_t)height;
    state->list.first =
        fits ? first
             : state->list.cursor - (state->list.cursor > (size_t)height / 2 ? (size_t)height / 2 : 0);
    state->needs_framing = false;
}

static void frame(struct source_state *state, int height)
{
    const size_t calls = source_cursor_call_count(state), room = (size_t)height / 2;
    const size_t shown = calls < room ? calls : room;
    state->calls_shown = (int)shown;
    state->first_call_shown = state->call > shown ? state->call - shown : 0;
    if (state->needs_framing)
        frame_function(state, height - state->calls_shown);
    list_frame(&state->list, height - state->calls_shown);
}

void source_draw(struct ui *ui, struct area area)
{
    struct source_state *state = ui->source;
    const struct annotation *annotation = state->annotation;
    if (annotation && !annotation->block)
        draw_notice(area, "The selection has no samples in this metric. Press m for the next.");
    if (!annotation || !annotation->block)
        return;
    const int top = area.top;
    draw_banners(state, &area);
    struct pen heading = source_draw_heading(&area, annotation->result);
    pen_right(&heading, STYLE_DIM, NUMBER_WIDTH, shows_leads(annotation) ? "" : "line");
    state->rows_above = area.top - top;
    frame(state, area.height);

    int row = 0;
    for (size_t index = state->list.first; index < state->list.count && row < area.height; index++, row++) {
        const bool is_cursor = index == state->list.cursor;
        struct pen pen = begin_row(area, row, is_cursor && !state->call);
        if (index < annotation->lines.count)
            draw_line(&pen, ui, index);
        else
            draw_place(&pen, state, index - annotation->lines.count);
        if (is_cursor) {
            end_cursor_row(area, row, ui->at.pane == PANE_SOURCE && !state->call);
            draw_calls(ui, area, row + 1);
            row += state->calls_shown;
        }
    }
}
