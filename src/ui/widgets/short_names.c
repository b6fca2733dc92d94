#include <inttypes.h>

#include "list.h"
#include "ptui/base/path.h"
#include "ptui/base/utf8.h"
#include "ptui/runtimes/names.h"
#include "widgets.h"

enum { SENTENCE_WIDTH = 32 };

enum brevity { WHOLE, NO_DIRECTORIES, NO_PATH, NO_PACKAGE, BREVITY_COUNT };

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

static const char *shorten(const char *name, enum brevity brevity)
{
    return brevity == NO_PACKAGE ? name_without_package(name)
           : brevity == NO_PATH  ? name_without_path(name)
                                 : name;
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
    const int width = pen_room(pen) - look.reserve;
    enum brevity brevity = WHOLE;
    while (brevity + 1 < BREVITY_COUNT && pen_measure(pen, shorten(name, brevity)) > width)
        brevity++;
    if (look.shift)
        draw_shifted(pen, name, look);
    else
        draw_end(pen, shorten(name, brevity), width, look);
}

static void add_label(struct buffer *out, const struct result *result, uint32_t index, enum brevity brevity)
{
    const enum granularity granularity = result_summary(result)->query.granularity;
    const struct node *node = result_node(result, index);
    const struct routine *routine = result_routine(result, node->routine);
    if (!granularity_has_names(granularity)) {
        buffer_add(out, node->label);
        return;
    }
    if (node->address)
        buffer_format(out, "%#" PRIx64 " ", node->address);
    buffer_add(out, shorten(routine->name, brevity));
    if (granularity_has_files(granularity) && *routine->file)
        buffer_format(out, " %s", brevity == WHOLE ? routine->file : path_base(routine->file));
    if (node->line)
        buffer_format(out, ":%" PRId32, node->line);
    if (node->label != node->pprof_label)
        routine_add_distinction(out, routine);
}

/* The end of a signature is its parameters, which say little without the function's own name. */
static void draw_signature(struct pen *pen, const char *label, const struct routine *routine, int width,
                           struct name_look look)
{
    const char *colon = strrchr(routine->short_name, ':');
    const char *own_name = strstr(label, colon ? colon : routine->short_name);
    const char *start = tail_of(label, width - 1);
    if (pen_measure(pen, label) <= width || !own_name || start <= own_name) {
        draw_end(pen, label, width, look);
        return;
    }
    struct buffer middle = {0};
    start = own_name + (colon != NULL);
    const char *end = start;
    for (int room = width - 1 - (start != label); *end && room > 0;)
        room -= utf8_columns(utf8_next(&end));
    buffer_format(&middle, "%s%.*s%s", start == label ? "" : "…", (int)(end - start), start, *end ? "…" : "");
    draw_searched(pen, look.style, middle.bytes, look.search);
    buffer_free(&middle);
}

void draw_node(struct pen *pen, const struct result *result, uint32_t node, struct name_look look)
{
    const int width = pen_room(pen) - look.reserve;
    const struct routine *routine = result_routine(result, result_node(result, node)->routine);
    struct buffer label = {0};
    /* Files keep no directories unless asked for, or one column would mix both forms. */
    enum brevity brevity = look.shift ? WHOLE : NO_DIRECTORIES;
    do {
        buffer_cut(&label, 0);
        add_label(&label, result, node, brevity);
    } while (!look.shift && ++brevity < BREVITY_COUNT && pen_measure(pen, buffer_text(&label)) > width);
    if (look.shift)
        draw_shifted(pen, buffer_text(&label), look);
    else if (routine->name != routine->short_name)
        draw_signature(pen, buffer_text(&label), routine, width, look);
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
    const char *brief = name_without_path(name);
    add_tail(out, utf8_width(brief) > SENTENCE_WIDTH ? name_without_package(name) : brief, SENTENCE_WIDTH);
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
    else if (node->line)
        buffer_format(out, "Line %" PRId32 " of ", node->line);
    const struct routine *routine = result_routine(result, node->routine);
    add_short_name(out, routine->short_name);
    if (node->label != node->pprof_label) {
        buffer_add(out, " (");
        add_tail(out, routine->distinction, SENTENCE_WIDTH);
        buffer_add(out, ")");
    }
}
