/* The Markdown report: its order, and the sections that are only words. */
#include "ptui/report/markdown.h"

#include "ptui/analysis/engine/interval.h"
#include "ptui/base/text.h"
#include "ptui/workspace/gate.h"
#include "ptui/workspace/notes/notes.h"
#include "ptui/workspace/notes/verdict.h"
#include "report/writers.h"
#include "sections.h"

/* Adds the words as a paragraph, if there are any, and frees them. */
static void add_paragraph(struct document *document, struct buffer *words)
{
    if (words->length) {
        buffer_add(&document->text, "\n");
        markup_add_prose(&document->text, words->bytes);
        buffer_add(&document->text, "\n");
    }
    buffer_free(words);
}

static void add_title(struct document *document)
{
    const struct summary *summary = document->summary;
    struct buffer *text = &document->text, measure = {0};
    const struct gate *gate = document->report->gate;
    buffer_format(&measure, "%s: ", gate ? gate->title : summary->comparing ? "Comparison" : "Profile");
    buffer_add(&measure, summary->query.mean ? "mean " : "");
    metric_describe(&measure, summary->subject, summary->metric, summary->meaning);
    buffer_add(text, "## ");
    markup_add_prose(text, buffer_text(&measure));
    buffer_add(text, " in ");
    markup_add_code(text, summary->subject->name);
    if (summary->base) {
        buffer_add(text, " against ");
        markup_add_code(text, summary->base->name);
    }
    buffer_add(text, "\n");
    buffer_free(&measure);
}

static void add_gate(struct document *document, const struct gate *gate)
{
    for (size_t i = 0; i < gate->sentences.count; i++) {
        buffer_add(&document->text, i ? "- " : "\n**");
        markup_add_prose(&document->text, gate->sentences.items[i]);
        buffer_add(&document->text, i ? "\n" : gate->sentences.count > 1 ? "**\n\n" : "**\n");
    }
}

static void add_total_change(struct document *document)
{
    const struct result *result = document->result;
    const struct figures total = result_total_left(result);
    struct buffer words = {0};
    buffer_format(&words, "%s went from %s to %s",
                  document->summary->query.mean       ? "The mean"
                  : document->summary->share_left < 1 ? "What the filters leave"
                                                      : "The total",
                  result_in_words(result, total.before.cum).text,
                  result_in_words(result, total.after.cum).text);
    if (total.cum && total.before.cum)
        buffer_format(&words, " (%s)", document_ratio(total.before.cum, total.after.cum).text);
    if (document_work_differs(document))
        buffer_add(&words, ", but for amounts of work that may differ");
    else if (figures_interval(result, &total, false).is_known && total.cum)
        buffer_add(&words, total.cum_significant ? ", which is significant" : ", which may be noise");
    buffer_add(&words, ".");
    add_paragraph(document, &words);
}

static void add_verdict(struct document *document)
{
    const struct verdict *verdict = &document->notes.verdict;
    struct buffer words = {0};
    /* Prose cannot tell a name such as "parse" from a word, so the name is set apart here. */
    verdict_describe(&words, verdict, "\n", VERDICT_WITH_ADVICE);
    if (!verdict->is_found) {
        add_paragraph(document, &words);
        return;
    }
    const size_t before = strcspn(words.bytes, "\n");
    const char *after = words.bytes + before + 1;
    const size_t joint = strspn(after, ": ");
    buffer_format(&document->text, "\n%.*s", (int)before, words.bytes);
    markup_add_code(&document->text, verdict->name);
    buffer_add_bytes(&document->text, after, joint);
    markup_add_prose(&document->text, after + joint);
    buffer_add(&document->text, "\n");
    buffer_free(&words);
}

/* What a reader who has not seen the command needs, to know what the figures are of. */
static void add_scope(struct document *document)
{
    const struct summary *summary = document->summary;
    struct buffer words = {0}, filters = {0};
    for (size_t i = 0; !summary->comparing && i < document->notes.list.count; i++) {
        const struct note *note = &document->notes.list.items[i];
        if (note->level == NOTE_SUMMARY && text_is_one_of(note->id, "measure precision"))
            buffer_format(&words, "%s%s", words.length ? " " : "Measured: ", note->text);
    }
    query_describe_filters(&filters, &summary->query, ", ");
    if (filters.length) {
        buffer_join(&words, " ", "Filters: ");
        buffer_format(&words, "%s.", filters.bytes);
    }
    if (summary->query.normalize)
        buffer_join(&words, " ", "The new figures are scaled to the old total, so only shares can change.");
    if (summary->query.mine && *summary->own_code) {
        buffer_join(&words, " ", "All other code is charged to ");
        buffer_format(&words, "%s.", summary->own_code);
    }
    if (summary->query.reattach && summary->cut)
        buffer_join(&words, " ", "Cut stacks are reattached: callers above [truncated] are inferred.");
    add_paragraph(document, &words);
    buffer_free(&filters);
}

static void add_warning(struct buffer *text, const struct note *note)
{
    buffer_add(text, "- **");
    markup_add_prose(text, note->title);
    buffer_add(text, ".** ");
    markup_add_prose(text, note->text);
    buffer_add(text, "\n");
}

static void add_warnings(struct document *document)
{
    const struct notes *notes = &document->notes;
    const struct note *gravest = verdict_gravest_warning(notes, document->result);
    if (!gravest)
        return;
    buffer_add(&document->text, "\n### Warnings\n\n");
    add_warning(&document->text, gravest);
    for (const struct note *note = notes->list.items; note < vec_end(&notes->list); note++)
        if (note->level == NOTE_WARNING && note != gravest)
            add_warning(&document->text, note);
}

static void add_command(struct document *document, const struct command_view *view)
{
    struct command_line line = command_line_make(view, NULL);
    if (document->report->gate)
        buffer_format(&line.text, " --fail_above=%.12g%%", document->report->gate->limit * 100);
    buffer_add(&line.text, " --markdown\n");
    buffer_add(&document->text, "\n### To reproduce\n\n");
    markup_add_block(&document->text, "sh", line.text.bytes);
    add_paragraph(document, &line.caveats);
    command_line_free(&line);
}

void markdown_write(const struct report *report, const struct command_view *view)
{
    struct document document = {report, report->result, result_summary(report->result),
                                notes_gather_all(report->result, report->session->finder, NULL)};
    document_choose_suspects(&document);
    add_title(&document);
    if (report->gate)
        add_gate(&document, report->gate);
    else if (document.summary->comparing)
        add_total_change(&document);
    add_verdict(&document);
    add_scope(&document);
    add_warnings(&document);
    document_add_rows(&document);
    document_add_lines(&document);
    add_command(&document, view);
    fputs(document.text.bytes, report->out);

    buffer_free(&document.text);
    vec_free(&document.suspects);
    result_release(document.by_function);
    notes_free(&document.notes);
}

bool markdown_report(const struct report *report, struct error *error)
{
    (void)error;
    const struct command_view view = command_view_of(report->session, report->options.sort, false);
    markdown_write(report, &view);
    return true;
}
