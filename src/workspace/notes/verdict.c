#include "ptui/workspace/notes/verdict.h"

#include <inttypes.h>

#include "ptui/analysis/engine/twins.h"
#include "ptui/base/path.h"
#include "ptui/base/text.h"
#include "ptui/runtimes/names.h"
#include "ptui/runtimes/thread_waits.h"
#include "topics.h"

static const char *short_name(const struct note_writer *writer, uint32_t node)
{
    const struct routine *routine =
        result_routine(writer->result, result_node(writer->result, node)->routine);
    return routine->synthetic || routine->unnamed ? note_name(writer, node)
                                                  : name_without_path(routine->short_name);
}

static bool is_delta(const struct summary *summary)
{
    return summary->has_negatives || metric_is_delta(summary->subject, summary->metric);
}

/* Each of these writes the finding, and returns the advice; or NULL to tell of the line instead. */

static const char *word_change(struct note_writer *writer, const struct start *start)
{
    const struct summary *summary = writer->summary;
    const int64_t size = (int64_t)magnitude(start->value);
    buffer_format(&writer->text, "%s by %s, %s of the old total", start->value > 0 ? "grew" : "shrank",
                  result_in_words(writer->result, size).text,
                  percent_for_people(result_share(writer->result, size)).text);
    note_add_cause(writer, start);
    const struct twins *twins = result_twins_of(writer->result, start->node);
    if (twins)
        buffer_format(&writer->text, ", as one with %s", short_name(writer, twins->before));
    if (start->value > 0 && metric_is_level(summary->subject, summary->metric, summary->meaning))
        return "If it keeps growing, it is a leak.";
    return summary->judges_noise ? "That is your code's largest significant change."
                                 : "That is your code's largest change.";
}

static const char *word_waiting(struct note_writer *writer, const struct start *start)
{
    const struct summary *summary = writer->summary;
    const struct numeral part = note_part(writer, start->value);
    if (summary->meaning == MEANS_MUTEX) {
        buffer_format(&writer->text, "caused %s of the waiting", part.text);
        return "Others waited for a lock that it held.";
    }
    if (summary->meaning == MEANS_GOROUTINES)
        buffer_format(&writer->text, "%s %s", part.text,
                      !start->wait_phrase ? "here"
                      : start->value == 1 ? "waits"
                                          : "wait");
    else
        buffer_format(&writer->text, "%s of the waiting%s", part.text, start->wait_phrase ? "," : "");
    if (start->wait_phrase)
        buffer_format(&writer->text, " %s", start->wait_phrase);
    if (metric_is_of_leaks(summary->subject, summary->metric))
        return "Nothing can wake them.";
    if (summary->meaning == MEANS_OFF_CPU && start->wait_phrase && thread_wait_words(start->wait).advice)
        return thread_wait_words(start->wait).advice;
    if (start->wait == WAIT_LOCK)
        return summary->meaning == MEANS_CONTENTION ? "" : "A mutex profile shows who holds it.";
    return start->wait_phrase ? "That does no harm if it is only idle." : "";
}

static const char *word_memory(struct note_writer *writer, const struct start *start)
{
    const bool in_use = writer->summary->meaning == MEANS_IN_USE, grew = in_use && is_delta(writer->summary);
    buffer_format(&writer->text, "%s%s%s", grew ? "grew by " : "", note_part(writer, start->value).text,
                  grew     ? ""
                  : in_use ? " still in use"
                           : " allocated");
    note_add_cause(writer, start);
    return grew     ? "If it keeps growing, it is a leak."
           : in_use ? "To tell a leak, compare with a later profile."
                    : "That counts what was freed too.";
}

static const char *word_cost(struct note_writer *writer, const struct start *start)
{
    buffer_add(&writer->text, note_part(writer, start->value).text);
    if (start->cause == START_IN_OWN_CODE)
        buffer_add(&writer->text,
                   start->cause_value == start->value ? " in its own code" : ", mostly its own code");
    else if (start->cause == START_MIXED)
        buffer_add(&writer->text, ", library calls included");
    else
        note_add_cause(writer, start);
    /* The figure is then neither the flat nor the cum of its row. */
    const bool is_charged = start->cause == START_FOR_WORK || start->cause == START_IN_LIBRARY;
    return is_charged ? "That counts what it asks of the runtime and libraries." : NULL;
}

static const char *word_place(struct note_writer *writer, const struct start *start)
{
    const enum meaning meaning = writer->summary->meaning;
    if (start->reason == START_CHANGED)
        return word_change(writer, start);
    if (note_is_of_waits(writer))
        return word_waiting(writer, start);
    return meaning == MEANS_IN_USE || meaning == MEANS_ALLOCATED ? word_memory(writer, start)
                                                                 : word_cost(writer, start);
}

/* Beside means, which are no shares of anything, a percentage would be taken for one. */
static const char *word_sum(struct note_writer *writer, const struct start *start)
{
    buffer_format(&writer->text, "%s%s as a sum", writer->summary->comparing ? "changed by " : "",
                  result_in_words(writer->result, start->value).text);
    return "That is your largest sum; the rows show means.";
}

static void word_line(struct note_writer *writer, const struct start *start)
{
    if (start->names_line && start->line_value != start->value)
        buffer_format(&writer->text, "Its costliest line, %" PRId32 ", has %s.", start->place.line,
                      note_part(writer, start->line_value).text);
}

static void word_absence(struct note_writer *writer, const struct start *start)
{
    static const char *const reasons[] = {
        [START_EMPTY] = "there are no samples to go by",
        [START_NO_OWN_CODE] = "none of this is known to be your code",
        [START_UNTRACED] = "most samples cannot be traced to a caller",
        [START_MISNAMED] = "names are missing or wrong for much of the profile",
        [START_ONE_SAMPLE] = "one sample outweighs the rest",
        [START_UNEQUAL_WORK] = "the two may have done different amounts of work",
        [START_UNCHANGED] = "nothing changed",
        [START_FEW_SAMPLES] = "there are too few samples to single one out"};
    struct buffer *text = &writer->text;
    const struct numeral share = percent_for_people(findings_share(writer->result, start->rest.value));
    if (start->reason == START_NOISE) {
        buffer_add(text, "No significant change: what differs may be chance");
        return;
    }
    if (start->reason == START_CHANGED_ELSEWHERE) {
        buffer_format(text, "No change stands out in your code, but %s changed by %s",
                      short_name(writer, start->rest.node), note_change(writer, start->rest.value).text);
        return;
    }
    buffer_add(text, "No clear place to start: ");
    if (start->reason == START_IDLE)
        buffer_format(text, "%s is waiting, perhaps only for work", share.text);
    else if (start->reason == START_ELSEWHERE)
        buffer_format(text, "%s is in stacks with none of your code", share.text);
    else if (start->reason == START_SPREAD)
        buffer_add(text, writer->summary->comparing ? "no function changed much"
                                                    : "no function of yours stands out");
    else
        buffer_add(text, reasons[start->reason]);
}

/* Where there is no start, writes what comes nearest to one. */
static void word_lead(struct note_writer *writer, const struct start *start)
{
    struct buffer *text = &writer->text;
    if (start->reason == START_IDLE)
        buffer_add(text, "Focus (f) on the function that is slow to answer.");
    else if (start->reason == START_ELSEWHERE && !note_is_of_waits(writer))
        buffer_format(text, "%s leads; press M to see it.", short_name(writer, start->rest.node));
    else if (start->reason == START_NO_OWN_CODE && start->rest.node != NONE)
        buffer_format(text, "%s has %s; --mine=REGEX says what is yours.",
                      short_name(writer, start->rest.node),
                      percent_for_people(findings_share(writer->result, start->rest.value)).text);
    else if (start->node != NONE && !writer->summary->comparing)
        buffer_format(text, "Of yours, %s has most: %s.", short_name(writer, start->node),
                      note_part(writer, start->value).text);
}

static const char *keep_text(struct note_writer *writer)
{
    const char *kept = intern_keep(&writer->notes->strings, buffer_text(&writer->text));
    buffer_cut(&writer->text, 0);
    return kept;
}

static void write_found(struct note_writer *writer, const struct start *start, bool of_sums)
{
    struct verdict *verdict = &writer->notes->verdict;
    struct intern *strings = &writer->notes->strings;
    verdict->names_line = start->names_line;
    verdict->name = intern_keep(strings, short_name(writer, start->node));
    if (start->caller != NONE)
        verdict->caller = intern_keep(strings, name_without_package(short_name(writer, start->caller)));
    verdict->advice = (of_sums ? word_sum : word_place)(writer, start);
    buffer_add(&writer->text, ".");
    verdict->finding = keep_text(writer);
    if (!verdict->advice) {
        word_line(writer, start);
        verdict->advice = keep_text(writer);
    }
}

void verdict_write(struct notes *notes, const struct result *own, const struct start *start, bool of_sums)
{
    struct note_writer writer = {notes, own, result_summary(own)};
    struct verdict *verdict = &notes->verdict;
    verdict->is_found = start_is_found(start);
    /* The first row of a profile of waiting is only the means of it, so any of the user's says more. */
    const bool of_waits =
        !writer.summary->comparing && (note_is_of_waits(&writer) || start->reason == START_IDLE);
    verdict->has_place = verdict->is_found || (of_waits && start->node != NONE);
    if (verdict->has_place)
        verdict->place = note_keep_place(&writer, start->place);
    if (verdict->is_found) {
        write_found(&writer, start, of_sums);
    } else {
        word_absence(&writer, start);
        buffer_add(&writer.text, ".");
        verdict->finding = keep_text(&writer);
        word_lead(&writer, start);
        verdict->advice = keep_text(&writer);
    }
    buffer_free(&writer.text);
}

void verdict_describe(struct buffer *out, const struct verdict *verdict, const char *name,
                      enum verdict_detail detail)
{
    if (verdict->is_found) {
        buffer_format(out, "Start at %s", name);
        if (verdict->names_line && detail >= VERDICT_WITH_LINE)
            buffer_format(out, " (%s:%" PRId32 ")", path_base(verdict->place.file), verdict->place.line);
        if (verdict->caller && detail >= VERDICT_WITH_CALLER)
            buffer_format(out, " via %s", verdict->caller);
        buffer_add(out, ": ");
    }
    if (!verdict->finding)
        return;
    const char *why = verdict->is_found && detail < VERDICT_WITH_WHY ? strstr(verdict->finding, ", ") : NULL;
    if (why)
        buffer_format(out, "%.*s.", (int)(why - verdict->finding), verdict->finding);
    else
        buffer_add(out, verdict->finding);
    if (*verdict->advice && detail >= VERDICT_WITH_ADVICE)
        buffer_format(out, "%c%s", detail == VERDICT_IN_TWO_LINES ? '\n' : ' ', verdict->advice);
}

/* A warning on a part of the total is as grave as that part is large. Any other is as grave as the part that
 * stands here. */
static const struct warning_kind {
    const char *id, *consequence;
    double gravity;
} warning_kinds[] = {
    {"binary-mismatch", ", so names may be wrong", 2},
    {"unequal-work", ", so neither is shown to be better", 2},
    {"outlier", "", 2},
    {NOTE_ID_FAILED_SOURCES, ", so this is only a part", 1},
    {"mostly-waiting", ", which CPU time does not show", 0.6},
    {"few-samples", ", so the order may be chance", 0.5},
    {"few-runs", ", so a change may be chance", 0.4},
    {"lines-moved", ": give --base_source", 0.4},
    {"durations", ": was the work equal?", 0.3},
    {"no-callers", ", so only flats are right"},
    {"broken-stacks", ", so cums may be too low"},
    {"truncated", ", so cums may be too low"},
    {"unsymbolized", ""},
    {"no-stack", ""},
    {"lost", ", so any row may be too low"},
    {"clock", " this is, the file does not say", 0.1},
    {NULL},
};

static const struct warning_kind *kind_of(const struct note *note)
{
    const struct warning_kind *kind = warning_kinds;
    while (kind->id && !text_equal(kind->id, note->id))
        kind++;
    return kind;
}

static double gravity_of(const struct note *note, const struct result *result)
{
    static const double usual_gravity = 0.2;
    if (kind_of(note)->gravity > 0)
        return kind_of(note)->gravity;
    return note->has_value ? findings_share(result, note->value) : usual_gravity;
}

const struct note *verdict_gravest_warning(const struct notes *notes, const struct result *result)
{
    const struct note *gravest = NULL;
    for (size_t i = 0; i < notes->list.count; i++) {
        const struct note *note = &notes->list.items[i];
        /* The verdict itself says that a profile is empty. */
        if (note->level == NOTE_WARNING && !text_equal(note->id, "empty") &&
            (!gravest || gravity_of(note, result) > gravity_of(gravest, result)))
            gravest = note;
    }
    return gravest;
}

void verdict_describe_warning(struct buffer *out, const struct note *warning, const struct result *result)
{
    const struct warning_kind *kind = kind_of(warning);
    if (!kind->id) {
        const char *end = strstr(warning->text, ". ");
        buffer_format(out, "%s: ", warning->title);
        buffer_add_bytes(out, warning->text, end ? (size_t)(end + 1 - warning->text) : strlen(warning->text));
        return;
    }
    buffer_add(out, warning->title);
    if (warning->has_value)
        buffer_format(out, " (%s)", percent_for_people(findings_share(result, warning->value)).text);
    buffer_format(out, "%s%s", kind->consequence, text_ends(kind->consequence, "?") ? "" : ".");
}
