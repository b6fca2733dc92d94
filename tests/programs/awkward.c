/* Writes a valid pprof profile of an awkward shape to standard output: awkward SHAPE COUNT. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLE_TYPE = 1, SAMPLE, MAPPING, LOCATION, FUNCTION, STRING, COMMENT = 13 };
enum { TEXT_TYPE = 1, TEXT_UNIT, TEXT_KEY, TEXT_FILE, TEXT_MAIN, TEXT_FIRST_FREE };
enum { MEGABYTE = 1 << 20 };

struct message {
    unsigned char *bytes;
    size_t size, capacity;
};

static void add_byte(struct message *message, uint64_t byte)
{
    if (message->size == message->capacity) {
        message->capacity = 2 * message->capacity + 64;
        unsigned char *bytes = realloc(message->bytes, message->capacity);
        if (!bytes)
            abort();
        message->bytes = bytes;
    }
    message->bytes[message->size++] = (unsigned char)byte;
}

static void add_varint(struct message *message, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        add_byte(message, value | 0x80);
    add_byte(message, value);
}

static void add_number(struct message *message, uint64_t field, uint64_t value)
{
    add_varint(message, field << 3);
    add_varint(message, value);
}

static void add_pair(struct message *message, uint64_t field, uint64_t first, uint64_t second)
{
    add_varint(message, field << 3 | 2);
    const size_t length_at = message->size;
    add_byte(message, 0);
    add_number(message, 1, first);
    add_number(message, 2, second);
    message->bytes[length_at] = (unsigned char)(message->size - length_at - 1);
}

/* Writes the message as a field of the profile, and empties it. */
static void emit(struct message *message, int field)
{
    putchar(field << 3 | 2);
    size_t size = message->size;
    for (; size >= 0x80; size >>= 7)
        putchar((int)(size & 0x7f) | 0x80);
    putchar((int)size);
    if (message->size)
        fwrite(message->bytes, 1, message->size, stdout);
    message->size = 0;
}

static void emit_text(struct message *message, const char *text)
{
    while (*text)
        add_byte(message, (unsigned char)*text++);
    emit(message, STRING);
}

static void emit_numbered_text(struct message *message, const char *prefix, uint64_t number)
{
    char text[64];
    snprintf(text, sizeof text, "%s%llu", prefix, (unsigned long long)number);
    emit_text(message, text);
}

static void emit_location(struct message *message, uint64_t id, uint64_t function, uint64_t frames)
{
    add_number(message, 1, id);
    for (uint64_t i = 0; i < frames; i++)
        add_pair(message, 4, function, 1 + id % MEGABYTE);
    emit(message, LOCATION);
}

/* The function has a location of the same id. */
static void emit_function(struct message *message, uint64_t id, uint64_t name)
{
    add_number(message, 1, id);
    add_number(message, 2, name);
    add_number(message, 4, TEXT_FILE);
    emit(message, FUNCTION);
    emit_location(message, id, id, 1);
}

/* Every sample is worth 1, and has main.main, whose id is 1, at its root. */
static void emit_sample(struct message *message)
{
    add_number(message, 1, 1);
    add_number(message, 2, 1);
    emit(message, SAMPLE);
}

static void functions_with_ids(struct message *message, uint64_t count, int shift, int in_one_stack)
{
    for (uint64_t i = 0; i < count; i++) {
        emit_numbered_text(message, "main.f", i);
        emit_function(message, (i + 2) << shift, TEXT_FIRST_FREE + i);
    }
    for (uint64_t i = 0; i < count; i++) {
        add_number(message, 1, (i + 2) << shift);
        if (!in_one_stack || i + 1 == count)
            emit_sample(message);
    }
}

static void functions(struct message *message, uint64_t count)
{
    functions_with_ids(message, count, 0, 0);
}

static void ids(struct message *message, uint64_t count)
{
    functions_with_ids(message, count, 40, 0);
}

static void stack(struct message *message, uint64_t count)
{
    functions_with_ids(message, count, 0, 1);
}

static void recursion(struct message *message, uint64_t count)
{
    emit_text(message, "main.again");
    emit_function(message, 2, TEXT_FIRST_FREE);
    for (uint64_t i = 0; i < count; i++)
        add_number(message, 1, 1 + i % 2);
    emit_sample(message);
}

static void labels(struct message *message, uint64_t count)
{
    for (uint64_t i = 0; i < count; i++) {
        emit_numbered_text(message, "value", i);
        add_pair(message, 3, TEXT_KEY, TEXT_FIRST_FREE + i);
        emit_sample(message);
    }
}

static void keys(struct message *message, uint64_t count)
{
    for (uint64_t i = 0; i < count; i++) {
        emit_numbered_text(message, "key", i);
        add_pair(message, 3, TEXT_FIRST_FREE + i, TEXT_KEY);
        emit_sample(message);
    }
}

static void mappings(struct message *message, uint64_t count)
{
    for (uint64_t i = 0; i < count; i++) {
        emit_numbered_text(message, "/nowhere/lib", i);
        add_number(message, 1, i + 1);
        add_number(message, 2, (i + 1) << 12);
        add_number(message, 3, (i + 2) << 12);
        add_number(message, 5, TEXT_FIRST_FREE + i);
        emit(message, MAPPING);
        add_number(message, 1, i + 2);
        add_number(message, 2, i + 1);
        add_number(message, 3, (i + 1) << 12);
        emit(message, LOCATION);
        add_number(message, 1, i + 2);
        emit_sample(message);
    }
}

static void comments(struct message *message, uint64_t count)
{
    for (uint64_t i = 0; i < count; i++) {
        emit_numbered_text(message, "comment ", i);
        add_varint(message, TEXT_FIRST_FREE + i);
        emit(message, COMMENT);
    }
    emit_sample(message);
}

static void name(struct message *message, uint64_t count)
{
    static const char pattern[] = "main.a/b::c<d[e(";
    for (uint64_t i = 0; i < count; i++)
        add_byte(message, (unsigned char)pattern[i % (sizeof pattern - 1)]);
    emit(message, STRING);
    emit_function(message, 2, TEXT_FIRST_FREE);
    add_number(message, 1, 2);
    emit_sample(message);
}

/* One name of a megabyte, for many functions. */
static void namesakes(struct message *message, uint64_t count)
{
    name(message, MEGABYTE);
    for (uint64_t i = 0; i < count; i++)
        emit_function(message, i + 3, TEXT_FIRST_FREE);
}

/* So many samples, each of so many inlined calls. */
static void inlining(struct message *message, uint64_t count)
{
    emit_location(message, 2, 1, count);
    for (uint64_t i = 0; i < count; i++) {
        add_number(message, 1, 2);
        emit_sample(message);
    }
}

static void samples(struct message *message, uint64_t count)
{
    for (uint64_t i = 0; i < count; i++)
        emit_sample(message);
}

int main(int count, char **arguments)
{
    static const struct {
        const char *name;
        void (*write)(struct message *message, uint64_t count);
    } shapes[] = {{"functions", functions}, {"ids", ids},           {"stack", stack},
                  {"recursion", recursion}, {"labels", labels},     {"keys", keys},
                  {"mappings", mappings},   {"comments", comments}, {"name", name},
                  {"namesakes", namesakes}, {"inlining", inlining}, {"samples", samples}};
    static const char *const texts[] = {"", "events", "count", "request", "awkward.go", "main.main"};
    for (size_t shape = 0; count == 3 && shape < sizeof shapes / sizeof *shapes; shape++) {
        if (strcmp(arguments[1], shapes[shape].name) != 0)
            continue;
        struct message message = {0};
        add_number(&message, 1, TEXT_TYPE);
        add_number(&message, 2, TEXT_UNIT);
        emit(&message, SAMPLE_TYPE);
        for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
            emit_text(&message, texts[i]);
        emit_function(&message, 1, TEXT_MAIN);
        shapes[shape].write(&message, strtoull(arguments[2], NULL, 10));
        free(message.bytes);
        return 0;
    }
    fputs("usage: awkward SHAPE COUNT\n", stderr);
    return 2;
}
