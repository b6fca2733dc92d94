#include "ptui/formats/go/benchmark_log.h"

#include <ctype.h>
#include <math.h>

#include "formats/common/slice.h"
#include "ptui/formats/json/common/input.h"
#include "ptui/io/lines.h"

enum { MOST_RESULTS = 1000000 };

struct log_reader {
    struct benchmark_log *log;
    struct buffer name;   /* that awaits its result: what the benchmark prints comes between the two */
    struct buffer output; /* of -json's events, since the last whole line */
    struct buffer failed; /* the first benchmark that did */
    const char *fault;    /* of the current line */
};

size_t benchmark_function_length(const char *text)
{
    static const char prefix[] = "Benchmark";
    if (!text_starts(text, prefix) || islower((unsigned char)text[strlen(prefix)]))
        return 0;
    size_t length = strlen(prefix);
    while (isalnum((unsigned char)text[length]) || text[length] == '_' || (unsigned char)text[length] > 127)
        length++;
    return length;
}

/* Takes out the escape sequences of colour, and makes plain the no-break spaces of a web page. */
static void clean(char *line)
{
    char *out = line;
    for (const char *at = line; *at;) {
        if (text_starts(at, "\x1b[")) {
            at += 2 + strspn(at + 2, DIGITS ";?");
            at += *at != '\0';
        } else if (text_starts(at, "\u00a0")) {
            *out++ = ' ';
            at += strlen("\u00a0");
        } else {
            *out++ = *at++;
        }
    }
    *out = '\0';
}

static struct slice next_word(const char **at)
{
    const char *start = field_start(*at);
    *at = start + strcspn(start, " \t");
    return (struct slice){start, *at};
}

/* NAN unless the whole word is a number. */
static double number_in(struct slice word)
{
    char *end = NULL;
    const double number = slice_is_all(word, DIGITS ".e+") ? strtod(word.start, &end) : NAN;
    return end == word.end && isfinite(number) ? number : NAN;
}

static void set_text(struct buffer *buffer, struct slice text)
{
    buffer_cut(buffer, 0);
    buffer_add_bytes(buffer, text.start, slice_length(text));
}

/* `figures` is pairs of a number and its unit. */
static void add_result(struct log_reader *reader, struct slice count, const char *figures)
{
    static const char *const units[OP_COST_COUNT] = {"ns/op", "B/op", "allocs/op"};
    struct benchmark_result result = {0};
    if (!slice_is_all(count, DIGITS) || !field_integer(&count.start, &result.iterations) ||
        result.iterations <= 0) {
        reader->fault = "has a benchmark's figures, but no number of iterations before them";
        return;
    }
    while (!field_none_left(figures)) {
        const double number = number_in(next_word(&figures));
        const struct slice unit = next_word(&figures);
        for (enum op_cost cost = 0; cost < OP_COST_COUNT; cost++)
            if (slice_is(unit, units[cost]) && !isnan(number))
                result.costs[cost] = number;
    }
    result.name = intern_add_text(&reader->log->names, reader->name.bytes);
    vec_push(&reader->log->results, result);
    buffer_cut(&reader->name, 0);
    if (reader->log->results.count > MOST_RESULTS)
        reader->fault = "is past the limit of a million results";
}

static bool is_name(struct slice word)
{
    return slice_length(word) && benchmark_function_length(word.start);
}

/* A log of CI may have anything before the name. */
static void read_line(struct log_reader *reader, char *line)
{
    clean(line);
    const char *at = line;
    struct slice name = {line, line}, count = name, number = name;
    for (struct slice word; slice_length(word = next_word(&at));
         name = count, count = number, number = word) {
        if (is_name(word) && slice_is(count, "---")) {
            if (slice_is(number, "FAIL:") && !reader->failed.length)
                set_text(&reader->failed, word);
            buffer_cut(&reader->name, 0);
            return;
        }
        const bool is_column = word.end[strspn(word.end, " ")] == '\t' || text_starts(word.end, "  ");
        if (is_name(word) && (is_column || (!reader->name.length && word.start == line && *word.end)))
            set_text(&reader->name, word);
        const bool is_named = is_name(name) && slice_is_all(count, DIGITS);
        if (is_named ? isnan(number_in(number)) || !slice_find(word, "/")
                     : !slice_is(word, "ns/op") || !reader->name.length)
            continue;
        if (is_named)
            set_text(&reader->name, name);
        else if (isnan(number_in(number)) && !is_name(name))
            continue;
        add_result(reader, count, number.start);
        return;
    }
}

static void read_text(struct log_reader *reader, char *text)
{
    char *rest = NULL;
    for (char *line = strtok_r(text, "\r\n", &rest); line; line = strtok_r(NULL, "\r\n", &rest))
        read_line(reader, line);
}

/* Adds the text that an event of -json carries. False if the line is no such event. */
static bool take_event(struct buffer *output, const struct lines *lines)
{
    struct error ignored;
    struct stream *stream = stream_from_memory(lines->text, lines->length);
    struct json_input input;
    json_input_open(&input, stream, lines->number, &ignored);
    bool has_action = false;
    json_enter(&input, TOKEN_OBJECT);
    while (json_next_member(&input)) {
        has_action |= json_key_is(&input, "Action");
        if (json_key_is(&input, "Output") && json_peek(&input) == TOKEN_TEXT)
            buffer_add(output, json_take_text(&input));
        else
            json_skip(&input);
    }
    json_input_close(&input);
    stream_close(stream);
    return has_action;
}

/* An event holds a line or a part of one: the name is printed before the benchmark runs. */
static void read_output(struct log_reader *reader)
{
    struct buffer *output = &reader->output;
    if (!output->length || output->bytes[output->length - 1] != '\n')
        return;
    read_text(reader, output->bytes);
    buffer_cut(output, 0);
}

static const char *cpu_suffix(const char *name)
{
    const char *dash = strrchr(name, '-');
    return dash && slice_is_all(slice_of(dash + 1), DIGITS) ? dash : "";
}

/* Machines with different numbers of CPUs still ran the same benchmarks. */
static void drop_common_suffix(struct intern *names)
{
    const char *suffix = cpu_suffix(intern_text(names, 0));
    for (uint32_t i = 1; i < intern_count(names); i++)
        if (!text_equal(cpu_suffix(intern_text(names, i)), suffix))
            return;
    struct intern shorter = {0};
    for (uint32_t i = 0; i < intern_count(names); i++)
        intern_add(&shorter, intern_text(names, i), intern_size(names, i) - strlen(suffix));
    intern_free(names);
    *names = shorter;
}

static bool read_lines(struct log_reader *reader, struct stream *stream, struct error *error)
{
    struct lines lines = {.stream = stream};
    while (lines_next(&lines)) {
        if (*field_start(lines.text) == '{' && take_event(&reader->output, &lines))
            read_output(reader);
        else
            read_text(reader, lines.text);
        if (reader->fault)
            return lines_refuse(&lines, reader->fault, error);
    }
    if (stream->failed)
        return error_set(error, "is not the text that go test -bench prints: %s", stream->error.message);
    if (!reader->log->results.count && reader->failed.length)
        return error_set(error, "has no benchmark result, as %s failed", reader->failed.bytes);
    return reader->log->results.count ||
           error_set(error,
                     "has no benchmark result, a line such as \"BenchmarkParse-8  5000  240 ns/op\". "
                     "Save what go test -bench prints, and check that its pattern matches a benchmark");
}

bool benchmark_log_read(struct benchmark_log *log, const char *path, struct error *error)
{
    struct stream *stream = stream_open_file(path, NULL, error);
    if (!stream)
        return false;
    stream = stream_as_utf8(stream);
    stream->limits = (struct limits){.rule = SIZE_OF_PROFILE};
    struct log_reader reader = {.log = log};
    const bool ok = read_lines(&reader, stream, error);
    if (ok)
        drop_common_suffix(&log->names);
    buffer_free(&reader.failed);
    buffer_free(&reader.output);
    buffer_free(&reader.name);
    stream_close(stream);
    return ok;
}

bool benchmark_log_has_results(const char *path)
{
    struct benchmark_log log = {0};
    struct error ignored;
    const bool ok = benchmark_log_read(&log, path, &ignored);
    benchmark_log_free(&log);
    return ok;
}

void benchmark_log_free(struct benchmark_log *log)
{
    intern_free(&log->names);
    vec_free(&log->results);
}
