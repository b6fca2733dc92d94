/* The formats of gperftools, jemalloc, Java and Go's debug=1, against go tool pprof and jeprof. */
#include "ptui/base/text.h"
#include "ptui/io/lines.h"
#include "ptui/profile/builder.h"
#include "ptui/profile/settle.h"
#include "ptui/workspace/load/load.h"
#include "support/oracle.h"

#define MAP                                                             \
    "7f0000001000-7f0000002000 r-xp 00001000 08:01 12 /lib/libc.so.6\n" \
    "00401000-00402000 r-xp 00001000 08:01 11 /opt/app\n"               \
    "00402000-00403000 r-xp 00002000 08:01 11 /opt/app\n"               \
    "00403000-00404000 rw-p 00003000 08:01 11 /opt/app\n"

#define HEAP_ROWS                                                  \
    "  1:  1024 [  3:  9000] @ 0x401010 0x402020 0x7f0000001100\n" \
    "  2: 90000 [  2: 90000] @ 0x401030 0x402020\n"                \
    "  0:     0 [  5:    80] @ 0x400010 0x7f0000000100 0x403500\n"

static const char heap_text[] =
    "heap profile: 3: 91024 [10: 99080] @ heap_v2/524288\n" HEAP_ROWS "\nMAPPED_LIBRARIES:\n" MAP;

static const char jemalloc_text[] = "heap_v2/4096\n  t*: 3: 5064 [0: 0]\n  t0: 3: 5064 [0: 0] main\n"
                                    "@ 0x401010 0x402020\n  t*: 1: 64 [0: 0]\n  t0: 1: 64 [0: 0]\n"
                                    "@ 0x401030 0x402020\n  t*: 2: 5000 [0: 0]\n  t0: 2: 5000 [0: 0]\n"
                                    "\nMAPPED_LIBRARIES:\n" MAP;

#define JAVA_NAMES                                                                  \
    " 0x00000003 shop.Cart.add (Cart.java:12)\n 0x4 shop.Cart.add (Cart.java:-1)\n" \
    " 0x5 Interpreter (/jdk/lib/libjvm.so)\n 0x6 call [generated stub/JIT]\n 0x7 GC\n"

/* Compares the rows by binary or name, and by address, for each of `metrics` metrics. */
static void assert_matches_pprof(const char *file, int metrics)
{
    struct buffer arguments = {0};
    for (int i = 0; i <= metrics; i++) {
        buffer_cut(&arguments, 0);
        buffer_format(&arguments, "-symbolize=none -sample_index=%d %s %s", i % metrics,
                      i < metrics ? "" : "-addresses", file);
        assert_top_matches_pprof(arguments.bytes);
    }
    buffer_free(&arguments);
}

static void assert_json(const char *arguments, const char *query, const char *expected)
{
    need_program("jq");
    assert_string_equal(output_of("ptui -json -top %s >top.json && jq -j '%s' top.json", arguments, query),
                        expected);
}

static void assert_refused(const char *file, const char *cause)
{
    const struct outcome outcome = shell("ptui -top %s", file);
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, file);
    assert_contains(outcome.err, cause);
}

static void assert_noted(const char *file, const char *note)
{
    const struct outcome outcome = shell("ptui -top %s", file);
    assert_int_equal(outcome.status, 0);
    assert_contains(outcome.err, note);
}

static void write_words(const char *path, const uint64_t *words, size_t count, size_t size, bool big_endian,
                        const char *trailer)
{
    struct buffer bytes = {0};
    for (size_t i = 0; i < count * size; i++) {
        const size_t byte = big_endian ? size - 1 - i % size : i % size;
        buffer_add_bytes(&bytes, &(uint8_t){(uint8_t)(words[i / size] >> 8 * byte)}, 1);
    }
    buffer_add(&bytes, trailer);
    write_bytes(path, bytes.bytes, bytes.length);
    buffer_free(&bytes);
}

/* Every leaf is called from 0x402000. The last sample then has its leaf a second time. */
static const uint64_t cpu_words[] = {
    0, 3, 0,        10000,    0,                  /* the header */
    5, 3, 0x401010, 0x402001, 0x402101,           /**/
    2, 3, 0x401020, 0x402001, 0x402201,           /**/
    1, 4, 0x401030, 0x402001, 0x401030, 0x500001, /**/
    0, 1, 0,
};

TEST(cpu_profiles_of_any_word_size_and_byte_order_have_pprofs_figures)
{
    for (unsigned form = 0; form < 4; form++) {
        write_words("cpu", cpu_words, COUNT_OF(cpu_words), form & 2 ? 8 : 4, form & 1, MAP);
        assert_matches_pprof("cpu", 2);
        assert_json("cpu", ".kind, .total", "cpu80000000");
    }
    output_of("gzip <cpu >cpu.gz"); /* go tool pprof takes a plain one that comes first for a program */
    assert_top_matches_pprof("-symbolize=none -addresses cpu.gz cpu");
}

/* Returns the depth of the first stack once the caller that all samples share has that name. */
static uint32_t depth_with_caller_named(const char *name)
{
    struct error error;
    struct profile *profile = load_profile("cpu", NULL, &error);
    require(profile);
    struct builder builder = {profile};
    builder_function(&builder, (struct function){.name = profile_intern(profile, name)});
    builder_free(&builder);
    for (size_t i = 0; i < profile->locations.count; i++)
        if (profile->locations.items[i].address == 0x402000)
            profile->frames.items[i].function = 0;
    profile_settle_frames(profile, false, false);
    const uint32_t depth = profile->stack_starts.items[1];
    profile_free(profile);
    return depth;
}

TEST(a_caller_of_every_leaf_goes_only_if_it_may_be_a_signal_handler)
{
    write_words("cpu", cpu_words, COUNT_OF(cpu_words), 8, false, MAP);
    assert_int_equal(depth_with_caller_named("serve"), 3);
    assert_int_equal(depth_with_caller_named("__restore_rt"), 2);
    assert_int_equal(depth_with_caller_named(""), 2);
}

TEST(every_kind_of_heap_profile_has_pprofs_figures)
{
    static const struct {
        const char *header;
        int metrics;
    } kinds[] = {
        {"[10: 99080] @ heap_v2/524288", 4}, {"[3: 91024] @ heapz_v2/2048", 2},
        {"[10: 99080] @ heap/8192", 4},      {"[10: 99080] @ heapprofile", 4},
        {"[0: 0] @ heap_v2/1", 2},           {"[10: 99080] @ growthz", 2},
        {"[3: 91024] @ fragmentationz", 2},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        output_of("printf '%%s' 'heap profile: 3: 91024 %s\n%s' >heap", kinds[i].header,
                  HEAP_ROWS "\nMAPPED_LIBRARIES:\n" MAP);
        assert_matches_pprof("heap", kinds[i].metrics);
        assert_json("heap", ".kind, .unit", "heapbytes");
    }
    write_text("heap", heap_text);
    assert_top_matches_pprof("-tagfocus=bytes=2kb: heap");
}

TEST(counts_threads_and_contention_have_pprofs_figures)
{
    write_text("count", "goroutine profile: total 9\n7 @ 0x401010 0x402020\n\n2 @ 0x401030 0x402020\n");
    assert_matches_pprof("count", 1);
    assert_json("count", ".kind", "goroutine");
    assert_lacks(output_of("ptui -notes count"), "running");
    write_text("threads", "--- threadz 1 ---\n\n--- Thread 7f01 (name: main/10) stack: ---\n"
                          "  PC: 0x401010: wait\n  0x401010 0x402020\n  0x7f0000001100: start\n"
                          "--- Thread 7f02 (name: pool/a/11) stack: ---\n  [same as previous thread]\n"
                          "--- Thread 7f03 (name: io/12) stack: ---\n  0x401030 0x402020\n"
                          "--- Memory map: ---\nbuild=/opt\n  00401000-00403000: $build/app (@1000) ab12\n"
                          "I0102 10:00:00 maps.cc:42] 0x7f0000001000-0x7f0000002000 r-xp /lib/libc.so.6\n");
    assert_matches_pprof("threads", 1);
    assert_contains(output_of("ptui -raw threads"), "0x400000/0x403000/0x0 /opt/app ab12");
    write_text("locks", "--- contentionz 1 ---\ncycles/second = 3000000000\nsampling period = 100\n"
                        "ms since reset = 2500\ndiscarded samples = 0\n"
                        "  19491  27 @ 0x401010 0x402020\n  770 1 @ 0x401030\n--- Memory map: ---\n" MAP);
    assert_matches_pprof("locks", 2);
    assert_json("locks", ".kind, .unit", "contentionnanoseconds");
}

TEST(javas_profiles_have_pprofs_figures)
{
    static const uint64_t words[] = {0, 3, 1, 10000, 0, 4, 3, 3, 4, 5, 2, 2, 6, 4, 1, 1, 7, 0, 1, 0};
    write_words("java-cpu", words, COUNT_OF(words), 4, false, JAVA_NAMES);
    write_text("java-heap", "--- heapz 1 ---\nformat = java\nresolution = bytes\n"
                            "  7048  2 @ 0x3 0x4 0x5\n  96  1 @ 0x6 0x7\n\n" JAVA_NAMES);
    write_text("java-locks", "--- contentionz 1 ---\nformat = java\nresolution = microseconds\n"
                             "sampling period = 100\nms since reset = 60\n"
                             "  14  2 @ 0x3 0x4 0x5\n  9  1 @ 0x6 0x7\n\n" JAVA_NAMES);
    assert_matches_pprof("java-cpu", 2);
    assert_matches_pprof("java-heap", 2);
    assert_matches_pprof("java-locks", 2);
    assert_contains(output_of("ptui -top -lines java-cpu"), "shop.Cart.add Cart.java:12");
}

TEST(a_path_in_the_memory_map_may_have_spaces)
{
    write_text("spaces", "heap profile: 1: 8 [1: 8] @ heapprofile\n1: 8 [1: 8] @ 0x1010\nMAPPED_LIBRARIES:\n"
                         "1000-2000 r-xp 00000000 08:01 11    /opt/my app (deleted)\n");
    assert_json("spaces", ".rows[0].name", "[my app]");
}

TEST(text_is_read_however_it_was_saved)
{
    static const char *const changes[] = {
        "sed 's/$/\\r/'",
        "{ printf '\\357\\273\\277'; cat; }",
        "{ printf '\\377\\376'; sed 's/$/\\r/' | iconv -t UTF-16LE; }",
        "{ printf '\\376\\377'; iconv -t UTF-16BE; } | gzip",
        "head -c -1",
        "sed 's/  */\\t/g; s/$/ /; s/heap\\tprofile/heap profile/'",
        "{ cat; head -c 100 /dev/zero; }",
        "{ printf '\\n$ curl host/pprof/heap\\nconnected\\n'; cat; }",
    };
    write_text("heap", heap_text);
    write_text("jemalloc", jemalloc_text);
    for (size_t i = 0; i < COUNT_OF(changes); i++)
        output_of("for file in jemalloc heap; do cat $file | %s >changed && ptui -raw changed >got && "
                  "ptui -raw $file | diff - got >&2 || exit 1; done",
                  changes[i]);
    assert_noted("changed", "2 lines of other text above the profile, from line 2");
}

TEST(lines_are_whole_across_the_windows_edge)
{
    output_of("{ printf '\\377\\376'; { echo 'goroutine profile: total 40001'; "
              "yes '1 @ 0x401010 0x402020 é' | head -n 40000 | sed 's/ é/\\n# é/'; printf '1 @'; "
              "yes ' 0x10' | head -n 100000 | tr -d '\\n'; echo; } | iconv -f UTF-8 -t UTF-16LE; } >long");
    assert_json("long", ".total", "40001");
    output_of("{ echo 'goroutine profile: total 1'; head -c %d /dev/zero | tr '\\0' 1; } | gzip -1 >endless",
              (LIMITS_STRING_MIB << 20) + 1);
    assert_refused("endless", "line 2 is longer than");
}

TEST(a_bad_line_is_named_with_its_cause)
{
    static const struct {
        const char *text, *cause;
    } cases[] = {
        {"\nheap profile: 1: 8 [1: 8] @ heap/2\n\n1: 8 @ 0x10\n", "line 4 is not of the form"},
        {"heap profile: 1: 8 [1: 8] @ heap/2\n0: 8 [0: 8] @ 0x10\n", "line 2 has bytes but no objects"},
        {"heap profile: 1: 8 [1: 8] @ heap_v3/2\n", "line 1 ends in a kind of heap profile"},
        {"heap profile: 1: 8 [1: 8] @ heap_v2/9000000000000000000\n9: 9 [9: 9] @ 0x1\n",
         "line 2 stands for more"},
        {"goroutine profile: total 1\n1 @ 0x10 main\n", "line 2 has something other than addresses"},
        {"goroutine profile: total 1\n1 @ 0x10000000000000000\n", "line 2 has something other"},
        {"goroutine profile: total 1\n1 @ 0x10\n# labels: {\"a\":\"b\n", "line 3 has labels"},
        {"--- mutex:\ncycles/second=fast\n", "line 2 has a setting"},
        {"--- heapz 1 ---\nformat = java\n8 1 @ 0x3\n", "resolution"},
        {"heap_v2/1\n@ 0x10\n@ 0x20\n", "line 3 should have the figures"},
        {"--- mutex:\rcycles/second=1\r1 1 @ 0x10\r", "carriage return alone"},
        {"heap_v2/1\n@ 0x10\n", "is cut short"},
        {"goroutine profile: total 2\n1 @ 0x10\n1 ", "cut short: line 3"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_text("bad", cases[i].text);
        assert_refused("bad", cases[i].cause);
    }
    output_of("printf 'goroutine profile: total 1\\n1 @ 0x10\\0 0x20\\n' >bad");
    assert_refused("bad", "line 2 has a zero byte");
    output_of(
        "{ printf '\\377\\376'; head -c 400 examples/gc/cpu.pb.gz | iconv -f latin1 -t UTF-16LE; } >bad");
    assert_refused("bad", "PowerShell");
    write_text("other", "goroutine profile: total 1\n1 @ 0x10\n--- notes ---\nhello\n");
    assert_noted("other", "2 lines of other text in or below the profile, from line 3");
}

TEST(a_file_that_is_cut_short_is_said_to_be)
{
    write_text("heap", heap_text);
    write_text("jemalloc", jemalloc_text);
    write_words("cpu", cpu_words, COUNT_OF(cpu_words), 8, false, MAP);
    output_of("head -n 2 heap >rows; head -n 6 jemalloc >stacks; head -c -9 heap >map; "
              "head -c 80 cpu >between; head -c 100 cpu >inside");
    assert_noted("rows", "a total of 91024 bytes, but its rows add up to 1024");
    assert_noted("stacks", "cut short");
    assert_noted("map", "cut short");
    assert_noted("between", "is cut short");
    assert_refused("inside", "is cut short: it stops inside the sample at byte 80");
    assert_lacks(shell("ptui -top heap; ptui -top jemalloc; ptui -top cpu").err, "cut short");
}

TEST(gos_text_has_the_names_and_figures_of_its_protobuf)
{
    static const struct {
        const char *name, *kind, *function;
    } profiles[] = {
        {"heap", "heap", "main.keep"},
        {"goroutine", "goroutine", "main.idle"},
        {"mutex", "mutex", "main.contend"},
        {"block", "block", "main.contend.func1"},
    };
    need_program("go");
    need_program("jq");
    output_of("cp \"$PTUI_SOURCE/tests/programs/debugtext.go\" . && "
              "GOCACHE=\"$PWD/.cache\" go build debugtext.go && ./debugtext");
    for (size_t i = 0; i < COUNT_OF(profiles); i++) {
        /* The first metric is a count, which no rounding touches. */
        output_of("for form in txt pb.gz; do ptui -json -top -lines -sample_index=0 %s.$form | jq -c "
                  "'[.kind, (.rows[] | select(.name | test(\"^%s( |$)\")) | [.name, .cum])]' >$form; done; "
                  "grep -q '^.\"%s\",.\"%s' txt && diff txt pb.gz >&2",
                  profiles[i].name, profiles[i].function, profiles[i].kind, profiles[i].function);
    }
    assert_json("goroutine.txt", ".rows[0] | .name, .flat", "main.idle5");
    assert_json("-tagfocus='tenant=^a \"b\"\\té$' goroutine.txt goroutine.txt", ".rows[0].flat", "10");
    const char *notes = output_of("ptui -notes goroutine.txt");
    assert_contains(notes, "channel/select/running");
    assert_lacks(notes, "binary-missing");
    assert_noted("mutex.txt", "one wait in 3");
    assert_contains(output_of("ptui -list=main.keep heap.txt"), "kept[i] = make([]byte, 1<<20)");
    assert_lacks(shell("ptui -top threadcreate.txt").err, "were cut");
    assert_matches_pprof("heap.txt", 4);
    assert_matches_pprof("goroutine.txt", 1);
    assert_matches_pprof("block.txt", 2);
}

TEST(a_mutex_profile_is_multiplied_by_its_period_once)
{
    write_text("old", "--- mutex:\ncycles/second=1000000000\nsampling period=5\n1001 13 @ 0x10\n");
    write_text("new", "--- mutex:\ncycles/second=1000000000\nsampling period=5\n5005 65 @ 0x10\n");
    assert_matches_pprof("old", 2);
    assert_json("new", ".total", "5005");
    assert_json("-sample_index=contentions new", ".total", "65");
}

/* Builds the program with `library`, or skips the test. */
static void build_with(const char *library)
{
    need_program("cc");
    if (shell("echo 'int main(void) { return 0; }' | cc -x c - -l%s -o probe", library).status)
        skip();
    output_of("cc -g -O0 -fno-builtin \"$PTUI_SOURCE/tests/programs/allocate.c\" -o allocate "
              "-Wl,--no-as-needed -l%s",
              library);
}

TEST(gperftools_recordings_have_pprofs_figures)
{
    build_with("profiler");
    output_of("CPUPROFILE=real.prof ./allocate spin");
    assert_matches_pprof("real.prof", 2);
    /* pprof would take only_caller and main for a signal handler. */
    assert_contains(output_of("ptui -traces allocate real.prof"), "only_caller");
    assert_json("allocate real.prof real.prof",
                "[.rows[] | {(.name): .cum}] | add | .spin > 0 and .only_caller >= .spin and .main >= .spin",
                "true");
    build_with("tcmalloc");
    output_of("HEAPPROFILE=real ./allocate");
    assert_matches_pprof("real.0001.heap", 4);
    assert_json("allocate real.0001.heap", ".rows[0] | .name, .flat", "keep6400000");
}

TEST(jemalloc_recordings_have_jeprofs_figures)
{
    static const char *const metrics[] = {"inuse_space", "inuse_objects", "alloc_space", "alloc_objects"};
    need_program("jeprof");
    need_program("jq");
    build_with("jemalloc");
    if (shell("MALLOC_CONF=prof:true,prof_final:true,prof_accum:true,lg_prof_sample:14 ./allocate; "
              "mv jeprof.*.heap je.heap")
            .status)
        skip(); /* it was built without profiling */
    for (size_t i = 0; i < COUNT_OF(metrics); i++)
        output_of("jeprof --text --show_bytes --%s allocate je.heap >theirs && "
                  "ptui -json -top -sample_index=%s allocate je.heap >ours && "
                  "test \"$(awk '/^Total/ {print $2}' theirs)\" -eq \"$(jq .total ours)\" && "
                  "theirs=$(awk '$6 == \"keep\" {print $1}' theirs) && "
                  "ours=$(jq '.rows[] | select(.name == \"keep\").flat' ours) && "
                  "test \"$ours\" -ge \"$theirs\" && test \"$ours\" -le $((theirs + 1))",
                  metrics[i], metrics[i]);
    assert_lacks(output_of("ptui -top je.heap"), "jemalloc");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cpu_profiles_of_any_word_size_and_byte_order_have_pprofs_figures),
        cmocka_unit_test(a_caller_of_every_leaf_goes_only_if_it_may_be_a_signal_handler),
        cmocka_unit_test(every_kind_of_heap_profile_has_pprofs_figures),
        cmocka_unit_test(counts_threads_and_contention_have_pprofs_figures),
        cmocka_unit_test(javas_profiles_have_pprofs_figures),
        cmocka_unit_test(a_path_in_the_memory_map_may_have_spaces),
        cmocka_unit_test(text_is_read_however_it_was_saved),
        cmocka_unit_test(lines_are_whole_across_the_windows_edge),
        cmocka_unit_test(a_bad_line_is_named_with_its_cause),
        cmocka_unit_test(a_file_that_is_cut_short_is_said_to_be),
        cmocka_unit_test(gos_text_has_the_names_and_figures_of_its_protobuf),
        cmocka_unit_test(a_mutex_profile_is_multiplied_by_its_period_once),
        cmocka_unit_test(gperftools_recordings_have_pprofs_figures),
        cmocka_unit_test(jemalloc_recordings_have_jeprofs_figures),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
