/* Whose some code is, and what it is for. */
#ifndef PTUI_RUNTIMES_ORIGIN_H
#define PTUI_RUNTIMES_ORIGIN_H

enum owner {
    OWNER_USER,
    OWNER_RUNTIME,  /* Go's runtime, an interpreter, the C library, an allocator, the kernel */
    OWNER_STANDARD, /* the rest of the language's own library */
    OWNER_LIBRARY,  /* a dependency */
};

/* Where a call has several, the first of these wins: a collection set off by an allocation is collection. */
enum cause {
    CAUSE_GC,
    CAUSE_STACK_GROWTH,
    CAUSE_ALLOCATION,
    CAUSE_MAPS,
    CAUSE_CHANNELS_AND_LOCKS,
    CAUSE_SCHEDULER,
    CAUSE_SYSTEM_CALLS,
    CAUSE_COPYING,
    CAUSE_NONE,
};

struct origin {
    enum owner owner;
    enum cause cause;    /* CAUSE_NONE for the user's */
    const char *library; /* such as "encoding/json" or "libz.so.1"; NULL for the user's and the runtime's */
};

/* The library of code about which nothing is known. */
#define ORIGIN_UNKNOWN "unknown code"

#endif
