/* Spends its time in a signal handler, so that most callers are instructions that were interrupted. */
#include <signal.h>
#include <sys/time.h>
#include <time.h>

#include "native_work.h"

static volatile unsigned sum = 1;

static void on_alarm(int number)
{
    sum += work((unsigned)number);
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 500}, NULL);
}

int main(void)
{
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_alarm}, NULL);
    raise(SIGALRM);
    while (clock() < CLOCKS_PER_SEC / 2)
        for (unsigned i = 1; i < 100000; i++)
            sum = (sum * 31 + i) ^ sum >> 3;
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = SIG_IGN}, NULL);
    return 0;
}
