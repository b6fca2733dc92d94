/* One reading of the sources, with what the readings before it add. It is constant once shared. */
#ifndef PTUI_WORKSPACE_CAPTURE_H
#define PTUI_WORKSPACE_CAPTURE_H

#include "ptui/analysis/live/accumulator.h"
#include "ptui/analysis/live/trend.h"
#include "ptui/symbols/symbolize.h"

enum live_view { VIEW_LATEST, VIEW_SUM, VIEW_CHANGE, VIEW_COUNT };

struct capture {
    _Atomic uint32_t holders;
    struct profile *subject, *base; /* `base` is the user's, or NULL */
    struct binaries *binaries;      /* its own, as the program may have been rebuilt since the last */

    struct catalog *catalogs[VIEW_COUNT]; /* outside live mode, only that of VIEW_LATEST */

    const char *source_key; /* of the label that names each sample's source, if the subject has one */

    /* Only in live mode. */
    struct profile *sum, *first;
    struct recent_captures recent;
    struct accumulator_state accumulator;
};

/* Returns an empty capture with one holder. It owns whatever is put in it. */
NEVER_NULL struct capture *capture_create(void);

/* Adds a holder, from any thread. */
struct capture *capture_retain(struct capture *capture);

/* Drops a holder; the last frees it. NULL is ignored. */
void capture_release(struct capture *capture);

#endif
