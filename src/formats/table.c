#include "ptui/formats/table.h"

#include "formats/calls/calls.h"
#include "formats/go/goroutines.h"
#include "formats/go_trace/trace.h"
#include "formats/heap/heap.h"
#include "formats/jfr/jfr.h"
#include "formats/json/json.h"
#include "formats/legacy/legacy.h"
#include "formats/otlp/otlp.h"
#include "formats/perf/data/data.h"
#include "formats/perf/script/script.h"
#include "formats/pprof/read.h"
#include "formats/text/stack_texts.h"
#include "ptui/base/text.h"
#include "ptui/io/foreign.h"

/* Twice happens, when a server compresses its reply. A gzip file can also contain itself. */
enum { MAX_LAYERS = 3, CHECKSUM_SEARCH = 64 << 20 };

/* A format must show itself within the head, unless it is one that logs hold and the source starts as text.
 */
enum { HEAD_SIZE = 64 * 1024, LOG_START = 512 };

#define LOG_MARK "goroutine "

/* Where two rows accept the same line, the earlier wins. */
static const struct format {
    const char *name;
    format_probe *probe;
    format_reader *read;
    bool (*is_banner)(const char *line); /* what the producer itself prints first, which needs no note */
    bool is_recording; /* its samples are summed as they are read, so it may be of any length */
    bool is_unmarked;  /* it is known by the shape of its lines alone */
    bool is_in_logs;   /* it is sought beyond the head, wherever LOG_MARK stands */
} formats[] = {
    {"perf.data", perf_data_probe, perf_data_read, .is_recording = true},
    {"Go trace", go_trace_probe, go_trace_read, .is_recording = true},
    {"JFR", jfr_probe, jfr_read, .is_recording = true},
    {"gperftools CPU", legacy_cpu_probe, legacy_cpu_read},
    {"pstats", pstats_probe, pstats_read},
    {"JSON", json_profile_probe, json_profile_read},
    {"jeprof --raw", legacy_symbolized_probe, legacy_symbolized_read},
    {"heap text", legacy_heap_probe, legacy_heap_read},
    {"jemalloc", legacy_jemalloc_probe, legacy_jemalloc_read},
    {"Go counts", legacy_count_probe, legacy_count_read, .is_in_logs = true},
    {"threadz", legacy_threads_probe, legacy_threads_read},
    {"Java text", legacy_java_probe, legacy_java_read},
    {"contention text", legacy_contention_probe, legacy_contention_read},
    {"goroutine dump", goroutines_probe, goroutines_read, .is_in_logs = true},
    {"heaptrack", heaptrack_probe, heaptrack_read, .is_recording = true},
    {"massif", massif_probe, massif_read},
    {"callgrind", callgrind_probe, callgrind_read, .is_recording = true},
    {"bpftrace", bpftrace_probe, bpftrace_read, bpftrace_is_banner},
    {"bcc", bcc_probe, bcc_read},
    {"bcc memleak", memleak_probe, memleak_read, memleak_is_banner},
    {"DTrace", dtrace_probe, dtrace_read, dtrace_is_banner},
    {"perf script", perf_script_probe, perf_script_read, .is_recording = true, .is_unmarked = true},
    {"folded", folded_probe, folded_read, .is_unmarked = true},
    {"OTLP", otlp_probe, otlp_read},
    {"pprof", pprof_probe, pprof_read},
};

static bool ends_lines_with_returns(const uint8_t *head, size_t size)
{
    const uint8_t *first = memchr(head, '\r', size);
    return first && first + 1 < head + size && !memchr(head, '\n', size) &&
           foreign_text_length(head, size) == size;
}

static const struct format *first_to_accept(struct source_head *head, bool in_log)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if ((!in_log || formats[i].is_in_logs) && formats[i].probe(head))
            return &formats[i];
    return NULL;
}

/* Returns the format, and sets the number of the line at which it starts; or NULL. */
static const struct format *find_format(struct source_head head, bool in_log, uint64_t *first_line)
{
    struct buffer text = {0};
    buffer_add_bytes(&text, head.bytes, foreign_text_length(head.bytes, head.probed_size));
    const struct format *found = NULL;
    for (char *line = text.bytes, *following = NULL; !found && line && *line; line = following) {
        char *end = strchrnul(line, '\n');
        following = end + (*end == '\n');
        while (end > line && end[-1] == '\r')
            end--;
        *end = '\0';
        /* Alone, the line at which the head ends would not show that it is one of a log in JSON. */
        if (head.goes_on && !*following && head.line && *head.line == '{' && *line == '{')
            break;
        head.line = line + lines_mark_length(line);
        head.following = following;
        head.first_line++;
        found = first_to_accept(&head, in_log);
    }
    buffer_free(&text);
    if (!found) {
        head.line = head.following = "";
        head.lines_are_over = true;
        head.first_line = 1;
        found = first_to_accept(&head, in_log);
    }
    *first_line = head.first_line;
    return found;
}

static struct source_head head_of(struct stream *stream, bool was_utf16)
{
    const size_t size = stream_fill(stream, HEAD_SIZE);
    return (struct source_head){stream_bytes(stream), size, size < HEAD_SIZE ? size : HEAD_SIZE,
                                size >= HEAD_SIZE, was_utf16};
}

/* Passes over about `size` bytes, to the start of a line, and counts the lines as skipped. */
static void skip_log(struct lines *lines, size_t size)
{
    const uint8_t *start = stream_bytes(lines->stream), *last = memrchr(start, '\n', size);
    const uint8_t *end = last ? last + 1 : start + size;
    for (const uint8_t *at = start, *stop; (stop = memchr(at, '\n', (size_t)(end - at))); at = stop + 1)
        lines_skip_earlier(lines, ++lines->number, stop > at + (*at == '\r'));
    stream_skip(lines->stream, (size_t)(end - start));
}

/* Goes through a long text, a head at a time. They overlap, so that a dump keeps the message above it. */
static const struct format *find_in_log(struct lines *lines, uint64_t *first_line)
{
    enum { STEP = HEAD_SIZE / 4 * 3 };
    struct stream *stream = lines->stream;
    while (stream->position < limits_size(&stream->limits) && stream_fill(stream, 1)) {
        const struct source_head head = head_of(stream, false);
        const size_t length = foreign_text_length(head.bytes, head.probed_size);
        const struct format *format = memmem(head.bytes, length, LOG_MARK, strlen(LOG_MARK))
                                          ? find_format(head, true, first_line)
                                          : NULL;
        if (format) {
            *first_line += lines->number;
            return format;
        }
        /* A stray control character ends a head, and the search goes on after it. */
        skip_log(lines, length < head.probed_size ? length + 1 : length < STEP ? length : STEP);
    }
    return NULL;
}

static bool read_format(const struct format *format, uint64_t first_line, struct lines lines,
                        const struct read_options *options, struct profile *profile, struct error *error)
{
    struct stream *stream = lines.stream;
    /* Limits start once the format is known, so that a large file of another kind is called what it is. */
    struct limits limits = stream->limits;
    limits.rule = format->is_recording ? SIZE_OF_RECORDING : SIZE_OF_PROFILE;
    if (!stream_limit(stream, limits))
        return false;
    while (lines.number + 1 < first_line && lines_next(&lines))
        if (!format->is_banner || !format->is_banner(lines.text))
            lines_skip(&lines);
    lines_note_skipped(&lines, profile, "above the profile");
    struct builder builder = {profile};
    const bool ok = format->read(&(struct read_context){stream, &lines, &builder, options, error});
    builder_free(&builder);
    if (ok)
        lines_note_skipped(&lines, profile, "in or below the profile");
    return ok;
}

static bool read_content(struct stream *stream, bool was_utf16, const struct read_options *options,
                         struct profile *profile, struct error *error)
{
    const struct source_head head = head_of(stream, was_utf16);
    const size_t size = head.size;
    if (ends_lines_with_returns(head.bytes, size))
        return error_set(error,
                         "has lines that end in a carriage return alone: pipe it through tr '\\r' '\\n'");
    uint64_t first_line = 0;
    const struct format *format = find_format(head, false, &first_line);
    struct lines lines = {.stream = stream};
    if (format)
        return (!format->is_unmarked || foreign_check_report(head.bytes, size, error)) &&
               read_format(format, first_line, lines, options, profile, error);
    if (was_utf16 && foreign_text_length(head.bytes, size) < size)
        return error_set(error, "was damaged by being saved as UTF-16 text, as a PowerShell redirect does: "
                                "fetch it again with curl -o");
    if (foreign_check(head.bytes, size, error))
        return error_set(error, "is in no format that ptui reads");
    const size_t first_bytes = size < LOG_START ? size : LOG_START;
    format =
        foreign_text_length(head.bytes, first_bytes) == first_bytes ? find_in_log(&lines, &first_line) : NULL;
    return format && read_format(format, first_line, lines, options, profile, error);
}

/* Damaged compressed data decodes as nonsense long before its checksum shows the real cause. */
static void read_on_to_checksum(struct stream *stream)
{
    const uint64_t limit = stream->position + CHECKSUM_SEARCH;
    stream->limits.rule = SIZE_FREE;
    while (stream->source.never_stalls && stream->position < limit && stream_fill(stream, 1))
        stream_skip(stream, stream_fill(stream, 1));
}

bool formats_read(struct stream *stream, const struct read_options *options, struct profile *profile,
                  struct error *error)
{
    const size_t head_size = stream_fill(stream, HEAD_SIZE);
    const char *damage =
        foreign_text_damage(stream_bytes(stream), head_size < HEAD_SIZE ? head_size : HEAD_SIZE);
    struct packing packings[MAX_LAYERS];
    size_t layers = 0;
    for (struct stream *unpacked;
         layers < MAX_LAYERS && (unpacked = stream_unpack(stream, &packings[layers])); layers++) {
        stream = unpacked;
        /* For a layer that holds another, which may go on for ever and yield nothing. */
        stream->limits = (struct limits){SIZE_OF_PROFILE, options->max_size, true};
        stream->limits.max_size = limits_room(&stream->limits);
    }
    const bool is_utf16 = stream_is_utf16(stream);
    stream = stream_as_utf8(stream);
    const struct limits limits = {SIZE_FREE, options->max_size, layers > 0, profile};
    stream->limits = limits;
    const bool ok = read_content(stream, is_utf16, options, profile, error) && !stream->failed;
    if (!ok && layers)
        read_on_to_checksum(stream);
    if (stream->failed)
        *error = stream->error;
    if (!ok && damage && !task_cancelled(options->task))
        error_format(error, false,
                     "was damaged by being saved as text, which %s: copy it again in binary mode, or fetch "
                     "it with curl -o",
                     damage);
    stream_close(stream);

    if (layers > 1)
        profile_add_note(profile, "format", "%s was compressed more than once. It was unpacked all the way.",
                         profile->name);
    for (size_t layer = 0; layer < layers; layer++)
        if (packings[layer].had_trailer)
            profile_add_note(profile, "format", "%s has other bytes after its %s data. They were skipped.",
                             profile->name, packings[layer].name);
    return ok && limits_check_whole(&limits, error) && profile_finish(profile, error);
}

bool formats_read_as(const char *name, struct stream *stream, const struct read_options *options,
                     struct profile *profile, struct error *error)
{
    const struct format *format = formats;
    while (format < formats + COUNT_OF(formats) && !text_equal(format->name, name))
        format++;
    const struct limits limits = {SIZE_FREE, options->max_size, false, profile};
    stream->limits = limits;
    const bool ok = format < formats + COUNT_OF(formats)
                        ? read_format(format, 1, (struct lines){.stream = stream}, options, profile, error) &&
                              !stream->failed
                        : error_set(error, "is in no format that ptui reads");
    if (stream->failed)
        *error = stream->error;
    stream_close(stream);
    return ok && limits_check_whole(&limits, error) && profile_finish(profile, error);
}
