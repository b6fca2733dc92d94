/* Merging profiles, and comparing them. */
#include "support/oracle.h"
#include "support/sketch.h"

#define OLD "examples/regress/old.pb.gz"
#define NEW "examples/regress/new.pb.gz"

static void assert_fails(const char *arguments, const char *first, const char *second)
{
    const struct outcome outcome = shell("ptui %s", arguments);
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, first);
    assert_contains(outcome.err, second);
}

TEST(sums_and_differences_are_pprofs)
{
    assert_top_matches_pprof("-addresses " OLD " " NEW " examples/gc/cpu.pb.gz " OLD
                             " examples/inline/cpu.pb.gz");
    assert_top_matches_pprof("-base=" OLD " " NEW " " NEW);
    assert_top_matches_pprof("-drop_negative -diff_base=" OLD " " NEW);
    assert_top_matches_pprof("-normalize -diff_base=" OLD " " NEW);
}

TEST(merging_converts_units_and_names_what_it_drops)
{
    sketch_write("a.pb", "types n/count cpu/milliseconds\nmain f = 1 2");
    sketch_write("b.pb", "types cpu/microseconds other/count\nmain f = 5 1\nmain g = 7 0");
    static const char *const orders[] = {"a.pb b.pb a.pb", "b.pb a.pb a.pb", "a.pb a.pb b.pb"};
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        const struct outcome outcome = shell("ptui --folded %s", orders[i]);
        assert_string_equal(outcome.out, "main;f 4005\nmain;g 7\n");
        assert_contains(outcome.err, "metric n is left out");
        assert_contains(outcome.err, "metric other is left out");
    }
    assert_string_equal(output_of("ptui --folded --base=a.pb b.pb"), "main;f -1995\nmain;g 7\n");
}

TEST(what_does_not_go_together_is_refused)
{
    assert_fails(OLD " examples/leak/after.pb.gz", "old.pb.gz (samples/count, cpu/nanoseconds",
                 "after.pb.gz (alloc_objects/count");
    assert_fails("-base=" OLD " examples/leak/after.pb.gz", "cannot compare", "old.pb.gz");
    assert_fails(OLD " " OLD " " OLD " absent", "absent", "No such file");
    assert_fails("-diff_base=examples/pool/mutex.pb.gz examples/pool/block.pb.gz", "a mutex profile",
                 "a block profile");
    sketch_write("big.pb", "main = 9223372036854775807");
    assert_fails("big.pb big.pb", "big.pb", "64 bits");
}

TEST(a_base_whose_sums_do_not_fit_is_refused)
{
    static const char huge[] = "9000000000000000000";
    struct buffer sketch = {0};
    buffer_format(&sketch, "types n/count cpu/nanoseconds other/count\nf = %s %s 1\ng = %s %s 1", huge, huge,
                  huge, huge);
    sketch_write("a.pb", sketch.bytes);
    buffer_free(&sketch);
    sketch_write("b.pb", "types n/count cpu/seconds other/count\nf = 1 1 1");
    assert_fails("-sample_index=cpu -base=a.pb b.pb", "b.pb", "64 bits");
    assert_fails("-sample_index=other -mean -base=a.pb b.pb", "a.pb", "64 bits");
}

TEST(a_mean_divides_both_sides_by_the_same_metric)
{
    sketch_write("a.pb", "types delay/nanoseconds n/count\nf = 60 3");
    sketch_write("b.pb", "types n/count delay/nanoseconds\nf = 2 100");
    assert_contains(output_of("ptui -top -mean -base=a.pb b.pb"), " 30ns "); /* 100 / 2 - 60 / 3 */
}

TEST(mutex_and_block_profiles_are_kept_apart)
{
    static const char both[] = "examples/pool/block.pb.gz examples/pool/mutex.pb.gz";
    assert_contains(output_of("ptui %s", both), "of 11.83s total");
    assert_contains(output_of("ptui -sample_index=block_delay %s", both), "of 19.77s total");
}

TEST(the_slowed_function_is_first_and_noise_is_not_significant)
{
    need_program("jq");
    assert_string_equal(output_of("ptui --json -diff_base=" OLD " " NEW
                                  " | jq -c '(.rows[0] | [.name, .flat, .before.flat, .after.flat]),"
                                  "[.rows[] | select(.significant).name]'"),
                        "[\"main.validate\",640000000,450000000,1090000000]\n[\"main.validate\"]\n");
    assert_string_equal(
        output_of("ptui --json -diff_base=" OLD
                  " examples/regress/old-rerun.pb.gz | jq -c '[.rows[].significant] | unique'"),
        "[false]\n");
    assert_string_equal(
        output_of("ptui --json -lines -base=examples/leak/before.pb.gz examples/leak/after.pb.gz |"
                  "jq -c '.rows[0] | [.name, .significant]'"),
        "[\"main.rememberRequest\",null]\n");
}

TEST(noise_allows_for_the_number_of_rows)
{
    /* 100 against 150 samples is 3.2 standard deviations: rare for one row, expected among a thousand. */
    struct buffer rows = {0}, sketch = {0};
    for (int many = 0; many <= 1; many++) {
        for (int i = 0; i < 1000 * many; i++)
            buffer_format(&rows, "f%d = 100\n", i);
        for (int side = 0; side <= 1; side++) {
            buffer_cut(&sketch, 0);
            buffer_format(&sketch, "types samples/count\n%swork = %d", buffer_text(&rows), 100 + 50 * side);
            sketch_write(side ? "b.pb" : "a.pb", sketch.bytes);
        }
        assert_contains(output_of("ptui -base=a.pb b.pb"),
                        many ? "Every change is within sampling noise" : "noise: work\n");
    }
    buffer_free(&sketch);
    buffer_free(&rows);
}

TEST(lines_that_moved_are_compared_in_place)
{
    sketch_write("a.pb", "f@/old/x.c^10:12 = 5");
    sketch_write("b.pb", "f@/new/x.c^20:22 = 8");
    const char *text = output_of("ptui -list=f -base=a.pb b.pb");
    assert_contains(text, "3ns        3ns     22:\n");
    assert_lacks(text, "/old/");
}

TEST(different_durations_get_a_note)
{
    sketch_write("a.pb", "duration 1000000000\nf = 10\ng = 10");
    sketch_write("b.pb", "duration 3000000000\nf = 45\ng = 15");
    assert_contains(shell("ptui -base=a.pb b.pb").err, "--normalize");
    const struct outcome outcome = shell("ptui -folded -normalize -base=a.pb b.pb");
    assert_string_equal(outcome.out, "f 5\ng -5\n");
    assert_string_equal(outcome.err, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sums_and_differences_are_pprofs),
        cmocka_unit_test(merging_converts_units_and_names_what_it_drops),
        cmocka_unit_test(what_does_not_go_together_is_refused),
        cmocka_unit_test(a_base_whose_sums_do_not_fit_is_refused),
        cmocka_unit_test(a_mean_divides_both_sides_by_the_same_metric),
        cmocka_unit_test(mutex_and_block_profiles_are_kept_apart),
        cmocka_unit_test(the_slowed_function_is_first_and_noise_is_not_significant),
        cmocka_unit_test(noise_allows_for_the_number_of_rows),
        cmocka_unit_test(lines_that_moved_are_compared_in_place),
        cmocka_unit_test(different_durations_get_a_note),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
