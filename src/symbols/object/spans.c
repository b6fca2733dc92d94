#include "spans.h"

#include <stdbool.h>

static int by_start(const void *a, const void *b, void *context)
{
    (void)context;
    return ORDER(((const struct span *)a)->start, ((const struct span *)b)->start);
}

static void heap_push(span_vec *heap, struct span span)
{
    vec_push(heap, span);
    struct span *items = heap->items;
    for (size_t i = heap->count - 1; i > 0 && items[(i - 1) / 2].value < items[i].value; i = (i - 1) / 2)
        SWAP(struct span, items[i], items[(i - 1) / 2]);
}

static void heap_pop(span_vec *heap)
{
    struct span *items = heap->items;
    items[0] = items[--heap->count];
    for (size_t i = 0, child = 1; child < heap->count; i = child, child = 2 * i + 1) {
        if (child + 1 < heap->count && items[child + 1].value > items[child].value)
            child++;
        if (items[i].value >= items[child].value)
            break;
        SWAP(struct span, items[i], items[child]);
    }
}

static bool is_flat(const span_vec *spans)
{
    for (size_t i = 0; i < spans->count; i++)
        if (spans->items[i].start >= spans->items[i].end ||
            (i && spans->items[i].start < spans->items[i - 1].end))
            return false;
    return true;
}

void spans_flatten(span_vec *spans)
{
    if (is_flat(spans))
        return;
    vec_sort(spans, by_start, NULL);
    span_vec flat = {0};
    span_vec begun = {0};
    uint64_t at = 0;
    for (size_t next = 0; next < spans->count || begun.count > 0;) {
        if (begun.count == 0)
            at = spans->items[next].start;
        while (next < spans->count && spans->items[next].start <= at)
            heap_push(&begun, spans->items[next++]);
        while (begun.count > 0 && begun.items[0].end <= at)
            heap_pop(&begun);
        if (begun.count == 0)
            continue;
        struct span piece = {at, begun.items[0].end, begun.items[0].value};
        if (next < spans->count && spans->items[next].start < piece.end)
            piece.end = spans->items[next].start;
        vec_push(&flat, piece);
        at = piece.end;
    }
    vec_free(&begun);
    vec_free(spans);
    *spans = flat;
}

uint32_t spans_find(const span_vec *spans, uint64_t address)
{
    size_t low = 0;
    for (size_t high = spans->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (spans->items[middle].end <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low < spans->count && spans->items[low].start <= address ? spans->items[low].value : NONE;
}
