/* Rust. Its functions are judged as those of C++ are. */
#include "runtimes/runtime.h"

static const struct lexicon_rule symbols[] = {
    {OWNER_RUNTIME, CAUSE_ALLOCATION,
     "_rjem_* __rust_alloc* __rust_dealloc __rust_realloc __rdl_* __rg_* __rustc::__rust_alloc* "
     "__rustc::__rust_dealloc __rustc::__rust_realloc __rustc::__rdl_*"},
    {OWNER_STANDARD, CAUSE_ALLOCATION, "alloc::alloc::* alloc::raw_vec::*"},
    {OWNER_STANDARD, CAUSE_MAPS, "std::collections::hash* alloc::collections::btree* hashbrown::*"},
    {OWNER_STANDARD, CAUSE_CHANNELS_AND_LOCKS,
     "std::sync::mutex* std::sync::poison::mutex* std::sync::rwlock* std::sync::condvar* std::sync::mpsc* "
     "std::sync::mpmc* std::sys::sync::mutex*"},
    {OWNER_RUNTIME, CAUSE_NONE, "__rust_* rust_begin_unwind __rustc::* __rustc[*"},
    {OWNER_STANDARD, CAUSE_NONE, "core::* alloc::* _ZN3std* _ZN4core* _ZN5alloc*"},
    {OWNER_LIBRARY, CAUSE_NONE,
     "tokio::* mio::* hyper::* serde::* serde_json::* rayon::* rayon_core::* regex::* regex_automata::* "
     "futures_util::* crossbeam_channel::* parking_lot::* rand::* criterion::* pprof::* backtrace::*"},
    {0},
};

static const struct lexicon_rule binaries[] = {
    {OWNER_STANDARD, CAUSE_NONE, "libstd"},
    {0},
};

static const struct directory directories[] = {
    {"/registry/src/", OWNER_LIBRARY, 1},      {"cargo/git/checkouts/", OWNER_LIBRARY},
    {"/rust/deps/", OWNER_STANDARD},           {"/rustc/", OWNER_STANDARD, 2},
    {"/rustlib/src/rust/", OWNER_STANDARD, 1}, {0},
};

const struct runtime runtime_rust = {
    .words = {[WORDS_SYMBOLS] = symbols, [WORDS_BINARIES] = binaries},
    .directories = directories,
};
