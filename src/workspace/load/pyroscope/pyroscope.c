/* Asking for a merged profile, and making it mean what ptui takes it to. */
#include "ptui/workspace/load/pyroscope/pyroscope.h"

#include "parts.h"
#include "ptui/base/text.h"
#include "ptui/base/timestamp.h"
#include "ptui/formats/pprof/pprof.h"
#include "ptui/formats/table.h"
#include "ptui/io/download_save.h"
#include "ptui/profile/builder.h"

enum { DEFAULT_RANGE = 60 * 60 * 1000, NANOS_IN_MILLISECOND = 1000000 };

/* Leaves `timestamp` alone if there is no text. */
static bool read_time(const char *prefix, const char *option, const char *text, int64_t now,
                      int64_t *timestamp, struct error *error)
{
    return !text || timestamp_parse(text, now, timestamp) ||
           error_usage(error,
                       "--%s%s: \"%s\" is not a time: write -1h, now, 2025-03-01T09:30:00Z or Unix time",
                       prefix, option, text);
}

static bool read_range(const struct pyroscope_choice *choice, const char *prefix, int64_t now,
                       struct pyroscope_query *query, struct error *error)
{
    return read_time(prefix, "from", choice->from, now, &query->start, error) &&
           read_time(prefix, "until", choice->until, now, &query->end, error);
}

/* The future has no samples, and would only lengthen the duration. */
static bool check_range(const char *prefix, int64_t now, struct pyroscope_query *query, struct error *error)
{
    query->end = query->end < now ? query->end : now;
    return (query->start > 0 && query->start < query->end) ||
           error_usage(error,
                       "the range from %s to %s is empty: make --%sfrom earlier than --%suntil and now",
                       timestamp_text(query->start).text, timestamp_text(query->end).text, prefix, prefix);
}

static void write_selector(struct buffer *out, const char *typed)
{
    typed += strspn(typed, " \t");
    if (strchr(typed, '{'))
        buffer_add(out, typed);
    else if (*typed && !strpbrk(typed, "=~\"\\"))
        buffer_format(out, "{service_name=\"%s\"}", typed);
    else
        buffer_format(out, "{%s}", typed);
}

bool pyroscope_resolve(const struct pyroscope *server, bool base, struct pyroscope_query *query,
                       struct error *error)
{
    const struct pyroscope_choice *own = &server->options->subject, *theirs = &server->options->base;
    const char *selector = base && theirs->selector ? theirs->selector : own->selector;
    *query = (struct pyroscope_query){.end = server->now};
    write_selector(&query->selector, selector ? selector : "");
    if (!read_range(own, "", server->now, query, error))
        return false;
    if (!own->from)
        query->start = query->end - DEFAULT_RANGE;
    if (!check_range("", server->now, query, error))
        return false;
    if (!base)
        return true;
    const int64_t length = query->end - query->start;
    if (!read_range(theirs, "base_", server->now, query, error))
        return false;
    if (theirs->from && !theirs->until)
        query->end = query->start + length;
    if (theirs->until && !theirs->from)
        query->start = query->end - length;
    return check_range("base_", server->now, query, error);
}

static bool refuse_empty(const struct pyroscope *server, const struct profile *profile,
                         const struct pyroscope_query *query, struct error *error)
{
    return error_set(
        error, "has no samples of %s from %s to %s: widen the range, or see what it has with --catalog%s",
        profile->name, timestamp_text(query->start).text, timestamp_text(query->end).text,
        pyroscope_look_back_hint(server, query));
}

static bool decode(const struct buffer *reply, uint64_t max_size, struct profile *profile,
                   struct error *error)
{
    struct stream *stream = stream_from_memory(buffer_text(reply), reply->length);
    const bool ok =
        formats_read_as("pprof", stream, &(struct read_options){.max_size = max_size}, profile, error);
    return ok || error_set(error, "its reply %s", error->message);
}

/* The server ends each trimmed stack in a function "other", which has no file. */
static bool is_trimmed(const struct profile *profile, uint32_t sample)
{
    const uint32_t leaf = profile->stack_starts.items[sample];
    if (leaf == profile->stack_starts.items[sample + 1])
        return false;
    const uint32_t index =
        profile->frames.items[profile->frame_starts.items[profile->stacks.items[leaf]]].function;
    return index != NONE && !profile->functions.items[index].file &&
           text_equal(profile_text(profile, profile->functions.items[index].name), "other");
}

static void note_trimming(struct profile *profile)
{
    double trimmed = 0;
    for (uint32_t sample = 0; sample < profile_sample_count(profile); sample++)
        trimmed += is_trimmed(profile, sample) ? (double)magnitude(profile_value(profile, sample, 0)) : 0;
    if (trimmed > 0 && profile->metrics.items[0].total > 0)
        profile_add_note(profile, "trimmed",
                         "Pyroscope trimmed %s to its limit on nodes: %s of it is under the name \"other\", "
                         "so small functions are missing or too low. Narrow the selector or the range, or "
                         "have the server's max_flamegraph_nodes_max raised.",
                         profile->name,
                         percent_for_people(trimmed / (double)profile->metrics.items[0].total).text);
}

static void note_snapshots(struct profile *profile)
{
    const char *type = profile_metric_type(profile, 0);
    if (text_starts(type, "inuse") || text_starts(type, "goroutine") || text_starts(type, "live"))
        profile_add_note(profile, "snapshots",
                         "Pyroscope adds up every snapshot in the range, so the amounts are more than there "
                         "was at any one time. Read the shares instead.");
}

/* The server guesses the period, and its duration is not that of the range. */
static void describe(struct profile *profile, const char *type, const struct pyroscope_query *query)
{
    struct buffer comment = {0};
    profile->period = 0;
    profile->time_nanos = query->start * NANOS_IN_MILLISECOND;
    profile->duration_nanos = (query->end - query->start) * NANOS_IN_MILLISECOND;
    profile->is_from_elsewhere = true;
    note_trimming(profile);
    note_snapshots(profile);
    buffer_format(&comment, "From Pyroscope: %s%s from %s to %s", type, query->selector.bytes,
                  timestamp_text(query->start).text, timestamp_text(query->end).text);
    profile_add_comment(profile, comment.bytes);
    for (size_t i = 0; i < profile->notes.count; i++)
        profile_add_comment(profile, profile->notes.items[i].text);
    buffer_free(&comment);
}

static void save(const struct pyroscope *server, struct profile *profile)
{
    char *bytes = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&bytes, &size);
    if (!out)
        memory_exhausted();
    pprof_write(profile, out);
    if (fclose(out) != 0)
        memory_exhausted();
    struct buffer path = {0};
    download_save(server->options->url, &(struct buffer){bytes, size}, server->http, profile, &path);
    buffer_free(&path);
    free(bytes);
}

struct profile *pyroscope_load(const struct pyroscope *server, bool base, struct error *error)
{
    struct pyroscope_query query, other = {0};
    struct buffer type = {0}, reply = {0}, name = {0};
    const bool compares = pyroscope_compares(server->options);
    /* The subject picks the type for both sides, so that they cannot get different ones. */
    bool ok = pyroscope_resolve(server, base, &query, error) &&
              pyroscope_resolve(server, !base, &other, error) &&
              pyroscope_find_type(server, base ? &other : &query, &type, error);
    buffer_format(&name, "%s%s", server->options->type, query.selector.bytes);
    struct profile *profile = profile_create(name.bytes);
    struct pyroscope_merges merges = {server, type.bytes};
    ok = ok && pyroscope_check_coverage(&merges, &query, compares ? &other : NULL, profile, error) &&
         pyroscope_merge(&merges, &query, &reply, error) &&
         (reply.length || refuse_empty(server, profile, &query, error)) &&
         decode(&reply, server->http->max_size, profile, error);
    if (ok) {
        describe(profile, type.bytes, &query);
        if (!server->http->unsaved)
            save(server, profile);
    } else {
        pyroscope_name_in(server, error);
        profile_free(profile);
    }
    buffer_free(&query.selector);
    buffer_free(&other.selector);
    buffer_free(&type);
    buffer_free(&reply);
    buffer_free(&name);
    return ok ? profile : NULL;
}
