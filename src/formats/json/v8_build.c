#include <inttypes.h>
#include <math.h>

#include "ptui/base/text.h"
#include "ptui/base/units.h"
#include "v8.h"

#define DAMAGED "is a damaged V8 profile: "

struct building {
    struct v8 *v8;
    struct idmap by_id;
    struct call_tree tree;
    uint64_t most_frames;
    struct error *error;
    int64_t samples, nanos; /* in all */
    int64_t idle;           /* its nanoseconds, or its samples if there are no times */
};

static bool index_nodes(struct building *building)
{
    const struct v8 *v8 = building->v8;
    for (uint32_t index = 0; index < v8->nodes.count; index++) {
        const struct v8_node *node = &v8->nodes.items[index];
        if (node->id != V8_ABSENT && idmap_add(&building->by_id, (uint64_t)node->id, index) != index)
            return error_set(building->error, DAMAGED "line %" PRIu64 " has a second node with id %" PRId64,
                             node->line, node->id);
    }
    return true;
}

static bool link_nodes(struct building *building)
{
    struct v8_node *nodes = building->v8->nodes.items;
    for (size_t i = 0; i < building->v8->links.count; i++) {
        const struct v8_link *link = &building->v8->links.items[i];
        const uint32_t other = idmap_get(&building->by_id, (uint64_t)link->other);
        if (other == NONE && link->is_parent && link->other <= 0)
            continue;
        if (other == NONE)
            return error_set(building->error,
                             DAMAGED "a node on line %" PRIu64 " refers to node %" PRId64
                                     ", which is missing",
                             nodes[link->node].line, link->other);
        struct v8_node *child = &nodes[link->is_parent ? link->node : other];
        const uint32_t parent = link->is_parent ? other : link->node;
        if (child->parent != NONE && child->parent != parent)
            return error_set(building->error,
                             DAMAGED "node %" PRId64 ", on line %" PRIu64
                                     ", has two parents or is in a cycle",
                             child->id, child->line);
        child->parent = parent;
    }
    return true;
}

static bool check_for_cycles(struct building *building)
{
    const struct v8 *v8 = building->v8;
    uint32_t *reached_from = memory_indexes(v8->nodes.count), looping = NONE;
    for (uint32_t first = 0; first < v8->nodes.count && looping == NONE; first++) {
        uint32_t at = first;
        for (; at != NONE && reached_from[at] == NONE; at = v8->nodes.items[at].parent)
            reached_from[at] = first;
        looping = at != NONE && reached_from[at] == first ? at : NONE;
    }
    free(reached_from);
    return looping == NONE ||
           error_set(building->error, DAMAGED "a node on line %" PRIu64 " is its own caller, in a cycle",
                     v8->nodes.items[looping].line);
}

static bool refuse_size(struct building *building)
{
    return error_set(building->error, DAMAGED "its times or counts add up to more than 64 bits can hold");
}

/* Counts each node's samples, and turns the samples' ids into nodes. */
static bool count_samples(struct building *building)
{
    struct v8 *v8 = building->v8;
    for (size_t i = 0; i < v8->samples.count; i++) {
        const uint32_t node = idmap_get(&building->by_id, (uint64_t)v8->samples.items[i]);
        if (node == NONE)
            return error_set(building->error,
                             DAMAGED "sample %zu refers to node %" PRId64 ", which is missing", i + 1,
                             v8->samples.items[i]);
        v8->samples.items[i] = node;
        v8->nodes.items[node].samples++;
    }
    for (size_t i = 0; i < v8->nodes.count; i++) {
        struct v8_node *node = &v8->nodes.items[i];
        node->samples = v8->samples.count ? node->samples : node->hits;
        if (__builtin_add_overflow(building->samples, node->samples, &building->samples))
            return refuse_size(building);
    }
    return true;
}

static int compare_times(const void *first, const void *second, void *context)
{
    const int64_t *times = context;
    const uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
    return times[a] != times[b] ? ORDER(times[a], times[b]) : ORDER(a, b);
}

/* V8 merges samples from two queues, so a delta can be negative. In order of time, none is. */
static index_vec order_by_time(const struct v8 *v8)
{
    index_vec order = {0};
    bool is_sorted = true;
    for (uint32_t i = 0; i < v8->samples.count; i++) {
        is_sorted &= !i || v8->times.items[i - 1] <= v8->times.items[i];
        vec_push(&order, i);
    }
    if (!is_sorted)
        vec_sort(&order, compare_times, v8->times.items);
    return order;
}

static void charge(struct building *building, uint32_t sample, int64_t nanos)
{
    building->v8->nodes.items[building->v8->samples.items[sample]].nanos += nanos;
    building->nanos += nanos;
}

/* A sample stands for the time since the one before. */
static bool time_by_deltas(struct building *building)
{
    int64_t *times = building->v8->times.items;
    for (size_t i = 1; i < building->v8->samples.count; i++)
        if (__builtin_add_overflow(times[i - 1], times[i], &times[i]))
            return refuse_size(building);
    index_vec order = order_by_time(building->v8);
    for (size_t i = 0; i < order.count; i++)
        if (times[order.items[i]] > building->nanos)
            charge(building, order.items[i], times[order.items[i]] - building->nanos);
    vec_free(&order);
    return true;
}

/* Here the start is too coarse to count from, so a sample lasts until the next. The last has a timestamp
 * for its end, or else lasts as long as the average. */
static bool time_by_timestamps(struct building *building)
{
    const struct v8 *v8 = building->v8;
    const int64_t *times = v8->times.items;
    for (size_t i = 0; i < v8->times.count; i++)
        if (times[i] < 0)
            return error_set(building->error, DAMAGED "timestamp %zu is negative", i + 1);
    index_vec order = order_by_time(v8);
    for (size_t i = 1; i < order.count; i++)
        charge(building, order.items[i - 1], times[order.items[i]] - times[order.items[i - 1]]);
    if (order.count) {
        const uint32_t last = vec_last(&order);
        const int64_t until_end = vec_last(&v8->times) - times[last];
        if (v8->times.count > order.count)
            charge(building, last, until_end > 0 ? until_end : 0);
        else if (order.count > 1)
            charge(building, last, building->nanos / (int64_t)(order.count - 1));
    }
    vec_free(&order);
    return true;
}

/* Returns the part of `amount` that `done` is of `whole`. Differences of these add up to `amount` exactly. */
static int64_t portion(int64_t amount, long double done, long double whole)
{
    const long double part = roundl((long double)amount * done / whole);
    return done < whole && part < (long double)amount ? (int64_t)part : amount;
}

static void share_evenly(struct building *building, int64_t duration)
{
    int64_t done = 0;
    for (size_t i = 0; building->samples && i < building->v8->nodes.count; i++) {
        struct v8_node *node = &building->v8->nodes.items[i];
        done += node->samples;
        node->nanos = portion(duration, (long double)done, (long double)building->samples) - building->nanos;
        building->nanos += node->nanos;
    }
}

/* The tree form has its start and end in seconds, though some of its writers kept V8's microseconds. */
static int64_t recorded_duration(const struct building *building)
{
    enum { LONGEST_INTERVAL_SECONDS = 10 };
    const struct v8 *v8 = building->v8;
    const long double span = v8->has_start ? v8->end - v8->start : 0;
    const bool in_seconds = v8->is_tree && span < LONGEST_INTERVAL_SECONDS * (long double)building->samples;
    const long double nanos = span * (in_seconds ? 1e9L : 1e3L);
    return nanos > 0 && nanos < 0x1p62L ? llroundl(nanos) : 0;
}

static bool find_times(struct building *building)
{
    const struct v8 *v8 = building->v8;
    const int64_t duration = recorded_duration(building);
    const size_t samples = v8->samples.count, times = v8->times.count;
    if (times && (!samples || (times != samples && times != samples + 1)))
        return error_set(building->error, DAMAGED "it has %zu sample%s but %zu time%s", samples,
                         text_plural(samples), times, text_plural(times));
    if (!times)
        share_evenly(building, duration);
    else if (!(v8->times_are_deltas ? time_by_deltas(building) : time_by_timestamps(building)))
        return false;
    const bool is_coarse = times && !v8->times_are_deltas;
    v8->profile->duration_nanos = is_coarse || duration < building->nanos ? building->nanos : duration;
    return true;
}

static void add_metrics(struct building *building)
{
    struct profile *profile = building->v8->profile;
    profile->runtime = PROFILE_RUNTIME_V8;
    if (building->v8->is_heap) {
        profile_add_known_metric(profile, "inuse_space", "bytes", MEANS_IN_USE);
        profile_set_period(profile, "space", "bytes", 0);
        return;
    }
    profile_add_known_metric(profile, "samples", "count", MEANS_CPU);
    if (building->nanos || !building->samples)
        profile_add_known_metric(profile, "cpu", "nanoseconds", MEANS_CPU);
    if (building->idle) {
        profile->default_type = vec_last(&profile->metrics).type;
        profile_add_known_metric(profile, building->nanos ? "wall" : "wall-samples",
                                 building->nanos ? "nanoseconds" : "count", MEANS_WALL);
    }
    profile_set_period(profile, "cpu", "nanoseconds",
                       building->samples ? building->nanos / building->samples : 0);
}

/* `amount` is of bytes or of samples. */
static bool add_sample(struct building *building, uint32_t index, int32_t line, int64_t amount, int64_t nanos)
{
    struct profile *profile = building->v8->profile;
    const struct v8_node *node = &building->v8->nodes.items[index];
    const struct call call = building->tree.calls.items[index];
    if (!amount && !nanos)
        return true;
    if (call.location != NONE) {
        const uint32_t function = profile->frames.items[profile->frame_starts.items[call.location]].function;
        const uint32_t leaf = call_tree_location(&building->tree, function,
                                                 building->v8->has_running_lines ? node->site.line : line);
        vec_push(&building->tree.builder->stack, leaf);
    }
    int64_t values[] = {amount, building->nanos ? nanos : amount, nanos};
    if (!building->v8->is_heap && v8_node_is(building->v8, node, "(idle)")) {
        values[0] = 0;
        values[1] = building->nanos ? 0 : amount;
    }
    const struct builder_sample sample = {.values = values, .value_count = profile->metrics.count};
    return call_tree_add_sample(&building->tree, call.parent, sample, building->most_frames, building->error);
}

/* Ticks count hits, which need not equal the samples, so they only say how to share the node out. */
static bool add_node(struct building *building, uint32_t index)
{
    const struct v8 *v8 = building->v8;
    const struct v8_node *node = &v8->nodes.items[index];
    const int64_t amount = v8->is_heap ? node->bytes : node->samples;
    long double ticks = 0, done = 0;
    for (size_t i = 0; i < node->tick_count; i++)
        ticks += (long double)v8->ticks.items[node->first_tick + i].count;
    const long double whole = fmaxl(ticks, (long double)(node->hits ? node->hits : node->samples));
    int64_t amount_given = 0, nanos_given = 0;
    for (size_t i = 0; ticks > 0 && i < node->tick_count; i++) {
        const struct v8_tick *tick = &v8->ticks.items[node->first_tick + i];
        done += (long double)tick->count;
        const int64_t amount_due = portion(amount, done, whole),
                      nanos_due = portion(node->nanos, done, whole);
        if (!add_sample(building, index, tick->line, amount_due - amount_given, nanos_due - nanos_given))
            return false;
        amount_given = amount_due;
        nanos_given = nanos_due;
    }
    return add_sample(building, index, 0, amount - amount_given, node->nanos - nanos_given);
}

/* A heap profile has no place for a script that was collected. Without a file it would pass for V8's own. */
static struct call_site site_of(const struct v8 *v8, const struct v8_node *node)
{
    struct call_site site = node->site;
    if (v8->is_heap && node->script && !site.url && !site.line) {
        struct buffer file = {0};
        buffer_format(&file, "<script %" PRId32 ">", node->script);
        site.url = profile_intern(v8->profile, buffer_text(&file));
        buffer_free(&file);
    }
    return site;
}

static uint32_t location_of(struct building *building, const struct v8_node *node)
{
    struct call_tree *tree = &building->tree;
    struct call_site site = site_of(building->v8, node);
    if (!building->v8->has_running_lines)
        return call_tree_location(tree, call_tree_function(tree, site, SITE_START), 0);
    site.line = site.column = 0;
    return call_tree_location(tree, call_tree_function(tree, site, SITE_RUNNING), node->site.line);
}

static int64_t idle_amount(const struct building *building)
{
    const struct v8 *v8 = building->v8;
    int64_t idle = 0;
    for (size_t i = 0; i < v8->nodes.count; i++)
        if (v8_node_is(v8, &v8->nodes.items[i], "(idle)"))
            idle += building->nanos ? v8->nodes.items[i].nanos : v8->nodes.items[i].samples;
    return idle;
}

static bool add_nodes(struct building *building)
{
    const struct v8 *v8 = building->v8;
    struct call_tree *tree = &building->tree;
    v8_identify_functions(building->v8);
    building->idle = idle_amount(building);
    add_metrics(building);
    for (size_t i = 0; i < v8->nodes.count; i++) {
        const struct v8_node *node = &v8->nodes.items[i];
        struct call call = {node->parent, NONE};
        if (node->parent != NONE || !v8_node_is(v8, node, "(root)"))
            call.location = location_of(building, node);
        vec_push(&tree->calls, call);
    }
    for (uint32_t i = 0; i < v8->nodes.count; i++)
        if (!add_node(building, i))
            return false;
    return true;
}

static void note_idle_time(const struct building *building)
{
    static const double worth_a_note = 0.02;
    struct profile *profile = building->v8->profile;
    const double whole = (double)(building->nanos ? building->nanos : building->samples);
    const double share = building->idle ? (double)building->idle / whole : 0;
    if (share >= worth_a_note)
        profile_add_note(
            profile, "idle",
            "For %s of %s the program was waiting, which V8 calls (idle). That is no CPU time, so "
            "only the metric %s counts it: press m, or give --sample_index=%s.",
            percent_for_people(share).text, profile->name,
            profile_text(profile, vec_last(&profile->metrics).type),
            profile_text(profile, vec_last(&profile->metrics).type));
}

bool v8_build(struct v8 *v8, struct builder *builder, uint64_t most_frames, struct error *error)
{
    struct building building = {.v8 = v8, .tree = {builder}, .most_frames = most_frames, .error = error};
    const bool ok = index_nodes(&building) && link_nodes(&building) && check_for_cycles(&building) &&
                    (v8->is_heap || (count_samples(&building) && find_times(&building))) &&
                    add_nodes(&building);
    if (ok)
        note_idle_time(&building);
    idmap_free(&building.by_id);
    call_tree_free(&building.tree);
    return ok;
}
