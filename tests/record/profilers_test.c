/* Programs of known behaviour under their runtimes' own profilers. */
#include <math.h>

#include "support/recording.h"

static void need_example(const char *runtime, const char *program)
{
    need_recorded();
    need_program(runtime);
    output_of("cp \"$PTUI_SOURCE\"/tests/programs/%s .", program);
}

/* Returns what ptui said. */
static const char *record(const char *file, const char *rest)
{
    const struct outcome outcome = shell("mkdir -p scratch && TMPDIR=$PWD/scratch ptui --top --save=%s %s && "
                                         "! ls scratch | grep ptui",
                                         file, rest);
    if (outcome.status != 0)
        fail_msg("%s", outcome.err);
    return outcome.err;
}

TEST(go_test_keeps_its_counts_and_a_base_finds_its_own)
{
    need_recorded();
    need_program("go");
    write_text("sum/go.mod", "module sum\n");
    write_text("sum/sum_test.go",
               "package sum\nimport (\"os\"; \"testing\")\nvar total int\n//go:noinline\n"
               "func add(n int) { for i := 0; i < n; i++ { total = (total*31 + i) % 1000003 } }\n"
               "func BenchmarkAdd(b *testing.B) {\n\tn := 10000 * len(os.Getenv(\"WORK\"))\n"
               "\tfor i := 0; i < b.N; i++ { add(n) }\n}\n");
    assert_contains(
        shell(
            "cd sum && WORK=x ptui --record --save=../old.pb.gz --top -- go test -bench=. -benchtime=20000x")
            .err,
        "go test -cpuprofile=");
    assert_string_equal(hottest_in("old.pb.gz"), "sum.add\n");
    assert_string_equal(output_of("cd sum && WORK=xxxx ptui --record --diff_base=../old.pb.gz --top --json "
                                  "-- go test -bench=. -benchtime=5000x | "
                                  "jq -c '[.ops, .base_ops, .total_after > 2 * .total_before]' && ls"),
                        "[5001,20001,true]\ngo.mod\nsum_test.go\n");
}

TEST(cprofile_says_what_it_costs_and_leaves_the_program_its_status_and_environment)
{
    need_example("python3", "hot.py");
    assert_contains(record("calls.prof", "--record --recorder=cProfile -- python3 hot.py"),
                    "several times as slow");
    assert_string_equal(hottest_in("calls.prof"), "spin\n");
    write_text("own/sitecustomize.py", "import sys\nsys.customized = 7\n");
    const char *said = shell("PYTHONPATH=own ptui --record --recorder=cprofile --top -- python3 -c "
                             "'import os, sys; print(__name__, os.environ[\"PYTHONPATH\"], \"PTUI_RECORD\" "
                             "in os.environ); sys.exit(sys.customized)'")
                           .err;
    assert_contains(said, "__main__ own False\n");
    assert_contains(said, "exited with status 7");
}

TEST(py_spy_is_chosen_by_a_scripts_first_line)
{
    need_example("py-spy", "hot.py");
    output_of(
        "{ echo '#!/usr/bin/env python3'; cat hot.py; echo 'raise SystemExit(7)'; } >tool && chmod +x tool");
    const char *said = record("spy.pb.gz", "--record -- ./tool");
    if (strstr(said, "may not read"))
        skip();
    assert_contains(said, "py-spy record");
    assert_contains(said, "exited with status 7");
    assert_string_equal(hottest_in("spy.pb.gz"), "spin\n");
    assert_string_equal(output_of("ptui --top --json spy.pb.gz | jq -r .kind"), "cpu\n");
}

TEST(pythons_heap_is_that_of_its_peak)
{
    need_example("python3", "hot.py");
    write_text("peak.py",
               "def hoard():\n    return bytearray(30_000_000)\n\n"
               "def hold():\n    kept = hoard()\n    for i in range(300_000):\n        str(i)\n\nhold()\n");
    record("peak.pb.gz", "--record=heap -- python3 peak.py");
    assert_true(fabs(flat_of("hoard", "peak.pb.gz") / 30e6 - 1) < 0.01);
}

TEST(node_is_recorded_with_its_children_and_its_heap)
{
    need_example("node", "hot.js");
    assert_contains(record("node.json", "--record -- node hot.js"), "NODE_OPTIONS=");
    assert_string_equal(hottest_in("node.json"), "spin\n");
    record("family.pb.gz",
           "--record -- node -e 'require(\"child_process\").fork(\"hot.js\", {execArgv: []})'");
    assert_string_equal(hottest_in("family.pb.gz"), "spin\n");
    record("heap.json", "--record=heap -- node hot.js memory");
    assert_true(fabs(cum_of("hoard", "heap.json") / 24e6 - 1) < 0.2);
}

TEST(node_is_interrupted_in_the_middle_of_a_loop)
{
    need_example("node", "hot.js");
    record("endless.json", "--record --seconds=2 -- node -e 'function spin() { for (;;); } spin()'");
    assert_string_equal(hottest_in("endless.json"), "spin\n");
}

TEST(java_is_recorded_by_jfr_and_opens_on_what_was_asked)
{
    need_example("javac", "Busy.java");
    output_of("javac Busy.java");
    assert_contains(record("busy.jfr", "--record -- java Busy deep"), "-XX:StartFlightRecording");
    assert_string_equal(hottest_in("busy.jfr"), "Busy.spin\n");
    assert_true(cum_of("Busy.main", "busy.jfr") >= flat_of("Busy.spin", "busy.jfr"));
    assert_string_equal(hottest_in("--record=heap -- java Busy"), "Busy.hoard\n");
}

TEST(a_running_jvm_is_left_without_a_recording)
{
    need_example("jcmd", "Busy.java");
    write_text("Endless.java", "class Endless { public static void main(String[] a) {\n"
                               "for (long sum = 0, i = 0;; i++) { sum += Busy.descend(1); if (i == 9) "
                               "System.out.println(sum); } } }\n");
    assert_contains(output_of("javac Busy.java Endless.java && mkfifo said && { java Endless >said & p=$!; "
                              "trap 'kill $p' EXIT; "
                              "exec 3<said; read -r line <&3; ptui --pid=$p --seconds=1 --save=pid.jfr --top "
                              "&& jcmd $p JFR.check; }"),
                    "No available recordings");
    assert_string_equal(hottest_in("pid.jfr"), "Busy.spin\n");
}

TEST(a_native_heap_has_the_allocations_that_heaptrack_print_counts)
{
    need_example("heaptrack_print", "heap_phases.c");
    output_of("gcc -O1 -g -o phases heap_phases.c");
    record("heap.gz", "--record=heap -- ./phases");
    assert_true(
        total_of("--sample_index=alloc_objects heap.gz") ==
        number_from(output_of("heaptrack_print heap.gz | sed -n 's/^calls to allocation functions: //p'")));
    assert_contains(shell("gcc -static -o fixed heap_phases.c && ptui --record=heap --top -- ./fixed").err,
                    "linked statically");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(go_test_keeps_its_counts_and_a_base_finds_its_own),
        cmocka_unit_test(cprofile_says_what_it_costs_and_leaves_the_program_its_status_and_environment),
        cmocka_unit_test(py_spy_is_chosen_by_a_scripts_first_line),
        cmocka_unit_test(pythons_heap_is_that_of_its_peak),
        cmocka_unit_test(node_is_recorded_with_its_children_and_its_heap),
        cmocka_unit_test(node_is_interrupted_in_the_middle_of_a_loop),
        cmocka_unit_test(java_is_recorded_by_jfr_and_opens_on_what_was_asked),
        cmocka_unit_test(a_running_jvm_is_left_without_a_recording),
        cmocka_unit_test(a_native_heap_has_the_allocations_that_heaptrack_print_counts),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
