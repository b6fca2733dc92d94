/* Exits change nothing here: a thread is still sampled after its exit record, and its off-CPU time comes at
 * the very end. A fork replaces what is known of an id that is used again. */
#include "processes.h"

#include <inttypes.h>
#include <stdio.h>

#include "formats/perf/metrics.h"
#include "ptui/base/path.h"
#include "ptui/base/text.h"
#include "ptui/profile/builder.h"

enum { MISC_HAS_BUILD_ID = 1 << 14, MISC_FORK_IS_MADE_UP = 1 << 13, IDENTITY_SIZE = 24 };

static const char *const anonymous_prefixes[] = {
    "//anon", "/dev/zero", "/anon_hugepage", "[anon:", "[heap]", "[stack", "/SYSV", "/memfd:",
};

/* The inode tells a file from one that replaced it during the recording. */
struct image_key {
    uint64_t size, offset, inode;
    uint32_t file, build_id;
};

static struct perf_process *find_process(const struct perf_processes *processes, uint32_t pid)
{
    const uint32_t index = idmap_get(&processes->by_pid, pid);
    return index == NONE ? NULL : &processes->list.items[index];
}

static struct perf_process *add_process(struct perf_processes *processes, uint32_t pid)
{
    const uint32_t index = idmap_add(&processes->by_pid, pid, (uint32_t)processes->list.count);
    if (index == processes->list.count)
        vec_push(&processes->list, (struct perf_process){.dump_file = NONE});
    return &processes->list.items[index];
}

/* `parent` may be NULL. */
static void restart_process(struct perf_processes *processes, uint32_t pid, const struct perf_process *parent)
{
    struct perf_process fresh = {.dump_file = NONE};
    if (parent)
        fresh = (struct perf_process){perf_space_copy(&parent->space), parent->dump_file};
    struct perf_process *process = add_process(processes, pid);
    perf_space_clear(&processes->pool, &process->space);
    *process = fresh;
}

static struct perf_space *space_to_change(struct perf_processes *processes, unsigned mode, uint32_t pid)
{
    if (mode == PERF_RECORD_MISC_KERNEL)
        return &processes->kernel;
    if (mode == PERF_RECORD_MISC_GUEST_KERNEL)
        return &processes->guest_kernel;
    return &add_process(processes, pid)->space;
}

const struct perf_space *perf_space_of(const struct perf_processes *processes, unsigned mode, uint32_t pid)
{
    switch (mode) {
    case PERF_RECORD_MISC_KERNEL:
        return &processes->kernel;
    case PERF_RECORD_MISC_GUEST_KERNEL:
        return &processes->guest_kernel;
    case PERF_RECORD_MISC_USER: {
        const struct perf_process *process = find_process(processes, pid);
        return process ? &process->space : NULL;
    }
    default:
        return NULL;
    }
}

static bool is_anonymous(const char *file)
{
    for (size_t i = 0; i < COUNT_OF(anonymous_prefixes); i++)
        if (text_starts(file, anonymous_prefixes[i]))
            return true;
    return !*file;
}

static uint32_t find_image(struct perf_processes *processes, struct mapping mapping, uint64_t inode)
{
    const struct image_key key = {mapping.limit - mapping.start, mapping.offset, inode, mapping.file,
                                  mapping.build_id};
    const uint32_t image = intern_add(&processes->image_keys, &key, sizeof key);
    if (image == processes->images.count)
        vec_push(&processes->images, (struct perf_image){mapping, NONE});
    return image;
}

/* Code made at run time is named by its absolute address, in a file that the process may write. */
static uint32_t find_jit_image(struct perf_processes *processes, uint32_t pid)
{
    char file[32];
    snprintf(file, sizeof file, "/tmp/perf-%" PRIu32 ".map", pid);
    return find_image(processes,
                      (struct mapping){.limit = UINT64_MAX, .file = profile_intern(processes->profile, file)},
                      0);
}

uint32_t perf_anonymous_mapping(struct perf_processes *processes, uint32_t pid)
{
    const uint32_t image = find_jit_image(processes, pid);
    return processes->images.items[image].index;
}

uint32_t perf_dump_file_of(const struct perf_processes *processes, uint32_t pid)
{
    const struct perf_process *process = find_process(processes, pid);
    return process ? process->dump_file : NONE;
}

static void follow_dump_file(struct perf_processes *processes, uint32_t pid, uint32_t file, uint64_t time)
{
    struct perf_process *process = add_process(processes, pid);
    if (process->dump_file != NONE && processes->dump_files.items[process->dump_file].file == file)
        return;
    process->dump_file = (uint32_t)processes->dump_files.count;
    vec_push(&processes->dump_files, (struct perf_dump_file){file, pid, time});
}

/* Reads what mmap2 adds to mmap. Returns the inode, unless there is a build id in its place. */
static uint64_t take_identity(struct profile *profile, struct perf_record *record, struct mapping *mapping)
{
    struct cursor identity = cursor_take(&record->body, IDENTITY_SIZE);
    cursor_take_items(&record->body, 2, sizeof(uint32_t));
    if (!(record->misc & MISC_HAS_BUILD_ID)) {
        cursor_take_items(&identity, 2, sizeof(uint32_t));
        return cursor_u64(&identity);
    }
    if (!identity.overran && identity.bytes[0] <= PERF_BUILD_ID_SIZE) {
        const struct perf_build_id id = perf_build_id_of(identity.bytes + 4, identity.bytes[0]);
        mapping->build_id = profile_intern(profile, id.hex);
    }
    return 0;
}

static bool follow_mmap(struct perf_processes *processes, struct perf_record record)
{
    const unsigned mode = record.misc & PERF_RECORD_MISC_CPUMODE_MASK;
    if (record.misc & PERF_RECORD_MISC_MMAP_DATA || mode == PERF_RECORD_MISC_GUEST_USER)
        return true;
    const bool is_kernel = mode == PERF_RECORD_MISC_KERNEL || mode == PERF_RECORD_MISC_GUEST_KERNEL;
    const uint32_t pid = cursor_u32(&record.body);
    cursor_u32(&record.body);
    struct mapping mapping = {.start = cursor_u64(&record.body)};
    const uint64_t size = cursor_u64(&record.body);
    /* A user who may not see the kernel's addresses records zeros. */
    if (__builtin_add_overflow(mapping.start, size, &mapping.limit) ||
        (is_kernel && !mapping.limit && !perf_space_of(processes, mode, pid)->root))
        mapping.limit = UINT64_MAX;
    mapping.offset = cursor_u64(&record.body);
    const uint64_t inode =
        record.type == PERF_RECORD_MMAP2 ? take_identity(processes->profile, &record, &mapping) : 0;
    const char *file = cursor_text(&record.body);
    if (record.body.overran || mapping.start == mapping.limit)
        return !record.body.overran;

    struct perf_map map = {.start = mapping.start, .limit = mapping.limit};
    if (!is_kernel && is_anonymous(file)) {
        map.image = find_jit_image(processes, pid);
    } else {
        mapping.file = profile_intern(processes->profile, file);
        map.image = find_image(processes, mapping, is_kernel ? mapping.start : inode);
        map.shift = processes->images.items[map.image].mapping.start - mapping.start;
    }
    if (!is_kernel && text_starts(path_base(file), "jit-") && text_ends(file, ".dump"))
        follow_dump_file(processes, pid, mapping.file, perf_time_of(&processes->header->events, &record));
    if (mode == PERF_RECORD_MISC_KERNEL && text_starts(file, PERF_KERNEL_FILE))
        processes->kernel_text = map;
    perf_space_insert(&processes->pool, space_to_change(processes, mode, pid), map);
    return true;
}

static bool follow_comm(struct perf_processes *processes, struct perf_record record)
{
    const uint32_t pid = cursor_u32(&record.body), tid = cursor_u32(&record.body);
    idmap_set(&processes->names, tid, profile_intern(processes->profile, cursor_text(&record.body)));
    if (record.misc & PERF_RECORD_MISC_COMM_EXEC)
        restart_process(processes, pid, NULL);
    return !record.body.overran;
}

static bool follow_fork(struct perf_processes *processes, struct cursor body, uint16_t misc)
{
    const uint32_t pid = cursor_u32(&body), parent = cursor_u32(&body);
    const uint32_t tid = cursor_u32(&body), parent_thread = cursor_u32(&body);
    idmap_set(&processes->names, tid, perf_thread_name(processes, parent_thread));
    if (pid == tid && pid != parent)
        restart_process(processes, pid, misc & MISC_FORK_IS_MADE_UP ? NULL : find_process(processes, parent));
    return !body.overran;
}

bool perf_processes_follow(struct perf_processes *processes, struct perf_record record)
{
    switch (record.type) {
    case PERF_RECORD_MMAP:
    case PERF_RECORD_MMAP2:
        return follow_mmap(processes, record);
    case PERF_RECORD_COMM:
        return follow_comm(processes, record);
    case PERF_RECORD_FORK:
        return follow_fork(processes, record.body, record.misc);
    default:
        return true;
    }
}

uint32_t perf_thread_name(const struct perf_processes *processes, uint32_t tid)
{
    const uint32_t name = idmap_get(&processes->names, tid);
    if (name != NONE)
        return name;
    /* No record names the idle task. */
    return tid ? 0 : profile_intern(processes->profile, "swapper");
}

static void add_build_id(const struct perf_processes *processes, struct mapping *mapping)
{
    struct profile *profile = processes->profile;
    if (!mapping->build_id)
        mapping->build_id = profile_intern(
            profile, perf_header_build_id(processes->header, profile_text(profile, mapping->file)));
}

static void add_mapping(struct perf_processes *processes, struct perf_image *image)
{
    if (image->index != NONE)
        return;
    add_build_id(processes, &image->mapping);
    image->index = profile_add_mapping(processes->profile, image->mapping);
}

uint32_t perf_add_mapping(struct perf_processes *processes, struct perf_image *image)
{
    add_mapping(processes, image);
    /* A vDSO without a build id is known by its kernel, which may have no sample of its own. */
    if (processes->kernel_text.limit && !image->mapping.build_id &&
        text_equal(profile_text(processes->profile, image->mapping.file), "[vdso]"))
        add_mapping(processes, &processes->images.items[processes->kernel_text.image]);
    return image->index;
}

void perf_processes_add_build_ids(struct perf_processes *processes)
{
    for (size_t i = 0; i < processes->profile->mappings.count; i++)
        add_build_id(processes, &processes->profile->mappings.items[i]);
}

void perf_processes_free(struct perf_processes *processes)
{
    for (size_t i = 0; i < processes->list.count; i++)
        perf_space_clear(&processes->pool, &processes->list.items[i].space);
    vec_free(&processes->list);
    perf_space_clear(&processes->pool, &processes->kernel);
    perf_space_clear(&processes->pool, &processes->guest_kernel);
    vec_free(&processes->images);
    vec_free(&processes->dump_files);
    idmap_free(&processes->names);
    idmap_free(&processes->by_pid);
    intern_free(&processes->image_keys);
}
