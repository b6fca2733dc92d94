/* Ranges, buckets and lanes on seeded recordings, against sums over the list of what was recorded. */
#include <inttypes.h>
#include <stdio.h>

#include "analysis/engine/indexing.h"
#include "ptui/analysis/timeline/timeline.h"
#include "ptui/analysis/views/export.h"
#include "ptui/base/text.h"
#include "ptui/profile/builder.h"
#include "support/check.h"

enum { ROUNDS = 120, FUNCTIONS = 5, THREADS = 6, DEEPEST = 4 };
enum { SAMPLES, CPU, ASLEEP, WALL, METRICS };

#define MILLISECOND INT64_C(1000000)

static const char *const metrics[METRICS] = {"samples", "cpu", "asleep", "wall"};
static const char *const names[FUNCTIONS] = {"a", "b", "c", "d", "e"};

struct event {
    int64_t start, length; /* a sample has no length, and a wait no period */
    int64_t period;
    uint32_t thread, depth, stack[DEEPEST]; /* leaf first */
};

struct recording {
    VEC(struct event) events;
    struct builder builder;
    struct catalog *catalog;
    int64_t first, extent;
};

static void recording_begin(struct recording *recording)
{
    *recording = (struct recording){.builder.profile = profile_create("made")};
    struct profile *profile = recording->builder.profile;
    for (size_t metric = 0; metric < METRICS; metric++)
        profile_add_metric(profile, metrics[metric], metric == SAMPLES ? "count" : "nanoseconds");
    profile->metrics.items[SAMPLES].counts_entries = true;
    profile->metrics.items[ASLEEP].time_tracks = 2;
    profile->metrics.items[WALL].time_tracks = 3;
}

static void record_as(struct recording *recording, struct event event, const char *thread)
{
    struct builder *builder = &recording->builder;
    struct profile *profile = builder->profile;
    for (size_t i = 0; i < event.depth; i++) {
        const struct function function = {.name = profile_intern(profile, names[event.stack[i]])};
        builder_push_frame(builder, (struct frame){.function = builder_function(builder, function)});
        const uint32_t location = builder_end_location(builder, (struct location){.mapping = NONE});
        vec_push(&builder->stack, location);
    }
    builder_push_text_label(builder, "thread", profile_intern(profile, thread));
    builder_push_label(builder, (struct label){1 + event.thread, profile_intern(profile, "tid")});
    const int64_t values[METRICS] = {!event.length, event.period, event.length, event.period + event.length};
    const uint32_t sample =
        builder_sum_sample(builder, &(struct builder_sample){builder_take_stack(builder), values, METRICS,
                                                             builder_end_labels(builder)});
    if (event.length)
        times_add_lasting(&profile->times, 1, sample,
                          (struct time_interval){event.start, event.start + event.length});
    else
        times_add_instant(&profile->times, 0, sample, event.start, (uint64_t)event.period);
    vec_push(&recording->events, event);
}

static void record(struct recording *recording, struct event event)
{
    static const char *const threads[THREADS] = {"main", "worker-1", "worker-2", "worker-10", "io", "gc"};
    record_as(recording, event, threads[event.thread]);
}

static void recording_end(struct recording *recording)
{
    struct error error;
    require(profile_finish(recording->builder.profile, &error));
    recording->catalog = catalog_create(recording->builder.profile, NULL);
    recording->first = INT64_MAX;
    int64_t end = 0;
    for (size_t i = 0; i < recording->events.count; i++) {
        const struct event *event = &recording->events.items[i];
        const int64_t own_end = event->start + (event->length ? event->length : 1);
        recording->first = event->start < recording->first ? event->start : recording->first;
        end = own_end > end ? own_end : end;
    }
    recording->extent = end - recording->first;
}

static void recording_free(struct recording *recording)
{
    catalog_release(recording->catalog);
    profile_free(recording->builder.profile);
    builder_free(&recording->builder);
    vec_free(&recording->events);
}

/* Times are few in some, so that many events fall on the very ends of ranges and buckets. */
static void record_at_random(struct recording *recording, uint64_t *seed)
{
    recording_begin(recording);
    const uint32_t span = random_below(seed, 2) ? 40 : 2000000000;
    for (uint32_t count = 2 + random_below(seed, 700), i = 0; i < count; i++) {
        struct event event = {.start = 5000 + (int64_t)(i < 2 ? i * span : random_below(seed, span))};
        *(i % 3 == 1 ? &event.length : &event.period) = 1 + random_below(seed, span / 4);
        event.thread = random_below(seed, THREADS);
        event.depth = 1 + random_below(seed, DEEPEST);
        for (size_t at = 0; at < event.depth; at++)
            event.stack[at] = random_below(seed, 1 + random_below(seed, FUNCTIONS));
        record(recording, event);
    }
    recording_end(recording);
}

/* What an event must have to count. Functions are numbered from 1 here, so that 0 asks for nothing. */
struct wanted {
    uint32_t metric, leaf, through, focus, tid;
};

static bool passes_through(const struct event *event, uint32_t function)
{
    bool found = !function;
    for (size_t i = 0; i < event->depth; i++)
        found |= event->stack[i] + 1 == function;
    return found;
}

static int64_t naive_sum(const struct recording *recording, struct time_interval window, struct wanted wanted)
{
    int64_t sum = 0;
    for (size_t i = 0; i < recording->events.count; i++) {
        const struct event *event = &recording->events.items[i];
        const int64_t start = event->start - recording->first, end = start + event->length;
        const int64_t overlap =
            (end < window.end ? end : window.end) - (start > window.start ? start : window.start);
        if ((wanted.leaf && event->stack[0] + 1 != wanted.leaf) || !passes_through(event, wanted.through) ||
            !passes_through(event, wanted.focus) || (wanted.tid && event->thread + 1 != wanted.tid))
            continue;
        if (event->length)
            sum += wanted.metric >= ASLEEP && overlap > 0 ? overlap : 0;
        else if (start >= window.start && start < window.end && wanted.metric != ASLEEP)
            sum += wanted.metric == SAMPLES ? 1 : event->period;
    }
    return sum;
}

static struct time_interval random_window(const struct recording *recording, uint64_t *seed)
{
    const int64_t start = random_below(seed, (uint32_t)recording->extent);
    return (struct time_interval){start,
                                  start + 1 + random_below(seed, (uint32_t)(recording->extent - start))};
}

static struct query query_for(struct wanted wanted)
{
    struct query query = query_default();
    query.metric = metrics[wanted.metric];
    query.filters.focus = wanted.focus ? names[wanted.focus - 1] : NULL;
    return query;
}

static struct result *ask(const struct recording *recording, struct query query, const char *time,
                          const char *base_time)
{
    struct error error;
    query.filters.time = time;
    query.filters.base_time = base_time;
    struct result *result = result_compute(recording->catalog, &query, NULL, &error);
    if (!result)
        fail_because(__FILE__, __LINE__, "refused", error.message, "");
    return result;
}

static uint32_t node_named(const struct result *result, const char *name)
{
    for (uint32_t node = 0; node < result_node_count(result); node++)
        if (text_equal(result_node(result, node)->label, name))
            return node;
    return NONE;
}

static struct figures row(const struct result *result, const char *name)
{
    return node_named(result, name) == NONE ? (struct figures){0}
                                            : result_figures(result, node_named(result, name));
}

static struct timeline *timeline_of(struct result *result)
{
    struct error error;
    struct timeline *timeline = timeline_build(result, NULL, &error);
    require(timeline);
    result_release(result);
    return timeline;
}

TEST(a_range_holds_what_happened_in_it_with_or_without_an_index)
{
    for (uint64_t round = 1, seed = 1; round <= ROUNDS; round++) {
        struct recording recording;
        record_at_random(&recording, &seed);
        for (int pass = 0; pass < 4; pass++) {
            const uint32_t metric = random_below(&seed, METRICS), focus = random_below(&seed, 3);
            const struct time_interval range = random_window(&recording, &seed);
            struct buffer text = {0};
            time_range_write(&text, range, recording.builder.profile, 0);
            struct result *result =
                ask(&recording, query_for((struct wanted){metric, .focus = focus}), text.bytes, NULL);
            assert_int_equal(result_summary(result)->total,
                             naive_sum(&recording, range, (struct wanted){metric}));
            assert_int_equal(result_summary(result)->duration_nanos, time_length(range));
            if (metric == CPU)
                assert_int_equal(result_summary(result)->samples,
                                 naive_sum(&recording, range, (struct wanted){SAMPLES}));
            for (uint32_t f = 1; f <= FUNCTIONS; f++) {
                const struct figures figures = row(result, names[f - 1]);
                assert_int_equal(figures.flat,
                                 naive_sum(&recording, range, (struct wanted){metric, f, 0, focus}));
                assert_int_equal(figures.cum,
                                 naive_sum(&recording, range, (struct wanted){metric, 0, f, focus}));
            }
            if (pass == 1)
                indexing_run(result, 7, NULL);
            result_release(result);
            buffer_free(&text);
        }
        recording_free(&recording);
    }
}

/* Values that are no multiple of their weights must be rounded, as after scaling or in a series of files. */
static void make_awkward(struct recording *recording, uint64_t *seed)
{
    struct profile *profile = recording->builder.profile;
    for (size_t i = 0; i < profile->values.count; i++)
        profile->values.items[i] = profile->values.items[i] ? (int64_t)random_below(seed, 9) - 1 : 0;
}

TEST(two_halves_add_up_to_the_whole_in_every_row_however_values_are_rounded)
{
    for (uint64_t round = 1, seed = 2; round <= ROUNDS; round++) {
        struct recording recording;
        record_at_random(&recording, &seed);
        make_awkward(&recording, &seed);
        const struct query query = query_for((struct wanted){random_below(&seed, METRICS)});
        const uint32_t cut = 5 + random_below(&seed, 90);
        char until[16], from[16];
        snprintf(until, sizeof until, "..%" PRIu32 "%%", cut);
        snprintf(from, sizeof from, "%" PRIu32 "%%..", cut);
        struct result *whole = ask(&recording, query, NULL, NULL),
                      *early = ask(&recording, query, until, NULL),
                      *late = ask(&recording, query, from, NULL);
        int64_t flats[2] = {0};
        for (uint32_t node = 0; node < result_node_count(whole); node++) {
            const struct figures a = result_figures(early, node), b = result_figures(late, node);
            assert_int_equal(a.flat + b.flat, result_figures(whole, node).flat);
            assert_int_equal(a.cum + b.cum, result_figures(whole, node).cum);
            flats[0] += a.flat;
            flats[1] += b.flat;
        }
        const struct time_interval range = result_summary(early)->range;
        struct timeline *timeline = timeline_of(early);
        assert_int_equal(timeline->total, flats[0] + flats[1]);
        const struct lane_run all = timeline_all_lanes(timeline);
        int64_t *buckets = timeline_buckets(timeline, &(struct bucket_request){range, 13, &all, 1}), sum = 0;
        for (size_t i = 0; i < 13; i++)
            sum += buckets[i];
        assert_int_equal(sum, flats[0]);
        free(buckets);
        timeline_free(timeline);
        result_release(late);
        result_release(whole);
        recording_free(&recording);
    }
}

static void check_buckets(const struct recording *recording, const struct timeline *timeline,
                          struct bucket_request request, struct wanted wanted)
{
    struct lane_run rows[THREADS + 1] = {timeline_all_lanes(timeline)};
    for (uint32_t lane = 0; lane < timeline->lanes.count; lane++)
        rows[lane + 1] = (struct lane_run){lane, 1};
    request.rows = rows;
    request.row_count = timeline->lanes.count + 1;
    int64_t *buckets = timeline_buckets(timeline, &request);
    const int64_t start = request.window.start, length = time_length(request.window);
    const int64_t count = (int64_t)request.bucket_count, *value = buckets;
    for (size_t at = 0; at < request.row_count; at++) {
        wanted.tid = at ? (uint32_t)timeline->lanes.items[at - 1].choice.low : 0;
        for (int64_t i = 0; i < count; i++) {
            const struct time_interval bucket = {start + length * i / count,
                                                 start + length * (i + 1) / count};
            assert_int_equal(*value++, naive_sum(recording, bucket, wanted));
        }
    }
    free(buckets);
}

static void check_top(const struct recording *recording, const struct timeline *timeline,
                      struct time_interval window, struct wanted wanted)
{
    const struct timeline_top top = timeline_top(timeline, window, (struct lane_run){0, 1});
    wanted.tid = (uint32_t)timeline->lanes.items[0].choice.low;
    assert_int_equal(top.total, naive_sum(recording, window, wanted));
    int64_t most = 0;
    for (wanted.leaf = 1; wanted.leaf <= FUNCTIONS; wanted.leaf++) {
        const int64_t flat = naive_sum(recording, window, wanted);
        most = flat > most ? flat : most;
        for (size_t i = 0; i < top.count; i++)
            require(top.nodes[i].node != node_named(timeline->result, names[wanted.leaf - 1]) ||
                    top.nodes[i].flat == flat);
    }
    assert_int_equal(top.nodes[0].flat, most);
}

static void check_neighbours(const struct recording *recording, const struct timeline *timeline, int64_t time,
                             struct wanted wanted)
{
    wanted.tid = (uint32_t)timeline->lanes.items[0].choice.low;
    const int64_t next = timeline_next(timeline, time, (struct lane_run){0, 1});
    const int64_t previous = timeline_previous(timeline, time, (struct lane_run){0, 1});
    const struct time_interval gap = {previous + 1, next < 0 ? recording->extent : next};
    require(gap.start <= time && time <= gap.end && !naive_sum(recording, gap, wanted));
    require(next < 0 || naive_sum(recording, (struct time_interval){next, next + 1}, wanted));
    require(previous < 0 || naive_sum(recording, (struct time_interval){previous, previous + 1}, wanted));
}

TEST(buckets_lanes_and_windows_hold_what_happened_in_them_whatever_the_range)
{
    for (uint64_t round = 1, seed = 3; round <= ROUNDS; round++) {
        struct recording recording;
        record_at_random(&recording, &seed);
        struct wanted wanted = {.metric = random_below(&seed, METRICS)};
        wanted.focus = random_below(&seed, 2);
        struct timeline *timeline =
            timeline_of(ask(&recording, query_for(wanted), round % 2 ? "40%..60%" : NULL, NULL));
        assert_int_equal(timeline->extent.end, recording.extent);
        assert_int_equal(timeline->total, naive_sum(&recording, timeline->extent, wanted));
        int64_t of_groups = 0;
        for (size_t i = 0; i < timeline->groups.count; i++)
            of_groups += timeline->groups.items[i].total;
        assert_int_equal(of_groups, timeline->total);
        const struct time_interval window = random_window(&recording, &seed);
        const size_t count = 1 + random_below(&seed, 12);
        check_buckets(&recording, timeline, (struct bucket_request){timeline->extent, count}, wanted);
        if (timeline->lanes.count) {
            check_top(&recording, timeline, window, wanted);
            check_neighbours(&recording, timeline, window.start, wanted);
        }
        wanted.through = 1 + recording.events.items[0].stack[0];
        require(wanted.through >= 1 && wanted.through <= COUNT_OF(names));
        bool *samples =
            timeline_samples_through(timeline, node_named(timeline->result, names[wanted.through - 1]), NULL);
        check_buckets(&recording, timeline, (struct bucket_request){window, count, .samples = samples},
                      wanted);
        free(samples);
        timeline_free(timeline);
        recording_free(&recording);
    }
}

/* For ten seconds, a and b run at random; c runs only in the fourth. */
static void record_spike(struct recording *recording, uint64_t seed)
{
    recording_begin(recording);
    for (int64_t tick = 0; tick <= 10000; tick++) {
        record(recording, (struct event){tick * MILLISECOND, 0, MILLISECOND, 0, 1, {random_below(&seed, 2)}});
        if (tick / 1000 == 3 && tick % 10 == 0)
            record(recording, (struct event){tick * MILLISECOND, 0, MILLISECOND, 1, 1, {2}});
    }
    recording_end(recording);
}

TEST(against_the_rest_only_what_differs_is_significant)
{
    struct recording recording;
    record_spike(&recording, 4);
    static const char *const bases[] = {TIME_REST, "5s..9s", "..500ms"};
    for (size_t i = 0; i < COUNT_OF(bases); i++) {
        struct result *result = ask(&recording, query_for((struct wanted){CPU}), "3s..4s", bases[i]);
        require(llabs(result_summary(result)->before - 1000 * MILLISECOND) < MILLISECOND);
        assert_int_equal(result_summary(result)->after, 1100 * MILLISECOND);
        assert_int_equal(row(result, "c").flat, 100 * MILLISECOND);
        require(row(result, "c").flat_significant);
        require(!row(result, "a").flat_significant && !row(result, "b").flat_significant);
        struct error error;
        struct profile *written = result_export(result, true, &error);
        require(written);
        int64_t change = 0;
        for (uint32_t sample = 0; sample < profile_sample_count(written); sample++)
            change += profile_value(written, sample, CPU);
        assert_int_equal(change, result_summary(result)->after - result_summary(result)->before);
        assert_int_equal(written->duration_nanos, 1000 * MILLISECOND);
        profile_free(written);
        result_release(result);
    }
    recording_free(&recording);
}

TEST(ends_are_read_as_they_are_typed)
{
    struct recording recording;
    record_spike(&recording, 5);
    static const struct {
        const char *text;
        int64_t start, end; /* milliseconds; 0 for the end of all */
    } cases[] = {{"1.5s..2s", 1500, 2000},
                 {"..200ms", 0, 200},
                 {"25%..50%", 2500, 5000},
                 {"0...5s", -1},
                 {"0..1m30s", 0, 0},
                 {" 1 s .. 30 % ", 1000, 3000},
                 {"9s..100%", 9000, 0},
                 {"..", 0, 0},
                 {".1s..1s100ms", 100, 1100},
                 {"1..2", -1},
                 {"2s..1s", -1},
                 {"1s", -1},
                 {"-1s..", -1},
                 {"..101%", -1},
                 {"11s..", -1},
                 {"50%..1s", -1},
                 {"1s..2s..3s", -1},
                 {"1x..", -1},
                 {"..0", -1},
                 {"1s5%..", -1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct time_interval range = {0};
        struct error error;
        const bool ok = time_range_resolve("time", cases[i].text, recording.builder.profile, &range, &error);
        assert_int_equal(ok, cases[i].start >= 0);
        if (!ok) {
            assert_contains(error.message, cases[i].text);
            continue;
        }
        assert_int_equal(range.start, cases[i].start * MILLISECOND);
        assert_int_equal(range.end, cases[i].end ? cases[i].end * MILLISECOND : recording.extent);
    }
    struct buffer text = {0};
    time_range_write(&text, (struct time_interval){198765432, 1451234567}, recording.builder.profile,
                     2 * MILLISECOND);
    assert_string_equal(text.bytes, "200ms..1.45s");
    buffer_free(&text);
    recording_free(&recording);
}

TEST(small_counts_spread_over_an_interval_do_not_gather_at_one_end)
{
    enum { STACKS = 1000, BUCKETS = 10 };
    struct recording recording;
    recording_begin(&recording);
    struct profile *profile = recording.builder.profile;
    for (uint32_t i = 0; i < STACKS; i++) {
        const int64_t values[METRICS] = {1};
        const uint32_t sample =
            builder_add_sample(&recording.builder, &(struct builder_sample){{0}, values, METRICS});
        times_add_spread(&profile->times, 0, sample, (struct time_interval){0, 1000 * MILLISECOND}, 1);
    }
    recording_end(&recording);
    struct timeline *timeline = timeline_of(ask(&recording, query_for((struct wanted){SAMPLES}), NULL, NULL));
    const struct lane_run all = timeline_all_lanes(timeline);
    int64_t *buckets =
        timeline_buckets(timeline, &(struct bucket_request){timeline->extent, BUCKETS, &all, 1});
    for (size_t i = 0; i < BUCKETS; i++)
        assert_in_range(buckets[i], STACKS / BUCKETS - 5, STACKS / BUCKETS + 5);
    free(buckets);
    timeline_free(timeline);
    recording_free(&recording);
}

TEST(lanes_that_are_alike_or_idle_are_grouped)
{
    struct recording recording;
    recording_begin(&recording);
    static const struct {
        const char *thread;
        int64_t period;
    } threads[] = {{"timer", 2}, {"w(1)", 300}, {"main", 1000}, {"w(40)", 900},
                   {"pool", 50}, {"pool", 60},  {"log", 1}};
    for (uint32_t i = 0; i < COUNT_OF(threads); i++)
        record_as(&recording, (struct event){i, 0, threads[i].period, i, 1}, threads[i].thread);
    recording_end(&recording);
    struct query query = query_for((struct wanted){CPU});
    struct timeline *timeline = timeline_of(ask(&recording, query, NULL, NULL));
    struct buffer text = {0};
    for (size_t i = 0; i < timeline->groups.count; i++) {
        const struct lane_group *group = &timeline->groups.items[i];
        buffer_format(&text, "%s:", group->name);
        for (uint32_t lane = 0; lane < group->lanes.count; lane++)
            buffer_format(&text, " %s", timeline->lanes.items[group->lanes.first + lane].name);
        buffer_add(&text, "; ");
        query.filters.tagfocus = group->tagfocus;
        struct timeline *kept = timeline_of(ask(&recording, query, NULL, NULL));
        assert_int_equal(kept->total, group->kind == LANES_ALIKE ? group->total : timeline->total);
        timeline_free(kept);
    }
    assert_string_equal(text.bytes,
                        "w(*): w(40) w(1); main: main; pool: pool (6) pool (5); nearly idle: timer log; ");
    buffer_free(&text);
    timeline_free(timeline);
    recording_free(&recording);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_range_holds_what_happened_in_it_with_or_without_an_index),
        cmocka_unit_test(two_halves_add_up_to_the_whole_in_every_row_however_values_are_rounded),
        cmocka_unit_test(buckets_lanes_and_windows_hold_what_happened_in_them_whatever_the_range),
        cmocka_unit_test(against_the_rest_only_what_differs_is_significant),
        cmocka_unit_test(ends_are_read_as_they_are_typed),
        cmocka_unit_test(small_counts_spread_over_an_interval_do_not_gather_at_one_end),
        cmocka_unit_test(lanes_that_are_alike_or_idle_are_grouped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
