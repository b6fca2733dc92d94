/* Read one by one, each varint has to wait for the length of the one before. Here the starts are found first,
 * from the top bits of many bytes at once, and the ids are then decoded four at a time. */
#include "stack_ids.h"

#include <endian.h>
#include <string.h>

enum { LANES = 4, BLOCK = 64 };

typedef uint32_t words __attribute__((vector_size(LANES * sizeof(uint32_t))));
typedef int32_t signed_words __attribute__((vector_size(LANES * sizeof(int32_t))));

/* Returns a bit for each byte that is the last of a varint, and maybe for a few beyond `size`. */
static uint64_t find_ends(const uint8_t *bytes, size_t size)
{
    uint64_t ends = 0;
    for (size_t at = 0; at < size; at += sizeof ends) {
        uint64_t word;
        memcpy(&word, bytes + at, sizeof word);
        ends |= (~le64toh(word) & 0x8080808080808080U) * 0x0002040810204081U >> 56 << at;
    }
    return ends;
}

/* Stores the four bytes at the start of each varint, and returns the end of what was stored. */
static uint32_t *copy_starts(struct wire ids, uint32_t *out)
{
    uint64_t follows_end = 1;
    for (size_t left = wire_size(ids); left;) {
        const size_t size = left < BLOCK ? left : BLOCK;
        const uint64_t ends = find_ends(ids.at, size);
        for (uint64_t starts = (ends << 1 | follows_end) & UINT64_MAX >> (BLOCK - size); starts;
             starts &= starts - 1) {
            uint32_t word;
            memcpy(&word, ids.at + (unsigned)__builtin_ctzll(starts), sizeof word);
            *out++ = le32toh(word);
        }
        follows_end = ends >> (BLOCK - 1);
        ids.at += size;
        left -= size;
    }
    return out;
}

bool pprof_decode_small_ids(struct wire ids, index_vec *codes, uint32_t *highest)
{
    if (ids.at < ids.end && ids.end[-1] >= 0x80)
        return false;
    vec_reserve(codes, wire_size(ids) + LANES);
    uint32_t *const first = codes->items + codes->count, *const end = copy_starts(ids, first);
    memcpy(end, &(words){1, 1, 1, 1}, sizeof(words)); /* a harmless id for the spare lanes */
    signed_words most = {0};
    words faults = {0};
    for (uint32_t *at = first; at < end; at += LANES) {
        words id;
        memcpy(&id, at, sizeof id);
        const words ends = ~id & 0x80808080U;
        id &= ends ^ (ends - 1);
        id = (id & 0x007f007f) | (id & 0x7f007f00) >> 1;
        const words code = ((id & 0x3fff) | id >> 16 << 14) - 1;
        memcpy(at, &code, sizeof code);
        faults |= code | (words)(ends == 0);
        const signed_words is_more = (signed_words)code > most;
        most ^= (most ^ (signed_words)code) & is_more;
    }
    if ((faults[0] | faults[1] | faults[2] | faults[3]) > INT32_MAX)
        return false;
    const signed_words are_higher = most > (int32_t)(*highest < INT32_MAX ? *highest : INT32_MAX);
    if (are_higher[0] | are_higher[1] | are_higher[2] | are_higher[3])
        for (size_t lane = 0; lane < LANES; lane++)
            *highest = (uint32_t)most[lane] > *highest ? (uint32_t)most[lane] : *highest;
    codes->count += (size_t)(end - first);
    return true;
}
