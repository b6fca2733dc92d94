/* A sample is a heading, which ends in the sampled address or has a call chain below it. */
#include "script.h"

#include <inttypes.h>
#include <stdio.h>

#include "formats/perf/metrics.h"
#include "ptui/profile/edit.h"
#include "stack.h"

enum { CHAIN_LIMIT = 127, MAX_COMMAND = 64, MAX_COMMENTS = 16, LOWEST_CODE = 0x400000 };

/* What starts a sample. The first one decides, so that stray text is not taken for a command's name. */
enum layout {
    LAYOUT_UNDECIDED,
    LAYOUT_CERTAIN, /* a heading that cannot be mistaken */
    LAYOUT_LOOSE,   /* one with few fields, as from -F comm,ip,sym */
    LAYOUT_BARE,    /* nothing but the chain, as from -F ip,sym */
};

struct reader {
    struct lines *lines;
    struct profile *profile;
    struct perf_profile *perf;
    struct script_stack stack;
    struct intern events;
    struct idmap processes; /* their names, by pid */
    struct idmap stand_ins; /* pids, by the text that stands for a name not yet seen */

    enum layout layout;
    unsigned first_fields;
    struct perf_profile_sample sample;
    bool is_open, has_chain, is_cut_short;
    uint32_t truncation; /* a location, or NONE */
    size_t longest_chain;
    uint32_t declared_event, declared_events; /* by the header: a text, and their number */
};

static const char *line_after(const char *line)
{
    const char *end = strchrnul(line, '\n');
    return end + (*end == '\n');
}

/* A thread's name may start as a comment does. */
static bool is_comment(const char *line)
{
    if (*line != '#' || !strchr(" \r\n", line[1]))
        return false;
    const struct script_heading heading = script_parse_heading(line);
    return !heading.has_time || heading.tid < 0 || slice_length(heading.command) > SCRIPT_COMMAND_WIDTH;
}

static bool is_surely_frame(const char *line)
{
    struct script_frame frame;
    return script_parse_frame(line, false, &frame) &&
           ((frame.is_aligned && *line == '\t') ||
            (frame.is_closed && field_is_blank(*line) && !script_parse_heading(line).is_certain));
}

/* A bit for each field that the heading has. */
static unsigned fields_of(const struct script_heading *heading)
{
    const bool present[] = {slice_length(heading->command) > 0, slice_length(heading->event) > 0,
                            heading->cpu >= 0, heading->period > 0};
    unsigned fields = 0;
    for (size_t i = 0; i < COUNT_OF(present); i++)
        fields |= (unsigned)present[i] << i;
    return fields;
}

static bool starts_samples(const char *line, const char *following)
{
    if (is_surely_frame(line) && *line == '\t') {
        /* Before a heading, these are the rest of a sample whose start is missing. */
        while (*following && (field_is_blank(*following) || strchr("\r\n", *following)))
            following = line_after(following);
        return !*following;
    }
    const struct script_heading heading = script_parse_heading(line);
    struct script_frame frame;
    if (heading.record)
        return heading.has_time || heading.record == line;
    if (is_comment(line) || field_none_left(line) || slice_length(heading.command) > MAX_COMMAND)
        return false;
    const bool has_event = slice_length(heading.event) > 0;
    if (heading.has_time && has_event && (heading.tid >= 0 || heading.period))
        return true;
    if (heading.frame && script_parse_frame(heading.frame, true, &frame) &&
        (heading.is_certain ? frame.is_closed || heading.pads_frame
                            : heading.pads_frame && frame.address >= LOWEST_CODE))
        return true;
    return is_surely_frame(following) &&
           (heading.is_certain || (*following == '\t' && (has_event || !text_starts(line, "  "))) ||
            heading.tid >= 0 || heading.period);
}

bool perf_script_probe(struct source_head *head)
{
    const char *line = head->line, *following = head->following;
    if (!text_equal(line, "# ========"))
        return starts_samples(line, following);
    /* perf report has the same header. */
    while (*following && (is_comment(following) || strchr("\r\n", *following)))
        following = line_after(following);
    return !*following || starts_samples(following, line_after(following));
}

static bool starts_thread(const struct profile *profile, uint32_t location)
{
    const uint32_t function = profile->frames.items[profile->frame_starts.items[location + 1] - 1].function;
    return function != NONE &&
           text_is_one_of(profile_text(profile, profile->functions.items[function].name),
                          "_start clone clone3 __clone __clone3 runtime.goexit runtime.goexit.abi0");
}

static void end_sample(struct reader *reader)
{
    if (!reader->is_open)
        return;
    index_vec *locations = &reader->stack.locations;
    script_stack_resolve(&reader->stack);
    if (locations->count > reader->longest_chain)
        reader->longest_chain = locations->count;
    if (reader->is_cut_short ||
        (locations->count == CHAIN_LIMIT && !starts_thread(reader->profile, vec_last(locations)))) {
        reader->truncation = script_stack_truncation(&reader->stack);
        vec_push(locations, reader->truncation);
    }
    reader->sample.stack = (struct builder_stack){locations->items, locations->count};
    perf_profile_add_sample(reader->perf, &reader->sample);
    reader->is_open = reader->has_chain = false;
}

/* A longer chain has shown that the usual limit was raised. */
/* NOLINTNEXTLINE(readability-non-const-parameter): it is a stack_editor */
static size_t withdraw_truncation(void *truncation, uint32_t sample, uint32_t *stack, size_t depth)
{
    (void)sample;
    return depth - (depth == CHAIN_LIMIT + 1 && stack[CHAIN_LIMIT] == *(const uint32_t *)truncation);
}

/* A process has the name of its first thread, which may not have been sampled yet. */
static uint32_t process_of(struct reader *reader, const struct perf_profile_sample *sample)
{
    if (sample->pid < 0 || sample->pid >= NONE || !sample->thread)
        return 0;
    if (sample->pid == sample->tid)
        idmap_set(&reader->processes, (uint64_t)sample->pid, sample->thread);
    uint32_t name = idmap_get(&reader->processes, (uint64_t)sample->pid);
    if (name == NONE) {
        char text[32];
        snprintf(text, sizeof text, "[pid %" PRId64 "]", sample->pid);
        name = profile_intern(reader->profile, text);
        idmap_set(&reader->processes, (uint64_t)sample->pid, name);
        idmap_set(&reader->stand_ins, name, (uint32_t)sample->pid);
    }
    return name;
}

static void name_processes(struct reader *reader)
{
    for (size_t i = 0; i < reader->profile->labels.count; i++) {
        struct label *label = &reader->profile->labels.items[i];
        const uint32_t pid = idmap_get(&reader->stand_ins, label->text);
        if (pid != NONE)
            label->text = idmap_get(&reader->processes, pid);
    }
}

static uint32_t event_of(struct reader *reader, struct slice name)
{
    if (!slice_length(name) && reader->declared_events == 1)
        name = slice_of(profile_text(reader->profile, reader->declared_event));
    const uint32_t count = intern_count(&reader->events),
                   event = intern_add(&reader->events, name.start, slice_length(name));
    return event < count ? event : perf_profile_add_event(reader->perf, intern_text(&reader->events, event));
}

static void begin_sample(struct reader *reader, const struct script_heading *heading)
{
    end_sample(reader);
    reader->is_open = true;
    reader->sample =
        (struct perf_profile_sample){.event = event_of(reader, heading->event),
                                     .period = heading->period,
                                     .thread = stack_text_keep(reader->stack.builder, heading->command),
                                     .pid = heading->pid,
                                     .tid = heading->tid,
                                     .cpu = heading->cpu,
                                     .time = heading->time};
    reader->sample.process = process_of(reader, &reader->sample);
    if (heading->frame)
        script_stack_push_from_heading(&reader->stack, heading->frame);
}

static void read_comment(struct reader *reader, const char *comment)
{
    static const char event[] = "event : name = ";
    static const char *const kept[] = {"captured on", "hostname", "cmdline", "cpudesc"};
    struct profile *profile = reader->profile;
    if (text_starts(comment, event) && !text_starts(comment + strlen(event), "dummy")) {
        const char *name = comment + strlen(event), *end = strstr(name, ", ");
        reader->declared_event =
            intern_add(&profile->strings, name, end ? (size_t)(end - name) : strlen(name));
        reader->declared_events++;
    }
    for (size_t i = 0; i < COUNT_OF(kept); i++)
        if (text_starts(comment, kept[i]) && profile->comments.count < MAX_COMMENTS)
            profile_add_comment(profile, comment);
}

/* Only losses bear on the figures: "PERF_RECORD_LOST lost 12". */
static void read_record(struct reader *reader, const char *record)
{
    end_sample(reader);
    const char *lost = text_starts(record, "PERF_RECORD_LOST") ? strstr(record, "lost") : NULL;
    int64_t count = 0;
    if (!lost)
        return;
    lost += strcspn(lost, "0123456789");
    if (field_integer(&lost, &count))
        perf_profile_add_lost(reader->perf, (uint64_t)count);
    else
        lines_skip(reader->lines);
}

static bool read_frame(struct reader *reader)
{
    const struct lines *lines = reader->lines;
    struct script_stack *stack = &reader->stack;
    const bool opens =
        !reader->is_open && (reader->layout == LAYOUT_UNDECIDED || reader->layout == LAYOUT_BARE);
    if ((!reader->is_open && !opens) || !script_stack_push(stack, lines->text, lines->length))
        return false;
    if (opens) {
        reader->layout = LAYOUT_BARE;
        const struct script_heading heading = script_empty_heading();
        begin_sample(reader, &heading);
    }
    if (!reader->has_chain) {
        /* What the heading ended in was the address of data. */
        stack->calls.items[0] = vec_last(&stack->calls);
        stack->calls.count = 1;
    }
    reader->has_chain = true;
    if (lines->unterminated && stack->calls.count > 1 && stack->calls.items[0].is_closed &&
        !vec_last(&stack->calls).is_closed) {
        stack->calls.count--;
        reader->is_cut_short = true;
    }
    return true;
}

static bool read_heading(struct reader *reader, const struct script_heading *heading)
{
    if (heading->record) {
        read_record(reader, heading->record);
        return true;
    }
    if (reader->layout == LAYOUT_UNDECIDED) {
        reader->layout = heading->is_certain ? LAYOUT_CERTAIN : LAYOUT_LOOSE;
        reader->first_fields = fields_of(heading);
    }
    if (!heading->is_certain &&
        (reader->layout != LAYOUT_LOOSE || fields_of(heading) != reader->first_fields))
        return false;
    begin_sample(reader, heading);
    return true;
}

/* The source code, registers and instruction bytes that -F can put on lines of their own. */
static bool is_other_field(const char *line)
{
    return (*line == '|' && line[1] >= '0' && line[1] <= '9') || text_starts(line, " ABI:") ||
           text_starts(line, " ilen: ") || text_starts(line, " insn: ");
}

static bool read_line(struct reader *reader)
{
    const char *line = reader->lines->text;
    if (*line == '\t' && read_frame(reader))
        return true;
    if (field_none_left(line)) {
        end_sample(reader);
        return true;
    }
    if (is_comment(line)) {
        read_comment(reader, field_start(line + 1));
        return true;
    }
    if (is_other_field(line))
        return true;
    const struct script_heading heading = script_parse_heading(line);
    struct script_source source;
    if (!heading.is_certain && reader->stack.calls.count && script_parse_source(line, &source)) {
        script_stack_set_source(&reader->stack, &source);
        return true;
    }
    if (*line != '\t' && read_heading(reader, &heading))
        return true;
    /* The tab before a frame may have become blanks, or been trimmed. */
    return (field_is_blank(*line) || text_ends(line, ")")) && read_frame(reader);
}

static void note_gaps(const struct reader *reader)
{
    struct profile *profile = reader->profile;
    if (reader->is_cut_short)
        profile_add_note(
            profile, "format",
            "%s ends in the middle of a line, so it seems to be cut short. Later samples may be missing.",
            profile->name);
    if (!profile->locations.count && perf_profile_sample_count(reader->perf))
        profile_add_note(profile, "format",
                         "%s does not say which code its samples were in. Print it again with perf script -F "
                         "+ip,+sym,+dso.",
                         profile->name);
}

bool perf_script_read(const struct read_context *context)
{
    struct lines *lines = context->lines;
    struct profile *profile = context->builder->profile;
    struct reader reader = {.lines = lines,
                            .profile = profile,
                            .perf = perf_profile_create(context->builder),
                            .stack.builder = context->builder,
                            .truncation = NONE};
    while (lines_next(lines))
        if (!read_line(&reader))
            lines_skip(lines);
    end_sample(&reader);
    if (reader.truncation != NONE && reader.longest_chain > CHAIN_LIMIT)
        profile_edit_stacks(profile, withdraw_truncation, &reader.truncation);
    else if (reader.longest_chain == CHAIN_LIMIT)
        profile->truncation.remedy =
            "perf keeps 127 frames. To keep more, raise the sysctl kernel.perf_event_max_stack "
            "and give perf script --max-stack.";
    if (!intern_count(&reader.events))
        (void)event_of(&reader, slice_of(""));
    name_processes(&reader);
    note_gaps(&reader);
    const bool ok = perf_profile_finish(reader.perf, context->error);
    perf_profile_free(reader.perf);
    script_stack_free(&reader.stack);
    intern_free(&reader.events);
    idmap_free(&reader.processes);
    idmap_free(&reader.stand_ins);
    return ok;
}
