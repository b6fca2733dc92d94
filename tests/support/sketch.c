#include "sketch.h"

#include "ptui/base/text.h"
#include "ptui/profile/prune.h"
#include "ptui/workspace/load/load.h"
#include "shell.h"

void put_varint(struct buffer *out, uint64_t value)
{
    do {
        const uint8_t byte = (uint8_t)((value & 0x7f) | (value > 0x7f ? 0x80 : 0));
        buffer_add_bytes(out, &byte, 1);
    } while (value >>= 7);
}

void put_number(struct buffer *out, unsigned field, uint64_t value)
{
    put_varint(out, field << 3);
    put_varint(out, value);
}

void put_message(struct buffer *out, unsigned field, struct buffer *message)
{
    put_varint(out, field << 3 | 2);
    put_varint(out, message->length);
    buffer_add_bytes(out, message->bytes, message->length);
    buffer_free(message);
}

void put_text(struct buffer *out, unsigned field, const char *text)
{
    struct buffer message = {0};
    buffer_add(&message, text);
    put_message(out, field, &message);
}

void put_number_list(struct buffer *out, unsigned field, const uint64_t *numbers, size_t count)
{
    struct buffer message = {0};
    for (unsigned i = 0; i < count; i++)
        if (numbers[i])
            put_number(&message, i + 1, numbers[i]);
    put_message(out, field, &message);
}

struct encoder {
    struct buffer out;
    struct intern strings, functions, locations;
    bool has_types;
};

static uint64_t string_of(struct encoder *encoder, const char *text, size_t length)
{
    return intern_add(&encoder->strings, text, length);
}

static uint64_t string_up_to(struct encoder *encoder, const char *text, const char *stops)
{
    return string_of(encoder, text, strcspn(text, stops));
}

static const char *part_after(const char *frame, char marker)
{
    const char *at = memchr(frame, marker, strcspn(frame, " "));
    return at ? at + 1 : "";
}

static void add_line(struct encoder *encoder, struct buffer *location, const char *frame)
{
    const uint64_t function[] = {string_up_to(encoder, frame, "@:^ "),
                                 string_up_to(encoder, part_after(frame, '@'), ":^ "),
                                 strtoull(part_after(frame, '^'), NULL, 10)};
    const uint32_t known = intern_count(&encoder->functions);
    const uint64_t id = intern_add(&encoder->functions, function, sizeof function) + 1U;
    if (id > known)
        put_numbers(&encoder->out, 5, id, function[0], function[0], function[1], function[2]);
    put_numbers(location, 4, id, (uint64_t)strtoll(part_after(frame, ':'), NULL, 10));
}

static uint32_t add_location(struct encoder *encoder, const char *text, size_t length)
{
    const uint32_t known = intern_count(&encoder->locations),
                   id = intern_add(&encoder->locations, text, length) + 1;
    if (id <= known)
        return id;
    struct buffer location = {0};
    put_number(&location, 1, id);
    put_number(&location, 2, 1);
    put_number(&location, 3, 0x1000 + 16 * (uint64_t)id);
    for (size_t at = length; *text != '?' && at-- > 0;)
        if (at == 0 || text[at - 1] == ' ')
            add_line(encoder, &location, intern_text(&encoder->locations, id - 1) + at + (text[at] == '+'));
    put_message(&encoder->out, 4, &location);
    return id;
}

static void add_label(struct encoder *encoder, struct buffer *sample, const char *label)
{
    const uint64_t key = string_up_to(encoder, label, "=:");
    const char *value = label + strcspn(label, "=:");
    if (*value == '=')
        put_numbers(sample, 3, key, string_up_to(encoder, value + 1, ""));
    else
        put_numbers(sample, 3, key, 0, (uint64_t)strtoll(value + 1, NULL, 10),
                    string_up_to(encoder, part_after(value + 1, ':'), ""));
}

static void add_sample(struct encoder *encoder, const char *line)
{
    index_vec stack = {0};
    while (*line != '=') {
        size_t length = strcspn(line, " ");
        while (line[length + 1] == '+')
            length += 1 + strcspn(line + length + 1, " ");
        vec_push(&stack, add_location(encoder, line, length));
        line += length + 1;
    }
    struct buffer sample = {0}, packed = {0}, word = {0};
    while (stack.count)
        put_varint(&packed, stack.items[--stack.count]);
    put_message(&sample, 1, &packed);
    for (line++; text_next_item(&line, ' ', &word) && *word.bytes != '#';)
        put_number(&sample, 2, (uint64_t)strtoll(word.bytes, NULL, 10));
    while (text_next_item(&line, ' ', &word))
        add_label(encoder, &sample, word.bytes);
    put_message(&encoder->out, 2, &sample);
    buffer_free(&word);
    vec_free(&stack);
}

static void add_types(struct encoder *encoder, const char *types)
{
    struct buffer word = {0};
    while (text_next_item(&types, ' ', &word))
        put_numbers(&encoder->out, 1, string_up_to(encoder, word.bytes, "/"),
                    string_up_to(encoder, part_after(word.bytes, '/'), ""));
    buffer_free(&word);
    encoder->has_types = true;
}

void sketch_write(const char *path, const char *sketch)
{
    struct encoder encoder = {0};
    struct buffer line = {0};
    string_of(&encoder, "", 0);
    put_numbers(&encoder.out, 3, 1, 0x1000, 0x10000000, 0, string_up_to(&encoder, "/bin/app", ""));
    while (text_next_item(&sketch, '\n', &line)) {
        const char *rest = strchrnul(line.bytes, ' ') + 1;
        if (text_starts(line.bytes, "types "))
            add_types(&encoder, rest);
        else if (text_starts(line.bytes, "drop ") || text_starts(line.bytes, "keep "))
            put_number(&encoder.out, *line.bytes == 'd' ? 7 : 8, string_up_to(&encoder, rest, ""));
        else if (text_starts(line.bytes, "duration ") || text_starts(line.bytes, "date "))
            put_number(&encoder.out, line.bytes[1] == 'u' ? 10 : 9, strtoull(rest, NULL, 10));
        else
            add_sample(&encoder, line.bytes);
    }
    if (!encoder.has_types)
        add_types(&encoder, "cpu/nanoseconds");
    for (uint32_t i = 0; i < intern_count(&encoder.strings); i++)
        put_text(&encoder.out, 6, intern_text(&encoder.strings, i));
    write_bytes(path, encoder.out.bytes, encoder.out.length);
    buffer_free(&line);
    buffer_free(&encoder.out);
    intern_free(&encoder.strings);
    intern_free(&encoder.functions);
    intern_free(&encoder.locations);
}

struct profile *sketch_load(const char *sketch)
{
    struct error error;
    sketch_write("sketch.pb", sketch);
    struct profile *profile = load_profile("sketch.pb", NULL, &error);
    if (!profile)
        fail_because(__FILE__, __LINE__, "cannot load", error.message, sketch);
    prune_dropped_frames(profile);
    return profile;
}
