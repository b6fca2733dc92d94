/* From what goroutines did to the profile's metrics, samples, labels and times. */
#ifndef PTUI_SRC_FORMATS_GO_TRACE_SAMPLES_H
#define PTUI_SRC_FORMATS_GO_TRACE_SAMPLES_H

#include "ptui/profile/builder.h"

/* What a span can count towards. A wait of the last four kinds has two metrics: a count and a time. */
enum trace_measure {
    MEASURE_CPU,
    MEASURE_RUNNING,
    MEASURE_OFF_CPU,
    MEASURE_WALL,
    MEASURE_PARKED,
    MEASURE_SCHEDULER,
    MEASURE_SYNC,
    MEASURE_NETWORK,
    MEASURE_SYSCALL,
};

/* A set of measures has a bit for each. */
#define MEASURE_BIT(measure) (1U << (measure))

/* Whose time it is, and what for. Each field is a label. */
struct trace_owner {
    uint64_t goroutine;    /* its id; 0 for none, or TRACE_OTHER_GOROUTINES */
    uint32_t start;        /* the function that it started in, or NONE */
    uint32_t region, task; /* text */
    uint32_t unused;       /* a key has no padding */
};

#define TRACE_OTHER_GOROUTINES UINT64_MAX

/* A stretch of one goroutine's time in one state, or a sample of the CPU. */
struct trace_span {
    struct time_interval interval;
    uint32_t stack; /* if it is 0, the owner's start function stands for it */
    uint32_t state; /* text */
    uint32_t measures;
};

/* Zeroed but for `builder`, it is ready for trace_samples_begin. */
struct trace_samples {
    struct builder *builder;
    struct intern stacks; /* locations, leaf first */
    struct intern owners;
    struct intern keys; /* by sample */
    double running;     /* nanoseconds */
    bool has_cpu, overflows;
};

/* Makes stack 0 the empty one. */
void trace_samples_begin(struct trace_samples *samples);

/* Returns the stack's locations. */
struct builder_stack trace_samples_stack(const struct trace_samples *samples, uint32_t stack);

/* Returns the function at a location, or NONE. */
uint32_t trace_samples_function(const struct trace_samples *samples, uint32_t location);

/* Returns the function's name; "" for NONE. */
const char *trace_samples_name(const struct trace_samples *samples, uint32_t function);

/* Returns a number that stands for the owner. */
uint32_t trace_samples_owner(struct trace_samples *samples, struct trace_owner owner);

/* Adds the span to its sample and to the profile's times. */
void trace_samples_add(struct trace_samples *samples, uint32_t owner, const struct trace_span *span);

/* Adds the metrics, and chooses the one to show first. */
void trace_samples_finish(struct trace_samples *samples, int64_t duration);

/* Leaves the profile to the caller. */
void trace_samples_free(struct trace_samples *samples);

#endif
