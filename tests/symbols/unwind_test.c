/* Recordings of --call-graph dwarf, made here of programs whose calls are known. */
#include <stdio.h>

#include "ptui/base/text.h"
#include "support/perf.h"

#define PROGRAMS "\"$PTUI_SOURCE\"/tests/programs/"
#define COMPILE "gcc -O2 -fomit-frame-pointer -pthread "
#define BOTH_FILES PROGRAMS "unwound.c " PROGRAMS "unwound_library.c"
#define FOLDED "ptui --folded --sample_index=0 "

/* At this rate all of the C program's 50 samples fit in perf's buffer, so a busy machine loses none. */
#define RECORD PERF_RECORD " -F 199 --call-graph dwarf"

/* A whole name, since the kernel has many with "spin" in them. */
#define SPIN ";spin[; ]"

enum { FEWEST_SAMPLES = 10 };

/* Of the samples whose folded stack matches `among`, that percentage must match `wanted` too. */
static void assert_share(const char *among, const char *wanted, long percentage)
{
    char *rest = NULL;
    const long all = strtol(
        output_of("awk '/%s/ { all += $NF; if (/%s/) part += $NF } END { print all + 0, part + 0 }' folded",
                  among, wanted),
        &rest, 10);
    if (all < FEWEST_SAMPLES || 100 * strtol(rest, NULL, 10) < percentage * all)
        fail_msg("too few of %s are %s:\n%s", among, wanted, output_of("cat folded"));
}

/* A few samples fall where no stack can be had. A fault in unwinding spoils nearly all. */
static void assert_most(const char *among, const char *wanted)
{
    assert_share(among, wanted, 80);
}

static void record(const char *options, const char *command)
{
    output_of(RECORD "%s -o dwarf.data %s && " FOLDED "dwarf.data >folded", options, command);
}

static void build_with_library(void)
{
    need_perf();
    output_of("test -e shared || { " COMPILE "-shared -fPIC -o libunwound.so " PROGRAMS
              "unwound_library.c && " COMPILE "-o shared " PROGRAMS
              "unwound.c -L. -lunwound -Wl,-rpath,\"$PWD\"; }");
}

static void build_go(const char *flags)
{
    need_perf();
    need_program("go");
    output_of("go build %s -o hashing " PROGRAMS "hashing.go", flags);
}

TEST(go_reaches_main)
{
    static const char *const builds[] = {"", "-ldflags='-s -w'"};
    for (size_t i = 0; i < COUNT_OF(builds); i++) {
        build_go(builds[i]);
        record(" -N", "./hashing");
        assert_most("sha512.block", "^runtime.goexit;runtime.main;main.main;main.burn;.*sha512.Sum512;");
    }
}

TEST(gos_other_stacks_get_no_false_callers)
{
    build_go("");
    record(" -N -F 999", "./hashing churn");
    assert_most("runtime.schedule", "^(runtime.mcall|runtime.mstart|.truncated.;runtime.morestack);");
    assert_share("(^|;)runtime[.]", "^(runtime.(goexit|mcall|mstart|rt0_go|sigtramp)|.truncated.)[; ]", 97);
    assert_most("^.truncated.;(runtime|time)[.]",
                "^.truncated.;(runtime.(systemstack|nanotime|morestack|clone|sigreturn)|time.now)");
    assert_contains(output_of("ptui --notes dwarf.data"), "record with perf record -g");
}

TEST(c_reaches_main_by_each_kind_of_table)
{
    static const char *const builds[] = {
        COMPILE "-o plain " BOTH_FILES,
        COMPILE "-static -o plain " BOTH_FILES,
        COMPILE "-g -fno-asynchronous-unwind-tables -o plain " BOTH_FILES,
        COMPILE "-g -gz -fno-asynchronous-unwind-tables -o plain " BOTH_FILES,
        COMPILE "-g -gz=zlib-gnu -fno-asynchronous-unwind-tables -o plain " BOTH_FILES,
        COMPILE "-g -gz -fno-asynchronous-unwind-tables -o plain " BOTH_FILES
                " && objcopy --only-keep-debug plain plain.debug && strip plain"
                " && objcopy --add-gnu-debuglink=plain.debug plain",
        COMPILE "-fno-omit-frame-pointer -fno-asynchronous-unwind-tables -o plain " BOTH_FILES,
    };
    need_perf();
    for (size_t i = 0; i < COUNT_OF(builds); i++) {
        output_of("%s", builds[i]);
        record(" -N", "./plain outer");
        assert_most(SPIN, "^_start;.*;main;outer;middle;spin[; ]");
    }
}

TEST(stacks_cross_libraries_and_odd_frames)
{
    static const struct {
        const char *mode, *among, *wanted;
    } cases[] = {
        {"outer", SPIN, "^_start;.*;main;outer;middle;spin[; ]"},
        {"sort", ";compare", "^_start;.*;main;sort;.*;compare[; ]"},
        {"read_clock", "clock_gettime|vdso", "^_start;.*;main;read_clock;"},
        {"interrupt", SPIN, "^_start;.*;main;interrupt;.*;handle;spin[; ]"},
        {"realign", SPIN, "^_start;.*;main;realign;spin[; ]"},
        {"thread", SPIN, "^[^;]*(clone|libc).*;work;spin[; ]"},
    };
    build_with_library();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char command[64];
        (void)snprintf(command, sizeof command, "./shared %s", cases[i].mode);
        record("", command);
        assert_most(cases[i].among, cases[i].wanted);
    }
}

TEST(a_deep_stack_is_marked_and_the_remedy_works)
{
    build_with_library();
    record("", "./shared recurse");
    assert_most(SPIN, "^.truncated.;(descend;)+spin[; ]");
    assert_contains(output_of("ptui --notes dwarf.data dwarf.data"), "dwarf,65528");
    record(",65528", "./shared recurse");
    /* Only the first few samples of this size are sure to be kept. */
    assert_string_equal(output_of("awk '/^_start;.*;main;recurse;(descend;)+spin[; ]/ "
                                  "{ print gsub(/descend;/, 0) }' folded | sort -u"),
                        "101\n");
}

TEST(a_pipe_is_unwound)
{
    build_with_library();
    output_of(RECORD " -o - ./shared outer | " FOLDED "- >folded");
    assert_most(SPIN, "^_start;.*;main;outer;middle;spin[; ]");
}

TEST(a_pipe_is_unwound_from_the_vdso)
{
    build_with_library();
    output_of(RECORD " -o - ./shared read_clock | " FOLDED "- >folded");
    /* Without a build id it may be left to frame pointers, which fail where a function starts and ends. */
    assert_share("clock_gettime|vdso", "^_start;.*;main;read_clock;", 50);
}

TEST(another_build_is_never_used)
{
    /* Through a pipe, the build ids come after the samples. */
    static const char *const commands[] = {FOLDED "dwarf.data", FOLDED "--symbolize=force dwarf.data",
                                           "cat dwarf.data | " FOLDED "-"};
    need_perf();
    output_of(COMPILE "-Wl,--build-id=0x1111111111111111 -o rebuilt " BOTH_FILES);
    record(" -N", "./rebuilt outer");
    output_of("cp rebuilt recorded && " COMPILE "-Wl,--build-id=0x2222222222222222 -o rebuilt " BOTH_FILES);
    output_of("mkdir -p kept && mv recorded kept/rebuilt");
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        output_of("%s >folded", commands[i]);
        assert_most("rebuilt|" SPIN, "^.truncated.;");
        assert_lacks(output_of("cat folded"), "middle;spin");
    }
    assert_contains(output_of("ptui --notes dwarf.data"), "binary is missing or is another build");
    output_of(FOLDED "--binary_path=kept dwarf.data >folded");
    assert_most(SPIN, ";main;outer;middle;spin[; ]");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(go_reaches_main),
        cmocka_unit_test(gos_other_stacks_get_no_false_callers),
        cmocka_unit_test(c_reaches_main_by_each_kind_of_table),
        cmocka_unit_test(stacks_cross_libraries_and_odd_frames),
        cmocka_unit_test(a_deep_stack_is_marked_and_the_remedy_works),
        cmocka_unit_test(a_pipe_is_unwound),
        cmocka_unit_test(a_pipe_is_unwound_from_the_vdso),
        cmocka_unit_test(another_build_is_never_used),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
