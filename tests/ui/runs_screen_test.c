/* What the screen says of repeated runs. */
#include <stdio.h>

#include "support/driver.h"
#include "support/sketch.h"

/* `steady` grows by 30%. `moody` grows by 60%, but varies by nearly as much. */
static struct driver *open_runs(const char *arguments)
{
    static const int moody[] = {600, 1400, 1000};
    for (size_t i = 0; i < 2 * COUNT_OF(moody); i++) {
        const bool is_new = i >= COUNT_OF(moody);
        const size_t run = i % COUNT_OF(moody);
        const int steady = is_new ? 13000 : 10000, varying = moody[run] + (is_new ? 600 : 0);
        char path[16], sketch[256];
        snprintf(path, sizeof path, "%s%zu", is_new ? "new" : "old", run);
        snprintf(sketch, sizeof sketch,
                 "types samples/count cpu/milliseconds\nmain steady = %d %d # tenant=a\nmain moody = %d %d # "
                 "tenant=b",
                 steady, steady, varying, varying);
        sketch_write(path, sketch);
    }
    return driver_open(arguments, 120, 24);
}

TEST(the_selected_change_has_its_interval_or_the_runs_that_would_settle_it)
{
    struct driver *driver =
        open_runs("--runs --diff_base=old0 --diff_base=old1 --diff_base=old2 new0 new1 new2");
    assert_contains(driver_type(driver, "g"), "(flat): significant, +");
    const char *screen = driver_type(driver, "G");
    assert_contains(screen, "(flat): may be chance (~), -");
    assert_contains(screen, "more runs a side");
    assert_contains(driver_type(driver, "4"),
                    "On this path, moody rose from 3.00s to 4.80s in its own code (flat): may be");
    screen = driver_type(driver, "5");
    assert_contains(screen, " +9.00s");
    assert_contains(screen, "~+1.80s");
    driver_close(driver);
}

TEST(without_a_base_a_row_has_its_spread)
{
    struct driver *driver = open_runs("--runs old0 old1 old2");
    assert_contains(driver_type(driver, "gj"), "Runs vary by ±40.0%");
    driver_close(driver);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_selected_change_has_its_interval_or_the_runs_that_would_settle_it),
        cmocka_unit_test(without_a_base_a_row_has_its_spread),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
