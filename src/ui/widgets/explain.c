#include "explain.h"

#include "ptui/analysis/engine/interval.h"
#include "ptui/analysis/engine/twins.h"
#include "ptui/analysis/views/findings.h"
#include "ptui/base/text.h"
#include "ptui/runtimes/glossary.h"
#include "widgets.h"

struct wording {
    const char *verb;  /* between the subject and an amount */
    const char *own;   /* after a flat amount */
    const char *below; /* after the rest of cum */
    const char *noun;  /* what is measured */
};

static struct wording wording_of(const struct summary *summary)
{
    static const struct wording wordings[] = {
        [MEANS_CPU] = {"spent", "in its own code", "in what it calls", "time spent"},
        [MEANS_WALL] = {"spent", "running or waiting in its own code", "in what it calls",
                        "time, running or waiting,"},
        [MEANS_IN_USE] = {"allocated", "still in use itself", "through what it calls",
                          "memory still in use that was allocated"},
        [MEANS_ALLOCATED] = {"allocated", "itself", "through what it calls",
                             "memory allocated, freed or not,"},
        [MEANS_MUTEX] = {"kept others waiting", "itself", "through what it calls",
                         "others' waiting for a lock released"},
        [MEANS_OFF_CPU] = {"waited", "itself", "in what it calls", "waiting"},
        [MEANS_BLOCK] = {"waited", "itself", "in what it calls", "waiting"},
        [MEANS_CONTENTION] = {"accounts for", "of waiting itself", "through what it calls", "waiting"},
        [MEANS_GOROUTINES] = {"has", "stopped in its own code", "in what it calls", "goroutines stopped"},
        [MEANS_OTHER] = {"accounts for", "itself", "through what it calls", "amount counted"},
    };
    struct wording wording = wordings[summary->meaning];
    if (summary->unit.family == UNIT_COUNT &&
        (summary->meaning == MEANS_CPU || summary->meaning == MEANS_WALL))
        wording = (struct wording){"has", "in its own code", "in what it calls", "samples taken"};
    if (summary->unit.family == UNIT_COUNT && metric_is_event(summary->subject, summary->metric))
        wording = (struct wording){"has", "in its own code", "in what it calls",
                                   metric_event_noun(summary->subject, summary->metric)};
    if (summary->query.mine && (summary->meaning == MEANS_CPU || summary->meaning == MEANS_WALL))
        wording =
            (struct wording){wording.verb, "itself or in libraries", "in your other code", wording.noun};
    return wording;
}

static void explain_interval(struct buffer *out, const struct result *result, const struct figures *figures,
                             bool by_flat)
{
    const struct interval interval = figures_interval(result, figures, by_flat);
    const bool is_significant = by_flat ? figures->flat_significant : figures->cum_significant;
    buffer_format(out, ": %s, %s to %s.", is_significant ? "significant" : "may be chance (~)",
                  shown_figure(result, interval.low).text, shown_figure(result, interval.high).text);
    if (interval.more_runs)
        buffer_format(out, " %u more run%s a side should settle it.", interval.more_runs,
                      text_plural(interval.more_runs));
}

static void explain_change(struct buffer *out, const struct result *result, const char *subject,
                           const struct figures *figures)
{
    const bool knows_spread = result_summary(result)->knows_spread;
    const bool by_flat = knows_spread ? figures_changed_by_flat(figures)
                                      : magnitude(figures->flat) > magnitude(figures_below(figures));
    const int64_t change = by_flat ? figures->flat : figures->cum;
    const struct numeral before = shown_amount(result, by_flat ? figures->before.flat : figures->before.cum);
    const struct numeral after = shown_amount(result, by_flat ? figures->after.flat : figures->after.cum);
    const char *measure = by_flat ? "in its own code (flat)" : "with what it calls (cum)";
    if (!change)
        buffer_format(out, "%s is unchanged at %s %s.", subject, after.text, measure);
    else
        buffer_format(out, "%s %s from %s to %s %s", subject, change > 0 ? "rose" : "fell", before.text,
                      after.text, measure);
    if (change && !result_summary(result)->judges_noise)
        buffer_add(out, ".");
    else if (change && knows_spread)
        explain_interval(out, result, figures, by_flat);
    else if (change)
        buffer_add(out, (by_flat ? figures->flat_significant : figures->cum_significant)
                            ? ": significant, more than sampling explains."
                            : ": within sampling noise (~), so it may be chance.");
}

void explain_figures(struct buffer *out, const struct result *result, const char *subject,
                     const struct figures *figures)
{
    const struct summary *summary = result_summary(result);
    if (figures->lines_moved) {
        buffer_format(out,
                      "%s has %s now (cum). Lines have moved, so its change is unknown: see --base_source.",
                      subject, shown_amount(result, figures->after.cum).text);
        return;
    }
    if (summary->comparing) {
        explain_change(out, result, subject, figures);
        return;
    }
    if (summary->query.mean) {
        buffer_format(
            out,
            "%s has a mean of %s in its own code (flat) and %s with what it calls (cum), for each of its %s.",
            subject, shown_amount(result, figures->flat).text, shown_amount(result, figures->cum).text,
            profile_metric_type(summary->subject, 0));
        return;
    }
    const struct wording words = wording_of(result_summary(result));
    buffer_format(out, "%s %s %s", subject, words.verb,
                  result_in_words(result, figures->flat ? figures->flat : figures->cum).text);
    if (!figures_below(figures))
        buffer_format(out, " %s (flat), and nothing more %s.", words.own, words.below);
    else if (!figures->flat)
        buffer_format(out, " (cum), all of it %s: its flat is 0.", words.below);
    else
        buffer_format(out, " %s (flat) and %s %s: %s in all (cum).", words.own,
                      shown_figure(result, figures_below(figures)).text, words.below,
                      shown_figure(result, figures->cum).text);
    if (summary->knows_spread && figures->cum_margin.spread > 0)
        buffer_format(out, " Runs vary by ±%s.", percent_for_people(figures_spread(figures, false)).text);
}

void explain_samples(struct buffer *out, const struct result *result, const struct figures *figures)
{
    const struct summary *summary = result_summary(result);
    const int64_t samples = figures->samples.cum;
    if (!summary->counts_samples || summary->comparing || samples <= 0)
        return;
    if (samples == 1)
        buffer_add(out, " That is a single sample.");
    else
        buffer_format(out, " That is %s ± %.0f samples.", unit_grouped(samples).text, samples_error(samples));
}

static void explain_own_node(struct buffer *out, const struct result *result, uint32_t index)
{
    static const char *const meanings[][2] = {
        {"[hidden]", "is in stacks whose every frame is hidden by a filter."},
        {"[no stack]", "was recorded without a stack, so nothing says which code caused it."},
        {"[background GC]", "is garbage collection on the runtime's own threads. Allocating less shrinks it: "
                            "look for \"allocation\" in your rows."},
        {"[scheduler]",
         "went on finding and waking threads. Fewer hand-overs through channels and locks shrink it."},
        {"[system calls]", "is in system calls whose stacks have none of your code."},
        {"[runtime]", "is work of the runtime whose stacks have none of your code."},
    };
    const char *label = result_node(result, index)->label;
    const char *meaning = "is in stacks that start in this library and have none of your code.";
    for (size_t i = 0; i < COUNT_OF(meanings); i++)
        if (text_equal(label, meanings[i][0]))
            meaning = meanings[i][1];
    if (index == result_truncated_node(result))
        meaning = result_summary(result)->query.reattach
                      ? "is in stacks that were cut. Frames are missing here; any callers above are inferred "
                        "from whole stacks."
                      : "is in stacks that were cut, and lost their outer callers. Press T to put them back.";
    const int64_t cum = result_figures(result, index).cum;
    buffer_format(out, "%s %s",
                  result_summary(result)->comparing ? shown_figure(result, cum).text
                                                    : result_in_words(result, cum).text,
                  meaning);
}

/* The row's own change says little, as most of it only passed to or from its twin. */
static void explain_twins(struct buffer *out, const struct result *result, const struct twins *twins)
{
    struct buffer before = {0}, after = {0};
    add_short_label(&before, result, twins->before);
    add_short_label(&after, result, twins->after);
    twins_describe(out, twins, buffer_text(&before), buffer_text(&after));
    buffer_add(out, ". ");
    explain_figures(out, result, "As one, it", &twins->net);
    buffer_free(&after);
    buffer_free(&before);
}

void explain_node(struct buffer *out, const struct result *result, uint32_t index)
{
    const struct node *node = result_node(result, index);
    const struct node_marks marks = result_marks(result, index);
    if (node->synthetic) {
        explain_own_node(out, result, index);
        return;
    }
    if (result_twins_of(result, index)) {
        explain_twins(out, result, result_twins_of(result, index));
        return;
    }
    const struct figures figures = result_figures(result, index);
    struct buffer subject = {0};
    add_short_label(&subject, result, index);
    const char *name = result_place(result, index).name;
    const char *gloss = name && !result_summary(result)->comparing ? glossary_explain(name) : NULL;
    const bool has_causes = explain_causes(out, result, index, buffer_text(&subject));
    if (!has_causes && !gloss)
        explain_figures(out, result, buffer_text(&subject), &figures);
    buffer_free(&subject);
    if (gloss && !has_causes)
        buffer_add(out, gloss);
    else if (marks.cum_low)
        buffer_add(out, " ≥ Cut stacks may have lost it.");
    else if (result_routine(result, node->routine)->from_label)
        buffer_format(out, " This is no function, but a value of the label %s.",
                      result_routine(result, node->routine)->file);
    else if (name && result_routine(result, node->routine)->is_delimited)
        buffer_add(out, " One function of a stripped binary, known by where it starts.");
    else if (name && result_routine(result, node->routine)->unnamed)
        buffer_add(out, " The profile has no names for this code.");
    else if (text_equal(node->label, UNKNOWN_BINARY))
        buffer_add(out, " The profile does not say which binary this code is in.");
    else if (marks.recursive)
        buffer_add(out, " ↻ Recursive: cum counts a sample once.");
    else if (marks.inlined)
        buffer_add(out, marks.called_plainly ? " Inlined into some callers." : " Inlined into its callers.");
}

void explain_terms(struct buffer *flat, struct buffer *cum, const struct result *result)
{
    const struct wording words = wording_of(result_summary(result));
    buffer_format(flat,
                  "The %s in a function's own code. A high flat means that the function itself is the cost.",
                  words.noun);
    buffer_add(
        cum,
        "Flat plus everything that the function calls. A high cum with a low flat means that the cost lies "
        "further down. Each sample counts once, however deep it recurses.");
}

void explain_emptiness(struct buffer *out, const struct result *result)
{
    const struct summary *summary = result_summary(result);
    const struct profile *profile = summary->subject;
    if (profile->metrics.items[summary->metric].total && summary->share_left == 0)
        buffer_add(out, "The filters leave nothing. Press u to undo the last, or U to clear them all.");
    else if (profile->metrics.items[summary->metric].total)
        buffer_add(out, "No row is left: the samples cancel out, or an option such as drop_negative or "
                        "nodefraction drops them all.");
    else {
        buffer_add(out, "This file ");
        metric_explain_emptiness(out, profile, summary->metric);
    }
}
