#include "ptui/workspace/live/feed.h"

#include "follow.h"
#include "ptui/workspace/load/sources/sources.h"
#include "ptui/workspace/worker.h"
#include "workspace/load/sources/reading.h"

/* A file that never comes to rest is read anyway after so many looks. */
enum { MOST_UNSETTLED_LOOKS = 10 };

/* While the job runs, all but `worker` are its own. */
struct feed {
    struct job job;
    struct worker *worker;
    struct session_options options;
    bool only_watches;
    struct profile *kept_base;       /* one that is not read again; or NULL */
    struct accumulator *accumulator; /* NULL outside live mode */
    struct capture *previous;
    uint64_t read_stamp, seen_stamp;
    unsigned unsettled_looks;
    struct feed_reading reading;
};

/* Half of a text file is often a valid profile, so a file must look the same twice before it is read. */
static bool is_due(struct feed *feed, uint64_t stamp)
{
    const bool is_at_rest = stamp == feed->seen_stamp;
    feed->seen_stamp = stamp;
    if (feed->reading.was_forced || !feed->only_watches)
        return true;
    feed->reading.outcome = stamp == feed->read_stamp ? FEED_UNCHANGED : FEED_UNSETTLED;
    return stamp != feed->read_stamp && (is_at_rest || ++feed->unsettled_looks > MOST_UNSETTLED_LOOKS);
}

static void read_again(struct job *job)
{
    struct feed *feed = (struct feed *)job;
    struct feed_reading *reading = &feed->reading;
    const uint64_t stamp = sources_stamp(&feed->options);
    if (!is_due(feed, stamp))
        return;
    feed->unsettled_looks = 0;
    struct capture *capture = capture_create();
    capture->base = feed->kept_base ? profile_share(feed->kept_base) : NULL;
    const bool was_read = reading_run(capture, &feed->options, &job->task, &reading->error);
    if (feed->only_watches && !reading->was_forced && sources_stamp(&feed->options) != stamp) {
        capture_release(capture);
        return;
    }
    feed->read_stamp = stamp;
    if (!was_read ||
        (feed->accumulator && !capture_follow(capture, feed->previous, feed->accumulator, &reading->error))) {
        capture_release(capture);
        reading->outcome = FEED_FAILED;
        return;
    }
    if (feed->accumulator) {
        capture_release(feed->previous);
        feed->previous = capture_retain(capture);
    }
    reading->outcome = FEED_CAPTURED;
    reading->capture = capture;
}

struct feed *feed_create(const struct session_options *options, struct capture *first, uint64_t stamp,
                         bool only_watches, struct error *error)
{
    struct feed *feed = memory_zeroed(1, sizeof *feed);
    feed->options = *options;
    feed->worker = worker_create();
    feed->only_watches = only_watches;
    feed->read_stamp = feed->seen_stamp = stamp;
    /* A base that was fetched or piped cannot be had again as it was. */
    if (!sources_are_files(&options->bases) || !sources_are_files(&options->diff_bases))
        feed->kept_base = profile_share(first->base);
    if (!options->live_milliseconds)
        return feed;
    const bool is_fleet = first->source_key != NULL;
    feed->options.http.unsaved = true;
    feed->accumulator = accumulator_create(is_fleet, ACCUMULATOR_MOST_STACKS);
    feed->previous = capture_retain(first);
    if (capture_follow(first, NULL, feed->accumulator, error))
        return feed;
    feed_free(feed);
    return NULL;
}

void feed_start(struct feed *feed, bool forced)
{
    feed->job = (struct job){.run = read_again};
    feed->reading = (struct feed_reading){.was_forced = forced};
    worker_submit(feed->worker, &feed->job);
}

bool feed_is_busy(const struct feed *feed)
{
    return !worker_idle(feed->worker);
}

int feed_descriptor(const struct feed *feed)
{
    return worker_descriptor(feed->worker);
}

bool feed_collect(struct feed *feed, struct feed_reading *reading)
{
    if (!worker_collect(feed->worker, 0))
        return false;
    *reading = feed->reading;
    feed->reading.capture = NULL;
    return true;
}

void feed_free(struct feed *feed)
{
    if (!feed)
        return;
    worker_free(feed->worker);
    capture_release(feed->reading.capture);
    capture_release(feed->previous);
    accumulator_free(feed->accumulator);
    profile_free(feed->kept_base);
    free(feed);
}
