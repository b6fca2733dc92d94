/* The times of V8's and speedscope's files, of a series of pprof files, and of live captures. */
#include "ptui/analysis/live/accumulator.h"
#include "ptui/base/text.h"
#include "support/driver.h"
#include "support/sketch.h"

#define CPU "types samples/count cpu/nanoseconds\nduration 10000000000\n"

static const char *query(const char *arguments, const char *filter)
{
    need_program("jq");
    return output_of("ptui --json %s | jq -jc '%s'", arguments, filter);
}

static const char *flats(const char *arguments)
{
    return query(arguments, "[.rows[] | select(.flat != 0) | \"\\(.name) \\(.flat)\"] | sort | join(\", \")");
}

TEST(a_sample_of_v8_keeps_its_own_time_and_length_whatever_its_line)
{
    write_text(
        "a.cpuprofile",
        "{\"nodes\":[{\"id\":1,\"callFrame\":{\"functionName\":\"(root)\"},\"children\":[2,3]},"
        "{\"id\":2,\"callFrame\":{\"functionName\":\"a\",\"url\":\"x.js\",\"lineNumber\":0},\"hitCount\":4,"
        "\"positionTicks\":[{\"line\":2,\"ticks\":1},{\"line\":3,\"ticks\":3}]},"
        "{\"id\":3,\"callFrame\":{\"functionName\":\"b\",\"url\":\"x.js\",\"lineNumber\":9}}],"
        "\"startTime\":5000,\"endTime\":5100,\"samples\":[2,2,3,2,2],\"timeDeltas\":[10,10,10,60,10]}");
    assert_string_equal(query("--timeline=3 a.cpuprofile", "[.span_nanos, .buckets]"),
                        "[90000,[30000,0,70000]]");
    assert_string_equal(flats("--time=10us..81us a.cpuprofile"), "a 70000, b 10000");
}

TEST(speedscopes_events_last_and_its_samples_stand_end_to_end)
{
    write_text("e.json", "{\"shared\":{\"frames\":[{\"name\":\"a\"},{\"name\":\"b\"}]},\"profiles\":[{"
                         "\"type\":\"evented\",\"events\":["
                         "{\"type\":\"O\",\"frame\":0,\"at\":100},{\"type\":\"O\",\"frame\":1,\"at\":104},"
                         "{\"type\":\"C\",\"frame\":1,\"at\":110},{\"type\":\"C\",\"frame\":0,\"at\":120}],"
                         "\"unit\":\"milliseconds\"}]}");
    assert_string_equal(flats("--time=2ms..7ms e.json"), "a 2000000, b 3000000");
    write_text(
        "s.json",
        "{\"shared\":{\"frames\":[{\"name\":\"a\"},{\"name\":\"b\"}]},\"profiles\":[{\"type\":\"sampled\","
        "\"samples\":[[0],[1],[0]],\"weights\":[1,2,1],\"unit\":\"seconds\"}]}");
    assert_string_equal(flats("--time=1s..3s s.json"), "b 2000000000");
    assert_contains(output_of("ptui --timeline s.json"), "end to end");
    output_of("sed s/seconds/bytes/ s.json >b.json");
    assert_int_equal(shell("ptui --timeline b.json").status, 1);
}

static void write_series(void)
{
    sketch_write("1.pb", CPU "date 1000000000000\nmain a = 100 1000\nmain b = 100 1000");
    sketch_write("2.pb", CPU "date 1010000000000\nmain a = 100 1000\nmain b = 300 3000");
    sketch_write("3.pb", CPU "date 1090000000000\nmain a = 100 1000\nmain b = 100 1000");
}

TEST(each_file_of_a_series_lies_over_its_own_interval_in_any_order)
{
    write_series();
    static const char *const orders[] = {"1.pb 2.pb 3.pb", "3.pb 1.pb 2.pb"};
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        struct buffer arguments = {0};
        buffer_format(&arguments, "--timeline=10 %s", orders[i]);
        assert_string_equal(query(arguments.bytes, ".buckets"), "[2000,4000,0,0,0,0,0,0,0,2000]");
        buffer_free(&arguments);
    }
    assert_string_equal(flats("--time=15s..95s 1.pb 2.pb 3.pb"), "a 1000, b 2000");
    assert_int_equal(shell("ptui --timeline 1.pb").status, 1);
    sketch_write("undated.pb", CPU "main a = 1 10");
    assert_int_equal(shell("ptui --timeline 1.pb 2.pb undated.pb").status, 1);
}

TEST(the_gaps_of_a_series_are_no_part_of_the_rest)
{
    write_series();
    assert_string_equal(flats("--time=10s..20s --base_time=rest 1.pb 2.pb 3.pb"), "b 2000");
    const struct outcome outcome = shell("ptui --time=30s..40s --base_time=rest 1.pb 2.pb 3.pb");
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "between two captures");
    assert_lacks(output_of("ptui --notes 1.pb 2.pb 3.pb"), "[pause]");
}

TEST(a_snapshot_is_compared_with_the_mean_of_the_others)
{
    sketch_write("1.pb", "types inuse_space/bytes\ndate 1000000000\nmain a = 10");
    sketch_write("2.pb", "types inuse_space/bytes\ndate 2000000000\nmain a = 30");
    sketch_write("3.pb", "types inuse_space/bytes\ndate 9000000000\nmain a = 100");
    assert_string_equal(flats("--time=7s.. --base_time=rest 1.pb 2.pb 3.pb"), "a 80");
}

TEST(the_sum_of_live_captures_has_a_timeline)
{
    write_series();
    output_of("cp 1.pb live.pb");
    struct driver *driver = driver_open("--live live.pb", 80, 24);
    assert_contains(driver_type(driver, "7"), "Press V");
    output_of("cp 2.pb live.pb");
    driver_type(driver, "r");
    driver_finish_reading(driver);
    assert_contains(driver_type(driver, "V"), "a column");
    assert_contains(driver_type(driver, ":time=10s..\n"), "4µs");
    driver_close(driver);
}

TEST(a_long_live_timeline_gets_coarser_and_stays_whole)
{
    enum { MOST_STACKS = 4, CAPTURES = 100 };
    struct accumulator *accumulator = accumulator_create(false, MOST_STACKS);
    struct profile *capture = sketch_load(CPU "main a = 1 10\nmain b = 2 20");
    struct error error;
    for (int64_t i = 1; i <= CAPTURES; i++) {
        capture->time_nanos = i * capture->duration_nanos;
        require(accumulator_add(accumulator, capture, &error));
    }
    struct profile *sum = accumulator_sum(accumulator, capture, &error);
    require(sum);
    uint64_t weight = 0;
    for (size_t i = 0; i < sum->times.tracks[1].count; i++)
        weight += times_event(&sum->times, sum->times.tracks[1].items[i]).weight;
    assert_int_equal(weight, 30 * CAPTURES);
    assert_true(sum->times.count <= (size_t)10 * MOST_STACKS);
    assert_int_equal(sum->times.last + 1 - sum->times.first, CAPTURES * capture->duration_nanos);
    assert_string_equal(vec_last(&sum->notes).id, "coarse-times");
    profile_free(sum);
    profile_free(capture);
    accumulator_free(accumulator);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sample_of_v8_keeps_its_own_time_and_length_whatever_its_line),
        cmocka_unit_test(speedscopes_events_last_and_its_samples_stand_end_to_end),
        cmocka_unit_test(each_file_of_a_series_lies_over_its_own_interval_in_any_order),
        cmocka_unit_test(the_gaps_of_a_series_are_no_part_of_the_rest),
        cmocka_unit_test(a_snapshot_is_compared_with_the_mean_of_the_others),
        cmocka_unit_test(the_sum_of_live_captures_has_a_timeline),
        cmocka_unit_test(a_long_live_timeline_gets_coarser_and_stays_whole),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
