/* Time and waiting in recordings by the real perf of programs/waiting.c, which says when it did what. */
#include <inttypes.h>
#include <math.h>

#include "ptui/base/text.h"
#include "support/driver.h"
#include "support/figures.h"
#include "support/perf.h"

#define RECORD PERF_RECORD " -k mono -e cs/period=1/ --switch-events --call-graph dwarf"

static void record(void)
{
    need_program("gcc");
    need_program("jq");
    need_perf();
    output_of("test -x waiting || gcc -O1 -g -pthread \"$PTUI_SOURCE\"/tests/programs/waiting.c -o waiting");
    if (shell("test -s steps || { " RECORD
              " -m 512 -o w.data ./waiting >steps && perf script -i w.data -F event | grep -q cs; }")
            .status) {
        print_message("perf cannot sample switches here: see kernel.perf_event_paranoid\n");
        output_of("rm -f steps");
        skip();
    }
}

/* Column 2 is the step's start, and 3 its end. They come as nanoseconds from the first record. */
static double time_of(const char *step, int column)
{
    return number_from(output_of("awk '$1 == \"%s\" { print $%d }' steps", step, column)) -
           1e9 *
               number_from(output_of("perf script -i w.data -F time --ns --show-switch-events | head -n 1"));
}

static double length_of(const char *step)
{
    return time_of(step, 3) - time_of(step, 2);
}

TEST(each_range_holds_only_its_phase)
{
    record();
    static const char *const phases[] = {"parse", "render"};
    for (size_t i = 0; i < COUNT_OF(phases); i++) {
        struct buffer arguments = {0};
        buffer_format(&arguments, "--time=%.0fns..%.0fns w.data", time_of(phases[i], 2),
                      time_of(phases[i], 3));
        assert_true(cum_of(phases[i], arguments.bytes) > 0);
        assert_true(cum_of(phases[i], arguments.bytes) == cum_of(phases[i], "w.data"));
        assert_true(cum_of(phases[1 - i], arguments.bytes) == 0);
        buffer_free(&arguments);
    }
}

TEST(a_sleep_is_measured_under_its_caller_from_the_recording_and_from_its_text)
{
    record();
    output_of("perf script -i w.data --ns --show-switch-events -F +pid >w.perf");
    const double slept = length_of("back_off");
    assert_true(fabs(cum_of("back_off", "--sample_index=off-cpu w.data") / slept - 1) < 0.05);
    assert_true(fabs(cum_of("back_off", "--sample_index=wall w.data") / slept - 1) < 0.05);
    assert_true(fabs(cum_of("back_off", "--sample_index=off-cpu w.perf") / slept - 1) < 0.05);

    struct buffer half = {0};
    buffer_format(&half, "--sample_index=off-cpu --time=..%.0fns w.data", time_of("back_off", 2) + slept / 2);
    assert_true(fabs(cum_of("back_off", half.bytes) / slept - 0.5) < 0.05);
    buffer_free(&half);
}

TEST(each_wait_says_what_it_was_for)
{
    record();
    static const char *const kinds[][2] = {
        {"back_off", "sleep"}, {"post_entry", "lock"}, {"reap", "child"}, {"await_job", "condition"}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        assert_contains(output_of("ptui --tags --json --sample_index=off-cpu --focus='^%s$' "
                                  "--tagignore=state=preempted w.data | "
                                  "jq -r '.labels[] | select(.key == \"waits_for\") | .values[0].value'",
                                  kinds[i][0]),
                        kinds[i][1]);
}

TEST(idle_threads_do_not_bury_the_wait_that_matters)
{
    record();
    assert_string_equal(output_of("ptui --notes --json --sample_index=off-cpu w.data | jq -r .start.name"),
                        "doze\n");
    assert_contains(output_of("ptui --notes --sample_index=off-cpu w.data"), "[idle-threads]");
    struct driver *driver = driver_open("w.data", 80, 24);
    driver_type(driver, "m");
    assert_contains(driver_type(driver, "m"), "idle threads are left out");
    assert_contains(driver_cursor_row(driver), "doze");
    driver_type(driver, "m");
    assert_lacks(driver_type(driver, "m"), "state=idle");
    driver_close(driver);
}

TEST(a_cpu_profile_of_a_program_that_waits_says_so)
{
    record();
    output_of(PERF_RECORD " -g -o cpu.data ./waiting");
    const char *notes = output_of("ptui --notes cpu.data");
    assert_contains(notes, "Warning: Mostly waiting");
    assert_contains(notes, "--switch-events");
    assert_contains(output_of("ptui --notes w.data"), "--sample_index=off-cpu");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_range_holds_only_its_phase),
        cmocka_unit_test(a_sleep_is_measured_under_its_caller_from_the_recording_and_from_its_text),
        cmocka_unit_test(each_wait_says_what_it_was_for),
        cmocka_unit_test(idle_threads_do_not_bury_the_wait_that_matters),
        cmocka_unit_test(a_cpu_profile_of_a_program_that_waits_says_so),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
