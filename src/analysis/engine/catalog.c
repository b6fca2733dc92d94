#include "engine.h"

struct catalog *catalog_create(struct profile *subject, struct profile *base)
{
    struct catalog *catalog = memory_zeroed(1, sizeof *catalog);
    *catalog = (struct catalog){1, profile_share(subject), profile_share(base)};
    return catalog;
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
    profile_free(catalog->base);
    profile_free(catalog->subject);
    free(catalog);
}
