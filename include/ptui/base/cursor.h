/* Reading numbers from untrusted bytes. Past the end, each read gives zero and sets `overran`. */
#ifndef PTUI_BASE_CURSOR_H
#define PTUI_BASE_CURSOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct cursor {
    const uint8_t *bytes;
    size_t left;
    bool is_big_endian, overran;
};

/* Returns the cursor as it would be `count` bytes on. */
static inline struct cursor cursor_after(struct cursor cursor, uint64_t count)
{
    if (count > cursor.left) {
        cursor.left = 0;
        cursor.overran = true;
    } else if (count > 0) {
        cursor.bytes += count;
        cursor.left -= count;
    }
    return cursor;
}

/* Moves past `count` bytes, and returns a cursor on them alone. */
static inline struct cursor cursor_take(struct cursor *cursor, uint64_t count)
{
    struct cursor part = *cursor;
    *cursor = cursor_after(part, count);
    part.overran = cursor->overran;
    part.left = part.overran ? 0 : count;
    return part;
}

/* The same for `count` items of `size` bytes. */
static inline struct cursor cursor_take_items(struct cursor *cursor, uint64_t count, size_t size)
{
    uint64_t total = 0;
    return cursor_take(cursor, __builtin_mul_overflow(count, size, &total) ? UINT64_MAX : total);
}

/* Copies the next bytes as they are. `into` is left alone if there are too few. */
static inline void cursor_copy(struct cursor *cursor, void *into, size_t size)
{
    if (size > cursor->left) {
        cursor->left = 0;
        cursor->overran = true;
        return;
    }
    memcpy(into, cursor->bytes, size);
    cursor->bytes += size;
    cursor->left -= size;
}

/* These two read in this machine's byte order, whatever the cursor's. */
static inline uint64_t cursor_u64(struct cursor *cursor)
{
    uint64_t value = 0;
    cursor_copy(cursor, &value, sizeof value);
    return value;
}

static inline uint32_t cursor_u32(struct cursor *cursor)
{
    uint32_t value = 0;
    cursor_copy(cursor, &value, sizeof value);
    return value;
}

/* Reads a word that is there only if `is_present`. */
static inline uint64_t cursor_u64_if(struct cursor *cursor, bool is_present)
{
    return is_present ? cursor_u64(cursor) : 0;
}

static inline uint8_t cursor_byte(struct cursor *cursor)
{
    if (cursor->left == 0) {
        cursor->overran = true;
        return 0;
    }
    cursor->left--;
    return *cursor->bytes++;
}

/* Reads a text and the zero that ends it. Returns "" if nothing does. */
static inline const char *cursor_text(struct cursor *cursor)
{
    const char *text = (const char *)cursor->bytes;
    *cursor = cursor_after(*cursor, (cursor->left ? strnlen(text, cursor->left) : 0) + 1);
    return cursor->overran ? "" : text;
}

static inline uint64_t cursor_number(struct cursor *cursor, size_t size)
{
    const struct cursor part = cursor_take(cursor, size);
    uint64_t value = 0;
    for (size_t i = 0; i < part.left; i++)
        value = value << 8 | part.bytes[part.is_big_endian ? i : part.left - 1 - i];
    return value;
}

static inline uint64_t cursor_number_at(struct cursor cursor, uint64_t offset, size_t size)
{
    cursor = cursor_after(cursor, offset);
    return cursor_number(&cursor, size);
}

/* Reads a LEB128 number; a negative one comes in two's complement. */
static inline uint64_t cursor_varint(struct cursor *cursor, bool is_signed)
{
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        const uint64_t byte = cursor_byte(cursor);
        value |= (byte & 0x7f) << shift;
        if (byte < 0x80)
            return is_signed && byte >= 0x40 && shift < 57 ? value | UINT64_MAX << (shift + 7) : value;
    }
    *cursor = cursor_after(*cursor, UINT64_MAX);
    return 0;
}

#endif
