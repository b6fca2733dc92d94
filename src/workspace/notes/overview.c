/* The summary at the head of the notes. */
#include <inttypes.h>

#include "ptui/analysis/engine/causes.h"
#include "ptui/base/path.h"
#include "ptui/runtimes/advice.h"
#include "ptui/runtimes/names.h"
#include "ptui/workspace/annotate/block_source.h"
#include "topics.h"

enum { PATH_NAMES = 6, CAUSES_NAMED = 6, FUNCTIONS_NAMED = 3, SOURCES_CHECKED = 20 };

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
        note_add_finding(writer, holders ? "holders" : "waiters", NOTE_SUMMARY,
                         holders                                        ? "Holders"
                         : writer->summary->meaning == MEANS_CONTENTION ? "Contended"
                                                                        : "Waiters",
                         (struct finding){result_began(writer->result, nodes.items[0]), nodes.items[0]},
                         EVIDENCE_SOURCE);
    }
    vec_free(&nodes);
}

static void note_waiting(struct note_writer *writer)
{
    note_beginners(writer);
    if (writer->summary->meaning != MEANS_MUTEX && writer->summary->meaning != MEANS_CONTENTION)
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

static void add_verdict(struct note_writer *writer, const struct start *start)
{
    static const char *const verdicts[] = {
        [START_COSTLIEST] = "Start there.",
        [START_CHANGED] = "Start there.",
        [START_UNTRACED] =
            ("But most of the profile cannot be traced to a caller, so other code of yours may "
             "cost more. Record it again first, as the warning says."),
        [START_MISNAMED] = "But names are missing or wrong for much of the profile. Mend that first.",
        [START_ONE_SAMPLE] = "But one sample outweighs the rest, so this may be an accident.",
        [START_UNEQUAL_WORK] = "But the two may have done different amounts of work.",
        [START_NOISE] = "Nothing of yours changed more, and that may be chance.",
        [START_FEW_SAMPLES] = "That is too few samples to single it out."};
    struct buffer *text = &writer->text;
    if (start->reason == START_SPREAD)
        buffer_format(text, "No function of yours %s more, so look at their callers, by cum.",
                      writer->summary->comparing ? "changed" : "costs");
    else if (start->reason == START_IDLE)
        buffer_format(text,
                      "But %s is waiting, and what idles ranks as high as what is held up. Focus (f) on the "
                      "function that is slow to answer, and see what it waits for.",
                      note_part(writer, start->rest.value).text);
    else if (start->reason == START_ELSEWHERE)
        buffer_format(
            text,
            "No function of yours costs more, but %s is in stacks with none of your code, led by %s. "
            "Press M (--mine) to see that part; --mine=REGEX says which code is yours.",
            note_part(writer, start->rest.value).text, result_node(writer->result, start->rest.node)->label);
    else if (start->reason == START_CHANGED_ELSEWHERE)
        buffer_add(text, writer->notes->verdict.finding);
    else
        buffer_add(text, verdicts[start->reason]);
}

static void note_start(struct note_writer *writer, const struct start *start)
{
    const struct verdict *verdict = &writer->notes->verdict;
    if (start->node == NONE) {
        buffer_format(&writer->text, "%s%s%s", verdict->finding, *verdict->advice ? " " : "",
                      verdict->advice);
        note_add(writer, "no-start", NOTE_SUMMARY, "Your code");
        return;
    }
    const bool is_one_line = start->line_value == start->value;
    const bool comparing = writer->summary->comparing;
    buffer_add(
        &writer->text,
        name_without_path(
            result_routine(writer->result, result_node(writer->result, start->node)->routine)->short_name));
    if (start->names_line && is_one_line)
        buffer_format(&writer->text, ", %s:%" PRId32, path_base(start->place.file), start->place.line);
    buffer_format(&writer->text, ": %s%s", comparing ? "changed by " : "",
                  (comparing ? note_change : note_part)(writer, start->value).text);
    note_add_cause(writer, start);
    if (start->names_line && !is_one_line)
        buffer_format(&writer->text, "; %s at %s:%" PRId32,
                      (comparing ? note_change : note_part)(writer, start->line_value).text,
                      path_base(start->place.file), start->place.line);
    buffer_add(&writer->text, ". ");
    add_verdict(writer, start);
    struct note *note = note_add_finding(writer, "own-line", NOTE_SUMMARY, "Your code",
                                         (struct finding){start->value, NONE}, EVIDENCE_NONE);
    note->evidence = (struct evidence){EVIDENCE_SOURCE, note_keep_place(writer, start->place), true};
}

static void note_hot_path(struct note_writer *writer, struct result *result, const struct task *task)
{
    struct hot_path path = hot_path_find(result, task);
    /* One row without a name is no path, and says nothing. */
    const bool is_blank = path.nodes.count == 1 && result_node(result, path.nodes.items[0])->unnamed;
    const size_t count = is_blank ? 0 : path.nodes.count;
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
        /* What only the base ran may rightly be gone from the source. */
        if (!listing->blocks.items[i].figures.after.cum)
            continue;
        struct block_source source = block_source_open(finder, listing, &listing->blocks.items[i]);
        found = source.stale;
        if (found) {
            buffer_format(&writer->text,
                          "%s: %s Check out the revision that was built, or give it with --source_path.",
                          source.lookup.file->path, source.warning.bytes);
            const struct place place = {routine->name, routine->file, routine->package, routine->home};
            note_add(writer, "stale-source", NOTE_WARNING, "Source has changed")->evidence =
                (struct evidence){EVIDENCE_SOURCE, note_keep_place(writer, place)};
        }
        block_source_free(&source);
    }
}

void overview_write(struct note_writer *writer, const struct findings *findings, struct result *own,
                    const struct start *start, struct source_finder *finder, const struct task *task)
{
    const struct summary *summary = writer->summary;
    if (!summary->after)
        return;
    measure_write(writer, findings, task);
    const bool of_waits = note_is_of_waits(writer), is_plain = !summary->comparing;
    if (meaning_is_waiting(summary->meaning) && is_plain) {
        note_waiting(writer);
        note_other_kind(writer, task);
    }

    struct note_writer about_own = {writer->notes, own, result_summary(own)};
    note_start(&about_own, start);
    const bool shows_callers = !findings_mostly_untraced(writer->result, findings);
    if (is_plain && shows_callers)
        note_hot_path(&about_own, own, task);
    if (is_plain && !of_waits && result_share(writer->result, findings->runtime.value) >= 0.001) {
        buffer_format(&writer->text, "%s is the flat of %s.", note_part(writer, findings->runtime.value).text,
                      advice_runtime_name(writer->summary->subject));
        note_add_finding(writer, "runtime", NOTE_SUMMARY, "Runtime", findings->runtime, EVIDENCE_TOP);
    }
    if (is_plain && shows_callers && !of_waits && !summary->has_negatives &&
        result_causes(own, result_all_node(own)).count > 1)
        note_causes(&about_own, "causes", "By cause");
    struct listing listing = listing_build_highlights(own, task);
    note_stale_source(&about_own, &listing, finder, task);
    listing_free(&listing);
    buffer_free(&about_own.text);
}
