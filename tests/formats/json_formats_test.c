#include "support/driver.h"
#include "support/shell.h"

#define FRAME(name, url, line, column)                                                                      \
    "'callFrame':{'functionName':'" name "','url':'" url "','lineNumber':" #line ",'columnNumber':" #column \
    "}"
#define ROOT FRAME("(root)", "", -1, -1)

#define MAIN FRAME("main", "file:///my%20app/a.js", 0, 4)
#define WORK FRAME("wörk hard", "file:///my%20app/a.js", 9, 0)
#define NAMELESS FRAME("", "file:///my%20app/a.js", 19, 6)
#define IDLE FRAME("(idle)", "", -1, -1)

#define NODES                                                                                         \
    "'nodes':[{'id':1," ROOT ",'children':[2,5]},\n"                                                  \
    "{'id':2," MAIN ",'hitCount':1,'children':[3,4]},\n"                                              \
    "{'id':3," WORK ",'hitCount':4,'positionTicks':[{'line':11,'ticks':1},{'line':12,'ticks':2}]},\n" \
    "{'id':4," NAMELESS ",'hitCount':1},\n"                                                           \
    "{'id':5," IDLE ",'hitCount':2}]"

static const char cpu_profile[] = "{" NODES ",\n'startTime':1000,'endTime':1800,\n'samples':[2,3,3,4,3,5],\n"
                                  "'timeDeltas':[10,100,200,30,100,50]}";

#define FRAMES "'shared':{'frames':[{'name':'a','file':'x.py','line':3,'col':null},{'name':'b'}]}"
#define EVENTS(list) \
    "{" FRAMES ",'profiles':[{'type':'evented','unit':'milliseconds','endValue':20,'events':[\n" list "]}]}"
#define EVENT(type, frame, at) "{'type':'" #type "','frame':" #frame ",'at':" #at "}"

/* Writes the file p, with single quotes standing for double ones. */
static void write_json(const char *text)
{
    char *copy = memory_copy_text(text);
    for (char *at = copy; (at = strchr(at, '\''));)
        *at = '"';
    write_text("p", copy);
    free(copy);
}

static const char *flats(const char *arguments)
{
    return output_of("ptui --top --json %s | jq -j '[.rows[] | select(.flat != 0) | \"\\(.name)=\\(.flat)\"] "
                     "| sort | join(\",\")'",
                     arguments);
}

static void assert_total(const char *arguments, const char *file, const char *sum)
{
    const long long expected = strtoll(output_of("jq '%s' %s", sum, file), NULL, 10);
    require(expected > 0);
    assert_int_equal(strtoll(output_of("ptui --top --json %s %s | jq .total", arguments, file), NULL, 10),
                     expected);
}

static void assert_refused(const char *text, const char *cause)
{
    write_json(text);
    const struct outcome outcome = shell("ptui --top p");
    assert_contains(outcome.err, cause);
    assert_int_equal(outcome.status, 1);
}

TEST(a_sample_has_the_time_since_the_one_before)
{
    need_program("jq");
    write_json(cpu_profile);
    assert_string_equal(flats("p"), "(anonymous:a.js:20:7)=30000,main=10000,wörk hard=400000");
    assert_string_equal(flats("--sample_index=wall p"),
                        "(anonymous:a.js:20:7)=30000,(idle)=50000,main=10000,wörk hard=400000");
    assert_total("--sample_index=wall", "p", ".timeDeltas | add * 1000");
    assert_total("--sample_index=samples", "p", ".samples - [5] | length");
    assert_string_equal(output_of("ptui --top --json --sample_index=wall p | jq -j .kind"), "wall");
    assert_string_equal(output_of("ptui --top --json p | jq -j '.kind, .duration_nanos'"), "cpu800000");
    assert_lacks(output_of("ptui --top p"), "(root)");
    assert_contains(output_of("ptui --notes p"), "10.2%");
    assert_contains(output_of("ptui --top --lines p"), "wörk hard /my app/a.js:12");
    assert_string_equal(
        output_of(
            "ptui --list=hard --json p | jq -c '[.. | objects | select(has(\"text\")) | [.line, .flat]]'"),
        "[[0,100000],[11,100000],[12,200000]]\n");
}

TEST(samples_are_put_in_order_or_counted_by_hits)
{
    need_program("jq");
    write_json("{'timeDeltas':[-5,105,-40,140],'samples':[5,2,3,3]," NODES "}");
    assert_string_equal(flats("p"), "main=40000,wörk hard=160000");
    write_json("{'id':1,'result':{'profile':{" NODES ",'startTime':1000,'endTime':1800}}}");
    assert_string_equal(flats("--sample_index=wall p"),
                        "(anonymous:a.js:20:7)=100000,(idle)=200000,main=100000,wörk hard=400000");
    write_json("{" NODES "}");
    assert_string_equal(flats("p"), "(anonymous:a.js:20:7)=1,main=1,wörk hard=4");
    assert_contains(flats("--sample_index=wall-samples p"), "(idle)=2");
}

TEST(the_tree_form_nests_beyond_any_stack)
{
    need_program("jq");
    write_json("{'head':{'children':[{'functionName':'f','id':2},{'functionName':'g','id':3}],'functionName':"
               "'(root)',"
               "'id':1},'samples':[2,3,2],'timestamps':[1000,1010,1030,1070]}");
    assert_string_equal(flats("p"), "f=50000,g=20000");
    struct buffer text = {0};
    buffer_add(&text, "{'startTime':1,'endTime':1.5,'head':");
    for (int i = 0; i < 200000; i++)
        buffer_add(&text, "{'functionName':'f','children':[");
    buffer_add(&text, "{'functionName':'leaf','hitCount':500}");
    for (int i = 0; i < 200000; i++)
        buffer_add(&text, "]}");
    buffer_add(&text, "}");
    write_json(text.bytes);
    assert_string_equal(flats("p"), "leaf=500000000");
    buffer_cut(&text, 0);
    buffer_add(&text, "{'x':");
    for (int i = 0; i < 1100000; i++)
        buffer_add(&text, "[");
    assert_refused(text.bytes, "nested more than");
    buffer_free(&text);
}

TEST(anonymous_functions_stay_apart)
{
    need_program("jq");
    write_json("{'head':{" ROOT ",'children':[{" FRAME("", "/a/index.js", 0, 0) ",'selfSize':1},{" FRAME(
        "", "/b/index.js", 0,
        0) ",'selfSize':2},{" FRAME("", "/b/index.js", 0,
                                    9) ",'selfSize':4}]},'samples':[{'size':7,'nodeId':1}]}");
    assert_string_equal(
        flats("p"),
        "(anonymous:/a/index.js:1:1)=1,(anonymous:/b/index.js:1:1)=2,(anonymous:index.js:1:10)=4");
    assert_string_equal(output_of("ptui --top --json p | jq -j .kind"), "heap");
}

#define DRAWS(first, second, more)                                \
    "{'nodes':[{'id':1," ROOT ",'children':[2,4]},{'id':2," first \
    ",'hitCount':1,'children':[3]},{'id':3," second ",'hitCount':2},{'id':4," more "}]}"
#define DRAW(line, column) FRAME("draw", "/a.js", line, column)

TEST(namesakes_keep_their_first_lines_unless_the_lines_were_sampled)
{
    need_program("jq");
    write_json(DRAWS(DRAW(9, 2), DRAW(47, 2), FRAME("other", "/a.js", 70, 0)));
    const char *raw = output_of("ptui --raw p");
    assert_contains(raw, "s=10");
    assert_contains(raw, "s=48");
    write_json(DRAWS(DRAW(0, 2), DRAW(0, 90), FRAME("(program)", "", -1, -1)));
    assert_string_equal(flats("p"), "draw:1:3=1,draw:1:91=2");
    /* Older Bun counts from 1. */
    write_json(DRAWS(DRAW(9, 2), DRAW(47, 2), FRAME("(module)", "/a.js", 70, 0)));
    assert_string_equal(flats("p"), "draw=3");
    assert_contains(output_of("ptui --top --lines p"), "draw /a.js:47");
    assert_contains(output_of("ptui --notes p"), "older Bun");
    write_json(DRAWS(DRAW(2, 5), DRAW(3, 19), FRAME("other", "/a.js", 70, 0)));
    assert_string_equal(flats("p"), "draw=3");
}

TEST(dotnet_markers_are_labels)
{
    need_program("jq");
    write_json(
        "{'shared':{'frames':[{'name':'App!Main()'},{'name':'CPU_TIME'},{'name':'UNMANAGED_CODE_TIME'}]},"
        "'profiles':[{'type':'sampled','unit':'nanoseconds','samples':[[0,1],[0,2]],'weights':[3,4]}]}");
    assert_string_equal(flats("p"), "App!Main()=7");
    assert_string_equal(flats("--tagfocus=activity=CPU_TIME p"), "App!Main()=3");
    write_json("{'shared':{'frames':[{'name':'main'},{'name':'CPU_TIME'}]},"
               "'profiles':[{'type':'sampled','unit':'nanoseconds','samples':[[0,1]],'weights':[3]}]}");
    assert_string_equal(flats("p"), "CPU_TIME=3");
}

TEST(py_spys_time_is_of_no_known_clock)
{
    need_program("jq");
    write_json("{'exporter':'py-spy@0.4.0'," FRAMES
               ",'profiles':[{'type':'sampled','unit':'seconds','samples':[[0]],'weights':[1]}]}");
    assert_string_equal(output_of("ptui --top --json p | jq -j '.kind, .sample_type'"), "othertime");
    assert_contains(output_of("ptui --notes --json p"), "--idle");
}

/* Each level lasts one unit before its callee opens. A fourth function comes once, far down. */
TEST(deep_recursion_in_events_keeps_its_figures_in_little_room)
{
    enum { DEPTH = 10000, RARE_AT = 7000, FUNCTIONS = 4 };
    need_program("jq");
    int frames[DEPTH], flat[FUNCTIONS] = {0}, cum[FUNCTIONS] = {0};
    uint64_t seed = 1;
    struct buffer text = {0};
    buffer_add(&text,
               "{'shared':{'frames':[{'name':'a'},{'name':'b'},{'name':'c'},{'name':'d'}]},'profiles':[{"
               "'type':'evented','unit':'nanoseconds','events':[");
    for (int level = 0; level < DEPTH; level++) {
        const int frame = frames[level] = level == RARE_AT ? 3 : (int)random_below(&seed, 3);
        flat[frame]++;
        cum[frame] = cum[frame] ? cum[frame] : DEPTH - level;
        buffer_format(&text, "{'type':'O','frame':%d,'at':%d},", frame, level);
    }
    for (int level = DEPTH; level--;)
        buffer_format(&text, "{'type':'C','frame':%d,'at':%d}%s", frames[level], DEPTH, level ? "," : "]}]}");
    write_json(text.bytes);
    buffer_cut(&text, 0);
    for (int i = 0; i < FUNCTIONS; i++)
        buffer_format(&text, "%c %d %d;", 'a' + i, flat[i], cum[i]);
    assert_string_equal(output_of("ptui --top --json --max_size=16MB p | jq -j '.rows | sort_by(.name)[] | "
                                  "\"\\(.name) \\(.flat) \\(.cum);\"'"),
                        text.bytes);
    assert_contains(output_of("ptui --notes --json p"), "deeper than is shown");
    assert_lacks(output_of("ptui --notes --json p"), "truncated");
    buffer_free(&text);
}

TEST(a_collected_script_is_still_the_users)
{
    write_json("{'head':{'callFrame':{'functionName':'Module.load','url':'node:internal/"
               "loader'},'children':[{'callFrame':"
               "{'functionName':'hoard','scriptId':'81','url':'','lineNumber':-1},'selfSize':64}]}}");
    assert_contains(output_of("ptui --notes p"), "Your code  hoard");
}

TEST(broken_graphs_are_refused)
{
    assert_refused("{'nodes':[{'id':1," ROOT ",'children':[2]},{'id':2,'children':[1]}]}", "cycle");
    assert_refused("{'nodes':[{'id':1," ROOT ",'children':[7]}]}", "node 7, which is missing");
    assert_refused("{'nodes':[{'id':1," ROOT "},\n{'id':1}]}", "line 2 has a second node with id 1");
    assert_refused("{" NODES ",'samples':[9]}", "sample 1 refers to node 9");
    assert_refused("{" NODES ",'samples':[2,2],'timeDeltas':[1]}", "2 samples but 1 time");
    assert_refused("{" NODES ",'samples':['2']}", "line 5 has text where a number belongs");
    assert_refused("{" NODES ",\n'samples':[2,", "cut short: its JSON stops unfinished at line 6");
    assert_refused("$ cat p\n{" NODES ",\n'samples':[2,,3]}", "line 7 is not valid JSON");
    assert_refused("{" NODES "}\n{" NODES "}", "more JSON after its profile, at line 6");
}

TEST(speedscope_has_units_and_threads)
{
    need_program("jq");
    write_json(
        "{'profiles':[{'weights':[0.25,1.5e-3],'samples':[[0],[0,1]],'unit':'seconds','name':'one','type':'"
        "sampled'},"
        "{'type':'sampled','name':'two','unit':'microseconds','samples':[[0,1]],'weights':[0.5]},"
        "{'type':'sampled','name':'three','unit':'bytes','samples':[[1],[1],[]],'weights':[0.5,2.5,4]},"
        "{'type':'sampled','name':'four','unit':'none','samples':[[1]],'weights':[1.25]}]," FRAMES "}");
    assert_string_equal(flats("p"), "a=250000000,b=1500500");
    assert_string_equal(flats("--tagfocus=thread=two p"), "b=500");
    assert_string_equal(flats("--sample_index=size p"), "[no stack]=4,b=3");
    assert_string_equal(flats("--sample_index=value p"), "b=1250");
    assert_contains(output_of("ptui --top --lines p"), "a x.py:3");
}

TEST(speedscope_events_must_balance)
{
    need_program("jq");
    write_json(EVENTS(EVENT(O, 0, 1) "," EVENT(O, 1, 2) "," EVENT(C, 1, 4.5) "," EVENT(C, 0, 8)));
    assert_string_equal(flats("p"), "a=4500000,b=2500000");
    write_json(EVENTS(EVENT(O, 0, 1)));
    assert_string_equal(flats("p"), "a=19000000");
    assert_contains(output_of("ptui --notes p"), "unbalanced");
    assert_refused(EVENTS(EVENT(O, 0, 1) ",\n" EVENT(C, 1, 2)), "line 3 has unbalanced events");
    assert_refused(EVENTS(EVENT(C, 0, 1)), "none is open");
    assert_refused(EVENTS(EVENT(O, 0, 5) "," EVENT(C, 0, 2)), "out of order");
    assert_refused(EVENTS(EVENT(O, 2, 5)), "frame 2, which is missing");
    assert_refused("{" FRAMES ",'profiles':[{'type':'sampled','samples':[[0]],'weights':[]}]}",
                   "1 sample but 0 weights");
}

TEST(other_json_is_named)
{
    assert_refused("{'traceEvents':[]}", "Chrome trace");
    assert_refused("[\n{'name':'x','ph':'B'}]", "Chrome trace");
    assert_refused("{'snapshot':{},'nodes':[1,2]}", "heap snapshot");
    assert_refused("{'meta':{},'libs':[],'shared':{},'threads':[]}", "Gecko");
    assert_refused("{'resourceProfiles':[]}", "OpenTelemetry");
    assert_refused("{'error':{'code':403,'message':'no access'}}", "error reply (\"no access\")");
    assert_refused("{'name':'app','version':'1'}", "is JSON with \"name\", \"version\"");
}

TEST(saved_and_converted_files_give_the_same)
{
    static const char *const savers[] = {
        "printf '\\357\\273\\277'; sed 's/$/\\r/' p",
        "iconv -f UTF-8 -t UTF-16 p",
        "echo '$ cat p'; echo '{\"level\":\"info\"}'; echo; jq -S --tab . p; echo '$ '",
        "gzip -c p",
        "ptui --proto p",
        "printf '{\"x\":\"'; head -c 70000000 /dev/zero | tr '\\0' x; printf '\",'; tail -c +2 p",
    };
    need_program("jq");
    write_json(cpu_profile);
    char *clean = memory_copy_text(flats("p"));
    for (size_t i = 0; i < COUNT_OF(savers); i++) {
        output_of("{ %s; } | cat > saved", savers[i]);
        assert_string_equal(flats("- < saved"), clean);
    }
    free(clean);
}

/* A busy machine can change which function comes first, so a flat is held against the file's own figures. */
static void assert_flat(const char *arguments, const char *file, const char *function, const char *sum)
{
    const long long expected = strtoll(output_of("jq '%s' %s", sum, file), NULL, 10);
    require(expected > 0);
    const char *flat = output_of("ptui --top --json --nodefraction=0 %s %s | "
                                 "jq '.rows[] | select(.name == \"%s\").flat'",
                                 arguments, file, function);
    assert_int_equal(strtoll(flat, NULL, 10), expected);
    assert_lacks(output_of("ptui --notes --json %s", file), "stale-source");
}

static const char *sampled_lines(const char *file)
{
    return output_of("ptui --list=spin --json %s | jq '.. | objects | select(.text? and .flat > 0).text'",
                     file);
}

TEST(node_records_cpu_and_memory)
{
    need_program("node");
    need_program("jq");
    output_of("cp \"$PTUI_SOURCE/tests/programs/hot.js\" . && "
              "node --no-turbo-inlining --cpu-prof --cpu-prof-name=cpu hot.js && node --heap-prof "
              "--heap-prof-name=heap "
              "hot.js memory");
    assert_flat("--sample_index=samples", "cpu", "spin",
                "[.nodes[] | select(.callFrame.functionName == \"spin\").id] as $ids | "
                "[.samples[] | select(IN($ids[]))] | length");
    const bool was_idle = !shell("ptui --top --sample_index=wall cpu").status;
    assert_total(was_idle ? "--sample_index=wall" : "", "cpu",
                 "[foreach .timeDeltas[] as $delta (0; . + $delta)] | max * 1000");
    assert_contains(sampled_lines("cpu"), "// hot");
    assert_flat("", "heap", "hoard",
                "[.. | objects | select(.callFrame.functionName == \"hoard\").selfSize] | add");
    assert_total("", "heap", "[.. | .selfSize? // 0] | add");
    assert_contains(output_of("ptui --list=hoard heap"), "not which of its lines");
    output_of("sed -i '1s/^/\\n\\n\\n\\n\\n\\n\\n\\n/' hot.js");
    assert_contains(output_of("ptui --notes --json cpu"), "stale-source");
}

TEST(calls_without_lines_are_explained_and_stray_ticks_forgiven)
{
    write_text("app.js", "function outer() {\n  inner();\n}\n\nfunction inner() {}\n");
    write_json("{'nodes':[{'id':1," FRAME("outer", "app.js", 0,
                                          14) ",'hitCount':9,'children':[2],'positionTicks':"
                                              "[{'line':2,'ticks':8},{'line':700,'ticks':1}]},{'id':2," FRAME(
                                                  "inner", "app.js", 4, 14) ",'hitCount':5}]}");
    assert_contains(output_of("ptui --list=outer p"), "V8 records no lines for calls");
    assert_lacks(output_of("ptui --notes --json p"), "stale-source");
    struct driver *driver = driver_open("p", 120, 30);
    assert_contains(driver_type(driver, "\n"), "V8 records no lines for calls");
    driver_close(driver);
}

TEST(a_function_without_lines_opens_at_its_start)
{
    output_of("{ seq 300 | sed 's/.*/step();/'; echo 'function far() {}'; } > long.js");
    write_json("{'head':{" FRAME("far", "long.js", 300, 12) ",'selfSize':64}}");
    struct driver *driver = driver_open("p", 120, 30);
    assert_contains(driver_type(driver, "\n"), "301  function far()");
    driver_close(driver);
}

TEST(py_spy_records_speedscope)
{
    need_program("py-spy");
    need_program("python3");
    need_program("jq");
    /* Its status is no guide: it may fail to wait for a program that has ended. */
    shell("cp \"$PTUI_SOURCE/tests/programs/hot.py\" . && py-spy record -f speedscope -o spy -- "
          "\"$(python3 -c 'import sys; print(sys.executable)')\" hot.py");
    if (shell("jq -e 'any(.shared.frames[]; .name == \"spin\" and .line == 8)' spy").status)
        skip();
    assert_flat("--sample_index=samples", "spy", "spin",
                ".shared.frames as $frames | [.profiles[].samples[] | "
                "select(length > 0 and $frames[.[-1]].name == \"spin\")] | length");
    assert_total("", "spy", "[.profiles[].weights[]] | add * 1e9 | round");
    assert_contains(sampled_lines("spy"), "# hot");
    assert_contains(output_of("ptui --tags spy"), "Thread ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sample_has_the_time_since_the_one_before),
        cmocka_unit_test(samples_are_put_in_order_or_counted_by_hits),
        cmocka_unit_test(the_tree_form_nests_beyond_any_stack),
        cmocka_unit_test(anonymous_functions_stay_apart),
        cmocka_unit_test(namesakes_keep_their_first_lines_unless_the_lines_were_sampled),
        cmocka_unit_test(dotnet_markers_are_labels),
        cmocka_unit_test(py_spys_time_is_of_no_known_clock),
        cmocka_unit_test(deep_recursion_in_events_keeps_its_figures_in_little_room),
        cmocka_unit_test(a_collected_script_is_still_the_users),
        cmocka_unit_test(broken_graphs_are_refused),
        cmocka_unit_test(speedscope_has_units_and_threads),
        cmocka_unit_test(speedscope_events_must_balance),
        cmocka_unit_test(other_json_is_named),
        cmocka_unit_test(saved_and_converted_files_give_the_same),
        cmocka_unit_test(node_records_cpu_and_memory),
        cmocka_unit_test(calls_without_lines_are_explained_and_stray_ticks_forgiven),
        cmocka_unit_test(a_function_without_lines_opens_at_its_start),
        cmocka_unit_test(py_spy_records_speedscope),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
