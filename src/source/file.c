#include "ptui/source/file.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <sys/stat.h>
#include <unistd.h>

#include "ptui/base/text.h"
#include "ptui/base/utf8.h"
#include "ptui/source/syntax.h"

static bool read_bytes(struct source_file *file, struct error *error)
{
    /* Looked at before it is opened, as merely opening a device can have effects. */
    struct stat status;
    if (stat(file->path, &status) != 0)
        return error_set(error, "%s", strerror(errno));
    if (!S_ISREG(status.st_mode))
        return error_set(error, "not a regular file");
    if (status.st_size > SOURCE_MAX_BYTES)
        return error_set(error, "larger than %d MiB", SOURCE_MAX_BYTES >> 20);
    const int descriptor = open(file->path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (descriptor < 0)
        return error_set(error, "%s", strerror(errno));
    const size_t expected = (size_t)status.st_size;
    file->text = memory_zeroed(expected + 1, 1);
    ssize_t got = 1;
    while (file->size < expected &&
           (got = read(descriptor, file->text + file->size, expected - file->size)) > 0)
        file->size += (size_t)got;
    const bool ok = got >= 0 || error_set(error, "%s", strerror(errno));
    close(descriptor);
    return ok;
}

static void convert_from_utf16(struct source_file *file)
{
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1)
        return;
    size_t in_left = file->size, out_left = 2 * file->size;
    char *text = memory_zeroed(out_left + 1, 1), *in = file->text, *out = text;
    if (iconv(converter, &in, &in_left, &out, &out_left) != (size_t)-1) {
        free(file->text);
        file->text = text;
        file->size = (size_t)(out - text);
    } else {
        free(text);
    }
    iconv_close(converter);
}

/* Leaves no byte-order mark, and a line feed as the only line end. */
static void normalize(struct source_file *file)
{

    const bool has_line_feeds = strchr(file->text, '\n') != NULL;
    char *out = file->text;
    for (const char *at = out + (text_starts(out, UTF8_BYTE_ORDER_MARK) ? strlen(UTF8_BYTE_ORDER_MARK) : 0);
         *at; at++) {
        if (*at == '\r' && !has_line_feeds)
            *out++ = '\n';
        else if (*at != '\r' || at[1] != '\n')
            *out++ = *at;
    }
    *out = '\0';
    file->size = (size_t)(out - file->text);
}

static void cut_into_lines(struct source_file *file)
{
    for (size_t at = 0; at < file->size; at++) {
        vec_push(&file->line_starts, (uint32_t)at);
        at += strcspn(file->text + at, "\n");
        file->text[at] = '\0';
    }
}

/* Returns the file, or frees it. */
static struct source_file *decode(struct source_file *file, struct error *error)
{
    if (text_starts(file->text, "\xff\xfe") || text_starts(file->text, "\xfe\xff"))
        convert_from_utf16(file);
    if (strlen(file->text) != file->size) {
        error_format(error, false, "not a text file");
        source_free(file);
        return NULL;
    }
    normalize(file);
    file->tokens = memory_zeroed(file->size + 1, 1);
    syntax_colour(file->path, file->text, file->tokens);
    cut_into_lines(file);
    return file;
}

struct source_file *source_read(const char *path, struct error *error)
{
    struct source_file *file = memory_zeroed(1, sizeof *file);
    file->path = memory_copy_text(path);
    if (read_bytes(file, error))
        return decode(file, error);
    source_free(file);
    return NULL;
}

struct source_file *source_from_bytes(const char *path, struct buffer *bytes, struct error *error)
{
    struct source_file *file = memory_zeroed(1, sizeof *file);
    file->path = memory_copy_text(path);
    file->size = bytes->length;
    file->text = buffer_take(bytes);
    return decode(file, error);
}

/* Moves on by one byte at least. */
static const char *after_word(const char *at)
{
    do
        at++;
    while (syntax_is_word_byte(at[-1]) && *at);
    return at;
}

bool source_mentions(const struct source_file *file, const char *word, int64_t first, int64_t last)
{
    const size_t length = strlen(word);
    for (int64_t number = first < 1 ? 1 : first; length && number <= last && source_has_line(file, number);
         number++) {
        const char *line = source_line(file, (int32_t)number);
        for (const char *at = line; (at = strstr(at, word)); at = after_word(at))
            if ((at == line || !syntax_is_word_byte(at[-1])) && !syntax_is_word_byte(at[length]))
                return true;
    }
    return false;
}

bool source_line_has_code(const struct source_file *file, int32_t number)
{
    const char *line = source_line(file, number);
    const uint8_t *tokens = source_line_tokens(file, number);
    for (size_t i = 0; line[i]; i++)
        if (tokens[i] != TOKEN_COMMENT && !strchr(" \t\f", line[i]))
            return true;
    return false;
}

struct source_file *source_share(struct source_file *file)
{
    file->sharers++;
    return file;
}

void source_free(struct source_file *file)
{
    if (!file || file->sharers-- > 0)
        return;
    vec_free(&file->line_starts);
    free(file->tokens);
    free(file->text);
    free(file->path);
    free(file);
}
