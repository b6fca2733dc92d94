/* ptui's own sampler, on programs of known behaviour. */
#include <math.h>

#include "support/recording.h"

/* Starts ./recorded with those arguments as $p, and waits for its first line. */
#define WITH_PROCESS(program)                                                                            \
    "rm -f said; mkfifo said; " program " >said & p=$!; trap 'kill $p' EXIT; exec 3<said; read -r line " \
    "<&3; "

static double share_reaching(const char *roots, const char *file)
{
    return number_from(output_of(
        "ptui --folded --json %s | jq '(.stacks | map(select(any(.stack[]; test(\"^(%s)$\"))).value) "
        "| add) / .total'",
        file, roots));
}

TEST(threads_children_and_exec_are_followed_without_frame_pointers)
{
    need_sampler();
    output_of("ptui --record --save=c.pb.gz --top -- ./recorded 800");
    assert_string_equal(hottest_in("c.pb.gz"), "spin\n");
    assert_true(fabs(cum_of("spin", "c.pb.gz") / 2420e6 - 1) < 0.15);
    assert_true(fabs(cum_of("skim", "c.pb.gz") / 800e6 - 1) < 0.15);
    assert_true(share_reaching("main|work", "c.pb.gz") >= 0.99);
    assert_string_equal(output_of("ptui --tags --json c.pb.gz | jq -c '[.labels[] | select(.key | "
                                  "test(\"^[pt]id$\")) | [.key, (.values | length)]] | sort'"),
                        "[[\"pid\",2],[\"tid\",3]]\n");
    assert_contains(output_of("ptui --list=spin c.pb.gz"), "/* hot */");
}

TEST(cplusplus_is_demangled_and_reaches_its_threads_start)
{
    need_sampler();
    need_program("g++");
    output_of(
        "g++ -O2 -g -fomit-frame-pointer -pthread -o ledger \"$PTUI_SOURCE\"/tests/programs/recorded.cc && "
        "ptui --record --save=cc.pb.gz --top -- ./ledger");
    assert_string_equal(hottest_in("cc.pb.gz"), "shop::Ledger::total\n");
    assert_true(share_reaching("main|.*clone.*|start_thread|libc.so.*", "cc.pb.gz") >= 0.99);
    assert_lacks(shell("ptui --top cc.pb.gz").err, "were cut");
}

TEST(go_is_followed_across_its_stacks_and_named_though_go_run_removes_it)
{
    need_sampler();
    need_program("go");
    output_of("cp \"$PTUI_SOURCE\"/tests/programs/hashing.go . && go build -o hashing hashing.go && "
              "ptui --record --save=churn.pb.gz --top -- ./hashing churn && "
              "ptui --record --save=go.pb.gz --top -- go run hashing.go");
    assert_true(share_reaching("runtime.(goexit|mstart|mcall|morestack|rt0_go|sigtramp)", "churn.pb.gz") >=
                0.99);
    assert_contains(hottest_in("--tagfocus=process=hashing go.pb.gz"), "sha512.block");
    assert_true(cum_of("main.burn", "go.pb.gz") > 0.95 * total_of("--focus=sha512.block go.pb.gz"));
}

TEST(frame_pointers_go_on_beyond_the_copy_and_without_them_the_cut_is_marked)
{
    need_sampler();
    output_of("gcc -O2 -g -fno-omit-frame-pointer -pthread -o framed recorded.c && "
              "ptui --record --save=framed.pb.gz --top -- ./framed 400 deep");
    assert_true(share_reaching("main", "framed.pb.gz") >= 0.98);
    assert_string_equal(
        output_of("ptui --folded framed.pb.gz | sort -t' ' -k2 -n | tail -1 | grep -o descend | wc -l"),
        "5\n");
    assert_contains(shell("ptui --record --top -- ./recorded 200 deep").err, "-fno-omit-frame-pointer");
}

TEST(the_saved_file_has_its_names_and_times_without_the_binary)
{
    need_sampler();
    output_of("cp recorded gone && ptui --record --save=gone.pb.gz --timeline=8 --json -- ./gone 100 "
              ">first.json && rm gone");
    output_of("ptui --timeline=8 --json gone.pb.gz | cmp - first.json");
    assert_string_equal(output_of("jq '(.buckets | add) == .total and (.lanes | length) == 3' first.json"),
                        "true\n");
    assert_string_equal(hottest_in("gone.pb.gz"), "spin\n");
    assert_contains(output_of("ptui --notes gone.pb.gz"), "./gone 100");
    assert_cuts_are_noticed("gone.pb.gz");
    need_program("go");
    assert_true(number_from(output_of(
                    "go tool pprof -top -unit=ns gone.pb.gz | awk '$NF == \"spin\" { print $1 }'")) ==
                flat_of("spin", "gone.pb.gz"));
}

TEST(waits_have_their_stacks_and_a_cpu_recording_points_to_them)
{
    need_kernel_samples();
    output_of("ptui --record=wait --save=wait.pb.gz --top -- ./recorded 300 doze");
    assert_true(cum_of("doze", "--sample_index=off-cpu wait.pb.gz") >= 295e6);
    assert_string_equal(output_of("ptui --notes --json wait.pb.gz | jq -r '.kind, .start.name'"),
                        "wall\ndoze\n");
    assert_contains(shell("ptui --record --top -- ./recorded 300 doze").err, "--record=wait");
}

TEST(a_process_is_sampled_though_its_binary_is_gone_and_is_left_running)
{
    need_sampler();
    output_of("cp recorded busy; " WITH_PROCESS(
        "./busy 60000 alone") "rm busy; ptui --pid=$p --seconds=2 --save=pid.pb.gz --top && "
                              "grep -q '^State:.R' /proc/$p/status");
    assert_string_equal(hottest_in("pid.pb.gz"), "spin\n");
    assert_true(share_reaching("main", "pid.pb.gz") >= 0.9); /* its wide frame cuts the first samples */
}

TEST(a_process_that_sleeps_all_through_shows_where)
{
    need_kernel_samples();
    output_of(
        WITH_PROCESS("./recorded 60000 doze") "until grep -q '^State:.S' /proc/$p/status; do :; done; "
                                              "ptui --pid=$p --record=wait --seconds=1 --save=asleep.pb.gz "
                                              "--top; cat /proc/$p/syscall >syscall.txt || :");
    assert_true(total_of("--sample_index=off-cpu asleep.pb.gz") >= 1e9);
    if (!*output_of("cat syscall.txt"))
        skip();
    assert_true(cum_of("doze", "asleep.pb.gz") >= 1e9);
}

TEST(samples_that_find_no_room_are_counted)
{
    need_sampler();
    const char *notes = output_of(
        "ptui --record --notes --json -- sh -c 'kill -STOP $PPID; ./recorded 1000 alone; kill -CONT $PPID' | "
        "jq -r '.samples + (.notes[] | select(.id == \"lost\").text | capture(\"lost (?<n>[0-9,]+)\").n | "
        "gsub(\",\"; \"\") | tonumber)'");
    assert_true(fabs(number_from(notes) / 1020 - 1) < 0.15);
}

TEST(under_seccomp_gperftools_stands_in_or_the_cause_is_named)
{
    need_recorded();
    output_of("gcc -o forbid \"$PTUI_SOURCE\"/tests/programs/forbid_sampling.c");
    if (shell("./forbid true").status != 0)
        skip();
    struct outcome outcome = shell("./forbid ptui --record=wait --top -- touch ran");
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "seccomp");
    assert_contains(outcome.err, "docker run --cap-add=PERFMON");
    output_of("test ! -e ran");
    outcome = shell("./forbid ptui --record --save=preloaded.pb.gz --top -- ./recorded 300 alone");
    if (strstr(outcome.err, "is not installed"))
        skip();
    assert_contains(outcome.err, "recorded with gperftools");
    assert_string_equal(hottest_in("--symbolize=none preloaded.pb.gz"), "spin\n");
}

#define AS_NOBODY "setpriv --reuid=65534 --regid=65534 --clear-groups ./ptui --config=none "

TEST(an_ordinary_user_gets_what_is_allowed_and_is_told_the_rest)
{
    need_sampler();
    need_program("setpriv");
    if (shell("test $(id -u) = 0 && test $(cat /proc/sys/kernel/perf_event_paranoid) = 2").status != 0)
        skip();
    output_of("chmod 755 . && mkdir -m 777 open && cp \"$PTUI\" recorded open");
    assert_contains(
        output_of("cd open && " AS_NOBODY "--record --save=user.pb.gz --notes -- ./recorded 200 alone"),
        "sudo sysctl kernel.perf_event_paranoid=1");
    assert_string_equal(hottest_in("open/user.pb.gz"), "spin\n");
    output_of("cd open && gcc -O0 -g -pthread -o plain ../recorded.c && " AS_NOBODY
              "--record=wait --save=wait.pb.gz --top -- ./plain 1000 doze");
    assert_true(cum_of("main", "--focus=doze open/wait.pb.gz") >= 900e6);
    const struct outcome outcome =
        shell(WITH_PROCESS("./recorded 60000 doze") "cd open; " AS_NOBODY "--pid=$p --top");
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "another user's");
    assert_contains(outcome.err, "sudo ptui --pid=");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_children_and_exec_are_followed_without_frame_pointers),
        cmocka_unit_test(cplusplus_is_demangled_and_reaches_its_threads_start),
        cmocka_unit_test(go_is_followed_across_its_stacks_and_named_though_go_run_removes_it),
        cmocka_unit_test(frame_pointers_go_on_beyond_the_copy_and_without_them_the_cut_is_marked),
        cmocka_unit_test(the_saved_file_has_its_names_and_times_without_the_binary),
        cmocka_unit_test(waits_have_their_stacks_and_a_cpu_recording_points_to_them),
        cmocka_unit_test(a_process_is_sampled_though_its_binary_is_gone_and_is_left_running),
        cmocka_unit_test(a_process_that_sleeps_all_through_shows_where),
        cmocka_unit_test(samples_that_find_no_room_are_counted),
        cmocka_unit_test(under_seccomp_gperftools_stands_in_or_the_cause_is_named),
        cmocka_unit_test(an_ordinary_user_gets_what_is_allowed_and_is_told_the_rest),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
