/* Names for code that is in no binary: the kernel's and a JIT compiler's. */
#include "ptui/profile/builder.h"
#include "ptui/symbols/symbolize.h"
#include "support/shell.h"

#define KERNEL_ID "00112233445566778899aabbccddeeff00112233"
#define MOVED UINT64_C(0xffffffff9a000000)
#define MODULE UINT64_C(0xffffffffc0100000)

static const char kallsyms[] = "ffffffff81000000 T _text\n"
                               "ffffffff81000010 t alias\n"
                               "ffffffff81000010 T first\n"
                               "ffffffff81000010 T __sched_text_start\n"
                               "ffffffff81000100 T second\n"
                               "ffffffff81000200 T _etext\n"
                               "ffffffff81000300 D data\n"
                               "ffffffffc0100040 t walk\t[my_fs]\n"
                               "ffffffffc0100000 t mount\t[my_fs]\n";

struct code {
    const char *file;
    uint64_t start, address;
};

/* The recording's kernel has `kernel_id`, and was loaded at MOVED. "" stands for no name. */
static void assert_named(const char *kernel_id, struct code code, const char *expected)
{
    struct profile *profile = profile_create("perf.data");
    profile_add_mapping(profile, (struct mapping){MOVED, MOVED + 0x200, MOVED,
                                                  profile_intern(profile, "[kernel.kallsyms]_text"),
                                                  profile_intern(profile, kernel_id)});
    if (code.file)
        profile_add_mapping(profile, (struct mapping){code.start, code.start + 0x1000, 0,
                                                      profile_intern(profile, code.file)});
    struct builder builder = {profile};
    builder_address(&builder, code.file != NULL, code.address, PROVISIONAL_NONE);
    builder_free(&builder);
    struct binaries *binaries =
        binaries_create(&(struct symbolize_options){.binary_path = "kept", .beside = "run/perf.data"});
    symbolize_profile(profile, binaries, NULL);
    const uint32_t function = profile->frames.items[0].function;
    assert_string_equal(
        function == NONE ? "" : profile_text(profile, profile->functions.items[function].name), expected);
    binaries_free(binaries);
    profile_free(profile);
}

TEST(kallsyms_follows_the_kernel_to_where_it_was_loaded)
{
    write_text("kept/" KERNEL_ID "/kallsyms", kallsyms);
    assert_named(KERNEL_ID, (struct code){.address = MOVED + 0xff}, "first");
    assert_named(KERNEL_ID, (struct code){.address = MOVED + 0x100}, "second");
    assert_named(KERNEL_ID, (struct code){.address = MOVED + 8}, "");
    assert_named(KERNEL_ID, (struct code){.address = MOVED + 0x210}, "");
}

TEST(another_kernel_lends_no_names)
{
    write_text("kept/" KERNEL_ID "/kallsyms", kallsyms);
    assert_named("ff112233445566778899aabbccddeeff00112233", (struct code){.address = MOVED + 0x100}, "");
    assert_named("", (struct code){.address = MOVED + 0x100}, "");
}

TEST(a_module_is_named_only_where_it_was_listed)
{
    write_text("kept/" KERNEL_ID "/kallsyms", kallsyms);
    assert_named(KERNEL_ID, (struct code){"/lib/modules/6.1/my-fs.ko.xz", MODULE, MODULE + 0x50}, "walk");
    assert_named(KERNEL_ID, (struct code){"[my_fs]", MODULE, MODULE + 4}, "mount");
    assert_named(KERNEL_ID, (struct code){"[my_fs]", MODULE + 0x40, MODULE + 0x50}, "");
    assert_named(KERNEL_ID, (struct code){"[other]", MODULE, MODULE + 4}, "");
}

TEST(the_latest_entry_of_a_jit_map_names_exactly_its_extent)
{
    static const char map[] = "/tmp/perf-99999999.map";
    write_text("run/perf-99999999.map", "7000 100 JS:~old a.js:1\r\nnot a line\n0x7080 0x10 JS:*new a.js:1");
    assert_named("", (struct code){map, 0x7000, 0x7000}, "old");
    assert_named("", (struct code){map, 0x7000, 0x708f}, "new");
    assert_named("", (struct code){map, 0x7000, 0x7100}, "");
    output_of("mkfifo run/perf-99999998.map");
    assert_named("", (struct code){"/tmp/perf-99999998.map", 0x7000, 0x7000}, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kallsyms_follows_the_kernel_to_where_it_was_loaded),
        cmocka_unit_test(another_kernel_lends_no_names),
        cmocka_unit_test(a_module_is_named_only_where_it_was_listed),
        cmocka_unit_test(the_latest_entry_of_a_jit_map_names_exactly_its_extent),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
