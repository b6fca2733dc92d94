/* One chunk of a recording. It describes its own types, and has its own pools of constants. */
#ifndef PTUI_SRC_FORMATS_JFR_CHUNK_H
#define PTUI_SRC_FORMATS_JFR_CHUNK_H

#include "ptui/base/buffer.h"
#include "ptui/base/cursor.h"
#include "ptui/base/idmap.h"
#include "ptui/base/intern.h"

enum { JFR_HEADER_SIZE = 68, JFR_METADATA = 0, JFR_CHECKPOINT = 1 };

enum jfr_encoding { JFR_STRUCT, JFR_BYTE, JFR_INTEGER, JFR_FLOAT, JFR_DOUBLE, JFR_STRING };

/* The fields that ptui has a use for, whatever type has them. */
enum jfr_role {
    ROLE_START,
    ROLE_DURATION,
    ROLE_THREAD,
    ROLE_STACK,
    ROLE_STATE,
    ROLE_AMOUNT, /* the bytes, samples or time that an event stands for */
    ROLE_SIZE,   /* of one object */
    ROLE_CLASS,
    ROLE_ID,
    ROLE_NAME,
    ROLE_OTHER_NAME, /* a thread's by the system, a method's descriptor, or a setting's value */
    ROLE_TYPE,
    ROLE_TRUNCATED,
    ROLE_FRAMES,
    ROLE_METHOD,
    ROLE_LINE,
    ROLE_COUNT,
};

struct jfr_field {
    uint32_t type;
    enum jfr_role role; /* ROLE_COUNT if it has none */
    bool is_constant, is_array;
    double nanos; /* in one unit of a length of time; 0 for ticks, and for anything else */
};

struct jfr_type {
    uint64_t id;
    const char *name;
    enum jfr_encoding encoding;
    uint32_t first_field, field_count;
    struct idmap pool; /* from a constant's key to its offset in the chunk */
};

struct jfr_chunk {
    const uint8_t *bytes;
    size_t size;
    int64_t start_nanos, duration_nanos, start_ticks;
    double nanos_per_tick;
    struct intern strings;
    VEC(struct jfr_type) types;
    VEC(struct jfr_field) fields;
    struct idmap type_of_id;
    bool is_damaged; /* once it is, all values are empty */
};

/* Where a field's value is written. Zeroed, it is a field that its type lacks. */
struct jfr_value {
    const struct jfr_field *field;
    struct cursor at;
};

struct jfr_record {
    struct jfr_value values[ROLE_COUNT];
};

/* Reads a number, whose ninth byte has all its bits. */
static inline uint64_t jfr_varint(struct cursor *cursor)
{
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 56; shift += 7) {
        const uint64_t byte = cursor_byte(cursor);
        value |= (byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
    return value | (uint64_t)cursor_byte(cursor) << 56;
}

/* Gives the next event's type id and its fields. False at the end, and if its size cannot be. */
bool jfr_next_event(struct jfr_chunk *chunk, struct cursor *events, uint64_t *type, struct cursor *body);

static inline struct cursor jfr_events(const struct jfr_chunk *chunk)
{
    return cursor_after((struct cursor){chunk->bytes, chunk->size}, JFR_HEADER_SIZE);
}

/* Reads the types that the metadata at `offset` describes. */
void jfr_read_types(struct jfr_chunk *chunk, uint64_t offset);

/* After that, finds every constant. */
void jfr_read_pools(struct jfr_chunk *chunk);

/* Moves past a value of that type, and sets where its fields are unless `record` is NULL. */
void jfr_split(struct jfr_chunk *chunk, uint32_t type, struct cursor *at, struct jfr_record *record);

/* Returns the fields of a value, which may be a constant. All are empty for null. */
struct jfr_record jfr_open(struct jfr_chunk *chunk, struct jfr_value value);

/* Returns a number, a flag, or the key of a constant. */
static inline uint64_t jfr_number(struct jfr_value value)
{
    return value.field ? jfr_varint(&value.at) : 0;
}

/* Returns a length of time in nanoseconds; 0 if it cannot be one. */
int64_t jfr_nanos(const struct jfr_chunk *chunk, struct jfr_value value);

/* Moves past a string that stands at the cursor itself, and adds it to `out` unless that is NULL. */
void jfr_take_string(struct jfr_chunk *chunk, struct cursor *at, struct buffer *out);

/* Sets `out` to a string, or to the string that a type of one field, such as a symbol, stands for. */
const char *jfr_text(struct jfr_chunk *chunk, struct jfr_value value, struct buffer *out);

void jfr_chunk_free(struct jfr_chunk *chunk);

#endif
