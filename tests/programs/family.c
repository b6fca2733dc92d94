/* Runs the same work in a thread, a forked child and itself: family DEPTH MILLISECONDS.
 * The work is at the bottom of DEPTH calls, and takes that much CPU time in each. */
#include <pthread.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define FUNCTION __attribute__((noinline)) static

struct job {
    long depth, milliseconds;
};

FUNCTION void spin_long(void)
{
    for (volatile int i = 0; i < 600000; i++)
        continue;
}

FUNCTION void spin_short(void)
{
    for (volatile int i = 0; i < 200000; i++)
        continue;
}

// NOLINTNEXTLINE(misc-no-recursion): the depth of the stack is what it is for
FUNCTION void descend(long depth)
{
    if (depth > 1) {
        descend(depth - 1);
        return;
    }
    spin_long();
    spin_short();
}

FUNCTION void work(const struct job *job)
{
    struct timespec used = {0};
    while (used.tv_sec * 1000 + used.tv_nsec / 1000000 < job->milliseconds) {
        descend(job->depth);
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    }
}

FUNCTION void *in_thread(void *job)
{
    prctl(PR_SET_NAME, "side line");
    work(job);
    return NULL;
}

FUNCTION void in_child(const struct job *job)
{
    work(job);
    _exit(0);
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    struct job job = {strtol(argv[1], NULL, 10), strtol(argv[2], NULL, 10)};
    if (fork() == 0)
        in_child(&job);
    pthread_t thread;
    if (pthread_create(&thread, NULL, in_thread, &job) != 0)
        return 1;
    work(&job);
    pthread_join(thread, NULL);
    wait(NULL);
    return 0;
}
