/* Go's goroutine dumps: written ones, and those of a real program. */
#include "support/shell.h"

#define RUNNER "goroutine 1 [running]:\nmain.main()\n\t/app/main.go:9 +0x1d\n\n"
#define WAITER(id)                                                         \
    "goroutine " id " [chan receive, 12 minutes, locked to thread]:\n"     \
    "main.(*Pool[...]).take(...)\n\t/app/pool.go:20\n"                     \
    "main.work({0x4b2a40?, 0xc000012345}, 0x3)\n\t/app/main.go:30 +0x25\n" \
    "created by main.main in goroutine 1\n\t/app/main.go:8 +0x4f\n\n"

static const char clean[] = RUNNER WAITER("7") WAITER("8");
static const char clean_stacks[] = "main.main /app/main.go:9 1\n"
                                   "main.work /app/main.go:30;main.(*Pool[...]).take /app/pool.go:20 2\n";

static const char *report(const char *text, const char *options)
{
    write_text("dump.txt", text);
    return output_of("ptui %s dump.txt 2>notes.txt", options);
}

static const char *notes(void)
{
    return output_of("cat notes.txt");
}

TEST(headings_become_labels_and_causes)
{
    assert_string_equal(report(clean, "--folded --lines"), clean_stacks);
    assert_string_equal(notes(), "");
    assert_string_equal(report(clean, "--folded '--tagfocus=state=chan receive' --tagroot=created_by"),
                        "main.main;main.work;main.(*Pool[...]).take 2\n");
    assert_contains(report(clean, "--folded --tagfocus=wait=10min:"), "take 2\n");
    assert_string_equal(report(clean, "--folded --tagfocus=wait=13min:"), "");
    assert_contains(report(clean, "--top"), "take (inline)");
    assert_contains(report(clean, "--notes"), "channel receive 2, running 1");
}

TEST(a_goroutines_own_labels_are_read_as_each_release_prints_them)
{
    static const char *const headings[] = {
        "gp=0xc0 m=nil [select labels:{\"e\": \"\", \"job\": \"] {a, \\\"caf\\u00e9\", \"v\": \"1.2\"}]:",
        "[select, 3 minutes] {e: , job: \"] {a, \\\"caf\\u00e9\", v: 1.2}:"};
    for (size_t i = 0; i < COUNT_OF(headings); i++) {
        struct buffer dump = {0};
        buffer_format(&dump, "goroutine 3 %s\nmain.f()\n\t/a.go:1 +0x1\n", headings[i]);
        assert_string_equal(report(dump.bytes, "--folded --tagroot=job,v,state"),
                            "] {a, \"café;1.2;select;main.f 1\n");
        buffer_free(&dump);
    }
}

TEST(a_prefix_on_each_line_changes_nothing)
{
    static const char *const edits[] = {"s/^/2025-03-01T10:00:00.123Z stderr F /",
                                        "s/^/web-1  | /",
                                        "s/^/app|/",
                                        "1s,^,2025/03/01 10:00:00 ,",
                                        "s/\\t/#011/; s/^/Mar  1 10:00:00 host app[42]: /",
                                        "s/\\t/        /; s/^/[pod a] /",
                                        "s/$/\\r/",
                                        "s/\\t//",
                                        "G"};
    write_text("clean.txt", clean);
    for (size_t i = 0; i < COUNT_OF(edits); i++)
        assert_string_equal(output_of("sed '%s' clean.txt | ptui --folded --lines - 2>&1", edits[i]),
                            clean_stacks);
}

TEST(several_dumps_are_not_added_up)
{
    static const char two[] =
        RUNNER WAITER("7") "goroutine 40 [running]:\nmain.dump()\n\t/app/main.go:50 +0x1\n\n" WAITER("7")
            WAITER("8");
    assert_string_equal(report(two, "--folded"), "main.dump 1\nmain.work;main.(*Pool[...]).take 2\n");
    assert_contains(notes(), "2 dumps, which are not added up");
    assert_string_equal(report(two, "--folded --sample_index=goroutine_dump1"),
                        "main.main 1\nmain.work;main.(*Pool[...]).take 1\n");
}

TEST(text_after_a_threads_own_stack_starts_no_second_dump)
{
    assert_string_equal(report("SIGQUIT: quit\n\ngoroutine 0 [idle]:\nruntime.futex()\n\t/go/sys.s:5 +0x1\n"
                               "runtime: g 0: unknown pc 0x7f\n\n" RUNNER,
                               "--folded"),
                        "main.main 1\nruntime.futex 1\n");
}

TEST(what_is_missing_or_skipped_is_said)
{
    assert_string_equal(
        report("goroutine 1 [running]:\nmain.f(0x1)\n\t/a.go:1 +0x1\n...additional frames elided...\n",
               "--folded"),
        "[truncated];main.f 1\n");
    assert_contains(notes(), "stacks that were cut");
    report(RUNNER "goroutine 2 [select]:\nmain.f(0x1)\n", "--folded");
    assert_contains(notes(), "goroutine at line 5, so it seems to be cut short");
    assert_string_equal(report(RUNNER "rax    0x0\nrip    0x46a3c1\n", "--folded"), "main.main 1\n");
    assert_contains(notes(), "2 lines of other text in or below the profile, from line 5");
}

TEST(a_leak_profile_is_called_so)
{
    assert_contains(
        report("goroutineleak profile: total 2\n2 @ 0x11\n#\t0x10\tmain.f+0x1\t/a.go:3\n", "--notes"),
        "leaked goroutines, 2 in all. Each waits");
    report("goroutineleak profile: total 0\n", "--top");
    assert_contains(notes(), "Go found no leaked goroutine");
}

TEST(real_dumps_have_the_goroutines_that_the_program_parked)
{
    static const char *const runs[] = {"./dumps debug2", "GOTRACEBACK=all ./dumps panic",
                                       "GOTRACEBACK=system ./dumps panic", "./dumps quit"};
    need_program("go");
    need_program("jq");
    output_of("cp \"$PTUI_SOURCE/tests/programs/dumps.go\" . && GOCACHE=\"$PWD/.cache\" go build dumps.go");
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        shell("GODEBUG=tracebacklabels=1 %s 2>real.txt", runs[i]);
        output_of("! grep -q 'a job' real.txt || ptui --folded --tagfocus='job=^a job$' real.txt | grep "
                  "'inlined.* 5$'");
        output_of("test \"$(ptui --json --top real.txt | jq -r '\"\\(.kind) \\(.total)\"')\" = \"goroutine "
                  "$(grep -c '^goroutine ' real.txt)\"");
        assert_string_equal(output_of("ptui --json --top real.txt | jq -j '[.rows[] | select(.name | "
                                      "test(\"^main.(inlined|sender|locker|deep)\"))] "
                                      "| sort_by(.name)[] | \"\\(.name)=\\(.cum) \"'"),
                            "main.deep=1 main.inlined=5 main.locker=2 main.sender[...]=3 ");
        const char *summary = output_of("ptui --notes real.txt");
        assert_contains(summary, "channel receive 5");
        assert_contains(summary, "channel send 3");
        assert_contains(summary, "truncated");
        assert_contains(output_of("ptui --list=main.locker real.txt"), "held.Lock()");
    }
    assert_contains(
        output_of("ptui --proto --output=out.pb.gz real.txt && go tool pprof -tags out.pb.gz 2>&1"),
        "chan send");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(headings_become_labels_and_causes),
        cmocka_unit_test(a_goroutines_own_labels_are_read_as_each_release_prints_them),
        cmocka_unit_test(a_leak_profile_is_called_so),
        cmocka_unit_test(a_prefix_on_each_line_changes_nothing),
        cmocka_unit_test(several_dumps_are_not_added_up),
        cmocka_unit_test(text_after_a_threads_own_stack_starts_no_second_dump),
        cmocka_unit_test(what_is_missing_or_skipped_is_said),
        cmocka_unit_test(real_dumps_have_the_goroutines_that_the_program_parked),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
