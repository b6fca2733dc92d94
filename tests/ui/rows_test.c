/* The order of rows, and rows that fold: in top, the tree and the labels. */
#include "support/driver.h"
#include "support/sketch.h"

#define ESC "\x1b"
#define SAMPLED "types samples/count cpu/nanoseconds\n"
#define WRAPPED "main first second third work left = 500\nmain first second third work right = 499\n"

static struct driver *open_sketch(const char *sketch)
{
    sketch_write("in.pb", sketch);
    return driver_open("in.pb", 80, 24);
}

/* Asserts that the texts come in this order below the line that has the first. */
#define assert_order(screen, ...) check_order(screen, (const char *const[]){__VA_ARGS__, NULL})

static void check_order(const char *screen, const char *const *texts)
{
    for (; *texts; texts++) {
        assert_contains(screen, *texts);
        screen = strstr(screen, *texts) + strlen(*texts);
    }
}

TEST(wrappers_fold_into_a_row_that_opens_and_folds_again)
{
    struct driver *driver = open_sketch(WRAPPED);
    assert_order(driver_type(driver, "/main\n3"), "▾ main", "▸ 3 wrappers: first → second → third", "▾ work",
                 "left");
    assert_order(driver_type(driver, "jl"), "▾ first", "▾ second", "▾ third", "▾ work");
    assert_contains(driver_cursor_row(driver), "first");
    assert_contains(driver_type(driver, "h"), "3 wrappers");
    assert_contains(driver_type(driver, "R"), "3 wrappers");
    assert_contains(driver_type(driver, "\n"), "▾ second");
    assert_order(driver_type(driver, "1/left\n3c"), "▾ left", "▾ work", "3 callers: third ← second ← first",
                 "main");
    driver_close(driver);
}

TEST(search_and_the_selection_reach_into_a_chain)
{
    struct driver *driver = open_sketch(WRAPPED "main first second rare = 1");
    driver_type(driver, "/main\n3/rare");
    assert_contains(driver_cursor_row(driver), "rare");
    assert_contains(driver_type(driver, ESC), "3 wrappers");
    assert_contains(driver_type(driver, "/third\n"), "2 wrappers: first → second");
    assert_contains(driver_cursor_row(driver), "▾ third");
    assert_order(driver_type(driver, "1/first\n3A*"), "▾ first", "2 wrappers: second → third");
    driver_close(driver);
}

TEST(the_users_call_into_a_library_is_never_folded)
{
    struct driver *driver = open_sketch("main.main@m.go:1 main.a@m.go:2 main.b@m.go:3 main.save@m.go:4 "
                                        "fmt.Sprint@f.go:1 fmt.print@f.go:2 fmt.pad@f.go:3 = 50");
    assert_order(driver_type(driver, "/main.main\n3"), "2 wrappers: a → b", "▾ main.save",
                 "2 wrappers: Sprint → print", "fmt.pad");
    driver_close(driver);
}

TEST(the_hot_path_stops_and_says_why)
{
    struct driver *driver =
        open_sketch(SAMPLED "main fan a x = 30 300\nmain fan b = 29 290\nmain fan c = 28 280\n"
                            "main own = 20 200\nmain own tail = 6 60\n"
                            "main rare one = 3 30\nmain rare = 1 10");
    assert_contains(driver_type(driver, "/main\n3*"), "Stopped at fan: its 870ns spreads over 3 callees");
    assert_contains(driver_cursor_row(driver), "fan");
    assert_contains(driver_type(driver, "*"), "Stopped at x: no sample shows it calling further");
    assert_contains(driver_type(driver, "/own\n*"), "Stopped at own: 200ns of its 260ns is its own");
    assert_contains(driver_type(driver, "/rare\n*"), "only 3 samples");
    driver_close(driver);
}

TEST(a_function_that_calls_nothing_shows_its_callers)
{
    struct driver *driver = open_sketch("main parse leaf = 70\nmain print leaf = 30");
    assert_order(driver_type(driver, "/leaf\n3"), "callees of leaf", "Its callers", "70ns", "parse", "30ns",
                 "print");
    driver_close(driver);
}

TEST(under_my_code_enter_on_a_library_opens_the_source)
{
    sketch_write("in.pb", "main.main@m.go:1 = 10\nnet/http.serve@h.go:1 = 50");
    struct driver *driver = driver_open("--mine in.pb", 80, 24);
    assert_contains(driver_type(driver, "3A/http\n\n"), "[2 Source]");
    assert_contains(driver_type(driver, ESC "1/http\n\n"), "[2 Source]");
    driver_close(driver);
}

TEST(a_selection_far_down_is_drawn_among_its_neighbours)
{
    struct buffer sketch = {0};
    for (int i = 100; i < 160; i++)
        buffer_format(&sketch, "main.f%d@m.go:%d ", i, i);
    buffer_add(&sketch, "main.f130x@m.go:9 runtime.mallocgc@r.go:1 = 50");
    struct driver *driver = open_sketch(sketch.bytes);
    assert_order(driver_type(driver, ""), "function", "main.f126", "main.f130x", "main.f135");
    assert_contains(driver_cursor_row(driver), "main.f130x");
    driver_close(driver);
    buffer_free(&sketch);
}

TEST(sorting_shows_the_top_of_the_new_order)
{
    struct buffer sketch = {0};
    for (int i = 100; i < 200; i++)
        buffer_format(&sketch, "main f%d = %d\n", i, i);
    struct driver *driver = open_sketch(sketch.bytes);
    assert_contains(driver_type(driver, "/f150\ns"), "by cum · 1 of 101");
    assert_contains(driver_cursor_row(driver), "main");
    assert_contains(driver_type(driver, "S"), "reversed · 1 of 101");
    assert_contains(driver_cursor_row(driver), "f100");
    assert_order(driver_type(driver, "/f197\nS"), "by cum · 4 of 101", "main", "f199");
    driver_close(driver);
    buffer_free(&sketch);
}

/* `big` moves by 100 samples in 10,000, which is one standard deviation; the others by many. */
static struct driver *open_comparison(void)
{
    sketch_write("old.pb",
                 SAMPLED "main big = 10000 10000\nmain small = 20 20\nmain dead = 60 60\nmain tiny = 2 2");
    sketch_write("new.pb", SAMPLED
                 "main big = 10100 10100\nmain small = 100 100\nmain born = 70 70\nmain tiny = 52 52");
    return driver_open("--diff_base=old.pb new.pb", 80, 24);
}

TEST(significant_changes_come_before_larger_noise_and_have_their_own_proportion)
{
    struct driver *driver = open_comparison();
    assert_order(driver_type(driver, "g"), "vs old", "+400%", "small", " new ", "born", " gone ", "dead",
                 "×26", "tiny", "~+100ns", "+1.0%", "big");
    assert_order(driver_type(driver, "S"), "vs old", "tiny", "dead", "born", "small", "big");
    assert_order(driver_type(driver, "ssssss"), "vs old▾", "born", "tiny", "small", "dead", "big");
    driver_close(driver);
}

TEST(the_hot_path_of_a_comparison_passes_noise_only_to_reach_a_real_change)
{
    sketch_write("old.pb", SAMPLED "main run big = 10000 10000\nmain run small = 20 20");
    sketch_write("new.pb", SAMPLED "main run big = 10010 10010\nmain run small = 100 100");
    struct driver *driver = driver_open("--diff_base=old.pb new.pb", 80, 24);
    assert_contains(driver_type(driver, "/main\n3*"), "Stopped at small");
    driver_close(driver);
    sketch_write("new.pb", SAMPLED "main run big = 10100 10100\nmain run small = 20 20");
    driver = driver_open("--diff_base=old.pb new.pb", 80, 24);
    assert_contains(driver_type(driver, "/main\n3*"), "Stopped at main: the change in its largest callee");
    driver_close(driver);
}

TEST(the_live_view_of_changes_sorts_by_growth)
{
    sketch_write("live.pb", "types inuse_space/bytes\nmain freed = 900\nmain leak = 10\nmain steady = 5");
    struct driver *driver = driver_open("--live=1s live.pb", 80, 24);
    sketch_write("live.pb", "types inuse_space/bytes\nmain freed = 100\nmain leak = 40\nmain steady = 5");
    driver_type(driver, "r");
    driver_finish_reading(driver);
    assert_order(driver_type(driver, "VV"), "by growth in flat · 1 of", "leak", "steady", "freed");
    driver_close(driver);
}

TEST(a_key_with_thousands_of_values_starts_folded_and_search_reaches_them)
{
    struct buffer sketch = {0};
    for (int i = 0; i < 2000; i++)
        buffer_format(&sketch, "main = 1 # request=r%dx tenant=%s\n", i, i % 4 ? "acme" : "globex");
    struct driver *driver = open_sketch(sketch.bytes);
    assert_order(driver_type(driver, "5"), "▸ request  2,000 values, folded", "▾ tenant", "acme", "globex");
    driver_type(driver, "/r1234x");
    assert_contains(driver_cursor_row(driver), "r1234x");
    assert_contains(driver_type(driver, ESC), "2,000 values, folded");
    assert_contains(driver_type(driver, "g\n"), "r0x");
    assert_contains(driver_type(driver, "jjh"), "2,000 values, folded");
    assert_lacks(driver_type(driver, "j "), "acme");
    assert_contains(driver_type(driver, "ll\n"), "left by tenant=acme");
    assert_contains(driver_type(driver, ""), "1,500 values, folded");
    driver_close(driver);
    buffer_free(&sketch);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wrappers_fold_into_a_row_that_opens_and_folds_again),
        cmocka_unit_test(search_and_the_selection_reach_into_a_chain),
        cmocka_unit_test(the_users_call_into_a_library_is_never_folded),
        cmocka_unit_test(the_hot_path_stops_and_says_why),
        cmocka_unit_test(a_function_that_calls_nothing_shows_its_callers),
        cmocka_unit_test(under_my_code_enter_on_a_library_opens_the_source),
        cmocka_unit_test(a_selection_far_down_is_drawn_among_its_neighbours),
        cmocka_unit_test(sorting_shows_the_top_of_the_new_order),
        cmocka_unit_test(significant_changes_come_before_larger_noise_and_have_their_own_proportion),
        cmocka_unit_test(the_hot_path_of_a_comparison_passes_noise_only_to_reach_a_real_change),
        cmocka_unit_test(the_live_view_of_changes_sorts_by_growth),
        cmocka_unit_test(a_key_with_thousands_of_values_starts_folded_and_search_reaches_them),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
