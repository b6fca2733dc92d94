#include <inttypes.h>

#include "ptui/analysis/engine/brief.h"
#include "ptui/analysis/tree/flame.h"
#include "ptui/base/path.h"
#include "ptui/report/flame.h"
#include "writers.h"

/* In pixels. A column of the layout is one pixel wide. */
enum { GRAPH_WIDTH = 1200, MARGIN = 12, HEADING = 78, ROW = 18, PADDING = 3, SWATCH = 11 };

/* Of the 12-pixel monospaced font, rounded up. */
static const double letter_width = 7.3;

static const char *const fills[TONE_COUNT] = {
    "#ffa94d", "#ffd05b", "#ff9478", "#ffbf80", /* own code */
    "#9fd0e8", "#a5d8b8", "#b9c2f0", "#93d5d0", /* libraries */
    "#c3cad6", "#e2e2e2",                       /* the runtime, and neutral */
    "#fbdcdc", "#f7a5a5", "#f26d6d",            /* grown */
    "#dbe8fb", "#a3c4f5", "#6ba1ee",            /* shrunk */
};

static const char thin_fill[] = "#999999";

struct painter {
    FILE *out;
    const struct result *result;
    struct buffer text;
};

/* Writes at most `columns` of the text. */
static void write_text(FILE *out, const char *text, int columns)
{
    struct buffer safe = {0};
    const bool is_cut = utf8_width(text) > columns;
    for (int room = columns - is_cut; *text;) {
        const uint32_t character = xml_visible(utf8_next(&text));
        room -= utf8_columns(character);
        if (room < 0)
            break;
        if (character < 0x80 && strchr("<>&\"'", (int)character))
            buffer_format(&safe, "&#%" PRIu32 ";", character);
        else
            utf8_add(&safe, character);
    }
    fprintf(out, "%s%s", buffer_text(&safe), is_cut ? "…" : "");
    buffer_free(&safe);
}

static void describe_figures(struct buffer *out, const struct result *result, const struct figures *figures)
{
    const struct summary *summary = result_summary(result);
    if (summary->comparing)
        buffer_format(out, "%s → %s (%s%s)", result_for_people(result, figures->before.cum).text,
                      result_for_people(result, figures->after.cum).text,
                      numeral_signed(result_for_people(result, figures->cum), figures->cum).text,
                      summary->judges_noise && figures->cum && !figures->cum_significant
                          ? summary->knows_spread ? ", within the noise between runs"
                                                  : ", within sampling noise"
                          : "");
    else if (summary->query.mean)
        buffer_format(out, "a mean of %s", result_for_people(result, figures->cum).text);
    else
        buffer_format(out, "%s, %s of the total; flat %s", result_in_words(result, figures->cum).text,
                      percent_for_people(result_share(result, figures->cum)).text,
                      result_for_people(result, figures->flat).text);
}

static void write_name(const struct painter *painter, const struct flame_box *box, int64_t y)
{
    const int columns = (int)((box->width - PADDING - 1) / letter_width);
    const struct node *node = result_node(painter->result, box->node);
    const char *name = node->label;
    char count[64];
    if (box->span.run > 1) {
        snprintf(count, sizeof count, "%s thin frames", unit_grouped(box->span.run).text);
        name = count;
    }
    if (columns < (box->span.run ? utf8_width(name) : 3))
        return;
    struct buffer fitted = {0};
    if (!box->span.run && utf8_width(name) > columns &&
        result_summary(painter->result)->query.granularity == BY_FUNCTION) {
        name_add_fitted(&fitted, result_routine(painter->result, node->routine)->name,
                        &result_brief(painter->result, node->routine)->name, (struct name_room){columns});
        name = buffer_text(&fitted);
    }
    fprintf(painter->out, "<text x=\"%d\" y=\"%" PRId64 "\">", MARGIN + box->left + PADDING, y + ROW - 5);
    write_text(painter->out, name, columns);
    fputs("</text>", painter->out);
    buffer_free(&fitted);
}

/* Boxes with room for it leave a gap, and the thinnest still show. */
static double drawn_width(const struct flame_box *box)
{
    if (box->width > 2)
        return box->width - 0.7;
    return box->width ? box->width : 0.5;
}

static void write_box(struct painter *painter, const struct flame_box *box, int64_t row)
{
    const int64_t y = HEADING + row * ROW;
    struct buffer *title = &painter->text;
    buffer_cut(title, 0);
    if (box->span.run > 1)
        buffer_format(title, "%s frames too thin to draw, the largest ", unit_grouped(box->span.run).text);
    buffer_format(title, "%s: ", result_node(painter->result, box->node)->label);
    describe_figures(title, painter->result, &box->figures);
    fputs("<g><title>", painter->out);
    write_text(painter->out, title->bytes, INT32_MAX);
    fprintf(painter->out,
            "</title><rect x=\"%g\" y=\"%" PRId64 "\" width=\"%g\" height=\"%d\" rx=\"2\" fill=\"%s\"/>",
            MARGIN + box->left - (box->width ? 0 : 0.5), y, drawn_width(box), ROW - 1,
            box->span.run ? thin_fill : fills[flame_tone(painter->result, box)]);
    write_name(painter, box, y);
    fputs("</g>\n", painter->out);
}

static void write_key(FILE *out, int *x, const char *fill, const char *meaning)
{
    fprintf(out, "<rect x=\"%d\" y=\"55\" width=\"%d\" height=\"%d\" rx=\"2\" fill=\"%s\"/>", *x, SWATCH,
            SWATCH, fill);
    fprintf(out, "<text x=\"%d\" y=\"65\">%s</text>\n", *x + SWATCH + 5, meaning);
    *x += SWATCH + 24 + (int)(letter_width * (double)strlen(meaning));
}

static void write_legend(FILE *out, const struct summary *summary)
{
    int x = MARGIN;
    if (summary->comparing) {
        write_key(out, &x, fills[TONE_GROWN + 2], "grew");
        write_key(out, &x, fills[TONE_SHRUNK + 2], "shrank or is gone");
        write_key(out, &x, fills[TONE_GROWN], "pale: slight, or within noise");
    } else {
        write_key(out, &x, fills[TONE_OWN], "your code");
        write_key(out, &x, fills[TONE_LIBRARY], "libraries");
        write_key(out, &x, fills[TONE_RUNTIME], "runtime");
        if (summary->has_negatives)
            write_key(out, &x, fills[TONE_SHRUNK + 1], "negative");
    }
    write_key(out, &x, thin_fill, "frames too thin to draw, summed");
}

static void write_heading(struct painter *painter, struct flame_picture picture)
{
    const struct result *result = painter->result;
    const struct summary *summary = result_summary(result);
    struct buffer *text = &painter->text, filters = {0};
    if (summary->base)
        buffer_format(text, "%s → ", path_base(summary->base->name));
    buffer_format(text, "%s · ", path_base(summary->subject->name));
    metric_describe(text, summary->subject, summary->metric, summary->meaning);
    buffer_add(text, " · ");
    if (summary->comparing)
        buffer_format(text, "%s → ", result_for_people(result, summary->before).text);
    buffer_add(text, result_for_people(result, summary->after).text);
    fprintf(painter->out, "<text x=\"%d\" y=\"24\" font-size=\"16\" font-weight=\"bold\">", MARGIN);
    write_text(painter->out, text->bytes, (int)(GRAPH_WIDTH / letter_width * 12 / 16));

    buffer_cut(text, 0);
    buffer_format(text, "Callers are %s what they call; %s",
                  picture.root_at_top != picture.shape.callers ? "above" : "below",
                  flame_width_meaning(result) ? flame_width_meaning(result) : "wider costs more");
    buffer_add(text,
               profile_is_estimated(summary->subject) ? " · paths are estimated from direct calls" : "");
    query_describe_filters(&filters, &summary->query, " · ");
    if (filters.length)
        buffer_format(text, " · %s left by %s", percent_for_people(summary->share_left).text, filters.bytes);
    buffer_add(text, summary->query.mine ? " · my code" : "");
    buffer_add(text, summary->query.reattach ? " · cut stacks reattached" : "");
    fprintf(painter->out, "</text>\n<text x=\"%d\" y=\"44\" fill=\"#555555\">", MARGIN);
    write_text(painter->out, text->bytes, (int)(GRAPH_WIDTH / letter_width));
    fputs("</text>\n", painter->out);
    write_legend(painter->out, summary);
    buffer_free(&filters);
}

static flame_boxes boxes_of(struct result *result, struct tree_shape shape, int64_t depth)
{
    struct flame *flame = flame_create(result, shape, NULL);
    flame_boxes boxes = flame_lay_out(flame, (struct flame_span){FLAME_ROOT}, GRAPH_WIDTH);
    flame_free(flame);
    while (boxes.count && depth >= 0 && vec_last(&boxes).depth > depth)
        boxes.count--;
    return boxes;
}

void flame_write_svg(FILE *out, struct result *result, struct flame_picture picture)
{
    struct tree_shape opposite = picture.shape;
    opposite.callers = !opposite.callers;
    flame_boxes near = boxes_of(result, picture.shape, picture.depth), far = {0};
    if (picture.shape.root != result_all_node(result))
        far = boxes_of(result, opposite, picture.depth);
    const int64_t near_rows = near.count ? vec_last(&near).depth : 0;
    const int64_t far_rows = far.count ? vec_last(&far).depth : 0;
    const int64_t root = picture.root_at_top ? far_rows : near_rows, step = picture.root_at_top ? 1 : -1;
    const int64_t height = HEADING + (near_rows + far_rows + 1) * ROW + MARGIN;
    const int width = GRAPH_WIDTH + 2 * MARGIN;

    struct painter painter = {out, result};
    fprintf(out,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%" PRId64
            "\" viewBox=\"0 0 %d %" PRId64 "\" font-size=\"12\" fill=\"#1a1a1a\" "
            "font-family=\"Menlo, Consolas, 'DejaVu Sans Mono', monospace\">\n"
            "<style>g:hover rect { stroke: #000000 }</style>\n"
            "<rect width=\"100%%\" height=\"100%%\" fill=\"#ffffff\"/>\n",
            width, height, width, height);
    write_heading(&painter, picture);
    for (size_t i = 0; i < near.count; i++)
        write_box(&painter, &near.items[i], root + step * near.items[i].depth);
    for (size_t i = 1; i < far.count; i++)
        write_box(&painter, &far.items[i], root - step * far.items[i].depth);
    if (!near.count)
        fprintf(out, "<text x=\"%d\" y=\"%d\">There are no samples to draw.</text>\n", MARGIN, HEADING + ROW);
    fputs("</svg>\n", out);
    buffer_free(&painter.text);
    vec_free(&far);
    vec_free(&near);
}

bool flame_report(const struct report *report, struct error *error)
{
    const char *name = report->options.argument;
    struct flame_picture picture = {{result_all_node(report->result), false, report->options.unfold},
                                    name && *name,
                                    report->options.depth};
    if (name && *name && !result_find_named(report->result, name, &picture.shape.root, error))
        return false;
    flame_write_svg(report->out, report->result, picture);
    return true;
}
