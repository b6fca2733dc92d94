/* The files that have been opened, and which mapping each one serves. */
#ifndef PTUI_SRC_SYMBOLS_BINARIES_H
#define PTUI_SRC_SYMBOLS_BINARIES_H

#include <time.h>

#include "ptui/symbols/binaries.h"
#include "symbols/match/match.h"
#include "symbols/object/name_list.h"
#include "symbols/search/search.h"

struct opened_file {
    struct binary *binary;         /* or NULL */
    const char *fault;             /* why a file that is there cannot be used; or NULL */
    const char *debug_explanation; /* NULL until its debug file has been looked for */
    bool is_foreign;               /* a program of another system */
};

struct binaries {
    struct symbolize_options options;
    struct search search;
    struct address_index addresses;
    struct arena arena;
    struct intern texts;
    time_t written; /* when the latest profile to be named was; 0 if unknown */

    struct intern paths, identities; /* the latter are devices and inodes */
    VEC(struct opened_file *) by_path, by_identity;

    struct intern list_paths;
    VEC(struct name_list *) lists; /* by path; NULL where there is none */
    struct {
        int descriptor;
        char path[32]; /* empty until it is needed */
    } vdso;

    struct intern mapping_keys; /* the mappings that have been asked for */
    VEC(const struct mapped_binary *) by_mapping;

    /* The mapping that the binary of the command line is meant for. */
    struct {
        const struct profile *profile;
        size_t mapping_count;
        uint32_t mapping;
    } target;
};

/* Opens each file once, under however many paths. */
NEVER_NULL struct opened_file *binaries_open(struct binaries *binaries, const char *path);

/* Drops what was concluded about profiles, as a new one may get an old one's address. Files stay open. */
void binaries_forget_profiles(struct binaries *binaries);

/* target.c: returns the mapping that the binary of the command line is meant for, or NONE. */
uint32_t binaries_target(struct binaries *binaries, const struct profile *profile);

/* fileless.c */

/* False unless the mapping is of a JIT compiler, or of a kernel whose kallsyms is at hand. */
bool fileless_name(struct binaries *binaries, const struct profile *profile, uint32_t mapping,
                   struct mapped_binary *result);

/* Returns a path to this machine's vDSO, if the mapping may be of that; else NULL. */
const char *fileless_host_vdso(struct binaries *binaries, const struct profile *profile, uint32_t mapping);

/* Frees the lists of names, and closes the copy of the vDSO. */
void fileless_free(struct binaries *binaries);

/* choice.c: tries every place for the mapping's binary. */
struct mapped_binary binaries_choose(struct binaries *binaries, const struct profile *profile,
                                     uint32_t mapping);

#endif
