#include "existing.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "made_up.h"
#include "ptui/base/path.h"
#include "ptui/base/text.h"
#include "ptui/symbols/host.h"
#include "ptui/symbols/object/binary.h"

enum { LONGEST_STACK = 60 * 1024, MARKERS_SOUGHT = 2000 };

struct proc_path {
    char text[96];
};

static struct proc_path path_in(int64_t pid, const char *name)
{
    struct proc_path path;
    snprintf(path.text, sizeof path.text, "/proc/%" PRId64 "/%s", pid, name);
    return path;
}

/* Gives the first line of one of a thread's files. */
static bool read_line(int64_t pid, uint32_t tid, const char *name, char *line, int size)
{
    char within[48];
    snprintf(within, sizeof within, "task/%" PRIu32 "/%s", tid, name);
    FILE *file = fopen(path_in(pid, within).text, "re");
    const bool ok = file && fgets(line, size, file);
    if (file)
        fclose(file);
    if (ok)
        line[strcspn(line, "\n")] = '\0';
    return ok;
}

index_vec existing_threads(int64_t pid)
{
    index_vec threads = {0};
    DIR *directory = opendir(path_in(pid, "task").text);
    int64_t tid = 0;
    for (const struct dirent *entry; directory && (entry = readdir(directory));)
        if (text_to_integer(entry->d_name, &tid))
            vec_push(&threads, (uint32_t)tid);
    if (directory)
        closedir(directory);
    return threads;
}

/* The mapping goes on to the end of memory, where modules are. Its start is 0 to those who may not know. */
void existing_kernel(byte_vec *out)
{
    char line[256];
    uint64_t start = 0;
    FILE *file = fopen("/proc/kallsyms", "re");
    for (int i = 0; file && !start && i < MARKERS_SOUGHT && fgets(line, sizeof line, file); i++)
        start = text_ends(line, " _stext\n") ? strtoull(line, NULL, 16) : 0;
    if (file)
        fclose(file);
    struct buffer id = {0};
    host_kernel_id(&id);
    made_up_map(out, &(struct made_up_map){NONE, start, UINT64_MAX, start, "[kernel.kallsyms]_stext",
                                           buffer_text(&id)});
    buffer_free(&id);
}

static const char *build_id_of(struct take *take, const char *path)
{
    struct error ignored;
    struct binary *binary = binary_open(path, &ignored);
    const char *id = binary ? take_text(take, "%s", binary_facts(binary)->build_id) : NULL;
    binary_free(binary);
    return id;
}

/* Links a file that has been replaced into the scratch directory, where the search for binaries finds it. */
static const char *rescue(struct take *take, const struct made_up_map *map)
{
    const char *source = text_equal(map->file, buffer_text(&take->program->path))
                             ? take_text(take, "%s", path_in(map->pid, "exe").text)
                             : take_text(take, "%s/%" PRIx64 "-%" PRIx64, path_in(map->pid, "map_files").text,
                                         map->start, map->limit);
    const char *id = build_id_of(take, source);
    struct error ignored;
    if (id && take_make_scratch(take, &ignored) &&
        symlink(source, take_text(take, "%s/%s", take->scratch, path_base(map->file))) == 0)
        return id;
    return id ? id : "00"; /* which keeps what is at its path now from being taken for it */
}

/* A line of maps is: START-LIMIT PERMISSIONS OFFSET DEVICE INODE FILE. */
static void add_map(struct take *take, char *line, byte_vec *out)
{
    static const char deleted[] = " (deleted)";
    struct made_up_map map = {(uint32_t)take->options->pid, strtoull(line, &line, 16)};
    map.limit = strtoull(line + 1, &line, 16);
    if (strlen(line) < sizeof " rwxp" || line[3] != 'x')
        return;
    map.offset = strtoull(line + strlen(" rwxp"), &line, 16);
    for (int field = 0; field < 2; field++) {
        line += strspn(line, " ");
        line += strcspn(line, " \n");
    }
    line += strspn(line, " ");
    line[strcspn(line, "\n")] = '\0';
    const bool is_file = *line == '/' && !text_starts(line, "/memfd:") && !text_starts(line, "/dev/");
    const bool is_replaced = is_file && text_ends(line, deleted);
    if (is_replaced)
        line[strlen(line) - strlen(deleted)] = '\0';
    map.file = *line ? line : "//anon";
    const char *id = is_replaced ? rescue(take, &map)
                     : is_file
                         ? build_id_of(take, take_text(take, "%s%s", path_in(map.pid, "root").text, line))
                         : NULL;
    map.build_id = id ? id : "";
    made_up_map(out, &map);
}

static bool shares_files(int64_t pid)
{
    struct stat own, theirs;
    return stat("/", &own) == 0 && stat(path_in(pid, "root").text, &theirs) == 0 &&
           own.st_dev == theirs.st_dev && own.st_ino == theirs.st_ino;
}

void existing_process(struct take *take, const index_vec *threads, byte_vec *out, struct buffer *binary_path)
{
    const int64_t pid = take->options->pid;
    char line[PATH_MAX + 128];
    for (size_t i = 0; i < threads->count; i++)
        if (read_line(pid, threads->items[i], "comm", line, sizeof line))
            made_up_name(out, (uint32_t)pid, threads->items[i], line);
    FILE *maps = fopen(path_in(pid, "maps").text, "re");
    while (maps && fgets(line, sizeof line, maps))
        add_map(take, line, out);
    if (maps)
        fclose(maps);
    if (take->scratch)
        buffer_join(binary_path, ":", take->scratch);
    if (!shares_files(pid))
        buffer_join(binary_path, ":", path_in(pid, "root").text);
}

/* The file ends in the thread's stack pointer and pc, unless it says "running". */
static bool find_sleeper(struct sleeper *sleeper)
{
    char line[512];
    char *last =
        read_line(sleeper->pid, sleeper->tid, "syscall", line, sizeof line) ? strrchr(line, ' ') : NULL;
    if (!last) { /* which a user who may not trace it is not told */
        const char *state =
            read_line(sleeper->pid, sleeper->tid, "stat", line, sizeof line) ? strrchr(line, ')') : NULL;
        return state && (text_starts(state, ") S") || text_starts(state, ") D"));
    }
    sleeper->pc = strtoull(last, NULL, 16);
    *last = '\0';
    sleeper->sp = strrchr(line, ' ') ? strtoull(strrchr(line, ' '), NULL, 16) : 0;
    return sleeper->pc != 0;
}

void existing_waits(const struct counters *counters, int64_t pid, const index_vec *threads, uint64_t time,
                    byte_vec *out)
{
    uint8_t *stack = memory_zeroed(LONGEST_STACK, 1);
    const int memory = open(path_in(pid, "mem").text, O_RDONLY | O_CLOEXEC);
    for (size_t i = 0; i < threads->count; i++) {
        struct sleeper sleeper = {(uint32_t)pid, threads->items[i], time, .stack = stack}, after = sleeper;
        if (!find_sleeper(&sleeper))
            continue;
        const ssize_t size = sleeper.sp ? pread(memory, stack, LONGEST_STACK, (off_t)sleeper.sp) : 0;
        /* The stack is of no use if the thread has moved meanwhile. */
        if (size > 0 && find_sleeper(&after) && after.sp == sleeper.sp && after.pc == sleeper.pc)
            sleeper.stack_size = (size_t)size / sizeof(uint64_t) * sizeof(uint64_t);
        made_up_sleep(out, counters, &sleeper);
    }
    if (memory >= 0)
        close(memory);
    free(stack);
}
