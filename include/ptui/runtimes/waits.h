/* What a thread or a goroutine is waiting for. */
#ifndef PTUI_RUNTIMES_WAITS_H
#define PTUI_RUNTIMES_WAITS_H

enum wait {
    WAIT_LOCK,
    WAIT_RUNTIME_LOCK,
    WAIT_SEND,
    WAIT_RECEIVE,
    WAIT_SELECT,
    WAIT_GROUP,
    WAIT_COND,
    WAIT_NETWORK,
    WAIT_SLEEP,
    WAIT_SYSTEM,
    WAIT_IDLE,
    WAIT_CPU, /* from here on, only threads wait so */
    WAIT_DISK,
    WAIT_PIPE,
    WAIT_CHILD,
    WAIT_TERMINAL,
    WAIT_FUTEX,
    WAIT_KERNEL_LOCK,
    WAIT_EVENTS,
    WAIT_POLL,
    WAIT_CONNECTION,
    WAIT_SIGNAL,
    WAIT_STOPPED,
    WAIT_UNKNOWN, /* but this is of both again */
    WAIT_NONE,    /* a goroutine that is running */
};

/* Returns what a function of a runtime or its library waits for, or WAIT_NONE. */
enum wait wait_of_function(const char *name);

/* The same from a goroutine's state in a dump, such as "chan receive". */
enum wait wait_of_state(const char *state);

/* What the leaf of a stack shows in a profile of contention. */
enum contender { CONTENDER_UNKNOWN, CONTENDER_HOLDER, CONTENDER_WAITER };

/* Returns whether the function releases a lock, begins a wait, or is not known to do either. */
enum contender contender_of_leaf(const char *name);

/* What a profile that was made from an execution trace can measure. */
enum traced_delay { TRACED_SCHEDULER, TRACED_BLOCKING, TRACED_NETWORK, TRACED_SYSTEM_CALLS, TRACED_UNKNOWN };

/* A set of those has a bit for each. */
#define TRACED_ANY ((1U << TRACED_UNKNOWN) - 1)

/* Returns the set of those in which the function can be a leaf. */
unsigned traced_delays_of_leaf(const char *name);

#endif
