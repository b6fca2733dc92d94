/* What ptui knows of a name beyond its text. */
#include "support/shell.h"

TEST(namesakes_stay_apart_in_a_saved_profile)
{
    write_text("two.folded", "main (app.py:1);load (reader.py:4) 3\nmain (app.py:1);load (cache.py:9) 2\n");
    output_of("ptui --proto --output=once.pb.gz two.folded && ptui --proto --output=twice.pb.gz once.pb.gz");
    const char *top = output_of("ptui --top twice.pb.gz");
    assert_contains(top, "load (reader.py)");
    assert_contains(top, "load (cache.py)");
    assert_string_equal(output_of("ptui --comments twice.pb.gz | grep -c 'one name'"), "1\n");
}

TEST(an_allocated_class_is_not_the_runtime)
{
    const char *notes = output_of("ptui --notes \"$PTUI_SOURCE\"/tests/inputs/text/allocated-classes.folded");
    assert_lacks(notes, "runtime-heavy");
    assert_contains(notes, "Buffer.grow");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(namesakes_stay_apart_in_a_saved_profile),
        cmocka_unit_test(an_allocated_class_is_not_the_runtime),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
