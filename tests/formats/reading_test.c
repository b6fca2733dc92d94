#include <unistd.h>

#include "ptui/workspace/load/load.h"
#include "support/shell.h"
#include "support/sketch.h"

/* A profile of one sample, main > work = 7, with room for a test to bend one thing. */
struct bend {
    uint64_t main_id, work_id; /* of both the functions and the locations */
    uint64_t stack_leaf, work_function, work_name;
    const char *first_string; /* NULL leaves it out */
    int values;
};

static const struct bend straight = {1, 2, 2, 2, 4, "", 1};

static struct buffer encode(struct bend bend)
{
    struct buffer out = {0}, part = {0};
    put_numbers(&out, 1, 1, 2);
    put_number(&part, 1, bend.stack_leaf);
    put_number(&part, 1, bend.main_id);
    for (int i = 0; i < bend.values; i++)
        put_number(&part, 2, 7);
    put_message(&out, 2, &part);
    for (int i = 0; i < 2; i++) {
        put_number(&part, 1, i ? bend.work_id : bend.main_id);
        put_numbers(&part, 4, i ? bend.work_function : bend.main_id, 10);
        put_message(&out, 4, &part);
        put_numbers(&out, 5, i ? bend.work_id : bend.main_id, i ? bend.work_name : 3);
    }
    const char *const strings[] = {bend.first_string, "cpu", "nanoseconds", "main", "work"};
    for (size_t i = !bend.first_string; i < COUNT_OF(strings); i++)
        put_text(&out, 6, strings[i]);
    return out;
}

static struct outcome fold(struct buffer bytes)
{
    write_bytes("bent.pb", bytes.bytes, bytes.length);
    buffer_free(&bytes);
    return shell("ptui --folded bent.pb");
}

static void assert_read(struct outcome outcome, const char *stacks, const char *note)
{
    assert_int_equal(outcome.status, 0);
    assert_string_equal(outcome.out, stacks);
    if (note)
        assert_contains(outcome.err, note);
    else
        assert_string_equal(outcome.err, "");
}

static void assert_refused(struct outcome outcome, const char *name, const char *cause)
{
    assert_int_equal(outcome.status, 1);
    assert_string_equal(outcome.out, "");
    assert_contains(outcome.err, name);
    assert_contains(outcome.err, cause);
    assert_ptr_equal(strchr(outcome.err, '\n'), outcome.err + strlen(outcome.err) - 1);
}

TEST(ids_are_arbitrary)
{
    assert_read(fold(encode(straight)), "main;work 7\n", NULL);
    assert_read(fold(encode((struct bend){UINT64_MAX, 1ULL << 31, 1ULL << 31, 1ULL << 31, 4, "", 1})),
                "main;work 7\n", NULL);
    assert_read(fold(encode((struct bend){(1ULL << 32) + 1, 1, 1, 1, 4, "", 1})), "main;work 7\n", NULL);
}

TEST(unknown_fields_are_skipped)
{
    struct buffer bytes = encode(straight);
    put_number(&bytes, 99, 5);
    put_text(&bytes, 100, "later");
    buffer_add_bytes(&bytes,
                     "\xa9\x06"
                     "12345678"
                     "\xad\x06"
                     "1234",
                     16);
    assert_read(fold(bytes), "main;work 7\n", NULL);
}

TEST(flaws_with_a_clear_meaning_are_read_and_told)
{
    assert_read(fold(encode((struct bend){0, 1, 1, 1, 4, "", 1})), "main;work 7\n", "0 as an id");
    assert_read(fold(encode((struct bend){1, 2, 2, 0, 4, "", 1})), "main;<unknown> 7\n", "name no function");
    assert_read(fold(encode((struct bend){1, 2, 0, 2, 4, "", 1})), "main;<unknown> 7\n", "location 0");
    assert_read(fold(encode((struct bend){1, 2, 2, 2, 4, NULL, 1})), "main;work 7\n",
                "lacks the empty first entry");
    assert_read(fold(encode((struct bend){1, 2, 2, 2, 4, "unused", 1})), "main;work 7\n",
                "read as it stands");
}

TEST(repeats_padding_and_extra_wrapping_are_read_and_told)
{
    struct buffer bytes = encode(straight);
    put_numbers(&bytes, 5, 2, 4);
    assert_read(fold(bytes), "main;work 7\n", "repeats entries");
    bytes = encode(straight);
    put_numbers(&bytes, 2, 1);
    assert_read(fold(bytes), "main;work 7\n", "no values");
    bytes = encode(straight);
    buffer_add_bytes(&bytes, "\0\0\0\n", 4);
    assert_read(fold(bytes), "main;work 7\n", "padding");
    fold(encode(straight));
    assert_read(shell("gzip <bent.pb | gzip | ptui --folded -"), "main;work 7\n", "more than once");
    assert_read(shell("(gzip <bent.pb; echo done) | ptui --folded"), "main;work 7\n", "other bytes");
    assert_read(shell("(head -c 9 bent.pb | gzip; tail -c +10 bent.pb | gzip) | ptui --folded -"),
                "main;work 7\n", NULL);
}

TEST(contradictions_are_refused)
{
    assert_refused(fold(encode((struct bend){1, 2, 9, 2, 4, "", 1})), "bent.pb", "location 9");
    assert_refused(fold(encode((struct bend){1, 2, 2, 9, 4, "", 1})), "bent.pb", "function 9");
    assert_refused(fold(encode((struct bend){1, 2, 2, 2, 9, "", 1})), "bent.pb", "string 9");
    assert_refused(fold(encode((struct bend){1, 1, 1, 1, 4, "", 1})), "bent.pb", "two different functions");
    assert_refused(fold(encode((struct bend){1, 2, 2, 2, 4, "", 2})), "bent.pb", "a sample with 2 values");
    assert_refused(shell("cat examples/regress/old.pb.gz examples/regress/new.pb.gz | ptui -"),
                   "standard input", "joined");
}

TEST(what_is_no_profile_is_called_what_it_is)
{
    write_text("empty", "");
    write_text("page", "<!DOCTYPE html>\n<html><head><title>502 Bad Gateway</title></head></html>");
    write_text("reply", "404 page not found\n");
    assert_refused(shell("ptui empty"), "empty", "is empty");
    assert_refused(shell("ptui page"), "page", "HTML page (\"502 Bad Gateway\")");
    assert_refused(shell("gzip <page >page.gz; ptui page.gz"), "page.gz", "HTML page");
    assert_refused(shell("ptui reply"), "reply", "404 page not found");
    assert_refused(shell("ptui examples"), "examples", "is a directory");
    assert_refused(shell("ptui absent"), "absent", "No such file");
    assert_refused(shell("ptui \"$PTUI\""), "ptui", "is a program");
    assert_refused(shell("head -c 900 examples/gc/cpu.pb.gz >cut; ptui cut"), "cut", "is cut short");
    assert_refused(shell("(head -c 900 examples/gc/cpu.pb.gz; printf x; tail -c +902 examples/gc/cpu.pb.gz) "
                         ">bad; ptui bad"),
                   "bad", "is corrupt");
}

TEST(other_tools_formats_are_named_with_a_way_out)
{
    write_bytes("java", "FLR\0\0\2\0\1", 8);
    write_bytes("trace", "go 1.21 trace\0\0\0", 16);
    write_bytes("otel", "\x0a\x04\x0a\x00\x12\x00", 6);
    write_bytes("otel-file", "\0\0\0\x06\x12\x04\x3a\x00\x3a\x00", 10);
    assert_refused(shell("gzip java; ptui java.gz"), "java.gz", "JFR");
    assert_refused(shell("ptui trace"), "trace", "go tool trace");
    write_bytes("python", "\xfb\x29\x03\xfa\x01~", 6);
    write_text("node", "v8-version,11,3,244,8,-node.38,0\n");
    write_text("report",
               "# To display the perf.data header info, please use --header/--header-only options.\n");
    assert_refused(shell("ptui python"), "python", "cut short");
    assert_refused(shell("ptui node"), "node", "--cpu-prof");
    assert_refused(shell("ptui report"), "report", "open the perf.data itself");
    assert_refused(shell("tar czf all.tgz examples/gc; ptui all.tgz"), "all.tgz", "tar archive");
    assert_refused(shell("ptui --flame examples/gc/cpu.pb.gz >picture; ptui picture"), "picture",
                   "SVG picture");
    assert_refused(shell("ptui otel"), "otel", "OpenTelemetry");
    assert_refused(shell("ptui otel-file"), "otel-file", "OpenTelemetry");
    assert_refused(shell("printf 'memray\\0\\v' >capture; ptui capture"), "capture", "memray transform");
    assert_refused(shell("printf 'Nettrace\\24\\0' >net; ptui net"), "net", "dotnet-trace convert");
    assert_refused(shell("echo '<?xml version=\"1.0\"?><trace-query-result>' >mac; ptui mac"), "mac",
                   "Instruments");
}

TEST(a_binary_profile_saved_as_text_is_called_that)
{
    static const char *const manglers[] = {
        "LC_ALL=C sed 's/$/\\r/'", "iconv -f latin1 -t utf-16", "iconv -f latin1 -t utf-8",
        "LC_ALL=C sed 's/[\\x80-\\xff]/\\xef\\xbf\\xbd/g'", "LC_ALL=C tr '\\200-\\377' '?'"};
    for (size_t i = 0; i < COUNT_OF(manglers); i++) {
        assert_refused(shell("%s <examples/gc/cpu.pb.gz >saved; ptui saved", manglers[i]), "saved",
                       "damaged by being saved as");
        assert_refused(shell("gzip -dc examples/gc/cpu.pb.gz | %s >saved; ptui saved", manglers[i]), "saved",
                       "damaged by being saved as");
    }
}

TEST(each_compression_gives_the_plain_files_result)
{
    static const char *const packers[] = {"gzip", "zstd", "lz4"};
    output_of("gzip -dc examples/gc/cpu.pb.gz >whole; ptui --folded whole >expected");
    for (size_t i = 0; i < COUNT_OF(packers); i++) {
        const char *packer = packers[i];
        need_program(packer);
        output_of("%s -c <whole >packed && ptui --folded packed | cmp - expected", packer);
        output_of(
            "(head -c 999 whole | %s -c; tail -c +1000 whole | %s -c) | ptui --folded - | cmp - expected",
            packer, packer);
        assert_refused(shell("head -c -3 packed >cut; ptui cut"), "cut", "is cut short");
        assert_refused(shell("(head -c 900 packed; printf xyz; tail -c +904 packed) >bad; ptui bad"), "bad",
                       "is corrupt");
    }
}

TEST(no_prefix_of_a_real_profile_is_read)
{
    output_of("cp examples/regress/old.pb.gz zipped; gzip -dc <zipped >plain");
    static const char *const names[] = {"zipped", "plain"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct buffer whole = {0};
        require(read_whole(names[i], &whole));
        for (size_t size = whole.length; size-- > 0;) {
            struct error error;
            require(truncate(names[i], (off_t)size) == 0);
            assert_null(load_profile(names[i], NULL, &error));
        }
        buffer_free(&whole);
    }
}

TEST(damage_never_crashes_the_reader)
{
    struct buffer whole = {0};
    output_of("gzip -dc <examples/labels/cpu.pb.gz >plain");
    require(read_whole("plain", &whole));
    uint64_t seed = 1;
    int refused = 0;
    for (int round = 0; round < 1500; round++) {
        char *byte = whole.bytes + random_below(&seed, (uint32_t)whole.length);
        const char intact = *byte;
        *byte = (char)random_below(&seed, 256);
        write_bytes("damaged", whole.bytes, whole.length);
        *byte = intact;
        struct error error;
        struct profile *profile = load_profile("damaged", NULL, &error);
        if (!profile)
            assert_contains(error.message, "damaged: ");
        refused += !profile;
        profile_free(profile);
    }
    assert_true(refused > 0);
    buffer_free(&whole);
}

TEST(labels_keep_their_kind_and_unit)
{
    struct profile *profile = sketch_load("main = 1 # tenant=acme size:64:bytes zero:0\nmain = 2");
    assert_int_equal(profile->labels.count, 2);
    assert_string_equal(profile_text(profile, profile->labels.items[0].text), "acme");
    assert_int_equal(profile->labels.items[1].number, 64);
    assert_string_equal(profile_text(profile, profile->labels.items[1].unit), "bytes");
    assert_int_equal(profile->label_sets.items[1], 0);
    profile_free(profile);
}

TEST(drop_frames_cuts_as_pprof_does)
{
    sketch_write("drop.pb", "drop malloc.*\nkeep malloc_ok\n"
                            "main malloc q = 1\nmalloc a malloc b = 2\nmalloc q = 4\n"
                            "main f +malloc(int) +g h = 8\nmain malloc_ok r = 16");
    assert_string_equal(output_of("ptui --folded drop.pb"),
                        "main 1\nmain;f 8\nmain;malloc_ok;r 16\nmalloc;a 2\nmalloc;q 4\n");
    assert_contains(output_of("ptui --folded --all_frames drop.pb"), "main;malloc;q 1\n");
    sketch_write("drop.pb", "drop (\nmain = 1");
    assert_read(shell("ptui --folded drop.pb"), "main 1\n", "all are shown");
}

TEST(a_sum_past_64_bits_is_reported)
{
    sketch_write("huge.pb", "types n/count cpu/nanoseconds\na = 1 9223372036854775807\nb = 1 1");
    assert_refused(shell("ptui huge.pb"), "huge.pb", "64 bits");
    assert_read(shell("ptui --folded --sample_index=n huge.pb"), "a 1\nb 1\n", NULL);
}

TEST(a_profile_without_samples_opens_and_says_so)
{
    sketch_write("none.pb", "");
    assert_read(shell("ptui --folded none.pb"), "", "no samples");
    sketch_write("half.pb", "types alloc_space/bytes inuse_space/bytes\nmain = 5 0");
    assert_read(shell("ptui --folded half.pb"), "", "--sample_index=alloc_space");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ids_are_arbitrary),
        cmocka_unit_test(unknown_fields_are_skipped),
        cmocka_unit_test(flaws_with_a_clear_meaning_are_read_and_told),
        cmocka_unit_test(repeats_padding_and_extra_wrapping_are_read_and_told),
        cmocka_unit_test(contradictions_are_refused),
        cmocka_unit_test(what_is_no_profile_is_called_what_it_is),
        cmocka_unit_test(other_tools_formats_are_named_with_a_way_out),
        cmocka_unit_test(a_binary_profile_saved_as_text_is_called_that),
        cmocka_unit_test(each_compression_gives_the_plain_files_result),
        cmocka_unit_test(no_prefix_of_a_real_profile_is_read),
        cmocka_unit_test(damage_never_crashes_the_reader),
        cmocka_unit_test(labels_keep_their_kind_and_unit),
        cmocka_unit_test(drop_frames_cuts_as_pprof_does),
        cmocka_unit_test(a_sum_past_64_bits_is_reported),
        cmocka_unit_test(a_profile_without_samples_opens_and_says_so),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
