#include <stdlib.h>
#include <string.h>

#include "ptui/io/stream.h"

struct block {
    const uint8_t *bytes;
    size_t size, position;
};

static size_t read_block_at(void *state, uint8_t *into, size_t size, uint64_t position)
{
    const struct block *block = state;
    if (position >= block->size)
        return 0;
    size = size < block->size - position ? size : block->size - (size_t)position;
    memcpy(into, block->bytes + position, size);
    return size;
}

static ssize_t read_block(void *state, uint8_t *into, size_t size, struct error *error)
{
    (void)error;
    struct block *block = state;
    size = read_block_at(block, into, size, block->position);
    block->position += size;
    return (ssize_t)size;
}

struct stream *stream_from_memory(const void *bytes, size_t size)
{
    struct block *block = memory_zeroed(1, sizeof *block);
    *block = (struct block){bytes, size};
    return stream_create((struct stream_source){read_block, free, block, true, read_block_at});
}
