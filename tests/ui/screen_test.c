#include "ptui/base/text.h"
#include "support/driver.h"
#include "support/sketch.h"

#define MUTUAL "examples/mutual/cpu.pb.gz"
#define ESC "\x1b"

TEST(each_pane_on_a_small_terminal)
{
    struct driver *driver = driver_open(MUTUAL, 80, 24);
    assert_screen(driver, "top");
    driver_type(driver, "/factor\n\n");
    assert_screen(driver, "source");
    driver_type(driver, "3*");
    assert_screen(driver, "tree");
    driver_type(driver, "gc*");
    assert_screen(driver, "callers");
    driver_type(driver, "?");
    assert_screen(driver, "help");
    assert_contains(driver_type(driver, "q"), "callers of");
    assert_int_equal(driver->request.kind, REQUEST_NONE);
    driver_type(driver, "q");
    assert_int_equal(driver->request.kind, REQUEST_QUIT);
    driver_close(driver);
}

TEST(the_panes_stand_together_and_follow_the_selection)
{
    struct driver *driver = driver_open("examples/pipeline/cpu.pb.gz", 160, 45);
    driver_type(driver, "/Push\n");
    assert_screen(driver, "together");
    const char *screen = driver_type(driver, "3j");
    assert_contains(screen, "callees of main.(*Transform).Push");
    assert_contains(screen, "main.(*Transform).Write  flat 160ms  cum 2.60s");
    assert_lacks(driver_type(driver, "z"), "by flat");
    driver_close(driver);
}

TEST(the_selection_survives_sorting_and_switching)
{
    struct driver *driver = driver_open(MUTUAL, 80, 24);
    driver_type(driver, "/term\n");
    for (const char *keys = "smm"; *keys; keys++) {
        driver_type(driver, (char[]){*keys, '\0'});
        assert_contains(driver_cursor_row(driver), "(*parser).term");
    }
    static const char *const rows[] = {
        "term main.go:", "mutual/main.go", "  main", "  mutual", "term main.go", "0x", "term ↻"};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        driver_type(driver, "o");
        assert_contains(driver_cursor_row(driver), rows[i]);
    }
    driver_type(driver, "g");
    assert_contains(driver_cursor_row(driver), "main.main");
    driver_type(driver, "Sg");
    assert_contains(driver_cursor_row(driver), "10ms");
    driver_close(driver);
}

TEST(search_moves_as_it_is_typed_and_can_be_cancelled)
{
    struct driver *driver = driver_open(MUTUAL, 80, 24);
    driver_type(driver, "/ACC");
    assert_contains(driver_cursor_row(driver), "fib");
    driver_type(driver, "\x15"
                        "acc");
    assert_contains(driver_cursor_row(driver), "accept");
    driver_type(driver, ESC);
    assert_contains(driver_cursor_row(driver), "fib");
    driver_type(driver, "/parser\nnnN");
    assert_contains(driver_cursor_row(driver), "accept");
    assert_contains(driver_type(driver, "/zzz\n"), "Nothing in this pane contains \"zzz\"");
    driver_close(driver);
}

TEST(enter_follows_a_call_and_escape_comes_back)
{
    struct driver *driver = driver_open(MUTUAL, 80, 24);
    driver_type(driver, "/factor\n\n]]]");
    assert_contains(driver_cursor_row(driver), "return fib(p.number())");
    assert_contains(driver_type(driver, "jj\n"), "main.(*parser).number  flat 990ms");
    driver_type(driver, ESC);
    assert_contains(driver_cursor_row(driver), "return fib(p.number())");
    driver_type(driver, "e");
    assert_true(driver->request.kind == REQUEST_EDIT && driver->request.line == 53 &&
                text_ends(driver->request.text, "mutual/main.go"));
    assert_contains(driver_type(driver, ESC), "[1 Top]");
    driver_close(driver);
}

TEST(without_the_file_the_lines_are_still_listed)
{
    sketch_write("lost.pb",
                 "main@/build/lost.c:3 parse@/build/lost.c:8 = 30\nmain@/build/lost.c:4 print = 10\n"
                 "main@/build/lost.c:4 flush = 5");
    write_text(".hidden/lost.c", "int main(void)\n{\n    parse();\n    print(), flush();\n}\n");
    struct driver *driver = driver_open("lost.pb", 80, 24);
    const char *screen = driver_type(driver, "/main\n\n");
    assert_contains(screen, "Source not found");
    assert_contains(screen, "└ parse");
    assert_contains(screen, "4  calls print and 1 more");
    assert_contains(screen, "Looked for it at:\n   /build/lost.c\n");
    assert_contains(driver_type(driver, "Lnowhere\n"), "nowhere is not a directory");
    screen = driver_type(driver, "L.hid\t\n");
    assert_contains(screen, "parse();");
    assert_contains(screen, "A guess by file name");
    driver_close(driver);
}

TEST(hot_lines_lead_on_to_a_functions_other_files)
{
    sketch_write("split.pb", "init@first.c:1 = 30\ninit@second.c:2 = 10");
    struct driver *driver = driver_open("split.pb", 80, 24);
    assert_contains(driver_type(driver, "\n"), "first.c (file 1 of 2)");
    assert_contains(driver_type(driver, "]"), "second.c (file 2 of 2)");
    assert_contains(driver_type(driver, "]"), "first.c (file 1 of 2)");
    driver_close(driver);
}

TEST(the_tree_opens_searches_unfolds_and_reroots)
{
    struct driver *driver = driver_open(MUTUAL, 80, 24);
    assert_lacks(driver_type(driver, "3A"), "main.main");
    assert_contains(driver_type(driver, "/fib\n"), "Match 1 of 1");
    assert_contains(driver_cursor_row(driver), "main.fib");
    assert_contains(driver_type(driver, "m"), "↻ itself, up to 8 deep");
    assert_contains(driver_cursor_row(driver), "main.fib");
    assert_contains(driver_type(driver, "h\n"), "callees of main.(*parser).factor");
    assert_lacks(driver_type(driver, "R*"), "↻ via");
    assert_contains(driver_type(driver, "R" ESC), "the whole program");
    assert_contains(driver_cursor_row(driver), "(*parser).factor");
    assert_lacks(driver_type(driver, " !"), "main.fib");
    driver_close(driver);
}

TEST(the_mouse_selects_sorts_and_switches)
{
    struct driver *driver = driver_open(MUTUAL, 80, 24);
    driver_send(driver, (struct event){MOUSE_CLICK, 6, 50});
    assert_contains(driver_cursor_row(driver), "number");
    driver_send(driver, (struct event){MOUSE_WHEEL_DOWN, 6, 50});
    assert_contains(driver_cursor_row(driver), "term");
    assert_contains(driver_send(driver, (struct event){MOUSE_CLICK, 4, 27}), "by cum");
    assert_contains(driver_send(driver, (struct event){MOUSE_CLICK, 3, 20}), "[3 Tree]");
    driver_close(driver);
}

TEST(empty_profiles_and_metrics_say_so)
{
    sketch_write("none.pb", "");
    struct driver *driver = driver_open("none.pb", 160, 45);
    assert_contains(driver_type(driver, "j\n]e3*c/x\nAo1"), "it has no samples");
    driver_close(driver);
    sketch_write("half.pb", "types alloc_space/bytes inuse_space/bytes\nmain = 4718592 0");
    driver = driver_open("half.pb", 80, 24);
    assert_contains(driver_type(driver, ""), "inuse_space, is empty, so this is alloc_space");
    assert_contains(driver_cursor_row(driver), "4.5 MiB");
    assert_contains(driver_type(driver, "m"), "no samples for inuse_space");
    driver_close(driver);
}

TEST(every_pane_says_why_it_is_empty)
{
    struct driver *driver = driver_open("--focus=zzz " MUTUAL, 80, 24);
    for (const char *pane = "1234"; *pane; pane++)
        assert_contains(driver_type(driver, (char[]){*pane, '\0'}), "The filters leave nothing");
    driver_close(driver);
}

TEST(the_source_pane_hints_only_at_what_can_be_done)
{
    write_text("bare.folded", "main;work 5\n");
    struct driver *driver = driver_open("bare.folded", 80, 24);
    const char *screen = driver_type(driver, "\n");
    assert_contains(screen, "\n work ");
    assert_lacks(screen, "without a line number");
    assert_lacks(screen, "e edit");
    assert_lacks(screen, "L locate");
    driver_close(driver);

    sketch_write("far.pb", "main@/a/directory/whose/name/is/so/long/that/it/would/push/the/name/of/the/file/"
                           "off/the/screen/far.c:3 = 1");
    driver = driver_open("far.pb", 80, 24);
    screen = driver_type(driver, "\n");
    assert_contains(screen, "L locate");
    assert_contains(screen, "/off/the/screen/far.c\n");
    driver_close(driver);
}

TEST(space_pages_the_help_and_q_quits_wherever_the_screen_says_so)
{
    struct driver *driver = driver_open(MUTUAL, 80, 24);
    assert_contains(driver_type(driver, "?"), "Reading the figures");
    const char *screen = driver_type(driver, " ");
    assert_lacks(screen, "Reading the figures");
    assert_contains(screen, "Esc or q closes");
    driver_type(driver, "q/");
    ui_resize(driver->ui, 3, 12);
    assert_contains(driver_type(driver, "q"), "q quits");
    assert_int_equal(driver->request.kind, REQUEST_QUIT);
    driver_close(driver);
}

TEST(names_keep_their_end_and_their_width)
{
    sketch_write(
        "names.pb",
        "example.com/a/very/long/path/to/some/store.(*Database).Commit = 4\n"
        "名前のとても長い関数名前のとても長い関数の終わり = 3\ne\xcc\x81\x1b[31m\xff\xe2\x80\x8f = 2");
    struct driver *driver = driver_open("names.pb", 61, 10);
    assert_screen(driver, "names");
    assert_contains(driver_type(driver, ">"), "example.com/a/very");
    driver_close(driver);
}

TEST(long_headings_and_names_in_sentences_are_cut_between_words)
{
    sketch_write("long.pb", "types alloc_in_new_tlab_objects/count alloc_in_new_tlab_bytes/bytes\n"
                            "main = 1 8");
    write_text("long.folded", "backtrace::backtrace::libunwind::trace 1\n");
    struct driver *driver = driver_open("long.folded", 80, 24);
    assert_contains(driver_type(driver, ""), "\n backtrace::libunwind::trace ");
    driver_close(driver);
    driver = driver_open("long.pb", 80, 24);
    assert_contains(driver_type(driver, "A"), " new_tlab_objects ");
    driver_close(driver);
}

TEST(a_stack_100000_deep_opens_in_every_pane)
{
    for (int distinct = 3; distinct <= 100000; distinct += 99997) {
        struct buffer sketch = {0};
        for (int i = 0; i < 100000; i++)
            buffer_format(&sketch, "f%d@deep.c:1 ", i % distinct);
        buffer_add(&sketch, "leaf = 7");
        sketch_write("deep.pb", sketch.bytes);
        buffer_free(&sketch);
        struct driver *driver = driver_open("deep.pb", 160, 45);
        assert_contains(driver_type(driver, "j2"), "f0  flat 0  cum 7ns (100%)");
        static const char *const ways[] = {"3g*", "Rg*", "A/leaf\n"};
        for (size_t i = 0; i < COUNT_OF(ways); i++) {
            driver_type(driver, ways[i]);
            assert_contains(driver_cursor_row(driver), "leaf");
        }
        driver_type(driver, "cg*");
        assert_contains(driver_cursor_row(driver), "f0");
        driver_close(driver);
    }
}

TEST(a_storm_of_keys_clicks_and_sizes_leaves_it_working)
{
    static const char keys[] = "jjjkkgG<>\n\n\t" ESC "\x7f/nN12356zzsS][LlhcAR* mo?\x04\x15"
                               "afiuUxMT:";
    static const char *const sources[] = {MUTUAL, "examples/leak/after.pb.gz", "examples/labels/cpu.pb.gz",
                                          "examples/deep/cpu.pb.gz"};
    for (uint64_t round = 0, seed = 0; round < COUNT_OF(sources); round++) {
        struct driver *driver = driver_open(sources[round], 160, 45);
        for (int step = 0; step < 1500; step++) {
            const uint32_t kind = random_below(&seed, 20);
            const int row = (int)random_below(&seed, 50), column = (int)random_below(&seed, 200);
            driver->canvas.ascii = step % 7 == 0;
            if (kind == 0)
                ui_resize(driver->ui, row + 1, column + 1);
            else if (kind < 4)
                driver_send(driver, (struct event){
                                        PRESS_UP + (int)random_below(&seed, MOUSE_WHEEL_DOWN - PRESS_UP + 1),
                                        row, column});
            else if (kind < 12)
                ui_handle(driver->ui, (struct event){.key = keys[random_below(&seed, sizeof keys - 1)]});
            else
                driver_type(driver, (char[]){keys[random_below(&seed, sizeof keys - 1)], '\0'});
        }
        ui_resize(driver->ui, 1, 1);
        driver_type(driver, ESC ESC "1");
        ui_resize(driver->ui, 24, 80);
        assert_contains(driver_type(driver, ""), "[1 Top]");
        driver_close(driver);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_pane_on_a_small_terminal),
        cmocka_unit_test(the_panes_stand_together_and_follow_the_selection),
        cmocka_unit_test(the_selection_survives_sorting_and_switching),
        cmocka_unit_test(search_moves_as_it_is_typed_and_can_be_cancelled),
        cmocka_unit_test(enter_follows_a_call_and_escape_comes_back),
        cmocka_unit_test(without_the_file_the_lines_are_still_listed),
        cmocka_unit_test(hot_lines_lead_on_to_a_functions_other_files),
        cmocka_unit_test(the_tree_opens_searches_unfolds_and_reroots),
        cmocka_unit_test(the_mouse_selects_sorts_and_switches),
        cmocka_unit_test(empty_profiles_and_metrics_say_so),
        cmocka_unit_test(every_pane_says_why_it_is_empty),
        cmocka_unit_test(the_source_pane_hints_only_at_what_can_be_done),
        cmocka_unit_test(space_pages_the_help_and_q_quits_wherever_the_screen_says_so),
        cmocka_unit_test(names_keep_their_end_and_their_width),
        cmocka_unit_test(long_headings_and_names_in_sentences_are_cut_between_words),
        cmocka_unit_test(a_stack_100000_deep_opens_in_every_pane),
        cmocka_unit_test(a_storm_of_keys_clicks_and_sizes_leaves_it_working),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
