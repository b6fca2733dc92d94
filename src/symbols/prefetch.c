#include "ptui/symbols/prefetch.h"

#include <pthread.h>

#include "binaries.h"
#include "ptui/profile/builder.h"

struct request {
    struct mapping mapping;
    const char *file, *build_id; /* a profile's texts never move */
};

struct prefetcher {
    struct binaries *binaries;
    struct profile *copy; /* of the mappings alone; the thread's own */
    size_t followed;
    pthread_t thread;
    pthread_mutex_t lock; /* of the rest */
    pthread_cond_t changed;
    VEC(struct request) requests;
    size_t next;
    bool is_ending;
};

static bool wait_for_request(struct prefetcher *prefetcher, struct request *request)
{
    pthread_mutex_lock(&prefetcher->lock);
    while (!prefetcher->is_ending && prefetcher->next == prefetcher->requests.count)
        pthread_cond_wait(&prefetcher->changed, &prefetcher->lock);
    const bool has_one = !prefetcher->is_ending;
    if (has_one)
        *request = prefetcher->requests.items[prefetcher->next++];
    pthread_mutex_unlock(&prefetcher->lock);
    return has_one;
}

static void *serve(void *argument)
{
    struct prefetcher *prefetcher = argument;
    struct profile *copy = prefetcher->copy;
    binary_frames frames = {0};
    for (struct request request; wait_for_request(prefetcher, &request);) {
        /* Without an id, only its samples can say which file it is. But by then that may be gone. */
        if (!*request.build_id) {
            if (*request.file == '/')
                binaries_open(prefetcher->binaries, request.file);
            continue;
        }
        request.mapping.file = profile_intern(copy, request.file);
        request.mapping.build_id = profile_intern(copy, request.build_id);
        const uint32_t mapping = profile_add_mapping(copy, request.mapping);
        struct binary *binary = binaries_for_mapping(prefetcher->binaries, copy, mapping)->binary;
        if (binary) /* any address makes it read its tables */
            binary_frames_at(binary, 0, !prefetcher->binaries->options.symbols_only, &frames);
    }
    vec_free(&frames);
    return NULL;
}

static void free_prefetcher(struct prefetcher *prefetcher)
{
    pthread_cond_destroy(&prefetcher->changed);
    pthread_mutex_destroy(&prefetcher->lock);
    vec_free(&prefetcher->requests);
    profile_free(prefetcher->copy);
    free(prefetcher);
}

struct prefetcher *prefetcher_start(struct binaries *binaries, const struct task *task)
{
    if (!binaries || binaries->options.none)
        return NULL;
    struct prefetcher *prefetcher = memory_zeroed(1, sizeof *prefetcher);
    prefetcher->binaries = binaries;
    prefetcher->copy = profile_create("");
    pthread_mutex_init(&prefetcher->lock, NULL);
    pthread_cond_init(&prefetcher->changed, NULL);
    binaries_watch(binaries, task);
    if (pthread_create(&prefetcher->thread, NULL, serve, prefetcher) == 0)
        return prefetcher;
    binaries_watch(binaries, NULL);
    free_prefetcher(prefetcher);
    return NULL;
}

void prefetcher_follow(struct prefetcher *prefetcher, const struct profile *profile)
{
    for (; prefetcher && prefetcher->followed < profile->mappings.count; prefetcher->followed++) {
        const struct mapping mapping = profile->mappings.items[prefetcher->followed];
        pthread_mutex_lock(&prefetcher->lock);
        vec_push(&prefetcher->requests, (struct request){mapping, profile_text(profile, mapping.file),
                                                         profile_text(profile, mapping.build_id)});
        pthread_cond_signal(&prefetcher->changed);
        pthread_mutex_unlock(&prefetcher->lock);
    }
}

void prefetcher_finish(struct prefetcher *prefetcher)
{
    if (!prefetcher)
        return;
    pthread_mutex_lock(&prefetcher->lock);
    prefetcher->is_ending = true;
    pthread_cond_signal(&prefetcher->changed);
    pthread_mutex_unlock(&prefetcher->lock);
    pthread_join(prefetcher->thread, NULL);

    binaries_watch(prefetcher->binaries, NULL);
    binaries_forget_profiles(prefetcher->binaries);
    free_prefetcher(prefetcher);
}
