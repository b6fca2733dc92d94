/* The routines of one name, while they are being sorted into functions. */
#ifndef PTUI_SRC_ANALYSIS_CATALOG_MEMBERS_H
#define PTUI_SRC_ANALYSIS_CATALOG_MEMBERS_H

#include "table.h"

/* Members that agree in file, variant and line are one function. Text is interned, and "" if unknown. */
struct member {
    const char *file, *variant;
    int32_t line;
    uint32_t routine;
    bool of_base;
};

typedef VEC(struct member) member_vec;

/* Orders paths from their ends, so that those which end alike are neighbours. */
static inline int paths_order_from_end(const char *a, const char *b)
{
    if (a == b)
        return 0;
    size_t i = strlen(a), j = strlen(b);
    for (; i && j; i--, j--)
        if (a[i - 1] != b[j - 1])
            return ORDER(a[i - 1] == '/' ? 0 : (unsigned char)a[i - 1],
                         b[j - 1] == '/' ? 0 : (unsigned char)b[j - 1]);
    return ORDER(i, j);
}

static inline int members_order(const void *first, const void *second, void *context)
{
    (void)context;
    const struct member *a = first, *b = second;
    int order = paths_order_from_end(a->file, b->file);
    order = order ? order : strcmp(a->variant, b->variant);
    order = order ? order : ORDER(a->line, b->line);
    return order ? order : ORDER(a->routine, b->routine);
}

static inline bool members_agree(const struct member *a, const struct member *b)
{
    return a->file == b->file && a->variant == b->variant && a->line == b->line;
}

#endif
