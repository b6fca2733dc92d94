/* The glossary's texts, as data. */
#ifndef PTUI_SRC_RUNTIMES_GO_GLOSSARY_TABLE_H
#define PTUI_SRC_RUNTIMES_GO_GLOSSARY_TABLE_H

enum glossary_package {
    IN_ASSEMBLY = 1 << 0, /* names that have no package */
    IN_RUNTIME = 1 << 1,
    IN_MAPS = 1 << 2,
    IN_SYNC = 1 << 3,
    IN_SYSCALL = 1 << 4,
    IN_ATOMIC = 1 << 5,
    IN_BYTEALG = 1 << 6,
    IN_RANDOM = 1 << 7,
    IN_ABI = 1 << 8,
    IN_PPROF = 1 << 9,
};

/* `names` are separated by spaces, and a method is written `type.method`. A name also stands for its
 * closures, a type for its methods, and `start*` for all that start so. The longest match wins.
 * `text` is at most 145 characters of ASCII, to fit two lines of 80 columns. */
struct glossary_entry {
    unsigned packages;
    const char *names, *text;
};

/* Each ends with an entry that has no names. */
extern const struct glossary_entry glossary_memory[], glossary_scheduler[], glossary_language[];

#endif
