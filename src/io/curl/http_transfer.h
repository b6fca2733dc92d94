/* One fetch, as its parts share it. */
#ifndef PTUI_SRC_IO_CURL_HTTP_TRANSFER_H
#define PTUI_SRC_IO_CURL_HTTP_TRANSFER_H

#include "curl_loader.h"
#include "ptui/io/http.h"
#include "ptui/io/url.h"

enum { HTTP_MAX_MEBIBYTES = 256, HTTP_CONNECT_SECONDS = 10 };

struct transfer {
    const struct libcurl *curl;
    const struct http_request *request;
    const struct http_options *options;
    struct http_reply *reply;
    struct task *task;
    struct buffer headers;    /* a line each */
    struct buffer first, url; /* what the user named, and where redirects have led */
    struct buffer location;   /* where the reply redirects to */
    double allowed;           /* seconds, for all of it */
    int64_t deadline;
    bool is_insecure, is_post;
    bool has_left; /* the first host, port or scheme */

    /* Of the latest request. */
    bool is_proxied, is_too_long, has_connected;
    long system_error, tunnel_status;
    char detail[CURL_ERROR_SIZE];
};

/* A reply is held whole, and many may be at once, so its usual limit is lower than a file's. */
static inline uint64_t transfer_max_size(const struct transfer *transfer)
{
    return transfer->options->max_size ? transfer->options->max_size : (uint64_t)HTTP_MAX_MEBIBYTES << 20;
}

/* Reads and checks the user's headers and the request's. */
bool transfer_collect_headers(struct transfer *transfer, struct error *error);

/* Replaces whatever `text` repeats of the request's secrets. */
void transfer_blot_secrets(const struct transfer *transfer, struct buffer *text);

/* Both word a failure, and are false. */
bool transfer_explain_code(const struct transfer *transfer, CURLcode code, struct error *error);
bool transfer_explain_status(const struct transfer *transfer, struct error *error);

#endif
