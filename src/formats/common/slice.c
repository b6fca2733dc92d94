#include "slice.h"

#include "ptui/io/lines.h"

bool slice_is_all(struct slice text, const char *letters)
{
    for (const char *at = text.start; at < text.end; at++)
        if (!strchr(letters, *at))
            return false;
    return text.start < text.end;
}

struct slice slice_last_word(struct slice text)
{
    const char *start = text.end;
    while (start > text.start && !field_is_blank(start[-1]))
        start--;
    return (struct slice){start, text.end};
}

const char *slice_last_group(struct slice text)
{
    if (!slice_ends(text, ")"))
        return NULL;
    size_t depth = 0;
    for (const char *at = text.end; at > text.start;) {
        depth += *--at == ')';
        if (*at == '(' && !--depth)
            return at;
    }
    return NULL;
}

bool slice_take_line_number(struct slice *text, int32_t *line)
{
    const char *colon = memrchr(text->start, ':', slice_length(*text));
    if (!colon || !slice_is_all((struct slice){colon + 1, text->end}, DIGITS))
        return false;
    const char *at = colon + 1;
    int64_t number = 0;
    if (!field_integer(&at, &number) || number > INT32_MAX)
        return false;
    *line = (int32_t)number;
    text->end = colon;
    return true;
}

struct slice slice_next_line(const char **rest)
{
    struct slice line = {*rest + lines_mark_length(*rest), strchrnul(*rest, '\n')};
    *rest = line.end + (*line.end == '\n');
    while (line.end > line.start && line.end[-1] == '\r')
        line.end--;
    return slice_trim(line);
}

struct slice slice_next_filled_line(const char **rest)
{
    struct slice line = slice_next_line(rest);
    while (**rest && !slice_length(line))
        line = slice_next_line(rest);
    return line;
}
