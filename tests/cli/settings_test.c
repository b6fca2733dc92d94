/* The config file. */
#include "support/shell.h"
#include "support/sketch.h"
#include "support/terminal.h"

#define CONFIG "config/ptui/config"
#define MUTUAL "examples/mutual/cpu.pb.gz"

TEST(directories_come_after_those_of_the_command_line)
{
    sketch_write("in.pb", "work@/build/lib/work.c:1 = 5");
    write_text("home/kept/lib/work.c", "void work(void) { from_config(); }\n");
    write_text("given/lib/work.c", "void work(void) { from_option(); }\n");
    write_text(CONFIG, "\xef\xbb\xbf# mine\r\n\r\n  source_path\t= ~/kept \r\ntrim_path=/build");
    assert_contains(output_of("HOME=$PWD/home ptui --list=work in.pb"), "from_config");
    assert_contains(output_of("HOME=$PWD/home ptui --list=work --source_path=given in.pb"), "from_option");
    assert_contains(output_of("ptui --files in.pb"), "  lib/work.c");
    assert_contains(output_of("ptui --files --config=none in.pb"), "  /build/lib/work.c");
}

TEST(quotes_and_comments_are_no_part_of_a_value)
{
    static const char *const lines[] = {"trim_path = \"/build#1\" # quoted", "trim_path = '/build#1'",
                                        "trim_path = /build#1\t# a comment"};
    sketch_write("in.pb", "work@/build#1/lib/work.c:1 = 5");
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        write_text("own", lines[i]);
        assert_contains(output_of("ptui --config=own --files in.pb"), "  lib/work.c");
    }
}

TEST(a_fault_names_the_file_and_the_line)
{
    static const char *const faults[][2] = {{"colour = red", "\"colour\" is no setting"},
                                            {"theme = pink", "not \"pink\""},
                                            {"mouse", "name = value"},
                                            {"key Hyper-J = j", "\"Hyper-J\" is no key"},
                                            {"key j = %", "does nothing"},
                                            {"key J = k", "set twice"}};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        const struct outcome outcome =
            shell("printf 'key J = j\\n\\n%%s\\n' '%s' >bad; ptui --config=bad " MUTUAL, faults[i][0]);
        assert_int_equal(outcome.status, 2);
        assert_contains(outcome.err, "bad: line 3: ");
        assert_contains(outcome.err, faults[i][1]);
    }
    assert_int_equal(shell("ptui --config=absent " MUTUAL).status, 2);
    assert_int_equal(shell("ptui --config=bad --version").status, 0);
}

TEST(keys_theme_and_mouse_reach_the_screen)
{
    write_text(CONFIG, "theme = mono\nmouse = false\nkey ctrl-n = Down\nkey = = s\nkey s = G\n");
    struct terminal *terminal = terminal_open("exec ptui " MUTUAL, 80, 24);
    require(terminal_shows(terminal, "= sort"));
    assert_false(terminal->reports_mouse);
    assert_lacks(terminal->received.bytes, "38;5;");
    terminal_type(terminal, "\x0e");
    require(terminal_shows(terminal, " 2 of 19"));
    terminal_type(terminal, "s");
    require(terminal_shows(terminal, "19 of 19"));
    terminal_type(terminal, "/parser");
    require(terminal_shows(terminal, "/parser"));
    terminal_type(terminal, "\nq");
    assert_int_equal(terminal_wait(terminal), 0);
    terminal_close(terminal);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(directories_come_after_those_of_the_command_line),
        cmocka_unit_test(quotes_and_comments_are_no_part_of_a_value),
        cmocka_unit_test(a_fault_names_the_file_and_the_line),
        cmocka_unit_test(keys_theme_and_mouse_reach_the_screen),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
