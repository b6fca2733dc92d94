#include "existing.h"

#include <dirent.h>
#include <inttypes.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "made_up.h"
#include "proc.h"
#include "ptui/base/path.h"
#include "ptui/base/text.h"
#include "ptui/symbols/host.h"
#include "ptui/symbols/object/binary.h"

enum { MARKERS_SOUGHT = 2000 };

index_vec existing_threads(int64_t pid)
{
    index_vec threads = {0};
    DIR *directory = opendir(proc_path_of(pid, "task").text);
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
                             ? take_text(take, "%s", proc_path_of(map->pid, "exe").text)
                             : take_text(take, "%s/%" PRIx64 "-%" PRIx64,
                                         proc_path_of(map->pid, "map_files").text, map->start, map->limit);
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
    const char *id =
        is_replaced ? rescue(take, &map)
        : is_file   ? build_id_of(take, take_text(take, "%s%s", proc_path_of(map.pid, "root").text, line))
                    : NULL;
    map.build_id = id ? id : "";
    made_up_map(out, &map);
}

static bool shares_files(int64_t pid)
{
    struct stat own, theirs;
    return stat("/", &own) == 0 && stat(proc_path_of(pid, "root").text, &theirs) == 0 &&
           own.st_dev == theirs.st_dev && own.st_ino == theirs.st_ino;
}

void existing_process(struct take *take, const index_vec *threads, byte_vec *out, struct buffer *binary_path)
{
    const int64_t pid = take->options->pid;
    char line[PATH_MAX + 128];
    for (size_t i = 0; i < threads->count; i++)
        if (proc_read_line(pid, threads->items[i], "comm", line, sizeof line))
            made_up_name(out, (uint32_t)pid, threads->items[i], line);
    FILE *maps = fopen(proc_path_of(pid, "maps").text, "re");
    while (maps && fgets(line, sizeof line, maps))
        add_map(take, line, out);
    if (maps)
        fclose(maps);
    if (take->scratch)
        buffer_join(binary_path, ":", take->scratch);
    if (!shares_files(pid))
        buffer_join(binary_path, ":", proc_path_of(pid, "root").text);
}
