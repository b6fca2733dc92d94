/* The sections of the Markdown report, and what they share. */
#ifndef PTUI_SRC_REPORT_MARKDOWN_SECTIONS_H
#define PTUI_SRC_REPORT_MARKDOWN_SECTIONS_H

#include "markup.h"
#include "ptui/report/report.h"
#include "ptui/workspace/notes/note.h"

struct document {
    const struct report *report;
    struct result *result;
    const struct summary *summary;
    struct notes notes;
    /* The functions whose lines are shown; the verdict's is first. Their text is that of `by_function`. */
    struct result *by_function;
    VEC(struct place) suspects;
    struct buffer text;
};

/* Whether the figures are worth a row: in a comparison, changed, and significantly where that is judged. */
static inline bool document_wants(const struct document *document, const struct figures *figures)
{
    return document->summary->judges_noise ? figures_significant(figures) : figures->flat || figures->cum;
}

/* Whether a change may only be one in the amount of work. */
static inline bool document_work_differs(const struct document *document)
{
    const struct summary *summary = document->summary;
    return summary->work_differs && !summary->query.normalize && !summary->query.mean;
}

/* A value as the screen writes it. In a comparison it is a change, and has a sign. */
static inline struct numeral document_amount(const struct document *document, int64_t value)
{
    return numeral_signed(result_for_people(document->result, value),
                          document->summary->comparing ? value : 0);
}

/* The change as a share of `before`, with its sign; or "new" or "gone". */
struct numeral document_ratio(int64_t before, int64_t after);

/* Fills in `by_function` and `suspects`. */
void document_choose_suspects(struct document *document);

/* Each adds its section, or nothing if it has nothing to say. */
void document_add_rows(struct document *document);
void document_add_lines(struct document *document);

#endif
