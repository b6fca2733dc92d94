/* What is known from repeated runs, and what is not. */
#include "ptui/analysis/engine/interval.h"
#include "ptui/base/text.h"
#include "topics.h"

void runs_warn(struct note_writer *writer)
{
    const struct summary *summary = writer->summary;
    if (!summary->runs || summary->query.mean || (summary->runs > 1 && summary->base_runs != 1))
        return;
    if (summary->knows_spread)
        buffer_format(&writer->text,
                      "%s is a single run, so it is taken to vary as much as the other side's runs do. "
                      "Record it a few more times.",
                      summary->runs == 1 ? "The profile" : "The base");
    else if (summary->base)
        buffer_format(&writer->text,
                      "One run a side shows no spread between runs, so %s. Name several profiles, and give "
                      "--diff_base for each run of the base: four or five a side is a good start.",
                      summary->judges_noise ? "changes are judged by sampling noise alone, which is less"
                                            : "no change can be told from noise");
    else
        buffer_add(&writer->text, "One run shows no spread between runs. Name a profile for each run.");
    note_add(writer, "few-runs", NOTE_WARNING, "Too few runs");
}

void runs_write(struct note_writer *writer)
{
    const struct summary *summary = writer->summary;
    if (!summary->knows_spread)
        return;
    const struct figures total = result_total_left(writer->result);
    if (summary->base)
        buffer_format(&writer->text, "%u before and %u after%s.", summary->base_runs, summary->runs,
                      summary->scales_to_runs ? ", which are scaled to as many as before" : "");
    else
        buffer_format(&writer->text, "%u, which are added up.", summary->runs);
    if (!summary->query.normalize && (!summary->base || summary->judges_noise))
        buffer_format(&writer->text, " The total varies by ±%s from run to run.",
                      percent_for_people(figures_spread(&total, false)).text);
    const struct interval interval = figures_interval(writer->result, &total, false);
    if (interval.is_known && total.before.cum && !summary->query.normalize)
        buffer_format(&writer->text, " Its change is between %s and %s.",
                      numeral_signed(result_for_people(writer->result, interval.low), interval.low).text,
                      numeral_signed(result_for_people(writer->result, interval.high), interval.high).text);
    note_add(writer, "runs", NOTE_SUMMARY, "Runs");
}
