/* Works, sleeps, works again and then waits in several ways, beside a pool of threads that have nothing to
 * do. For each step it prints its name, when it began and ended, and its CPU time, in nanoseconds. */
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define APART __attribute__((noinline))

enum { MS = 1000000, POOL = 6 };

static pthread_mutex_t ledger = PTHREAD_MUTEX_INITIALIZER, queue = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t has_job = PTHREAD_COND_INITIALIZER;
static pthread_barrier_t is_held;
static int is_over, ends[2];
static volatile unsigned sink;

static int64_t now(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return (int64_t)time.tv_sec * 1000 * MS + time.tv_nsec;
}

APART static void spin(int ms)
{
    for (const int64_t end = now(CLOCK_THREAD_CPUTIME_ID) + (int64_t)ms * MS;
         now(CLOCK_THREAD_CPUTIME_ID) < end;)
        for (unsigned i = 0; i < 50000; i++)
            sink += i;
}

APART static void doze(int ms)
{
    nanosleep(&(struct timespec){0, (long)ms * MS}, NULL);
}

APART static void parse(void)
{
    spin(80);
}

APART static void back_off(void)
{
    doze(400);
}

APART static void render(void)
{
    spin(80);
}

APART static void *hold_ledger(void *unused)
{
    pthread_mutex_lock(&ledger);
    pthread_barrier_wait(&is_held);
    doze(100);
    pthread_mutex_unlock(&ledger);
    return unused;
}

APART static void post_entry(void)
{
    pthread_t holder;
    pthread_barrier_init(&is_held, NULL, 2);
    pthread_create(&holder, NULL, hold_ledger, NULL);
    pthread_barrier_wait(&is_held);
    pthread_mutex_lock(&ledger);
    pthread_mutex_unlock(&ledger);
    pthread_join(holder, NULL);
}

APART static void read_reply(void)
{
    char reply = 0;
    if (pipe(ends) == 0 && fork() == 0) {
        doze(60);
        sink = (unsigned)write(ends[1], &reply, 1);
        doze(60);
        _exit(0);
    }
    sink = (unsigned)read(ends[0], &reply, 1);
}

APART static void reap(void)
{
    wait(NULL);
}

APART static void *await_job(void *unused)
{
    pthread_mutex_lock(&queue);
    while (!is_over)
        pthread_cond_wait(&has_job, &queue);
    pthread_mutex_unlock(&queue);
    return unused;
}

int main(void)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } steps[] = {{"parse", parse},           {"back_off", back_off},     {"render", render},
                 {"post_entry", post_entry}, {"read_reply", read_reply}, {"reap", reap}};
    pthread_t pool[POOL];
    for (int i = 0; i < POOL; i++)
        pthread_create(&pool[i], NULL, await_job, NULL);
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        const int64_t start = now(CLOCK_MONOTONIC), used = now(CLOCK_THREAD_CPUTIME_ID);
        steps[i].run();
        printf("%s %lld %lld %lld\n", steps[i].name, (long long)start, (long long)now(CLOCK_MONOTONIC),
               (long long)(now(CLOCK_THREAD_CPUTIME_ID) - used));
    }
    pthread_mutex_lock(&queue);
    is_over = 1;
    pthread_cond_broadcast(&has_job);
    pthread_mutex_unlock(&queue);
    for (int i = 0; i < POOL; i++)
        pthread_join(pool[i], NULL);
    return 0;
}
