#include "ptui/cli/progress.h"

#include <signal.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "ptui/base/path.h"
#include "ptui/base/utf8.h"
#include "ptui/workspace/load/load.h"

enum { QUIET_MILLISECONDS = 300, REDRAW_MILLISECONDS = 100, WORDS_WIDTH = 56 };

static volatile sig_atomic_t interrupted;

struct load {
    struct job job;
    struct session *session;
    const struct session_options *options;
    struct error *error;
    bool ok;
};

static void run_load(struct job *job)
{
    struct load *load = (struct load *)job;
    load->ok = session_load(load->session, load->options, &job->task, load->error);
}

static void note_interrupt(int signal_number)
{
    interrupted = signal_number;
}

static void describe(struct buffer *line, const struct task *task, int name_width)
{
    const char *source = task->reading;
    struct source_name name = load_shown_name(source ? source : "");
    static const char usual[] = "/debug/pprof"; /* which would leave no room for the rest */
    char *cut = strstr(name.text, usual);
    if (cut && task->recorded_at && strlen(name.text) > (size_t)name_width)
        memmove(cut, cut + strlen(usual), strlen(cut) - strlen(usual) + 1);
    const int64_t read = (int64_t)task->bytes_read, expected = (int64_t)task->bytes_expected;
    const int64_t recorded_at = task->recorded_at, left = (recorded_at - task_clock() + 999) / 1000;
    if (recorded_at && left > 0)
        buffer_format(line, "ptui: %.*s: recording, %d s left", name_width + 10, name.text, (int)left);
    else if (recorded_at && !read)
        buffer_format(line, "ptui: %.*s: waiting for the reply", name_width + 10, name.text);
    else
        buffer_format(line, "ptui: reading %.*s: %s", name_width,
                      recorded_at ? name.text : path_base(name.text),
                      unit_for_people(read, unit_parse("bytes")).text);
    if (expected)
        buffer_format(line, " (%s)", percent_for_people(share_of(read, expected)).text);
    buffer_add(line, ", Ctrl-C stops");
}

/* The name is cut so that the line cannot wrap, which would defeat the carriage return. */
static void draw(const struct task *task, int *width)
{
    struct winsize size = {.ws_col = 80};
    (void)ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
    const int columns = size.ws_col ? size.ws_col - 1 : 79;
    struct buffer line = {0};
    describe(&line, task, columns > WORDS_WIDTH ? columns - WORDS_WIDTH : 0);
    buffer_cut(&line, (size_t)columns);
    fputc('\r', stderr);
    utf8_print(stderr, line.bytes);
    fprintf(stderr, "%*s", *width > (int)line.length ? *width - (int)line.length : 0, "");
    *width = *width > (int)line.length ? *width : (int)line.length;
    buffer_free(&line);
}

bool load_with_progress(struct session *session, const struct session_options *options, struct error *error)
{
    if (!isatty(STDERR_FILENO) || tcgetpgrp(STDERR_FILENO) != getpgrp())
        return session_load(session, options, NULL, error);
    struct sigaction previous;
    sigaction(SIGINT, &(struct sigaction){.sa_handler = note_interrupt}, &previous);
    struct load load = {{.run = run_load}, session, options, error, false};
    worker_submit(session->worker, &load.job);

    int width = 0;
    bool waited_for_first_byte = false;
    for (int wait = QUIET_MILLISECONDS; !interrupted && !worker_collect(session->worker, wait);
         wait = REDRAW_MILLISECONDS) {
        /* Until data flows, draw once and leave the line alone: ssh may be prompting on it. */
        if (!interrupted && (load.job.task.bytes_read || load.job.task.recorded_at || !waited_for_first_byte))
            draw(&load.job.task, &width);
        waited_for_first_byte = true;
    }
    if (width)
        fprintf(stderr, "\r%*s\r", width + (interrupted ? 2 : 0), "");
    sigaction(SIGINT, interrupted ? &(struct sigaction){.sa_handler = SIG_DFL} : &previous, NULL);
    if (interrupted)
        raise(SIGINT);
    return load.ok;
}
