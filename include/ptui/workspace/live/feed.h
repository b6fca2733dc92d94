/* Reading the sources again, on a thread of its own. It has no clock: its owner says when. */
#ifndef PTUI_WORKSPACE_LIVE_FEED_H
#define PTUI_WORKSPACE_LIVE_FEED_H

#include "ptui/workspace/load/sources/options.h"

enum feed_outcome {
    FEED_UNCHANGED,
    FEED_UNSETTLED, /* a file is changing; ask again shortly */
    FEED_FAILED,
    FEED_CAPTURED,
};

struct feed_reading {
    enum feed_outcome outcome;
    struct capture *capture; /* for the receiver to release; NULL unless captured */
    struct error error;
    bool was_forced;
};

struct feed;

/* `first` was read with those options, when the files had that sources_stamp. In live mode this fills in
 * its live parts, so nothing may be using it yet; only that can fail. */
struct feed *feed_create(const struct session_options *options, struct capture *first, uint64_t stamp,
                         bool only_watches, struct error *error);

/* The feed must be idle. `forced` reads files even if they seem unchanged. */
void feed_start(struct feed *feed, bool forced);

/* Whether a reading has been started and not yet collected. */
bool feed_is_busy(const struct feed *feed);

/* Readable when feed_collect has an outcome. */
int feed_descriptor(const struct feed *feed);

/* Never waits. False if no reading has ended. */
bool feed_collect(struct feed *feed, struct feed_reading *reading);

/* Cancels the reading, and waits until it has stopped. */
void feed_free(struct feed *feed);

#endif
