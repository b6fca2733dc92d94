/* The headers of a request, and keeping them and the URL's secrets out of what is shown. */
#include <ctype.h>
#include <errno.h>

#include "http_transfer.h"
#include "ptui/base/text.h"

enum { MAX_HEADER_FILE = 64 << 10, SHORTEST_SECRET = 3 };

static bool add_header(struct transfer *transfer, const char *line, struct error *error)
{
    size_t name = 0, length = strlen(line);
    while (isalnum((unsigned char)line[name]) || (line[name] && strchr("-_.", line[name])))
        name++;
    while (length && isspace((unsigned char)line[length - 1]))
        length--;
    if (!length)
        return true;
    if (!name || line[name] != ':' || strcspn(line, "\r\n") < length)
        return error_usage(error, "a header is one line, as in --header='Authorization: Bearer TOKEN'");
    buffer_format(&transfer->headers, "%.*s\n", (int)length, line);
    return true;
}

static bool add_header_file(struct transfer *transfer, const char *path, struct error *error)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return error_set(error, "the headers in %s cannot be read: %s", path, strerror(errno));
    char *text = memory_zeroed(MAX_HEADER_FILE + 1, 1);
    const size_t size = fread(text, 1, MAX_HEADER_FILE, file);
    bool ok = (feof(file) && strlen(text) == size) ||
              error_set(error, "%s is not a short text file with a header on each line", path);
    fclose(file);
    struct buffer line = {0};
    for (const char *rest = text; ok && text_next_item(&rest, '\n', &line);)
        ok = add_header(transfer, line.bytes, error);
    buffer_free(&line);
    free(text);
    return ok;
}

bool transfer_collect_headers(struct transfer *transfer, struct error *error)
{
    const text_vec *own = &transfer->options->headers;
    bool ok = true;
    for (size_t i = 0; ok && i < own->count; i++)
        ok = *own->items[i] == '@' ? add_header_file(transfer, own->items[i] + 1, error)
                                   : add_header(transfer, own->items[i], error);
    for (const char *const *more = transfer->request->headers; ok && more && *more; more++)
        ok = add_header(transfer, *more, error);
    return ok;
}

static void blot(struct buffer *text, const char *secret, size_t length)
{
    if (length < SHORTEST_SECRET || !text->length)
        return;
    const char *end = text->bytes + text->length;
    for (char *at = text->bytes; (at = memmem(at, (size_t)(end - at), secret, length)); at += length)
        memset(at, '*', length);
}

static void add_decoded(struct buffer *out, struct url_part part)
{
    for (int i = 0; i < part.length; i++) {
        char byte = part.start[i];
        if (byte == '%' && i + 2 < part.length && isxdigit((unsigned char)part.start[i + 1]) &&
            isxdigit((unsigned char)part.start[i + 2])) {
            byte = (char)strtol((char[]){part.start[i + 1], part.start[i + 2], '\0'}, NULL, 16);
            i += 2;
        }
        buffer_add_bytes(out, &byte, 1);
    }
}

/* Blots a part of the URL both as it was written and as the server understood it. */
static void blot_part(struct buffer *text, const char *start, const char *end)
{
    struct buffer decoded = {0};
    add_decoded(&decoded, (struct url_part){start, (int)(end - start)});
    blot(text, start, (size_t)(end - start));
    blot(text, decoded.bytes, decoded.length);
    buffer_free(&decoded);
}

/* Blots the base 64 that stands for the user and the password. */
static void blot_basic(struct buffer *text)
{
    static const char sign[] = "Basic ";
    for (char *at = text->bytes; at && (at = strstr(at, sign));)
        for (at += strlen(sign); isalnum((unsigned char)*at) || (*at && strchr("+/=", *at)); at++)
            *at = '*';
}

void transfer_blot_secrets(const struct transfer *transfer, struct buffer *text)
{
    struct buffer item = {0}, word = {0}, query = {0};
    for (const char *rest = transfer->headers.bytes; text_next_item(&rest, '\n', &item);)
        for (const char *words = strchrnul(item.bytes, ':') + 1; text_next_item(&words, ' ', &word);) {
            const char *value = strchrnul(word.bytes, '='); /* of a cookie */
            if (!text_is_one_of(word.bytes, "Bearer Basic"))
                blot(text, word.bytes, word.length);
            if (*value)
                blot(text, value + 1, strcspn(value + 1, ";"));
        }
    const struct url url = url_split(transfer->request->url);
    const char *end = url.user.start + url.user.length;
    const char *colon = memchr(url.user.start, ':', (size_t)url.user.length);
    if (colon)
        blot_part(text, colon + 1, end);
    blot_part(text, url.user.start, colon ? colon : end);
    if (url.user.length)
        blot_basic(text);
    buffer_add_bytes(&query, url.query.start, (size_t)url.query.length);
    for (const char *rest = query.bytes; text_next_item(&rest, '&', &item);) {
        const char *equals = strchr(item.bytes, '=');
        if (!text_starts(item.bytes, "seconds="))
            blot_part(text, equals ? equals + 1 : item.bytes, item.bytes + item.length);
    }
    buffer_free(&item);
    buffer_free(&word);
    buffer_free(&query);
}
