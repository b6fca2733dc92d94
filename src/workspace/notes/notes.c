#include "writer.h"
#include <stdio.h>

#include "ptui/runtimes/names.h"

struct note *noting_add(struct noting *noting, const char *id, enum note_level level, const char *title)
{
    struct notes *notes = noting->notes;
    size_t at = notes->list.count;
    vec_push(&notes->list, (struct note){0});
    for (; at > 0 && notes->list.items[at - 1].level > level; at--)
        notes->list.items[at] = notes->list.items[at - 1];
    notes->list.items[at] =
        (struct note){id, level, title, intern_keep(&notes->strings, buffer_text(&noting->text))};
    buffer_cut(&noting->text, 0);
    return &notes->list.items[at];
}

struct place noting_keep_place(struct noting *noting, struct place place)
{
    const char **const texts[] = {&place.name, &place.short_name, &place.file, &place.package, &place.binary};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        *texts[i] = intern_keep(&noting->notes->strings, *texts[i]);
    return place;
}

struct note *noting_add_finding(struct noting *noting, const char *id, enum note_level level,
                                const char *title, struct finding finding, enum evidence_view view)
{
    struct note *note = noting_add(noting, id, level, title);
    note->value = finding.value;
    note->has_value = note->of_stacks = true;
    if (finding.node != NONE)
        note->evidence = (struct evidence){
            view, noting_keep_place(noting, analysis_place(noting->analysis, finding.node))};
    return note;
}

double noting_share(const struct noting *noting, int64_t value)
{
    const struct summary *summary = noting->summary;
    return share_of(value, summary->comparing ? summary->after : summary->total);
}

struct numeral noting_part(const struct noting *noting, int64_t value)
{
    struct numeral part;
    snprintf(part.text, sizeof part.text, "%s (%s)", analysis_in_words(noting->analysis, value).text,
             percent_for_people(noting_share(noting, value)).text);
    return part;
}

const char *noting_name(const struct noting *noting, uint32_t node)
{
    return name_without_path(analysis_node(noting->analysis, node)->label);
}

static struct notes gather(const struct analysis *analysis, struct source_finder *finder,
                           const struct task *task)
{
    const struct summary *summary = analysis_summary(analysis);
    struct notes notes = {0};
    struct noting noting = {&notes, analysis, summary};
    /* A share of a mean is no share of anything. */
    struct query summed = summary->query;
    summed.mean = false;
    struct error ignored;
    struct analysis *other =
        summary->query.mean ? analysis_run(summary->subject, summary->base, &summed, task, &ignored) : NULL;
    if (other)
        noting = (struct noting){&notes, other, analysis_summary(other)};

    const struct findings findings = findings_gather(noting.analysis, task);
    doubts_note(&noting, &findings);
    if (finder)
        overview_note(&noting, &findings, finder, task);
    binaries_note(&noting, finder != NULL, task);
    for (size_t i = 0; other && i < notes.list.count; i++)
        notes.list.items[i].has_value = false;
    analysis_release(other);
    buffer_free(&noting.text);
    return notes;
}

struct notes notes_gather(const struct analysis *analysis, const struct task *task)
{
    return gather(analysis, NULL, task);
}

struct notes notes_gather_all(const struct analysis *analysis, struct source_finder *finder,
                              const struct task *task)
{
    return gather(analysis, finder, task);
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
