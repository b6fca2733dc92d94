/* The source pane's behaviour while it shows assembly. */
#include <inttypes.h>

#include "ptui/base/path.h"
#include "ptui/base/text.h"
#include "view.h"

struct assembly_job {
    struct session_job base;
    struct result *result;
    struct listing_scope scope;
    struct assembly *assembly;
};

const struct assembly_row *assembly_cursor_row(const struct assembly_state *state)
{
    return state->assembly && state->list.cursor < state->assembly->rows.count
               ? &state->assembly->rows.items[state->list.cursor]
               : NULL;
}

void assembly_record_position(struct ui *ui)
{
    const struct assembly_row *row = assembly_cursor_row(&ui->source->code);
    if (row) {
        ui->at.source_file = ui_keep(ui, row->instruction->own.file);
        ui->at.source_line = row->instruction->own.line;
        ui->at.instruction = row->instruction->address;
    }
}

static bool is_at_position(const struct ui *ui, const struct instruction *instruction)
{
    return ui->at.source_file && instruction->address == ui->at.instruction &&
           instruction->own.line == ui->at.source_line;
}

/* Lower is better: the very instruction, then its line, then the next line that has code. */
static int64_t distance_from_position(const struct ui *ui, const struct assembly_row *row)
{
    const struct instruction *instruction = row->instruction;
    const struct node *node = result_node(ui->result, ui->selected_node);
    const int64_t line = ui->at.source_file ? ui->at.source_line : node->line;
    if (is_at_position(ui, instruction) ||
        (!ui->at.source_file && node->address &&
         node->address - row->part->bias - instruction->address < instruction->size))
        return -1;
    if (line <= 0 || instruction->own.line < line ||
        (ui->at.source_file && !path_shared_suffix(ui->at.source_file, instruction->own.file)))
        return INT64_MAX;
    return instruction->own.line - line;
}

static bool is_heavier(const struct instruction *a, const struct instruction *b)
{
    return a->figures && (!b->figures || figures_order_by_cum(a->figures, b->figures) < 0);
}

static void go_to_position(struct ui *ui)
{
    struct assembly_state *state = &ui->source->code;
    const struct assembly_row *rows = state->assembly->rows.items, *best = NULL;
    int64_t nearest = INT64_MAX;
    for (size_t i = 0; i < state->assembly->rows.count; i++) {
        const int64_t distance = distance_from_position(ui, &rows[i]);
        if (rows[i].kind == ROW_INSTRUCTION &&
            (!best || distance < nearest ||
             (distance == nearest && is_heavier(rows[i].instruction, best->instruction)))) {
            best = &rows[i];
            nearest = distance;
        }
    }
    if (best)
        list_jump(&state->list, (size_t)(best - rows));
}

static void run_job(struct job *plain)
{
    struct assembly_job *job = (struct assembly_job *)plain;
    job->assembly = session_disassemble(job->base.session, job->result, &job->scope, &plain->task);
}

void assembly_show(struct ui *ui, struct assembly **assembly, const struct place *scope)
{
    struct assembly_state *state = &ui->source->code;
    const bool stays = source_keeps_place(ui, &state->shown, scope) && state->assembly &&
                       state->assembly->result != (*assembly)->result && !state->needs_framing;
    /* A position that names only a line would let the new figures move the cursor within it. */
    if (stays && (source_is_at_hottest(ui) || ui->at.source_file))
        assembly_record_position(ui);
    SWAP(struct assembly *, state->assembly, *assembly);
    state->asked = state->assembly->result;
    state->scope = *scope;
    state->list.count = state->assembly->rows.count;
    if (stays && assembly_cursor_row(state))
        return;
    state->list.cursor = 0;
    state->needs_framing = true;
}

static void apply_job(struct session_job *base)
{
    struct assembly_job *job = (struct assembly_job *)base;
    assembly_show(ui_of(base), &job->assembly, &job->scope.place);
}

static void release_job(struct session_job *base)
{
    struct assembly_job *job = (struct assembly_job *)base;
    assembly_free(job->assembly);
    result_release(job->result);
}

void assembly_refresh(struct ui *ui)
{
    struct assembly_state *state = &ui->source->code;
    const struct place scope = source_scope(ui);
    if (state->asked == ui->result && place_equal(&scope, &state->scope)) {
        const struct assembly_row *row = assembly_cursor_row(state);
        if (row && !ui->pane_jobs[PANE_SOURCE] &&
            (state->needs_framing || !is_at_position(ui, row->instruction)))
            go_to_position(ui);
        return;
    }
    struct assembly_job *job = memory_zeroed(1, sizeof *job);
    job->base = (struct session_job){.job.run = run_job, .apply = apply_job, .release = release_job};
    state->asked = job->result = result_retain(ui->result);
    state->scope = job->scope.place = scope;
    job->scope.one_file = result_summary(ui->result)->query.granularity != BY_FUNCTION;
    session_submit(ui->session, &ui->pane_jobs[PANE_SOURCE], &job->base);
}

static bool is_hot(const void *context, size_t row)
{
    const struct assembly *assembly = context;
    return assembly_is_hot(&assembly->rows.items[row]);
}

static bool is_sampled(const void *context, size_t index)
{
    const struct assembly_row *row = &((const struct assembly *)context)->rows.items[index];
    return row->kind == ROW_INSTRUCTION && row->instruction->figures;
}

/* Returns the row of top that has this name, or NULL. */
static const struct routine *routine_named(const struct ui *ui, const char *name)
{
    const uint32_t node = name && *name ? result_find(ui->result, &(struct place){.name = name}) : NONE;
    const struct routine *routine =
        node == NONE ? NULL : result_routine(ui->result, result_node(ui->result, node)->routine);
    return routine && text_equal(routine->name, name) ? routine : NULL;
}

static void follow(struct ui *ui)
{
    struct assembly_state *state = &ui->source->code;
    const struct assembly_row *row = assembly_cursor_row(state);
    const struct instruction *instruction = row->instruction;
    const bool leads_on = row->kind == ROW_INSTRUCTION && (instruction->is_jump || instruction->is_call);
    const bool is_inlined = instruction->is_inlined && row->kind >= ROW_INLINED;
    const uint32_t target = leads_on ? assembly_target_row(state->assembly, row) : NONE;
    const char *name = leads_on     ? instruction->target_name
                       : is_inlined ? instruction->innermost.function
                                    : NULL;
    const struct routine *callee =
        leads_on && instruction->callee ? instruction->callee : routine_named(ui, name);
    assembly_record_position(ui);
    if (target != NONE) {
        ui_remember(ui);
        list_jump(&state->list, target);
    } else if (callee) {
        source_enter_routine(ui, callee);
        return;
    } else if (leads_on && instruction->is_jump && row->part->is_host) {
        ui_say(ui, "This leaves the inlined copy. Open the caller's assembly to follow it.");
    } else if (name) {
        ui_say(ui, "No sample shows this leading to %s, so there is nothing to open.", name);
    } else if (!leads_on) {
        ui_say(ui, "Enter follows a jump, a call or inlined code, and this is none of them.");
    } else if (instruction->has_target) {
        ui_say(ui, "No sample was taken near %" PRIx64 ", so it is not listed.", instruction->target);
    } else {
        ui_say(ui, "Where this leads is decided as the program runs, and no sample shows it.");
    }
    assembly_record_position(ui);
}

static void edit(struct ui *ui, const struct assembly_row *row)
{
    const struct instruction *instruction = row->instruction;
    const struct code_origin *origin = row->kind >= ROW_INLINED && instruction->innermost.source
                                           ? &instruction->innermost
                                           : &instruction->own;
    if (origin->source)
        ui->request = (struct request){REQUEST_EDIT, ui_keep(ui, origin->source->path), origin->line};
    else
        ui_warn(ui, origin->line ? "There is no file to edit. Press L to say where the source is."
                                 : "The binary has no source line for this. Build it with -g.");
}

void assembly_act(struct ui *ui, enum action action)
{
    struct assembly_state *state = &ui->source->code;
    const struct assembly_row *row = assembly_cursor_row(state);
    const enum search_step step = action == ACTION_NEXT_HOT ? SEARCH_NEXT : SEARCH_PREVIOUS;
    if (!row || ui->pane_jobs[PANE_SOURCE])
        return;
    if (action == ACTION_ENTER) {
        follow(ui);
        return;
    }
    if (action == ACTION_EDIT)
        edit(ui, row);
    else if (action != ACTION_NEXT_HOT && action != ACTION_PREVIOUS_HOT)
        list_move(&state->list, action);
    else if (!list_search(&state->list, step, is_hot, state->assembly))
        list_search(&state->list, step, is_sampled, state->assembly);
    assembly_record_position(ui);
}

void assembly_click(struct ui *ui, int row)
{
    struct assembly_state *state = &ui->source->code;
    const size_t before = state->list.cursor;
    if (!list_click(&state->list, row - state->rows_above))
        return;
    assembly_record_position(ui);
    if (state->list.cursor == before)
        follow(ui);
}

static bool row_matches(const void *context, size_t index)
{
    const struct ui *ui = context;
    const struct assembly_row *row = &ui->source->code.assembly->rows.items[index];
    const struct instruction *instruction = row->instruction;
    const struct code_origin *origin = row->kind == ROW_INLINED ? &instruction->innermost : &instruction->own;
    struct buffer text = {0};
    if (row->kind == ROW_INSTRUCTION) {
        struct instruction shown = *instruction;
        shown.target_name = assembly_jumps_within(row) ? NULL : shown.target_name;
        buffer_format(&text, "%" PRIx64 " ", instruction->address);
        instruction_describe(&text, &shown);
        buffer_join(&text, " ",
                    instruction->callee && !instruction->target_name ? instruction->callee->name : "");
    } else if (row->kind == ROW_PART) {
        buffer_add(&text, row->part->symbol);
    } else if (row->kind != ROW_GAP) {
        buffer_format(&text, "%s %s", row->kind == ROW_INLINED ? origin->function : "",
                      origin->source ? source_line(origin->source, origin->line) : "");
    }
    const bool found = text_search(buffer_text(&text), ui->search) != NULL;
    buffer_free(&text);
    return found;
}

void assembly_search(struct ui *ui, enum search_step step)
{
    ui_report_search(ui, list_search(&ui->source->code.list, step, row_matches, ui));
    assembly_record_position(ui);
}
