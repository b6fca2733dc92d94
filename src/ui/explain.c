#include "explain.h"

#include "ptui/base/text.h"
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
        [MEANS_BLOCK] = {"waited", "itself", "in what it calls", "waiting"},
        [MEANS_CONTENTION] = {"accounts for", "of waiting itself", "through what it calls", "waiting"},
        [MEANS_GOROUTINES] = {"has", "stopped in its own code", "in what it calls", "goroutines stopped"},
        [MEANS_OTHER] = {"accounts for", "itself", "through what it calls", "what was counted"},
    };
    struct wording wording = wordings[summary->meaning];
    if (summary->unit.family == UNIT_COUNT &&
        (summary->meaning == MEANS_CPU || summary->meaning == MEANS_WALL))
        wording = (struct wording){"has", "in its own code", "in what it calls", "samples taken"};
    return wording;
}

/* A bare count needs its noun. */
static void add_amount(struct buffer *out, const struct analysis *analysis, int64_t value)
{
    static const char *const nouns[] = {
        [MEANS_CPU] = "sample",       [MEANS_WALL] = "sample",          [MEANS_IN_USE] = "object",
        [MEANS_ALLOCATED] = "object", [MEANS_MUTEX] = "time",           [MEANS_BLOCK] = "time",
        [MEANS_CONTENTION] = "case",  [MEANS_GOROUTINES] = "goroutine", [MEANS_OTHER] = NULL};
    const struct summary *summary = analysis_summary(analysis);
    buffer_add(out, shown_figure(analysis, value).text);
    if (summary->unit.family == UNIT_COUNT && nouns[summary->meaning])
        buffer_format(out, " %s%s", nouns[summary->meaning], text_plural(magnitude(value)));
}

void explain_figures(struct buffer *out, const struct analysis *analysis, const char *subject,
                     const struct figures *figures)
{
    const struct wording words = wording_of(analysis_summary(analysis));
    buffer_format(out, "%s %s ", subject, words.verb);
    add_amount(out, analysis, figures->flat ? figures->flat : figures->cum);
    if (!figures_below(figures))
        buffer_format(out, " %s (flat), and nothing more %s.", words.own, words.below);
    else if (!figures->flat)
        buffer_format(out, " (cum), all of it %s: its flat is 0.", words.below);
    else
        buffer_format(out, " %s (flat) and %s %s: %s in all (cum).", words.own,
                      shown_figure(analysis, figures_below(figures)).text, words.below,
                      shown_figure(analysis, figures->cum).text);
}

static void explain_own_node(struct buffer *out, const struct analysis *analysis, uint32_t index)
{
    const struct figures figures = analysis_figures(analysis, index);
    buffer_format(out, "%s was recorded without a stack, so nothing says which code caused it.",
                  shown_figure(analysis, figures.cum).text);
}

void explain_node(struct buffer *out, const struct analysis *analysis, uint32_t index)
{
    const struct node *node = analysis_node(analysis, index);
    if (node->synthetic) {
        explain_own_node(out, analysis, index);
        return;
    }
    const struct figures figures = analysis_figures(analysis, index);
    struct buffer subject = {0};
    add_short_label(&subject, analysis, index);
    explain_figures(out, analysis, buffer_text(&subject), &figures);
    buffer_free(&subject);
    if (analysis_routine(analysis, node->routine)->unnamed &&
        granularity_has_names(analysis_summary(analysis)->query.granularity))
        buffer_add(out, " The profile has no names for this code.");
    else if (node->recursive)
        buffer_add(out, " ↻ Recursive: cum counts a sample once.");
    else if (node->inlined)
        buffer_add(out, node->called_plainly ? " Inlined into some callers." : " Inlined into its callers.");
}

void explain_terms(struct buffer *flat, struct buffer *cum, const struct analysis *analysis)
{
    const struct wording words = wording_of(analysis_summary(analysis));
    buffer_format(flat,
                  "The %s in a function's own code. A high flat means that the function itself is the cost.",
                  words.noun);
    buffer_add(
        cum,
        "Flat plus everything that the function calls. A high cum with a low flat means that the cost lies "
        "further down. Each sample counts once, however deep it recurses.");
}

void explain_emptiness(struct buffer *out, const struct analysis *analysis)
{
    const struct summary *summary = analysis_summary(analysis);
    const struct profile *profile = summary->subject;
    if (profile->metrics.items[summary->metric].total)
        buffer_add(out, "No row has a value: the profile's positive and negative samples cancel out.");
    else if (metric_first_with_values(profile) == NONE)
        buffer_add(
            out,
            "This is a valid profile, but it has no samples. Record it again while the program is busy.");
    else
        buffer_format(out, "This profile has no samples for %s. Press m for the next metric.",
                      profile_metric_type(profile, summary->metric));
}
