/* Giving names to a profile's addresses: finding each mapping's binary, checking it, and reading it. */
#ifndef PTUI_SYMBOLS_SYMBOLIZE_H
#define PTUI_SYMBOLS_SYMBOLIZE_H

#include "ptui/base/task.h"
#include "ptui/profile/profile.h"
#include "ptui/symbols/binary.h"

struct symbolize_options {
    const char *binary;      /* named on the command line; or NULL */
    const char *binary_path; /* directories between colons; or NULL */
    const char *build_id;    /* replaces the main mapping's; or NULL */
    const char *beside;      /* a profile whose directory is searched too; or NULL */
    bool none, force, symbols_only;
};

/* A mapping's binary, or why there is none. It lives as long as the `binaries` that made it. */
struct mapped_binary {
    struct binary *binary; /* NULL unless it was found and fits */
    uint64_t bias;         /* a profile's address, minus this, is the file's */
    const char *trouble;   /* without a binary: the cause and the remedy, as whole sentences */
};

/* The binaries that have been looked for. One thread uses it at a time. It copies the options. */
NEVER_NULL struct binaries *binaries_create(const struct symbolize_options *options);

NEVER_NULL const struct mapped_binary *binaries_for_mapping(struct binaries *binaries,
                                                            const struct profile *profile, uint32_t mapping);

void binaries_free(struct binaries *binaries);

/* Fills in the frames of the locations that can be named, and records in the profile what was not. */
void symbolize_profile(struct profile *profile, struct binaries *binaries, struct task *task);

#endif
