#include <inttypes.h>

#include "list.h"
#include "ptui/analysis/engine/brief.h"
#include "ptui/base/path.h"
#include "ptui/base/utf8.h"
#include "ptui/runtimes/names.h"
#include "widgets.h"

enum { SENTENCE_WIDTH = 32, LEAST_SUFFIX = 10 };

/* Returns the longest end of `text` that takes at most `width` columns. */
static const char *tail_of(const char *text, int width)
{
    for (int excess = utf8_width(text) - width; excess > 0 && *text;)
        excess -= utf8_columns(utf8_next(&text));
    return text;
}

static void draw_end(struct pen *pen, const char *text, int width, struct name_look look)
{
    if (pen_measure(pen, text) > width) {
        pen_put(pen, STYLE_DIM, U'…');
        text = tail_of(text, width - 1);
    }
    draw_searched(pen, look.style, text, look.search);
}

void draw_tail(struct pen *pen, enum style style, const char *text, int width)
{
    draw_end(pen, text, width, (struct name_look){.style = style, .search = ""});
}

/* The first step sideways shows a name from its start, which shortening may have cut. */
static void draw_shifted(struct pen *pen, const char *text, struct name_look look)
{
    pen->hidden = look.shift - SIDEWAYS_STEP;
    draw_searched(pen, look.style, text, look.search);
    pen->hidden = 0;
}

void draw_name(struct pen *pen, const char *name, struct name_look look)
{
    if (look.shift) {
        draw_shifted(pen, name, look);
        return;
    }
    struct buffer fitted = {0};
    name_add_fitted(&fitted, name, NULL, (struct name_room){pen_room(pen) - look.reserve});
    draw_searched(pen, look.style, buffer_text(&fitted), look.search);
    buffer_free(&fitted);
}

static void add_name_in(struct buffer *out, const struct result *result, uint32_t index,
                        struct name_room room)
{
    const struct routine *routine = result_routine(result, index);
    const char *name = routine->name;
    /* Most names fit as they are, and need no search for their rivals. */
    if (!strpbrk(name, room.without_path ? "<[,/" : "<[,") && utf8_width(name) <= room.width)
        buffer_add(out, name);
    else if (routine->synthetic || routine->from_label)
        text_add_ends(out, name, room.width);
    else
        name_add_fitted(out, name, &result_brief(result, index)->name, room);
}

void add_fitted_name(struct buffer *out, const struct result *result, uint32_t routine, int width)
{
    add_name_in(out, result, routine, (struct name_room){width, .without_path = true});
}

/* Adds what tells a node from its namesakes, in brackets and in at most `width` columns. */
static void add_distinction(struct buffer *out, const struct result *result, const struct node *node,
                            int width)
{
    const char *whole = result_routine(result, node->routine)->distinction;
    width -= (int)strlen(" ()");
    if (node->label == node->pprof_label || width < 2)
        return;
    buffer_add(out, " (");
    text_add_ends(out, utf8_width(whole) <= width ? whole : result_brief(result, node->routine)->distinction,
                  width);
    buffer_add(out, ")");
}

/* Returns the columns that a name is sure of: half, or more if its own identifier needs them. */
static int share_of_name(const struct routine *routine, int width, int needed_by_rest)
{
    const int length = utf8_width(routine->name), half = length < width / 2 ? length : width / 2;
    const int own = (int)strcspn(name_own(routine->short_name), "<[( ");
    const int wanted = own < width - needed_by_rest ? own : width - needed_by_rest;
    return wanted > half ? wanted : half;
}

/* Adds a node's name, its file if asked, its line and its distinction. A box of the flame graph, which has
 * its place to tell it apart, gives up all the rest for the own name. */
static void add_line(struct buffer *out, const struct node *node)
{
    if (node->is_deleted)
        buffer_format(out, ":%" PRId32 " (deleted)", -node->line);
    else if (node->line)
        buffer_format(out, ":%" PRId32, node->line);
}

static void add_label(struct buffer *out, const struct result *result, const struct node *node,
                      bool with_file, struct name_room room)
{
    const struct routine *routine = result_routine(result, node->routine);
    struct buffer rest = {0}, line = {0};
    const bool has_suffix = node->line || node->label != node->pprof_label;
    const int most =
        room.width - share_of_name(routine, room.width, has_suffix && !room.without_path ? LEAST_SUFFIX : 0);
    add_line(&line, node);
    if (with_file && *routine->file && most - (int)line.length > 2) {
        buffer_add(&rest, " ");
        text_add_ends(&rest, path_base(routine->file), most - (int)line.length - 1);
    }
    if ((int)line.length <= most)
        buffer_add(&rest, buffer_text(&line));
    add_distinction(&rest, result, node, most - utf8_width(buffer_text(&rest)));
    room.width -= utf8_width(buffer_text(&rest));
    add_name_in(out, result, node->routine, room);
    buffer_add(out, buffer_text(&rest));
    buffer_free(&rest);
    buffer_free(&line);
}

void add_fitted_label(struct buffer *out, const struct result *result, uint32_t node, int width)
{
    add_label(out, result, result_node(result, node), false, (struct name_room){width, .without_path = true});
}

static void add_whole_label(struct buffer *out, const struct routine *routine, const struct node *node,
                            bool with_file)
{
    buffer_add(out, routine->name);
    if (with_file && *routine->file)
        buffer_format(out, " %s", routine->file);
    add_line(out, node);
    if (node->label != node->pprof_label)
        routine_add_distinction(out, routine);
}

void draw_node(struct pen *pen, const struct result *result, uint32_t index, struct name_look look)
{
    const enum granularity granularity = result_summary(result)->query.granularity;
    const int width = pen_room(pen) - look.reserve;
    const struct node *node = result_node(result, index);
    const bool with_file = granularity_has_files(granularity);
    struct buffer label = {0};
    if (node->address)
        buffer_format(&label, "%#" PRIx64 " ", node->address);
    if (!granularity_has_names(granularity))
        buffer_add(&label, node->label);
    else if (look.shift)
        add_whole_label(&label, result_routine(result, node->routine), node, with_file);
    else
        add_label(&label, result, node, with_file,
                  (struct name_room){(int)label.length < width / 2 ? width - (int)label.length : width / 2});
    if (look.shift)
        draw_shifted(pen, buffer_text(&label), look);
    else
        draw_end(pen, buffer_text(&label), width, look);
    buffer_free(&label);
}

static void add_tail(struct buffer *out, const char *text, int width)
{
    const char *tail = tail_of(text, width);
    if (tail == text) {
        buffer_add(out, text);
        return;
    }
    /* A sentence reads better without the stump of a word, unless that is most of what is left. */
    const char *gap = strpbrk(tail - 1, ":./");
    if (gap && (size_t)(gap - tail + 1) < strlen(tail) / 2)
        tail = gap + strspn(gap, ":./");
    buffer_format(out, "…%s", tail);
}

void add_short_name(struct buffer *out, const char *name)
{
    name_add_fitted(out, name, NULL, (struct name_room){SENTENCE_WIDTH, .without_path = true});
}

void add_short_label(struct buffer *out, const struct result *result, uint32_t index)
{
    const struct node *node = result_node(result, index);
    const enum granularity granularity = result_summary(result)->query.granularity;
    if (!granularity_has_names(granularity)) {
        add_tail(out, granularity == BY_FILE ? path_base(node->label) : node->label, SENTENCE_WIDTH);
        return;
    }
    if (node->address)
        buffer_format(out, "Address %#" PRIx64 " in ", node->address);
    else if (node->is_deleted)
        buffer_format(out, "Deleted line %" PRId32 " of ", -node->line);
    else if (node->line)
        buffer_format(out, "Line %" PRId32 " of ", node->line);
    add_fitted_name(out, result, node->routine, SENTENCE_WIDTH);
    add_distinction(out, result, node, SENTENCE_WIDTH);
}
