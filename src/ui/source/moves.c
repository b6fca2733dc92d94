/* The source pane's behaviour while it shows lines. */
#include "ptui/base/text.h"
#include "view.h"

struct source_job {
    struct session_job base;
    struct result *result;
    struct place scope;
    const char *file;
    struct annotation *annotation;
    bool may_fall_back;
    struct assembly *assembly; /* if it does */
};

const struct annotated_line *source_cursor_line(const struct source_state *state)
{
    const struct annotation *annotation = state->annotation;
    return annotation && state->list.cursor < annotation->lines.count
               ? &annotation->lines.items[state->list.cursor]
               : NULL;
}

size_t source_cursor_call_count(const struct source_state *state)
{
    const struct annotated_line *line = source_cursor_line(state);
    return line && line->listed ? line->listed->call_count : 0;
}

const struct listed_call *source_cursor_call(const struct source_state *state, size_t index)
{
    if (index >= source_cursor_call_count(state))
        return NULL;
    return &state->annotation->listing.calls.items[source_cursor_line(state)->listed->first_call + index];
}

static void run_job(struct job *plain)
{
    struct source_job *job = (struct source_job *)plain;
    job->annotation =
        annotation_create(job->result, job->base.session->finder, &job->scope, job->file, &plain->task);
    const struct annotation *annotation = job->annotation;
    if (!job->may_fall_back || !annotation->block || annotation->source.file || annotation->leads_to_source ||
        task_cancelled(&plain->task))
        return;
    const struct listing_scope scope = {
        .place = job->scope, .one_file = result_summary(job->result)->query.granularity != BY_FUNCTION};
    job->assembly = session_disassemble(job->base.session, job->result, &scope, &plain->task);
}

static void apply_job(struct session_job *base)
{
    struct source_job *job = (struct source_job *)base;
    struct source_state *state = ui_of(base)->source;
    const struct annotation *old = state->annotation, *fresh = job->annotation;
    const bool stays = source_keeps_place(ui_of(base), &state->shown, &job->scope) && old && old->block &&
                       fresh->block && old->result != fresh->result &&
                       text_equal(old->block->routine->file, fresh->block->routine->file);
    if (stays && source_is_at_hottest(ui_of(base)))
        source_record_position(ui_of(base));
    SWAP(struct annotation *, state->annotation, job->annotation);
    state->falls_back = job->assembly && job->assembly->rows.count;
    if (state->falls_back)
        assembly_show(ui_of(base), &job->assembly, &job->scope);
    const struct source_lookup *lookup = &state->annotation->source.lookup;
    state->list.count =
        state->annotation->lines.count +
        (state->annotation->source.file || !lookup->places.count ? 0 : lookup->places.count + 1);
    if (stays && source_cursor_line(state)) {
        state->call = state->call <= source_cursor_call_count(state) ? state->call : 0;
        return;
    }
    state->list.cursor = state->annotation->hottest;
    state->call = 0;
    state->needs_framing = true;
}

static void release_job(struct session_job *base)
{
    struct source_job *job = (struct source_job *)base;
    annotation_free(job->annotation);
    assembly_free(job->assembly);
    result_release(job->result);
}

static void follow_position(struct ui *ui)
{
    struct source_state *state = ui->source;
    const struct annotation *annotation = state->annotation;
    const struct annotated_line *line = source_cursor_line(state);
    int32_t wanted = result_node(ui->result, ui->selected_node)->line;
    if (!line || !annotation->block)
        return;
    if (text_equal(ui->at.source_file, annotation->block->routine->file))
        wanted = ui->at.source_line;
    else if (!wanted || annotation->lines.items[annotation->hottest].lead)
        wanted = annotation->lines.items[annotation->hottest].number;
    for (size_t i = 0; i < annotation->lines.count && line->number != wanted; i++) {
        if (annotation->lines.items[i].number == wanted) {
            list_jump(&state->list, i);
            state->call = 0;
        }
    }
}

void source_refresh(struct ui *ui)
{
    struct source_state *state = ui->source;
    const struct place scope = source_scope(ui);
    const struct listed_block *open = state->annotation ? state->annotation->block : NULL;
    const bool same_file = !ui->at.source_file || ui->at.source_file == state->asked_file ||
                           (open && text_equal(ui->at.source_file, open->routine->file));
    if (state->asked == ui->result && place_equal(&scope, &state->scope) && same_file) {
        if (!ui->pane_jobs[PANE_SOURCE])
            follow_position(ui);
        return;
    }
    struct source_job *job = memory_zeroed(1, sizeof *job);
    job->base = (struct session_job){.job.run = run_job, .apply = apply_job, .release = release_job};
    /* Whoever has left the assembly for the lines stays there. */
    job->may_fall_back =
        scope.name && (state->falls_back || !state->asked || !place_equal(&scope, &state->scope));
    state->asked = job->result = result_retain(ui->result);
    state->scope = job->scope = scope;
    state->asked_file = job->file = ui->at.source_file;
    session_submit(ui->session, &ui->pane_jobs[PANE_SOURCE], &job->base);
}

void source_record_position(struct ui *ui)
{
    const struct annotated_line *line = source_cursor_line(ui->source);
    if (line) {
        ui->at.source_file = ui_keep(ui, ui->source->annotation->block->routine->file);
        ui->at.source_line = line->number;
    }
}

/* The cursor steps through a line's calls only where there is a choice. */
static void move(struct source_state *state, enum action action)
{
    const size_t calls = source_cursor_call_count(state), before = state->list.cursor;
    if (action == ACTION_DOWN && calls > 1 && state->call < calls)
        state->call++;
    else if (action == ACTION_UP && state->call)
        state->call--;
    else if (list_move(&state->list, action) && state->list.cursor != before)
        state->call = 0;
    const struct annotated_line *line = source_cursor_line(state);
    if (line && line->is_heading)
        list_move(&state->list, state->list.cursor && state->list.cursor < before ? ACTION_UP : ACTION_DOWN);
}

static void go_to_hot_line(struct ui *ui, bool forwards)
{
    struct source_state *state = ui->source;
    const struct annotation *annotation = state->annotation;
    const size_t count = annotation->lines.count,
                 start = state->list.cursor < count ? state->list.cursor : count - 1;
    for (size_t i = 1; i <= count; i++) {
        const size_t row = (start + (forwards ? i : count - i)) % count;
        if (annotation->file_count > 1 && (forwards ? row <= start : row >= start))
            break;
        if (annotation_is_hot(annotation, row)) {
            list_jump(&state->list, row);
            state->call = 0;
            source_record_position(ui);
            return;
        }
    }
    const size_t files = annotation->file_count,
                 open = (size_t)(annotation->block - annotation->listing.blocks.items);
    ui->at.source_file = ui_keep(
        ui, annotation->listing.blocks.items[(open + (forwards ? 1 : files - 1)) % files].routine->file);
    ui->at.source_line = INT32_MIN; /* no such line, so the hottest */
    state->asked_file = NULL;
}

static void enter_callee(struct ui *ui)
{
    const struct source_state *state = ui->source;
    const struct annotated_line *line = source_cursor_line(state);
    if (line && line->lead) {
        source_enter_lead(ui, line->lead);
        return;
    }
    const struct listed_call *call = source_cursor_call(state, state->call ? state->call - 1 : 0);
    if (!call) {
        ui_say(ui, "No call from this line was sampled.");
        return;
    }
    const struct routine *callee = call->callee;
    if (callee->is_cause) {
        ui_say(ui, "That is work charged to this line. Press M to see the functions behind it.");
        return;
    }
    source_record_position(ui);
    source_enter_routine(ui, callee);
}

/* The base's text is edited where it stood. */
static int32_t line_to_edit(const struct annotation *annotation, const struct annotated_line *line)
{
    while (line->is_old_text && line < &vec_last(&annotation->lines))
        line++;
    return line->number > 0 ? line->number : 1;
}

static void edit(struct ui *ui)
{
    const struct source_file *file = ui->source->annotation->source.file;
    const struct annotated_line *line = source_cursor_line(ui->source);
    source_record_position(ui);
    if (line && line->lead_file)
        ui->request = (struct request){REQUEST_EDIT, ui_keep(ui, line->lead_file->path),
                                       line->lead->line ? line->lead->line : 1};
    else if (file && ui->source->annotation->block->lining.map.lone_base)
        ui_warn(ui, "Only the base has this file.");
    else if (file && line)
        ui->request = (struct request){REQUEST_EDIT, ui_keep(ui, file->path),
                                       line_to_edit(ui->source->annotation, line)};
    else
        ui_warn(ui, "There is no file to edit. Press L to say where the source is.");
}

void source_act(struct ui *ui, enum action action)
{
    struct source_state *state = ui->source;
    if (!state->annotation || !state->annotation->lines.count || ui->pane_jobs[PANE_SOURCE])
        return;
    if (action == ACTION_NEXT_HOT || action == ACTION_PREVIOUS_HOT) {
        go_to_hot_line(ui, action == ACTION_NEXT_HOT);
    } else if (action == ACTION_ENTER) {
        enter_callee(ui);
    } else if (action == ACTION_EDIT) {
        edit(ui);
    } else {
        move(state, action);
        source_record_position(ui);
    }
}

void source_click(struct ui *ui, int row)
{
    struct source_state *state = ui->source;
    const size_t cursor = state->list.cursor, call = state->call;
    const int offset = row - state->rows_above, below = offset - (int)(cursor - state->list.first);
    if (below > 0 && below <= state->calls_shown)
        state->call = state->first_call_shown + (size_t)below;
    else if (list_click(&state->list, below > 0 ? offset - state->calls_shown : offset))
        state->call = 0;
    else
        return;
    source_record_position(ui);
    if (state->list.cursor == cursor && state->call == call)
        enter_callee(ui);
}

static bool line_matches(const void *context, size_t row)
{
    const struct ui *ui = context;
    const struct annotation *annotation = ui->source->annotation;
    if (row >= annotation->lines.count)
        return false;
    const struct annotated_line *line = &annotation->lines.items[row];
    if (line->lead || line->is_heading)
        return source_lead_matches(line, ui->search);
    if (line->is_old_text)
        return text_search(source_line(annotation->source.diff->base, line->base_number), ui->search) != NULL;
    if (source_has_line(annotation->source.file, line->number))
        return text_search(source_line(annotation->source.file, line->number), ui->search) != NULL;
    return line->listed->call_count &&
           text_search(annotation->listing.calls.items[line->listed->first_call].callee->name, ui->search);
}

void source_search(struct ui *ui, enum search_step step)
{
    ui_report_search(ui, list_search(&ui->source->list, step, line_matches, ui));
    ui->source->call = 0;
    source_record_position(ui);
}
