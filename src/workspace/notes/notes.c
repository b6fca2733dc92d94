#include "writer.h"
#include <stdio.h>

#include "ptui/runtimes/names.h"

struct note *note_add(struct note_writer *writer, const char *id, enum note_level level, const char *title)
{
    struct notes *notes = writer->notes;
    size_t at = notes->list.count;
    vec_push(&notes->list, (struct note){0});
    for (; at > 0 && notes->list.items[at - 1].level > level; at--)
        notes->list.items[at] = notes->list.items[at - 1];
    notes->list.items[at] =
        (struct note){id, level, title, intern_keep(&notes->strings, buffer_text(&writer->text))};
    buffer_cut(&writer->text, 0);
    return &notes->list.items[at];
}

struct place note_keep_place(struct note_writer *writer, struct place place)
{
    const char **const texts[] = {&place.name, &place.short_name, &place.file, &place.package, &place.binary};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        *texts[i] = intern_keep(&writer->notes->strings, *texts[i]);
    return place;
}

struct note *note_add_finding(struct note_writer *writer, const char *id, enum note_level level,
                              const char *title, struct finding finding, enum evidence_view view)
{
    struct note *note = note_add(writer, id, level, title);
    note->value = finding.value;
    note->has_value = note->of_stacks = true;
    if (finding.node != NONE)
        note->evidence =
            (struct evidence){view, note_keep_place(writer, result_place(writer->result, finding.node))};
    return note;
}

double note_share(const struct note_writer *writer, int64_t value)
{
    const struct summary *summary = writer->summary;
    return share_of(value, summary->comparing ? summary->after : summary->total);
}

struct numeral note_part(const struct note_writer *writer, int64_t value)
{
    struct numeral part;
    snprintf(part.text, sizeof part.text, "%s (%s)", result_in_words(writer->result, value).text,
             percent_for_people(note_share(writer, value)).text);
    return part;
}

const char *note_name(const struct note_writer *writer, uint32_t node)
{
    return name_without_path(result_node(writer->result, node)->label);
}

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
    doubts_note(&writer, &findings);
    if (finder)
        overview_note(&writer, &findings, finder, task);
    binaries_note(&writer, finder != NULL, task);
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

size_t notes_count(const struct notes *notes, enum note_level level)
{
    size_t count = 0;
    for (size_t i = 0; i < notes->list.count; i++)
        count += notes->list.items[i].level == level;
    return count;
}

void notes_free(struct notes *notes)
{
    vec_free(&notes->list);
    intern_free(&notes->strings);
}
