/* What a profile measures, and how well. */
#include "ptui/base/text.h"
#include "ptui/runtimes/advice.h"
#include "topics.h"

static const char *const meanings[] = {
    [MEANS_CPU] = "Time on a CPU: waiting for I/O, locks or sleep does not show.",
    [MEANS_WALL] = "Elapsed time, running or waiting, added up over the threads that were sampled.",
    [MEANS_ALLOCATED] =
        "All that was allocated, freed or not: it shows the work made for the allocator, not a leak.",
    [MEANS_OFF_CPU] =
        "Time from when a thread stopped running, to wait or to give way, until it ran again. It "
        "is measured, not sampled. All threads are added, idle ones too, so it can exceed the "
        "time that passed.",
    [MEANS_MUTEX] = "Stacks are of those who held a lock. Values are how long others waited, summed over "
                    "the waiters, not how long it was held.",
    [MEANS_BLOCK] = "Stacks are of those who waited, but not for I/O or sleep. An idle worker on a channel "
                    "ranks high and does no harm.",
    [MEANS_CONTENTION] =
        "Waiting for locks. The stacks do not say whether they are of holders or of waiters.",
    [MEANS_GOROUTINES] = "Where each goroutine stood at one moment. A count that keeps growing is a leak.",
    [MEANS_OTHER] = ""};

static void explain_meaning(struct buffer *out, const struct summary *summary)
{
    const struct profile *profile = summary->subject;
    const char *advice = summary->meaning == MEANS_CPU ? advice_on(profile, ADVICE_CPU_TIME) : "";
    if (metric_is_of_leaks(profile, summary->metric))
        advice = advice_on(profile, ADVICE_LEAKS);
    if (profile_metric_words(profile, summary->metric).explanation)
        advice = profile_metric_words(profile, summary->metric).explanation;
    if (*advice) {
        buffer_join(out, " ", advice);
    } else if (metric_explain_event(out, profile, summary->metric)) {
        return;
    } else if (summary->meaning == MEANS_IN_USE) {
        buffer_format(out, " Memory not yet freed%s, by where it was allocated, not by what keeps it.",
                      advice_on(profile, ADVICE_IN_USE));
    } else if (summary->meaning == MEANS_OTHER) {
        if (!profile_find_note(profile, "clock")) /* which says the same, and more */
            metric_explain_other(out, profile, summary->metric);
    } else {
        buffer_join(out, " ", meanings[summary->meaning]);
    }
}

static void explain_change(struct note_writer *writer, const struct task *task)
{
    const struct summary *summary = writer->summary;
    const struct result *result = writer->result;
    const struct balance balance = findings_balance(result, task);
    struct buffer *text = &writer->text;
    buffer_add(text, "change in ");
    metric_describe_quantity(text, summary->subject, summary->metric, summary->meaning);
    if (summary->meaning == MEANS_IN_USE && summary->subject->duration_nanos > 0)
        buffer_format(text, " over %s",
                      unit_for_people(summary->subject->duration_nanos, unit_parse("ns")).text);
    buffer_format(text,
                  ": net %s. Some stacks grew by %s and others shrank by %s; percentages are of both "
                  "together, %s.",
                  numeral_signed(result_for_people(result, balance.net), balance.net).text,
                  result_for_people(result, balance.gains).text,
                  result_for_people(result, balance.losses).text,
                  result_for_people(result, summary->after).text);
    if (summary->meaning == MEANS_IN_USE)
        buffer_format(text, " A delta does not show how much is held%s.",
                      advice_on(summary->subject, ADVICE_SNAPSHOT));
}

static void note_measure(struct note_writer *writer, const struct task *task)
{
    const struct summary *summary = writer->summary;
    if (!summary->comparing &&
        (summary->has_negatives || metric_is_delta(summary->subject, summary->metric))) {
        explain_change(writer, task);
    } else {
        metric_describe(&writer->text, summary->subject, summary->metric, summary->meaning);
        buffer_format(&writer->text, ", %s in all.", result_for_people(writer->result, summary->after).text);
        explain_meaning(&writer->text, summary);
    }
    note_add(writer, "measure", NOTE_SUMMARY, "Measures");
}

static void note_precision(struct note_writer *writer)
{
    const struct summary *summary = writer->summary;
    const struct profile *profile = summary->subject;
    if (metric_is_event(profile, summary->metric) && summary->samples && summary->samples == summary->after &&
        !summary->query.normalize && summary->meaning != MEANS_CPU) {
        buffer_add(&writer->text, "Each sample is one event, so these are counts and not estimates.");
        note_add(writer, "precision", NOTE_SUMMARY, "Precision");
    } else if (summary->counts_samples && summary->samples >= 10) {
        buffer_format(&writer->text, "%s samples, so a row at 10%% is good to about ±%.2g points.",
                      unit_grouped(summary->samples).text, 100 * share_margin(0.1, summary->samples));
        if (metric_is_event(profile, summary->metric) && summary->meaning != MEANS_CPU && !profile->period)
            buffer_add(&writer->text,
                       " It is rougher if the events came in bursts, as one sample then stands for many.");
        note_add(writer, "precision", NOTE_SUMMARY, "Precision");
    } else if (profile->period > 1 &&
               unit_parse(profile_text(profile, profile->period_unit)).family == UNIT_MEMORY) {
        buffer_format(
            &writer->text, "Estimated from one sample in every %s, so smaller rows are rough.",
            unit_for_people(profile->period, unit_parse(profile_text(profile, profile->period_unit))).text);
        note_add(writer, "precision", NOTE_SUMMARY, "Precision");
    }
}

void measure_write(struct note_writer *writer, const struct findings *findings, const struct task *task)
{
    note_measure(writer, task);
    if (!findings->outlier.samples)
        note_precision(writer);
    runs_write(writer);
}
