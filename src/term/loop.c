#include <poll.h>
#include <sys/ioctl.h>

#include "ptui/base/task.h"
#include "screen.h"

/* A frame waits this long for the work that a key started, so that quick work causes no flicker. */
enum { PATIENCE_MILLISECONDS = 6, FIRST_PATIENCE_MILLISECONDS = 60 };

static const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};

static volatile sig_atomic_t ending_signal;

struct loop {
    struct ui *ui;
    struct screen *screen;
    struct canvas canvas;
    sigset_t usual_signals;
    bool running, is_behind;
};

static void note_ending(int signal_number)
{
    ending_signal = signal_number;
}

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
        screen_release();
        const bool ok = editor_run(request.text, request.line, screen_input_descriptor(loop->screen),
                                   &loop->usual_signals, &error);
        ui_edited(loop->ui, ok ? NULL : error.message);
        screen_invalidate();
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
    if (loop->running) {
        loop->canvas.coloured = screen_is_coloured(loop->screen);
        ui_draw(loop->ui, &loop->canvas);
        screen_paint(loop->screen, &loop->canvas);
    }
}

/* Returns whether ncurses had anything. Events past the ui's queue would be dropped, so it is let run. */
static bool read_keys(struct loop *loop)
{
    enum { KEYS_PER_FRAME = 256 };
    struct event event;
    int count = 0;
    for (enum input input; count < KEYS_PER_FRAME && (input = input_read(&event)) != INPUT_NONE; count++)
        if (input == INPUT_EVENT)
            ui_handle(loop->ui, event);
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
    if (ppoll(sources, COUNT_OF(sources), wait < 0 ? NULL : &timeout, &loop->usual_signals) <= 0)
        return true;
    int available = 0;
    const bool at_end =
        sources[0].revents & POLLIN && (ioctl(sources[0].fd, FIONREAD, &available) != 0 || !available);
    return !at_end && !(sources[0].revents & (POLLHUP | POLLERR | POLLNVAL));
}

static void run(struct loop *loop)
{
    draw(loop, FIRST_PATIENCE_MILLISECONDS);
    /* After a frame, ncurses may hold keys or a resize that poll cannot see, so it is asked without a wait.
     */
    bool just_drawn = true;
    while (loop->running && wait_for_events(loop, just_drawn) && !ending_signal) {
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
    struct sigaction previous[COUNT_OF(endings)];
    sigset_t held;
    sigemptyset(&held);
    sigaddset(&held, SIGWINCH);
    sigaddset(&held, SIGTSTP);
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        sigaddset(&held, endings[i]);
        sigaction(endings[i], &(struct sigaction){.sa_handler = note_ending}, &previous[i]);
    }
    pthread_sigmask(SIG_BLOCK, &held, &loop.usual_signals);

    loop.screen = screen_open(options, error);
    if (loop.screen) {
        run(&loop);
        screen_close(loop.screen);
    }
    canvas_free(&loop.canvas);

    for (size_t i = 0; i < COUNT_OF(endings); i++)
        sigaction(endings[i], &previous[i], NULL);
    /* The handlers that ncurses set would use the screen that is gone. */
    signal(SIGTSTP, SIG_DFL);
    signal(SIGWINCH, SIG_DFL);
    if (ending_signal)
        raise(ending_signal);
    pthread_sigmask(SIG_SETMASK, &loop.usual_signals, NULL);
    return loop.screen != NULL;
}
