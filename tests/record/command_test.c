/* What a recorded command is given, how its end is told, and where the recording goes. */
#include "support/recording.h"

static const char *notes_of(const char *command)
{
    return output_of("ptui --record --notes --json %s | jq -r '.notes[] | .id + \": \" + .text'", command);
}

TEST(arguments_arrive_as_given_and_output_goes_beside_a_report)
{
    need_sampler();
    const struct outcome outcome = shell("echo typed | ptui --record --top --json -- sh -c 'printf \"[%%s]\" "
                                         "\"$@\"; cat' sh 'a b' '$(touch ran)' --top '' '*' >top.json");
    assert_contains(outcome.err, "[a b][$(touch ran)][--top][][*]typed\n");
    assert_string_equal(output_of("test ! -e ran && jq .version top.json"), "1\n");
}

TEST(the_program_inherits_what_ptui_was_given_and_nothing_of_ptuis)
{
    need_sampler();
    write_text(
        "look",
        "#!/bin/sh\n{ ulimit -n; grep '^Sig[IB]' /proc/self/status | cut -c 18-; ls /proc/self/fd; env | "
        "grep -v '^_='; } >\"$1\"\n");
    output_of("chmod +x look; ulimit -Sn 300; trap '' USR1; exec 7</dev/null; ./look alone.txt && "
              "ptui --record --top -- ./look recorded.txt && diff alone.txt recorded.txt >&2 && grep -qx 7 "
              "recorded.txt");
}

TEST(a_failure_a_crash_and_a_short_run_are_told)
{
    need_sampler();
    assert_contains(notes_of("--save=failed.pb.gz -- ./recorded 150 fail"),
                    "exit-status: recorded exited with status 7");
    assert_contains(shell("ptui --top failed.pb.gz").err, "exited with status 7");
    assert_contains(notes_of("--save=crashed.pb.gz -- ./recorded 150 crash"), "signal 11 (SIGSEGV");
    assert_string_equal(hottest_in("crashed.pb.gz"), "spin\n");
    assert_lacks(notes_of("-- ./recorded 150 alone"), "exit-status");
    assert_contains(notes_of("-- true"), "short-run: true ran for");
}

#define SIGNALLING(name)                                                                    \
    "ptui --record --save=" name ".pb.gz --top -- sh -c './recorded 100 alone; kill -" name \
    " $PPID; exec ./recorded 60000 alone'"

TEST(signals_and_seconds_end_the_program_and_keep_the_recording)
{
    need_sampler();
    assert_contains(output_of(SIGNALLING("INT")), "spin");
    assert_int_equal(shell(SIGNALLING("TERM") "; exit $?").status, 128 + 15);
    assert_string_equal(hottest_in("TERM.pb.gz"), "spin\n");
    assert_contains(output_of("ptui --record --seconds=1 --notes -- ./recorded 60000 alone"),
                    "stopped by --seconds");
}

TEST(a_recording_is_kept_for_the_user_alone_and_opening_it_runs_nothing)
{
    need_sampler();
    assert_contains(shell("ptui --record --top -- touch mark").err, "/kept/record.touch.cpu.001.pb.gz\n");
    assert_string_equal(output_of("stat -c %%a kept/record.touch.cpu.001.pb.gz"), "600\n");
    output_of("rm mark && ptui --top -- kept/record.touch.cpu.001.pb.gz && test ! -e mark");
    const struct outcome outcome =
        shell("mkdir brief && ptui --record --save=brief/x.pb.gz --top -- rmdir brief");
    assert_int_equal(outcome.status, 0);
    assert_contains(outcome.err, "/kept/record.rmdir.cpu.001.pb.gz\n");
}

TEST(repeated_runs_read_the_same_input_and_feed_the_gate)
{
    need_sampler();
    output_of("echo line >input && ptui --record --repeat=3 --top -- sh -c 'cat >>inputs' <input");
    assert_string_equal(output_of("cat inputs"), "line\nline\nline\n");
    assert_string_equal(
        output_of("ptui --record --repeat=4 --save=old.pb.gz --top --json -- ./recorded 60 alone | jq .runs"),
        "4\n");
    const struct outcome outcome = shell(
        "ptui --record --repeat=4 --diff_base=@old.pb.gz.runs --fail_above=20%% -- ./recorded 240 alone");
    assert_int_equal(outcome.status, 3);
    assert_contains(outcome.err, "4 runs before and 4 after");
    assert_lacks(outcome.err, "the same work");
}

TEST(what_cannot_be_done_is_refused_before_anything_runs)
{
    static const struct {
        const char *arguments, *words;
        int status;
    } cases[] = {
        {"--record", "needs a command", 2},
        {"--record touch ran", "after --", 2},
        {"--record wait -- touch ran", "--record=wait", 2},
        {"--record=disk -- touch ran", "cpu, wait or heap", 2},
        {"--record --recorder=gprof -- touch ran", "native, gperftools", 2},
        {"--record=wait --recorder=heaptrack -- touch ran", "cannot do --record=wait", 2},
        {"--record --repeat=0 -- touch ran", "--repeat needs", 2},
        {"--record --pid=1 -- touch ran", "not both", 2},
        {"--record --save=- -- touch ran", "plain file", 2},
        {"--record --save=recorded -- ./recorded 1", "would replace an input", 2},
        {"--record --save=recorded.c --diff_base=recorded.c -- touch ran", "would replace an input", 2},
        {"--save=x recorded.c", "needs --record", 2},
        {"--pid=0", "number of a process", 2},
        {"--pid=2147483647", "no such process", 1},
        {"--record --save=missing/x -- touch ran", "missing/x: cannot be written", 1},
        {"--record -- 'touch ran'", "uses no shell", 1},
        {"--record -- recorded", "write ./recorded", 1},
        {"--record -- ./recorded.c", "not executable", 1},
        {"-- touch ran", "touch", 1},
    };
    need_sampler();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct outcome outcome = shell("ptui --top %s", cases[i].arguments);
        assert_contains(outcome.err, cases[i].words);
        assert_int_equal(outcome.status, cases[i].status);
    }
    assert_contains(shell("echo touch ran >bare && chmod +x bare && ptui --record --top -- ./bare").err,
                    "no #! line");
    output_of("test ! -e ran");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arguments_arrive_as_given_and_output_goes_beside_a_report),
        cmocka_unit_test(the_program_inherits_what_ptui_was_given_and_nothing_of_ptuis),
        cmocka_unit_test(a_failure_a_crash_and_a_short_run_are_told),
        cmocka_unit_test(signals_and_seconds_end_the_program_and_keep_the_recording),
        cmocka_unit_test(a_recording_is_kept_for_the_user_alone_and_opening_it_runs_nothing),
        cmocka_unit_test(repeated_runs_read_the_same_input_and_feed_the_gate),
        cmocka_unit_test(what_cannot_be_done_is_refused_before_anything_runs),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
