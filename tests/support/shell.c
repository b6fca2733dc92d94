#include "shell.h"

#include <locale.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "ptui/base/path.h"

static struct buffer last_out, last_err, scratch;

bool read_whole(const char *path, struct buffer *out)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    char piece[4096];
    for (size_t got; (got = fread(piece, 1, sizeof piece, file)) > 0;)
        buffer_add_bytes(out, piece, got);
    fclose(file);
    return true;
}

static int run_script(char *script)
{
    char name[] = "sh", flag[] = "-c";
    char *const arguments[] = {name, flag, script, NULL};
    pid_t child = 0;
    int status = 0;
    require(posix_spawn(&child, "/bin/sh", NULL, NULL, arguments, environ) == 0);
    require(waitpid(child, &status, 0) == child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

static void collect(struct buffer *text, const char *name)
{
    struct buffer path = {0};
    path_join(&path, scratch.bytes, name);
    buffer_cut(text, 0);
    require(read_whole(path.bytes, text));
    buffer_free(&path);
}

PRINTF_LIKE(1, 0) static struct outcome run(const char *format, va_list arguments)
{
    struct buffer script = {0};
    buffer_add(&script, "{ ");
    buffer_vformat(&script, format, arguments);
    buffer_add(&script, "\n} </dev/null >\"$SCRATCH/.out\" 2>\"$SCRATCH/.err\"");
    const int status = run_script(script.bytes);
    buffer_free(&script);
    collect(&last_out, ".out");
    collect(&last_err, ".err");
    return (struct outcome){status, buffer_text(&last_out), buffer_text(&last_err)};
}

struct outcome shell(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const struct outcome outcome = run(format, arguments);
    va_end(arguments);
    return outcome;
}

const char *output_of(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const struct outcome outcome = run(format, arguments);
    va_end(arguments);
    if (outcome.status || strstr(outcome.err, "Sanitizer") || strstr(outcome.err, "runtime error"))
        fail_because(__FILE__, __LINE__, "the command failed", format, outcome.err);
    return outcome.out;
}

void need_program(const char *name)
{
    if (shell("command -v %s", name).status != 0)
        skip();
}

void write_bytes(const char *path, const void *bytes, size_t size)
{
    struct buffer directory = {0};
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
        buffer_cut(&directory, 0);
        buffer_add_bytes(&directory, path, (size_t)(slash - path));
        mkdir(directory.bytes, 0777);
    }
    buffer_free(&directory);
    FILE *file = fopen(path, "wb");
    require(file);
    require(fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

void write_text(const char *path, const char *text)
{
    write_bytes(path, text, strlen(text));
}

int scratch_setup(__attribute__((unused)) void **state)
{
    const char *program = getenv("PTUI"), *temporary = getenv("TMPDIR");
    require(program && getenv("PTUI_SOURCE"));
    path_join(&scratch, temporary ? temporary : "/tmp", "ptui-test-XXXXXX");
    require(mkdtemp(scratch.bytes) && chdir(scratch.bytes) == 0);
    struct buffer path = {0};
    path_directory(&path, program);
    buffer_format(&path, ":%s", getenv("PATH"));
    setenv("PATH", path.bytes, 1);
    setenv("SCRATCH", scratch.bytes, 1);
    buffer_cut(&path, 0);
    buffer_format(&path, "%s/config", scratch.bytes);
    setenv("XDG_CONFIG_HOME", path.bytes, 1);
    setenv("LC_ALL", "C.UTF-8", 1);
    setenv("TZ", "UTC", 1);
    /* Go would download the toolchain that an example's go.mod names. */
    setenv("GOTOOLCHAIN", "local", 1);
    setenv("GOPROXY", "off", 1);
    static const char *const unwanted[] = {"NO_COLOR", "VISUAL",          "EDITOR",
                                           "LINES",    "COLUMNS",         "GOMODCACHE",
                                           "GOPATH",   "DEBUGINFOD_URLS", "PPROF_BINARY_PATH"};
    for (size_t i = 0; i < COUNT_OF(unwanted); i++)
        unsetenv(unwanted[i]);
    setlocale(LC_CTYPE, "");
    buffer_free(&path);
    output_of("cp -R \"$PTUI_SOURCE/examples\" . && chmod -R u+w examples");
    return 0;
}

int scratch_teardown(__attribute__((unused)) void **state)
{
    char script[] = "cd / && chmod -R u+w \"$SCRATCH\" && rm -rf \"$SCRATCH\"";
    const int status = run_script(script);
    buffer_free(&scratch);
    buffer_free(&last_err);
    buffer_free(&last_out);
    return status;
}
