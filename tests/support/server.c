#include "server.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include "ptui/base/vec.h"
#include "ptui/io/http.h"

struct server {
    int socket;
    char address[32];
    server_handler *handler;
    void *context;
    pthread_t acceptor;
    VEC(struct connection *) connections;
    pthread_mutex_t lock; /* of `requests` */
    struct buffer requests, copy;
};

struct connection {
    struct server *server;
    struct exchange exchange;
    pthread_t thread;
};

static void confine_environment(void)
{
    static const char *const names[] = {"http_proxy", "HTTP_PROXY", "https_proxy", "HTTPS_PROXY",
                                        "all_proxy",  "ALL_PROXY",  "no_proxy",    "NO_PROXY"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        unsetenv(names[i]);
    char path[4096];
    snprintf(path, sizeof path, "%s/captures", getenv("SCRATCH"));
    setenv("PPROF_TMPDIR", path, 1);
}

static bool read_request(struct exchange *exchange)
{
    char piece[4096];
    const char *end = NULL;
    while (!(end = strstr(buffer_text(&exchange->head), "\r\n\r\n"))) {
        const ssize_t got = read(exchange->socket, piece, sizeof piece);
        if (got <= 0)
            return false;
        buffer_add_bytes(&exchange->head, piece, (size_t)got);
    }
    const size_t head_size = (size_t)(end - exchange->head.bytes) + 4;
    buffer_add_bytes(&exchange->body, end + 4, exchange->head.length - head_size);
    buffer_cut(&exchange->head, head_size);
    const char *length = strcasestr(exchange->head.bytes, "\nContent-Length:");
    for (const size_t size = length ? strtoul(length + 16, NULL, 10) : 0; exchange->body.length < size;) {
        const ssize_t got = read(exchange->socket, piece, sizeof piece);
        if (got <= 0)
            return false;
        buffer_add_bytes(&exchange->body, piece, (size_t)got);
    }
    return sscanf(exchange->head.bytes, "%15s %2047s", exchange->method, exchange->target) == 2;
}

static void *serve(void *argument)
{
    struct connection *connection = argument;
    struct server *server = connection->server;
    struct exchange *exchange = &connection->exchange;
    if (read_request(exchange)) {
        pthread_mutex_lock(&server->lock);
        buffer_format(&server->requests, "%s%s\n", exchange->head.bytes, buffer_text(&exchange->body));
        pthread_mutex_unlock(&server->lock);
        server->handler(exchange);
    }
    close(exchange->socket);
    buffer_free(&exchange->head);
    buffer_free(&exchange->body);
    return NULL;
}

static void *accept_all(void *argument)
{
    struct server *server = argument;
    for (int accepted; (accepted = accept4(server->socket, NULL, NULL, SOCK_CLOEXEC)) >= 0;) {
        struct connection *connection = memory_zeroed(1, sizeof *connection);
        *connection = (struct connection){server, {accepted, .context = server->context}};
        if (pthread_create(&connection->thread, NULL, serve, connection) != 0)
            abort();
        vec_push(&server->connections, connection);
    }
    return NULL;
}

static struct server *listen_at(const struct sockaddr *address, socklen_t size, server_handler *handler,
                                void *context)
{
    confine_environment();
    const int listener = socket(address->sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    require(listener >= 0 && bind(listener, address, size) == 0 && listen(listener, SOMAXCONN) == 0);
    struct server *server = memory_zeroed(1, sizeof *server);
    *server = (struct server){listener, .handler = handler, .context = context};
    pthread_mutex_init(&server->lock, NULL);
    require(pthread_create(&server->acceptor, NULL, accept_all, server) == 0);
    return server;
}

struct server *server_start(server_handler *handler, void *context)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    struct server *server = listen_at((struct sockaddr *)&address, size, handler, context);
    require(getsockname(server->socket, (struct sockaddr *)&address, &size) == 0);
    snprintf(server->address, sizeof server->address, "127.0.0.1:%d", ntohs(address.sin_port));
    return server;
}

struct server *server_start_unix(const char *path, server_handler *handler, void *context)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s", path);
    return listen_at((struct sockaddr *)&address, sizeof address, handler, context);
}

const char *server_address(const struct server *server)
{
    return server->address;
}

int server_port(const struct server *server)
{
    return (int)strtol(strchr(server_address(server), ':') + 1, NULL, 10);
}

const char *server_requests(struct server *server)
{
    buffer_cut(&server->copy, 0);
    pthread_mutex_lock(&server->lock);
    buffer_add(&server->copy, buffer_text(&server->requests));
    pthread_mutex_unlock(&server->lock);
    return buffer_text(&server->copy);
}

void server_stop(struct server *server)
{
    shutdown(server->socket, SHUT_RDWR);
    pthread_join(server->acceptor, NULL);
    close(server->socket);
    for (size_t i = 0; i < server->connections.count; i++) {
        pthread_join(server->connections.items[i]->thread, NULL);
        free(server->connections.items[i]);
    }
    vec_free(&server->connections);
    pthread_mutex_destroy(&server->lock);
    buffer_free(&server->requests);
    buffer_free(&server->copy);
    free(server);
}

bool exchange_send(const struct exchange *exchange, const void *bytes, size_t size)
{
    return send(exchange->socket, bytes, size, MSG_NOSIGNAL) == (ssize_t)size;
}

void exchange_reply(const struct exchange *exchange, int status, const char *headers, const void *body,
                    size_t size)
{
    struct buffer reply = {0};
    buffer_format(&reply, "HTTP/1.1 %d Status\r\nConnection: close\r\nContent-Length: %zu\r\n%s\r\n", status,
                  size, headers);
    if (size)
        buffer_add_bytes(&reply, body, size);
    exchange_send(exchange, reply.bytes, reply.length);
    buffer_free(&reply);
}

void exchange_stall(const struct exchange *exchange)
{
    for (char byte; read(exchange->socket, &byte, 1) > 0;)
        continue;
}

void service_start(struct service *service)
{
    need_program("go");
    confine_environment();
    output_of("cd \"$SCRATCH\" && { [ -x service ] || { cp \"$PTUI_SOURCE/tests/programs/service.go\" . && "
              "CGO_ENABLED=0 go build -o service service.go; }; }");
    snprintf(service->address, sizeof service->address, "127.0.0.1:0");
    char program[4096];
    snprintf(program, sizeof program, "%s/service", getenv("SCRATCH"));
    int input[2] = {-1, -1}, output[2] = {-1, -1};
    require(pipe2(input, O_CLOEXEC) == 0 && pipe2(output, O_CLOEXEC) == 0);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input[0], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output[1], STDOUT_FILENO);
    char *arguments[COUNT_OF(service->certificates) + 3] = {program, service->address};
    memcpy(arguments + 2, service->certificates, sizeof service->certificates);
    require(posix_spawn(&service->process, program, &actions, NULL, arguments, environ) == 0);
    posix_spawn_file_actions_destroy(&actions);
    close(input[0]);
    close(output[1]);
    service->input = input[1];
    const ssize_t got = read(output[0], service->address, sizeof service->address);
    close(output[0]);
    require(got > 1);
    service->address[got - 1] = '\0';
}

void service_ask(const struct service *service, const char *what)
{
    char url[128];
    snprintf(url, sizeof url, "http://%s/%s", service->address, what);
    struct http_reply reply;
    struct error error;
    const bool ok = http_fetch(&(struct http_request){url}, &(struct http_options){0}, &reply, NULL, &error);
    buffer_free(&reply.body);
    if (!ok)
        fail_because(__FILE__, __LINE__, "the service failed", what, error.message);
}

void service_stop(struct service *service)
{
    kill(service->process, SIGKILL);
    waitpid(service->process, NULL, 0);
    close(service->input);
}
