/* heaptrack, massif and DHAT on programs/heap_phases.c. */
#include "support/driver.h"
#include "support/figures.h"

/* main calls f, which holds 0x1000 bytes for the first 100 ms of 400, and g, which holds 0x100 throughout. */
#define TRACKED                                                                                           \
    "v 10400 3\nX ./a\ns 2 /a\ns 4 main\ns 1 f\ns 1 g\ns 3 a.c\ns 1b operator new(unsigned long)\n"       \
    "i 10 1 2 5 1\ni 20 1 3 5 2\ni 30 1 4 5 3\ni 40 1 6\nt 1 0\nt 2 1\nt 3 1\nt 4 3\na 1000 2\na 100 4\n" \
    "+ 0\n+ 1\nc 64\n- 0\nc 190\n# strings: 6\n# ips: 4\n"

static void run_under(const char *profiler, const char *options)
{
    need_program("gcc");
    need_program(profiler);
    output_of("gcc -g -gdwarf-4 -o phases \"$PTUI_SOURCE\"/tests/programs/heap_phases.c && %s %s ./phases",
              profiler, options);
}

static double printed(const char *line)
{
    return number_from(output_of("heaptrack_print tracked | sed -n 's/^%s: //p'", line));
}

TEST(heaptrack_has_the_known_amounts_and_the_totals_of_heaptrack_print)
{
    run_under("heaptrack", "-o packed");
    output_of("zstd -dc packed.* >tracked");
    assert_true(flat_of("hold", "tracked") == 3000000);
    assert_true(flat_of("lose", "tracked") == 0);
    assert_true(flat_of("lose", "--sample_index=leaked_space packed.*") == 5000);
    assert_true(flat_of("churn", "--sample_index=alloc_space tracked") == 500500);
    assert_true(flat_of("churn", "--sample_index=temporary_objects tracked") == 1000);
    assert_true(total_of("--sample_index=alloc_objects tracked") == printed("calls to allocation functions"));
    assert_true(total_of("--sample_index=temporary_objects tracked") ==
                printed("temporary memory allocations"));
    assert_cuts_are_noticed("tracked");
}

TEST(the_heap_over_time_is_its_mean_in_each_part)
{
    write_text("known", TRACKED);
    assert_true(flat_of("g", "known") == 0x100 && total_of("known") == 0x1100);
    assert_true(flat_of("f", "--sample_index=mean_space known") == 0x400);
    assert_true(flat_of("f", "--sample_index=mean_space --time=..100ms known") == 0x1000);
    assert_true(flat_of("g", "--sample_index=mean_space --time=200ms.. known") == 0x100);
    assert_true(flat_of("g", "--sample_index=mean_space --time=..100ms --base_time=rest known") == 0);
    assert_string_equal(
        output_of("ptui --timeline=4 --json --sample_index=mean_space known | jq -c .buckets"),
        "[4352,256,256,256]\n");
    assert_contains(shell("ptui --timeline known").err, "--sample_index=mean_space");
    struct driver *driver = driver_open("--sample_index=mean_space known", 80, 24);
    assert_contains(driver_type(driver, "7g"), "0s to 8ms: 4.2 KiB");
    driver_close(driver);
}

TEST(heaptracks_faults_are_named)
{
    write_text("newer", "v 20000 4\nX a\n");
    assert_contains(refusal_of("newer"), "version 4");
    write_text("raw", "v 10400 3\nx 2 /a\n");
    assert_contains(refusal_of("raw"), "--interpret");
    write_text("stray", "v 10400 3\nX a\n+ 0\n");
    assert_contains(refusal_of("stray"), "line 3");
}

TEST(massif_shows_the_peak_and_never_a_sum)
{
    run_under("valgrind", "-q --tool=massif --time-unit=ms --detailed-freq=1 --massif-out-file=massif");
    assert_true(total_of("massif") ==
                number_from(output_of("grep -B3 heap_tree=peak massif | sed -n 's/mem_heap_B=//p'")));
    assert_true(flat_of("hold", "massif") == 3000000 && cum_of("main", "massif") == 3000000);
    assert_true(total_of("--sample_index=mean_space massif") <= 3000000);
    assert_cuts_are_noticed("massif");
}

TEST(dhat_has_totals_peak_and_leaks_without_its_own_allocator)
{
    run_under("valgrind", "-q --tool=dhat --dhat-out-file=dhat");
    assert_true(flat_of("churn", "dhat") == 500500);
    assert_true(flat_of("hold", "--sample_index=peak_space dhat") == 3000000);
    assert_true(flat_of("lose", "--sample_index=leaked_space dhat") == 5000);
    assert_cuts_are_noticed("dhat");
    output_of("sed 's/\"dhatFileVersion\":2/\"dhatFileVersion\":3/' dhat >newer");
    assert_contains(refusal_of("newer"), "version 3");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(heaptrack_has_the_known_amounts_and_the_totals_of_heaptrack_print),
        cmocka_unit_test(the_heap_over_time_is_its_mean_in_each_part),
        cmocka_unit_test(heaptracks_faults_are_named),
        cmocka_unit_test(massif_shows_the_peak_and_never_a_sum),
        cmocka_unit_test(dhat_has_totals_peak_and_leaks_without_its_own_allocator),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
