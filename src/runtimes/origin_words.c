/* The names by which code that is not the user's is known. The longest word that fits decides. */
#include "origin_guess.h"

static const struct lexicon_rule go_runtime[] = {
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
};

static const struct lexicon_rule go_standard[] = {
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
};

static const struct lexicon_rule go_packages[] = {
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
};

static const struct lexicon_rule native[] = {
    {OWNER_RUNTIME, CAUSE_GC,
     "(garbage~collector) Garbage~Collection v8::internal::Heap::Collect* v8::internal::Scaveng* "
     "v8::internal::Heap::PerformGarbage* v8::internal::MarkCompact* v8::internal::ConcurrentMarking* "
     "v8::internal::Sweeper* gc_collect* _PyGC_Collect* PyGC_Collect _Py_RunGC GCTaskThread::* GangWorker::* "
     "ConcurrentGCThread::* G1ConcurrentMark* G1ParTask* G1ParScan* G1EvacuateRegions* VM_G1* PSScavenge::* "
     "PSParallelCompact::* PSPromotionManager::* GenCollectedHeap::do_collection ZDriver* R_gc_internal "
     "zend_gc_collect_cycles RunGenCollect jl_gc_collect ijl_gc_collect _jl_gc_collect "
     "WKS::gc_heap::garbage_collect SVR::gc_heap::garbage_collect"},
    {OWNER_RUNTIME, CAUSE_ALLOCATION,
     "malloc calloc realloc free cfree memalign posix_memalign aligned_alloc _int_malloc _int_free* "
     "_int_realloc malloc_consolidate sysmalloc tcache_get tcache_put unlink_chunk operator~new* "
     "operator~delete* _Znw* _Zna* _Zdl* _Zda* tc_malloc tc_free tc_new* tc_delete* tcmalloc::* je_* "
     "_rjem_* mi_malloc* mi_free* _mi_* __rust_alloc* __rust_dealloc __rust_realloc __rdl_* "
     "__rg_* __rustc::__rust_alloc* __rustc::__rust_dealloc __rustc::__rust_realloc __rustc::__rdl_* "
     "_PyObject_Malloc _PyObject_Free PyObject_Malloc PyObject_Free PyMem_* _emalloc* _efree* "
     "Rf_allocVector* jl_gc_pool_alloc* ijl_gc_pool_alloc* MemAllocator::* Alloc:~*"},
    {OWNER_STANDARD, CAUSE_ALLOCATION,
     "alloc::alloc::* alloc::raw_vec::* std::allocator* __gnu_cxx::new_allocator*"},
    {OWNER_STANDARD, CAUSE_MAPS,
     "std::_Hashtable* std::unordered_* std::__detail::_Map_base* std::_Rb_tree* std::map "
     "std::__1::__hash_table* std::__1::__tree* std::collections::hash* alloc::collections::btree* "
     "hashbrown::*"},
    {OWNER_RUNTIME, CAUSE_CHANNELS_AND_LOCKS,
     "pthread_mutex_* pthread_cond_* pthread_rwlock_* pthread_spin_* pthread_barrier_* pthread_join sem_wait "
     "sem_timedwait sem_post lll_* take_gil drop_gil ObjectMonitor::* Unsafe_Park"},
    {OWNER_STANDARD, CAUSE_CHANNELS_AND_LOCKS,
     "std::mutex std::condition_variable* std::sync::mutex* std::sync::poison::mutex* std::sync::rwlock* "
     "std::sync::condvar* std::sync::mpsc* std::sync::mpmc* std::sys::sync::mutex*"},
    {OWNER_RUNTIME, CAUSE_SCHEDULER, "sched_yield (idle)"},
    {OWNER_RUNTIME, CAUSE_SYSTEM_CALLS,
     "syscall read write readv writev pread pwrite pread64 pwrite64 open open64 openat close lseek lseek64 "
     "fsync stat fstat lstat ioctl fcntl poll ppoll select epoll_wait epoll_pwait epoll_ctl recv recvfrom "
     "recvmsg send sendto sendmsg accept accept4 connect mmap mmap64 munmap madvise brk nanosleep "
     "clock_nanosleep clock_gettime gettimeofday vdso_* entry_SYSCALL* entry_SYSENTER* do_syscall_64 "
     "system_call_fastpath tracesys el0_svc* el0t_64_sync* asm_exc_* asm_sysvec_* asm_common_interrupt "
     "page_fault apic_timer_interrupt ret_from_fork* ret_from_intr secondary_startup_64*"},
    {OWNER_RUNTIME, CAUSE_COPYING,
     "memcpy memmove mempcpy bcopy strcpy strncpy stpcpy memcpy_avx* memcpy_sse* memcpy_ssse* memcpy_evex* "
     "memcpy_erms memmove_avx* memmove_sse* memmove_ssse* memmove_evex* memmove_erms _platform_memmove*"},
    {OWNER_RUNTIME, CAUSE_NONE,
     "_start __start start_thread thread_start _pthread_start clone clone3 __libc_* __GI_* _dl_* _IO_* "
     "__cxa_* _Unwind_* pthread_* __tls_get_addr __restore_rt _init _fini etext _etext _end memset memcmp "
     "memchr strlen strcmp strncmp strchr strstr __mem* __str* __ieee754_* printf fprintf snprintf sprintf "
     "vfprintf* vsnprintf* fread fwrite fgets puts qsort qsort_r msort_with_tmp __rust_* rust_begin_unwind "
     "__rustc::* __rustc[* _cgo_* x_cgo_* _cgoexp_* crosscall* threadentry (root) (program) v8::* node::* "
     "uv_* Builtins_* "
     "Builtin:* Stub:* BytecodeHandler:* _Py* PyEval_* PyObject_* PyRun_* Py_* pymain_* JavaThread::* "
     "JavaCalls::* JVM_* zend_* ZEND_* execute_ex rb_* vm_exec* jl_* ijl_* Rf_*"},
    {OWNER_STANDARD, CAUSE_NONE,
     "std::* core::* alloc::* __gnu_cxx::* __cxxabiv1::* _ZNSt* _ZNKSt* _ZSt* _ZN3std* _ZN4core* _ZN5alloc*"},
    {OWNER_LIBRARY, CAUSE_NONE,
     "boost::* absl::* folly::* google::* grpc::* grpc_core::* Eigen::* fmt::* spdlog::* nlohmann::* tbb::* "
     "rapidjson::* tokio::* mio::* hyper::* serde::* serde_json::* rayon::* rayon_core::* regex::* "
     "regex_automata::* futures_util::* crossbeam_channel::* parking_lot::* rand::* criterion::* pprof::* "
     "backtrace::*"},
};

static const struct lexicon_rule managed[] = {
    {OWNER_STANDARD, CAUSE_NONE,
     "java javax jdk sun com.sun scala kotlin clojure groovy System Microsoft Interop"},
    {OWNER_STANDARD, CAUSE_MAPS,
     "java.util.HashMap java.util.LinkedHashMap java.util.TreeMap java.util.concurrent.ConcurrentHashMap"},
    {OWNER_STANDARD, CAUSE_CHANNELS_AND_LOCKS,
     "java.util.concurrent.locks java.lang.Object.wait System.Threading.Monitor"},
    {OWNER_STANDARD, CAUSE_COPYING, "java.lang.System.arraycopy java.util.Arrays.copyOf*"},
    {OWNER_LIBRARY, CAUSE_NONE,
     "org.apache org.springframework org.eclipse org.hibernate org.slf4j org.junit org.jboss org.glassfish "
     "org.openjdk org.postgresql org.jetbrains org.gradle org.mozilla org.json org.bouncycastle com.google "
     "com.fasterxml com.mysql com.mongodb com.zaxxer com.amazonaws com.typesafe com.twitter com.codahale "
     "software.amazon io.netty io.grpc io.vertx io.micrometer io.opentelemetry io.opencensus io.prometheus "
     "io.reactivex io.undertow io.quarkus io.pyroscope ch.qos net.bytebuddy one.profiler jakarta kotlinx "
     "akka reactor okhttp3 okio Datadog Newtonsoft Serilog Npgsql Grpc Google StackExchange Dapper"},
};

static const struct lexicon_rule python[] = {
    {OWNER_STANDARD, CAUSE_NONE,
     "abc argparse ast asyncio base64 codecs collections concurrent contextlib copy csv ctypes dataclasses "
     "datetime decimal email encodings enum functools glob gzip hashlib heapq http importlib inspect json "
     "logging multiprocessing os pathlib pickle posixpath queue random re runpy selectors shutil socket "
     "socketserver sqlite3 sre_compile sre_parse ssl subprocess tempfile threading traceback typing unittest "
     "urllib uuid weakref xml zipfile _collections_abc _weakrefset _strptime bisect bz2 configparser "
     "difflib fnmatch fractions genericpath gettext ipaddress linecache lzma pkgutil pprint reprlib shlex "
     "tarfile textwrap tokenize zipimport"},
    {OWNER_LIBRARY, CAUSE_NONE,
     "numpy pandas scipy sklearn torch tensorflow matplotlib django flask werkzeug jinja2 fastapi starlette "
     "uvicorn gunicorn aiohttp requests urllib3 sqlalchemy pydantic celery click rich textual yaml boto3 "
     "botocore _pytest pluggy pkg_resources certifi"},
};

static const struct lexicon_rule binaries[] = {
    {OWNER_RUNTIME, CAUSE_SYSTEM_CALLS,
     "[kernel* [guest.kernel* kernel.kallsyms vmlinux* vmlinuz* [vdso] [vsyscall] linux-vdso "
     "libsystem_kernel ntoskrnl"},
    {OWNER_RUNTIME, CAUSE_ALLOCATION, "libtcmalloc* libjemalloc* libmimalloc* libsystem_malloc"},
    {OWNER_RUNTIME, CAUSE_NONE,
     "libc libpthread libdl librt ld-linux* ld-musl* ld-2* libgcc_s libsystem_* libdyld dyld ntdll kernel32 "
     "libprofiler python python2* python3* libpython* pypy* node nodejs libnode deno bun java libjvm libjava "
     "libjli ruby ruby2* ruby3* libruby php php7* php8* libphp* perl libperl libR julia libjulia dotnet "
     "libcoreclr libclrjit"},
    {OWNER_STANDARD, CAUSE_NONE, "libm libstdc++ libc++ libc++abi libstd libgfortran libquadmath"},
};

void origin_words(struct lexicon *lexicon, enum vocabulary vocabulary)
{
    static const struct {
        const struct lexicon_rule *rules;
        size_t count;
    } tables[] = {
        [WORDS_GO_RUNTIME] = {go_runtime, COUNT_OF(go_runtime)},
        [WORDS_GO_STANDARD] = {go_standard, COUNT_OF(go_standard)},
        [WORDS_GO_PACKAGES] = {go_packages, COUNT_OF(go_packages)},
        [WORDS_NATIVE] = {native, COUNT_OF(native)},
        [WORDS_MANAGED] = {managed, COUNT_OF(managed)},
        [WORDS_PYTHON] = {python, COUNT_OF(python)},
        [WORDS_BINARIES] = {binaries, COUNT_OF(binaries)},
    };
    lexicon_build(lexicon, tables[vocabulary].rules, tables[vocabulary].count);
}
