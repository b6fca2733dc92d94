/* Profiles of calls without stacks, against pstats and callgrind_annotate. */
#include "support/driver.h"
#include "support/figures.h"

/* Two callers give `shared` different work, which the file cannot show. */
#define DIAMOND                                                                                      \
    "events: Ir\nfl=a.c\nfn=main\n1 10\ncfn=left\ncalls=1 10\n2 300\ncfn=right\ncalls=1 20\n3 100\n" \
    "fn=left\ncfn=shared\ncalls=3 30\n10 300\nfn=right\ncfn=shared\ncalls=1 30\n20 100\n"            \
    "fn=shared\n30 200\ncfn=leaf\ncalls=7 40\n31 200\nfn=leaf\n40 200\ntotals: 410\n"

static void run_valgrind(const char *options)
{
    need_program("gcc");
    need_program("valgrind");
    need_program("jq");
    output_of("cp \"$PTUI_SOURCE\"/tests/programs/heap_phases.c . && gcc -g -gdwarf-4 -o phases "
              "heap_phases.c && valgrind -q %s ./phases",
              options);
}

static double annotated(const char *options, const char *name)
{
    return number_from(output_of(
        "callgrind_annotate --threshold=100 --auto=no %s | grep 'heap_phases.c:%s \\[' | head -n 1 | tr -d ,",
        options, name));
}

TEST(cprofile_has_the_figures_of_pstats)
{
    need_program("python3");
    output_of("python3 -m cProfile -o calls.prof \"$PTUI_SOURCE\"/tests/programs/calls.py");
    assert_true(number_from(output_of("python3 \"$PTUI_SOURCE\"/tests/programs/pstats_rows.py calls.prof")) >
                7);
    assert_true(flat_of("fib", "--sample_index=calls calls.prof") == 5 * 1973);
    assert_cuts_are_noticed("calls.prof");
}

TEST(callgrind_has_the_figures_of_callgrind_annotate)
{
    run_valgrind("--tool=callgrind --dump-instr=yes --collect-jumps=yes --callgrind-out-file=cg");
    static const char *const names[] = {"main", "hold", "churn", "lose"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_true(flat_of(names[i], "cg") == annotated("cg", names[i]));
        assert_true(cum_of(names[i], "cg") == annotated("--inclusive=yes cg", names[i]));
    }
    /* Its second row, fib'2, lies within the first. */
    assert_true(flat_of("fib", "cg") == annotated("cg", "fib") + annotated("cg", "fib.2"));
    assert_true(cum_of("fib", "cg") == annotated("--inclusive=yes cg", "fib"));
    assert_true(flat_of("fib", "--sample_index=calls cg") == 8361);
    assert_true(
        number_from(output_of("ptui --list=churn --json cg | jq '.functions[0].lines[] | select(.text | "
                              "test(\"malloc\")) | .flat'")) ==
        number_from(output_of("callgrind_annotate cg heap_phases.c | grep 'malloc(1 + i)' | tr -d ,")));
    assert_true(number_from(output_of(
                    "ptui --disasm='^churn$' --json cg | jq '[.functions[0].instructions[].flat] | add'")) ==
                flat_of("churn", "cg"));
    assert_cuts_are_noticed("cg");
}

TEST(cachegrind_has_flats_and_says_that_it_has_no_callers)
{
    run_valgrind("--tool=cachegrind --cachegrind-out-file=cache");
    assert_true(total_of("--sample_index=Ir cache") ==
                number_from(output_of("sed -n 's/^summary: //p' cache")));
    assert_contains(shell("ptui --top cache").err, "no call stacks");
    assert_cuts_are_noticed("cache");
}

TEST(longer_paths_and_filters_are_marked_as_estimates)
{
    write_text("diamond", DIAMOND);
    assert_true(cum_of("leaf", "diamond") == 200 && cum_of("left", "diamond") == 300);
    assert_string_equal(shell("ptui --top diamond").err, "");
    assert_contains(output_of("ptui --callees=left diamond"), "leaf ~\n");
    assert_contains(output_of("ptui --callees=left diamond"), "shared\n");
    assert_contains(output_of("ptui --callees --json diamond | jq .estimated"), "true");
    assert_contains(shell("ptui --folded diamond").err, "estimates");
    assert_contains(output_of("ptui --flame diamond"), "paths are estimated");
    assert_contains(shell("ptui --top --focus=left diamond").err, "These figures are estimates");
    assert_contains(shell("ptui --proto --output=saved.pb.gz diamond && ptui --folded saved.pb.gz").err,
                    "estimates");

    struct driver *driver = driver_open("diamond", 80, 24);
    assert_contains(driver_type(driver, "/left\n3*"), "≈150");
    assert_contains(driver_type(driver, "4"), "paths estimated");
    driver_close(driver);
}

TEST(nameless_code_and_places_out_of_order_keep_their_costs)
{
    write_text(
        "places",
        "positions: instr line\nevents: Ir\nfl=a.c\nfn=f\n0x20 2 1\n0x30 3 10\n0x10 1 100\n0x20 2 1000\n"
        "0x10 1 10000\nfl=???\nfn=???\n0x40 0 7\n");
    assert_string_equal(
        output_of("ptui --top --addresses --json places | jq -c '[.rows[] | [.address, .flat]]'"),
        "[[\"0x10\",10100],[\"0x20\",1001],[\"0x30\",10],[\"0x40\",7]]\n");
}

TEST(calls_without_their_cost_are_refused)
{
    write_text("costless", "events: Ir\nfn=f\ncfn=g\ncalls=1 5\nfn=g\n5 20\n");
    assert_contains(refusal_of("costless"), "line 5 stands where the cost");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cprofile_has_the_figures_of_pstats),
        cmocka_unit_test(callgrind_has_the_figures_of_callgrind_annotate),
        cmocka_unit_test(cachegrind_has_flats_and_says_that_it_has_no_callers),
        cmocka_unit_test(longer_paths_and_filters_are_marked_as_estimates),
        cmocka_unit_test(nameless_code_and_places_out_of_order_keep_their_costs),
        cmocka_unit_test(calls_without_their_cost_are_refused),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
