/* The names by which Go's own code and common modules are known. */
#include "parts.h"

const struct lexicon_rule go_runtime_words[] = {
    {OWNER_RUNTIME, CAUSE_GC,
     "gc* GC _GC (*gc* bgsweep bgscavenge sweepone (*sweep* (*activeSweep* (*mspan).sweep (*scavenge* "
     "(*mheap).reclaim* (*mheap).nextSpanForSweep (*pageAlloc).scavenge* deductSweepCredit finishsweep_m "
     "scanobject scanObject* scanblock scanstack scanframe* scanSpan scanConservative greyobject markroot* "
     "shade findObject tryDeferToSpanScan (*spanQueue* wbBuf* (*wbBuf* wbMove wbZero bulkBarrier* "
     "writebarrier* runfinq runFinalizers runCleanups forcegchelper"},
    {OWNER_RUNTIME, CAUSE_STACK_GROWTH, "morestack* newstack copystack adjustframe adjustpointers"},
    {OWNER_RUNTIME, CAUSE_ALLOCATION,
     "malloc* newobject newarray makeslice* growslice* rawstring* rawbyteslice rawruneslice convT* "
     "nextFreeFast largeAlloc (*mcache* (*mcentral* (*mheap).alloc* (*mheap).grow (*mspan).nextFreeIndex "
     "heapBitsSetType heapSetType* (*mspan).writeHeapBits* (*mspan).initHeapBits profilealloc mProf_Malloc"},
    {OWNER_RUNTIME, CAUSE_MAPS,
     "map* makemap* makeBucketArray hashGrow growWork* evacuate* (*hmap* (*bmap* aeshash* memhash* strhash* "
     "interhash nilinterhash typehash f32hash f64hash"},
    {OWNER_RUNTIME, CAUSE_CHANNELS_AND_LOCKS,
     "chan* closechan makechan select* sellock selunlock send sendDirect recv recvDirect block (*waitq* "
     "semacquire* semrelease* cansemacquire (*semaRoot* notifyList* _LostContendedRuntimeLock"},
    {OWNER_RUNTIME, CAUSE_SCHEDULER,
     "schedule findRunnable findrunnable stealWork execute park_m gopark* goready ready gosched* Gosched "
     "goyield* gopreempt_m preempt* asyncPreempt* goexit0 goexit1 gdestroy newproc* runq* globrunq* wakep "
     "startm stopm mPark handoffp resetspinning injectglist sysmon retake netpoll checkTimers (*timers* "
     "runtimer runOneTimer gogo"},
    {OWNER_RUNTIME, CAUSE_SYSTEM_CALLS,
     "futex* entersyscall* exitsyscall* reentersyscall epoll* kevent usleep* osyield* madvise mmap munmap "
     "sysMmap read write write1 open closefd tgkill getpid clone pthread_* mach_semaphore_* stdcall* "
     "asmstdcall syscall*"},
    {OWNER_RUNTIME, CAUSE_COPYING,
     "memmove typedmemmove typedslicecopy slicecopy duffcopy concatstring* concatbyte* slicebytetostring "
     "stringtoslicebyte stringtoslicerune slicerunetostring"},
    {OWNER_RUNTIME, CAUSE_NONE,
     "gcd indexbytebody memeqbody cmpbody countbody indexbody callRet setg_gcc debugCall*"},
    {0},
};

const struct lexicon_rule go_standard_words[] = {
    {OWNER_STANDARD, CAUSE_CHANNELS_AND_LOCKS, "sync.* internal/sync.*"},
    {OWNER_STANDARD, CAUSE_MAPS,
     "internal/runtime/maps.* sync.(*Map)* internal/sync.(*HashTrieMap* type:.hash.* type..hash.*"},
    {OWNER_STANDARD, CAUSE_GC, "internal/runtime/gc.* internal/runtime/gc/*"},
    {OWNER_STANDARD, CAUSE_SYSTEM_CALLS,
     "syscall.* internal/syscall/* runtime/internal/syscall.* internal/runtime/syscall* "
     "golang.org/x/sys/unix.* golang.org/x/sys/windows.*"},
    /* These run other code, whose time is not a lock's. */
    {OWNER_STANDARD, CAUSE_NONE,
     "sync.(*Once)* sync.Once* sync.(*WaitGroup).Go* sync.(*Pool).Get sync.(*Map).Range"},
    {0},
};

const struct lexicon_rule go_package_words[] = {
    {OWNER_RUNTIME, CAUSE_NONE,
     "runtime runtime/internal runtime/cgo internal/runtime internal/abi internal/bytealg internal/cpu "
     "internal/goarch internal/chacha8rand"},
    {OWNER_STANDARD, CAUSE_NONE,
     "archive/tar archive/zip arena bufio builtin bytes cmp compress container/heap container/list "
     "container/ring context crypto database/sql debug embed encoding errors expvar flag fmt go hash html "
     "image index/suffixarray internal io iter log maps math mime net os path plugin reflect regexp "
     "runtime/debug runtime/metrics runtime/pprof runtime/trace slices sort strconv strings structs sync "
     "syscall testing text/scanner text/tabwriter text/template time unicode unique unsafe vendor weak"},
    {OWNER_LIBRARY, CAUSE_NONE,
     "golang.org google.golang.org gopkg.in go.uber.org go.opentelemetry.io go.opencensus.io go.etcd.io "
     "cloud.google.com k8s.io sigs.k8s.io gorm.io github.com/golang github.com/google github.com/gogo "
     "github.com/aws github.com/spf13 github.com/gorilla github.com/gin-gonic github.com/labstack "
     "github.com/go-chi github.com/klauspost github.com/sirupsen github.com/rs github.com/jackc "
     "github.com/lib github.com/redis github.com/valyala github.com/json-iterator github.com/pkg "
     "github.com/grpc-ecosystem github.com/stretchr github.com/prometheus/client_golang"},
    {0},
};
