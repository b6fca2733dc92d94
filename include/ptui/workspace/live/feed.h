/* Reading the sources again, on a thread of its own. It has no clock: its owner says when. */
#ifndef PTUI_WORKSPACE_LIVE_FEED_H
#define PTUI_WORKSPACE_LIVE_FEED_H

#include "ptui/workspace/workspace.h"

enum feed_outcome {
    FEED_UNCHANGED,
    FEED_UNSETTLED, /* a file is changing; ask again shortly */
    FEED_FAILED,
    FEED_CAPTURED,
};

struct feed_news {
    enum feed_outcome outcome;
    struct capture *capture; /* for the receiver to release; NULL unless captured */
    struct error error;
    bool was_forced;
};

struct feed;

/* Returns the name of a source that can be read only once, such as a pipe; or NULL. */
const char *feed_unrepeatable_source(const struct workspace_options *options);

/* Whether every source is a file, so that it is read only when it changes. */
bool feed_only_watches(const struct workspace_options *options);

/* Returns a number that changes whenever one of the files does. */
uint64_t feed_stamp(const struct workspace_options *options);

/* In live mode this enters the workspace's capture as the first, so nothing may be using that yet. */
struct feed *feed_create(struct workspace *workspace, struct error *error);

/* The feed must be idle. `forced` reads files even if they seem unchanged. */
void feed_start(struct feed *feed, bool forced);

/* Whether a reading has been started and not yet collected. */
bool feed_is_busy(const struct feed *feed);

/* Readable when feed_collect has news. */
int feed_descriptor(const struct feed *feed);

/* Never waits. False if there is no news. */
bool feed_collect(struct feed *feed, struct feed_news *news);

/* Cancels the reading, and waits until it has stopped. */
void feed_free(struct feed *feed);

#endif
