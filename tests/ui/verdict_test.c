/* The first screen: the verdict, and the cursor on the row that it names. */
#include "ptui/base/text.h"
#include "support/driver.h"
#include "support/sketch.h"

#define ESC "\x1b"
#define TIMES "types samples/count cpu/nanoseconds\n"
#define GC "examples/gc/cpu.pb.gz"
#define LEAK "--diff_base=examples/leak/before.pb.gz examples/leak/after.pb.gz"
#define REGRESS "--diff_base=examples/regress/old.pb.gz examples/regress/"

/* The functions follow from what the programs in examples/ were written to do. */
static const struct example {
    const char *snapshot, *arguments, *function, *why;
} examples[] = {
    {"pipeline", "examples/pipeline/cpu.pb.gz", "main.(*Transform).Push", "channels and locks"},
    {"mutual", "examples/mutual/cpu.pb.gz", "main.fib", "in its own code"},
    {"deep", "examples/deep/cpu.pb.gz", "main.weigh", "via dfs"},
    {"deepheap", "examples/deepheap/heap.pb.gz", "main.newPayload", "via grow"},
    {"gc", GC, "main.index", "maps"},
    {"leak-before", "examples/leak/before.pb.gz", "main.loadCatalog", "still in use"},
    {"leak-after", "examples/leak/after.pb.gz", "main.loadCatalog", "still in use"},
    {"leak-growth", LEAK, "main.rememberRequest", "grew by 42.7 MiB"},
    {"leak-churn", "--alloc_space " LEAK, "main.renderPage", "grew by 642 MiB"},
    {"mutex", "examples/pool/mutex.pb.gz", "main.healthCheck", "caused 11.80s"},
    {"block", "examples/pool/block.pb.gz", "main.release", "for a lock"},
    {"goroutine", "examples/pool/goroutine.pb.gz", "main.release", "6 goroutines"},
    {"labels", "examples/labels/cpu.pb.gz", "main.burn", "its own code"},
    {"regress-old", "examples/regress/old.pb.gz", "main.score", "1.24s"},
    {"regress-rerun", "examples/regress/old-rerun.pb.gz", "main.score", "1.29s"},
    {"regress-new", "examples/regress/new.pb.gz", "main.score", "its own code"},
    {"regress-change", REGRESS "new.pb.gz", "main.validate", "grew by 6"},
    {"regress-noise", REGRESS "old-rerun.pb.gz", NULL, "No significant change"},
    {"inline", "examples/inline/cpu.pb.gz", "main.hashAll", "710ms"},
};

static void assert_first_screen(const struct example *example, int width, int height)
{
    struct buffer text = {0};
    struct driver *driver = driver_open(example->arguments, width, height);
    assert_contains(driver_type(driver, ""), example->why);
    if (example->function) {
        buffer_format(&text, "\n Start at %s (main.go:", example->function);
        assert_contains(driver_type(driver, ""), text.bytes);
        assert_contains(driver_cursor_row(driver), example->function);
        buffer_cut(&text, 0);
        buffer_format(&text, "callees of %s", example->function);
        if (width > 80)
            assert_contains(driver_type(driver, ""), text.bytes);
    }
    buffer_cut(&text, 0);
    buffer_format(&text, "first/%s-%dx%d", example->snapshot, width, height);
    assert_screen(driver, text.bytes);
    driver_close(driver);
    buffer_free(&text);
}

TEST(the_first_screen_of_each_example_names_its_fault)
{
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        assert_first_screen(&examples[i], 80, 24);
        assert_first_screen(&examples[i], 160, 45);
    }
}

TEST(the_notes_and_their_json_name_the_same_place)
{
    need_program("jq");
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        const struct example *example = &examples[i];
        assert_contains(output_of("ptui --notes --json %s | jq -r .start.name", example->arguments),
                        example->function ? example->function : "null");
        assert_contains(output_of("ptui --notes %s | grep '^Your code'", example->arguments),
                        example->function ? example->function : "may be chance");
    }
    sketch_write("lines.pb", "main@a.c:1 f@b.c:7 = 30\nmain@a.c:1 f@b.c:9 = 35\nmain@a.c:2 g@b.c:20 = 40\n");
    assert_string_equal(output_of("ptui --notes --json lines.pb | jq -c .start"),
                        "{\"name\":\"f\",\"file\":\"b.c\",\"line\":9}\n");
    write_text("bare.folded", "main;work 5\n");
    assert_string_equal(output_of("ptui --notes --json bare.folded | jq -c .start"),
                        "{\"name\":\"work\",\"file\":null,\"line\":null}\n");
}

TEST(one_key_goes_to_the_line_and_another_puts_the_verdict_away)
{
    struct driver *driver = driver_open(GC, 80, 24);
    assert_contains(driver_type(driver, "G0"), "[2 Source]");
    assert_contains(driver_cursor_row(driver), " 48 ");
    assert_contains(driver_type(driver, ESC), "[1 Top]");
    assert_lacks(driver_cursor_row(driver), "main.index");
    assert_lacks(driver_type(driver, "!"), "Start at");
    assert_contains(driver_type(driver, "!"), "Start at main.index");
    assert_contains(driver_send(driver, (struct event){MOUSE_CLICK, 1, 12}), "[2 Source]");
    driver_close(driver);
    driver = driver_open(REGRESS "old-rerun.pb.gz", 80, 24);
    assert_contains(driver_type(driver, "0"), "[6 Notes]");
    driver_close(driver);
}

TEST(the_verdict_follows_the_query_and_leaves_the_cursor)
{
    struct driver *driver = driver_open(GC, 80, 24);
    assert_contains(driver_type(driver, "/collect\n:ignore=main.index\n"), "Start at main.nameRecords");
    assert_contains(driver_cursor_row(driver), "main.collect");
    assert_contains(driver_type(driver, "u"), "Start at main.index");
    assert_contains(driver_type(driver, ":ignore=main.index\n0"), "main.nameRecords  flat");
    assert_contains(driver_type(driver, ":focus=zzz\n"), "no samples to go by");
    driver_close(driver);
}

TEST(a_key_that_comes_before_the_verdict_keeps_its_row)
{
    struct driver *driver = driver_open(GC, 80, 24);
    struct error error;
    ui_free(driver->ui);
    driver->ui = ui_create(driver->session, &(struct ui_options){driver->command.query}, &error);
    require(driver->ui);
    ui_resize(driver->ui, 24, 80);
    const char *screen = driver_type(driver, "j");
    assert_contains(screen, "Start at main.index");
    assert_contains(screen, "by flat · 2 of");
    driver_close(driver);
}

static void assert_verdict(const char *arguments, const char *expected)
{
    struct driver *driver = driver_open(arguments, 160, 45);
    assert_contains(driver_type(driver, ""), expected);
    driver_close(driver);
}

TEST(a_change_beyond_noise_comes_before_a_larger_one_within_it)
{
    sketch_write("old.pb", TIMES "main.main main.big = 4000 40000\nmain.main main.small = 10 100\n");
    sketch_write("new.pb", TIMES "main.main main.big = 4100 41000\nmain.main main.small = 90 900\n");
    assert_verdict("--diff_base=old.pb new.pb", "Start at main.small: grew by 800ns");
    assert_verdict("--diff_base=new.pb old.pb", "Start at main.small: shrank by 800ns");
    assert_verdict("--diff_base=old.pb old.pb", "nothing changed");
    sketch_write("gc.pb", TIMES "main.main main.big = 4000 40000\nmain.main main.small = 10 100\n"
                                "runtime.gcBgMarkWorker = 900 9000\n");
    assert_verdict("--diff_base=old.pb gc.pb", "No change stands out in your code, but [background GC]");
}

TEST(of_memory_in_use_what_grew_comes_before_what_shrank)
{
    sketch_write("old.pb", "types inuse_space/bytes\nmain.cache = 9000\nmain.leak = 1000\n");
    sketch_write("new.pb", "types inuse_space/bytes\nmain.cache = 1000\nmain.leak = 2000\n");
    assert_verdict("--diff_base=old.pb new.pb", "Start at main.leak: grew by");
}

TEST(where_nothing_can_be_named_it_says_why)
{
    static const char *const sketches[][2] = {
        {"", "there are no samples"},
        {"main.main = 10\nruntime.mcall runtime.schedule = 90\n",
         "90.0% is in stacks with none of your code"},
        {"runtime.mcall runtime.schedule = 90\n", "none of this is known to be your code"},
        {TIMES "main.main main.f = 2 20\nmain.main main.g = 1 10\n", "too few samples"},
        {"types wall/nanoseconds\nmain.loop runtime.gopark = 10\nnet/http.serve runtime.gopark = 90\n",
         "100% is waiting"},
    };
    for (size_t i = 0; i < COUNT_OF(sketches); i++) {
        sketch_write("unclear.pb", sketches[i][0]);
        assert_verdict("unclear.pb", "\n No clear place to start: ");
        assert_verdict("unclear.pb", sketches[i][1]);
    }
}

TEST(a_profile_of_idling_opens_on_the_users_code_all_the_same)
{
    sketch_write("idle.pb", "types goroutine/count\nmain.loop runtime.chanrecv1 runtime.gopark = 2\n"
                            "net/http.serve runtime.selectgo runtime.gopark = 90\n");
    struct driver *driver = driver_open("idle.pb", 80, 24);
    assert_contains(driver_type(driver, ""), "No clear place to start");
    assert_contains(driver_cursor_row(driver), "main.loop");
    driver_close(driver);
}

TEST(the_gravest_warning_is_the_one_shown)
{
    assert_verdict("examples/deep/cpu.pb.gz", "\n Warning: Cut stacks (69.6%)");
    sketch_write("two.pb", TIMES "main.main main.f = 9 90\n= 1 10\n");
    assert_verdict("two.pb", "\n Warning: Too few samples");
    sketch_write("two.pb", TIMES "main.main main.f = 1 10\n= 9 90\n");
    assert_verdict("two.pb", "\n Warning: Samples without a stack (90.0%)");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_screen_of_each_example_names_its_fault),
        cmocka_unit_test(the_notes_and_their_json_name_the_same_place),
        cmocka_unit_test(one_key_goes_to_the_line_and_another_puts_the_verdict_away),
        cmocka_unit_test(the_verdict_follows_the_query_and_leaves_the_cursor),
        cmocka_unit_test(a_key_that_comes_before_the_verdict_keeps_its_row),
        cmocka_unit_test(a_change_beyond_noise_comes_before_a_larger_one_within_it),
        cmocka_unit_test(of_memory_in_use_what_grew_comes_before_what_shrank),
        cmocka_unit_test(where_nothing_can_be_named_it_says_why),
        cmocka_unit_test(a_profile_of_idling_opens_on_the_users_code_all_the_same),
        cmocka_unit_test(the_gravest_warning_is_the_one_shown),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
