/* What a function's cost was for, in plain words. */
#include "explain.h"
#include "ptui/analysis/engine/causes.h"
#include "widgets.h"

enum { CAUSES_NAMED = 4, WAITS_NAMED = 3 };

static void explain_charges(struct buffer *out, const struct result *result, uint32_t node,
                            const char *subject)
{
    const struct figures figures = result_figures(result, node);
    const struct cause_run causes = result_causes(result, node);
    buffer_format(out, "%s is charged %s (flat): ", subject, result_in_words(result, figures.flat).text);
    for (size_t i = 0; i < causes.count && i < CAUSES_NAMED; i++)
        buffer_format(out, "%s%s %s", i ? ", " : "", causes.rows[i].category->noun,
                      shown_amount(result, causes.rows[i].figures.flat).text);
    if (causes.count > CAUSES_NAMED)
        buffer_format(out, " and %zu more", causes.count - CAUSES_NAMED);
    buffer_add(out, ".");
}

static void explain_holder(struct buffer *out, const struct result *result, uint32_t node,
                           const char *subject)
{
    const int64_t cum = result_figures(result, node).cum, began = result_began(result, node);
    const char *name = result_place(result, node).name;
    const size_t deferring = name ? name_deferring_length(name) : 0;
    buffer_format(out, "Others waited %s for ", result_in_words(result, cum).text);
    if (deferring) {
        struct buffer holder = {0};
        buffer_add_bytes(&holder, name, deferring);
        buffer_add(out, "a lock that ");
        add_short_name(out, holder.bytes);
        buffer_add(out, " released. This row is its deferred unlock.");
        buffer_free(&holder);
    } else if (began == cum) {
        buffer_format(out, "a lock that %s released. Shorten what it does while it holds the lock.", subject);
    } else if (result_is_plumbing(result, node)) {
        buffer_format(out, "locks released through %s. M lists those who held them.", subject);
    } else if (began) {
        buffer_format(out, "locks released under %s, %s of it by that function itself.", subject,
                      shown_amount(result, began).text);
    } else {
        buffer_format(out, "locks released in what %s calls.", subject);
    }
}

static void add_waits(struct buffer *out, const struct result *result, struct cause_run causes)
{
    const bool of_goroutines = result_summary(result)->meaning == MEANS_GOROUTINES;
    const size_t named = causes.count < WAITS_NAMED ? causes.count : WAITS_NAMED;
    for (size_t i = 0; i < named; i++) {
        const struct cause_row *row = &causes.rows[i];
        buffer_add(out, !i ? "" : i + 1 == causes.count ? " and " : ", ");
        if (of_goroutines)
            buffer_format(out, "%s %s", shown_amount(result, row->figures.cum).text,
                          row->category->phrase ? "waiting " : "");
        else
            buffer_format(out, "%s ", result_in_words(result, row->figures.cum).text);
        buffer_add(out, row->category->phrase ? row->category->phrase : row->category->noun);
    }
    buffer_add(out, causes.count > named ? " and more" : "");
}

static void explain_waiter(struct buffer *out, const struct result *result, uint32_t node,
                           const char *subject)
{
    const bool of_goroutines = result_summary(result)->meaning == MEANS_GOROUTINES;
    const int64_t cum = result_figures(result, node).cum, began = result_began(result, node);
    const bool is_plumbing = !began && result_is_plumbing(result, node);
    if (of_goroutines)
        buffer_format(out, "%s in %s%s: ", result_in_words(result, cum).text, began == cum ? "" : "or below ",
                      subject);
    else
        buffer_format(out, is_plumbing ? "Callers of %s waited " : "%s waited ", subject);
    add_waits(out, result, result_causes(result, node));
    buffer_add(out, is_plumbing                     ? ". M shows who."
                    : of_goroutines || began == cum ? "."
                    : began                         ? ", partly in what it calls."
                                                    : ", all in what it calls.");
}

bool explain_causes(struct buffer *out, const struct result *result, uint32_t node, const char *subject)
{
    const struct summary *summary = result_summary(result);
    const struct cause_run causes = result_causes(result, node);
    if (!causes.count || summary->comparing || summary->query.mean || summary->meaning == MEANS_CONTENTION)
        return false;
    if (summary->meaning == MEANS_MUTEX)
        explain_holder(out, result, node, subject);
    else if (meaning_is_waiting(summary->meaning))
        explain_waiter(out, result, node, subject);
    else if (causes.count > 1 || causes.rows[0].category->routine != NONE)
        explain_charges(out, result, node, subject);
    else
        return false;
    return true;
}
