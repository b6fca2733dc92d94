#include "ptui/workspace/live/feed.h"

#include <sys/stat.h>

#include "ptui/base/hash.h"
#include "ptui/base/text.h"
#include "ptui/workspace/load/load.h"
#include "workspace/load/reading.h"

/* A file that never comes to rest is read anyway after so many looks. */
enum { MOST_UNSETTLED_LOOKS = 10 };

/* While the job runs, all but `worker` are its own. */
struct feed {
    struct job job;
    struct worker *worker;
    struct workspace_options options;
    bool only_watches;
    struct profile *kept_base;       /* one that is not read again; or NULL */
    struct accumulator *accumulator; /* NULL outside live mode */
    struct capture *previous;
    uint64_t read_stamp, seen_stamp;
    unsigned unsettled_looks;
    struct feed_news news;
};

static bool is_stream(const char *source)
{
    struct stat status;
    return text_equal(source, "-") ||
           (stat(source, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

static bool are_files(const text_vec *sources)
{
    struct stat status;
    for (size_t i = 0; i < sources->count; i++)
        if (text_equal(sources->items[i], "-") || stat(sources->items[i], &status) != 0 ||
            !S_ISREG(status.st_mode))
            return false;
    return true;
}

const char *feed_unrepeatable_source(const struct workspace_options *options)
{
    for (size_t i = 0; i < options->sources.count; i++)
        if (is_stream(options->sources.items[i]))
            return load_source_name(options->sources.items[i]);
    return NULL;
}

bool feed_only_watches(const struct workspace_options *options)
{
    return options->sources.count && are_files(&options->sources);
}

uint64_t feed_stamp(const struct workspace_options *options)
{
    const text_vec *const lists[] = {&options->sources, &options->bases, &options->diff_bases};
    uint64_t stamp = 0;
    for (size_t list = 0; list < COUNT_OF(lists); list++) {
        for (size_t i = 0; i < lists[list]->count; i++) {
            struct stat status;
            if (stat(lists[list]->items[i], &status) != 0 || !S_ISREG(status.st_mode))
                status = (struct stat){0};
            const int64_t marks[] = {(int64_t)status.st_dev, (int64_t)status.st_ino, status.st_size,
                                     status.st_mtim.tv_sec,  status.st_mtim.tv_nsec, status.st_ctim.tv_sec,
                                     status.st_ctim.tv_nsec};
            stamp = hash_bytes(marks, sizeof marks, stamp);
        }
    }
    return stamp;
}

/* Half of a text file is often a valid profile, so a file must look the same twice before it is read. */
static bool is_due(struct feed *feed, uint64_t stamp)
{
    const bool is_at_rest = stamp == feed->seen_stamp;
    feed->seen_stamp = stamp;
    if (feed->news.was_forced || !feed->only_watches)
        return true;
    feed->news.outcome = stamp == feed->read_stamp ? FEED_UNCHANGED : FEED_UNSETTLED;
    return stamp != feed->read_stamp && (is_at_rest || ++feed->unsettled_looks > MOST_UNSETTLED_LOOKS);
}

static void read_again(struct job *job)
{
    struct feed *feed = (struct feed *)job;
    struct feed_news *news = &feed->news;
    const uint64_t stamp = feed_stamp(&feed->options);
    if (!is_due(feed, stamp))
        return;
    feed->unsettled_looks = 0;
    struct capture *capture = capture_create();
    capture->base = feed->kept_base ? profile_share(feed->kept_base) : NULL;
    const bool was_read = reading_run(capture, &feed->options, &job->task, &news->error);
    if (feed->only_watches && !news->was_forced && feed_stamp(&feed->options) != stamp) {
        capture_release(capture);
        return;
    }
    feed->read_stamp = stamp;
    if (!was_read ||
        (feed->accumulator && !capture_follow(capture, feed->previous, feed->accumulator, &news->error))) {
        capture_release(capture);
        news->outcome = FEED_FAILED;
        return;
    }
    if (feed->accumulator) {
        capture_release(feed->previous);
        feed->previous = capture_retain(capture);
    }
    news->outcome = FEED_CAPTURED;
    news->capture = capture;
}

static void finish_reading(struct job *job)
{
    (void)job;
}

struct feed *feed_create(struct workspace *workspace, struct error *error)
{
    struct feed *feed = memory_zeroed(1, sizeof *feed);
    struct workspace_options *options = &feed->options;
    *options = workspace->options;
    feed->worker = worker_create();
    feed->only_watches = workspace->only_files;
    feed->read_stamp = feed->seen_stamp = workspace->stamp;
    /* A base that was fetched or piped stands for a moment that will not come again. */
    if (!are_files(&options->bases) || !are_files(&options->diff_bases))
        feed->kept_base = profile_share(workspace->capture->base);
    if (!options->live_milliseconds)
        return feed;
    const bool is_fleet = workspace->capture->source_key != NULL;
    options->http.unsaved = true;
    feed->accumulator = accumulator_create(is_fleet, ACCUMULATOR_MOST_STACKS);
    feed->previous = capture_retain(workspace->capture);
    if (capture_follow(workspace->capture, NULL, feed->accumulator, error))
        return feed;
    feed_free(feed);
    return NULL;
}

void feed_start(struct feed *feed, bool forced)
{
    feed->job = (struct job){.run = read_again, .finish = finish_reading};
    feed->news = (struct feed_news){.was_forced = forced};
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

bool feed_collect(struct feed *feed, struct feed_news *news)
{
    if (!worker_collect(feed->worker, 0))
        return false;
    *news = feed->news;
    feed->news.capture = NULL;
    return true;
}

void feed_free(struct feed *feed)
{
    if (!feed)
        return;
    worker_free(feed->worker);
    capture_release(feed->news.capture);
    capture_release(feed->previous);
    accumulator_free(feed->accumulator);
    profile_free(feed->kept_base);
    free(feed);
}
