/* The summary at the head of the notes. */
#include <inttypes.h>
#include <math.h>

#include "ptui/analysis/engine/causes.h"
#include "ptui/base/path.h"
#include "ptui/runtimes/advice.h"
#include "ptui/runtimes/names.h"
#include "ptui/workspace/annotate/block_source.h"
#include "topics.h"

enum { PATH_NAMES = 6, CAUSES_NAMED = 6, FUNCTIONS_NAMED = 3, SOURCES_CHECKED = 20 };

/* The share of the total from which a line is worth starting at. */
static const double worth_starting = 0.01;

static void note_measure(struct note_writer *writer)
{
    static const char *const meanings[] = {
        [MEANS_CPU] = "Time on a CPU: waiting for I/O, locks or sleep does not show.",
        [MEANS_WALL] = "Elapsed time of every thread, running or waiting.",
        [MEANS_ALLOCATED] =
            "All that was allocated, freed or not: it shows the work made for the allocator, not a leak.",
        [MEANS_MUTEX] = "Stacks are of those who held a lock. Values are how long others waited, summed over "
                        "the waiters, not how long it was held.",
        [MEANS_BLOCK] =
            "Stacks are of those who waited, but not for I/O or sleep. An idle worker on a channel "
            "ranks high and does no harm.",
        [MEANS_CONTENTION] =
            "Waiting for locks. The stacks do not say whether they are of holders or of waiters.",
        [MEANS_GOROUTINES] =
            "Where each goroutine stood at one moment. A count that keeps growing is a leak.",
        [MEANS_OTHER] = NULL};
    const struct summary *summary = writer->summary;
    const struct profile *profile = summary->subject;
    metric_describe(&writer->text, profile, summary->metric, summary->meaning);
    buffer_format(&writer->text, ", %s in all.", result_for_people(writer->result, summary->after).text);
    const char *advice = summary->meaning == MEANS_CPU ? advice_on(profile, ADVICE_CPU_TIME) : "";
    if (!*advice && metric_is_of_leaks(profile, summary->metric))
        advice = advice_on(profile, ADVICE_LEAKS);
    if (*advice) {
        buffer_join(&writer->text, " ", advice);
    } else if (!metric_explain_event(&writer->text, profile, summary->metric)) {
        if (summary->meaning == MEANS_IN_USE)
            buffer_format(&writer->text,
                          " Memory not yet freed (%s), by where it was allocated, not by what keeps it.",
                          advice_on(profile, ADVICE_IN_USE));
        else if (meanings[summary->meaning])
            buffer_join(&writer->text, " ", meanings[summary->meaning]);
    }
    note_add(writer, "measure", NOTE_SUMMARY, "Measures");
}

static void note_precision(struct note_writer *writer)
{
    const struct summary *summary = writer->summary;
    const struct profile *profile = summary->subject;
    if (metric_is_event(profile, summary->metric) && summary->samples && summary->samples == summary->after &&
        !summary->query.normalize) {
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

static void note_causes(struct note_writer *writer, const char *id, const char *title)
{
    const struct cause_run causes = result_causes(writer->result, result_all_node(writer->result));
    for (size_t i = 0; i < causes.count && i < CAUSES_NAMED; i++)
        buffer_format(
            &writer->text, "%s%s %s", i ? ", " : "", causes.rows[i].category->noun,
            meaning_is_waiting(writer->summary->meaning)
                ? result_for_people(writer->result, causes.rows[i].figures.cum).text
                : percent_for_people(result_share(writer->result, causes.rows[i].figures.cum)).text);
    if (causes.count > CAUSES_NAMED)
        buffer_format(&writer->text, " and %zu more", causes.count - CAUSES_NAMED);
    buffer_add(&writer->text, ".");
    if (causes.count)
        note_add(writer, id, NOTE_SUMMARY, title);
    buffer_cut(&writer->text, 0);
}

/* The functions that unlocked or waited, rather than the lock's own code. */
static void note_beginners(struct note_writer *writer)
{
    const bool holders = writer->summary->meaning == MEANS_MUTEX;
    index_vec nodes = result_beginners(writer->result);
    for (size_t i = 0; i < nodes.count && i < FUNCTIONS_NAMED; i++)
        buffer_format(&writer->text, "%s%s %s", i ? ", " : "", note_name(writer, nodes.items[i]),
                      note_part(writer, result_began(writer->result, nodes.items[i])).text);
    if (nodes.count) {
        buffer_add(&writer->text, holders ? ". Shorten what the first does while it holds the lock." : ".");
        note_add_finding(
            writer, holders ? "holders" : "waiters", NOTE_SUMMARY, holders ? "Holders" : "Waiters",
            (struct finding){result_began(writer->result, nodes.items[0]), nodes.items[0]}, EVIDENCE_SOURCE);
    }
    vec_free(&nodes);
}

static void note_waiting(struct note_writer *writer)
{
    note_beginners(writer);
    if (writer->summary->meaning != MEANS_MUTEX)
        note_causes(writer, "waits",
                    writer->summary->meaning == MEANS_GOROUTINES ? "Parked on" : "Waits for");
}

/* Where a mutex and a block profile are open together, the summary has both. */
static void note_other_kind(const struct note_writer *writer, const struct task *task)
{
    const struct summary *summary = writer->summary;
    struct query query = summary->query;
    query.metric =
        summary->meaning == MEANS_MUTEX ? BLOCK_METRIC_PREFIX "delay" : MUTEX_METRIC_PREFIX "delay";
    struct error ignored;
    struct result *other = result_compute(result_catalog(writer->result), &query, task, &ignored);
    if (!other)
        return;
    struct note_writer about_other = {writer->notes, other, result_summary(other)};
    const size_t first = notes_count(writer->notes, NOTE_SUMMARY);
    note_waiting(&about_other);
    for (size_t i = first; i < notes_count(writer->notes, NOTE_SUMMARY); i++) {
        writer->notes->list.items[i].has_value = false;
        writer->notes->list.items[i].evidence.metric = query.metric;
    }
    buffer_free(&about_other.text);
    result_release(other);
}

/* A change is a share of the total before, as in every pane. */
static void add_cost_or_change(struct note_writer *writer, int64_t value)
{
    const struct result *result = writer->result;
    if (writer->summary->comparing)
        buffer_format(&writer->text, "changed by %s (%s)",
                      numeral_signed(result_in_words(result, value), value).text,
                      numeral_signed(percent_for_people(result_share(result, value)), value).text);
    else
        buffer_add(&writer->text, note_part(writer, value).text);
}

static void note_own_line(struct note_writer *writer, const struct listing *listing)
{
    const struct listed_line *best = findings_heaviest_line(listing);
    if (!best)
        return;
    const struct routine *routine = listing->blocks.items[best->block].routine;
    buffer_add(&writer->text, name_without_path(routine->short_name));
    if (best->number > 0 && routine_names_file(routine))
        buffer_format(&writer->text, ", %s:%" PRId32, path_base(routine->file), best->number);
    buffer_add(&writer->text, ": ");
    add_cost_or_change(writer, best->figures.flat);
    for (size_t i = 0; i < best->call_count && !meaning_is_waiting(writer->summary->meaning); i++) {
        const struct listed_call *call = &listing->calls.items[best->first_call + i];
        if (findings_is_main_cause(best, call))
            buffer_format(&writer->text, ", mostly for %.*s", (int)strlen(call->callee->name) - 2,
                          call->callee->name + 1);
    }
    if (fabs(result_share(writer->result, best->figures.flat)) >= worth_starting)
        buffer_add(&writer->text, ". Start there.");
    else
        buffer_format(&writer->text, ". No line of yours %s more, so look at whole functions, by cum.",
                      writer->summary->comparing ? "changed" : "costs");
    struct note *note = note_add_finding(writer, "own-line", NOTE_SUMMARY, "Your code",
                                         (struct finding){best->figures.flat, NONE}, EVIDENCE_NONE);
    const struct place place = {routine->name, routine->file, routine->package, routine->binary,
                                best->number};
    note->evidence = (struct evidence){EVIDENCE_SOURCE, note_keep_place(writer, place), true};
}

static void note_hot_path(struct note_writer *writer, struct result *result, const struct task *task)
{
    struct hot_path path = hot_path_find(result, task);
    const size_t count = path.nodes.count;
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || count - i < PATH_NAMES)
            buffer_join(&writer->text, " → ", note_name(writer, path.nodes.items[i]));
        else if (i == 1)
            buffer_add(&writer->text, " → …");
    }
    if (count) {
        buffer_format(&writer->text, ": %s.", note_part(writer, path.value).text);
        const struct finding end = {path.value, vec_last(&path.nodes)};
        struct note *note =
            note_add_finding(writer, "hot-path", NOTE_SUMMARY, "Hot path", end, EVIDENCE_CALLERS);
        note->evidence.needs_mine = result_node(result, end.node)->synthetic;
    }
    vec_free(&path.nodes);
}

static void note_stale_source(struct note_writer *writer, const struct listing *listing,
                              struct source_finder *finder, const struct task *task)
{
    bool found = false;
    for (size_t i = 0; i < listing->blocks.count && i < SOURCES_CHECKED && !found && !task_cancelled(task);
         i++) {
        const struct routine *routine = listing->blocks.items[i].routine;
        struct block_source source = block_source_open(finder, listing, &listing->blocks.items[i]);
        found = source.stale;
        if (found) {
            buffer_format(&writer->text,
                          "%s: %s Check out the revision that was built, or give it with --source_path.",
                          source.lookup.file->path, source.warning.bytes);
            const struct place place = {routine->name, routine->file, routine->package, routine->binary};
            note_add(writer, "stale-source", NOTE_WARNING, "Source has changed")->evidence =
                (struct evidence){EVIDENCE_SOURCE, note_keep_place(writer, place)};
        }
        block_source_free(&source);
    }
}

void overview_write(struct note_writer *writer, const struct findings *findings, struct source_finder *finder,
                    const struct task *task)
{
    const struct summary *summary = writer->summary;
    if (!summary->after)
        return;
    note_measure(writer);
    note_precision(writer);
    const bool of_waits = meaning_is_waiting(summary->meaning), is_plain = !summary->comparing;
    if (of_waits && is_plain) {
        note_waiting(writer);
        note_other_kind(writer, task);
    }

    struct query query = summary->query;
    query.mine = *summary->own_code;
    query.granularity = BY_FUNCTION;
    struct error ignored;
    struct result *own = result_compute(result_catalog(writer->result), &query, task, &ignored);
    if (!own)
        return;
    struct note_writer about_own = {writer->notes, own, result_summary(own)};
    struct listing listing = listing_build_highlights(own, task);
    note_own_line(&about_own, &listing);
    if (is_plain)
        note_hot_path(&about_own, own, task);
    if (is_plain && !of_waits && result_share(writer->result, findings->runtime.value) >= 0.001) {
        buffer_format(&writer->text, "%s is the flat of the runtime.",
                      note_part(writer, findings->runtime.value).text);
        note_add_finding(writer, "runtime", NOTE_SUMMARY, "Runtime", findings->runtime, EVIDENCE_TOP);
    }
    if (is_plain && !of_waits && result_causes(own, result_all_node(own)).count > 1)
        note_causes(&about_own, "causes", "By cause");
    note_stale_source(&about_own, &listing, finder, task);
    listing_free(&listing);
    buffer_free(&about_own.text);
    result_release(own);
}
