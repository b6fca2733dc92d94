/* C and C++, the kernel, and any machine code that no other runtime claims. */
#include "ptui/base/text.h"
#include "runtimes/runtime.h"

static const struct lexicon_rule symbols[] = {
    {OWNER_RUNTIME, CAUSE_ALLOCATION,
     "malloc calloc realloc free cfree memalign posix_memalign aligned_alloc _int_malloc _int_free* "
     "_int_realloc malloc_consolidate sysmalloc tcache_get tcache_put unlink_chunk operator~new* "
     "operator~delete* _Znw* _Zna* _Zdl* _Zda* tc_malloc tc_free tc_new* tc_delete* tcmalloc::* je_* "
     "mi_malloc* mi_free* _mi_*"},
    {OWNER_STANDARD, CAUSE_ALLOCATION, "std::allocator* __gnu_cxx::new_allocator*"},
    {OWNER_STANDARD, CAUSE_MAPS,
     "std::_Hashtable* std::unordered_* std::__detail::_Map_base* std::_Rb_tree* std::map "
     "std::__1::__hash_table* std::__1::__tree*"},
    {OWNER_RUNTIME, CAUSE_CHANNELS_AND_LOCKS,
     "pthread_mutex_* pthread_cond_* pthread_rwlock_* pthread_spin_* pthread_barrier_* pthread_join sem_wait "
     "sem_timedwait sem_post lll_*"},
    {OWNER_STANDARD, CAUSE_CHANNELS_AND_LOCKS, "std::mutex std::condition_variable*"},
    {OWNER_RUNTIME, CAUSE_SCHEDULER, "sched_yield"},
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
     "vfprintf* vsnprintf* fread fwrite fgets puts qsort qsort_r msort_with_tmp"},
    {OWNER_STANDARD, CAUSE_NONE, "std::* __gnu_cxx::* __cxxabiv1::* _ZNSt* _ZNKSt* _ZSt*"},
    {OWNER_LIBRARY, CAUSE_NONE,
     "boost::* absl::* folly::* google::* grpc::* grpc_core::* Eigen::* fmt::* spdlog::* nlohmann::* tbb::* "
     "rapidjson::*"},
    {0},
};

static const struct lexicon_rule binaries[] = {
    {OWNER_RUNTIME, CAUSE_SYSTEM_CALLS,
     "[kernel* [guest.kernel* kernel.kallsyms vmlinux* vmlinuz* [vdso] [vsyscall] linux-vdso "
     "libsystem_kernel ntoskrnl"},
    {OWNER_RUNTIME, CAUSE_ALLOCATION, "libtcmalloc* libjemalloc* libmimalloc* libsystem_malloc"},
    {OWNER_RUNTIME, CAUSE_NONE,
     "libc libpthread libdl librt ld-linux* ld-musl* ld-2* libgcc_s libsystem_* libdyld dyld ntdll kernel32 "
     "libprofiler"},
    {OWNER_STANDARD, CAUSE_NONE, "libm libstdc++ libc++ libc++abi libgfortran libquadmath"},
    {0},
};

static const struct directory directories[] = {
    {"/include/c++/", OWNER_STANDARD, 0, "std"},
    {"/libstdc++-v3/", OWNER_STANDARD, 0, "std"},
    {"/lib/gcc/", OWNER_RUNTIME},
    {"/lib/clang/", OWNER_RUNTIME},
    {"/glibc-", OWNER_RUNTIME},
    {"sysdeps/", OWNER_RUNTIME},
    {"-linux-gnu/bits/", OWNER_RUNTIME},
    {"/usr/include/bits/", OWNER_RUNTIME},
    {"/usr/include/", OWNER_LIBRARY},
    {"/usr/local/include/", OWNER_LIBRARY},
    {0},
};

/* Skips C++'s return type, and Rust's "<&" or "<T as ". */
static const char *qualified_name(const char *name)
{
    if (*name == '<') {
        name += strspn(name, "<&*");
        const char *trait = strstr(name, " as ");
        if (trait && !memchr(name, ':', (size_t)(trait - name)))
            return trait + strlen(" as ");
    }
    const size_t head = strcspn(name, "<(");
    const char *space = memrchr(name, ' ', head);
    return space && memchr(space, ':', head - (size_t)(space - name)) ? space + 1 : name;
}

/* The C library has several names for a function, such as __GI___libc_malloc. */
static const char *without_alias(const char *name)
{
    if (!text_starts(name, "__"))
        return name;
    name += text_starts(name, "__GI_") ? strlen("__GI_") : 0;
    name += strspn(name, "_");
    return text_starts(name, "libc_") ? name + strlen("libc_") : name;
}

static struct verdict judge_name(struct origins *origins, const char *name, struct source source)
{
    static const char endings[] = ".@(<+ ";
    name = qualified_name(name);
    const char *plain = without_alias(name);
    const struct lexicon_rule *rule = runtimes_find_word(origins, WORDS_SYMBOLS, plain, endings, NULL);
    if (!rule && plain != name)
        rule = runtimes_find_word(origins, WORDS_SYMBOLS, name, endings, NULL);
    /* The linker's stub for a call into a shared library lies in the caller's binary. */
    if (!rule && text_ends(name, "@plt"))
        return verdict_settle(origins, OWNER_RUNTIME, "", 0);
    if (!rule)
        return source.verdict;
    struct verdict verdict = source.verdict;
    /* Anyone may have a namespace "core", or be working on a well-known library. */
    const bool may_be_own = rule->owner == OWNER_LIBRARY || text_starts(name, "core::");
    if (!verdict.is_settled && may_be_own && source.runtime)
        return verdict;
    if (!verdict.is_settled || rule->owner == OWNER_RUNTIME) {
        const char *library = *name == '_' ? "std" : name;
        verdict = verdict_settle(origins, rule->owner, library, strcspn(library, ":"));
    }
    verdict.origin.cause = rule->cause;
    return verdict;
}

/* Valgrind gives a file without its directory, and an inlined function without its namespace. */
static struct verdict judge_path(struct origins *origins, const char *path)
{
    const bool is_standard =
        text_starts(path, "stl_") ||
        text_is_one_of(path, "new_allocator.h alloc_traits.h vector.tcc basic_string.h "
                             "basic_string.tcc hashtable_policy.h shared_ptr_base.h unique_ptr.h");
    return is_standard && !strchr(path, '/') ? verdict_settle(origins, OWNER_STANDARD, "std", strlen("std"))
                                             : (struct verdict){0};
}

const struct runtime runtime_native = {
    .judge_path = judge_path,
    .words = {[WORDS_SYMBOLS] = symbols, [WORDS_BINARIES] = binaries},
    .directories = directories,
    .judge_name = judge_name,
};
