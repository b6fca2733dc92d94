#include "ptui/formats/load.h"

#include <stdio.h>
#include <unistd.h>

#include "capture.h"
#include "ptui/base/text.h"
#include "ptui/formats/foreign.h"
#include "ptui/formats/json_profile.h"
#include "ptui/formats/legacy.h"
#include "ptui/formats/perf_data.h"
#include "ptui/formats/perf_script.h"
#include "ptui/formats/pprof.h"
#include "ptui/formats/stack_texts.h"
#include "ptui/formats/url.h"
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
 * one. Its error does not name the file, and what it passes to lines_skip gets a slip. */
static const struct text_format {
    bool (*recognises)(const char *line, const char *following);
    bool (*read)(struct lines *lines, struct profile *profile, struct error *error);
    bool takes_bytes; /* it starts before that line instead, and reads the stream itself */
} text_formats[] = {
    {json_profile_recognises, json_profile_read, true},
    {legacy_is_heap, legacy_read_heap},
    {legacy_is_jemalloc, legacy_read_jemalloc},
    {legacy_is_count, legacy_read_count},
    {legacy_is_threads, legacy_read_threads},
    {legacy_is_java, legacy_read_java},
    {legacy_is_contention, legacy_read_contention},
    {goroutines_recognises, goroutines_read},
    {bpftrace_recognises, bpftrace_read},
    {dtrace_recognises, dtrace_read},
    {perf_script_recognises, perf_script_read},
};

static const struct text_format folded_format = {NULL, folded_read};

const char *load_source_name(const char *source)
{
    if (text_equal(source, "-"))
        return "standard input";
    return url_is_source(source) ? "a URL" : source;
}

struct source_name load_shown_name(const char *source)
{
    struct buffer shown = {0};
    /* A URL that lacks both its scheme and its port is taken for a file, but may still hold a token. */
    if (url_is_source(source) || (url_split(source).query.length && access(source, F_OK) != 0))
        url_shown(&shown, source);
    else
        buffer_add(&shown, load_source_name(source));
    struct source_name name;
    snprintf(name.text, sizeof name.text, "%s", buffer_text(&shown));
    buffer_free(&shown);
    return name;
}

static bool starts_with(struct stream *stream, const char *signature)
{
    const size_t size = strlen(signature);
    return stream_fill(stream, size) >= size && memcmp(stream_bytes(stream), signature, size) == 0;
}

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
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    if (starts_with(stream, byte_order_mark))
        stream_skip(stream, strlen(byte_order_mark));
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

static bool read_stream(struct stream *stream, struct load_binaries binaries, struct profile *profile,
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
    const bool is_utf16 = starts_with(stream, "\xff\xfe") || starts_with(stream, "\xfe\xff");
    if (is_utf16)
        stream = stream_from_utf16(stream);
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
        profile_add_slip(profile, "format", "%s was compressed more than once. It was unpacked all the way.",
                         profile->name);
    for (size_t layer = 0; layer < layers; layer++)
        if (packings[layer].had_trailer)
            profile_add_slip(profile, "format", "%s has other bytes after its %s data. They were skipped.",
                             profile->name, packings[layer].name);
    return ok && limits_check_whole(&limits, error) && profile_finish(profile, error);
}

static struct profile *give_up(struct profile *profile, struct error *error)
{
    error_format(error, error->is_usage, "%s: %s", profile->name, error->message);
    profile_free(profile);
    return NULL;
}

struct download {
    struct fetched capture;
    struct profile *profile; /* empty but for its name and slips */
};

struct download *download_take(const char *url, const struct http_options *options, struct task *task,
                               struct error *error)
{
    struct download *download = memory_zeroed(1, sizeof *download);
    download->profile = profile_create(load_shown_name(url).text);
    if (task)
        task->reading = url;
    if (capture_take(&download->capture, url, options, download->profile, task, error))
        return download;
    download->profile = give_up(download->profile, error);
    download_free(download);
    return NULL;
}

struct profile *download_read(struct download *download, struct load_binaries binaries, struct task *task,
                              struct error *error)
{
    if (!download)
        return NULL;
    const struct fetched *capture = &download->capture;
    struct profile *profile = download->profile;
    download->profile = NULL;
    binaries.options.beside = NULL;
    const bool ok = read_stream(stream_from_memory(capture->bytes.bytes, capture->bytes.length), binaries,
                                profile, task, error);
    if (ok && !binaries.http.no_symbols)
        capture_ask_names(capture, binaries, profile, task);
    if (!ok && capture->path.length)
        error_format(error, false, "%s (the reply is saved as %s)", error->message, capture->path.bytes);
    download_free(download);
    return ok ? profile : give_up(profile, error);
}

void download_free(struct download *download)
{
    if (!download)
        return;
    capture_free(&download->capture);
    profile_free(download->profile);
    free(download);
}

struct profile *load_profile(const char *source, struct task *task, struct error *error)
{
    return load_profile_with(source, (struct load_binaries){0}, task, error);
}

struct profile *load_profile_with(const char *source, struct load_binaries binaries, struct task *task,
                                  struct error *error)
{
    if (url_is_source(source))
        return download_read(download_take(source, &binaries.http, task, error), binaries, task, error);
    binaries.options.beside = text_equal(source, "-") ? NULL : source;
    struct profile *profile = profile_create(load_shown_name(source).text);
    if (task) {
        task->reading = source;
        task->recorded_at = 0;
    }
    struct stream *stream = stream_open_file(source, task, error);
    return stream && read_stream(stream, binaries, profile, task, error) ? profile : give_up(profile, error);
}
