/* The table of runtimes. A row may leave out whatever it has nothing to say about. */
#ifndef PTUI_SRC_RUNTIMES_RUNTIME_H
#define PTUI_SRC_RUNTIMES_RUNTIME_H

#include "ptui/runtimes/advice.h"
#include "ptui/runtimes/stand_ins.h"
#include "ptui/runtimes/waits.h"
#include "verdict.h"

enum execution {
    EXECUTION_NATIVE,
    EXECUTION_SCRIPT,   /* a function is known by its file, which text formats put in its name */
    EXECUTION_BYTECODE, /* a function is known by its name */
};

/* A part of a path that shows whose the files below it are. */
struct directory {
    const char *marker;
    enum owner owner;
    int skipped;         /* directories between the marker and the one that names the library */
    const char *library; /* or NULL for that directory */
};

struct stand_in_name {
    const char *name;
    enum stand_in kind;
};

/* What a function's file shows. */
struct source {
    struct verdict verdict;
    const struct runtime *runtime; /* or NULL */
};

/* Each list ends with a zeroed item. */
struct runtime {
    /* Which code it runs. */
    enum execution execution;
    const char *extensions;                       /* separated by spaces */
    bool (*claims_path)(const char *path);        /* whatever its extension */
    const char *(*claims_name)(const char *name); /* without a file: returns the part to judge, or NULL */

    /* Whose that code is, and what it is for. */
    const struct lexicon_rule *words[VOCABULARIES];
    const struct directory *directories; /* the first that a path contains decides, row after row */
    bool (*judge_profile)(struct origins *origins); /* settles its functions first; false if it has none */
    struct verdict (*judge_path)(struct origins *origins, const char *path); /* any, in no known directory */
    struct verdict (*judge_script)(struct origins *origins, const char *path); /* its own, if still open */
    struct verdict (*judge_name)(struct origins *origins, const char *name, struct source source);
    enum wait (*wait_of_function)(const char *name), (*wait_of_state)(const char *state);
    enum contender (*contender_of_leaf)(const char *name);
    unsigned (*traced_delays_of_leaf)(const char *name);
    size_t (*deferring_length)(const char *name);
    const struct stand_in_name *stand_ins;
    const char *top_level; /* the name that it gives to the code of every file that is in no function */

    /* How to say so. Both may return NULL. */
    const char *(*explain)(const char *name);
    const char *(*advise)(const struct profile *profile, enum advice_topic topic);
};

extern const struct runtime runtime_v8, runtime_python, runtime_rust, runtime_native, runtime_managed,
    runtime_ruby, runtime_julia, runtime_scripts, runtime_go;

/* All of those, and then NULL. */
extern const struct runtime *const runtimes[];

/* Looks `name` up in the words of every runtime, as lexicon_find does. */
const struct lexicon_rule *runtimes_find_word(struct origins *origins, enum vocabulary vocabulary,
                                              const char *name, const char *endings, size_t *length);

#endif
