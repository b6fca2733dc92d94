/* Folded stacks, and the stack counts of bpftrace and DTrace. */
#include "support/shell.h"

static const char *report(const char *text, const char *options)
{
    write_text("in.txt", text);
    return output_of("ptui %s in.txt 2>notes.txt", options);
}

static const char *notes(void)
{
    return output_of("cat notes.txt");
}

static const char *refusal(const char *text)
{
    write_text("in.txt", text);
    const struct outcome outcome = shell("ptui --top in.txt");
    assert_int_equal(outcome.status, 1);
    return outcome.err;
}

TEST(flats_equal_an_independent_sum)
{
    static const char *const names[] = {"main",     "operator new",  "größe",
                                        "worker 7", "a::b<c, d>(e)", "vfs_read_[k]"};
    need_program("jq");
    struct buffer text = {0};
    uint64_t seed = 1;
    for (int line = 0; line < 5000; line++) {
        for (uint32_t depth = 2 + random_below(&seed, 6); depth-- > 0;)
            buffer_format(&text, "%s%c", names[random_below(&seed, COUNT_OF(names))], depth ? ';' : ' ');
        buffer_format(&text, "%u\n", random_below(&seed, 1000));
    }
    write_text("in.txt", text.bytes);
    buffer_free(&text);
    output_of("awk '{ n = $NF; sub(/ [0-9]+$/, \"\"); sub(/.*;/, \"\"); sum[$0] += n } END { for (f in sum) "
              "print f, sum[f] }' in.txt | sort >sum && "
              "ptui --json --top in.txt | jq -r '.rows[] | \"\\(.name) \\(.flat)\"' | sort | diff - sum >&2");
    assert_lacks(output_of("ptui --notes in.txt"), "samples");
}

TEST(fractions_are_kept)
{
    assert_string_equal(report("a;b 0.25\na;b 0.5\na;c 1e+06\na;d 1.5e-5\n 2\n", "--folded"),
                        "[no stack] 2\na;b 0.75\na;c 1000000\na;d 0.000015\n");
    write_text("whole.txt", "a;b 2\n");
    assert_string_equal(report("a;b 0.25\n", "--folded whole.txt"), "a;b 2.25\n");
    assert_string_equal(report("a;b 0.25\n", "--folded --diff_base=whole.txt"), "a;b -1.75\n");
    assert_string_equal(output_of("ptui --folded --diff_base=in.txt whole.txt"), "a;b 1.75\n");
}

TEST(two_counts_are_a_comparison_unless_the_first_is_part_of_a_name)
{
    assert_string_equal(report("a;b 10 15\na;c 7 3\n", "--folded"), "a;b 5\na;c -4\n");
    assert_string_equal(report("a;job 1 15\na;c 3\n", "--folded"), "a;c 3\na;job 1 15\n");
    assert_contains(report("a;job 1 15\na;job 2 3\n", "--top"), "of 18 total");
    assert_contains(report("a;job 1 15\na;job 1;step 2 3\n", "--top"), "of 18 total");
    report("a;b 1 2\na;c 1 2\na;d 1 2\na;e 1\n", "--top");
    assert_contains(notes(), "one on line 4");
}

TEST(frames_give_their_marks_files_and_lines)
{
    assert_string_equal(report("T.run_[j];T.get_[i] 2\nT.run_[0];T.get_[1] 1\n", "--folded"),
                        "T.run;T.get 3\n");
    assert_string_equal(report("T.run_[j];T.get_[i] 2\n", "--folded --noinlines"), "T.run 2\n");
    assert_string_equal(report("thread (1);f (a (b)/c.py:3);g (d.py) 2\n", "--folded --lines"),
                        "thread (1);f a (b)/c.py:3;g d.py 2\n");
    static const char austin[] = "# austin: 3.6.0\n# mode: cpu\n\nP1;T0:2;/a.py:f:3 1500\n";
    assert_string_equal(report(austin, "--folded --lines --tagroot=thread"), "0:2 thread;f /a.py:3 1500\n");
    assert_contains(report(austin, "--top"), "1.50ms");
}

TEST(the_folded_report_reads_back)
{
    static const char *const texts[] = {"main;[u8\\x3b 4] 3\nmain;[u8: 4] 2\n[truncated];f 4\n 5\n",
                                        "main;job\\x201 3\nmain;step\\x202 4\n",
                                        "\\x23 a;b 1\nmain;\\x5cx3b 2\nA\\x20long\\x20name 9\n"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        write_text("in.txt", texts[i]);
        output_of("ptui --proto --output=in.pb.gz in.txt && ptui --top in.pb.gz >first && ptui --folded "
                  "in.pb.gz | ptui --top - | diff - first >&2");
    }
    assert_contains(report(texts[0], "--top"), "  [u8; 4]\n");
}

TEST(other_text_is_never_taken_or_dropped_silently)
{
    static const char *const above[] = {"$ prof -p 1234", "Samples: 99", "2025-01-02 10:00:00 a;b 5",
                                        "Listening on port 8080", "# a;b 3"};
    for (size_t i = 0; i < COUNT_OF(above); i++) {
        write_text("in.txt", above[i]);
        assert_string_equal(
            output_of("printf '\\r\\na;b\\t1\\r\\n\\r\\na;c 2' >>in.txt; ptui --folded in.txt 2>notes.txt"),
            "a;b 1\na;c 2\n");
        assert_contains(notes(), "from line 1");
    }
    report("GC Thread 5\na;b 1\n", "--top");
    assert_contains(notes(), "line 1 was read as a stack");
    report("total 48\na;b 1\n", "--top");
    assert_contains(notes(), "line 1 was read as a stack");
    report("a;b 1\nDone.\nfiles 12\n", "--top");
    assert_contains(notes(), "line 3 was read as a stack");
    report("idle 48\na;b 1\n", "--top");
    assert_string_equal(notes(), "");
    assert_contains(refusal("a;b 99999999999999999999\n"), "fits in 64 bits");
    assert_contains(refusal("a;b 1,234\na;c 1\n"), "line 1 does not end in a count");
    assert_contains(refusal("a;b 1\na;c 1,5\na;d 1\n"), "line 2 does not end in a count");
    assert_contains(refusal("a;b 1\na;c 99999999999999999999\n"), "line 2");
    assert_contains(refusal("Dear all,\nwe meet in room 5\nBring 2\n"), "not a profile");
    assert_contains(refusal("1 2 3\n4 5 6\n"), "not a profile");
}

TEST(bpftrace_joins_stacks_and_keeps_maps_apart)
{
    static const char text[] =
        "Attaching 2 probes...\n^C\n\n@[, , idle]: 1\n"
        "@[\n    vfs_read+12\n    entry_SYSCALL_64+9\n, \n    read+4\n    main+20\n, cat]: 5\n"
        "@[\n    read+8\n    main+20\n, \n    vfs_read+1\n    entry_SYSCALL_64+9\n, cat]: 2\n"
        "@cpu[\n\t7f00aa10 ns::f(int)+16 (/opt/app)\n\t401000 main+3 (/opt/app)\n]: 40\n@n[cat]: 3\n";
    assert_string_equal(report(text, "--folded --tagroot=key1"),
                        "cat;main;read;entry_SYSCALL_64;vfs_read 7\nidle 1\n");
    assert_contains(notes(), "2 maps of stacks");
    assert_contains(notes(), "from line 23");
    assert_string_equal(report(text, "--folded --sample_index=@cpu"), "main;ns::f(int) 40\n");
    assert_lacks(report(text, "--notes --sample_index=@cpu"), "CPU");
    assert_contains(refusal("@[\n    f+1\n]: 1\n@[\n    g+1\n"), "stack at line 4 has no count");
}

TEST(bpftrace_says_why_it_has_no_names)
{
    report("Attached 1 probe\n\n@[\n    0x401010\n    0x401200\n]: 5\n", "--top");
    assert_contains(notes(), "is still running");
    assert_lacks(notes(), "other text");
    report("Lost 7 events\n@[\n    f+1\n    0x401200\n]: 5\n", "--top");
    assert_lacks(notes(), "still running");
    assert_contains(notes(), "other text");
    assert_contains(refusal("{\"type\": \"map\", \"data\": {\"@\": 1}}\n"), "without -f json");
}

TEST(a_recording_by_bpftrace_has_its_counts_and_names)
{
    need_program("bpftrace");
    need_program("jq");
    write_text("endless.c", "void spin(void) { for (;;) {} }\nint main(void) { spin(); }\n");
    output_of("cc -O0 -no-pie -fno-omit-frame-pointer endless.c -o endless");
    /* It samples that one process, which outlives the trace. */
    shell("(ulimit -t 100; exec ./endless) & timeout 30 bpftrace -e \"profile:hz:99 /pid == $!/ { "
          "@[ustack] = count(); @n++; if (@n > 20) { exit(); } }\" >real.txt; kill $!");
    if (shell("grep -q '^ *spin+' real.txt").status)
        skip(); /* it needs privileges */
    output_of("test \"$(ptui --json real.txt | jq '.total, (.rows[] | select(.name == \"spin\").flat)')\" = "
              "\"$(awk '/^@\\[$/ { getline leaf } /]: / { all += $NF; if (leaf ~ / spin\\+/) own += $NF } "
              "END { print all; print own }' real.txt)\"");
    assert_contains(output_of("ptui --folded real.txt"), "main;spin ");
    assert_lacks(shell("ptui --top real.txt").err, "above the profile");
}

TEST(dtrace_gives_modules_and_keys)
{
    static const char text[] =
        "CPU     ID                    FUNCTION:NAME\n  0  64091                        :tick-60s\n\n\n"
        "  bash\n              libc.so.1`read+0x15\n              bash`0x4011\n              bash`main+0x1\n "
        "              12\n\n"
        "              unix`swtch+0x1c\n              genunix`cv_wait\n                3\n";
    assert_string_equal(report(text, "--folded"), "cv_wait;swtch 3\nmain;[bash];read 12\n");
    assert_lacks(notes(), "other text");
    assert_string_equal(report(text, "--folded --tagfocus=key1=bash"), "main;[bash];read 12\n");
}

TEST(py_spy_shows_the_hot_function_and_its_source)
{
    need_program("py-spy");
    need_program("python3");
    write_text("spin.py", "import time\ndef hot():\n    while time.process_time() < 1:\n        for i in "
                          "range(99999): i * i\nhot()\n");
    shell("py-spy record --format raw -o spy.txt -- python3 spin.py");
    if (shell("grep -q 'hot (spin.py:4)' spy.txt").status)
        skip();
    output_of("test \"$(ptui --top --nodefraction=0 spy.txt | awk '$NF == \"hot\" { print $1 }')\" = "
              "\"$(awk '/hot \\([^;]*$/ { sum += $NF } END { print sum }' spy.txt)\"");
    assert_contains(output_of("ptui --list=hot spy.txt"), "for i in range(99999)");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flats_equal_an_independent_sum),
        cmocka_unit_test(fractions_are_kept),
        cmocka_unit_test(two_counts_are_a_comparison_unless_the_first_is_part_of_a_name),
        cmocka_unit_test(frames_give_their_marks_files_and_lines),
        cmocka_unit_test(the_folded_report_reads_back),
        cmocka_unit_test(other_text_is_never_taken_or_dropped_silently),
        cmocka_unit_test(bpftrace_joins_stacks_and_keeps_maps_apart),
        cmocka_unit_test(bpftrace_says_why_it_has_no_names),
        cmocka_unit_test(a_recording_by_bpftrace_has_its_counts_and_names),
        cmocka_unit_test(dtrace_gives_modules_and_keys),
        cmocka_unit_test(py_spy_shows_the_hot_function_and_its_source),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
