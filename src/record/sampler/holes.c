#include "holes.h"

#include <sys/uio.h>

enum { LONGEST_READ = 64 * 1024, PID_SHIFT = 42 };

void holes_fill(struct idmap *tried, uint32_t pid, uint64_t address, size_t size)
{
    const uint32_t next = (uint32_t)tried->count;
    if (idmap_add(tried, (uint64_t)pid << PID_SHIFT ^ address >> 8, next) != next)
        return;
    uint8_t ignored[LONGEST_READ];
    const struct iovec own = {ignored, size < sizeof ignored ? size : sizeof ignored};
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    const struct iovec theirs = {(void *)(uintptr_t)address, own.iov_len};
    process_vm_readv((pid_t)pid, &own, 1, &theirs, 1, 0); /* which fails at the stack's true end */
}
