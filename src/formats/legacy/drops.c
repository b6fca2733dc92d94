/* The functions that stand between the code that a profile is about and the taking of a sample. */
#include "reader.h"

#define C_ALLOCATORS "(tc_)?(malloc|calloc|realloc|valloc|pvalloc|memalign|posix_memalign|free|cfree)"
#define SHARED_ALLOCATORS                                                    \
    C_ALLOCATORS "|tc_(new|newarray)(_nothrow)?|tc_(delete|deletearray)"     \
                 "|malloc_zone_(malloc|calloc|realloc|valloc|memalign|free)" \
                 "|__builtin_(vec_)?(new|delete)|operator new(\\[\\])?"      \
                 "|(simple_alloc|__malloc_alloc_template)::allocate"         \
                 "|DoSampledAllocation|tcmalloc::.*"

static const struct {
    const char *drop, *keep;
} lists[] = {
    [DROP_PROFILER] =
        {"__restore|__pthread_sighandler|ProfileData::Add|(ProfileData|CpuProfiler)::prof_handler", ""},
    [DROP_ALLOCATOR] = {SHARED_ALLOCATORS
                        "|(::)?do_malloc(_pages|_no_errno)?|(__gnu_cxx::new_allocator::)?allocate|_M_allocate"
                        "|__libc_malloc|__posix_memalign|cpp_alloc|do_memalign"
                        "|MallocedMemBlock::MallocedMemBlock|BaseArena::.*|runtime\\..*",
                        "runtime\\.(panic|reflectcall|call[0-9]*)"},
    /* malloc ends in a jump, so is often not on the stack: the functions below it are listed too. */
    [DROP_JEMALLOC] = {"_?(" SHARED_ALLOCATORS ")|(_rjem_)?(je_)?(" C_ALLOCATORS
                       "|aligned_alloc|(m|r|x|d|sd)allocx|sdallocx_noflags|malloc_default|do_rallocx"
                       "|imalloc(_body|_fastpath)?|prof_backtrace(_impl)?|prof_tctx_create|prof_alloc_prep)"
                       "|(void\\* )?(newImpl|fallback_impl|fallbackNewImpl)(<.*>)?",
                       ""},
    [DROP_LOCKS] = {"((base::)?(RecordLock|SubmitMutex|SubmitSpinLock)ProfileData"
                    "|((base::)?Mutex::)?(Unlock|ReaderUnlock|AwaitCommon)|((base::)?MutexLock::)?~MutexLock"
                    "|SpinLock::Unlock|(SpinLock::)?SlowUnlock|(SpinLockHolder::)?~SpinLockHolder).*",
                    ""},
};

void legacy_set_drops(struct profile *profile, enum legacy_drops drops)
{
    profile->drop_frames = profile_intern(profile, lists[drops].drop);
    profile->keep_frames = profile_intern(profile, lists[drops].keep);
}
