/* Input that is too large, oddly shaped or hostile, and a machine that runs out of things. */
#include <stdio.h>

#include "ptui/base/text.h"
#include "ptui/base/utf8.h"
#include "support/driver.h"
#include "support/server.h"
#include "support/sketch.h"
#include "support/terminal.h"

/* Clears the screen, sets the title, has a one-byte CSI, two overrides, bad UTF-8, U+FFFF and markup. */
#define NASTY "\x1b[2J\x1b]0\a\xc2\x9b\xe2\x80\xae\xe2\x81\xa6\xff\xed\xa0\x80\xef\xbf\xbf\r\b<&\"\\"

static const char *const reports[] = {"top",      "list=.",    "peek=.", "tree", "callees",
                                      "callers",  "folded",    "traces", "tags", "notes",
                                      "comments", "callgrind", "raw",    "dot",  "flame"};
enum { REPORTS_WITH_JSON = 10 };

/* A sanitizer reserves terabytes of addresses, and is too slow for a million of anything. */
static void need_plain_build(void)
{
    if (shell("ulimit -v 500000; ptui --version 2>&1").status)
        skip();
}

static void need_awkward(void)
{
    need_program("gcc");
    output_of("test -e awkward || gcc -O2 -o awkward \"$PTUI_SOURCE/tests/programs/awkward.c\"");
}

static void assert_refused(struct outcome outcome, const char *cause)
{
    assert_contains(outcome.err, cause);
    assert_int_equal(outcome.status, 1);
    assert_string_equal(outcome.out, "");
}

TEST(max_size_covers_files_pipes_and_what_is_unpacked)
{
    static const char *const packers[] = {"gzip", "zstd", "lz4"};
    output_of("yes 'main;f 1' | head -n 100000 >big.txt");
    output_of("ptui --top --max_size=900000 big.txt && cat big.txt | ptui --top --max_size=900000");
    assert_refused(shell("ptui --top --max_size=899999 big.txt"), "big.txt: has more than");
    assert_refused(shell("cat big.txt | ptui --top --max_size=899999"), "--max_size");
    assert_refused(shell("yes 'main;f 1' 2>&- | ptui --top --max_size=1M"), "has more than 1");
    assert_refused(shell("ptui --top --max_size=1K examples/gc/cpu.pb.gz"), "unpacks to more than");
    assert_refused(shell("ptui --top --max_size=1K big.txt big.txt"), "--max_size");
    for (size_t i = 0; i < COUNT_OF(packers); i++) {
        need_program(packers[i]);
        output_of("%s <big.txt >packed && ptui --top --max_size=0.9MiB packed", packers[i]);
        assert_refused(shell("ptui --top --max_size=500k packed"), "packed: unpacks to more than 500");
    }
}

TEST(a_size_must_be_one)
{
    static const char *const bad[] = {"", "0", "-1", "G", "1X", "1GG", "nan", "inf", "1e30"};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        const struct outcome outcome = shell("ptui --top --max_size='%s' examples/gc/cpu.pb.gz", bad[i]);
        assert_contains(outcome.err, "max_size needs a size");
        assert_int_equal(outcome.status, 2);
    }
}

static void send_stacks(struct exchange *exchange)
{
    struct buffer body = {0};
    while (body.length < 500000)
        buffer_add(&body, "main;f 1\n");
    exchange_reply(exchange, 200, "", body.bytes, body.length);
    buffer_free(&body);
}

TEST(max_size_covers_urls)
{
    static const char ptui[] = "no_proxy='*' PPROF_TMPDIR=captures ptui --top";
    struct server *server = server_start(send_stacks, NULL);
    assert_refused(shell("%s --max_size=100K %s/x", ptui, server_address(server)), "--max_size");
    assert_contains(output_of("%s --max_size=1M %s/x", ptui, server_address(server)), "55556");
    server_stop(server);
}

TEST(a_recording_is_limited_only_in_what_it_unpacks_to)
{
    output_of("yes 'app 7 1.000000: 1 cycles: 401000 work+0x1 (/bin/app)' | head -n 20000 >script.txt");
    assert_contains(output_of("ptui --top --max_size=1K script.txt"), "20000");
    assert_contains(output_of("gzip <script.txt | ptui --top --max_size=100K"), "20000");
    assert_refused(shell("gzip <script.txt | ptui --top --max_size=1K"), "unpacks to more than 16");
}

TEST(a_plain_file_past_the_usual_limit_is_refused_unread)
{
    output_of("yes 'main;f 1' | head -n 100000 >sparse && truncate -s 2G sparse");
    assert_refused(shell("ptui --top sparse"), "has more than 1");
    output_of("rm sparse");
}

TEST(bombs_and_absurd_counts_are_refused_in_bounded_memory)
{
    static const char *const cases[][2] = {
        {"./awkward samples 1000000 | gzip >piece; for i in $(seq 3000); do cat piece; done",
         "25,000,000 samples"},
        {"./awkward name 70000000", "longer than the 64 MiB"},
        {"./awkward namesakes 10000", "of names"},
        {"./awkward inlining 100000", "2,000,000,000 frames"},
        {"./awkward recursion 17000000", "a stack of more than"},
        {"./awkward samples 1; printf '\\022\\377\\377\\377\\377\\377\\377\\377\\177'", "is corrupt"},
        {"printf '{\"nodes\":[],\"x\":\"'; yes | tr -d '\\n'", "a value longer than"},
        {"printf '{\"nodes\":[],\"x\":'; yes [", "nested more than"},
    };
    need_plain_build();
    need_awkward();
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(shell("(%s) 2>/dev/null | (ulimit -v 2000000; timeout 100 ptui --top)", cases[i][0]),
                       cases[i][1]);
}

/* The limits only catch work that runs away; make bench shows how it grows. */
TEST(awkward_shapes_pass_through_every_report)
{
    static const char *const shapes[] = {"functions 10000",  "ids 10000",    "stack 10000",
                                         "recursion 100000", "labels 10000", "name 1000000"};
    need_plain_build();
    need_awkward();
    for (size_t shape = 0; shape < COUNT_OF(shapes); shape++) {
        output_of("./awkward %s >shape.pb", shapes[shape]);
        for (size_t i = 0; i < COUNT_OF(reports); i++)
            output_of("ulimit -t 20; ulimit -v 1000000; ptui --%s shape.pb >/dev/null", reports[i]);
    }
    assert_string_equal(output_of("./awkward comments 300000 >c.pb; cp c.pb d.pb; ulimit -t 10; "
                                  "ptui --comments c.pb d.pb | grep -c '^comment '"),
                        "300000\n");
}

TEST(awkward_shapes_pass_through_every_pane)
{
    static const char *const shapes[] = {"functions 5000", "stack 5000", "labels 5000", "name 1000000"};
    static const char *const keys[] = {"2G", "3G", "4G", "5G", "6G"};
    need_awkward();
    for (size_t shape = 0; shape < COUNT_OF(shapes); shape++) {
        output_of("./awkward %s >shape.pb", shapes[shape]);
        struct driver *driver = driver_open("shape.pb", 100, 30);
        for (size_t i = 0; i < COUNT_OF(keys); i++)
            assert_contains(driver_type(driver, keys[i]), "shape.pb");
        driver_close(driver);
    }
}

TEST(the_notes_find_the_hottest_among_many_functions)
{
    /* main.sharp has more on one line, but each of the others has more in all. */
    struct buffer sketch = {0};
    buffer_add(&sketch, "types events/count\nmain.main@m.go:1 main.sharp@m.go:7 = 5\n");
    for (int i = 0; i < 600; i++)
        buffer_format(&sketch, "main.main@m.go:1 main.f%d@m.go:%d = 4\n", i / 2, 10 + i);
    sketch_write("many.pb", sketch.bytes);
    assert_contains(output_of("ptui --notes many.pb"), "main.f0: 8 ");
    buffer_add(&sketch, "main.main@m.go:1 main.peak@m.go:9 = 9\n");
    sketch_write("many.pb", sketch.bytes);
    assert_contains(output_of("ptui --notes many.pb"), "main.peak, m.go:9");
    buffer_free(&sketch);
}

#define HUGE "9000000000000000000"

TEST(sums_past_64_bits_are_reported)
{
    static const char *const texts[] = {
        "a;b " HUGE "\na;b " HUGE "\na;b " HUGE "\n",
        "a;b " HUGE "\na;c " HUGE "\n",
        "a;b 1\na;b 99" HUGE "\n",
        "goroutine profile: total 1\n" HUGE " @ 0x1\n" HUGE " @ 0x1\n" HUGE " @ 0x1\n",
        "heap profile: 1: 1 [1: 1] @ heapprofile\n1: " HUGE " [1: " HUGE "] @ 0x1\n1: " HUGE " [1: " HUGE
        "] @ 0x1\n",
        "--- contention:\ncycles/second=1000000000\n" HUGE " 1 @ 0x1\n" HUGE " 1 @ 0x1\n",
        "@[\n    f+1\n    main+1\n]: " HUGE "\n@[\n    g+1\n    main+1\n]: " HUGE "\n",
        "\n              app`f+0x1\n              app`main+0x1\n  " HUGE
        "\n\n              app`g+0x1\n              app`main+0x1\n  " HUGE "\n",
        "app 7 1.000000: " HUGE " cycles: 401000 f+0x1 (/bin/app)\napp 7 2.000000: " HUGE
        " cycles: 401000 f+0x1 (/bin/app)\n",
        "{\"shared\":{\"frames\":[{\"name\":\"f\"}]},\"profiles\":[{\"type\":\"sampled\",\"unit\":\"bytes\","
        "\"samples\":[[0],[0]],\"weights\":[" HUGE "," HUGE "]}]}",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        write_text("huge.txt", texts[i]);
        assert_refused(shell("ptui --top huge.txt"), "64 bits");
    }
    sketch_write("one.pb", "main f = " HUGE "\n");
    sketch_write("same.pb", "main f = " HUGE "\n");
    sketch_write("other.pb", "main g = " HUGE "\n");
    sketch_write("negative.pb", "main f = -" HUGE "\n");
    assert_refused(shell("ptui --top one.pb same.pb"), "64 bits");
    assert_refused(shell("ptui --top one.pb other.pb"), "64 bits");
    assert_refused(shell("ptui --top --diff_base=negative.pb one.pb"), "64 bits");
}

TEST(a_full_disk_is_reported_and_leaves_no_part_of_a_file)
{
    for (size_t i = 0; i < COUNT_OF(reports); i++)
        assert_refused(shell("ptui --%s --add_comment=x --tagroot=x examples/gc/cpu.pb.gz >/dev/full",
                             text_equal(reports[i], "tags") ? "tags --json" : reports[i]),
                       "standard output: cannot be written: No space left");
    assert_refused(shell("ptui --proto --output=/dev/full examples/gc/cpu.pb.gz"), "No space left");
    output_of("mkdir small && echo before >small/kept");
    assert_refused(shell("ulimit -f 1; ptui --raw --output=small/kept examples/gc/cpu.pb.gz"),
                   "File too large");
    assert_refused(shell("ulimit -f 1; ptui --raw --output=small/new examples/gc/cpu.pb.gz"),
                   "File too large");
    assert_string_equal(output_of("ls -A small; cat small/kept"), "kept\nbefore\n");
}

TEST(a_closed_pipe_ends_quietly)
{
    need_awkward();
    output_of("./awkward functions 20000 >wide.pb");
    assert_string_equal(shell("ptui --raw wide.pb | head -n 1").err, "");
    assert_string_equal(shell("trap '' PIPE; (ptui --raw wide.pb; echo $? >&2) | head -n 1").err, "0\n");
}

TEST(running_out_of_memory_says_so_and_restores_the_terminal)
{
    need_plain_build();
    need_awkward();
    output_of("./awkward functions 100000 | gzip -1 >wide.pb.gz; mkdir tight");
    for (int megabytes = 30; megabytes <= 60; megabytes += 10)
        assert_refused(shell("ulimit -v %d000; ptui --notes --output=tight/out wide.pb.gz", megabytes),
                       "out of memory");
    assert_string_equal(output_of("ls -A tight"), "");

    /* The screen is up before the limit falls, and a new query then needs more. */
    need_program("prlimit");
    struct terminal *terminal = terminal_open("MALLOC_ARENA_MAX=1 exec ptui wide.pb.gz", 100, 30);
    require(terminal_shows(terminal, " 1 of "));
    output_of("prlimit --pid %d --as=1000000", (int)terminal->child);
    terminal_type(terminal, ":lines\r4");
    assert_int_equal(terminal_wait(terminal), 1);
    assert_true(terminal_is_restored(terminal));
    assert_contains(terminal_text(terminal), "out of memory");
    terminal_close(terminal);
}

TEST(running_out_of_descriptors_says_so)
{
    need_plain_build();
    need_program("prlimit");
    /* One is free for the dynamic loader, whatever the test itself has open. */
    assert_refused(shell("prlimit --nofile=4 ptui --top - 3<&-"), "out of file descriptors");
}

static void assert_harmless(const char *text)
{
    for (const char *at = text; *at;) {
        const char *start = at;
        const uint32_t character = utf8_next(&at);
        if (character == UTF8_REPLACEMENT ? !text_starts(start, "\xef\xbf\xbd")
                                          : utf8_is_control(character) && !strchr("\n\t", *start))
            fail_msg("raw byte %#x at %td in: %s", (unsigned char)*start, start - text, text);
    }
}

static void assert_all_harmless(struct outcome outcome)
{
    assert_harmless(outcome.out);
    assert_harmless(outcome.err);
}

/* Every string that a profile can have is nasty, and so are its own name and its source. */
static void write_nasty_profile(void)
{
    enum { TYPE = 1, UNIT, NAME, FILE_NAME, OTHER };
    static const char *const texts[] = {"", "t" NASTY, "u" NASTY, "main.f" NASTY, "s" NASTY ".go", "o" NASTY};
    struct buffer out = {0}, part = {0};
    put_numbers(&out, 1, TYPE, UNIT);
    for (uint64_t id = 1; id <= 2; id++) {
        put_number(&part, 1, id);
        put_number(&part, 1, 1);
        put_number(&part, 2, 5);
        put_numbers(&part, 3, OTHER, OTHER);
        put_numbers(&part, 3, NAME, 0, 7, UNIT);
        put_message(&out, 2, &part);
        put_number(&part, 1, id);
        put_number(&part, 2, 1);
        put_number(&part, 3, 0x1000 + id);
        if (id == 1)
            put_numbers(&part, 4, 1, 2);
        put_message(&out, 4, &part);
    }
    put_numbers(&out, 3, 1, 0x1000, 0x2000, 0, OTHER, OTHER);
    put_numbers(&out, 5, 1, NAME, OTHER, FILE_NAME, 1);
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        put_text(&out, 6, texts[i]);
    put_numbers(&out, 11, TYPE, UNIT);
    put_number(&out, 7, OTHER);
    put_number(&out, 12, 3);
    put_number(&out, 13, OTHER);
    put_number(&out, 15, OTHER);
    write_bytes("nasty" NASTY, out.bytes, out.length);
    write_text(texts[FILE_NAME], "func f() {\n\tx := 1 // " NASTY "\n}\n");
    buffer_free(&out);
}

TEST(text_stays_text_in_every_report)
{
    static const char *const queries[] = {"", "--lines --tagleaf=. --diff_base nasty*", "--addresses --mine"};
    need_program("jq");
    need_program("xmllint");
    need_program("dot");
    write_nasty_profile();
    for (size_t query = 0; query < COUNT_OF(queries); query++)
        for (size_t i = 0; i < COUNT_OF(reports); i++) {
            const struct outcome outcome = shell("ptui --%s %s nasty*", reports[i], queries[query]);
            assert_all_harmless(outcome);
            assert_true(query || !outcome.status);
        }
    for (size_t i = 0; i < REPORTS_WITH_JSON; i++)
        assert_harmless(
            output_of("ptui --json --%s nasty* >out && jq -e . out >/dev/null && cat out", reports[i]));
    output_of("ptui --flame nasty* >out && xmllint --noout out");
    output_of("ptui --svg nasty* >out && xmllint --nonet --noout out");
    assert_all_harmless(shell("ptui --disasm=. nasty*"));
    assert_all_harmless(shell("ptui --top --sample_index=none nasty*"));
    assert_all_harmless(shell("ptui --top nasty* examples/gc/cpu.pb.gz"));
}

TEST(text_stays_text_on_the_screen)
{
    static const char *const keys[] = {"", "1", "2", "3", "4", "5", "6", "1e", "\x1b", "?"};
    write_nasty_profile();
    struct driver *driver = driver_open("nasty" NASTY, 160, 45);
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        assert_harmless(driver_type(driver, keys[i]));
    driver_close(driver);
}

static void answer_nastily(struct exchange *exchange)
{
    static const char body[] = "no" NASTY;
    exchange_reply(exchange, (int)strtol(exchange->target + 1, NULL, 10), "", body, strlen(body));
}

TEST(text_stays_text_in_what_a_server_says)
{
    static const int statuses[] = {200, 400, 500};
    struct server *server = server_start(answer_nastily, NULL);
    for (size_t i = 0; i < COUNT_OF(statuses); i++) {
        const struct outcome outcome =
            shell("no_proxy='*' PPROF_TMPDIR=captures ptui --top %s/%d", server_address(server), statuses[i]);
        assert_int_equal(outcome.status, 1);
        assert_all_harmless(outcome);
    }
    server_stop(server);
}

TEST(paths_that_would_block_are_not_opened)
{
    output_of("mkfifo pipe.go");
    sketch_write("paths.pb",
                 "main.a@pipe.go:1 main.b@/dev/zero:1 main.c@/dev/stdin:1 main.d@/dev/tty:1 = 1\n");
    assert_contains(output_of("timeout 60 ptui --list=. paths.pb"), "main.d");
    output_of("timeout 60 ptui --notes paths.pb");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(max_size_covers_files_pipes_and_what_is_unpacked),
        cmocka_unit_test(a_size_must_be_one),
        cmocka_unit_test(max_size_covers_urls),
        cmocka_unit_test(a_recording_is_limited_only_in_what_it_unpacks_to),
        cmocka_unit_test(a_plain_file_past_the_usual_limit_is_refused_unread),
        cmocka_unit_test(bombs_and_absurd_counts_are_refused_in_bounded_memory),
        cmocka_unit_test(awkward_shapes_pass_through_every_report),
        cmocka_unit_test(awkward_shapes_pass_through_every_pane),
        cmocka_unit_test(the_notes_find_the_hottest_among_many_functions),
        cmocka_unit_test(sums_past_64_bits_are_reported),
        cmocka_unit_test(a_full_disk_is_reported_and_leaves_no_part_of_a_file),
        cmocka_unit_test(a_closed_pipe_ends_quietly),
        cmocka_unit_test(running_out_of_memory_says_so_and_restores_the_terminal),
        cmocka_unit_test(running_out_of_descriptors_says_so),
        cmocka_unit_test(text_stays_text_in_every_report),
        cmocka_unit_test(text_stays_text_on_the_screen),
        cmocka_unit_test(text_stays_text_in_what_a_server_says),
        cmocka_unit_test(paths_that_would_block_are_not_opened),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
