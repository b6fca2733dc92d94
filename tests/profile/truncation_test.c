#include "analysis/catalog/reattach.h"
#include "ptui/profile/truncation.h"
#include "ptui/workspace/load/load.h"
#include "support/check.h"
#include "support/shell.h"
#include "support/sketch.h"

/* Loads a sketch in which "f*3" stands for "f f f", and "c*1-3" for "c1 c2 c3". */
static struct profile *examine(const char *sketch)
{
    struct buffer text = {0};
    while (*sketch) {
        const int length = (int)strcspn(sketch, " \n*");
        if (sketch[length] != '*') {
            const size_t size = (size_t)length + (sketch[length] != 0);
            buffer_add_bytes(&text, sketch, size);
            sketch += size;
            continue;
        }
        char *end;
        const long first = strtol(sketch + length + 1, &end, 10);
        const long last = *end == '-' ? strtol(end + 1, &end, 10) : 0;
        for (long i = 0; !last && i < first; i++)
            buffer_format(&text, "%.*s ", length, sketch);
        for (long i = first; i <= last; i++)
            buffer_format(&text, "%.*s%ld ", length, sketch, i);
        sketch = end + 1;
    }
    struct profile *profile = sketch_load(text.bytes);
    buffer_free(&text);
    profile_find_truncation(profile);
    return profile;
}

static struct profile *examine_file(const char *path)
{
    struct error error;
    struct profile *profile = load_profile(path, NULL, &error);
    require(profile);
    profile_find_truncation(profile);
    return profile;
}

/* `verdicts` has an x for each cut sample and a dot for each other. */
static void assert_truncated(const char *sketch, uint32_t limit, const char *verdicts)
{
    struct profile *profile = examine(sketch);
    char found[16] = "";
    for (uint32_t i = 0; i < profile_sample_count(profile); i++)
        found[i] = profile->truncation.samples && profile->truncation.samples[i] ? 'x' : '.';
    assert_string_equal(found, verdicts);
    assert_int_equal(profile->truncation.limit, limit);
    profile_free(profile);
}

static const char *name_of(const struct profile *profile, uint32_t function)
{
    return profile_text(profile, profile->functions.items[function].name);
}

/* Checks the callers given to the last sample, root first, each with its line if that is certain. */
static void assert_callers(const char *sketch, const char *expected)
{
    struct profile *profile = examine(sketch);
    struct reattachment plan = reattach_plan(profile, NULL);
    require(plan.run_of);
    const uint32_t run = plan.run_of[profile_sample_count(profile) - 1];
    require(run != NONE);
    struct buffer text = {0};
    buffer_format(&text, ">");
    for (uint32_t at = plan.run_starts.items[run + 1]; at-- > plan.run_starts.items[run];) {
        const struct frame *frame = &profile->frames.items[plan.frames.items[at].frame];
        buffer_format(&text, " %s", name_of(profile, frame->function));
        if (plan.frames.items[at].exact)
            buffer_format(&text, ":%d", frame->line);
    }
    assert_string_equal(text.bytes, expected);
    buffer_free(&text);
    reattachment_free(&plan);
    profile_free(profile);
}

static int64_t cut_total(const struct profile *profile, const char *metric)
{
    int64_t total = 0;
    require(profile->truncation.samples);
    for (uint32_t i = 0; i < profile_sample_count(profile); i++)
        total += profile->truncation.samples[i]
                     ? profile_value(profile, i, profile_find_metric(profile, metric))
                     : 0;
    return total;
}

/* Returns the cum of a function once the cut stacks are put back. */
static int64_t restored_cum(const struct profile *profile, const char *metric, const char *name)
{
    struct reattachment plan = reattach_plan(profile, NULL);
    require(plan.run_of);
    int64_t total = 0;
    for (uint32_t sample = 0; sample < profile_sample_count(profile); sample++) {
        bool holds = false;
        for (uint32_t at = profile->stack_starts.items[sample]; at < profile->stack_starts.items[sample + 1];
             at++) {
            const uint32_t *frames = &profile->frame_starts.items[profile->stacks.items[at]];
            for (uint32_t frame = frames[0]; frame < frames[1]; frame++)
                holds |= !strcmp(name_of(profile, profile->frames.items[frame].function), name);
        }
        const uint32_t run = plan.run_of[sample];
        for (uint32_t at = run == NONE ? 0 : plan.run_starts.items[run];
             run != NONE && at < plan.run_starts.items[run + 1]; at++)
            holds |=
                !strcmp(name_of(profile, profile->frames.items[plan.frames.items[at].frame].function), name);
        total += holds ? profile_value(profile, sample, profile_find_metric(profile, metric)) : 0;
    }
    reattachment_free(&plan);
    return total;
}

TEST(a_deep_cpu_profile_is_found_cut_and_put_back)
{
    struct profile *profile = examine_file("examples/deep/cpu.pb.gz");
    assert_int_equal(profile->truncation.limit, 64);
    assert_int_equal(cut_total(profile, "samples"), 206);
    assert_int_equal(restored_cum(profile, "samples", "main.main"), 295);
    assert_int_equal(restored_cum(profile, "samples", "main.findLoops"), 245);
    profile_free(profile);
}

TEST(heap_stacks_may_be_cut_below_the_limit_and_whole_at_it)
{
    struct profile *profile = examine_file("examples/deepheap/heap.pb.gz");
    assert_int_equal(profile->truncation.limit, 128);
    assert_int_equal(cut_total(profile, "inuse_space"), 4530784);
    uint32_t records = 0;
    for (uint32_t i = 0; i < profile_sample_count(profile); i++)
        records += profile->truncation.samples[i];
    assert_int_equal(records, 8);
    assert_true(restored_cum(profile, "inuse_space", "main.buildChain") >= 6566400);
    profile_free(profile);
}

TEST(healthy_profiles_have_no_truncation)
{
    static const char *const paths[] = {
        "examples/pipeline/cpu.pb.gz", "examples/mutual/cpu.pb.gz", "examples/gc/cpu.pb.gz",
        "examples/leak/after.pb.gz",   "examples/pool/block.pb.gz", "examples/pool/goroutine.pb.gz",
        "examples/inline/cpu.pb.gz",
    };
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        struct profile *profile = examine_file(paths[i]);
        assert_null(profile->truncation.samples);
        profile_free(profile);
    }
}

TEST(depth_and_roots_alone_prove_nothing)
{
    assert_truncated("types alloc_space/bytes\nwalk*17 a = 8\nwalk*17 b = 8\nwalk*17 = 8\nmain walk*14 = 8\n",
                     0, "....");
    assert_truncated("main f*63 = 90\nmain f*3 = 1\n", 0, "..");
    assert_truncated("worker c*1-63 = 90\nmain f = 1\n", 0, "..");
    assert_truncated("worker c*1-20 a = 9\nworker c*1-20 b = 9\nmain worker c1 = 1\n", 0, "...");
    assert_truncated("walk*40 a = 50\nwalk*40 b = 50\nwalk*39 = 1\nwalk*3 = 1\n", 0, "....");
    assert_truncated("types samples/count\nwalk*64 = 5\nwalk*63 = 6\nwalk*62 = 5\nwalk*3 = 4\n", 0, "....");
}

TEST(any_limit_is_found)
{
    assert_truncated("main f*5 = 9000\nf*64 = 1\n", 64, ".x");
    assert_truncated("main f*5 = 1\nf*50 = 1\nf*49 g = 1\nmain f*49 = 1\n", 50, ".xx.");
    assert_truncated("f*64 = 7\n", 64, "x");
    assert_truncated("c*1-20 = 1\nc*2-21 = 1\nc*5-24 = 1\n", 20, "xxx");
    assert_truncated("types samples/count\nwalk*64 = 300\nwalk*63 = 2\nwalk*3 = 1\n", 64, "x..");
}

TEST(a_limit_counts_frames_or_locations)
{
    assert_truncated("main f = 1\nf*62 g +h = 1\nf +g f*63 = 1\n", 64, ".xx");
    assert_truncated("main f = 1\nf*39 g +h +i = 1\nf*40 = 1\nf*38 g +h k = 1\n", 40, ".xxx");
}

TEST(a_producers_marker_is_believed)
{
    assert_truncated("main f = 1\n[truncated] f g = 1\n<2_frames_omitted> f = 1\ntruncate f = 1\n", 0,
                     ".xx.");
    assert_callers("main:1 a:2 f = 1\n[truncated] f g = 1\n", "> main:1 a:2");
    assert_callers("main f = 1\n[truncated] = 1\n", ">");
}

TEST(only_callers_above_a_cut_may_have_lost_cum)
{
    struct profile *profile = examine("main a f*3 leaf = 1\nmain b = 1\nf*64 = 1\n");
    require(profile->truncation.lost_callers);
    for (uint32_t i = 0; i < profile->functions.count; i++) {
        const char *name = name_of(profile, i);
        assert_int_equal(profile->truncation.lost_callers[i], !strcmp(name, "main") || !strcmp(name, "a"));
    }
    profile_free(profile);
}

TEST(no_caller_is_guessed)
{
    assert_callers("main:1 a:2 f*3 = 1\nmain:1 a:3 f = 1\nf*64 = 1\n", "> main:1 a");
    assert_callers("main:1 run:2 a f*3 = 77\nmain:1 run:3 b f = 1\nf*64 = 1\n", "> main:1 run");
    assert_callers("main a f*3 = 1\nworker f = 1\nf*64 = 1\n", ">");
}

TEST(callers_seen_only_in_cut_stacks_disagree_too)
{
    assert_callers("main:1 a f*3 = 1\nmain:2 b = 1\nb f*63 = 1\nf*64 = 1\n", "> main");
    assert_callers("main a f*3 = 1\nb f*63 = 1\nf*64 = 1\n", ">");
}

TEST(callers_are_followed_through_cut_stacks_and_cycles)
{
    assert_callers("main:1 c*1-9 = 1\nc*5-68 = 1\nc*60-123 = 1\n", "> main:1 c1:0 c2:0 c3:0 c4:0 c5");
    assert_callers("main:1 a:2 f = 1\ng f*31 g f*31 = 1\n", "> main:1 a:2 f");
}

TEST(callers_come_only_from_stacks_with_the_same_labels)
{
    assert_callers("main:1 a:2 f = 1 # job=a\nmain:3 b:4 f = 1 # job=b\n[truncated] f g = 1 # job=b",
                   "> main:3 b:4");
    assert_callers("main:1 a:2 f = 1 # job=a\n[truncated] f g = 1 # job=b", ">");
    assert_callers("main:1 a:2 f = 1 # job=a\n[truncated] f g = 1", ">");
    assert_callers("main:1 a:2 f = 1 # pid:7\n[truncated] f g = 1 # pid:8", ">");
    assert_callers("main:1 a:2 f = 1 # job=a bytes:16\n[truncated] f g = 1 # bytes:64 job=a", "> main:1 a:2");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_deep_cpu_profile_is_found_cut_and_put_back),
        cmocka_unit_test(heap_stacks_may_be_cut_below_the_limit_and_whole_at_it),
        cmocka_unit_test(healthy_profiles_have_no_truncation),
        cmocka_unit_test(depth_and_roots_alone_prove_nothing),
        cmocka_unit_test(any_limit_is_found),
        cmocka_unit_test(a_limit_counts_frames_or_locations),
        cmocka_unit_test(a_producers_marker_is_believed),
        cmocka_unit_test(only_callers_above_a_cut_may_have_lost_cum),
        cmocka_unit_test(no_caller_is_guessed),
        cmocka_unit_test(callers_seen_only_in_cut_stacks_disagree_too),
        cmocka_unit_test(callers_are_followed_through_cut_stacks_and_cycles),
        cmocka_unit_test(callers_come_only_from_stacks_with_the_same_labels),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
