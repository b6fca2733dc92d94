#include "fleet.h"

#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include "ptui/base/text.h"
#include "ptui/io/url.h"

enum { OTHER_FILES = 64, STACK_SIZE = 1 << 20 };

struct queue {
    struct member *members;
    size_t count, width;          /* the latter: fetches at once */
    _Atomic size_t next, started; /* the next member to look at; the fetches so far */
    struct load_binaries binaries;
    struct task *task;
};

struct member *fleet_create(const char *const *sources, const char *const *labels, size_t count)
{
    struct member *members = memory_zeroed(count, sizeof *members);
    struct intern seen = {0};
    for (size_t i = 0; i < count; i++) {
        const uint32_t fresh = intern_count(&seen);
        members[i] = (struct member){sources[i], labels[i], .is_url = url_is_source(sources[i])};
        members[i].is_repeat = members[i].is_url && intern_add_text(&seen, sources[i]) != fresh;
    }
    intern_free(&seen);
    return members;
}

/* Keeps the cause without the name that it starts with, so that hosts which failed alike can be grouped. */
static void record_failure(struct member *member, const struct error *error)
{
    const char *name_end = error->message + strcspn(error->message, " ");
    const bool is_named = name_end > error->message && text_starts(name_end - 1, ": ");
    member->failure = memory_copy_text(is_named ? name_end + 1 : error->message);
}

static void *fetch_from(void *argument)
{
    struct queue *queue = argument;
    for (size_t i; (i = queue->next++) < queue->count && !task_cancelled(queue->task);) {
        struct member *member = &queue->members[i];
        struct error error;
        if (!member->is_url || member->is_repeat)
            continue;
        member->was_queued = queue->started++ >= queue->width;
        member->fetched = download_take(member->source, &queue->binaries.http, queue->task, &error);
        if (!member->fetched)
            record_failure(member, &error);
    }
    return NULL;
}

/* Returns how many fetches can be open at once within the limit on files. */
static size_t fetches_allowed(size_t wanted)
{
    const rlim_t needed = OTHER_FILES + wanted * FLEET_FILES_PER_FETCH;
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur >= needed)
        return wanted;
    const rlim_t files = limit.rlim_cur;
    return files > OTHER_FILES + FLEET_FILES_PER_FETCH ? (files - OTHER_FILES) / FLEET_FILES_PER_FETCH : 1;
}

static void run_queue(struct queue *queue)
{
    pthread_t threads[FLEET_MOST_AT_ONCE];
    pthread_attr_t attributes;
    size_t started = 0;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    while (started + 1 < queue->width &&
           pthread_create(&threads[started], &attributes, fetch_from, queue) == 0)
        started++;
    pthread_attr_destroy(&attributes);
    fetch_from(queue);
    while (started)
        pthread_join(threads[--started], NULL);
}

bool fleet_fetch(struct member *members, size_t count, struct load_binaries binaries, struct task *task,
                 struct error *error)
{
    size_t urls = 0;
    for (size_t i = 0; i < count; i++)
        urls += members[i].is_url;
    for (size_t i = 0; urls && i < count; i++) {
        if (members[i].is_url || text_equal(members[i].source, "-") || access(members[i].source, R_OK) == 0)
            continue;
        struct profile *profile = load_profile_with(members[i].source, binaries, task, error);
        if (!profile)
            return false;
        profile_free(profile);
    }
    if (urls) {
        const size_t width = fetches_allowed(urls < FLEET_MOST_AT_ONCE ? urls : FLEET_MOST_AT_ONCE);
        run_queue(&(struct queue){
            .members = members, .count = count, .width = width, .binaries = binaries, .task = task});
    }
    if (task_cancelled(task))
        return error_set(error, "reading was cancelled");
    return true;
}

struct profile *fleet_read(struct member *member, struct load_binaries binaries, struct task *task,
                           struct error *error)
{
    struct profile *profile = member->is_url ? download_read(member->fetched, binaries, task, error)
                                             : load_profile_with(member->source, binaries, task, error);
    if (member->fetched && !profile)
        record_failure(member, error);
    member->fetched = NULL;
    if (!profile)
        return NULL;
    member->name = memory_copy_text(profile->name);
    member->time_nanos = profile->time_nanos;
    member->duration_nanos = profile->duration_nanos;
    return profile;
}

void fleet_free(struct member *members, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        download_free(members[i].fetched);
        free(members[i].failure);
        free(members[i].name);
    }
    free(members);
}
