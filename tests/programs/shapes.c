/* Code in the shapes that an optimiser makes: nested inlining, a cold part, a static function, library calls.
 */
#include <stdio.h>
#include <stdlib.h>

#include "shapes.h"

static inline __attribute__((always_inline)) unsigned stir_twice(unsigned value)
{
    value = stir(value);
    printf("%u\n", value);
    return stir(value + 1);
}

static __attribute__((noinline)) unsigned hidden(unsigned count)
{
    unsigned sum = 0;
    for (unsigned i = 0; i < count; i++)
        sum += stir_twice(sum + i);
    return sum;
}

static __attribute__((cold, noinline)) void complain(unsigned value)
{
    printf("%u is odd\n", value);
}

__attribute__((noinline)) unsigned exported(unsigned count)
{
    const unsigned sum = hidden(count);
    if (sum == 77) {
        complain(stir(count));
        abort();
    }
    return elsewhere(sum) + 1;
}

int main(int count, char **arguments)
{
    puts(arguments[0]);
    return (int)exported((unsigned)count);
}
