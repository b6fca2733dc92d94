/* A second unit, which link-time optimisation inlines into the first. */
#include "shapes.h"

unsigned elsewhere(unsigned value)
{
    while (value % 5 != 0)
        value = stir(value);
    return value;
}
