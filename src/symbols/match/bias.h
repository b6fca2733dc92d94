/* Where a binary was loaded: from addresses at run time to those of the file. */
#ifndef PTUI_SRC_SYMBOLS_MATCH_BIAS_H
#define PTUI_SRC_SYMBOLS_MATCH_BIAS_H

#include "ptui/profile/profile.h"
#include "ptui/symbols/object/binary.h"

/* What perf calls the kernel's mapping. The name of the symbol at its start follows. */
#define KERNEL_FILE "[kernel.kallsyms]"

struct placement {
    uint64_t bias;
    bool is_possible;
    bool has_same_size; /* the mapping ends where a segment does, or has no end to compare */
};

/* Whether the mapping only stands in for those that the profile lacks. */
bool mapping_is_fake(const struct mapping *mapping);

/* Whether its code lies in the upper half of the address space. */
bool binary_is_kernel(const struct binary *binary);

/* Works out where the binary was loaded. `file` is the mapping's, which for a kernel names the symbol at its
 * start. */
struct placement placement_find(struct binary *binary, const struct mapping *mapping, const char *file);

#endif
