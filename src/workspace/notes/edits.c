/* What edits to the code have done to a comparison: lines that moved, and functions with new names. */
#include "ptui/analysis/engine/twins.h"
#include "ptui/analysis/views/line_doubts.h"
#include "ptui/runtimes/names.h"
#include "topics.h"

enum { TWINS_NAMED = 5 };

static const char *function_name(const struct note_writer *writer, uint32_t node)
{
    return name_without_path(
        result_routine(writer->result, result_node(writer->result, node)->routine)->short_name);
}

static void add_line_note(struct note_writer *writer, const char *id, const char *title, uint32_t node)
{
    const struct place place = note_keep_place(writer, result_place(writer->result, node));
    struct note *note = note_add(writer, id, NOTE_WARNING, title);
    note->evidence = (struct evidence){EVIDENCE_SOURCE, place};
    note->of_stacks = true;
}

void edits_write_lines(struct note_writer *writer, const struct task *task)
{
    const struct line_doubts doubts = line_doubts_find(writer->result, worth_a_note, task);
    const struct line_map *unaligned = &doubts.unaligned.lining.map;
    if (doubts.unaligned.node != NONE) {
        buffer_format(&writer->text, "%s Lines there are paired by the profiles alone.%s", unaligned->problem,
                      unaligned->is_misfit ? " Give --base_source the revision that the base was built from."
                                           : "");
        add_line_note(writer, "base-source",
                      unaligned->is_misfit ? "The base's source does not fit"
                                           : "Source is missing for a diff",
                      doubts.unaligned.node);
    }
    if (doubts.moved.node == NONE)
        return;
    buffer_format(&writer->text, "The lines of %s", function_name(writer, doubts.moved.node));
    if (doubts.moved_functions > 1)
        buffer_format(&writer->text, " and of %zu more function%s", doubts.moved_functions - 1,
                      text_plural(doubts.moved_functions - 1));
    buffer_format(
        &writer->text,
        " do not seem to line up with the base's, as after an edit. A line's change may then be that of "
        "two different lines, so none is marked significant; whole functions are right. %s",
        doubts.moved.lining.map.problem
            ? "Mend what the note on --base_source says."
            : "Give the old source with --base_source=DIR or --base_source=git:REV.");
    add_line_note(writer, "lines-moved", "Lines have moved", doubts.moved.node);
}

static void add_evidence(struct buffer *out, const struct twins *twins)
{
    static const struct {
        enum twin_evidence kind;
        const char *noun;
    } nouns[] = {{SAME_CALLERS, "callers"},
                 {SAME_CALLEES, "callees"},
                 {SAME_PLACE, "place in the file"},
                 {SAME_SIZE, "cost"}};
    if (twins->kind != TWIN_RENAMED) {
        buffer_format(out, "its caller %s about as much", twins->kind == TWIN_INLINED ? "took on" : "lost");
        return;
    }
    const char *separator = "they have the same ";
    for (unsigned i = 0, rest = twins->evidence; i < COUNT_OF(nouns); i++) {
        if (!(rest & nouns[i].kind))
            continue;
        rest &= ~(unsigned)nouns[i].kind;
        buffer_format(out, "%s%s", separator, nouns[i].noun);
        separator = rest & (rest - 1) ? ", " : " and ";
    }
}

void edits_write_twins(struct note_writer *writer)
{
    const struct twins_run twins = result_twins(writer->result);
    for (size_t i = 0; i < twins.count && i < TWINS_NAMED; i++) {
        const struct twins *pair = &twins.pairs[i];
        twins_describe(&writer->text, pair, note_name(writer, pair->before), note_name(writer, pair->after));
        buffer_add(&writer->text, ": ");
        add_evidence(&writer->text, pair);
        buffer_format(&writer->text, ". Read the two rows as one, whose cum went from %s to %s%s.",
                      result_for_people(writer->result, pair->net.before.cum).text,
                      result_for_people(writer->result, pair->net.after.cum).text,
                      !writer->summary->judges_noise ? ""
                      : pair->net.cum_significant    ? ", a significant change"
                                                     : ", which may be chance");
        const struct place place = note_keep_place(writer, result_place(writer->result, pair->after));
        note_add(writer, "twin", NOTE_ADVICE,
                 pair->kind == TWIN_RENAMED   ? "Likely renamed"
                 : pair->kind == TWIN_INLINED ? "Likely inlined"
                                              : "Likely split off")
            ->evidence = (struct evidence){EVIDENCE_TOP, place};
    }
}
