/* slowserver FILE COUNT COMMAND...: serves FILE, a second after each request, to COMMAND, which finds
 * COUNT URLs for it in the environment variable URLS. */
#include <arpa/inet.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "ptui/base/buffer.h"

static _Noreturn void serve(int listener, int file, off_t size)
{
    signal(SIGCHLD, SIG_IGN);
    for (int client; (client = accept(listener, NULL, NULL)) >= 0; close(client)) {
        char request[4096];
        if (fork() != 0)
            continue;
        if (read(client, request, sizeof request) > 0) {
            sleep(1);
            dprintf(client, "HTTP/1.1 200 OK\r\nContent-Length: %lld\r\n\r\n", (long long)size);
            for (off_t sent = 0; sent < size && sendfile(client, file, &sent, (size_t)(size - sent)) > 0;)
                continue;
        }
        _exit(0);
    }
    _exit(1);
}

int main(int count, char **arguments)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t length = sizeof address;
    struct stat status;
    FILE *file = count > 3 ? fopen(arguments[1], "rb") : NULL;
    const int listener = socket(AF_INET, SOCK_STREAM, 0);
    if (!file || fstat(fileno(file), &status) != 0 || listener < 0 ||
        bind(listener, (struct sockaddr *)&address, length) != 0 || listen(listener, SOMAXCONN) != 0 ||
        getsockname(listener, (struct sockaddr *)&address, &length) != 0) {
        perror("slowserver FILE COUNT COMMAND...");
        exit(1);
    }
    struct buffer urls = {0};
    for (long i = strtol(arguments[2], NULL, 10); i > 0; i--)
        buffer_format(&urls, "http://127.0.0.1:%d/%ld ", ntohs(address.sin_port), i);
    setenv("URLS", buffer_text(&urls), 1);
    buffer_free(&urls);
    const pid_t server = fork();
    if (server == 0)
        serve(listener, fileno(file), status.st_size);
    const pid_t command = server > 0 ? fork() : -1;
    if (command == 0) {
        execvp(arguments[3], arguments + 3);
        _exit(127);
    }
    int outcome = 1;
    if (command > 0)
        waitpid(command, &outcome, 0);
    if (server > 0)
        kill(server, SIGTERM);
    fclose(file);
    return outcome != 0;
}
