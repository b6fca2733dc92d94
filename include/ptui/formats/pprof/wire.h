/* The protobuf wire format, for the messages that are too many to unpack one by one. */
#ifndef PTUI_FORMATS_PPROF_WIRE_H
#define PTUI_FORMATS_PPROF_WIRE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum wire_type { WIRE_VARINT = 0, WIRE_FIXED64 = 1, WIRE_BYTES = 2, WIRE_FIXED32 = 5 };

enum { WIRE_LONGEST_VARINT = 10 };

/* Inlined, these keep a message in registers. Compilers find them too long to do so unasked. */
#define WIRE_INLINE __attribute__((always_inline)) static inline

struct wire {
    const uint8_t *at, *end;
};

struct wire_field {
    uint64_t number;
    enum wire_type type;
    uint64_t value;   /* of a varint; otherwise the size of the body */
    struct wire body; /* set by wire_next */
};

static inline size_t wire_size(struct wire wire)
{
    return (size_t)(wire.end - wire.at);
}

/* Reads a number; false if it is cut short or too long. */
WIRE_INLINE bool wire_varint(struct wire *wire, uint64_t *value)
{
    if (wire->at < wire->end && *wire->at < 0x80) {
        *value = *wire->at++;
        return true;
    }
    if (wire_size(*wire) >= 2 && wire->at[1] < 0x80) {
        *value = (wire->at[0] & 0x7fU) | (unsigned)wire->at[1] << 7;
        wire->at += 2;
        return true;
    }
    uint64_t sum = 0;
    for (unsigned shift = 0; shift < 7 * WIRE_LONGEST_VARINT && wire->at < wire->end; shift += 7) {
        const uint8_t byte = *wire->at++;
        sum |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80) {
            *value = sum;
            return true;
        }
    }
    *value = sum;
    return false;
}

/* Reads a field up to its body. */
WIRE_INLINE bool wire_header(struct wire *wire, struct wire_field *field)
{
    uint64_t key;
    if (!wire_varint(wire, &key))
        return false;
    field->number = key >> 3;
    field->type = (enum wire_type)(key & 7);
    field->value = field->type == WIRE_FIXED64 ? 8 : 4;
    if (field->type == WIRE_VARINT || field->type == WIRE_BYTES)
        return field->number && wire_varint(wire, &field->value);
    return field->number && (field->type == WIRE_FIXED64 || field->type == WIRE_FIXED32);
}

static inline uint64_t wire_body_size(const struct wire_field *field)
{
    return field->type == WIRE_VARINT ? 0 : field->value;
}

/* Reads a whole field. The body of a varint is its own bytes, so that a repeated integer can be
 * read in the same way whether or not it is packed. */
WIRE_INLINE bool wire_next(struct wire *wire, struct wire_field *field)
{
    const uint8_t *start = wire->at;
    if (!wire_header(wire, field) || wire_body_size(field) > wire_size(*wire))
        return false;
    if (field->type == WIRE_VARINT) {
        while (*start++ >= 0x80)
            continue;
        field->body = (struct wire){start, wire->at};
    } else {
        field->body = (struct wire){wire->at, wire->at + field->value};
        wire->at = field->body.end;
    }
    return true;
}

/* Whether the field can be a repeated integer, packed or not. */
static inline bool wire_holds_integers(const struct wire_field *field)
{
    return field->type == WIRE_VARINT || field->type == WIRE_BYTES;
}

/* Takes the next key if it is that of field `number`, which is below 16, and of that type. */
static inline bool wire_take_key(struct wire *wire, unsigned number, enum wire_type type)
{
    const bool is_next = wire->at < wire->end && *wire->at == (number << 3 | type);
    wire->at += is_next;
    return is_next;
}

/* Reads the length and the body that follow a key of type WIRE_BYTES. */
WIRE_INLINE bool wire_body(struct wire *wire, struct wire *body)
{
    uint64_t size;
    if (!wire_varint(wire, &size) || size > wire_size(*wire))
        return false;
    *body = (struct wire){wire->at, wire->at + size};
    wire->at = body->end;
    return true;
}

/* Reads a message whose fields 1 to `count`, which is below 16, are integers into `values`, skipping any
 * others. */
WIRE_INLINE bool wire_integers(struct wire message, uint64_t *values, size_t count)
{
    /* Producers write fields in order, and keys that are expected need no taking apart. */
    for (unsigned i = 0; i < count; i++)
        if (wire_take_key(&message, i + 1, WIRE_VARINT) && !wire_varint(&message, &values[i]))
            return false;
    for (struct wire_field field; message.at < message.end;) {
        if (!wire_next(&message, &field) || (field.number <= count && field.type != WIRE_VARINT))
            return false;
        if (field.number <= count)
            values[field.number - 1] = field.value;
    }
    return true;
}

#endif
