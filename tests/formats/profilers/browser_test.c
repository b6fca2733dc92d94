/* The Firefox Profiler's JSON and Chrome's traces, from files that are small enough to add up by eye. */
#include "support/figures.h"

#define INPUTS "\"$PTUI_SOURCE\"/tests/inputs/json/"

TEST(tables_of_each_thread_and_shared_ones_say_the_same)
{
    output_of("cp " INPUTS "firefox-49.json old && cp " INPUTS "firefox-75.json new");
    assert_true(total_of("--sample_index=samples old") == 23);
    assert_true(total_of("--sample_index=samples --tagfocus=state=waiting old") == 20);
    /* The first sample's 9 ms are mostly from before the recording. */
    assert_true(flat_of("main", "old") == 1e6 && cum_of("main", "old") == 2.5e6);
    assert_true(total_of("--time=2ms.. old") == 5e5);
    output_of("for file in old new; do ptui --traces --lines $file >$file.txt; ptui --timeline $file "
              ">>$file.txt; done; cmp old.txt new.txt");
    assert_cuts_are_noticed("new");
    output_of("sed 's/:75,/:76,/' new >newer && sed 's/\"prefix\":.null,0/\"prefix\":[1,0/' old >loop");
    assert_contains(refusal_of("newer"), "version 76");
    assert_contains(refusal_of("loop"), "damaged");
}

TEST(samplys_addresses_are_named_from_the_file_beside_it)
{
    output_of("gzip <" INPUTS "firefox-49.json >run.json.gz");
    write_text("run.json.syms.json", "{\"string_table\":[\"outer\",\"inner\",\"a.rs\"],\"data\":[{\"debug_"
                                     "id\":\"00112233-4455-6677-8899-aabbccddeeff\","
                                     "\"symbol_table\":[{\"rva\":4608,\"symbol\":0,\"frames\":[{\"function\":"
                                     "1,\"file\":2,\"line\":9},{\"function\":0}]}],"
                                     "\"known_addresses\":[[4660,0]]}]}");
    assert_true(flat_of("inner", "run.json.gz") == 1.5e6 && cum_of("outer", "run.json.gz") == 1.5e6);
    output_of("sed -i s/00112233/ff112233/ run.json.syms.json");
    assert_true(cum_of("outer", "run.json.gz") == 0);
}

TEST(samplys_addresses_count_from_the_start_of_the_binary)
{
    need_program("gcc");
    static const char *const links[] = {"-pie -fPIE", "-no-pie"};
    for (size_t i = 0; i < 2; i++) {
        output_of(
            "gcc -g %s -Wl,--build-id=0x0123456789abcdef -o app "
            "\"$PTUI_SOURCE\"/tests/programs/heap_phases.c && "
            "at=$((0x$(nm app | awk '$3 == \"churn\" { print $1 }') + 4 - $(readelf -lW app | awk '$1 == "
            "\"LOAD\" { print $3; exit }'))) && "
            "sed \"s/4660/$at/; s/\\\"codeId\\\":null/\\\"codeId\\\":\\\"0123456789abcdef\\\"/\" " INPUTS
            "firefox-49.json >native.json",
            links[i]);
        assert_true(flat_of("churn", "native.json") == 1.5e6);
    }
}

TEST(a_raw_profile_has_its_processes_on_one_clock)
{
    output_of("cp " INPUTS "gecko.json raw");
    assert_true(flat_of("draw", "raw") == 3 && total_of("raw") == 5);
    assert_true(total_of("--tagfocus=state=waiting raw") == 2);
    assert_true(total_of("--time=100ms.. raw") == 2);
    assert_contains(output_of("ptui --top --lines raw"), "a.js:12");
}

TEST(a_traces_chunks_are_joined_by_process_and_in_order_of_time)
{
    output_of("cp " INPUTS "chrome.json trace");
    assert_true(flat_of("early", "trace") == 3e5 && flat_of("work", "--tagfocus=thread=Worker trace") == 2e5);
    assert_true(flat_of("late", "--time=300us..400us trace") == 1e5);
    assert_contains(output_of("ptui --top --lines --sample_index=samples trace | grep '^ *2 '"),
                    "early a.js:7");
    output_of("jq .traceEvents trace >list");
    assert_true(total_of("list") == 6e5);
    assert_cuts_are_noticed("trace");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tables_of_each_thread_and_shared_ones_say_the_same),
        cmocka_unit_test(samplys_addresses_are_named_from_the_file_beside_it),
        cmocka_unit_test(samplys_addresses_count_from_the_start_of_the_binary),
        cmocka_unit_test(a_raw_profile_has_its_processes_on_one_clock),
        cmocka_unit_test(a_traces_chunks_are_joined_by_process_and_in_order_of_time),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
