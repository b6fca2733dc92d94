#include "ptui/analysis/catalog/catalog.h"

#include <pthread.h>

#include "lookup.h"
#include "ptui/analysis/catalog/lining.h"
#include "routines.h"

/* That of the screen, and that of its notes, which are by function. */
enum { GROUPINGS_KEPT = 2 };

struct catalog {
    atomic_int holders;
    struct profile *profiles[SIDES];
    struct line_guide *guide;                   /* or NULL */
    pthread_mutex_t lock;                       /* of the groupings */
    struct grouping *groupings[GROUPINGS_KEPT]; /* the last used first; or NULL */
};

struct catalog *catalog_create(struct profile *subject, struct profile *base)
{
    struct catalog *catalog = memory_zeroed(1, sizeof *catalog);
    catalog->holders = 1;
    catalog->profiles[AFTER] = profile_share(subject);
    catalog->profiles[BEFORE] = profile_share(base);
    pthread_mutex_init(&catalog->lock, NULL);
    return catalog;
}

void catalog_offer_guide(struct catalog *catalog, struct line_guide *guide)
{
    pthread_mutex_lock(&catalog->lock);
    if (catalog->profiles[BEFORE] && !catalog->guide && !catalog->groupings[0])
        catalog->guide = guide;
    else
        guide->free(guide);
    pthread_mutex_unlock(&catalog->lock);
}

const struct profile *catalog_profile(const struct catalog *catalog, size_t side)
{
    return catalog->profiles[side];
}

static struct routine_table *table_for(const struct catalog *catalog, const struct query *query,
                                       const struct task *task, struct error *error)
{
    for (size_t i = 0; i < GROUPINGS_KEPT && catalog->groupings[i]; i++) {
        struct routine_table *table = catalog->groupings[i]->table;
        if (routine_table_serves(table, query)) {
            table->holders++;
            return table;
        }
    }
    struct routine_table *table =
        routine_table_build(catalog->profiles[AFTER], catalog->profiles[BEFORE], query, task, error);
    if (table)
        table->guide = catalog->guide;
    return table;
}

static struct grouping *bring_to_front(struct catalog *catalog, const struct query *query,
                                       const struct task *task, struct error *error)
{
    struct grouping **groupings = catalog->groupings;
    size_t at = 0;
    while (at < GROUPINGS_KEPT && !(groupings[at] && grouping_serves(groupings[at], query)))
        at++;
    if (at == GROUPINGS_KEPT) {
        struct routine_table *table = table_for(catalog, query, task, error);
        if (!table)
            return NULL;
        grouping_release(groupings[--at]);
        groupings[at] = grouping_build(table, query);
    }
    for (; at > 0; at--)
        SWAP(struct grouping *, groupings[at], groupings[at - 1]);
    groupings[0]->holders++;
    return groupings[0];
}

struct grouping *catalog_grouping(struct catalog *catalog, const struct query *query, const struct task *task,
                                  struct error *error)
{
    pthread_mutex_lock(&catalog->lock);
    struct grouping *grouping = bring_to_front(catalog, query, task, error);
    pthread_mutex_unlock(&catalog->lock);
    return grouping;
}

struct catalog *catalog_retain(struct catalog *catalog)
{
    catalog->holders++;
    return catalog;
}

void catalog_release(struct catalog *catalog)
{
    if (!catalog || --catalog->holders > 0)
        return;
    for (size_t i = 0; i < GROUPINGS_KEPT; i++)
        grouping_release(catalog->groupings[i]);
    for (size_t side = 0; side < SIDES; side++)
        profile_free(catalog->profiles[side]);
    if (catalog->guide)
        catalog->guide->free(catalog->guide);
    pthread_mutex_destroy(&catalog->lock);
    free(catalog);
}
