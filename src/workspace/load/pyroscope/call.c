/* The Connect protocol's unary calls: a POST of one protobuf message, with errors in JSON. */
#include "parts.h"
#include "ptui/base/extras.h"
#include "ptui/base/text.h"
#include "ptui/formats/json/common/input.h"
#include "ptui/io/url.h"

static void put_varint(struct buffer *message, uint64_t value)
{
    do {
        const uint8_t byte = (uint8_t)((value & 0x7f) | (value > 0x7f ? 0x80 : 0));
        buffer_add_bytes(message, &byte, 1);
        value >>= 7;
    } while (value);
}

void pyroscope_put_number(struct buffer *message, unsigned field, int64_t value)
{
    put_varint(message, field << 3 | WIRE_VARINT);
    put_varint(message, (uint64_t)value);
}

void pyroscope_put_text(struct buffer *message, unsigned field, const char *text)
{
    put_varint(message, field << 3 | WIRE_BYTES);
    put_varint(message, strlen(text));
    buffer_add(message, text);
}

bool pyroscope_refuse_reply(const char *method, struct error *error)
{
    return error_set(error,
                     "its reply to %s is not what Pyroscope's API defines: give the address of Pyroscope "
                     "itself, not of Grafana or a login page",
                     method);
}

/* Replaces the reply with the message of the Connect error in it, or else its code, or else nothing. */
static void extract_message(struct buffer *reply)
{
    if (!extra_facts(EXTRA_YAJL)->is_built_in && *buffer_text(reply) == '{')
        return; /* the JSON as it is says more than nothing */
    struct stream *stream = stream_from_memory(buffer_text(reply), reply->length);
    struct buffer message = {0};
    struct json_input input;
    struct error ignored;
    json_input_open(&input, stream, 1, &ignored);
    for (const bool is_object = json_enter(&input, TOKEN_OBJECT); is_object && json_next_member(&input);) {
        if (json_peek(&input) == TOKEN_TEXT &&
            (json_key_is(&input, "message") || (json_key_is(&input, "code") && !message.length))) {
            buffer_cut(&message, 0);
            buffer_add(&message, json_take_text(&input));
        } else {
            json_skip(&input);
        }
    }
    json_input_close(&input);
    stream_close(stream);
    buffer_free(reply);
    *reply = message;
}

static const char *advice_for(const struct http_reply *reply)
{
    if (reply->is_from_elsewhere && (reply->status == 401 || reply->status == 403))
        return "It redirects to another host, port or scheme, which gets no tenant and no credentials: give "
               "the address that it leads to";
    switch (reply->status) {
    case 401:
    case 403:
        return "Check --tenant, and PTUI_PYROSCOPE_LOGIN or PTUI_PYROSCOPE_TOKEN";
    case 404:
    case 405:
    case 415:
        return "Give the address of Pyroscope itself, without the path of a page";
    case 400:
        return "Check the type, the selector and the range";
    default:
        return "Try again, or narrow the range or the selector";
    }
}

static bool refuse_status(struct http_reply *answer, struct error *error)
{
    enum { LONGEST_PLAIN = 200 };
    struct buffer *reply = &answer->body;
    /* Its check of the tenant, and proxies, answer in plain text. */
    const char *text = buffer_text(reply);
    if (*text == '{')
        extract_message(reply);
    else
        buffer_cut(reply, *text == '<' || reply->length > LONGEST_PLAIN ? 0 : strcspn(text, "\r\n"));
    return error_set(error, "answered %ld%s%.1000s. %s", answer->status, reply->length ? ": " : "",
                     buffer_text(reply), advice_for(answer));
}

static void add_base64(struct buffer *out, const char *text)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t at = 0, length = strlen(text); at < length; at += 3) {
        uint32_t bits = 0;
        for (size_t i = 0; i < 3; i++)
            bits = bits << 8 | (at + i < length ? (uint8_t)text[at + i] : 0U);
        for (size_t i = 0; i < 4; i++)
            buffer_add_bytes(out, at + i <= length ? &digits[bits >> (18 - 6 * i) & 63] : "=", 1);
    }
}

static bool has_header(const text_vec *headers, const char *name)
{
    for (size_t i = 0; i < headers->count; i++)
        if (strncasecmp(headers->items[i], name, strlen(name)) == 0)
            return true;
    return false;
}

/* Adds nothing if the value is empty, or the header is there already. */
static bool add_header(text_vec *headers, struct arena *texts, const char *name, const char *prefix,
                       const char *value, struct error *error)
{
    if (!value || !*value || has_header(headers, name))
        return true;
    for (const char *at = value; *at; at++)
        if ((uint8_t)*at < ' ')
            return error_usage(error, "the value for %s has a control character: remove it", name);
    struct buffer header = {0};
    buffer_format(&header, "%s %s%s", name, prefix, value);
    vec_push(headers, arena_text(texts, header.bytes));
    buffer_free(&header);
    return true;
}

static bool collect_headers(const struct pyroscope *server, text_vec *headers, struct arena *texts,
                            struct error *error)
{
    const char *login = getenv("PTUI_PYROSCOPE_LOGIN");
    struct buffer basic = {0};
    add_base64(&basic, login ? login : "");
    const bool has_own =
        has_header(&server->http->headers, "Authorization:") || url_split(server->options->url).user.length;
    const bool ok = add_header(headers, texts, "X-Scope-OrgID:", "", server->options->tenant, error) &&
                    (has_own || (add_header(headers, texts, "Authorization:", "Bearer ",
                                            getenv("PTUI_PYROSCOPE_TOKEN"), error) &&
                                 add_header(headers, texts, "Authorization:", "Basic ", basic.bytes, error)));
    buffer_free(&basic);
    return ok;
}

void pyroscope_name_in(const struct pyroscope *server, struct error *error)
{
    struct buffer shown = {0};
    url_shown(&shown, server->options->url);
    if (!error->is_usage)
        error_format(error, false, "Pyroscope at %s: %s", buffer_text(&shown), error->message);
    buffer_free(&shown);
}

static void locate(struct buffer *out, const char *base, const char *method)
{
    struct url_part prefix = url_split(base).path;
    struct buffer path = {0};
    while (prefix.length && prefix.start[prefix.length - 1] == '/')
        prefix.length--;
    buffer_format(&path, "%.*s/querier.v1.QuerierService/%s", prefix.length, prefix.start, method);
    url_rewrite(out, base, path.bytes, 0);
    buffer_free(&path);
}

bool pyroscope_is_unsupported(const struct http_reply *reply)
{
    return reply->status == 400 || reply->status == 404 || reply->status == 501;
}

bool pyroscope_call(const struct pyroscope *server, const char *method, const struct buffer *request,
                    struct http_reply *reply, struct error *error)
{
    text_vec headers = {0};
    struct arena texts = {0};
    struct buffer url = {0};
    buffer_free(&reply->body);
    *reply = (struct http_reply){0};
    locate(&url, server->options->url, method);
    bool ok = collect_headers(server, &headers, &texts, error);
    vec_push(&headers, NULL);
    const struct http_request post = {
        url.bytes,       "application/proto", buffer_text(request),
        request->length, headers.items,       .protocol_header = "Connect-Protocol-Version: 1"};
    ok = ok && http_fetch(&post, server->http, reply, server->task, error);
    if (ok && reply->is_html)
        ok = pyroscope_refuse_reply(method, error);
    if (reply->status >= 400)
        refuse_status(reply, error);
    else if (!ok)
        buffer_cut(&reply->body, 0);
    vec_free(&headers);
    arena_free(&texts);
    buffer_free(&url);
    return ok;
}
