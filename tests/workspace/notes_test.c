/* Expected figures are those of examples/README.md, or of sketches small enough to add up by eye. */
#include "support/driver.h"
#include "support/sketch.h"

#define DEEP "examples/deep/cpu.pb.gz"
#define POOL "examples/pool/"

static const char *note_value(const char *arguments, const char *id)
{
    need_program("jq");
    return output_of("ptui --notes --json %s | jq -c '[.notes[] | select(.id == \"%s\").value]'", arguments,
                     id);
}

static const char *cum_of(const char *arguments, const char *name)
{
    return output_of("ptui --top --json %s | jq '.rows[] | select(.name == \"%s\").cum'", arguments, name);
}

TEST(cut_stacks_have_their_exact_value_and_go_back_on_request)
{
    assert_string_equal(note_value(DEEP, "truncated"), "[2060000000]\n");
    assert_string_equal(note_value("examples/deepheap/heap.pb.gz", "truncated"), "[4530784]\n");
    assert_string_equal(cum_of(DEEP, "main.main"), "890000000\n");
    assert_string_equal(cum_of(DEEP, "[truncated]"), "");
    assert_string_equal(cum_of("--reattach " DEEP, "main.main"), "2950000000\n");
    assert_string_equal(cum_of("--reattach " DEEP, "main.findLoops"), "2450000000\n");
    assert_string_equal(cum_of("--reattach --focus=^main.main$ " DEEP, "main.dfs"), "2450000000\n");
    assert_string_equal(
        output_of("ptui --callees --json " DEEP " | jq -c '.root.children[0] | [.name, .cum, .synthetic]'"),
        "[\"[truncated]\",2060000000,true]\n");
    assert_string_equal(
        output_of("ptui --top --json " DEEP " | jq -c '[.rows[] | select(.cum_may_be_low).name] | sort'"),
        "[\"main.findLoops\",\"main.main\",\"runtime.main\"]\n");
}

TEST(reattaching_changes_no_flat_under_any_filter)
{
    need_program("jq");
    static const char *const filters[] = {
        "", "--lines", "--mine", "--hide=main", "--show=weigh", "--noinlines", "--tagroot=x"};
    for (size_t i = 0; i < COUNT_OF(filters); i++)
        output_of("flats() { ptui --top --json %s \"$@\" " DEEP
                  " | jq -c '.total, ([.rows[] | select(.flat != 0) | [.name, .line, .flat]] | sort)'; }; "
                  "flats >a; flats --reattach >b; test -s a && cmp a b",
                  filters[i]);
}

TEST(warnings_go_beside_the_reports_that_they_affect)
{
    assert_contains(shell("ptui --top " DEEP).err, "cut at 64 frames");
    assert_string_equal(shell("ptui --comments " DEEP).err, "");
    assert_string_equal(shell("ptui --notes " DEEP).err, "");
}

TEST(a_healthy_profile_raises_no_warning)
{
    need_program("jq");
    assert_string_equal(output_of("for f in examples/*/*.pb.gz; do case $f in */deep*) continue; esac; "
                                  "ptui --notes --json $f | jq '.notes[] | select(.warning).text'; done"),
                        "");
    assert_string_equal(note_value("examples/inline/cpu.pb.gz", "recursion"), "[]\n");
    assert_string_equal(note_value("examples/mutual/cpu.pb.gz", "runtime-heavy"), "[]\n");
    assert_string_equal(output_of("ptui --notes --json " DEEP " | jq .samples"), "296\n");
}

TEST(each_flaw_is_noted_with_its_share)
{
    sketch_write("flawed.pb",
                 "types samples/count cpu/nanoseconds\n"
                 "main.main main.f main.f = 5 50\nmain.main ? = 4 40\n= 3 30\n"
                 "runtime._System runtime.memmove = 1 10\nruntime/pprof.lostProfileEvent = 2 20\n"
                 "main.main ? ? main.g = 6 60\nmain.main runtime.mallocgc = 30 300\n");
    assert_string_equal(note_value("flawed.pb", "recursion"), "[]\n"); /* under a tenth */
    assert_string_equal(note_value("--ignore=mallocgc --relative_percentages flawed.pb", "recursion"),
                        "[50]\n");
    assert_string_equal(note_value("flawed.pb", "unsymbolized"), "[40]\n");
    assert_string_equal(note_value("flawed.pb", "no-stack"), "[40]\n");
    assert_string_equal(note_value("flawed.pb", "lost"), "[20]\n");
    assert_string_equal(note_value("flawed.pb", "few-samples"), "[null]\n");
    assert_contains(output_of("ptui --notes flawed.pb"), "[runtime-heavy]");

    sketch_write("off.pb", "types contentions/count delay/nanoseconds\n");
    assert_contains(shell("ptui --top off.pb").err, "runtime.SetMutexProfileFraction");
}

TEST(only_the_users_recursion_is_noted)
{
    sketch_write("repeats.pb", "_ZN3std4call _ZN3std4call main fib fib = 20\n"
                               "_ZN3std4call _ZN3std4call main Builtins_Enter work Builtins_Enter = 80\n");
    assert_string_equal(note_value("repeats.pb", "recursion"), "[20]\n");
    assert_contains(output_of("ptui --notes repeats.pb"), "such as fib,");
    sketch_write("imports.pb", "<module> <module> work = 1\n");
    assert_string_equal(note_value("imports.pb", "recursion"), "[]\n");
}

TEST(nobody_is_sent_to_start_at_a_negligible_line)
{
    sketch_write("small.pb", "main.main = 1\nruntime.gcBgMarkWorker = 999\n");
    assert_contains(output_of("ptui --notes small.pb"), "No function of yours costs more");
    sketch_write("large.pb", "main.main = 100\nruntime.gcBgMarkWorker = 900\n");
    assert_contains(output_of("ptui --notes large.pb"), "Start there.");
}

TEST(hotspot_names_are_judged_without_their_return_types)
{
    need_program("jq");
    assert_string_equal(
        output_of(
            "printf '%%s\\n' 'Interpreter;long J.work(int);int java.lang.Integer.compareTo(J) 5' "
            "'StubRoutines (1);java.lang.String shop.Cart.name(int, int) 3' >java.folded; "
            "ptui --top --mine --json java.folded | jq -c '[.rows[] | select(.flat > 0) | [.name, .flat]]'"),
        "[[\"long J.work(int)\",5],[\"java.lang.String shop.Cart.name(int, int)\",3]]\n");
}

TEST(what_a_runtime_brings_is_not_the_users)
{
    need_program("jq");
    assert_string_equal(
        output_of("printf '%%s\\n' 'app::main;__rustc::__rust_alloc 4' 'app::main;__rustc::rust_panic 2' "
                  "'app::main;sin@plt 1' "
                  "'node::Start 3' >brought.folded; "
                  "ptui --top --mine --json brought.folded | jq -c '[.rows[] | select(.flat > 0) | [.name, "
                  ".flat]]'"),
        "[[\"app::main\",7],[\"[runtime]\",3]]\n");
    assert_string_equal(
        output_of(
            "echo 'run (app.js:1);op (ext:core/01_core.js:1) 1' >deno.folded; "
            "ptui --top --mine --json deno.folded | jq '.rows[] | select(.flat > 0).name | test(\"^run\")'"),
        "true\n");
}

TEST(the_hot_path_ends_where_no_call_is_heavy)
{
    sketch_write("hot.pb", "types n/count\nmain.a main.b main.c = 30\nmain.a main.b main.d main.e = 9\n"
                           "main.a main.f = 21\nmain.g main.e = 40\n");
    assert_contains(output_of("ptui --notes hot.pb"), "main.a → main.b → main.c: 30 (30.0%).");
    sketch_write("hot.pb",
                 "types n/count\nmain.a main.b = 9\nmain.a = 21\nmain.c = 25\nmain.d = 25\nmain.e = 20\n");
    assert_contains(output_of("ptui --notes hot.pb"), "Hot path   main.a: 30 (30.0%).");
}

TEST(a_count_agrees_with_its_noun)
{
    sketch_write("few.pb", "types goroutine/count\nmain.main main.f = 2\n");
    assert_contains(output_of("ptui --notes few.pb"), "main.f: 2 goroutines (");
    assert_contains(output_of("ptui --notes --divide_by=2 few.pb"), "main.f: 1 goroutine (");
}

TEST(changed_source_is_noted)
{
    output_of("mkdir moved && cp examples/mutual/* moved && sed -i '3i\\\\n\\n' moved/main.go");
    assert_string_equal(note_value("moved/cpu.pb.gz", "stale-source"), "[null]\n");
    assert_string_equal(note_value("examples/mutual/cpu.pb.gz", "stale-source"), "[]\n");
}

TEST(my_code_keeps_the_total_and_no_row_of_the_runtime)
{
    need_program("jq");
    static const char *const cases[][2] = {{"gc", "main.index"}, {"pipeline", ").Push"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        output_of("ptui --top --json --mine examples/%s/cpu.pb.gz >mine.json", cases[i][0]);
        output_of("jq -e '([.rows[].flat] | add) == .total and all(.rows[]; (.name | "
                  "startswith(\"runtime.\") | not) "
                  "and .flat == ([.causes[]?.value] | add // 0))' mine.json");
        assert_contains(output_of("jq '[.rows[] | select(.synthetic | not)][0].name' mine.json"),
                        cases[i][1]);
    }
}

TEST(my_code_is_split_by_cause_and_the_rest_is_named)
{
    need_program("jq");
    sketch_write("app.pb", "runtime.main main.main:5 main.f:9 runtime.mapassign = 10\n"
                           "runtime.main main.main:5 main.f:9 runtime.mapassign runtime.mallocgc = 20\n"
                           "runtime.main main.main:5 main.f:9 sort.Slice main.less:3 = 1\n"
                           "runtime.main main.main:5 main.f:8 sort.Slice = 4\n"
                           "runtime.main main.main:5 main.f:7 = 2\n"
                           "runtime.gcBgMarkWorker runtime.gcDrain = 50\n"
                           "runtime.mcall runtime.schedule runtime.futex = 7\n"
                           "net/http.(*conn).serve syscall.Syscall = 3\n");
    assert_string_equal(output_of("ptui --folded --mine app.pb"),
                        "[background GC] 50\n[net/http] 3\n[scheduler] 7\nmain.main;main.f "
                        "36\nmain.main;main.f;main.less 1\n");
    assert_string_equal(
        output_of("ptui --top --json --mine app.pb | jq -c '.rows[1].causes | map([.name, .value])'"),
        "[[\"allocation\",20],[\"maps\",10],[\"sort\",4],[\"own code\",2]]\n");
    assert_string_equal(cum_of("--mine=^sort app.pb", "sort.Slice"), "5\n");
    assert_contains(shell("ptui --top --mine=nothing app.pb").err, "matches nothing");
    assert_int_equal(shell("ptui --top '--mine=(' app.pb").status, 2);
}

TEST(holders_and_waiters_are_named_whatever_the_files_are_called)
{
    need_program("jq");
    output_of("cp " POOL "mutex.pb.gz block.pb.gz && cp " POOL "block.pb.gz mutex.pb.gz");
    assert_string_equal(
        output_of("for f in block mutex; do ptui --notes --json $f.pb.gz | jq -r .kind; done"),
        "mutex\nblock\n");
    assert_contains(output_of("ptui --notes block.pb.gz"), "Holders    main.healthCheck 11.80s (99.7%)");
    const char *waits = output_of("ptui --notes mutex.pb.gz");
    assert_contains(waits, "Waiters    main.release 10.67s");
    assert_contains(waits, "lock 11.85s, Cond 4.29s, channel send 2.72s, select 913ms, WaitGroup 1.16ms");
    assert_contains(output_of("ptui --notes " POOL "goroutine.pb.gz"),
                    "lock 7, Cond 1, channel send 1, running 1, sleep 1");
}

TEST(the_screen_uses_each_kinds_words)
{
    sketch_write("held.pb", "types contentions/count delay/nanoseconds\n"
                            "main.main main.Put main.Put.deferwrap1 sync.(*Mutex).Unlock = 1 4200000000\n");
    struct driver *driver = driver_open("held.pb", 120, 24);
    assert_contains(driver_type(driver, ""), "held up");
    assert_contains(driver_type(driver, "/Put\n"), "Others waited 4.20s for a lock that main.Put released.");
    assert_contains(driver_type(driver, "/deferwrap\n"),
                    "Others waited 4.20s for a lock that main.Put released.");
    assert_lacks(driver_type(driver, "M"), "deferwrap");
    driver_close(driver);

    driver = driver_open(POOL "block.pb.gz", 120, 24);
    assert_contains(driver_type(driver, "/main.acquire\n"),
                    "main.acquire waited 4.29s on a Cond and 1.19s for a lock.");
    driver_close(driver);
}

TEST(a_note_leads_to_its_evidence)
{
    struct driver *driver = driver_open(DEEP, 80, 24);
    assert_contains(driver_type(driver, ""), "≥890ms");
    driver_type(driver, "6");
    assert_screen(driver, "notes");
    assert_contains(driver_type(driver, "Gk\n"), "callees of [truncated]");
    assert_contains(driver_type(driver, "T1"), "2.95s  99.7%  main.main");
    driver_close(driver);

    driver = driver_open("examples/gc/cpu.pb.gz", 80, 24);
    assert_contains(driver_type(driver, "/mallocgc\n"), "llocat");
    driver_type(driver, "6jj\n");
    assert_screen(driver, "mine");
    assert_contains(driver_type(driver, "\x1b"), "Hot path");
    driver_close(driver);
}

TEST(a_line_says_how_many_samples_it_has)
{
    write_text("loop.go", "package main\n\nfunc f() {\n\tfor range x {\n\t}\n}\n");
    sketch_write("loop.pb", "types samples/count cpu/nanoseconds\nmain.f^3@loop.go:4 = 19 190000000\n");
    struct driver *driver = driver_open("loop.pb", 160, 24);
    assert_contains(driver_type(driver, "\n"), "190ms flat. That is 19 ± 4 samples. A loop's head");
    driver_close(driver);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cut_stacks_have_their_exact_value_and_go_back_on_request),
        cmocka_unit_test(reattaching_changes_no_flat_under_any_filter),
        cmocka_unit_test(warnings_go_beside_the_reports_that_they_affect),
        cmocka_unit_test(a_healthy_profile_raises_no_warning),
        cmocka_unit_test(each_flaw_is_noted_with_its_share),
        cmocka_unit_test(only_the_users_recursion_is_noted),
        cmocka_unit_test(nobody_is_sent_to_start_at_a_negligible_line),
        cmocka_unit_test(hotspot_names_are_judged_without_their_return_types),
        cmocka_unit_test(what_a_runtime_brings_is_not_the_users),
        cmocka_unit_test(the_hot_path_ends_where_no_call_is_heavy),
        cmocka_unit_test(a_count_agrees_with_its_noun),
        cmocka_unit_test(changed_source_is_noted),
        cmocka_unit_test(my_code_keeps_the_total_and_no_row_of_the_runtime),
        cmocka_unit_test(my_code_is_split_by_cause_and_the_rest_is_named),
        cmocka_unit_test(holders_and_waiters_are_named_whatever_the_files_are_called),
        cmocka_unit_test(the_screen_uses_each_kinds_words),
        cmocka_unit_test(a_note_leads_to_its_evidence),
        cmocka_unit_test(a_line_says_how_many_samples_it_has),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
