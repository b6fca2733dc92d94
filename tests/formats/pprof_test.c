/* Against the real Go: profiles that it records now, and the figures that its pprof gives. */
#include "support/oracle.h"

TEST(the_examples_have_pprofs_figures)
{
    static const char *const cases[] = {
        "examples/mutual/cpu.pb.gz",
        "examples/pipeline/cpu.pb.gz",
        "examples/deep/cpu.pb.gz",
        "examples/pool/block.pb.gz",
        "-lines examples/gc/cpu.pb.gz",
        "-addresses examples/inline/cpu.pb.gz",
        "-filefunctions examples/labels/cpu.pb.gz",
        "-sample_index=alloc_objects examples/leak/after.pb.gz",
        "examples/deepheap/heap.pb.gz",
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_top_matches_pprof(cases[i]);
}

TEST(a_fresh_recording_shows_the_known_work_with_its_source)
{
    need_program("go");
    output_of("cp \"$PTUI_SOURCE/tests/programs/record.go\" . && GOCACHE=\"$PWD/.cache\" go build -trimpath "
              "record.go && ./record");
    assert_contains(output_of("ptui -nodecount=1 cpu.pb.gz"), "main.fib");
    assert_contains(output_of("ptui -list=main.fib cpu.pb.gz"), "return fib(n-1) + fib(n-2)");
    const char *listing = output_of("ptui -list='main.keep$' heap.pb.gz");
    assert_contains(listing, "8MB        8MB     23:");
    assert_lacks(listing, "Warning");
    listing = output_of("ptui -list='^runtime.main$' cpu.pb.gz");
    assert_contains(listing, ":\tfn()");
    assert_lacks(listing, "Not the version");
    assert_top_matches_pprof("cpu.pb.gz");
    assert_top_matches_pprof("-lines heap.pb.gz");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_examples_have_pprofs_figures),
        cmocka_unit_test(a_fresh_recording_shows_the_known_work_with_its_source),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
