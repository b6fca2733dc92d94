/* The title of each pane, or the row of tabs. */
#include "chrome.h"
#include "ptui/base/utf8.h"
#include "ui/widgets/widgets.h"

static int tab_width(const struct pane *pane, bool named)
{
    return named ? (int)strlen(pane->name) + (int)strlen(" 1  ") : (int)strlen(" 1 ");
}

/* The last tabs give up their names where the title needs the room, and the others where the tabs
 * themselves do not fit. Returns the first that does. */
static enum pane_id first_bare_tab(const struct ui *ui)
{
    struct buffer title = {0};
    ui->panes[ui->at.pane]->title(ui, &title);
    const int title_width = utf8_width(buffer_text(&title)) + (int)strlen("-  ");
    int needed = 0;
    buffer_free(&title);
    for (enum pane_id id = 0; id < PANE_COUNT; id++)
        needed += tab_width(ui->panes[id], true);
    enum pane_id bare = PANE_COUNT;
    while (bare > 0 && needed + (bare > PANE_LABELS ? title_width : 0) > ui->width) {
        bare--;
        needed -= tab_width(ui->panes[bare], true) - tab_width(ui->panes[bare], bare == ui->at.pane);
    }
    return bare;
}

enum pane_id chrome_tab_at(const struct ui *ui, int column)
{
    const enum pane_id bare = first_bare_tab(ui);
    enum pane_id id = 0;
    while (id < PANE_COUNT && (column -= tab_width(ui->panes[id], id < bare || id == ui->at.pane)) >= 0)
        id++;
    return id;
}

static void draw_tab(struct pen *pen, const struct pane *pane, bool focused, bool named)
{
    /* The brackets tell the focus where there is neither colour nor bold. */
    if (focused || named)
        pen_format(pen, focused ? STYLE_TITLE : STYLE_DIM, focused ? "[%c %s]" : " %c %s ", pane->key,
                   pane->name);
    else
        pen_format(pen, STYLE_DIM, " %c ", pane->key);
}

static void draw_title(const struct ui *ui, enum pane_id id, struct area line, bool tabbed)
{
    struct pen pen = area_pen(line, 0);
    const enum pane_id bare = tabbed ? first_bare_tab(ui) : PANE_COUNT;
    for (enum pane_id tab = 0; tab < PANE_COUNT; tab++)
        if (tabbed || tab == id)
            draw_tab(&pen, ui->panes[tab], tab == ui->at.pane, tab < bare);
    struct buffer title = {0};
    ui->panes[id]->title(ui, &title);
    if (ui->pane_jobs[id])
        buffer_join(&title, " ", "…");
    if (title.length) {
        pen_write(&pen, STYLE_DIM, "─ ");
        draw_tail(&pen, id == ui->at.pane ? STYLE_STRONG : STYLE_PLAIN, title.bytes, pen_room(&pen) - 1);
        pen_write(&pen, STYLE_DIM, " ");
    }
    pen_repeat(&pen, STYLE_DIM, U'─', pen_room(&pen));
    buffer_free(&title);
}

void chrome_draw_titles(const struct ui *ui, const struct layout *layout)
{
    for (enum pane_id id = 0; id < PANE_COUNT; id++)
        if (layout->titles[id].height)
            draw_title(ui, id, layout->titles[id], layout->tabbed);
    struct area divider = layout->divider;
    divider.height += divider.height > 0;
    for (int row = 0; row < divider.height; row++) {
        const struct cell *cell = canvas_cell(divider.canvas, divider.top + row, divider.left);
        struct pen pen = area_pen(divider, row);
        if (row + 1 < divider.height)
            pen_put(&pen, STYLE_DIM, row ? U'│' : U'┬');
        else if (cell->character == U'─')
            pen_put(&pen, STYLE_DIM, U'┴');
    }
}
