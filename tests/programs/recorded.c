/* Spends its time in spin(), three parts to the one of skim(), by way of a thread, a child and an exec. The
 * first argument is milliseconds of CPU time; the second says how to end, or what else to do. */
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define APART __attribute__((noinline))

#ifndef SKIMS
#define SKIMS 1
#endif

enum { LAPS = 400000, WIDE_FRAME = 40000 };

static volatile unsigned sink;
static long milliseconds;

static long cpu_time(void)
{
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return time.tv_sec * 1000 + time.tv_nsec / 1000000;
}

APART static void spin(long length)
{
    for (const long end = cpu_time() + length; cpu_time() < end;)
        for (unsigned i = 0; i < LAPS; i++)
            sink += i; /* hot */
}

APART static void skim(long length)
{
    for (const long end = cpu_time() + length; cpu_time() < end;)
        for (unsigned i = 0; i < LAPS; i++)
            sink ^= i;
}

/* Five times the stack that perf copies. */
APART static void descend(int more) // NOLINT(misc-no-recursion)
{
    volatile char room[WIDE_FRAME];
    room[0] = 1;
    if (more)
        descend(more - 1);
    else
        spin(milliseconds);
    sink += (unsigned)room[0];
}

static void *work(void *argument)
{
    spin(milliseconds);
    sink++;
    return argument;
}

APART static void doze(void)
{
    puts("dozing");
    fflush(stdout);
    nanosleep(&(struct timespec){milliseconds / 1000, milliseconds % 1000 * 1000000}, NULL);
    sink++;
}

static void spread_out(const char *program, const char *length)
{
    pthread_t thread;
    if (!fork())
        _exit(execl(program, program, length, "alone", (char *)NULL));
    pthread_create(&thread, NULL, work, NULL);
    skim(milliseconds * SKIMS);
    descend(0);
    pthread_join(thread, NULL);
    wait(NULL);
}

int main(int count, char **arguments)
{
    const char *way = count > 2 ? arguments[2] : "";
    milliseconds = strtol(arguments[1], NULL, 10);
    if (!*way) {
        spread_out(arguments[0], arguments[1]);
    } else if (strcmp(way, "doze") == 0) {
        doze();
    } else {
        spin(20);
        puts("spinning");
        fflush(stdout);
        descend(strcmp(way, "deep") == 0 ? 4 : 0);
    }
    if (strcmp(way, "crash") == 0)
        raise(SIGSEGV);
    return strcmp(way, "fail") == 0 ? 7 : 0;
}
