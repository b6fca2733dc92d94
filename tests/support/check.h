/* cmocka, and the assertions that the tests add to it. */
#ifndef PTUI_TESTS_SUPPORT_CHECK_H
#define PTUI_TESTS_SUPPORT_CHECK_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define TEST(name) static void name(__attribute__((unused)) void **state)

/* Unlike cmocka's own, the static analyzer can see that this ends the test. */
#define require(condition) \
    ((condition) ? (void)0 : fail_because(__FILE__, __LINE__, "not true", #condition, ""))

#define assert_contains(text, part) check_contains(__FILE__, __LINE__, text, part, true)
#define assert_lacks(text, part) check_contains(__FILE__, __LINE__, text, part, false)

_Noreturn void fail_because(const char *file, int line, const char *reason, const char *what,
                            const char *text);
void check_contains(const char *file, int line, const char *text, const char *part, bool expected);

/* A seeded generator. Returns a number below `limit`. */
uint32_t random_below(uint64_t *seed, uint32_t limit);

#endif
