/* Allocates known amounts: a peak of 3 MB in hold(), 1,000 temporaries in churn(), and 5,000 bytes in lose()
 * that are never freed. An argument repeats churn() so many times. */
#include <stdlib.h>

static void *volatile kept[3];

static long fib(int n) /* NOLINT(misc-no-recursion) */
{
    return n < 2 ? n : fib(n - 1) + fib(n - 2);
}

static void hold(void)
{
    for (int i = 0; i < 3; i++)
        kept[i] = malloc(1000000);
    kept[0] = fib(18) ? kept[0] : NULL;
    for (int i = 0; i < 3; i++)
        free(kept[i]);
}

static void churn(void)
{
    for (size_t i = 0; i < 1000; i++) {
        kept[0] = malloc(1 + i);
        free(kept[0]);
    }
}

static void lose(void)
{
    kept[0] = malloc(5000);
}

int main(int count, char **arguments)
{
    hold();
    for (long rounds = count > 1 ? strtol(arguments[1], NULL, 10) : 1; rounds > 0; rounds--)
        churn();
    lose();
    return 0;
}
