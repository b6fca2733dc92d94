/* Julia. */
#include "runtimes/runtime.h"

static const struct lexicon_rule symbols[] = {
    {OWNER_RUNTIME, CAUSE_GC, "jl_gc_collect ijl_gc_collect _jl_gc_collect"},
    {OWNER_RUNTIME, CAUSE_ALLOCATION, "jl_gc_pool_alloc* ijl_gc_pool_alloc* Alloc:~*"},
    {OWNER_RUNTIME, CAUSE_NONE, "jl_* ijl_*"},
    {0},
};

static const struct lexicon_rule binaries[] = {
    {OWNER_RUNTIME, CAUSE_NONE, "julia libjulia"},
    {0},
};

static const struct directory directories[] = {
    {".julia/packages/", OWNER_LIBRARY},
    {"/julia/stdlib/", OWNER_STANDARD, 1},
    {"/julia/base/", OWNER_STANDARD, 0, "Base"},
    {"/julialang/", OWNER_RUNTIME},
    {0},
};

const struct runtime runtime_julia = {
    .execution = EXECUTION_SCRIPT,
    .extensions = "jl",
    .words = {[WORDS_SYMBOLS] = symbols, [WORDS_BINARIES] = binaries},
    .directories = directories,
};
