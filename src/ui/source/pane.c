#include "pane.h"

#include <sys/stat.h>

#include "ui/notes/pane.h"
#include "ui/state/prompt.h"
#include "ui/widgets/widgets.h"
#include "view.h"

/* The operations in which lines and assembly differ. */
struct view {
    void (*refresh)(struct ui *ui);
    void (*record_position)(struct ui *ui);
    void (*act)(struct ui *ui, enum action action);
    void (*click)(struct ui *ui, int row);
    void (*search)(struct ui *ui, enum search_step step);
    void (*title)(const struct ui *ui, struct buffer *out);
    void (*draw)(struct ui *ui, struct area area);
    void (*explain)(const struct ui *ui, struct buffer *out);
};

static bool shows_assembly(const struct ui *ui)
{
    return ui->at.assembly || ui->source->falls_back;
}

static const struct view *view_of(const struct ui *ui)
{
    static const struct view lines = {source_refresh, source_record_position, source_act,  source_click,
                                      source_search,  source_title,           source_draw, source_explain};
    static const struct view assembly = {assembly_refresh, assembly_record_position, assembly_act,
                                         assembly_click,   assembly_search,          assembly_title,
                                         assembly_draw,    assembly_explain};
    return shows_assembly(ui) ? &assembly : &lines;
}

static void create(struct ui *ui)
{
    ui->source = memory_zeroed(1, sizeof *ui->source);
}

static void clear(struct source_state *state)
{
    annotation_free(state->annotation);
    assembly_free(state->code.assembly);
    *state = (struct source_state){0};
}

static void destroy(struct ui *ui)
{
    clear(ui->source);
    free(ui->source);
}

static struct list *list_of(struct ui *ui)
{
    return shows_assembly(ui) ? &ui->source->code.list : &ui->source->list;
}

void source_pane_reload(struct ui *ui)
{
    ui->source->asked = ui->source->code.asked = NULL;
}

struct place source_scope(struct ui *ui)
{
    struct place scope = ui_place(ui, ui->result, ui->selected_node);
    scope.line = 0;
    scope.address = 0;
    return scope;
}

bool source_keeps_place(const struct ui *ui, struct shown_scope *shown, const struct place *scope)
{
    const bool same = shown->query_number == ui->session->query_number && place_equal(&shown->place, scope);
    *shown = (struct shown_scope){*scope, ui->session->query_number};
    return same;
}

bool source_is_at_hottest(const struct ui *ui)
{
    return !ui->at.source_file && !granularity_has_lines(ui->session->query.granularity);
}

static void refresh(struct ui *ui)
{
    struct source_state *state = ui->source;
    if (ui->selected_node == NONE) {
        if (!ui->pane_jobs[PANE_TOP])
            clear(state);
        return;
    }
    /* The other view's job is about to be cancelled. */
    if (ui->pane_jobs[PANE_SOURCE] && state->job_is_assembly != ui->at.assembly)
        source_pane_reload(ui);
    state->job_is_assembly = ui->at.assembly;
    const struct place scope = source_scope(ui);
    const bool is_current = state->asked == ui->result && place_equal(&scope, &state->scope);
    if (ui->at.assembly || (state->falls_back && is_current && !ui->pane_jobs[PANE_SOURCE]))
        assembly_refresh(ui);
    else
        source_refresh(ui);
}

void source_enter_routine(struct ui *ui, const struct routine *callee)
{
    ui_remember(ui);
    ui_select_as_root(ui, (struct place){.name = ui_keep(ui, callee->name),
                                         .file = ui_keep(ui, callee->file),
                                         .package = ui_keep(ui, callee->package),
                                         .home = ui_keep(ui, callee->home)});
    ui->at.source_file = NULL;
}

bool source_pane_instruction(const struct ui *ui, struct buffer *out)
{
    const struct assembly_row *row = assembly_cursor_row(&ui->source->code);
    if (ui->at.pane != PANE_SOURCE || !shows_assembly(ui) || !row || row->kind != ROW_INSTRUCTION)
        return false;
    instruction_describe(out, row->instruction);
    return true;
}

bool source_pane_has_use_for(const struct ui *ui, enum action action)
{
    const struct annotation *annotation = ui->source->annotation;
    if (ui->source->falls_back && action == ACTION_LOCATE)
        return routine_names_file(annotation->block->routine);
    if (shows_assembly(ui) || !annotation || !annotation->block)
        return action != ACTION_LOCATE;
    const bool is_found = annotation->source.file != NULL;
    if (action == ACTION_LOCATE)
        return !is_found && routine_names_file(annotation->block->routine);
    if (action == ACTION_NEXT_HOT)
        return annotation->lines.count > 1 || annotation->file_count > 1;
    const struct annotated_line *line = source_cursor_line(ui->source);
    return action != ACTION_EDIT || is_found || (line && line->lead_file);
}

const char *source_pane_hint(const struct ui *ui, enum action action)
{
    const struct annotated_line *line = source_cursor_line(ui->source);
    if (!shows_assembly(ui))
        return action == ACTION_ENTER && line && line->lead ? "go there" : NULL;
    if (action == ACTION_ASSEMBLY)
        return ui->source->falls_back ? "callers" : "source";
    return action == ACTION_ENTER ? "follow" : action == ACTION_NEXT_HOT ? "next hot" : NULL;
}

/* The finder is the worker's, so a directory reaches it as a job, ahead of those that will look there. */
struct directory_job {
    struct job job;
    struct source_finder *finder;
    struct buffer path;
};

static void add_directory(struct job *plain)
{
    struct directory_job *job = (struct directory_job *)plain;
    source_finder_add_directory(job->finder, job->path.bytes);
}

static void free_directory_job(struct job *plain)
{
    struct directory_job *job = (struct directory_job *)plain;
    buffer_free(&job->path);
    free(job);
}

void source_pane_add_directory(struct ui *ui, const char *text)
{
    struct buffer path = {0};
    struct stat status;
    prompt_expand_path(&path, text);
    if (stat(path.bytes, &status) == 0 && S_ISDIR(status.st_mode)) {
        struct directory_job *job = memory_zeroed(1, sizeof *job);
        job->job.run = add_directory;
        job->job.finish = free_directory_job;
        job->finder = ui->session->finder;
        SWAP(struct buffer, job->path, path);
        worker_submit(ui->session->worker, &job->job);
        source_pane_reload(ui);
        notes_pane_reload(ui);
    } else if (*text) {
        ui_warn(ui, "%s is not a directory.", text);
    }
    buffer_free(&path);
}

static void act(struct ui *ui, enum action action)
{
    static const struct prompt_kind locate = {"Source directory: ", source_pane_add_directory, NULL, NULL,
                                              prompt_complete_path};
    if (action == ACTION_LOCATE) {
        prompt_open(ui, &locate, "");
    } else if (action == ACTION_ASSEMBLY) {
        view_of(ui)->record_position(ui);
        ui->at.assembly = !shows_assembly(ui);
        if (ui->source->falls_back)
            ui->at.source_file = NULL;
        ui->source->falls_back = false;
    } else {
        view_of(ui)->act(ui, action);
    }
}

static void title(const struct ui *ui, struct buffer *out)
{
    view_of(ui)->title(ui, out);
}

static void draw(struct ui *ui, struct area area)
{
    if (ui->selected_node == NONE && !ui->pane_jobs[PANE_TOP])
        draw_emptiness(area, ui->result);
    else
        view_of(ui)->draw(ui, area);
}

static void explain(const struct ui *ui, struct buffer *out)
{
    view_of(ui)->explain(ui, out);
}

static void click(struct ui *ui, int row, int column)
{
    (void)column;
    view_of(ui)->click(ui, row);
}

static void search(struct ui *ui, enum search_step step)
{
    view_of(ui)->search(ui, step);
}

const struct pane source_pane = {
    .name = "Source",
    .key = '2',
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
