/* A recording is chunks, one after the other. Only one is held at a time. */
#include "jfr.h"

#include <inttypes.h>

#include "events.h"
#include "metrics.h"
#include "ptui/base/text.h"
#include "ptui/base/units.h"

#define MAGIC "FLR"

enum { MAJOR = 2, NEWEST_MINOR = 1, HAS_VARINTS = 1 };

enum {
    AT_MAJOR = 4,
    AT_MINOR = 6,
    AT_SIZE = 8,
    AT_METADATA = 24,
    AT_START = 32,
    AT_STATE = 64,
    AT_FLAGS = 67
};

enum outcome { CHUNK_READ, CHUNK_CUT, CHUNK_FOREIGN, CHUNK_REFUSED };

struct progress {
    struct jfr_recording recording;
    size_t chunks;
    int64_t start, end, recorded; /* nanoseconds */
    bool is_unfinished;
};

bool jfr_probe(struct source_head *head)
{
    return !head->was_utf16 && head->size >= sizeof MAGIC && memcmp(head->bytes, MAGIC, sizeof MAGIC) == 0;
}

static bool check_version(const struct read_context *context, struct cursor header)
{
    const uint64_t major = cursor_number_at(header, AT_MAJOR, 2),
                   minor = cursor_number_at(header, AT_MINOR, 2);
    if (major < MAJOR)
        return error_set(context->error,
                         "is a Flight Recorder file in format %" PRIu64 ".%" PRIu64
                         ", from Oracle's JDK 10 or older: record "
                         "with OpenJDK 8u262 or later, or open it in JDK Mission Control",
                         major, minor);
    if (major > MAJOR)
        return error_set(context->error,
                         "is a Flight Recorder file in format %" PRIu64 ".%" PRIu64
                         ", and this ptui reads format %d: update "
                         "ptui, or convert it with jfrconv -o collapsed",
                         major, minor, MAJOR);
    if (minor > NEWEST_MINOR)
        profile_add_note(context->builder->profile, "format",
                         "%s is in Flight Recorder format %d.%" PRIu64
                         ", which is newer than this ptui. It was read as %d.%d.",
                         context->builder->profile->name, MAJOR, minor, MAJOR, NEWEST_MINOR);
    return cursor_number_at(header, AT_FLAGS, 1) & HAS_VARINTS ||
           error_set(context->error, "is a Flight Recorder file without compressed integers, which ptui does "
                                     "not read: convert it with jfrconv -o collapsed");
}

static bool read_clock(struct jfr_chunk *chunk, struct cursor header)
{
    header = cursor_after(header, AT_START);
    const uint64_t start = cursor_number(&header, 8), duration = cursor_number(&header, 8);
    chunk->start_ticks = (int64_t)cursor_number(&header, 8);
    const uint64_t frequency = cursor_number(&header, 8);
    chunk->start_nanos = (int64_t)start;
    chunk->duration_nanos = (int64_t)duration;
    chunk->nanos_per_tick = frequency ? 1e9 / (double)frequency : 0;
    return frequency && start < UINT64_C(3) << 60 && duration < UINT64_C(1) << 60;
}

static void cover(struct progress *progress, const struct jfr_chunk *chunk)
{
    const int64_t end = chunk->start_nanos + chunk->duration_nanos;
    progress->start =
        !progress->chunks || chunk->start_nanos < progress->start ? chunk->start_nanos : progress->start;
    progress->end = end > progress->end ? end : progress->end;
    progress->recorded += chunk->duration_nanos;
    if (progress->recorded > progress->end - progress->start)
        progress->recorded = progress->end - progress->start;
    progress->chunks++;
}

static enum outcome read_chunk(const struct read_context *context, struct progress *progress)
{
    struct stream *stream = context->stream;
    const size_t available = stream_fill(stream, JFR_HEADER_SIZE);
    if (memcmp(stream_bytes(stream), MAGIC, available < sizeof MAGIC ? available : sizeof MAGIC) != 0)
        return CHUNK_FOREIGN;
    if (available < JFR_HEADER_SIZE)
        return CHUNK_CUT;
    const struct cursor header = {stream_bytes(stream), JFR_HEADER_SIZE, .is_big_endian = true};
    if (!check_version(context, header))
        return CHUNK_REFUSED;
    const uint64_t size = cursor_number_at(header, AT_SIZE, 8),
                   metadata = cursor_number_at(header, AT_METADATA, 8);
    const bool is_unfinished = cursor_number_at(header, AT_STATE, 1) != 0;
    struct jfr_chunk chunk = {.size = size};
    chunk.is_damaged = !read_clock(&chunk, header);
    if (!metadata || size <= JFR_HEADER_SIZE || size >= NONE || stream_fill(stream, size) < size)
        return CHUNK_CUT;
    chunk.bytes = stream_bytes(stream);
    if (!chunk.is_damaged)
        jfr_read_types(&chunk, metadata);
    jfr_read_pools(&chunk);
    if (!chunk.is_damaged)
        jfr_add_events(&progress->recording, &chunk);
    const bool is_sound = !chunk.is_damaged && !progress->recording.overflows;
    if (is_sound)
        cover(progress, &chunk);
    else
        error_format(context->error, false,
                     "is a Flight Recorder file whose chunk %zu is damaged: copy or record it again",
                     progress->chunks + 1);
    progress->is_unfinished |= is_unfinished;
    jfr_chunk_free(&chunk);
    stream_skip(stream, size);
    return is_sound && stream_check_limits(stream) ? CHUNK_READ : CHUNK_REFUSED;
}

static void add_notes(struct profile *profile, const struct progress *progress, enum outcome outcome)
{
    const struct jfr_recording *recording = &progress->recording;
    if (outcome != CHUNK_READ || progress->is_unfinished)
        profile_add_note(
            profile, "format",
            "%s is cut short, or was still being written. Its first %zu chunk%s, of %s in all, %s shown.",
            profile->name, progress->chunks, text_plural(progress->chunks),
            unit_for_people(progress->recorded, unit_parse("ns")).text, progress->chunks == 1 ? "is" : "are");
    if (recording->lost_samples)
        profile_add_note(profile, "lost",
                         "The JVM lost %s samples of CPU time while it recorded %s, so cputime is too low. "
                         "Record again with a longer jdk.CPUTimeSample#throttle.",
                         unit_grouped((int64_t)recording->lost_samples).text, profile->name);
    if (recording->lost_bytes)
        profile_add_note(profile, "lost",
                         "The JVM dropped %s of events while it recorded %s, so any figure may be too low. "
                         "Record again with a larger -XX:FlightRecorderOptions:memorysize.",
                         unit_for_people((int64_t)recording->lost_bytes, unit_parse("bytes")).text,
                         profile->name);
}

bool jfr_read(const struct read_context *context)
{
    struct profile *profile = context->builder->profile;
    struct progress progress = {{context->builder}};
    enum outcome outcome = CHUNK_READ;
    while (outcome == CHUNK_READ && stream_fill(context->stream, 1))
        outcome = read_chunk(context, &progress);
    if (outcome == CHUNK_REFUSED)
        return false;
    if (!progress.chunks)
        return error_set(
            context->error,
            "is a Flight Recorder file that is cut short in its first chunk: copy it again, or let the JVM "
            "exit or run jcmd PID JFR.dump");
    jfr_metrics_finish(context->builder);
    add_notes(profile, &progress, outcome);
    profile->runtime = PROFILE_RUNTIME_JVM;
    profile->stack_depth = STACKS_WITH_CALLERS;
    profile->marks_cuts = true;
    profile->truncation.remedy = progress.recording.is_async
                                     ? "To keep more, give async-profiler a larger -j."
                                     : "The JDK keeps 64 frames. To keep more, start java with "
                                       "-XX:FlightRecorderOptions:stackdepth=512.";
    profile->time_nanos = profile->times.count ? profile->times.first : progress.start;
    profile->duration_nanos = progress.recorded;
    return true;
}
