#include <inttypes.h>
#include <math.h>

#include "ptui/analysis/views/graph.h"
#include "ptui/base/path.h"
#include "ptui/runtimes/names.h"
#include "writers.h"

/* Graphviz refuses strings of more than 16 kB. */
enum { LONGEST_LABEL = 80, LONGEST_TOOLTIP = 1000 };

/* Writes the end of `text` for the inside of a quoted string. Graphviz expands entities, so & is one. */
static void write_escaped(FILE *out, const char *text, size_t longest)
{
    struct buffer safe = {0};
    if (strlen(text) > longest) {
        buffer_add(&safe, "...");
        for (text += strlen(text) - longest; (*text & 0xc0) == 0x80;)
            text++;
    }
    while (*text) {
        const uint32_t character = xml_visible(utf8_next(&text));
        buffer_add(&safe, character == '"' || character == '\\' ? "\\" : "");
        utf8_add(&safe, character);
        buffer_add(&safe, character == '&' ? "amp;" : "");
    }
    fputs(buffer_text(&safe), out);
    buffer_free(&safe);
}

/* Grey for little, through to red for much, or to green for a large drop. */
static void write_colour(FILE *out, const char *attribute, double share, bool pale)
{
    const double strength = sqrt(fmin(fabs(share), 1));
    fprintf(out, " %s=\"%.2f %.2f %.2f\"", attribute, share < 0 ? 0.33 : 0.0, strength * (pale ? 0.3 : 1),
            pale ? 0.96 : 0.65);
}

static void write_legend(const struct report *report, const struct top *top)
{
    const struct summary *summary = result_summary(report->result);
    struct buffer text = {0};
    buffer_format(&text, "%s: ", path_base(summary->subject->name));
    metric_describe(&text, summary->subject, summary->metric, summary->meaning);
    buffer_format(&text, ", %s %s", summary->comparing ? "the change from" : "in all",
                  text_amount(report, summary->total).text);
    query_describe_filters(&text, &summary->query, "; ");
    fputs("label=\"", report->out);
    write_escaped(report->out, text.bytes, LONGEST_TOOLTIP);
    fprintf(report->out,
            "\\l%zu of %zu nodes. A box has flat, then cum. A dotted call passes through nodes that are left "
            "out.\\l"
            "A double border marks recursion, which counts each sample once.\\l\" labelloc=t labeljust=l\n",
            top->rows.count, top->rows.count + top->too_many + top->too_small);
    buffer_free(&text);
}

static void write_node(const struct report *report, uint32_t index)
{
    FILE *out = report->out;
    const struct node *node = result_node(report->result, index);
    const struct figures figures = result_figures(report->result, index);
    const double share = result_share(report->result, figures.cum);
    fprintf(out, "N%" PRIu32 " [label=\"", index);
    write_escaped(out, name_without_path(node->label), LONGEST_LABEL);
    fprintf(out, "\\n%s (%s)", text_amount(report, figures.flat).text, text_share(report, figures.flat).text);
    fprintf(out, "\\nof %s (%s)\" tooltip=\"", text_amount(report, figures.cum).text,
            text_share(report, figures.cum).text);
    write_escaped(out, node->label, LONGEST_TOOLTIP);
    fprintf(out, "\" fontsize=%.0f peripheries=%d",
            9 + 20 * sqrt(fmin(fabs(result_share(report->result, figures.flat)), 1)),
            result_marks(report->result, index).recursive ? 2 : 1);
    write_colour(out, "color", share, false);
    write_colour(out, "fillcolor", share, true);
    fputs("]\n", out);
}

static const char *edge_style(const struct edge *edge)
{
    if (edge->caller == edge->callee)
        return "\\n (recursive)";
    return edge->inlined ? "\\n (inline)" : "";
}

static void write_edge(const struct report *report, const struct edge *edge)
{
    const double share = result_share(report->result, edge->figures.cum), size = fmin(fabs(share), 1);
    fprintf(report->out, "N%" PRIu32 " -> N%" PRIu32 " [label=\" %s%s\" weight=%.0f penwidth=%.1f%s",
            edge->caller, edge->callee, text_amount(report, edge->figures.cum).text, edge_style(edge),
            1 + 99 * size, 1 + 4 * size, edge->bridges ? " style=dotted" : "");
    write_colour(report->out, "color", share, false);
    fputs("]\n", report->out);
}

bool dot_report(const struct report *report, struct error *error)
{
    (void)error;
    const struct trim trim = report_trim(report, USUAL_GRAPH_NODES);
    struct top top = top_build(report->result, (struct top_sort){.key = TOP_PROMINENCE}, trim);
    struct graph graph = graph_build(report->result, &top, NULL, trim.edge_fraction, true);
    fputs("digraph profile {\ngraph [fontname=Helvetica fontsize=12]\nnode [shape=box style=filled "
          "fontname=Helvetica]\n"
          "edge [fontname=Helvetica fontsize=10]\n",
          report->out);
    write_legend(report, &top);
    for (size_t i = 0; i < top.rows.count; i++)
        write_node(report, top.rows.items[i].node);
    for (size_t i = 0; i < graph.by_caller.count; i++)
        write_edge(report, &graph.by_caller.items[i]);
    fputs("}\n", report->out);
    graph_free(&graph);
    top_free(&top);
    return true;
}
