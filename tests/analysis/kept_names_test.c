/* What ptui knows of a name beyond its text. */
#include "support/shell.h"

TEST(an_allocated_class_is_not_the_runtime)
{
    const char *notes = output_of("ptui --notes \"$PTUI_SOURCE\"/tests/inputs/text/allocated-classes.folded");
    assert_lacks(notes, "runtime-heavy");
    assert_contains(notes, "Buffer.grow");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_allocated_class_is_not_the_runtime),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
