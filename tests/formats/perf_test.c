/* Recordings by the real perf. Figures are perf report's; stacks are known from programs/family.c. */
#include "ptui/base/memory.h"
#include "support/perf.h"

#define BUILD "gcc -O0 -g -pthread \"$PTUI_SOURCE\"/tests/programs/family.c "
#define REPORT "perf report --stdio --no-children -g none -q "
#define OWN_FUNCTIONS "'^(spin_long|spin_short|descend|work|main|in_child|in_thread) '"

static void prepare(void)
{
    need_program("gcc");
    need_program("jq");
    need_perf();
    output_of("test -x family || " BUILD "-fno-omit-frame-pointer -o family");
}

static void assert_same_output(const char *expected, const char *actual)
{
    char *text = memory_copy_text(output_of("%s", expected));
    assert_true(strlen(text) > 1);
    assert_string_equal(output_of("%s", actual), text);
    free(text);
}

/* perf report lists events one after the other, so this is for recordings of one. */
static void assert_agrees_with_perf(const char *file)
{
    output_of("cp %s it.data", file);
    assert_same_output(
        REPORT "-i it.data -F sample,sym | awk '{ print $3, $1 }' | grep -E " OWN_FUNCTIONS " | sort",
        "ptui --top --json --nodefraction=0 --sample_index=0 it.data | "
        "jq -r '.rows[] | select(.flat > 0) | \"\\(.name) \\(.flat)\"' | grep -E " OWN_FUNCTIONS " | sort");
    assert_same_output(
        REPORT
        "-i it.data -F sample,period,comm | awk '{ n += $1; p += $2 } END { printf \"%d\\n%.0f\\n\", n, p }'",
        "for i in 0 1; do ptui --top --json --sample_index=$i it.data | jq .total; done");
}

static void assert_has_whole_stacks(const char *command)
{
    const char *stacks = output_of("%s", command);
    assert_contains(stacks, ";main;work;descend;descend;descend;spin_long ");
    assert_contains(stacks, ";main;in_child;work;descend;descend;descend;spin_long ");
    assert_contains(stacks, ";in_thread;work;descend;descend;descend;spin_short ");
    assert_int_equal(shell("%s | grep 'truncated.*;descend;spin_'", command).status, 1);
}

TEST(the_lambdas_of_one_file_are_rows_of_their_own)
{
    need_perf();
    write_text("lambdas.cc", "int main() {\n"
                             "auto first = [] { for (volatile long i = 0; i < 100000000; i = i + 1) {} };\n"
                             "auto second = [] { for (volatile long i = 0; i < 100000000; i = i + 1) {} };\n"
                             "first(); second(); }\n");
    output_of("g++ -O2 -g -o lambdas lambdas.cc && " PERF_RECORD " -o lambdas.data ./lambdas");
    assert_string_equal(output_of("ptui --top --json lambdas.data | jq -c '[.rows[] | select(.name | "
                                  "test(\"operator\")) | .line] | sort'"),
                        "[2,3]\n");
}

TEST(a_file_agrees_with_perf_report)
{
    prepare();
    output_of(PERF_RECORD " -g -o file.data sh -c './family 3 100; exec ./family 3 100'");
    assert_agrees_with_perf("file.data");
    assert_has_whole_stacks("ptui --folded file.data");
    assert_same_output("ptui --raw file.data", "cat file.data | ptui --raw -");
    assert_same_output("ptui --raw file.data", "gzip <file.data | ptui --raw -");
    output_of("perf report -i file.data --header-only | sed -n 's/ *$//; s/^# cmdline : //p' >command &&"
              " test -s command && ptui --top file.data | grep -Fxf command");
    assert_contains(output_of("ptui --top file.data"), "File: family\n");
    output_of("ptui --raw file.data | grep $(readelf -n family | awk '/Build ID/ { print $3 }')");
    assert_string_equal(output_of("ptui --raw file.data | sed -n '/^Mappings/,$p' | grep -c /family"), "1\n");
    assert_contains(output_of("ptui --folded --tagroot=process,thread file.data | grep in_thread.work"),
                    "family;side line;");
}

TEST(the_pipe_form_agrees_too)
{
    prepare();
    assert_has_whole_stacks("{ test -s pipe.data && cat pipe.data || " PERF_RECORD
                            " -g -o - ./family 3 100 | tee pipe.data; } | ptui --folded -");
    assert_agrees_with_perf("pipe.data");
}

TEST(options_that_change_the_records_change_no_figure)
{
    static const char *const options[] = {
        "-g -z",
        "-g -z -m 4",
        "-g --buildid-mmap",
        "-c 500000",
        "-g -d -W -R --sample-cpu --sample-identifier --data-page-size --code-page-size -k monotonic",
    };
    prepare();
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        /* perf may be built without zstd, and older kernels lack some fields. */
        if (shell(PERF_RECORD " %s -o option.data ./family 3 60", options[i]).status != 0) {
            print_message("perf cannot record with %s\n", options[i]);
            continue;
        }
        assert_agrees_with_perf("option.data");
    }
}

TEST(each_event_has_perfs_total)
{
    static const char *const events[] = {"-e cpu-clock -e page-faults/period=1/",
                                         "-e '{cpu-clock,task-clock}:S'"};
    prepare();
    for (size_t i = 0; i < COUNT_OF(events); i++) {
        output_of("perf record -q --no-bpf-event %s -g -o events.data ./family 3 60", events[i]);
        assert_same_output(
            "perf report --stdio --no-group -g none -i events.data | awk '/^# Event count/ { print $NF }'",
            "for i in 1 3; do ptui --top --json --sample_index=$i events.data | jq .total; done");
    }
}

TEST(stacks_at_the_kernels_limit_are_truncated)
{
    prepare();
    if (shell("test $(cat /proc/sys/kernel/perf_event_max_stack) = 127").status != 0)
        skip();
    output_of(PERF_RECORD " -g -o deep.data ./family 200 60");
    assert_int_equal(
        shell("ptui --folded deep.data | grep 'descend;spin_' | grep -v '^.truncated.;descend'").status, 1);
    assert_contains(output_of("ptui --notes deep.data"), "kernel.perf_event_max_stack=1024");
}

TEST(code_without_frame_pointers_is_truncated)
{
    prepare();
    output_of(BUILD "-fomit-frame-pointer -o bare && " PERF_RECORD " -g -o bare.data ./bare 3 60");
    assert_contains(output_of("ptui --folded bare.data"), "[truncated];spin_long ");
    assert_contains(output_of("ptui --notes bare.data"), "-fno-omit-frame-pointer");
    output_of(PERF_RECORD " -o flat.data ./bare 3 60");
    assert_lacks(output_of("ptui --folded flat.data"), "[truncated]");
}

TEST(nodes_jitdump_gives_the_figures_of_perf_inject)
{
    prepare();
    need_program("node");
    write_text("hot.js", "function fib(n) {\n  return n < 2 ? n : fib(n - 1) + fib(n - 2);\n}\nfib(35);\n");
    output_of(PERF_RECORD " -k mono -g -o jit.data node --perf-prof hot.js");
    if (shell("perf inject --jit -i jit.data -o injected.data").status != 0)
        skip();
    static const char *const files[] = {"injected.data", "jit.data"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        output_of("cp %s it.data", files[i]);
        assert_same_output(
            REPORT "-i injected.data -F sample,sym | awk '$3 ~ /:.?fib$/ { n += $1 } END { print n }'",
            "ptui --top --json --sample_index=0 it.data | "
            "jq '.rows[] | select(.name == \"fib\") | .flat'");
    }
    assert_contains(output_of("ptui --top --lines jit.data"), "hot.js:2\n");
    assert_contains(output_of(PERF_RECORD " -g -o - node --perf-prof hot.js | ptui --folded -"), ";fib;fib ");
}

/* The shell kills its parent, which is the perf that started it. */
TEST(a_killed_perf_leaves_what_it_wrote)
{
    prepare();
    shell(PERF_RECORD " -g -m 4 -o killed.data sh -c './family 3 100; kill -9 $PPID'");
    assert_has_whole_stacks("ptui --folded killed.data");
    assert_contains(output_of("ptui --notes killed.data"), "is unfinished");
}

TEST(other_files_of_perf_are_refused_by_name)
{
    prepare();
    output_of("perf stat record -e task-clock -o stat.data true; " PERF_RECORD
              " --threads -o threads.data true");
    assert_contains(shell("ptui --top stat.data").err, "perf stat");
    assert_contains(shell("ptui --top threads.data").err, "--threads");
    assert_contains(shell("ptui --top threads.data/data").err, "--threads");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_lambdas_of_one_file_are_rows_of_their_own),
        cmocka_unit_test(a_file_agrees_with_perf_report),
        cmocka_unit_test(the_pipe_form_agrees_too),
        cmocka_unit_test(options_that_change_the_records_change_no_figure),
        cmocka_unit_test(each_event_has_perfs_total),
        cmocka_unit_test(stacks_at_the_kernels_limit_are_truncated),
        cmocka_unit_test(code_without_frame_pointers_is_truncated),
        cmocka_unit_test(nodes_jitdump_gives_the_figures_of_perf_inject),
        cmocka_unit_test(a_killed_perf_leaves_what_it_wrote),
        cmocka_unit_test(other_files_of_perf_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
