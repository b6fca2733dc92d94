#include <arpa/inet.h>
#include <strings.h>

#include "config.h"
#include "http_transfer.h"
#include "ptui/base/text.h"

enum { MAX_REDIRECTS = 10, MAX_ERROR_BODY = 64 << 10, POLL_MILLISECONDS = 50, LONGEST_WAIT = 1 << 20 };

static bool part_is(struct url_part part, const char *text)
{
    return (size_t)part.length == strlen(text) && strncasecmp(part.start, text, strlen(text)) == 0;
}

/* Adds the scheme, the host and the port, in a form that can be compared. */
static void add_origin(struct buffer *out, const char *text)
{
    const struct url url = url_split(text);
    buffer_format(out, "%.*s://%.*s", url.scheme.length, url.scheme.start, url.host.length, url.host.start);
    if (!url.has_port)
        buffer_add(out, part_is(url.scheme, "https") ? ":443" : ":80");
}

static bool have_same_origin(const char *a, const char *b)
{
    struct buffer first = {0}, second = {0};
    add_origin(&first, a);
    add_origin(&second, b);
    const bool same = strcasecmp(first.bytes, second.bytes) == 0;
    buffer_free(&first);
    buffer_free(&second);
    return same;
}

static bool is_loopback(struct url url)
{
    char host[64];
    snprintf(host, sizeof host, "%.*s", url.host.length, url.host.start);
    char *port = url.has_port ? strrchr(host, ':') : NULL;
    if (port)
        *port = '\0';
    uint8_t address[4];
    return strcasecmp(host, "localhost") == 0 || text_equal(host, "[::1]") ||
           (inet_pton(AF_INET, host, address) == 1 && address[0] == 127);
}

/* As in Go, and unlike in curl, HTTP_PROXY counts and this machine is reached directly. "" is no proxy. */
static const char *choose_proxy(const struct transfer *transfer)
{
    static const char *const names[][4] = {{"http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY"},
                                           {"https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"}};
    const struct url url = url_split(transfer->url.bytes);
    for (size_t i = 0; !transfer->options->unix_socket && !is_loopback(url) && i < COUNT_OF(*names); i++) {
        const char *proxy = getenv(names[part_is(url.scheme, "https")][i]);
        if (proxy && *proxy)
            return proxy;
    }
    return "";
}

struct receiver {
    struct transfer *transfer;
    CURL *handle;
};

static size_t receive(const char *bytes, size_t size, size_t count, void *context)
{
    const struct receiver *receiver = context;
    struct transfer *transfer = receiver->transfer;
    struct buffer *body = &transfer->reply->body;
    long status = 0;
    transfer->curl->easy_getinfo(receiver->handle, CURLINFO_RESPONSE_CODE, &status);
    transfer->is_too_long = body->length > (status == 200 ? transfer_max_size(transfer) : MAX_ERROR_BODY);
    if (transfer->is_too_long)
        return 0;
    buffer_add_bytes(body, bytes, size * count);
    if (transfer->task)
        transfer->task->bytes_read += size * count;
    return size * count;
}

static struct curl_slist *list_headers(const struct transfer *transfer)
{
    const struct libcurl *curl = transfer->curl;
    struct curl_slist *list = curl->slist_append(NULL, "Expect:");
    struct buffer line = {0};
    for (const char *rest = transfer->headers.bytes;
         !transfer->has_left && text_next_item(&rest, '\n', &line);)
        list = curl->slist_append(list, line.bytes);
    if (transfer->request->protocol_header)
        list = curl->slist_append(list, transfer->request->protocol_header);
    if (transfer->is_post) {
        buffer_cut(&line, 0);
        buffer_format(&line, "Content-Type: %s", transfer->request->content_type);
        list = curl->slist_append(list, line.bytes);
    }
    buffer_free(&line);
    return list;
}

static void configure(struct transfer *transfer, CURL *handle)
{
    __typeof__(curl_easy_setopt) *const set = transfer->curl->easy_setopt;
    const struct http_options *options = transfer->options;
    const char *proxy = choose_proxy(transfer);
    const int64_t left = transfer->deadline - task_clock();
    transfer->is_proxied = *proxy;
    set(handle, CURLOPT_URL, transfer->url.bytes);
    set(handle, CURLOPT_PROXY, proxy);
    set(handle, CURLOPT_NOSIGNAL, 1L);
    set(handle, CURLOPT_USERAGENT, PACKAGE_NAME "/" PACKAGE_VERSION);
    set(handle, CURLOPT_ERRORBUFFER, transfer->detail);
    set(handle, CURLOPT_TIMEOUT_MS, (long)(left > 0 ? left : 1));
    set(handle, CURLOPT_CONNECTTIMEOUT, (long)HTTP_CONNECT_SECONDS);
    set(handle, CURLOPT_UNIX_SOCKET_PATH, options->unix_socket);
    if (options->tls_ca) {
        set(handle, CURLOPT_CAINFO, options->tls_ca);
        set(handle, CURLOPT_CAPATH, (const char *)NULL);
    }
    if (!transfer->has_left) {
        set(handle, CURLOPT_SSLCERT, options->tls_cert);
        set(handle, CURLOPT_SSLKEY, options->tls_key);
        set(handle, CURLOPT_KEYPASSWD, ""); /* or OpenSSL would prompt, from any thread */
        set(handle, CURLOPT_SSL_VERIFYPEER, transfer->is_insecure ? 0L : 1L);
        set(handle, CURLOPT_SSL_VERIFYHOST, transfer->is_insecure ? 0L : 2L);
    }
    if (transfer->is_post) {
        set(handle, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)transfer->request->body_size);
        set(handle, CURLOPT_POSTFIELDS, transfer->request->body ? transfer->request->body : "");
    }
}

/* curl_easy_perform would notice a cancellation only once a second. */
static CURLcode perform(const struct transfer *transfer, CURL *handle)
{
    const struct libcurl *curl = transfer->curl;
    CURLM *multi = curl->multi_init();
    if (!multi)
        return CURLE_FAILED_INIT;
    curl->multi_add_handle(multi, handle);
    int running = 1;
    while (!task_cancelled(transfer->task) && curl->multi_perform(multi, &running) == CURLM_OK && running)
        curl->multi_poll(multi, NULL, 0, POLL_MILLISECONDS, NULL);
    const CURLMsg *message = curl->multi_info_read(multi, &running);
    const CURLcode code = message ? message->data.result : CURLE_ABORTED_BY_CALLBACK;
    curl->multi_remove_handle(multi, handle);
    curl->multi_cleanup(multi);
    return code;
}

static void take_outcome(struct transfer *transfer, CURL *handle)
{
    __typeof__(curl_easy_getinfo) *const get = transfer->curl->easy_getinfo;
    char *type = NULL, *location = NULL;
    long sent = 0;
    get(handle, CURLINFO_RESPONSE_CODE, &transfer->reply->status);
    get(handle, CURLINFO_OS_ERRNO, &transfer->system_error);
    get(handle, CURLINFO_HTTP_CONNECTCODE, &transfer->tunnel_status);
    get(handle, CURLINFO_REQUEST_SIZE, &sent);
    get(handle, CURLINFO_CONTENT_TYPE, &type);
    get(handle, CURLINFO_REDIRECT_URL, &location);
    transfer->has_connected = sent > 0;
    const char *body = buffer_text(&transfer->reply->body);
    body += strspn(body, " \t\r\n");
    transfer->reply->is_html = strncasecmp(body, "<!doctype html", 14) == 0 ||
                               strncasecmp(body, "<html", 5) == 0 ||
                               (*body == '<' && type && strcasestr(type, "html"));
    buffer_cut(&transfer->location, 0);
    buffer_add(&transfer->location, location ? location : "");
}

static bool request_once(struct transfer *transfer, struct error *error)
{
    const struct libcurl *curl = transfer->curl;
    struct receiver receiver = {transfer, curl->easy_init()};
    if (!receiver.handle)
        memory_exhausted();
    buffer_cut(&transfer->reply->body, 0);
    transfer->is_too_long = false;
    struct curl_slist *headers = list_headers(transfer);
    configure(transfer, receiver.handle);
    curl->easy_setopt(receiver.handle, CURLOPT_HTTPHEADER, headers);
    curl->easy_setopt(receiver.handle, CURLOPT_WRITEFUNCTION, receive);
    curl->easy_setopt(receiver.handle, CURLOPT_WRITEDATA, &receiver);
    const CURLcode code = perform(transfer, receiver.handle);
    take_outcome(transfer, receiver.handle);
    curl->easy_cleanup(receiver.handle);
    curl->slist_free_all(headers);
    if (code == CURLE_OK || (transfer->is_too_long && transfer->reply->status != 200))
        return true;
    transfer->reply->status = 0;
    return transfer_explain_code(transfer, code, error);
}

/* libcurl would pass headers of the user's own naming on to any host, so redirects are followed here. */
static bool follow(struct transfer *transfer, struct error *error)
{
    const struct url to = url_split(transfer->location.bytes), first = url_split(transfer->first.bytes);
    if (!to.is_sound || (!part_is(to.scheme, "http") && !part_is(to.scheme, "https")))
        return error_set(error, "redirects to something other than an http or https address, which ptui does "
                                "not follow: check the URL");
    transfer->has_left |= !have_same_origin(transfer->first.bytes, transfer->location.bytes);
    if (transfer->has_left && transfer->options->unix_socket)
        return error_set(error, "redirects away from the Unix socket: give the address that it leads to");
    const int user = transfer->has_left ? 0 : first.user.length;
    buffer_cut(&transfer->url, 0);
    buffer_format(&transfer->url, "%.*s://%.*s%s%s", to.scheme.length, to.scheme.start, user,
                  first.user.start, user ? "@" : "", to.host.start);
    /* Browsers turn a POST into a GET on 301 and 302 too, which for a call loses the question. */
    transfer->is_post &= transfer->reply->status != 303;
    return true;
}

static bool begin(struct transfer *transfer, struct error *error)
{
    const struct http_options *options = transfer->options;
    const struct url url = url_split(transfer->request->url);
    transfer->is_insecure = part_is(url.scheme, "https+insecure");
    const bool is_tls = transfer->is_insecure || part_is(url.scheme, "https") ||
                        (!url.scheme.length && (options->tls_cert || options->tls_ca));
    if (url.scheme.length && !is_tls && !part_is(url.scheme, "http"))
        return error_usage(error, "is not a file, and ptui fetches only http://, https:// and "
                                  "https+insecure:// (for a Unix socket, see --unix_socket)");
    if (!url.is_sound || (!url.scheme.length && !url.has_port))
        return error_usage(error, "is malformed: write http://HOST:PORT/PATH, and in a password write "
                                  "/ ? # as %%2F %%3F %%23");
    if (!options->tls_cert != !options->tls_key)
        return error_usage(error, "give both --tls_cert and --tls_key, or neither");
    if (!transfer->curl)
        return error_set(error, "cannot be fetched without libcurl: install it (libcurl4 on Debian)");
    buffer_format(&transfer->first, "%s://%.*s%s%s%s", is_tls ? "https" : "http", url.user.length,
                  url.user.start, url.user.length ? "@" : "", *url.host.start == ':' ? "localhost" : "",
                  url.host.start);
    buffer_add(&transfer->url, transfer->first.bytes);

    const double seconds = (double)transfer->request->seconds;
    if (options->timeout > 0)
        transfer->allowed = options->timeout + (seconds > 0 ? 5 : 0);
    else
        transfer->allowed = (seconds > 0 ? 1.5 * seconds : 60) + 5;
    transfer->allowed = transfer->allowed < LONGEST_WAIT ? transfer->allowed : LONGEST_WAIT;
    transfer->deadline = task_clock() + (int64_t)(transfer->allowed * 1000);
    return transfer_collect_headers(transfer, error);
}

static bool run(struct transfer *transfer, struct error *error)
{
    for (int redirects = 0; request_once(transfer, error); redirects++) {
        if (transfer->reply->status == 200)
            return true;
        transfer_blot_secrets(transfer, &transfer->reply->body);
        if (!transfer->location.length)
            return transfer_explain_status(transfer, error);
        if (redirects == MAX_REDIRECTS)
            return error_set(error,
                             "redirects in a loop (ptui gave up after %d): check the URL, and whether it "
                             "needs a login, which --header can carry",
                             MAX_REDIRECTS);
        if (!follow(transfer, error))
            return false;
    }
    return false;
}

bool http_fetch(const struct http_request *request, const struct http_options *options,
                struct http_reply *reply, struct task *task, struct error *error)
{
    *reply = (struct http_reply){0};
    struct transfer transfer = {libcurl_load(), request, options,
                                reply,          task,    .is_post = request->content_type != NULL};
    const bool ok = begin(&transfer, error) && run(&transfer, error);
    reply->is_from_elsewhere = transfer.has_left;
    buffer_free(&transfer.headers);
    buffer_free(&transfer.first);
    buffer_free(&transfer.url);
    buffer_free(&transfer.location);
    return ok;
}
