#include "git.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "ptui/base/arena.h"
#include "ptui/base/text.h"
#include "ptui/base/vec.h"

enum { MOST_ANSWER_BYTES = 1 << 16, MOST_LISTING_BYTES = 1 << 29 };

enum ending { SUCCEEDED, FAILED, NOT_STARTED };

typedef VEC(char *) word_vec;

static void add_words(word_vec *words, struct arena *arena, const char *const *more)
{
    for (; *more; more++)
        vec_push(words, arena_copy(arena, *more, strlen(*more)));
}

/* Returns 0, or the number of the error. */
static int start(pid_t *child, const char *directory, const char *const *command, int out, int complaints)
{
    /* A partial clone would fetch what it lacks, from an address that the user did not give. */
    static const char *const settings[] = {"GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=", "LC_ALL=C", NULL};
    struct arena arena = {0};
    word_vec arguments = {0}, environment = {0};
    add_words(&arguments, &arena, (const char *[]){"git", "-c", "core.fsmonitor=", "-C", directory, NULL});
    add_words(&arguments, &arena, command);
    vec_push(&arguments, NULL);
    add_words(&environment, &arena, settings);
    for (char **variable = environ; *variable; variable++) {
        const char *const *setting = settings;
        while (*setting && strncmp(*variable, *setting, strcspn(*setting, "=") + 1) != 0)
            setting++;
        if (!*setting)
            vec_push(&environment, *variable);
    }
    vec_push(&environment, NULL);
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, out, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, complaints, STDERR_FILENO);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    const int failure = posix_spawnp(child, "git", &files, NULL, arguments.items, environment.items);
    posix_spawn_file_actions_destroy(&files);
    vec_free(&environment);
    vec_free(&arguments);
    arena_free(&arena);
    return failure;
}

/* Reads to the end, or until there is more than `most`, and closes the pipe. */
static void drain(int pipe, struct buffer *out, size_t most)
{
    char piece[1 << 14];
    for (ssize_t got; out->length <= most && (got = read(pipe, piece, sizeof piece)) != 0;) {
        if (got > 0)
            buffer_add_bytes(out, piece, (size_t)got);
        else if (errno != EINTR)
            break;
    }
    close(pipe);
}

static void tell_complaint(const char *said, struct error *error)
{
    const char *fatal = strstr(said, "fatal: ");
    said = fatal ? fatal + strlen("fatal: ") : said;
    error_format(error, false, "git says: %.*s", *said ? (int)strcspn(said, "\n") : INT32_MAX,
                 *said ? said : "nothing, but it failed");
}

/* Replaces `out` with what the command prints. */
static enum ending run(const char *directory, const char *const *command, size_t most, struct buffer *out,
                       struct error *error)
{
    int answer[2], complaints[2];
    /* Complaints are read last, so writing them must not wait. */
    if (pipe2(answer, O_CLOEXEC) != 0 || pipe2(complaints, O_CLOEXEC | O_NONBLOCK) != 0)
        resource_exhausted("file descriptors");
    pid_t child = 0;
    const int failure = start(&child, directory, command, answer[1], complaints[1]);
    close(answer[1]);
    close(complaints[1]);
    buffer_cut(out, 0);
    drain(answer[0], out, most);
    int status = 0;
    while (!failure && waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    struct buffer said = {0};
    drain(complaints[0], &said, MOST_ANSWER_BYTES);
    if (failure)
        error_format(error, false, "git cannot be run (%s): install it, or give the old source's directory",
                     strerror(failure));
    else if (out->length > most)
        error_format(error, false, "larger than %zu MiB", most >> 20);
    else if (status)
        tell_complaint(buffer_text(&said), error);
    buffer_free(&said);
    return failure ? NOT_STARTED : status || out->length > most ? FAILED : SUCCEEDED;
}

/* Sets `out` to the one line that the command prints. */
static enum ending ask(const char *directory, const char *const *command, struct buffer *out,
                       struct error *error)
{
    const enum ending ending = run(directory, command, MOST_ANSWER_BYTES, out, error);
    if (out->length && out->bytes[out->length - 1] == '\n')
        buffer_cut(out, out->length - 1);
    return ending;
}

static bool is_object_id(const char *text)
{
    return *text && !text[strspn(text, "0123456789abcdef")];
}

/* A name with a leading dash would be an option, and no revision has one. */
static bool find_object(const char *top, const char *name, struct buffer *id)
{
    struct error ignored;
    return *name != '-' &&
           ask(top, (const char *[]){"rev-parse", "--verify", "--quiet", name, NULL}, id, &ignored) ==
               SUCCEEDED &&
           is_object_id(buffer_text(id));
}

/* In two steps, as a suffix would become part of a name such as ":/fix". */
static bool find_tree(const char *top, const char *name, struct buffer *tree)
{
    struct buffer object = {0};
    bool found = find_object(top, name, &object);
    buffer_add(&object, "^{tree}");
    found = found && find_object(top, object.bytes, tree);
    buffer_free(&object);
    return found;
}

static void refuse_revision(const char *top, const char *name, struct error *error)
{
    struct buffer answer = {0};
    ask(top, (const char *[]){"rev-parse", "--is-shallow-repository", NULL}, &answer, error);
    error_format(error, false, "unknown revision: the git repository %s has no \"%s\"%s", top, name,
                 text_equal(buffer_text(&answer), "true") ? "; it is a shallow clone, so fetch more of it"
                                                          : "");
    buffer_free(&answer);
}

enum git_outcome git_resolve(struct git_revision *revision, const char *directory, const char *name,
                             struct error *error)
{
    struct buffer top = {0}, tree = {0};
    const enum ending ending =
        ask(directory, (const char *[]){"rev-parse", "--show-toplevel", NULL}, &top, error);
    enum git_outcome outcome = ending == NOT_STARTED ? GIT_UNUSABLE : GIT_NO_REPOSITORY;
    if (ending == SUCCEEDED)
        outcome = find_tree(buffer_text(&top), name, &tree) ? GIT_FOUND : GIT_NO_REVISION;
    if (outcome == GIT_FOUND)
        *revision = (struct git_revision){buffer_take(&top), buffer_take(&tree)};
    else if (outcome == GIT_NO_REVISION)
        refuse_revision(buffer_text(&top), name, error);
    else if (outcome == GIT_NO_REPOSITORY)
        error_format(error, false, "run ptui in the repository, or name it with --source_path; %s",
                     error->message);
    buffer_free(&tree);
    buffer_free(&top);
    return outcome;
}

bool git_list(const struct git_revision *revision,
              void (*visit)(void *context, const char *path, const char *id), void *context,
              struct error *error)
{
    struct buffer listing = {0};
    const bool ok = run(revision->top, (const char *[]){"ls-tree", "-r", "-z", revision->tree, NULL},
                        MOST_LISTING_BYTES, &listing, error) == SUCCEEDED;
    /* Each entry is "MODE blob ID\tPATH". A regular file's mode starts with 100. */
    for (size_t at = 0; ok && at < listing.length;) {
        char *entry = listing.bytes + at, *tab = strchr(entry, '\t');
        at += strlen(entry) + 1;
        if (!tab || !text_starts(entry, "100"))
            continue;
        *tab = '\0';
        const char *space = strrchr(entry, ' ');
        if (space && is_object_id(space + 1))
            visit(context, tab + 1, space + 1);
    }
    buffer_free(&listing);
    return ok;
}

bool git_read(const struct git_revision *revision, const char *id, size_t most, struct buffer *out,
              struct error *error)
{
    return run(revision->top, (const char *[]){"cat-file", "blob", id, NULL}, most, out, error) == SUCCEEDED;
}

void git_revision_free(struct git_revision *revision)
{
    free(revision->top);
    free(revision->tree);
}
