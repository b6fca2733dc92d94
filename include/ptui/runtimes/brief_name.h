/* Long names in little room. What stays is the function's own name, and what tells it from its rivals: the
 * other functions of that own name. */
#ifndef PTUI_RUNTIMES_BRIEF_NAME_H
#define PTUI_RUNTIMES_BRIEF_NAME_H

#include <stdbool.h>
#include <stdint.h>

#include "ptui/base/buffer.h"

struct brief_name {
    char *plain;      /* the types in its brackets have no packages, unless a rival differs only in those */
    char *text;       /* and long lists of arguments are cut down to the words that a rival lacks */
    char *terse;      /* and short lists too */
    uint64_t telling; /* a bit for each segment that tells it from a rival, the last segment's lowest */
};

/* Returns a number that rivals share. */
uint64_t name_rivalry(const char *name);

/* The rivals may include the name itself. */
struct brief_name brief_name_create(const char *name, const char *const *rivals, size_t count);
void brief_name_free(struct brief_name *brief);

struct name_room {
    int width;
    bool without_path; /* even where there is room for the directories before its package */
};

/* Adds as much of a name as there is room for. Without `brief`, it is taken to have no rivals. */
void name_add_fitted(struct buffer *out, const char *name, const struct brief_name *brief,
                     struct name_room room);

/* Adds the words of `text` at which it parts from each rival, with "…" for the others. */
void text_add_differences(struct buffer *out, const char *text, const char *const *rivals, size_t count);

/* Adds `text` in at most `width` columns, with "…" for its middle if need be. */
void text_add_ends(struct buffer *out, const char *text, int width);

#endif
