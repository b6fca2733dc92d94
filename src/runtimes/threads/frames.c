#include "frames.h"

#include "ptui/base/text.h"
#include "ptui/profile/waiting.h"

/* A stack is read from its leaf, and each frame may only refine what those inside it have shown. */
enum teller {
    KERNEL,  /* it alone knows what a descriptor is, so the innermost of its frames is final */
    LIBRARY, /* tells what a futex is for, and stands in for a kernel whose frames are missing */
    RUNTIME, /* builds its own locks and sleeps on conditions, and knows when it has no work */
};

/* Names lack their leading underscores. One that ends in * is a prefix, and one that starts so a suffix. */
static const struct rule {
    enum teller teller;
    enum wait wait;
    const char *names;
} rules[] = {
    {KERNEL, WAIT_FUTEX, "futex_wait* futex_do_wait do_futex"},
    {KERNEL, WAIT_SLEEP, "do_nanosleep hrtimer_nanosleep* common_nsleep* do_cpu_nanosleep msleep*"},
    {KERNEL, WAIT_DISK,
     "io_schedule* folio_wait_* wait_on_page_* lock_page* folio_lock* wait_on_buffer submit_bio_wait "
     "wait_for_completion_io* blk_io_schedule blk_mq_get_tag rq_qos_wait jbd2_* wait_transaction_locked "
     "xlog_* "
     "xfs_log_force* xfs_buf_* btrfs_sync_* btrfs_commit_transaction vfs_fsync* do_fsync ksys_sync "
     "sync_filesystem wb_wait_for_completion balance_dirty_pages* filemap_* do_swap_page iomap_dio_rw "
     "do_io_getevents request_wait_answer cv_wait_common zio_wait"},
    {KERNEL, WAIT_NETWORK,
     "sk_wait_data sk_stream_wait_* inet_stream_connect inet_wait_for_connect tcp_recvmsg* tcp_sendmsg* "
     "udp_recvmsg udpv6_recvmsg skb_wait_for_more_packets sock_alloc_send_pskb unix_stream_* unix_dgram_* "
     "unix_wait_for_peer sock_recvmsg sock_read_iter rpc_wait_bit_killable"},
    {KERNEL, WAIT_PIPE, "pipe_read pipe_write pipe_wait* anon_pipe_read anon_pipe_write fifo_open"},
    {KERNEL, WAIT_CHILD, "do_wait kernel_wait4 kernel_waitid wait_for_vfork_done kernel_clone"},
    {KERNEL, WAIT_TERMINAL, "n_tty_read n_tty_write tty_read tty_write tty_wait_until_sent"},
    {KERNEL, WAIT_EVENTS, "ep_poll do_epoll_wait io_cqring_wait* eventfd_read"},
    {KERNEL, WAIT_POLL, "do_sys_poll do_poll do_select core_sys_select poll_schedule_timeout"},
    {KERNEL, WAIT_CONNECTION, "inet_csk_accept unix_accept do_accept"},
    {KERNEL, WAIT_SIGNAL,
     "do_sigtimedwait sigsuspend signalfd_read do_sys_pause ia32_sys_pause x64_sys_pause"},
    {KERNEL, WAIT_STOPPED, "do_signal_stop ptrace_stop do_freezer_trap refrigerator"},
    {KERNEL, WAIT_LOCK,
     "futex_lock_pi locks_lock_inode_wait fcntl_setlk do_lock_file_wait flock_lock_inode_wait do_semtimedop"},
    {KERNEL, WAIT_KERNEL_LOCK,
     "schedule_preempt_disabled rwsem_down_* mutex_lock_slowpath percpu_rwsem_wait lock_sock"},
    {KERNEL, WAIT_CPU,
     "preempt_schedule* cond_resched exit_to_user_mode_loop exit_to_user_mode_prepare exit_to_usermode_loop "
     "irqentry_exit* do_sched_yield"},
    {KERNEL, WAIT_IDLE, "kthread"},

    {LIBRARY, WAIT_LOCK,
     "lll_lock_wait* lll_mutex_lock* pthread_mutex_lock* pthread_mutex_timedlock pthread_mutex_clocklock* "
     "pthread_rwlock_*lock pthread_rwlock_rdlock* pthread_rwlock_wrlock* mtx_lock flock lockf"},
    {LIBRARY, WAIT_COND,
     "pthread_cond_wait* pthread_cond_timedwait* pthread_cond_clockwait* cnd_wait cnd_timedwait sem_wait "
     "sem_timedwait sem_clockwait new_sem_wait* do_futex_wait runtime.notesleep runtime.notetsleep*"},
    {LIBRARY, WAIT_GROUP,
     "pthread_join pthread_clockjoin* pthread_timedjoin* thrd_join pthread_barrier_wait "
     "gomp_team_barrier_wait*"},
    {LIBRARY, WAIT_SLEEP, "clock_nanosleep* nanosleep usleep sleep thrd_sleep runtime.usleep*"},
    {LIBRARY, WAIT_DISK, "fsync fdatasync sync syncfs msync sync_file_range pread pread64 pwrite pwrite64"},
    {LIBRARY, WAIT_NETWORK, "recv recvfrom recvmsg recvmmsg send sendto sendmsg sendmmsg connect"},
    {LIBRARY, WAIT_CHILD, "wait4 wait3 waitpid waitid vfork"},
    {LIBRARY, WAIT_EVENTS, "epoll_wait epoll_pwait epoll_pwait2 io_uring_enter"},
    {LIBRARY, WAIT_POLL, "poll ppoll select pselect"},
    {LIBRARY, WAIT_CONNECTION, "accept accept4"},
    {LIBRARY, WAIT_SIGNAL, "pause sigwait sigwaitinfo sigtimedwait"},
    {LIBRARY, WAIT_SYSTEM, "read write readv writev read_nocancel write_nocancel"},

    {RUNTIME, WAIT_LOCK,
     "take_gil runtime.lock2 gomp_mutex_lock_slow ObjectMonitor::enter ObjectMonitor::EnterI "
     "absl::Mutex::Lock* "
     "*Mutex::lock_contended *RwLock::read_contended *RwLock::write_contended *RawMutex::lock_slow"},
    {RUNTIME, WAIT_COND, "*Condvar::wait *Condvar::wait_optional_timeout *Parker::park *thread::park"},
    {RUNTIME, WAIT_LOCK,
     "java.util.concurrent.locks.Reentrant*Lock.lock "
     "java.util.concurrent.locks.ReentrantLock.lockInterruptibly "
     "java.util.concurrent.locks.StampedLock.*Lock"},
    {RUNTIME, WAIT_COND,
     "*$ConditionObject.await *$ConditionObject.awaitNanos java.util.concurrent.SynchronousQueue.take"},
    {RUNTIME, WAIT_GROUP,
     "java.lang.Thread.join java.util.concurrent.CountDownLatch.await java.util.concurrent.FutureTask.get "
     "java.util.concurrent.CompletableFuture.get java.util.concurrent.CompletableFuture.join "
     "java.util.concurrent.ForkJoinTask.awaitDone java.util.concurrent.ThreadPoolExecutor.awaitTermination"},
    {RUNTIME, WAIT_IDLE,
     "java.util.concurrent.ThreadPoolExecutor.getTask java.util.concurrent.ForkJoinPool.awaitWork "
     "java.lang.ref.ReferenceQueue.remove java.util.TimerThread.mainLoop jdk.jfr.internal.*"},
    {RUNTIME, WAIT_SLEEP, "JVM_Sleep* JavaThread::sleep* os::sleep"},
    {RUNTIME, WAIT_IDLE,
     "runtime.stopm runtime.sysmon runtime.templateThread runtime.findRunnable runtime.findrunnable "
     "runtime.sigNoteSleep os/signal.signal_recv gomp_barrier_wait_end WatcherThread::sleep"},
};

enum { NO_RULE = COUNT_OF(rules) + 1 };

/* Frames further out than this are the program's own, whatever they are called. */
enum { MOST_FRAMES = 40 };

static bool fits(const char *pattern, size_t size, const char *name, size_t length)
{
    const char *star = memchr(pattern, '*', size);
    if (!star)
        return size == length && memcmp(pattern, name, size) == 0;
    const size_t head = (size_t)(star - pattern), tail = size - head - 1;
    return length >= head + tail && memcmp(pattern, name, head) == 0 &&
           memcmp(star + 1, name + length - tail, tail) == 0;
}

/* Returns the length that is left without a symbol's version or a compiler's suffix. */
static size_t bare_length(const char *name)
{
    static const char *const suffixes[] = {"@", ".isra", ".constprop", ".part", ".cold", ".llvm", "_[k]"};
    size_t length = strlen(name);
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        const char *suffix = memmem(name, length, suffixes[i], strlen(suffixes[i]));
        length = suffix ? (size_t)(suffix - name) : length;
    }
    return length;
}

/* Returns the number of the name's rule, from 1; or NO_RULE. */
static uint8_t find_rule(const char *name)
{
    static const char *const aliases[] = {"GI_", "libc_"};
    name += strspn(name, "_");
    for (size_t i = 0; i < COUNT_OF(aliases); i++)
        if (text_starts(name, aliases[i]))
            name += strlen(aliases[i]) + strspn(name + strlen(aliases[i]), "_");
    const size_t length = bare_length(name);
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        for (const char *pattern = rules[i].names; *pattern; pattern += *pattern == ' ') {
            const size_t size = strcspn(pattern, " ");
            if (fits(pattern, size, name, length))
                return (uint8_t)(i + 1);
            pattern += size;
        }
    return NO_RULE;
}

static const struct rule *rule_of(struct wait_reader *reader, uint32_t function)
{
    const struct profile *profile = reader->profile;
    if (function == NONE)
        return NULL;
    if (!reader->rules)
        reader->rules = memory_zeroed(profile->functions.count, sizeof *reader->rules);
    uint8_t *rule = &reader->rules[function];
    if (!*rule)
        *rule = find_rule(profile_text(profile, profile->functions.items[function].name));
    return *rule == NO_RULE ? NULL : &rules[*rule - 1];
}

static bool refines(const struct rule *rule, enum wait known)
{
    const bool is_made_of_futex =
        rule->wait == WAIT_LOCK || rule->wait == WAIT_COND || rule->wait == WAIT_GROUP;
    if (known == WAIT_UNKNOWN || known == rule->wait)
        return true;
    if (rule->teller != RUNTIME)
        return rule->teller == LIBRARY && known == WAIT_FUTEX && is_made_of_futex;
    return known == WAIT_FUTEX || known == WAIT_COND ||
           (rule->wait == WAIT_IDLE && (known == WAIT_SLEEP || known == WAIT_EVENTS));
}

/* The JVM says what kind a wait was. */
static enum wait wait_of_event(const char *event)
{
    static const struct {
        enum wait wait;
        const char *names;
    } events[] = {{WAIT_LOCK, "JavaMonitorEnter NativeLock"},
                  {WAIT_FUTEX, "ThreadPark"},
                  {WAIT_COND, "JavaMonitorWait"},
                  {WAIT_SLEEP, "ThreadSleep"},
                  {WAIT_NETWORK, "SocketRead SocketWrite"},
                  {WAIT_DISK, "FileRead FileWrite FileForce"}};
    for (size_t i = 0; event && i < COUNT_OF(events); i++)
        if (text_is_one_of(event, events[i].names))
            return events[i].wait;
    return WAIT_UNKNOWN;
}

struct stack_wait wait_reader_read(struct wait_reader *reader, uint32_t sample)
{
    const struct profile *profile = reader->profile;
    struct stack_wait found = {
        wait_of_event(profile_label_text(profile, profile->label_sets.items[sample], WAIT_EVENT_KEY)), 0};
    size_t seen = 0;
    for (uint32_t at = profile->stack_starts.items[sample]; at < profile->stack_starts.items[sample + 1];
         at++) {
        const uint32_t *starts = profile->frame_starts.items + profile->stacks.items[at];
        for (uint32_t frame = starts[0]; frame < starts[1]; frame++) {
            const struct rule *rule =
                seen++ < MOST_FRAMES ? rule_of(reader, profile->frames.items[frame].function) : NULL;
            if (rule && refines(rule, found.wait))
                found = (struct stack_wait){rule->wait, 0};
            else
                found.callers++;
        }
    }
    return found;
}

void wait_reader_free(struct wait_reader *reader)
{
    free(reader->rules);
}
