#include "page.h"
#include "state.h"

struct notes_state {
    struct list list; /* its cursor is the first line shown */
};

static void create(struct ui *ui)
{
    ui->notes_view = memory_zeroed(1, sizeof *ui->notes_view);
}

static void destroy(struct ui *ui)
{
    free(ui->notes_view);
}

static struct list *list_of(struct ui *ui)
{
    return &ui->notes_view->list;
}

static void refresh(struct ui *ui)
{
    (void)ui;
}

static void say_nothing(const struct ui *ui, struct buffer *out)
{
    (void)ui, (void)out;
}

static void draw(struct ui *ui, struct area area)
{
    if (!ui->notes.count)
        draw_notice(area, "No notes: the file was read without trouble.");
    struct page page = page_create(area.width);
    for (size_t i = 0; i < ui->notes.count; i++) {
        page_heading(&page, ui->notes.items[i].id);
        page_paragraph(&page, ui->notes.items[i].text);
    }
    struct list *list = &ui->notes_view->list;
    list->count = page.lines.count > (size_t)area.height ? page.lines.count - (size_t)area.height + 1 : 1;
    list_frame(list, area.height);
    page_draw(&page, area, list->cursor);
    page_free(&page);
}

static void act(struct ui *ui, enum action action)
{
    (void)list_move(&ui->notes_view->list, action);
}

static void click(struct ui *ui, int row, int column)
{
    (void)ui, (void)row, (void)column;
}

const struct pane notes_pane = {"Notes",     '6',  create,      destroy, list_of, refresh,
                                say_nothing, draw, say_nothing, act,     click,   NULL};
