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

/* One sample of 7, whose leaf f has the caller g. Neither function has an id. */
static struct outcome read_without_ids(uint8_t first, uint8_t second, uint8_t first_location)
{
    const uint8_t other = (uint8_t)(first_location + 1);
    const uint8_t metric[] = {0x0a, 4, 0x08, 1, 0x10, 1},
                  sample[] = {0x12, 6, 0x08, first_location, 0x08, other, 0x10, 7},
                  leaf[] = {0x22, 6, 0x08, first_location, 0x22, 2, 0x08, first},
                  caller[] = {0x22, 6, 0x08, other, 0x22, 2, 0x08, second},
                  functions[] = {0x2a, 2, 0x10, 2, 0x2a, 2, 0x10, 3},
                  strings[] = {0x32, 0, 0x32, 1, 'n', 0x32, 1, 'f', 0x32, 1, 'g'};
    struct buffer file = {0};
    buffer_add_bytes(&file, metric, sizeof metric);
    buffer_add_bytes(&file, sample, sizeof sample);
    buffer_add_bytes(&file, leaf, sizeof leaf);
    buffer_add_bytes(&file, caller, sizeof caller);
    buffer_add_bytes(&file, functions, sizeof functions);
    buffer_add_bytes(&file, strings, sizeof strings);
    write_bytes("idless.pb", file.bytes, file.length);
    buffer_free(&file);
    return shell("ptui --folded idless.pb");
}

TEST(functions_without_ids_are_found_by_position)
{
    assert_string_equal(read_without_ids(1, 2, 1).out, "g;f 7\n");
    assert_string_equal(read_without_ids(2, 1, 1).out, "f;g 7\n");
    assert_string_equal(read_without_ids(0, 1, 1).out, "g;f 7\n");
    assert_string_equal(read_without_ids(8, 9, 8).out, "g;f 7\n");
    assert_contains(read_without_ids(1, 2, 1).err, "by their position");
    assert_int_equal(read_without_ids(1, 5, 1).status, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_examples_have_pprofs_figures),
        cmocka_unit_test(functions_without_ids_are_found_by_position),
        cmocka_unit_test(a_fresh_recording_shows_the_known_work_with_its_source),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
