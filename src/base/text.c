#include "ptui/base/text.h"

#include <errno.h>
#include <stdlib.h>

bool text_ends(const char *text, const char *suffix)
{
    const size_t length = strlen(text), suffix_length = strlen(suffix);
    return length >= suffix_length && strcmp(text + length - suffix_length, suffix) == 0;
}

bool text_among(const char *words, const char *word, size_t length)
{
    /* The library finds a letter much faster than a loop could pass each word. */
    for (const char *at = words; length && *word && (at = strchr(at, *word)); at++)
        if ((at == words || at[-1] == ' ') && strcspn(at, " ") == length && memcmp(at, word, length) == 0)
            return true;
    return false;
}

bool text_is_one_of(const char *word, const char *words)
{
    return text_among(words, word, strlen(word));
}

const char *text_search(const char *text, const char *wanted)
{
    for (const char *at = wanted; *at; at++)
        if (*at >= 'A' && *at <= 'Z')
            return strstr(text, wanted);
    return strcasestr(text, wanted);
}

bool text_next_item(const char **list, char separator, struct buffer *item)
{
    if (!*list)
        return false;
    while (**list == separator)
        ++*list;
    const char *end = strchrnul(*list, separator);
    buffer_cut(item, 0);
    buffer_add_bytes(item, *list, (size_t)(end - *list));
    *list = end;
    return item->length > 0;
}

bool text_to_integer(const char *text, int64_t *value)
{
    char *end = NULL;
    errno = 0;
    *value = strtoll(text, &end, 10);
    return end != text && !*end && !errno;
}
