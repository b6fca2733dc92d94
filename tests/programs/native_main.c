/* Spends its time in native_work.c or native_work.cc, as a library or linked in. */
#include <stdio.h>
#include <time.h>

#include "native_work.h"

int main(void)
{
    unsigned sum = 1;
    while (clock() < CLOCKS_PER_SEC / 4)
        sum += work(sum);
    printf("%u\n", sum);
    return 0;
}
