/* One JSON value from a stream, a token at a time. After a failure every call does nothing and finds
 * nothing, so a reader need only check `failed` at its end. A null counts as a value left out. */
#ifndef PTUI_FORMATS_JSON_COMMON_INPUT_H
#define PTUI_FORMATS_JSON_COMMON_INPUT_H

#include "ptui/base/buffer.h"
#include "ptui/base/vec.h"
#include "ptui/io/stream.h"

enum { JSON_MAX_NESTING = 1 << 20 };

enum token_type {
    TOKEN_CLOSE, /* of an object or a list; also all that there is after a failure */
    TOKEN_OBJECT,
    TOKEN_LIST,
    TOKEN_KEY,
    TOKEN_TEXT,
    TOKEN_NUMBER,
    TOKEN_BOOLEAN,
    TOKEN_NULL,
};

struct json_token {
    long double number; /* which holds a time in nanoseconds since 1970 exactly */
    uint64_t line;
    size_t text; /* in `texts` */
    enum token_type type;
};

struct json_input {
    struct stream *stream;
    struct yajl_handle_t *parser;
    VEC(struct json_token) tokens; /* of the latest piece of the stream */
    struct buffer texts, key;
    size_t next, depth, scanned;
    uint64_t token_total;  /* of the earlier pieces */
    uint64_t line;         /* of the token last looked at */
    uint64_t scanned_line; /* at `scanned` bytes into the piece */
    bool ended, failed;
    bool is_malformed; /* `error` holds a fault of syntax, which takes effect when the tokens run out */
    struct error *error;
};

/* Starts at the stream's position, which is on that line. Failures go to `error`. */
void json_input_open(struct json_input *input, struct stream *stream, uint64_t line, struct error *error);

/* Once the whole value is read, the stream stands just after it. */
void json_input_close(struct json_input *input);

/* Fails, unless it has already. The cause follows "line 7 ". */
PRINTF_LIKE(2, 3) void json_refuse(struct json_input *input, const char *format, ...);

/* Returns the type of the next token, without taking it. */
enum token_type json_peek(struct json_input *input);

/* Goes into an object or a list. */
bool json_enter(struct json_input *input, enum token_type type);

/* Moves to the object's next member, or leaves the object. */
bool json_next_member(struct json_input *input);

/* Whether the list has another item; if not, leaves it. */
bool json_next_item(struct json_input *input);

static inline bool json_key_is(const struct json_input *input, const char *key)
{
    return strcmp(buffer_text(&input->key), key) == 0;
}

/* These take a value, and return `absent` for null. A text lasts until the next call. */
long double json_take_number(struct json_input *input, long double absent);
int64_t json_take_integer(struct json_input *input, int64_t absent);
const char *json_take_text(struct json_input *input);

/* Takes a number that may be in quotes. NAN if there is none. */
long double json_take_loose_number(struct json_input *input);

/* Passes over one value, with all that it holds. */
void json_skip(struct json_input *input);

#endif
