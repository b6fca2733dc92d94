/* Filters, labels and comparisons on the screen. */
#include "support/driver.h"
#include "support/sketch.h"

#define LABELS "examples/labels/cpu.pb.gz"
#define ESC "\x1b"

TEST(keys_filter_on_exactly_the_selection_and_can_be_undone)
{
    sketch_write("in.pb", "main run work = 50\nmain runner work = 30\nmain run idle = 20");
    struct driver *driver = driver_open("in.pb", 80, 24);
    const char *screen = driver_type(driver, "/run\nf");
    assert_contains(screen, "70.0% left by focus run\n");
    assert_lacks(screen, "runner");
    assert_contains(driver_type(driver, "/idle\ni"), "50.0% left by focus run · ignore idle\n");
    driver_type(driver, "/work\nxg");
    assert_contains(driver_cursor_row(driver), "50ns  50.0%  50.0%   50ns  50.0%  run");
    assert_lacks(driver_type(driver, "U"), "left by");
    assert_contains(driver_type(driver, "u"), "ignore idle · hide work\n");
    assert_contains(driver_type(driver, "uuuu"), "Nothing to undo");
    assert_contains(driver_type(driver, "U"), "no filter to clear");
    assert_contains(driver_type(driver, "/main\ni"), "The filters leave nothing");
    driver_close(driver);
}

TEST(undo_shows_the_earlier_rows_in_the_order_that_is_chosen_now)
{
    sketch_write("in.pb", "main run work = 50\nmain idle = 20");
    struct driver *driver = driver_open("in.pb", 80, 24);
    driver_type(driver, "iug");
    assert_contains(driver_cursor_row(driver), "work");
    driver_type(driver, "isug");
    assert_contains(driver_cursor_row(driver), "main");
    driver_type(driver, "jiSug");
    assert_contains(driver_cursor_row(driver), "idle");
    driver_close(driver);
}

TEST(keys_overtake_a_slow_query_and_escape_cancels_it)
{
    sketch_write("in.pb", "main run work = 50\nmain idle = 20");
    struct driver *driver = driver_open("in.pb", 80, 24);
    ui_handle(driver->ui, (struct event){.key = 'f'});
    ui_tick(driver->ui, 1000);
    const char *screen = driver_type(driver, "j" ESC);
    assert_contains(screen, "Cancelled");
    assert_lacks(screen, "left by");
    assert_contains(driver_cursor_row(driver), "idle");
    assert_contains(driver_type(driver, "f" ESC), "left by focus idle");
    ui_handle(driver->ui, (struct event){.key = 'u'});
    ui_tick(driver->ui, 2000);
    assert_contains(driver_type(driver, ESC), "left by focus idle");
    assert_lacks(driver_type(driver, "u"), "left by");
    driver_close(driver);
}

TEST(the_command_line_completes_recalls_and_explains)
{
    struct driver *driver = driver_open("examples/mutual/cpu.pb.gz", 80, 24);
    assert_contains(driver_type(driver, ":tagf\t"), ":tagfocus=");
    assert_contains(driver_type(driver, "\x15show\t"), "showcolumns  show=  show_from=");
    assert_contains(driver_type(driver, "\x15"
                                        "foc\tmain.\\(\\*parser\\).n\t\n"),
                    "33.9% left by focus=main.\\(\\*parser\\).number");
    assert_lacks(driver_type(driver, ":focus=\n"), "left by");
    driver_type(driver, ":");
    driver_send(driver, (struct event){.key = PRESS_UP});
    assert_contains(driver_send(driver, (struct event){.key = PRESS_UP}), ").number\n");
    assert_contains(driver_type(driver, ESC ":hide a(b\n"), "a(b <-- missing closing parenthesis");
    assert_contains(driver_type(driver, ":ignore=zzz\n"), "ignore=zzz matches nothing");
    assert_contains(driver_type(driver, ":unit ms\n:cum\n"), "2910ms");
    assert_contains(driver_type(driver, ":bogus\n"), "no option bogus");
    assert_contains(driver_type(driver, ":source_path\n"), "source_path needs a directory");
    driver_close(driver);
}

TEST(a_label_filters_exactly_and_two_compare)
{
    struct driver *driver = driver_open(LABELS, 80, 24);
    driver_type(driver, "5/acme\n");
    assert_screen(driver, "labels");
    assert_contains(driver_type(driver, "\n"), "42.0% left by tenant=acme\n");
    assert_contains(driver_type(driver, "uG\n"), "23.0% left by tenant (unlabelled)\n");
    const char *screen = driver_type(driver, "ug/acme\n /globex\n ");
    assert_contains(screen, "acme → globex · CPU time · 1.44s → 520ms");
    assert_contains(screen, "[1 Top]");
    assert_lacks(driver_type(driver, "u"), "→ globex");
    driver_close(driver);
}

TEST(a_narrow_terminal_keeps_the_open_tab_and_the_label_values)
{
    struct driver *driver = driver_open(LABELS, 30, 12);
    const char *screen = driver_type(driver, "5");
    assert_contains(screen, "[5 Labels]");
    assert_contains(screen, "%   search");
    assert_contains(driver_type(driver, "4"), "[4 Flame]");
    assert_contains(driver_type(driver, "6"), "[6 Notes]");
    driver_close(driver);
}

TEST(a_comparison_shows_before_after_and_the_change_in_every_pane)
{
    struct driver *driver =
        driver_open("-diff_base=examples/regress/old.pb.gz examples/regress/new.pb.gz", 160, 45);
    assert_screen(driver, "comparison");
    assert_contains(driver_type(driver, "j"), "within sampling noise");
    driver_close(driver);
    sketch_write("a.pb", "main old = 5");
    sketch_write("b.pb", "main fresh = 7");
    driver = driver_open("-base=a.pb b.pb", 80, 24);
    assert_contains(driver_type(driver, ""), "fresh new\n");
    assert_contains(driver_type(driver, "G3"), "old gone\n");
    driver_close(driver);
}

TEST(the_summary_gives_a_change_with_its_sign_and_as_a_share_of_the_total_before)
{
    sketch_write("a.pb", "main@app.c:1 = 40\nwork@app.c:9 = 60");
    sketch_write("b.pb", "main@app.c:1 = 40\nwork@app.c:9 = 10");
    struct driver *driver = driver_open("-diff_base=a.pb b.pb", 80, 24);
    assert_contains(driver_type(driver, "6"), "changed by -50ns (-50.0%)");
    driver_close(driver);
}

TEST(a_heaps_metrics_stand_side_by_side_and_each_sorts)
{
    struct driver *driver = driver_open("examples/leak/after.pb.gz", 80, 24);
    driver_type(driver, "A");
    assert_screen(driver, "metrics");
    assert_contains(driver_type(driver, "ssssg"), "memory allocated");
    assert_contains(driver_cursor_row(driver), "renderPage");
    driver_close(driver);
}

TEST(saving_writes_what_is_shown_and_asks_before_overwriting)
{
    struct driver *driver = driver_open("examples/mutual/cpu.pb.gz", 80, 10);
    assert_contains(driver_type(driver, "fwpart.pb.gz\n"), "Saved the profile");
    assert_contains(output_of("ptui part.pb.gz"), "of 1.12s total");
    write_text("top.txt", "precious");
    assert_contains(driver_type(driver, "uwtop.txt\n"), "Overwrite it?");
    assert_contains(driver_type(driver, "n"), "Nothing was saved");
    assert_string_equal(output_of("cat top.txt"), "precious");
    assert_contains(driver_type(driver, "wtop.txt\ny"), "Saved the pane");
    assert_contains(output_of("tail -n 1 top.txt"), "time.Since");
    assert_contains(driver_type(driver, "wno/such\n"), "cannot be written");
    driver_type(driver, "y");
    assert_string_equal(driver->request.text, "main.fib");
    driver_close(driver);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_filter_on_exactly_the_selection_and_can_be_undone),
        cmocka_unit_test(undo_shows_the_earlier_rows_in_the_order_that_is_chosen_now),
        cmocka_unit_test(keys_overtake_a_slow_query_and_escape_cancels_it),
        cmocka_unit_test(the_command_line_completes_recalls_and_explains),
        cmocka_unit_test(a_label_filters_exactly_and_two_compare),
        cmocka_unit_test(a_narrow_terminal_keeps_the_open_tab_and_the_label_values),
        cmocka_unit_test(a_comparison_shows_before_after_and_the_change_in_every_pane),
        cmocka_unit_test(the_summary_gives_a_change_with_its_sign_and_as_a_share_of_the_total_before),
        cmocka_unit_test(a_heaps_metrics_stand_side_by_side_and_each_sorts),
        cmocka_unit_test(saving_writes_what_is_shown_and_asks_before_overwriting),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
