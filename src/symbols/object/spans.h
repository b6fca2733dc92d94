/* Ranges of addresses that may overlap, made ready for a binary search. */
#ifndef PTUI_SRC_SYMBOLS_OBJECT_SPANS_H
#define PTUI_SRC_SYMBOLS_OBJECT_SPANS_H

#include "ptui/base/vec.h"

struct span {
    uint64_t start, end;
    uint32_t value;
};

typedef VEC(struct span) span_vec;

/* Sorts the spans and cuts them apart. Where several overlap, the greatest value stays. */
void spans_flatten(span_vec *spans);

/* Returns the value at `address` in flattened spans, or NONE. */
uint32_t spans_find(const span_vec *spans, uint64_t address);

#endif
