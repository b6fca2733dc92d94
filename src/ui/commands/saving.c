/* The w key: what is shown, in the form that the name's extension asks for. */
#include <ctype.h>
#include <unistd.h>

#include "commands.h"
#include "ptui/base/output.h"
#include "ptui/base/path.h"
#include "ptui/base/text.h"
#include "ptui/report/kinds.h"
#include "ptui/report/markdown.h"
#include "ptui/workspace/load/sources/sources.h"
#include "ui/chrome/chrome.h"
#include "ui/flame/pane.h"
#include "ui/state/prompt.h"
#include "ui/top/pane.h"

enum { TEXT_WIDTH = 200, MOST_TEXT_ROWS = 20000, SPARE_ROWS = 40 };

struct save_job {
    struct session_job base;
    const struct save_format *format;
    const char *path, *what;
    struct report report; /* holds its result */
    char *text;
    struct flame_picture picture;
    struct command_view view;
    bool cut, ok;
    struct error error;
};

struct save_format {
    const char *extension, *synonyms; /* in lower case; the latter between spaces */
    const char *what;
    void (*prepare)(struct ui *ui, struct save_job *job); /* takes from the screen what is needed */
    bool (*write)(struct save_job *job);                  /* on the worker */
};

static bool write_report(struct save_job *job)
{
    return report_write(&job->report, &job->error);
}

static bool write_text(struct save_job *job)
{
    fputs(job->text, job->report.out);
    return true;
}

static bool write_picture(struct save_job *job)
{
    flame_write_svg(job->report.out, job->report.result, job->picture);
    return true;
}

static bool write_markdown(struct save_job *job)
{
    markdown_write(&job->report, &job->view);
    return true;
}

static void run_job(struct job *plain)
{
    struct save_job *job = (struct save_job *)plain;
    struct output output;
    if (!output_open(&output, job->path, &job->error))
        return;
    job->report.out = output.stream;
    if (job->format->write(job))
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
        ui_say(ui_of(base), "Saved %s to %s.", job->what, job->path);
}

static void release_job(struct session_job *base)
{
    struct save_job *job = (struct save_job *)base;
    free(job->text);
    result_release(job->report.result);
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

static enum top_key report_order(struct ui *ui)
{
    return top_pane_order(ui).key == TOP_CUM ? TOP_CUM : TOP_FLAT;
}

static void prepare_markdown(struct ui *ui, struct save_job *job)
{
    job->report.options.sort = report_order(ui);
    job->view = command_view_of(ui->session, job->report.options.sort, false);
    job->view.result = job->report.result;
}

static void prepare_json(struct ui *ui, struct save_job *job)
{
    const bool is_labels = ui->at.pane == PANE_LABELS, is_notes = ui->at.pane == PANE_NOTES;
    job->report.options.kind = report_kind_named(is_labels ? "tags" : is_notes ? "notes" : "top");
    job->report.options.json = true;
    job->report.options.sort = report_order(ui);
    job->what = is_labels ? "the labels as JSON" : is_notes ? "the notes as JSON" : "the top rows as JSON";
}

static void prepare_folded(struct ui *ui, struct save_job *job)
{
    (void)ui;
    job->report.options.kind = report_kind_named("folded");
}

static void prepare_picture(struct ui *ui, struct save_job *job)
{
    job->picture = flame_pane_picture(ui);
}

static void prepare_profile(struct ui *ui, struct save_job *job)
{
    (void)ui;
    job->report.options.kind = report_kind_named("proto");
    job->what = "the profile, as filtered,";
}

static const struct save_format formats[] = {
    {"txt", "text", "the pane", render_pane, write_text},
    {"md", "markdown", "a report", prepare_markdown, write_markdown},
    {"json", "", "the figures", prepare_json, write_report},
    {"folded", "collapsed", "the stacks", prepare_folded, write_report},
    {"svg", "", "the flame graph", prepare_picture, write_picture},
    {"pb.gz", "pb pbz proto pprof prof profile pgo out cpu mem heap cpuprof memprof mprof", "the profile",
     prepare_profile, write_report},
};

/* Takes the last extension off the name, and returns it; "" if there is none. */
static const char *cut_extension(char *name)
{
    char *dot = strrchr(name, '.');
    if (!dot)
        return "";
    *dot = '\0';
    return dot + 1;
}

static const struct save_format *format_with(const char *extension)
{
    for (size_t i = 0; *extension && i < COUNT_OF(formats); i++)
        if (text_equal(extension, formats[i].extension) || text_is_one_of(extension, formats[i].synonyms))
            return &formats[i];
    return NULL;
}

/* NULL if the extension is unknown. Without one, or as cpu.gz, it is a profile; nothing else is compressed.
 */
static const struct save_format *format_of(const char *path)
{
    const struct save_format *profile = &formats[COUNT_OF(formats) - 1];
    char *name = memory_copy_text(path_base(path));
    for (char *at = name; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    const char *extension = cut_extension(name);
    const struct save_format *format = *extension ? format_with(extension) : profile;
    if (text_equal(extension, "gz")) {
        extension = cut_extension(name);
        const struct save_format *inner = format_with(extension);
        format = (inner && inner != profile) || text_is_one_of(extension, "tar html csv") ? NULL : profile;
    }
    free(name);
    return format;
}

static void list_formats(struct buffer *out)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        buffer_format(out, "%s.%s %s", i ? ", " : "", formats[i].extension, formats[i].what);
}

static void save(struct ui *ui)
{
    struct save_job *job = memory_zeroed(1, sizeof *job);
    job->base = (struct session_job){.job.run = run_job, .apply = apply_job, .release = release_job};
    job->report = (struct report){NULL, ui->session, result_retain(ui->result), {.depth = -1}};
    job->path = ui->save_path;
    job->format = format_of(job->path);
    job->what = job->format->what;
    job->format->prepare(ui, job);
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

static void refuse_extension(struct ui *ui)
{
    struct buffer choices = {0};
    list_formats(&choices);
    ui_warn(ui, "Nothing was saved. End the name in one of: %s.", choices.bytes);
    buffer_free(&choices);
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
    } else if (!format_of(ui->save_path)) {
        refuse_extension(ui);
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
    const struct save_format *format = strchr(path_base(text), '.') ? format_of(text) : NULL;
    struct buffer choices = {0};
    list_formats(&choices);
    if (format)
        ui_say(ui, "Saves %s, as filtered.", format->what);
    else
        ui_say(ui, "The extension chooses: %s.", choices.bytes);
    buffer_free(&choices);
}

void ui_begin_saving(struct ui *ui)
{
    static const struct prompt_kind kind = {"Save as: ", accept_name, describe_name, NULL,
                                            prompt_complete_path};
    prompt_open(ui, &kind, "");
    describe_name(ui, "");
}
