#include <errno.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "writers.h"

static bool run_dot(const char *format, FILE *graph, FILE *image, struct error *error)
{
    char program[] = "dot", flag[16];
    snprintf(flag, sizeof flag, "-T%s", format);
    char *const arguments[] = {program, flag, NULL};
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, fileno(graph), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, fileno(image), STDOUT_FILENO);
    pid_t child = 0;
    int status = 0;
    const int failure = posix_spawnp(&child, program, &files, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&files);
    if (failure)
        return error_set(error, "--%s needs Graphviz (dot: %s): install the package graphviz, or use --dot",
                         format, strerror(failure));
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    return status == 0 || error_set(error, "Graphviz could not draw the graph as %s", format);
}

/* The image goes through a file, so that a failure leaves no part of it in the output. */
bool graphviz_report(const struct report *report, struct error *error)
{
    struct report graph = *report;
    graph.out = tmpfile();
    FILE *image = graph.out ? tmpfile() : NULL;
    bool ok =
        (image && dot_report(&graph, error) && fseek(graph.out, 0, SEEK_SET) == 0 && !ferror(graph.out)) ||
        error_set(error, "a temporary file cannot be written: %s", strerror(errno));
    ok = ok && run_dot(report->options.kind->name, graph.out, image, error) && fseek(image, 0, SEEK_SET) == 0;
    char piece[BUFSIZ];
    for (size_t got; ok && (got = fread(piece, 1, sizeof piece, image)) > 0;)
        fwrite(piece, 1, got, report->out);
    if (image)
        fclose(image);
    if (graph.out)
        fclose(graph.out);
    return ok;
}
