#include <inttypes.h>

#include "ptui/base/path.h"
#include "ui/widgets/widgets.h"
#include "view.h"

enum { MNEMONIC_WIDTH = 7, LEAST_ADDRESS_WIDTH = 5 };

struct drawing {
    const struct ui *ui;
    const struct assembly *assembly;
    int address_width, shift;
    size_t cursor, target; /* rows; equal unless the cursor is on a jump that can be followed */
};

void assembly_title(const struct ui *ui, struct buffer *out)
{
    const struct assembly_row *row = assembly_cursor_row(&ui->source->code);
    buffer_add(out, "assembly");
    if (row)
        buffer_format(out, " of %s", path_base(row->part->binary));
}

static void draw_banners(const struct source_state *pane, struct area *area)
{
    const struct assembly_state *state = &pane->code;
    const struct assembly_row *row = assembly_cursor_row(state);
    const struct result *result = state->assembly->result;
    const struct assembled_function *function = row->function;
    const struct code_origin *origin = &row->part->instructions.items->own;
    struct buffer text = {0};
    add_short_name(&text, function->routine->short_name);
    source_draw_totals(area, result, text.bytes, &function->figures, &state->scope);
    buffer_cut(&text, 0);
    if (function->overlaps)
        source_draw_banner(area, STYLE_DIM,
                           "↻ Cums add up to more: recursion puts one sample on several instructions.");
    if (function->trouble)
        buffer_format(&text, "%s is not shown. %s", shown_figure(result, function->unplaced.cum).text,
                      function->trouble);
    else if (pane->falls_back && place_equal(&pane->scope, &state->scope))
        source_add_remedy(&text, pane->annotation);
    else if (function->warning)
        buffer_add(&text, function->warning);
    else if (origin->line && !origin->source)
        buffer_add(&text, "Source not found. Press L to give its directory.");
    source_draw_banner(area, STYLE_WARNING, buffer_text(&text));
    buffer_free(&text);
}

/* A line in the margin leads from the jump under the cursor to its target. */
static void draw_margin(struct pen *pen, const struct drawing *drawing, size_t index)
{
    const size_t top = drawing->cursor < drawing->target ? drawing->cursor : drawing->target,
                 bottom = drawing->cursor + drawing->target - top;
    if (top == bottom || index < top || index > bottom) {
        pen_write(pen, STYLE_PLAIN, "   ");
        return;
    }
    pen_put(pen, STYLE_PLAIN, ' ');
    pen_put(pen, STYLE_KEY, index == top ? U'┌' : index == bottom ? U'└' : U'│');
    pen_put(pen, STYLE_KEY, index == drawing->target ? U'→' : index == drawing->cursor ? U'─' : ' ');
}

static void draw_target(struct pen *pen, const struct drawing *drawing, const struct assembly_row *row)
{
    const struct instruction *instruction = row->instruction;
    const struct name_look look = {STYLE_KEY, drawing->ui->search, drawing->shift > 0};
    if (assembly_jumps_within(row)) {
        pen_format(pen, STYLE_KEY, "%s %" PRIx64, instruction->target > instruction->address ? "↓" : "↑",
                   instruction->target);
    } else if (instruction->target_name) {
        draw_name(pen, instruction->target_name, look);
    } else if (instruction->has_target) {
        pen_format(pen, STYLE_KEY, "%" PRIx64 " ", instruction->target);
    }
    if (instruction->callee && !instruction->target_name) {
        pen_write(pen, STYLE_DIM, "→ ");
        draw_name(pen, instruction->callee->name, look);
    }
}

static void draw_instruction(struct pen *pen, const struct drawing *drawing, const struct assembly_row *row)
{
    const struct instruction *instruction = row->instruction;
    const char *search = drawing->ui->search;
    struct buffer text = {0};
    buffer_format(&text, "%*" PRIx64 "  ", drawing->address_width, instruction->address);
    draw_searched(pen, STYLE_DIM, text.bytes, search);
    pen_write(pen, STYLE_DIM, instruction->is_inlined ? "│ " : "");
    pen->hidden = drawing->shift;
    buffer_cut(&text, 0);
    buffer_format(&text, "%-*s %s%s", MNEMONIC_WIDTH, instruction->mnemonic, instruction->operands,
                  *instruction->operands ? " " : "");
    draw_searched(pen, instruction->is_known ? STYLE_PLAIN : STYLE_DIM, text.bytes, search);
    draw_target(pen, drawing, row);
    buffer_free(&text);
}

static void draw_origin(struct pen *pen, const struct drawing *drawing, const struct assembly_row *row)
{
    const bool is_inlined = row->kind == ROW_INLINED;
    const struct code_origin *origin = is_inlined ? &row->instruction->innermost : &row->instruction->own;
    struct buffer name = {0};
    if (is_inlined) {
        pen_format(pen, STYLE_DIM, "%*s  ┌ ", drawing->address_width, "");
        add_short_name(&name, origin->function);
    }
    pen->hidden = drawing->shift;
    if (is_inlined) {
        pen_write(pen, STYLE_DIM, "inlined ");
        draw_searched(pen, STYLE_TYPE, buffer_text(&name), drawing->ui->search);
        pen_put(pen, STYLE_DIM, ' ');
    }
    if (!origin->line)
        pen_write(pen, STYLE_DIM, "(no line)");
    else if (origin->source && !is_inlined && path_shared_suffix(origin->file, row->function->routine->file))
        pen_format(pen, STYLE_STRONG, "%" PRId32 ": ", origin->line);
    else
        pen_format(pen, is_inlined ? STYLE_DIM : STYLE_STRONG, "%s:%" PRId32 " ", path_base(origin->file),
                   origin->line);
    if (origin->source)
        source_draw_code(pen, origin->source, origin->line, true, drawing->ui->search);
    buffer_free(&name);
}

static void draw_row(struct pen *pen, const struct drawing *drawing, size_t index)
{
    const struct assembly_row *row = &drawing->assembly->rows.items[index];
    const bool has_siblings = row->function->parts.count > 1 || drawing->assembly->functions.count > 1;
    const struct figures *figures = row->kind == ROW_INSTRUCTION            ? row->instruction->figures
                                    : row->kind == ROW_PART && has_siblings ? &row->part->figures
                                                                            : NULL;
    source_draw_figures(pen, drawing->assembly->result, figures,
                        row->kind == ROW_INSTRUCTION ? &row->function->figures : NULL);
    draw_margin(pen, drawing, index);
    if (row->kind == ROW_INSTRUCTION) {
        draw_instruction(pen, drawing, row);
    } else if (row->kind == ROW_GAP) {
        pen_format(pen, STYLE_DIM, "%*s…", drawing->address_width - 1, "");
    } else if (row->kind == ROW_PART) {
        pen_write(pen, STYLE_DIM, row->part->is_host ? "── inlined into " : "── ");
        pen->hidden = drawing->shift;
        draw_searched(pen, STYLE_STRONG, *row->part->symbol ? row->part->symbol : "code without a name",
                      drawing->ui->search);
        pen_put(pen, STYLE_DIM, ' ');
        pen_repeat(pen, STYLE_DIM, U'─', pen_room(pen));
    } else {
        draw_origin(pen, drawing, row);
    }
}

static int address_width_of(const struct code_part *part)
{
    const int digits = snprintf(NULL, 0, "%" PRIx64, vec_last(&part->instructions).address);
    return digits < LEAST_ADDRESS_WIDTH ? LEAST_ADDRESS_WIDTH : digits + 1;
}

void assembly_draw(struct ui *ui, struct area area)
{
    struct assembly_state *state = &ui->source->code;
    const struct assembly *assembly = state->assembly;
    const struct assembly_row *cursor = assembly_cursor_row(state);
    if (!assembly)
        return;
    if (!cursor) {
        draw_notice(area, assembly->functions.count ? assembly->functions.items->trouble
                                                    : "The selection has no sampled code in this metric.");
        return;
    }
    const int top = area.top;
    draw_banners(ui->source, &area);
    source_draw_heading(&area, assembly->result);
    state->rows_above = area.top - top;
    struct list *list = &state->list;
    if (state->needs_framing)
        list->first = list->cursor > (size_t)area.height * 2 / 3 ? list->cursor - (size_t)area.height / 2 : 0;
    state->needs_framing = false;
    list_frame(list, area.height);

    const uint32_t target = cursor->kind == ROW_INSTRUCTION && cursor->instruction->is_jump
                                ? assembly_target_row(assembly, cursor)
                                : NONE;
    const struct drawing drawing = {ui,          assembly,     address_width_of(cursor->part),
                                    list->shift, list->cursor, target == NONE ? list->cursor : target};
    for (int row = 0; row < area.height && list->first + (size_t)row < list->count; row++) {
        const size_t index = list->first + (size_t)row;
        struct pen pen = begin_row(area, row, index == list->cursor);
        draw_row(&pen, &drawing, index);
        if (index == list->cursor)
            end_cursor_row(area, row, ui->at.pane == PANE_SOURCE);
    }
}
