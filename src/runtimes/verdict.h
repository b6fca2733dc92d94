/* What has been decided about the functions and binaries of a profile. */
#ifndef PTUI_SRC_RUNTIMES_VERDICT_H
#define PTUI_SRC_RUNTIMES_VERDICT_H

#include "lexicon.h"
#include "ptui/base/buffer.h"
#include "ptui/profile/profile.h"

struct verdict {
    struct origin origin; /* the user's code may have a library too: what to call it if they disown it */
    bool is_settled;      /* else nothing speaks against its being the user's, and its binary decides */
    bool is_chosen;       /* the user's pattern matches it */
};

#define VERDICT_OPEN ((struct verdict){.origin = {OWNER_USER, CAUSE_NONE, NULL}})
#define VERDICT_KERNEL ((struct verdict){{OWNER_RUNTIME, CAUSE_SYSTEM_CALLS, NULL}, .is_settled = true})

/* The kinds of name by which code is known. */
enum vocabulary {
    WORDS_SYMBOLS,  /* of machine code, and of the frames that virtual machines make up */
    WORDS_CLASSES,  /* with dots between the parts */
    WORDS_MODULES,  /* the first part of a script's relative path */
    WORDS_BINARIES, /* file names */
    VOCABULARIES,
};

struct origins {
    const struct profile *profile;
    struct verdict *functions, *mappings;
    struct verdict unmapped;               /* stands for the binary of a frame that has none */
    struct intern libraries;               /* so two libraries are the same if their pointers are */
    struct lexicon lexicons[VOCABULARIES]; /* each is built when it is first asked */
    struct buffer description, scratch;
    bool has_pattern;
};

/* Returns a settled verdict whose library is the `length` bytes at `library`. */
struct verdict verdict_settle(struct origins *origins, enum owner owner, const char *library, size_t length);

#endif
