/* The libraries that ptui can be built without. */
#ifndef PTUI_BASE_EXTRAS_H
#define PTUI_BASE_EXTRAS_H

#include "ptui/base/error.h"

enum extra {
    EXTRA_CAPSTONE,
    EXTRA_CURL,
    EXTRA_ZSTD,
    EXTRA_LZ4,
    EXTRA_YAJL,
    EXTRA_LIBIBERTY,
    EXTRA_ISAL,
    EXTRA_COUNT
};

struct extra_facts {
    const char *name, *category;
    const char *debian, *fedora; /* the packages to build with */
    bool is_built_in;
};

const struct extra_facts *extra_facts(enum extra extra);

/* Words a failure that starts with `need`, such as "is JSON", and says what to install. It is false. */
bool extra_refuse(enum extra extra, const char *need, struct error *error);

#endif
