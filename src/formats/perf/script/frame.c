/* A frame is: address symbol+offset (binary). Its source may follow on a line of its own. */
#include <ctype.h>

#include "line.h"

static struct slice rest_of_line(const char *start)
{
    return slice_trim_end(start, start + strcspn(start, "\r\n"));
}

static bool cut_suffix(struct slice *text, const char *suffix)
{
    if (!slice_ends(*text, suffix))
        return false;
    *text = slice_trim_end(text->start, text->end - strlen(suffix));
    return true;
}

static bool cut_offset(struct slice *text)
{
    struct slice rest = *text;
    while (rest.end > rest.start && isxdigit((unsigned char)rest.end[-1]))
        rest.end--;
    const bool has_offset = rest.end < text->end && cut_suffix(&rest, "+0x");
    *text = has_offset ? rest : *text;
    return has_offset;
}

static bool starts_word(struct slice text, const char *at)
{
    return at == text.start || at[-1] == ' ';
}

static bool opens_path(struct slice text, const char *at)
{
    return *at == '(' && starts_word(text, at) && at + 1 < text.end && (at[1] == '/' || at[1] == '[');
}

static const char *find_last_path(struct slice text)
{
    for (const char *at = text.end; at > text.start;)
        if (opens_path(text, --at))
            return at;
    return NULL;
}

/* Returns where the parentheses around the binary open, or NULL. Both the symbol and the path may have
 * parentheses of their own. */
static const char *find_binary(struct slice text)
{
    if (!slice_ends(text, ")"))
        return NULL;
    const char *group = slice_last_group(text);
    if (!group || !starts_word(text, group))
        return find_last_path(text);
    const bool has_parameters = group + strcspn(group, ",*&<)") + 1 < text.end;
    return opens_path(text, group) || group[1] == '.' || !has_parameters ? group : find_last_path(text);
}

static void cut_extras(struct slice *text)
{
    static const char *const extras[] = {" ABI:", " ilen: ", " insn: ", " IPC: ", " 0x"};
    const char *path = find_last_path(*text);
    if (path) {
        const char *close = memrchr(path, ')', (size_t)(text->end - path));
        text->end = close ? close + 1 : text->end;
        return;
    }
    for (size_t i = 0; i < COUNT_OF(extras); i++) {
        const char *extra = slice_find(*text, extras[i]);
        if (extra)
            *text = slice_trim_end(text->start, extra);
    }
}

bool script_parse_frame(const char *text, bool in_heading, struct script_frame *frame)
{
    const char *at = text;
    *frame = (struct script_frame){0};
    if (!field_hex(&at, &frame->address) || !(script_ends_line(*at) || field_is_blank(*at)))
        return false;
    frame->is_aligned = at - text > SCRIPT_ADDRESS_WIDTH;
    struct slice rest = rest_of_line(field_start(at));
    if (in_heading)
        cut_extras(&rest);
    frame->is_inlined = cut_suffix(&rest, "(inlined)");
    const char *open = find_binary(rest);
    frame->binary = open ? slice_trim_end(open + 1, rest.end - 1) : slice_of("");
    (void)cut_offset(&frame->binary);
    (void)cut_suffix(&frame->binary, " (deleted)");
    frame->symbol = open ? slice_trim_end(rest.start, open) : rest;
    const bool has_offset = cut_offset(&frame->symbol);
    frame->ending = frame->is_inlined || open ? ENDS_IN_BINARY : has_offset ? ENDS_IN_OFFSET : ENDS_IN_SYMBOL;
    if (slice_is(frame->symbol, "[unknown]"))
        frame->symbol = slice_of("");
    if (slice_is(frame->binary, "[unknown]") || slice_is(frame->binary, "unknown"))
        frame->binary = slice_of("");
    return true;
}

bool script_parse_source(const char *line, struct script_source *source)
{
    if (!text_starts(line, "  ") || field_is_blank(line[2]))
        return false;
    struct slice text = rest_of_line(line + 2);
    *source = (struct script_source){.file = slice_of(""), .is_inlined = cut_suffix(&text, "(inlined)")};
    const char *note = slice_find(text, " (discriminator ");
    text.end = note ? note : text.end;
    /* Without a line, perf prints binary[address] or symbol+offset. */
    if (slice_ends(text, "]")) {
        const char *open = memrchr(text.start, '[', slice_length(text));
        return open && open[-1] != ' ' &&
               slice_is_all((struct slice){open + 1, text.end - 1}, HEX_DIGITS "x");
    }
    const char *digits = text.end;
    while (digits > text.start && (isdigit((unsigned char)digits[-1]) || digits[-1] == '?'))
        digits--;
    if (digits == text.start || digits == text.end || (digits[-1] != ':' && digits[-1] != '+'))
        return false;
    if (*text.start != '?' && slice_take_line_number(&text, &source->line))
        source->file = slice_trim(text);
    return true;
}

bool script_is_other_field(const char *line)
{
    return (*line == '|' && line[1] >= '0' && line[1] <= '9') || text_starts(line, " ABI:") ||
           text_starts(line, " ilen: ") || text_starts(line, " insn: ");
}
