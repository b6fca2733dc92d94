#include "driver.h"

#include <poll.h>

#include "ptui/base/text.h"
#include "ptui/workspace/load/sources/sources.h"

struct driver *driver_open(const char *arguments, int width, int height)
{
    struct driver *driver = memory_zeroed(1, sizeof *driver);
    struct error error;
    buffer_format(&driver->words, "ptui %s", arguments);
    for (char *rest = driver->words.bytes; rest;)
        vec_push(&driver->arguments, strsep(&rest, " "));
    driver->session = session_create();
    struct command *command = &driver->command;
    if (command_parse(command, (int)driver->arguments.count, driver->arguments.items, &error) &&
        sources_expand(&command->session, false, &command->texts, &error) &&
        session_load(driver->session, &command->session, NULL, &error))
        driver->ui = ui_create(driver->session,
                               &(struct ui_options){command->query, command->report.sort, command->chose_sort,
                                                    command->report.unfold},
                               &error);
    if (!driver->ui)
        fail_because(__FILE__, __LINE__, "cannot open", arguments, error.message);
    ui_resize(driver->ui, height, width);
    driver_type(driver, "");
    return driver;
}

static const char *settle(struct driver *driver)
{
    for (bool more = true; more;) {
        more = ui_update(driver->ui, -1);
        const struct request request = ui_take_request(driver->ui);
        if (request.kind != REQUEST_NONE) {
            driver->request = request;
            more = true;
        }
    }
    ui_draw(driver->ui, &driver->canvas);
    buffer_cut(&driver->screen, 0);
    for (int row = 0; row < driver->canvas.height; row++) {
        canvas_row_text(&driver->canvas, row, &driver->screen);
        buffer_add(&driver->screen, "\n");
    }
    return buffer_text(&driver->screen);
}

const char *driver_type(struct driver *driver, const char *keys)
{
    for (; *keys; keys++)
        ui_handle(driver->ui, (struct event){.key = (unsigned char)*keys});
    return settle(driver);
}

const char *driver_send(struct driver *driver, struct event event)
{
    ui_handle(driver->ui, event);
    return settle(driver);
}

const char *driver_finish_reading(struct driver *driver)
{
    for (settle(driver); ui_is_reading(driver->ui); settle(driver))
        poll(&(struct pollfd){.fd = ui_reading_descriptor(driver->ui), .events = POLLIN}, 1, -1);
    return settle(driver);
}

const char *driver_cursor_row(struct driver *driver)
{
    const struct canvas *canvas = &driver->canvas;
    for (int cell = 0; cell < canvas->height * canvas->width; cell++) {
        if (canvas->cells[cell].highlight == HIGHLIGHT_FOCUSED) {
            buffer_cut(&driver->screen, 0);
            canvas_row_text(canvas, cell / canvas->width, &driver->screen);
            return buffer_text(&driver->screen);
        }
    }
    fail_because(__FILE__, __LINE__, "missing", "a cursor", settle(driver));
}

void assert_screen(struct driver *driver, const char *name)
{
    struct buffer path = {0}, expected = {0};
    const char *screen = settle(driver);
    buffer_format(&path, "%s/tests/screens/%s.txt", getenv("PTUI_SOURCE"), name);
    if (getenv("PTUI_UPDATE_SCREENS"))
        write_text(path.bytes, screen);
    if (!read_whole(path.bytes, &expected) || !text_equal(buffer_text(&expected), screen))
        fail_because(__FILE__, __LINE__, "the screen differs from", path.bytes, screen);
    buffer_free(&expected);
    buffer_free(&path);
}

void driver_close(struct driver *driver)
{
    ui_free(driver->ui);
    session_free(driver->session);
    command_free(&driver->command);
    canvas_free(&driver->canvas);
    buffer_free(&driver->screen);
    vec_free(&driver->arguments);
    buffer_free(&driver->words);
    free(driver);
}
