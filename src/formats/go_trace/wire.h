/* The numbers in a Go execution trace, from Go 1.22 on. */
#ifndef PTUI_SRC_FORMATS_GO_TRACE_WIRE_H
#define PTUI_SRC_FORMATS_GO_TRACE_WIRE_H

#include <stdint.h>

/* The version and " trace" follow, and zeros up to the header's size. */
#define TRACE_MAGIC "go 1."

/* In the order of their numbers. A comment gives the arguments that follow the time, if any is used. */
enum trace_code {
    CODE_BATCH = 1,
    CODE_STACKS,
    CODE_STACK,
    CODE_STRINGS,
    CODE_STRING,
    CODE_CPU_SAMPLES,
    CODE_CPU_SAMPLE,
    CODE_FREQUENCY,
    CODE_PROCS_CHANGE,
    CODE_PROC_START, /* proc, its sequence number */
    CODE_PROC_STOP,
    CODE_PROC_STEAL,        /* proc, its sequence number, the thread that loses it */
    CODE_PROC_STATUS,       /* proc, state */
    CODE_GO_CREATE,         /* goroutine, its first stack, the creator's stack */
    CODE_GO_CREATE_SYSCALL, /* goroutine */
    CODE_GO_START,          /* goroutine, its sequence number */
    CODE_GO_DESTROY,
    CODE_GO_DESTROY_SYSCALL,
    CODE_GO_STOP,       /* reason, stack */
    CODE_GO_BLOCK,      /* reason, stack */
    CODE_GO_UNBLOCK,    /* goroutine, its sequence number, the waker's stack */
    CODE_SYSCALL_BEGIN, /* the proc's sequence number, stack */
    CODE_SYSCALL_END,
    CODE_SYSCALL_END_BLOCKED,
    CODE_GO_STATUS,  /* goroutine, thread, state */
    CODE_WORLD_STOP, /* reason */
    CODE_WORLD_START,
    CODE_GC_ACTIVE, /* these three: the collector's sequence number */
    CODE_GC_BEGIN,
    CODE_GC_END,
    CODE_SWEEP_ACTIVE,
    CODE_SWEEP_BEGIN,
    CODE_SWEEP_END,
    CODE_ASSIST_ACTIVE,
    CODE_ASSIST_BEGIN,
    CODE_ASSIST_END,
    CODE_HEAP_ALLOC,
    CODE_HEAP_GOAL,
    CODE_GO_LABEL,
    CODE_TASK_BEGIN,   /* task, its parent, name, stack */
    CODE_TASK_END,     /* task, stack */
    CODE_REGION_BEGIN, /* these two: task, name, stack */
    CODE_REGION_END,
    CODE_LOG,
    CODE_GO_SWITCH, /* these two: the next goroutine, its sequence number */
    CODE_GO_SWITCH_DESTROY,
    CODE_GO_CREATE_BLOCKED, /* as CODE_GO_CREATE */
    CODE_GO_STATUS_STACK,   /* as CODE_GO_STATUS, then a stack */
    CODE_EXPERIMENTAL_BATCH,
    CODE_CLOCKS,
    CODE_CLOCK_SNAPSHOT,
    CODE_END_OF_GENERATION,

    /* Of GODEBUG=traceallocfree=1. */
    CODE_SPAN = 128,
    CODE_SPAN_ALLOC,
    CODE_SPAN_FREE,
    CODE_OBJECT,
    CODE_OBJECT_ALLOC,
    CODE_OBJECT_FREE,
    CODE_GO_STACK,
    CODE_GO_STACK_ALLOC,
    CODE_GO_STACK_FREE,
};

/* The file has those from GO_RUNNABLE to GO_WAITING. */
enum go_state { GO_UNSEEN, GO_RUNNABLE, GO_RUNNING, GO_SYSCALL, GO_WAITING, GO_ENDED };

/* A proc is the right to run Go code, which a thread holds. An abandoned one is in a system call of a thread
 * that the trace does not name. */
enum proc_state { PROC_RUNNING = 1, PROC_IDLE, PROC_SYSCALL, PROC_ABANDONED };

enum { TRACE_MOST_ARGUMENTS = 4, TRACE_MOST_FRAMES = 128 };

struct trace_event {
    int64_t time; /* in nanoseconds */
    /* A string has become a text of the profile, and a stack one of the generation's `stacks`. 0 is none. */
    uint64_t arguments[TRACE_MOST_ARGUMENTS];
    uint8_t code;
};

#endif
