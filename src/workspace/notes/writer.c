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
    const char **const texts[] = {&place.name, &place.short_name, &place.file, &place.package, &place.home};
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

struct numeral note_part(const struct note_writer *writer, int64_t value)
{
    struct numeral part;
    snprintf(part.text, sizeof part.text, "%s (%s)", result_in_words(writer->result, value).text,
             percent_for_people(findings_share(writer->result, value)).text);
    return part;
}

struct numeral note_change(const struct note_writer *writer, int64_t value)
{
    const struct result *result = writer->result;
    struct numeral change;
    snprintf(change.text, sizeof change.text, "%s (%s)",
             numeral_signed(result_in_words(result, value), value).text,
             numeral_signed(percent_for_people(result_share(result, value)), value).text);
    return change;
}

bool note_add_cause(struct note_writer *writer, const struct start *start)
{
    const enum meaning meaning = writer->summary->meaning;
    const bool is_plain_allocation =
        start->cause == START_FOR_WORK && (meaning == MEANS_IN_USE || meaning == MEANS_ALLOCATED);
    if ((start->cause != START_FOR_WORK && start->cause != START_IN_LIBRARY) || is_plain_allocation ||
        note_is_of_waits(writer))
        return false;
    if (start->wait == WAIT_UNKNOWN)
        buffer_add(&writer->text, ", mostly waiting");
    else if (start->wait_phrase)
        buffer_format(&writer->text, ", mostly waiting %s", start->wait_phrase);
    else
        buffer_format(&writer->text, ", mostly %s %s",
                      start->cause == START_IN_LIBRARY ? "in calls to" : "for", start->cause_noun);
    return true;
}

const char *note_name(const struct note_writer *writer, uint32_t node)
{
    return name_without_path(result_node(writer->result, node)->label);
}

bool note_is_of_waits(const struct note_writer *writer)
{
    const struct summary *summary = writer->summary;
    return meaning_is_waiting(summary->meaning) || metric_is_traced(summary->subject, summary->metric);
}
