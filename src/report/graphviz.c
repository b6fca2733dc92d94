#include <errno.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "writers.h"

struct dot_files {
    FILE *graph, *image, *complaints;
};

static bool refuse_drawing(const char *format, FILE *complaints, struct error *error)
{
    char said[200];
    if (fseek(complaints, 0, SEEK_SET) != 0 || !fgets(said, sizeof said, complaints))
        said[0] = '\0';
    said[strcspn(said, "\n")] = '\0';
    return error_set(
        error, "Graphviz could not draw the graph as %s (dot: %s): try a lower --nodecount, or use --dot",
        format, *said ? said : "it gave no cause");
}

/* What dot says is kept from the terminal, which may be showing a pane. */
static bool run_dot(const char *format, struct dot_files streams, struct error *error)
{
    char program[] = "dot", flag[16];
    snprintf(flag, sizeof flag, "-T%s", format);
    char *const arguments[] = {program, flag, NULL};
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, fileno(streams.graph), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, fileno(streams.image), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, fileno(streams.complaints), STDERR_FILENO);
    pid_t child = 0;
    int status = 0;
    const int failure = posix_spawnp(&child, program, &files, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&files);
    if (failure)
        return error_set(error, "--%s needs Graphviz (dot: %s): install the package graphviz, or use --dot",
                         format, strerror(failure));
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    return status == 0 || refuse_drawing(format, streams.complaints, error);
}

static bool refuse_temporary_file(struct error *error)
{
    return error_set(error, "a temporary file cannot be written: %s", strerror(errno));
}

static bool draw(const struct report *report, struct dot_files streams, struct error *error)
{
    struct report graph = *report;
    graph.out = streams.graph;
    if (!dot_report(&graph, error))
        return false;
    if (fseek(streams.graph, 0, SEEK_SET) != 0 || ferror(streams.graph))
        return refuse_temporary_file(error);
    if (!run_dot(report->options.kind->name, streams, error))
        return false;
    if (fseek(streams.image, 0, SEEK_SET) != 0)
        return refuse_temporary_file(error);
    char piece[BUFSIZ];
    for (size_t got = sizeof piece; got == sizeof piece;) {
        got = fread(piece, 1, sizeof piece, streams.image);
        fwrite(piece, 1, got, report->out);
    }
    return true;
}

static void close_if_open(FILE *file)
{
    if (file)
        fclose(file);
}

/* The image goes through a file, so that a failure leaves no part of it in the output. */
bool graphviz_report(const struct report *report, struct error *error)
{
    const struct dot_files streams = {tmpfile(), tmpfile(), tmpfile()};
    const bool ok = streams.graph && streams.image && streams.complaints ? draw(report, streams, error)
                                                                         : refuse_temporary_file(error);
    close_if_open(streams.complaints);
    close_if_open(streams.image);
    close_if_open(streams.graph);
    return ok;
}
