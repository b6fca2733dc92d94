#ifndef PTUI_ANALYSIS_QUERY_LABEL_CHOICE_H
#define PTUI_ANALYSIS_QUERY_LABEL_CHOICE_H

#include "ptui/base/units.h"

/* Exactly one row of the labels: a text, a range of numbers, or the lack of the key. */
struct label_choice {
    enum { CHOICE_TEXT, CHOICE_RANGE, CHOICE_ABSENT } kind;
    const char *key, *text; /* `text` describes the other kinds */
    int64_t low, high;      /* inclusive, in the smallest unit of the family */
    enum unit_family family;
};

#endif
