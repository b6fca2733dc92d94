/* Figures never stand beside the text of another version of a file, and right files are not refused. */
#include "support/perf.h"
#include "support/sketch.h"

#define GO_FILE "package lib\n\nfunc Work() {\n\tx++ // text\n}\n\nfunc Rest() {\n\ty++\n}\n"

static void assert_shown(const char *command)
{
    const char *listing = output_of("%s", command);
    assert_contains(listing, " text");
    assert_lacks(listing, "Not the version");
}

static void assert_refused(const char *command, const char *evidence)
{
    assert_contains(output_of("%s", command), evidence);
    assert_string_equal(
        output_of("%s --json | jq -c '[.functions[] | .source, .lines[].text] | unique'", command),
        "[null]\n");
}

TEST(a_function_in_its_place_is_refused_if_its_neighbour_has_moved)
{
    write_text("lib.go", GO_FILE);
    sketch_write("same.pb", "lib.Rest^7@lib.go:8 lib.Work^3@lib.go:4 = 1\n");
    sketch_write("other.pb", "lib.Rest^9@lib.go:10 = 1\nlib.Work^3@lib.go:4 = 1\n");
    assert_shown("ptui --list=Work same.pb");
    assert_refused("ptui --list=Work other.pb", "Rest does not start at line 9");
    assert_refused("ptui --list=Work --focus=Work other.pb", "Rest does not start at line 9");
    assert_shown("ptui --list=Work --diff_base=other.pb same.pb");
}

TEST(the_search_goes_on_to_the_right_version)
{
    write_text("wrong/lib/two.go", "package lib\n\nfunc Work() {\n\tz++\n}\n\n\nfunc Rest() {\n\ty++\n}\n");
    write_text("right/lib/two.go", GO_FILE);
    sketch_write("two.pb", "lib.Rest^7@lib/two.go:8 lib.Work^3@lib/two.go:4 = 1\n");
    assert_shown("ptui --list=Work --source_path=wrong:right two.pb");
}

TEST(a_path_that_names_another_version_is_refused)
{
    write_text("cache/example.org/dep@v1.3.0/dep.go", GO_FILE);
    sketch_write("v2.pb", "dep.Work^3@example.org/dep@v1.2.0/dep.go:4 = 1\n");
    sketch_write("v3.pb", "dep.Work^3@example.org/dep@v1.3.0/dep.go:4 = 1\n");
    assert_refused("ptui --list=Work --source_path=cache v2.pb", "it is of dep@v1.3.0, not dep@v1.2.0");
    assert_shown("ptui --list=Work --source_path=cache v3.pb");
    assert_shown("ptui --list=Work --trim_path=example.org/dep@v1.2.0 "
                 "--source_path=cache/example.org/dep@v1.3.0 v2.pb");

    write_text("app/go.mod", "module example.com/app\n");
    write_text("app/vendor/modules.txt", "# example.org/dep v1.3.0\n## explicit\nexample.org/dep\n");
    write_text("app/vendor/example.org/dep/dep.go", GO_FILE);
    assert_refused("ptui --list=Work --source_path=app v2.pb", "it is of v1.3.0, not v1.2.0");
    assert_shown("ptui --list=Work --source_path=app v3.pb");

    write_text("lib/python3.12/json/coder.py", "def work():\n    x = 1 # text\n");
    write_text("lib/python3.12/site-packages/pkg/mod.py", "def other():\n    x = 1 # text\n");
    sketch_write("py.pb", "work@/none/python3.9/json/coder.py:2 = 1\n"
                          "other@/none/python3.9/site-packages/pkg/mod.py:2 = 1\n");
    assert_refused("ptui --list=work py.pb", "it is of python3.12, not python3.9");
    assert_shown("ptui --list=other py.pb");
}

TEST(a_go_root_is_judged_by_its_label_and_by_its_other_files)
{
    write_text("root/VERSION", "go1.98.2\n");
    write_text("root/src/runtime/proc.go", GO_FILE);
    write_text("root/src/runtime/one.go", GO_FILE);
    write_text("root/src/runtime/two.go", GO_FILE);
    sketch_write("97.pb", "runtime.Work^3@/none/go1.97.0/src/runtime/proc.go:4 = 1\n");
    sketch_write("98.pb", "runtime.Work^3@/none/go1.98.0/src/runtime/proc.go:4 = 1\n");
    assert_refused("GOROOT=root ptui --list=Work 97.pb", "it is of Go 1.98, not 1.97");
    assert_shown("GOROOT=root ptui --list=Work 98.pb");
    sketch_write("bare.pb", "runtime.a^3@runtime/one.go:4 runtime.b^3@runtime/two.go:4 "
                            "runtime.Work^3@runtime/proc.go:4 = 1\n");
    assert_refused("GOROOT=root ptui --list=Work bare.pb", "of another release");
}

TEST(names_that_go_links_or_makes_up_are_no_change)
{
    write_text("link.go", "package lib\n\nvar v = f()\n\n//go:linkname timeSleep time.Sleep\n"
                          "func timeSleep() {\n\tx++ // text\n}\n");
    sketch_write("link.pb", "lib.init^1@link.go:3 time.Sleep^6@link.go:7 = 1\n");
    assert_shown("ptui --list=Sleep link.pb");
}

TEST(python_lines_must_lie_in_their_function)
{
    write_text("shop.py",
               "import x\nclass Cart:\n    @cached\n    def add(self):\n        def key(v):\n"
               "            return v\n        return 1 # text\n    def pay(self):\n        return 2\n");
    sketch_write("in.pb", "<module>@shop.py:2 add@shop.py:3 add@shop.py:7 key@shop.py:6 pay@shop.py:9 = 1\n");
    sketch_write("out.pb", "add@shop.py:9 = 1\n");
    assert_shown("ptui --list=add in.pb");
    assert_refused("ptui --list=add out.pb", "line 9 is not in add");
}

TEST(calls_that_all_stand_elsewhere_show_an_edit)
{
    write_text("calls.c", "void run(void)\n{\n    a = 1;\n    a = 2;\n    a = 3;\n    a = 4;\n    load();\n"
                          "    save(); // text\n}\n");
    sketch_write("was.pb", "run@calls.c:3 load = 1\nrun@calls.c:4 save = 1\n");
    sketch_write("is.pb", "run@calls.c:7 load = 1\nrun@calls.c:8 save = 1\n");
    assert_refused("ptui --list=run was.pb", "its calls stand 4 lines lower");
    assert_shown("ptui --list=run is.pb");
}

TEST(a_python_frame_without_lines_is_found_by_its_name)
{
    write_text("jit.py", "class A:\n    def add(self):\n        pass\nclass B:\n    def add(self): # text\n"
                         "        pass\n");
    write_text("jit.folded", "py::B.add:jit.py;malloc 5\n");
    assert_contains(output_of("ptui --list=B.add jit.folded"), "5:    def add(self): # text");
}

TEST(nodes_compiled_code_is_found_by_its_url)
{
    need_program("node");
    need_perf();
    write_text("my app/a.mjs",
               "let s = 0;\n\nfunction hot() { // text\n  for (let i = 0; i < 1e6; i++) s ^= i;\n}\n"
               "for (let i = 0; i < 200; i++) hot();\n");
    output_of(PERF_RECORD " -o node.data node --perf-basic-prof --no-turbo-inlining 'my app/a.mjs'");
    assert_shown("ptui --list='^hot$' node.data");
    output_of("sed -i '1s/^/\\n\\n\\n/' 'my app/a.mjs'");
    assert_refused("ptui --list='^hot$' node.data", "Not the version");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_function_in_its_place_is_refused_if_its_neighbour_has_moved),
        cmocka_unit_test(the_search_goes_on_to_the_right_version),
        cmocka_unit_test(a_path_that_names_another_version_is_refused),
        cmocka_unit_test(a_go_root_is_judged_by_its_label_and_by_its_other_files),
        cmocka_unit_test(names_that_go_links_or_makes_up_are_no_change),
        cmocka_unit_test(python_lines_must_lie_in_their_function),
        cmocka_unit_test(calls_that_all_stand_elsewhere_show_an_edit),
        cmocka_unit_test(a_python_frame_without_lines_is_found_by_its_name),
        cmocka_unit_test(nodes_compiled_code_is_found_by_its_url),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
