/* Maps, strings, interfaces, defer, stack walking, profiling and the frames that are not code. */
#include "glossary_table.h"

const struct glossary_entry glossary_language[] = {
    {IN_RUNTIME, "mapaccess*",
     "Looks up a key in a map. Costly for many lookups, long keys or maps too big for the CPU's cache. For "
     "small integer keys, use a slice."},
    {IN_MAPS, "Map.Get Map.getWith* table.Get table.getWith* runtime_mapaccess*",
     "Looks up a key in a map. Costly with many lookups, long keys or a very big map. Look up once and keep "
     "the result."},
    {IN_RUNTIME, "mapassign*",
     "Stores or updates a key in a map, growing it when it is full. Give make the expected size; for small "
     "integer keys, use a slice."},
    {IN_MAPS, "Map.Put* Map.putSlot* table.PutSlot runtime_mapassign*",
     "Finds the place for a key that is being stored in a map. Give make the expected size, so that the map "
     "need not grow."},
    {IN_RUNTIME, "mapdelete*", "Removes a key from a map. To empty a whole map, clear is faster."},
    {IN_MAPS, "Map.Delete Map.deleteSmall table.Delete",
     "Removes a key from a map. To empty the whole map, use clear."},
    {IN_RUNTIME | IN_MAPS, "mapclear Map.Clear Map.clearSmall table.Clear",
     "Empties a map but keeps its storage. The cost follows the largest size that the map has had, so a new "
     "map may be cheaper."},
    {IN_RUNTIME | IN_MAPS, "mapiter* mapIter* Iter",
     "Steps through a map for a range loop. That is much slower than a slice: keep a slice too if you go "
     "through it often."},
    {IN_RUNTIME | IN_MAPS, "makemap* NewMap NewEmptyMap",
     "Creates a map. If that happens in a loop, reuse one map with clear, or use a slice for a handful of "
     "items."},
    {IN_RUNTIME, "evacuate* growWork* hashGrow advanceEvacuationMark",
     "Moves a map's entries to new storage because it filled up. Give make the expected size: make(map[K]V, "
     "n)."},
    {IN_MAPS,
     "table.rehash table.split table.grow table.uncheckedPutSlot Map.growTo* Map.replaceTable "
     "Map.installTableSplit",
     "Enlarges a map that filled up, moving its entries to new storage. Give make the expected size: "
     "make(map[K]V, n)."},
    {IN_RUNTIME, "makeBucketArray hmap.newoverflow",
     "Allocates storage for a map that is being made or is growing. Give make the expected size, or reuse "
     "the map."},
    {IN_MAPS, "newTable newGroups newarray table.reset",
     "Sets up storage for a map that is being made or is growing. Give make the expected size, or reuse the "
     "map with clear."},
    {IN_MAPS, "ctrlGroup.match* ctrlGroupMatch* probeSeq makeProbeSeq bitset*",
     "Searches a map for a key, a free place or the next entry. Slow when the map is too big for the CPU's "
     "cache, or is used very often."},
    {IN_MAPS, "*",
     "Part of how Go's maps work. Its callers show whether your code is looking up, storing, deleting or "
     "ranging, and in which map."},
    {IN_RUNTIME, "bmap hmap tophash bucketMask bucketShift",
     "Part of how maps store their entries. Its callers show whether your code is looking up, storing, "
     "deleting or ranging."},
    {IN_RUNTIME, "memhash* strhash* aeshash* f32hash f64hash",
     "Turns a map key into the number that says where it is stored. Longer keys cost more: use short or "
     "integer keys, or fewer lookups."},
    {IN_ASSEMBLY, "aeshashbody",
     "Turns a map key, usually a string, into the number that says where it is stored. Use shorter or "
     "integer keys, or fewer lookups."},
    {IN_RUNTIME, "interhash nilinterhash typehash",
     "Works out where a map stores a key that is, or contains, an interface. A concrete key type, such as "
     "int or string, is faster."},
    {IN_RUNTIME, "memequal* memeqbody strequal eqstring",
     "Checks whether two strings or other values are equal, for == or to match a map key. Long values that "
     "are nearly the same cost most."},
    {IN_ASSEMBLY, "memeqbody",
     "Checks whether two strings or byte slices are equal, for ==, bytes.Equal or a map key. Long values "
     "that are nearly the same cost most."},
    {IN_RUNTIME, "ifaceeq efaceeq interequal nilinterequal",
     "Compares two interface values, for == or a map with interface keys. Concrete types compare faster."},
    {IN_RUNTIME | IN_ASSEMBLY, "cmpbody",
     "Finds which of two strings or byte slices comes first, usually for sorting or searching. Long shared "
     "beginnings make it slower."},
    {IN_RUNTIME | IN_BYTEALG, "cmpstring Compare*",
     "Finds which of two strings or byte slices comes first, as for < or sorting. Long shared beginnings "
     "make it slower."},
    {IN_RUNTIME | IN_ASSEMBLY, "indexbytebody",
     "Searches text for one byte, as for strings.IndexByte, strings.Split or reading lines. Avoid searching "
     "the same text again."},
    {IN_ASSEMBLY, "indexbody",
     "Searches text for a short string, as for strings.Index, Contains or Replace. Avoid searching the same "
     "text again."},
    {IN_ASSEMBLY, "countbody",
     "Counts a byte in text, as for strings.Count, Split or Replace. To take one piece at a time, use "
     "strings.Cut."},
    {IN_BYTEALG, "Index* LastIndex* Count*",
     "Searches text for a byte or a string, for the strings and bytes packages. Avoid searching the same "
     "text again."},
    {IN_BYTEALG, "MakeNoZero",
     "Allocates a byte buffer, as for strings.Builder, strings.Repeat or bytes.Join. Size a builder once "
     "with Grow."},
    {IN_RUNTIME, "concatstring* concatbyte*",
     "Joins strings for +, copying all of them into a new one. In a loop, use a strings.Builder."},
    {IN_RUNTIME, "slicebytetostring",
     "Copies bytes into a new string, for string(b). Keep the data as bytes or as a string, rather than "
     "converting back and forth."},
    {IN_RUNTIME, "stringtoslicebyte",
     "Copies a string into a new byte slice, for []byte(s). Keep the data in one form, or use "
     "io.WriteString."},
    {IN_RUNTIME, "stringtoslicerune slicerunetostring intstring",
     "Converts between a string and runes, for []rune(s) or string(r). Ranging over the string needs no "
     "copy."},
    {IN_RUNTIME, "rawstring* rawbyteslice rawruneslice",
     "Gets the memory for the result of joining or converting strings. Use a strings.Builder, or convert "
     "less."},
    {IN_RUNTIME, "decoderune encoderune countrunes",
     "Reads, writes or counts UTF-8 characters, as in a range over a string. If bytes will do, index the "
     "string instead."},
    {IN_RUNTIME, "convT*",
     "Puts a value in an interface, which usually allocates. Common with fmt and logging arguments. Use "
     "concrete types in hot code."},
    {IN_RUNTIME,
     "getitab itab* assertE2I* assertI2I* convI2I typeAssert buildTypeAssertCache interfaceSwitch "
     "buildInterfaceSwitchCache",
     "Finds whether and how a type fits an interface, for type assertions, type switches and conversions. "
     "Asserting a concrete type is cheaper."},
    {IN_RUNTIME, "newdefer deferproc freedefer",
     "Keeps the record of a defer statement, in the slow way needed in loops (and everywhere in old Go). "
     "Move the loop's body into a function."},
    {IN_RUNTIME, "deferprocStack",
     "Registers a deferred call. Cheap each time, so the function is called very often; in the hottest code, "
     "make the call directly."},
    {IN_RUNTIME, "deferreturn jmpdefer _panic",
     "Finds and runs deferred calls as a function returns or panics. Mostly the cost of those calls, or of a "
     "defer in very hot code."},
    {IN_RUNTIME, "gopanic gorecover recovery",
     "Handles a panic, running deferred calls until one recovers. That is slow for ordinary failures: return "
     "an error instead."},
    {IN_RUNTIME, "rand rand32 cheaprand* fastrand*",
     "Makes a random number, for math/rand, maps, select or the scheduler. Cheap each time: its callers show "
     "why it is frequent."},
    {IN_RANDOM, "*",
     "Generates random numbers, for math/rand and for Go's own use, as when a map is made or ranged over."},
    {IN_RUNTIME, "add addb add1 alignUp alignDown divRoundUp bool2int isPowerOfTwo mulUintptr",
     "A tiny piece of arithmetic inside Go's own code. It means nothing alone: look at its callers."},
    {IN_ABI, "*",
     "Reads Go's description of a type or function, as for maps, allocation, interfaces or reflect. Its "
     "callers show the cause."},
    {IN_RUNTIME, "gentraceback unwinder traceback*",
     "Walks a call stack: to resize it, collect garbage, profile, or record who called, as logs and errors "
     "do. Deep stacks cost more."},
    {IN_RUNTIME,
     "pcvalue step readvarint pcdatavalue* funcspdelta funcMaxSPDelta funcdata findfunc findmoduledatap "
     "funcInfo moduledata.textAddr",
     "Looks up facts about a function, mostly to walk a stack. Caused by growing stacks, garbage collection, "
     "or logs and errors that record callers."},
    {IN_RUNTIME, "stkframe getStackMap stackmapdata",
     "Finds where a call keeps its pointers on the stack, to move the stack or collect garbage. Costly with "
     "deep recursion or many goroutines."},
    {IN_RUNTIME, "Caller Callers callers Stack",
     "Records who called, usually for a log line's file and line, an error's stack trace or a profile. Do "
     "that less often in hot code."},
    {IN_RUNTIME,
     "CallersFrames Frames FuncForPC Func funcline* funcname* funcfile inlineUnwinder newInlineUnwinder",
     "Turns code addresses into function names, files and lines, usually for logs, stack traces or profiles. "
     "Do that less often in hot code."},
    {IN_RUNTIME, "mProf_* profilealloc",
     "Records a sampled allocation for the heap profile. If it is costly, the program allocates a lot or "
     "runtime.MemProfileRate is set low."},
    {IN_RUNTIME,
     "blockevent saveblockevent saveBlockEventStack mutexevent mLockProfile mutexSampleContention",
     "Records a wait for the block or mutex profile. To cut the cost, sample less with SetBlockProfileRate "
     "or SetMutexProfileFraction."},
    {IN_RUNTIME, "stkbucket",
     "Finds the entry for a call stack in the heap, block or mutex profile. This is a cost of profiling: "
     "sample less often to cut it."},
    {IN_RUNTIME, "goroutineProfile* pprof_goroutineProfile* GoroutineProfile",
     "Collects the stack of every goroutine for a profile. This is a cost of profiling, and grows with the "
     "number of goroutines."},
    {IN_RUNTIME, "profBuf setThreadCPUProfiler sigprof cpuProfile SetCPUProfileRate",
     "Runs the CPU profiler. This is a cost of measuring, not of your program's work."},
    {IN_RUNTIME, "traceLocker traceAcquire traceRelease traceEnabled traceEvent* traceAllocFreeEnabled",
     "Checks whether an execution trace is being taken, and records events if so. It costs very little "
     "unless one is."},
    {IN_PPROF, "*", "Collects or writes a profile. This is a cost of measuring, not of your program's work."},
    {IN_PPROF, "Do",
     "Runs a function with labels that profiles attach to its samples. Its figure belongs to the code that "
     "it calls."},
    {IN_PPROF, "WithLabels Label* ForLabels SetGoroutineLabels",
     "Handles the labels that profiles attach to samples. That can allocate, so label whole requests rather "
     "than small steps."},
    {IN_RUNTIME, "_System",
     "Not a function: samples whose call stack Go could not read. The time is real, but its cause is "
     "unknown."},
    {IN_RUNTIME, "_GC",
     "Not a function: samples with no readable stack, taken while Go could not be interrupted. It is not the "
     "total of garbage collection."},
    {IN_RUNTIME, "_ExternalCode _LostExternalCode",
     "Not a function: time in C code, or on a thread that is not Go's. Record with perf to see inside it."},
    {IN_RUNTIME, "_VDSO",
     "Not a function: time in the kernel's code for reading the clock. Usually from very frequent time.Now "
     "calls or timers."},
    {IN_RUNTIME | IN_PPROF, "lostProfileEvent _LostSIGPROFDuringAtomic64",
     "Not a function: samples that the profiler had to drop. Their time is missing from the functions that "
     "really spent it."},
    {IN_RUNTIME, "_LostContendedRuntimeLock",
     "Not a function: waits for Go's internal locks, as for channels or the scheduler, whose call stack was "
     "not recorded."},
    {IN_RUNTIME | IN_ASSEMBLY, "etext _etext _end _fini",
     "A marker at the end of the program's code. Time here means that addresses lie outside the binary, or "
     "were matched against the wrong one."},
    {0},
};
