/* --runs and --fail_above, as a script uses them. */
#include <stdio.h>

#include "support/shell.h"
#include "support/sketch.h"

#define OLD "--diff_base=old0 --diff_base=old1 --diff_base=old2 --diff_base=old3 "
#define NEW "new0 new1 new2 new3 "
#define SAME "same0 same1 same2 same3 "

/* `steady` barely varies, and `moody` varies far more than sampling would make it. */
static void write_run(const char *side, size_t run, int steady, int moody)
{
    char path[16], sketch[256];
    snprintf(path, sizeof path, "%s%zu", side, run);
    snprintf(sketch, sizeof sketch,
             "types samples/count cpu/milliseconds\nduration 1000000000\n"
             "main@m.c:1 steady@m.c:5 = %d %d # tenant=a\nmain@m.c:2 moody@m.c:9 = %d %d # tenant=b",
             steady, steady, moody, moody);
    sketch_write(path, sketch);
}

static int write_runs(void **state)
{
    static const int steady[] = {10000, 10100, 9900, 10000}, moody[] = {600, 1400, 700, 1300};
    const int status = scratch_setup(state);
    for (size_t run = 0; !status && run < COUNT_OF(steady); run++) {
        write_run("old", run, steady[run], moody[run]);
        write_run("same", run, steady[run], moody[run] + 400);
        write_run("new", run, steady[run] + 3000, moody[run] + 400);
    }
    return status;
}

static size_t occurrences(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

static size_t significant_in(const char *arguments)
{
    const char *json = output_of("ptui --json %s | tr -d ' '", arguments);
    assert_contains(json, "\"significant\":");
    return occurrences(json, "\"significant\":true");
}

TEST(every_view_judges_by_the_spread_of_its_own_row)
{
    static const char *const reports[] = {"--top", "--lines", "--callees", "--callers", "--list=."};
    for (size_t i = 0; i < COUNT_OF(reports); i++) {
        char arguments[256];
        snprintf(arguments, sizeof arguments, "%s " OLD SAME, reports[i]);
        assert_int_not_equal(significant_in(arguments), 0);
        snprintf(arguments, sizeof arguments, "--runs %s " OLD SAME, reports[i]);
        assert_int_equal(significant_in(arguments), 0);
        snprintf(arguments, sizeof arguments, "--runs %s " OLD NEW, reports[i]);
        assert_int_not_equal(significant_in(arguments), 0);
    }
    const char *text = output_of("ptui --runs " OLD NEW);
    assert_contains(text, "Significant, beyond the noise between runs: steady, main\n");
    assert_contains(text, "   flat +12s (+");
}

TEST(trimming_does_not_hide_that_a_row_is_significant)
{
    for (size_t run = 0; run < 4; run++)
        write_run("wild", run, 11000, run % 2 ? 100 : 9000);
    assert_contains(output_of("ptui --runs --nodecount=1 " OLD "wild0 wild1 wild2 wild3"),
                    "only rows that are not shown");
}

TEST(runs_that_agree_are_still_no_surer_than_sampling)
{
    write_run("few", 0, 10, 10);
    write_run("few", 1, 12, 10);
    assert_int_equal(
        significant_in("--runs --diff_base=few0 --diff_base=few0 --diff_base=few0 few1 few1 few1"), 0);
}

TEST(fewer_runs_are_scaled_to_the_bases)
{
    const struct outcome outcome = shell("ptui --runs --folded " OLD "new1 new2");
    assert_string_equal(outcome.out, "main;moody 1800\nmain;steady 12000\n");
    assert_lacks(outcome.err, "recorded for");
}

TEST(each_run_counts_by_its_own_operations)
{
    /* Every run takes as long, but the new ones do half the work. Runs that do the same per operation agree.
     */
    static const char ops[] = "--base_ops=100 --base_ops=100 --base_ops=100 --base_ops=100 ";
    char arguments[256];
    snprintf(arguments, sizeof arguments,
             "--runs --focus=steady %s" OLD SAME "--ops=50 --ops=50 --ops=50 --ops=50", ops);
    assert_int_equal(significant_in(arguments), 2);
    write_run("long", 0, 30000, 3000);
    write_run("long", 1, 5000, 500);
    snprintf(arguments, sizeof arguments, "--runs %s" OLD "long0 long1 --ops=300 --ops=50", ops);
    assert_int_equal(significant_in(arguments), 0);
    assert_contains(output_of("ptui --runs long0 long1 --ops=300 --ops=50"), "varies by 0% between runs");
}

TEST(a_doubtful_row_says_how_many_more_runs_it_needs)
{
    const char *json = output_of("ptui --runs --json --focus=moody " OLD SAME "| tr -d ' '");
    assert_contains(json, "\"more_runs\":");
    assert_lacks(json, "\"more_runs\":null");
}

TEST(keeping_runs_apart_shows_no_label_and_changes_no_figure)
{
    assert_lacks(output_of("ptui --runs --raw " NEW), "ptui::run");
    assert_lacks(output_of("ptui --runs --tags " NEW), "ptui::run");
    assert_string_equal(output_of("ptui --runs --folded " NEW), "main;moody 5600\nmain;steady 52000\n");
}

TEST(without_a_base_the_spread_is_shown_and_one_run_is_too_few)
{
    /* 600, 1400, 700 and 1300 have a mean of 1000 and a standard deviation of 408.2. */
    assert_contains(output_of("ptui --runs --focus=moody old0 old1 old2 old3"),
                    "varies by 40.82% between runs");
    assert_contains(shell("ptui --runs old0").err, "One run shows no spread");
    assert_contains(shell("ptui --runs --diff_base=old0 new0").err, "judged by sampling noise alone");
    assert_contains(shell("ptui --runs " OLD "new0").err, "The profile is a single run");
}

static void assert_gate(const char *arguments, int status, const char *words)
{
    const struct outcome outcome = shell("ptui %s", arguments);
    assert_contains(outcome.err, words);
    assert_int_equal(outcome.status, status);
}

TEST(the_gate_fails_only_on_significant_growth_past_its_limit)
{
    assert_gate("--runs --fail_above=10% " OLD NEW, 3, "steady +12s");
    assert_gate("--runs --fail_above=10% --proto --output=out.pb.gz " OLD NEW, 3,
                "(+30.9%), over the limit of 10%");
    assert_gate("--runs --fail_above=40% --json " OLD NEW, 0, "within the limit of 40%");
    assert_gate("--runs --fail_above=10% --focus=moody " OLD NEW, 0, "more runs a side would settle it");
    assert_gate("--runs --fail_above=10% --focus=steady " OLD SAME, 0, "under focus=steady");
    assert_gate("--fail_above=10 --diff_base=old0 new0", 3, "by sampling noise alone");
    assert_gate("--fail_above=0% --diff_base=new0 old0", 0, "within the limit");
}

TEST(the_gate_never_passes_what_it_cannot_judge)
{
    sketch_write("empty", "types samples/count cpu/milliseconds\nmain = 0 0");
    sketch_write("renamed", "types samples/count cpu/milliseconds\nmain other = 500 500");
    sketch_write("waits0", "types delay/nanoseconds\nmain lock = 100");
    sketch_write("waits1", "types delay/nanoseconds\nmain lock = 150");
    assert_gate("--fail_above=10% --focus=absent " OLD NEW, 1, "leave nothing on either side");
    assert_gate("--fail_above=10% --focus=steady --diff_base=old0 renamed", 1, "no longer guard it");
    assert_gate("--fail_above=10% --diff_base=old0 empty", 1, "empty has no cpu at all");
    assert_gate("--fail_above=10% --diff_base=empty old0", 1, "empty has no cpu at all");
    assert_gate("--fail_above=10% --normalize " OLD NEW, 1, "cannot grow");
    assert_gate("--fail_above=10% --diff_base=waits0 waits1", 3, "the limit alone decides");
    assert_gate("--fail_above=10% new0", 2, "give --diff_base");
    assert_gate("--fail_above=ten " OLD NEW, 2, "needs a percentage");
    assert_gate("--fail_above= " OLD NEW, 2, "needs a percentage");
    assert_gate("--fail_above=0.1 " OLD NEW, 2, "write the % sign");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_view_judges_by_the_spread_of_its_own_row),
        cmocka_unit_test(trimming_does_not_hide_that_a_row_is_significant),
        cmocka_unit_test(runs_that_agree_are_still_no_surer_than_sampling),
        cmocka_unit_test(fewer_runs_are_scaled_to_the_bases),
        cmocka_unit_test(each_run_counts_by_its_own_operations),
        cmocka_unit_test(a_doubtful_row_says_how_many_more_runs_it_needs),
        cmocka_unit_test(keeping_runs_apart_shows_no_label_and_changes_no_figure),
        cmocka_unit_test(without_a_base_the_spread_is_shown_and_one_run_is_too_few),
        cmocka_unit_test(the_gate_fails_only_on_significant_growth_past_its_limit),
        cmocka_unit_test(the_gate_never_passes_what_it_cannot_judge),
    };
    return cmocka_run_group_tests(tests, write_runs, scratch_teardown);
}
