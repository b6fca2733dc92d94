#include "support/oracle.h"
#include "support/sketch.h"

#define LABELS "examples/labels/cpu.pb.gz"

static const char *folded(const char *options)
{
    return output_of("ptui --folded %s in.pb", options);
}

TEST(filters_give_pprofs_figures)
{
    static const char *const cases[] = {
        "-focus=chanrecv -ignore=lock2 examples/pipeline/cpu.pb.gz",
        "-hide=runtime examples/pipeline/cpu.pb.gz",
        "-show='^main' examples/gc/cpu.pb.gz",
        "-show_from=mallocgc$ examples/gc/cpu.pb.gz",
        "-prune_from=mallocgc$ examples/gc/cpu.pb.gz",
        "-noinlines -lines examples/inline/cpu.pb.gz",
        "-hide=mix -noinlines examples/inline/cpu.pb.gz",
        "-tagfocus=tenant=acme,globex -tagignore=handler:search examples/labels/cpu.pb.gz",
        "-tagroot=tenant,handler -tagleaf=handler -focus=acme examples/labels/cpu.pb.gz",
        "-tagfocus=bytes=4kb:64kb -alloc_space examples/leak/after.pb.gz",
        "-mean_delay examples/pool/block.pb.gz",
        "-divide_by=7 -total_delay examples/pool/mutex.pb.gz",
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_top_matches_pprof(cases[i]);
}

TEST(stacks_are_cut_once_and_keep_their_value)
{
    sketch_write("in.pb", "A B C B D = 1\nA pkg.(*T).M E = 2");
    assert_string_equal(folded("-show_from=B"), "B;C;B;D 1\n");
    assert_string_equal(folded("-prune_from=B"), "A;B;C;B 1\nA;pkg.(*T).M;E 2\n");
    assert_contains(folded("-prune_from='\\)\\.M$'"), "A;pkg.(*T).M 2\n");
    assert_string_equal(folded("-show=^D"), "D 1\n[hidden] 2\n");
    sketch_write("in.pb", "A +B C +B +D = 1");
    assert_string_equal(folded("-show_from=B"), "B;C;B;D 1\n");
}

TEST(percentages_are_of_the_whole_unless_asked)
{
    sketch_write("in.pb", "types n/count\nmain a = 1\nmain b = 3");
    assert_contains(output_of("ptui -focus=^a in.pb"),
                    "Active filters:\n   focus=^a\nShowing nodes accounting for 1, 25.00% of 4 total");
    assert_contains(output_of("ptui -focus=^a -relative_percentages in.pb"), "for 1, 100% of 1 total");
    assert_contains(output_of("ptui -unit=ms examples/mutual/cpu.pb.gz"), "    1120ms 38.36%");
    assert_contains(output_of("ptui -unit=MB examples/mutual/cpu.pb.gz"), "     1.12s 38.36%");
}

TEST(labels_match_as_text_or_as_numbers_in_their_own_units)
{
    sketch_write("in.pb", "a = 1 # status=200 wait:5:seconds\nb = 2 # status=503 wait:5:milliseconds\n"
                          "c = 4 # status:200 bytes:1024\nd = 8 # status=5xx");
    assert_string_equal(folded("-tagfocus=status=200"), "a 1\nc 4\n");
    assert_string_equal(folded("-tagfocus=status=500:599"), "b 2\n");
    assert_string_equal(folded("-tagfocus=status=5xx"), "d 8\n");
    assert_string_equal(folded("-tagfocus=wait=1s:"), "a 1\n");
    assert_string_equal(folded("-tagfocus=:10ms"), "b 2\n");
    assert_string_equal(folded("-tagfocus=bytes=1024"), "c 4\n");
    assert_string_equal(folded("-tagfocus=1kb"), "c 4\n");
    assert_contains(shell("ptui -tagfocus=99999999999999999999 in.pb").err, "too large");
    assert_lacks(output_of("ptui -tags -taghide=status in.pb"), "status");
    assert_lacks(output_of("ptui -traces -tagshow=status in.pb | grep -v tagshow"), "wait");
}

TEST(surprising_matches_are_told)
{
    sketch_write("in.pb", "main@main.c work@lib.c = 1");
    assert_contains(shell("ptui -focus=nothing in.pb").err, "focus=nothing matches nothing");
    assert_contains(shell("ptui -focus=app in.pb").err, "by their path, /bin/app");
    assert_string_equal(shell("ptui -focus=main in.pb").err, "");
    assert_contains(shell("ptui -tagroot=tenant in.pb").err, "no sample has the label tenant");
    assert_contains(shell("ptui -tagfocus=tenant=acme " LABELS).err, "matches 2 values");
    assert_lacks(shell("ptui -tagfocus=tenant=globex " LABELS).err, "matches");
}

TEST(bad_requests_are_usage_errors)
{
    sketch_write("in.pb", "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaab = 1");
    static const char *const cases[][2] = {{"-hide='a[b'", "hide: bad pattern: a[b <-- "},
                                           {"-focus='^(a+)+$'", "takes too long"},
                                           {"-divide_by=0", "cannot be 0"},
                                           {"-normalize", "--diff_base"},
                                           {"-http=:8080", "no web interface"},
                                           {"-web", "--svg"},
                                           {"-base=in.pb -diff_base=in.pb", "not both"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct outcome outcome = shell("ptui %s in.pb", cases[i][0]);
        assert_int_equal(outcome.status, 2);
        assert_contains(outcome.err, cases[i][1]);
    }
}

TEST(a_keys_values_and_the_unlabelled_add_up_to_the_total)
{
    need_program("jq");
    assert_string_equal(output_of("ptui --tags --json " LABELS
                                  " | jq -c '.total as $t | .labels[] | select(.key == \"tenant\") |"
                                  "[(.values[] | .value, .total / 1e7), .unlabelled / 1e7, $t / 1e7]'"),
                        "[\"acme\",144,\"acme-eu\",68,\"globex\",52,79,343]\n");
    assert_contains(output_of("ptui --tags " LABELS), "1.44s (41.98%): acme\n");
}

TEST(many_numbers_fall_into_ranges)
{
    struct buffer sketch = {0};
    for (int size = 100; size <= 1200; size += 100)
        buffer_format(&sketch, "main = 1 # bytes:%d\n", size);
    sketch_write("in.pb", sketch.bytes);
    buffer_free(&sketch);
    const char *text = output_of("ptui --tags in.pb");
    assert_contains(text, "1ns ( 8.33%): 300B\n");
    assert_contains(text, "5ns (41.67%): over 512B, up to 1kB\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(filters_give_pprofs_figures),
        cmocka_unit_test(stacks_are_cut_once_and_keep_their_value),
        cmocka_unit_test(percentages_are_of_the_whole_unless_asked),
        cmocka_unit_test(labels_match_as_text_or_as_numbers_in_their_own_units),
        cmocka_unit_test(surprising_matches_are_told),
        cmocka_unit_test(bad_requests_are_usage_errors),
        cmocka_unit_test(a_keys_values_and_the_unlabelled_add_up_to_the_total),
        cmocka_unit_test(many_numbers_fall_into_ranges),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
