/* A line's figures in plain words. */
#include <inttypes.h>

#include "ptui/base/text.h"
#include "ui/widgets/explain.h"
#include "ui/widgets/widgets.h"
#include "view.h"

/* A sample lands on the instruction that waits, which may be on a line that looks cheap. */
static const char *why_hot(const struct annotation *annotation, const struct annotated_line *line)
{
    const struct summary *summary = result_summary(annotation->result);
    const struct figures *figures = &line->listed->figures;
    const struct source_file *file = annotation->source.file;
    if (summary->meaning != MEANS_CPU || summary->comparing || summary->query.mean ||
        figures->flat <= figures_below(figures) || (summary->query.mine && line->listed->call_count) ||
        !source_has_line(file, line->number))
        return NULL;
    const char *text = source_line(file, line->number);
    text += strspn(text, " \t");
    if (text_among("for while loop", text, strcspn(text, " ({")))
        return " A loop's head runs every lap, and takes the samples of waits for memory or for a call to "
               "return.";
    if (line->number == annotation->block->routine->start_line)
        return " A function's first line takes the cost of entering it, so it is called very often.";
    return *text == '}' ? " A closing brace takes the cost of returning, or of going round a loop." : NULL;
}

static void explain_call(struct buffer *out, const struct result *result, const struct listed_line *line,
                         const struct listed_call *call)
{
    if (result_summary(result)->comparing) {
        explain_figures(out, result, "This call", &call->figures);
    } else if (call->callee->is_cause) {
        buffer_format(out, "%s of this line's flat is %s, done for it by code that is not yours.",
                      shown_figure(result, call->figures.flat).text, call->callee->name);
    } else {
        buffer_format(out, "%s of this line's %s is in its calls to ",
                      shown_figure(result, call->figures.cum).text,
                      shown_figure(result, line->figures.cum).text);
        add_short_name(out, call->callee->name);
        buffer_add(out, ". Enter goes there.");
    }
}

static void add_line_name(struct buffer *out, const struct annotated_line *line)
{
    static const char *const nouns[] = {[LINE_SAME] = "Line",
                                        [LINE_CHANGED] = "Changed line",
                                        [LINE_ADDED] = "New line",
                                        [LINE_DELETED] = "Deleted line"};
    buffer_format(out, "%s %" PRId32, nouns[line->change], abs(line->number));
    if (line->base_number && line->base_number != abs(line->number))
        buffer_format(out, " (was %" PRId32 ")", line->base_number);
}

void source_explain(const struct ui *ui, struct buffer *out)
{
    const struct source_state *state = ui->source;
    const struct annotated_line *line = source_cursor_line(state);
    if (!line || line->is_heading)
        return;
    const struct annotation *annotation = state->annotation;
    if (line->lead) {
        source_explain_lead(annotation, line->lead, out);
        return;
    }
    const struct listed_call *call = state->call ? source_cursor_call(state, state->call - 1) : NULL;
    if (call) {
        explain_call(out, annotation->result, line->listed, call);
        return;
    }
    if (!line->listed && line->is_old_text) {
        buffer_format(out, "Line %" PRId32 " of the base's source, which %s.", line->base_number,
                      line->change == LINE_DELETED ? "was deleted and had no samples"
                                                   : "has become the line below");
        return;
    }
    if (!line->listed && annotation->source.lacks_calls) {
        buffer_format(out,
                      "Line %" PRId32 " has no figures, but may have a part in those of the row marked ?.",
                      line->number);
        return;
    }
    if (!line->listed) {
        buffer_format(out, "No sample passed through line %" PRId32 ". ] goes to the next hot line.",
                      line->number);
        return;
    }
    struct buffer subject = {0};
    if (line->number > 0 || line->is_old_text)
        add_line_name(&subject, line);
    else if (state->scope.name && annotation->lines.count == 1 && annotation->file_count == 1)
        add_short_name(&subject, state->scope.name); /* the row is all of the function */
    else
        buffer_add(&subject, "Code without a line number");
    if (!line->is_own) {
        buffer_add(&subject, ", in ");
        add_short_name(&subject, annotation->listing.blocks.items[line->listed->block].routine->name);
        buffer_add(&subject, ",");
    }
    const struct figures *figures = &line->listed->figures;
    const char *reason = why_hot(annotation, line);
    if (reason)
        buffer_format(out, "%s has %s flat.", subject.bytes,
                      result_in_words(annotation->result, figures->flat).text);
    else
        explain_figures(out, annotation->result, subject.bytes, figures);
    explain_samples(out, annotation->result,
                    reason ? &(struct figures){.samples.cum = figures->samples.flat} : figures);
    buffer_add(out, reason ? reason : "");
    buffer_free(&subject);
}
