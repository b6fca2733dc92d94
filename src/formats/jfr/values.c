/* Walking over a chunk's events and values. */
#include "chunk.h"
#include "ptui/base/utf8.h"

enum { STRING_NULL, STRING_EMPTY, STRING_CONSTANT, STRING_UTF8, STRING_UTF16, STRING_LATIN1 };

enum { MOST_NESTING = 16 };

bool jfr_next_event(struct jfr_chunk *chunk, struct cursor *events, uint64_t *type, struct cursor *body)
{
    if (!events->left || chunk->is_damaged)
        return false;
    struct cursor peek = *events;
    *body = cursor_take(events, jfr_varint(&peek));
    jfr_varint(body);
    *type = jfr_varint(body);
    chunk->is_damaged = body->overran;
    return !chunk->is_damaged;
}

static void add_character(struct buffer *out, uint64_t character)
{
    utf8_add(out, character && character <= 0x10ffff && character >> 11 != 0xd800 >> 11 ? (uint32_t)character
                                                                                        : UTF8_REPLACEMENT);
}

static void take_utf16(struct cursor *at, uint64_t length, struct buffer *out)
{
    for (uint64_t i = 0; i < length && !at->overran; i++) {
        uint64_t character = jfr_varint(at);
        if (character >> 10 == 0xd800 >> 10 && i + 1 < length) {
            character = 0x10000 + ((character & 0x3ff) << 10 | (jfr_varint(at) & 0x3ff));
            i++;
        }
        if (out)
            add_character(out, character);
    }
}

void jfr_take_string(struct jfr_chunk *chunk, struct cursor *at, struct buffer *out)
{
    const uint8_t encoding = cursor_byte(at);
    const uint64_t length = encoding > STRING_EMPTY ? jfr_varint(at) : 0;
    if (encoding == STRING_UTF16) {
        take_utf16(at, length, out);
    } else if (encoding == STRING_UTF8 || encoding == STRING_LATIN1) {
        const struct cursor text = cursor_take(at, length);
        if (out && text.left && encoding == STRING_UTF8)
            buffer_add_bytes(out, text.bytes, strnlen((const char *)text.bytes, text.left));
        for (size_t i = 0; out && encoding == STRING_LATIN1 && i < text.left; i++)
            add_character(out, text.bytes[i]);
    }
    chunk->is_damaged |= encoding > STRING_LATIN1 || at->overran;
}

/* A struct that is being passed over. */
struct level {
    const struct jfr_field *field, *end;
    uint64_t items; /* left of the field before `field` */
};

static struct level level_of(const struct jfr_chunk *chunk, const struct jfr_type *type)
{
    const struct jfr_field *first = chunk->fields.items + type->first_field;
    return (struct level){first, first + type->field_count};
}

static void skip_plain(struct jfr_chunk *chunk, enum jfr_encoding encoding, struct cursor *at)
{
    if (encoding == JFR_INTEGER)
        jfr_varint(at);
    else if (encoding == JFR_STRING)
        jfr_take_string(chunk, at, NULL);
    else
        *at = cursor_after(*at, encoding == JFR_BYTE    ? 1
                                : encoding == JFR_FLOAT ? sizeof(float)
                                                        : sizeof(double));
}

void jfr_split(struct jfr_chunk *chunk, uint32_t type, struct cursor *at, struct jfr_record *record)
{
    struct level levels[MOST_NESTING];
    size_t depth = 0;
    if (chunk->types.items[type].encoding != JFR_STRUCT)
        skip_plain(chunk, chunk->types.items[type].encoding, at);
    else if (chunk->types.items[type].field_count)
        levels[depth++] = level_of(chunk, &chunk->types.items[type]);
    while (depth && !at->overran && !chunk->is_damaged) {
        struct level *level = &levels[depth - 1];
        if (!level->items && level->field == level->end) {
            depth--;
        } else if (!level->items) {
            const struct jfr_field *field = level->field++;
            if (record && depth == 1 && field->role != ROLE_COUNT)
                record->values[field->role] = (struct jfr_value){field, *at};
            level->items = field->is_array ? jfr_varint(at) : 1;
        } else {
            const struct jfr_field *field = level->field - 1;
            const struct jfr_type *own = &chunk->types.items[field->type];
            level->items--;
            if (field->is_constant || own->encoding != JFR_STRUCT)
                skip_plain(chunk, field->is_constant ? JFR_INTEGER : own->encoding, at);
            else if (depth < MOST_NESTING && own->field_count) /* so that every step takes a byte */
                levels[depth++] = level_of(chunk, own);
            else
                chunk->is_damaged = true;
        }
    }
    chunk->is_damaged |= at->overran;
}

/* Moves from a constant's key to its value. False if the pool lacks it, which stands for null. */
static bool follow(const struct jfr_chunk *chunk, uint32_t type, struct cursor *at)
{
    const uint32_t offset = idmap_get(&chunk->types.items[type].pool, jfr_varint(at));
    *at = cursor_after((struct cursor){chunk->bytes, chunk->size}, offset);
    return offset != NONE;
}

struct jfr_record jfr_open(struct jfr_chunk *chunk, struct jfr_value value)
{
    struct jfr_record record = {0};
    if (value.field && !value.field->is_array &&
        (!value.field->is_constant || follow(chunk, value.field->type, &value.at)))
        jfr_split(chunk, value.field->type, &value.at, &record);
    return chunk->is_damaged ? (struct jfr_record){0} : record;
}

int64_t jfr_nanos(const struct jfr_chunk *chunk, struct jfr_value value)
{
    const double unit = value.field && value.field->nanos > 0 ? value.field->nanos : chunk->nanos_per_tick;
    const double nanos = (double)jfr_number(value) * unit + 0.5;
    return nanos < 0x1p61 ? (int64_t)nanos : 0;
}

const char *jfr_text(struct jfr_chunk *chunk, struct jfr_value value, struct buffer *out)
{
    buffer_cut(out, 0);
    for (size_t depth = 0; value.field && !value.field->is_array && depth < MOST_NESTING; depth++) {
        const struct jfr_type *type = &chunk->types.items[value.field->type];
        if (value.field->is_constant && !follow(chunk, value.field->type, &value.at))
            break;
        if (type->encoding != JFR_STRING) {
            value.field = type->encoding == JFR_STRUCT && type->field_count
                              ? &chunk->fields.items[type->first_field]
                              : NULL;
            continue;
        }
        struct cursor key = value.at;
        if (cursor_byte(&key) != STRING_CONSTANT)
            jfr_take_string(chunk, &value.at, out);
        else if (follow(chunk, value.field->type, &key))
            jfr_take_string(chunk, &key, out);
        break;
    }
    return buffer_text(out);
}

static void read_checkpoint(struct jfr_chunk *chunk, struct cursor body)
{
    enum { LEADING_NUMBERS = 3 }; /* its time, its duration, and the way to the one before */
    for (size_t i = 0; i < LEADING_NUMBERS; i++)
        jfr_varint(&body);
    cursor_byte(&body);
    for (uint64_t pools = jfr_varint(&body); pools && !body.overran && !chunk->is_damaged; pools--) {
        const uint32_t type = idmap_get(&chunk->type_of_id, jfr_varint(&body));
        uint64_t count = jfr_varint(&body);
        chunk->is_damaged |= count && type == NONE;
        for (; count && !body.overran && !chunk->is_damaged; count--) {
            const uint64_t key = jfr_varint(&body);
            idmap_set(&chunk->types.items[type].pool, key, (uint32_t)(body.bytes - chunk->bytes));
            jfr_split(chunk, type, &body, NULL);
        }
    }
    chunk->is_damaged |= body.overran;
}

void jfr_read_pools(struct jfr_chunk *chunk)
{
    struct cursor events = jfr_events(chunk), body;
    for (uint64_t type = 0; jfr_next_event(chunk, &events, &type, &body);)
        if (type == JFR_CHECKPOINT)
            read_checkpoint(chunk, body);
}

void jfr_chunk_free(struct jfr_chunk *chunk)
{
    for (size_t i = 0; i < chunk->types.count; i++)
        idmap_free(&chunk->types.items[i].pool);
    vec_free(&chunk->types);
    vec_free(&chunk->fields);
    idmap_free(&chunk->type_of_id);
    intern_free(&chunk->strings);
}
