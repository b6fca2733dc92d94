/* Finding each mapping's binary, and checking that it is the one that was profiled. */
#ifndef PTUI_SYMBOLS_BINARIES_H
#define PTUI_SYMBOLS_BINARIES_H

#include "ptui/base/task.h"
#include "ptui/profile/profile.h"
#include "ptui/symbols/object/binary.h"

struct symbolize_options {
    const char *binary;      /* named on the command line; or NULL */
    const char *binary_path; /* directories between colons; NULL for PPROF_BINARY_PATH or its default */
    const char *beside;      /* a profile whose directory is searched too; or NULL */
    bool none, force, symbols_only;
};

/* A mapping's binary, or why there is none. It lives as long as the `binaries` that made it. */
struct mapped_binary {
    struct binary *binary;   /* NULL unless it was found and fits */
    uint64_t bias;           /* a profile's address, minus this, is the file's */
    const char *error;       /* without a binary: the cause and the remedy, as whole sentences */
    const char *explanation; /* that, or which file is used and how sure it is */
    enum naming_state state;
    enum naming_state refusal; /* of the binary named on the command line; NAMING_SOUND if there was none */
    const struct name_list *list; /* without a binary: names alone, as the kernel lists them; or NULL */
};

/* The binaries that have been looked for. One thread uses it at a time. It copies the options. */
NEVER_NULL struct binaries *binaries_create(const struct symbolize_options *options);

/* Searches the directory of one more profile. */
void binaries_look_beside(struct binaries *binaries, const char *profile_path);

/* Lets `task` cancel downloads, until the next call. It may be NULL. */
void binaries_watch(struct binaries *binaries, const struct task *task);

/* Finds and checks the binary of a mapping. The profile may still be growing: a mapping without a build id
 * is judged once, by the samples so far. */
NEVER_NULL const struct mapped_binary *binaries_for_mapping(struct binaries *binaries,
                                                            const struct profile *profile, uint32_t mapping);

/* Closes the binaries too. NULL passes. */
void binaries_free(struct binaries *binaries);

/* Returns the mapping of the program, as opposed to its libraries; NONE if there are no mappings. */
uint32_t mapping_of_program(const struct profile *profile);

#endif
