/* Many sources at once: lists, the label that tells them apart, and URLs that fail. */
#include <stdio.h>

#include "ptui/base/text.h"
#include "support/shell.h"
#include "support/sketch.h"

static int setup(void **state)
{
    if (scratch_setup(state))
        return -1;
    sketch_write("a.pb", "duration 30\nmain work = 10");
    sketch_write("b.pb", "duration 30\nmain work = 10\nmain spin = 70");
    return 0;
}

static const char *figure(const char *field, const char *arguments)
{
    return output_of("ptui --json --relative_percentages %s | jq -j .%s", arguments, field);
}

TEST(files_are_told_apart_by_the_shortest_name)
{
    const char *tags = output_of("ptui --tags ./a.pb $PWD/b.pb");
    assert_contains(tags, "source");
    assert_contains(tags, ": a.pb\n");
    assert_contains(tags, ": b.pb\n");
    tags = output_of("mkdir -p all/x all/y && cp a.pb all/x/p && cp b.pb all/y/p && ptui --tags all/*/p");
    assert_contains(tags, ": x/p\n");
    assert_contains(tags, ": y/p\n");
    assert_string_equal(figure("total", "--tagfocus=source=b.pb a.pb b.pb"), "80");
    assert_lacks(output_of("ptui --tags a.pb"), "source");
}

TEST(a_script_gets_equal_stacks_as_one_unless_it_asks)
{
    assert_string_equal(output_of("ptui --traces a.pb b.pb | grep -c work"), "1\n");
    assert_string_equal(output_of("ptui --traces --source_label a.pb b.pb | grep -c work"), "2\n");
    assert_lacks(output_of("ptui --tags --source_label=false a.pb b.pb"), "source");
}

TEST(a_label_called_source_is_kept)
{
    sketch_write("own.pb", "main work = 3 # source=kafka\nmain work = 4");
    assert_string_equal(figure("total", "--tagfocus=source=kafka a.pb own.pb"), "3");
    assert_string_equal(figure("total", "--tagfocus=source_2=own.pb a.pb own.pb"), "7");
}

TEST(lists_name_sources)
{
    write_text("list", "\xef\xbb\xbf# hosts\r\n\r\n  a.pb  # first\r\nb.pb");
    assert_string_equal(figure("total", "@list a.pb"), "100");
    assert_string_equal(figure("total", "@- <list"), "90");
    assert_string_equal(figure("total_before", "--base=@list a.pb"), "90");
    output_of("echo b.pb | iconv -t UTF-16 >wide && cp a.pb @list && echo '# none' >none");
    assert_string_equal(figure("total", "@wide"), "80");
    assert_string_equal(figure("total", "@list"), "10");
    assert_contains(shell("ptui @none").err, "@none: names no source");
    assert_contains(shell("ptui @a.pb").err, "is not a list");
    assert_contains(shell("ptui @absent").err, "@absent: ");
}

static void write_timed(const char *path, uint64_t start)
{
    enum { FIELD_TIME_NANOS = 9 };
    struct buffer bytes = {0};
    assert_true(read_whole("a.pb", &bytes));
    put_number(&bytes, FIELD_TIME_NANOS, start);
    write_bytes(path, bytes.bytes, bytes.length);
    buffer_free(&bytes);
}

TEST(time_that_overlaps_counts_once)
{
    write_timed("early", 100);
    write_timed("beside", 105);
    write_timed("late", 500);
    assert_string_equal(figure("duration_nanos", "beside late early"), "65");
    assert_string_equal(figure("duration_nanos", "a.pb b.pb"), "60");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_are_told_apart_by_the_shortest_name),
        cmocka_unit_test(a_script_gets_equal_stacks_as_one_unless_it_asks),
        cmocka_unit_test(a_label_called_source_is_kept),
        cmocka_unit_test(lists_name_sources),
        cmocka_unit_test(time_that_overlaps_counts_once),
    };
    return cmocka_run_group_tests(tests, setup, scratch_teardown);
}
