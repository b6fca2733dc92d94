/* The warnings and the advice. */
#include <inttypes.h>

#include "ptui/base/text.h"
#include "ptui/runtimes/advice.h"
#include "topics.h"

enum { FEW_SAMPLES = 100 };

/* The shares of the total from which these are worth advice. */
static const double much_recursion = 0.1, much_runtime = 0.5;

static enum note_level level_for(const struct note_writer *writer, struct finding finding)
{
    return findings_share(writer->result, finding.value) >= worth_warning ? NOTE_WARNING : NOTE_ADVICE;
}

static const char *load_note_title(const char *id)
{
    if (text_equal(id, NOTE_ID_SAVED))
        return "Capture";
    if (text_equal(id, NOTE_ID_FAILED_SOURCES))
        return "Missing sources";
    return text_equal(id, NOTE_ID_STAGGERED) ? "Not recorded together" : "While reading";
}

static void note_loading(struct note_writer *writer, const struct profile *profile)
{
    for (size_t i = 0; profile && i < profile->notes.count; i++) {
        const struct raw_note *note = &profile->notes.items[i];
        buffer_add(&writer->text, note->text);
        note_add(writer, note->id, text_equal(note->id, NOTE_ID_SAVED) ? NOTE_SUMMARY : NOTE_WARNING,
                 load_note_title(note->id));
    }
}

static void note_emptiness(struct note_writer *writer)
{
    const struct summary *summary = writer->summary;
    if (summary->subject->metrics.items[summary->metric].total)
        return;
    buffer_format(&writer->text, "%s ", summary->subject->name);
    metric_explain_emptiness(&writer->text, summary->subject, summary->metric);
    note_add(writer, "empty", NOTE_WARNING, "No samples");
}

static void note_durations(struct note_writer *writer)
{
    const struct summary *summary = writer->summary;
    if (!findings_durations_differ(writer->result))
        return;
    buffer_format(
        &writer->text,
        "The base was recorded for %s and this profile for %s. If they did the same work, the "
        "changes are real. If they are windows on a running service, add --normalize (:normalize on "
        "the screen) to compare shares.",
        unit_for_people(summary->base->duration_nanos, unit_parse("ns")).text,
        unit_for_people(summary->subject->duration_nanos, unit_parse("ns")).text);
    note_add(writer, "durations", NOTE_WARNING, "Different durations");
}

static void note_few_samples(struct note_writer *writer)
{
    const int64_t samples = writer->summary->samples;
    if (!writer->summary->counts_samples || samples <= 0 || samples >= FEW_SAMPLES)
        return;
    buffer_format(
        &writer->text,
        "Only %" PRId64 " sample%s taken, so each is %s of the total and the order of the rows may be "
        "chance. Record for longer, or under more load: 1,000 samples give shares to within 3 points.",
        samples, samples == 1 ? " was" : "s were",
        percent_for_people(findings_sample_share(writer->result)).text);
    note_add(writer, "few-samples", NOTE_WARNING, "Too few samples");
}

static const char *depth_remedy(const struct summary *summary)
{
    enum { PERF_LIMIT = 127 };
    const struct profile *profile = summary->subject;
    if (profile->truncation.remedy)
        return profile->truncation.remedy;
    const bool of_time = summary->meaning == MEANS_CPU || summary->meaning == MEANS_WALL;
    const char *advice = advice_on(profile, of_time ? ADVICE_CUT_TIME_STACKS : ADVICE_CUT_STACKS);
    if (*advice)
        return advice;
    if (profile->truncation.limit == PERF_LIMIT)
        return "To keep more with perf, raise the sysctl kernel.perf_event_max_stack.";
    return "To keep more, raise the profiler's limit on stack depth.";
}

static void note_truncation(struct note_writer *writer, struct finding cut)
{
    const struct summary *summary = writer->summary;
    if (!cut.value)
        return;
    buffer_format(&writer->text, "%s is in stacks that were cut", note_part(writer, cut.value).text);
    if (summary->subject->truncation.limit)
        buffer_format(&writer->text, " at %" PRIu32 " frames", summary->subject->truncation.limit);
    buffer_add(&writer->text, " and lost their outer callers. Flats are right, but ");
    if (cut.node != NONE)
        buffer_format(
            &writer->text, "a cum such as that of %s (%s) may be too low. ", note_name(writer, cut.node),
            result_for_people(writer->result, result_figures(writer->result, cut.node).after.cum).text);
    else
        buffer_add(&writer->text, "the cum of those callers may be too low. ");
    if (cut.value == summary->after)
        buffer_add(&writer->text, "No stack is whole, so nothing says who they were. ");
    else if (summary->query.reattach)
        buffer_add(
            &writer->text,
            "They now hang below the callers that all whole stacks agree on, with [truncated] between. ");
    else
        buffer_add(&writer->text, "Press T (--reattach) to put them back below their callers. ");
    buffer_add(&writer->text, depth_remedy(summary));
    const bool is_mended = summary->query.reattach && cut.node == NONE;
    cut.node = result_truncated_node(writer->result);
    note_add_finding(writer, "truncated", is_mended ? NOTE_ADVICE : level_for(writer, cut), "Cut stacks", cut,
                     EVIDENCE_CALLEES);
}

static void note_unnamed(struct note_writer *writer, struct finding unnamed)
{
    if (findings_share(writer->result, unnamed.value) < worth_a_note)
        return;
    buffer_format(&writer->text, "%s is in code for which the profile has no names",
                  note_part(writer, unnamed.value).text);
    if (unnamed.node != NONE && granularity_has_names(writer->summary->query.granularity))
        buffer_format(&writer->text, ", so that one row such as %s stands for many functions",
                      result_place(writer->result, unnamed.node).name);
    buffer_add(&writer->text,
               writer->summary->subject->namings.count
                   ? ". Look at its callers, or see the note on its binary for how to get names."
                   : ". Look at its callers, or record again with a binary that has its symbols.");
    note_add_finding(writer, "unsymbolized", level_for(writer, unnamed), "Code without names", unnamed,
                     EVIDENCE_CALLERS);
}

static void note_missing(struct note_writer *writer, const struct findings *findings)
{
    if (findings_share(writer->result, findings->no_stack.value) >= worth_a_note) {
        buffer_format(
            &writer->text,
            "%s was recorded without a usable stack. It counts in the total, but in the cum of none of "
            "the functions that caused it: read their shares as lower bounds.",
            note_part(writer, findings->no_stack.value).text);
        if (writer->summary->meaning == MEANS_MUTEX)
            buffer_join(&writer->text, " ", advice_on(writer->summary->subject, ADVICE_STACKLESS_LOCKS));
        note_add_finding(writer, "no-stack", level_for(writer, findings->no_stack), "Samples without a stack",
                         findings->no_stack, EVIDENCE_TOP);
    }
    if (findings_share(writer->result, findings->lost.value) >= worth_a_note) {
        buffer_format(
            &writer->text,
            "%s was dropped by the profiler, which could not keep up, so any row may be too low by part of "
            "that. Record again at the default rate, or with a core to spare.",
            note_part(writer, findings->lost.value).text);
        note_add_finding(writer, "lost", level_for(writer, findings->lost), "Dropped samples", findings->lost,
                         EVIDENCE_TOP);
    }
}

static void note_recursion(struct note_writer *writer, struct finding recursive)
{
    if (findings_share(writer->result, recursive.value) < much_recursion || recursive.node == NONE)
        return;
    buffer_format(
        &writer->text,
        "%s is in stacks where a function, such as %s, stands more than once. A cum counts each sample "
        "once, so the lines of such a function can add up to more than its cum. The tree shows each "
        "loop once; press R there (--unfold) to see every call.",
        note_part(writer, recursive.value).text, note_name(writer, recursive.node));
    note_add_finding(writer, "recursion", NOTE_ADVICE, "Recursion", recursive, EVIDENCE_CALLEES);
}

static void note_runtime(struct note_writer *writer, struct finding runtime)
{
    const struct summary *summary = writer->summary;
    if (findings_share(writer->result, runtime.value) < much_runtime || runtime.node == NONE ||
        !*summary->own_code || meaning_is_waiting(summary->meaning))
        return;
    buffer_format(
        &writer->text,
        "%s is the flat of the runtime, led by %s. That is mostly work that your code asks for. Press M "
        "(--mine) to charge it to the lines that caused it.",
        note_part(writer, runtime.value).text, note_name(writer, runtime.node));
    note_add_finding(writer, "runtime-heavy", NOTE_ADVICE, "Mostly the runtime", runtime, EVIDENCE_CALLERS);
}

void warnings_write(struct note_writer *writer, const struct findings *findings)
{
    const struct summary *summary = writer->summary;
    for (size_t i = 0; i < summary->notes.count; i++) {
        buffer_add(&writer->text, summary->notes.items[i].text);
        note_add(writer, summary->notes.items[i].id, NOTE_WARNING, "Filters");
    }
    note_emptiness(writer);
    note_durations(writer);
    note_few_samples(writer);
    note_truncation(writer, findings->low_cum);
    note_unnamed(writer, findings->unnamed);
    note_missing(writer, findings);
    note_loading(writer, summary->subject);
    note_loading(writer, summary->base);
    note_runtime(writer, findings->runtime);
    note_recursion(writer, findings->recursive);
}
