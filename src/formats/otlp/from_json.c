/* Messages in JSON, one after another. The schema's own description says where each member goes. */
#include <ctype.h>
#include <errno.h>

#include "message.h"
#include "otlp.h"
#include "ptui/base/text.h"

struct pending {
    struct json_value object;
    ProtobufCMessage *message;
};

struct mapper {
    const struct json_tree *tree;
    struct arena arena;
    VEC(struct pending) pending;
};

bool otlp_is_evident(const struct json_tree *tree, struct json_value root)
{
    return !json_is_null(json_member(tree, root, "resourceProfiles")) ||
           !json_is_null(json_member(tree, root, "resource_profiles"));
}

/* Keys may be in camel case, and release 1.8 has lists in the singular. */
static bool names_field(const char *key, const char *field)
{
    for (; *key; key++, field++) {
        field += *field == '_' && *key != '_';
        if (tolower((unsigned char)*key) != *field)
            return false;
    }
    return !*field || text_equal(field, "s");
}

static ProtobufCMessage *begin_message(struct mapper *mapper, const ProtobufCMessageDescriptor *kind,
                                       struct json_value object)
{
    ProtobufCMessage *message = arena_alloc(&mapper->arena, kind->sizeof_message);
    protobuf_c_message_init(kind, message);
    vec_push(&mapper->pending, (struct pending){object, message});
    return message;
}

/* Large numbers are in quotes. */
static bool take_number(const struct mapper *mapper, struct json_value value, uint64_t *number)
{
    const char *text = json_string(mapper->tree, value);
    char *end = NULL;
    errno = 0;
    *number = value.is_whole ? (uint64_t)value.whole : strtoull(text, &end, 10);
    return value.is_whole || (*text && !*end && !errno);
}

/* `place` has room for a number or a pointer. */
static bool set_value(struct mapper *mapper, const ProtobufCFieldDescriptor *field, struct json_value value,
                      void *place)
{
    switch (field->type) {
    case PROTOBUF_C_TYPE_MESSAGE:
        *(ProtobufCMessage **)place = begin_message(mapper, field->descriptor, value);
        return value.type == TOKEN_OBJECT;
    case PROTOBUF_C_TYPE_STRING:
        *(const char **)place = json_string(mapper->tree, value);
        return value.type == TOKEN_TEXT;
    case PROTOBUF_C_TYPE_BOOL:
        *(protobuf_c_boolean *)place = json_whole(value, 0) != 0;
        return value.type == TOKEN_BOOLEAN;
    default:
        return take_number(mapper, value, place);
    }
}

static bool set_field(struct mapper *mapper, ProtobufCMessage *message, const ProtobufCFieldDescriptor *field,
                      struct json_value value)
{
    void *place = (char *)message + field->offset, *quantifier = (char *)message + field->quantifier_offset;
    const bool is_pointer = field->type == PROTOBUF_C_TYPE_MESSAGE || field->type == PROTOBUF_C_TYPE_STRING;
    if (field->label != PROTOBUF_C_LABEL_REPEATED) {
        if (!is_pointer)
            *(protobuf_c_boolean *)quantifier = true;
        return set_value(mapper, field, value, place);
    }
    const size_t count = value.type == TOKEN_LIST ? json_count(value) : 1,
                 size = is_pointer ? sizeof(void *) : sizeof(uint64_t);
    char *items = arena_alloc(&mapper->arena, count * size);
    *(void **)place = items;
    *(size_t *)quantifier = count;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = set_value(mapper, field,
                       value.type == TOKEN_LIST ? json_item(mapper->tree, value, (int64_t)i) : value,
                       items + i * size);
    return ok;
}

static bool fill_message(struct mapper *mapper, struct pending pending, struct error *error)
{
    const ProtobufCMessageDescriptor *kind = pending.message->descriptor;
    for (int64_t i = 0; i < (int64_t)json_count(pending.object); i++) {
        const struct json_value member = json_item(mapper->tree, pending.object, i);
        const char *key = intern_text(&mapper->tree->texts, member.key);
        for (unsigned at = 0; at < kind->n_fields && !json_is_null(member); at++)
            if (names_field(key, kind->fields[at].name) &&
                !set_field(mapper, pending.message, &kind->fields[at], member))
                return error_set(
                    error,
                    OTLP_DAMAGED
                    "\"%s\" has a value of the wrong type, or is from before release 1.8 of that protocol",
                    key);
    }
    return true;
}

static bool read_message(struct otlp *otlp, const struct json_tree *tree, struct json_value root)
{
    struct mapper mapper = {tree};
    const Otlp__Data *data = (const Otlp__Data *)begin_message(&mapper, &otlp__data__descriptor, root);
    bool ok = true;
    while (ok && mapper.pending.count)
        ok = fill_message(&mapper, mapper.pending.items[--mapper.pending.count], otlp->context->error);
    ok = ok &&
         ((data->dictionary && data->dictionary->n_stack_table) ||
          error_set(otlp->context->error, OTLP_TOO_OLD)) &&
         otlp_add_message(otlp, data);
    vec_free(&mapper.pending);
    arena_free(&mapper.arena);
    return ok;
}

bool otlp_read_json(const struct json_tree *tree, struct json_value root, const struct read_context *context)
{
    struct otlp otlp = {context, LAYOUT_1_10};
    struct lines *lines = context->lines;
    bool ok = read_message(&otlp, tree, root);
    for (struct stream *stream = context->stream; ok && stream_fill(stream, 1);) {
        const uint8_t next = *stream_bytes(stream);
        if (isspace(next)) {
            lines->number += next == '\n';
            stream_skip(stream, 1);
            continue;
        }
        if (next != '{')
            break;
        struct json_tree more = {0};
        struct json_input input;
        json_input_open(&input, stream, lines->number + 1, context->error);
        const struct json_value message = json_tree_take(&more, &input);
        lines->number = input.scanned_line - 1;
        ok = !input.failed && read_message(&otlp, &more, message);
        json_input_close(&input);
        json_tree_free(&more);
    }
    return otlp_finish(&otlp, ok);
}
