/* What the parts of the guess at the user's code share. */
#ifndef PTUI_SRC_RUNTIMES_ORIGIN_GUESS_H
#define PTUI_SRC_RUNTIMES_ORIGIN_GUESS_H

#include "lexicon.h"
#include "ptui/base/buffer.h"

struct verdict {
    struct origin origin; /* the user's code may have a library too: what to call it if they disown it */
    bool is_settled;      /* else nothing speaks against its being the user's, and its binary decides */
    bool is_chosen;       /* the user's pattern matches it */
};

#define VERDICT_OPEN ((struct verdict){.origin = {OWNER_USER, CAUSE_NONE, NULL}})

struct origins {
    const struct profile *profile;
    struct verdict *functions, *mappings;
    struct verdict unmapped; /* stands for the binary of a frame that has none */
    struct intern libraries; /* so two libraries are the same if their pointers are */
    struct buffer description;
    bool has_pattern;
};

/* What the tables of origin_words.c know. */
enum vocabulary {
    WORDS_GO_RUNTIME,  /* names without "runtime." */
    WORDS_GO_STANDARD, /* whole names in the rest of the standard library */
    WORDS_GO_PACKAGES, /* the standard library, and modules that many programs depend on */
    WORDS_NATIVE,      /* C, C++ and Rust, and the frames that virtual machines make up */
    WORDS_MANAGED,     /* the JVM and .NET, with dots between the parts */
    WORDS_PYTHON,      /* top-level modules */
    WORDS_BINARIES,    /* file names */
};

/* Builds the lexicon of a vocabulary, for the caller to free. */
void origin_words(struct lexicon *lexicon, enum vocabulary vocabulary);

/* Returns a settled verdict whose library is the `length` bytes at `library`. */
struct verdict origin_settle(struct origins *origins, enum owner owner, const char *library, size_t length);

/* Settles the functions that are written in Go. Returns whether there are any. */
bool origin_judge_go(struct origins *origins);

/* Judges the binaries, and the functions that are not settled yet. */
void origin_judge_others(struct origins *origins, bool has_go);

/* Whether the path is that of a module built into Node, Bun or Deno, as "node:fs" is and "node::Start" is
 * not. */
bool origin_is_built_in(const char *path);

/* Judges a source file or a binary by the directory that it is installed in. */
struct verdict origin_of_path(struct origins *origins, const char *path);

/* Judges a binary by its name, and failing that by its directory. */
struct verdict origin_of_binary(struct origins *origins, const struct lexicon *binaries, const char *path);

#endif
