/* A trace is a series of generations of about a second. Each has batches of events, thread by thread, and the
 * strings and stacks that they refer to, so one is held whole and no more. */
#ifndef PTUI_SRC_FORMATS_GO_TRACE_GENERATION_H
#define PTUI_SRC_FORMATS_GO_TRACE_GENERATION_H

#include "ptui/base/buffer.h"
#include "ptui/base/cursor.h"
#include "ptui/formats/common/context.h"
#include "wire.h"

struct trace_batch {
    uint64_t thread, ticks;
    size_t offset, size; /* in the generation's bytes */
};

struct trace_string {
    struct cursor bytes;
    uint32_t text; /* or NONE, until it is first used */
};

struct generation {
    const struct read_context *context;
    struct intern *stacks; /* of all generations: locations, leaf first. The first is empty. */
    bool has_end_marks;    /* the version says where a generation ends */

    uint64_t number, first_ticks;
    double tick_nanos;
    int64_t wall_offset; /* from the trace's clock to the time of day; 0 if it is not given */
    struct buffer bytes;
    VEC(struct trace_batch) batches; /* of events, once it is read */
    VEC(struct trace_event) samples; /* of the CPU, in order of time: goroutine, stack */
    VEC(struct trace_string) strings;
    struct idmap string_ids, stack_ids;
    bool has_strings; /* their table, which is written last; it may be empty */
};

enum generation_result {
    GENERATION_READ,
    GENERATION_NONE, /* the trace has ended */
    GENERATION_CUT,
    GENERATION_DAMAGED,
    GENERATION_OF_ANOTHER_TRACE,
    GENERATION_TOO_LARGE, /* the context's error says so */
};

/* Reads the next generation in the place of the last. */
enum generation_result generation_read(struct generation *generation);

/* Converts a time, or a difference of times. */
int64_t generation_nanos(const struct generation *generation, uint64_t ticks);

/* Returns the batch's bytes. */
struct cursor generation_bytes(const struct generation *generation, const struct trace_batch *batch);

/* Reads the event that follows `event` in a batch, over it. False if there is no sound one. */
bool generation_next_event(struct generation *generation, struct cursor *batch, struct trace_event *event);

/* Frees all but the stacks. */
void generation_free(struct generation *generation);

#endif
