#include "ptui/formats/foreign.h"

#include <string.h>

#include "ptui/base/text.h"

enum { QUOTED_LENGTH = 60 };

static const struct {
    const char *magic, *cause;
} signatures[] = {
    {"\x7f"
     "ELF",
     "is a program, not a profile: name the profile after it"},
    {"\x04\x22\x4d\x18", "is compressed with LZ4: pipe it through lz4 -dc"},
    {"\x28\xb5\x2f\xfd", "is compressed with zstd: pipe it through zstd -dc"},
    {"\xfd"
     "7zXZ",
     "is compressed with xz: pipe it through xz -dc"},
    {"BZh", "is compressed with bzip2: pipe it through bzip2 -dc"},
    {"PK\x03\x04", "is a zip archive: unpack it, and open the profile inside"},
    {"go 1.", "is a Go execution trace, not a profile: open it with go tool trace"},
    {"\x1f\xef\xbf\xbd",
     "is a gzip file that was damaged by being saved as text: fetch it again with curl -o"},

};

size_t foreign_text_length(const uint8_t *head, size_t size)
{
    size_t length = 0;
    while (length < size && (head[length] >= ' ' || (head[length] && strchr("\a\t\r\n\x1b", head[length]))))
        length++;
    return length;
}

static int quotable_length(const char *text, const char *stops)
{
    const size_t length = strcspn(text, stops);
    return length < QUOTED_LENGTH ? (int)length : QUOTED_LENGTH;
}

static bool refuse_text(const char *text, struct error *error)
{
    static const char title_tag[] = "<title>";
    text += strspn(text, " \t\r\n");
    if (!*text)
        return error_set(error, "is empty, apart from white space");
    if (*text != '<' || text_starts(text, "<?xml") || text_starts(text, "<svg"))
        return error_set(error, "is text, not a profile that ptui reads: it starts \"%.*s\"",
                         quotable_length(text, "\r\n"), text);
    const char *title = strcasestr(text, title_tag);
    if (!title)
        return error_set(error, "is an HTML page, not a profile: check the address that it came from");
    title += strlen(title_tag);
    title += strspn(title, " \t\r\n");
    return error_set(error, "is an HTML page (\"%.*s\"), not a profile: check the address that it came from",
                     quotable_length(title, "<\r\n"), title);
}

bool foreign_check(const uint8_t *head, size_t size, struct error *error)
{
    if (!size)
        return error_set(error, "is empty");
    char text[FOREIGN_HEAD_SIZE + 1] = {0};
    size = size < FOREIGN_HEAD_SIZE ? size : FOREIGN_HEAD_SIZE;
    memcpy(text, head, size);
    for (size_t i = 0; i < COUNT_OF(signatures); i++)
        if (text_starts(text, signatures[i].magic))
            return error_set(error, "%s", signatures[i].cause);
    return foreign_text_length(head, size) < size || refuse_text(text, error);
}
