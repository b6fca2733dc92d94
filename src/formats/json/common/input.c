/* yajl pushes the tokens of one piece of the stream into a queue, from which the readers pull. */
#include "ptui/formats/json/common/input.h"

#include <inttypes.h>
#include <math.h>

#include "config.h"
#include "ptui/base/extras.h"
#include "ptui/base/units.h"
#include "ptui/base/utf8.h"

enum { PIECE_SIZE = 16 * 1024, EXACT_DIGITS = 18 };

#if HAVE_YAJL
#include <yajl/yajl_parse.h>

static void count_lines(struct json_input *input, size_t end)
{
    const uint8_t *piece = stream_bytes(input->stream);
    for (; input->scanned < end; input->scanned++)
        input->scanned_line += piece[input->scanned] == '\n';
}

/* Returns whether yajl should go on. */
static int push(struct json_input *input, enum token_type type, long double number, size_t text)
{
    count_lines(input, yajl_get_bytes_consumed(input->parser));
    vec_push(&input->tokens, (struct json_token){number, input->scanned_line, text, type});
    input->depth += type == TOKEN_OBJECT || type == TOKEN_LIST;
    input->depth -= type == TOKEN_CLOSE;
    input->ended = !input->depth;
    return input->depth && input->depth <= JSON_MAX_NESTING;
}

static size_t keep_text(struct json_input *input, const void *text, size_t length)
{
    const size_t start = input->texts.length;
    const char *at = text, *end = at + length;
    for (const char *zero; (zero = memchr(at, 0, (size_t)(end - at))); at = zero + 1) {
        buffer_add_bytes(&input->texts, at, (size_t)(zero - at));
        utf8_add(&input->texts, UTF8_REPLACEMENT);
    }
    buffer_add_bytes(&input->texts, at, (size_t)(end - at));
    buffer_add_bytes(&input->texts, "", 1);
    return start;
}

static int on_number(void *context, const char *text, size_t length)
{
    struct json_input *input = context;
    int64_t whole = 0;
    size_t digits = 0;
    for (; digits < length && digits < EXACT_DIGITS && text[digits] >= '0' && text[digits] <= '9'; digits++)
        whole = whole * 10 + (text[digits] - '0');
    if (digits == length)
        return push(input, TOKEN_NUMBER, (long double)whole, 0);
    const size_t copy = keep_text(input, text, length);
    return push(input, TOKEN_NUMBER, strtold(input->texts.bytes + copy, NULL), 0);
}

static int on_text(void *context, const unsigned char *text, size_t length)
{
    return push(context, TOKEN_TEXT, 0, keep_text(context, text, length));
}

static int on_key(void *context, const unsigned char *text, size_t length)
{
    return push(context, TOKEN_KEY, 0, keep_text(context, text, length));
}

static int on_null(void *context)
{
    return push(context, TOKEN_NULL, 0, 0);
}

static int on_boolean(void *context, int value)
{
    return push(context, TOKEN_BOOLEAN, value, 0);
}

static int on_object(void *context)
{
    return push(context, TOKEN_OBJECT, 0, 0);
}

static int on_list(void *context)
{
    return push(context, TOKEN_LIST, 0, 0);
}

static int on_close(void *context)
{
    return push(context, TOKEN_CLOSE, 0, 0);
}

static void *allocate(void *context, size_t size)
{
    (void)context;
    return memory_resize(NULL, size, 1);
}

static void *reallocate(void *context, void *block, size_t size)
{
    (void)context;
    return memory_resize(block, size, 1);
}

static void release(void *context, void *block)
{
    (void)context;
    free(block);
}

void json_input_open(struct json_input *input, struct stream *stream, uint64_t line, struct error *error)
{
    static const yajl_callbacks callbacks = {
        .yajl_null = on_null,
        .yajl_boolean = on_boolean,
        .yajl_number = on_number,
        .yajl_string = on_text,
        .yajl_start_map = on_object,
        .yajl_map_key = on_key,
        .yajl_end_map = on_close,
        .yajl_start_array = on_list,
        .yajl_end_array = on_close,
    };
    yajl_alloc_funcs memory = {allocate, reallocate, release, NULL};
    *input = (struct json_input){.stream = stream, .line = line, .scanned_line = line, .error = error};
    input->parser = yajl_alloc(&callbacks, &memory, input);
    yajl_config(input->parser, yajl_allow_comments, 1);
    yajl_config(input->parser, yajl_dont_validate_strings, 1);
}

void json_input_close(struct json_input *input)
{
    yajl_free(input->parser);
    vec_free(&input->tokens);
    buffer_free(&input->texts);
    buffer_free(&input->key);
}

static void explain_syntax(struct json_input *input, size_t size)
{
    const size_t consumed = yajl_get_bytes_consumed(input->parser), at = consumed < size ? consumed : size;
    count_lines(input, at ? at - 1 : 0);
    unsigned char *message = yajl_get_error(input->parser, 0, NULL, 0);
    const char *colon = strstr((const char *)message, ": "),
               *cause = colon ? colon + 2 : (const char *)message;
    error_format(input->error, false,
                 "line %" PRIu64 " is not valid JSON, near byte %" PRIu64
                 ": %.*s. Save or copy the file again",
                 input->scanned_line, input->stream->position + at, (int)strcspn(cause, ".\n"), cause);
    yajl_free_error(input->parser, message);
}

/* What a reader may keep of a token, which can be two bytes in the file. */
enum { BYTES_PER_TOKEN = 16 };

static void parse_piece(struct json_input *input, size_t wanted)
{
    const size_t available = stream_fill(input->stream, wanted),
                 size = available < wanted ? available : wanted;
    input->scanned = 0;
    input->is_malformed = true;
    if (wanted > (size_t)LIMITS_STRING_MIB << 20) {
        error_format(input->error, false,
                     "line %" PRIu64 " has a value longer than the %d MiB that ptui reads",
                     input->scanned_line, LIMITS_STRING_MIB);
    } else if (input->token_total > limits_room(&input->stream->limits) / BYTES_PER_TOKEN) {
        error_format(input->error, false,
                     "has more than %s JSON values: if you trust it, raise the limit with --max_size",
                     unit_grouped((int64_t)(limits_room(&input->stream->limits) / BYTES_PER_TOKEN)).text);
    } else if (!size) {
        error_format(input->error, false,
                     "is cut short: its JSON stops unfinished at line %" PRIu64
                     ". Copy it again, or let the profiler finish writing",
                     input->scanned_line);
    } else if (yajl_parse(input->parser, stream_bytes(input->stream), size) == yajl_status_error) {
        explain_syntax(input, size);
    } else if (input->depth > JSON_MAX_NESTING) {
        error_format(input->error, false, "line %" PRIu64 " has JSON nested more than %d deep",
                     input->scanned_line, JSON_MAX_NESTING);
    } else {
        input->is_malformed = false;
        if (!input->ended)
            count_lines(input, size);
        stream_skip(input->stream, input->scanned);
    }
}
#else
void json_input_open(struct json_input *input, struct stream *stream, uint64_t line, struct error *error)
{
    *input = (struct json_input){.stream = stream, .line = line, .scanned_line = line, .error = error};
}

void json_input_close(struct json_input *input)
{
    (void)input;
}

static void parse_piece(struct json_input *input, size_t wanted)
{
    (void)wanted;
    input->is_malformed = true;
    extra_refuse(EXTRA_YAJL, "is JSON", input->error);
}
#endif

enum token_type json_peek(struct json_input *input)
{
    /* yajl scans an unfinished token again with each piece, so the pieces grow until one ends. */
    for (size_t wanted = PIECE_SIZE; input->next == input->tokens.count; wanted *= 2) {
        input->failed |= input->is_malformed;
        if (input->failed || input->ended)
            return TOKEN_CLOSE;
        input->token_total += input->tokens.count;
        input->next = input->tokens.count = 0;
        buffer_cut(&input->texts, 0);
        parse_piece(input, wanted);
    }
    input->line = input->tokens.items[input->next].line;
    return input->tokens.items[input->next].type;
}

void json_refuse(struct json_input *input, const char *format, ...)
{
    if (input->failed)
        return;
    struct buffer cause = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&cause, format, arguments);
    va_end(arguments);
    error_format(input->error, false, "line %" PRIu64 " %s", input->line, buffer_text(&cause));
    buffer_free(&cause);
    input->failed = true;
    input->is_malformed = false;
    input->next = input->tokens.count;
}

static void advance(struct json_input *input)
{
    input->next += input->next < input->tokens.count;
}

static const struct json_token *take(struct json_input *input, enum token_type type)
{
    static const char *const nouns[] = {
        [TOKEN_CLOSE] = "nothing",
        [TOKEN_OBJECT] = "an object",
        [TOKEN_LIST] = "a list",
        [TOKEN_KEY] = "a key",
        [TOKEN_TEXT] = "text",
        [TOKEN_NUMBER] = "a number",
        [TOKEN_BOOLEAN] = "true or false",
    };
    const enum token_type found = json_peek(input);
    if (found == type)
        return &input->tokens.items[input->next++];
    if (found == TOKEN_NULL)
        advance(input);
    else
        json_refuse(input, "has %s where %s belongs, after \"%.40s\"", nouns[found], nouns[type],
                    buffer_text(&input->key));
    return NULL;
}

bool json_enter(struct json_input *input, enum token_type type)
{
    return take(input, type) != NULL;
}

bool json_next_item(struct json_input *input)
{
    if (json_peek(input) != TOKEN_CLOSE)
        return true;
    advance(input);
    return false;
}

bool json_next_member(struct json_input *input)
{
    const struct json_token *token = json_next_item(input) ? take(input, TOKEN_KEY) : NULL;
    if (token) {
        buffer_cut(&input->key, 0);
        buffer_add(&input->key, input->texts.bytes + token->text);
    }
    return token != NULL;
}

long double json_take_number(struct json_input *input, long double absent)
{
    const struct json_token *token = take(input, TOKEN_NUMBER);
    if (token && fabsl(token->number) < 0x1p63L)
        return token->number;
    if (token)
        json_refuse(input, "has a number too large for 64 bits, after \"%.40s\"", buffer_text(&input->key));
    return absent;
}

long double json_take_loose_number(struct json_input *input)
{
    if (json_peek(input) != TOKEN_TEXT)
        return json_take_number(input, NAN);
    const char *text = json_take_text(input);
    char *end = NULL;
    const long double number = strtold(text, &end);
    return *text && !*end && fabsl(number) < 0x1p63L ? number : NAN;
}

int64_t json_take_integer(struct json_input *input, int64_t absent)
{
    const long double number = json_take_number(input, (long double)absent);
    const int64_t whole = (int64_t)number;
    if ((long double)whole != number)
        json_refuse(input, "has %Lg where a whole number belongs, after \"%.40s\"", number,
                    buffer_text(&input->key));
    return whole;
}

const char *json_take_text(struct json_input *input)
{
    const struct json_token *token = take(input, TOKEN_TEXT);
    return token ? input->texts.bytes + token->text : "";
}

void json_skip(struct json_input *input)
{
    size_t depth = 0;
    do {
        const enum token_type type = json_peek(input);
        if (type == TOKEN_CLOSE && !depth)
            return;
        depth += type == TOKEN_OBJECT || type == TOKEN_LIST;
        depth -= type == TOKEN_CLOSE;
        advance(input);
    } while (depth && !input->failed);
}
