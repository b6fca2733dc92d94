/* A library, or a part of the program. It needs no headers, so it compiles for any machine. */
#include "unwound.h"

APART unsigned spin(void)
{
    volatile unsigned sum = 1;
    for (unsigned i = 0; i < 300000; i++)
        sum = sum * 3 + i;
    return sum;
}

APART unsigned middle(unsigned (*callee)(void))
{
    return callee() + 1;
}
