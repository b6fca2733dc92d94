#include "ptui/workspace/notes/notes.h"

#include "ptui/analysis/views/line_doubts.h"
#include "topics.h"

enum extent { ONLY_WARNINGS, ONLY_VERDICT, EVERYTHING };

static struct notes gather(const struct result *result, enum extent extent, struct source_finder *finder,
                           const struct task *task)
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
    if (extent != ONLY_VERDICT) {
        warnings_write(&writer, &findings);
        runs_warn(&writer);
    }
    if (extent != ONLY_VERDICT)
        edits_write_twins(&writer);
    if (extent == EVERYTHING || (extent == ONLY_WARNINGS && result_compares_lines(writer.result)))
        edits_write_lines(&writer, task);
    struct result *own = extent == ONLY_WARNINGS ? NULL : start_own_result(writer.result, task);
    if (own) {
        const struct start start = start_choose(own, &findings, task);
        verdict_write(&notes, own, &start, other != NULL);
        if (extent == EVERYTHING)
            overview_write(&writer, &findings, own, &start, finder, task);
        if (!other)
            episodes_write(&notes, result, extent == EVERYTHING, task);
        result_release(own);
    }
    if (extent != ONLY_VERDICT)
        binaries_write(&writer, extent == EVERYTHING, task);
    for (size_t i = 0; other && i < notes.list.count; i++)
        notes.list.items[i].has_value = false;
    result_release(other);
    buffer_free(&writer.text);
    return notes;
}

struct notes notes_gather(const struct result *result, const struct task *task)
{
    return gather(result, ONLY_WARNINGS, NULL, task);
}

struct notes notes_gather_verdict(const struct result *result, const struct task *task)
{
    return gather(result, ONLY_VERDICT, NULL, task);
}

struct notes notes_gather_all(const struct result *result, struct source_finder *finder,
                              const struct task *task)
{
    return gather(result, EVERYTHING, finder, task);
}
