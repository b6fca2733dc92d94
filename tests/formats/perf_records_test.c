/* Recordings written here from linux/perf_event.h, for what a test cannot have perf record. */
#include <inttypes.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <time.h>
#include <zstd.h>

#include "formats/perf/data/processes.h"
#include "ptui/profile/builder.h"
#include "ptui/workspace/load/load.h"
#include "support/shell.h"

#define WORDS(...) (const uint64_t[]){__VA_ARGS__}, sizeof((const uint64_t[]){__VA_ARGS__})
#define RECORD(type, words) ((struct perf_record){type, USER, {(const uint8_t *)(words), sizeof(words)}})
#define PAIR(low, high) ((uint64_t)(high) << 32 | (low))

enum { USER = PERF_RECORD_MISC_USER, KERNEL = PERF_RECORD_MISC_KERNEL };
enum {
    ATTR = 64,
    TRACING_DATA = 66,
    BUILD_ID = 67,
    ROUND = 68,
    AUXTRACE_INFO = 70,
    COMPRESSED = 81,
    COMPRESSED2 = 83
};
enum { USUAL = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_CALLCHAIN };

static const uint64_t kernel_text = UINT64_C(0xffffffff81000000);
static struct buffer file, shown;

static void add_head(uint32_t type, unsigned misc, size_t size)
{
    const struct perf_event_header head = {type, (uint16_t)misc, (uint16_t)(sizeof head + size)};
    buffer_add_bytes(&file, &head, sizeof head);
}

static void add_record(uint32_t type, unsigned misc, const void *body, size_t size)
{
    add_head(type, misc, size);
    buffer_add_bytes(&file, body, size);
}

/* Ends it with the thread and time that USUAL asks for. */
static void add_named(uint32_t type, unsigned misc, const uint64_t *words, size_t size, const char *name,
                      uint64_t time)
{
    char padded[32] = {0};
    memcpy(padded, name, strlen(name) + 1);
    add_head(type, misc, size + sizeof padded + 2 * sizeof time);
    buffer_add_bytes(&file, words, size);
    buffer_add_bytes(&file, padded, sizeof padded);
    buffer_add_bytes(&file, WORDS(0, time));
}

static void add_event(struct perf_event_attr attr, uint64_t id)
{
    attr.size = attr.size ? attr.size : sizeof attr;
    attr.sample_period = 10;
    attr.sample_id_all = 1;
    add_head(ATTR, 0, attr.size + sizeof id);
    buffer_add_bytes(&file, &attr, attr.size);
    buffer_add_bytes(&file, &id, sizeof id);
}

static void start(struct perf_event_attr attr)
{
    buffer_cut(&file, 0);
    buffer_add(&file, "PERFILE2");
    buffer_add_bytes(&file, WORDS(16));
    add_event(attr, 1);
}

static void add_map(uint32_t pid, uint64_t address, uint64_t size, const char *name, uint64_t time)
{
    add_named(PERF_RECORD_MMAP, pid == NONE ? KERNEL : USER, WORDS(PAIR(pid, pid), address, size, 0), name,
              time);
}

static void add_leaf(uint32_t pid, uint64_t address, uint64_t time)
{
    add_record(PERF_RECORD_SAMPLE, USER, WORDS(address, PAIR(pid, pid), time, 0));
}

static void add_deep(size_t depth)
{
    add_head(PERF_RECORD_SAMPLE, USER, (5 + depth) * sizeof(uint64_t));
    buffer_add_bytes(&file, WORDS(0x1001, PAIR(1, 1), 5, depth + 1, PERF_CONTEXT_USER));
    while (depth--)
        buffer_add_bytes(&file, WORDS(0x1001));
}

static void show_location(const struct profile *profile, uint32_t index)
{
    const struct location *location = &profile->locations.items[index];
    const uint32_t function = profile->frames.items[profile->frame_starts.items[index]].function;
    if (function != NONE)
        buffer_format(&shown, "%s ", profile_text(profile, profile->functions.items[function].name));
    else
        buffer_format(&shown, "%s+%" PRIx64 " ", profile_binary(profile, index),
                      location->address -
                          (location->mapping == NONE ? 0 : profile->mappings.items[location->mapping].start));
}

/* Returns a line for each sample, leaf first, then the build ids and notes; or the error. */
static const char *show(void)
{
    struct error error;
    write_bytes("written.data", file.bytes, file.length);
    struct profile *profile = load_profile("written.data", NULL, &error);
    buffer_cut(&shown, 0);
    if (!profile) {
        buffer_add(&shown, error.message);
        return shown.bytes;
    }
    for (uint32_t sample = 0; sample < profile_sample_count(profile); sample++) {
        for (uint32_t at = profile->stack_starts.items[sample]; at < profile->stack_starts.items[sample + 1];
             at++)
            show_location(profile, profile->stacks.items[at]);
        for (uint32_t metric = 0; metric < profile->metrics.count; metric++)
            buffer_format(&shown, "%c%" PRId64, metric ? ',' : '=', profile_value(profile, sample, metric));
        buffer_add(&shown, "\n");
    }
    for (size_t i = 0; i < profile->mappings.count; i++)
        if (profile->mappings.items[i].build_id)
            buffer_format(&shown, "id %s\n", profile_text(profile, profile->mappings.items[i].build_id));
    for (size_t i = 0; i < profile->notes.count; i++)
        buffer_format(&shown, "%s: %s\n", profile->notes.items[i].id, profile->notes.items[i].text);
    profile_free(profile);
    return buffer_text(&shown);
}

static void start_usual(void)
{
    start((struct perf_event_attr){.sample_type = USUAL});
    add_map(1, 0x1000, 0x3000, "/a", 1);
}

TEST(records_are_read_in_order_of_time)
{
    start_usual();
    add_leaf(1, 0x1010, 30);
    add_leaf(1, 0x1020, 10);
    add_head(ROUND, 0, 0);
    add_map(1, 0x1000, 0x1000, "/b", 20);
    add_leaf(1, 0x1030, 50);
    add_head(ROUND, 0, 0);
    add_map(1, 0x1000, 0x1000, "/c", 40);
    add_head(ROUND, 0, 0);
    assert_string_equal(show(), "/a+20 =1,10\n/b+10 =1,10\n/c+30 =1,10\n");
}

TEST(a_map_replaces_only_what_it_covers)
{
    start_usual();
    add_map(1, 0x2000, 0x1000, "/b", 2);
    add_map(1, 0x8000, 0x1000, "//anon", 2);
    static const uint64_t addresses[] = {0x1fff, 0x2000, 0x3000, 0x4000, 0x8004, 0x1fff};
    for (size_t i = 0; i < COUNT_OF(addresses); i++)
        add_leaf(1, addresses[i], 3);
    assert_string_equal(show(),
                        "/a+fff =2,20\n/b+0 =1,10\n/a+2000 =1,10\n+4000 =1,10\n/tmp/perf-1.map+8004 =1,10\n");
}

TEST(a_fork_copies_the_maps_and_an_exec_drops_them)
{
    start_usual();
    add_record(PERF_RECORD_FORK, 0, WORDS(PAIR(2, 1), PAIR(2, 1), 2, 0, 2));
    add_map(1, 0x1000, 0x1000, "/b", 3);
    add_leaf(2, 0x1001, 4);
    add_leaf(1, 0x1002, 5);
    add_named(PERF_RECORD_COMM, PERF_RECORD_MISC_COMM_EXEC, WORDS(PAIR(2, 2)), "new", 6);
    add_map(2, 0x9000, 0x3000, "/a", 7);
    add_leaf(2, 0x1003, 8);
    add_record(PERF_RECORD_EXIT, 0, WORDS(PAIR(2, 1), PAIR(2, 1), 9, 0, 9));
    add_leaf(2, 0x9004, 10);
    assert_string_equal(show(), "/a+1 =1,10\n/b+2 =1,10\n+1003 =1,10\n/a+4 =1,10\n");
}

TEST(children_share_the_maps_of_their_parent)
{
    enum { MAPS = 1000, CHILDREN = 1000, MOST_COPIED = 100 };
    struct perf_processes processes = {.profile = profile_create("forks")};
    uint64_t for_parent = 0;
    for (uint64_t i = 0; i < MAPS + CHILDREN; i++) {
        const uint32_t pid = i < MAPS ? 1 : (uint32_t)i;
        const uint64_t fork[] = {PAIR(pid, 1), PAIR(pid, 1)},
                       map[] = {PAIR(pid, pid), 16 * (i % MAPS), 16, 0, '/'};
        require(perf_processes_follow(&processes, RECORD(PERF_RECORD_FORK, fork)));
        require(perf_processes_follow(&processes, RECORD(PERF_RECORD_MMAP, map)));
        for_parent = i < MAPS ? processes.pool.held : for_parent;
    }
    assert_in_range(processes.pool.held, for_parent + 1,
                    for_parent + for_parent / MAPS * MOST_COPIED * CHILDREN);
    for (uint32_t pid = MAPS; pid < MAPS + CHILDREN; pid++) {
        const uint64_t reused[] = {PAIR(pid, 1), PAIR(pid, 1)};
        require(perf_processes_follow(&processes, RECORD(PERF_RECORD_FORK, reused)));
    }
    assert_int_equal(processes.pool.held, for_parent);
    perf_processes_free(&processes);
    profile_free(processes.profile);
}

TEST(spaces_and_their_copies_agree_with_painting_each_address)
{
    enum { ADDRESSES = 20000, MAPS = 60000, LONG_EVERY = 3000, COPY_EVERY = 700, SPACES = 4 };
    static uint32_t painted[SPACES][ADDRESSES];
    struct perf_space spaces[SPACES] = {{0}};
    struct perf_map_pool pool = {0};
    uint64_t seed = 1;
    for (uint32_t image = 1; image <= MAPS; image++) {
        const uint32_t size = 1 + random_below(&seed, image % LONG_EVERY ? 4 : ADDRESSES / 2);
        const uint32_t first = random_below(&seed, ADDRESSES - size), own = random_below(&seed, SPACES);
        perf_space_insert(&pool, &spaces[own], (struct perf_map){first, first + size, .image = image});
        for (uint32_t address = first; address < first + size; address++)
            painted[own][address] = image;
        if (image % COPY_EVERY)
            continue;
        const uint32_t other = (own + 1) % SPACES;
        perf_space_clear(&pool, &spaces[other]);
        spaces[other] = perf_space_copy(&spaces[own]);
        memcpy(painted[other], painted[own], sizeof painted[own]);
    }
    for (size_t own = 0; own < SPACES; own++) {
        for (uint32_t address = 0; address < ADDRESSES; address++) {
            const struct perf_map *map = perf_space_find(&spaces[own], address);
            assert_int_equal(map ? map->image : 0, painted[own][address]);
        }
        perf_space_clear(&pool, &spaces[own]);
    }
    assert_int_equal(pool.held, 0);
}

static void add_event_name(uint64_t id, const char *name)
{
    enum { EVENT_UPDATE = 78, OF_NAME = 2 };
    add_named(EVENT_UPDATE, 0, WORDS(OF_NAME, id), name, 0);
}

static const char *report(const char *options)
{
    write_bytes("written.data", file.bytes, file.length);
    return output_of("ptui %s written.data", options);
}

static void start_hybrid(void)
{
    struct perf_event_attr attr = {.sample_type =
                                       PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_PERIOD,
                                   .config = PAIR(PERF_COUNT_HW_CPU_CYCLES, 10)};
    start(attr);
    attr.config = PAIR(PERF_COUNT_HW_CPU_CYCLES, 4);
    add_event(attr, 2);
    add_record(PERF_RECORD_SAMPLE, USER, WORDS(1, 0x10, 3));
    add_record(PERF_RECORD_SAMPLE, USER, WORDS(2, 0x10, 500));
    add_record(PERF_RECORD_SAMPLE, USER, WORDS(2, 0x20, 400));
}

TEST(the_cores_of_a_hybrid_are_added_up_however_they_are_named)
{
    static const char *const names[][3] = {
        {NULL, NULL, "cycles"},
        {"cycles:P", "cycles:P", "cycles:P"},
        {"cpu_atom/cycles:u/", "cpu_core/cycles:u/", "cycles:u"},
        {"armv8_cortex_a53/cycles/", "armv8_cortex_a72/cycles/", "cycles"},
        {"cpu_atom/cycles,period=9/u", "cpu_core/cycles,period=9/u", "cycles/period=9/u"},
        {"cpu_atom/cycles/P", "cpu_core/cycles/P", "cycles:P"},
    };
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        start_hybrid();
        for (uint64_t event = 0; event < 2 && names[i][event]; event++)
            add_event_name(event + 1, names[i][event]);
        assert_string_equal(show(), "+10 =1,3,1,3,0,0\n+10 =1,500,0,0,1,500\n+20 =1,400,0,0,1,400\n");
        char type[64];
        snprintf(type, sizeof type, "Type: %s\n", names[i][2]);
        assert_contains(report("--top"), type);
    }
    assert_contains(report("--notes"), "CPU cycles, 903 in all");
    assert_contains(report("--notes --sample_index=cycles"), "CPU cycles, 903 in all");
    assert_contains(report("--notes --sample_index=cpu_core/cycles/P"), "(cpu_core/cycles/P), 900 in all");
    assert_string_equal(report("--folded --tagroot=core_type"),
                        "cpu_atom;<unknown> 3\ncpu_core;<unknown> 900\n");
}

TEST(different_events_and_raw_codes_of_a_hybrid_stay_apart)
{
    static const char *const names[][2] = {{"cpu_atom/cycles/", "cpu_core/instructions/"},
                                           {"cpu_atom/cycles/u", "cpu_core/cycles/k"},
                                           {"cpu_atom/r1a/", "cpu_core/r1a/"},
                                           {"cpu_atom/event=0x3c/", "cpu_core/event=0x3c/"}};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        start_hybrid();
        add_event_name(1, names[i][0]);
        add_event_name(2, names[i][1]);
        assert_string_equal(show(), "+10 =1,3,0,0\n+10 =0,0,1,500\n+20 =0,0,1,400\n");
    }
}

enum { MS = 1000000 };

/* The layouts are those of off_cpu_write, in perf's util/bpf_off_cpu.c. */
static void add_sleep(bool is_raw, uint64_t thread, uint64_t nanos, size_t depth)
{
    const uint64_t time = UINT64_MAX << 32, leaf = depth ? 0x1020 : 0;
    const uint32_t raw_size = (uint32_t)(5 + depth) * 8 + 4;
    add_head(PERF_RECORD_SAMPLE, USER, is_raw ? 5 * 8 + 4 + raw_size : (7 + depth) * 8);
    if (is_raw) {
        buffer_add_bytes(&file, WORDS(2, 0, 0, time, 0));
        buffer_add_bytes(&file, &raw_size, sizeof raw_size);
        buffer_add_bytes(&file, WORDS(thread, nanos));
    } else {
        buffer_add_bytes(&file, WORDS(2, leaf, thread, time, nanos));
    }
    buffer_add_bytes(&file, WORDS(depth + 1, PERF_CONTEXT_USER));
    for (size_t i = 0; i < depth; i++)
        buffer_add_bytes(&file, WORDS(i ? 0x1031 : leaf));
    buffer_add_bytes(&file, (const uint64_t[2]){0}, is_raw ? 12 : 0);
}

/* Two samples of 1ms on the CPU, a second apart. */
static void start_off_cpu(bool is_raw)
{
    const uint64_t fields =
        PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_PERIOD;
    start((struct perf_event_attr){PERF_TYPE_SOFTWARE, .sample_type = fields});
    add_event(
        (struct perf_event_attr){PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_BPF_OUTPUT,
                                 .sample_type = fields | (is_raw ? PERF_SAMPLE_RAW : PERF_SAMPLE_CALLCHAIN)},
        2);
    add_map(1, 0x1000, 0x3000, "/a", 0);
    add_record(PERF_RECORD_SAMPLE, USER, WORDS(1, 0x1010, PAIR(1, 1), MS, MS));
    add_record(PERF_RECORD_SAMPLE, USER, WORDS(1, 0x1010, PAIR(1, 1), UINT64_C(1001) * MS, MS));
}

TEST(off_cpu_time_is_time_asleep_in_both_layouts)
{
    for (int is_raw = 0; is_raw < 2; is_raw++) {
        start_off_cpu(is_raw);
        add_sleep(is_raw, PAIR(1, 7), UINT64_C(3000) * MS, 2);
        add_sleep(is_raw, PAIR(7, 1), UINT64_C(500) * MS, 2);
        add_sleep(is_raw, PAIR(1, 1), UINT64_C(500) * MS, 0);
        assert_contains(
            show(), "/a+10 =2,2000000,0,0,0,2000000\n/a+20 /a+30 =0,0,2,3500000000,3500000000,3500000000\n"
                    "=0,0,1,500000000,500000000,500000000\n"
                    "off-cpu: written.data has off-CPU time too: its threads were asleep for 4.00s");
        assert_contains(report("--top"), "Duration: 1s,");
        const char *notes = report("--notes --sample_index=offcpu-time");
        assert_contains(notes, "time asleep (off-CPU), 4.00s in all");
        assert_lacks(notes, "few-samples");
        assert_lacks(notes, "Precision");
        assert_lacks(notes, "[off-cpu]");
        assert_contains(report("--notes"), "give --sample_index=off-cpu");
        add_sleep(is_raw, PAIR(1, 1), 1, 31);
        assert_lacks(show(), "[truncated]");
        add_sleep(is_raw, PAIR(1, 1), 1, 32);
        assert_contains(show(), "[truncated] =0,0,1,1,1,1\n");
    }
    start_off_cpu(true);
    add_event_name(2, "offcpu-time");
    add_record(PERF_RECORD_SAMPLE, USER, WORDS(2, 0, 0, 5, 1, 4));
    assert_contains(show(), "a record of off-CPU time is too short");
}

TEST(throttling_is_noted)
{
    start_usual();
    add_leaf(1, 0x1000, 2);
    for (uint64_t time = 3; time < 5; time++) {
        add_record(PERF_RECORD_THROTTLE, 0, WORDS(time, 1, 1, 0, time));
        add_record(PERF_RECORD_UNTHROTTLE, 0, WORDS(time, 1, 1, 0, time));
    }
    assert_contains(show(), "/a+0 =1,10\nthrottled: The kernel throttled perf 2 times");
}

static enum stack_depth stated_depth(void)
{
    struct error error;
    write_bytes("written.data", file.bytes, file.length);
    struct profile *profile = load_profile("written.data", NULL, &error);
    require(profile);
    const enum stack_depth depth = profile->stack_depth;
    profile_free(profile);
    return depth;
}

TEST(the_events_with_samples_say_whether_there_are_callers)
{
    start_usual();
    add_deep(1);
    assert_int_equal(stated_depth(), STACKS_WITH_CALLERS);
    start_off_cpu(false);
    assert_int_equal(stated_depth(), STACKS_LEAF_ONLY);
    add_sleep(false, PAIR(1, 1), 1, 2);
    assert_int_equal(stated_depth(), STACKS_UNSTATED);
}

static uint64_t label_address(const char *label)
{
    return strtoull(output_of("nm arm | awk '$3 == \"%s\" { print $1 }'", label), NULL, 16);
}

TEST(on_aarch64_the_link_register_gives_a_leafs_caller)
{
    enum { LINK = 30, BASE = 0x200000 };
    need_program("clang");
    need_program("ld.lld");
    need_program("nm");
    write_text("arm.s",
               ".macro function name\n .type \\name,%function\n \\name: .cfi_startproc\n .endm\n"
               ".macro done name\n ret\n .cfi_endproc\n .size \\name,.-\\name\n .endm\n"
               ".globl _start\n function _start\n bl middle\n in_start: done _start\n"
               "function middle\n stp x29, x30, [sp, #-16]!\n mov x29, sp\n framed: nop\n"
               ".cfi_def_cfa_offset 16\n .cfi_offset x29, -16\n .cfi_offset x30, -8\n"
               "bl leaf\n in_middle: nop\n later: done middle\n function leaf\n nop\n in_leaf: done leaf\n");
    output_of("clang --target=aarch64-linux-gnu -nostdlib -static -fuse-ld=lld "
              "-Wl,--no-rosegment,--image-base=%d -o arm arm.s",
              BASE);
    const uint64_t in_start = label_address("in_start"), in_middle = label_address("in_middle");
    const struct {
        uint64_t pc, link;
        const char *stack;
    } cases[] = {
        {label_address("in_leaf"), in_middle, "_start;middle;leaf 10\n"},
        {label_address("in_leaf"), in_middle | UINT64_C(0x5a) << 48, "_start;middle;leaf 10\n"},
        {label_address("in_leaf"), 0xdead0000, "_start;leaf 10\n"},
        {label_address("later"), in_middle, "_start;middle 10\n"}, /* left by a call that has returned */
        {label_address("framed"), in_start, "_start;middle 10\n"}, /* in the chain already */
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        start((struct perf_event_attr){.sample_type = USUAL | PERF_SAMPLE_REGS_USER,
                                       .sample_regs_user = 1 << LINK});
        add_map(1, BASE, 0x1000, "/arm", 1);
        add_record(PERF_RECORD_SAMPLE, USER,
                   WORDS(cases[i].pc, PAIR(1, 1), 2, 3, PERF_CONTEXT_USER, cases[i].pc, in_start,
                         PERF_SAMPLE_REGS_ABI_64, cases[i].link));
        assert_string_equal(report("--folded"), cases[i].stack);
    }
}

static struct buffer dump;

/* The layouts are those of perf's util/jitdump.h. */
static void add_to_dump(uint32_t type, uint64_t time, const uint64_t *words, size_t size, const char *text)
{
    const size_t length = text ? strlen(text) + 1 : 0;
    buffer_add_bytes(&dump, WORDS(PAIR(type, 16 + size + length), time));
    buffer_add_bytes(&dump, words, size);
    buffer_add_bytes(&dump, text ? text : "", length);
}

/* At 0x8000 stands `first` from time 10 and `second` from 30, which moves to 0x8100 at 50. */
static void start_jit(bool has_clock)
{
    enum { LOAD, MOVE, LINES, UNKNOWN = 99 };
    buffer_cut(&dump, 0);
    buffer_add_bytes(&dump, WORDS(PAIR(0x4a695444, 1), PAIR(40, 62), PAIR(0, 1), 5, 0));
    add_to_dump(LOAD, 10, WORDS(PAIR(1, 1), 0x8000, 0x8000, 0x20, 1), "first");
    add_to_dump(UNKNOWN, 11, WORDS(1, 2), NULL);
    add_to_dump(LINES, 30, WORDS(0x8000, 1, 0x8000, PAIR(7, 0)), "/src/b.lua");
    add_to_dump(LOAD, 30, WORDS(PAIR(1, 1), 0x8000, 0x8000, 0x20, 2), "second");
    add_to_dump(MOVE, 50, WORDS(PAIR(1, 1), 0x8100, 0x8000, 0x8100, 0x20, 2), NULL);
    write_bytes("jit-1.dump", dump.bytes, dump.length);

    start(
        (struct perf_event_attr){.sample_type = USUAL, .use_clockid = has_clock, .clockid = CLOCK_MONOTONIC});
    add_map(1, 0x1000, 0x1000, "/gone/jit-1.dump", 5);
    add_map(1, 0x8000, 0x1000, "//anon", 6);
    add_leaf(1, 0x8001, 20);
    add_map(1, 0x8000, 0x1000, "//anon", 35);
    add_leaf(1, 0x8002, 40);
    add_leaf(1, 0x8101, 60);
}

/* Only a file has all of its dump by the time that it is read. */
static void turn_into_file_form(void)
{
    enum { HEADER = 104, ATTR_AT = 24, ATTR_SIZE = sizeof(struct perf_event_attr), ENTRY = ATTR_SIZE + 16 };
    const size_t data_at = ATTR_AT + ATTR_SIZE + 8;
    struct buffer whole = {0};
    buffer_add(&whole, "PERFILE2");
    buffer_add_bytes(
        &whole, WORDS(HEADER, ENTRY, HEADER, ENTRY, HEADER + ENTRY, file.length - data_at, 0, 0, 0, 0, 0, 0));
    buffer_add_bytes(&whole, file.bytes + ATTR_AT, ATTR_SIZE);
    buffer_add_bytes(&whole, WORDS(0, 0));
    buffer_add_bytes(&whole, file.bytes + data_at, file.length - data_at);
    buffer_free(&file);
    file = whole;
}

TEST(a_jitdump_names_the_code_of_each_samples_time)
{
    start_jit(true);
    add_record(PERF_RECORD_FORK, 0, WORDS(PAIR(2, 1), PAIR(2, 1), 70, 0, 70));
    add_leaf(2, 0x8101, 71);
    add_named(PERF_RECORD_COMM, PERF_RECORD_MISC_COMM_EXEC, WORDS(PAIR(2, 2)), "new", 72);
    add_leaf(2, 0x8101, 73);
    turn_into_file_form();
    assert_string_equal(show(), "first =1,10\nsecond =1,10\nsecond =1,10\nsecond =1,10\n+8101 =1,10\n");
    assert_contains(report("--top --lines"), "second /src/b.lua:7\n");
    assert_lacks(report("--top --symbolize=none"), "second");
}

TEST(without_a_common_clock_replaced_code_is_in_doubt)
{
    for (int is_pipe = 0; is_pipe < 2; is_pipe++) {
        start_jit(is_pipe);
        if (!is_pipe)
            turn_into_file_form();
        assert_contains(show(),
                        "second =1,10\nsecond =1,10\nsecond =1,10\njitdump: Some samples are at addresses");
    }
}

TEST(a_jitdump_that_cannot_be_used_is_named)
{
    start_jit(true);
    turn_into_file_form();
    for (size_t length = 0; length < dump.length; length++) {
        write_bytes("jit-1.dump", dump.bytes, length);
        assert_contains(show(), "/tmp/perf-1.map+8101 =1,10\n");
    }
    assert_contains(show(), "jit-1.dump is damaged or cut short");
    write_text("jit-1.dump", "something else, which is as long as a header would be");
    assert_contains(show(), "jit-1.dump, but it does not start as a jitdump file does");
    write_bytes("jit-1.dump", dump.bytes, dump.length);
    start((struct perf_event_attr){.sample_type = USUAL, .use_clockid = 1, .clockid = CLOCK_MONOTONIC});
    add_map(1, 0x1000, 0x1000, "/gone/jit-1.dump", 500);
    add_map(1, 0x8000, 0x1000, "//anon", 501);
    add_leaf(1, 0x8001, 502);
    turn_into_file_form();
    assert_contains(show(), "jit-1.dump, but it is of an earlier run");
    output_of("rm jit-1.dump");
    assert_contains(show(), "/gone/jit-1.dump, but it was not found");
}

TEST(a_broken_chain_that_runs_to_the_limit_is_not_too_deep)
{
    static const uint64_t garbage[] = {0, 0xdead0000};
    for (size_t i = 0; i < COUNT_OF(garbage); i++) {
        start_usual();
        add_deep(127);
        for (size_t back = 1; back < 127; back++)
            memcpy(file.bytes + file.length - back * sizeof *garbage, &garbage[i], sizeof *garbage);
        assert_contains(report("--notes"), "-fno-omit-frame-pointer");
        assert_lacks(report("--notes"), "perf_event_max_stack");
    }
}

TEST(a_vdso_brings_the_kernel_that_identifies_it)
{
    start_usual();
    add_map(NONE, kernel_text, 0x1000, "[kernel.kallsyms]_text", 0);
    add_map(1, 0x9000, 0x2000, "[vdso]", 1);
    add_leaf(1, 0x1001, 2);
    add_leaf(1, 0x9001, 3);
    write_bytes("written.data", file.bytes, file.length);
    struct error error;
    struct profile *profile = load_profile("written.data", NULL, &error);
    require(profile && profile->mappings.count == 3);
    assert_int_equal(vec_last(&profile->mappings).start, kernel_text);
    profile_free(profile);
}

TEST(each_context_of_a_chain_has_its_own_maps)
{
    start_usual();
    add_map(NONE, kernel_text, 0x1000, "[kernel.kallsyms]_text", 0);
    add_map(NONE, kernel_text + 0x2000, 0x1000, "/m.ko", 0);
    add_record(PERF_RECORD_SAMPLE, KERNEL,
               WORDS(kernel_text + 0x2008, PAIR(1, 1), 2, 7, PERF_CONTEXT_KERNEL, kernel_text + 0x2008,
                     kernel_text + 0x10, PERF_CONTEXT_USER, 0x1020, 0x1030, 0xdead0000));
    add_record(PERF_RECORD_SAMPLE, PERF_RECORD_MISC_GUEST_KERNEL, WORDS(kernel_text, PAIR(1, 1), 3, 0));
    add_record(PERF_RECORD_SAMPLE, PERF_RECORD_MISC_GUEST_USER, WORDS(0x1020, PAIR(1, 1), 4, 0));
    assert_string_equal(
        show(), "/m.ko+8 [kernel.kallsyms]_text+f /a+20 /a+2f =1,10\n+ffffffff81000000 =1,10\n+1020 =1,10\n");
}

TEST(a_deeper_stack_shows_that_127_was_no_limit)
{
    start_usual();
    add_deep(126);
    assert_lacks(show(), "[truncated]");
    add_deep(127);
    assert_contains(show(), "[truncated]");
    add_deep(300);
    assert_lacks(show(), "[truncated]");
    add_deep(1024);
    assert_string_equal(strstr(show(), "[truncated]"), "[truncated] =1,10\n");
}

TEST(build_ids_come_from_maps_and_from_records)
{
    start_usual();
    add_named(PERF_RECORD_MMAP2, USER | 1 << 14,
              WORDS(PAIR(1, 1), 0x8000, 0x1000, 0, PAIR(4, 0xefbeadde), 0, 0, 0), "/b", 2);
    add_leaf(1, 0x1000, 3);
    add_leaf(1, 0x8000, 4);
    add_record(BUILD_ID, USER, WORDS(PAIR(NONE, 0x04030201), 0x08070605, 0, PAIR(0, '/' | 'a' << 8)));
    assert_contains(show(), "id 0102030405060708\nid deadbeef\n");
}

TEST(every_field_of_a_sample_is_passed)
{
    start((struct perf_event_attr){
        .sample_type = PERF_SAMPLE_MAX - 1,
        .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_ID,
        .branch_sample_type = PERF_SAMPLE_BRANCH_ANY | 1 << 17 | 1 << 19,
        .sample_regs_user = 5,
    });
    /* clang-format off */
    const uint64_t words[] = {
        1, 0x10, PAIR(1, 1), 5, 0xadd, 1, 1, 3, 99,                        /* up to the period */
        77, 1000, 1,                                                       /* the counter */
        3, PERF_CONTEXT_USER, 0x10, 0x21,                                  /* the chain */
        PAIR(4, NONE),                                                     /* raw data */
        1, 0, 0x30, 0x40, 0, UINT64_MAX,                                   /* branches */
        PERF_SAMPLE_REGS_ABI_64, UINT64_MAX, UINT64_MAX, 8, UINT64_MAX, 0, /* registers and stack */
        0, 0, 0, 0, 0, 0, 0, 0, 0,
    };
    /* clang-format on */
    add_record(PERF_RECORD_SAMPLE, USER, words, sizeof words);
    assert_contains(show(), "+10 +20 ");
    assert_contains(show(), "=1,77\n");
    add_record(PERF_RECORD_SAMPLE, USER, words, 28 * sizeof *words);
    assert_contains(show(), "a sample is too short");
}

TEST(a_group_counts_what_each_event_gained)
{
    struct perf_event_attr attr = {.size = PERF_ATTR_SIZE_VER0,
                                   .sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_ID | PERF_SAMPLE_READ,
                                   .read_format =
                                       PERF_FORMAT_GROUP | PERF_FORMAT_ID | PERF_FORMAT_TOTAL_TIME_RUNNING};
    start(attr);
    attr.config = PERF_COUNT_HW_INSTRUCTIONS;
    add_event(attr, 2);
    add_record(PERF_RECORD_SAMPLE, USER, WORDS(0x10, 1, 2, 999, 100, 1, 7, 2));
    add_record(PERF_RECORD_SAMPLE, USER, WORDS(0x20, 1, 2, 999, 130, 1, 7, 2));
    assert_string_equal(show(), "+10 =1,100,0,0\n+10 =0,0,1,7\n+20 =1,30,0,0\n");
}

TEST(only_branches_that_are_a_call_stack_are_callers)
{
    for (int is_stack = 0; is_stack < 2; is_stack++) {
        start((struct perf_event_attr){.sample_type = USUAL | PERF_SAMPLE_BRANCH_STACK,
                                       .branch_sample_type = is_stack ? PERF_SAMPLE_BRANCH_CALL_STACK
                                                                      : PERF_SAMPLE_BRANCH_ANY});
        add_map(1, 0x1000, 0x1000, "/a", 1);
        add_record(PERF_RECORD_SAMPLE, USER,
                   WORDS(0x1010, PAIR(1, 1), 2, 3, PERF_CONTEXT_USER, 0x1010, 0x1091, 2, 0x1020, 0x1000, 0,
                         0x1030, 0x1018, 0));
        assert_string_equal(show(), is_stack ? "/a+10 /a+20 /a+30 =1,10\n" : "/a+10 /a+90 =1,10\n");
    }
}

TEST(lost_samples_are_counted_once_and_unknown_records_skipped)
{
    start_usual();
    add_record(PERF_RECORD_LOST, 0, WORDS(1, 3, 0, 2));
    add_record(PERF_RECORD_LOST_SAMPLES, 0, WORDS(3, 0, 0));
    add_record(60, 0, WORDS(1, 2));
    add_record(500, 0, WORDS(1, 2));
    add_record(TRACING_DATA, 0, WORDS(16));
    buffer_add_bytes(&file, WORDS(0, 0));
    add_leaf(1, 0x1000, 3);
    assert_contains(show(), "/a+0 =1,10\nlost: perf lost 3 samples (75");
}

TEST(a_record_may_span_compressed_ones)
{
    enum { PIECE = 7 };
    for (int is_newer = 0; is_newer < 2; is_newer++) {
        start_usual();
        const size_t before = file.length;
        for (uint64_t i = 1; i <= 20000; i++)
            add_leaf(1, 0x1004, 2);
        uint8_t packed[4096] = {0};
        const size_t size =
            ZSTD_compress(packed, sizeof packed - 8, file.bytes + before, file.length - before, 1);
        require(!ZSTD_isError(size));
        buffer_cut(&file, before);
        for (size_t at = 0; at < size; at += PIECE) {
            const uint64_t length = size - at < PIECE ? size - at : PIECE;
            add_head(is_newer ? COMPRESSED2 : COMPRESSED, 0, is_newer ? 16 : length);
            buffer_add_bytes(&file, &length, is_newer ? sizeof length : 0);
            buffer_add_bytes(&file, packed + at, is_newer ? 8 : length);
            add_head(ROUND, 0, 0);
        }
        assert_string_equal(show(), "/a+4 =20000,200000\n");
        assert_contains(shell("ptui --top --max_size=1K written.data").err,
                        "written.data: unpacks to more than 16");
    }
}

TEST(a_cut_recording_keeps_its_whole_records)
{
    start_usual();
    add_leaf(1, 0x1000, 2);
    const size_t whole = file.length;
    add_leaf(1, 0x1001, 3);
    while (file.length > whole + 1) {
        buffer_cut(&file, file.length - 1);
        assert_contains(show(), "/a+0 =1,10\nformat: written.data is cut short");
    }
}

TEST(what_cannot_be_read_is_refused_by_name)
{
    start_usual();
    add_record(AUXTRACE_INFO, 0, WORDS(1));
    assert_contains(show(), "hardware trace");
    memcpy(file.bytes, "2ELIFREP", 8);
    assert_contains(show(), "other byte order");
    start_usual();
    add_record(PERF_RECORD_SAMPLE, USER, WORDS(0x1000, PAIR(1, 1), 2, 2, (uint64_t)-640, 1));
    assert_contains(show(), "deferred call chains");
    start_usual();
    buffer_add_bytes(&file, WORDS(PERF_RECORD_SAMPLE, 1));
    assert_contains(show(), "impossible size");
    buffer_cut(&file, 12);
    assert_contains(show(), "header is damaged or cut short");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(records_are_read_in_order_of_time),
        cmocka_unit_test(a_map_replaces_only_what_it_covers),
        cmocka_unit_test(a_fork_copies_the_maps_and_an_exec_drops_them),
        cmocka_unit_test(children_share_the_maps_of_their_parent),
        cmocka_unit_test(spaces_and_their_copies_agree_with_painting_each_address),
        cmocka_unit_test(the_cores_of_a_hybrid_are_added_up_however_they_are_named),
        cmocka_unit_test(different_events_and_raw_codes_of_a_hybrid_stay_apart),
        cmocka_unit_test(off_cpu_time_is_time_asleep_in_both_layouts),
        cmocka_unit_test(throttling_is_noted),
        cmocka_unit_test(the_events_with_samples_say_whether_there_are_callers),
        cmocka_unit_test(on_aarch64_the_link_register_gives_a_leafs_caller),
        cmocka_unit_test(a_jitdump_names_the_code_of_each_samples_time),
        cmocka_unit_test(without_a_common_clock_replaced_code_is_in_doubt),
        cmocka_unit_test(a_jitdump_that_cannot_be_used_is_named),
        cmocka_unit_test(a_broken_chain_that_runs_to_the_limit_is_not_too_deep),
        cmocka_unit_test(a_vdso_brings_the_kernel_that_identifies_it),
        cmocka_unit_test(each_context_of_a_chain_has_its_own_maps),
        cmocka_unit_test(a_deeper_stack_shows_that_127_was_no_limit),
        cmocka_unit_test(build_ids_come_from_maps_and_from_records),
        cmocka_unit_test(every_field_of_a_sample_is_passed),
        cmocka_unit_test(a_group_counts_what_each_event_gained),
        cmocka_unit_test(only_branches_that_are_a_call_stack_are_callers),
        cmocka_unit_test(lost_samples_are_counted_once_and_unknown_records_skipped),
        cmocka_unit_test(a_record_may_span_compressed_ones),
        cmocka_unit_test(a_cut_recording_keeps_its_whole_records),
        cmocka_unit_test(what_cannot_be_read_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
