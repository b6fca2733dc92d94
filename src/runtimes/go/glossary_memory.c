/* Allocation, garbage collection and stacks. */
#include "glossary_table.h"

const struct glossary_entry glossary_memory[] = {
    {IN_RUNTIME, "mallocgc*",
     "Allocates heap memory, for new, make, append, new strings and values that outlive their function. "
     "Allocate less, or reuse buffers."},
    {IN_RUNTIME, "mallocgcTiny*",
     "Allocates a value under 16 bytes with no pointers, such as a short string or a number put in an "
     "interface. Look for callers in loops."},
    {IN_RUNTIME, "mallocgcSmallNoscan* mallocgcSmallNoScan*",
     "Allocates up to 32 kB that holds no pointers, such as a string or a []byte. Reuse buffers, or build "
     "fewer strings."},
    {IN_RUNTIME, "mallocgcSmallScan*",
     "Allocates up to 32 kB that holds pointers, such as a struct with strings or slices. The garbage "
     "collector must read it too. Allocate less."},
    {IN_RUNTIME, "mallocgcLarge mcache.allocLarge largeAlloc",
     "Allocates a block of about 32 kB or more, usually a big slice or buffer. Reuse it, for example through "
     "a sync.Pool."},
    {IN_RUNTIME, "newobject",
     "Allocates one value on the heap: new(T), &T{}, or a variable that outlives its function. go build "
     "-gcflags=-m says which and why."},
    {IN_RUNTIME, "newarray",
     "Allocates an array on the heap, usually the storage of a map that is being made or is growing. Give "
     "make the expected size."},
    {IN_RUNTIME, "makeslice*",
     "Allocates a slice for make([]T, n). If it is called in a loop, make the slice once and reuse it with s "
     "= s[:0]."},
    {IN_RUNTIME, "growslice* nextslicecap",
     "An append ran out of room, so a larger array is allocated and the slice copied to it. Reserve room "
     "with make([]T, 0, n)."},
    {IN_RUNTIME, "roundupsize",
     "Rounds a size up to one that the allocator offers, usually because an append ran out of room. Reserve "
     "room with make([]T, 0, n)."},
    {IN_RUNTIME, "nextFreeFast mcache.nextFree mspan.nextFreeIndex mspan.refillAllocCache getMCache",
     "Finds a free slot for a small allocation. Cheap each time, so a high figure means very many "
     "allocations. Allocate less."},
    {IN_RUNTIME, "mcache mcentral spanSet headTailIndex atomicHeadTailIndex atomicMSpanPointer",
     "Manages the blocks of memory that small allocations are cut from. The work grows with how much the "
     "program allocates."},
    {IN_RUNTIME,
     "mheap pageAlloc pageCache pallocBits pallocData pageBits mergeSummaries packPallocSum recordspan "
     "mspan.init",
     "Hands out and takes back large pieces of the heap. The work grows with the bytes allocated, above all "
     "in big slices and buffers."},
    {IN_RUNTIME, "mspan mSpanStateBox spanClass makeSpanClass gclinkptr spanInlineMarkBits",
     "Keeps the records of a block of heap memory, for allocation and garbage collection. The work grows "
     "with the number of objects allocated."},
    {IN_RUNTIME,
     "heapBitsSetType heapSetType* mspan.writeHeapBits* mspan.initHeapBits writeHeapBits* heapBits.initSpan",
     "Records where a new object has pointers, for the garbage collector. Caused by allocating values with "
     "pointers, strings or slices in them."},
    {IN_RUNTIME, "publicationBarrier",
     "Makes sure that other CPUs see a new object only once it is set up. It is part of allocating, so "
     "allocate less."},
    {IN_RUNTIME, "fixalloc persistentalloc* gcBitsArena newMarkBits newAllocBits newArenaMayUnlock",
     "Allocates Go's own records, mostly about the heap. The work usually grows with the size of the heap "
     "and how much the program allocates."},
    {IN_RUNTIME, "sysAlloc* sysMap* sysMmap sysReserve* sysUsed* sysHugePage* mmap",
     "Asks the operating system for memory. Usually the heap is growing, or is taking back memory that it "
     "gave up after a peak."},
    {IN_RUNTIME, "sysUnused* sysFree* sysMunmap munmap madvise",
     "Tells the operating system how memory is used, mostly to give some back. Caused by a heap that swells "
     "and shrinks, or a tight GOMEMLIMIT."},
    {IN_RUNTIME, "bgscavenge scavengerState scavengeIndex scavChunkData pageAlloc.scavenge* mheap.scavenge*",
     "Tracks unused heap memory and gives it back to the operating system. Busy when the heap swells and "
     "shrinks, or GOMEMLIMIT is tight."},
    {IN_RUNTIME, "consistentHeapStats sysMemStat",
     "Updates Go's memory statistics as the heap changes. The work grows with how much the program "
     "allocates."},
    {IN_RUNTIME, "ReadMemStats readmemstats_m",
     "Gathers memory statistics, pausing all goroutines to do so. Call it less often, or use the "
     "runtime/metrics package."},
    {IN_RUNTIME, "memclrNoHeapPointers*",
     "Fills memory with zeros, mostly for new allocations such as make([]byte, n), or for clear. Reuse big "
     "buffers, or make them smaller."},
    {IN_RUNTIME, "memclrHasPointers typedmemclr*",
     "Zeroes a value that may hold pointers, as when a slice is cleared, a map entry deleted or a value "
     "taken from a channel's buffer."},
    {IN_RUNTIME, "duffzero",
     "Zeroes a large struct or array, as when one is declared or reset. Move it out of the loop, or make it "
     "smaller."},
    {IN_RUNTIME, "memmove",
     "Copies bytes: for copy, append, joining or converting strings, or assigning large values. Its callers "
     "show which; copy less."},
    {IN_RUNTIME, "duffcopy",
     "Copies a large struct or array that is passed, assigned or ranged over by value. Use a pointer, or "
     "range over the index."},
    {IN_RUNTIME | IN_MAPS, "typedmemmove typedslicecopy",
     "Copies values that may hold pointers, as for map entries, channel messages and copy. Smaller values, "
     "or fewer copies, cost less."},
    {IN_RUNTIME, "gcBgMarkWorker",
     "The garbage collector's background worker, which finds the memory still in use. Allocate less, or "
     "raise GOGC. Waiting here is harmless."},
    {IN_RUNTIME, "gcDrain",
     "The garbage collector's main loop: follows pointers to find the memory still in use. Allocate less, "
     "keep fewer pointers, or raise GOGC."},
    {IN_RUNTIME, "gcDrainMarkWorkerIdle",
     "Garbage collection on a CPU that Go had no other work for. It uses CPU time but seldom delays the "
     "program. Allocating less reduces it."},
    {IN_RUNTIME, "gcDrainMarkWorkerDedicated gcDrainMarkWorkerFractional",
     "Garbage collection on the quarter of the CPUs set aside for it while it runs. Allocate less, or raise "
     "GOGC to collect less often."},
    {IN_RUNTIME, "gcAssistAlloc* gcDrainN gcParkAssist",
     "A goroutine that allocates during garbage collection is made to help with it, which delays its own "
     "work. Allocate less, or raise GOGC."},
    {IN_RUNTIME, "deductAssistCredit",
     "Charges an allocation to its goroutine, which must help the garbage collector if it allocates too "
     "fast. Allocate less, or raise GOGC."},
    {IN_RUNTIME, "gcFlushBgCredit",
     "Credits background garbage collection to goroutines that would otherwise have to help with it. "
     "Allocating less reduces it."},
    {IN_RUNTIME, "scanobject scanObject",
     "The garbage collector reads an object for pointers to others. Costly when much live data has pointers: "
     "keep fewer, or allocate less."},
    {IN_RUNTIME, "scanSpan scanObjectsSmall",
     "The garbage collector reads a batch of small objects for pointers. Costly with many small linked "
     "values: keep fewer, or allocate less."},
    {IN_RUNTIME, "tryDeferToSpanScan",
     "The garbage collector notes that a small object is in use, to read it later with its neighbours. Keep "
     "fewer pointers, or allocate less."},
    {IN_RUNTIME, "greyobject",
     "The garbage collector marks an object as in use and queues it to be read. Costly with many live "
     "objects: keep fewer, or allocate less."},
    {IN_RUNTIME,
     "findObject spanOf* heapArenaOf arenaIndex pageIndexOf mspan.base mspan.objIndex mspan.divideByElemSize",
     "Works out where in the heap a pointer leads, mostly for the garbage collector. Keep fewer pointers in "
     "live data, or allocate less."},
    {IN_RUNTIME, "markBits* gcBits mspan.markBitsFor* mspan.moveInlineMarks",
     "Reads or sets the garbage collector's marks that say which objects are in use. Costly with many "
     "objects: keep fewer, or allocate less."},
    {IN_RUNTIME,
     "typePointers mspan.typePointersOf* heapBits* mspan.heapBits* extractHeapBitsSmall spanHeapBitsRange "
     "getGCMask readUintptr",
     "Looks up which parts of an object are pointers, mostly for the garbage collector. Data without "
     "pointers, strings or slices needs none of it."},
    {IN_RUNTIME, "gcWork workbuf getempty putempty putfull trygetfull handoff lfstack* spanQueue",
     "Manages the garbage collector's lists of work and shares them between threads. Allocate less, or raise "
     "GOGC to collect less often."},
    {IN_RUNTIME, "markroot* scanblock",
     "The garbage collector reads its starting points, such as global variables and goroutine stacks. Costly "
     "with many goroutines or big globals."},
    {IN_RUNTIME, "scanstack scanframeworker scanConservative stackScanState stackObjectRecord",
     "The garbage collector reads a goroutine's stack for pointers. Costly with very many goroutines or deep "
     "recursion."},
    {IN_RUNTIME, "gcmarknewobject",
     "Marks an object as in use because it was allocated during garbage collection. Allocate less."},
    {IN_RUNTIME | IN_ASSEMBLY, "gcWriteBarrier* wbBuf* wbMove wbZero writebarrierptr*",
     "Tells a running garbage collection about pointers that your code changes. Store fewer pointers, or "
     "allocate less so that it runs less often."},
    {IN_RUNTIME, "bulkBarrier*",
     "Tells a running garbage collection about the pointers in memory being copied or cleared. Copy fewer "
     "such values, or allocate less."},
    {IN_RUNTIME, "gcStart gcTrigger",
     "Decides whether a garbage collection is due, or starts one. They come often when the program allocates "
     "fast: allocate less, or raise GOGC."},
    {IN_RUNTIME, "gcMarkDone gcMarkTermination gcMarkWorkAvailable",
     "Checks whether the garbage collector has found all memory in use, and winds up the search. Costly if "
     "it runs often: allocate less or raise GOGC."},
    {IN_RUNTIME, "gcControllerState gcCPULimiterState limiterEvent*",
     "Decides when the garbage collector runs and how much CPU it gets, from GOGC, GOMEMLIMIT and how fast "
     "the program allocates."},
    {IN_RUNTIME, "GC",
     "Runs a whole garbage collection and waits for it, because some code asked for one. Outside tests and "
     "benchmarks this is seldom needed."},
    {IN_RUNTIME, "forcegchelper",
     "Go's own goroutine that starts a garbage collection if two minutes pass without one. Waiting here is "
     "harmless."},
    {IN_RUNTIME, "bgsweep",
     "Go's own goroutine that frees the memory a garbage collection found unused. Allocate less to reduce "
     "its work. Waiting here is harmless."},
    {IN_RUNTIME,
     "sweepone sweepLocked sweepLocker sweepClass activeSweep finishsweep_m gcSweep mspan.sweep "
     "mspan.countAlloc mheap.nextSpanForSweep mheap.reclaim* deductSweepCredit",
     "Frees the memory that a garbage collection found unused, so that it can be used again. The work grows "
     "with how much the program allocates."},
    {IN_RUNTIME, "stopTheWorld* startTheWorld* gcstopm forEachP* runSafePointFn",
     "Briefly pauses or resumes the threads that run Go code, mostly as a garbage collection starts or ends. "
     "Allocating less makes that rarer."},
    {IN_RUNTIME, "runfinq runFinalizers runCleanups cleanupQueue SetFinalizer AddCleanup",
     "Registers or runs the functions to be called when an object is freed, as for open files. A goroutine "
     "waiting here is harmless."},
    {IN_RUNTIME, "morestack* newstack",
     "Grows a goroutine's stack, or pauses the goroutine to let others run. Growth comes from deep calls or "
     "big locals, often in new goroutines."},
    {IN_RUNTIME, "copystack adjustframe adjustpointer* adjustdefers adjustctxt adjustsudogs",
     "Moves a goroutine's stack to resize it. Caused by deep recursion or many new goroutines that call "
     "deep: reuse goroutines, or recurse less."},
    {IN_RUNTIME, "shrinkstack",
     "Halves a goroutine's stack that is mostly unused, during garbage collection. Caused by goroutines that "
     "call deep only now and then."},
    {IN_RUNTIME, "stackalloc stackfree stackpool* stackcache*",
     "Gets or releases memory for goroutine stacks. Caused by starting many goroutines, or by stacks that "
     "grow through deep calls."},
    {0},
};
