/* Taking perf's records apart. Reading past the end gives zeros and is remembered, to be checked once. */
#ifndef PTUI_SRC_FORMATS_PERF_DATA_FIELDS_H
#define PTUI_SRC_FORMATS_PERF_DATA_FIELDS_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

struct perf_fields {
    const uint8_t *at;
    size_t left;
    bool overran;
};

/* Returns `count` items of `size` bytes, or an empty piece that has overrun. */
static inline struct perf_fields perf_take(struct perf_fields *fields, uint64_t count, size_t size)
{
    size_t total = 0;
    if (__builtin_mul_overflow(count, size, &total) || total > fields->left) {
        fields->left = 0;
        fields->overran = true;
        return *fields;
    }
    const struct perf_fields piece = {fields->at, total, false};
    fields->at += total;
    fields->left -= total;
    return piece;
}

static inline void perf_copy(struct perf_fields *fields, void *into, size_t size)
{
    const struct perf_fields piece = perf_take(fields, 1, size);
    if (!piece.overran)
        memcpy(into, piece.at, size);
}

static inline uint64_t perf_u64(struct perf_fields *fields)
{
    uint64_t value = 0;
    perf_copy(fields, &value, sizeof value);
    return value;
}

static inline uint32_t perf_u32(struct perf_fields *fields)
{
    uint32_t value = 0;
    perf_copy(fields, &value, sizeof value);
    return value;
}

/* Reads a word that is there only if `is_present`. */
static inline uint64_t perf_u64_if(struct perf_fields *fields, bool is_present)
{
    return is_present ? perf_u64(fields) : 0;
}

/* Returns the text that ends at the next zero byte, without moving past it. */
static inline const char *perf_text(struct perf_fields *fields)
{
    if (fields->left && memchr(fields->at, 0, fields->left))
        return (const char *)fields->at;
    fields->overran = true;
    return "";
}

struct perf_record {
    uint32_t type;
    uint16_t misc;
    struct perf_fields body;
};

#endif
