#include <stdlib.h>

#define ZLIB_CONST
#include <zlib.h>

#include "profile.pb-c.h"
#include "ptui/base/buffer.h"
#include "ptui/formats/pprof/pprof.h"
#include "recording.h"

enum { GZIP_WRAPPER = 16, MEMORY_LEVEL = 8, PIECE_SIZE = 64 * 1024 };

/* Messages that are joined end to end merge, so each record is packed as a Profile of its own and
 * nothing is held twice. */
struct writer {
    const struct profile *profile;
    FILE *out;
    z_stream deflater;
    VEC(uint8_t) pending;
};

static void compress_pending(struct writer *writer, int flush)
{
    writer->deflater.next_in = writer->pending.items;
    writer->deflater.avail_in = (uInt)writer->pending.count;
    do {
        uint8_t piece[PIECE_SIZE];
        writer->deflater.next_out = piece;
        writer->deflater.avail_out = sizeof piece;
        (void)deflate(&writer->deflater, flush); /* it cannot fail on a stream that is set up */
        fwrite(piece, 1, sizeof piece - writer->deflater.avail_out, writer->out);
    } while (writer->deflater.avail_out == 0);
    writer->deflater.next_out = NULL;
    writer->pending.count = 0;
}

static void emit(struct writer *writer, const Pprof__Profile *part)
{
    vec_reserve(&writer->pending, pprof__profile__get_packed_size(part));
    writer->pending.count += pprof__profile__pack(part, writer->pending.items + writer->pending.count);
    if (writer->pending.count >= PIECE_SIZE)
        compress_pending(writer, Z_NO_FLUSH);
}

#define EMIT_ONE(writer, field, record)              \
    do {                                             \
        Pprof__Profile part = PPROF__PROFILE__INIT;  \
        __typeof__(record) *records[] = {&(record)}; \
        part.n_##field = 1;                          \
        part.field = records;                        \
        emit(writer, &part);                         \
    } while (0)

static Pprof__ValueType value_type(uint32_t type, uint32_t unit)
{
    Pprof__ValueType message = PPROF__VALUE_TYPE__INIT;
    message.type = type;
    message.unit = unit;
    return message;
}

static void write_header(struct writer *writer)
{
    const struct profile *profile = writer->profile;
    for (size_t i = 0; i < profile->metrics.count; i++) {
        Pprof__ValueType type = value_type(profile->metrics.items[i].type, profile->metrics.items[i].unit);
        EMIT_ONE(writer, sample_type, type);
    }
    Pprof__ValueType period_type = value_type(profile->period_type, profile->period_unit);
    Pprof__Profile header = PPROF__PROFILE__INIT;
    header.drop_frames = profile->drop_frames;
    header.keep_frames = profile->keep_frames;
    header.time_nanos = profile->time_nanos;
    header.duration_nanos = profile->duration_nanos;
    header.period_type = &period_type;
    header.period = profile->period;
    header.default_sample_type = profile->default_type;
    header.doc_url = profile->doc_url;
    header.n_comment = profile->comments.count;
    header.comment = memory_zeroed(header.n_comment, sizeof *header.comment);
    for (size_t i = 0; i < header.n_comment; i++)
        header.comment[i] = profile->comments.items[i];
    emit(writer, &header);
    free(header.comment);
}

static void write_samples(struct writer *writer)
{
    const struct profile *profile = writer->profile;
    VEC(uint64_t) ids = {0};
    VEC(Pprof__Label) labels = {0};
    VEC(Pprof__Label *) pointers = {0};
    for (uint32_t index = 0; index < profile_sample_count(profile); index++) {
        const uint32_t set = profile->label_sets.items[index];
        ids.count = labels.count = pointers.count = 0;
        for (uint32_t at = profile->stack_starts.items[index]; at < profile->stack_starts.items[index + 1];
             at++)
            vec_push(&ids, profile->stacks.items[at] + 1ULL);
        for (uint32_t at = profile->label_starts.items[set]; at < profile->label_starts.items[set + 1];
             at++) {
            Pprof__Label label = PPROF__LABEL__INIT;
            label.key = profile->labels.items[at].key;
            label.str = profile->labels.items[at].text;
            label.num = profile->labels.items[at].number;
            label.num_unit = profile->labels.items[at].unit;
            vec_push(&labels, label);
        }
        for (size_t i = 0; i < labels.count; i++)
            vec_push(&pointers, &labels.items[i]);
        Pprof__Sample sample = PPROF__SAMPLE__INIT;
        sample.n_location_id = ids.count;
        sample.location_id = ids.items;
        sample.n_value = profile->metrics.count;
        sample.value = profile->values.items + index * profile->metrics.count;
        sample.n_label = pointers.count;
        sample.label = pointers.items;
        EMIT_ONE(writer, sample, sample);
    }
    vec_free(&pointers);
    vec_free(&labels);
    vec_free(&ids);
}

static void write_mappings(struct writer *writer)
{
    for (size_t i = 0; i < writer->profile->mappings.count; i++) {
        const struct mapping *from = &writer->profile->mappings.items[i];
        Pprof__Mapping mapping = PPROF__MAPPING__INIT;
        mapping.id = i + 1;
        mapping.memory_start = from->start;
        mapping.memory_limit = from->limit;
        mapping.file_offset = from->offset;
        mapping.filename = from->file;
        mapping.build_id = from->build_id;
        mapping.has_functions = from->has_functions;
        mapping.has_filenames = from->has_filenames;
        mapping.has_line_numbers = from->has_line_numbers;
        mapping.has_inline_frames = from->has_inline_frames;
        EMIT_ONE(writer, mapping, mapping);
    }
}

static void write_locations(struct writer *writer)
{
    const struct profile *profile = writer->profile;
    VEC(Pprof__Line) lines = {0};
    VEC(Pprof__Line *) pointers = {0};
    for (size_t index = 0; index < profile->locations.count; index++) {
        lines.count = pointers.count = 0;
        for (uint32_t at = profile->frame_starts.items[index]; at < profile->frame_starts.items[index + 1];
             at++) {
            Pprof__Line line = PPROF__LINE__INIT;
            line.function_id = profile->frames.items[at].function + 1ULL;
            line.line = profile->frames.items[at].line;
            line.column = profile->frames.items[at].column;
            if (profile->frames.items[at].function != NONE)
                vec_push(&lines, line);
        }
        for (size_t i = 0; i < lines.count; i++)
            vec_push(&pointers, &lines.items[i]);
        const struct location *from = &profile->locations.items[index];
        Pprof__Location location = PPROF__LOCATION__INIT;
        location.id = index + 1;
        location.mapping_id = from->mapping == NONE ? 0 : from->mapping + 1ULL;
        location.address = from->address;
        location.is_folded = from->is_folded;
        location.n_line = pointers.count;
        location.line = pointers.items;
        EMIT_ONE(writer, location, location);
    }
    vec_free(&pointers);
    vec_free(&lines);
}

static void write_functions(struct writer *writer)
{
    for (size_t i = 0; i < writer->profile->functions.count; i++) {
        const struct function *from = &writer->profile->functions.items[i];
        Pprof__Function function = PPROF__FUNCTION__INIT;
        function.id = i + 1;
        function.name = from->name;
        function.system_name = from->system_name;
        function.filename = from->file;
        function.start_line = from->start_line;
        EMIT_ONE(writer, function, function);
    }
}

static void write_strings(struct writer *writer)
{
    struct buffer copy = {0};
    for (uint32_t i = 0; i < intern_count(&writer->profile->strings); i++) {
        buffer_cut(&copy, 0);
        buffer_add(&copy, profile_text(writer->profile, i));
        ProtobufCBinaryData text = {copy.length, (uint8_t *)copy.bytes};
        Pprof__Profile part = PPROF__PROFILE__INIT;
        part.n_string_table = 1;
        part.string_table = &text;
        emit(writer, &part);
    }
    buffer_free(&copy);
}

static void write_part(void *writer, Pprof__Recording *recording)
{
    EMIT_ONE(writer, recording, *recording);
}

static void write_file(const struct profile *profile, bool is_recording, FILE *out)
{
    struct writer writer = {.profile = profile, .out = out};
    if (deflateInit2(&writer.deflater, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WRAPPER + MAX_WBITS,
                     MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
        memory_exhausted();
    write_header(&writer);
    write_samples(&writer);
    write_mappings(&writer);
    write_locations(&writer);
    write_functions(&writer);
    write_strings(&writer);
    if (is_recording)
        pprof_recording_split(profile, write_part, &writer);
    compress_pending(&writer, Z_FINISH);
    deflateEnd(&writer.deflater);
    vec_free(&writer.pending);
}

void pprof_write(const struct profile *profile, FILE *out)
{
    write_file(profile, false, out);
}

void pprof_write_recording(const struct profile *profile, FILE *out)
{
    write_file(profile, true, out);
}
