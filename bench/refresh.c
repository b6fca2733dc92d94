/* refresh FILE: rewrites FILE 1,000 times under a live explorer that shows the sum in three panes. Prints the
 * cells of a table's row: the peak memory after every 250, and the CPU time of one. */
#include <poll.h>
#include <sys/resource.h>
#include <time.h>

#include "ptui/ui/ui.h"

enum { REFRESHES = 1000, STACKS = 2000, HEIGHT = 45, WIDTH = 160 };

static bool write_capture(const char *path, long round)
{
    FILE *out = fopen(path, "w");
    if (!out)
        return false;
    for (long i = 0; i < STACKS; i++)
        fprintf(out, "main;serve;route%ld;handler%ld;step%ld;leaf%ld %ld\n", i % 7, i % 50, i % 300, i,
                1 + (i + round) % 9);
    return fclose(out) == 0;
}

static void refresh(struct ui *ui, struct canvas *canvas)
{
    ui_handle(ui, (struct event){.key = 'r'});
    for (bool working = true; working || ui_is_reading(ui);) {
        if (!working)
            poll(&(struct pollfd){.fd = ui_reading_descriptor(ui), .events = POLLIN}, 1, -1);
        working = ui_update(ui, -1);
    }
    ui_draw(ui, canvas);
}

static bool measure(struct ui *ui, const struct session *session, const char *path)
{
    struct canvas canvas = {0};
    ui_resize(ui, HEIGHT, WIDTH);
    for (long round = 1; round <= REFRESHES && write_capture(path, round); round++) {
        struct rusage usage;
        refresh(ui, &canvas);
        if (round % (REFRESHES / 4) == 0 && getrusage(RUSAGE_SELF, &usage) == 0)
            printf(" %.1f MB |", (double)usage.ru_maxrss * 1024 / 1e6);
    }
    printf(" %.1f ms |\n", (double)clock() * 1000 / CLOCKS_PER_SEC / REFRESHES);
    canvas_free(&canvas);
    return session->capture->accumulator.captures == REFRESHES + 1;
}

int main(int count, char **arguments)
{
    if (count != 2) {
        fputs("usage: refresh FILE\n", stderr);
        return 2;
    }
    struct session_options options = {.live_milliseconds = 1000, .live_view = VIEW_SUM};
    struct session *session = session_create();
    struct error error = {"not every capture was written and counted"};
    vec_push(&options.sources, arguments[1]);
    struct ui *ui = write_capture(arguments[1], 0) && session_load(session, &options, NULL, &error)
                        ? ui_create(session, &(struct ui_options){query_default()}, &error)
                        : NULL;
    const bool ok = ui && measure(ui, session, arguments[1]);
    if (!ok)
        fprintf(stderr, "refresh: %s\n", error.message);
    ui_free(ui);
    session_free(session);
    vec_free(&options.sources);
    return !ok;
}
