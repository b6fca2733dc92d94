#include <inttypes.h>

#include "explain.h"
#include "ptui/base/path.h"
#include "ptui/base/text.h"
#include "source_view.h"
#include "widgets.h"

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
}

static void draw_banners(const struct source_state *state, struct area *area)
{
    const struct annotation *annotation = state->annotation;
    const struct listed_block *block = annotation->block;
    const enum source_verdict verdict = annotation->source.lookup.verdict;
    struct buffer text = {0};
    if (state->scope.name)
        add_short_name(&text, state->scope.name);
    else
        buffer_add(&text, path_base(block->routine->file));
    source_draw_totals(area, annotation->analysis, buffer_text(&text), &block->figures, &state->scope);
    if (listed_block_overlaps(block))
        source_draw_banner(area, STYLE_DIM,
                           state->scope.name ? "↻ Lines add up to more: recursion puts one sample on several."
                                             : "Lines add up to more: one sample can pass through several.");
    if (!routine_names_file(block->routine))
        source_draw_banner(area, STYLE_WARNING, "The profile names no source file for this code.");
    else if (verdict == SOURCE_MISSING)
        source_draw_banner(area, STYLE_WARNING, "Source not found. Press L to give its directory.");
    else if (verdict == SOURCE_AMBIGUOUS)
        source_draw_banner(area, STYLE_WARNING,
                           "Several files could be the source. Press L to give the right directory.");
    else
        source_draw_banner(area, STYLE_WARNING, buffer_text(&annotation->source.doubt));
    buffer_free(&text);
}

static void draw_line(struct pen *pen, const struct ui *ui, size_t index)
{
    const struct source_state *state = ui->source;
    const struct annotation *annotation = state->annotation;
    const struct annotated_line *line = &annotation->lines.items[index];
    const struct source_file *file = annotation->source.lookup.file;
    source_draw_figures(pen, annotation->analysis, line->listed ? &line->listed->figures : NULL,
                        line->is_own ? &annotation->listing.figures : NULL);
    if (line->number > 0)
        pen_format(pen, line->is_own ? STYLE_PLAIN : STYLE_DIM, "%*" PRId32 "  ", NUMBER_WIDTH, line->number);
    else
        pen_format(pen, STYLE_DIM, "%*s  ", NUMBER_WIDTH, "?");
    if (source_has_line(file, line->number)) {
        pen->hidden = state->list.shift;
        source_draw_code(pen, file, line->number, false, ui->search);
    } else if (line->listed && line->listed->call_count && index != state->list.cursor) {
        const size_t others = line->listed->call_count - 1;
        pen_write(pen, STYLE_DIM, "calls ");
        draw_name(pen, annotation->listing.calls.items[line->listed->first_call].callee->name,
                  (struct name_look){STYLE_PLAIN, ui->search, state->list.shift,
                                     others ? (int)strlen(" and 99 more") : 0});
        if (others)
            pen_format(pen, STYLE_DIM, " and %zu more", others);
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
    pen->hidden = state->list.shift;
    pen_write(pen, STYLE_DIM, lookup->places.items[index - 1]);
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
        source_draw_figures(&pen, annotation->analysis, &call->figures, NULL);
        pen_format(&pen, STYLE_DIM, "%*s  └ ", NUMBER_WIDTH, "");
        draw_name(&pen, call->callee->name,
                  (struct name_look){STYLE_KEY, "", state->list.shift,
                                     unseen ? (int)strlen("  ↓ 99 more") - 2 : 0});
        if (unseen)
            pen_format(&pen, STYLE_DIM, "  ↓ %zu more", unseen);
        if (state->call == index + 1)
            end_cursor_row(area, first_row + i, ui->at.pane == PANE_SOURCE);
    }
}

/* Shows the function from its start, if the cursor's line then still fits. */
static void frame_function(struct source_state *state, int height)
{
    const struct annotation *annotation = state->annotation;
    size_t first = 0;
    while (first < state->list.cursor && !annotation->lines.items[first].is_own &&
           (!state->scope.name ||
            annotation->lines.items[first].number != annotation->block->routine->start_line))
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
    const struct annotated_line *line = source_cursor_line(state);
    const size_t calls = line && line->listed ? line->listed->call_count : 0, room = (size_t)height / 2;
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
    struct pen heading = source_draw_heading(&area, annotation->analysis);
    pen_right(&heading, STYLE_DIM, NUMBER_WIDTH, "line");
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

/* A sample lands on the instruction that waits, which may be on a line that looks cheap. */
static const char *why_hot(const struct annotation *annotation, const struct annotated_line *line)
{
    const struct summary *summary = analysis_summary(annotation->analysis);
    const struct figures *figures = &line->listed->figures;
    const struct source_file *file = annotation->source.lookup.file;
    if (summary->meaning != MEANS_CPU || summary->comparing || summary->query.mean ||
        annotation->source.stale || figures->flat <= figures_below(figures) ||
        (summary->query.mine && line->listed->call_count) || !source_has_line(file, line->number))
        return NULL;
    const char *text = source_line(file, line->number);
    text += strspn(text, " \t");
    if (text_among("for while loop", text, strcspn(text, " ({")))
        return " A loop's head runs every lap, and takes the samples of waits for memory or for a call to "
               "return.";
    if (line->number == annotation->block->routine->start_line)
        return " A function's first line takes the cost of entering it, so it is called very often.";
    return *text == '}' ? " A closing brace takes the cost of returning, or of going round a loop." : NULL;
}

void source_explain(const struct ui *ui, struct buffer *out)
{
    const struct source_state *state = ui->source;
    const struct annotated_line *line = source_cursor_line(state);
    if (!line)
        return;
    const struct annotation *annotation = state->annotation;
    const struct listed_call *call = state->call ? source_cursor_call(state, state->call - 1) : NULL;
    if (call && analysis_summary(annotation->analysis)->comparing) {
        explain_figures(out, annotation->analysis, "This call", &call->figures);
        return;
    }
    if (call && call->callee->is_cause) {
        buffer_format(out, "%s of this line's flat is %s, done for it by code that is not yours.",
                      shown_figure(annotation->analysis, call->figures.flat).text, call->callee->name);
        return;
    }
    if (call) {
        buffer_format(out, "%s of this line's %s is in its calls to ",
                      shown_figure(annotation->analysis, call->figures.cum).text,
                      shown_figure(annotation->analysis, line->listed->figures.cum).text);
        add_short_name(out, call->callee->name);
        buffer_add(out, ". Enter goes there.");
        return;
    }
    if (!line->listed && annotation->source.lacks_calls) {
        buffer_format(out,
                      "Line %" PRId32 " has no figures, but may have a part in those of the row marked ?.",
                      line->number);
        return;
    }
    if (!line->listed) {
        buffer_format(out, "No sample passed through line %" PRId32 ". ] goes to the next hot line.",
                      line->number);
        return;
    }
    struct buffer subject = {0};
    if (line->number > 0)
        buffer_format(&subject, "Line %" PRId32, line->number);
    else
        buffer_add(&subject, "Code without a line number");
    if (!line->is_own) {
        buffer_add(&subject, ", in ");
        add_short_name(&subject, annotation->listing.blocks.items[line->listed->block].routine->name);
        buffer_add(&subject, ",");
    }
    const struct figures *figures = &line->listed->figures;
    const char *reason = why_hot(annotation, line);
    if (reason)
        buffer_format(out, "%s has %s flat.", subject.bytes,
                      analysis_in_words(annotation->analysis, figures->flat).text);
    else
        explain_figures(out, annotation->analysis, subject.bytes, figures);
    explain_samples(out, annotation->analysis,
                    reason ? &(struct figures){.samples.cum = figures->samples.flat} : figures);
    buffer_add(out, reason ? reason : "");
    buffer_free(&subject);
}
