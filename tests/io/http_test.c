/* Fetching: from a real Go service, and from loopback servers that misbehave. */
#include <arpa/inet.h>
#include <poll.h>
#include <stdio.h>
#include <unistd.h>

#include "ptui/base/text.h"
#include "ptui/io/http.h"
#include "support/server.h"
#include "support/terminal.h"

#define STACKS "main;work 7\n"
#define HEAD "HTTP/1.1 200 OK\r\nContent-Length: 1000\r\n\r\nmain;work 7\n"

static void say(const struct exchange *exchange, int status, const char *text)
{
    exchange_reply(exchange, status, "", text, strlen(text));
}

static void redirect(const struct exchange *exchange, const char *to)
{
    char header[256];
    snprintf(header, sizeof header, "Location: %s\r\n", to);
    exchange_reply(exchange, 302, header, "", 0);
}

/* Does what the path says. The context is where /away leads. */
static void behave(struct exchange *exchange)
{
    static const char endless[1 << 16];
    const char *path = exchange->target;
    if (text_is_one_of(path, "/drop /halt"))
        exchange_send(exchange, HEAD, strlen(HEAD));
    if (text_starts(path, "/stall") || text_equal(path, "/halt")) {
        exchange_stall(exchange);
    } else if (text_equal(path, "/endless")) {
        for (bool open = exchange_send(exchange, "HTTP/1.1 200 OK\r\n\r\n", 19); open;)
            open = exchange_send(exchange, endless, sizeof endless);
    } else if (text_equal(path, "/loop")) {
        redirect(exchange, "/loop");
    } else if (text_starts(path, "/moved")) {
        redirect(exchange, "/here");
    } else if (text_starts(path, "/away")) {
        redirect(exchange, exchange->context);
    } else if (text_equal(path, "/html")) {
        say(exchange, 200, "<!DOCTYPE html><html>Sign in</html>");
    } else if (text_starts(path, "/4")) {
        say(exchange, (int)strtol(path + 1, NULL, 10), exchange->head.bytes);
    } else if (text_starts(path, "/debug/pprof/symbol") && text_equal(exchange->method, "GET")) {
        say(exchange, 200, "num_symbols: 1\n");
    } else if (text_ends(path, "/pprof/heap")) {
        say(exchange, 200, "heap profile: 1: 64 [1: 64] @ heapprofile\n1: 64 [1: 64] @ 0x1001 0x2001\n");
    } else if (text_ends(path, "/pprof/symbol")) {
        say(exchange, 200, "num_symbols: 1\n0x1000 remote_leaf\n0x2000 remote_root\n");
    } else if (!text_equal(path, "/drop")) {
        say(exchange, 200, text_equal(path, "/garbage") ? "\x1f\x8b\x08 not gzip" : STACKS);
    }
}

static void assert_fails(const char *options, const char *address, const char *path, const char *cause)
{
    const struct outcome outcome = shell("ptui -top %s '%s%s'", options, address, path);
    assert_contains(outcome.err, cause);
    assert_lacks(outcome.err, "s3cret");
    assert_int_equal(outcome.status, 1);
}

TEST(each_profile_of_a_go_service_opens_as_its_kind)
{
    static const char *const kinds[][4] = {
        {"leak", "/debug/pprof/heap", "Type: inuse_space", "main.leak"},
        {"contend", "/debug/pprof/mutex", "mutex: time", "main.contend"},
        {"block", "/debug/pprof/block", "block: time", "main.block"},
        {"block", "/debug/pprof/goroutine", "Type: goroutine", "main.main"},
        {"burn", " --seconds=1", "Type: cpu", "main.burn"},
    };
    struct service service = {0};
    service_start(&service);
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        service_ask(&service, kinds[i][0]);
        assert_contains(output_of("ptui --notes %s%s 2>saved", service.address, kinds[i][1]), kinds[i][2]);
        assert_contains(output_of("ptui -top \"$(sed -n 's/^ptui: Saved as //p' saved)\""), kinds[i][3]);
    }
    service_ask(&service, "occupy");
    assert_fails("", service.address, "", "cpu profiling already in use");
    assert_fails("", service.address, "/debug/pprof/heep", "404 (not found), \"Unknown profile\"");
    service_stop(&service);
    assert_fails("", service.address, "/debug/pprof/heap", "refused");
}

TEST(a_bare_address_on_a_terminal_offers_what_the_service_lists)
{
    struct service service = {0};
    service_start(&service);
    service_ask(&service, "leak");
    char script[64];
    snprintf(script, sizeof script, "ptui %s", service.address);
    struct terminal *terminal = terminal_open(script, 80, 24);
    require(terminal_shows(terminal, "Which one?"));
    assert_contains(terminal_text(terminal), "what holds memory now");
    assert_lacks(terminal_text(terminal), "cmdline");
    terminal_type(terminal, "heap\n");
    require(terminal_shows(terminal, "main.leak") && terminal_shows(terminal, "Saved as"));
    terminal_type(terminal, "q");
    assert_int_equal(terminal_wait(terminal), 0);
    terminal_close(terminal);
    service_stop(&service);
}

TEST(a_capture_counts_down_and_can_be_cancelled)
{
    struct server *server = server_start(behave, NULL);
    char script[128];
    snprintf(script, sizeof script, "exec ptui --seconds=900 %s/stall?t=s3cret", server_address(server));
    struct terminal *terminal = terminal_open(script, 80, 24);
    require(terminal_shows(terminal, "recording, 8"));
    assert_lacks(terminal_text(terminal), "s3cret");
    terminal_type(terminal, "\x03");
    assert_int_equal(terminal_wait(terminal), 130);
    terminal_close(terminal);
    server_stop(server);
}

static void cancel(struct exchange *exchange)
{
    ((struct task *)exchange->context)->cancelled = true;
    exchange_stall(exchange);
}

TEST(a_task_cancels_a_fetch)
{
    struct task task = {0};
    struct server *server = server_start(cancel, &task);
    struct http_reply reply;
    struct error error;
    assert_false(http_fetch(&(struct http_request){server_address(server)}, &(struct http_options){0}, &reply,
                            &task, &error));
    assert_contains(error.message, "cancelled");
    buffer_free(&reply.body);
    server_stop(server);
}

TEST(servers_that_misbehave_get_a_clear_error_and_nothing_is_saved)
{
    static const char *const faults[][2] = {
        {"/drop", "dropped"},  {"/loop", "in a loop"},     {"/away", "other than an http or https"},
        {"/html", "web page"}, {"/endless", "not ended"},  {"/401", "valid credentials"},
        {"/403", "forbidden"}, {"/404", "check the path"},
    };
    char file[4096];
    snprintf(file, sizeof file, "file://%s/examples/gc/cpu.pb.gz", getenv("SCRATCH"));
    struct server *server = server_start(behave, file);
    const char *address = server_address(server);
    output_of("rm -rf captures");
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        assert_fails("", address, faults[i][0], faults[i][1]);
    assert_fails("--timeout=0.3", address, "/stall", "timed out");
    assert_fails("--timeout=0.3", address, "/halt", "timed out");
    assert_contains(shell("ptui -top %s", file).err, "only http://");
    output_of("test ! -e captures");
    server_stop(server);
}

TEST(credentials_stay_with_the_address_that_they_were_given_for)
{
    struct server *other = server_start(behave, NULL);
    char away[64], address[96];
    snprintf(away, sizeof away, "http://%s/here", server_address(other));
    struct server *server = server_start(behave, away);
    snprintf(address, sizeof address, "me:s3cret-word@%s", server_address(server));
    write_text("token", "X-Key: s3cret-key\r\n");
    output_of("rm -rf captures; ptui -top --header=@token '%s/moved'", address);
    const char *second = strstr(server_requests(server), "GET /here");
    require(second);
    assert_contains(second, "X-Key: s3cret-key\r\n");
    assert_contains(second, output_of("printf 'Basic %%s' $(printf me:s3cret-word | base64)"));

    assert_lacks(output_of("for report in -top --notes --json -raw; do ptui $report --header=@token "
                           "'%s/away?key=s3cret-query' 2>&1 || exit; done; ls captures",
                           address),
                 "s3cret");
    assert_contains(server_requests(other), "GET /here");
    assert_lacks(server_requests(other), "s3cret");
    assert_lacks(server_requests(other), "Authorization");
    assert_fails("--header=@token", address, "/401?key=s3cret-query", "X-Key: ***");
    assert_lacks(shell("ptui -top --header=s3cret %s", address).err, "s3cret");
    assert_lacks(shell("ptui -top http://me:s3cret/x@%s", server_address(server)).err, "s3cret");
    server_stop(server);
    server_stop(other);
}

TEST(a_capture_is_saved_privately_before_it_is_read)
{
    struct server *server = server_start(behave, NULL);
    const char *address = server_address(server);
    output_of("rm -rf captures; ptui -top %s/a && ptui -top %s/a", address, address);
    assert_string_equal(output_of("stat -c %%a captures captures/*; cat captures/*.002.txt"),
                        "700\n600\n600\n" STACKS);
    assert_fails("", address, "/garbage", "saved as");
    output_of("rm -r captures; ptui -top %s/a %s/b %s/c", address, address, address);
    assert_string_equal(output_of("ls -A captures | wc -l; ls -A captures/run-* | wc -l"), "1\n3\n");
    assert_contains(output_of("PPROF_TMPDIR= HOME=$PWD/home ptui -top %s/a 2>&1", address),
                    "/home/pprof/pprof.");
    write_text("plain", "");
    const char *out = output_of("PPROF_TMPDIR=plain HOME=plain TMPDIR=plain ptui -top %s/a 2>&1", address);
    assert_contains(out, "could not be saved");
    assert_contains(out, "work");
    server_stop(server);
}

TEST(the_defaults_are_pprofs)
{
    struct server *server = server_start(behave, NULL);
    const char *address = server_address(server);
    output_of("ptui -top %s && ptui -top -seconds 2 '%s/x?seconds=9&gc=1'", address, address);
    assert_contains(server_requests(server), "GET /debug/pprof/profile HTTP");
    assert_contains(server_requests(server), "GET /x?gc=1&seconds=2 HTTP");
    assert_contains(output_of("echo 'on_disk 1' >%s; ptui -top %s && rm %s", address, address, address),
                    "on_disk");
    assert_lacks(output_of("ptui -top --symbolize=local %s/pprof/heap", address), "remote_leaf");
    assert_lacks(server_requests(server), "POST");
    assert_contains(output_of("ptui -top %s/pprof/heap", address), "remote_leaf");
    assert_contains(server_requests(server), "0x1000+0x2000");
    server_stop(server);
}

TEST(a_proxy_and_a_unix_socket_are_used)
{
    struct server *proxy = server_start(behave, NULL), *server = server_start(behave, NULL);
    const char *through = server_address(proxy), *port = strchr(server_address(server), ':');
    /* libcurl itself takes names under localhost for the loopback address. */
    output_of("export HTTP_PROXY=%s; ptui -top 127.0.0.1%s/direct && ptui -top app.localhost%s/proxied && "
              "no_proxy=app.localhost ptui -top app.localhost%s/exempt",
              through, port, port, port);
    assert_contains(server_requests(proxy), "GET http://app.localhost:");
    assert_lacks(server_requests(server), "/proxied");
    assert_contains(server_requests(server), "/direct");
    assert_contains(server_requests(server), "/exempt");
    struct server *local = server_start_unix("socket", behave, NULL);
    assert_contains(output_of("ptui -top --unix_socket=socket localhost%s/a", port), "work");
    assert_contains(server_requests(local), "GET /a ");
    server_stop(local);
    assert_fails("--unix_socket=socket", server_address(server), "/a", "the socket socket cannot be reached");
    server_stop(server);
    server_stop(proxy);
}

/* Joins a CONNECT to the loopback port in the context, whatever it names. */
static void tunnel(struct exchange *exchange)
{
    static const char agreed[] = "HTTP/1.1 200 OK\r\n\r\n";
    const struct sockaddr_in address = {
        AF_INET, htons(*(const uint16_t *)exchange->context), {htonl(INADDR_LOOPBACK)}};
    struct pollfd ends[] = {{exchange->socket, POLLIN},
                            {socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), POLLIN}};
    bool is_open = ends[1].fd >= 0 &&
                   connect(ends[1].fd, (const struct sockaddr *)&address, sizeof address) == 0 &&
                   exchange_send(exchange, agreed, strlen(agreed));
    while (is_open && poll(ends, COUNT_OF(ends), -1) > 0) {
        char bytes[4096];
        const size_t from = ends[0].revents ? 0 : 1;
        const ssize_t size = read(ends[from].fd, bytes, sizeof bytes);
        is_open = size > 0 && send(ends[1 - from].fd, bytes, (size_t)size, MSG_NOSIGNAL) == size;
    }
    close(ends[1].fd);
}

static void assert_tunnels(const char *own, const char *port)
{
    uint16_t number = (uint16_t)strtol(port + 1, NULL, 10);
    struct server *proxy = server_start(tunnel, &number);
    assert_contains(output_of("https_proxy=%s ptui -top %s --header='X-Key: s3cret' "
                              "https+insecure://app.localhost%s/debug/pprof/goroutine",
                              server_address(proxy), own, port),
                    "main.main");
    assert_contains(server_requests(proxy), "CONNECT app.localhost:");
    assert_lacks(server_requests(proxy), "s3cret");
    server_stop(proxy);
}

TEST(certificates_are_verified_both_ways)
{
    need_program("openssl");
    output_of("for name in server client; do openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 "
              "-nodes -subj /CN=$name -addext subjectAltName=IP:127.0.0.1 -keyout $name.key -out $name.pem "
              "|| exit; done");
    struct service service = {.certificates = {"server.pem", "server.key", "client.pem"}};
    service_start(&service);
    const char *own = "--tls_cert=client.pem --tls_key=client.key", *port = strchr(service.address, ':');
    char url[96];
    snprintf(url, sizeof url, "https://%s/debug/pprof/goroutine", service.address);
    assert_contains(output_of("ptui -top --tls_ca=server.pem %s %s", own, url), "main.main");
    assert_contains(output_of("ptui -top %s https+insecure%s", own, strchr(url, ':')), "main.main");
    assert_tunnels(own, port);
    assert_fails(own, url, "", "cannot be trusted");
    assert_fails("--tls_ca=client.pem", url, "", "cannot be trusted");
    assert_fails("--tls_ca=server.pem", "https://localhost", port, "cannot be trusted");
    assert_fails("--tls_ca=server.pem", url, "", "--tls_cert");
    assert_fails("--tls_ca=absent", url, "", "cannot be read");
    assert_int_equal(shell("ptui -top --tls_cert=client.pem %s", url).status, 2);
    service_stop(&service);
}

TEST(a_server_that_names_only_by_post_is_asked_so_at_gos_path_too)
{
    struct server *server = server_start(behave, NULL);
    assert_contains(output_of("ptui -top %s/debug/pprof/heap", server_address(server)), "remote_leaf");
    server_stop(server);
}

/* Redirects all but the profile, which has no names, to the Go service at the context. */
static void front_for_go(struct exchange *exchange)
{
    struct buffer text = {0};
    if (text_starts(exchange->target, "/debug/pprof/symbol")) {
        buffer_format(&text, "Location: http://%s%s\r\n", (const char *)exchange->context, exchange->target);
        exchange_reply(exchange, 307, text.bytes, "", 0);
    } else {
        read_whole("nameless", &text);
        say(exchange, 200, buffer_text(&text));
    }
    buffer_free(&text);
}

TEST(go_is_asked_for_names_by_get_in_batches)
{
    struct service service = {0};
    service_start(&service);
    output_of("ptui --raw %s/debug/pprof/goroutine | awk '$4 == \"runtime.main\" { print $2 }' >address && "
              "{ echo 'heap profile: 1: 64 [1: 64] @ heapprofile'; for i in $(seq 1000 1999); do "
              "echo \"1: 1 [1: 1] @ 0x$i\"; done; echo \"1: 64 [1: 64] @ $(head -n 1 address)\"; } >nameless",
              service.address);
    struct server *front = server_start(front_for_go, service.address);
    static const char *const queries[] = {"", "?token=1"};
    for (size_t i = 0; i < COUNT_OF(queries); i++)
        assert_contains(output_of("ptui -top '%s/debug/pprof/heap%s'", server_address(front), queries[i]),
                        "runtime.main");
    assert_lacks(server_requests(front), "POST");
    server_stop(front);
    service_stop(&service);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_profile_of_a_go_service_opens_as_its_kind),
        cmocka_unit_test(a_bare_address_on_a_terminal_offers_what_the_service_lists),
        cmocka_unit_test(a_capture_counts_down_and_can_be_cancelled),
        cmocka_unit_test(a_task_cancels_a_fetch),
        cmocka_unit_test(servers_that_misbehave_get_a_clear_error_and_nothing_is_saved),
        cmocka_unit_test(credentials_stay_with_the_address_that_they_were_given_for),
        cmocka_unit_test(a_capture_is_saved_privately_before_it_is_read),
        cmocka_unit_test(the_defaults_are_pprofs),
        cmocka_unit_test(a_proxy_and_a_unix_socket_are_used),
        cmocka_unit_test(certificates_are_verified_both_ways),
        cmocka_unit_test(a_server_that_names_only_by_post_is_asked_so_at_gos_path_too),
        cmocka_unit_test(go_is_asked_for_names_by_get_in_batches),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
