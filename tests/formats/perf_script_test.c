/* perf script's text, perf's events as metrics, and the caller graph. */
#include "formats/perf/script/script.h"
#include "ptui/base/text.h"
#include "support/driver.h"
#include "support/perf.h"

#define CHAIN "\t          401136 leaf+0x16 (/opt/app)\n\t          401200 main+0x20 (/opt/app)\n\n"

static const char events[] =
    "app 7 1.000000: 100 cycles:u:\n" CHAIN "app 7 1.100000: 300 cycles:u:\n" CHAIN
    "app 7 1.200000: 50 cpu_core/cache-misses/P:\n" CHAIN "app 7 1.300000: 250000 task-clock:\n" CHAIN
    "app 7 1.400000: 1 page-faults:\n" CHAIN
    "app 7 1.500000: kmem:kmalloc: ptr=0xffff8880 bytes_req=64\n" CHAIN;

static const char *report(const char *text, const char *options)
{
    write_text("script.txt", text);
    return output_of("ptui %s script.txt 2>notes.txt", options);
}

static const char *query(const char *text, const char *options, const char *filter)
{
    need_program("jq");
    write_text("script.txt", text);
    return output_of("ptui --json %s script.txt 2>notes.txt | jq -j '%s'", options, filter);
}

static const char *notes(void)
{
    return output_of("cat notes.txt");
}

TEST(headings_of_every_shape_give_their_period_and_labels)
{
    static const struct {
        const char *heading, *folded, *labels;
    } cases[] = {
        {"app 12 cycles: ", "1", "thread=app tid=12 "},
        {"app    12 [003] 5.000001: cycles:ppp: ", "1", "cpu=3 thread=app tid=12 "},
        {"Web Content 2    12/12    [000]     5.000000001:        700 cycles:u: ", "700",
         "cpu=0 pid=12 process=Web Content 2 thread=Web Content 2 tid=12 "},
        {"tmux: server    12 K         5.000001:          9 cpu/event=0x3c,period=9/u: ", "9",
         "thread=tmux: server tid=12 "},
        {"tmux: server    12         40 cycles: ", "40", "thread=tmux: server tid=12 "},
        {"1234    12 2024-05-01 10:00:00.000001     5.000001:          3 cycles: ", "3",
         "thread=1234 tid=12 "},
        {":-1    -1 [001]     5.000001:          3 cycles: ", "3", "cpu=1 thread=:-1 "},
        {"kworker/0:1 12 [001] 5.1: sched:sched_switch: prev_comm=a 1.5: ==> next_pid=0", "1",
         "cpu=1 thread=kworker/0:1 tid=12 "},
        {"worker    11/12    ", "1", "pid=11 process=[pid 11] thread=worker tid=12 "},
        {"dd ", "1", "thread=dd "},
        {"pool 1 io: a    12     5.000001:          3 cycles: ", "3", "thread=pool 1 io: a tid=12 "},
        {"v 1.5: 7    12     5.000001:          3 cycles: ", "3", "thread=v 1.5: 7 tid=12 "},
        {"# 3 of 4    12     5.000001:          3 cycles: ", "3", "thread=# 3 of 4 tid=12 "},
        {"                    12     5.000001:          3 cycles: ", "3", "tid=12 "},
        {"app 12 5.1: 8 page-faults:     7ffd12345678", "8", "thread=app tid=12 "},
    };
    struct buffer text = {0}, expected = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        buffer_cut(&text, 0);
        buffer_cut(&expected, 0);
        buffer_format(&text, "%s\n" CHAIN, cases[i].heading);
        buffer_format(&expected, "main;leaf %s\n", cases[i].folded);
        assert_string_equal(report(text.bytes, "--folded"), expected.bytes);
        assert_string_equal(
            query(text.bytes, "--tags", "[.labels[] | \"\\(.key)=\\(.values[0].value) \"] | sort | .[]"),
            cases[i].labels);
    }
    buffer_free(&text);
    buffer_free(&expected);
}

TEST(names_keep_their_spaces_and_parentheses)
{
    assert_string_equal(
        report("app 1 1.0: 1 cycles:\n"
               "\tffffffffffffff80 [unknown] ([unknown])\n"
               "\t  10 ns::sum<int>(int (*)(int), char const*) const+0x1f (/opt/App (x86)/app (deleted))\n"
               "\t  20 main.(*T).Run+0x2 (/opt/app+0x20)\n"
               "\t  30 LazyCompile:*get (cached) a.js:3 (/tmp/perf-1.map)\n"
               "\t  40 int java.util.Map::get(java.lang.Object) (/tmp/perf-1.map)\n"
               "\t  50 [unknown] (/lib/libz.so.1 (deleted))\n"
               "\t  60 [unknown] ([unknown])\n",
               "--folded"),
        "<unknown>;[libz.so.1];int java.util.Map::get(java.lang.Object);get (cached);main.(*T).Run;ns::sum "
        "1\n");
}

TEST(compiled_code_has_a_row_for_each_function)
{
    assert_string_equal(query("node 1 1.0: 2 cycles:\n\t 10 JS:~draw /a.js:3:1+0x1 (/tmp/perf-1.map)\n\n"
                              "node 1 1.1: 3 cycles:\n\t 20 JS:*draw /a.js:3:1+0x1 (/tmp/perf-1.map)\n\n",
                              "--top", ".rows[] | \"\\(.name) \\(.flat) \""),
                        "draw 5 ");
    assert_string_equal(report("java 1 1.0: 2 cycles:\n\t 10 La/A;::f->La/B;::g+0x1 (/tmp/perf-1.map)\n"
                               "\t 20 Interpreter (/tmp/perf-1.map)\n",
                               "--folded"),
                        "Interpreter;a.A.f;a.B.g 2\n");
}

TEST(inlined_marks_and_source_lines_are_kept)
{
    static const char filter[] = ".rows[] | \"\\(.name) \\(.line) \\(.inlined) \"";
    assert_string_equal(
        query("app 1 1.0: 1 cycles:\n\t 11 add+0x1 (inlined)\n\t 11 sum+0x1 (/a)\n", "--top", filter),
        "add null always sum null null ");
    assert_string_equal(
        query("app 1 1.0: 1 cycles:\n\t 11 add+0x1\n  a.h:4 (inlined)\n\t 11 sum+0x1 (/a)\n  a.c:9\n"
              "\t 22 top (/a)\n  a[22]\n",
              "--top --lines", "[.rows[] | \"\\(.line) \\(.inlined) \"] | sort | .[]"),
        "4 always 9 null null null ");
    assert_lacks(notes(), "skipped");
}

TEST(samples_without_chains_have_their_one_frame)
{
    assert_string_equal(
        report(
            "              dd    12     5.000001:          2 cycles:            401136 copy+0x6 (/bin/dd)\n"
            "              dd    12     5.000002:          3 cycles:      7ffd12345678           401140 "
            "copy+0x10 (/bin/dd) insn: 48 89\n",
            "--folded"),
        "copy 5\n");
    assert_string_equal(report("           401136 add\n           401137 add\n", "--folded"), "add 2\n");
    assert_string_equal(report("\n" CHAIN "\n" CHAIN, "--folded"), "main;leaf 2\n");
    (void)report("app 1 [000] 1.0: syscalls:sys_exit_read: 0x20\n", "--top");
    assert_contains(notes(), "does not say which code");
}

TEST(records_losses_and_stray_lines_are_accounted_for)
{
    static const char text[] = "# ========\n# hostname : far\n# ========\n#\n"
                               "app 1 1.0: PERF_RECORD_COMM exec: app:1/1\n"
                               "app 1 1.1: 5 cycles:\n" CHAIN "app 1 1.2: PERF_RECORD_LOST lost 3\n"
                               "PERF_RECORD_FINISHED_ROUND\nWarning:\nCheck IO/CPU overload!\n";
    assert_string_equal(report(text, "--folded"), "main;leaf 5\n");
    assert_contains(notes(), "lost 3 samples (75.0%)");
    assert_contains(notes(), "2 lines of other text");
    assert_string_equal(report("app 1 1.1: 5 cycles:\n\t 11 leaf (/a)\n\t 22 ma", "--folded"),
                        "[truncated];leaf 5\n");
    assert_contains(notes(), "cut short");
}

TEST(other_text_and_impossible_sums_are_refused)
{
    static const char *const others[] = {
        "server 12 error: no route\n", "  bash-12 [000] d... 1.5: sched_switch: prev_pid=12\n",
        "# ========\n# hostname : far\n    50.00%  app  app  [.] main\n",
        "    50.00%  app\n            |\n            ---0x7f0011223344\n               0x5500aabbccdd\n"};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        write_text("other.txt", others[i]);
        assert_contains(shell("ptui --top other.txt").err, "not a profile");
    }
    write_text("big.txt", "a 1 1.0: 9223372036854775807 cycles:\n" CHAIN "a 1 1.0: 1 cycles:\n" CHAIN);
    assert_contains(shell("ptui --top big.txt").err, "more than 64 bits");
}

TEST(texts_that_merely_have_addresses_are_not_perfs)
{
    static const char *const others[] = {
        "  ffffffff8120b8b0 vfs_write+0x9\n  ffffffff8120cfc0 ksys_write+0xa\n    130\n\n",
        "desc: D1 cache: 32768 B, 64 B\ndesc: LL cache: 134217728 B, 64 B\ncmd: ./a\nfn=main\n3 4\n",
        "worker 12 1.5: error: no route\n", "Thread 12\n  1 waiting (parked)\n",
        "MemTotal:               16384000 kB\nready\n"};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        struct source_head head = {.following = others[i]};
        while (*head.following) {
            const size_t length = strcspn(head.following, "\n");
            char *line = strndup(head.following, length);
            head.line = line;
            head.following += length + 1;
            assert_false(perf_script_probe(&head));
            free(line);
        }
    }
}

TEST(a_paste_may_have_lost_its_indentation)
{
    assert_string_equal(
        report("app 1 1.0: 2 cycles:\n1136 leaf+0x16\n1200 main+0x20\n"
               "app 1 1.1: 3 cycles:\n1136 leaf\n401180 a::f(int, int)\n1200 main\n2 warnings\n",
               "--folded"),
        "main;a::f;leaf 3\nmain;leaf 2\n");
    assert_contains(notes(), "1 line of other text");
    assert_string_equal(report("app 12 cycles:\n1136 leaf (/a)\n1200 main (/a)\n", "--folded"),
                        "main;leaf 1\n");
}

TEST(a_cut_within_any_line_is_noted_and_invents_nothing)
{
    static const char *const samples[] = {
        "app 7 1.000000: 100 cycles:u:\n" CHAIN,
        "  app 7 1.000000: 100 cycles:u:            401136 leaf+0x16 (/opt/app)\n"};
    struct buffer text = {0};
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        for (size_t length = 1; samples[i][length]; length++) {
            if (samples[i][length - 1] == '\n')
                continue;
            buffer_cut(&text, 0);
            buffer_format(&text, "%s%.*s", samples[i], (int)length, samples[i]);
            const char *folded = report(text.bytes, "--folded");
            if (!text_equal(folded, "[truncated];leaf 100\nmain;leaf 100\n") &&
                !text_equal(folded, "leaf 100\nmain;leaf 100\n") && !text_ends(folded, "leaf 200\n"))
                assert_string_equal(folded, i ? "leaf 100\n" : "main;leaf 100\n");
            assert_contains(notes(), "cut short");
        }
    }
    buffer_free(&text);
}

static void add_chain(struct buffer *text, int depth)
{
    buffer_add(text, "app 1 1.0: 1 cycles:\n");
    for (int i = 0; i < depth; i++)
        buffer_format(text, "\t %x f%d (/a)\n", (unsigned)i + 1, i);
    buffer_add(text, "\n");
}

TEST(a_chain_at_the_limit_is_cut_unless_another_is_longer)
{
    struct buffer text = {0};
    add_chain(&text, 127);
    assert_contains(report(text.bytes, "--folded"), "[truncated];f126;");
    assert_contains(notes(), "perf_event_max_stack");
    add_chain(&text, 140);
    assert_lacks(report(text.bytes, "--folded"), "[truncated]");
    buffer_free(&text);
}

TEST(the_busiest_program_gives_the_title)
{
    assert_contains(report("sh 1 1.0: 1 cycles:\n\t 1 run (/bin/sh)\n\n"
                           "app 2 1.1: 1 cycles:\n" CHAIN "app 2 1.2: 1 cycles:\n" CHAIN,
                           "--top"),
                    "File: app\n");
    assert_contains(report("java 1 1.0: 1 cycles:\n\tffffffff81000100 read ([kernel.kallsyms])\n"
                           "\t 1 run (/lib/libjvm.so)\n\n",
                           "--top"),
                    "File: libjvm.so\n");
}

TEST(local_binaries_lend_no_names)
{
    assert_string_equal(
        report("sh 1 1.0: 1 cycles:\n\t 5000 [unknown] (/bin/sh)\n", "--folded --symbolize=force"),
        "[sh] 1\n");
}

TEST(a_process_is_named_after_its_first_thread)
{
    assert_string_equal(report("worker 7/8 1.0: 2 cycles:\n" CHAIN "app 7/7 1.1: 3 cycles:\n" CHAIN
                               "other 9/9 1.2: 4 cycles:\n" CHAIN,
                               "--folded --tagfocus=process=app"),
                        "main;leaf 5\n");
}

TEST(each_event_has_its_own_kind_and_count)
{
    static const char filter[] = "\"\\(.kind) \\(.sample_type) \\(.unit) \\(.total) \\(.duration_nanos)\"";
    static const char *const cases[][2] = {
        {"--top", "cpu cycles:u count 400 500000000"},
        {"--top --sample_index=samples", "cpu cycles:u_samples count 2 500000000"},
        {"--top --sample_index=cache-misses", "other cpu_core/cache-misses/P count 50 500000000"},
        {"--top --sample_index=task-clock", "cpu task-clock nanoseconds 250000 500000000"},
        {"--top --sample_index=kmem:kmalloc", "other kmem:kmalloc_samples count 1 500000000"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(query(events, cases[i][0], filter), cases[i][1]);

    struct driver *driver = driver_open("script.txt", 100, 24);
    assert_contains(driver_type(driver, ""), "CPU cycles · 400 in 500ms · 2 samples");
    assert_contains(driver_type(driver, "m"), "cache misses · 50 in 500ms · 1 sample");
    assert_contains(driver_type(driver, "m"), "Metric 3 of 5: task-clock");
    assert_contains(driver_type(driver, "m6"), "supply a page of memory");
    assert_contains(driver_type(driver, "m"), "samples of kmem:kmalloc");
    driver_close(driver);
}

TEST(noise_is_judged_by_samples_and_not_by_periods)
{
    write_text("base.txt", "app 7 1.0: 1000000 instructions:\n" CHAIN);
    assert_string_equal(query("app 7 1.0: 3000000 instructions:\n" CHAIN, "--top --diff_base=base.txt",
                              ".rows[0].significant"),
                        "false");
}

TEST(kernel_frames_are_charged_to_their_caller)
{
    assert_string_equal(report("app 1 1.0: 4 cycles:\n"
                               "\tffffffffc0001000 ext4_map ([ext4])\n"
                               "\tffffffff81000100 kernel::sync::wait ([kernel.kallsyms])\n"
                               "\tffffffff81000000 [unknown] ([unknown])\n" CHAIN,
                               "--folded --mine"),
                        "main;leaf 4\n");
}

TEST(the_caller_graph_opens_the_selected_function)
{
    write_text("graph.txt",
               "a 1 1.0: 9 cycles:\n" CHAIN "a 1 1.1: 3 cycles:\n\t 1 hash (/a)\n\t 2 put (/a)\n\n"
               "a 1 1.2: 2 cycles:\n\t 1 hash (/a)\n\t 3 get (/a)\n\n");
    struct driver *driver = driver_open("graph.txt", 80, 24);
    assert_contains(driver_type(driver, ""), "C callers");
    const char *screen = driver_type(driver, "jC");
    assert_contains(screen, "caller graph");
    const char *leaf = strstr(screen, "▸ leaf"), *hash = strstr(screen, "▾ hash"),
               *put = strstr(screen, " put"), *get = strstr(screen, " get");
    require(leaf && hash && put && get && leaf < hash && hash < put && put < get);
    assert_contains(driver_cursor_row(driver), "hash");
    assert_contains(driver_type(driver, "\x1b"), "[1 Top]");
    assert_contains(driver_type(driver, "GC"), "has no flat");
    driver_close(driver);
}

TEST(flats_equal_those_of_perf_report)
{
    static const char *const fields[] = {"",
                                         "--header --show-mmap-events --show-task-events --ns",
                                         "-F +pid,+misc",
                                         "-F ip,sym",
                                         "-F comm,tid,ip,sym,dso",
                                         "-F event,period,ip,sym,symoff",
                                         "-F +srcline",
                                         "-G"};
    need_perf();
    need_program("cc");
    need_program("jq");
    write_text("spin.c", "volatile long sum;\n"
                         "void spin_a(void) { for (long i = 0; i < 40000000; i++) sum += i; }\n"
                         "void spin_b(void) { for (long i = 0; i < 20000000; i++) sum += i; }\n"
                         "int main(void) { spin_a(); spin_b(); return 0; }\n");
    (void)output_of("cc -g -O0 spin.c -o 'my app 2'");
    for (int chains = 0; chains < 2; chains++) {
        (void)output_of(PERF_RECORD ":u -F 999 %s -o spin.data './my app 2'", chains ? "-g" : "");
        struct buffer expected = {0};
        buffer_add(
            &expected,
            output_of("perf report -i spin.data --stdio --no-children -g none -F sample,sym 2>/dev/null | "
                      "awk '/ spin_/ { print $3, $1 }' | sort"));
        assert_contains(buffer_text(&expected), "spin_a ");
        /* Which parts of the loader are sampled is chance, so only the program's samples are printed. */
        for (size_t i = 0; i < COUNT_OF(fields); i++) {
            assert_string_equal(
                output_of("perf script -i spin.data -S spin_a,spin_b %s 2>/dev/null | ptui --json --top "
                          "--sample_index=samples - 2>notes.txt | "
                          "jq -r '.rows[] | \"\\(.name) \\(.flat)\"' | grep ^spin_ | sort",
                          fields[i]),
                expected.bytes);
            assert_lacks(notes(), "skipped");
        }
        buffer_free(&expected);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(headings_of_every_shape_give_their_period_and_labels),
        cmocka_unit_test(names_keep_their_spaces_and_parentheses),
        cmocka_unit_test(compiled_code_has_a_row_for_each_function),
        cmocka_unit_test(inlined_marks_and_source_lines_are_kept),
        cmocka_unit_test(samples_without_chains_have_their_one_frame),
        cmocka_unit_test(records_losses_and_stray_lines_are_accounted_for),
        cmocka_unit_test(other_text_and_impossible_sums_are_refused),
        cmocka_unit_test(texts_that_merely_have_addresses_are_not_perfs),
        cmocka_unit_test(a_paste_may_have_lost_its_indentation),
        cmocka_unit_test(a_cut_within_any_line_is_noted_and_invents_nothing),
        cmocka_unit_test(a_chain_at_the_limit_is_cut_unless_another_is_longer),
        cmocka_unit_test(the_busiest_program_gives_the_title),
        cmocka_unit_test(local_binaries_lend_no_names),
        cmocka_unit_test(a_process_is_named_after_its_first_thread),
        cmocka_unit_test(each_event_has_its_own_kind_and_count),
        cmocka_unit_test(noise_is_judged_by_samples_and_not_by_periods),
        cmocka_unit_test(kernel_frames_are_charged_to_their_caller),
        cmocka_unit_test(the_caller_graph_opens_the_selected_function),
        cmocka_unit_test(flats_equal_those_of_perf_report),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
