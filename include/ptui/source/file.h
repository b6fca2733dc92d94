/* A source file in memory, cut into lines and coloured. It is constant once read. */
#ifndef PTUI_SOURCE_FILE_H
#define PTUI_SOURCE_FILE_H

#include "ptui/base/buffer.h"
#include "ptui/base/error.h"
#include "ptui/base/vec.h"

enum { SOURCE_MAX_BYTES = 32 << 20 };

struct source_file {
    char *path;
    char *text;      /* each line ends in a zero byte */
    uint8_t *tokens; /* an enum token for each byte of `text` */
    size_t size;
    index_vec line_starts;
    _Atomic uint32_t sharers; /* holders beyond the first */
};

/* Reads a regular text file; never waits on a pipe or touches a device. NULL, with the cause, otherwise. */
struct source_file *source_read(const char *path, struct error *error);

/* The same for bytes that were read elsewhere, which it takes. `path` is only a name. */
struct source_file *source_from_bytes(const char *path, struct buffer *bytes, struct error *error);

static inline bool source_same_text(const struct source_file *a, const struct source_file *b)
{
    return a == b || (a->size == b->size && memcmp(a->text, b->text, a->size) == 0);
}

static inline int32_t source_line_count(const struct source_file *file)
{
    return (int32_t)file->line_starts.count;
}

static inline bool source_has_line(const struct source_file *file, int64_t number)
{
    return file && number >= 1 && number <= source_line_count(file);
}

/* Lines are numbered from 1. */
static inline const char *source_line(const struct source_file *file, int32_t number)
{
    return file->text + file->line_starts.items[number - 1];
}

static inline const uint8_t *source_line_tokens(const struct source_file *file, int32_t number)
{
    return file->tokens + file->line_starts.items[number - 1];
}

/* Whether `word` stands as a whole word in lines `first` to `last`, which may lie outside the file. */
bool source_mentions(const struct source_file *file, const char *word, int64_t first, int64_t last);

/* Whether the line holds anything but white space and comments. */
bool source_line_has_code(const struct source_file *file, int32_t number);

/* Adds a holder, who must call source_free too, on any thread. */
struct source_file *source_share(struct source_file *file);

/* NULL passes. */
void source_free(struct source_file *file);

#endif
