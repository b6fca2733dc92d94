/* Messages in protobuf. The Collector's file exporter puts a length before each. */
#include "message.h"
#include "otlp.h"
#include "ptui/base/cursor.h"
#include "ptui/io/foreign.h"

enum { LENGTH_SIZE = 4, WIRE_BYTES = 2 };

/* In pprof, field 1 holds numbers and field 2 only fields 1 to 3. Here they hold other messages. */
static bool starts_message(struct cursor bytes)
{
    const uint8_t tag = cursor_byte(&bytes);
    const uint64_t size = cursor_varint(&bytes, false);
    const uint8_t inner = cursor_byte(&bytes), field = inner >> 3;
    if (!size || (inner & 7) != WIRE_BYTES)
        return false;
    const bool has_empty_mapping =
        field == 1 && !cursor_byte(&bytes) && (cursor_byte(&bytes) & 7) == WIRE_BYTES;
    return !bytes.overran && field &&
           ((tag == 0x0a && field <= 3) || (tag == 0x12 && field <= 7 && (field >= 4 || has_empty_mapping)));
}

static bool has_lengths(const uint8_t *bytes, size_t size)
{
    return size > LENGTH_SIZE && bytes[0] < 0x0a &&
           starts_message((struct cursor){bytes + LENGTH_SIZE, size - LENGTH_SIZE});
}

bool otlp_probe(struct source_head *head)
{
    return head->lines_are_over && !head->was_utf16 &&
           foreign_text_length(head->bytes, head->probed_size) < head->probed_size &&
           (has_lengths(head->bytes, head->size) || starts_message((struct cursor){head->bytes, head->size}));
}

struct budget {
    struct arena arena;
    uint64_t left;
};

static void *allocate(void *context, size_t size)
{
    struct budget *budget = context;
    budget->left = size < budget->left ? budget->left - size : 0;
    return budget->left ? arena_alloc(&budget->arena, size) : NULL;
}

static void leave_to_arena(void *context, void *memory)
{
    (void)context, (void)memory;
}

static bool read_message(struct otlp *otlp, size_t size)
{
    struct stream *stream = otlp->context->stream;
    struct error *error = otlp->context->error;
    struct budget budget = {.left = limits_room(&stream->limits)};
    const Otlp__Data *data = otlp__data__unpack(&(ProtobufCAllocator){allocate, leave_to_arena, &budget},
                                                size, stream_bytes(stream));
    bool ok = false;
    if (!budget.left)
        error_format(error, false,
                     "has an OpenTelemetry message that does not fit in memory: raise --max_size");
    else if (!data)
        error_format(error, false,
                     "is OpenTelemetry data, but not a profile of release 1.8 to 1.11 of that protocol, or "
                     "it is cut short or damaged");
    else if (!data->dictionary || !data->dictionary->n_stack_table)
        error_format(error, false, OTLP_TOO_OLD);
    else
        ok = otlp_find_layout(data, &otlp->layout, error) && otlp_add_message(otlp, data);
    stream_skip(stream, size);
    arena_free(&budget.arena);
    return ok;
}

bool otlp_read(const struct read_context *context)
{
    struct stream *stream = context->stream;
    struct otlp otlp = {context};
    size_t size = stream_fill(stream, 64);
    if (!has_lengths(stream_bytes(stream), size)) {
        for (size_t more = 0; (more = stream_fill(stream, size + 1)) > size;)
            size = more;
        return otlp_finish(&otlp, !stream->failed && read_message(&otlp, size));
    }
    bool ok = true;
    while (ok && (size = stream_fill(stream, LENGTH_SIZE))) {
        size = cursor_number_at((struct cursor){stream_bytes(stream), size, true}, 0, LENGTH_SIZE);
        ok = stream_fill(stream, LENGTH_SIZE + size) >= LENGTH_SIZE + size ||
             error_set(context->error, "is cut short, in the middle of an OpenTelemetry message");
        if (ok)
            stream_skip(stream, LENGTH_SIZE);
        ok = ok && (!size || read_message(&otlp, size));
    }
    return otlp_finish(&otlp, ok && !stream->failed);
}
