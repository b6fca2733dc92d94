/* Pairing the lines of two texts. */
#include "ptui/source/diff.h"

#include "support/check.h"

static struct source_diff diff_of(const char *then, const char *now)
{
    struct source_file *files[2];
    for (size_t i = 0; i < 2; i++) {
        struct buffer bytes = {0};
        struct error error;
        buffer_add(&bytes, i ? now : then);
        files[i] = source_from_bytes("a.c", &bytes, &error);
        require(files[i]);
    }
    const struct source_diff diff = source_diff_compute(files[0], files[1]);
    source_free(files[0]);
    source_free(files[1]);
    return diff;
}

/* `expected` has, for each new line, its old number with ! if it changed, or + if it has none. */
static void assert_pairs(const char *then, const char *now, const char *expected)
{
    struct source_diff diff = diff_of(then, now);
    struct buffer found = {0};
    for (int32_t line = 1; source_has_line(diff.subject, line); line++) {
        const enum line_change change = source_diff_change(&diff, line);
        buffer_join(&found, " ", change == LINE_ADDED ? "+" : "");
        if (change != LINE_ADDED)
            buffer_format(&found, "%d%s", diff.base_line_of[line], change == LINE_CHANGED ? "!" : "");
    }
    assert_string_equal(buffer_text(&found), expected);
    buffer_free(&found);
    source_diff_free(&diff);
}

TEST(white_space_and_line_ends_make_no_change)
{
    assert_pairs("\xef\xbb\xbf"
                 "a = f(x);\r\n\tb = g(y); \r\n}",
                 "if (c) {\n    a=f(x);\n    b = g(y);\n}\n", "+ 1 2 3");
    assert_pairs("", "a\n", "+");
    assert_pairs("a\n", "", "");
}

TEST(an_edited_line_is_paired_with_the_one_that_is_most_like_it)
{
    assert_pairs(
        "checked = stir(decoded, 400);\nscored = stir(checked, 1000);\n",
        "if (decoded == limit)\ncontinue;\nchecked = stir(decoded, 1200);\nscored = stir(checked, 900);\n",
        "+ + 1! 2!");
    assert_pairs("total += weigh(item);\n", "// total += weigh(item);\nputs(name);\n", "+ +");
}

TEST(a_function_that_moved_within_its_file_keeps_its_lines)
{
    assert_pairs(
        "int first(void)\n{\nx++;\nreturn one(x);\n}\nint second(void)\n{\nx++;\nreturn two(x);\n}\n",
        "int second(void)\n{\nx++;\nreturn two(x);\n}\nint first(void)\n{\nx++;\nreturn one(x, y);\n}\n",
        "6 7 8 9 10 1 2 3 4! 5");
}

/* With few kinds of line none is unique, and the gaps are longer than is aligned at once. */
TEST(random_edits_leave_nearly_every_surviving_line_paired)
{
    enum { LINES = 1500, EDIT_IN = 40 };
    static const char *const words[] = {"alpha();",    "x = y + 1;", "return z;",
                                        "while (k--)", "free(p);",   "goto out;"};
    for (uint64_t round = 1; round <= 12; round++) {
        uint64_t seed = round;
        struct buffer then = {0}, now = {0};
        int survivors = 0, paired = 0;
        for (int line = 0; line < LINES; line++) {
            const char *word = words[random_below(&seed, COUNT_OF(words))];
            const uint32_t edit = random_below(&seed, EDIT_IN);
            const int mark = round % 2 ? 0 : line;
            buffer_format(&then, "%s%.0d\n", word, mark);
            buffer_add(&now, edit == 0 ? "QQQQ\n" : "");
            if (edit != 1)
                buffer_format(&now, "%s%.0d\n", word, mark);
            survivors += edit != 1;
        }
        struct source_diff diff = diff_of(then.bytes, now.bytes);
        for (int32_t line = 1; source_has_line(diff.subject, line); line++) {
            if (!diff.base_line_of[line])
                continue;
            assert_int_equal(diff.line_of[diff.base_line_of[line]], line);
            assert_string_equal(source_line(diff.subject, line),
                                source_line(diff.base, diff.base_line_of[line]));
            paired++;
        }
        assert_in_range(paired, survivors - survivors / 100, survivors);
        source_diff_free(&diff);
        buffer_free(&now);
        buffer_free(&then);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(white_space_and_line_ends_make_no_change),
        cmocka_unit_test(an_edited_line_is_paired_with_the_one_that_is_most_like_it),
        cmocka_unit_test(a_function_that_moved_within_its_file_keeps_its_lines),
        cmocka_unit_test(random_edits_leave_nearly_every_surviving_line_paired),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
