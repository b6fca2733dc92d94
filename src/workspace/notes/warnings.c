/* The warnings and the advice. */
#include <inttypes.h>

#include "ptui/analysis/views/idleness.h"
#include "ptui/base/text.h"
#include "ptui/profile/breaks.h"
#include "ptui/profile/events.h"
#include "ptui/profile/recorded.h"
#include "ptui/runtimes/advice.h"
#include "topics.h"
#include "work.h"

enum { FEW_SAMPLES = 100 };

/* The shares of the total from which these are worth advice. */
static const double much_recursion = 0.1, much_runtime = 0.5;

/* Some stacks break in any program that calls a C library without frame pointers. */
static const double many_broken = 0.1;

static enum note_level level_for(const struct note_writer *writer, struct finding finding)
{
    return findings_share(writer->result, finding.value) >= worth_warning ? NOTE_WARNING : NOTE_ADVICE;
}

/* Any other note of a reader's is a warning, under the last title. */
static const struct load_note {
    const char *id, *title;
    enum note_level level;
} load_notes[] = {
    {NOTE_ID_SAVED, "Capture", NOTE_SUMMARY},
    {NOTE_ID_RECORDED, "Command", NOTE_SUMMARY},
    {NOTE_ID_ATTACHED, "Process", NOTE_SUMMARY},
    {NOTE_ID_INTERRUPTED, "End", NOTE_SUMMARY},
    {NOTE_ID_EXIT_STATUS, "The program failed", NOTE_WARNING},
    {NOTE_ID_SHORT_RUN, "Too short a run", NOTE_WARNING},
    {NOTE_ID_FALLBACK, "Not all was recorded", NOTE_WARNING},
    {NOTE_ID_RESTRICTED, "Restricted", NOTE_ADVICE},
    {NOTE_ID_OVERHEAD, "The profiler's cost", NOTE_WARNING},
    {NOTE_ID_FAILED_SOURCES, "Missing sources", NOTE_WARNING},
    {NOTE_ID_STAGGERED, "Not recorded together", NOTE_WARNING},
    {"look-back", "Shortened range", NOTE_WARNING},
    {"clock", "Which time", NOTE_WARNING},
    {"namesakes", "Functions of one name", NOTE_WARNING},
    {"throttled", "Throttled", NOTE_WARNING},
    {"jitdump", "Names of compiled code", NOTE_WARNING},
    {"idle", "Idle time", NOTE_WARNING},
    {"off-cpu", "Time waiting", NOTE_ADVICE},
    {"untimed-waits", "Waits without times", NOTE_ADVICE},
    {"stackless-waits", "Waits without stacks", NOTE_WARNING},
    {"lost-switches", "Missing switches", NOTE_WARNING},
    {"heap-extra", "Memory not shown", NOTE_ADVICE},
    {"experimental", "Experimental format", NOTE_ADVICE},
    {"coarse-times", "Rounded times", NOTE_ADVICE},
    {NOTE_ID_TRIAL_ROUNDS, "Trial rounds", NOTE_ADVICE},
    {NOTE_ID_DOUBTFUL_OPS, "Doubtful ops", NOTE_WARNING},
    {NULL, "While reading", NOTE_WARNING},
};

/* The note that points to the metric of time asleep is of no use on that metric, nor those on operations
 * where none are counted. */
static bool is_moot(const struct note_writer *writer, const struct raw_note *note)
{
    const char *type = profile_metric_type(writer->summary->subject, writer->summary->metric);
    if (text_is_one_of(note->id, NOTE_ID_TRIAL_ROUNDS " " NOTE_ID_DOUBTFUL_OPS))
        return !writer->summary->ops;
    if (text_equal(note->id, "idle"))
        return writer->summary->meaning == MEANS_WALL;
    return text_equal(note->id, "off-cpu") &&
           (event_is_off_cpu(event_name_parse(type, strlen(type))) ||
            idleness_of_cpu(writer->result).elapsed ||
            metric_has_waits(writer->summary->subject, writer->summary->metric));
}

static const char of_one_run[] =
    NOTE_ID_EXIT_STATUS " " NOTE_ID_SHORT_RUN " " NOTE_ID_RECORDED " " NOTE_ID_ATTACHED
                        " " NOTE_ID_INTERRUPTED " " NOTE_ID_FALLBACK;

/* How a run ended explains its other faults, so those notes are written first. */
static void note_loading(struct note_writer *writer, const struct profile *profile, bool of_ending)
{
    for (size_t i = 0; profile && i < profile->notes.count; i++) {
        const struct raw_note *note = &profile->notes.items[i];
        if (is_moot(writer, note) ||
            of_ending != text_is_one_of(note->id, NOTE_ID_EXIT_STATUS " " NOTE_ID_SHORT_RUN))
            continue;
        if (profile != writer->summary->subject && text_is_one_of(note->id, of_one_run))
            buffer_add(&writer->text, "The base: ");
        buffer_add(&writer->text, note->text);
        const struct load_note *kind = load_notes;
        while (kind->id && !text_equal(kind->id, note->id))
            kind++;
        note_add(writer, note->id, kind->level, kind->title);
    }
}

static void note_coarse_times(struct note_writer *writer, const struct profile *profile)
{
    if (!profile->times.is_coarse)
        return;
    buffer_format(
        &writer->text,
        "%s has too many samples to keep the exact time of each, so times are rounded down to steps "
        "of %s. Totals are exact, but a range of time can be off by a step at each end. For exact "
        "times, record for less long or at a lower rate.",
        profile->name, unit_for_people(times_resolution(&profile->times), unit_parse("ns")).text);
    note_add(writer, "coarse-times", NOTE_ADVICE, "Rounded times");
}

static void note_emptiness(struct note_writer *writer)
{
    const struct summary *summary = writer->summary;
    if (summary->subject->metrics.items[summary->metric].total) {
        if (summary->query.filters.time && !summary->after && !summary->query.mean) {
            buffer_format(&writer->text, "Nothing of this metric falls in the range %s.",
                          summary->query.filters.time);
            note_add(writer, "empty", NOTE_WARNING, "No samples");
        }
        return;
    }
    buffer_format(&writer->text, "%s ", summary->subject->name);
    metric_explain_emptiness(&writer->text, summary->subject, summary->metric);
    note_add(writer, "empty", NOTE_WARNING, "No samples");
}

static void note_durations(struct note_writer *writer)
{
    const struct summary *summary = writer->summary;
    if (summary->work_differs || !findings_durations_differ(writer->result))
        return;
    buffer_format(
        &writer->text,
        "The base was recorded for %s and this profile for %s. If they did the same work, the "
        "changes are real. If they are windows on a running service, add --normalize (:normalize on "
        "the screen) to compare shares.",
        unit_for_people(summary->base_duration_nanos, unit_parse("ns")).text,
        unit_for_people(summary->duration_nanos, unit_parse("ns")).text);
    note_add(writer, "durations", NOTE_WARNING, "Different durations");
}

static void note_few_samples(struct note_writer *writer)
{
    const int64_t samples = writer->summary->samples;
    if (!writer->summary->counts_samples || samples <= 0 || samples >= FEW_SAMPLES)
        return;
    buffer_format(&writer->text,
                  "Only %" PRId64
                  " sample%s taken, so each is %s of the total and the order of the rows may be "
                  "chance. %s: 1,000 samples give shares to within 3 points.",
                  samples, samples == 1 ? " was" : "s were",
                  percent_for_people(findings_sample_share(writer->result)).text,
                  writer->summary->query.filters.time ? "Take a longer range, or record at a higher rate"
                                                      : "Record for longer, or under more load");
    note_add(writer, "few-samples", NOTE_WARNING, "Too few samples");
}

static void note_outlier(struct note_writer *writer, const struct outlier *outlier)
{
    if (!outlier->samples)
        return;
    struct buffer *text = &writer->text;
    if (outlier->samples == 1)
        buffer_add(text, "One sample");
    else
        buffer_format(text, "One stack of %s samples", unit_grouped(outlier->samples).text);
    buffer_format(
        text,
        "%s, in %s, carries %s (%s), where the others carry about %s each. A counter that jumped, a "
        "burst or a pause does that, and the weight goes to whatever ran just then. To give all "
        "samples one weight, press m or give --sample_index=samples; or record again.",
        outlier->in_base ? " of the base" : "", note_name(writer, outlier->node),
        result_in_words(writer->result, outlier->value).text, percent_for_people(outlier->share).text,
        result_for_people(writer->result, outlier->usual).text);
    struct note *note = note_add_finding(writer, "outlier", NOTE_WARNING, "One sample outweighs the rest",
                                         (struct finding){outlier->value, outlier->node}, EVIDENCE_TOP);
    note->has_value = !outlier->in_base;
    note->of_stacks = false;
}

static const char *callers_remedy(const struct profile *profile)
{
    const char *advice = advice_on(profile, ADVICE_BROKEN_STACKS);
    return *advice ? advice
                   : "Record again with ptui --record or perf record --call-graph dwarf, or build the "
                     "program and its libraries with -fno-omit-frame-pointer and use perf record -g.";
}

static void note_callers(struct note_writer *writer, const struct findings *findings)
{
    const struct summary *summary = writer->summary;
    const double broken = findings_share(writer->result, findings->broken);
    const bool is_marked = cuts_are_breaks(summary->subject);
    if (broken >= (is_marked ? worth_a_note : worth_warning)) {
        buffer_format(&writer->text,
                      "%s is in stacks that break off before their callers, as they do in code without frame "
                      "pointers. Flats are right, but the cum of any caller may be far too low. %s",
                      note_part(writer, findings->broken).text, callers_remedy(summary->subject));
        note_add_finding(
            writer, "broken-stacks",
            broken >= (is_marked ? worth_warning : many_broken) ? NOTE_WARNING : NOTE_ADVICE, "Broken stacks",
            (struct finding){findings->broken, is_marked ? result_truncated_node(writer->result) : NONE},
            EVIDENCE_CALLEES);
    } else if (findings->without_callers > 0) {
        buffer_format(
            &writer->text,
            "This profile has no call stacks: each sample has only the function that was running. "
            "Flats are right, but a cum leaves out what the function calls, and nothing shows who called it. "
            "%s",
            summary->subject->marks_cuts && summary->subject->truncation.remedy
                ? summary->subject->truncation.remedy
            : metric_event_noun(summary->subject, summary->metric)
                ? callers_remedy(summary->subject)
                : "Record again with call stacks: ptui --record, or perf record --call-graph dwarf.");
        note_add_finding(writer, "no-callers", NOTE_WARNING, "No call stacks",
                         (struct finding){findings->without_callers, NONE}, EVIDENCE_NONE);
    } else if (summary->base && summary->base->truncation.health == HEALTH_NO_CALLERS) {
        buffer_add(
            &writer->text,
            "The base has no call stacks, so compare flats only: every caller's cum seems to have grown.");
        note_add(writer, "no-callers", NOTE_WARNING, "No call stacks")->of_stacks = true;
    }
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
    if (!cut.value || cuts_are_breaks(summary->subject))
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
    if (unnamed.node != NONE && granularity_has_names(writer->summary->query.granularity)) {
        const struct routine *routine =
            result_routine(writer->result, result_node(writer->result, unnamed.node)->routine);
        buffer_format(&writer->text,
                      routine->is_delimited ? ", so that a function such as %s goes by where it starts"
                                            : ", so that one row such as %s stands for many functions",
                      routine->name);
    }
    const struct profile *profile = writer->summary->subject;
    const bool callers_help =
        profile->truncation.health == HEALTH_SOUND && !findings_is_most(writer->result, unnamed.value);
    buffer_add(&writer->text, callers_help ? ". Look at its callers, or " : ". To get names, ");
    buffer_add(&writer->text, !profile->namings.count ? "record again with a binary that has its symbols."
                              : callers_help          ? "see the note on its binary for how to get names."
                                                      : "see the note on its binary.");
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

static void note_runtime(struct note_writer *writer, const struct findings *findings)
{
    const struct finding runtime = findings->runtime;
    if (findings_share(writer->result, runtime.value) < much_runtime || runtime.node == NONE ||
        !*writer->summary->own_code || note_is_of_waits(writer) ||
        findings_mostly_untraced(writer->result, findings))
        return;
    buffer_format(&writer->text, "%s is the flat of %s, led by %s. ", note_part(writer, runtime.value).text,
                  advice_runtime_name(writer->summary->subject), note_name(writer, runtime.node));
    if (findings->parked > runtime.value / 2)
        buffer_add(
            &writer->text,
            "That is mostly waiting, not work. Press M (--mine) to charge it to the lines that waited.");
    else if (findings_runtime_serves_user(writer->result))
        buffer_add(&writer->text, "That is mostly work that your code asks for. Press M (--mine) to charge "
                                  "it to the lines that caused it.");
    else
        buffer_add(&writer->text, "Most of it has none of your code in its stack. Press M (--mine) to see "
                                  "what it is for, and what your own lines cost.");
    note_add_finding(writer, "runtime-heavy", NOTE_ADVICE, "Mostly the runtime", runtime, EVIDENCE_CALLERS);
}

static void note_estimates(struct note_writer *writer)
{
    const struct summary *summary = writer->summary;
    const struct filters *filters = &summary->query.filters;
    if (!profile_is_estimated(summary->subject))
        return;
    if (filters->focus || filters->ignore || filters->hide || filters->show || filters->show_from ||
        filters->prune_from || filters->picks || summary->query.mine) {
        buffer_add(&writer->text,
                   "These figures are estimates: a filter needs whole stacks, and this file has only "
                   "direct calls. A function's cost is shared among its callers' callers in proportion. "
                   "Without filters and my code, they are exact.");
        note_add(writer, NOTE_ID_ESTIMATED, NOTE_WARNING, "Estimated figures");
        return;
    }
    buffer_add(&writer->text,
               "This file has calls but no stacks. Flat, cum and each direct call are exact. Longer "
               "paths, in trees, flame graphs and stacks, are estimates: they assume that a function "
               "does the same work for every caller.");
    note_add(writer, NOTE_ID_ESTIMATED, NOTE_ADVICE, "Estimated paths");
}

void warnings_write(struct note_writer *writer, const struct findings *findings)
{
    const struct summary *summary = writer->summary;
    for (size_t i = 0; i < summary->notes.count; i++) {
        buffer_add(&writer->text, summary->notes.items[i].text);
        note_add(writer, summary->notes.items[i].id, NOTE_WARNING, "Filters");
    }
    note_loading(writer, summary->subject, true);
    note_loading(writer, summary->base, true);
    note_emptiness(writer);
    note_estimates(writer);
    work_write(writer);
    note_durations(writer);
    note_outlier(writer, &findings->outlier);
    note_callers(writer, findings);
    waiting_write(writer);
    note_few_samples(writer);
    note_truncation(writer, findings->low_cum);
    note_unnamed(writer, findings->unnamed);
    note_missing(writer, findings);
    note_loading(writer, summary->subject, false);
    note_loading(writer, summary->base, false);
    note_coarse_times(writer, summary->subject);
    note_runtime(writer, findings);
    note_recursion(writer, findings->recursive);
}
