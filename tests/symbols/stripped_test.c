/* A stripped library, recorded by the real perf and gperftools. The unstripped copy says what is true. */
#include <unistd.h>

#include "support/perf.h"
#include "support/shell.h"

#define PROGRAMS "\"$PTUI_SOURCE\"/tests/programs/"
#define TOP "ptui --top --json --trim=false "

/* The library that runs is stripped; whole/ has it with its symbols, and other/ has another build. */
static void need_programs(void)
{
    static const char *const tools[] = {"gcc", "strip", "nm", "jq"};
    for (size_t i = 0; i < COUNT_OF(tools); i++)
        need_program(tools[i]);
    if (access("app", F_OK) == 0)
        return;
    output_of("mkdir whole other && build() { gcc -fno-toplevel-reorder -fno-omit-frame-pointer -shared "
              "-fPIC -Wl,--build-id \"$@\" " PROGRAMS
              "stripped_library.c; } && build -O0 -o whole/libwork.so && build -O1 -s -o other/libwork.so && "
              "strip -o libwork.so whole/libwork.so && "
              "gcc -O1 -fno-omit-frame-pointer -o app " PROGRAMS "stripped_main.c -L. -lwork");
}

static void need_recording(void)
{
    need_perf();
    need_programs();
    if (access("perf.data", F_OK) != 0)
        output_of("LD_LIBRARY_PATH=$PWD perf record -q -N -e cpu-clock:u -F 2000 -g -o perf.data ./app");
}

/* Returns the name that the function should go by, from the symbol table that was stripped. */
static const char *row_of(const char *function)
{
    return output_of("nm whole/libwork.so | awk '$3 == \"%s\" { sub(/^0+/, \"\", $1); "
                     "printf \"libwork.so+0x%%s\", $1 }'",
                     function);
}

static const char *figures_of(const char *arguments, const char *name)
{
    return output_of(TOP "%s | jq -e -c '.rows[] | select(.name == \"%s\") | [.flat, .cum]'", arguments,
                     name);
}

static void assert_split_as_named(const char *profile)
{
    output_of("ptui --proto --binary_path=whole --output=named.pb.gz %s", profile);
    assert_string_equal(figures_of(profile, row_of("heavy")), figures_of("named.pb.gz", "heavy"));
    assert_string_equal(figures_of(profile, row_of("light")), figures_of("named.pb.gz", "light"));
    assert_string_equal(figures_of(profile, "work"), figures_of("named.pb.gz", "work"));
}

TEST(perf_data_is_split_as_the_symbol_table_would)
{
    need_recording();
    assert_split_as_named("perf.data");
    assert_contains(output_of("ptui --notes --json perf.data | jq -r '.notes[].id'"), "unsymbolized");
}

TEST(a_legacy_profile_is_split_too)
{
    need_programs();
    if (shell("gcc -print-file-name=libprofiler.so | grep /").status)
        skip();
    output_of("LD_LIBRARY_PATH=$PWD LD_PRELOAD=$(gcc -print-file-name=libprofiler.so) CPUPROFILE=app.prof "
              "CPUPROFILE_FREQUENCY=1000 ./app");
    assert_split_as_named("app.prof");
}

TEST(a_saved_profile_stays_split_and_can_still_be_named)
{
    need_recording();
    output_of("ptui --proto --output=split.pb.gz perf.data && "
              "ptui --proto --symbolize=none --output=bare.pb.gz perf.data");
    assert_split_as_named("split.pb.gz");
    assert_split_as_named("bare.pb.gz");
    assert_string_equal(figures_of("--symbolize=none split.pb.gz", row_of("heavy")),
                        figures_of("perf.data", row_of("heavy")));
}

TEST(another_build_splits_nothing)
{
    need_recording();
    const char *rows = output_of("mv libwork.so kept.so && cp other/libwork.so . && " TOP
                                 "perf.data; mv kept.so libwork.so");
    assert_contains(rows, "[libwork.so]");
    assert_lacks(rows, "libwork.so+0x");
}

TEST(two_builds_are_compared_by_their_sums)
{
    need_recording();
    output_of("LD_LIBRARY_PATH=$PWD/other perf record -q -N -e cpu-clock:u -F 2000 -g -o other.data ./app");
    assert_contains(output_of(TOP "other.data"), "libwork.so+0x");
    assert_lacks(output_of(TOP "--diff_base=other.data perf.data"), "libwork.so+0x");
}

TEST(each_binary_has_the_samples_that_perf_gives_it)
{
    need_recording();
    assert_string_equal(output_of(TOP "--binaries --sample_index=samples perf.data | "
                                      "jq '.rows[] | select(.name == \"libwork.so\") | .flat'"),
                        output_of("perf script -i perf.data -G -F ip,dso | grep -c libwork.so"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(perf_data_is_split_as_the_symbol_table_would),
        cmocka_unit_test(a_legacy_profile_is_split_too),
        cmocka_unit_test(a_saved_profile_stays_split_and_can_still_be_named),
        cmocka_unit_test(another_build_splits_nothing),
        cmocka_unit_test(two_builds_are_compared_by_their_sums),
        cmocka_unit_test(each_binary_has_the_samples_that_perf_gives_it),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
