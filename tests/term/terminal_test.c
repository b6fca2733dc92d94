/* What only a real terminal shows. */
#include <signal.h>

#include "support/shell.h"
#include "support/sketch.h"
#include "support/terminal.h"

#define MUTUAL "examples/mutual/cpu.pb.gz"

static struct terminal *open_explorer(const char *script)
{
    struct terminal *terminal = terminal_open(script, 80, 24);
    /* On a slow machine the first frame has no rows yet, and a click would find nothing. */
    require(terminal_shows(terminal, " 1 of "));
    require(terminal_shows(terminal, "q quit") && terminal_shows(terminal, "! hide"));
    return terminal;
}

static void press(struct terminal *terminal, const char *keys, const char *expected)
{
    terminal_type(terminal, keys);
    require(terminal_shows(terminal, expected));
}

static void assert_ends(struct terminal *terminal, int status)
{
    assert_int_equal(terminal_wait(terminal), status);
    assert_true(terminal_is_restored(terminal));
    terminal_close(terminal);
}

static void assert_quits(struct terminal *terminal)
{
    terminal_type(terminal, "q");
    assert_ends(terminal, 0);
}

static int count_cells(const struct terminal *terminal, bool background)
{
    int count = 0;
    for (int i = 0; i < 80 * 24; i++) {
        VTermScreenCell cell;
        vterm_screen_get_cell(terminal->screen, (VTermPos){i / 80, i % 80}, &cell);
        count += background ? !VTERM_COLOR_IS_DEFAULT_BG(&cell.bg) : !VTERM_COLOR_IS_DEFAULT_FG(&cell.fg);
    }
    return count;
}

TEST(quitting_restores_the_terminal)
{
    struct terminal *terminal = open_explorer("exec ptui " MUTUAL);
    assert_false(terminal_is_restored(terminal));
    assert_quits(terminal);
}

TEST(keys_arrive_in_either_of_their_spellings)
{
    struct terminal *terminal = open_explorer("exec ptui " MUTUAL);
    press(terminal, "\x1bOB", "2 of 19");
    press(terminal, "\x1b[B", "3 of 19");
    press(terminal, "\x1b[4~", "19 of 19");
    press(terminal,
          "\x1b[99;5q"
          "g\r",
          "[2 Source]");
    press(terminal, "\x1b", "[1 Top]");
    assert_quits(terminal);
}

TEST(moving_the_cursor_sends_only_what_changed)
{
    struct terminal *terminal = open_explorer("exec ptui " MUTUAL);
    press(terminal, "", "sample once");
    const size_t whole_screen = terminal->received.length;
    press(terminal, "j", "number spent");
    const size_t sent = terminal->received.length - whole_screen;
    require(sent > 0 && sent <= whole_screen / 3);
    assert_quits(terminal);
}

TEST(resizing_changes_the_layout_and_keeps_the_state)
{
    struct terminal *terminal = open_explorer("LINES=24 COLUMNS=80 exec ptui " MUTUAL);
    press(terminal, "/term", "5 of 19");
    terminal_resize(terminal, 160, 45);
    require(terminal_shows(terminal, "callees of main.(*parser).term"));
    terminal_resize(terminal, 12, 3);
    require(terminal_shows(terminal, "Too small"));
    terminal_resize(terminal, 80, 24);
    require(terminal_shows(terminal, " /term"));
    press(terminal, "\r", "q quit");
    assert_quits(terminal);
}

TEST(suspending_hands_the_terminal_back_and_resuming_repaints)
{
    struct terminal *terminal = open_explorer("set -m; ptui " MUTUAL "; echo suspended; read -r line; fg");
    press(terminal, "\x1a", "suspended");
    assert_true(terminal_is_restored(terminal));
    terminal_resize(terminal, 160, 45);
    press(terminal, "\r", "callees of main.fib");
    press(terminal, "j", "2 of 19");
    assert_true(terminal->reports_mouse);
    assert_quits(terminal);
}

TEST(the_editor_gets_the_terminal_and_the_path_as_one_argument)
{
    write_text("$(touch${IFS}owned)'.c", "int main(void);\nint x;\n");
    sketch_write("edit.pb", "main@$(touch${IFS}owned)'.c:2 = 1");
    write_text("edit.sh", "echo \"got $# $1 $2 ${3##*/}\"; read -r line; echo \"int $line;\" >>\"$3\"");
    struct terminal *terminal = open_explorer("EDITOR='sh edit.sh --wait' exec ptui - <edit.pb");
    press(terminal, "2e", "got 3 --wait +2 $(touch${IFS}owned)'.c");
    assert_true(terminal_is_restored(terminal));
    press(terminal, "added\r", "int added;");
    assert_int_not_equal(shell("test -e owned").status, 0);
    assert_quits(terminal);

    terminal = open_explorer("EDITOR=no-such-editor exec ptui edit.pb");
    press(terminal, "2e", "\"no-such-editor\" was not found");
    assert_quits(terminal);
}

TEST(a_piped_profile_leaves_the_keys_to_the_terminal)
{
    struct terminal *terminal = open_explorer("cat " MUTUAL " | ptui -");
    press(terminal, "j", "2 of 19");
    assert_quits(terminal);
}

TEST(a_lost_terminal_ends_it_even_if_the_hangup_is_ignored)
{
    static const char *const scripts[] = {"exec ptui " MUTUAL, "trap '' HUP; ptui " MUTUAL "; exit 5"};
    for (size_t i = 0; i < COUNT_OF(scripts); i++) {
        struct terminal *terminal = open_explorer(scripts[i]);
        terminal_hang_up(terminal);
        /* The kernel ends the input before it sends the signal, and ptui may leave in between. */
        const int status = terminal_wait(terminal);
        assert_true(i ? status == 5 : status == 0 || status == 128 + SIGHUP);
        terminal_close(terminal);
    }
}

TEST(signals_and_crashes_restore_the_terminal)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGABRT};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        struct terminal *terminal = open_explorer("ulimit -c 0; exec ptui " MUTUAL);
        kill(terminal->child, signals[i]);
        assert_ends(terminal, 128 + signals[i]);
    }
}

TEST(the_mouse_works_and_can_be_turned_off)
{
    struct terminal *terminal = open_explorer("exec ptui " MUTUAL);
    press(terminal, "\x1b[<0;50;7M\x1b[<0;50;7m", "2 of 19");
    press(terminal, "\x1b[<65;50;7M", "5 of 19");
    assert_quits(terminal);
    terminal = open_explorer("exec ptui --mouse=false " MUTUAL);
    assert_false(terminal->reports_mouse);
    assert_quits(terminal);
}

TEST(colour_leaves_the_background_alone_and_obeys_no_color)
{
    struct terminal *terminal = open_explorer("exec ptui " MUTUAL);
    assert_true(count_cells(terminal, false) > 0);
    assert_int_equal(count_cells(terminal, true), 0);
    assert_quits(terminal);
    terminal = open_explorer("NO_COLOR=1 exec ptui " MUTUAL);
    assert_int_equal(count_cells(terminal, false), 0);
    assert_quits(terminal);
}

TEST(the_c_locale_gets_only_ascii)
{
    struct terminal *terminal = open_explorer("LC_ALL=C exec ptui " MUTUAL);
    press(terminal, "3", "@ itself");
    for (size_t i = 0; i < terminal->received.length; i++)
        assert_true((unsigned char)terminal->received.bytes[i] < 0x80);
    assert_quits(terminal);
}

TEST(wide_and_control_characters_are_shown_not_obeyed)
{
    sketch_write("names.pb", "日本語 = 2\nx\x1b]0;title\a\x1b[2Jy = 1");
    struct terminal *terminal = open_explorer("exec ptui names.pb");
    require(terminal_shows(terminal, "x␛]0;title␇␛[2Jy"));
    press(terminal, "j", "2 of 2");
    press(terminal, "/本", "1 of 2");
    require(terminal_shows(terminal, "66.7%  日本語"));
    assert_lacks(terminal->received.bytes, "\x1b]0;");
    terminal_type(terminal, "\r");
    assert_quits(terminal);
}

TEST(a_slow_load_shows_progress_and_ctrl_c_ends_it)
{
    struct terminal *terminal =
        terminal_open("mkfifo slow; exec 3<>slow; head -c 1024 " MUTUAL " >&3; exec ptui slow", 80, 24);
    require(terminal_shows(terminal, "reading slow: 1.0 KiB, Ctrl-C stops"));
    terminal_type(terminal, "\x03");
    assert_ends(terminal, 128 + SIGINT);
}

TEST(errors_stay_on_the_screen)
{
    static const char *const cases[][2] = {
        {"exec ptui examples", "examples: is a directory"},
        {"TERM=dumb exec ptui " MUTUAL, "TERM=dumb"},
        {"exec setsid -w ptui - <" MUTUAL, "no terminal to read keys from"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct terminal *terminal = terminal_open(cases[i][0], 160, 24);
        require(terminal_shows(terminal, cases[i][1]));
        assert_ends(terminal, 1);
    }
}

TEST(an_unknown_terminal_is_taken_for_xterm)
{
    assert_quits(open_explorer("TERM=of-the-future exec ptui " MUTUAL));
}

TEST(in_the_background_it_ends_on_sigterm)
{
    /* timeout runs its command in a process group that is not the terminal's. */
    assert_ends(terminal_open("timeout 1 ptui " MUTUAL "; exit $?", 80, 24), 124);
}

/* The shell's wait would return at once for a job that it still takes for stopped. */
#define END_JOB "kill -TERM $(cat pid); kill -CONT $(cat pid); cat <&4; echo ended; read -r line"
#define START_JOB \
    "rm -f gone; mkfifo gone; set -m; sh -c 'echo $$ >pid; exec ptui " MUTUAL " 3<>gone'; exec 4<gone; "

TEST(stopped_it_ends_on_sigterm_and_leaves_the_terminal_sound)
{
    static const char *const scripts[] = {START_JOB END_JOB, START_JOB "bg; " END_JOB};
    for (size_t i = 0; i < 2 * COUNT_OF(scripts); i++) {
        struct terminal *terminal = open_explorer(scripts[i / 2]);
        output_of("kill -%s $(cat pid)", i % 2 ? "STOP" : "TSTP");
        require(terminal_shows(terminal, "ended"));
        terminal_type(terminal, "\n");
        assert_ends(terminal, 0);
    }
}

TEST(started_in_the_background_it_waits_for_the_foreground)
{
    struct terminal *terminal =
        terminal_open("set -m; ptui " MUTUAL " & echo waiting; read -r line; fg", 80, 24);
    require(terminal_shows(terminal, "waiting"));
    assert_true(terminal_is_restored(terminal));
    press(terminal, "\r", " 1 of ");
    press(terminal, "j", "2 of 19");
    assert_quits(terminal);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quitting_restores_the_terminal),
        cmocka_unit_test(keys_arrive_in_either_of_their_spellings),
        cmocka_unit_test(moving_the_cursor_sends_only_what_changed),
        cmocka_unit_test(resizing_changes_the_layout_and_keeps_the_state),
        cmocka_unit_test(suspending_hands_the_terminal_back_and_resuming_repaints),
        cmocka_unit_test(the_editor_gets_the_terminal_and_the_path_as_one_argument),
        cmocka_unit_test(a_piped_profile_leaves_the_keys_to_the_terminal),
        cmocka_unit_test(a_lost_terminal_ends_it_even_if_the_hangup_is_ignored),
        cmocka_unit_test(signals_and_crashes_restore_the_terminal),
        cmocka_unit_test(the_mouse_works_and_can_be_turned_off),
        cmocka_unit_test(colour_leaves_the_background_alone_and_obeys_no_color),
        cmocka_unit_test(the_c_locale_gets_only_ascii),
        cmocka_unit_test(wide_and_control_characters_are_shown_not_obeyed),
        cmocka_unit_test(a_slow_load_shows_progress_and_ctrl_c_ends_it),
        cmocka_unit_test(errors_stay_on_the_screen),
        cmocka_unit_test(an_unknown_terminal_is_taken_for_xterm),
        cmocka_unit_test(in_the_background_it_ends_on_sigterm),
        cmocka_unit_test(stopped_it_ends_on_sigterm_and_leaves_the_terminal_sound),
        cmocka_unit_test(started_in_the_background_it_waits_for_the_foreground),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
