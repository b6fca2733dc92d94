/* The reports that other programs read. */
#include "support/oracle.h"
#include "support/sketch.h"

#define LABELS "examples/labels/cpu.pb.gz"

TEST(pprof_reads_what_is_written_as_it_reads_the_original)
{
    need_program("go");
    static const char *const cases[] = {LABELS, "examples/leak/after.pb.gz",
                                        "-hide=mix examples/inline/cpu.pb.gz",
                                        ("-tagroot=tenant -tagignore=globex -taghide=handler " LABELS),
                                        "-diff_base=examples/regress/old.pb.gz examples/regress/new.pb.gz"};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        output_of("ptui -proto -output=out.pb.gz %s && view() { for report in '-top -addresses -trim=false "
                  "-unit=ns' -tags; do "
                  "go tool pprof -symbolize=none -relative_percentages $report \"$@\" | grep -E "
                  "'%%|^File|^Build' | grep -v ^Duration; done; "
                  "go tool pprof -symbolize=none -raw \"$@\" | sed '1,/^Mappings/d' | head -n 1; }; "
                  "view %s >before; view out.pb.gz >after; test \"$(wc -l <before)\" -gt 5 && diff before "
                  "after >&2",
                  cases[i], cases[i]);
}

TEST(a_written_comparison_reads_back_as_one)
{
    char *direct = memory_copy_text(output_of(
        "ptui -diff_base=examples/regress/old.pb.gz examples/regress/new.pb.gz | sed '1,/^Base/d'"));
    assert_string_equal(output_of("ptui -proto -diff_base=examples/regress/old.pb.gz "
                                  "examples/regress/new.pb.gz | ptui - | sed '1,/^Base/d'"),
                        direct);
    free(direct);
}

TEST(go_build_accepts_a_merged_profile)
{
    need_program("go");
    if (shell("go tool -n preprofile").status != 0)
        skip(); /* as in Debian 12, whose Go has no -pgo */
    output_of("ptui -proto examples/regress/*.pb.gz >merged.pgo && "
              "go tool preprofile -i merged.pgo | grep -q main.validate && "
              "cp examples/regress/main.go regress.go && go build -pgo=merged.pgo -o built regress.go && "
              "go version -m built | grep -q merged.pgo");
}

TEST(output_is_written_whole_or_not_at_all)
{
    write_text("kept", "precious");
    assert_int_equal(shell("ptui -list=nothing -output=kept " LABELS).status, 1);
    const struct outcome outcome = shell("trap '' XFSZ; ulimit -f 1; ptui -traces -output=kept " LABELS);
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "kept: cannot be written");
    assert_string_equal(output_of("cat kept; ls -A | grep ptui || true"), "precious");
    assert_string_equal(output_of("chmod 600 kept; ln -s kept link; ptui -output link " LABELS
                                  "; head -n 1 kept; stat -c %%a kept"),
                        "File: labels\n600\n");
    assert_contains(shell("ptui -output=no/such " LABELS).err, "no/such: cannot be written");
}

TEST(traces_raw_and_comments_have_pprofs_form)
{
    sketch_write("in.pb", "main@a.c:9 +hash@a.c^1:2 = 50 # size:2048:bytes tenant=acme tenant=beta");
    assert_contains(output_of("ptui -traces in.pb"),
                    "------\n    tenant:  acme beta\n      size:  2kB\n      50ns   hash (inline)\n          "
                    "   main\n-----------+");
    assert_contains(output_of("ptui -traces -json in.pb"),
                    "{\"value\":50,\"stack\":[\"hash\",\"main\"],\"labels\":{\"tenant\":[\"acme\",\"beta\"],"
                    "\"size\":[2048]}}");
    assert_contains(output_of("ptui -raw in.pb"),
                    "Samples:\ncpu/nanoseconds\n         50: 1 \n                tenant:[acme beta]\n        "
                    "        size:[2048 bytes]\n"
                    "Locations\n     1: 0x1010 M=1 hash a.c:2:0 s=1\n             main a.c:9:0 s=0\n"
                    "Mappings\n1: 0x1000/0x10000000/0x0 /bin/app  \n");
    assert_string_equal(
        output_of("ptui -proto -add_comment=one -add_comment='#two' in.pb | ptui -comments -"),
        "one\n#two\n");
}

TEST(a_key_with_texts_and_numbers_is_one_member_of_a_trace)
{
    sketch_write("in.pb", "main = 1 # d:4 b:2 c=x b=y a:1 b:3");
    assert_contains(output_of("ptui -traces -json in.pb"),
                    "\"labels\":{\"b\":[\"y\",2,3],\"c\":[\"x\"],\"a\":[1],\"d\":[4]}}");
}

TEST(a_trace_can_have_many_labels)
{
    struct buffer sketch = {0};
    buffer_add(&sketch, "main = 1 #");
    for (int i = 0; i < 100000; i++)
        buffer_format(&sketch, " key%d=x", i);
    sketch_write("in.pb", sketch.bytes);
    buffer_free(&sketch);
    assert_string_equal(output_of("ptui -traces -json in.pb | grep -o '\"key[0-9]*\":' | wc -l"), "100000\n");
}

TEST(what_graphviz_complains_of_is_in_the_message)
{
    write_text("broken/dot", "#!/bin/sh\necho half; echo 'no such format' >&2; echo more >&2; exit 1\n");
    const struct outcome outcome = shell("chmod +x broken/dot && PATH=broken \"$PTUI\" -svg " LABELS);
    assert_int_equal(outcome.status, 1);
    assert_string_equal(outcome.out, "");
    assert_contains(outcome.err, "as svg (dot: no such format): try");
    assert_lacks(outcome.err, "more");
}

TEST(tree_bridges_what_it_trims)
{
    sketch_write("in.pb", "main a leaf = 50\nmain b leaf = 40\nmain = 1");
    assert_contains(output_of("ptui -tree -nodecount=2 in.pb"),
                    "90ns   100% |   main\n      90ns 98.90% 98.90%");
}

TEST(callgrind_has_each_cost_and_call)
{
    sketch_write("in.pb", "main@a.c:9 (f)@b.c:2 = 50\nmain@a.c:9 = 1");
    assert_string_equal(
        output_of("ptui -callgrind in.pb"),
        "positions: instr line\nevents: cpu(nanoseconds)\n\nfl=(1) b.c\nfn=(1) (f)\n0x1020 2 50\n"
        "\nfl=(2) a.c\nfn=(2) main\n0x1010 9 1\ncfl=(1)\ncfn=(1)\ncalls=1 0x1020 2\n0x1010 9 50\n");
}

TEST(graphviz_draws_the_graph_with_its_recursion)
{
    assert_contains(shell("PATH=/nowhere \"$PTUI\" -svg " LABELS).err, "install the package graphviz");
    need_program("dot");
    const char *image = output_of("ptui -svg examples/mutual/cpu.pb.gz");
    assert_contains(image, "main.fib</text>");
    assert_contains(image, "(recursive)</text>");
    sketch_write("in.pb", "a\"];x<b>&lt;\\ c\x1b\xff = 1");
    assert_contains(output_of("ptui -svg in.pb"), ">a&quot;];x&lt;b&gt;&amp;lt;\\</text>");
    assert_string_equal(output_of("ptui -png in.pb | head -c 4 | tail -c 3; ptui -pdf in.pb | head -c 4"),
                        "PNG%PDF");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pprof_reads_what_is_written_as_it_reads_the_original),
        cmocka_unit_test(a_written_comparison_reads_back_as_one),
        cmocka_unit_test(go_build_accepts_a_merged_profile),
        cmocka_unit_test(output_is_written_whole_or_not_at_all),
        cmocka_unit_test(traces_raw_and_comments_have_pprofs_form),
        cmocka_unit_test(a_key_with_texts_and_numbers_is_one_member_of_a_trace),
        cmocka_unit_test(a_trace_can_have_many_labels),
        cmocka_unit_test(what_graphviz_complains_of_is_in_the_message),
        cmocka_unit_test(tree_bridges_what_it_trims),
        cmocka_unit_test(callgrind_has_each_cost_and_call),
        cmocka_unit_test(graphviz_draws_the_graph_with_its_recursion),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
