#include <inttypes.h>
#include <math.h>

#include "ptui/base/text.h"
#include "ptui/base/units.h"
#include "v8.h"

struct building {
    struct v8 *v8; /* the part that is being added */
    struct call_tree tree;
    uint64_t most_frames;
    struct error *error;
    int64_t samples, nanos; /* in all parts */
    int64_t idle;           /* its nanoseconds, or its samples if there are no times */
};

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
    vec_last(&profile->metrics).counts_entries = true;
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
    const struct builder_sample sample = {
        .values = values, .value_count = profile->metrics.count, .labels = building->v8->labels};
    return call_tree_add_sample(&building->tree, call.parent, sample, building->most_frames,
                                building->error) != NONE;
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
        const int64_t amount_due = v8_portion(amount, done, whole),
                      nanos_due = v8_portion(node->nanos, done, whole);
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

static int64_t idle_amount(const struct building *building, const struct v8 *v8)
{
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
    tree->calls.count = 0;
    for (size_t i = 0; i < v8->nodes.count; i++) {
        const struct v8_node *node = &v8->nodes.items[i];
        struct call call = {node->parent, NONE};
        if (node->parent != NONE || !v8_node_is(v8, node, "(root)"))
            call.location = location_of(building, node);
        vec_push(&tree->calls, call);
    }
    index_vec starts = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i <= v8->nodes.count; i++) {
        vec_push(&starts, profile_sample_count(v8->profile));
        ok = i == v8->nodes.count || add_node(building, i);
    }
    if (ok && v8->nanos && v8->lengths.count)
        v8_add_times(v8, starts.items, (uint32_t)v8->profile->metrics.count - 1);
    vec_free(&starts);
    return ok;
}

static void note_idle_time(const struct building *building)
{
    static const double worth_a_note = 0.02;
    struct profile *profile = building->tree.builder->profile;
    const double whole = (double)(building->nanos ? building->nanos : building->samples);
    const double share = building->idle ? (double)building->idle / whole : 0;
    if (share >= worth_a_note)
        profile_add_note(
            profile, "idle",
            "The program was waiting for %s of %s, which V8 calls (idle). That is no CPU time, so "
            "only the metric %s counts it: press m, or give --sample_index=%s.",
            percent_for_people(share).text, profile->name,
            profile_text(profile, vec_last(&profile->metrics).type),
            profile_text(profile, vec_last(&profile->metrics).type));
}

bool v8_build(struct v8 *parts, size_t count, struct builder *builder, uint64_t most_frames,
              struct error *error)
{
    struct building building = {.v8 = parts, .tree = {builder}, .most_frames = most_frames, .error = error};
    struct profile *profile = builder->profile;
    for (struct v8 *part = parts; part < parts + count; part++) {
        if (!v8_check(part, error) || (!part->is_heap && !v8_find_lengths(part, error)))
            return false;
        if (__builtin_add_overflow(building.samples, part->sample_count, &building.samples) ||
            __builtin_add_overflow(building.nanos, part->nanos, &building.nanos))
            return error_set(error, V8_TOO_LARGE);
        profile->duration_nanos =
            part->duration > profile->duration_nanos ? part->duration : profile->duration_nanos;
    }
    for (size_t i = 0; i < count; i++)
        building.idle += idle_amount(&building, &parts[i]);
    add_metrics(&building);
    bool ok = true;
    for (; ok && building.v8 < parts + count; building.v8++)
        ok = add_nodes(&building);
    if (ok)
        note_idle_time(&building);
    call_tree_free(&building.tree);
    return ok;
}
