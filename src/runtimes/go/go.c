/* Go. */
#include "parts.h"
#include "ptui/base/text.h"
#include "runtimes/runtime.h"

static const struct lexicon_rule symbols[] = {
    {OWNER_RUNTIME, CAUSE_NONE, "_cgo_* x_cgo_* _cgoexp_* crosscall* threadentry"},
    {0},
};

static const struct directory directories[] = {
    {"/pkg/mod/", OWNER_LIBRARY, 2},
    {0},
};

static const struct stand_in_name stand_ins[] = {
    {"runtime._System", STAND_IN_UNWALKED},
    {"[ran between waits]", STAND_IN_UNWALKED}, /* in an execution trace */
    {"runtime._GC", STAND_IN_UNWALKED},
    {"runtime._LostContendedRuntimeLock", STAND_IN_UNWALKED},
    {"runtime/pprof.lostProfileEvent", STAND_IN_LOST},
    {"runtime._LostSIGPROFDuringAtomic64", STAND_IN_LOST},
    {"runtime._LostExternalCode", STAND_IN_LOST},
    {0},
};

static size_t deferring_length(const char *name)
{
    static const char *const marks[] = {".deferwrap", "·dwrap·"};
    const size_t length = strlen(name);
    size_t end = length;
    while (end && name[end - 1] >= '0' && name[end - 1] <= '9')
        end--;
    for (size_t i = 0; end < length && i < COUNT_OF(marks); i++)
        if (strstr(name, marks[i]) && strstr(name, marks[i]) + strlen(marks[i]) == name + end)
            return end - strlen(marks[i]);
    return 0;
}

static bool is_of_go(const struct profile *profile)
{
    enum { MOST_JUDGED = 1024 };
    if (profile->runtime)
        return text_equal(profile->runtime, PROFILE_RUNTIME_GO);
    for (size_t i = 0; i < profile->functions.count; i += profile->functions.count / MOST_JUDGED + 1)
        if (text_ends(profile_text(profile, profile->functions.items[i].file), ".go") ||
            text_starts(profile_text(profile, profile->functions.items[i].name), "runtime."))
            return true;
    return false;
}

static bool is_of_benchmark(const struct profile *profile)
{
    return intern_find_text(&profile->strings, "testing.(*B).runN") != NONE ||
           intern_find_text(&profile->strings, "testing.(*B).RunParallel.func1") != NONE;
}

static const char *advise(const struct profile *profile, enum advice_topic topic)
{
    enum { CPU_DEPTH_LIMIT = 64 };
    switch (topic) {
    case ADVICE_IN_USE:
        return is_of_go(profile) ? " as of the last collection" : NULL;
    case ADVICE_SNAPSHOT:
        return is_of_go(profile) ? ": for that, fetch /debug/pprof/heap without ?seconds=" : NULL;
    case ADVICE_RUNTIME_NAME:
        return is_of_go(profile) ? "the runtime" : NULL;
    case ADVICE_BROKEN_STACKS:
        return is_of_go(profile) ? "Go keeps frame pointers, so record with perf record -g. Build any C code "
                                   "with -fno-omit-frame-pointer."
                                 : NULL;
    case ADVICE_WAITS:
        return is_of_go(profile) ? "go test -trace=FILE, or open /debug/pprof/trace?seconds=5 of the service"
                                 : NULL;
    case ADVICE_UNEQUAL_WORK:
        return is_of_benchmark(profile)
                   ? "go test -bench runs for a set time, so slower code does fewer iterations and the "
                     "totals come out alike, unless both had one count, such as -benchtime=10000x."
                   : NULL;
    case ADVICE_LEAKS:
        return "Each waits on a channel or lock that no other goroutine can reach, so it never ends. Give it "
               "a way out, such as a context or a buffered channel.";
    case ADVICE_NO_LEAKS:
        return "Go found no leaked goroutine. It misses those that wait for something still reachable, so "
               "also watch the count in the goroutine profile";
    case ADVICE_NO_CONTENTION:
        return "Go records none until the program calls runtime.SetMutexProfileFraction(1) or "
               "runtime.SetBlockProfileRate(1). If it does, nothing had to wait.";
    case ADVICE_NO_ALLOCATIONS:
        return !profile->runtime || is_of_go(profile) ? "; in Go, call runtime.GC() first" : NULL;
    case ADVICE_STACKLESS_LOCKS:
        return !is_of_go(profile) ? NULL
                                  : "These are locks inside Go's runtime: in Go 1.22 to 1.24, "
                                    "GODEBUG=runtimecontentionstacks=1 "
                                    "records their stacks.";
    case ADVICE_CUT_TIME_STACKS:
        return profile->truncation.limit == CPU_DEPTH_LIMIT && is_of_go(profile)
                   ? "Go's CPU profiler cannot keep more; perf record -g keeps 127."
                   : NULL;
    case ADVICE_CUT_STACKS:
        return is_of_go(profile)
                   ? "To keep more, run the program with GODEBUG=profstackdepth=1000 (Go 1.23 or later)."
                   : NULL;
    default:
        return NULL;
    }
}

const struct runtime runtime_go = {
    .words = {[WORDS_SYMBOLS] = symbols},
    .directories = directories,
    .judge_profile = go_judge_profile,
    .wait_of_function = go_wait_of_function,
    .wait_of_state = go_wait_of_state,
    .contender_of_leaf = go_contender_of_leaf,
    .traced_delays_of_leaf = go_traced_delays_of_leaf,
    .deferring_length = deferring_length,
    .stand_ins = stand_ins,
    .explain = go_glossary_explain,
    .advise = advise,
};
