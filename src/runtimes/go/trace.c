/* go tool trace writes four kinds of profile with one header, so only their leaves tell them apart. */
#include "parts.h"
#include "ptui/base/text.h"

unsigned go_traced_delays_of_leaf(const char *name)
{
    const enum wait wait = go_wait_of_function(name);
    if (text_starts(name, "internal/poll."))
        return 1U << TRACED_NETWORK;
    if (wait == WAIT_SYSTEM || text_starts(name, "syscall.") || text_starts(name, "golang.org/x/sys/") ||
        strstr(name, "._Cfunc_"))
        return 1U << TRACED_SYSTEM_CALLS | 1U << TRACED_SCHEDULER;
    /* An operation on a channel can block, or wake the goroutine at the other end. */
    if (wait == WAIT_SEND || wait == WAIT_RECEIVE || wait == WAIT_SELECT)
        return 1U << TRACED_BLOCKING | 1U << TRACED_SCHEDULER;
    if (go_contender_of_leaf(name) == CONTENDER_WAITER)
        return 1U << TRACED_BLOCKING;
    const bool wakes_or_yields =
        go_contender_of_leaf(name) == CONTENDER_HOLDER || text_starts(name, "runtime.asyncPreempt") ||
        text_is_one_of(name, "runtime.goyield runtime.Gosched runtime.closechan sync.(*WaitGroup).Add "
                             "sync.(*Cond).Signal sync.(*Cond).Broadcast sync.(*WaitGroup).Go");
    /* A goroutine can start another, or be preempted, anywhere; it blocks only in Go's own code. */
    const bool is_own_of_go = text_starts(name, "runtime") || text_starts(name, "internal/") ||
                              text_starts(name, "sync.") || text_starts(name, "os") ||
                              text_starts(name, "net.");
    return wakes_or_yields || (*name && !is_own_of_go) ? 1U << TRACED_SCHEDULER : TRACED_ANY;
}
