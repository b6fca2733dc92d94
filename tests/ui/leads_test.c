/* What the source pane shows for a row that has no source. */
#include "support/driver.h"
#include "support/perf.h"
#include "support/sketch.h"

#define MAIN "main.main^3@app.go"
#define ALLOCATOR "runtime.mallocgc^900@/none/runtime/malloc.go:910"
#define CODER "encoding/json.Marshal@/none/encoding/json/coder.go:7"

static void write_program(void)
{
    write_text("app.go", "package main\n\nfunc main() {\n\ta = make(T)\n\tb = json.Marshal(a)\n}\n");
    sketch_write("app.pb", MAIN ":4 " ALLOCATOR " = 50\n" MAIN ":5 " CODER " " ALLOCATOR " = 30\n" MAIN
                                ":5 " CODER " = 7\nruntime.worker " ALLOCATOR " = 20\n" CODER " = 3\n");
}

TEST(the_users_lines_divide_a_rows_cost_and_lead_on)
{
    write_program();
    struct driver *driver = driver_open("app.pb", 80, 24);
    const char *screen = driver_type(driver, "/mallocgc\n\n");
    assert_contains(screen, "50.0%  app.go:4  a = make(T)");
    assert_contains(screen, "30.0%  app.go:5  b = json.Marshal(a)");
    assert_contains(screen, "20.0%  runtime.worker");
    assert_contains(screen, "press L");
    assert_contains(driver_type(driver, "j\n"), "main.main  flat");
    assert_contains(driver_cursor_row(driver), "b = json.Marshal(a)");
    driver_type(driver, "\x1b");
    assert_contains(driver_cursor_row(driver), "app.go:5");
    driver_type(driver, "e");
    assert_true(driver->request.kind == REQUEST_EDIT && driver->request.line == 5);
    assert_contains(driver_type(driver, "j\n"), "runtime.worker  flat");
    driver_close(driver);
}

TEST(files_packages_and_comparisons_have_leads_too)
{
    write_program();
    sketch_write("base.pb", "main.main^3@app.go:4 " ALLOCATOR " = 10\n");
    static const char *const cases[][3] = {{"--files app.pb", "/malloc\n\n", "50.0%  app.go:4"},
                                           {"--packages app.pb", "/json\n\n", "92.5%  app.go:5"},
                                           {"--diff_base=base.pb app.pb", "/malloc\n\n", "+40ns  app.go:4"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct driver *driver = driver_open(cases[i][0], 80, 24);
        driver_type(driver, cases[i][1]);
        assert_contains(driver_cursor_row(driver), cases[i][2]);
        assert_contains(driver_type(driver, "\n"), "func main() {");
        driver_close(driver);
    }
}

TEST(under_my_code_a_library_leads_to_the_lines_that_call_it)
{
    write_program();
    struct driver *driver = driver_open("--mine app.pb", 80, 24);
    assert_contains(driver_type(driver, "/json\n\n"), "apart from this row");
    assert_contains(driver_cursor_row(driver), "app.go:5  b = json.Marshal(a)");
    assert_contains(driver_type(driver, "\n"), "func main() {");
    driver_close(driver);
}

TEST(without_lines_the_callers_stand_in_and_recursion_counts_once)
{
    write_text("plain.folded", "main;parse;walk;walk 3\nmain;walk;visit;walk 1\n");
    struct driver *driver = driver_open("plain.folded", 80, 24);
    const char *screen = driver_type(driver, "/walk\n\n");
    assert_contains(screen, "75.0%  parse");
    assert_contains(screen, "25.0%  visit");
    assert_contains(driver_type(driver, "\n"), "parse  flat");
    driver_close(driver);
}

TEST(code_without_lines_shows_its_assembly)
{
    need_program("cc");
    need_perf();
    write_text("bare.c", "volatile long n;\nvoid spin(void) { while (n < 100000000) n++; }\n"
                         "int main(void) { spin(); }\n");
    output_of("cc -O0 -o bare bare.c && " PERF_RECORD " -g -o bare.data ./bare");
    struct driver *driver = driver_open("bare.data", 80, 24);
    const char *screen = driver_type(driver, "/spin\n\n");
    assert_contains(screen, "assembly of bare");
    assert_contains(screen, "Build it with -g");
    assert_contains(driver_type(driver, "a"), "100%  main");
    assert_contains(driver_type(driver, "a"), "assembly of bare");
    driver_close(driver);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_users_lines_divide_a_rows_cost_and_lead_on),
        cmocka_unit_test(files_packages_and_comparisons_have_leads_too),
        cmocka_unit_test(under_my_code_a_library_leads_to_the_lines_that_call_it),
        cmocka_unit_test(without_lines_the_callers_stand_in_and_recursion_counts_once),
        cmocka_unit_test(code_without_lines_shows_its_assembly),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
