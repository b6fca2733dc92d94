/* Listing every line and call of a million functions takes gigabytes, and the notes quote only one. */
#include "analysis/engine/engine.h"
#include "ptui/analysis/views/listing.h"

enum { SHORTLISTED = 256 };

/* The heaviest so far, first. The last place takes what falls off. */
struct leaders {
    struct leader {
        uint64_t weight;
        const char *name;
    } places[SHORTLISTED + 1];
};

static void offer(struct leaders *leaders, struct leader leader)
{
    size_t at = SHORTLISTED;
    for (; at > 0 && leaders->places[at - 1].weight < leader.weight; at--)
        leaders->places[at] = leaders->places[at - 1];
    leaders->places[at] = leader;
}

static void shortlist_leaders(struct idmap *shortlist, const struct leaders *leaders)
{
    for (size_t i = 0; i < SHORTLISTED && leaders->places[i].name; i++)
        idmap_set(shortlist, (uintptr_t)leaders->places[i].name, 0);
}

/* Returns the most flat that a line can have in a function that is left out. */
static uint64_t choose(struct idmap *shortlist, const struct result *result)
{
    const struct listing_scope own = {.own_code = true};
    struct leaders by_flat = {0}, by_cum = {0};
    for (uint32_t node = 0; node < result->node_count; node++) {
        const struct routine *routine = &result->routines[result->nodes[node].routine];
        if (!listing_scope_holds(&own, routine))
            continue;
        const struct figures figures = result_figures(result, node);
        const uint64_t before = magnitude(figures.before.flat), after = magnitude(figures.after.flat);
        offer(&by_flat, (struct leader){before > after ? before : after, routine->name});
        offer(&by_cum, (struct leader){magnitude(figures.cum), routine->name});
    }
    shortlist_leaders(shortlist, &by_flat);
    shortlist_leaders(shortlist, &by_cum);
    return by_flat.places[SHORTLISTED - 1].weight;
}

struct listing listing_build_highlights(const struct result *result, const struct task *task)
{
    const struct listing_scope whole = {.own_code = true, .only_causes = true};
    /* Negative values can cancel within a function, which then says nothing of its lines. */
    if (result->node_count <= SHORTLISTED || result->summary.has_negatives)
        return listing_build(result, &whole, task);
    struct idmap shortlist = {0};
    const uint64_t bound = choose(&shortlist, result);
    struct listing_scope scope = whole;
    scope.shortlist = &shortlist;
    struct listing listing = listing_build(result, &scope, task);
    idmap_free(&shortlist);
    for (size_t i = 0; i < listing.lines.count; i++)
        if (magnitude(listing.lines.items[i].figures.flat) >= bound)
            return listing;
    listing_free(&listing);
    return listing_build(result, &whole, task);
}
