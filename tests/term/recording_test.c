/* Recording on a real terminal, which the program has meanwhile. */
#include "support/recording.h"
#include "support/terminal.h"

static void press(struct terminal *terminal, const char *keys, const char *expected)
{
    terminal_type(terminal, keys);
    require(terminal_shows(terminal, expected));
}

static void assert_quits(struct terminal *terminal)
{
    terminal_type(terminal, "q");
    assert_int_equal(terminal_wait(terminal), 0);
    assert_true(terminal_is_restored(terminal));
    terminal_close(terminal);
}

TEST(the_program_reads_the_terminal_and_ctrl_c_opens_what_was_gathered)
{
    need_sampler();
    struct terminal *terminal = terminal_open(
        "exec ptui --record -- sh -c 'stty -echo; echo ready-$0; read -r x; exec ./recorded $x alone' now",
        80, 24);
    require(terminal_shows(terminal, "ready-now"));
    press(terminal, "60000\r", "spinning");
    press(terminal, "\x03", "  spin");
    press(terminal, "6", "stopped by an interrupt");
    assert_quits(terminal);
}

TEST(a_program_that_ignores_ctrl_c_is_killed_by_the_third)
{
    need_sampler();
    /* It answers once ptui has taken the signal too, since two that are pending count as one. */
    write_text("deaf",
               "trap 'until grep -q \"^ShdPnd:.0*$\" /proc/$PPID/status; do :; done; echo heard-it' INT\n"
               "echo ready-it; while :; do :; done\n");
    struct terminal *terminal = terminal_open("exec ptui --record -- sh deaf", 80, 24);
    require(terminal_shows(terminal, "ready-it"));
    press(terminal, "\x03", "heard-it");
    press(terminal, "\x03", "once more kills it");
    press(terminal, "\x03", "q quit");
    assert_quits(terminal);
}

TEST(an_edit_is_measured_against_the_source_as_it_was_recorded)
{
    need_sampler();
    output_of("cp recorded.c edited.c && gcc -O2 -g -fno-ipa-cp -pthread -o edited edited.c");
    struct terminal *terminal =
        terminal_open("exec ptui --record --save=first.pb.gz -- ./edited 150", 100, 30);
    require(terminal_shows(terminal, "Start at spin"));
    output_of("cp first.pb.gz copy.pb.gz && sed -i 's/^#define SKIMS 1/#define SKIMS 4\\n\\n/; s/sink ^= "
              "i/sink ^= i + 1/' edited.c && "
              "gcc -O2 -g -fno-ipa-cp -pthread -o edited edited.c");
    press(terminal, "B", "now the base");
    press(terminal, "r", "Start at skim");
    press(terminal, "0", "sink ^= i;");
    assert_contains(terminal_text(terminal), "sink ^= i + 1;");
    output_of("cmp first.pb.gz copy.pb.gz && test -s kept/record.edited.cpu.001.pb.gz && rm edited");
    press(terminal, "r", "Recording failed, so this is the earlier profile");
    assert_quits(terminal);
}

TEST(a_live_process_is_a_top_of_its_functions)
{
    need_sampler();
    struct terminal *terminal = terminal_open(
        "./recorded 60000 alone >/dev/null & trap 'kill $!' EXIT; ptui --pid=$! --live=200ms", 80, 24);
    require(terminal_shows(terminal, "Start at spin"));
    press(terminal, "V", "Sum of");
    require(terminal_shows(terminal, " captures"));
    assert_quits(terminal);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_program_reads_the_terminal_and_ctrl_c_opens_what_was_gathered),
        cmocka_unit_test(a_program_that_ignores_ctrl_c_is_killed_by_the_third),
        cmocka_unit_test(an_edit_is_measured_against_the_source_as_it_was_recorded),
        cmocka_unit_test(a_live_process_is_a_top_of_its_functions),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
