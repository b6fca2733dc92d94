#include "work.h"

#include "ptui/runtimes/advice.h"

static void note_unequal_work(struct note_writer *writer)
{
    const struct summary *summary = writer->summary;
    const char *own = summary->subject->work.likely_options, *theirs = summary->base->work.likely_options;
    buffer_add(&writer->text,
               "Both profiles are of benchmarks, and neither says how much work it did, so these "
               "changes do not show which is better. ");
    if (own && theirs)
        buffer_format(&writer->text, "To compare them per operation, add%s%s. ", theirs, own);
    else
        buffer_add(
            &writer->text,
            "To compare them per operation, save what each go test printed (go test -bench ... > new.txt) "
            "and add --base_ops=old.txt --ops=new.txt, or give the numbers of iterations; once for each "
            "profile. ");
    buffer_add(&writer->text, advice_on(summary->subject, ADVICE_UNEQUAL_WORK));
    note_add(writer, "unequal-work", NOTE_WARNING, "Unequal work");
}

static void note_not_per_op(struct note_writer *writer)
{
    const struct summary *summary = writer->summary;
    if (!metric_is_level(summary->subject, summary->metric, summary->meaning))
        return;
    buffer_add(
        &writer->text,
        "These figures are of one moment and do not grow with the work done, so --ops does not divide them.");
    if (summary->meaning == MEANS_IN_USE && profile_find_metric(summary->subject, "alloc_space") != NONE)
        buffer_add(&writer->text, " For B/op, choose alloc_space (m, or --sample_index=alloc_space).");
    note_add(writer, "not-per-op", NOTE_WARNING, "Not per op");
}

static void note_several_benchmarks(struct note_writer *writer)
{
    const struct counted_benchmarks *benchmarks = &writer->summary->benchmarks;
    const bool share_functions = benchmarks->count > benchmarks->functions;
    struct buffer *text = &writer->text;
    buffer_format(
        text,
        "An op here is the mean iteration of %zu benchmarks, so the figures per op are those of none "
        "of them.",
        benchmarks->count);
    if (benchmarks->are_matched)
        buffer_format(
            text, " Each is scaled to its own iterations in the base, so changes in percent hold%s.",
            share_functions ? " for the total, but may be spread over rows that did not change" : "");
    if (benchmarks->functions > 1)
        buffer_format(text, " To see one, focus on its function (f, or --focus='\\.%s\\b').",
                      benchmarks->first_function);
    if (share_functions)
        buffer_add(text, " The stacks do not tell sub-benchmarks apart: record one at a time, as with "
                         "-bench='^BenchmarkName$/^case$'.");
    note_add(writer, "several-benchmarks", NOTE_WARNING, "Several benchmarks");
}

static void note_other_benchmarks(struct note_writer *writer)
{
    const struct counted_benchmarks *benchmarks = &writer->summary->benchmarks;
    buffer_format(
        &writer->text,
        "The two sides did not run the same benchmarks: %zu ran on one side only, and what they cost "
        "shows as a change. Record both with the same -bench pattern, or focus on one that both ran.",
        benchmarks->unmatched);
    note_add(writer, "other-benchmarks", NOTE_WARNING, "Different benchmarks");
}

/* What go test printed is measured another way, so say why it differs. */
static void note_printed(struct note_writer *writer)
{
    static const double notable_ratio = 1.15;
    const struct summary *summary = writer->summary;
    const struct work *work = &summary->subject->work;
    const double *costs =
        work->benchmarks.items[intern_find_text(&work->names, summary->benchmarks.first)].costs;
    const double shown = (double)summary->after * summary->unit.size / (double)result_ops(writer->result);
    if (summary->query.normalize)
        return;
    if (summary->meaning == MEANS_ALLOCATED && summary->unit.family == UNIT_COUNT &&
        costs[OP_OBJECTS] > shown * notable_ratio) {
        buffer_format(
            &writer->text,
            "go test printed %.0f allocs/op, which is exact. The profile is a sample, and misses tiny "
            "objects (under 16 bytes, without pointers) that share a block with another.",
            costs[OP_OBJECTS]);
        note_add(writer, "printed-cost", NOTE_ADVICE, "Fewer than go test counted");
    } else if (summary->meaning == MEANS_CPU && summary->unit.family == UNIT_TIME &&
               costs[OP_NANOSECONDS] > 0 &&
               (costs[OP_NANOSECONDS] > shown * notable_ratio ||
                shown > costs[OP_NANOSECONDS] * notable_ratio)) {
        buffer_format(
            &writer->text,
            "go test printed %s/op, which is elapsed time. These figures are CPU time, which counts "
            "every core, garbage collection included, and no waiting.",
            fraction_for_people(costs[OP_NANOSECONDS], unit_parse("ns")).text);
        note_add(writer, "printed-cost", NOTE_ADVICE, "Not go test's ns/op");
    }
}

void work_write(struct note_writer *writer)
{
    const struct summary *summary = writer->summary;
    if (summary->work_differs)
        note_unequal_work(writer);
    if (summary->subject->work.ops && !summary->ops)
        note_not_per_op(writer);
    if (summary->benchmarks.unmatched)
        note_other_benchmarks(writer);
    if (summary->benchmarks.count > 1)
        note_several_benchmarks(writer);
    if (summary->benchmarks.count == 1)
        note_printed(writer);
}
