/* Which of a V8 profile's nodes are one function. */
#include <inttypes.h>

#include "ptui/base/text.h"
#include "v8.h"

bool v8_node_is(const struct v8 *v8, const struct v8_node *node, const char *name)
{
    return !node->site.url && text_equal(profile_text(v8->profile, node->site.name), name);
}

/* Bun writes V8's layout with JavaScriptCore's names. */
static bool is_from_bun(const struct v8 *v8)
{
    for (size_t i = 0; !v8->is_tree && i < v8->nodes.count; i++) {
        const struct call_site *site = &v8->nodes.items[i].site;
        if (text_is_one_of(profile_text(v8->profile, site->name),
                           "(module) (unknown) (host) moduleEvaluation loadAndEvaluateModule") ||
            text_equal(profile_text(v8->profile, site->url), "[native code]"))
            return true;
    }
    return false;
}

static bool has_marks_of_v8(const struct v8 *v8)
{
    for (size_t i = 0; i < v8->nodes.count; i++) {
        const struct v8_node *node = &v8->nodes.items[i];
        if (v8_node_is(v8, node, "(program)") || v8_node_is(v8, node, "(idle)") ||
            v8_node_is(v8, node, "(garbage collector)"))
            return true;
    }
    return false;
}

/* Whether a name comes at two places of a file, on lines at most `distance` apart. */
static bool has_namesakes_within(const struct v8 *v8, int32_t distance)
{
    struct idmap latest = {0}; /* nodes, by name and file */
    bool found = false;
    for (uint32_t i = 0; i < v8->nodes.count && !found; i++) {
        const struct call_site site = v8->nodes.items[i].site;
        if (!site.name || !site.url || !site.line)
            continue;
        const uint64_t key = idmap_pair(site.name, site.url);
        const struct call_site other = v8->nodes.items[idmap_add(&latest, key, i)].site;
        found = (other.line != site.line || other.column != site.column) &&
                abs(other.line - site.line) <= distance;
        idmap_set(&latest, key, i);
    }
    idmap_free(&latest);
    return found;
}

/* Before Bun wrote positionTicks, it gave a node for each place that was running. Functions of one name
 * hardly start as close together as those places lie. */
static bool has_running_lines(const struct v8 *v8, bool is_bun)
{
    enum { CLOSE_LINES = 4 };
    return !v8->is_tree && !v8->is_heap && !v8->ticks.count &&
           (is_bun || (!has_marks_of_v8(v8) && has_namesakes_within(v8, CLOSE_LINES)));
}

/* In minified code, many functions have one name and one line. Their columns go into their names. */
static void name_by_columns(struct v8 *v8)
{
    struct intern places = {0};
    index_vec place_of = {0};
    VEC(int32_t) columns = {0}; /* by place; -1 if there are several */
    for (size_t i = 0; i < v8->nodes.count; i++) {
        const struct call_site site = v8->nodes.items[i].site;
        const uint32_t key[] = {site.name, site.url, (uint32_t)site.line};
        const uint32_t place = intern_add(&places, key, sizeof key);
        vec_push(&place_of, place);
        if (place >= columns.count)
            vec_push(&columns, site.column);
        else if (columns.items[place] != site.column)
            columns.items[place] = -1;
    }
    struct buffer name = {0};
    for (size_t i = 0; i < place_of.count; i++) {
        struct call_site *site = &v8->nodes.items[i].site;
        const char *given = profile_text(v8->profile, site->name);
        if (columns.items[place_of.items[i]] >= 0 || !site->url || call_is_anonymous(given))
            continue;
        buffer_cut(&name, 0);
        buffer_format(&name, "%s:%" PRId32 ":%" PRId32, given, site->line, site->column);
        site->name = profile_intern(v8->profile, name.bytes);
    }
    buffer_free(&name);
    vec_free(&columns);
    vec_free(&place_of);
    intern_free(&places);
}

void v8_identify_functions(struct v8 *v8)
{
    const bool is_bun = is_from_bun(v8);
    v8->has_running_lines = has_running_lines(v8, is_bun);
    if (!v8->has_running_lines) {
        /* In Bun, a generator or an async function has two columns. */
        if (!is_bun)
            name_by_columns(v8);
        return;
    }
    if (has_namesakes_within(v8, INT32_MAX))
        profile_add_note(v8->profile, "namesakes",
                         "%s seems to give the lines that were running, as older Bun does, and not where "
                         "functions start. So functions of one name in one file share a row.",
                         v8->profile->name);
    /* These lines count from 1 already. */
    for (size_t i = 0; i < v8->nodes.count; i++)
        v8->nodes.items[i].site.line -= v8->nodes.items[i].site.line > 0;
}
