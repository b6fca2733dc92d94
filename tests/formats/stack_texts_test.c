/* Texts that are easily misread: names with separators in them, tracers' stacks, and dumps inside logs. */
#include "support/shell.h"

#define INPUTS "\"$PTUI_SOURCE\"/tests/inputs/text/"

static const char *report(const char *text, const char *options)
{
    write_text("in.txt", text);
    return output_of("ptui %s in.txt 2>notes.txt", options);
}

static const char *report_on(const char *input, const char *options)
{
    return output_of("ptui %s " INPUTS "%s 2>notes.txt", options, input);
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

TEST(a_semicolon_inside_a_name_parts_nothing)
{
    static const char *const pairs[][2] = {
        {"m;<[[u8; 4]; 2] as P>::put;f 1\n", "m;<[[u8\\x3b 4]\\x3b 2] as P>::put;f 1\n"},
        {"m;f [with T = int; U = char];g 1\n", "m;f [with T = int\\x3b U = char];g 1\n"},
        {"a/B.c([La/D;I)La/E;;a/B.d()La/E;_[j];f 1\n", "a/B.c([La/D\\x3bI)La/E\\x3b;a/B.d()La/E\\x3b;f 1\n"},
        {"a/B.c()La/E;a/B.d()La/E; 1\n", "a/B.c()La/E;a/B.d()La/E\\x3b 1\n"},
        {"process 1:\"sh -c a;b=\"c\"; d\";f 1\n", "process 1:\"sh -c a\\x3bb=\"c\"\\x3b d\";f 1\n"},
        {"m;[open;f(Lock;g(int);x];Load;operator[] 1\n", "m;[open;f(Lock;g(int);x];Load;operator[] 1\n"},
        {"m;[a;b 1\nm;[a; 2];b 2\n", "m;[a;b 1\nm;[a\\x3b 2];b 2\n"},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        assert_string_equal(report(pairs[i][0], "--folded --full_names"), pairs[i][1]);
    assert_contains(report_on("semicolons.folded", "--top --full_names"),
                    "  <[u16; 4] as radio::Pack>::put\n");
    assert_contains(report_on("jvm-signatures.folded", "--folded --full_names"),
                    "V;zoo/Pen.clean(Ljava/util/List\\x3bI)V 50\n");
    assert_contains(report_on("process-frame.folded", "--top --full_names"), "import brew; brew.go()\"\n");
}

TEST(javas_suffixes_are_lines_and_classes)
{
    assert_string_equal(
        report_on("java-lines.folded", "--folded"),
        "farm/Main.main;farm/Barn.feed 165\nfarm/Main.main;farm/Barn.feed;farm/Silo.scoop 65\n");
    assert_contains(report_on("java-lines.folded", "--json --top --lines"), "35");
    assert_string_equal(
        report("kworker/0:1;db.example.com:80;Barn.java:3;java.lang.Thread.run:745;A.b:-1 1\n", "--folded"),
        "kworker/0:1;db.example.com:80;Barn.java:3;java.lang.Thread.run;A.b 1\n");
    assert_string_equal(report_on("allocated-classes.folded", "--folded --noinlines"),
                        "zinc/Main.main;java.lang.String 400\nzinc/Main.main;zinc/Buffer.grow;byte[] 800\n");
    assert_string_equal(report("a/B.c;a.B$C_[k] 1\na/B.c;SyS_read_[k];f.isra.0_[k] 2\n", "--folded"),
                        "a/B.c;SyS_read_[k];f.isra.0_[k] 2\na/B.c;a.B$C 1\n");
}

TEST(a_jit_compilers_symbols_are_taken_apart)
{
    static const char java[] =
        "java;Lshop/Cart;::add->Lshop/Tax;::rate_[j];f 3\njava;Lshop/Cart;::add_[j] 2\n";
    assert_string_equal(report(java, "--folded"),
                        "java;shop.Cart.add 2\njava;shop.Cart.add;shop.Tax.rate;f 3\n");
    assert_string_equal(report(java, "--folded --noinlines"),
                        "java;shop.Cart.add 2\njava;shop.Cart.add;f 3\n");
    assert_string_equal(report("main;py::Cart.add:/app/cart.py;P::operator-> 1\n", "--folded"),
                        "main;Cart.add;P::operator-> 1\n");
    assert_contains(report("main;py::Cart.add:/app/cart.py 1\n", "--top --files"), "/app/cart.py");
    assert_string_equal(report("node;JS:~draw /a.js:12:3 1\nnode;JS:*draw /a.js:12:3_[j] 2\n", "--folded"),
                        "node;draw 3\n");
    assert_string_equal(report("@[\n    La/A;::f->La/B;::g+12\n    main+1\n]: 1\n", "--folded"),
                        "main;a.A.f;a.B.g 1\n");
}

TEST(joined_files_may_each_have_a_byte_order_mark)
{
    assert_string_equal(report("\xef\xbb\xbfmain;f 1\n\xef\xbb\xbfmain;f 2\n", "--folded"), "main;f 3\n");
    assert_string_equal(
        report("log\n\xef\xbb\xbf@[\n    f+1\n]: 1\n\xef\xbb\xbf@[\n    g+1\n]: 2\n", "--folded"),
        "f 1\ng 2\n");
}

TEST(stackcount_has_a_count_below_each_stack)
{
    assert_string_equal(report_on("bcc-stackcount-addresses.txt", "--folded"),
                        "ksys_pwrite64;vfs_write 870\nksys_write;vfs_write 130\n");
    assert_lacks(notes(), "other text");
    write_text("wanted.txt", report_on("bcc-stackcount.txt", "--folded"));
    assert_contains(output_of("cat wanted.txt"),
                    "main;append_note;write;entry_SYSCALL_64_after_hwframe;do_syscall_64;vfs_write 94\n");
    static const char *const edits[] = {"1,2d", "s/^ *//", "s/$/\\r/",
                                        "s/^  \\([a-z].*\\)/  b\\x27\\1\\x27/"};
    for (size_t i = 0; i < COUNT_OF(edits); i++)
        output_of("sed '%s' " INPUTS "bcc-stackcount.txt | ptui --folded - | diff - wanted.txt >&2",
                  edits[i]);
    assert_contains(refusal("Tracing 1 functions for \"f\"... Hit Ctrl-C to end.\n  f\n    1\n\n  g\n"),
                    "stack at line 5 has no count");
}

#define BLOCKS                                                                                       \
    "\n    schedule\n    --\n    read\n    main\n    -                my app (12)\n        3000\n\n" \
    "    [Missed User Stack]\n    -                cat (13)\n        1000\n\n"

TEST(bccs_heading_says_what_is_counted)
{
    static const char profile[] =
        "Sampling at 50 Hertz of all threads by user + kernel stack for 5 secs.\n" BLOCKS;
    assert_string_equal(report(profile, "--folded --tagroot=process,pid"),
                        "cat;13;[Missed User Stack] 1000\nmy app;12;main;read;schedule 3000\n");
    assert_contains(notes(), "lost some stacks");
    assert_string_equal(report(profile, "--folded --sample_index=cpu --tagfocus=process=cat"),
                        "[Missed User Stack] 20000000000\n");
    assert_contains(
        report("Tracing off-CPU time (us) of all threads by user + kernel stack for 5 secs.\n" BLOCKS,
               "--top"),
        "of 4ms total");
    assert_contains(report(BLOCKS, "--top"), "Type: count");
    assert_contains(
        refusal("Tracing off-CPU time (us) of PID 1\n" BLOCKS "Sampling every 9 events of all\n" BLOCKS),
        "counts something else");
}

TEST(a_wakers_stack_is_never_joined_to_a_sleepers)
{
    assert_string_equal(
        report("Tracing blocked time (us) by user + kernel off-CPU and waker stack for 1 secs.\n\n"
               "    waker:           sshd 4\n    write\n    try_to_wake_up\n    --               --\n"
               "    schedule\n    read\n    target:          cat 5\n        70\n\n",
               "--folded"),
        "read;schedule 70\n");
    static const char *const orders[] = {"try_to_wake_up\n    pipe_write", "pipe_write\n    try_to_wake_up"};
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        struct buffer text = {0};
        buffer_format(&text,
                      "Tracing blocked time (us) by kernel stack\n\n    target:  cat\n    %s\n    waker:  "
                      "sh\n        9\n",
                      orders[i]);
        assert_string_equal(report(text.bytes, "--folded"), "pipe_write;try_to_wake_up 9\n");
        buffer_free(&text);
    }
}

TEST(memleak_shows_its_last_report)
{
    static const char text[] =
        "Attaching to pid 5, Ctrl+C to quit.\n"
        "[11:16:33] Top 10 stacks with outstanding allocations:\n"
        "\t80 bytes in 5 allocations from stack\n\t\tgrow+0x6d [app]\n\t\tmain+0xf0 [app]\n"
        "[11:16:38] Top 10 stacks with outstanding allocations:\n"
        "\t160 bytes in 10 allocations from stack\n\t\t0x0000000000401136\tgrow+0x6d [app]\n"
        "\t\t1 [<0000000000401200>] main+0xf0\n";
    assert_string_equal(report(text, "--folded"), "main;grow 160\n");
    assert_contains(notes(), "2 reports, which are not added up");
    assert_string_equal(report(text, "--folded --sample_index=inuse_objects"), "main;grow 10\n");
}

TEST(a_map_shows_which_of_its_keys_is_the_kernels_stack)
{
    assert_contains(
        report_on("two-stacks.bpftrace.txt", "--folded"),
        "main;sift_flour;apic_timer_interrupt;smp_apic_timer_interrupt;irq_exit;__do_softirq 21\n");
    assert_string_equal(
        report("@[\n    u+1\n, \n    k+1\n]: 1\n@[, \n    ret_from_fork+1\n]: 2\n", "--folded"),
        "ret_from_fork 2\nu;k 1\n");
    assert_string_equal(report("@[\n    k+1\n, \n    u+1\n]: 1\n", "--folded"), "u;k 1\n");
    assert_contains(notes(), "nothing shows which is the kernel's");
}

TEST(dtrace_may_start_with_stacks_that_have_no_names)
{
    assert_contains(report_on("hex-first.dtrace.txt", "--top"), "of 219 total");
    assert_lacks(notes(), "other text");
    assert_contains(output_of("sed 's/^ *//' " INPUTS "hex-first.dtrace.txt | ptui --top -"), "of 219 total");
    assert_contains(output_of("head -12 " INPUTS "hex-first.dtrace.txt | ptui --top -"), "of 31 total");
}

TEST(jeprofs_raw_form_brings_its_names)
{
    assert_string_equal(
        report_on("jeprof-raw.heap", "--folded"),
        "main;read_labels 49152\nmain;stock_shelves 20480\nmain;stock_shelves;grow_shelf 122880\n");
    assert_string_equal(notes(), "");
    assert_string_equal(
        report("--- symbol\nbinary=a\n0x10 It::operator----next\n0x1f main--It::operator--\n---\n--- heap\n"
               "heap profile: 1: 8 [1: 8] @ heapprofile\n1: 8 [1: 8] @ 0x10 0x20\n",
               "--folded --full_names"),
        "main;It::operator--;It::operator--;next 8\n");
    assert_contains(refusal("--- symbol\nbinary=a\n0x10 f\n"), "no profile after them");
}

TEST(other_tools_texts_are_refused_by_name)
{
    assert_contains(shell("ptui --top " INPUTS "cachegrind.out.2210").out, "Type: Ir");
    assert_contains(refusal("desc: (none)\ncmd: ./a\ntime_unit: i\n#---\nsnapshot=0\n"), "massif");
    assert_contains(refusal("# tracer: nop\n#\n  bash-12 [000] 1.000001: sched_switch: a 1\n"), "ftrace");
    assert_contains(refusal("Full thread dump OpenJDK:\n\n\"main\" #1\n\tat A.b(A.java:1)\n"),
                    "Java thread dump");
}

TEST(a_dump_is_found_however_deep_in_a_log)
{
    static const char *const lines[] = {"2024/03/05 10:00:00 served a goroutine well", "{\"level\":\"info\"}",
                                        "a bell \\b rang"};
    write_text("dump.txt", "panic: stuck\n\ngoroutine 1 [running]:\nmain.f()\n\t/a.go:1 +0x1\n");
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        write_text("line.txt", lines[i]);
        assert_string_equal(
            output_of("(yes 'it starts' | head -100; yes \"$(printf \"$(cat line.txt)\")\" | head -30000; "
                      "cat dump.txt) | ptui --folded - 2>notes.txt"),
            "main.f 1\n");
        assert_contains(notes(), "30100 lines of other text above");
        assert_contains(notes(), "panic: stuck");
    }
}

TEST(lines_belong_to_the_process_of_their_prefix)
{
    static const char *const edits[] = {
        "", "s,^.pod/diner-6c9f7-\\(.....\\)/app.,\\1  |,", "s,^.pod/diner-6c9f7-\\(.....\\)/app. ,\\1|,",
        "s,^.pod/diner-6c9f7-\\(.....\\)/app.,Mar  1 10:00:00 host \\1[4]:,; s/\\t/#011/",
        "10s/goroutine/dump follows: &/"};
    for (size_t i = 0; i < COUNT_OF(edits); i++)
        assert_string_equal(
            output_of("sed '%s' " INPUTS "two-pods.log | awk '{ sub(/10:00:00/, \"10:00:\" NR + 10) } 1' | "
                      "ptui --folded - 2>notes.txt",
                      edits[i]),
            "main.cook;main.awaitOrder 2\nmain.main;main.lightStove 1\nmain.main;main.takeOrder 1\n"
            "main.waiter;main.awaitDish 4\n");
    assert_string_equal(report_on("two-pods.log", "--folded --tagfocus=process=w8m5q"),
                        "main.cook;main.awaitOrder 2\nmain.main;main.lightStove 1\n");
    assert_contains(notes(), "2 processes");
    assert_lacks(notes(), "other text");
    assert_string_equal(report("r=a goroutine 1 [select]:\nr=b main.f()\nr=c \t/a.go:1 +0x1\nr=d \n"
                               "r=e goroutine 2 [select]:\nr=f main.f()\nr=g \t/a.go:1 +0x1\n",
                               "--folded"),
                        "main.f 2\n");
}

#define CRASH(pid, name)                                                                             \
    "h app[" pid "]: panic: in " name "\nh app[" pid "]: \nh app[" pid "]: goroutine 1 [running]:\n" \
    "h app[" pid "]: main." name "()\nh app[" pid "]: \t/a.go:1 +0x1\n"

TEST(the_dumps_of_a_restarted_program_are_not_added_up)
{
    static const char log[] = CRASH("42", "f") CRASH("57", "g");
    assert_string_equal(report(log, "--folded"), "main.g 1\n");
    assert_contains(notes(), "2 dumps, which are not added up");
    assert_contains(notes(), "panic: in g");
    assert_string_equal(report(log, "--folded --sample_index=goroutine_dump1"), "main.f 1\n");
}

TEST(a_text_that_ends_inside_a_line_is_never_read_without_a_word)
{
    write_text("dump.txt",
               "goroutine 1 [running]:\nmain.f()\n\t/a.go:12 +0x1d\n\ngoroutine 2 [select]:\nmain.g()\n"
               "\t/a.go:34 +0x2e\ncreated by main.f in goroutine 1\n\t/a.go:11 +0x4f\n");
    write_text("folded.txt", "a;b 12\na;c 34\n");
    write_text("bpftrace.txt", "@[\n    f+1\n]: 12\n@[\n    g+1\n]: 34\n");
    write_text("dtrace.txt", "              a`f+0x1\n               12\n");
    write_text("bcc.txt", "Tracing 1 functions for \"f\"\n  f\n    12\n\n  g\n    34\n");
    assert_string_equal(
        output_of(
            "for file in dump folded bpftrace dtrace bcc; do for size in $(seq $(wc -c <$file.txt)); do "
            "head -c $size $file.txt >cut; [ -z \"$(tail -c 1 cut)\" ] || ! ptui --top cut >out 2>err || "
            "grep -q 'cut short' err || echo $file $size; done; done"),
        "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_semicolon_inside_a_name_parts_nothing),
        cmocka_unit_test(javas_suffixes_are_lines_and_classes),
        cmocka_unit_test(a_jit_compilers_symbols_are_taken_apart),
        cmocka_unit_test(joined_files_may_each_have_a_byte_order_mark),
        cmocka_unit_test(stackcount_has_a_count_below_each_stack),
        cmocka_unit_test(bccs_heading_says_what_is_counted),
        cmocka_unit_test(a_wakers_stack_is_never_joined_to_a_sleepers),
        cmocka_unit_test(memleak_shows_its_last_report),
        cmocka_unit_test(a_map_shows_which_of_its_keys_is_the_kernels_stack),
        cmocka_unit_test(dtrace_may_start_with_stacks_that_have_no_names),
        cmocka_unit_test(jeprofs_raw_form_brings_its_names),
        cmocka_unit_test(other_tools_texts_are_refused_by_name),
        cmocka_unit_test(a_dump_is_found_however_deep_in_a_log),
        cmocka_unit_test(lines_belong_to_the_process_of_their_prefix),
        cmocka_unit_test(the_dumps_of_a_restarted_program_are_not_added_up),
        cmocka_unit_test(a_text_that_ends_inside_a_line_is_never_read_without_a_word),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
