#include <inttypes.h>

#include "ptui/analysis/tree/tree.h"
#include "ptui/base/text.h"
#include "writers.h"

/* Beyond this a number stands for the indentation, or a deep stack's report would grow with its square. */
enum { DEEPEST_INDENT = 40 };

struct writer {
    const struct report *report;
    bool callers;
    int64_t cutoff;
    struct json json;
    bool skipping; /* the branch just entered, which then has no children */
    size_t left_out;
};

static bool is_too_small(const struct writer *writer, const struct figures *figures)
{
    return magnitude(figures->summed.cum) < (uint64_t)writer->cutoff;
}

static enum tree_step next_step(const struct writer *writer, const struct tree_visit *visit)
{
    const int64_t limit = writer->report->options.depth;
    return limit < 0 || visit->depth < limit ? TREE_DESCEND : TREE_PASS;
}

static void indent(FILE *out, uint32_t depth)
{
    fprintf(out, "  %*s", 2 * (int)(depth < DEEPEST_INDENT ? depth : DEEPEST_INDENT), "");
    if (depth > DEEPEST_INDENT)
        fprintf(out, "[%" PRIu32 "] ", depth);
}

static const char *loop_mark(const struct report *report)
{
    return report->options.ascii ? "@" : "↻";
}

static void write_text_loop(const struct writer *writer, const struct tree_loop *loop, uint32_t depth)
{
    static const char *const arrows[2][2] = {{" → ", " ← "}, {" -> ", " <- "}};
    const struct report *report = writer->report;
    fprintf(report->out, "%35s", "");
    indent(report->out, depth);
    fprintf(report->out, "%s %s", loop_mark(report), loop->via_count ? "via " : "itself");
    for (size_t i = 0; i < loop->via_count; i++) {
        fputs(i ? arrows[report->options.ascii][writer->callers] : "", report->out);
        utf8_print(report->out, result_node(report->result, loop->via[i])->label);
    }
    fprintf(report->out, "   %s   up to %" PRIu32 " deep\n", text_amount(report, loop->figures.cum).text,
            loop->depth);
}

static enum tree_step enter_text(void *context, const struct tree_visit *visit)
{
    struct writer *writer = context;
    const struct report *report = writer->report;
    const struct figures *figures = &visit->figures;
    if (visit->depth && is_too_small(writer, figures)) {
        writer->left_out++;
        return TREE_PASS;
    }
    fprintf(report->out, "%10s %6s %10s %6s", text_amount(report, figures->flat).text,
            text_share(report, figures->flat).text, text_amount(report, figures->cum).text,
            text_share(report, figures->cum).text);
    indent(report->out, visit->depth);
    utf8_print(report->out, result_node(report->result, visit->node)->label);
    if (visit->depth > 1 && profile_is_estimated(result_summary(report->result)->subject))
        fputs(" ~", report->out);
    fprintf(report->out, "%s%s\n", visit->repeats ? " " : "", visit->repeats ? loop_mark(report) : "");
    for (size_t i = 0; i < visit->loop_count; i++) {
        if (i && is_too_small(writer, &visit->loops[i].figures))
            writer->left_out++;
        else
            write_text_loop(writer, &visit->loops[i], visit->depth + 1);
    }
    return next_step(writer, visit);
}

static enum tree_step enter_json(void *context, const struct tree_visit *visit)
{
    struct writer *writer = context;
    struct json *json = &writer->json;
    writer->skipping = visit->depth && is_too_small(writer, &visit->figures);
    if (writer->skipping)
        return TREE_PASS;
    json_begin_object(json, visit->depth ? NULL : "root");
    json_node_name(json, writer->report, visit->node);
    json_figures(json, writer->report, &visit->figures);
    json_begin_array(json, "loops");
    for (size_t i = 0; i < visit->loop_count; i++) {
        const struct tree_loop *loop = &visit->loops[i];
        json_begin_object(json, NULL);
        json_labels_of(json, writer->report, "via", loop->via, loop->via_count);
        json_value(json, writer->report, "value", loop->figures.cum);
        json_integer(json, "depth", loop->depth);
        json_end_object(json);
    }
    json_end_array(json);
    json_begin_array(json, "children");
    return next_step(writer, visit);
}

static void leave_json(void *context)
{
    struct writer *writer = context;
    if (!writer->skipping) {
        json_end_array(&writer->json);
        json_end_object(&writer->json);
    }
    writer->skipping = false;
}

static void write_text(struct writer *writer, struct tree *tree)
{
    const struct report *report = writer->report;
    text_header(report);
    if (writer->callers && !(report->options.argument && *report->options.argument))
        fputs("Each function's flat, with its callers indented below it\n", report->out);
    if (profile_is_estimated(result_summary(report->result)->subject))
        fputs("Rows below the first level are estimates, marked ~\n", report->out);
    fprintf(report->out, "Percentages are of %s total\n      flat  flat%%        cum   cum%%\n",
            text_amount(report, result_summary(report->result)->total).text);
    tree_walk(tree, (struct tree_visitor){enter_text, NULL, writer}, NULL);
    if (writer->left_out)
        fprintf(report->out, "Dropped %zu row%s (cum < %s); --nodefraction=0 keeps them\n", writer->left_out,
                text_plural(writer->left_out), text_amount(report, writer->cutoff).text);
}

static bool write_tree(const struct report *report, bool callers, struct error *error)
{
    struct tree_shape shape = {result_all_node(report->result), callers, report->options.unfold};
    const char *name = report->options.argument;
    if (name && *name && !result_find_named(report->result, name, &shape.root, error))
        return false;
    struct writer writer = {
        .report = report,
        .callers = callers,
        .cutoff = result_cutoff(report->result, shape.root, report_trim(report, 0).node_fraction)};
    struct tree *tree = tree_create(report->result, shape, NULL);
    if (report->options.json) {
        writer.json = json_begin_report(report);
        tree_walk(tree, (struct tree_visitor){enter_json, leave_json, &writer}, NULL);
        json_end_document(&writer.json);
    } else {
        write_text(&writer, tree);
    }
    tree_free(tree);
    return true;
}

bool callees_report(const struct report *report, struct error *error)
{
    return write_tree(report, false, error);
}

bool callers_report(const struct report *report, struct error *error)
{
    return write_tree(report, true, error);
}
