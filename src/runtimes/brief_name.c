#include "ptui/runtimes/brief_name.h"

#include <stdlib.h>

#include "name_syntax.h"
#include "ptui/base/hash.h"
#include "ptui/base/text.h"
#include "ptui/base/utf8.h"
#include "ptui/runtimes/names.h"

enum {
    MOST_SEGMENTS = 64,   /* the first of them stands for any more */
    SHORT_ARGUMENTS = 16, /* bytes, which are left as they are */
    LONG_ARGUMENTS = 40,  /* bytes, which are cut down even where there is room */
    LEAST_QUALIFIER = 4,  /* columns that are worth showing of one */
};

#define ELLIPSIS "…"

/* Segment 0 is the last, and runs from starts[1] to starts[0], the name's end. */
struct segments {
    const char *starts[MOST_SEGMENTS + 1];
    size_t count;
};

static struct segments split(const char *name)
{
    struct segments segments = {0};
    size_t left = 0;
    const char *at = name;
    for (; *at; at = syntax_next_segment(name, at))
        left++;
    segments.starts[0] = at;
    segments.count = left < MOST_SEGMENTS ? left : MOST_SEGMENTS;
    for (at = name; left; at = syntax_next_segment(name, at), left--)
        if (left < MOST_SEGMENTS)
            segments.starts[left] = at;
    segments.starts[segments.count] = name;
    return segments;
}

static size_t segment_length(const struct segments *segments, size_t index)
{
    return index < segments->count ? (size_t)(segments->starts[index] - segments->starts[index + 1]) : 0;
}

uint64_t name_rivalry(const char *name)
{
    const char *own = name_own(name);
    return hash_bytes(own, syntax_identifier_length(own), 0);
}

static size_t shared_length(const char *a, const char *b, size_t most)
{
    size_t length = 0;
    while (length < most && a[length] && a[length] == b[length])
        length++;
    return length;
}

/* Marks the word around `at`, or the signs there and the word that they lead to. */
static void mark_word(bool *marks, const char *text, size_t at)
{
    size_t start = at, end = at;
    while (start && is_word_byte(text[start - 1]))
        start--;
    while (text[end] && !is_word_byte(text[end]) && !strchr(">])}", text[end]))
        end++;
    while (is_word_byte(text[end]))
        end++;
    end += start == end && text[end];
    memset(marks + start, true, end - start);
}

/* A gap that is no wider than its ellipsis is filled. */
static void add_marked(struct buffer *out, const char *text, const bool *marks, size_t length)
{
    for (size_t at = 0, end = 1; at < length; at = end++) {
        while (end < length && marks[end] == marks[at])
            end++;
        if (marks[at] || end - at <= 2)
            buffer_add_bytes(out, text + at, end - at);
        else
            buffer_add(out, ELLIPSIS);
    }
}

void text_add_differences(struct buffer *out, const char *text, const char *const *rivals, size_t count)
{
    const size_t length = strlen(text);
    bool *marks = memory_zeroed(length + 1, sizeof *marks);
    for (size_t i = 0; i < count; i++)
        if (!text_equal(text, rivals[i]))
            mark_word(marks, text, shared_length(text, rivals[i], length));
    add_marked(out, text, marks, length);
    free(marks);
}

/* Marks where the name parts from a rival, in the last segment that differs. Returns that segment's bit. */
static uint64_t mark_difference(bool *marks, const char *name, const struct segments *own, const char *rival)
{
    const struct segments other = split(rival);
    for (size_t i = 0; i < own->count; i++) {
        const size_t length = segment_length(own, i);
        const char *start = own->starts[i + 1];
        const size_t shared = i < other.count ? shared_length(start, other.starts[i + 1], length) : 0;
        if (shared == length && length == segment_length(&other, i))
            continue;
        mark_word(marks, name, (size_t)(start - name) + shared);
        return UINT64_C(1) << i;
    }
    return 0;
}

static char *cut_arguments(const char *name, const bool *marks, int longest_kept)
{
    struct buffer out = {0};
    for (const char *at = name; *at;) {
        const char *open = syntax_next_arguments(name, at);
        const char *inside = open + (*open != '\0'), *end = *open ? syntax_group_end(name, open) : open;
        const bool is_long = end - inside > longest_kept;
        buffer_add_bytes(&out, at, (size_t)((is_long ? inside : end) - at));
        if (is_long)
            add_marked(&out, inside, marks + (inside - name), (size_t)(end - inside));
        at = end;
    }
    return buffer_take(&out);
}

static const char *unqualified(struct buffer *scratch, const char *name)
{
    buffer_cut(scratch, 0);
    syntax_add_unqualified(scratch, name);
    return buffer_text(scratch);
}

struct brief_name brief_name_create(const char *name, const char *const *rivals, size_t count)
{
    struct buffer plain = {0}, scratch = {0};
    syntax_add_unqualified(&plain, name);
    bool needs_packages = false;
    for (size_t i = 0; i < count && !needs_packages; i++)
        needs_packages =
            !text_equal(name, rivals[i]) && text_equal(buffer_text(&plain), unqualified(&scratch, rivals[i]));
    if (needs_packages) {
        buffer_cut(&plain, 0);
        buffer_add(&plain, name);
    }
    bool *marks = memory_zeroed(plain.length + 1, sizeof *marks);
    struct brief_name brief = {buffer_take(&plain)};
    const struct segments segments = split(brief.plain);
    for (size_t i = 0; i < count; i++)
        brief.telling |= mark_difference(marks, brief.plain, &segments,
                                         needs_packages ? rivals[i] : unqualified(&scratch, rivals[i]));
    brief.text = cut_arguments(brief.plain, marks, SHORT_ARGUMENTS);
    brief.terse = cut_arguments(brief.plain, marks, 0);
    buffer_free(&scratch);
    free(marks);
    return brief;
}

void brief_name_free(struct brief_name *brief)
{
    free(brief->plain);
    free(brief->text);
    free(brief->terse);
}

/* Adds `text`, which is too wide, with up to `head` columns of its start and what then fits of its end. */
static void add_cut(struct buffer *out, const char *text, int head, int width)
{
    const char *at = text;
    for (const char *next = text; *next; at = next) {
        const int columns = utf8_columns(utf8_next(&next));
        if (columns > head)
            break;
        head -= columns;
        width -= columns;
    }
    buffer_add_bytes(out, text, (size_t)(at - text));
    for (int excess = utf8_width(at) + 1 - width; excess > 0 && *at;)
        excess -= utf8_columns(utf8_next(&at));
    if (width > 0 && !text_ends(buffer_text(out), ELLIPSIS) && !text_starts(at, ELLIPSIS))
        buffer_add(out, ELLIPSIS);
    buffer_add(out, at);
}

void text_add_ends(struct buffer *out, const char *text, int width)
{
    if (utf8_width(text) <= width)
        buffer_add(out, text);
    else
        add_cut(out, text, width / 2, width);
}

/* Adds an own name. Of one that is too wide, the identifier stays, and the end, which numbers a closure. */
static void add_own(struct buffer *out, const char *name, int width)
{
    struct buffer own = {0};
    buffer_add(&own, name);
    const char *call = strstr(name, "::operator()");
    if (utf8_width(own.bytes) > width && call && strchr("}'0123456789", call[call > name ? -1 : 0]))
        buffer_cut(&own, (size_t)(call - name));
    if (utf8_width(own.bytes) > width && text_ends(own.bytes, " const"))
        buffer_cut(&own, own.length - strlen(" const"));
    const size_t identifier = syntax_identifier_length(own.bytes);
    const bool needs_end = own.bytes[identifier] && !strchr("<[(", own.bytes[identifier]);
    /* What is left in brackets are differences, of which the first is as good as the last. */
    const bool has_differences = own.bytes[identifier] && !needs_end && (int)identifier + 2 < width &&
                                 !*syntax_next_segment(own.bytes, own.bytes);
    if (utf8_width(own.bytes) > width && (int)identifier + (needs_end ? LEAST_QUALIFIER : 0) < width)
        add_cut(out, own.bytes, has_differences ? width - 2 : (int)identifier, width);
    else if (!needs_end && (int)identifier == width)
        buffer_add_bytes(out, own.bytes, identifier);
    else
        text_add_ends(out, own.bytes, width);
    buffer_free(&own);
}

/* Adds the own name after the telling segments alone, or after what there is room for of those. */
static void add_least(struct buffer *out, const struct brief_name *brief, const struct segments *segments,
                      int width)
{
    const char *own = name_own(brief->text);
    struct buffer qualifier = {0};
    for (size_t i = segments->count; i-- > 0 && segments->starts[i + 1] < own;) {
        if (brief->telling >> i & 1)
            buffer_add_bytes(&qualifier, segments->starts[i + 1], segment_length(segments, i));
        else if (qualifier.length && !text_ends(qualifier.bytes, ELLIPSIS))
            buffer_add(&qualifier, ELLIPSIS);
    }
    const size_t start = out->length;
    const int spare = width - utf8_width(own), most = width - (int)syntax_identifier_length(own) - 1;
    const int room = spare >= width / 3 ? spare
                     : most < width / 3 ? (spare > most ? spare : most)
                                        : width / 3;
    if (room >= LEAST_QUALIFIER || utf8_width(buffer_text(&qualifier)) <= spare)
        text_add_ends(out, buffer_text(&qualifier) + strspn(buffer_text(&qualifier), "_"),
                      room > spare ? room : spare);
    add_own(out, own, width - utf8_width(buffer_text(out) + start));
    buffer_free(&qualifier);
}

/* Returns the longest end of the brief name that fits and has every telling segment, or NULL. */
static const char *fitting_end(const struct brief_name *brief, const struct segments *segments,
                               struct name_room room)
{
    const char *own = name_own(brief->text), *package = name_without_path(brief->text);
    for (size_t i = segments->count; i-- > 0 && segments->starts[i + 1] <= own;) {
        const char *start = segments->starts[i + 1];
        const bool is_telling = brief->telling >> i & 1;
        if ((is_telling || start >= package || start == own) && utf8_width(start) <= room.width)
            return start;
        if (is_telling)
            break;
    }
    return NULL;
}

static void add_fitted(struct buffer *out, const char *name, const struct brief_name *brief,
                       struct name_room room)
{
    const struct segments segments = split(brief->text);
    const char *end = fitting_end(brief, &segments, room);
    if (!end) {
        const struct brief_name terse = {.text = brief->terse, .telling = brief->telling};
        const struct segments parts = split(terse.text);
        end = fitting_end(&terse, &parts, room);
        if (end)
            buffer_add(out, end);
        else
            add_least(out, &terse, &parts, room.width);
        return;
    }
    /* All three forms are alike up to their first bracket. */
    const size_t dropped = (size_t)(end - brief->text);
    const char *const forms[] = {strstr(name, "go.shape.") ? brief->plain : name, brief->plain, brief->text};
    for (size_t i = 0; i < 2 * COUNT_OF(forms); i++) {
        const char *form = forms[i / 2];
        const size_t skipped = i % 2 || room.without_path ? dropped : 0;
        if (strncmp(form, brief->text, skipped) == 0 &&
            strlen(form) <= strlen(brief->text) + LONG_ARGUMENTS &&
            utf8_width(form + skipped) <= room.width) {
            buffer_add(out, form + skipped);
            return;
        }
    }
}

void name_add_fitted(struct buffer *out, const char *name, const struct brief_name *brief,
                     struct name_room room)
{
    buffer_add(out, "");
    if (!*name || room.width <= 0)
        return;
    struct brief_name alone = brief ? (struct brief_name){0} : brief_name_create(name, NULL, 0);
    add_fitted(out, name, brief ? brief : &alone, room);
    brief_name_free(&alone);
}
