#include "program.h"

#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "ptui/base/path.h"
#include "ptui/base/text.h"
#include "ptui/symbols/object/binary.h"

/* By a program's name, less any version at its end. The launchers are for where they are shell scripts. */
static const struct {
    enum language language;
    const char *names;
} languages[] = {
    {LANGUAGE_PYTHON, "python pytest"},
    {LANGUAGE_NODE, "node nodejs npm npx yarn pnpm"},
    {LANGUAGE_JVM, "java kotlin scala groovy mvn mvnw"},
};

static enum language language_named(const char *path)
{
    const char *name = path_base(path);
    const size_t length = strcspn(name, "0123456789");
    const char *after_version = name + length + strspn(name + length, "0123456789.");
    for (size_t i = 0; i < COUNT_OF(languages); i++)
        if (text_among(languages[i].names, name, length) && strlen(after_version) <= 1)
            return languages[i].language;
    return LANGUAGE_NATIVE;
}

/* Returns the index of the word that env runs; 0 if the first word is not env. */
static size_t past_env(const text_vec *words)
{
    if (!text_equal(path_base(words->items[0]), "env"))
        return 0;
    for (size_t at = 1; at < words->count; at++) {
        if (text_is_one_of(words->items[at], "-u -C --unset --chdir"))
            at++;
        else if (*words->items[at] != '-' && !strchr(words->items[at], '='))
            return at;
    }
    return 0;
}

static bool is_runnable(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

bool program_locate(const char *name, struct buffer *path)
{
    buffer_cut(path, 0);
    if (strchr(name, '/')) {
        buffer_add(path, name);
        return is_runnable(name);
    }
    const char *given = getenv("PATH"), *list = given ? given : "/bin:/usr/bin";
    for (size_t length;; list += length + 1) {
        length = strcspn(list, ":");
        buffer_cut(path, 0);
        buffer_format(path, "%.*s%s%s", (int)length, list, length ? "/" : "", name);
        if (is_runnable(path->bytes))
            return true;
        if (!list[length])
            return false;
    }
}

static void read_first_line(struct program *program, const char *path)
{
    char line[256] = "", *rest = NULL;
    FILE *file = fopen(path, "re");
    program->is_script = file && fgets(line, sizeof line, file) && text_starts(line, "#!");
    if (file)
        fclose(file);
    text_vec words = {0};
    for (char *start = line + 2, *word; program->is_script && (word = strtok_r(start, " \t\r\n", &rest));
         start = NULL)
        vec_push(&words, word);
    if (words.count && program->language == LANGUAGE_NATIVE)
        program->language = language_named(words.items[past_env(&words)]);
    vec_free(&words);
}

static bool lacks_loader(const char *path)
{
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    Elf *elf = descriptor >= 0 ? elf_begin(descriptor, ELF_C_READ, NULL) : NULL;
    bool lacks = elf != NULL;
    GElf_Phdr segment;
    for (int i = 0; lacks && gelf_getphdr(elf, i, &segment); i++)
        lacks = segment.p_type != PT_INTERP;
    elf_end(elf);
    if (descriptor >= 0)
        close(descriptor);
    return lacks;
}

static void read_binary(struct program *program, const char *path)
{
    struct error ignored;
    struct binary *binary = binary_open(path, &ignored);
    program->is_go = binary && *binary_facts(binary)->go_build_id;
    program->is_static = binary && lacks_loader(path);
    binary_free(binary);
}

static bool is_go_test(const text_vec *words)
{
    const size_t verb = words->count > 3 && text_equal(words->items[1], "-C") ? 3 : 1;
    return text_equal(path_base(words->items[0]), "go") && verb < words->count &&
           text_equal(words->items[verb], "test");
}

/* An interpreter's script, module or class is its first word that is no option, nor the value of one. */
static const char *name_in(const text_vec *words, size_t first)
{
    const char *own = path_base(words->items[first]);
    const bool interprets = text_starts(own, "python") || text_is_one_of(own, "node nodejs java");
    for (size_t at = first + 1; interprets && at < words->count && !text_is_one_of(words->items[at], "-c -e");
         at++) {
        if (text_is_one_of(words->items[at],
                           "-cp -classpath --class-path -p --module-path -r --require --import -X -W"))
            at++;
        else if (*words->items[at] != '-' && *path_base(words->items[at]))
            return path_base(words->items[at]);
    }
    return is_go_test(words) ? "go test" : own;
}

static bool refuse_command(const char *name, struct error *error)
{
    struct stat status;
    const bool exists = stat(name, &status) == 0;
    if (!strchr(name, '/') && exists && is_runnable(name))
        return error_set(error, "%s: command not found. For the one in this directory, write ./%s", name,
                         name);
    if (!strchr(name, '/') || (!exists && strchr(name, ' ')))
        return error_set(
            error, "%s: command not found%s", name,
            strchr(name, ' ') ? ". ptui uses no shell, so give each argument as a word of its own" : "");
    return error_set(error, "%s: cannot be run: %s", name,
                     !exists                   ? strerror(errno)
                     : S_ISDIR(status.st_mode) ? "it is a directory"
                                               : "it is not executable");
}

static bool find_command(struct program *program, const text_vec *words, struct error *error)
{
    if (!program_locate(words->items[0], &program->path))
        return refuse_command(words->items[0], error);
    const size_t first = past_env(words);
    struct buffer path = {0};
    program->language = language_named(words->items[first]);
    if (program_locate(words->items[first], &path)) {
        read_first_line(program, path.bytes);
        if (!program->is_script)
            read_binary(program, path.bytes);
    }
    if (is_go_test(words) || (program->is_go && text_ends(words->items[0], ".test")))
        program->language = LANGUAGE_GO_TEST;
    buffer_add(&program->name, name_in(words, first));
    buffer_free(&path);
    return true;
}

/* Leaves `path` empty if the user may not see it. */
static void read_exe_link(int64_t pid, char path[PATH_MAX])
{
    char link[64];
    snprintf(link, sizeof link, "/proc/%" PRId64 "/exe", pid);
    const ssize_t size = readlink(link, path, PATH_MAX - 1);
    path[size > 0 ? size : 0] = '\0';
    if (text_ends(path, " (deleted)"))
        *strrchr(path, ' ') = '\0';
}

enum language program_language_of(int64_t pid)
{
    char path[PATH_MAX];
    read_exe_link(pid, path);
    return language_named(path);
}

/* Puts what /proc/PID/status says under `key` in `value`. */
static bool read_status(int64_t pid, const char *key, struct buffer *value)
{
    char line[256];
    snprintf(line, sizeof line, "/proc/%" PRId64 "/status", pid);
    FILE *file = fopen(line, "re");
    bool found = false;
    while (file && !found && fgets(line, sizeof line, file))
        found = text_starts(line, key);
    if (file)
        fclose(file);
    buffer_cut(value, 0);
    if (found)
        buffer_add_bytes(value, line + strlen(key), strcspn(line + strlen(key), "\n"));
    return found;
}

bool program_is_running(int64_t pid)
{
    struct buffer value = {0};
    /* The first thread may end before the others. */
    const bool runs = read_status(pid, "State:\t", &value) &&
                      (*buffer_text(&value) != 'Z' ||
                       (read_status(pid, "Threads:\t", &value) && !text_equal(value.bytes, "1")));
    buffer_free(&value);
    return runs;
}

static bool find_process(struct program *program, int64_t pid, struct error *error)
{
    int64_t leader = 0;
    if (!program_is_running(pid))
        return error_set(error, "--pid=%" PRId64 ": no such process is running", pid);
    if (read_status(pid, "Tgid:\t", &program->name) &&
        text_to_integer(buffer_text(&program->name), &leader) && leader != pid)
        return error_set(error, "--pid=%" PRId64 " is a thread: give its process, --pid=%" PRId64, pid,
                         leader);
    read_status(pid, "Name:\t", &program->name);
    char path[PATH_MAX];
    read_exe_link(pid, path);
    buffer_add(&program->path, path);
    program->language = language_named(path);
    return true;
}

bool program_find(struct program *program, const struct record_options *options, struct error *error)
{
    *program = (struct program){0};
    return options->pid ? find_process(program, options->pid, error)
                        : find_command(program, &options->command, error);
}

void program_free(struct program *program)
{
    buffer_free(&program->path);
    buffer_free(&program->name);
}
