/* Spends a quarter of a second of CPU time below the kind of frame that its argument names. */
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "unwound.h"

enum { COUNT = 1000, DEPTH = 100, FRAME_SIZE = 200 };

static bool has_time_left(void)
{
    return clock() < CLOCKS_PER_SEC / 4;
}

APART static unsigned outer(void)
{
    return middle(spin) + 1;
}

APART static int compare(const void *left, const void *right)
{
    for (volatile int delay = 0; delay < 50; delay++) /* or too few samples would fall here */
        continue;
    return *(const int *)left - *(const int *)right;
}

APART static unsigned sort(void)
{
    int numbers[COUNT];
    for (int i = 0; i < COUNT; i++)
        numbers[i] = i * 7919 % COUNT;
    qsort(numbers, COUNT, sizeof *numbers, compare);
    return (unsigned)numbers[0];
}

APART static unsigned read_clock(void)
{
    struct timespec now = {0};
    for (int i = 0; i < 50 * COUNT; i++)
        clock_gettime(CLOCK_MONOTONIC, &now);
    return (unsigned)now.tv_sec;
}

APART static void handle(int number)
{
    volatile unsigned result = spin() + (unsigned)number;
    (void)result;
}

APART static unsigned interrupt(void)
{
    const struct sigaction action = {.sa_handler = handle};
    return (unsigned)(sigaction(SIGUSR1, &action, NULL) + raise(SIGUSR1));
}

APART static void *work(void *result)
{
    while (has_time_left())
        *(unsigned *)result += spin();
    return NULL;
}

APART static unsigned start_thread(void)
{
    pthread_t thread;
    unsigned result = 0;
    return pthread_create(&thread, NULL, work, &result) == 0 && pthread_join(thread, NULL) == 0 ? result : 0;
}

/* gcc finds the caller of such a frame by an expression. */
APART static unsigned realign(void)
{
    _Alignas(64) volatile unsigned aligned = spin() % 8;
    volatile char *room = __builtin_alloca(aligned + 1);
    room[0] = 1;
    return spin() + (unsigned)room[0];
}

/* NOLINTNEXTLINE(misc-no-recursion) */
APART static unsigned descend(int depth)
{
    volatile char room[FRAME_SIZE];
    room[depth] = 1;
    const unsigned result = depth ? descend(depth - 1) : spin();
    return result + (unsigned)room[depth];
}

APART static unsigned recurse(void)
{
    return descend(DEPTH) + 1;
}

int main(int count, char **arguments)
{
    static const struct {
        const char *name;
        unsigned (*run)(void);
    } modes[] = {{"outer", outer},         {"sort", sort},       {"read_clock", read_clock},
                 {"interrupt", interrupt}, {"realign", realign}, {"recurse", recurse}};
    if (count > 1 && strcmp(arguments[1], "thread") == 0)
        start_thread();
    for (size_t i = 0; count > 1 && i < sizeof modes / sizeof *modes; i++)
        while (strcmp(modes[i].name, arguments[1]) == 0 && has_time_left())
            modes[i].run();
    return 0;
}
