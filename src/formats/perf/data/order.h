/* Putting records in order of time. perf empties each CPU's buffer in turn, and marks the end of each such
 * round. Nothing after a round is older than the newest record of the round before, so two are held. */
#ifndef PTUI_SRC_FORMATS_PERF_DATA_ORDER_H
#define PTUI_SRC_FORMATS_PERF_DATA_ORDER_H

#include "ptui/base/vec.h"
#include "record.h"

struct perf_waiting {
    uint64_t time;
    uint32_t offset, type;
    uint16_t size, misc;
    uint8_t round; /* which of the two holds its body */
};

/* A zeroed one is empty. */
struct perf_order {
    VEC(uint8_t) bodies[2];
    uint8_t round;
    VEC(struct perf_waiting) waiting;
    size_t next; /* of those; the ones before it have been handed out */
    uint64_t newest, newest_of_last_round, due;
};

/* Keeps a copy of the record. */
void perf_order_add(struct perf_order *order, const struct perf_record *record, uint64_t time);

/* Whether a round should be ended without a mark, to bound the memory. Old versions of perf wrote none. */
bool perf_order_is_full(const struct perf_order *order);

/* Call perf_order_next until it is false after this, and before adding more. */
void perf_order_end_round(struct perf_order *order, bool is_last);

/* Gives the oldest record that is due. */
bool perf_order_next(struct perf_order *order, struct perf_record *record);

void perf_order_free(struct perf_order *order);

#endif
