/* The script of "In CI" in docs/comparing.md, taken from that page and run on a repository made here. */
#include "support/shell.h"

/* The limit is far above what a busy machine adds, and far below the regression. */
#define GATE "RUNS=4 BENCHTIME=100ms LIMIT=150%% GOCACHE=\"$SCRATCH/.cache\" sh ../perf-gate"
#define COMMIT "git -c user.name=test -c user.email=test@example.invalid commit -q"

static void make_repository(const char *name)
{
    need_program("go");
    need_program("git");
    output_of("sed -n '/^## In CI/,/^```$/p' \"$PTUI_SOURCE/docs/comparing.md\" | sed '1,/^```sh/d; $d' "
              ">perf-gate");
    output_of("mkdir -p '%s/words' && cd '%s' && cat \"$PTUI_SOURCE/tests/programs/gate/words.go\" "
              ">words/words.go &&\n"
              "cp \"$PTUI_SOURCE/tests/programs/gate/words_test.go\" words/ &&\n"
              "printf 'module example.com/app\\n\\ngo 1.19\\n' >go.mod &&\n"
              "git init -q && git add . && " COMMIT " -m base",
              name, name);
}

static int setup(void **state)
{
    setenv("GIT_CONFIG_GLOBAL", "/dev/null", 1);
    setenv("GIT_CONFIG_NOSYSTEM", "1", 1);
    return scratch_setup(state);
}

TEST(a_change_that_only_moves_lines_passes)
{
    make_repository("same");
    output_of("cd same && sed -i 's|^var kept|// The last copy.\\n&|' words/words.go && " COMMIT
              " -am comment");
    output_of("cd same && " GATE " HEAD~1 words");
    assert_string_equal(output_of("grep -c '^## Passed' same/perf/comment.md"), "2\n");
}

TEST(a_regression_fails_the_job_and_the_comment_shows_the_edit)
{
    make_repository("slower app");
    output_of("cd 'slower app' && sed -i 's|^var kept|// The last copy.\\n&|; s/i < 1;/i < 8;/' "
              "words/words.go && " COMMIT " -am repeat");
    const struct outcome job = shell("cd 'slower app' && " GATE " HEAD~1 ./words");
    assert_contains(job.err, "words.Copy");
    assert_int_equal(job.status, 3);

    /* Bytes, unlike time, do not depend on what else the machine does. */
    output_of("sed -n '/^## Failed: memory/,$p' 'slower app/perf/comment.md' >bytes.md");
    assert_contains(output_of("cat bytes.md"), "`example.com/app/words.Copy` in `words/words.go`");
    assert_contains(output_of("grep '^-  ' bytes.md"), "10  for i := 0; i < 1; i++ {");
    assert_contains(output_of("grep '^+  ' bytes.md"), "11  for i := 0; i < 8; i++ {");
    assert_contains(output_of("grep '^  .*KiB/op  *+[23][0-9].* KiB/op' bytes.md"), "12  kept = append(");

    assert_int_equal(shell("cd 'slower app' && grep '^ptui ' ../bytes.md | sh >../again.md").status, 3);
    output_of("echo >>again.md && cmp again.md bytes.md");
}

TEST(an_unknown_revision_stops_the_job)
{
    make_repository("unknown");
    const int status = shell("cd unknown && " GATE " nowhere words").status;
    assert_true(status != 0 && status != 3);
    assert_int_not_equal(shell("ls unknown/perf/comment.md").status, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_change_that_only_moves_lines_passes),
        cmocka_unit_test(a_regression_fails_the_job_and_the_comment_shows_the_edit),
        cmocka_unit_test(an_unknown_revision_stops_the_job),
    };
    return cmocka_run_group_tests(tests, setup, scratch_teardown);
}
