/* How the search for one mapping's binary stands. */
#ifndef PTUI_SYMBOLS_CHOICE_H
#define PTUI_SYMBOLS_CHOICE_H

#include "binaries.h"

struct candidate {
    struct opened_file *opened; /* NULL for none */
    const char *path, *reason;
    struct match match;
};

struct choice {
    struct binaries *binaries;
    const struct profile *profile;
    uint32_t mapping;
    const char *file, *build_id;
    struct candidate used, refused; /* the best that fits, and the first that does not */
    bool refused_given;             /* that is the binary of the command line */
};

/* Whether --symbolize=force could use a candidate that was refused. */
static inline bool candidate_can_be_forced(const struct candidate *refused)
{
    return refused->opened && refused->match.kind == MATCH_OTHER_BUILD &&
           refused->match.placement.is_possible;
}

/* choice_explain.c: returns the outcome of a finished search, with its explanation for the user. */
struct mapped_binary choice_explain(const struct choice *choice);

#endif
