/* The kernel's copy of a stack stops at a page that was never used, as in a large buffer, and so loses the
 * callers. Reading such a page once maps it, to the zeros that it stood for already. */
#ifndef PTUI_RECORD_SAMPLER_HOLES_H
#define PTUI_RECORD_SAMPLER_HOLES_H

#include "ptui/base/idmap.h"

/* Reads the `size` bytes at which a copy stopped, unless `tried` has that place. */
void holes_fill(struct idmap *tried, uint32_t pid, uint64_t address, size_t size);

#endif
