/* The names that C++ and Rust compilers give the linker, turned back into what was written. */
#ifndef PTUI_BASE_DEMANGLE_H
#define PTUI_BASE_DEMANGLE_H

#include <stdbool.h>

#include "ptui/base/buffer.h"

enum name_detail {
    DETAIL_SHORT,     /* ns::sum */
    DETAIL_TEMPLATES, /* ns::sum<int> */
    DETAIL_FULL,      /* int ns::sum<int>(int, int) */
    DETAIL_LINKER,    /* _ZN2ns3sumIiEET_S1_S1_ */
    DETAIL_COUNT
};

/* Whether `name` starts as a mangled one does, or is a Rust name that still has its escapes or its hash. */
bool demangle_applies(const char *name);

/* Sets `out` to `name` at that detail, and says whether it was a mangled name. If not, `out` is a copy. */
bool demangle(const char *name, enum name_detail detail, struct buffer *out);

/* The same for a C++ signature that is readable already, such as "void ns::sum<int>(int) const". */
bool demangle_signature(const char *signature, enum name_detail detail, struct buffer *out);

/* Does whichever of the two applies to a function in `file`, which may be "". */
bool demangle_function(const char *name, const char *file, enum name_detail detail, struct buffer *out);

#endif
