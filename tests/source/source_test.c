#include <sys/stat.h>
#include <unistd.h>

#include "ptui/base/text.h"
#include "ptui/source/finder.h"
#include "ptui/source/syntax.h"
#include "support/shell.h"
#include "support/sketch.h"

#define DEFINITION "package x\n\nfunc Work() {}\n"

/* `expected` is the end of the path, or NULL. */
static void assert_found(struct source_finder *finder, const char *recorded, enum source_verdict verdict,
                         const char *expected)
{
    struct source_lookup lookup = source_find(finder, &(struct source_request){recorded, "Work", 3});
    assert_int_equal(lookup.verdict, verdict);
    if (expected)
        assert_true(lookup.file && text_ends(lookup.file->path, expected));
    else
        assert_true(!lookup.file && lookup.places.count > 0);
    source_lookup_free(&lookup);
}

TEST(go_source_is_found_by_gos_own_rules)
{
    static const char *const files[] = {"app/store/db.go", "app/cmd/db.go",
                                        "app/vendor/example.org/Lib/lib.go",
                                        "cache/example.org/!dep@v1.2.3/dep.go", "goroot/src/runtime/proc.go"};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        write_text(files[i], DEFINITION);
    write_text("app/go.mod", "// a comment\r\nmodule \"example.com/app\"\r\n");
    setenv("GOMODCACHE", "../../cache", 1);
    setenv("GOROOT", "../../goroot", 1);
    require(chdir("app/cmd") == 0);
    struct source_finder *finder = source_finder_create(NULL, NULL, NULL);
    assert_found(finder, "example.com/app/store/db.go", SOURCE_FOUND, files[0]);
    assert_found(finder, "/build/checkout/store/db.go", SOURCE_FOUND, files[0]);
    assert_found(finder, "C:\\work\\store\\db.go", SOURCE_FOUND, files[0]);
    assert_found(finder, "example.org/Lib@v0.1.0/lib.go", SOURCE_FOUND, files[2]);
    assert_found(finder, "example.org/Dep@v1.2.3/dep.go", SOURCE_FOUND, files[3]);
    assert_found(finder, "/home/ci/go/pkg/mod/example.org/!dep@v1.2.3/dep.go", SOURCE_FOUND, files[3]);
    assert_found(finder, "runtime/proc.go", SOURCE_FOUND, files[4]);
    assert_found(finder, "/nowhere/go1.26/src/runtime/proc.go", SOURCE_FOUND, files[4]);
    source_finder_free(finder);
    require(chdir("../..") == 0);
    unsetenv("GOROOT");
}

TEST(guesses_are_told_from_facts)
{
    write_text("one/util.c", "\n\nvoid Work(void) {}\n");
    write_text("two/util.c", "\n\nint Work(void) {}\n");
    write_text("one/alone.c", "\n\nvoid Work(void) {}\n");
    write_text("one/other.c", "\n\nvoid Workshop(void) {}\n");
    struct source_finder *finder = source_finder_create(NULL, NULL, NULL);
    assert_found(finder, "/build/two/util.c", SOURCE_FOUND, "two/util.c");
    assert_found(finder, "/build/alone.c", SOURCE_GUESSED, "one/alone.c");
    assert_found(finder, "/build/one/other.c", SOURCE_MISSING, NULL);
    assert_found(finder, "/build/util.c", SOURCE_AMBIGUOUS, NULL);
    source_finder_add_directory(finder, "one");
    assert_found(finder, "/build/util.c", SOURCE_GUESSED, "one/util.c");
    source_finder_free(finder);

    finder = source_finder_create("absent:two", "/build", NULL);
    assert_found(finder, "/build/util.c", SOURCE_FOUND, "two/util.c");
    source_finder_free(finder);
}

TEST(a_file_is_read_again_only_when_it_has_changed)
{
    const struct source_request request = {"kept.c", "Work", 1};
    output_of("echo 'int Work();' >kept.c && touch -d 2001-01-01 kept.c");
    struct source_finder *finder = source_finder_create(NULL, NULL, NULL);
    struct source_lookup first = source_find(finder, &request), second = source_find(finder, &request);
    require(first.file && first.file == second.file);
    source_lookup_free(&second);
    output_of("echo 'Foo Work();' >kept.c && touch -d 2001-01-02 kept.c");
    second = source_find(finder, &request);
    source_finder_free(finder);
    require(second.file);
    assert_string_equal(source_line(first.file, 1), "int Work();");
    assert_string_equal(source_line(second.file, 1), "Foo Work();");
    source_lookup_free(&second);
    source_lookup_free(&first);
}

TEST(only_whole_words_are_mentioned)
{
    struct error error;
    write_text("words.c", "aaa aab baa\naaa.aa\n");
    struct source_file *file = source_read("words.c", &error);
    require(file);
    assert_false(source_mentions(file, "aa", 1, 1));
    assert_true(source_mentions(file, "aa", 2, 2));
    source_free(file);
}

TEST(only_regular_text_files_are_read)
{
    struct error error;
    require(mkfifo("pipe.go", 0600) == 0);
    assert_null(source_read("pipe.go", &error));
    assert_contains(error.message, "not a regular file");
    assert_null(source_read("/dev/zero", &error));
    assert_null(source_read(getenv("PTUI"), &error));
    output_of("truncate -s 40M vast.c");
    assert_null(source_read("vast.c", &error));
    assert_contains(error.message, "larger than");
}

TEST(line_ends_and_encodings_do_not_move_lines)
{
    static const char *const commands[] = {"printf 'a\\r\\n\\r\\né'", "printf 'a\\r\\ré\\r'",
                                           "printf '\\357\\273\\277a\\n\\né\\n'",
                                           "printf 'a\\r\\n\\r\\né\\r\\n' | iconv -t UTF-16"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        struct error error;
        output_of("%s >saved.c", commands[i]);
        struct source_file *file = source_read("saved.c", &error);
        require(file && source_line_count(file) == 3);
        assert_string_equal(source_line(file, 1), "a");
        assert_string_equal(source_line(file, 3), "é");
        source_free(file);
    }
}

TEST(each_language_is_coloured)
{
    /* Under each byte: keyword, type, string, number, comment or plain. */
    static const char *const cases[][3] = {
        {"a.go", "var s int = `a\\` // x", "kkk...ttt...ssss.cccc"},
        {"a.c", "#if 0x1f /* \" */ '\\''", "kkk.nnnn.ccccccc.ssss"},
        {"a.cc", "new R\"x()\")x\" 1'000", "kkk.sssssssss.nnnnn"},
        {"a.rs", "fn f<'a>(r#\"\"\"#) /*/**/*/ 'b'", "kk...tt..ssssss..cccccccc.sss"},
        {"A.java", "long \"\"\"\n\"\n\"\"\" try", "tttt.sssssssss.kkk"},
        {"a.py", "def f(): '''#\n''' # x", "kkk......ssssssss.ccc"},
        {"a.js", "let r = /'/, t = `\n` / 2", "kkk.....sss......sss...n"},
        {"a.txt", "if 1", "...."},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        uint8_t tokens[64] = {0};
        char shown[64] = {0};
        syntax_colour(cases[i][0], cases[i][1], tokens);
        for (size_t at = 0; cases[i][1][at]; at++)
            shown[at] = ".ktsnc"[tokens[at]];
        assert_string_equal(shown, cases[i][2]);
    }
}

TEST(a_changed_file_is_called_that)
{
    assert_lacks(output_of("ptui --list='^main' examples/mutual/cpu.pb.gz"), "Warning");
    assert_contains(output_of("cp -R examples/mutual moved; sed -i '1i // more' moved/main.go; ptui "
                              "--list=fib moved/cpu.pb.gz"),
                    "fib does not start at line 66");
}

TEST(go_source_without_start_lines_is_checked_or_doubted)
{
    write_text("go/src/runtime/proc.go",
               "package runtime\n\nfunc opener() {\n\tfollower()\n}\n\nfunc follower() {\n\tx++\n}\n");
    sketch_write("old.pb", "runtime.opener@runtime/proc.go:4 runtime.follower@runtime/proc.go:8 = 1");
    sketch_write("older.pb", "runtime.third@runtime/proc.go:4 = 1");
    assert_lacks(output_of("GOROOT=go ptui --list=opener old.pb"), "Warning");
    assert_contains(output_of("GOROOT=go ptui --list=follower old.pb"), "another release");
    assert_contains(output_of("GOROOT=go ptui --list=third --source_path=go/src older.pb"),
                    "line 4 is not in third");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(go_source_is_found_by_gos_own_rules),
        cmocka_unit_test(guesses_are_told_from_facts),
        cmocka_unit_test(a_file_is_read_again_only_when_it_has_changed),
        cmocka_unit_test(only_whole_words_are_mentioned),
        cmocka_unit_test(only_regular_text_files_are_read),
        cmocka_unit_test(line_ends_and_encodings_do_not_move_lines),
        cmocka_unit_test(each_language_is_coloured),
        cmocka_unit_test(a_changed_file_is_called_that),
        cmocka_unit_test(go_source_without_start_lines_is_checked_or_doubted),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
