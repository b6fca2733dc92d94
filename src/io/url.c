#include "ptui/io/url.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "ptui/base/text.h"

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

static struct url_part part_between(const char *start, const char *end)
{
    return (struct url_part){start, (int)(end - start)};
}

struct url url_split(const char *text)
{
    const struct url_part none = {text, 0};
    struct url url = {none, none, none, none, none};
    const char *at = text + strspn(text, LETTERS DIGITS "+");
    if (at > text && text_starts(at, "://")) {
        url.scheme = part_between(text, at);
        text = at + 3;
    }
    const char *path = text + strcspn(text, "/?#"), *query = path + strcspn(path, "?#");
    at = memrchr(text, '@', (size_t)(path - text));
    if (at) {
        url.user = part_between(text, at);
        text = at + 1;
    }
    url.host = part_between(text, path);
    url.path = part_between(path, query);
    if (*query == '?')
        url.query = part_between(query + 1, strchrnul(query, '#'));
    at = text + strcspn(text, *text == '[' ? "]/?#" : ":/?#");
    at += *at == ']';
    url.has_port = *at == ':' && at + 1 < path && at + 1 + strspn(at + 1, DIGITS) == path;
    url.is_sound = url.has_port || (at == path && at > text);
    return url;
}

bool url_is_source(const char *source)
{
    const struct url url = url_split(source);
    /* With a password it was meant as a URL, and an error about a file would show that. */
    const char *colon = source + strcspn(source, ":/");
    const bool has_password = *colon == ':' && strchr(colon, '@');
    struct stat status;
    return (url.scheme.length || url.has_port || has_password) && lstat(source, &status) != 0;
}

bool url_is_bare(const char *source)
{
    return url_is_source(source) && url_split(source).path.length <= 1;
}

static bool is_go_parameter(const char *item)
{
    const size_t length = strcspn(item, "=");
    return text_among("seconds debug gc", item, length) && item[length] &&
           !item[length + 1 + strspn(item + length + 1, DIGITS)];
}

enum kept { KEEP_ALL, KEEP_GO, KEEP_OTHERS, KEEP_UNTIMED };

/* Returns the mark that another parameter would need. */
static char add_parameters(struct buffer *out, struct url_part query, enum kept kept)
{
    struct buffer all = {0}, item = {0};
    buffer_add_bytes(&all, query.start, (size_t)query.length);
    char mark = '?';
    for (const char *rest = buffer_text(&all); text_next_item(&rest, '&', &item);) {
        if (kept == KEEP_UNTIMED ? text_starts(item.bytes, "seconds=")
                                 : kept != KEEP_ALL && is_go_parameter(item.bytes) != (kept == KEEP_GO))
            continue;
        buffer_format(out, "%c%s", mark, item.bytes);
        mark = '&';
    }
    buffer_free(&all);
    buffer_free(&item);
    return mark;
}

void url_shown(struct buffer *out, const char *text)
{
    const struct url url = url_split(text);
    /* A password with a slash in it would pass for a host and a path. */
    if (!url.is_sound || memchr(url.path.start, '@', (size_t)url.path.length)) {
        buffer_add(out, "the URL");
        return;
    }
    buffer_format(out, "%.*s%s%.*s%.*s", url.scheme.length, url.scheme.start, url.scheme.length ? "://" : "",
                  url.host.length, url.host.start, url.path.length, url.path.start);
    add_parameters(out, url.query, KEEP_GO);
}

void url_rewrite(struct buffer *out, const char *text, const char *path, int64_t seconds)
{
    const struct url url = url_split(text);
    buffer_format(out, "%.*s%s", (int)(url.path.start - text), text, path);
    const char mark = add_parameters(out, url.query,
                                     seconds > 0   ? KEEP_UNTIMED
                                     : seconds < 0 ? KEEP_OTHERS
                                                   : KEEP_ALL);
    if (seconds > 0)
        buffer_format(out, "%cseconds=%" PRId64, mark, seconds);
}

int64_t url_seconds(const char *text)
{
    struct buffer own = {0};
    add_parameters(&own, url_split(text).query, KEEP_GO);
    const char *found = strstr(buffer_text(&own), "seconds=");
    const int64_t seconds = found ? strtoll(found + strlen("seconds="), NULL, 10) : 0;
    buffer_free(&own);
    return seconds;
}
