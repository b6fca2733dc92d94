/* From nodes to the places and names that outlast a query, and back. */
#include "analysis/catalog/namesakes.h"
#include "engine.h"
#include "ptui/base/regex.h"
#include "ptui/base/text.h"

enum { MATCHES_LISTED = 4 };

struct place result_place(const struct result *result, uint32_t index)
{
    const enum granularity granularity = result->summary.query.granularity;
    const struct node *node = &result->nodes[index];
    const struct routine *routine = &result->routines[node->routine];
    if (granularity == BY_BINARY)
        return routine->binary ? (struct place){.package = node->label, .home = node->label}
                               : (struct place){.package = routine->package};
    const bool has_home = granularity_has_names(granularity) || (routine->unnamed && granularity == BY_FILE);
    return (struct place){.name = granularity_has_names(granularity) ? routine->name : NULL,
                          .file = granularity != BY_PACKAGE ? routine->file : NULL,
                          .package = routine->package,
                          .home = has_home ? routine->home : NULL,
                          .line = node->line,
                          .address = node->address,
                          .short_name = routine->short_name == routine->name ? NULL : routine->short_name,
                          .detail = result->summary.query.detail};
}

/* The place may have been taken at another detail than the query has now. */
static bool has_name_of(const struct routine *routine, const struct place *place)
{
    if (text_equal(routine->name, place->name))
        return true;
    if (!routine->symbol ||
        !text_equal(routine->short_name, place->short_name ? place->short_name : place->name))
        return false;
    struct buffer name = {0};
    const bool same = place->detail == DETAIL_SHORT ||
                      (demangle_function(routine->symbol, routine->recorded_file, place->detail, &name) &&
                       text_equal(name.bytes, place->name));
    buffer_free(&name);
    return same;
}

bool place_holds(const struct place *place, const struct routine *routine, bool in_its_file)
{
    if (place_is_binary(place))
        return text_equal(routine->binary, place->home);
    if (place->name)
        return has_name_of(routine, place) &&
               (routine->is_delimited || namesakes_key_fits(routine, place->home)) &&
               (!in_its_file || text_equal(routine->file, place->file));
    if (place->file)
        return text_equal(routine->file, place->file) &&
               (*place->file || text_equal(routine->unnamed ? routine->home : NULL, place->home));
    return text_equal(routine->package, place->package);
}

/* Returns the result's own copy of `text`, or `text` itself, which then equals no routine's. */
static const char *own_copy(const struct result *result, const char *text)
{
    const uint32_t id = text ? intern_find_text(&result->table->strings, text) : NONE;
    return id == NONE ? text : intern_text(&result->table->strings, id);
}

/* Returns 0 if the node cannot stand for the place, and more the more they have in common. */
static unsigned likeness(const struct result *result, const struct node *node, const struct place *place)
{
    const enum granularity granularity = result->summary.query.granularity;
    const struct routine *routine = &result->routines[node->routine];
    if (place_is_binary(place))
        return (granularity == BY_BINARY ? node->label : routine->binary) == place->home;
    const bool name = routine->name == place->name, file = routine->file == place->file;
    const bool package = routine->package == place->package;
    const bool is_related = place->detail != result->summary.query.detail &&
                            routine->short_name == (place->short_name ? place->short_name : place->name);
    const bool fits = granularity_has_names(granularity) && place->name ? name || is_related
                      : granularity != BY_PACKAGE && place->file        ? file
                                                                        : package;
    if (!fits)
        return 0;
    const bool same_home = routine->home == place->home;
    return 1U + package + 2U * same_home + 4U * file + 8U * (place->line && node->line == place->line) +
           16U * (same_home && routine->home && !routine->unnamed) +
           32U * (place->address && node->address == place->address);
}

static bool is_heavier(const struct result *result, uint32_t a, uint32_t b)
{
    const struct figures x = result_figures(result, a), y = result_figures(result, b);
    return magnitude(x.flat) != magnitude(y.flat) ? magnitude(x.flat) > magnitude(y.flat)
                                                  : figures_order_by_cum(&x, &y) < 0;
}

/* Returns the place of the binary that holds `place`, or that place itself if none does. */
static struct place binary_around(const struct result *result, const struct place *place)
{
    for (size_t i = 0; i < result->routine_count && !place_is_binary(place); i++) {
        const struct routine *routine = &result->routines[i];
        if (routine->binary && place_holds(place, routine, false))
            return (struct place){.package = routine->binary, .home = routine->binary};
    }
    return *place;
}

uint32_t result_find(const struct result *result, const struct place *place)
{
    struct place own = result->summary.query.granularity == BY_BINARY ? binary_around(result, place) : *place;
    own.name = own_copy(result, own.name);
    own.short_name = own_copy(result, own.short_name);
    own.file = own_copy(result, own.file);
    own.package = own_copy(result, own.package);
    own.home = own_copy(result, own.home);
    uint32_t best = NONE;
    unsigned best_likeness = 1;
    for (uint32_t node = 0; node < result->node_count; node++) {
        const unsigned score = likeness(result, &result->nodes[node], &own);
        if (score >= best_likeness && result_has_row(result, node) &&
            (best == NONE || score > best_likeness || is_heavier(result, node, best))) {
            best = node;
            best_likeness = score;
        }
    }
    return best;
}

bool node_matches(const struct node *node, struct regex *regex)
{
    return regex_matches(regex, node->pprof_label) ||
           (node->label != node->pprof_label && regex_matches(regex, node->label));
}

/* Without a regex, the pattern is a name that namesakes have. */
static bool find_matching(const struct result *result, const char *pattern, struct regex *regex,
                          uint32_t *found, struct error *error)
{
    struct buffer names = {0};
    size_t count = 0;
    for (uint32_t node = 0; node < result->node_count; node++) {
        if (result_has_row(result, node) && node != result->mere_marker &&
            (regex ? node_matches(&result->nodes[node], regex)
                   : text_equal(result->nodes[node].pprof_label, pattern))) {
            *found = node;
            if (++count <= MATCHES_LISTED + 1)
                buffer_join(&names, ", ", count <= MATCHES_LISTED ? result->nodes[node].label : "...");
        }
    }
    const char *source = result->summary.subject->name;
    bool ok = !regex || regex_check(regex, error);
    if (ok && count == 0)
        ok = error_set(error, "%s: nothing matches %s", source, pattern);
    else if (ok && count > 1)
        ok = error_set(error, "%s: %s has %zu matches; name one of them: %s", source, pattern, count,
                       names.bytes);
    buffer_free(&names);
    return ok;
}

bool result_find_named(const struct result *result, const char *name, uint32_t *found, struct error *error)
{
    *found = text_equal(name, result->nodes[ALL_NODE].label) ? ALL_NODE : NONE;
    bool is_shared = false;
    for (uint32_t node = 0; node < result->node_count; node++) {
        if (!result_has_row(result, node))
            continue;
        is_shared |= text_equal(result->nodes[node].pprof_label, name);
        if (text_equal(result->nodes[node].label, name) &&
            (*found == NONE || is_heavier(result, node, *found)))
            *found = node;
    }
    if (*found != NONE || is_shared)
        return *found != NONE || find_matching(result, name, NULL, found, error);
    struct regex *regex = regex_compile(name, error);
    const bool ok = regex && find_matching(result, name, regex, found, error);
    regex_free(regex);
    return ok;
}
