/* gperftools' CPU profiles: machine words, then a memory map. Java's have names in place of the map. */
#include <inttypes.h>

#include "ptui/profile/edit.h"
#include "reader.h"

enum { HEADER_WORDS = 5, HANDLER_FRAMES = 2, EXCEPTIONS_ONE_IN = 32, NANOS_PER_MICRO = 1000 };

struct layout {
    size_t word_size;
    bool is_big_endian, is_java;
    int64_t period; /* in nanoseconds */
};

static uint64_t word_at(const struct layout *layout, const uint8_t *words, size_t index)
{
    const uint8_t *bytes = words + index * layout->word_size;
    uint64_t word = 0;
    for (size_t i = 0; i < layout->word_size; i++)
        word = word << 8 | bytes[layout->is_big_endian ? i : layout->word_size - 1 - i];
    return word;
}

/* The header is 0, 3, 0 or (for Java) 1, the microseconds between samples, 0. */
static bool read_header(const uint8_t *head, size_t size, struct layout *layout)
{
    for (unsigned form = 0; form < 4; form++) {
        *layout = (struct layout){.word_size = form & 2 ? 8 : 4, .is_big_endian = form & 1};
        if (size < HEADER_WORDS * layout->word_size)
            return false;
        const uint64_t kind = word_at(layout, head, 2), micros = word_at(layout, head, 3);
        if (word_at(layout, head, 0) == 0 && word_at(layout, head, 1) == 3 && kind <= 1 && micros &&
            micros <= INT64_MAX / NANOS_PER_MICRO && word_at(layout, head, 4) == 0) {
            layout->is_java = kind == 1;
            layout->period = (int64_t)micros * NANOS_PER_MICRO;
            return true;
        }
    }
    return false;
}

bool legacy_cpu_probe(struct source_head *head)
{
    struct layout layout;
    return !head->was_utf16 && read_header(head->bytes, head->size, &layout);
}

static bool refuse_cut(const struct legacy *legacy)
{
    return error_set(legacy->error, "is cut short: it stops inside the sample at byte %" PRIu64,
                     legacy->lines->stream->position);
}

/* A record is a count, a depth and so many addresses. The record 0, 1, 0 is the last. */
static bool read_records(struct legacy *legacy, const struct layout *layout)
{
    struct stream *stream = legacy->lines->stream;
    struct profile *profile = legacy->profile;
    while (stream_fill(stream, 1)) {
        if (stream_fill(stream, 2 * layout->word_size) < 2 * layout->word_size)
            return refuse_cut(legacy);
        const uint64_t count = word_at(layout, stream_bytes(stream), 0),
                       depth = word_at(layout, stream_bytes(stream), 1);
        int64_t nanos = 0;
        if (depth > PROFILE_MAX_DEPTH || __builtin_mul_overflow(count, layout->period, &nanos))
            return error_set(legacy->error,
                             "is corrupt: the sample at byte %" PRIu64 " has a count of %" PRIu64
                             " and %" PRIu64 " frames",
                             stream->position, count, depth);
        const size_t size = (2 + (size_t)depth) * layout->word_size;
        if (stream_fill(stream, size) < size)
            return refuse_cut(legacy);
        const uint8_t *words = stream_bytes(stream);
        stream_skip(stream, size);
        if (!count && depth == 1 && !word_at(layout, words, 2))
            return true;
        for (size_t i = 0; i < depth; i++)
            legacy_push_address(legacy, word_at(layout, words, 2 + i),
                                layout->is_java ? RETURNS_NONE : RETURNS_BUT_LEAF);
        legacy_push_values(legacy, (int64_t)count, nanos);
        legacy_end_sample(legacy, 0);
    }
    profile_add_note(profile, "format",
                     "%s is cut short: its last samples and the list of its binaries are missing. They are "
                     "written when the program exits normally or calls ProfilerStop().",
                     profile->name);
    return true;
}

/* Returns the location that comes after the leaf and `suspects` more frames, or NONE. */
static uint32_t next_caller(const struct profile *profile, uint32_t sample, uint8_t suspects)
{
    const uint32_t position = profile->stack_starts.items[sample] + 1 + suspects;
    return position < profile->stack_starts.items[sample + 1] ? profile->stacks.items[position] : NONE;
}

/* A caller of the leaf that nearly every sample has may be the profiler's own signal handler. */
static void add_suspect(const struct profile *profile, uint8_t *suspects)
{
    const uint32_t samples = profile_sample_count(profile);
    uint32_t *counts = memory_zeroed(profile->locations.count, sizeof *counts), common = NONE;
    for (uint32_t sample = 0; sample < samples; sample++) {
        const uint32_t caller = next_caller(profile, sample, suspects[sample]);
        if (caller != NONE && ++counts[caller] >= samples - samples / EXCEPTIONS_ONE_IN)
            common = caller;
    }
    for (uint32_t sample = 0; common != NONE && sample < samples; sample++)
        if (next_caller(profile, sample, suspects[sample]) == common)
            suspects[sample]++;
    free(counts);
}

struct cleaning {
    struct legacy *legacy;
    uint8_t *suspects; /* by sample */
};

/* Marks the suspects, which only their names can clear, and removes repeated leaves. */
static size_t clean_stack(void *context, uint32_t sample, uint32_t *stack, size_t depth)
{
    const struct cleaning *cleaning = context;
    const size_t suspects = cleaning->suspects[sample];
    size_t kept = depth > 0;
    for (size_t at = 1; at < depth; at++) {
        if (at <= suspects + 1 && legacy_repeats_leaf(cleaning->legacy->profile, stack[0], stack[at]))
            continue;
        if (at <= suspects)
            legacy_mark_provisional(cleaning->legacy, &stack[at], PROVISIONAL_MAYBE_HANDLER);
        stack[kept++] = stack[at];
    }
    return kept;
}

static void clean_stacks(struct legacy *legacy)
{
    struct cleaning cleaning = {legacy,
                                memory_zeroed(profile_sample_count(legacy->profile), sizeof(uint8_t))};
    for (int i = 0; i < HANDLER_FRAMES; i++)
        add_suspect(legacy->profile, cleaning.suspects);
    profile_edit_stacks(legacy->profile, clean_stack, &cleaning);
    free(cleaning.suspects);
}

bool legacy_cpu_read(const struct read_context *context)
{
    struct stream *stream = context->stream;
    struct profile *profile = context->builder->profile;
    struct layout layout;
    const size_t size = stream_fill(stream, HEADER_WORDS * sizeof(uint64_t));
    if (!read_header(stream_bytes(stream), size, &layout))
        return error_set(context->error, "is not a gperftools CPU profile");
    stream_skip(stream, HEADER_WORDS * layout.word_size);
    profile_add_known_metric(profile, "samples", "count", MEANS_CPU);
    profile_add_known_metric(profile, "cpu", "nanoseconds", MEANS_CPU);
    profile_set_period(profile, "cpu", "nanoseconds", layout.period);
    legacy_set_drops(profile, DROP_PROFILER);

    struct legacy legacy = legacy_begin(context);
    const bool ok = read_records(&legacy, &layout);
    if (ok && layout.is_java) {
        legacy_read_java_names(&legacy);
    } else if (ok) {
        clean_stacks(&legacy);
        legacy_read_map(&legacy);
    }
    lines_note_skipped(context->lines, profile, "in the part after its samples");
    legacy_free(&legacy);
    return ok;
}
