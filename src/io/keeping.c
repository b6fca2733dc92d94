#include "ptui/io/keeping.h"

#include <ctype.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { MAX_NAME_PART = 60 };

bool keeping_next_place(size_t *tried, struct buffer *directory)
{
    const char *temporary = getenv("TMPDIR");
    const char *const places[][2] = {{getenv("PPROF_TMPDIR"), ""},
                                     {getenv("HOME"), "/pprof"},
                                     {temporary && *temporary ? temporary : "/tmp", ""}};
    while (*tried < COUNT_OF(places)) {
        const char *const *place = places[(*tried)++];
        if (place[0] && *place[0]) {
            buffer_cut(directory, 0);
            buffer_format(directory, "%s%s", place[0], place[1]);
            return true;
        }
    }
    return false;
}

void keeping_make_directories(struct buffer *directory)
{
    for (char *slash = directory->bytes; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(directory->bytes, 0700);
        *slash = '/';
    }
    mkdir(directory->bytes, 0700);
}

void keeping_add_name_part(struct buffer *name, const char *text, size_t length)
{
    for (size_t i = 0; i < length && i < MAX_NAME_PART; i++)
        buffer_format(name, "%c", isalnum((unsigned char)text[i]) || strchr(".-", text[i]) ? text[i] : '_');
    buffer_add(name, ".");
}
