/* What the readers of stack_texts.h share: parts of lines, and a profile built from names. */
#ifndef PTUI_FORMATS_STACK_TEXT_H
#define PTUI_FORMATS_STACK_TEXT_H

#include "ptui/base/idmap.h"
#include "ptui/base/text.h"
#include "ptui/formats/fields.h"
#include "ptui/formats/stack_texts.h"
#include "ptui/profile/builder.h"

/* The metric of a file that does not say what it counts. */
#define PLAIN_COUNT "count"

#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdefABCDEF"

struct slice {
    const char *start, *end;
};

static inline size_t slice_length(struct slice text)
{
    return (size_t)(text.end - text.start);
}

static inline struct slice slice_of(const char *text)
{
    return (struct slice){text, text + strlen(text)};
}

static inline struct slice slice_trim(struct slice text)
{
    while (text.start < text.end && field_is_blank(*text.start))
        text.start++;
    return (struct slice){text.start, field_trim_end(text.start, text.end)};
}

static inline const char *slice_find(struct slice text, const char *part)
{
    return memmem(text.start, slice_length(text), part, strlen(part));
}

static inline bool slice_starts(struct slice text, const char *prefix)
{
    return slice_length(text) >= strlen(prefix) && memcmp(text.start, prefix, strlen(prefix)) == 0;
}

static inline bool slice_ends(struct slice text, const char *suffix)
{
    const size_t length = strlen(suffix);
    return slice_length(text) >= length && memcmp(text.end - length, suffix, length) == 0;
}

/* Whether the text is not empty, and has only these letters. */
bool slice_is_all(struct slice text, const char *letters);

/* Returns what follows the last blank. */
struct slice slice_last_word(struct slice text);

/* Returns the "(" that matches the ")" at the end, or NULL. */
const char *slice_last_group(struct slice text);

/* Takes ":12" off the end. */
bool slice_take_line_number(struct slice *text, int32_t *line);

/* Returns the trimmed line at `*rest`, and moves to the next. */
struct slice slice_next_line(const char **rest);

/* Zeroed but for `profile`, it is ready. */
struct stack_text {
    struct profile *profile;
    struct idmap functions, mappings;
    struct intern locations, label_sets;
    index_vec key;
};

struct text_call {
    uint32_t name, file, binary; /* text */
    int32_t line;
    bool is_inlined; /* into its caller */
};

uint32_t stack_text_keep(struct stack_text *stacks, struct slice text);
void stack_text_add_metric(struct stack_text *stacks, const char *type, const char *unit);

/* Returns the location of a call and those inlined there, which come first. */
uint32_t stack_text_location(struct stack_text *stacks, const struct text_call *calls, size_t count);

/* Pushes the locations of a stack, given leaf first. */
void stack_text_push(struct stack_text *stacks, const struct text_call *calls, size_t count);

/* An empty value adds no label. */
void stack_text_label(struct stack_text *stacks, const char *key, struct slice value);

/* Returns the set of the labels pushed since the last call. Equal sets are one. */
uint32_t stack_text_end_labels(struct stack_text *stacks);

void stack_text_free(struct stack_text *stacks);

/* Counts lines that turned out to be of no use after the reader had moved on. */
void stack_text_skip(struct lines *lines, uint64_t first, uint64_t count);

#endif
