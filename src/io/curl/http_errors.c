/* Why a fetch failed, in the user's words. */
#include <errno.h>

#include "http_transfer.h"
#include "ptui/base/text.h"
#include "ptui/base/units.h"
#include "ptui/io/foreign.h"

enum { MAX_QUOTE = 300 };

static bool explain_connection(const struct transfer *transfer, struct error *error)
{
    const char *cause = transfer->system_error ? strerror((int)transfer->system_error) : "no connection";
    if (transfer->options->unix_socket)
        return error_set(error,
                         "the socket %s cannot be reached: check that the service listens there, and "
                         "that you may write to it",
                         transfer->options->unix_socket);
    if (transfer->is_proxied)
        return error_set(error,
                         "cannot be reached (%s), and a proxy is set: check http_proxy and https_proxy, or "
                         "name the host in no_proxy",
                         cause);
    if (transfer->system_error == ECONNREFUSED)
        return error_set(error, "the connection was refused: check that the service is running, and serves "
                                "net/http/pprof on this port");
    return error_set(error, "cannot be reached (%s): check the address and the network", cause);
}

static bool explain_timeout(const struct transfer *transfer, struct error *error)
{
    if (!transfer->has_connected)
        return error_set(error, "timed out while connecting: check the address, and any firewall or VPN");
    return error_set(error, "timed out after %g s, %s: if the service is only slow, raise --timeout",
                     transfer->allowed,
                     transfer->reply->body.length ? "part of the way through the reply" : "with no reply");
}

/* Returns what to say around libcurl's own account. */
static const char *remedy_for(CURLcode code, const char **what)
{
    switch (code) {
    case CURLE_PEER_FAILED_VERIFICATION:
        *what = "the server's certificate cannot be trusted";
        return "name its authority with --tls_ca=FILE, or skip the check with https+insecure://";
    case CURLE_SSL_CACERT_BADFILE:
        *what = "the trusted certificates cannot be read";
        return "give --tls_ca a PEM file";
    case CURLE_SSL_CERTPROBLEM:
        *what = "your certificate cannot be used";
        return "give --tls_cert and --tls_key PEM files that belong together, with no passphrase";
    case CURLE_SSL_CONNECT_ERROR:
        *what = "no TLS connection could be made";
        return "try http://, or --tls_cert and --tls_key if the server wants a certificate";
    case CURLE_COULDNT_RESOLVE_HOST:
        *what = "there is no such file, and the host is unknown";
        return "check the spelling";
    case CURLE_UNSUPPORTED_PROTOCOL:
    case CURLE_WEIRD_SERVER_REPLY:
        *what = "the reply is not HTTP";
        return "check the port";
    case CURLE_URL_MALFORMAT:
        *what = "is malformed";
        return "write http://HOST:PORT/PATH, with %20 for a space";
    default:
        *what = "the connection was dropped before the reply was whole";
        return "try again, and check that the service is still running";
    }
}

bool transfer_explain_code(const struct transfer *transfer, CURLcode code, struct error *error)
{
    if (task_cancelled(transfer->task))
        return error_set(error, "fetching was cancelled");
    if (transfer->is_too_long)
        return error_set(error,
                         "sent over %s and had not ended: check the URL; if the profile is that large, "
                         "raise the limit with --max_size",
                         unit_for_people((int64_t)transfer_max_size(transfer), unit_parse("bytes")).text);
    if (transfer->tunnel_status >= 300)
        return error_set(error, "the proxy answered %ld: check https_proxy, or name the host in no_proxy",
                         transfer->tunnel_status);
    /* libcurl's account of a bad proxy would quote its password. */
    if (code == CURLE_COULDNT_CONNECT || code == CURLE_COULDNT_RESOLVE_PROXY ||
        strstr(transfer->detail, "Unsupported proxy"))
        return explain_connection(transfer, error);
    if (code == CURLE_OPERATION_TIMEDOUT)
        return explain_timeout(transfer, error);
    const bool wants_certificate =
        strstr(transfer->detail, "alert") && strstr(transfer->detail, "certificate");
    const char *what = NULL, *remedy = remedy_for(code, &what);
    if (wants_certificate) {
        what = "the server wants a certificate from you that it trusts";
        remedy = "give one with --tls_cert and --tls_key";
    }
    struct buffer detail = {0};
    buffer_add(&detail, *transfer->detail ? transfer->detail : transfer->curl->easy_strerror(code));
    transfer_blot_secrets(transfer, &detail);
    error_format(error, false, "%s (%s): %s", what, detail.bytes, remedy);
    buffer_free(&detail);
    return false;
}

static void add_quote(struct buffer *out, const struct http_reply *reply)
{
    const char *text = buffer_text(&reply->body);
    size_t length = foreign_text_length((const uint8_t *)text, reply->body.length);
    if (reply->is_html || length < reply->body.length)
        return;
    length = length < MAX_QUOTE ? length : MAX_QUOTE;
    while (length && (unsigned char)text[length - 1] <= ' ')
        length--;
    for (size_t i = 0; i < length; i++)
        buffer_format(out, "%s%c%s", i ? "" : ", \"", (unsigned char)text[i] < ' ' ? ' ' : text[i],
                      i + 1 < length ? "" : "\"");
}

static const char *remedy_for_status(const struct transfer *transfer)
{
    const long status = transfer->reply->status;
    const char *body = buffer_text(&transfer->reply->body);
    if (strstr(body, "already in use"))
        return "a Go program records one CPU profile at a time, so try again when the other has ended";
    if (strstr(body, "WriteTimeout"))
        return "ask for fewer --seconds";
    if (strstr(body, "HTTP request to an HTTPS") || strstr(body, "sent to HTTPS port"))
        return "start the URL with https://";
    if ((status == 401 || status == 403) && transfer->has_left)
        return "it redirected to another address, where ptui sends no credentials, so name that one yourself";
    switch (status) {
    case 401:
        return "give valid credentials, with --header='Authorization: Bearer TOKEN' or USER:PASSWORD@ in the "
               "URL";
    case 403:
        return "check that your credentials (--header) and your address are allowed to profile it";
    case 404:
        return "check the path; a Go service that imports net/http/pprof has its profiles under "
               "/debug/pprof/";
    case 407:
        return "put USER:PASSWORD@ in the proxy's address, in http_proxy";
    default:
        return status >= 500 || status == 429 ? "try again, or look in the service's log" : "check the URL";
    }
}

bool transfer_explain_status(const struct transfer *transfer, struct error *error)
{
    const long status = transfer->reply->status;
    struct buffer quote = {0};
    add_quote(&quote, transfer->reply);
    error_format(error, false, "the server answered %ld%s%s: %s", status,
                 status == 401   ? " (not authorised)"
                 : status == 403 ? " (forbidden)"
                 : status == 404 ? " (not found)"
                                 : "",
                 buffer_text(&quote), remedy_for_status(transfer));
    buffer_free(&quote);
    return false;
}
