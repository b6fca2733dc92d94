/* The warnings and the advice. */
#include <inttypes.h>
#include <math.h>

#include "writer.h"
#include "ptui/base/text.h"

enum { FEW_SAMPLES = 100 };

/* The shares of the total from which these are worth advice. */
static const double much_recursion = 0.1, much_runtime = 0.5;

static enum note_level level_for(const struct noting *noting, struct finding finding)
{
    return noting_share(noting, finding.value) >= worth_warning ? NOTE_WARNING : NOTE_ADVICE;
}

static const char *slip_title(const char *id)
{
    if (text_equal(id, SLIP_SAVED))
        return "Capture";
    if (text_equal(id, SLIP_FAILED_SOURCES))
        return "Missing sources";
    return text_equal(id, SLIP_STAGGERED) ? "Not recorded together" : "While reading";
}

static void note_slips(struct noting *noting, const struct profile *profile)
{
    for (size_t i = 0; profile && i < profile->slips.count; i++) {
        const struct slip *slip = &profile->slips.items[i];
        buffer_add(&noting->text, slip->text);
        noting_add(noting, slip->id, text_equal(slip->id, SLIP_SAVED) ? NOTE_SUMMARY : NOTE_WARNING,
                   slip_title(slip->id));
    }
}

static void note_emptiness(struct noting *noting)
{
    const struct summary *summary = noting->summary;
    if (summary->subject->metrics.items[summary->metric].total)
        return;
    buffer_format(&noting->text, "%s ", summary->subject->name);
    metric_explain_emptiness(&noting->text, summary->subject, summary->metric);
    noting_add(noting, "empty", NOTE_WARNING, "No samples");
}

static void note_durations(struct noting *noting)
{
    /* Two runs of one length differ a little in what they record as their duration. */
    static const double tolerance = 0.05;
    const struct summary *summary = noting->summary;
    if (!summary->base || summary->query.normalize || summary->meaning == MEANS_IN_USE ||
        summary->meaning == MEANS_GOROUTINES)
        return;
    const int64_t before = summary->base->duration_nanos, after = summary->subject->duration_nanos;
    if (before <= 0 || after <= 0 || fabs(share_of(after - before, before)) <= tolerance)
        return;
    buffer_format(
        &noting->text,
        "The base was recorded for %s and this profile for %s. If they did the same work, the "
        "changes are real. If they are windows on a running service, add --normalize (:normalize on "
        "the screen) to compare shares.",
        unit_for_people(before, unit_parse("ns")).text, unit_for_people(after, unit_parse("ns")).text);
    noting_add(noting, "durations", NOTE_WARNING, "Different durations");
}

static void note_few_samples(struct noting *noting)
{
    const int64_t samples = noting->summary->samples;
    if (!noting->summary->counts_samples || samples <= 0 || samples >= FEW_SAMPLES)
        return;
    buffer_format(
        &noting->text,
        "Only %" PRId64 " sample%s taken, so each is %s of the total and the order of the rows may be "
        "chance. Record for longer, or under more load: 1,000 samples give shares to within 3 points.",
        samples, samples == 1 ? " was" : "s were", percent_for_people(share_of(1, samples)).text);
    noting_add(noting, "few-samples", NOTE_WARNING, "Too few samples");
}

static bool is_of_go(const struct profile *profile)
{
    for (size_t i = 0; i < profile->functions.count; i++)
        if (text_ends(profile_text(profile, profile->functions.items[i].file), ".go") ||
            text_starts(profile_text(profile, profile->functions.items[i].name), "runtime."))
            return true;
    return false;
}

static const char *depth_remedy(const struct summary *summary)
{
    enum { GO_CPU_LIMIT = 64, PERF_LIMIT = 127 };
    const struct profile *profile = summary->subject;
    if (profile->cuts.remedy)
        return profile->cuts.remedy;
    if (is_of_go(profile) && summary->meaning != MEANS_CPU && summary->meaning != MEANS_WALL)
        return "To keep more, run the program with GODEBUG=profstackdepth=1000 (Go 1.23 or later).";
    if (is_of_go(profile) && profile->cuts.limit == GO_CPU_LIMIT)
        return "Go's CPU profiler cannot keep more; perf record -g keeps 127.";
    if (profile->cuts.limit == PERF_LIMIT)
        return "To keep more with perf, raise the sysctl kernel.perf_event_max_stack.";
    return "To keep more, raise the profiler's limit on stack depth.";
}

static void note_cuts(struct noting *noting, struct finding cut)
{
    const struct summary *summary = noting->summary;
    if (!cut.value)
        return;
    buffer_format(&noting->text, "%s is in stacks that were cut", noting_part(noting, cut.value).text);
    if (summary->subject->cuts.limit)
        buffer_format(&noting->text, " at %" PRIu32 " frames", summary->subject->cuts.limit);
    buffer_add(&noting->text, " and lost their outer callers. Flats are right, but ");
    if (cut.node != NONE)
        buffer_format(
            &noting->text, "a cum such as that of %s (%s) may be too low. ", noting_name(noting, cut.node),
            analysis_for_people(noting->analysis, analysis_figures(noting->analysis, cut.node).after.cum)
                .text);
    else
        buffer_add(&noting->text, "the cum of those callers may be too low. ");
    if (cut.value == summary->after)
        buffer_add(&noting->text, "No stack is whole, so nothing says who they were. ");
    else if (summary->query.reattach)
        buffer_add(
            &noting->text,
            "They now hang below the callers that all whole stacks agree on, with [truncated] between. ");
    else
        buffer_add(&noting->text, "Press T (--reattach) to put them back below their callers. ");
    buffer_add(&noting->text, depth_remedy(summary));
    const bool is_mended = summary->query.reattach && cut.node == NONE;
    cut.node = analysis_truncated_node(noting->analysis);
    noting_add_finding(noting, "truncated", is_mended ? NOTE_ADVICE : level_for(noting, cut), "Cut stacks",
                       cut, EVIDENCE_CALLEES);
}

static void note_unnamed(struct noting *noting, struct finding unnamed)
{
    if (noting_share(noting, unnamed.value) < worth_noting)
        return;
    buffer_format(&noting->text, "%s is in code for which the profile has no names",
                  noting_part(noting, unnamed.value).text);
    if (unnamed.node != NONE && granularity_has_names(noting->summary->query.granularity))
        buffer_format(&noting->text, ", so that one row such as %s stands for many functions",
                      analysis_place(noting->analysis, unnamed.node).name);
    buffer_add(&noting->text,
               noting->summary->subject->namings.count
                   ? ". Look at its callers, or see the note on its binary for how to get names."
                   : ". Look at its callers, or record again with a binary that has its symbols.");
    noting_add_finding(noting, "unsymbolized", level_for(noting, unnamed), "Code without names", unnamed,
                       EVIDENCE_CALLERS);
}

static void note_missing(struct noting *noting, const struct findings *findings)
{
    if (noting_share(noting, findings->no_stack.value) >= worth_noting) {
        buffer_format(
            &noting->text,
            "%s was recorded without a usable stack. It counts in the total, but in the cum of none of "
            "the functions that caused it: read their shares as lower bounds.",
            noting_part(noting, findings->no_stack.value).text);
        if (noting->summary->meaning == MEANS_MUTEX)
            buffer_add(&noting->text, " These are locks inside Go's runtime: in Go 1.22 to 1.24, "
                                      "GODEBUG=runtimecontentionstacks=1 records their stacks.");
        noting_add_finding(noting, "no-stack", level_for(noting, findings->no_stack),
                           "Samples without a stack", findings->no_stack, EVIDENCE_TOP);
    }
    if (noting_share(noting, findings->lost.value) >= worth_noting) {
        buffer_format(
            &noting->text,
            "%s was dropped by the profiler, which could not keep up, so any row may be too low by part of "
            "that. Record again at the default rate, or with a core to spare.",
            noting_part(noting, findings->lost.value).text);
        noting_add_finding(noting, "lost", level_for(noting, findings->lost), "Dropped samples",
                           findings->lost, EVIDENCE_TOP);
    }
}

static void note_recursion(struct noting *noting, struct finding recursive)
{
    if (noting_share(noting, recursive.value) < much_recursion || recursive.node == NONE)
        return;
    buffer_format(
        &noting->text,
        "%s is in stacks where a function, such as %s, stands more than once. A cum counts each sample "
        "once, so the lines of such a function can add up to more than its cum. The tree shows each "
        "loop once; press R there (--unfold) to see every call.",
        noting_part(noting, recursive.value).text, noting_name(noting, recursive.node));
    noting_add_finding(noting, "recursion", NOTE_ADVICE, "Recursion", recursive, EVIDENCE_CALLEES);
}

static void note_runtime(struct noting *noting, struct finding runtime)
{
    const struct summary *summary = noting->summary;
    if (noting_share(noting, runtime.value) < much_runtime || runtime.node == NONE || !*summary->own_code ||
        meaning_is_waiting(summary->meaning))
        return;
    buffer_format(
        &noting->text,
        "%s is the flat of the runtime, led by %s. That is mostly work that your code asks for. Press M "
        "(--mine) to charge it to the lines that caused it.",
        noting_part(noting, runtime.value).text, noting_name(noting, runtime.node));
    noting_add_finding(noting, "runtime-heavy", NOTE_ADVICE, "Mostly the runtime", runtime, EVIDENCE_CALLERS);
}

void doubts_note(struct noting *noting, const struct findings *findings)
{
    const struct summary *summary = noting->summary;
    for (size_t i = 0; i < summary->remarks.count; i++) {
        buffer_add(&noting->text, summary->remarks.items[i].text);
        noting_add(noting, summary->remarks.items[i].id, NOTE_WARNING, "Filters");
    }
    note_emptiness(noting);
    note_durations(noting);
    note_few_samples(noting);
    note_cuts(noting, findings->low_cum);
    note_unnamed(noting, findings->unnamed);
    note_missing(noting, findings);
    note_slips(noting, summary->subject);
    note_slips(noting, summary->base);
    note_runtime(noting, findings->runtime);
    note_recursion(noting, findings->recursive);
}
