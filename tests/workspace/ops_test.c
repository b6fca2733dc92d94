/* --ops and --base_ops. The sketches' figures divide by eye; the real benchmarks count their own iterations.
 */
#include <stdio.h>

#include "support/driver.h"
#include "support/sketch.h"

#define TIMES "types samples/count cpu/nanoseconds\n"
#define HEAP "types alloc_objects/count alloc_space/bytes inuse_space/bytes\n"
#define LOOP "testing.(*B).run1.func1 testing.(*B).runN "
#define ROUNDS "testing.(*B).launch testing.(*B).runN "
#define BOTH "--diff_base=old.pb --base_ops=old.txt --ops=new.txt new.pb"

static const char *json(const char *arguments, const char *filter)
{
    need_program("jq");
    return output_of("ptui --json %s | jq -cj '%s'", arguments, filter);
}

static const char *note_ids(const char *arguments)
{
    need_program("jq");
    return output_of("ptui --notes --json %s | jq -c '[.notes[].id]'", arguments);
}

/* The same second of CPU, for half the iterations. */
static void write_slower_pair(void)
{
    sketch_write("old.pb", TIMES "duration 1000000000\n" LOOP "p.BenchmarkA p.work = 1000 1000000000\n");
    sketch_write("new.pb", TIMES "duration 1200000000\n" LOOP "p.BenchmarkA p.work = 1000 1000000000\n");
    write_text("old.txt", "BenchmarkA-2 \t 50000\t 20000 ns/op\n");
    write_text("new.txt", "BenchmarkA-8 \t 25000\t 40000 ns/op\n");
}

TEST(the_subject_is_scaled_to_the_work_of_the_base)
{
    write_slower_pair();
    assert_string_equal(
        json(BOTH, "[.ops, .base_ops, .rows[0].flat, .rows[0].after.flat, .rows[0].significant]"),
        "[25000,50000,1000000000,2000000000,true]");
    assert_contains(output_of("ptui " BOTH), "total 20.0us/op, against 40.0us/op now");
    assert_lacks(note_ids(BOTH), "unequal-work");
    assert_lacks(note_ids(BOTH), "durations");
    assert_string_equal(json("--notes " BOTH, ".start.name"), "p.work");
    assert_contains(output_of("ptui --notes --diff_base=old.pb new.pb"),
                    "add --base_ops=old.txt --ops=new.txt.");
    assert_string_equal(json("--ops=1,000 --ops=new.txt old.pb new.pb", "[.ops, .base_ops, .total]"),
                        "[26000,null,2000000000]");
}

TEST(small_counts_keep_their_sum_when_scaled)
{
    output_of("seq 1000 | sed 's/.*/main;f& 1/' >ones.txt");
    assert_string_equal(json("--diff_base=ones.txt --base_ops=3 --ops=10 ones.txt", ".total_after"), "300");
}

TEST(figures_below_one_keep_their_digits_and_levels_are_not_divided)
{
    sketch_write("heap.pb", HEAP "p.f = 25 4000 700\n");
    assert_contains(output_of("ptui --ops=1000 --sample_index=alloc_objects heap.pb"), " 0.025/op ");
    assert_contains(output_of("ptui --ops=1000 --sample_index=alloc_objects --notes heap.pb"),
                    "0.025 allocs/op");
    assert_contains(output_of("ptui --ops=1e9 --sample_index=alloc_space heap.pb"), " 0.0000040B/op ");
    const char *in_use = "--sample_index=inuse_space --diff_base=heap.pb --base_ops=1 --ops=1000 heap.pb";
    assert_string_equal(json(in_use, "[.ops, .total_after]"), "[null,700]");
    assert_contains(note_ids(in_use), "not-per-op");
}

TEST(output_is_read_as_it_is_saved)
{
    static const char *const logs[] = {
        "goos: linux\nBenchmarkA-2 \t 300\t 5.5 ns/op\nBenchmarkA-2 \t 400\t 5 ns/op\t 3 B/op\nPASS\n",
        "\xef\xbb\xbf"
        "BenchmarkA 700 5 ns/op\r\nok\r\n",
        "pkg: p\rBenchmarkA 700 5 ns/op\rok\r",
        "BenchmarkA\n    a_test.go:9: 12 34 ns/op\nBenchmarkA-2 \t 700\t 5 ns/op\n",
        "BenchmarkA-2 \tBenchmark of 3 keys\nlog line\n     700\t 5 ns/op\n--- BENCH: BenchmarkA-2\n",
        "2026-01-02T03:04:05Z \x1b[32mBenchmarkA-2\x1b[0m  700  5 ns/op",
        "BenchmarkA/n=1 \t 300\t 5 ns/op\nBenchmarkA/n=1-4 \t 400\t 2 widgets/op\n",
        "{\"Action\":\"output\",\"Output\":\"BenchmarkA-2 \\t\"}\n"
        "{\"Action\":\"output\",\"Output\":\"     700\\t 5 ns/op\\n\"}\n{\"Action\":\"pass\"}\n",
    };
    write_slower_pair();
    for (size_t i = 0; i < COUNT_OF(logs); i++) {
        write_text("log.txt", logs[i]);
        assert_string_equal(json("--ops=log.txt new.pb", ".ops"), "700");
    }
    need_program("iconv");
    output_of("iconv -t UTF-16 old.txt >wide.txt");
    assert_string_equal(json("--ops=wide.txt new.pb", ".ops"), "50000");
}

TEST(bad_input_is_named)
{
    static const struct {
        const char *arguments, *words;
        int status;
    } cases[] = {
        {"--ops=none.txt new.pb", "none.txt: has no benchmark result", 1},
        {"--ops=failed.txt new.pb", "as BenchmarkA failed", 1},
        {"--ops=missing.txt new.pb", "missing.txt", 1},
        {"--ops=old.pb new.pb", "old.pb: is not the text that go test -bench prints", 1},
        {"--ops=0 new.pb", "whole number", 2},
        {"--ops=5.000 new.pb", "whole number", 2},
        {"--ops=1 old.pb new.pb", "given 1 time, for 2 sources", 2},
        {"--ops=1 --diff_base=old.pb new.pb", "--base_ops is missing", 2},
        {"--ops=1 --base_ops=1 new.pb", "give --diff_base", 2},
        {"--ops=1 --base_ops=9e15 --diff_base=old.pb new.pb", "64 bits", 1},
        {"--ops=new.txt --output=new.txt new.pb", "would replace an input", 2},
    };
    write_slower_pair();
    write_text("none.txt", "PASS\nok  \tp\t0.002s\n");
    write_text("failed.txt", "--- FAIL: BenchmarkA\nFAIL\n");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct outcome outcome = shell("ptui %s", cases[i].arguments);
        assert_contains(outcome.err, cases[i].words);
        assert_int_equal(outcome.status, cases[i].status);
    }
}

TEST(each_of_several_benchmarks_has_its_own_operations)
{
    const char *sketch = TIMES LOOP "p.BenchmarkFast p.fast = 1000 1000000000\n" LOOP
                                    "p.BenchmarkSlow.func1 p.slow = 1000 1000000000\n";
    sketch_write("old.pb", sketch);
    sketch_write("new.pb", sketch);
    write_text("old.txt", "BenchmarkFast 1000000 1000 ns/op\nBenchmarkSlow/x 1000 1000000 ns/op\n");
    write_text("new.txt", "BenchmarkFast 1000000 1000 ns/op\nBenchmarkSlow/x 500 2000000 ns/op\n");
    assert_string_equal(json(BOTH, "[.rows[] | select(.flat != 0) | .name, .flat]"),
                        "[\"p.slow\",1000000000]");
    assert_contains(note_ids(BOTH), "several-benchmarks");
    assert_string_equal(json(BOTH " --focus=Slow", "[.ops, .base_ops, .total_before, .total_after]"),
                        "[500,1000,1000000000,2000000000]");
    assert_lacks(note_ids(BOTH " --focus=Slow"), "several-benchmarks");
    write_text("new.txt", "BenchmarkFast 1000000 1000 ns/op\n");
    assert_contains(note_ids(BOTH), "doubtful-ops");
    assert_contains(note_ids(BOTH), "other-benchmarks");
}

TEST(trial_rounds_are_counted)
{
    static const struct {
        const char *sketch, *printed, *ops, *note;
    } cases[] = {
        /* Rounds of 1, 100, 10,000 and 50,001. */
        {"duration 1250000000\n" ROUNDS "p.BenchmarkA:5 = 120 1202040000\n", "50001", "60102",
         "trial-rounds"},
        /* One of 40,000 as well. */
        {"duration 2050000000\n" ROUNDS "p.BenchmarkA:5 = 200 2002040000\n", "50001", "100102",
         "trial-rounds"},
        /* The same on half a core. */
        {"duration 2102040000\n" ROUNDS "p.BenchmarkA:5 = 100 1001020000\n", "50001", "100102",
         "trial-rounds"},
        /* Setup is no round. */
        {"duration 2050000000\n" ROUNDS "p.BenchmarkA:5 = 120 1202040000\n" ROUNDS
         "p.BenchmarkA:3 = 80 800000000\n",
         "50001", "60102", "doubtful-ops"},
        /* -benchtime=12345x. */
        {"duration 250000000\n" ROUNDS "p.BenchmarkA:5 = 24 246920000\n", "12345", "12346", "trial-rounds"},
        /* The output of a longer run. */
        {"duration 250000000\n" LOOP "p.BenchmarkA:5 = 24 246920000\n", "50001", "50001", "doubtful-ops"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char sketch[512];
        snprintf(sketch, sizeof sketch, TIMES "%s", cases[i].sketch);
        sketch_write("rounds.pb", sketch);
        output_of("echo 'BenchmarkA %s 20000 ns/op' >rounds.txt", cases[i].printed);
        assert_string_equal(json("--ops=rounds.txt rounds.pb", ".ops"), cases[i].ops);
        assert_contains(note_ids("--ops=rounds.txt rounds.pb"), cases[i].note);
    }
}

TEST(go_s_own_output_gives_the_iterations_that_ran)
{
    need_program("go");
    output_of(
        "mkdir real && cd real && cp \"$PTUI_SOURCE/tests/programs/rounds_test.go\" . && "
        "go test -c -o rounds rounds_test.go && ./rounds -test.bench=Small -test.benchmem -test.count=2 "
        "-test.benchtime=200ms -test.memprofilerate=65536 -test.memprofile=timed.pb >timed.txt && "
        "./rounds -test.bench=. -test.v -test.cpu=1,2 -test.benchtime=3000x -test.memprofile=fixed.pb | "
        "go tool test2json >fixed.json");
    const double ran = strtod(output_of("sed -n 's/^iterations: //p' real/timed.txt"), NULL);
    const double counted = strtod(json("--ops=real/timed.txt real/timed.pb", ".ops"), NULL);
    assert_true(counted > ran * 0.8 && counted < ran * 1.2);
    assert_contains(output_of("cat real/fixed.json"), "iterations: 18006");
    assert_string_equal(json("--ops=real/fixed.json real/fixed.pb", ".ops"), "18006");
    assert_string_equal(json("--ops=real/fixed.json --focus=Small real/fixed.pb", ".ops"), "6002");
}

TEST(the_screen_reads_the_count_again_and_keeps_that_of_its_base)
{
    write_slower_pair();
    struct driver *driver = driver_open("--ops=old.txt old.pb", 100, 24);
    assert_contains(driver_type(driver, ""), "20µs/op · 50,000 ops of BenchmarkA");
    assert_contains(driver_cursor_row(driver), " 20µs/op ");
    driver_type(driver, "B");
    output_of("cp new.txt old.txt");
    driver_type(driver, "r");
    assert_contains(driver_finish_reading(driver), "20µs/op → 40µs/op (+100%) · 50,000 → 25,000 ops");
    driver_close(driver);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_subject_is_scaled_to_the_work_of_the_base),
        cmocka_unit_test(small_counts_keep_their_sum_when_scaled),
        cmocka_unit_test(figures_below_one_keep_their_digits_and_levels_are_not_divided),
        cmocka_unit_test(output_is_read_as_it_is_saved),
        cmocka_unit_test(bad_input_is_named),
        cmocka_unit_test(each_of_several_benchmarks_has_its_own_operations),
        cmocka_unit_test(trial_rounds_are_counted),
        cmocka_unit_test(go_s_own_output_gives_the_iterations_that_ran),
        cmocka_unit_test(the_screen_reads_the_count_again_and_keeps_that_of_its_base),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
