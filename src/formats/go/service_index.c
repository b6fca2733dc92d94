#include "ptui/formats/go/service_index.h"

#include "ptui/base/text.h"

#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-/"

enum { MAX_NAMES = 40, MAX_NAME_LENGTH = 60 };

static bool is_profile(const struct buffer *link)
{
    const bool leaves_the_page = strchr("./", *link->bytes) || strstr(link->bytes, "..");
    return !leaves_the_page && link->length <= MAX_NAME_LENGTH &&
           !text_is_one_of(link->bytes, "cmdline symbol");
}

void service_index_read(const char *page, struct intern *names)
{
    struct buffer link = {0};
    for (const char *at = page; intern_count(names) < MAX_NAMES && (at = strstr(at, "href="));) {
        at += strlen("href=");
        at += strspn(at, "'\"");
        const size_t length = strspn(at, NAME_LETTERS);
        buffer_cut(&link, 0);
        buffer_add_bytes(&link, at, length);
        at += length;
        if (*at && strchr("?'\">", *at) && is_profile(&link))
            intern_add_text(names, link.bytes);
    }
    buffer_free(&link);
}
