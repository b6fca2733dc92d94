#include "order.h"

enum { ROUND_LIMIT = 128 << 20 };

void perf_order_add(struct perf_order *order, const struct perf_record *record, uint64_t time)
{
    const size_t offset = order->bodies[order->round].count, size = record->body.left;
    vec_reserve(&order->bodies[order->round], size);
    memcpy(order->bodies[order->round].items + offset, record->body.bytes, size);
    order->bodies[order->round].count += size;
    vec_push(&order->waiting, (struct perf_waiting){time, (uint32_t)offset, record->type, (uint16_t)size,
                                                    record->misc, order->round});
    if (time > order->newest)
        order->newest = time;
}

bool perf_order_is_full(const struct perf_order *order)
{
    return order->bodies[order->round].count >= ROUND_LIMIT;
}

/* Records of one time stay in the order of the file. */
static int compare_waiting(const void *left, const void *right, void *newer_round)
{
    const struct perf_waiting *a = left, *b = right;
    if (a->time != b->time)
        return ORDER(a->time, b->time);
    if (a->round != b->round)
        return a->round == *(const uint8_t *)newer_round ? 1 : -1;
    return ORDER(a->offset, b->offset);
}

static bool is_in_order(const struct perf_order *order)
{
    for (size_t i = 1; i < order->waiting.count; i++)
        if (order->waiting.items[i].time < order->waiting.items[i - 1].time)
            return false;
    return true;
}

void perf_order_end_round(struct perf_order *order, bool is_last)
{
    if (!is_in_order(order))
        vec_sort(&order->waiting, compare_waiting, &order->round);
    order->due = is_last ? UINT64_MAX : order->newest_of_last_round;
    order->newest_of_last_round = order->newest;
    /* All of the older round is due, so its room is free by the time that more is added. */
    order->round ^= 1;
    order->bodies[order->round].count = 0;
}

bool perf_order_next(struct perf_order *order, struct perf_record *record)
{
    if (order->next < order->waiting.count && order->waiting.items[order->next].time <= order->due) {
        const struct perf_waiting *next = &order->waiting.items[order->next++];
        *record = (struct perf_record){
            next->type, next->misc, {order->bodies[next->round].items + next->offset, next->size}};
        return true;
    }
    order->waiting.count -= order->next;
    if (order->next)
        memmove(order->waiting.items, order->waiting.items + order->next,
                order->waiting.count * sizeof *order->waiting.items);
    order->next = 0;
    return false;
}

void perf_order_free(struct perf_order *order)
{
    vec_free(&order->bodies[0]);
    vec_free(&order->bodies[1]);
    vec_free(&order->waiting);
}
