/* OpenTelemetry's profiles. Messages are spelled out byte by byte, so that the schema is under test too. */
#include "support/figures.h"

static void add_field(struct buffer *out, char number, const void *bytes, size_t size)
{
    require(size < 128);
    buffer_add_bytes(out, (const char[]){(char)(number << 3 | 2), (char)size}, 2);
    buffer_add_bytes(out, bytes, size);
}

#define FIELD(out, number, text) add_field(out, number, text, sizeof(text) - 1)

static void wrap(struct buffer *message, char number)
{
    struct buffer outer = {0};
    add_field(&outer, number, message->bytes, message->length);
    buffer_free(message);
    *message = outer;
}

/* One sample in `work`. The only attribute is a thread's name, or else belongs to the location. */
static void write_message(const char *path, const char *sample, bool names_thread)
{
    struct buffer message = {0}, dictionary = {0};
    FIELD(&message, 1, "\x08\x01\x10\x02");
    add_field(&message, 2, sample, strlen(sample));
    wrap(&message, 2);
    wrap(&message, 2);
    wrap(&message, 1);
    FIELD(&dictionary, 1, "");
    FIELD(&dictionary, 2, "");
    add_field(&dictionary, 2, "\x1a\x02\x08\x01\x22\x01\x01", names_thread ? 4 : 7);
    FIELD(&dictionary, 3, "");
    FIELD(&dictionary, 3, "\x08\x03");
    FIELD(&dictionary, 4, "");
    static const char *const strings[] = {"", "samples", "count", "work", "thread.name"};
    for (size_t i = 0; i < 5; i++)
        add_field(&dictionary, 5, strings[i], strlen(strings[i]));
    FIELD(&dictionary, 6, "");
    FIELD(&dictionary, 6, "\x08\x04\x12\x03\x0a\x01T");
    FIELD(&dictionary, 7, "");
    FIELD(&dictionary, 7, "\x0a\x01\x01");
    add_field(&message, 2, dictionary.bytes, dictionary.length);
    write_bytes(path, message.bytes, message.length);
    buffer_free(&message);
    buffer_free(&dictionary);
}

#define ONE_TIME "\x2a\x08\x01\x01\x01\x01\x01\x01\x01\x01"

TEST(either_layout_gives_the_value_and_not_the_index)
{
    write_message("older", "\x08\x01\x12\x01\x09\x1a\x01\x01", true);
    write_message("newer", "\x08\x01\x12\x01\x01\x22\x01\x09", true);
    assert_true(flat_of("work", "--tagfocus=thread=T older") == 9);
    assert_true(flat_of("work", "--tagfocus=thread=T newer") == 9);
    assert_cuts_are_noticed("newer");
    output_of("for file in older older; do printf '\\0\\0\\0'\"\\\\$(printf %%o $(wc -c <$file))\"; cat "
              "$file; done >lengths");
    assert_true(total_of("lengths") == 18);
}

TEST(a_field_that_fits_both_is_decided_by_the_attributes_or_refused)
{
    write_message("decided", "\x08\x01\x12\x01\x01" ONE_TIME, true);
    assert_true(flat_of("work", "--tagfocus=thread=T decided") == 1);
    write_message("open", "\x08\x01\x12\x01\x01" ONE_TIME, false);
    assert_contains(refusal_of("open"), "export it as JSON");
    write_message("stray", "\x08\x05\x22\x01\x09", true);
    assert_contains(refusal_of("stray"), "past the end");
}

TEST(json_lines_add_up_and_a_period_gives_cpu_time)
{
    output_of("cp \"$PTUI_SOURCE\"/tests/inputs/json/otlp.json one && cat one one >two");
    assert_true(flat_of("work", "--tagfocus=service.name=shop one") == 7000);
    assert_true(total_of("--sample_index=samples --tagfocus=thread=pool-1 two") == 10);
    output_of("sed 's/\"samples\":/\"sample\":/; s/\"lines\"/\"line\"/' one >singular");
    assert_true(flat_of("work", "singular") == 7000);
    assert_cuts_are_noticed("one");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(either_layout_gives_the_value_and_not_the_index),
        cmocka_unit_test(a_field_that_fits_both_is_decided_by_the_attributes_or_refused),
        cmocka_unit_test(json_lines_add_up_and_a_period_gives_cpu_time),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
