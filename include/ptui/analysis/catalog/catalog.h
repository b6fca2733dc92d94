/* The functions of a profile, or of two that are compared. It keeps what one query has worked out and the
 * next can use, so ask all queries of the same catalog. Any thread may use it. */
#ifndef PTUI_ANALYSIS_CATALOG_CATALOG_H
#define PTUI_ANALYSIS_CATALOG_CATALOG_H

#include "ptui/profile/profile.h"

struct catalog;
struct line_guide;

/* Returns a catalog with one holder, at once: the first query fills it. It shares the profiles, of which
 * `base` may be NULL. */
NEVER_NULL struct catalog *catalog_create(struct profile *subject, struct profile *base);

/* Takes over the guide, and aligns the base's lines by it if no query has been asked yet. */
void catalog_offer_guide(struct catalog *catalog, struct line_guide *guide);

/* Adds a holder. The last catalog_release frees it; NULL passes. */
struct catalog *catalog_retain(struct catalog *catalog);
void catalog_release(struct catalog *catalog);

#endif
