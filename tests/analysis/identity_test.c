/* One row is one function. */
#include "ptui/analysis/engine/result.h"
#include "ptui/runtimes/names.h"
#include "support/driver.h"
#include "support/sketch.h"

static const char loads[] = "<module> (mill.py:40);load (mill/config.py:12) 40\n"
                            "<module> (mill.py:40);load (mill/config.py:18);load (grain/reader.py:77) 220\n"
                            "<module> (mill.py:44);grind (mill/stones.py:9) 410\n";

/* As if another reader than pprof's had read the sketch. */
static struct profile *load_unlike_pprof(const char *sketch)
{
    struct profile *profile = sketch ? sketch_load(sketch) : NULL;
    if (profile)
        profile->has_pprof_names = false;
    return profile;
}

/* Checks the rows that have a flat, in the order of their first frames, each with its flat or its change. */
static void assert_rows(const char *sketch, const char *base_sketch, const char *expected)
{
    struct profile *subject = load_unlike_pprof(sketch), *base = load_unlike_pprof(base_sketch);
    struct catalog *catalog = catalog_create(subject, base);
    const struct query query = query_default();
    struct error error;
    struct result *result = result_compute(catalog, &query, NULL, &error);
    require(result);
    struct buffer rows = {0};
    for (uint32_t node = 0; node < result_node_count(result); node++) {
        const struct figures figures = result_figures(result, node);
        if (!figures.after.flat && !figures.before.flat)
            continue;
        buffer_join(&rows, "; ", result_node(result, node)->label);
        buffer_format(&rows, " %d%s", (int)figures.flat,
                      result_marks(result, node).recursive ? " again" : "");
        const struct place place = result_place(result, node);
        assert_int_equal(result_find(result, &place), node);
    }
    assert_string_equal(buffer_text(&rows), expected);
    buffer_free(&rows);
    result_release(result);
    catalog_release(catalog);
    profile_free(base);
    profile_free(subject);
}

TEST(namesakes_get_just_enough_to_tell_them_apart)
{
    assert_rows("f@/x/a.py:1 = 1\nf@/x/a.py:2 f@/x/b.py:1 = 2\ng@/x/a.py:9 = 3", NULL,
                "f (a.py) 1; f (b.py) 2; g 3");
    assert_rows("f@/x/p/i.js:1 = 1\nf@/x/q/i.js:1 = 2\nf@/x/q/j.js:1 = 3", NULL,
                "f (p/i.js) 1; f (q/i.js) 2; f (j.js) 3");
    assert_rows("f@a.js^10:11 = 1\nf@a.js^10:12 f@a.js^48:49 = 2\nf@a.js^48:50 f@a.js^48:49 = 4", NULL,
                "f (a.js:10) 1; f (a.js:48) 6 again");
    assert_rows("init@a.c^5:6 = 1\ninit@b.c^5:6 = 2", NULL, "init (a.c) 1; init (b.c) 2");
    assert_rows("parse@a.js:1 = 1\nparse@a.js:1 parse = 2", NULL, "parse (a.js) 1; parse (no file) 2");
}

TEST(one_function_stays_one_row)
{
    assert_rows("run@vm.c^5:6 = 1\nrun@ops.inc^5:90 = 2\nrun = 4", NULL, "run 7");
    assert_rows("p.F@p/a.go^5:6 = 1\np.F@p/b.go^9:90 = 2", NULL, "p.F 3");
    assert_rows("f@a.js^10:11 = 1\nf@a.js:11 = 2", NULL, "f 3");
}

TEST(a_function_that_moved_is_one_row_in_a_comparison)
{
    assert_rows("f@/new/p/i.js^12:13 = 10\nf@/new/p/i.js^14:15 = 20\nf@/new/q/i.js^3:4 = 30",
                "f@/old/p/i.js^10:11 = 1\nf@/old/p/i.js^12:13 = 2\nf@/old/q/i.js^1:2 = 3",
                "f (p/i.js:12) 9; f (p/i.js:14) 18; f (q/i.js) 27");
    assert_rows("f@a.js^48:49 = 10\nf@a.js^70:71 = 20", "f@a.js^10:11 = 1\nf@a.js^48:49 = 2",
                "f (a.js:48) 8; f (a.js:70) 20; f (a.js:10) -1");
    assert_rows("f@a.js^13:14 = 10\nf@a.js^55:56 = 20", "f@a.js^48:49 = 2", "f (a.js:13) 10; f (a.js:55) 18");
    assert_rows("f@app.3f.js^7:8 = 10", "f@app.9c.js^2:3 = 1", "f 9");
    assert_rows("g@b.py:1 f@a.py:1 = 10", "h@a.py:5 f@b.py:3 = 1", "f (a.py) 10; f (b.py) -1");
}

TEST(reports_keep_namesakes_apart)
{
    write_text("in.folded", loads);
    const char *out = output_of("ptui -top -json in.folded | tr -d ' \\n'");
    assert_contains(out, "\"name\":\"load\",\"file\":\"grain/reader.py\"");
    assert_lacks(out, "recursive");
    assert_lacks(output_of("ptui -callees in.folded"), "itself");
    assert_contains(output_of("ptui -peek '^load$' in.folded"), "|   load (reader.py)\n");
    assert_lacks(output_of("ptui '-callees=load (reader.py)' in.folded"), "config.py");
    const struct outcome outcome = shell("ptui -callees=load in.folded");
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "load (config.py)");
    assert_contains(outcome.err, "load (reader.py)");
}

TEST(keys_act_on_the_selected_namesake_alone)
{
    write_text("in.folded", loads);
    struct driver *driver = driver_open("in.folded", 100, 30);
    const char *screen = driver_type(driver, "/reader.py\ni");
    assert_contains(screen, "left by ignore load (reader.py)");
    driver_type(driver, "g/config.py\n");
    assert_contains(driver_cursor_row(driver), " 40 ");
    driver_type(driver, "Us");
    assert_contains(driver_cursor_row(driver), "load (config.py)");
    driver_close(driver);
}

#define INVOKE(number) \
    "\t 10 std::_Handler<int (int), run(int)::{lambda(int)#" number "}>::_M_invoke+0x1 (/bin/app)\n"
#define SAMPLE(frames) "app 1 1.0: 1 cycles: \n" frames "\t 20 main+0x1 (/bin/app)\n\n"

TEST(lambdas_and_overloads_are_not_recursion)
{
    write_text("in.txt", SAMPLE(INVOKE("1") INVOKE("2")) SAMPLE("\t 30 ns::put(int)+0x1 (/bin/app)\n"
                                                                "\t 40 ns::put(double)+0x1 (/bin/app)\n")
                             SAMPLE("\t 50 ns::at<0>+0x1 (/bin/app)\n\t 60 ns::at<1>+0x1 (/bin/app)\n"));
    const char *out = output_of("ptui -callees in.txt");
    assert_contains(out, "_M_invoke (lambda 1 in run)\n");
    assert_contains(out, "_M_invoke (lambda 2 in run)\n");
    assert_contains(out, "ns::put (int)\n");
    assert_contains(out, "ns::put (double)\n");
    assert_contains(out, "ns::at\n");
    assert_lacks(out, "itself");
    assert_contains(output_of("ptui -top -full_names in.txt"), "ns::put(double)\n");
}

TEST(a_pprof_file_keeps_its_rows_but_only_true_recursion_is_marked)
{
    sketch_write("in.pb", "main@m.c:1 size@a.h^3:4 +size@b.h^8:9 = 5");
    assert_contains(output_of("ptui -top in.pb"), "  size (partial-inline)\n");
    assert_lacks(output_of("ptui -top -json in.pb"), "recursive");
    assert_lacks(output_of("ptui -callees in.pb"), "itself");
    sketch_write("in.pb", "main@m.c:1 size@a.h^3:4 size@a.h^3:4 +size@b.h^8:9 = 5");
    assert_contains(output_of("ptui -top -json in.pb"), "recursive");
}

static void assert_package(const char *name, const char *file, const char *expected)
{
    struct buffer package = {0};
    name_package(&package, name, file);
    assert_string_equal(buffer_text(&package), expected);
    buffer_free(&package);
}

TEST(go_code_is_in_the_package_by_which_it_is_imported)
{
    assert_package("aeshashbody", "/usr/local/go/src/runtime/asm_amd64.s", "runtime");
    assert_package("memeqbody",
                   "/go/pkg/mod/golang.org/toolchain@v0.0.1-go1.24.0.linux-amd64/src/internal/bytealg/e.s",
                   "internal/bytealg");
    assert_package("x_cgo_init", "/opt/go/src/runtime/cgo/gcc_linux_amd64.c", "runtime/cgo");
    assert_package("sum", "/go/pkg/mod/example.com/m@v1.2.0/simd/sum.s", "example.com/m/simd");
    assert_package("type:.hash.example.com/m.Key", "<autogenerated>", "example.com/m");
    assert_package("type:.eq.[2]net/netip.Addr", "<autogenerated>", "net/netip");
    assert_package("step", "/home/src/runtime/vm.c", "/home/src/runtime");
}

TEST(a_mean_is_no_share_of_anything)
{
    sketch_write("in.pb", "types objects/count space/bytes\nmain big = 1 90000\nmain small = 999 999");
    const char *const reports[] = {"-top", "-top -mine", "-peek big", "-callees", "-list big", "-dot"};
    for (size_t i = 0; i < COUNT_OF(reports); i++) {
        const char *out = output_of("ptui -mean -unit=B %s in.pb | sed 's/[a-z]%%//g'", reports[i]);
        assert_contains(out, "90000B");
        assert_lacks(out, "%");
    }
    struct driver *driver = driver_open("-mean in.pb", 160, 40);
    assert_lacks(driver_type(driver, "g"), "%");
    driver_close(driver);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(namesakes_get_just_enough_to_tell_them_apart),
        cmocka_unit_test(one_function_stays_one_row),
        cmocka_unit_test(a_function_that_moved_is_one_row_in_a_comparison),
        cmocka_unit_test(reports_keep_namesakes_apart),
        cmocka_unit_test(keys_act_on_the_selected_namesake_alone),
        cmocka_unit_test(lambdas_and_overloads_are_not_recursion),
        cmocka_unit_test(a_pprof_file_keeps_its_rows_but_only_true_recursion_is_marked),
        cmocka_unit_test(go_code_is_in_the_package_by_which_it_is_imported),
        cmocka_unit_test(a_mean_is_no_share_of_anything),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
