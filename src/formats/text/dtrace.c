/* DTrace's aggregations of stacks: other keys, "module`function+0x1f" for each frame, and the count. */
#include <inttypes.h>

#include "formats/common/stack_text.h"
#include "formats/perf/metrics.h"
#include "stack_texts.h"

/* Frames are indented by 14 columns, and other keys by 2. */
enum { FRAME_COLUMN = 14, FRAME_INDENT = 8, LOOK_AHEAD = 2048 };

struct reader {
    struct lines *lines;
    struct builder *builder;
    VEC(struct text_call) calls;
    struct buffer key; /* the line before the frames */
    uint64_t key_line, first_line;
};

static bool is_address(struct slice text)
{
    return slice_starts(text, "0x") && slice_is_all(text, HEX_DIGITS "x");
}

static bool names_module(struct slice text)
{
    const char *tick = slice_find(text, "`");
    return tick && tick > text.start && tick + 1 < text.end && !field_is_blank(tick[-1]) &&
           !slice_find((struct slice){tick + 1, text.end}, "`") &&
           !memchr(text.start, ';', (size_t)(tick - text.start));
}

static bool is_frame(struct slice text)
{
    return names_module(text) || is_address(text);
}

static bool is_indented_as_frame(const char *line)
{
    return *line == '\t' || strspn(line, " ") >= FRAME_INDENT;
}

/* Whether a trimmed line of the head is in the very column of DTrace's frames. */
static bool stands_as_frame(const struct source_head *head, struct slice text)
{
    const char *start = text.start;
    while (start > head->line && start[-1] == ' ')
        start--;
    return slice_length(text) && text.start - start == FRAME_COLUMN;
}

/* Keys are padded into columns, so a count after one stands apart. */
static bool ends_in_count(struct slice text)
{
    const struct slice word = slice_last_word(text), before = {text.start, word.start};
    return slice_is_all(word, DIGITS "-") &&
           (word.start == text.start || slice_ends(before, "  ") || slice_ends(before, "\t"));
}

/* The heading, and the row of the probe that ended the run: its CPU, its id, and "function:name". */
bool dtrace_is_banner(const char *line)
{
    int64_t numbers[2];
    if (text_starts(line, "dtrace: description ") || text_starts(line, "dtrace: script ") ||
        text_equal(line, "^C"))
        return true;
    if (field_match(&line, "CPU ID FUNCTION:NAME", NULL))
        return field_none_left(line);
    if (!field_match(&line, "# #", numbers))
        return false;
    const struct slice probe = slice_trim(slice_of(line));
    return slice_find(probe, ":") && !slice_find(probe, " ");
}

bool dtrace_probe(struct source_head *head)
{
    const char *line = head->line, *following = head->following;
    struct slice next = slice_trim(slice_of(line));
    if (!slice_length(next) || (!field_is_blank(*line) && !is_frame(next)))
        return false;
    /* A count alone is that of an empty stack. A key stands right above its frames. */
    if (slice_is_all(next, DIGITS))
        next = slice_next_filled_line(&following);
    else if (!is_frame(next) && !is_indented_as_frame(line))
        next = slice_next_line(&following);
    if (!is_frame(next) && !stands_as_frame(head, next))
        return false;
    /* The first stacks may have addresses alone. */
    bool is_certain = false, is_in_stack = true;
    for (size_t i = 0; i < LOOK_AHEAD && slice_length(next); i++) {
        if (ends_in_count(next) && is_certain)
            return true;
        const bool is_stack_line = is_frame(next) || stands_as_frame(head, next);
        if (!is_stack_line && !is_certain && !ends_in_count(next) && is_in_stack)
            return false;
        is_in_stack = !ends_in_count(next);
        is_certain |= names_module(next) ? slice_find(next, "+0x") || field_is_blank(*line)
                                         : is_address(next) && stands_as_frame(head, next);
        next = slice_next_filled_line(&following);
    }
    return false;
}

static struct text_call parse_frame(struct builder *builder, struct slice text)
{
    struct text_call call = {0};
    const char *tick = slice_find(text, "`"), *plus = memrchr(text.start, '+', slice_length(text));
    if (plus && is_address((struct slice){plus + 1, text.end}))
        text.end = plus;
    if (tick) {
        const struct slice module = {text.start, tick};
        const bool is_kernel = text_among("unix genunix kernel mach_kernel kernel.development vmlinux",
                                          module.start, slice_length(module));
        call.binary = stack_text_keep(builder, is_kernel ? slice_of(PERF_KERNEL_FILE) : module);
        text.start = tick + 1;
    }
    call.name = is_address(text) ? 0 : stack_text_keep(builder, text);
    return call;
}

static void drop_key(struct reader *reader)
{
    lines_skip_earlier(reader->lines, reader->key_line, reader->key.length > 0);
    buffer_cut(&reader->key, 0);
}

static unsigned add_keys(struct reader *reader, struct slice text, unsigned count)
{
    for (text = slice_trim(text); slice_length(text); text = slice_trim(text)) {
        const char *gap = slice_find(text, "  ");
        const struct slice value = {text.start, gap ? gap : text.end};
        stack_text_label_by_number(reader->builder, ++count, value);
        text.start = value.end;
    }
    return count;
}

static bool end_stack(struct reader *reader, struct slice line, struct error *error)
{
    const struct slice word = slice_last_word(line);
    const char *at = word.start;
    int64_t value = 0;
    if (!field_integer(&at, &value) || at != word.end)
        return lines_refuse(reader->lines, "does not end in a whole number that fits in 64 bits", error);
    const unsigned keys_above = add_keys(reader, slice_of(buffer_text(&reader->key)), 0);
    add_keys(reader, (struct slice){line.start, word.start}, keys_above);
    const struct builder_stack stack =
        stack_text_stack(reader->builder, reader->calls.items, reader->calls.count);
    builder_add_sample(reader->builder,
                       &(struct builder_sample){stack, &value, 1, builder_end_labels(reader->builder)});
    reader->calls.count = 0;
    buffer_cut(&reader->key, 0);
    return true;
}

static bool read_line(struct reader *reader, struct error *error)
{
    struct lines *lines = reader->lines;
    const struct slice line = slice_trim(slice_of(lines->text));
    const bool is_open = reader->calls.count > 0;
    if (!slice_length(line) || *line.start == '#') {
        if (!is_open)
            drop_key(reader);
        lines_skip(lines);
        return true;
    }
    if (ends_in_count(line) && (is_open || slice_is_all(line, DIGITS "-")))
        return end_stack(reader, line, error);
    if (is_open && slice_is_all(line, DIGITS ".,"))
        return lines_refuse(lines, "is not a whole number", error);
    if (is_frame(line) || (is_indented_as_frame(lines->text) && !slice_find(line, "  "))) {
        reader->first_line = is_open ? reader->first_line : lines->number;
        vec_push(&reader->calls, parse_frame(reader->builder, line));
    } else if (is_open || !field_is_blank(*lines->text)) {
        lines_skip(lines);
    } else {
        drop_key(reader);
        buffer_add_bytes(&reader->key, line.start, slice_length(line));
        reader->key_line = lines->number;
    }
    return true;
}

bool dtrace_read(const struct read_context *context)
{
    struct lines *lines = context->lines;
    struct profile *profile = context->builder->profile;
    struct error *error = context->error;
    struct reader reader = {.lines = lines, .builder = context->builder};
    profile_add_metric(profile, PLAIN_COUNT, "count");
    profile->stack_depth = STACKS_WITH_CALLERS;
    bool ok = true;
    while (ok && lines_next(lines))
        ok = read_line(&reader, error);
    if (ok && reader.calls.count)
        ok = error_set(error, "seems to be cut short: the stack at line %" PRIu64 " has no count",
                       reader.first_line);
    drop_key(&reader);
    lines_note_ending(lines, profile);
    buffer_free(&reader.key);
    vec_free(&reader.calls);
    return ok;
}
