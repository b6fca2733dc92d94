/* Servers on 127.0.0.1, at ports that the system picks. Starting one clears the proxy variables and points
 * PPROF_TMPDIR at captures/ in the scratch directory. */
#ifndef PTUI_TESTS_SUPPORT_SERVER_H
#define PTUI_TESTS_SUPPORT_SERVER_H

#include <sys/types.h>

#include "shell.h"

struct exchange {
    int socket;
    char method[16], target[2048];
    struct buffer head, body; /* `head` is the request line and the headers */
    void *context;
};

/* Runs on a thread for each connection, which is closed afterwards. It must not use cmocka's assertions. */
typedef void server_handler(struct exchange *exchange);

struct server *server_start(server_handler *handler, void *context);
struct server *server_start_unix(const char *path, server_handler *handler, void *context);

/* Returns "127.0.0.1:PORT". */
const char *server_address(const struct server *server);
int server_port(const struct server *server);

/* Returns the heads and bodies of all requests so far, valid until the next call. */
const char *server_requests(struct server *server);

/* Waits for the handlers to return. */
void server_stop(struct server *server);

/* Sends raw bytes. False once the client has gone. */
bool exchange_send(const struct exchange *exchange, const void *bytes, size_t size);

/* Sends a whole reply. Each of `headers` ends in \r\n. */
void exchange_reply(const struct exchange *exchange, int status, const char *headers, const void *body,
                    size_t size);

/* Waits until the client has gone. */
void exchange_stall(const struct exchange *exchange);

/* tests/programs/service.go, a real net/http/pprof server. It ends with the test, at the latest. */
struct service {
    pid_t process;
    int input;
    char address[32];            /* "127.0.0.1:PORT" */
    const char *certificates[3]; /* for TLS: the files of its own, of its key, and of its clients' */
};

/* Skips the test without Go. */
void service_start(struct service *service);

/* Has it "burn", "contend", "block" or "leak", in the function of that name, or "occupy", "fail" or
 * "restart"; and waits for the answer. */
void service_ask(const struct service *service, const char *what);

void service_stop(struct service *service);

#endif
