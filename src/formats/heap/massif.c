/* Massif's snapshots. Some have a tree, which goes from the allocating function out to its callers. */
#include "heap.h"
#include "metrics.h"
#include "ptui/base/units.h"
#include "valgrind_frame.h"

enum { MOST_MILLIS = INT32_MAX };

#define BELOW_THRESHOLD "[below threshold]"

struct snapshot {
    int64_t time, heap, extra, stacks;
    size_t first, count; /* of its holdings */
    bool has_tree, is_peak;
};

struct holding {
    uint32_t sample;
    int64_t bytes;
};

struct open_node {
    int64_t children, bytes; /* that are not yet accounted for */
};

struct massif {
    const struct read_context *context;
    bool in_millis;
    VEC(struct snapshot) snapshots;
    VEC(struct holding) holdings;
    VEC(struct open_node) open;
    VEC(struct valgrind_frame) frames; /* of those but the first, which is the allocator */
    uint64_t walked;
};

bool massif_probe(struct source_head *head)
{
    const char *rest = head->following;
    struct slice line = slice_of(head->line);
    if (!slice_starts(line, "desc:"))
        return false;
    for (int i = 0; i < 4 && (slice_starts(line, "desc:") || slice_starts(line, "cmd:")); i++)
        line = slice_next_filled_line(&rest);
    return slice_starts(line, "time_unit:");
}

static bool refuse(const struct massif *massif, const char *cause)
{
    return lines_refuse(massif->context->lines, cause, massif->context->error);
}

static void close_nodes(struct massif *massif)
{
    struct builder *builder = massif->context->builder;
    for (; massif->open.count && !vec_last(&massif->open).children; massif->open.count--) {
        massif->frames.count = massif->open.count - 1;
        if (vec_last(&massif->open).bytes <= 0)
            continue;
        static const int64_t zeros[2];
        const struct builder_sample sample = {
            massif->frames.count ? valgrind_stack(builder, massif->frames.items, massif->frames.count)
                                 : builder_take_stack(builder),
            zeros, massif->in_millis ? 2 : 1};
        vec_push(&massif->holdings,
                 (struct holding){builder_sum_sample(builder, &sample), vec_last(&massif->open).bytes});
        vec_last(&massif->snapshots).count++;
        massif->walked += massif->frames.count;
    }
}

static bool take_node(struct massif *massif, const char *rest, struct open_node node)
{
    struct builder *builder = massif->context->builder;
    if (!vec_last(&massif->snapshots).has_tree || (!massif->open.count && vec_last(&massif->snapshots).count))
        return refuse(massif, "is outside any tree");
    if (node.children < 0 || node.bytes < 0 ||
        (massif->open.count && node.bytes > vec_last(&massif->open).bytes))
        return refuse(massif, "has more bytes than the entry above it");
    if (massif->open.count) {
        vec_last(&massif->open).children--;
        vec_last(&massif->open).bytes -= node.bytes;
        massif->frames.count = massif->open.count - 1;
        rest = field_start(rest);
        vec_push(&massif->frames,
                 valgrind_frame_parse(builder, text_starts(rest, "in ") && strstr(rest, "threshold")
                                                   ? BELOW_THRESHOLD
                                                   : rest));
    }
    vec_push(&massif->open, node);
    close_nodes(massif);
    return massif->walked < stack_text_most_frames(massif->context->stream) ||
           refuse(massif, "is nested so deeply that the stacks would fill the memory");
}

static bool take_line(struct massif *massif, const char *line)
{
    int64_t numbers[2];
    if (!*line || *line == '#' ||
        (!massif->snapshots.count && (text_starts(line, "desc:") || text_starts(line, "cmd:"))))
        return true;
    if (!massif->snapshots.count && text_starts(line, "time_unit:")) {
        massif->in_millis = slice_is(slice_last_word(slice_trim(slice_of(line))), "ms");
        return true;
    }
    if (massif->snapshots.count && field_match(&line, "n#: #", numbers))
        return take_node(massif, line, (struct open_node){numbers[0], numbers[1]});
    if (massif->open.count)
        return refuse(massif, "stands where the tree above should go on");
    if (field_match(&line, "snapshot=#", numbers)) {
        vec_push(&massif->snapshots, (struct snapshot){.first = massif->holdings.count});
        return true;
    }
    if (text_starts(line, "time_unit:"))
        return refuse(massif, "starts a second massif profile: keep each in a file of its own");
    struct snapshot unused, *snapshot = massif->snapshots.count ? &vec_last(&massif->snapshots) : &unused;
    if (text_starts(line, "heap_tree=")) {
        snapshot->is_peak = text_starts(line, "heap_tree=peak");
        snapshot->has_tree = snapshot->is_peak || text_starts(line, "heap_tree=detailed");
    } else if (!field_match(&line, "time=#", &snapshot->time) &&
               !field_match(&line, "mem_heap_B=#", &snapshot->heap) &&
               !field_match(&line, "mem_heap_extra_B=#", &snapshot->extra) &&
               !field_match(&line, "mem_stacks_B=#", &snapshot->stacks)) {
        lines_skip(massif->context->lines);
    }
    return true;
}

static const struct snapshot *find_peak(const struct massif *massif)
{
    const struct snapshot *peak = NULL;
    for (size_t i = 0; i < massif->snapshots.count; i++) {
        const struct snapshot *own = &massif->snapshots.items[i];
        if (own->has_tree && (!peak || own->is_peak || (!peak->is_peak && own->heap > peak->heap)))
            peak = own;
    }
    return peak;
}

/* A tree stands for the time since the one before. */
static bool add_history(const struct massif *massif)
{
    struct profile *profile = massif->context->builder->profile;
    int64_t span = 0, start = 0;
    for (size_t i = 0; i < massif->snapshots.count; i++) {
        const struct snapshot *own = &massif->snapshots.items[i];
        span = own->has_tree && own->time <= MOST_MILLIS && own->time * 1000000 > span && own->time > 0
                   ? own->time * 1000000
                   : span;
    }
    bool ok = true;
    for (size_t i = 0; i < massif->snapshots.count; i++) {
        const struct snapshot *own = &massif->snapshots.items[i];
        if (!own->has_tree || own->time > MOST_MILLIS || own->time <= start / 1000000)
            continue;
        const struct time_interval interval = {start, own->time * 1000000};
        for (size_t at = own->first; at < own->first + own->count; at++)
            ok &= heap_add_level(profile, 1, massif->holdings.items[at].sample, interval,
                                 massif->holdings.items[at].bytes, span);
        start = interval.end;
    }
    profile->duration_nanos = span;
    return ok || error_set(massif->context->error, "has sizes that add up to more than 64 bits can hold");
}

static bool finish(const struct massif *massif)
{
    struct profile *profile = massif->context->builder->profile;
    const struct snapshot *peak = find_peak(massif);
    if (massif->open.count || (peak && peak->heap > 0 && !peak->count))
        return error_set(massif->context->error, "is cut short, in the middle of a snapshot's tree");
    if (!peak)
        return error_set(massif->context->error, "is massif's output, but no snapshot has a tree: it is cut "
                                                 "short, or the program allocated nothing");
    heap_add_metric(profile, HEAP_PEAK);
    if (massif->in_millis)
        heap_add_metric(profile, HEAP_MEAN);
    for (size_t at = peak->first; at < peak->first + peak->count; at++)
        profile->values.items[massif->holdings.items[at].sample * profile->metrics.count] +=
            massif->holdings.items[at].bytes;
    if (!peak->is_peak)
        profile_add_note(profile, "format",
                         "%s marks no snapshot as the peak, as when it is cut short or was taken while the "
                         "program ran. The largest that has a tree is shown.",
                         profile->name);
    profile_add_note(
        profile, "heap-extra",
        "At the peak the allocator took another %s for itself%s%s. Places below massif's --threshold are one "
        "row.%s",
        unit_for_people(peak->extra, unit_parse("bytes")).text, peak->stacks ? ", and stacks " : "",
        peak->stacks ? unit_for_people(peak->stacks, unit_parse("bytes")).text : "",
        massif->in_millis ? "" : " For the heap over time, record with --time-unit=ms --detailed-freq=1.");
    lines_note_ending(massif->context->lines, profile);
    return !massif->in_millis || add_history(massif);
}

bool massif_read(const struct read_context *context)
{
    struct massif massif = {context};
    bool ok = true;
    while (ok && lines_next(context->lines))
        ok = take_line(&massif, field_start(context->lines->text));
    ok = ok && !context->stream->failed && finish(&massif);
    vec_free(&massif.snapshots);
    vec_free(&massif.holdings);
    vec_free(&massif.open);
    vec_free(&massif.frames);
    return ok;
}
