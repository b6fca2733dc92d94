#include "lists.h"

#include <ctype.h>
#include <unistd.h>

#include "ptui/base/text.h"
#include "ptui/io/stream.h"

enum { LONGEST_LIST = 16 << 20 };

static bool read_text(const char *path, struct buffer *text, struct error *error)
{
    struct stream *stream = stream_open_file(path, NULL, error);
    if (!stream)
        return false;
    stream = stream_as_utf8(stream);
    for (size_t size; text->length <= LONGEST_LIST && (size = stream_fill(stream, 1));
         stream_skip(stream, size))
        buffer_add_bytes(text, stream_bytes(stream), size);
    const bool failed = stream->failed;
    if (failed)
        *error = stream->error;
    stream_close(stream);
    return !failed &&
           ((text->length <= LONGEST_LIST && strlen(buffer_text(text)) == text->length) ||
            error_set(error, "is not a list of sources: write one URL or file a line, or leave out the @"));
}

static void trim_end(struct buffer *line)
{
    while (line->length && isspace((unsigned char)line->bytes[line->length - 1]))
        buffer_cut(line, line->length - 1);
}

/* Returns the source on the line, or "". A # starts a comment, unless it is part of a name. */
static const char *source_on(struct buffer *line)
{
    trim_end(line);
    const char *start = line->bytes + strspn(line->bytes, " \t");
    for (const char *mark = strchr(start, '#'); mark; mark = strchr(mark + 1, '#'))
        if (mark == start || (isblank((unsigned char)mark[-1]) && access(start, F_OK) != 0)) {
            buffer_cut(line, (size_t)(mark - line->bytes));
            break;
        }
    trim_end(line);
    return line->bytes + strspn(line->bytes, " \t");
}

static bool add_list(text_vec *sources, const char *path, struct arena *texts, struct error *error)
{
    struct buffer text = {0}, line = {0};
    const size_t earlier = sources->count;
    const bool ok = read_text(path, &text, error);
    for (const char *rest = buffer_text(&text); ok && text_next_item(&rest, '\n', &line);) {
        const char *source = source_on(&line);
        if (*source)
            vec_push(sources, arena_text(texts, source));
    }
    buffer_free(&text);
    buffer_free(&line);
    if (!ok)
        return error_set(error, "@%s: %s", path, error->message);
    return sources->count > earlier ||
           error_set(error, "@%s: names no source: write one URL or file a line", path);
}

bool lists_expand(text_vec *sources, struct arena *texts, struct error *error)
{
    text_vec given = *sources;
    *sources = (text_vec){0};
    bool ok = true;
    for (size_t i = 0; ok && i < given.count; i++) {
        const char *source = given.items[i];
        if (source[0] == '@' && source[1] && access(source, F_OK) != 0)
            ok = add_list(sources, source + 1, texts, error);
        else
            vec_push(sources, source);
    }
    vec_free(&given);
    return ok;
}
