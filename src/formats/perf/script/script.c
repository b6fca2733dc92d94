/* A sample is a heading, which ends in the sampled address or has a call chain below it. */
#include "script.h"

#include <inttypes.h>
#include <stdio.h>

#include "formats/perf/metrics.h"
#include "ptui/base/path.h"
#include "ptui/profile/edit.h"
#include "records.h"
#include "stack.h"

enum { CHAIN_LIMIT = 127, MAX_COMMENTS = 16, FIRST_SAMPLES = 3 };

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
    bool is_open, has_chain;
    bool is_cut_short; /* the open sample has lost its callers */
    bool saw_chain,
        saw_leaf; /* among the samples so far: one with a chain, and one with only its own frame */
    enum script_ending ending; /* of the latest frame */
    uint32_t truncation;       /* a location, or NONE */
    size_t longest_chain;
    uint32_t declared_event, declared_events; /* by the header: a text, and their number */
};

static bool is_in_one_of(const struct profile *profile, uint32_t location, const char *names)
{
    const uint32_t function = profile->frames.items[profile->frame_starts.items[location + 1] - 1].function;
    return function != NONE &&
           text_is_one_of(profile_text(profile, profile->functions.items[function].name), names);
}

static bool starts_thread(const struct profile *profile, uint32_t location)
{
    return is_in_one_of(profile, location,
                        "_start clone clone3 __clone __clone3 runtime.goexit runtime.goexit.abi0");
}

/* The text does not say what was recorded, but a command's first samples are of its being loaded. */
static bool is_being_loaded(const struct profile *profile, const index_vec *locations)
{
    for (size_t i = 0; i < locations->count; i++)
        if (text_starts(path_base(profile_binary(profile, locations->items[i])), "ld-") ||
            is_in_one_of(profile, locations->items[i], "load_elf_binary"))
            return true;
    return false;
}

static void end_sample(struct reader *reader)
{
    if (!reader->is_open)
        return;
    index_vec *locations = &reader->stack.locations;
    reader->saw_chain |= reader->has_chain;
    reader->saw_leaf |= !reader->has_chain && reader->stack.calls.count;
    script_stack_resolve(&reader->stack);
    if (locations->count > reader->longest_chain)
        reader->longest_chain = locations->count;
    if (reader->is_cut_short ||
        (locations->count == CHAIN_LIMIT && !starts_thread(reader->profile, vec_last(locations)))) {
        reader->truncation = script_stack_truncation(&reader->stack);
        vec_push(locations, reader->truncation);
    }
    reader->sample.stack = (struct builder_stack){locations->items, locations->count};
    if (perf_profile_sample_count(reader->perf) < FIRST_SAMPLES && reader->sample.cpu < 0 &&
        is_being_loaded(reader->profile, locations))
        perf_profile_mark_whole_run(reader->perf);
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
    return event < count ? event
                         : perf_profile_add_event(reader->perf, intern_text(&reader->events, event), 0);
}

/* Takes back the call just pushed if its line stops before the field that frames have ended in. */
static bool drop_partial_call(struct reader *reader)
{
    const enum script_ending ending = vec_last(&reader->stack.calls).ending;
    if (reader->lines->unterminated && ending < reader->ending) {
        reader->stack.calls.count--;
        return true;
    }
    reader->ending = ending;
    return false;
}

static struct perf_profile_sample sample_of(struct reader *reader, const struct script_heading *heading)
{
    struct perf_profile_sample sample = {.period = heading->period,
                                         .thread = stack_text_keep(reader->stack.builder, heading->command),
                                         .pid = heading->pid,
                                         .tid = heading->tid,
                                         .cpu = heading->cpu,
                                         .time = heading->time};
    sample.process = process_of(reader, &sample);
    return sample;
}

static void begin_sample(struct reader *reader, const struct script_heading *heading)
{
    end_sample(reader);
    reader->is_open = true;
    const uint32_t event = event_of(reader, heading->event);
    reader->sample = sample_of(reader, heading);
    reader->sample.event = event;
    if (heading->frame)
        script_stack_push_from_heading(&reader->stack, heading->frame);
    if (reader->stack.calls.count)
        reader->is_open = !drop_partial_call(reader);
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

static void read_record(struct reader *reader, const struct script_heading *heading)
{
    end_sample(reader);
    const bool is_lost = text_starts(heading->record, "PERF_RECORD_LOST");
    if (reader->lines->unterminated && !is_lost) /* it may lack a word, or digits */
        return;
    const struct perf_profile_sample who = sample_of(reader, heading);
    if (!script_follow_record(reader->perf, heading->record, &who))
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
    reader->profile->stack_depth = STACKS_WITH_CALLERS;
    reader->is_cut_short = drop_partial_call(reader);
    return true;
}

static bool read_heading(struct reader *reader, const struct script_heading *heading)
{
    if (heading->record) {
        read_record(reader, heading);
        return true;
    }
    if (reader->layout == LAYOUT_UNDECIDED) {
        reader->layout = heading->is_certain ? LAYOUT_CERTAIN : LAYOUT_LOOSE;
        reader->first_fields = script_heading_fields(heading);
    }
    if (!heading->is_certain &&
        (reader->layout != LAYOUT_LOOSE || script_heading_fields(heading) != reader->first_fields))
        return false;
    /* Its period or its event may be incomplete, and its stack is missing. */
    const bool follows_code = reader->stack.calls.count || reader->profile->locations.count;
    if (reader->lines->unterminated && follows_code &&
        (!heading->frame || reader->saw_chain || reader->has_chain))
        end_sample(reader);
    else
        begin_sample(reader, heading);
    return true;
}

/* A paste may have trimmed a frame's indentation, or made blanks of its tab. */
static bool may_be_frame(const struct reader *reader, const char *line)
{
    enum { LONG_ADDRESS = 6 };
    struct script_frame frame;
    /* Where samples have no chains, a last line such as "  dd" is the start of a heading. */
    if (reader->lines->unterminated && reader->stack.calls.count && !reader->has_chain && !reader->saw_chain)
        return false;
    if (field_is_blank(*line))
        return true;
    if (!script_parse_frame(line, false, &frame))
        return false;
    /* Prose can start with a number too: "12 samples lost". */
    const size_t digits = strspn(line, HEX_DIGITS);
    const bool is_one_word = !memchr(frame.symbol.start, ' ', slice_length(frame.symbol));
    return frame.ending != ENDS_IN_SYMBOL ||
           (reader->is_open && strcspn(line, DIGITS) < digits &&
            (digits >= LONG_ADDRESS || (is_one_word && (digits > 2 || !slice_length(frame.symbol)))));
}

static bool read_line(struct reader *reader)
{
    const char *line = reader->lines->text;
    if (*line == '\t' && read_frame(reader))
        return true;
    if (field_none_left(line)) {
        if (reader->lines->unterminated && *line) /* the start of a frame, or of a heading */
            reader->is_cut_short = reader->has_chain;
        else
            end_sample(reader);
        return true;
    }
    if (script_is_comment(line)) {
        read_comment(reader, field_start(line + 1));
        return true;
    }
    if (script_is_other_field(line))
        return true;
    const struct script_heading heading = script_parse_heading(line);
    struct script_source source;
    if (!heading.is_certain && reader->stack.calls.count && script_parse_source(line, &source)) {
        script_stack_set_source(&reader->stack, &source);
        return true;
    }
    if (*line != '\t' && read_heading(reader, &heading))
        return true;
    return may_be_frame(reader, line) && read_frame(reader);
}

static void note_gaps(const struct reader *reader)
{
    struct profile *profile = reader->profile;
    if (reader->lines->unterminated)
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
    /* A sample that was cut before its leaf says nothing of where it was. */
    if (lines->unterminated && !reader.stack.calls.count && profile->locations.count)
        reader.is_open = false;
    end_sample(&reader);
    if (reader.saw_chain != reader.saw_leaf)
        profile->stack_depth = reader.saw_chain ? STACKS_WITH_CALLERS : STACKS_LEAF_ONLY;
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
