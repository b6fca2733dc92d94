/* Build ids, as lower- or upper-case hex; Go's own are text with slashes. */
#ifndef PTUI_SRC_SYMBOLS_OBJECT_BUILD_ID_H
#define PTUI_SRC_SYMBOLS_OBJECT_BUILD_ID_H

#include "ptui/base/buffer.h"
#include "ptui/profile/profile.h"
#include "ptui/symbols/object/records.h"

/* Where distributions put debug files, by path and under .build-id. */
#define SYSTEM_DEBUG "/usr/lib/debug"

enum { BUILD_ID_MAX_DIGITS = 200 };

/* Adds `size` bytes in lower-case hex. */
void build_id_format(struct buffer *out, const void *bytes, size_t size);

/* Whether the id is fit to be a part of a path or a URL. */
bool build_id_is_hex(const char *build_id);

/* Returns the mapping's build id, or "" if it has none or a stand-in for one. */
const char *mapping_build_id(const struct profile *profile, uint32_t mapping);

/* Whether `build_id`, as some profiler wrote it, is the binary's. */
bool build_id_matches(const struct binary_facts *facts, const char *build_id);

#endif
