#include "bias.h"

#include <elf.h>

#include "ptui/base/text.h"

enum { SMALL_PAGE = 4096 };

static const uint64_t page_sizes[] = {SMALL_PAGE, 16384, 65536};
static const uint64_t kernel_half = UINT64_C(1) << 63, powerpc_kernel_offset = UINT64_C(0xc) << 60;

static uint64_t round_down(uint64_t value, uint64_t page)
{
    return value - value % page;
}

static uint64_t round_up(uint64_t value, uint64_t page)
{
    return round_down(value + page - 1, page);
}

bool mapping_is_fake(const struct mapping *mapping)
{
    return !mapping->start && !mapping->offset && (!mapping->limit || mapping->limit == UINT64_MAX);
}

static const struct binary_segment *first_code(const struct binary_facts *facts)
{
    for (size_t i = 0; i < facts->segment_count; i++)
        if (facts->segments[i].is_executable)
            return &facts->segments[i];
    return NULL;
}

bool binary_is_kernel(const struct binary *binary)
{
    const struct binary_segment *code = first_code(binary_facts(binary));
    return code && code->address >= kernel_half;
}

static bool place_kernel(struct binary *binary, const struct mapping *mapping, const char *file,
                         uint64_t *bias)
{

    const uint64_t start = mapping->start, offset = mapping->offset;
    const uint64_t text = first_code(binary_facts(binary))->address;
    const char *suffix = text_starts(file, KERNEL_FILE) ? file + strlen(KERNEL_FILE) : "";
    const char *anchor = *suffix ? suffix : "_stext";
    struct binary_symbol symbol = {0};
    const bool has_anchor = binary_symbol_named(binary, anchor, &symbol);
    const bool anchor_agrees = has_anchor && start % SMALL_PAGE == symbol.start % SMALL_PAGE;
    if (text == start - offset)
        *bias = offset;
    else if (!start && has_anchor)
        *bias = -symbol.start;
    else if (start >= kernel_half && (!offset || offset == start || offset == powerpc_kernel_offset))
        *bias = start - (anchor_agrees ? symbol.start : text);
    else if (start % SMALL_PAGE && anchor_agrees)
        *bias = start - symbol.start;
    else if (!start)
        *bias = -text;
    else
        return false;
    return true;
}

static uint64_t overlap(uint64_t start, uint64_t size, uint64_t other_start, uint64_t other_size)
{
    if (start > other_start) {
        SWAP(uint64_t, start, other_start);
        SWAP(uint64_t, size, other_size);
    }
    if (other_start - start >= size)
        return 0;
    size -= other_start - start;
    return size < other_size ? size : other_size;
}

/* Linkers let segments share a page of the file, but only one with code can have been sampled. */
static const struct binary_segment *code_within(const struct binary_facts *facts, uint64_t start,
                                                uint64_t size, bool by_address)
{
    const struct binary_segment *best = NULL;
    uint64_t most = 0;
    for (size_t i = 0; i < facts->segment_count; i++) {
        const struct binary_segment *segment = &facts->segments[i];
        const uint64_t shared =
            overlap(start, size, by_address ? segment->address : segment->offset, segment->memory_size);
        if (segment->is_executable && shared > most) {
            best = segment;
            most = shared;
        }
    }
    return best;
}

/* Some profilers record the last byte of a mapping as its limit, and some do not round it at all. */
static bool ends_with_segment(const struct binary_facts *facts, uint64_t limit)
{
    for (size_t i = 0; i < facts->segment_count; i++) {
        const struct binary_segment *segment = &facts->segments[i];
        for (size_t page = 0; segment->is_executable && page < COUNT_OF(page_sizes); page++)
            if (round_up(segment->address + segment->memory_size, page_sizes[page]) ==
                round_up(limit, SMALL_PAGE))
                return true;
    }
    return false;
}

/* A separate debug file keeps the addresses of the segments, but not their offsets. */
static uint64_t place_without_offsets(const struct binary_facts *facts, const struct mapping *mapping)
{
    const struct binary_segment *code = first_code(facts);
    const uint64_t size = round_up(mapping->limit - mapping->start, SMALL_PAGE);
    for (size_t page = 0; page < COUNT_OF(page_sizes); page++) {
        const uint64_t first = round_down(code->address, page_sizes[page]);
        if (round_up(code->address + code->memory_size, page_sizes[page]) - first == size)
            return mapping->start - first;
    }
    return mapping->start - mapping->offset - round_down(facts->segments[0].address, SMALL_PAGE);
}

struct placement placement_find(struct binary *binary, const struct mapping *mapping, const char *file)
{
    const struct binary_facts *facts = binary_facts(binary);
    const uint64_t size = mapping->limit > mapping->start ? mapping->limit - mapping->start : UINT64_MAX;
    struct placement placement = {0, true, true};
    if (mapping_is_fake(mapping)) {
        placement.bias = mapping->counts_from_base && facts->segment_count ? -facts->segments[0].address : 0;
        return placement;
    }
    if (facts->type == ET_REL)
        return (struct placement){mapping->start, !mapping->offset, true};
    if (!first_code(facts))
        return (struct placement){0};
    if (binary_is_kernel(binary)) {
        placement.is_possible = place_kernel(binary, mapping, file, &placement.bias);
        return placement;
    }
    if (facts->type == ET_EXEC && code_within(facts, mapping->start, size, true)) {
        placement.bias = 0;
    } else if (!facts->has_code) {
        placement.bias = place_without_offsets(facts, mapping);
    } else {
        const struct binary_segment *code = code_within(facts, mapping->offset, size, false);
        if (!code)
            return (struct placement){0};
        placement.bias = (mapping->start - mapping->offset) - (code->address - code->offset);
    }
    placement.has_same_size = size == UINT64_MAX || ends_with_segment(facts, mapping->limit - placement.bias);
    return placement;
}
