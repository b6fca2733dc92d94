/* A row for each binary, from perf script's text, in which every frame names its own. */
#include "support/driver.h"

#define SAMPLE "app 1 1.000000: 1 cycles:\n"
#define MAIN "\t1000 main+0x1 (/srv/app)\n\n"

static void write_profiles(void)
{
    write_text("now.txt",
               SAMPLE "\t2000 copy+0x1 (/opt/a/libz.so)\n" MAIN SAMPLE
                      "\t2000 copy+0x1 (/opt/a/libz.so)\n" MAIN SAMPLE
                      "\t3000 copy+0x1 (/opt/b/libz.so)\n" MAIN SAMPLE
                      "\tffffffff81000000 clear+0x1 ([kernel.kallsyms])\n" MAIN SAMPLE
                      "\t4000 hot+0x1 (/tmp/perf-1.map)\n" MAIN SAMPLE "\t5000 [unknown] ([unknown])\n" MAIN);
    write_text("then.txt", SAMPLE "\t1000 main+0x1 (/old/app)\n\n");
}

static const char *rows(const char *arguments)
{
    need_program("jq");
    write_profiles();
    return output_of("ptui --top --json --binaries --trim=false --sample_index=samples %s | "
                     "jq -r '.rows[] | \"\\(.name) \\(.flat) \\(.cum)\"' | LC_ALL=C sort",
                     arguments);
}

TEST(every_frame_has_a_row_and_namesakes_are_told_apart)
{
    assert_string_equal(rows("now.txt"), "[JIT code] 1 1\n[kernel] 1 1\n[unknown binary] 1 1\n"
                                         "a/libz.so 2 2\napp 0 6\nb/libz.so 1 1\n");
}

TEST(a_program_is_compared_with_itself_wherever_it_was_installed)
{
    assert_contains(rows("--diff_base=then.txt now.txt"), "\napp -1 5\n");
}

TEST(a_filter_takes_one_binary_though_its_function_is_in_another)
{
    write_profiles();
    struct driver *driver = driver_open("--binaries now.txt", 80, 24);
    driver_type(driver, "/a/libz\n");
    assert_contains(driver_cursor_row(driver), "a/libz.so");
    const char *screen = driver_type(driver, "i");
    assert_contains(screen, "b/libz.so");
    assert_contains(screen, "[kernel]");
    assert_contains(driver_type(driver, ":functions\n"), "copy");
    assert_lacks(driver_type(driver, "U:binaries\n/a/libz\nf"), "b/libz.so");
    driver_close(driver);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_frame_has_a_row_and_namesakes_are_told_apart),
        cmocka_unit_test(a_program_is_compared_with_itself_wherever_it_was_installed),
        cmocka_unit_test(a_filter_takes_one_binary_though_its_function_is_in_another),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
