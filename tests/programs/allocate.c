/* Known work for gperftools and jemalloc to record: memory that is kept, memory that is freed, and with
 * an argument, CPU time that is all spent below one call. */
#include <stdlib.h>
#include <time.h>

enum { KEPT_BLOCKS = 64, KEPT_SIZE = 100000, FREED_BLOCKS = 500, FREED_SIZE = 3000, SPINS = 20000000 };

static __attribute__((noinline)) void keep(void *volatile *blocks)
{
    for (int i = 0; i < KEPT_BLOCKS; i++)
        blocks[i] = malloc(KEPT_SIZE);
}

static __attribute__((noinline)) void churn(void)
{
    for (int i = 0; i < FREED_BLOCKS; i++) {
        void *volatile block = malloc(FREED_SIZE);
        free(block);
    }
}

static __attribute__((noinline)) void spin(void)
{
    for (volatile int i = 0; i < SPINS; i++)
        continue;
}

static __attribute__((noinline)) void only_caller(void)
{
    while (clock() < CLOCKS_PER_SEC / 2)
        spin();
}

int main(int argc, char **argv)
{
    (void)argv;
    void *volatile blocks[KEPT_BLOCKS];
    keep(blocks);
    churn();
    if (argc > 1)
        only_caller();
    return blocks[0] == NULL;
}
