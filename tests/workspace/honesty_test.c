/* What the notes say a profile is, and when they decline to say where to start. The leaves of the traced
 * profiles are those that go tool trace writes; other figures add up by eye. */
#include <stdio.h>

#include "ptui/formats/pprof/pprof.h"
#include "ptui/profile/builder.h"
#include "support/check.h"
#include "support/shell.h"
#include "support/sketch.h"

#define DELAYS "types contentions/count delay/nanoseconds\n"
#define HEAP "types alloc_space/bytes inuse_space/bytes\n"
#define TIMES "types samples/count cpu/nanoseconds\n"

static const char *notes(const char *arguments)
{
    return output_of("ptui --notes %s", arguments);
}

static const char *note_value(const char *arguments, const char *id)
{
    need_program("jq");
    return output_of("ptui --notes --json %s | jq -c '[.notes[] | select(.id == \"%s\").value]'", arguments,
                     id);
}

static const char *kind_of(const char *path)
{
    need_program("jq");
    return output_of("ptui --notes --json %s | jq -j .kind", path);
}

/* Writes the sketch with a period's type, which a sketch cannot state. */
static void write_with_period(const char *path, const char *type, const char *sketch)
{
    struct profile *profile = sketch_load(sketch);
    profile->period_type = profile_intern(profile, type);
    profile->period_unit = profile_intern(profile, "count");
    FILE *file = fopen(path, "wb");
    require(file);
    pprof_write(profile, file);
    require(fclose(file) == 0);
    profile_free(profile);
}

/* Writes perf script's text. Each stack is a count, a period, and frames from the leaf; ? has no name. */
static void write_perf(const char *path, const char *stacks)
{
    write_text("stacks", stacks);
    output_of("awk '{ for (n = 0; n < $1; n++) { printf \"app 7 %%d.000000: %%s cycles:\\n\", ++time, $2; "
              "for (i = 3; i <= NF; i++) print \"\\t1000 \" ($i == \"?\" ? \"[unknown] ([unknown])\" : "
              "$i \"+0x1 (\" ($i ~ /^sys_/ ? \"[kernel.kallsyms]\" : \"/opt/app\") \")\"); print \"\" } }' "
              "stacks >%s",
              path);
}

TEST(a_traced_profile_is_told_by_its_leaves_or_not_at_all)
{
    static const struct {
        const char *sketch, *kind, *words;
    } cases[] = {
        {DELAYS "main.work sync.(*Mutex).Unlock = 1 50\n", "other", "scheduler latency, 50ns"},
        {DELAYS "main.feed runtime.chansend1 = 1 50\nmain.crunch runtime.asyncPreempt2 = 1 5\n", "other",
         "scheduler latency, 55ns"},
        {DELAYS "main.feed runtime.chansend1 = 1 50\n", "other", "delay of unknown kind"},
        {DELAYS "main.feed runtime.chansend1 = 1 50\nmain.main sync.(*WaitGroup).Wait = 1 5\n", "block",
         "time spent waiting"},
        {DELAYS "main.main internal/poll.(*FD).Read = 1 50\n", "other", "waiting for the network"},
        {DELAYS "main.main syscall.Nanosleep = 1 50\n", "other", "time in system calls"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_with_period("traced.pb", "trace", cases[i].sketch);
        assert_string_equal(kind_of("traced.pb"), cases[i].kind);
        assert_contains(notes("traced.pb"), cases[i].words);
        assert_lacks(notes("traced.pb"), "holds the lock");
    }
}

TEST(a_heap_delta_is_no_snapshot)
{
    write_with_period("delta.pb", "space",
                      HEAP "duration 2000000000\nmain.leak = 300 300\nmain.drain = 0 -500\n");
    assert_contains(notes("delta.pb"),
                    "over 2.00s: net -200 B. Some stacks grew by 300 B and others shrank by 500 B");
    assert_contains(notes("delta.pb"), "main.leak: 300 B (37.5%). Start there.");
    write_with_period("growth.pb", "space", HEAP "duration 2000000000\nmain.leak = 300 200\n");
    assert_contains(notes("growth.pb"), "net +200 B");
    write_with_period("agent.pb", "space", HEAP "duration 2000000000\nmain.old = 0 200\n");
    assert_contains(notes("agent.pb"), "memory in use, 200 B in all");
    write_with_period("snapshot.pb", "space", HEAP "main.leak = 300 200\n");
    assert_contains(notes("snapshot.pb"), "memory in use, 200 B in all");
}

TEST(benchmarks_may_have_done_unequal_work)
{
    sketch_write("old.pb", TIMES "testing.(*B).runN main.BenchmarkA = 100 1000\n");
    sketch_write("new.pb", TIMES "testing.(*B).runN main.BenchmarkA = 300 3000\n");
    sketch_write("plain.pb", TIMES "main.main = 100 1000\n");
    assert_string_equal(note_value("--diff_base=old.pb new.pb", "unequal-work"), "[null]\n");
    assert_lacks(notes("--diff_base=old.pb new.pb"), "Start there");
    assert_string_equal(note_value("new.pb", "unequal-work"), "[]\n");
    assert_string_equal(note_value("--diff_base=plain.pb new.pb", "unequal-work"), "[]\n");
}

TEST(a_line_that_go_misplaced_is_no_change_of_source)
{
    write_text("b.go", "package main\n\nfunc f() {\n\twork()\n}\n");
    sketch_write("stray.pb", "main.f^3@b.go:4 = 99\nmain.f^3@b.go:515 = 1\n");
    assert_string_equal(note_value("stray.pb", "stale-source"), "[]\n");
    sketch_write("shrunk.pb", "main.f^3@b.go:4 = 99\nmain.f^3@b.go:9 = 1\n");
    assert_string_equal(note_value("shrunk.pb", "stale-source"), "[null]\n");
}

TEST(a_time_of_unknown_kind_says_so)
{
    sketch_write("time.pb", "types time/nanoseconds\nmain work = 5\n");
    assert_contains(notes("time.pb"), "does not say whether this is time on a CPU");
}

TEST(broken_stacks_are_warned_of)
{
    write_perf("broken.txt", "60 10 strcmp\n20 10 sys_read read\n10 10 format ? ?\n10 10 tally main ?\n");
    assert_string_equal(note_value("broken.txt", "broken-stacks"), "[900]\n");
    assert_contains(notes("broken.txt"), "--call-graph dwarf");
    assert_lacks(notes("broken.txt"), "Start there");
    write_perf("whole.txt",
               "60 10 tally main ?\n20 10 main\n10 10 sys_idle\n10 10 step worker\n20 10 worker\n");
    assert_string_equal(note_value("whole.txt", "broken-stacks"), "[]\n");
    assert_contains(notes("whole.txt"), "Start there");
    write_text("broken.folded", "app;[unknown];strcmp 70\napp;[unknown];main;tally 30\n");
    assert_string_equal(note_value("broken.folded", "broken-stacks"), "[70]\n");
}

TEST(a_recording_without_stacks_is_warned_of)
{
    write_text("flat.txt", "  app 7 1.000000: 10 cycles: 1000 tally+0x1 (/opt/app)\n"
                           "  app 7 2.000000: 10 cycles: 2000 strcmp+0x1 (/lib/libc.so.6)\n");
    assert_string_equal(note_value("flat.txt", "no-callers"), "[20]\n");
    assert_contains(notes("flat.txt"), "perf record -g");
    write_text("flat.folded", "a 50\nb 1\nc 1\nd 1\ne 1\n");
    assert_string_equal(note_value("flat.folded", "no-callers"), "[54]\n");
    assert_lacks(notes("flat.folded"), "Start there");
    write_text("deep.folded", "a 50\nb 1\nc 1\nd 1\na;e 1\n");
    assert_string_equal(note_value("deep.folded", "no-callers"), "[]\n");
}

TEST(one_sample_that_outweighs_the_rest_is_warned_of)
{
    write_perf("jump.txt", "200 10 spin main\n1 3000 poll main\n");
    assert_string_equal(note_value("jump.txt", "outlier"), "[3000]\n");
    assert_lacks(notes("jump.txt"), "Start there");
    assert_string_equal(note_value("--sample_index=samples jump.txt", "outlier"), "[]\n");
    write_perf("among.txt", "200 10 spin main\n99 10 poll main\n1 900000 poll main\n");
    assert_string_equal(note_value("among.txt", "outlier"), "[900990]\n");
    write_perf("cores.txt", "100 10 slow main\n100 30 fast main\n");
    assert_string_equal(note_value("cores.txt", "outlier"), "[]\n");
    assert_string_equal(note_value("--diff_base=jump.txt cores.txt", "outlier"), "[null]\n");
    sketch_write("heap.pb",
                 "types alloc_objects/count alloc_space/bytes\nmain.a = 1 90000\nmain.b = 99 99\n");
    assert_string_equal(note_value("heap.pb", "outlier"), "[]\n");
    sketch_write("busy.pb", TIMES "main.busy = 100 1000000\nmain.idle = 900 900\n");
    assert_string_equal(note_value("busy.pb", "outlier"), "[]\n");
}

TEST(a_linkers_mark_is_never_a_function)
{
    static const char *const stacks[] = {"System etext", "System etext@?:1", "System runtime.etext@asm.s:9",
                                         "etext System", "main _fini"};
    for (size_t i = 0; i < COUNT_OF(stacks); i++) {
        struct buffer sketch = {0};
        buffer_format(&sketch, "main.main main.f = 70\n%s = 30\n", stacks[i]);
        sketch_write("marked.pb", sketch.bytes);
        buffer_free(&sketch);
        assert_string_equal(note_value("marked.pb", "lumped"), "[30]\n");
        assert_lacks(notes("marked.pb"), "Start there");
    }
    sketch_write("script.pb", "run@a.py:1 _fini@a.py:9 = 1\nrun@a.py:1 _end = 1\n");
    assert_lacks(notes("script.pb"), "charged to _fini");
}

TEST(nobody_is_sent_to_a_minor_line_of_a_profile_that_is_about_something_else)
{
    sketch_write("server.pb", "main.main = 10\nruntime.mcall runtime.schedule runtime.futex = 90\n");
    assert_contains(notes("server.pb"),
                    "90ns (90.0%) is in stacks with none of your code, led by [scheduler]");
    assert_lacks(notes("server.pb"), "Start there");
    assert_lacks(notes("server.pb"), "your code asks for");
    sketch_write("idle.pb", "types wall/nanoseconds\nmain.loop runtime.gopark = 10\n"
                            "net/http.(*conn).serve runtime.gopark = 90\n");
    assert_contains(notes("idle.pb"), "100ns (100%) is waiting");
    assert_lacks(notes("idle.pb"), "your code asks for");
    sketch_write("asked.pb", "main.main runtime.mallocgc = 90\nmain.main = 10\n");
    assert_contains(notes("asked.pb"), "your code asks for");
}

TEST(gos_words_are_for_go)
{
    sketch_write("python.pb", "types inuse_space/bytes\nrun@a.py:1 load@a.py:9 = 100\n");
    assert_lacks(notes("python.pb"), "collection");
    assert_contains(notes("examples/leak/after.pb.gz"), "as of the last collection");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_traced_profile_is_told_by_its_leaves_or_not_at_all),
        cmocka_unit_test(a_heap_delta_is_no_snapshot),
        cmocka_unit_test(benchmarks_may_have_done_unequal_work),
        cmocka_unit_test(a_line_that_go_misplaced_is_no_change_of_source),
        cmocka_unit_test(a_time_of_unknown_kind_says_so),
        cmocka_unit_test(broken_stacks_are_warned_of),
        cmocka_unit_test(a_recording_without_stacks_is_warned_of),
        cmocka_unit_test(one_sample_that_outweighs_the_rest_is_warned_of),
        cmocka_unit_test(a_linkers_mark_is_never_a_function),
        cmocka_unit_test(nobody_is_sent_to_a_minor_line_of_a_profile_that_is_about_something_else),
        cmocka_unit_test(gos_words_are_for_go),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
