#include "picks.h"

#include <inttypes.h>

#include "ptui/base/text.h"

/* A label's filter is split at commas, even escaped ones. */
static void add_literal(struct buffer *out, const char *text)
{
    for (; *text; text++) {
        if (*text == ',' || *text == '=')
            buffer_format(out, "\\x%02x", (unsigned)*text);
        else
            buffer_format(out, "%s%c", strchr("\\.+*?()|[]{}^$", *text) ? "\\" : "", *text);
    }
}

static void add_place(struct buffer *out, const struct place *place)
{
    const char *text = place->name ? place->name : place->file ? place->file : place->package;
    buffer_add(out, place->name || !place->file || *place->file == '/' ? "^" : "(^|/)");
    add_literal(out, text ? text : "");
    buffer_add(out, place->name || place->file ? "$" : "(\\.|::)");
}

/* Stacks must pass every focus, which one pattern cannot say. The latest is as a rule the narrowest. */
static bool take_place(struct filters *filters, const struct pick *pick, struct arena *arena)
{
    const char **pattern = pick->kind == PICK_FOCUS    ? &filters->focus
                           : pick->kind == PICK_IGNORE ? &filters->ignore
                                                       : &filters->hide;
    if (pick->kind == PICK_FOCUS && *pattern)
        return false;
    struct buffer text = {0};
    add_place(&text, &pick->place);
    if (*pattern)
        buffer_join(&text, "|", *pattern);
    *pattern = arena_text(arena, text.bytes);
    buffer_free(&text);
    return pick->place.name && !pick->place.line && !pick->place.address;
}

static void add_label(struct buffer *out, const struct label_choice *label)
{
    const char *unit = label->family == UNIT_TIME ? "ns" : label->family == UNIT_MEMORY ? "bytes" : "";
    buffer_format(out, "%s=", label->key);
    if (label->kind == CHOICE_RANGE) {
        buffer_format(out, "%" PRId64 "%s:%" PRId64 "%s", label->low, unit, label->high, unit);
    } else if (label->kind == CHOICE_TEXT) {
        buffer_add(out, "^");
        add_literal(out, label->text);
        buffer_add(out, "$");
    } else {
        buffer_add(out, ".");
    }
}

/* Without a key, each of a list of patterns must match some KEY:VALUE. */
static void add_labels(struct buffer *out, const struct pick *picks)
{
    for (; picks; picks = picks->earlier) {
        if (picks->kind != PICK_LABEL || picks->label.kind != CHOICE_TEXT)
            continue;
        buffer_join(out, ",", "^");
        add_literal(out, picks->label.key);
        buffer_add(out, ":");
        add_literal(out, picks->label.text);
        buffer_add(out, "$");
    }
}

static bool take_label(struct filters *filters, const struct filters *own, const struct pick *pick,
                       struct arena *arena)
{
    const char **pattern = pick->label.kind == CHOICE_ABSENT ? &filters->tagignore : &filters->tagfocus;
    if (*pattern && (pick->label.kind != CHOICE_TEXT || own->tagfocus))
        return false;
    struct buffer text = {0};
    if (*pattern)
        add_labels(&text, own->picks);
    else
        add_label(&text, &pick->label);
    *pattern = arena_text(arena, text.bytes);
    buffer_free(&text);
    return true;
}

static bool same_cost(struct cost a, struct cost b)
{
    return a.flat == b.flat && a.cum == b.cum;
}

static bool gives_the_same(const struct result *result, const struct query *query, const struct task *task)
{
    struct error error;
    struct result *other = result_compute(result_catalog(result), query, task, &error);
    bool same = other && result_node_count(other) == result_node_count(result);
    for (uint32_t node = 0; same && node < result_node_count(result); node++) {
        const struct figures a = result_figures(result, node), b = result_figures(other, node);
        same = same_cost(a.before, b.before) && same_cost(a.after, b.after);
    }
    result_release(other);
    return same;
}

struct query picks_as_patterns(const struct result *result, struct arena *arena, struct buffer *inexact,
                               const struct task *task)
{
    const struct filters *own = &result_summary(result)->query.filters;
    struct query query = result_summary(result)->query;
    struct buffer all = {0}, doubtful = {0};
    query.filters.picks = NULL;
    for (const struct pick *pick = own->picks; pick; pick = pick->earlier) {
        buffer_join(&all, ", ", pick->description);
        if (pick->kind == PICK_LABEL ? !take_label(&query.filters, own, pick, arena)
                                     : !take_place(&query.filters, pick, arena))
            buffer_join(&doubtful, ", ", pick->description);
    }
    if (own->picks && !gives_the_same(result, &query, task))
        buffer_add(inexact, buffer_text(doubtful.length ? &doubtful : &all));
    buffer_free(&all);
    buffer_free(&doubtful);
    return query;
}
