/* The functions in which a goroutine waits. */
#include "parts.h"
#include "ptui/base/text.h"

static const struct {
    enum wait wait;
    const char *prefix, *names;
} places[] = {
    {WAIT_LOCK, "sync.",
     "(*Mutex).Lock (*Mutex).lockSlow (*Mutex).Unlock (*Mutex).unlockSlow (*RWMutex).Lock "
     "(*RWMutex).RLock (*RWMutex).Unlock (*RWMutex).RUnlock runtime_SemacquireMutex "
     "runtime_SemacquireRWMutex runtime_SemacquireRWMutexR"},
    {WAIT_LOCK, "internal/sync.", "(*Mutex).Lock (*Mutex).lockSlow (*Mutex).Unlock (*Mutex).unlockSlow"},
    {WAIT_LOCK, "internal/poll.", "(*fdMutex).rwlock"},
    {WAIT_RUNTIME_LOCK, "runtime.", "unlock unlock2 unlockWithRank lock2 _LostContendedRuntimeLock"},
    {WAIT_SEND, "runtime.", "chansend chansend1 selectnbsend"},
    {WAIT_RECEIVE, "runtime.", "chanrecv chanrecv1 chanrecv2 selectnbrecv"},
    {WAIT_SELECT, "runtime.", "selectgo selectgoImpl block"},
    {WAIT_GROUP, "sync.", "(*WaitGroup).Wait runtime_SemacquireWaitGroup"},
    {WAIT_COND, "sync.", "(*Cond).Wait runtime_notifyListWait"},
    {WAIT_NETWORK, "runtime.", "netpollblock"},
    {WAIT_NETWORK, "internal/poll.", "runtime_pollWait"},
    {WAIT_NETWORK, "net.", "runtime_pollWait"},
    {WAIT_SLEEP, "time.", "Sleep"},
    {WAIT_SYSTEM, "syscall.", "Syscall Syscall6 Syscall9 RawSyscall RawSyscall6 SyscallN syscall syscall6"},
    {WAIT_SYSTEM, "runtime.", "cgocall"},
    {WAIT_IDLE, "runtime.",
     "gcBgMarkWorker bgsweep bgscavenge forcegchelper runfinq runFinalizers runCleanups "
     "timerproc updateMaxProcsGoroutine"},
    {WAIT_IDLE, "os/signal.", "signal_recv"},
    {WAIT_UNKNOWN, "runtime.", "gopark goparkunlock notetsleepg"},
};

enum wait go_wait_of_function(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(places); i++)
        if (text_starts(name, places[i].prefix) &&
            text_is_one_of(name + strlen(places[i].prefix), places[i].names))
            return places[i].wait;
    return WAIT_NONE;
}

enum wait go_wait_of_state(const char *state)
{
    static const struct {
        const char *start;
        enum wait wait;
    } states[] = {
        {"chan send", WAIT_SEND},
        {"chan receive", WAIT_RECEIVE},
        {"select", WAIT_SELECT},
        {"sync.Mutex", WAIT_LOCK},
        {"sync.RWMutex", WAIT_LOCK},
        {"sync.WaitGroup", WAIT_GROUP},
        {"sync.Cond", WAIT_COND},
        {"IO wait", WAIT_NETWORK},
        {"network", WAIT_NETWORK},
        {"sleep", WAIT_SLEEP},
        {"syscall", WAIT_SYSTEM},
        {"idle", WAIT_IDLE},
        {"finalizer wait", WAIT_IDLE},
        {"cleanup wait", WAIT_IDLE},
        {"GC sweep wait", WAIT_IDLE},
        {"GC scavenge wait", WAIT_IDLE},
        {"GC worker (active)", WAIT_NONE},
        {"GC assist marking", WAIT_NONE},
        {"GC ", WAIT_UNKNOWN},
        {"semacquire", WAIT_UNKNOWN},
        {"coroutine", WAIT_UNKNOWN},
        {"synctest", WAIT_UNKNOWN},
        {"wait", WAIT_UNKNOWN},
        {"panicwait", WAIT_UNKNOWN},
        {"trace reader", WAIT_UNKNOWN},
    };
    if (text_ends(state, " (idle)"))
        return WAIT_IDLE;
    for (size_t i = 0; i < COUNT_OF(states); i++)
        if (text_starts(state, states[i].start))
            return states[i].wait;
    return WAIT_NONE;
}

enum contender go_contender_of_leaf(const char *name)
{
    static const char releases[] = "Unlock RUnlock unlock unlockSlow rUnlockSlow unlock2 unlockWithRank "
                                   "_LostContendedRuntimeLock";
    static const char waits[] =
        "Lock RLock lockSlow Wait chansend chansend1 chanrecv chanrecv1 chanrecv2 selectgo "
        "selectnbsend selectnbrecv block";
    if (!text_starts(name, "sync.") && !text_starts(name, "runtime.") && !text_starts(name, "internal/sync."))
        return CONTENDER_UNKNOWN;
    name = strrchr(name, '.') + 1;
    return text_is_one_of(name, releases) ? CONTENDER_HOLDER
           : text_is_one_of(name, waits)  ? CONTENDER_WAITER
                                          : CONTENDER_UNKNOWN;
}
