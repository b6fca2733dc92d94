#include "trace.h"

#include "ptui/base/units.h"
#include "replay.h"

/* A version is that of the release that last changed the format: Go 1.24 writes 23. */
enum { HEADER_SIZE = 16, OLDEST_VERSION = 22, VERSION_WITH_END_MARKS = 26, NEWEST_VERSION = 26 };

#define CONVERSION "go tool trace -pprof=sync (or sched, net, syscall)"

/* Returns the version's second number, or 0 if this is no trace. */
static unsigned version_of(const uint8_t *bytes, size_t size)
{
    static const char ending[] = " trace";
    size_t at = strlen(TRACE_MAGIC);
    if (size < at || memcmp(bytes, TRACE_MAGIC, at) != 0)
        return 0;
    unsigned version = 0;
    for (; at < size && at < HEADER_SIZE - sizeof ending && bytes[at] >= '0' && bytes[at] <= '9'; at++)
        version = 10 * version + (unsigned)(bytes[at] - '0');
    /* The zero counts, or it would be a line of folded stacks, say; but the header may be cut. */
    return memcmp(bytes + at, ending, size - at < sizeof ending ? size - at : sizeof ending) == 0 ? version
                                                                                                  : 0;
}

bool go_trace_probe(struct source_head *head)
{
    if (head->was_utf16 || !version_of(head->bytes, head->size))
        return false;
    head->first_line = 1;
    return true;
}

static bool read_header(const struct read_context *context, unsigned *version)
{
    const size_t size = stream_fill(context->stream, HEADER_SIZE);
    *version = version_of(stream_bytes(context->stream), size);
    if (size < HEADER_SIZE || !*version)
        return error_set(context->error, "is a Go execution trace that is cut short in its header");
    if (*version < OLDEST_VERSION)
        return error_set(
            context->error,
            "is an execution trace in the format of Go 1.%u, and ptui reads those from Go 1.%d on: "
            "record with a later Go, or make a profile of it with " CONVERSION,
            *version, OLDEST_VERSION);
    if (*version > NEWEST_VERSION)
        return error_set(
            context->error,
            "is an execution trace in the format of Go 1.%u, and this ptui reads those up to Go 1.%d: "
            "update ptui, or make a profile of it with " CONVERSION,
            *version, NEWEST_VERSION);
    stream_skip(context->stream, HEADER_SIZE);
    return true;
}

static bool refuse(enum generation_result result, struct error *error)
{
    if (result == GENERATION_TOO_LARGE)
        return false;
    if (result == GENERATION_DAMAGED)
        return error_set(error, "is a Go execution trace that is damaged near its start: record it again");
    return error_set(error,
                     "is a Go execution trace that is cut short before its first complete part: Go writes "
                     "one each second and at trace.Stop, which os.Exit skips even if it is deferred");
}

static void add_notes(struct profile *profile, enum generation_result result, bool has_others)
{
    const struct numeral duration = unit_for_people(profile->duration_nanos, unit_parse("ns"));
    if (result == GENERATION_CUT)
        profile_add_note(
            profile, "format",
            "%s is cut short, so only its first %s are shown. Go writes the stacks of each second "
            "after its events, and the last at trace.Stop.",
            profile->name, duration.text);
    else if (result == GENERATION_DAMAGED)
        profile_add_note(profile, "format", "%s is damaged after its first %s, and only those are shown.",
                         profile->name, duration.text);
    else if (result == GENERATION_OF_ANOTHER_TRACE)
        profile_add_note(profile, "format",
                         "%s has a second trace after the first, which was skipped. Give each its own file.",
                         profile->name);
    if (has_others)
        profile_add_note(
            profile, "goroutines",
            "%s has more than %s goroutines that started in one function. All are counted, but the "
            "later ones share the label goroutine=others.",
            profile->name, unit_grouped(TRACE_NAMED_GOROUTINES).text);
}

bool go_trace_read(const struct read_context *context)
{
    unsigned version = 0;
    if (!read_header(context, &version))
        return false;
    struct profile *profile = context->builder->profile;
    profile->runtime = PROFILE_RUNTIME_GO;
    profile->stack_depth = STACKS_WITH_CALLERS;
    struct trace_samples samples = {context->builder};
    struct traced_goroutines goroutines = {&samples};
    struct scheduler scheduler = {&goroutines};
    struct generation generation = {context, &samples.stacks, version >= VERSION_WITH_END_MARKS};
    trace_samples_begin(&samples);
    traced_goroutines_begin(&goroutines);

    size_t whole = 0;
    enum generation_result result;
    while ((result = generation_read(&generation)) == GENERATION_READ &&
           replay_generation(&generation, &scheduler))
        if (!whole++ && generation.wall_offset)
            profile->time_nanos = scheduler.start + generation.wall_offset;
    result = result == GENERATION_READ ? GENERATION_DAMAGED : result;
    generation_free(&generation);

    bool ok = (whole && result != GENERATION_TOO_LARGE) || refuse(result, context->error);
    if (ok) {
        scheduler_finish(&scheduler);
        trace_samples_finish(&samples, scheduler.now - scheduler.start);
        add_notes(profile, result, goroutines.has_others);
        ok = !samples.overflows ||
             error_set(context->error, "has times that add up to more than 64 bits can hold");
    }
    scheduler_free(&scheduler);
    traced_goroutines_free(&goroutines);
    trace_samples_free(&samples);
    return ok;
}
