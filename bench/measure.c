/* Takes one measurement for bench/run, and prints "MILLISECONDS MEGABYTES".
 *
 *   measure command RUNS SCRIPT            the median time of a shell command
 *   measure program RUNS WORDS             the same without a shell, for what takes only milliseconds
 *   measure top RUNS SCRIPT                the median time until the first screen, with its count of notes
 *   measure verdict RUNS SCRIPT            the median time until the verdict
 *   measure screen RUNS SCRIPT             the median time until all three panes are drawn
 *   measure after RUNS SCRIPT TEXT END     the median time from TEXT, which a program prints last, to END
 *   measure move COUNT SCRIPT              the 99th percentile from a cursor key to its frame, from the start
 *   measure idle SECONDS SCRIPT            the CPU time of a screen that is left alone
 *   measure keys RUNS SCRIPT KEYS TEXT     the median time from KEYS to a screen with TEXT, once it is idle
 *   measure keys RUNS SCRIPT KEYS TEXT KEYS TEXT   the same for the second pair, after the first */
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#include <wordexp.h>

#include "../tests/support/terminal.h"
#include "ptui/base/text.h"
#include "ptui/base/vec.h"

enum { WIDTH = 160, HEIGHT = 45 };

struct results {
    VEC(double) times;
    long peak_kib;
};

static void insist(bool condition, const char *what)
{
    if (!condition) {
        fprintf(stderr, "measure: failed: %s\n", what);
        exit(1);
    }
}

static double milliseconds_of(clockid_t clock)
{
    struct timespec time = {0};
    insist(clock_gettime(clock, &time) == 0, "reading a clock");
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

static double now(void)
{
    return milliseconds_of(CLOCK_MONOTONIC);
}

static void note_peak(struct results *results, long kib)
{
    results->peak_kib = kib > results->peak_kib ? kib : results->peak_kib;
}

static void time_command(struct results *results, const char *script, bool with_shell)
{
    wordexp_t words = {0};
    insist(with_shell || wordexp(script, &words, WRDE_NOCMD) == 0, script);
    const double start = now();
    const pid_t child = fork();
    if (child == 0) {
        if (!freopen("/dev/null", "w", stdout))
            _exit(127);
        if (with_shell)
            execl("/bin/sh", "sh", "-c", script, (char *)NULL);
        else if (dup2(STDOUT_FILENO, STDERR_FILENO) >= 0)
            execvp(words.we_wordv[0], words.we_wordv);
        _exit(127);
    }
    int status = 0;
    struct rusage usage = {0};
    insist(wait4(child, &status, 0, &usage) == child && status == 0, script);
    vec_push(&results->times, now() - start);
    note_peak(results, usage.ru_maxrss);
    wordfree(&words);
}

static struct terminal *open_screen(const char *script)
{
    struct terminal *terminal = terminal_open(script, WIDTH, HEIGHT);
    insist(terminal_shows(terminal, "sum%") && terminal_shows(terminal, "2 Source ─ ") &&
               terminal_shows(terminal, "callees of"),
           script);
    return terminal;
}

static void close_screen(struct results *results, struct terminal *terminal)
{
    terminal_type(terminal, "q");
    insist(terminal_wait(terminal) == 0, "quitting");
    note_peak(results, terminal->peak_kib);
    terminal_close(terminal);
}

/* Returns the time from the keys to a finished screen with `text`. */
static double time_keys(struct terminal *terminal, const char *keys, const char *text)
{
    const double start = now();
    terminal_type(terminal, keys);
    insist(terminal_shows(terminal, text) && terminal_loses(terminal, "working…"), keys);
    return now() - start;
}

static double cpu_time(pid_t process)
{
    clockid_t clock = 0;
    insist(clock_getcpuclockid(process, &clock) == 0, "reading CPU time");
    return milliseconds_of(clock);
}

/* Waits until the program does no more work, and so has its index. */
static void let_settle(const struct terminal *terminal)
{
    enum { QUIET_MICROSECONDS = 100000 };
    double before = 0;
    do {
        before = cpu_time(terminal->child);
        usleep(QUIET_MICROSECONDS);
    } while (cpu_time(terminal->child) > before);
}

/* `steps` are pairs of keys and text. Times the last pair or, without any, the opening. */
static void time_screen(struct results *results, const char *script, char *const *steps)
{
    const double start = now();
    struct terminal *terminal = open_screen(script);
    double time = now() - start;
    let_settle(terminal);
    for (; steps[0] && steps[1]; steps += 2) {
        time = time_keys(terminal, steps[0], steps[1]);
        let_settle(terminal);
    }
    vec_push(&results->times, time);
    close_screen(results, terminal);
}

static void time_until(struct results *results, const char *script, const char *text)
{
    const double start = now();
    struct terminal *terminal = terminal_open(script, WIDTH, HEIGHT);
    insist(terminal_shows(terminal, text), script);
    vec_push(&results->times, now() - start);
    close_screen(results, terminal);
}

static void time_between(struct results *results, const char *script, char *const *texts)
{
    struct terminal *terminal = terminal_open(script, WIDTH, HEIGHT);
    insist(texts[0] && terminal_shows(terminal, texts[0]), script);
    const double start = now();
    insist(terminal_shows(terminal, texts[1]), script);
    vec_push(&results->times, now() - start);
    close_screen(results, terminal);
}

static void time_moves(struct results *results, const char *script, int64_t count)
{
    struct terminal *terminal = open_screen(script);
    time_keys(terminal, "g", " 1 of "); /* the verdict may have moved the cursor */
    for (int row = 2; row < count + 2; row++) {
        char position[32];
        snprintf(position, sizeof position, " %d of ", row);
        vec_push(&results->times, time_keys(terminal, "j", position));
    }
    close_screen(results, terminal);
}

static void time_idling(struct results *results, const char *script, int64_t seconds)
{
    struct terminal *terminal = open_screen(script);
    let_settle(terminal);
    const double before = cpu_time(terminal->child);
    sleep((unsigned)seconds);
    vec_push(&results->times, cpu_time(terminal->child) - before);
    close_screen(results, terminal);
}

static int compare_times(const void *a, const void *b, void *context)
{
    (void)context;
    return ORDER(*(const double *)a, *(const double *)b);
}

static void time_once(struct results *results, const char *mode, const char *script, char *const *steps)
{
    if (text_is_one_of(mode, "command program"))
        time_command(results, script, text_equal(mode, "command"));
    else if (text_equal(mode, "after"))
        time_between(results, script, steps);
    else if (text_equal(mode, "top"))
        time_until(results, script, "sum%");
    else if (text_equal(mode, "verdict"))
        time_until(results, script, "! hide");
    else
        time_screen(results, script, steps);
}

int main(int count, char **arguments)
{
    int64_t runs = 0;
    insist(count >= 4 && count % 2 == 0 &&
               text_is_one_of(arguments[1], "command program after top verdict screen move idle keys") &&
               text_to_integer(arguments[2], &runs) && runs > 0,
           "see the usage in bench/measure.c");
    const char *mode = arguments[1], *script = arguments[3];
    const bool moving = text_equal(mode, "move");
    struct results results = {0};
    if (moving)
        time_moves(&results, script, runs);
    else if (text_equal(mode, "idle"))
        time_idling(&results, script, runs);
    else
        for (int64_t run = 0; run < runs; run++)
            time_once(&results, mode, script, arguments + 4);
    vec_sort(&results.times, compare_times, NULL);
    insist(results.times.count > 0, script);
    printf("%.1f %.0f\n", results.times.items[results.times.count * (moving ? 99 : 50) / 100],
           (double)results.peak_kib * 1024 / 1e6);
    vec_free(&results.times);
    return 0;
}
