/* The lines under the header: where to start, and the gravest warning. */
#include "chrome.h"
#include "ptui/base/text.h"
#include "ptui/runtimes/names.h"
#include "ptui/workspace/notes/verdict.h"
#include "ui/verdict/verdict.h"
#include "ui/widgets/widgets.h"

enum {
    LEAST_HEIGHT = 12,
    TWO_LINE_HEIGHT = 20,
    ONE_LINE_WIDTH = 150, /* from which a verdict has room beside its keys */
    KEYS_WIDTH = 20,
    LEAST_WIDTH_FOR_KEYS = 60,
};

static const struct note *gravest_warning(const struct ui *ui)
{
    return verdict_gravest_warning(session_notes(ui->session), ui->result);
}

int chrome_verdict_height(const struct ui *ui)
{
    /* The notes say the same at length. */
    if (ui->hides_verdict || ui->at.pane == PANE_NOTES || ui->height < LEAST_HEIGHT)
        return 0;
    return ui->height >= TWO_LINE_HEIGHT && (ui->width < ONE_LINE_WIDTH || gravest_warning(ui)) ? 2 : 1;
}

/* The rows that the verdict may fill. Only the last can be narrower. */
struct room {
    int rows, width, last_width;
};

static bool fits(const char *text, struct room room)
{
    struct buffer line = {0};
    for (int row = 1; row <= room.rows; row++)
        wrap_next_line(&text, row == room.rows ? room.last_width : room.width, &line);
    buffer_free(&line);
    return !*text;
}

/* Sets `text` to the fullest wording that fits, or else the shortest. The line outlasts the package. */
static void choose_words(struct buffer *text, const struct verdict *verdict, struct room room)
{
    static const struct {
        enum verdict_detail detail;
        bool without_package;
    } wordings[] = {{VERDICT_IN_TWO_LINES, false}, {VERDICT_WITH_ADVICE, false}, {VERDICT_WITH_CALLER, false},
                    {VERDICT_WITH_WHY, false},     {VERDICT_WITH_WHY, true},     {VERDICT_WITH_LINE, false},
                    {VERDICT_WITH_LINE, true},     {VERDICT_BARE, true}};
    struct buffer name = {0};
    for (size_t i = 0; i < COUNT_OF(wordings); i++) {
        buffer_cut(&name, 0);
        buffer_cut(text, 0);
        if (verdict->is_found)
            add_short_name(&name,
                           wordings[i].without_package ? name_without_package(verdict->name) : verdict->name);
        verdict_describe(text, verdict, buffer_text(&name), wordings[i].detail);
        if (fits(buffer_text(text), room))
            break;
    }
    buffer_free(&name);
}

/* What comes before the first colon is the answer, and stands out. */
static void draw_words(struct area area, const char *text, struct room room, enum style style)
{
    struct buffer line = {0};
    for (int row = 0; row < room.rows; row++) {
        const bool is_last = row + 1 == room.rows;
        if (!wrap_next_line(&text, is_last ? room.last_width : room.width, &line))
            break;
        struct pen pen = area_pen(area, row);
        char *colon = row == 0 && style == STYLE_PLAIN ? strstr(line.bytes, ": ") : NULL;
        if (colon) {
            *colon = '\0';
            pen_format(&pen, STYLE_STRONG, "%s:", line.bytes);
        }
        pen_write(&pen, style, colon ? colon + 1 : line.bytes);
        if (is_last && *text)
            pen_put(&pen, style, U'…');
    }
    buffer_free(&line);
}

static void draw_keys(const struct ui *ui, struct area area, const struct verdict *verdict)
{
    struct pen pen = area_pen(area, area.height - 1);
    pen.column = pen.end - KEYS_WIDTH;
    chrome_draw_hint(ui, &pen, '0', verdict->is_found ? "go there" : "more    ");
    chrome_draw_hint(ui, &pen, '!', "hide");
}

void chrome_draw_verdict(const struct ui *ui, struct area area)
{
    if (!area.height)
        return;
    const struct verdict *verdict = verdict_shown(ui);
    const struct note *warning = area.height > 1 ? gravest_warning(ui) : NULL;
    const bool has_keys =
        area.width >= LEAST_WIDTH_FOR_KEYS && (area.height > 1 || area.width >= ONE_LINE_WIDTH);
    if (verdict && has_keys)
        draw_keys(ui, area, verdict);
    area_take_left(&area, 1);
    const int width = area.width - 1, last_width = has_keys ? width - KEYS_WIDTH : width;
    struct buffer text = {0};
    if (warning) {
        buffer_add(&text, "Warning: ");
        verdict_describe_warning(&text, warning, ui->result);
        draw_words(area_take_bottom(&area, 1), text.bytes, (struct room){1, width, last_width},
                   STYLE_WARNING);
    }
    const struct room room = {area.height, width, warning ? width : last_width};
    if (verdict)
        choose_words(&text, verdict, room);
    draw_words(area, verdict ? buffer_text(&text) : "Looking for where to start…", room,
               verdict ? STYLE_PLAIN : STYLE_DIM);
    buffer_free(&text);
}
