#include "ptui/base/hash.h"

#include <string.h>
#include <time.h>

uint64_t hash_bytes(const void *bytes, size_t size, uint64_t seed)
{
    const unsigned char *at = bytes;
    uint64_t hash = hash_number(seed + size);
    for (; size >= sizeof hash; size -= sizeof hash, at += sizeof hash) {
        uint64_t word;
        memcpy(&word, at, sizeof word);
        hash = hash_number(hash ^ word);
    }
    uint64_t tail = 0;
    for (size_t i = 0; i < size; i++)
        tail = tail << 8 | at[i];
    return hash_number(hash ^ tail);
}

uint64_t hash_secret_seed(const void *table)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return hash_number((uintptr_t)table) ^ hash_number((uint64_t)now.tv_nsec);
}
