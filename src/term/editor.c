#include <errno.h>
#include <inttypes.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "ptui/base/path.h"
#include "ptui/base/text.h"
#include "screen.h"

enum { NOT_FOUND_STATUS = 127 };

static const char *choose_editor(void)
{
    const char *visual = getenv("VISUAL"), *editor = getenv("EDITOR");
    if (visual && *visual)
        return visual;
    return editor && *editor ? editor : "vi";
}

/* The setting is the user's own shell text. The path, which a profile chose, only ever arrives as $1. */
static void write_script(struct buffer *script, const char *editor, int32_t line)
{
    struct buffer program = {0};
    buffer_add_bytes(&program, editor, strcspn(editor, " "));
    const char *name = path_base(program.bytes);
    if (text_is_one_of(name, "code code-insiders codium cursor"))
        buffer_format(script, "%s --goto \"$1\":%" PRId32, editor, line);
    else if (text_is_one_of(name, "subl zed hx"))
        buffer_format(script, "%s \"$1\":%" PRId32, editor, line);
    else
        buffer_format(script, "%s +%" PRId32 " \"$1\"", editor, line);
    buffer_free(&program);
}

static int spawn(pid_t *child, char *const *arguments, int terminal, const sigset_t *signals)
{
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    sigset_t all;
    sigfillset(&all);
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, terminal, STDIN_FILENO);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, signals);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    const int failure = posix_spawn(child, "/bin/sh", &files, &attributes, arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return failure;
}

/* Ctrl-C is the editor's meanwhile, and Ctrl-Z must stop both without ncurses repainting over it. */
static int wait_for(pid_t child)
{
    static const int lent[] = {SIGINT, SIGQUIT, SIGTSTP};
    struct sigaction previous[COUNT_OF(lent)];
    sigset_t unblocked, mask;
    sigemptyset(&unblocked);
    for (size_t i = 0; i < COUNT_OF(lent); i++) {
        sigaction(lent[i], &(struct sigaction){.sa_handler = lent[i] == SIGTSTP ? SIG_DFL : SIG_IGN},
                  &previous[i]);
        sigaddset(&unblocked, lent[i]);
    }
    pthread_sigmask(SIG_UNBLOCK, &unblocked, &mask);
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    for (size_t i = 0; i < COUNT_OF(lent); i++)
        sigaction(lent[i], &previous[i], NULL);
    return status;
}

bool editor_run(const char *path, int32_t line, int terminal, const sigset_t *signals, struct error *error)
{
    const char *editor = choose_editor();
    struct buffer script = {0}, file = {0};
    write_script(&script, editor, line);
    buffer_format(&file, "%s%s", *path == '/' ? "" : "./", path); /* or it could pass for an option */
    char shell[] = "sh", flag[] = "-c";
    char *const arguments[] = {shell, flag, script.bytes, shell, file.bytes, NULL};
    pid_t child = 0;
    const int failure = spawn(&child, arguments, terminal, signals);
    const int status = failure ? 0 : wait_for(child);
    buffer_free(&file);
    buffer_free(&script);
    if (failure)
        return error_set(error, "The editor could not be started: %s.", strerror(failure));
    if (WIFEXITED(status) && WEXITSTATUS(status) == NOT_FOUND_STATUS)
        return error_set(error, "The editor \"%s\" was not found. Set EDITOR to the one you use.", editor);
    if (WIFEXITED(status) && WEXITSTATUS(status))
        return error_set(error, "The editor \"%s\" ended with status %d.", editor, WEXITSTATUS(status));
    return true;
}
