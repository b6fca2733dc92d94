#include "ptui/io/lines.h"

#include <inttypes.h>
#include <string.h>

#include "ptui/base/text.h"
#include "ptui/base/utf8.h"
#include "ptui/profile/builder.h"

enum { QUOTED_LENGTH = 60 };

static bool fail(struct stream *stream)
{
    stream->failed = stream->ended = true;
    stream_skip(stream, stream->end - stream->start);
    return false;
}

/* Returns the bytes before the next newline or zero byte, or before the end. */
static size_t measure_line(struct stream *stream)
{
    size_t length = 0;
    while (length <= (size_t)LIMITS_STRING_MIB << 20 && stream_fill(stream, length + 1) > length) {
        /* The window's padding stops the search. */
        const char *start = (const char *)stream_bytes(stream);
        length = (size_t)(strchrnul(start + length, '\n') - start);
        if (length < stream->end - stream->start)
            break;
    }
    return length;
}

size_t lines_mark_length(const char *line)
{
    size_t length = 0;
    while (line[length] == *UTF8_BYTE_ORDER_MARK && text_starts(line + length, UTF8_BYTE_ORDER_MARK))
        length += strlen(UTF8_BYTE_ORDER_MARK);
    return length;
}

bool lines_next(struct lines *lines)
{
    if (lines->put_back) {
        lines->put_back = false;
        return true;
    }
    struct stream *stream = lines->stream;
    size_t length = measure_line(stream);
    const size_t available = stream->end - stream->start;
    if (!available || stream->failed)
        return false;
    char *text = (char *)stream->window + stream->start;
    if (length > (size_t)LIMITS_STRING_MIB << 20) {
        error_format(&stream->error, false, "line %" PRIu64 " is longer than the %d MiB that ptui reads",
                     lines->number + 1, LIMITS_STRING_MIB);
        return fail(stream);
    }
    if (length < available && !text[length]) {
        if ((!length && stream_only_padding_left(stream)) || stream->failed)
            return false;
        error_format(&stream->error, false, "is corrupt: line %" PRIu64 " has a zero byte",
                     lines->number + 1);
        return fail(stream);
    }
    lines->unterminated = length == available;
    stream_skip(stream, length + !lines->unterminated);
    while (length && text[length - 1] == '\r')
        length--;
    text[length] = '\0';
    lines->text = text + lines_mark_length(text);
    lines->length = length - (size_t)(lines->text - text);
    lines->number++;
    return true;
}

bool lines_refuse(const struct lines *lines, const char *cause, struct error *error)
{
    const char *text = lines->text + strspn(lines->text, " \t");
    return error_set(error, "%sline %" PRIu64 " %s: \"%.*s%s\"",
                     lines->unterminated ? "seems to be cut short: " : "", lines->number, cause,
                     QUOTED_LENGTH, text, strlen(text) > QUOTED_LENGTH ? "..." : "");
}

void lines_skip(struct lines *lines)
{
    if (strspn(lines->text, " \t") < lines->length)
        lines_skip_earlier(lines, lines->number, 1);
}

void lines_skip_earlier(struct lines *lines, uint64_t first, uint64_t count)
{
    if (count && (!lines->skipped || first < lines->first_skipped))
        lines->first_skipped = first;
    lines->skipped += count;
}

void lines_note_skipped(struct lines *lines, struct profile *profile, const char *where)
{
    if (lines->skipped)
        profile_add_note(profile, "format",
                         "%s has %" PRIu64 " line%s of other text %s, from line %" PRIu64 ". %s skipped.",
                         profile->name, lines->skipped, text_plural(lines->skipped), where,
                         lines->first_skipped, lines->skipped == 1 ? "It was" : "They were");
    lines->skipped = 0;
}

void lines_note_ending(const struct lines *lines, struct profile *profile)
{
    if (lines->unterminated && lines->length)
        profile_add_note(profile, "format",
                         "%s may be cut short: its last line has no newline. If you did not edit it, copy or "
                         "record it again.",
                         profile->name);
}
