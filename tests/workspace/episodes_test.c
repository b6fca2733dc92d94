/* The notes on time, against seeded recordings into which something was put, or nothing. */
#include <inttypes.h>
#include <math.h>

#include "support/driver.h"

enum { MS = 1000000, SEEDS = 12 };

static uint64_t seed;
static struct buffer script;

static void add_sample(int thread, int64_t time, const char *caller, const char *leaf)
{
    buffer_format(&script,
                  "app 10/%d %" PRId64 ".%09" PRId64
                  ": 1000000 cpu-clock:\n\t1 %s (/app)\n\t2 %s (/app)\n\t3 main (/app)\n\n",
                  10 + thread, 100 + time / (INT64_C(1000) * MS), time % (INT64_C(1000) * MS), leaf, caller);
}

/* A thread that is busy for that percentage of the milliseconds, in a mix of functions. */
static void work(int thread, int from, int to, uint32_t busy, const char *caller)
{
    static const char *const leaves[] = {"hash", "hash", "hash", "copy", "copy", "scan", "sum"};
    for (int ms = from; ms < to; ms++)
        if (random_below(&seed, 100) < busy)
            add_sample(thread, (int64_t)ms * MS + random_below(&seed, MS / 20), caller,
                       leaves[random_below(&seed, COUNT_OF(leaves))]);
}

/* Returns a line for each note on time: its id, and its ends in tenths of a second. */
static const char *episodes(void)
{
    write_text("run.perf", buffer_text(&script));
    buffer_free(&script);
    return output_of("ptui --notes --json run.perf | jq -r '.notes[] | select(.end_nanos) | "
                     "\"\\(.id) \\(.start_nanos / 1e8 | round) \\(.end_nanos / 1e8 | round)\"'");
}

TEST(steady_programs_get_none)
{
    need_program("jq");
    for (seed = 1; seed <= SEEDS;) {
        const uint64_t next = seed + 1;
        const uint32_t busy = (uint32_t[]){100, 60, 20, 3}[seed % 4];
        for (int thread = 0, threads = 1 + (int)seed % 3; thread < threads; thread++)
            work(thread, 0, 2000, busy, "serve");
        assert_string_equal(episodes(), "");
        seed = next;
    }
}

TEST(what_repeats_is_steady_too)
{
    need_program("jq");
    for (int lap = 0; lap < 12; lap++) {
        work(0, 300 * lap, 300 * lap + 100, 100, "read");
        work(0, 300 * lap + 100, 300 * lap + 200, 100, "write");
    }
    assert_string_equal(episodes(), "");
}

TEST(a_short_stall_in_a_long_run_is_found_and_named)
{
    need_program("jq");
    work(0, 0, 12000, 100, "serve");
    work(0, 12000, 12200, 100, "compact");
    work(0, 12200, 30000, 100, "serve");
    assert_string_equal(episodes(), "burst 120 122\n");
    assert_contains(output_of("ptui --notes run.perf"), "compact has");
    struct driver *driver = driver_open("run.perf", 80, 24);
    assert_contains(driver_type(driver, ""), "compact spiked for");
    driver_type(driver, "6G");
    const char *screen = driver_type(driver, "\n");
    assert_contains(screen, "[7 Timeline]");
    assert_contains(screen, "time=1");
    assert_contains(driver_type(driver, "1"), "compact");
    assert_lacks(driver_type(driver, "u"), "time=1");
    driver_close(driver);
}

TEST(a_burst_a_pause_and_phases)
{
    need_program("jq");
    work(0, 0, 4000, 100, "serve");
    work(1, 2000, 2300, 100, "serve");
    assert_string_equal(episodes(), "burst 20 23\n");
    work(0, 0, 1000, 100, "serve");
    work(0, 1400, 3000, 100, "serve");
    assert_string_equal(episodes(), "pause 10 14\n");
    work(0, 0, 1000, 100, "load");
    work(0, 1000, 3000, 100, "serve");
    assert_string_equal(episodes(), "phase 0 10\nphase 10 30\n");
}

TEST(one_thread_that_works_while_the_others_wait)
{
    need_program("jq");
    for (int thread = 0; thread < 4; thread++) {
        work(thread, 0, 1000, 100, "serve");
        work(thread, 1600, 2500, 100, "serve");
    }
    work(2, 1000, 1600, 100, "merge");
    assert_string_equal(episodes(), "one-thread 10 16\n");
    assert_contains(output_of("ptui --notes run.perf"), "It is in merge.");
}

static void write_spike(void)
{
    seed = 7;
    work(0, 0, 3000, 70, "serve");
    for (int thread = 1; thread <= 3; thread++)
        work(thread, 0, 3000, 10, "serve");
    for (int ms = 1800; ms < 2100; ms++)
        add_sample(4, (int64_t)ms * MS, "flush", "compress");
    write_text("run.perf", buffer_text(&script));
    buffer_free(&script);
}

TEST(three_keys_say_what_was_different_during_the_spike)
{
    write_spike();
    struct driver *driver = driver_open("run.perf", 80, 24);
    driver_type(driver, "7");
    assert_screen(driver, "timeline");
    assert_contains(driver_type(driver, "b"), "base_time=rest");
    assert_contains(driver_cursor_row(driver), "compress");
    driver_close(driver);
}

TEST(a_range_is_marked_zoomed_and_undone)
{
    write_spike();
    struct driver *driver = driver_open("run.perf", 160, 45);
    driver_type(driver, "7g llll\n");
    assert_screen(driver, "timeline-range");
    assert_lacks(driver_type(driver, "1z"), "compress");
    assert_contains(driver_type(driver, "u"), "compress");
    for (const char *keys = "7++++++++++"; *keys; keys++)
        driver_type(driver, (char[]){*keys, '\0'});
    assert_contains(driver_type(driver, "]"), "in 1 sample");
    assert_contains(driver_type(driver, "jjf"), "Only the samples of");
    driver_close(driver);
}

TEST(the_mouse_drags_a_range)
{
    write_spike();
    struct driver *driver = driver_open("run.perf", 80, 24);
    driver_type(driver, "7");
    driver_send(driver, (struct event){MOUSE_CLICK, 8, 18});
    driver_send(driver, (struct event){MOUSE_DRAG, 8, 25});
    assert_contains(driver_send(driver, (struct event){MOUSE_RELEASE, 8, 27}), "time=0s..600ms");
    driver_close(driver);
}

TEST(without_times_the_pane_says_how_to_get_them)
{
    struct driver *driver = driver_open("examples/mutual/cpu.pb.gz", 80, 24);
    assert_contains(driver_type(driver, "7"), "does not say when");
    assert_contains(driver_type(driver, " l\nb+f"), "does not say when");
    driver_close(driver);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steady_programs_get_none),
        cmocka_unit_test(what_repeats_is_steady_too),
        cmocka_unit_test(a_short_stall_in_a_long_run_is_found_and_named),
        cmocka_unit_test(a_burst_a_pause_and_phases),
        cmocka_unit_test(one_thread_that_works_while_the_others_wait),
        cmocka_unit_test(three_keys_say_what_was_different_during_the_spike),
        cmocka_unit_test(a_range_is_marked_zoomed_and_undone),
        cmocka_unit_test(the_mouse_drags_a_range),
        cmocka_unit_test(without_times_the_pane_says_how_to_get_them),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
