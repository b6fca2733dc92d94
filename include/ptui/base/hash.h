/* Hash functions for the tables in base. */
#ifndef PTUI_BASE_HASH_H
#define PTUI_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

/* Spreads the bits of `value`; no two values give the same result. */
static inline uint64_t hash_number(uint64_t value)
{
    value = (value ^ value >> 32) * 0x9e3779b97f4a7c15U;
    value = (value ^ value >> 29) * 0xd6e8feb86659fd93U;
    return value ^ value >> 32;
}

uint64_t hash_bytes(const void *bytes, size_t size, uint64_t seed);

/* Returns a seed that a file's author cannot predict, so that keys cannot be made to collide. */
uint64_t hash_secret_seed(const void *table);

#endif
