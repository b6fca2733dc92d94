/* What bcc's tools print: a heading, then for each stack its frames, perhaps its process, and its count. */
#include <inttypes.h>

#include "stack_texts.h"
#include "traced_stack.h"

enum tool { TOOL_UNKNOWN, STACKCOUNT, PROFILE, OFFCPUTIME, WAKEUPTIME };

struct heading {
    enum tool tool;
    int64_t hertz; /* or 0 */
};

struct block {
    size_t first_call, call_count;
    uint32_t label_set;
    int64_t value;
};

struct reader {
    struct lines *lines;
    struct builder *builder;
    struct heading heading;
    VEC(struct block) blocks;
    text_calls calls;
    bool lost_stacks, dropped_wakers, names_wakers_last;

    /* Of the block being read. */
    size_t first_call;
    uint64_t first_line, line_count;
    bool is_indented;
};

static struct heading parse_heading(const char *line)
{
    int64_t number = 0;
    const char *at = line;
    if (field_match(&at, "Tracing # functions for \"", &number))
        return (struct heading){STACKCOUNT};
    if (field_match(&at, "Sampling at # Hertz of ", &number) && strstr(at, " stack"))
        return (struct heading){PROFILE, number > 0 ? number : 0};
    if (field_match(&at, "Sampling every # events of ", &number))
        return (struct heading){PROFILE};
    if (field_match(&at, "Tracing off-CPU time (us)", NULL))
        return (struct heading){OFFCPUTIME};
    if (field_match(&at, "Tracing blocked time (us) by ", NULL))
        return (struct heading){strstr(at, "off-CPU") ? OFFCPUTIME : WAKEUPTIME};
    return (struct heading){TOOL_UNKNOWN};
}

/* Takes "name (12)" or "name [12]" apart. */
static bool split_task(struct slice text, const char *brackets, struct slice *name, struct slice *pid)
{
    const struct slice word = slice_last_word(text);
    if (slice_length(word) < strlen("(1)") || *word.start != brackets[0] || word.end[-1] != brackets[1])
        return false;
    *name = traced_unquote(slice_trim((struct slice){text.start, word.start}));
    *pid = (struct slice){word.start + 1, word.end - 1};
    return slice_is_all(*pid, DIGITS "-");
}

/* "-     name (12)", which profile and offcputime print below a stack. */
static bool parse_dashed_task(struct slice line, struct slice *name, struct slice *pid)
{
    return (slice_starts(line, "- ") || slice_starts(line, "-\t")) &&
           split_task((struct slice){line.start + 1, line.end}, "()", name, pid);
}

static bool names_party(struct slice line)
{
    return slice_starts(line, "waker: ") || slice_starts(line, "target: ");
}

static bool is_chatter(struct slice line)
{
    const char *at = line.start;
    int64_t clock[3];
    return slice_is(line, "^C") || slice_is(line, "Detaching...") || slice_is(line, "^CDetaching...") ||
           (field_match(&at, "#:#:#", clock) && at == line.end);
}

/* Without the heading, the evidence is a count below a line that names the process, or stackcount's columns.
 */
static bool starts_block(const char *line, const char *following)
{
    enum { LOOK_AHEAD = 300, FRAME_COLUMN = 2, COUNT_COLUMN = 4 };
    struct slice text = slice_trim(slice_of(line)), name, pid;
    if (!slice_length(text) || !field_is_blank(*line) || slice_is_all(text, DIGITS))
        return false;
    bool has_columns = text.start - line == FRAME_COLUMN, has_task = false;
    for (size_t i = 0; i < LOOK_AHEAD && slice_length(text) && text.start > line; i++) {
        const ptrdiff_t column = text.start - line;
        if (slice_is_all(text, DIGITS))
            return (has_task || (has_columns && column == COUNT_COLUMN && i > 1)) &&
                   !slice_length(slice_next_line(&following));
        has_task = parse_dashed_task(text, &name, &pid) || names_party(text);
        has_columns &= column == FRAME_COLUMN
                           ? !slice_find(text, "  ") && !slice_ends(text, ":") && !slice_find(text, "`")
                           : slice_is(text, "--") || split_task(text, "[]", &name, &pid);
        line = following;
        text = slice_next_line(&following);
    }
    return false;
}

bool bcc_probe(struct source_head *head)
{
    if (!parse_heading(head->line).tool)
        return starts_block(head->line, head->following);
    /* With -f, some versions print the heading above folded stacks. */
    const char *following = head->following;
    struct slice next = slice_next_filled_line(&following);
    while (is_chatter(next))
        next = slice_next_filled_line(&following);
    return !slice_find(next, ";") || !slice_is_all(slice_last_word(next), DIGITS);
}

static void drop_block(struct reader *reader)
{
    lines_skip_earlier(reader->lines, reader->first_line, reader->line_count);
    builder_drop_labels(reader->builder);
    reader->calls.count = reader->first_call;
    reader->line_count = 0;
}

static bool end_block(struct reader *reader, struct slice line, struct error *error)
{
    struct block block = {reader->first_call, reader->calls.count - reader->first_call};
    if (!field_integer(&line.start, &block.value) || line.start != line.end)
        return lines_refuse(reader->lines, "is not a whole number that fits in 64 bits", error);
    block.label_set = builder_end_labels(reader->builder);
    vec_push(&reader->blocks, block);
    reader->first_call = reader->calls.count;
    reader->line_count = 0;
    return true;
}

static void read_party(struct reader *reader, struct slice line)
{
    const bool is_waker = *line.start == 'w';
    const struct slice name = slice_trim((struct slice){slice_find(line, " "), line.end});
    stack_text_label(reader->builder, is_waker ? "waker" : "target", traced_unquote(name));
    reader->names_wakers_last |= is_waker && reader->line_count > 1;
}

static void read_block_line(struct reader *reader, struct slice line)
{
    struct builder *builder = reader->builder;
    struct slice name, pid;
    if (parse_dashed_task(line, &name, &pid) || split_task(line, "[]", &name, &pid)) {
        stack_text_label(builder, "process", name);
        stack_text_label(builder, "pid", pid);
    } else if (names_party(line)) {
        read_party(reader, line);
    } else if (slice_starts(line, "-- ") && slice_ends(line, " --")) {
        /* offwaketime's: what came above is another thread's stack. */
        reader->calls.count = reader->first_call;
        reader->dropped_wakers = true;
    } else if (slice_is(line, "--") || slice_is(line, "-")) {
        if (reader->calls.count > reader->first_call)
            traced_mark_kernel(builder->profile, reader->calls.items + reader->first_call,
                               reader->calls.count - reader->first_call);
    } else if (slice_starts(line, "[Missed ") && slice_find(line, " Stack]")) {
        line.end = slice_find(line, "]") + 1;
        vec_push(&reader->calls, (struct text_call){.name = stack_text_keep(builder, line)});
        reader->lost_stacks = true;
    } else {
        stack_text_push(builder, traced_bcc_frame(builder, line), &reader->calls);
    }
}

static bool read_line(struct reader *reader, struct error *error)
{
    struct lines *lines = reader->lines;
    const struct slice line = slice_trim(slice_of(lines->text));
    const struct heading heading = parse_heading(lines->text);
    const bool is_indented = field_is_blank(*lines->text);
    if (heading.tool) {
        if (reader->blocks.count &&
            (heading.tool != reader->heading.tool || heading.hertz != reader->heading.hertz))
            return lines_refuse(lines, "starts a recording that counts something else; split the file",
                                error);
        reader->heading = heading;
    }
    if (heading.tool || is_chatter(line) || (!slice_length(line) && !lines->unterminated)) {
        drop_block(reader);
    } else if (slice_is_all(line, DIGITS ".,") && !slice_is_all(line, ".,")) {
        return end_block(reader, line, error);
    } else if (slice_starts(line, "WARNING: ") && slice_find(line, " stack traces ")) {
        reader->lost_stacks = true;
    } else if (!slice_length(line) || (reader->line_count && reader->is_indented && !is_indented)) {
        lines_skip(lines);
    } else {
        /* A paste may have lost all indentation, but text above an indented stack is no part of it. */
        if (is_indented && !reader->is_indented)
            drop_block(reader);
        reader->first_line = reader->line_count++ ? reader->first_line : lines->number;
        reader->is_indented = is_indented;
        read_block_line(reader, line);
    }
    return true;
}

/* Versions of wakeuptime differ in the order of frames. The functions that wake are at the leaf's end. */
static bool has_roots_first(const struct reader *reader)
{
    int64_t lean = 0;
    for (size_t i = 0; reader->names_wakers_last && i < reader->blocks.count; i++) {
        const struct block *block = &reader->blocks.items[i];
        for (size_t at = 0; at < block->call_count; at++)
            if (strstr(
                    profile_text(reader->builder->profile, reader->calls.items[block->first_call + at].name),
                    "wake"))
                lean += 2 * (int64_t)at + 1 - (int64_t)block->call_count;
    }
    return lean > 0;
}

/* Returns the nanoseconds that a sample stands for, or 0. */
static int64_t add_metrics(struct profile *profile, struct heading heading)
{
    if (heading.tool == STACKCOUNT)
        profile_add_known_metric(profile, "events", "count", MEANS_OTHER);
    else if (heading.tool == OFFCPUTIME)
        profile_add_known_metric(profile, "off-cpu", "microseconds", MEANS_OTHER);
    else if (heading.tool == WAKEUPTIME)
        profile_add_known_metric(profile, "sleep_ended", "microseconds", MEANS_OTHER);
    else if (heading.tool == PROFILE)
        profile_add_known_metric(profile, "samples", "count", MEANS_CPU);
    else
        profile_add_metric(profile, PLAIN_COUNT, "count");
    const int64_t period = heading.hertz ? 1000000000 / heading.hertz : 0;
    if (period) {
        profile->default_type = profile->metrics.items[0].type;
        profile_add_known_metric(profile, "cpu", "nanoseconds", MEANS_CPU);
        profile_set_period(profile, "cpu", "nanoseconds", period);
    }
    return period;
}

static bool add_samples(struct reader *reader, struct error *error)
{
    struct builder *builder = reader->builder;
    const int64_t period = add_metrics(builder->profile, reader->heading);
    const bool reverses = has_roots_first(reader);
    for (size_t i = 0; i < reader->blocks.count; i++) {
        const struct block *block = &reader->blocks.items[i];
        struct text_call *calls = block->call_count ? reader->calls.items + block->first_call : NULL;
        int64_t values[2] = {block->value};
        if (__builtin_mul_overflow(block->value, period, &values[1]))
            return error_set(error, "has a count of %" PRId64 ", whose time does not fit in 64 bits",
                             block->value);
        if (reverses)
            traced_reverse(calls, block->call_count);
        builder_add_sample(
            builder, &(struct builder_sample){stack_text_stack(builder, calls, block->call_count), values,
                                              builder->profile->metrics.count, block->label_set});
    }
    return true;
}

static void add_notes(const struct reader *reader)
{
    struct profile *profile = reader->builder->profile;
    if (reader->lost_stacks)
        profile_add_note(profile, "format",
                         "%s says that bcc lost some stacks, so functions can have too low a figure. Record "
                         "with a larger --stack-storage-size.",
                         profile->name);
    if (reader->dropped_wakers)
        profile_add_note(
            profile, "format",
            "%s has the stacks of sleeping threads and of those that woke them. Only the first are "
            "shown; the label waker says who ended each sleep.",
            profile->name);
    if (reader->names_wakers_last)
        profile_add_note(
            profile, "format",
            "%s has the stacks that woke other threads. Each counts the time that those had slept, "
            "not time of its own.",
            profile->name);
    lines_note_ending(reader->lines, profile);
}

bool bcc_read(const struct read_context *context)
{
    struct error *error = context->error;
    struct reader reader = {.lines = context->lines, .builder = context->builder};
    context->builder->profile->stack_depth = STACKS_WITH_CALLERS;
    bool ok = true;
    while (ok && lines_next(reader.lines))
        ok = read_line(&reader, error);
    if (ok && reader.line_count && reader.is_indented)
        ok = error_set(error, "seems to be cut short: the stack at line %" PRIu64 " has no count",
                       reader.first_line);
    drop_block(&reader);
    if (ok && !reader.blocks.count)
        ok = error_set(error, "starts as the output of a bcc tool, but has no stack with a count below it");
    ok = ok && add_samples(&reader, error);
    if (ok)
        add_notes(&reader);
    vec_free(&reader.blocks);
    vec_free(&reader.calls);
    return ok;
}
