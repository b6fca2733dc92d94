#include "ptui/base/extras.h"

#include "config.h"

static const struct extra_facts extras[EXTRA_COUNT] = {
    [EXTRA_CAPSTONE] = {"Capstone", "assembly", "libcapstone-dev", "capstone-devel", HAVE_CAPSTONE},
    [EXTRA_CURL] = {"libcurl", "URLs and Pyroscope", "libcurl4-openssl-dev", "libcurl-devel", HAVE_CURL},
    [EXTRA_ZSTD] = {"zstd", ".zst files and perf record -z", "libzstd-dev", "libzstd-devel", HAVE_ZSTD},
    [EXTRA_LZ4] = {"LZ4", ".lz4 files", "liblz4-dev", "lz4-devel", HAVE_LZ4},
    [EXTRA_YAJL] = {"yajl", "profiles in JSON", "libyajl-dev", "yajl-devel", HAVE_YAJL},
    [EXTRA_LIBIBERTY] = {"libiberty", "readable C++ and Rust names", "libiberty-dev", "binutils-devel",
                         HAVE_LIBIBERTY},
    [EXTRA_ISAL] = {"ISA-L", "faster gzip", "libisal-dev", "isa-l-devel", HAVE_ISAL},
};

const struct extra_facts *extra_facts(enum extra extra)
{
    return &extras[extra];
}

bool extra_refuse(enum extra extra, const char *need, struct error *error)
{
    const struct extra_facts *facts = &extras[extra];
    return error_set(error,
                     "%s, and this ptui was built without %s: install %s (Debian, Ubuntu) or %s (Fedora), "
                     "and build ptui again",
                     need, facts->name, facts->debian, facts->fedora);
}
