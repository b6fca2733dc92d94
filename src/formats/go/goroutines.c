/* Go's goroutine dumps. Each goroutine is a sample, and each dump in the file a metric. */
#include "goroutines.h"

#include <inttypes.h>

#include "dump_reader.h"
#include "log_writers.h"
#include "ptui/profile/truncation.h"

enum { MAX_DUMPS = 16, QUOTED_LENGTH = 200 };

struct reader {
    struct lines *lines;
    struct builder *builder;
    struct log_writers writers;
    VEC(struct dump_reader) processes; /* by writer */
    struct dump_reader others;         /* takes the lines of no known writer, for the reason among them */
    size_t *later_dumps;               /* by writer: those of the processes that took its place */
    size_t dumps, current;             /* the longest series of dumps; the processes that none has replaced */
    uint64_t last_dump_line;           /* of that series */
};

static void read_line(struct reader *reader)
{
    const struct slice line = slice_trim(slice_of(reader->lines->text));
    const uint32_t writer = log_writers_find(&reader->writers, line);
    if (writer == NONE) {
        dump_reader_take(&reader->others, line);
        return;
    }
    if (writer == reader->processes.count)
        vec_push(&reader->processes,
                 (struct dump_reader){reader->lines, reader->builder, .reason = reader->others.reason});
    reader->others.after_reason = false;
    dump_reader_take(&reader->processes.items[writer], line);
}

/* syslog's "app[57]" that starts after "app[42]" has ended is the same program, restarted. */
static void find_series(struct reader *reader)
{
    struct intern programs = {0};
    index_vec successors = {0}; /* by program */
    uint64_t *last_lines = memory_zeroed(reader->processes.count, sizeof *last_lines);
    reader->later_dumps = memory_zeroed(reader->processes.count, sizeof *reader->later_dumps);
    for (uint32_t writer = (uint32_t)reader->processes.count; writer-- > 0;) {
        const struct dump_reader *process = &reader->processes.items[writer];
        const struct slice name = log_writers_program(&reader->writers, writer);
        const uint32_t program = intern_add(&programs, name.start, slice_length(name));
        if (program >= successors.count)
            vec_push(&successors, writer);
        const uint32_t next = successors.items[program];
        successors.items[program] = writer;
        const struct dump_reader *successor = &reader->processes.items[next];
        if (successor->goroutines.items[0].line > vec_last(&process->goroutines).line) {
            reader->later_dumps[writer] = reader->later_dumps[next] + successor->dumps.count;
            last_lines[writer] = last_lines[next];
        } else {
            last_lines[writer] = process->goroutines.items[vec_last(&process->dumps)].line;
            reader->current++;
        }
        if (reader->later_dumps[writer] + process->dumps.count > reader->dumps) {
            reader->dumps = reader->later_dumps[writer] + process->dumps.count;
            reader->last_dump_line = last_lines[writer];
        }
    }
    free(last_lines);
    intern_free(&programs);
    vec_free(&successors);
}

static uint32_t labels_of(const struct reader *reader, uint32_t writer, const struct goroutine *goroutine)
{
    struct goroutine_heading heading;
    if (goroutine_parse_heading(slice_of(goroutine->heading), &heading))
        goroutine_push_labels(reader->builder, &heading);
    builder_push_text_label(reader->builder, "created_by", goroutine->creator);
    if (reader->processes.count > 1)
        stack_text_label(reader->builder, "process", log_writers_name(&reader->writers, writer));
    return builder_end_labels(reader->builder);
}

/* The last dump of every process goes to the last metric, and so on backwards. */
static void add_process(const struct reader *reader, uint32_t writer)
{
    const struct dump_reader *process = &reader->processes.items[writer];
    const size_t dumps = process->dumps.count, metrics = reader->builder->profile->metrics.count;
    const size_t series = dumps + reader->later_dumps[writer];
    for (size_t dump = series > metrics ? series - metrics : 0; dump < dumps; dump++) {
        int64_t values[MAX_DUMPS] = {0};
        values[metrics - (series - dump)] = 1;
        const size_t end = dump + 1 < dumps ? process->dumps.items[dump + 1] : process->goroutines.count;
        for (size_t i = process->dumps.items[dump]; i < end; i++) {
            const struct goroutine *goroutine = &process->goroutines.items[i];
            if (goroutine->is_replaced)
                continue;
            const struct text_call *calls =
                goroutine->call_count ? process->calls.items + goroutine->first_call : NULL;
            builder_add_sample(
                reader->builder,
                &(struct builder_sample){stack_text_stack(reader->builder, calls, goroutine->call_count),
                                         values, metrics, labels_of(reader, writer, goroutine)});
        }
    }
}

static void add_samples(const struct reader *reader)
{
    struct profile *profile = reader->builder->profile;
    const size_t dumps = reader->dumps;
    struct buffer type = {0};
    for (size_t dump = dumps > MAX_DUMPS ? dumps - MAX_DUMPS : 0; dump < dumps; dump++) {
        buffer_cut(&type, 0);
        buffer_format(&type, EARLIER_DUMP_PREFIX "%zu", dump + 1);
        profile_add_known_metric(profile, dump + 1 < dumps ? type.bytes : "goroutine", "count",
                                 MEANS_GOROUTINES);
    }
    buffer_free(&type);
    for (uint32_t writer = 0; writer < reader->processes.count; writer++)
        add_process(reader, writer);
    profile_set_period(profile, "goroutine", "count", 1);
    profile->truncation.remedy =
        "A dump keeps 100 frames; Go's goroutine profile, without debug=2, keeps more since 1.23.";
}

static void add_notes(const struct reader *reader)
{
    enum { MOST_REASONS = 8 };
    struct profile *profile = reader->builder->profile;
    const size_t dumps = reader->dumps;
    if (reader->current > 1)
        profile_add_note(
            profile, "format",
            "%s has the goroutines of %zu processes, going by the start of each line. They are added "
            "up, and the label process tells them apart.",
            profile->name, reader->current);
    if (dumps > 1)
        profile_add_note(
            profile, "format",
            "%s has %zu dumps, which are not added up. The metric goroutine is the last, from line %" PRIu64
            ". Press m for earlier ones, or give --sample_index=" EARLIER_DUMP_PREFIX "%zu.%s",
            profile->name, dumps, reader->last_dump_line, dumps - 1,
            dumps > MAX_DUMPS ? " The oldest were skipped: split the file to see them." : "");
    size_t elided = 0, schedulers = 0, reasons = 0;
    for (size_t i = 0; i < reader->processes.count; i++) {
        const struct dump_reader *process = &reader->processes.items[i];
        elided += process->elided;
        schedulers += process->schedulers;
        if (process->reason && !reader->later_dumps[i] && reasons++ < MOST_REASONS)
            profile_add_note(profile, "crash", "%s says \"%.*s\".%s", profile->name, QUOTED_LENGTH,
                             profile_text(profile, process->reason),
                             process->goroutines.count - vec_last(&process->dumps) == 1
                                 ? " It shows one goroutine: to see the others, run with GOTRACEBACK=all."
                                 : "");
    }
    if (elided)
        profile_add_note(profile, "truncated",
                         "%s leaves out the middle of %zu deep stack%s, where " TRUNCATED_NAME
                         " stands. Flats are right, but a function that was only there has too low a cum.",
                         profile->name, elided, text_plural(elided));
    if (schedulers)
        profile_add_note(profile, "format",
                         "%s lists a thread's own stack as goroutine 0. It is counted like the others.",
                         profile->name);
}

static void finish_processes(struct reader *reader)
{
    struct profile *profile = reader->builder->profile;
    uint64_t cut_line = 0;
    for (size_t i = 0; i < reader->processes.count; i++)
        if (dump_reader_finish(&reader->processes.items[i]))
            cut_line = vec_last(&reader->processes.items[i].goroutines).line;
    if (cut_line)
        profile_add_note(profile, "format",
                         "%s ends inside the goroutine at line %" PRIu64
                         ", so it seems to be cut short and others may be missing.",
                         profile->name, cut_line);
    else
        lines_note_ending(reader->lines, profile);
}

bool goroutines_probe(struct source_head *head)
{
    const char *line = head->line, *following = head->following;
    enum { LOOK_AHEAD = 200 };
    struct goroutine_heading heading;
    const struct slice first = slice_trim(slice_of(line));
    if (goroutine_parse_heading(first, &heading))
        return true;
    if (!goroutine_find_reason(first) || slice_find(first, ";panic"))
        return false;
    for (size_t i = 0; i < LOOK_AHEAD && *following; i++)
        if (goroutine_parse_heading(slice_next_line(&following), &heading))
            return true;
    return false;
}

bool goroutines_read(const struct read_context *context)
{
    struct profile *profile = context->builder->profile;
    struct reader reader = {context->lines, context->builder, .others = {context->lines, context->builder}};
    profile->runtime = PROFILE_RUNTIME_GO;
    profile->stack_depth = STACKS_WITH_CALLERS;
    while (lines_next(reader.lines))
        read_line(&reader);
    finish_processes(&reader);
    const bool ok =
        reader.processes.count || error_set(context->error, "is a Go crash report without a goroutine");
    if (ok) {
        find_series(&reader);
        add_samples(&reader);
        add_notes(&reader);
    }
    for (size_t i = 0; i < reader.processes.count; i++)
        dump_reader_free(&reader.processes.items[i]);
    free(reader.later_dumps);
    vec_free(&reader.processes);
    dump_reader_free(&reader.others);
    log_writers_free(&reader.writers);
    return ok;
}
