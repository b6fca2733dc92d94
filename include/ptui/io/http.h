/* Fetching over HTTP. Any number of threads may fetch at once. */
#ifndef PTUI_IO_HTTP_H
#define PTUI_IO_HTTP_H

#include "ptui/base/buffer.h"
#include "ptui/base/option.h"
#include "ptui/base/task.h"

/* What the user asked for. All zero gives the defaults. */
struct http_options {
    text_vec headers; /* each "Name: value", or "@FILE" with one on each line */
    const char *tls_cert, *tls_key, *tls_ca;
    const char *unix_socket;
    int64_t seconds;   /* to record for, if positive */
    double timeout;    /* in seconds, if positive */
    uint64_t max_size; /* of a reply, and of any source once unpacked; see limits.h */

    /* For loading a profile; http_fetch ignores these. */
    bool unsaved;    /* keep no copy of the capture */
    bool no_symbols; /* do not ask the service for missing names */
    bool is_one_of_many;
    char run_name[40]; /* the directory that the captures of many sources share */
};

struct http_request {
    const char *url;          /* as the user would give it: see url.h */
    const char *content_type; /* NULL for GET; else POST, of `body` */
    const void *body;
    size_t body_size;
    const char *const *headers;  /* more of them, up to a NULL, and as secret as the user's; or NULL */
    int64_t seconds;             /* how long the server will record before it answers; or 0 */
    const char *protocol_header; /* one that is no secret, and so follows any redirect; or NULL */
};

struct http_reply {
    long status;        /* 0 if no whole reply came */
    struct buffer body; /* unless the status is 200, with the request's secrets blotted out */
    bool is_html;
    bool is_from_elsewhere; /* a redirect led to where the secrets were not sent */
};

/* True if the status is 200. The error has the cause and the remedy, but does not name the URL: use
 * url_shown for that. The caller frees `reply->body` either way. `task` may be NULL. */
bool http_fetch(const struct http_request *request, const struct http_options *options,
                struct http_reply *reply, struct task *task, struct error *error);

#endif
