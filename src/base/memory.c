#include "ptui/base/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Process-wide by nature: any allocation, on any thread, can be the one that fails. */
static void (*_Atomic prepare_exit)(void);

void memory_on_exhaustion(void (*prepare)(void))
{
    prepare_exit = prepare;
}

_Noreturn void resource_exhausted(const char *resource)
{
    void (*const prepare)(void) = prepare_exit;
    if (prepare)
        prepare();
    fprintf(stderr, "ptui: out of %s\n", resource);
    _exit(1);
}

_Noreturn void memory_exhausted(void)
{
    resource_exhausted("memory");
}

void *memory_zeroed(size_t count, size_t size)
{
    void *block = calloc(count ? count : 1, size);
    if (!block)
        memory_exhausted();
    return block;
}

void *memory_resize(void *block, size_t count, size_t size)
{
    void *resized = reallocarray(block, count ? count : 1, size);
    if (!resized)
        memory_exhausted();
    return resized;
}

uint32_t *memory_indexes(size_t count)
{
    uint32_t *indexes = memory_resize(NULL, count, sizeof *indexes);
    memset(indexes, 0xff, count * sizeof *indexes);
    return indexes;
}

char *memory_copy_text(const char *text)
{
    const size_t size = strlen(text) + 1;
    return memcpy(memory_resize(NULL, size, 1), text, size);
}
