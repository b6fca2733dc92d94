#include "markup.h"

#include <ctype.h>

#include "ptui/base/text.h"
#include "ptui/base/utf8.h"

/* In characters. They keep a report well within the 65,536 that GitHub allows a comment. */
enum { LONGEST_NAME = 300, LONGEST_PROSE = 1500 };

enum { SHORTEST_COMMIT_ID = 7, WIDEST_PADDING = 60 };

void markup_add_visible(struct buffer *out, const char *text, size_t most)
{
    size_t count = 0;
    for (const char *at = text; *at; count++)
        utf8_next(&at);
    for (size_t i = 0; *text; i++) {
        const uint32_t character = utf8_next(&text);
        if (count <= most || i < most / 2 || i >= count - most / 2)
            utf8_add(out, utf8_visible(character));
        else if (i == most / 2)
            buffer_add(out, "…");
    }
}

static void add_repeated(struct buffer *out, char character, size_t count)
{
    for (size_t i = 0; i < count; i++)
        buffer_add_bytes(out, &character, 1);
}

/* Returns the length of the first run of backticks in `*text`, or 0, and moves past it. */
static size_t next_backticks(const char **text)
{
    const char *start = *text + strcspn(*text, "`");
    *text = start + strspn(start, "`");
    return (size_t)(*text - start);
}

static bool has_backticks(const char *text, size_t count)
{
    size_t run = next_backticks(&text);
    while (run && run != count)
        run = next_backticks(&text);
    return run != 0;
}

void markup_add_code(struct buffer *out, const char *text)
{
    struct buffer code = {0};
    markup_add_visible(&code, *text ? text : " ", LONGEST_NAME);
    const char *shown = buffer_text(&code);
    /* The shortest that will do, since renderers do not match long runs. */
    size_t ticks = 1;
    while (has_backticks(shown, ticks))
        ticks++;
    const bool is_padded =
        shown[strspn(shown, " ")] && (strchr("` ", *shown) || strchr("` ", shown[code.length - 1]));
    add_repeated(out, '`', ticks);
    buffer_format(out, is_padded ? " %s " : "%s", shown);
    add_repeated(out, '`', ticks);
    buffer_free(&code);
}

static bool is_letter(char byte)
{
    return (unsigned char)byte >= 0x80 || isalpha((unsigned char)byte);
}

static bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

/* Whether it is a word such as "isn't" or "I/O", or a figure such as "+1.5ms/op". */
static bool is_plain(const char *word)
{
    if (text_starts(word, "±"))
        word += strlen("±");
    else if ((*word == '+' || *word == '-') && is_digit(word[1]))
        word++;
    const bool is_figure = is_digit(*word);
    size_t hex_digits = 0;
    for (const char *at = word; *at; at++) {
        hex_digits = isxdigit((unsigned char)*at) ? hex_digits + 1 : 0;
        const bool joins = at > word && strchr("'-/", *at) && is_letter(at[1]);
        const bool counts = is_digit(*at) || (strchr(".,", *at) && is_digit(at[1])) || (*at == '%' && !at[1]);
        if (hex_digits == SHORTEST_COMMIT_ID || !(is_letter(*at) || joins || (is_figure && counts)))
            return false;
    }
    return !text_equal(word, "www"); /* which a full stop makes a link */
}

/* Returns the length of the name at `text`: up to a space outside its brackets, or a bracket not its own. */
static size_t name_length(const char *text)
{
    size_t length = 0, depth = 0;
    for (; text[length] && (depth || !strchr(" )", text[length])); length++) {
        if (strchr("(<[{", text[length]))
            depth++;
        else if (depth && strchr(")>]}", text[length]))
            depth--;
    }
    const size_t word = strcspn(text, " ");
    const char *after = text + length + strspn(text + length, ").,:;?");
    if (depth || (*after && *after != ' '))
        length = word;
    while (length && strchr(".,:;?", text[length - 1]))
        length--;
    return length;
}

/* Whether `text` starts with the bracket of an aside, and not with that of a name such as "(*T).run". */
static bool opens_aside(const char *text)
{
    if (*text != '(')
        return false;
    const char *end = text + 1 + strcspn(text + 1, " )");
    end += strspn(end, ").,:;?");
    return !*end || *end == ' ';
}

/* Adds a word with the punctuation around it, and returns what follows. */
static const char *add_word(struct buffer *out, const char *text, bool is_first)
{
    if (opens_aside(text))
        buffer_add_bytes(out, text++, 1);
    size_t length = name_length(text);
    if (!length)
        length = strcspn(text, " ");
    const size_t marks = strspn(text + length, ").,:;?");
    struct buffer word = {0};
    buffer_add_bytes(&word, text, length);
    const bool starts_list = is_first && marks && strspn(text, "0123456789") == length;
    const bool is_sign = !is_first && text_is_one_of(buffer_text(&word), "+ - =");
    if (is_sign || (is_plain(buffer_text(&word)) && !starts_list))
        buffer_add(out, buffer_text(&word));
    else
        markup_add_code(out, buffer_text(&word));
    buffer_free(&word);
    buffer_add_bytes(out, text + length, marks);
    return text + length + marks;
}

void markup_add_prose(struct buffer *out, const char *text)
{
    struct buffer visible = {0};
    markup_add_visible(&visible, text, LONGEST_PROSE);
    const char *at = buffer_text(&visible);
    for (bool is_first = true; *(at += strspn(at, " ")); is_first = false) {
        buffer_add(out, is_first ? "" : " ");
        at = add_word(out, at, is_first);
    }
    buffer_free(&visible);
}

void markup_add_block(struct buffer *out, const char *language, const char *lines)
{
    size_t ticks = 3;
    const char *rest = lines;
    for (size_t run; (run = next_backticks(&rest)) != 0;)
        ticks = run < ticks ? ticks : run + 1;
    add_repeated(out, '`', ticks);
    buffer_format(out, "%s\n%s", language, lines);
    add_repeated(out, '`', ticks);
    buffer_add(out, "\n");
}

void grid_add(struct grid *grid, const char *cell)
{
    vec_push(&grid->cells, memory_copy_text(cell));
}

void grid_add_all(struct grid *grid, const char *const *cells, size_t count)
{
    for (size_t i = 0; i < count; i++)
        grid_add(grid, cells[i]);
}

/* Returns each column's width, for the caller to free. */
static size_t *measure(const struct grid *grid, size_t least)
{
    const size_t columns = strlen(grid->alignments);
    size_t *widths = memory_zeroed(columns, sizeof *widths);
    for (size_t i = 0; columns && i < grid->cells.count; i++) {
        size_t width = (size_t)utf8_width(grid->cells.items[i]);
        width = width < least ? least : width > WIDEST_PADDING ? WIDEST_PADDING : width;
        if (widths[i % columns] < width)
            widths[i % columns] = width;
    }
    return widths;
}

static size_t padding(const char *cell, size_t width)
{
    const size_t own = (size_t)utf8_width(cell);
    return own < width ? width - own : 0;
}

/* Even in code a pipe ends its cell, and even there the backslash before it is dropped. */
static void add_table_cell(struct buffer *out, const char *cell, char alignment, size_t width)
{
    buffer_add(out, "| ");
    add_repeated(out, ' ', alignment == 'r' ? padding(cell, width) : 0);
    for (const char *at = cell; *at; at++)
        buffer_add_bytes(out, *at == '|' ? "\\|" : at, *at == '|' ? 2 : 1);
    add_repeated(out, ' ', alignment == 'r' ? 1 : padding(cell, width) + 1);
}

static void add_table_rule(struct buffer *out, const char *alignments, const size_t *widths)
{
    for (size_t column = 0; alignments[column]; column++) {
        buffer_add(out, "| ");
        add_repeated(out, '-', widths[column] - 1);
        buffer_add(out, alignments[column] == 'r' ? ": " : "- ");
    }
    buffer_add(out, "|\n");
}

void markup_add_table(struct buffer *out, const struct grid *grid)
{
    size_t *widths = measure(grid, strlen("---:"));
    for (size_t i = 0, column = 0; i < grid->cells.count; i++) {
        add_table_cell(out, grid->cells.items[i], grid->alignments[column], widths[column]);
        if (grid->alignments[++column])
            continue;
        buffer_add(out, "|\n");
        if (i < column)
            add_table_rule(out, grid->alignments, widths);
        column = 0;
    }
    free(widths);
}

void markup_add_columns(struct buffer *out, const struct grid *grid)
{
    size_t *widths = measure(grid, 0);
    for (size_t i = 0, column = 0, spaces = 0; i < grid->cells.count; i++) {
        const char *cell = grid->cells.items[i];
        const size_t spare = padding(cell, widths[column]);
        const bool is_right = grid->alignments[column] == 'r';
        spaces += is_right ? spare : 0;
        if (*cell) {
            add_repeated(out, ' ', spaces);
            buffer_add(out, cell);
            spaces = 0;
        }
        spaces += (is_right ? 0 : spare) + 2;
        if (!grid->alignments[++column]) {
            buffer_add(out, "\n");
            column = spaces = 0;
        }
    }
    free(widths);
}

void grid_free(struct grid *grid)
{
    for (size_t i = 0; i < grid->cells.count; i++)
        free(grid->cells.items[i]);
    vec_free(&grid->cells);
}
