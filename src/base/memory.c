#include "ptui/base/memory.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { LARGE_BLOCK = 4 << 20, FIRST_HEAP = 24 << 20 };

#ifdef __GLIBC__
/* Page faults are otherwise a third of a short run. All threads share one heap, whose start is set aside at
 * once and may have huge pages. Large blocks are mapped apart, where they grow without being copied. Those
 * get no huge pages, which a virtual machine can be slow to supply. */
__attribute__((constructor)) static void prepare_heap(void)
{
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_MMAP_THRESHOLD, LARGE_BLOCK);
    mallopt(M_TRIM_THRESHOLD, 2 * FIRST_HEAP);
    mallopt(M_TOP_PAD, FIRST_HEAP);
    char *start = sbrk(0);
    void *volatile block = malloc(LARGE_BLOCK / 8); /* more than the heap has, so that it grows now */
    free(block);
    start -= (uintptr_t)start % (size_t)getpagesize();
    madvise(start, (size_t)((char *)sbrk(0) - start), MADV_HUGEPAGE);
    mallopt(M_TOP_PAD, LARGE_BLOCK / 8);
}
#endif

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

void *memory_grow(void *block, size_t *capacity, size_t wanted, size_t size)
{
    /* Growing a block this large copies nothing, so there is no call to set twice its size aside. */
    const size_t step = *capacity * size < (size_t)8 * LARGE_BLOCK ? *capacity : *capacity / 8;
    *capacity = wanted > *capacity + step ? wanted : *capacity + step;
    return memory_resize(block, *capacity, size);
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
