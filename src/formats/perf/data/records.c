#include "records.h"

#include <inttypes.h>
#include <linux/perf_event.h>
#include <stdlib.h>

#include "ptui/io/codec.h"

enum { HEAD_SIZE = sizeof(struct perf_event_header), ROOM_SIZE = 256 * 1024 };

static enum perf_next refuse(const struct perf_records *records, const char *cause, struct error *error)
{
    error_format(error, false,
                 "is a perf recording that is damaged near byte %" PRIu64 " (%s): copy or record it again",
                 records->stream->position, cause);
    return PERF_NEXT_FAILED;
}

static enum perf_next next_plain(struct perf_records *records, struct perf_record *record,
                                 struct error *error)
{
    struct stream *stream = records->stream;
    if (!stream_discard(stream, records->trailing))
        return PERF_NEXT_CUT;
    records->trailing = 0;
    if (stream->position >= records->end)
        return PERF_NEXT_END;
    const size_t available = stream_fill(stream, HEAD_SIZE);
    if (available < HEAD_SIZE)
        return !available && records->end == UINT64_MAX ? PERF_NEXT_END : PERF_NEXT_CUT;
    struct perf_event_header head;
    memcpy(&head, stream_bytes(stream), sizeof head);
    /* A crash can leave zeros where the file was not written yet. */
    if (!head.size && !head.type && stream_only_padding_left(stream))
        return PERF_NEXT_CUT;
    if (head.size < HEAD_SIZE || head.size > records->end - stream->position)
        return refuse(records, "a record has an impossible size", error);
    if (stream_fill(stream, head.size) < head.size)
        return PERF_NEXT_CUT;
    *record = (struct perf_record){
        head.type, head.misc, {stream_bytes(stream) + HEAD_SIZE, head.size - (size_t)HEAD_SIZE}};
    stream_skip(stream, head.size);
    if (head.type == RECORD_TRACING_DATA) {
        struct cursor body = record->body;
        records->trailing = cursor_u32(&body);
    }
    return PERF_NEXT_RECORD;
}

static void start_unpacking(struct perf_records *records, struct perf_record record)
{
    if (!records->zstd) {
        records->zstd = codec_zstd.create();
        records->room = memory_resize(NULL, ROOM_SIZE, 1);
        records->unpacked.bytes = records->room;
    }
    const uint64_t size = record.type == RECORD_COMPRESSED2 ? cursor_u64(&record.body) : record.body.left;
    records->packed =
        (struct cursor){record.body.bytes, size < record.body.left ? (size_t)size : record.body.left};
}

/* All compressed records are one zstd stream, and a record inside may span two of them. */
static enum perf_next next_unpacked(struct perf_records *records, struct perf_record *record,
                                    struct error *error)
{
    for (;;) {
        struct cursor rest = records->unpacked;
        struct perf_event_header head = {0};
        cursor_copy(&rest, &head, sizeof head);
        if (!rest.overran && head.size < HEAD_SIZE)
            return refuse(records, "a compressed record has an impossible size", error);
        *record =
            (struct perf_record){head.type, head.misc, cursor_take(&rest, head.size - (size_t)HEAD_SIZE)};
        if (!rest.overran) {
            records->unpacked = rest;
            return PERF_NEXT_RECORD;
        }
        if (!records->packed.left && !records->may_hold_more)
            return PERF_NEXT_END;
        memmove(records->room, records->unpacked.bytes, records->unpacked.left);
        const size_t kept = records->unpacked.left;
        struct codec_step step = {records->packed.bytes, records->packed.left, records->room + kept,
                                  ROOM_SIZE - kept};
        codec_zstd.step(records->zstd, &step);
        if (step.fault)
            return refuse(records, "its zstd data cannot be unpacked", error);
        records->stream->unpacked_within += step.out_size;
        if (!stream_check_limits(records->stream))
            return refuse(records, records->stream->error.message, error);
        cursor_take(&records->packed, step.in_size);
        records->may_hold_more = kept + step.out_size == ROOM_SIZE;
        records->unpacked = (struct cursor){records->room, kept + step.out_size};
    }
}

enum perf_next perf_records_next(struct perf_records *records, struct perf_record *record,
                                 struct error *error)
{
    for (;;) {
        enum perf_next next = records->zstd ? next_unpacked(records, record, error) : PERF_NEXT_END;
        if (next != PERF_NEXT_END)
            return next;
        next = next_plain(records, record, error);
        if (next != PERF_NEXT_RECORD)
            return next == PERF_NEXT_END && records->unpacked.left ? PERF_NEXT_CUT : next;
        if (record->type != RECORD_COMPRESSED && record->type != RECORD_COMPRESSED2)
            return next;
        if (!codec_zstd.create) {
            extra_refuse(codec_zstd.missing, "was recorded with perf record -z", error);
            return PERF_NEXT_FAILED;
        }
        start_unpacking(records, *record);
    }
}

void perf_records_free(struct perf_records *records)
{
    if (records->zstd)
        codec_zstd.destroy(records->zstd);
    free(records->room);
}
