#include "x86_length.h"

#include <stdbool.h>
#include <string.h>

enum { ESCAPE = 0x0f, VEX_SHORT = 0xc5, VEX_LONG = 0xc4, EVEX = 0x62, VZEROUPPER = 0x77 };
enum { MAP_0F = 1, MAP_0F38 = 2, MAP_0F3A = 3, MAP_HALF_FLOATS = 5, MAP_MORE_HALF_FLOATS = 6 };

/* A copy with zeros after it, so that only the final length needs checking. */
struct window {
    uint8_t bytes[2 * X86_LONGEST];
    size_t size, at;
};

static bool is_among(uint8_t byte, const char *bytes)
{
    return byte && strchr(bytes, byte);
}

static struct window skip_prefixes(const uint8_t *code, size_t size, const char *prefixes)
{
    struct window window = {.size = size < X86_LONGEST ? size : X86_LONGEST};
    memcpy(window.bytes, code, window.size);
    while (is_among(window.bytes[window.at], prefixes))
        window.at++;
    return window;
}

size_t x86_operand_length(const uint8_t *modrm)
{
    const unsigned mode = *modrm >> 6;
    if (mode == 3)
        return 1;
    const bool has_sib = (*modrm & 7) == 4, has_no_base = mode == 0 && (modrm[has_sib] & 7) == 5;
    return 1U + has_sib + (mode == 1 ? 1U : mode == 2 || has_no_base ? 4U : 0U);
}

/* The window is at the opcode. */
static size_t finish(const struct window *window, unsigned map)
{
    const uint8_t *opcode = window->bytes + window->at;
    const bool has_immediate =
        map == MAP_0F3A || (map == MAP_0F && is_among(*opcode, "\x70\x71\x72\x73\xc2\xc4\xc5\xc6"));
    const size_t operands = map == MAP_0F && *opcode == VZEROUPPER ? 0 : x86_operand_length(opcode + 1);
    const size_t length = window->at + 1 + operands + has_immediate;
    return length <= window->size ? length : 0;
}

size_t x86_vector_length(const uint8_t *code, size_t size)
{
    struct window window = skip_prefixes(code, size, "\x26\x2e\x36\x3e\x64\x65\x67");
    const uint8_t *prefix = window.bytes + window.at;
    if (*prefix != VEX_SHORT && *prefix != VEX_LONG && *prefix != EVEX)
        return 0;
    const unsigned map = *prefix == VEX_SHORT ? MAP_0F : prefix[1] & (*prefix == EVEX ? 7U : 31U);
    const bool is_half_float = *prefix == EVEX && (map == MAP_HALF_FLOATS || map == MAP_MORE_HALF_FLOATS);
    window.at += *prefix == VEX_SHORT ? 2 : *prefix == VEX_LONG ? 3 : 4;
    return (map >= MAP_0F && map <= MAP_0F3A) || is_half_float ? finish(&window, map) : 0;
}

size_t x86_escaped_length(const uint8_t *code, size_t size)
{
    struct window window = skip_prefixes(code, size, "\x26\x2e\x36\x3e\x64\x65\x66\x67\xf0\xf2\xf3");
    window.at += (window.bytes[window.at] & 0xf0) == 0x40; /* REX */
    if (window.bytes[window.at++] != ESCAPE)
        return 0;
    const uint8_t next = window.bytes[window.at];
    if (next != 0x38 && next != 0x3a)
        return is_among(next, "\x01\x0d\x18\x19\x1a\x1b\x1c\x1d\x1e\x1f\xae\xb9\xc7")
                   ? finish(&window, MAP_0F)
                   : 0;
    window.at++;
    return finish(&window, next == 0x38 ? MAP_0F38 : MAP_0F3A);
}
