/* The table of the rows that matter. */
#include "ptui/analysis/engine/interval.h"
#include "ptui/analysis/views/proportions.h"
#include "ptui/base/text.h"
#include "sections.h"

enum { USUAL_ROWS = 10, MOST_DOUBTS = 3 };

struct numeral document_ratio(int64_t before, int64_t after)
{
    if (!before != !after)
        return before ? (struct numeral){"gone"} : (struct numeral){"new"};
    return numeral_signed(percent_for_people(before ? relative_change(before, after) : 0),
                          ORDER(after, before));
}

struct choice {
    index_vec nodes;
    size_t left_out; /* though they are wanted */
};

static bool is_chosen(const struct choice *choice, uint32_t node)
{
    for (size_t i = 0; i < choice->nodes.count; i++)
        if (choice->nodes.items[i] == node)
            return true;
    return false;
}

/* The user's own functions may have little flat, and must not be crowded out by what they call. */
static void add_suspects(const struct document *document, struct choice *choice)
{
    if (!granularity_has_names(document->summary->query.granularity))
        return;
    for (size_t i = 0; i < document->suspects.count; i++) {
        const uint32_t node = result_find(document->result, &document->suspects.items[i]);
        if (node == NONE || is_chosen(choice, node))
            continue;
        const struct figures figures = result_figures(document->result, node);
        if (!document_wants(document, &figures))
            continue;
        vec_push(&choice->nodes, node);
        choice->left_out -= choice->left_out > 0;
    }
}

static struct choice choose(const struct document *document, const struct top *top)
{
    const struct query *query = &document->summary->query;
    const size_t most = trim_of_query(query, (struct trim){.node_count = USUAL_ROWS}).node_count;
    const bool is_asked = !query->trim || query->node_count >= 0;
    const bool needs_flat =
        !is_asked && !document->summary->judges_noise && document->report->options.sort != TOP_CUM;
    struct choice choice = {0};
    for (size_t i = 0; i < top->rows.count; i++) {
        const struct figures figures = result_figures(document->result, top->rows.items[i].node);
        if (!document_wants(document, &figures))
            continue;
        if ((most && choice.nodes.count == most) || (needs_flat && !figures.flat))
            choice.left_out++;
        else
            vec_push(&choice.nodes, top->rows.items[i].node);
    }
    if (!is_asked)
        add_suspects(document, &choice);
    return choice;
}

static void add_name(struct grid *grid, const struct document *document, uint32_t node)
{
    struct buffer name = {0};
    markup_add_code(&name, result_node(document->result, node)->label);
    grid_add(grid, name.bytes);
    buffer_free(&name);
}

/* A unit's name is the profile's text. */
static void add_figure(struct grid *grid, const char *figure)
{
    struct buffer cell = {0};
    markup_add_prose(&cell, figure);
    grid_add(grid, buffer_text(&cell));
    buffer_free(&cell);
}

static void add_cost(struct grid *grid, const struct document *document, int64_t value, bool may_be_low)
{
    struct buffer amount = {0};
    buffer_format(&amount, "%s%s", may_be_low ? "≥ " : "", document_amount(document, value).text);
    add_figure(grid, amount.bytes);
    buffer_free(&amount);
    if (result_has_shares(document->result))
        grid_add(grid, percent_for_people(result_share(document->result, value)).text);
}

static void add_costs(struct grid *grid, const struct document *document, const index_vec *nodes)
{
    static const char *const headings[] = {"Flat", "Flat%", "Cum", "Cum%", "Name"};
    const bool has_shares = result_has_shares(document->result);
    grid->alignments = has_shares ? "rrrrl" : "rrl";
    for (size_t i = 0; i < COUNT_OF(headings); i += has_shares ? 1 : 2)
        grid_add(grid, headings[i]);
    for (size_t i = 0; i < nodes->count; i++) {
        const struct figures figures = result_figures(document->result, nodes->items[i]);
        add_cost(grid, document, figures.flat, false);
        add_cost(grid, document, figures.cum, result_marks(document->result, nodes->items[i]).cum_low);
        add_name(grid, document, nodes->items[i]);
    }
}

/* Whether the row is shown by its flat: the figure that it is sorted by, unless only the other tells. */
static bool goes_by_flat(const struct document *document, const struct figures *figures)
{
    if (figures->flat_significant != figures->cum_significant)
        return figures->flat_significant;
    return document->report->options.sort == TOP_CUM ? !figures->cum : figures->flat != 0;
}

static void add_interval(struct grid *grid, const struct document *document, struct interval interval)
{
    struct buffer range = {0};
    if (interval.is_known)
        buffer_format(&range, "%s to %s", document_amount(document, interval.low).text,
                      document_amount(document, interval.high).text);
    add_figure(grid, buffer_text(&range));
    buffer_free(&range);
}

static void add_changes(struct grid *grid, const struct document *document, const index_vec *nodes)
{
    static const char *const headings[] = {"Before", "After", "Change", "%", "Interval", "Of", "Name"};
    const bool has_intervals = document->summary->knows_spread;
    grid->alignments = has_intervals ? "rrrrrll" : "rrrrll";
    for (size_t i = 0; i < COUNT_OF(headings); i++)
        if (has_intervals || !text_equal(headings[i], "Interval"))
            grid_add(grid, headings[i]);
    for (size_t i = 0; i < nodes->count; i++) {
        const struct figures figures = result_figures(document->result, nodes->items[i]);
        const bool of_flat = goes_by_flat(document, &figures);
        const int64_t before = of_flat ? figures.before.flat : figures.before.cum;
        const int64_t after = of_flat ? figures.after.flat : figures.after.cum;
        add_figure(grid, result_for_people(document->result, before).text);
        add_figure(grid, result_for_people(document->result, after).text);
        add_figure(grid, document_amount(document, of_flat ? figures.flat : figures.cum).text);
        grid_add(grid, document_ratio(before, after).text);
        if (has_intervals)
            add_interval(grid, document, figures_interval(document->result, &figures, of_flat));
        grid_add(grid, of_flat ? "flat" : "cum");
        add_name(grid, document, nodes->items[i]);
    }
}

static void add_method(struct document *document, bool has_rows)
{
    const struct summary *summary = document->summary;
    struct buffer *text = &document->text;
    if (has_rows && document_work_differs(document)) {
        buffer_add(text, "These are totals for amounts of work that may differ: a fall need not be a gain.");
        return;
    }
    if (!summary->judges_noise) {
        buffer_add(text,
                   has_rows ? "Any of these may be noise, which cannot be judged here." : "Nothing changed.");
        return;
    }
    buffer_add(text, has_rows ? "These changed" : "No row changed");
    if (summary->knows_spread)
        buffer_format(text, " by more than runs differ (%u before, %u after).", summary->base_runs,
                      summary->runs);
    else
        buffer_add(text,
                   " by more than sampling noise. Runs differ by more than that, which `--runs` allows for.");
    if (summary->knows_spread && has_rows)
        buffer_add(text, " The intervals allow for the number of rows tested.");
}

static void add_doubts(struct document *document, const struct top *top)
{
    size_t count = 0;
    for (size_t i = 0; document->summary->knows_spread && i < top->rows.count && count < MOST_DOUBTS; i++) {
        const struct figures figures = result_figures(document->result, top->rows.items[i].node);
        const bool of_flat = figures_doubtful(&figures, true);
        if (figures_significant(&figures) || !figures_doubtful(&figures, of_flat))
            continue;
        const uint32_t more = figures_interval(document->result, &figures, of_flat).more_runs;
        if (!more)
            continue;
        buffer_add(&document->text, count++ ? "- " : "\nIn doubt:\n\n- ");
        markup_add_code(&document->text, result_node(document->result, top->rows.items[i].node)->label);
        buffer_format(&document->text, ", %s ", of_flat ? "flat" : "cum");
        markup_add_prose(&document->text,
                         document_amount(document, of_flat ? figures.flat : figures.cum).text);
        buffer_format(&document->text, ": about %u more run%s a side would settle it.\n", more,
                      text_plural(more));
    }
}

/* Without this, a function that was only renamed reads as one that is gone and one that is new. */
static void add_twins(struct document *document)
{
    for (size_t i = 0; i < document->notes.list.count; i++) {
        if (!text_equal(document->notes.list.items[i].id, "twin"))
            continue;
        buffer_add(&document->text, "\n");
        markup_add_prose(&document->text, document->notes.list.items[i].text);
        buffer_add(&document->text, "\n");
    }
}

static void add_table(struct document *document, const struct choice *choice)
{
    struct grid grid = {0};
    (document->summary->comparing ? add_changes : add_costs)(&grid, document, &choice->nodes);
    markup_add_table(&document->text, &grid);
    grid_free(&grid);
    buffer_add(&document->text, "\nFlat is a row's own cost, and cum includes what it calls.");
    if (document->summary->comparing && document->report->options.sort != TOP_CUM && choice->nodes.count > 1)
        buffer_add(&document->text, " Rows go by the change in flat.");
    if (choice->left_out)
        buffer_format(&document->text, " `--top` has %s more%s.",
                      unit_grouped((int64_t)choice->left_out).text,
                      document->summary->judges_noise ? " with a significant change" : "");
    buffer_add(&document->text, "\n");
}

void document_add_rows(struct document *document)
{
    const struct summary *summary = document->summary;
    const struct top_sort sort = {.key = document->report->options.sort == TOP_CUM ? TOP_CUM : TOP_FLAT,
                                  .noise_last = summary->judges_noise};
    /* Trimming goes by cum, which is unchanged where cost has only moved into a row. */
    struct trim trim =
        trim_of_query(&summary->query, (struct trim){.node_fraction = summary->comparing ? 0 : 0.005});
    trim.node_count = 0;
    struct top top = top_build(document->result, sort, trim);
    struct choice choice = choose(document, &top);
    if (summary->comparing) {
        buffer_format(&document->text, "\n### %s changes\n\n",
                      summary->judges_noise ? "Significant" : "Largest");
        add_method(document, choice.nodes.count);
        buffer_add(&document->text, choice.nodes.count ? "\n\n" : "\n");
    } else if (choice.nodes.count) {
        buffer_add(&document->text, "\n### What costs most\n\n");
    }
    if (choice.nodes.count)
        add_table(document, &choice);
    add_twins(document);
    add_doubts(document, &top);
    vec_free(&choice.nodes);
    top_free(&top);
}
