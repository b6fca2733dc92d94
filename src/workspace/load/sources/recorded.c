#include "recorded.h"

#include <inttypes.h>
#include <unistd.h>

#include "ptui/base/output.h"
#include "ptui/base/path.h"
#include "ptui/base/text.h"
#include "ptui/profile/builder.h"
#include "ptui/profile/recorded.h"

static const char *keep(struct recorded *recorded, struct buffer *text)
{
    const char *kept = arena_text(&recorded->texts, buffer_text(text));
    buffer_free(text);
    return kept;
}

/* The second run of new.pb.gz is new.run2.pb.gz. */
static const char *name_run(struct recorded *recorded, const char *save, int64_t number)
{
    const char *name = path_base(save), *extension = strchrnul(name + (*name == '.'), '.');
    struct buffer path = {0};
    buffer_format(&path, "%.*s.run%" PRId64 "%s", (int)(extension - save), save, number, extension);
    return keep(recorded, &path);
}

/* So that a later --diff_base can name them all. */
static void write_list(struct recorded *recorded)
{
    struct buffer path = {0};
    buffer_format(&path, "%s.runs", recorded->sources.items[0]);
    const char *list = keep(recorded, &path);
    struct output output;
    struct error ignored;
    if (!output_open(&output, list, &ignored))
        return;
    for (size_t i = 0; i < recorded->sources.count; i++) {
        char *whole = realpath(recorded->sources.items[i], NULL);
        fprintf(output.stream, "%s\n", whole ? whole : recorded->sources.items[i]);
        free(whole);
    }
    recorded->list = output_commit(&output, &ignored) ? list : NULL;
}

/* A base that ptui recorded has its benchmark's counts beside it. */
static void find_base_logs(struct recorded *recorded, const text_vec *bases)
{
    for (size_t i = 0; i < bases->count; i++) {
        struct buffer path = {0};
        buffer_format(&path, "%s.txt", bases->items[i]);
        const char *log = keep(recorded, &path);
        if (access(log, R_OK) == 0)
            vec_push(&recorded->base_ops, log);
    }
}

static void list_sources(struct recorded *recorded)
{
    for (size_t i = 0; i < recorded->runs.count; i++) {
        const struct recording *run = &recorded->runs.items[i];
        vec_push(&recorded->sources, run->path.bytes);
        if (run->log.length)
            vec_push(&recorded->ops, run->log.bytes);
    }
}

static void tell(const struct record_options *options, const char *opening, const char *detail)
{
    struct buffer line = {0};
    buffer_format(&line, "%s%s", opening, detail);
    if (options->tell)
        options->tell(line.bytes);
    buffer_free(&line);
}

struct recorded *recorded_create(const struct session_options *given, struct error *error)
{
    struct recorded *recorded = memory_zeroed(1, sizeof *recorded);
    struct record_options options = given->record;
    options.binary_path = given->binary_path;
    for (int64_t number = 1; number == 1 || number <= options.repeat; number++) {
        struct recording run = {0};
        const bool ok = record_run(&options, &run, error), was_interrupted = run.was_interrupted;
        /* A run that was cut short would pass for a fast one. */
        if (ok && (number == 1 || !was_interrupted))
            vec_push(&recorded->runs, run);
        else
            recording_free(&run);
        if (!ok && number > 1)
            tell(&given->record, "Only the earlier runs count: ", error->message);
        else if (was_interrupted && number > 1)
            tell(&given->record, "Only the earlier runs count: ", "the last was interrupted.");
        if (!ok || was_interrupted)
            break;
        options.save = options.save ? name_run(recorded, given->record.save, number + 1) : NULL;
    }
    if (!recorded->runs.count) {
        recorded_free(recorded);
        return NULL;
    }
    list_sources(recorded);
    find_base_logs(recorded, options_bases(given));
    if (recorded->runs.count > 1)
        write_list(recorded);
    if (recorded->list)
        tell(&given->record, "To compare with these runs later: --diff_base=@", recorded->list);
    return recorded;
}

void recorded_apply(const struct recorded *recorded, const struct session_options *given,
                    struct session_options *options)
{
    const size_t bases = options_bases(given)->count, runs = recorded->runs.count;
    options->recorded = recorded;
    options->sources = recorded->sources;
    options->runs = given->runs || (runs > 1 && bases != 1);
    options->ops = given->ops;
    options->base_ops = given->base_ops;
    if (given->ops.count || recorded->ops.count < runs ||
        (!given->base_ops.count && recorded->base_ops.count < bases))
        return;
    options->ops = recorded->ops;
    options->base_ops = given->base_ops.count ? given->base_ops : recorded->base_ops;
}

/* Each run says the same of its command but for a temporary name, and its own file. */
static void drop_repeated_notes(struct profile *sum, bool has_list)
{
    size_t kept = 0;
    bool has_origin = false;
    for (size_t i = 0; i < sum->notes.count; i++) {
        const struct raw_note note = sum->notes.items[i];
        const bool is_origin = text_is_one_of(note.id, NOTE_ID_RECORDED " " NOTE_ID_ATTACHED);
        if ((is_origin && has_origin) || (has_list && text_equal(note.id, NOTE_ID_SAVED)))
            free(note.text);
        else
            sum->notes.items[kept++] = note;
        has_origin |= is_origin;
    }
    sum->notes.count = kept;
}

void recorded_describe(const struct recorded *recorded, enum record_kind kind, struct profile *sum)
{
    for (size_t i = 0; i < recorded->runs.count; i++)
        recording_describe(&recorded->runs.items[i], kind, sum);
    drop_repeated_notes(sum, recorded->list != NULL);
    if (recorded->list)
        profile_add_note(sum, NOTE_ID_SAVED, "The %zu runs are saved, and listed in %s", recorded->runs.count,
                         recorded->list);
}

void recorded_free(struct recorded *recorded)
{
    if (!recorded)
        return;
    for (size_t i = 0; i < recorded->runs.count; i++)
        recording_free(&recorded->runs.items[i]);
    vec_free(&recorded->runs);
    vec_free(&recorded->sources);
    vec_free(&recorded->ops);
    vec_free(&recorded->base_ops);
    arena_free(&recorded->texts);
    free(recorded);
}
