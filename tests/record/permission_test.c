/* What is said of refusals that a test cannot bring about without changing the machine. */
#include <errno.h>

#include "record/sampler/permission.h"
#include "support/check.h"

static const char *explanation(struct permissions permissions, int cause)
{
    static struct error error;
    permissions_explain(permissions, cause, 0, &error);
    return error.message;
}

TEST(debians_level_is_named_with_the_setting_that_permits)
{
    assert_contains(explanation((struct permissions){.paranoid = 3}, EACCES), "perf_event_paranoid is 3");
    assert_contains(explanation((struct permissions){.paranoid = 4, .is_filtered = true}, EACCES),
                    "sudo sysctl kernel.perf_event_paranoid=1");
}

TEST(a_filter_is_blamed_only_for_what_a_filter_says)
{
    const struct permissions contained = {.paranoid = 4, .is_filtered = true};
    assert_contains(explanation(contained, EPERM), "seccomp");
    assert_contains(explanation(contained, ENOSYS), "seccomp");
    assert_contains(explanation(contained, EMFILE), "ulimit -n");
    assert_contains(explanation((struct permissions){0}, ENOSYS), "CONFIG_PERF_EVENTS");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(debians_level_is_named_with_the_setting_that_permits),
        cmocka_unit_test(a_filter_is_blamed_only_for_what_a_filter_says),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
