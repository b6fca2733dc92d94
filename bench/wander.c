/* A program to record: for SECONDS of CPU time it takes 4,096 different paths of calls, in no order. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { TURNS = 12, STEPS = 20000 };

// NOLINTBEGIN(misc-no-recursion): the stacks are what it is for
static void walk(uint32_t path, int turns);

static void go_left(uint32_t path, int turns)
{
    walk(path / 2, turns - 1);
}

static void go_right(uint32_t path, int turns)
{
    walk(path / 2, turns - 1);
}

static void walk(uint32_t path, int turns)
{
    if (turns && path % 2)
        go_left(path, turns);
    else if (turns)
        go_right(path, turns);
    else
        for (volatile int i = 0; i < STEPS; i++)
            continue;
}

// NOLINTEND(misc-no-recursion)

/* With a second argument it takes that many walks instead, and then prints how long they took. */
int main(int argc, char **argv)
{
    const long seconds = argc > 1 ? strtol(argv[1], NULL, 10) : 1,
               walks = argc > 2 ? strtol(argv[2], NULL, 10) : 0;
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    for (uint32_t i = 0; walks ? i < walks : i % 256 || clock() / CLOCKS_PER_SEC < seconds; i++)
        walk(i * 2654435761U >> 8, TURNS);
    clock_gettime(CLOCK_MONOTONIC, &end);
    if (walks)
        printf("%.1f ms of walking\n",
               (double)(end.tv_sec - start.tv_sec) * 1e3 + (double)(end.tv_nsec - start.tv_nsec) / 1e6);
    return 0;
}
