/* Goroutines, threads, waiting and the operating system. */
#include "glossary_table.h"

const struct glossary_entry glossary_scheduler[] = {
    {IN_RUNTIME, "main",
     "Runs the packages' init functions and then your main function. Its figure belongs to the code that it "
     "calls."},
    {IN_RUNTIME, "doInit*",
     "Runs init functions and sets package variables at start-up. If it is costly, put off that work until "
     "it is needed."},
    {IN_RUNTIME, "goexit",
     "The bottom of every goroutine's stack, where it returns when it ends. Its figure belongs to the code "
     "that it calls."},
    {IN_RUNTIME, "goexit0 goexit1 gdestroy gfput",
     "Cleans up after a goroutine that has ended. Caused by many short goroutines: give each more work, or "
     "keep a pool of workers."},
    {IN_RUNTIME, "newproc* gfget malg allgadd saveAncestors",
     "Creates a goroutine for a go statement. If there are very many, give each more work, or keep a pool of "
     "workers."},
    {IN_RUNTIME, "gopark goparkunlock",
     "Puts a goroutine to sleep, which uses no CPU. Its caller shows what it waits for: a channel, a lock, a "
     "timer or the network."},
    {IN_RUNTIME, "park_m dropg",
     "Takes a goroutine off its thread so that another can run. Caused by frequent waits on channels, locks "
     "or I/O: work in larger batches."},
    {IN_RUNTIME, "mcall",
     "Leaves the current goroutine to run the scheduler, mostly because it must wait. Caused by frequent "
     "waits on channels, locks or I/O."},
    {IN_RUNTIME, "systemstack*",
     "Runs Go's own work, such as garbage collection or growing the heap, on the thread's own stack. The "
     "functions it calls show which."},
    {IN_RUNTIME, "schedule",
     "Picks the next goroutine to run. Costly when goroutines wait and wake very often: pass larger batches "
     "through channels, and lock less."},
    {IN_RUNTIME, "findRunnable findrunnable",
     "Looks for a goroutine to run, and sleeps if there is none. Costly when work comes in tiny pieces, so "
     "that threads keep running out of it."},
    {IN_RUNTIME, "stealWork runqsteal runqgrab randomOrder randomEnum checkRunqsNoP",
     "A thread with nothing to do looks for work queued for other threads. Costly when work comes in tiny "
     "pieces: use larger batches."},
    {IN_RUNTIME, "runq* globrunq* injectglist",
     "Manages the queues of goroutines that are ready to run. Caused by goroutines that start, wait or wake "
     "very often."},
    {IN_RUNTIME, "execute",
     "Switches a thread to the next goroutine. Caused by goroutines that wait and wake very often: work in "
     "larger batches."},
    {IN_RUNTIME | IN_ASSEMBLY, "gogo",
     "Switches a thread to the next goroutine. Cheap each time, so goroutines wait and wake very often: work "
     "in larger batches."},
    {IN_RUNTIME, "ready goready readyWithTime",
     "Wakes a goroutine because what it waited for has happened, such as a channel send or an unlock. Larger "
     "batches mean fewer wake-ups."},
    {IN_RUNTIME, "casgstatus casGTo* readgstatus",
     "Tracks whether a goroutine is running, waiting or in a system call. Caused by very frequent waits, "
     "wake-ups or system calls."},
    {IN_RUNTIME, "wakep startm resetspinning",
     "Wakes an idle thread when there may be work for it. Costly when goroutines hand each other tiny pieces "
     "of work: use larger batches."},
    {IN_RUNTIME, "stopm mPark mput mget",
     "Puts a thread to sleep for lack of work, or wakes it. Costly when the program keeps going from busy to "
     "idle: use larger batches."},
    {IN_RUNTIME, "acquirep* releasep* wirep handoffp pidle* pMask",
     "Passes the right to run Go code between threads. Caused by threads that often run out of work, or that "
     "block in system calls."},
    {IN_RUNTIME, "acquirem releasem procPin procUnpin",
     "Keeps a goroutine on its thread for a moment, as when allocating or using a sync.Pool. Cheap each "
     "time: its callers show why it is frequent."},
    {IN_RUNTIME, "newm newm1 newosproc allocm clone",
     "Creates an operating system thread. Many are needed when many goroutines are inside blocking system "
     "calls or C code at once."},
    {IN_RUNTIME, "mstart* rt0_go",
     "Where an operating system thread starts running Go. Its figure belongs to the code that it calls, "
     "often the scheduler."},
    {IN_RUNTIME, "sysmon retake",
     "Go's monitor thread, which interrupts long-running goroutines and notices blocked system calls. It is "
     "normally a small, steady cost."},
    {IN_RUNTIME, "checkdead",
     "Checks, as a thread goes idle, whether all goroutines are stuck for good. Caused by threads that often "
     "run out of work."},
    {IN_RUNTIME, "Gosched gosched_m goschedImpl goschedguarded* gopreempt_m goyield*",
     "Sets a running goroutine aside so that others can run, because it ran for 10 ms, the garbage collector "
     "asked, or it offered to."},
    {IN_RUNTIME, "asyncPreempt*",
     "Interrupts a goroutine that has run for long, or for the garbage collector. The time mostly belongs to "
     "the caller, which was interrupted."},
    {IN_RUNTIME, "preemptone preemptall preemptM signalM tgkill suspendG",
     "Signals another thread or goroutine, usually to pause it for garbage collection or after a long run. "
     "Allocating less makes that rarer."},
    {IN_RUNTIME, "LockOSThread UnlockOSThread stoplockedm startlockedm",
     "Ties a goroutine to one thread, or hands over to that thread. Each wait of such a goroutine costs a "
     "switch of threads."},
    {IN_RUNTIME, "futex",
     "The Linux call that puts a thread to sleep or wakes one. Mostly from goroutines that wait and wake "
     "very often: work in larger batches."},
    {IN_RUNTIME,
     "futexsleep notesleep notetsleep notetsleep_internal semasleep pthread_cond_wait "
     "pthread_cond_timedwait* mach_semaphore_wait mach_semaphore_timedwait",
     "Puts a thread to sleep until it is woken, mostly for lack of work. Costly when the program keeps going "
     "from busy to idle."},
    {IN_RUNTIME,
     "futexwakeup notewakeup semawakeup pthread_cond_signal mach_semaphore_signal mach_semrelease",
     "Wakes a sleeping thread, mostly to run a goroutine that became ready. Caused by many small hand-overs: "
     "work in larger batches."},
    {IN_RUNTIME, "notetsleepg",
     "One of Go's own goroutines sleeps until an event, such as a signal or more profile data. Waiting here "
     "is harmless."},
    {IN_RUNTIME, "sigNoteSleep ensureSigM sigenable",
     "Sets up or waits for operating system signals, because the program called signal.Notify. Waiting here "
     "is harmless."},
    {IN_RUNTIME, "sigprocmask rtsigprocmask",
     "Changes which signals a thread accepts, mostly as a thread is created or a process started."},
    {IN_RUNTIME, "usleep osyield",
     "Pauses a thread for a moment, in Go's monitor thread or while waiting for another thread. Common when "
     "threads keep running out of work."},
    {IN_RUNTIME, "procyield*",
     "Spins for a moment in the hope that a lock comes free. Caused by many threads wanting the same mutex "
     "or channel: share less."},
    {IN_RUNTIME, "lock lock2 lockWithRank",
     "Takes one of Go's internal locks, as for a channel, a timer or the heap. Its callers show which; often "
     "many goroutines share one channel."},
    {IN_RUNTIME, "unlock unlock2* unlockWithRank",
     "Releases one of Go's internal locks, as for a channel. In a mutex profile, the figure is how long "
     "others waited for that lock."},
    {IN_RUNTIME, "chansend* send sendDirect",
     "Sends on a channel, waiting if there is no room or no receiver. For many small messages, send batches; "
     "for long waits, speed up the receiver."},
    {IN_RUNTIME, "chanrecv* recv recvDirect",
     "Receives from a channel, waiting if it is empty. An idle worker waiting here is harmless. For many "
     "small messages, send batches."},
    {IN_RUNTIME, "selectgo sellock selunlock selparkcommit",
     "Runs a select: locks each of its channels, and waits if none is ready. Waiting is often just idleness. "
     "Fewer cases and messages use less CPU."},
    {IN_RUNTIME, "selectnbsend selectnbrecv*",
     "Tries a channel without waiting, for a select with a default case. If it is costly, a loop is probably "
     "polling: let it wait instead."},
    {IN_RUNTIME, "block", "Waits for ever, in a select with no cases. This uses no CPU."},
    {IN_RUNTIME, "makechan*",
     "Allocates a channel and its buffer. Caused by making one per request or item: reuse it, or make its "
     "buffer smaller."},
    {IN_RUNTIME, "closechan",
     "Closes a channel and wakes every goroutine waiting on it, as when a context is cancelled."},
    {IN_RUNTIME, "chanlen chancap",
     "Reads the length or capacity of a channel. Cheap each time, so a loop is probably polling it: wait on "
     "the channel instead."},
    {IN_RUNTIME, "chanbuf chanparkcommit waitq",
     "Keeps a channel's buffer and its queue of waiting goroutines. Caused by many small messages: send "
     "batches."},
    {IN_RUNTIME, "acquireSudog releaseSudog",
     "Gets or returns the record of a goroutine's wait on a channel or lock. Caused by very frequent waits."},
    {IN_RUNTIME, "semacquire* semaRoot",
     "Queues and waits for a mutex, a WaitGroup or the like. Its callers show which. For a mutex, hold it "
     "for less time or share less."},
    {IN_RUNTIME, "semrelease*",
     "Wakes a goroutine that waits for a mutex, a WaitGroup or the like. Frequent when many goroutines want "
     "the same lock."},
    {IN_SYNC, "Mutex.Lock",
     "Takes a mutex, waiting if another goroutine holds it. If it is costly, hold the mutex for less time, "
     "or split the data between several."},
    {IN_SYNC, "Mutex.lockSlow runtime_SemacquireMutex runtime_doSpin runtime_canSpin",
     "Spins or waits because another goroutine holds the mutex. Hold it for less time, or split the data. A "
     "mutex profile shows who holds it."},
    {IN_SYNC, "Mutex.Unlock Mutex.unlockSlow RWMutex.Unlock RWMutex.RUnlock RWMutex.rUnlockSlow",
     "Releases a lock and wakes any waiter. In a mutex profile, the figure is how long others waited for it: "
     "do less while holding it."},
    {IN_SYNC, "RWMutex.Lock runtime_SemacquireRWMutex",
     "Takes a lock for writing, waiting until all readers and any other writer have left. Hold it for less "
     "time, or write less often."},
    {IN_SYNC, "RWMutex.RLock runtime_SemacquireRWMutexR",
     "Takes a lock for reading, waiting if a writer holds or wants it. Even without writers, many CPUs "
     "taking it at once slow each other."},
    {IN_SYNC, "WaitGroup.Wait runtime_SemacquireWaitGroup",
     "Waits for a group of goroutines to finish. The wait itself is harmless: look at what those goroutines "
     "do."},
    {IN_SYNC, "WaitGroup.Add WaitGroup.Done",
     "Counts a goroutine into or out of a group. Cheap each time, so there are very many small tasks: give "
     "each more work."},
    {IN_SYNC, "WaitGroup.Go",
     "Runs a function in a new goroutine that can be waited for. Its figure belongs to the code that it "
     "calls."},
    {IN_SYNC, "Cond.Wait runtime_notifyListWait",
     "Sleeps until another goroutine calls Signal or Broadcast. An idle worker waiting here is harmless; "
     "otherwise look at who should wake it."},
    {IN_SYNC, "Cond.Signal Cond.Broadcast runtime_notifyListNotify*",
     "Wakes goroutines that wait for a condition. Costly if it is done for every item, or wakes many that "
     "find nothing to do."},
    {IN_SYNC, "runtime_Semacquire",
     "Sleeps until another goroutine gives the go-ahead, usually in a wait for a group of goroutines. Look "
     "at what those goroutines do."},
    {IN_SYNC, "runtime_Semrelease",
     "Wakes a goroutine that waits for a mutex or a WaitGroup. Frequent when many goroutines want the same "
     "lock."},
    {IN_SYNC, "Once",
     "Runs a function the first time only, while other callers wait for it. Its figure mostly belongs to "
     "that function."},
    {IN_SYNC, "Pool poolChain poolDequeue poolCleanup runtime_procPin runtime_procUnpin",
     "Keeps objects for reuse. Garbage collections drop the unused ones, so frequent collections, or never "
     "putting back, mean new allocations."},
    {IN_SYNC, "Map HashTrieMap",
     "Works on a map that goroutines share. It suits keys written once and read often; otherwise try a plain "
     "map with a mutex."},
    {IN_RUNTIME,
     "timer timers runtimer runOneTimer checkTimers* adjusttimers addtimer* doaddtimer deltimer dodeltimer* "
     "modtimer resettimer cleantimers siftupTimer siftdownTimer timerproc nobarrierWakeTime",
     "Keeps and fires timers, for time.Sleep, time.After, tickers and deadlines. With very many, reuse a "
     "timer or use longer intervals."},
    {IN_RUNTIME, "resetForSleep goroutineReady timeSleep",
     "Sets up a time.Sleep, or wakes the goroutine afterwards. Caused by many short sleeps: wait on a "
     "channel instead of polling."},
    {IN_RUNTIME, "nanotime* walltime* cputicks",
     "Reads the clock, for time.Now, timers, the scheduler or profiling. Its callers show which. Avoid "
     "reading the time for every item."},
    {IN_RUNTIME, "netpoll epollwait kevent netpollAnyWaiters netpollready",
     "Asks the operating system which connections are ready, or waits for them or a timer. Caused by many "
     "small network events, or going idle often."},
    {IN_SYSCALL, "EpollWait",
     "Asks Linux which connections are ready, or waits for them or a timer. Caused by many small network "
     "events, or by going idle often."},
    {IN_RUNTIME, "netpollblock*",
     "A goroutine waits, using no CPU, until a connection or pipe is ready. Normal for idle connections; a "
     "growing number suggests a leak."},
    {IN_RUNTIME, "netpollBreak wakeNetPoller",
     "Wakes the thread that waits for the network and timers, mostly because an earlier timer was set. "
     "Caused by many short timers or deadlines."},
    {IN_SYSCALL, "*",
     "Calls the operating system; the time is the kernel's. Mostly file or network I/O: its callers show "
     "which. Buffer small reads and writes."},
    {IN_RUNTIME, "entersyscall* reentersyscall exitsyscall*",
     "The bookkeeping around a system call or a call to C. Caused by very many such calls: buffer small "
     "reads and writes with bufio."},
    {IN_RUNTIME, "read write write1",
     "Go's own reading or writing of a file descriptor, mostly to wake the thread that waits for the network "
     "and timers, or to print."},
    {IN_RUNTIME, "cgocall asmcgocall",
     "Calls C code, whose time is usually counted here because Go cannot see into it. Make fewer calls, or "
     "use perf to see inside."},
    {IN_RUNTIME, "cgocallback*",
     "C code calls back into Go. Each crossing has a cost, so pass more work at a time."},
    {IN_RUNTIME, "cgoCheck*",
     "Checks that the pointers passed to C follow Go's rules. Caused by many calls to C with pointers in "
     "their arguments."},
    {IN_ATOMIC, "*",
     "Reads or changes a value that threads share, for Go's own bookkeeping. Slow when many CPUs use the "
     "same value. Its callers show the cause."},
    {0},
};
