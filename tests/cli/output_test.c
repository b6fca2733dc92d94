/* What writing a file does to one that is there. */
#include <unistd.h>

#include "support/driver.h"
#include "support/sketch.h"

TEST(an_input_is_never_the_output)
{
    static const char *const cases[] = {"--output=in.pb in.pb",
                                        "--raw --output=./in.pb other.pb in.pb",
                                        "--proto --output=list @list",
                                        "--output=soft in.pb",
                                        "--output=in.pb soft",
                                        "--output=hard in.pb",
                                        "--output=in.pb --base=in.pb other.pb",
                                        "--output=in.pb --diff_base=in.pb other.pb",
                                        "--output=in.pb - <in.pb",
                                        "--output=in.pb <in.pb",
                                        "--output=in.pb @list",
                                        "--output=list @list"};
    sketch_write("in.pb", "main = 1");
    output_of("cp in.pb other.pb; ln -s in.pb soft; ln in.pb hard; echo in.pb >list");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct outcome outcome = shell("ptui %s", cases[i]);
        assert_contains(outcome.err, "would replace an input");
        assert_int_equal(outcome.status, 2);
        output_of("cmp in.pb other.pb && cmp hard other.pb && grep -x in.pb list");
    }
    struct driver *driver = driver_open("--diff_base=soft other.pb", 80, 24);
    assert_contains(driver_type(driver, "win.pb\n"), "is one of the inputs");
    driver_close(driver);
    assert_contains(output_of("cmp in.pb other.pb && ptui --output=other.pb in.pb && cat other.pb"), "flat%");
}

TEST(a_profile_can_be_added_to_in_place)
{
    sketch_write("sum.pb", "main = 1");
    sketch_write("new.pb", "main = 2");
    assert_contains(output_of("ptui --proto --output=sum.pb sum.pb new.pb && ptui --folded sum.pb"),
                    "main 3");
}

TEST(links_are_followed_even_to_nothing)
{
    sketch_write("in.pb", "main = 1");
    assert_contains(output_of("mkdir far && ln -s new far/second && ln -s far/second first && "
                              "ptui --output=first in.pb && test -L first -a -L far/second && cat far/new"),
                    "flat%");
    assert_contains(shell("ln -s loop loop; ptui --output=loop in.pb").err, "loop: cannot be written");
    output_of("test -L loop");
}

TEST(the_owner_and_the_mode_stay)
{
    need_program("setpriv");
    if (geteuid() != 0 || shell("touch theirs && chown 4321:4322 theirs").status)
        skip();
    sketch_write("in.pb", "main = 1");
    const char *check = "--output=theirs in.pb && ptui in.pb | cmp - theirs && stat -c %u:%g:%a theirs";
    assert_string_equal(output_of("chmod 660 theirs; ptui %s", check), "4321:4322:660\n");
    /* As for anyone but root, who cannot give a file away. */
    assert_string_equal(output_of("seq 9999 >theirs; setpriv --bounding-set=-chown ptui %s", check),
                        "4321:4322:660\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_input_is_never_the_output),
        cmocka_unit_test(a_profile_can_be_added_to_in_place),
        cmocka_unit_test(links_are_followed_even_to_nothing),
        cmocka_unit_test(the_owner_and_the_mode_stay),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
