/* Figures by address. Only the code says which addresses are one instruction, so there are two steps:
 * sites_find lists the addresses, and sites_add_up counts them in the groups that the caller has made. */
#ifndef PTUI_ANALYSIS_VIEWS_SITES_H
#define PTUI_ANALYSIS_VIEWS_SITES_H

#include "ptui/analysis/views/listing.h"

enum site_level { SITE_INSTRUCTION, SITE_SYMBOL, SITE_FUNCTION, SITE_LEVELS };

/* A frame of a function in scope, through which some sample passes. */
struct site {
    const struct profile *profile;
    const struct routine *routine;
    uint32_t frame;
    bool is_return;               /* the address is of a call under way, not of an interrupted instruction */
    uint32_t groups[SITE_LEVELS]; /* for the caller to set; NONE at first */
};

struct sites {
    const struct result *result;
    VEC(struct site) list;
    uint32_t *of_frame[2]; /* by side, then by frame and is_return */
};

struct site_group {
    struct figures figures;       /* each sample once */
    const struct routine *callee; /* the heaviest that is called from its instruction; or NULL */
};

/* Lists the sites of the scope. What is returned points into `result`, and is incomplete if the task was
 * cancelled. */
struct sites sites_find(const struct result *result, const struct listing_scope *scope,
                        const struct task *task);

/* Returns the groups, whose numbers are below `count` on every level, for the caller to free. */
NEVER_NULL struct site_group *sites_add_up(const struct sites *sites, size_t count, const struct task *task);

void sites_free(struct sites *sites);

/* Both point into the site's profile. */
static inline const struct frame *site_frame(const struct site *site)
{
    return &site->profile->frames.items[site->frame];
}

static inline const struct location *site_location(const struct site *site)
{
    return &site->profile->locations.items[site_frame(site)->location];
}

#endif
