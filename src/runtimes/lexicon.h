/* Finds which rule of a table a name falls under, in time that does not grow with the table. */
#ifndef PTUI_SRC_RUNTIMES_LEXICON_H
#define PTUI_SRC_RUNTIMES_LEXICON_H

#include "ptui/base/vec.h"
#include "ptui/runtimes/origin.h"

struct lexicon_rule {
    enum owner owner;
    enum cause cause;
    /* Separated by spaces. A final * stands for any ending, and ~ for a space. */
    const char *words;
};

struct lexicon_node {
    uint32_t child, sibling; /* 0 for none */
    const struct lexicon_rule *whole, *prefix;
    char letter;
};

/* A trie. A zeroed one is empty; in any other the first 256 nodes are those of the first letters. */
struct lexicon {
    VEC(struct lexicon_node) nodes;
};

/* Adds a list of rules, which must outlive the lexicon and ends with one that has no words. NULL passes. */
void lexicon_add(struct lexicon *lexicon, const struct lexicon_rule *rules);

/* Returns the rule of the longest word that fits, or NULL. A whole word may be followed by one of
 * `endings`. Stores the word's length in `length`, unless that is NULL. Only after lexicon_add. */
const struct lexicon_rule *lexicon_find(const struct lexicon *lexicon, const char *name, const char *endings,
                                        size_t *length);

void lexicon_free(struct lexicon *lexicon);

#endif
