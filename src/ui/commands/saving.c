/* The w key: the profile as filtered, the pane as text, or a flame graph. */
#include <unistd.h>

#include "commands.h"
#include "ptui/base/output.h"
#include "ptui/base/text.h"
#include "ptui/workspace/load/sources/sources.h"
#include "ui/chrome/chrome.h"
#include "ui/flame/pane.h"
#include "ui/state/prompt.h"

enum { TEXT_WIDTH = 200, MOST_TEXT_ROWS = 20000, SPARE_ROWS = 40 };

struct save_job {
    struct session_job base;
    struct result *result;
    const char *path;
    char *text; /* NULL to save the profile */
    bool is_svg, cut, ok;
    struct flame_picture picture;
    struct error error;
};

static void run_job(struct job *plain)
{
    struct save_job *job = (struct save_job *)plain;
    struct output output;
    if (!output_open(&output, job->path, &job->error))
        return;
    if (job->text)
        fputs(job->text, output.stream);
    if (job->is_svg)
        flame_write_svg(output.stream, job->result, job->picture);
    if (job->text || job->is_svg ||
        session_write_profile(job->base.session, job->result, output.stream, &job->error))
        job->ok = output_commit(&output, &job->error);
    else
        output_discard(&output);
}

static void apply_job(struct session_job *base)
{
    const struct save_job *job = (struct save_job *)base;
    if (!job->ok)
        ui_warn(ui_of(base), "%s", job->error.message);
    else if (job->cut)
        ui_warn(ui_of(base),
                "Saved the pane's first %s rows to %s. A report such as ptui --top has them all.",
                unit_grouped(MOST_TEXT_ROWS).text, job->path);
    else
        ui_say(ui_of(base), "Saved %s to %s.",
               job->text     ? "the pane"
               : job->is_svg ? "the flame graph"
                             : "the profile, as filtered,",
               job->path);
}

static void release_job(struct session_job *base)
{
    struct save_job *job = (struct save_job *)base;
    free(job->text);
    result_release(job->result);
}

/* Draws the pane on a canvas that is tall enough for all of it. */
static void render_pane(struct ui *ui, struct save_job *job)
{
    const struct pane *pane = ui->panes[ui->at.pane];
    struct list *list = pane->list(ui);
    const struct list scrolled = *list;
    struct canvas canvas = {0};
    job->cut = list->count > MOST_TEXT_ROWS;
    struct area area = canvas_reset(
        &canvas, job->cut ? MOST_TEXT_ROWS : (int)list->count + ui->height + SPARE_ROWS, TEXT_WIDTH);
    chrome_draw_header(ui, area_take_top(&area, 1));
    live_draw_status(ui, area_take_top(&area, live_status_height(ui, area)));
    chrome_draw_filters(ui, area_take_top(&area, 1));
    list->first = 0;
    list->shift = 0;
    list->cursor = job->cut || ui->at.pane == PANE_NOTES ? 0 : list->cursor;
    pane->draw(ui, area);
    *list = scrolled;

    struct buffer text = {0};
    size_t length = 0;
    for (int row = 0; row < canvas.height; row++) {
        const size_t start = text.length;
        canvas_row_text(&canvas, row, &text);
        buffer_add(&text, "\n");
        length = text.length > start + 1 ? text.length : length;
    }
    buffer_cut(&text, length);
    job->text = buffer_take(&text);
    canvas_free(&canvas);
}

static void save(struct ui *ui)
{
    struct save_job *job = memory_zeroed(1, sizeof *job);
    job->base = (struct session_job){.job.run = run_job, .apply = apply_job, .release = release_job};
    job->result = result_retain(ui->result);
    job->path = ui->save_path;
    job->is_svg = text_ends(job->path, ".svg");
    job->picture = flame_pane_picture(ui);
    if (text_ends(job->path, ".txt"))
        render_pane(ui, job);
    session_submit(ui->session, &ui->save_job, &job->base);
}

static void confirm(struct ui *ui, const char *answer)
{
    if (text_is_one_of(answer, "y Y yes"))
        save(ui);
    else
        ui_say(ui, "Nothing was saved.");
}

static void confirm_at_once(struct ui *ui, const char *answer)
{
    ui->prompt.kind = NULL;
    confirm(ui, answer);
}

static void accept_name(struct ui *ui, const char *text)
{
    static const struct prompt_kind overwrite = {"Overwrite it? (y/n) ", confirm, confirm_at_once, NULL,
                                                 NULL};
    struct buffer path = {0};
    prompt_expand_path(&path, text);
    ui->save_path = ui_keep(ui, path.bytes);
    buffer_free(&path);
    if (!*text) {
        ui_say(ui, "Nothing was saved.");
    } else if (sources_find_file(&ui->session->options, ui->save_path)) {
        ui_warn(ui, "Nothing was saved: %s is one of the inputs. Press w and choose another name.", text);
    } else if (access(ui->save_path, F_OK) == 0) {
        ui_warn(ui, "%s exists.", ui->save_path);
        prompt_open(ui, &overwrite, "");
    } else {
        save(ui);
    }
}

static void describe_name(struct ui *ui, const char *text)
{
    ui_say(ui, "%s",
           text_ends(text, ".txt")   ? "Saves this pane as text."
           : text_ends(text, ".svg") ? "Saves the flame graph, for a browser."
                                     : "Saves the profile as filtered, say as part.pb.gz. A name in .txt "
                                       "saves this pane as text, and one in .svg a flame graph.");
}

void ui_begin_saving(struct ui *ui)
{
    static const struct prompt_kind kind = {"Save as: ", accept_name, describe_name, NULL,
                                            prompt_complete_path};
    prompt_open(ui, &kind, "");
    describe_name(ui, "");
}
