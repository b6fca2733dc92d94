/* A hot static function between exported ones that never run. REBUILT moves the code a little. */
#include "native_work.h"

enum { ROUNDS = 100000 };

unsigned idle_before(unsigned seed)
{
#ifdef REBUILT
    for (volatile unsigned i = 0; i < seed; i++)
        seed ^= i * 77;
#endif
    return seed + 1;
}

static inline unsigned rotate(unsigned value, unsigned by)
{
    return value << by | value >> (32 - by);
}

static inline unsigned mix(unsigned value)
{
    value = rotate(value * 2654435761U, 13);
    value ^= value / 1000003;
    return rotate(value * 40503U, 7) + value % 8191;
}

__attribute__((noinline)) static unsigned hidden_hot(unsigned value)
{
    for (unsigned i = 0; i < ROUNDS; i++)
        value = mix(value + i);
    return value;
}

unsigned idle_after(unsigned seed)
{
    return seed + 2;
}

__attribute__((noinline)) static unsigned hidden_caller(unsigned seed)
{
    return hidden_hot(seed) ^ hidden_hot(seed + 1);
}

unsigned work(unsigned seed)
{
    return hidden_caller(seed) + hidden_hot(seed + 2);
}
