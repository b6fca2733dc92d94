/* Functions that were renamed or inlined between the two sides of a comparison. */
#include "support/driver.h"
#include "support/sketch.h"

#define SAMPLED "types samples/count cpu/nanoseconds\n"
#define MAIN "main@a.c:3^1 "
#define REST MAIN "rest@a.c:91^90 = 500 500\n"

/* Returns "name kind twin" for each row that has one, by name. */
static const char *twins_of(const char *then, const char *now)
{
    need_program("jq");
    sketch_write("then.pb", then);
    sketch_write("now.pb", now);
    return output_of("ptui --top --json --diff_base=then.pb now.pb | "
                     "jq -j '[.rows[] | select(.twin) | \"\\(.name) \\(.twin.kind) \\(.twin.name)\"] | sort "
                     "| join(\", \")'");
}

TEST(a_rename_is_no_change)
{
    assert_string_equal(twins_of(SAMPLED REST MAIN "parse@a.c:12^10 = 300 300",
                                 SAMPLED REST MAIN "decode@a.c:12^10 = 310 310"),
                        "decode renamed parse, parse renamed decode");
    const char *notes = output_of("ptui --notes --diff_base=then.pb now.pb");
    assert_contains(
        notes,
        "parse was probably renamed to decode: they have the same callers, place in the file and cost.");
    assert_contains(notes, "from 300ns to 310ns, which may be chance");
    assert_string_equal(output_of("ptui --notes --json --diff_base=then.pb now.pb | jq .start"), "null\n");
    struct driver *driver = driver_open("--diff_base=then.pb now.pb", 100, 24);
    assert_contains(driver_type(driver, "/parse\n"), "parse was probably renamed to decode.");
    driver_close(driver);
}

TEST(a_renamed_function_that_grew_is_blamed_for_its_growth_alone)
{
    assert_contains(twins_of(SAMPLED REST MAIN "parse@a.c:12^10 = 300 300",
                             SAMPLED REST MAIN "decode@a.c:12^10 = 700 700"),
                    "parse renamed decode");
    assert_contains(output_of("ptui --notes --json --diff_base=then.pb now.pb | jq .verdict"),
                    "decode: grew by 400ns");
}

TEST(a_function_and_its_callee_may_both_be_renamed_without_any_lines)
{
    assert_string_equal(twins_of(SAMPLED "main rest = 500 500\nmain a b = 300 300\nmain a = 50 50",
                                 SAMPLED "main rest = 500 500\nmain x y = 290 290\nmain x = 55 55"),
                        "a renamed x, b renamed y, x renamed a, y renamed b");
}

TEST(a_caller_that_takes_over_the_cost_has_inlined_it)
{
    const char *apart =
        SAMPLED REST MAIN "loop@a.c:21^20 = 50 50\n" MAIN "loop@a.c:22^20 step@a.c:11^10 = 300 300";
    const char *joined = SAMPLED REST MAIN "loop@a.c:21^20 = 330 330";
    assert_string_equal(twins_of(apart, joined), "loop inlined step, step inlined loop");
    assert_string_equal(twins_of(joined, apart), "loop extracted step, step extracted loop");
    assert_string_equal(twins_of(SAMPLED "main loop wrap work = 300 300", SAMPLED "main loop work = 310 310"),
                        "loop inlined wrap, wrap inlined loop");
}

TEST(other_code_is_no_twin)
{
    const char *then = SAMPLED REST MAIN "parse@a.c:12^10 = 300 300";
    assert_string_equal(twins_of(then, SAMPLED REST), "");
    assert_string_equal(twins_of(then, SAMPLED REST MAIN "print@a.c:42^40 = 300 300"), "");
    assert_string_equal(twins_of(then, SAMPLED REST MAIN "rest@a.c:92^90 decode@a.c:12^10 = 300 300"), "");
    assert_string_equal(twins_of(then, SAMPLED REST MAIN "decode@a.c:12^10 = 20 20"), "");
    assert_string_equal(twins_of(SAMPLED "main a = 300 300", SAMPLED "main x = 300 300\nmain y = 300 300"),
                        "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rename_is_no_change),
        cmocka_unit_test(a_renamed_function_that_grew_is_blamed_for_its_growth_alone),
        cmocka_unit_test(a_function_and_its_callee_may_both_be_renamed_without_any_lines),
        cmocka_unit_test(a_caller_that_takes_over_the_cost_has_inlined_it),
        cmocka_unit_test(other_code_is_no_twin),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
