#include "ptui/workspace/notes/notes.h"

#include "topics.h"

static struct notes gather(const struct result *result, struct source_finder *finder, const struct task *task)
{
    const struct summary *summary = result_summary(result);
    struct notes notes = {0};
    struct note_writer writer = {&notes, result, summary};
    /* A share of a mean is no share of anything. */
    struct query summed = summary->query;
    summed.mean = false;
    struct error ignored;
    struct result *other =
        summary->query.mean ? result_compute(result_catalog(result), &summed, task, &ignored) : NULL;
    if (other)
        writer = (struct note_writer){&notes, other, result_summary(other)};

    const struct findings findings = findings_gather(writer.result, task);
    warnings_write(&writer, &findings);
    if (finder)
        overview_write(&writer, &findings, finder, task);
    binaries_write(&writer, finder != NULL, task);
    for (size_t i = 0; other && i < notes.list.count; i++)
        notes.list.items[i].has_value = false;
    result_release(other);
    buffer_free(&writer.text);
    return notes;
}

struct notes notes_gather(const struct result *result, const struct task *task)
{
    return gather(result, NULL, task);
}

struct notes notes_gather_all(const struct result *result, struct source_finder *finder,
                              const struct task *task)
{
    return gather(result, finder, task);
}
