/* An input is a letter that says what to ask for, and then the raw replies of a server, each after a line
 * with a tilde. The server is a thread on a Unix socket, which no redirect can lead away from. */
#include <pthread.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "exercise.h"
#include "ptui/formats/go/service_index.h"
#include "ptui/report/catalog.h"
#include "ptui/workspace/load/sources/sources.h"

static const char separator[] = "\n~\n";

struct server {
    int listener;
    struct sockaddr_un address;
    pthread_t thread;
    const char *rest, *end; /* the replies that are still to be sent */
};

static const char *find_separator(const char *start, const char *end)
{
    const char *found = memmem(start, (size_t)(end - start), separator, strlen(separator));
    return found ? found : end;
}

static void answer(struct server *server, int connection)
{
    const char *start = find_separator(server->rest, server->end);
    start += start < server->end ? strlen(separator) : 0;
    server->rest = find_separator(start, server->end);
    char request[4096];
    if (read(connection, request, sizeof request) > 0)
        (void)send(connection, start, (size_t)(server->rest - start), MSG_NOSIGNAL);
    shutdown(connection, SHUT_WR);
    while (read(connection, request, sizeof request) > 0)
        continue;
}

static void *serve(void *context)
{
    struct server *server = context;
    for (int connection; (connection = accept(server->listener, NULL, NULL)) >= 0; close(connection))
        answer(server, connection);
    return NULL;
}

static void server_start(struct server *server, struct input input)
{
    *server = (struct server){socket(AF_UNIX, SOCK_STREAM, 0), {AF_UNIX}};
    server->rest = (const char *)input.bytes;
    server->end = server->rest + input.size;
    snprintf(server->address.sun_path, sizeof server->address.sun_path, "../socket-%d", (int)getpid());
    unlink(server->address.sun_path);
    if (server->listener < 0 ||
        bind(server->listener, (const struct sockaddr *)&server->address, sizeof server->address) != 0 ||
        listen(server->listener, 1) != 0 || pthread_create(&server->thread, NULL, serve, server) != 0)
        abort();
}

static void server_stop(struct server *server)
{
    shutdown(server->listener, SHUT_RDWR);
    pthread_join(server->thread, NULL);
    close(server->listener);
    unlink(server->address.sun_path);
}

static void read_index(const char *url, const struct http_options *options)
{
    struct http_reply reply;
    struct error error;
    struct intern names = {0};
    if (http_fetch(&(struct http_request){url}, options, &reply, NULL, &error))
        service_index_read(buffer_text(&reply.body), &names);
    for (uint32_t id = 0; id < intern_count(&names); id++)
        check_harmless(intern_text(&names, id), intern_size(&names, id), "a service's index");
    intern_free(&names);
    buffer_free(&reply.body);
}

static void read_catalog(const struct session_options *options, bool as_json)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    struct error error;
    struct pyroscope_catalog catalog = {0};
    const bool is_written = sources_list_pyroscope(options, &catalog, &error);
    if (is_written)
        catalog_report(&catalog, as_json, out);
    pyroscope_catalog_free(&catalog);
    fclose(out);
    if (is_written)
        check_output(text, size, as_json, "a catalog");
    free(text);
}

void exercise_replies(struct input input)
{
    const char *url = "http://user:p%41ss@localhost/debug/pprof/heap?key=secret";
    const char *header = "Cookie: id=token; other=1";
    const int wish = input.size ? input.bytes[0] : 0;
    struct server server;
    server_start(&server, input);
    struct session_options options = {
        .sources = {&url, 1},
        .symbolize = "remote",
        .http = {.headers = {&header, 1}, .unix_socket = server.address.sun_path, .unsaved = true}};
    if (wish == 'c' || wish == 'm')
        options.pyroscope = (struct pyroscope_options){.url = "http://localhost", .type = "cpu"};
    if (wish == 'i')
        read_index(url, &options.http);
    else if (wish == 'c')
        read_catalog(&options, input.dice % 2);
    else
        exercise_sources(&options, input.dice);
    server_stop(&server);
}
