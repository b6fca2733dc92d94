#include "ptui/workspace/gate.h"

#include <math.h>

#include "ptui/analysis/engine/interval.h"
#include "ptui/analysis/views/findings.h"
#include "ptui/analysis/views/growth.h"
#include "ptui/base/text.h"

struct judge {
    struct gate *gate;
    const struct result *result;
    const struct summary *summary;
    double limit;
    struct figures total;
    struct interval interval;
    struct buffer filters, text;
};

bool gate_parse_limit(const char *text, double *limit, struct error *error)
{
    const size_t length = strspn(text, "0123456789.");
    char *end = NULL;
    const double percent = strtod(text, &end);
    if (!length || end != text + length || (*end && !text_equal(end, "%")) || !isfinite(percent))
        return error_usage(error, "fail_above needs a percentage, such as 10%%, not \"%s\"", text);
    /* Some would mean 10% by 0.1, and others a tenth of 1%. */
    if (!*end && percent > 0 && percent <= 1)
        return error_usage(error, "fail_above=%s could be %g%% or %g%%: write the %% sign", text, percent,
                           percent * 100);
    *limit = percent / 100;
    return true;
}

static void end_sentence(struct judge *judge)
{
    if (judge->text.length)
        vec_push(&judge->gate->sentences, arena_text(&judge->gate->texts, judge->text.bytes));
    buffer_cut(&judge->text, 0);
}

static struct numeral change_of(const struct result *result, int64_t change)
{
    return numeral_signed(result_for_scripts(result, change), change);
}

static struct numeral relative(const struct judge *judge, int64_t change)
{
    return numeral_signed(percent_for_people(fmax(-1, share_of(change, judge->total.before.cum))), change);
}

/* Writes why the sides cannot be held against each other, if that is so. */
static bool explain_obstacle(struct judge *judge)
{
    const struct summary *summary = judge->summary;
    const struct figures *total = &judge->total;
    struct buffer *text = &judge->text;
    if (!summary->before || !summary->after)
        buffer_format(text, "%s has no %s at all. Did the program run, and for long enough?",
                      (summary->before || !summary->base ? summary->subject : summary->base)->name,
                      profile_metric_type(summary->subject, summary->metric));
    else if (summary->share_left == 0)
        buffer_format(text, "The filters (%s) leave nothing on either side. Was the code renamed?",
                      buffer_text(&judge->filters));
    else if (!total->after.cum && judge->filters.length)
        buffer_format(text,
                      "The filters (%s) leave %s of the base, but nothing now. If the code was renamed or "
                      "inlined, they no longer guard it.",
                      judge->filters.bytes, result_for_scripts(judge->result, total->before.cum).text);
    else if (summary->query.normalize && summary->share_left >= 1)
        buffer_add(text, "--normalize makes the totals equal, so they cannot grow. Leave it out, or guard "
                         "one part's share with --focus.");
    else if (summary->work_differs && !summary->query.normalize && !summary->query.mean)
        buffer_add(text, "These are benchmarks, which repeat until their time is up, so slower code takes no "
                         "longer in all. Give the output of go test -bench as --ops and --base_ops.");
    return text->length > 0;
}

static void state_change(struct judge *judge, bool is_over)
{
    const struct figures *total = &judge->total;
    struct buffer *text = &judge->text;
    buffer_format(text, "%s %s", judge->summary->query.mean ? "Mean" : "Total",
                  profile_metric_type(judge->summary->subject, judge->summary->metric));
    if (judge->filters.length)
        buffer_format(text, " under %s", judge->filters.bytes);
    buffer_format(text, " went from %s to %s (%s), %s the limit of %g%%.",
                  result_for_scripts(judge->result, total->before.cum).text,
                  result_for_scripts(judge->result, total->after.cum).text,
                  total->before.cum ? relative(judge, total->cum).text : "new", is_over ? "over" : "within",
                  judge->limit * 100);
    end_sentence(judge);
}

static void state_certainty(struct judge *judge)
{
    const struct summary *summary = judge->summary;
    const struct interval *interval = &judge->interval;
    struct buffer *text = &judge->text;
    if (!interval->is_known) {
        buffer_format(text, "Noise cannot be judged, as %s, so the limit alone decides.%s",
                      summary->query.mean ? "these are means" : "these profiles do not count their samples",
                      summary->query.mean ? "" : " Several runs a side, with --runs, would measure it.");
        return;
    }
    buffer_add(text, judge->total.cum_significant ? "The change is significant" : "The change may be noise");
    if (judge->total.before.cum)
        buffer_format(text, ": %s to %s with 95%% confidence", relative(judge, interval->low).text,
                      relative(judge, interval->high).text);
    if (summary->knows_spread)
        buffer_format(text, ", by the spread of %u run%s before and %u after.", summary->base_runs,
                      text_plural(summary->base_runs), summary->runs);
    else
        buffer_add(
            text,
            ", by sampling noise alone. Runs differ by more than that: give several a side, with --runs.");
    if (judge->gate->outcome == GATE_DOUBTFUL && interval->more_runs)
        buffer_format(text, " About %u more run%s a side would settle it.", interval->more_runs,
                      text_plural(interval->more_runs));
    else if (judge->gate->outcome == GATE_DOUBTFUL)
        buffer_add(text, " Longer runs would settle it.");
    else if (judge->gate->outcome == GATE_PASSED &&
             share_of(interval->high, judge->total.before.cum) > judge->limit)
        buffer_add(text, " Growth past the limit is not ruled out.");
}

/* Names the functions that account for the growth; with `mine`, the user's, charged with the libraries that
 * they call. Says nothing if they are those in `named`, which they replace. */
static void state_growth(struct judge *judge, bool mine, struct buffer *named)
{
    struct query query = judge->summary->query;
    query.granularity = BY_FUNCTION;
    query.mine = mine;
    struct error error;
    struct result *result = result_compute(result_catalog(judge->result), &query, NULL, &error);
    if (!result)
        return;
    const struct growth growth = growth_find(result, judge->total.cum);
    struct buffer names = {0}, list = {0};
    bool is_telling = !mine;
    for (size_t i = 0; i < growth.count; i++) {
        const struct node *node = result_node(result, growth.nodes[i]);
        is_telling |= !node->synthetic;
        buffer_join(&names, "\n", node->label);
        buffer_join(&list, ", ", node->label);
        buffer_format(&list, " %s", change_of(result, result_figures(result, growth.nodes[i]).flat).text);
    }
    if (growth.count && is_telling && !text_equal(names.bytes, named->bytes)) {
        buffer_format(&judge->text, "Grew most, %s: %s.",
                      mine ? "with the libraries they call" : "in their own code", list.bytes);
        SWAP(struct buffer, names, *named);
    }
    end_sentence(judge);
    buffer_free(&list);
    buffer_free(&names);
    result_release(result);
}

static void judge_growth(struct judge *judge)
{
    const struct figures *total = &judge->total;
    const bool is_over =
        total->cum > 0 && (!total->before.cum || share_of(total->cum, total->before.cum) > judge->limit);
    judge->gate->outcome = !is_over                                              ? GATE_PASSED
                           : judge->interval.is_known && !total->cum_significant ? GATE_DOUBTFUL
                                                                                 : GATE_FAILED;
    state_change(judge, is_over);
    state_certainty(judge);
    end_sentence(judge);
    if (findings_durations_differ(judge->result))
        buffer_add(
            &judge->text,
            "The sides were recorded for different times, so this holds only if they did the same work.");
    end_sentence(judge);
    if (!is_over)
        return;
    struct buffer named = {0};
    state_growth(judge, true, &named);
    state_growth(judge, false, &named);
    buffer_free(&named);
}

bool gate_judge(struct gate *gate, const struct result *result, double limit, struct error *error)
{
    static const char *const titles[] = {[GATE_PASSED] = "Passed",
                                         [GATE_DOUBTFUL] = "Passed, in doubt",
                                         [GATE_FAILED] = "Failed",
                                         [GATE_UNJUDGED] = "Cannot be judged"};
    *gate = (struct gate){GATE_UNJUDGED, limit};
    struct judge judge = {gate, result, result_summary(result), limit, result_total_left(result)};
    if (!judge.summary->comparing)
        return error_usage(error, "fail_above needs something to compare with: give --diff_base");
    judge.interval = figures_interval(result, &judge.total, false);
    query_describe_filters(&judge.filters, &judge.summary->query, ", ");
    if (explain_obstacle(&judge))
        end_sentence(&judge);
    else
        judge_growth(&judge);
    gate->title = titles[gate->outcome];
    buffer_free(&judge.text);
    buffer_free(&judge.filters);
    return true;
}

void gate_free(struct gate *gate)
{
    vec_free(&gate->sentences);
    arena_free(&gate->texts);
}
