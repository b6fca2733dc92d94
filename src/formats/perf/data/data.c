/* Reads a recording's header and records from a file or a pipe. */
#include "data.h"

#include "records.h"
#include "replay.h"

enum { MAGIC_SIZE = 8 };

bool perf_data_probe(struct source_head *head)
{
    return !head->was_utf16 && head->size >= MAGIC_SIZE &&
           (memcmp(head->bytes, "PERFILE2", MAGIC_SIZE) == 0 ||
            memcmp(head->bytes, "2ELIFREP", MAGIC_SIZE) == 0 ||
            memcmp(head->bytes, "PERFFILE", MAGIC_SIZE) == 0);
}

static void note_damage(struct profile *profile, const struct perf_header *header, bool is_cut)
{
    if (!header->is_pipe_form && header->data_end == UINT64_MAX)
        profile_add_note(
            profile, "format",
            "%s is unfinished: perf was killed, or is still recording. The samples so far are shown, and "
            "the last ones may be missing. Stop perf with Ctrl-C, and let it finish writing.",
            profile->name);
    else if (is_cut)
        profile_add_note(profile, "format",
                         "%s is cut short. The samples before the cut are shown, so totals are too low. Copy "
                         "or record it again.",
                         profile->name);
    else if (header->lacks_features)
        profile_add_note(profile, "format",
                         "%s is cut short after its samples, so build ids and the names of events may be "
                         "missing. Copy it again.",
                         profile->name);
}

static bool read_recording(const struct read_context *context, struct perf_header *header,
                           struct perf_replay *replay)
{
    struct stream *stream = context->stream;
    struct error *error = context->error;
    if (!perf_header_read(header, stream, error))
        return false;
    struct perf_records records = {.stream = stream, .end = header->data_end};
    struct perf_record record;
    enum perf_next next;
    do
        next = perf_records_next(&records, &record, error);
    while (next == PERF_NEXT_RECORD && perf_replay_take(replay, record, error));
    perf_records_free(&records);
    if (next == PERF_NEXT_RECORD || next == PERF_NEXT_FAILED)
        return false;
    perf_header_read_features(header, stream);
    /* Whatever feeds a pipe must not find it closed, and gzip's checksum comes last. */
    if (!stream->source.read_at)
        stream_discard(stream, UINT64_MAX);
    note_damage(context->builder->profile, header, next == PERF_NEXT_CUT);
    return perf_replay_finish(replay, error);
}

bool perf_data_read(const struct read_context *context)
{
    struct perf_header header = {0};
    struct perf_replay *replay =
        perf_replay_create(context->builder, &header, context->options, &context->stream->limits);
    const bool ok = read_recording(context, &header, replay);
    perf_replay_free(replay);
    perf_header_free(&header);
    return ok;
}
