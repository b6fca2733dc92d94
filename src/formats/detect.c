#include "detect.h"

#include "ptui/formats/json/json.h"
#include "ptui/formats/legacy/legacy.h"
#include "ptui/formats/perf/data/data.h"
#include "ptui/formats/perf/script/script.h"
#include "ptui/formats/pprof/pprof.h"
#include "ptui/formats/text/stack_texts.h"
#include "ptui/io/foreign.h"
#include "ptui/profile/builder.h"

/* Twice happens, when a server compresses its reply. A gzip file can also contain itself. */
enum { MAX_LAYERS = 3, CHECKSUM_SEARCH = 64 << 20 };

/* A format must show itself within so many bytes. */
enum { HEAD_SIZE = 64 * 1024 };

/* pprof's own format has no signature, so it is what remains when no row of either table fits. */
static const struct binary_format {
    bool (*recognises)(const uint8_t *head, size_t size);
    bool (*read)(struct stream *stream, struct profile *profile, struct error *error);
} binary_formats[] = {
    {legacy_is_cpu, legacy_read_cpu},
};

/* Each line of the head is offered to each row in turn, with the rest of the head, whose lines may end in
 * CRLF and whose last may be incomplete. The reader starts with the line that it recognised as the current
 * one. Its error does not name the file, and what it passes to lines_skip gets a note. */
static const struct text_format {
    bool (*recognises)(const char *line, const char *following);
    bool (*read)(struct lines *lines, struct profile *profile, struct error *error);
    bool (*is_banner)(const char *line); /* what the producer itself prints first, which needs no note */
    bool takes_bytes;                    /* it starts before that line instead, and reads the stream itself */
} text_formats[] = {
    {json_profile_recognises, json_profile_read, .takes_bytes = true},
    {legacy_is_heap, legacy_read_heap},
    {legacy_is_jemalloc, legacy_read_jemalloc},
    {legacy_is_count, legacy_read_count},
    {legacy_is_threads, legacy_read_threads},
    {legacy_is_java, legacy_read_java},
    {legacy_is_contention, legacy_read_contention},
    {goroutines_recognises, goroutines_read},
    {bpftrace_recognises, bpftrace_read, bpftrace_is_banner},
    {dtrace_recognises, dtrace_read, dtrace_is_banner},
    {perf_script_recognises, perf_script_read},
};

static const struct text_format folded_format = {NULL, folded_read};

static bool ends_lines_with_returns(const uint8_t *head, size_t size)
{
    const uint8_t *first = memchr(head, '\r', size);
    return first && first + 1 < head + size && !memchr(head, '\n', size) &&
           foreign_text_length(head, size) == size;
}

/* Returns the format, and the number of the line at which it starts; or NULL. */
static const struct text_format *find_text_format(const uint8_t *head, size_t size, uint64_t *first_line)
{
    struct buffer text = {0};
    buffer_add_bytes(&text, head, foreign_text_length(head, size < HEAD_SIZE ? size : HEAD_SIZE));
    const struct text_format *found = NULL;
    *first_line = 0;
    for (char *line = text.bytes, *following = NULL; !found && line && *line; line = following) {
        char *end = strchrnul(line, '\n');
        following = end + (*end == '\n');
        while (end > line && end[-1] == '\r')
            end--;
        *end = '\0';
        ++*first_line;
        for (size_t i = 0; !found && i < COUNT_OF(text_formats); i++)
            found = text_formats[i].recognises(line, following) ? &text_formats[i] : NULL;
    }
    buffer_free(&text);
    if (found)
        return found;
    *first_line = folded_find_start(head, size < HEAD_SIZE ? size : HEAD_SIZE, size >= HEAD_SIZE);
    return *first_line ? &folded_format : NULL;
}

static bool read_text(struct stream *stream, const struct text_format *format, uint64_t first_line,
                      struct profile *profile, struct error *error)
{
    struct lines lines = {.stream = stream};
    while (lines.number + 1 < first_line && lines_next(&lines))
        if (!format->is_banner || !format->is_banner(lines.text))
            lines_skip(&lines);
    lines_note_skipped(&lines, profile, "above the profile");
    if (!(format->takes_bytes || lines_next(&lines)) || !format->read(&lines, profile, error))
        return false;
    lines_note_skipped(&lines, profile, "in or below the profile");
    return true;
}

/* Limits start once the format is known, so that a large file of another kind is called what it is. */
static bool admit(struct stream *stream, bool is_recording)
{
    struct limits limits = stream->limits;
    limits.rule = is_recording ? SIZE_OF_RECORDING : SIZE_OF_PROFILE;
    return stream_limit(stream, limits);
}

static bool read_content(struct stream *stream, bool was_utf16, struct load_binaries binaries,
                         const struct task *task, struct profile *profile, struct error *error)
{
    const size_t size = stream_fill(stream, HEAD_SIZE);
    const uint8_t *head = stream_bytes(stream);
    if (!was_utf16 && perf_is_data(head, size))
        return admit(stream, true) && perf_read_data(stream, binaries, task, profile, error);
    for (size_t i = 0; !was_utf16 && i < COUNT_OF(binary_formats); i++)
        if (binary_formats[i].recognises(head, size))
            return admit(stream, false) && binary_formats[i].read(stream, profile, error);
    if (ends_lines_with_returns(head, size))
        return error_set(error,
                         "has lines that end in a carriage return alone: pipe it through tr '\\r' '\\n'");
    uint64_t first_line = 0;
    const struct text_format *format = find_text_format(head, size, &first_line);
    if (format)
        return admit(stream, format->read == perf_script_read) &&
               read_text(stream, format, first_line, profile, error);
    if (was_utf16 && foreign_text_length(head, size) < size)
        return error_set(error, "was damaged by being saved as UTF-16 text, as a PowerShell redirect does: "
                                "fetch it again with curl -o");
    return foreign_check(head, size, error) && admit(stream, false) && pprof_read(stream, profile, error);
}

/* Damaged compressed data decodes as nonsense long before its checksum shows the real cause. */
static void read_on_to_checksum(struct stream *stream)
{
    const uint64_t limit = stream->position + CHECKSUM_SEARCH;
    stream->limits.rule = SIZE_FREE;
    while (stream->source.never_stalls && stream->position < limit && stream_fill(stream, 1))
        stream_skip(stream, stream_fill(stream, 1));
}

bool detect_and_read(struct stream *stream, struct load_binaries binaries, struct profile *profile,
                     struct task *task, struct error *error)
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
        stream->limits = (struct limits){SIZE_OF_PROFILE, binaries.http.max_size, true};
        stream->limits.max_size = limits_room(&stream->limits);
    }
    const bool is_utf16 = stream_is_utf16(stream);
    stream = stream_as_utf8(stream);
    const struct limits limits = {SIZE_FREE, binaries.http.max_size, layers > 0, profile};
    stream->limits = limits;
    const bool ok = read_content(stream, is_utf16, binaries, task, profile, error) && !stream->failed;
    if (!ok && layers)
        read_on_to_checksum(stream);
    if (stream->failed)
        *error = stream->error;
    if (!ok && damage && !task_cancelled(task))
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
