#ifndef PTUI_TESTS_PROGRAMS_SHAPES_H
#define PTUI_TESTS_PROGRAMS_SHAPES_H

unsigned exported(unsigned count);
unsigned elsewhere(unsigned value);

static inline __attribute__((always_inline)) unsigned stir(unsigned value)
{
    value ^= value >> 7;
    return value * 2654435761U;
}

#endif
