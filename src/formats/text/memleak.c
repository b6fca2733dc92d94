/* The reports of bcc's memleak: "64 bytes in 4 allocations from stack", and the frames below that. */
#include <ctype.h>
#include <inttypes.h>

#include "stack_texts.h"
#include "traced_stack.h"

struct leak {
    int64_t values[2]; /* objects, bytes */
    size_t first_call;
};

struct reader {
    struct lines *lines;
    struct builder *builder;
    VEC(struct leak) leaks;
    text_calls calls;
    uint64_t reports, report_line;
    bool is_open;
};

static bool parse_heading(const char *line)
{
    int64_t stacks = 0;
    const char *at = strstr(line, "] Top ");
    return at && field_match(&at, "] Top # stacks with outstanding allocations:", &stacks);
}

static bool parse_leak(const char *line, struct leak *leak)
{
    int64_t numbers[2];
    if (!field_match(&line, "# bytes in # allocations from stack", numbers))
        return false;
    *leak = (struct leak){{numbers[1], numbers[0]}};
    return true;
}

bool memleak_probe(struct source_head *head)
{
    struct leak leak;
    return parse_heading(head->line) || parse_leak(head->line, &leak);
}

bool memleak_is_banner(const char *line)
{
    return text_starts(line, "Attaching to ") || text_starts(line, "Tracing outstanding memory allocs");
}

static bool read_line(struct reader *reader, struct error *error)
{
    const char *text = reader->lines->text;
    const struct slice line = slice_trim(slice_of(text));
    struct leak leak;
    if (parse_heading(text)) {
        reader->reports++;
        reader->report_line = reader->lines->number;
        reader->leaks.count = reader->calls.count = 0;
        reader->is_open = false;
    } else if (parse_leak(text, &leak)) {
        leak.first_call = reader->calls.count;
        vec_push(&reader->leaks, leak);
        reader->is_open = true;
    } else if (slice_starts(line, "addr = ") || slice_is(line, "^C") ||
               slice_is(line, "stack information lost")) {
        return true;
    } else if (isdigit((unsigned char)*line.start) && slice_find(line, "bytes") &&
               slice_find(line, "allocations")) {
        return lines_refuse(reader->lines, "is not of the form \"64 bytes in 4 allocations from stack\"",
                            error);
    } else if (reader->is_open && slice_length(line) && (field_is_blank(*text) || slice_find(line, "+0x"))) {
        stack_text_push(reader->builder, traced_bcc_frame(reader->builder, line), &reader->calls);
    } else {
        lines_skip(reader->lines);
    }
    return true;
}

bool memleak_read(const struct read_context *context)
{
    struct builder *builder = context->builder;
    struct profile *profile = builder->profile;
    struct reader reader = {.lines = context->lines, .builder = builder};
    profile->stack_depth = STACKS_WITH_CALLERS;
    profile_add_known_metric(profile, "inuse_objects", "count", MEANS_IN_USE);
    profile_add_known_metric(profile, "inuse_space", "bytes", MEANS_IN_USE);
    bool ok = true;
    while (ok && lines_next(reader.lines))
        ok = read_line(&reader, context->error);
    for (size_t i = 0; i < reader.leaks.count; i++) {
        const struct leak *leak = &reader.leaks.items[i];
        const size_t depth =
            (i + 1 < reader.leaks.count ? leak[1].first_call : reader.calls.count) - leak->first_call;
        const struct text_call *calls = depth ? reader.calls.items + leak->first_call : NULL;
        builder_add_sample(builder, &(struct builder_sample){stack_text_stack(builder, calls, depth),
                                                             leak->values, COUNT_OF(leak->values)});
    }
    if (reader.reports > 1)
        profile_add_note(profile, "format",
                         "%s has %" PRIu64
                         " reports, which are not added up. This is the last, from line %" PRIu64 ".",
                         profile->name, reader.reports, reader.report_line);
    profile_add_note(
        profile, "format",
        "%s has only what was allocated while memleak ran, and only its largest stacks (-T says how "
        "many). The total is not all the memory in use.",
        profile->name);
    lines_note_ending(reader.lines, profile);
    vec_free(&reader.leaks);
    vec_free(&reader.calls);
    return ok;
}
