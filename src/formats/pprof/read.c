/* Takes a pprof file a window of records at a time, and says where it is damaged. */
#include "read.h"

#include <inttypes.h>

#include "ptui/base/units.h"
#include "ptui/io/foreign.h"
#include "ptui/profile/naming.h"
#include "reader.h"

/* A length past this is taken for damage, without reading on to see. */
enum { ABSURD_FIELD = 1 << 30 };

/* Says why the field at `position` cannot be read, unless all that is left is padding. */
static bool stop_at_bad_field(struct pprof_reader *reader, struct stream *stream, bool cut_short)
{
    const uint64_t position = stream->position;
    const bool has_content =
        reader->profile->metrics.count || reader->strings.count > 1 || reader->value_count;
    if (has_content && stream_only_padding_left(stream)) {
        profile_add_note(reader->profile, "format", "%s ends in blank padding, which was skipped.",
                         reader->profile->name);
        return true;
    }
    if (!has_content)
        return error_set(reader->error, "is not a pprof profile%s", cut_short ? ", or is cut short" : "");
    if (cut_short)
        return error_set(reader->error, "is cut short: it ends inside the record at byte %" PRIu64, position);
    return error_set(reader->error, "is corrupt: the record at byte %" PRIu64 " is not valid", position);
}

static bool read_records(struct pprof_reader *reader, struct stream *stream)
{
    for (size_t available; (available = stream_fill(stream, (size_t)2 * WIRE_LONGEST_VARINT)) > 0;) {
        struct wire wire = {stream_bytes(stream), stream_bytes(stream) + available};
        struct wire_field field;
        if (!wire_header(&wire, &field))
            return stop_at_bad_field(reader, stream, wire.at == wire.end && stream->ended);
        if (wire_body_size(&field) > ABSURD_FIELD)
            return stop_at_bad_field(reader, stream, false);
        const size_t header = available - wire_size(wire), size = header + (size_t)wire_body_size(&field);
        if (size > header + PPROF_LONGEST_FIELD &&
            stream_fill(stream, PPROF_LONGEST_FIELD) >= PPROF_LONGEST_FIELD)
            return error_set(reader->error,
                             "has a record at byte %" PRIu64
                             " that is longer than the %d MiB that ptui reads",
                             stream->position, LIMITS_STRING_MIB);
        if (stream_fill(stream, size) < size)
            return stop_at_bad_field(reader, stream, true);
        /* That record is whole, and as a rule so are many behind it. */
        struct wire records = {stream_bytes(stream), stream_bytes(stream) + stream_fill(stream, size)};
        const bool is_valid = pprof_decode_fields(reader, &records);
        const size_t decoded = (size_t)(records.at - stream_bytes(stream));
        stream_skip(stream, decoded);
        if (!is_valid || !decoded)
            return stop_at_bad_field(reader, stream, false);
        if (reader->strings.count > LIMITS_SAMPLES)
            return error_set(reader->error,
                             "has more than the %s strings that ptui reads: record a shorter profile",
                             unit_grouped(LIMITS_SAMPLES).text);
    }
    return true;
}

bool pprof_probe(struct source_head *head)
{
    struct error ignored;
    return head->lines_are_over &&
           !(head->was_utf16 && foreign_text_length(head->bytes, head->size) < head->size) &&
           foreign_check(head->bytes, head->size, &ignored);
}

bool pprof_read(const struct read_context *context)
{
    struct stream *stream = context->stream;
    struct pprof_reader reader = {.profile = context->builder->profile, .error = context->error};
    bool ok = read_records(&reader, stream) && !stream->failed && pprof_link(&reader);
    reader.profile->has_pprof_names = reader.profile->functions.count > 0 &&
                                      intern_find_text(&reader.profile->strings, NAMESAKES_COMMENT) == NONE;
    ok = ok && pprof_recording_apply(&reader.recording, reader.profile, reader.error);
    pprof_recording_free(&reader.recording);
    buffer_free(&reader.labels);
    intern_free(&reader.label_sets);
    vec_free(&reader.strings);
    vec_free(&reader.location_codes);
    vec_free(&reader.function_codes);
    vec_free(&reader.mapping_codes);
    vec_free(&reader.odd_ids);
    idmap_free(&reader.odd_codes);
    return ok;
}
