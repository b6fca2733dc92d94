/* Comparing line by line, with the base's source and without it. */
#include "support/driver.h"
#include "support/sketch.h"

/* Two recordings of a Go program. Between them `process` moved down, lost two comments and gained three
 * lines. Listed alone, each shows that only the call on old line 32, new line 36, changed: 860ms to 2.54s. */
#define MOVED "--diff_base=moved/old.cpu moved/new.cpu"
#define NEW_SOURCE "--source_path=moved/new "
#define SIGNIFICANT_LINES "jq -c '[.functions[].lines[] | select(.significant) | [.base_line, .line, .cum]]'"
#define ONLY_LINE_36 "[[32,36,1680000000]]\n"
#define GIT "git -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false "
#define SAMPLED "types samples/count cpu/nanoseconds\n"

static int setup(void **state)
{
    const int status = scratch_setup(state);
    output_of("cp -R \"$PTUI_SOURCE\"/tests/inputs/moved-lines moved && chmod -R u+w moved");
    return status;
}

TEST(with_both_sources_only_the_edited_line_changes)
{
    need_program("jq");
    output_of("ptui --base_source=moved/old --list=process --json " NEW_SOURCE MOVED " >list.json");
    assert_string_equal(output_of(SIGNIFICANT_LINES " list.json"), ONLY_LINE_36);
    assert_string_equal(
        output_of("jq -c '[.functions[].lines[] | select(.edit) | [.base_line, .line]]' list.json"),
        "[[29,null],[30,null],[null,33],[null,34],[null,35],[32,36]]\n");
    const char *text =
        output_of("ptui --base_source=moved/old --list=process " NEW_SOURCE MOVED " | tr -s ' \t' ' '");
    assert_contains(text, "was: checked := stir(decoded, 400)\n 10ms 1.68s 860ms 2.54s * ! 32 36: checked");
    assert_contains(text, " . -160ms 3.25s 3.09s 31 32: decoded");
    assert_string_equal(
        output_of("ptui --base_source=moved/old --lines --top --json " NEW_SOURCE MOVED
                  " | jq -c '[.rows[] | select(.name == \"main.process\" and .significant) | .line]'"),
        "[36]\n");
    assert_string_equal(output_of("ptui --base_source=moved/old --notes --json " NEW_SOURCE MOVED
                                  " | jq -c '[.notes[].id | select(. != \"durations\")]'"),
                        "[]\n");
}

TEST(without_the_old_source_no_moved_line_is_significant)
{
    need_program("jq");
    assert_string_equal(output_of("ptui --list=process --json " NEW_SOURCE MOVED " | " SIGNIFICANT_LINES),
                        "[]\n");
    assert_contains(output_of("ptui --list=process " NEW_SOURCE MOVED), "--base_source");
    assert_contains(output_of("ptui --notes " MOVED), "[lines-moved]\n  The lines of main.process do");
    const struct outcome rows = shell("ptui --lines --top --json " MOVED
                                      " | jq -c '[.rows[] | select(.significant) | .name] | unique'");
    assert_lacks(rows.out, "main.process");
    assert_contains(rows.out, "main.stir");
    assert_contains(rows.err, "--base_source=git:REV");
}

TEST(a_source_that_the_base_did_not_run_is_said_not_to_fit)
{
    need_program("jq");
    assert_contains(output_of("ptui --base_source=moved/new --notes " NEW_SOURCE MOVED),
                    "(moved/new) does not fit the base profile");
    assert_string_equal(output_of("ptui --base_source=moved/new --list=process --json " NEW_SOURCE MOVED
                                  " | " SIGNIFICANT_LINES),
                        "[]\n");
    assert_contains(output_of("mkdir empty && ptui --base_source=empty --list=process " NEW_SOURCE MOVED),
                    "empty has no main.go");
}

TEST(a_revision_is_read_from_git_and_nothing_else_is_run)
{
    need_program("git");
    need_program("jq");
    /* The repository has a namesake of the file, and filters that would leave a mark. */
    output_of("mkdir -p 'repo/-x y' repo/tool && cd repo && git init -q && cp ../moved/new/main.go tool && "
              "sed 's/$/\\r/; s/\\t/  /g' ../moved/old/main.go >'./-x y/main.go' && "
              "echo '* filter=mark diff=mark' >.gitattributes && git add . && " GIT
              "commit -qm 'the old one' && "
              "cp ../moved/new/* './-x y' && for key in filter.mark.smudge diff.mark.textconv core.fsmonitor "
              "core.pager; "
              "do git config $key \"touch $SCRATCH/ran\"; done");
    static const char *const revisions[] = {"HEAD", "HEAD^{tree}", ":/the old"};
    for (size_t i = 0; i < COUNT_OF(revisions); i++)
        assert_string_equal(
            output_of("ptui '--base_source=git:%s' '--source_path=repo/-x y' --list=process --json " MOVED
                      " | " SIGNIFICANT_LINES,
                      revisions[i]),
            ONLY_LINE_36);
    assert_string_equal(output_of("cd repo/-x* && ptui --base_source=git:HEAD --list=process --json "
                                  "--diff_base=../../moved/old.cpu ../../moved/new.cpu | " SIGNIFICANT_LINES),
                        ONLY_LINE_36);
    static const char *const unknown[] = {"nope",
                                          "HEAD~5",
                                          "--git-dir",
                                          "^HEAD",
                                          "HEAD:tool/main.go",
                                          "$(touch ran)",
                                          "0123456789012345678901234567890123456789"};
    for (size_t i = 0; i < COUNT_OF(unknown); i++) {
        const struct outcome outcome =
            shell("ptui '--base_source=git:%s' --source_path=repo --top " MOVED, unknown[i]);
        assert_int_equal(outcome.status, 1);
        assert_contains(outcome.err, "unknown revision");
    }
    output_of("test ! -e ran && test ! -e repo/ran");
}

static void assert_refused(const char *command, int status, const char *cause)
{
    const struct outcome outcome = shell("%s", command);
    assert_int_equal(outcome.status, status);
    assert_contains(outcome.err, cause);
    assert_string_equal(outcome.out, "");
}

TEST(bad_input_names_its_cause)
{
    assert_refused("ptui --base_source=nowhere " MOVED, 1, "--base_source=nowhere: No such file");
    assert_refused("ptui --base_source=moved/old.cpu " MOVED, 1, "Not a directory");
    assert_refused("ptui --base_source=git: " MOVED, 2, "name a revision");
    assert_refused("ptui --base_source=moved/old moved/new.cpu", 2, "give --diff_base");
    assert_refused("PATH=/nowhere \"$PTUI\" --base_source=git:HEAD " MOVED, 1, "git cannot be run");
    need_program("git");
    assert_refused("GIT_CEILING_DIRECTORIES=\"${SCRATCH%/*}\" ptui --base_source=git:HEAD " MOVED, 1,
                   "not a git repository");
}

TEST(the_pane_shows_both_texts)
{
    struct driver *driver = driver_open("--base_source=moved/old " NEW_SOURCE MOVED, 110, 30);
    const char *screen = driver_type(driver, "/process\n2");
    assert_contains(screen, "was          checked := stir(decoded, 400)");
    assert_contains(screen, "-         // Decoding comes first.");
    assert_contains(screen, "34+             continue");
    assert_contains(screen, "Changed line 36 (was 32) rose from 860ms to 2.54s");
    assert_contains(driver_type(driver, "/Decoding\n"), "Line 29 of the base's source, which was deleted");
    driver_type(driver, "e");
    assert_int_equal(driver->request.line, 32);
    driver_close(driver);

    driver = driver_open(NEW_SOURCE MOVED, 110, 30);
    screen = driver_type(driver, "/process\n2");
    assert_contains(screen, "Lines have moved");
    assert_lacks(screen, "+3.09s");
    driver_close(driver);
}

TEST(making_a_capture_the_base_keeps_its_source)
{
    output_of("cp -R moved/old work && cp moved/old.cpu work/cpu");
    struct driver *driver = driver_open("work/cpu", 110, 30);
    driver_type(driver, "B");
    output_of("cp moved/new/main.go work && cp moved/new.cpu work/cpu");
    driver_type(driver, "r");
    driver_finish_reading(driver);
    assert_contains(driver_type(driver, "/process\n2"), "Changed line 36 (was 32) rose from 860ms to 2.54s");
    driver_close(driver);
}

TEST(deleted_lines_keep_their_cost)
{
    need_program("jq");
    write_text("then/a.c", "void work(void)\n{\n    prepare_table();\n    sum += lookup(key);\n}\n");
    write_text("now/a.c", "void work(void)\n{\n    sum += lookup(key);\n}\n");
    sketch_write("then.pb", SAMPLED "work@/old/a.c:3^1 = 200 200\nwork@/old/a.c:4^1 = 100 100");
    sketch_write("now.pb", SAMPLED "work@/new/a.c:3^1 = 100 100");
#define BOTH " --base_source=then --source_path=now --diff_base=then.pb now.pb"
    assert_string_equal(output_of("ptui --list=work --json" BOTH " | " SIGNIFICANT_LINES),
                        "[[3,null,-200]]\n");
    assert_string_equal(
        output_of("ptui --lines --top --json" BOTH " | jq -c '[.rows[] | [.line, .base_line, .flat]]'"),
        "[[null,3,-200],[3,null,0]]\n");
    struct driver *driver = driver_open("--lines" BOTH, 100, 24);
    assert_contains(driver_type(driver, "1g"), "a.c:3 (deleted)");
    assert_contains(driver_type(driver, "2"), "Deleted line 3 fell from 200ns to 0");
    assert_contains(driver_type(driver, "1f"), "50.0% left by focus Deleted line 3");
    driver_close(driver);
}

/* Every line of the new text has code, and the function starts where it did. */
TEST(the_new_source_given_as_the_old_is_noticed_by_the_calls)
{
    write_text("now/a.c", "void work(void)\n{\n    check();\n    parse();\n    print();\n}\n");
    sketch_write("then.pb", SAMPLED "work@a.c:3^1 parse = 200 200\nwork@a.c:4^1 print = 50 50");
    sketch_write("now.pb", SAMPLED "work@a.c:4^1 parse = 200 200\nwork@a.c:5^1 print = 50 50");
    assert_contains(
        output_of("ptui --list=work --base_source=now --source_path=now --diff_base=then.pb now.pb"),
        "does not fit the base profile");
}

static bool seems_moved(const char *then, const char *now)
{
    sketch_write("then.pb", then);
    sketch_write("now.pb", now);
    return strstr(output_of("ptui --notes --diff_base=then.pb now.pb"), "[lines-moved]") != NULL;
}

TEST(the_profiles_alone_tell_a_move_from_a_change_of_cost)
{
#define WORK(start, line, count) "work@a.c:" #line "^" #start " = " #count " " #count "\n"
#define NEXT(start) "next@a.c:" #start "^" #start " = 9 9\n"
#define CALL(start, line, callee) "work@a.c:" #line "^" #start " " #callee " = 100 100\n"
    const char *plain = SAMPLED WORK(10, 11, 100) WORK(10, 12, 100) NEXT(20);
    assert_false(seems_moved(plain, SAMPLED WORK(10, 11, 100) WORK(10, 12, 400) NEXT(20)));
    assert_false(seems_moved(plain, SAMPLED WORK(15, 16, 100) WORK(15, 17, 400) NEXT(25)));
    assert_false(seems_moved(plain, SAMPLED WORK(10, 13, 300) WORK(10, 11, 100) NEXT(20)));
    assert_false(seems_moved(plain, SAMPLED WORK(10, 11, 110) WORK(10, 12, 95) WORK(10, 14, 1) NEXT(27)));
    assert_true(seems_moved(plain, SAMPLED WORK(10, 11, 100) WORK(10, 12, 400) NEXT(21)));
    assert_true(seems_moved(plain, SAMPLED WORK(10, 12, 100) WORK(10, 13, 100)));
    assert_true(
        seems_moved(SAMPLED CALL(10, 11, a) CALL(10, 12, b), SAMPLED CALL(12, 13, b) CALL(12, 14, a)));
    /* As from Python, with no first lines. */
    assert_true(seems_moved(SAMPLED WORK(0, 11, 9) WORK(0, 12, 400) WORK(0, 13, 2),
                            SAMPLED WORK(0, 12, 9) WORK(0, 13, 400) WORK(0, 11, 1)));
}

TEST(the_verdict_names_no_line_that_only_moved)
{
    need_program("jq");
    sketch_write("then.pb", SAMPLED WORK(1, 3, 500) WORK(1, 4, 100));
    sketch_write("now.pb", SAMPLED WORK(1, 5, 500) WORK(1, 6, 400));
    write_text("then/a.c", "void work(void)\n{\n    first_step();\n    repeat(second_step, 1);\n}\n");
    write_text(
        "now/a.c",
        "void work(void)\n{\n    int i;\n    int j;\n    first_step();\n    repeat(second_step, 4);\n}\n");
    assert_string_equal(
        output_of("ptui --notes --json --diff_base=then.pb now.pb | jq -c '.start | [.name, .line]'"),
        "[\"work\",null]\n");
    assert_string_equal(output_of("ptui --notes --json" BOTH " | jq .start.line"), "6\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_both_sources_only_the_edited_line_changes),
        cmocka_unit_test(without_the_old_source_no_moved_line_is_significant),
        cmocka_unit_test(a_source_that_the_base_did_not_run_is_said_not_to_fit),
        cmocka_unit_test(a_revision_is_read_from_git_and_nothing_else_is_run),
        cmocka_unit_test(bad_input_names_its_cause),
        cmocka_unit_test(the_pane_shows_both_texts),
        cmocka_unit_test(making_a_capture_the_base_keeps_its_source),
        cmocka_unit_test(deleted_lines_keep_their_cost),
        cmocka_unit_test(the_new_source_given_as_the_old_is_noticed_by_the_calls),
        cmocka_unit_test(the_profiles_alone_tell_a_move_from_a_change_of_cost),
        cmocka_unit_test(the_verdict_names_no_line_that_only_moved),
    };
    return cmocka_run_group_tests(tests, setup, scratch_teardown);
}
