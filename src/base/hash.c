/* Not xxHash: a flame graph takes the colour of a package from this hash, and must keep it between releases.
 */
#include "ptui/base/hash.h"

#include <string.h>
#include <time.h>

static uint64_t load(const unsigned char *at, size_t size)
{
    uint64_t word = 0;
    memcpy(&word, at, size);
    return word;
}

/* One wide multiplication takes in 16 bytes. Both factors are secret, so neither can be made zero. */
static uint64_t fold(uint64_t first, uint64_t second)
{
#ifdef __SIZEOF_INT128__
    __extension__ const unsigned __int128 product = (unsigned __int128)first * second;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
#else
    return hash_number(hash_number(first) ^ second);
#endif
}

uint64_t hash_bytes(const void *bytes, size_t size, uint64_t seed)
{
    const unsigned char *at = size ? bytes : "", *end = at + size;
    const uint64_t secret = hash_number(seed ^ 0x9e3779b97f4a7c15U);
    uint64_t hash = hash_number(seed + size + 1), first = 0, second = 0;
    for (; end - at > 16; at += 16)
        hash = fold(load(at, 8) ^ secret, load(at + 8, 8) ^ hash);
    /* The last loads overlap what came before, which spares a loop over single bytes. */
    if (size >= 8)
        first = load(size >= 16 ? end - 16 : at, 8), second = load(end - 8, 8);
    else if (size >= 4)
        first = load(at, 4), second = load(end - 4, 4);
    else if (size)
        first = (uint64_t)at[0] << 16 | (uint64_t)at[size / 2] << 8 | end[-1];
    return hash_number(fold(first ^ secret, second ^ hash));
}

uint64_t hash_secret_seed(const void *table)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return hash_number((uintptr_t)table) ^ hash_number((uint64_t)now.tv_nsec);
}
