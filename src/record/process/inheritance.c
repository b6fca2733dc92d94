#include "ptui/record/process/inheritance.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

#include "ptui/base/text.h"
#include "ptui/base/vec.h"

static struct {
    VEC(char *) environment;
    index_vec descriptors;
    sigset_t ignored, blocked;
    struct rlimit files;
    off_t input_offset; /* negative unless the input can be read again */
    bool is_noted;
} inherited;

static index_vec list_descriptors(void)
{
    index_vec found = {0};
    DIR *directory = opendir("/proc/self/fd");
    int64_t number = 0;
    for (const struct dirent *entry; directory && (entry = readdir(directory));)
        if (text_to_integer(entry->d_name, &number) && number != dirfd(directory))
            vec_push(&found, (uint32_t)number);
    if (directory)
        closedir(directory);
    return found;
}

void inheritance_note(void)
{
    for (char **entry = environ; *entry; entry++)
        vec_push(&inherited.environment, *entry);
    vec_push(&inherited.environment, NULL);
    inherited.descriptors = list_descriptors();
    sigemptyset(&inherited.ignored);
    struct sigaction action;
    for (int number = 1; number < NSIG; number++)
        if (sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN)
            sigaddset(&inherited.ignored, number);
    pthread_sigmask(SIG_BLOCK, NULL, &inherited.blocked);
    getrlimit(RLIMIT_NOFILE, &inherited.files);
    inherited.input_offset = isatty(STDIN_FILENO) ? -1 : lseek(STDIN_FILENO, 0, SEEK_CUR);
    inherited.is_noted = true;
}

char *const *inheritance_environment(void)
{
    if (!inherited.is_noted)
        inheritance_note();
    return inherited.environment.items;
}

static bool was_inherited(uint32_t descriptor)
{
    for (size_t i = 0; i < inherited.descriptors.count; i++)
        if (inherited.descriptors.items[i] == descriptor)
            return true;
    return false;
}

void inheritance_prepare(void)
{
    index_vec open = list_descriptors();
    for (size_t i = 0; i < open.count; i++)
        if (!was_inherited(open.items[i]))
            fcntl((int)open.items[i], F_SETFD, FD_CLOEXEC);
    vec_free(&open);
    if (inherited.input_offset >= 0)
        lseek(STDIN_FILENO, inherited.input_offset, SEEK_SET);
}

void inheritance_restore(void)
{
    setrlimit(RLIMIT_NOFILE, &inherited.files);
    for (int number = 1; number < NSIG; number++)
        signal(number, sigismember(&inherited.ignored, number) == 1 ? SIG_IGN : SIG_DFL);
    sigprocmask(SIG_SETMASK, &inherited.blocked, NULL);
}
