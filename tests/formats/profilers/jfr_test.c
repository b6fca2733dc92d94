/* Recordings of programs/Busy.java by the real JDK, against jfr print. */
#include <math.h>

#include "support/figures.h"

#define PRINT "jfr print --json --stack-depth 100 --events "

static void record(void)
{
    need_program("javac");
    need_program("jfr");
    need_program("jq");
    output_of("test -s deep.jfr || { cp \"$PTUI_SOURCE\"/tests/programs/Busy.java . && javac Busy.java && "
              "java -XX:StartFlightRecording=filename=busy.jfr,settings=profile Busy && "
              "java -XX:StartFlightRecording=filename=deep.jfr,settings=profile Busy deep; }");
}

TEST(every_flat_and_line_is_that_of_jfr_print)
{
    record();
    output_of(PRINT "jdk.ExecutionSample busy.jfr | jq -r '.recording.events[].values.stackTrace.frames[0] | "
                    "\"\\(.method.type.name | gsub(\"/\"; \".\")).\\(.method.name) \\(.lineNumber)\"' | grep "
                    "'^Busy' | sort | uniq -c | "
                    "awk '{ print $2, $3, $1 }' | sort >theirs && test -s theirs");
    output_of("ptui --top --lines --json --trim=false --sample_index=samples busy.jfr | jq -r '.rows[] | "
              "select(.flat > 0) | "
              "\"\\(.name) \\(.line) \\(.flat)\"' | grep '^Busy' | sort | diff - theirs");
    assert_contains(output_of("ptui --list=spin busy.jfr"), "// hot");
    assert_contains(output_of("ptui --notes --json busy.jfr | jq -r .start.name"), "Busy.spin");
}

TEST(allocations_are_weighed_and_sleep_is_timed)
{
    record();
    const double weight = number_from(output_of(
        PRINT "jdk.ObjectAllocationSample busy.jfr | jq '[.recording.events[].values.weight] | add'"));
    assert_true(total_of("--sample_index=alloc_space busy.jfr") == weight);
    const double slept =
        number_from(output_of(PRINT "jdk.ThreadSleep busy.jfr | jq -r '.recording.events[].values | "
                                    "select(.eventThread.javaName == \"main\") | .duration[2:]'"));
    assert_true(fabs(cum_of("Busy.rest", "--sample_index=off-cpu busy.jfr") - slept * 1e9) < 1000);
    assert_contains(output_of("ptui --timeline busy.jfr"), "| main");
}

TEST(joined_recordings_add_up_and_cut_stacks_are_flagged)
{
    record();
    output_of("cat busy.jfr deep.jfr >both.jfr");
    assert_true(flat_of("Busy.spin", "both.jfr") ==
                flat_of("Busy.spin", "busy.jfr") + flat_of("Busy.spin", "deep.jfr"));
    assert_contains(shell("ptui --top deep.jfr").err, "stackdepth");
    assert_lacks(shell("ptui --top busy.jfr").err, "stackdepth");
    assert_cuts_are_noticed("both.jfr");
}

TEST(a_newer_version_is_named)
{
    record();
    output_of("{ printf 'FLR\\0\\0\\3\\0\\0' && tail -c +9 busy.jfr; } >newer.jfr");
    assert_contains(refusal_of("newer.jfr"), "3.0");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_flat_and_line_is_that_of_jfr_print),
        cmocka_unit_test(allocations_are_weighed_and_sleep_is_timed),
        cmocka_unit_test(joined_recordings_add_up_and_cut_stacks_are_flagged),
        cmocka_unit_test(a_newer_version_is_named),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
