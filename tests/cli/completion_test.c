/* The completion scripts, in the real shells. */
#include "support/check.h"
#include "support/shell.h"

/* What is typed, and what Tab makes of it; | is the cursor. */
static const char *const completions[][2] = {
    {"ptui --relat", "ptui --relative_percentages |"},
    {"ptui -relat", "ptui -relative_percentages |"},
    {"ptui --callg", "ptui --callgrind |"},
    {"ptui --diff", "ptui --diff_base=|"},
    {"ptui --live_view=c", "ptui --live_view=change |"},
    {"ptui -live_view s", "ptui -live_view sum |"},
    {"ptui --base=examples/leak/b", "ptui --base=examples/leak/before.pb.gz |"},
    {"ptui --top examples/leak/a", "ptui --top examples/leak/after.pb.gz |"},
    {"ptui --source_path=examples/mu", "ptui --source_path=examples/mutual/|"},
    {"ptui --focus=exam", "ptui --focus=exam|"},
};

static void assert_completes(const char *name, const char *script)
{
    need_program("zsh");
    output_of("ptui --completion=%s >%s", name, script);
    for (size_t i = 0; i < sizeof completions / sizeof *completions; i++)
        assert_contains(output_of("timeout 120 zsh -f \"$PTUI_SOURCE/tests/programs/complete.zsh\" %s '%s'",
                                  name, completions[i][0]),
                        completions[i][1]);
}

TEST(bash_completes_options_values_and_files)
{
    assert_completes("bash", "ptui.bash");
}

TEST(zsh_completes_options_values_and_files)
{
    assert_completes("zsh", "_ptui");
}

static const char *fish_offers(const char *line)
{
    return output_of("HOME=$PWD fish -N -c 'ptui --completion=fish | source; complete -C \"%s\"'", line);
}

TEST(fish_completes_options_values_and_files)
{
    need_program("fish");
    assert_string_equal(fish_offers("ptui --intel"),
                        "--intel_syntax\twrite x86 assembly in Intel's syntax, not AT&T's\n");
    assert_contains(fish_offers("ptui --live_view=c"), "--live_view=change\t");
    assert_contains(fish_offers("ptui --base examples/leak/b"), "examples/leak/before.pb.gz");
    assert_contains(fish_offers("ptui examples/leak/a"), "examples/leak/after.pb.gz");
    assert_string_equal(fish_offers("ptui --focus exam"), "");
}

TEST(every_option_in_the_help_is_offered)
{
    need_program("fish");
    output_of("ptui --help | grep -o '^  --[a-z_]*' | cut -c3- | sort >help && test -s help");
    output_of("HOME=$PWD fish -N -c 'ptui --completion=fish | source; complete -C \"ptui --\"' | cut -f1 | "
              "sort | diff help -");
}

TEST(an_unknown_shell_is_refused)
{
    const struct outcome outcome = shell("ptui --completion=csh");
    assert_int_equal(outcome.status, 2);
    assert_contains(outcome.err, "choose bash, zsh or fish");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bash_completes_options_values_and_files),
        cmocka_unit_test(zsh_completes_options_values_and_files),
        cmocka_unit_test(fish_completes_options_values_and_files),
        cmocka_unit_test(every_option_in_the_help_is_offered),
        cmocka_unit_test(an_unknown_shell_is_refused),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
