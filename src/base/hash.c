#include "ptui/base/hash.h"

#include <time.h>

#define XXH_INLINE_ALL /* one shared library fewer to load at every start */
#include <xxhash.h>

uint64_t hash_bytes(const void *bytes, size_t size, uint64_t seed)
{
    /* XXH3 only adds the seed to a short text, so similar seeds could cancel the difference of two. */
    return XXH3_64bits_withSeed(size ? bytes : "", size, hash_number(seed));
}

uint64_t hash_secret_seed(const void *table)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return hash_number((uintptr_t)table) ^ hash_number((uint64_t)now.tv_nsec);
}
