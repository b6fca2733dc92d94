#include "counters.h"

#include <errno.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "holes.h"

enum { WORD = 8, KIB = 1024, FORMAT_LOST = 1 << 4 };

/* A sample takes the room of its longest stack, so a small ring must make do with shorter ones. */
enum {
    LARGEST_RING = 8192 * KIB,
    SMALLEST_RING = 64 * KIB,
    ALL_RINGS = 256 * 1024 * KIB,
    SAMPLES_IN_RING = 16
};

/* As asm/perf_regs.h numbers them. Elsewhere stacks come from frame pointers alone. */
#if defined(__x86_64__)
static const uint64_t user_registers = 0xff0fff;
#elif defined(__aarch64__)
static const uint64_t user_registers = 0x1ffffffff;
#else
static const uint64_t user_registers = 0;
#endif

struct allowance {
    size_t ring_size;
    bool user_only;
    bool is_old_kernel; /* before 6.0: it neither gives build ids nor counts losses */
};

static struct perf_event_attr describe_event(enum counter_event event, struct counter_request request,
                                             struct allowance allowance)
{
    const bool is_clock = event == EVENT_CLOCK;
    const size_t share =
                     allowance.ring_size / SAMPLES_IN_RING / (is_clock ? 1 : 4), /* switches come in bursts */
        copy = share < LONGEST_COPY ? share : LONGEST_COPY;
    struct perf_event_attr attr = {
        .type = PERF_TYPE_SOFTWARE,
        .size = sizeof attr,
        .config = is_clock ? PERF_COUNT_SW_CPU_CLOCK : PERF_COUNT_SW_CONTEXT_SWITCHES,
        .sample_period = is_clock ? 1000000000 / SAMPLES_A_SECOND : 1,
        .sample_type = PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME |
                       PERF_SAMPLE_CALLCHAIN |
                       (user_registers ? PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER : 0),
        .read_format = allowance.is_old_kernel ? 0 : FORMAT_LOST,
        .disabled = true,
        .inherit = true,
        .exclude_kernel = allowance.user_only,
        .exclude_callchain_kernel = allowance.user_only,
        .exclude_hv = true,
        .enable_on_exec = request.starts_at_exec,
        .sample_id_all = true,
        .use_clockid = true,
        .clockid = CLOCK_MONOTONIC,
        .watermark = true,
        .wakeup_watermark = (uint32_t)(allowance.ring_size / 4),
        .sample_regs_user = user_registers,
        .sample_stack_user = user_registers ? (uint32_t)copy : 0,
    };
    if (is_clock) {
        attr.mmap = attr.mmap2 = attr.comm = attr.comm_exec = attr.task = true;
        attr.context_switch = request.follows_waits;
#ifdef PERF_RECORD_MISC_MMAP_BUILD_ID
        attr.build_id = !allowance.is_old_kernel;
#endif
    }
    return attr;
}

static size_t page_size(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

/* The first counter of a CPU gets its ring, and the others write there too. */
static int attach_ring(struct counters *counters, struct ring *ring, int descriptor)
{
    if (ring->page)
        return ioctl(descriptor, PERF_EVENT_IOC_SET_OUTPUT, ring->descriptor) == 0 ? 0 : errno;
    void *memory =
        mmap(NULL, page_size() + counters->ring_size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    if (memory == MAP_FAILED)
        return ENOMEM;
    *ring = (struct ring){descriptor, memory};
    vec_push(&counters->rings, *ring);
    return 0;
}

static int open_on_cpu(struct counters *counters, const index_vec *threads, int cpu)
{
    struct ring ring = {0};
    for (size_t i = 0; i < threads->count * counters->event_count; i++) {
        const size_t event = i % counters->event_count;
        const int descriptor =
            (int)syscall(SYS_perf_event_open, &counters->attrs[event],
                         (pid_t)threads->items[i / counters->event_count], cpu, -1, PERF_FLAG_FD_CLOEXEC);
        if (descriptor < 0 &&
            (errno == ESRCH || errno == ENODEV)) /* the thread has ended, or the CPU is off */
            continue;
        if (descriptor < 0)
            return errno;
        vec_push(&counters->descriptors, descriptor);
        uint64_t id = 0;
        const int cause =
            ioctl(descriptor, PERF_EVENT_IOC_ID, &id) == 0 ? attach_ring(counters, &ring, descriptor) : errno;
        if (cause)
            return cause;
        vec_push(&counters->ids[event], id);
    }
    return 0;
}

static int open_with(struct counters *counters, struct counter_request request, struct allowance allowance,
                     int cpus)
{
    /* A switch is in the kernel, so only its record is to be had without that. */
    counters->event_count = request.follows_waits && !allowance.user_only ? EVENT_COUNT : 1;
    counters->ring_size = allowance.ring_size;
    for (enum counter_event event = 0; event < EVENT_COUNT; event++)
        counters->attrs[event] = describe_event(event, request, allowance);
    int cause = 0;
    for (int cpu = 0; !cause && cpu < cpus; cpu++)
        cause = open_on_cpu(counters, request.threads, cpu);
    return cause || counters->rings.count ? cause : ESRCH;
}

int counters_open(struct counters *counters, struct counter_request request)
{
    const int cpus = (int)sysconf(_SC_NPROCESSORS_CONF);
    struct allowance allowance = {request.follows_waits ? 4 * LARGEST_RING : LARGEST_RING};
    while (allowance.ring_size * (size_t)cpus > ALL_RINGS && allowance.ring_size > LARGEST_RING / 16)
        allowance.ring_size /= 2;
    for (;;) {
        const int cause = open_with(counters, request, allowance, cpus);
        if (!cause)
            return 0;
        counters_close(counters);
        if (cause == EINVAL && !allowance.is_old_kernel)
            allowance.is_old_kernel = true;
        else if ((cause == EACCES || cause == EPERM) && !allowance.user_only)
            allowance.user_only = true;
        else if (cause == ENOMEM && allowance.ring_size > SMALLEST_RING)
            allowance.ring_size /= 2;
        else
            return cause;
    }
}

void counters_switch(const struct counters *counters, bool on)
{
    for (size_t i = 0; i < counters->descriptors.count; i++)
        ioctl(counters->descriptors.items[i], on ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0);
}

/* A ring's contents, by positions that only ever grow. */
struct lap {
    const uint8_t *bytes;
    size_t size;
};

/* Records start at whole words, so no word is split by the ring's end. */
static uint64_t word_at(struct lap lap, uint64_t position)
{
    uint64_t word = 0;
    memcpy(&word, lap.bytes + position % lap.size, sizeof word);
    return word;
}

static void add_bytes(byte_vec *out, const void *bytes, size_t size)
{
    memcpy(vec_reserve(out, size) + out->count, bytes, size);
    out->count += size;
}

static void add_range(byte_vec *out, struct lap lap, uint64_t position, size_t size)
{
    const size_t start = position % lap.size, before_end = size < lap.size - start ? size : lap.size - start;
    add_bytes(out, lap.bytes + start, before_end);
    add_bytes(out, lap.bytes, size - before_end);
}

/* A sample ends in the size of its stack's room, that room, and how much of it is filled. A word of room
 * stays empty, which says that the stack is whole. */
static void add_sample(byte_vec *out, struct lap lap, uint64_t position, struct perf_event_header header,
                       struct idmap *holes)
{
    enum { IDS_AT = 3 * WORD, CHAIN_AT = 5 * WORD };
    const uint64_t abi_at = CHAIN_AT + (1 + word_at(lap, position + CHAIN_AT)) * WORD;
    const uint64_t registers =
        word_at(lap, position + abi_at) ? (uint64_t)__builtin_popcountll(user_registers) : 0;
    const uint64_t room_at = abi_at + (1 + registers) * WORD, room = word_at(lap, position + room_at);
    const uint64_t filled = word_at(lap, position + header.size - WORD), kept = (filled / WORD + 1) * WORD;
    if (room_at + WORD + room + WORD != header.size || kept >= room) {
        add_range(out, lap, position, header.size);
        return;
    }
    uint32_t ids[2];
    memcpy(ids, lap.bytes + (position + IDS_AT) % lap.size, sizeof ids);
    holes_fill(holes, ids[0], word_at(lap, position + abi_at + (uint64_t)(1 + SP_AT) * WORD) + filled,
               room - filled);
    header.size = (uint16_t)(header.size - (room - kept));
    add_bytes(out, &header, sizeof header);
    add_range(out, lap, position + sizeof header, room_at - sizeof header);
    add_bytes(out, &kept, sizeof kept);
    add_range(out, lap, position + room_at + WORD, kept);
    add_bytes(out, &filled, sizeof filled);
}

void counters_drain(const struct counters *counters, byte_vec *out, struct idmap *holes)
{
    for (size_t i = 0; i < counters->rings.count; i++) {
        struct perf_event_mmap_page *page = counters->rings.items[i].page;
        const struct lap lap = {(const uint8_t *)page + page->data_offset, counters->ring_size};
        const uint64_t head = __atomic_load_n(&page->data_head, __ATOMIC_ACQUIRE);
        struct perf_event_header header;
        for (uint64_t at = page->data_tail; at < head; at += header.size) {
            memcpy(&header, lap.bytes + at % lap.size, sizeof header);
            if (header.type == PERF_RECORD_SAMPLE && counters->attrs[EVENT_CLOCK].sample_regs_user)
                add_sample(out, lap, at, header, holes);
            else
                add_range(out, lap, at, header.size);
            __atomic_store_n(&page->data_tail, at + header.size, __ATOMIC_RELEASE);
        }
    }
}

uint64_t counters_lost(const struct counters *counters)
{
    uint64_t lost = 0, reading[2];
    for (size_t i = 0; counters->attrs[0].read_format && i < counters->descriptors.count; i++)
        if (read(counters->descriptors.items[i], reading, sizeof reading) == sizeof reading)
            lost += reading[1];
    return lost;
}

void counters_close(struct counters *counters)
{
    for (size_t i = 0; i < counters->rings.count; i++)
        munmap(counters->rings.items[i].page, page_size() + counters->ring_size);
    for (size_t i = 0; i < counters->descriptors.count; i++)
        close(counters->descriptors.items[i]);
    for (enum counter_event event = 0; event < EVENT_COUNT; event++)
        vec_free(&counters->ids[event]);
    vec_free(&counters->rings);
    vec_free(&counters->descriptors);
}
