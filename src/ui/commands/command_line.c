/* The Y key: the command line that gives this view. */
#include "ptui/report/command_line.h"

#include "commands.h"
#include "ui/flame/pane.h"
#include "ui/top/pane.h"
#include "ui/tree/view.h"

struct command_job {
    struct session_job base;
    struct command_view view; /* holds its result */
    struct command_line line;
};

static void run_job(struct job *plain)
{
    struct command_job *job = (struct command_job *)plain;
    job->line = command_line_make(&job->view, &plain->task);
}

static void apply_job(struct session_job *base)
{
    const struct command_line *line = &((struct command_job *)base)->line;
    struct ui *ui = ui_of(base);
    ui->request = (struct request){.kind = REQUEST_COPY, .text = ui_keep(ui, line->text.bytes)};
    if (line->caveats.length)
        ui_warn(ui, "%s Sent to the terminal's clipboard: %s", line->caveats.bytes, line->text.bytes);
    else
        ui_say(ui, "Sent to the terminal's clipboard: %s", line->text.bytes);
}

static void release_job(struct session_job *base)
{
    struct command_job *job = (struct command_job *)base;
    command_line_free(&job->line);
    result_release(job->view.result);
}

static bool is_unfolded(const struct ui *ui)
{
    return ui->at.pane == PANE_FLAME ? flame_pane_picture(ui).shape.unfolded : ui->tree->unfolded;
}

void ui_copy_command(struct ui *ui)
{
    struct command_job *job = memory_zeroed(1, sizeof *job);
    *job = (struct command_job){{.job.run = run_job, .apply = apply_job, .release = release_job},
                                command_view_of(ui->session, top_pane_order(ui).key, is_unfolded(ui))};
    result_retain(job->view.result);
    session_submit(ui->session, &ui->save_job, &job->base); /* so that later keys wait for it */
}
