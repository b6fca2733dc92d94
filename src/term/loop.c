#include <poll.h>
#include <sys/ioctl.h>

#include "ptui/base/task.h"
#include "screen.h"
#include "signals.h"

/* A frame waits this long for the work that a key started, so that quick work causes no flicker. */
enum { PATIENCE_MILLISECONDS = 6, FIRST_PATIENCE_MILLISECONDS = 60 };

struct loop {
    struct ui *ui;
    struct screen *screen;
    struct canvas canvas;
    struct signals signals;
    bool running, is_behind;
};

static void serve_request(struct loop *loop, struct request request)
{
    struct error error;
    if (request.kind == REQUEST_QUIT) {
        loop->running = false;
    } else if (request.kind == REQUEST_REPAINT) {
        screen_invalidate();
    } else if (request.kind == REQUEST_COPY) {
        screen_copy(request.text);
    } else if (request.kind == REQUEST_EDIT) {
        screen_release(loop->screen);
        const bool ok = editor_run(request.text, request.line, screen_input_descriptor(loop->screen),
                                   &loop->signals.usual, &error);
        ui_edited(loop->ui, ok ? NULL : error.message);
        screen_invalidate();
    } else if (request.kind == REQUEST_RECORD) {
        screen_release(loop->screen);
        signals_give_back(&loop->signals);
        ui_record(loop->ui);
        loop->running = signals_await_foreground();
        signals_take(&loop->signals);
        screen_resume();
    }
}

/* Lets work and waiting keys run on, for at most `patience` milliseconds. */
static void settle(struct loop *loop, int patience)
{
    /* Waiting spares a flicker only where work is quick. Behind work that is not, the key comes first. */
    const int64_t deadline = task_clock() + (loop->is_behind ? 0 : patience);
    for (int64_t left = 0; loop->running;) {
        const bool working = ui_update(loop->ui, (int)left);
        loop->is_behind = working;
        const struct request request = ui_take_request(loop->ui);
        serve_request(loop, request);
        left = deadline - task_clock();
        if (request.kind == REQUEST_NONE && (!working || left <= 0))
            return;
        left = left > 0 ? left : 0;
    }
}

static void draw(struct loop *loop, int patience)
{
    int height = 0, width = 0;
    screen_size(&height, &width);
    ui_tick(loop->ui, task_clock());
    ui_resize(loop->ui, height, width);
    settle(loop, patience);
    if (loop->running && signals_in_foreground()) {
        loop->canvas.coloured = screen_is_coloured(loop->screen);
        ui_draw(loop->ui, &loop->canvas);
        screen_paint(loop->screen, &loop->canvas);
    }
}

/* Returns whether ncurses had anything. Events past the ui's queue would be dropped, so it is let run. */
static bool read_keys(struct loop *loop)
{
    enum { KEYS_PER_FRAME = 256 };
    int count = 0;
    for (struct input_batch batch; count < KEYS_PER_FRAME && input_read(&batch); count++)
        for (size_t i = 0; i < batch.count; i++)
            ui_handle(loop->ui, batch.events[i]);
    return count > 0;
}

/* Signals are let in only here, so none can slip in between a check and the wait. */
static bool wait_for_events(struct loop *loop, bool briefly)
{
    struct pollfd sources[] = {{screen_input_descriptor(loop->screen), POLLIN, 0},
                               {ui_descriptor(loop->ui), POLLIN, 0},
                               {ui_reading_descriptor(loop->ui), POLLIN, 0}};
    const int wait = briefly ? 0 : ui_next_tick(loop->ui);
    const struct timespec timeout = {wait / 1000, wait % 1000 * 1000000L};
    if (ppoll(sources, COUNT_OF(sources), wait < 0 ? NULL : &timeout, &loop->signals.usual) <= 0)
        return true;
    int available = 0;
    const bool at_end =
        sources[0].revents & POLLIN && (ioctl(sources[0].fd, FIONREAD, &available) != 0 || !available);
    return !at_end && !(sources[0].revents & (POLLHUP | POLLERR | POLLNVAL));
}

/* Gives the terminal up for as long as ptui is stopped or in the background. */
static void step_aside(struct loop *loop, bool stops)
{
    screen_release(loop->screen);
    signals_give_back(&loop->signals);
    if (stops)
        raise(SIGTSTP);
    loop->running = signals_await_foreground();
    signals_take(&loop->signals);
    if (loop->running) {
        screen_resume();
        draw(loop, PATIENCE_MILLISECONDS);
    }
}

static void run(struct loop *loop)
{
    draw(loop, FIRST_PATIENCE_MILLISECONDS);
    /* After a frame, ncurses may hold keys or a resize that poll cannot see, so it is asked without a wait.
     */
    bool just_drawn = true;
    while (loop->running && wait_for_events(loop, just_drawn) && !signals_ending()) {
        const enum pause pause = signals_take_pause();
        if (pause != PAUSE_NONE) {
            step_aside(loop, pause == PAUSE_ASKED);
            just_drawn = true;
            continue;
        }
        ui_tick(loop->ui, task_clock());
        const bool had_keys = read_keys(loop), was_woken = !just_drawn;
        just_drawn = had_keys || was_woken;
        if (just_drawn)
            draw(loop, had_keys || ui_next_tick(loop->ui) >= 0 ? PATIENCE_MILLISECONDS : 0);
    }
}

bool term_run(struct ui *ui, struct term_options options, struct error *error)
{
    struct loop loop = {.ui = ui, .canvas.ascii = !options.utf8, .running = true};
    if (!signals_await_foreground())
        return error_set(error,
                         "the screen cannot be shown from the background: ask for a report such as --top");
    signals_take(&loop.signals);
    loop.screen = screen_open(options, error);
    if (loop.screen) {
        run(&loop);
        screen_close(loop.screen);
    }
    canvas_free(&loop.canvas);
    signal(SIGWINCH, SIG_DFL); /* the handler that ncurses set would use the screen that is gone */
    signals_give_back(&loop.signals);
    return loop.screen != NULL;
}
