#include "marshal.h"

#include <math.h>

#include "ptui/base/buffer.h"

enum { IS_REFERRED_TO = 0x80, MOST_DEPTH = 16, LONG_DIGIT_BITS = 15 };

struct container {
    uint32_t object;
    size_t first_pending;
    uint64_t left; /* of a tuple's items */
};

struct reader {
    struct marshal *marshal;
    struct cursor *at;
    index_vec referred, interned; /* Python 3's way to repeat an object, and Python 2's for a text */
    index_vec pending;            /* the items of the open containers */
    struct container open[MOST_DEPTH];
    size_t depth;
};

static double take_long(struct cursor *at)
{
    const int64_t size = (int32_t)cursor_number(at, 4);
    double number = 0;
    for (int64_t i = 0; i < (size < 0 ? -size : size) && !at->overran; i++)
        number += ldexp((double)cursor_number(at, 2), LONG_DIGIT_BITS * (int)(i < 100 ? i : 100));
    return size < 0 ? -number : number;
}

static double take_double(struct cursor *at)
{
    const uint64_t bits = cursor_number(at, sizeof bits);
    double number = 0;
    memcpy(&number, &bits, sizeof number);
    return number;
}

static struct marshal_object take_text(struct reader *reader, size_t size_bytes)
{
    const struct cursor text = cursor_take(reader->at, cursor_number(reader->at, size_bytes));
    const char *bytes = text.left ? (const char *)text.bytes : "";
    return (struct marshal_object){
        .kind = MARSHAL_TEXT, .first = intern_add(&reader->marshal->texts, bytes, strnlen(bytes, text.left))};
}

/* False for a code that plain data does not have. A container is left without its items. */
static bool take_object(struct reader *reader, char code, struct marshal_object *object, uint64_t *items)
{
    struct cursor *at = reader->at;
    *object = (struct marshal_object){.kind = MARSHAL_NUMBER};
    if (code == 'i' || code == 'I') {
        object->number =
            code == 'i' ? (double)(int32_t)cursor_number(at, 4) : (double)(int64_t)cursor_number(at, 8);
    } else if (code == 'l' || code == 'g') {
        object->number = code == 'l' ? take_long(at) : take_double(at);
    } else if (code && strchr("stuaAzZ", code)) {
        *object = take_text(reader, code == 'z' || code == 'Z' ? 1 : 4);
    } else if (code && strchr("()[{", code)) {
        object->kind = code == '{' ? MARSHAL_DICT : MARSHAL_TUPLE;
        *items = code == '{' ? UINT64_MAX : cursor_number(at, code == ')' ? 1 : 4);
    } else {
        object->kind = MARSHAL_NONE;
        return code && strchr("NTF", code);
    }
    return true;
}

static void close_container(struct reader *reader)
{
    struct marshal *marshal = reader->marshal;
    const struct container *container = &reader->open[--reader->depth];
    struct marshal_object *object = &marshal->objects.items[container->object];
    object->first = (uint32_t)marshal->items.count;
    object->count = (uint32_t)(reader->pending.count - container->first_pending);
    for (size_t i = container->first_pending; i < reader->pending.count; i++)
        vec_push(&marshal->items, reader->pending.items[i]);
    reader->pending.count = container->first_pending;
}

static bool take_next(struct reader *reader)
{
    struct marshal *marshal = reader->marshal;
    const uint8_t byte = cursor_byte(reader->at);
    const char code = (char)(byte & ~IS_REFERRED_TO);
    struct container *parent = reader->depth ? &reader->open[reader->depth - 1] : NULL;
    if (code == '0' && parent && marshal->objects.items[parent->object].kind == MARSHAL_DICT) {
        parent->left = 0;
        return true;
    }
    if (parent)
        parent->left--;
    if (code == 'r' || code == 'R') {
        const index_vec *known = code == 'r' ? &reader->referred : &reader->interned;
        const uint64_t index = cursor_number(reader->at, 4);
        if (index < known->count)
            vec_push(&reader->pending, known->items[index]);
        return index < known->count;
    }
    struct marshal_object object;
    uint64_t items = 0;
    if (!take_object(reader, code, &object, &items) || (items && reader->depth == MOST_DEPTH))
        return false;
    const uint32_t index = (uint32_t)marshal->objects.count;
    vec_push(&marshal->objects, object);
    vec_push(&reader->pending, index);
    if (byte & IS_REFERRED_TO)
        vec_push(&reader->referred, index);
    if (code == 't')
        vec_push(&reader->interned, index);
    if (items)
        reader->open[reader->depth++] = (struct container){index, reader->pending.count, items};
    return true;
}

bool marshal_read(struct marshal *marshal, struct cursor *at)
{
    struct reader reader = {marshal, at};
    bool ok = true;
    do {
        ok = take_next(&reader) && !at->overran;
        while (ok && reader.depth && !reader.open[reader.depth - 1].left)
            close_container(&reader);
    } while (ok && reader.depth);
    vec_free(&reader.referred);
    vec_free(&reader.interned);
    vec_free(&reader.pending);
    return ok;
}

void marshal_free(struct marshal *marshal)
{
    vec_free(&marshal->objects);
    vec_free(&marshal->items);
    intern_free(&marshal->texts);
}
