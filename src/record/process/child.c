#include "child.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "ptui/base/arena.h"
#include "ptui/record/process/inheritance.h"

enum { NOT_RUN_STATUS = 127 };

typedef VEC(char *) word_vec;

static bool is_set_anew(const char *entry, const text_vec *settings)
{
    const size_t length = strcspn(entry, "=") + 1;
    for (size_t i = 0; i < settings->count; i++)
        if (strncmp(entry, settings->items[i], length) == 0)
            return true;
    return false;
}

static void add_copies(word_vec *words, const text_vec *texts, struct arena *arena)
{
    for (size_t i = 0; i < texts->count; i++)
        vec_push(words, arena_copy(arena, texts->items[i], strlen(texts->items[i])));
    vec_push(words, NULL);
}

/* ptui has threads, so only plain system calls are safe here. */
static _Noreturn void become(const struct launch *launch, char *const *arguments, char *const *environment,
                             int gate)
{
    const int streams[] = {launch->input, launch->output, launch->errors};
    for (int stream = 0; stream < (int)COUNT_OF(streams); stream++)
        if (streams[stream])
            dup2(streams[stream], stream);
    if (launch->is_helper) {
        setpgid(0, 0);
        prctl(PR_SET_PDEATHSIG, SIGKILL);
    } else {
        prctl(PR_SET_PTRACER, getppid()); /* Yama lets only ancestors in, and a helper is none */
    }
    inheritance_restore();
    if (launch->is_helper) /* a shell leaves it ignored in the background */
        signal(SIGINT, SIG_DFL);
    char go = 0;
    if (read(gate, &go, 1) == 1) {
        execve(launch->path, arguments, environment);
        const int cause = errno;
        send(gate, &cause, sizeof cause, MSG_NOSIGNAL);
    }
    _exit(NOT_RUN_STATUS);
}

bool child_create(struct child *child, const struct launch *launch, struct error *error)
{
    *child = (struct child){.name = launch->arguments.items[0]};
    int gate[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, gate) != 0)
        return error_set(error, "%s: cannot be started: %s", child->name, strerror(errno));
    struct arena arena = {0};
    word_vec arguments = {0}, environment = {0};
    for (char *const *entry = inheritance_environment(); *entry; entry++)
        if (!is_set_anew(*entry, &launch->settings))
            vec_push(&environment, *entry);
    add_copies(&environment, &launch->settings, &arena);
    add_copies(&arguments, &launch->arguments, &arena);
    if (!launch->is_helper)
        inheritance_prepare();
    sigset_t all, mask;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &mask);
    child->pid = fork();
    if (!child->pid) {
        close(gate[0]);
        become(launch, arguments.items, environment.items, gate[1]);
    }
    const int cause = errno;
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    close(gate[1]);
    child->gate = gate[0];
    vec_free(&arguments);
    vec_free(&environment);
    arena_free(&arena);
    if (child->pid > 0)
        return true;
    close(gate[0]);
    return error_set(error, "%s: cannot be started: %s", child->name, strerror(cause));
}

bool child_release(struct child *child, struct error *error)
{
    int cause = 0;
    send(child->gate, "", 1, MSG_NOSIGNAL);
    while (read(child->gate, &cause, sizeof cause) < 0 && errno == EINTR)
        continue;
    close(child->gate);
    if (!cause)
        return true;
    child_wait(child);
    return error_set(error, "%s: cannot be run: %s", child->name,
                     cause == ENOEXEC  ? "it is no program for this machine, and has no #! line"
                     : cause == ENOENT ? "the interpreter or loader that it names is missing"
                                       : strerror(cause));
}

void child_abandon(struct child *child)
{
    close(child->gate);
    child_wait(child);
}

int child_wait(const struct child *child)
{
    int status = 0;
    while (waitpid(child->pid, &status, 0) < 0 && errno == EINTR)
        continue;
    return status;
}

void launch_free(struct launch *launch)
{
    vec_free(&launch->arguments);
    vec_free(&launch->settings);
}
