#include "ptui/cli/options.h"
#include "ptui/ui/input/actions.h"
#include "support/shell.h"
#include "support/sketch.h"

#define MUTUAL "examples/mutual/cpu.pb.gz"

static void write_walk(void)
{
    sketch_write("walk.pb", "types cpu/milliseconds\nduration 1000000000\n"
                            "main@app.c:9 walk@app.c^3:5 walk@app.c^3:6 walk@app.c^3:4 +hash@app.c:1 = 50\n"
                            "main@app.c:9 walk@app.c^3:4 = 30\nmain@app.c:10 hash@app.c:1 = 20");
    write_text("app.c", "int hash();\n\nint walk() {\n\thash();\n\twalk();\n\twalk();\n}\n");
}

TEST(top_has_pprofs_columns)
{
    write_walk();
    assert_string_equal(output_of("ptui walk.pb"),
                        "File: app\nType: cpu\nDuration: 1s, Total samples = 100ms (10.00%)\n"
                        "Showing nodes accounting for 100ms, 100% of 100ms total\n"
                        "      flat  flat%   sum%        cum   cum%\n"
                        "      70ms 70.00% 70.00%       70ms 70.00%  hash (partial-inline)\n"
                        "      30ms 30.00%   100%       80ms 80.00%  walk\n"
                        "         0     0%   100%      100ms   100%  main\n");
    assert_contains(output_of("ptui walk.pb -cum -nodecount 1"), "Showing top 1 nodes out of 3\n");
    assert_contains(output_of("ptui walk.pb -nodefraction=0.75"), "Dropped 1 node (cum <= 75ms)\n");
}

TEST(peek_has_pprofs_columns)
{
    write_walk();
    assert_contains(output_of("ptui -peek walk walk.pb"),
                    "                                              80ms   100% |   main\n"
                    "      30ms 30.00% 30.00%       80ms 80.00%                | walk\n"
                    "                                              50ms 62.50% |   hash (inline)\n");
}

TEST(list_counts_a_recursive_function_once)
{
    write_walk();
    const char *text = output_of("ptui --list=walk walk.pb");
    assert_contains(text, "walk in app.c\n      30ms       80ms (flat, cum) 80.00% of Total\n");
    assert_contains(text, "      30ms       80ms      4:\thash();\n         .       50ms      5:\twalk();\n");
    text = output_of("rm app.c; ptui --list=walk walk.pb");
    assert_contains(text, "not found");
    assert_contains(text, "         .       50ms      6:\n");
}

TEST(a_recursive_function_has_one_cum_in_every_report)
{
    need_program("jq");
    /* pprof's top gives these; its list gives 5.10s and 2.76s. */
    static const char *const cases[][3] = {{MUTUAL, "factor$", "2850000000\n"},
                                           {"examples/pipeline/cpu.pb.gz", "Push$", "2290000000\n"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(
            output_of(
                "f=%s n='%s'; { ptui --json $f | jq --arg n $n '.rows[] | select(.name | test($n)).cum';"
                "for r in list peek callees callers; do ptui --json --$r=$n $f |"
                "jq '(.root // .functions[0]).cum'; done; } | uniq -c | sed -n 's/^ *5 //p'",
                cases[i][0], cases[i][1]),
            cases[i][2]);
}

TEST(json_has_the_documented_keys)
{
    need_program("jq");
    write_walk();
    assert_string_equal(output_of("ptui --json walk.pb | jq -c 'del(.rows)'"),
                        "{\"version\":1,\"kind\":\"cpu\",\"sample_type\":\"cpu\",\"unit\":\"milliseconds\","
                        "\"duration_nanos\":1000000000,\"total\":100}\n");
    assert_string_equal(
        output_of(
            "for g in functions filefunctions files lines addresses packages; do ptui --json --$g walk.pb |"
            "jq -c '.rows[0] | [.name, .file, .line, .address, .flat, .cum]'; done"),
        "[\"hash\",null,null,null,70,70]\n[\"hash\",\"app.c\",null,null,70,70]\n[null,\"app.c\",null,null,"
        "100,100]\n"
        "[\"hash\",\"app.c\",1,null,70,70]\n[\"hash\",\"app.c\",1,\"0x1040\",50,50]\n[\"[app]\",null,null,"
        "null,100,100]\n");
    assert_string_equal(output_of("ptui --json --callees=walk --depth=0 walk.pb | jq -c .root"),
                        "{\"name\":\"walk\",\"flat\":30,\"cum\":80,\"loops\":[{\"via\":[],\"value\":50,"
                        "\"depth\":3}],\"children\":[]}\n");
    assert_string_equal(
        output_of("ptui --json --callers walk.pb | jq -c '.root | [.name, .synthetic, .children[].name]'"),
        "[\"[all]\",true,\"hash\",\"walk\"]\n");
    assert_string_equal(output_of("ptui --json --list=walk walk.pb | jq -c '.functions[0].lines[1]'"),
                        "{\"line\":4,\"flat\":30,\"cum\":80,\"text\":\"\\thash();\"}\n");
    assert_string_equal(output_of("ptui --json --folded walk.pb | jq -c '.stacks[0]'"),
                        "{\"stack\":[\"main\",\"hash\"],\"value\":20}\n");
}

TEST(kinds_come_from_the_content)
{
    need_program("jq");
    assert_string_equal(output_of("for f in pool/mutex pool/block pool/goroutine leak/after gc/cpu; do "
                                  "ptui --json - <examples/$f.pb.gz | jq -j '.kind + \" \"'; done"),
                        "mutex block goroutine heap cpu ");
    sketch_write("live.pb", "types bytesLive/bytes\nmain = 1");
    sketch_write("mail.pb", "types deliveries/bytes\nmain = 1");
    assert_string_equal(output_of("for f in live mail; do ptui --json $f.pb | jq -j .kind; done"),
                        "heapother");
}

TEST(frames_without_names_or_stacks_keep_their_value)
{
    sketch_write("bare.pb", "main ?1 ?2 ?3 = 5\n= 3");
    assert_string_equal(output_of("ptui --folded bare.pb"), "[no stack] 3\nmain;[app];[app];[app] 5\n");
    assert_lacks(output_of("ptui --callees bare.pb"), "↻");
}

TEST(text_from_a_profile_stays_text)
{
    need_program("jq");
    sketch_write("evil.pb", "a\x1b[2J\xff\"b;\xe2\x80\x8f@\x1b]0;x\a:1 = 1");
    static const char *const reports[] = {"top --lines", "list=a", "peek=a",
                                          "callees",     "folded", "json --list=a"};
    for (size_t i = 0; i < COUNT_OF(reports); i++)
        assert_null(strpbrk(output_of("ptui --%s evil.pb", reports[i]), "\x1b\a\xff\x8f"));
    assert_string_equal(output_of("ptui --json evil.pb | jq -r '.rows[0].name'"),
                        "a\x1b[2J\xef\xbf\xbd\"b;\xe2\x80\x8f\n");
}

TEST(a_stack_100000_deep_is_reported)
{
    struct buffer sketch = {0};
    for (int i = 0; i < 100000; i++)
        buffer_format(&sketch, "f%d:1 ", i);
    buffer_add(&sketch, "= 7");
    sketch_write("deep.pb", sketch.bytes);
    buffer_free(&sketch);
    assert_contains(output_of("ptui --callees deep.pb | tail -n 1"), "[100000] f99999");
    assert_string_equal(output_of("ptui --callers --json deep.pb | tr -cd '{' | wc -c"), "100002\n");
}

TEST(options_are_spelled_as_pprof_users_do)
{
    assert_contains(output_of("ptui examples/leak/after.pb.gz -sample-index alloc_space -top=true"),
                    "Type: alloc_space");
    assert_contains(output_of("cp " MUTUAL " ./-x; ptui --sample_index=0 -- -x"), "Type: samples");
    assert_contains(output_of("ptui \"$PTUI\" " MUTUAL), "main.fib");
    assert_contains(output_of("ptui --version"), "ptui ");
}

TEST(failures_have_their_status)
{
    static const struct {
        const char *arguments, *message;
        int status;
    } cases[] = {
        {"", "name a profile", 2},
        {"--tops " MUTUAL, "unknown option --tops", 2},
        {MUTUAL " --list", "needs a value", 2},
        {"--top --folded " MUTUAL, "one report", 2},
        {"--depth=deep " MUTUAL, "whole number", 2},
        {"--list='(' " MUTUAL, "bad pattern", 2},
        {"--sample_index=heap " MUTUAL, "it has samples (0), cpu (1)", 2},
        {"--list=nothing " MUTUAL, "no function matches", 1},
        {"--callees=parser " MUTUAL, "5 matches", 1},
        {MUTUAL " >/dev/full", "No space left", 1},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct outcome outcome = shell("ptui %s", cases[i].arguments);
        assert_contains(outcome.err, cases[i].message);
        assert_int_equal(outcome.status, cases[i].status);
        assert_string_equal(outcome.out, "");
    }
}

static void assert_documented(const char *manual, const char *help, const char *name)
{
    struct buffer option = {0};
    buffer_format(&option, "--%s", name);
    assert_contains(manual, option.bytes);
    assert_contains(help, option.bytes);
    buffer_free(&option);
}

TEST(the_manual_and_the_help_have_every_option_and_key)
{
    char *manual = memory_copy_text(output_of("tr -d '\\\\' <\"$PTUI_SOURCE/man/ptui.1.in\""));
    const char *help = output_of("ptui --help");
    for (size_t i = 0; report_kind_at(i); i++)
        if (report_kind_at(i)->help)
            assert_documented(manual, help, report_kind_at(i)->name);
    const struct option_table tables[] = {command_options(), query_options()};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (size_t j = 0; j < tables[i].count; j++)
            if (tables[i].options[j].help)
                assert_documented(manual, help, tables[i].options[j].name);
    struct buffer key = {0};
    for (size_t i = 0; binding_group_at(i); i++) {
        for (size_t j = 0; j < binding_group_at(i)->count; j++) {
            const int *keys = binding_group_at(i)->bindings[j].keys;
            buffer_cut(&key, 0);
            buffer_add(&key, "fB");
            key_describe(&key, keys[keys[0] >= PRESS_UP && keys[1] ? 1 : 0]);
            buffer_add(&key, "fR");
            assert_contains(manual, key.bytes);
        }
    }
    buffer_free(&key);
    free(manual);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(top_has_pprofs_columns),
        cmocka_unit_test(peek_has_pprofs_columns),
        cmocka_unit_test(list_counts_a_recursive_function_once),
        cmocka_unit_test(a_recursive_function_has_one_cum_in_every_report),
        cmocka_unit_test(json_has_the_documented_keys),
        cmocka_unit_test(kinds_come_from_the_content),
        cmocka_unit_test(frames_without_names_or_stacks_keep_their_value),
        cmocka_unit_test(text_from_a_profile_stays_text),
        cmocka_unit_test(a_stack_100000_deep_is_reported),
        cmocka_unit_test(options_are_spelled_as_pprof_users_do),
        cmocka_unit_test(failures_have_their_status),
        cmocka_unit_test(the_manual_and_the_help_have_every_option_and_key),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
