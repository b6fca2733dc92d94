#include "ptui/symbols/prefetch.h"

#include <pthread.h>

#include "binaries.h"
#include "ptui/profile/builder.h"

struct request {
    struct mapping mapping;
    const char *file, *build_id; /* a profile's texts never move */
};

struct warmer {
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

static bool wait_for_request(struct warmer *warmer, struct request *request)
{
    pthread_mutex_lock(&warmer->lock);
    while (!warmer->is_ending && warmer->next == warmer->requests.count)
        pthread_cond_wait(&warmer->changed, &warmer->lock);
    const bool has_one = !warmer->is_ending;
    if (has_one)
        *request = warmer->requests.items[warmer->next++];
    pthread_mutex_unlock(&warmer->lock);
    return has_one;
}

static void *serve(void *argument)
{
    struct warmer *warmer = argument;
    struct profile *copy = warmer->copy;
    binary_frames frames = {0};
    for (struct request request; wait_for_request(warmer, &request);) {
        request.mapping.file = profile_intern(copy, request.file);
        request.mapping.build_id = profile_intern(copy, request.build_id);
        vec_push(&copy->mappings, request.mapping);
        struct binary *binary =
            binaries_for_mapping(warmer->binaries, copy, (uint32_t)copy->mappings.count - 1)->binary;
        if (binary) /* any address makes it read its tables */
            binary_frames_at(binary, 0, !warmer->binaries->options.symbols_only, &frames);
    }
    vec_free(&frames);
    return NULL;
}

static void free_warmer(struct warmer *warmer)
{
    pthread_cond_destroy(&warmer->changed);
    pthread_mutex_destroy(&warmer->lock);
    vec_free(&warmer->requests);
    profile_free(warmer->copy);
    free(warmer);
}

struct warmer *warmer_start(struct binaries *binaries, const struct task *task)
{
    if (!binaries || binaries->options.none)
        return NULL;
    struct warmer *warmer = memory_zeroed(1, sizeof *warmer);
    warmer->binaries = binaries;
    warmer->copy = profile_create("");
    pthread_mutex_init(&warmer->lock, NULL);
    pthread_cond_init(&warmer->changed, NULL);
    binaries_watch(binaries, task);
    if (pthread_create(&warmer->thread, NULL, serve, warmer) == 0)
        return warmer;
    binaries_watch(binaries, NULL);
    free_warmer(warmer);
    return NULL;
}

void warmer_follow(struct warmer *warmer, const struct profile *profile)
{
    for (; warmer && warmer->followed < profile->mappings.count; warmer->followed++) {
        const struct mapping mapping = profile->mappings.items[warmer->followed];
        if (!mapping.build_id) /* only its samples can say which file it is */
            continue;
        pthread_mutex_lock(&warmer->lock);
        vec_push(&warmer->requests, (struct request){mapping, profile_text(profile, mapping.file),
                                                     profile_text(profile, mapping.build_id)});
        pthread_cond_signal(&warmer->changed);
        pthread_mutex_unlock(&warmer->lock);
    }
}

void warmer_finish(struct warmer *warmer)
{
    if (!warmer)
        return;
    pthread_mutex_lock(&warmer->lock);
    warmer->is_ending = true;
    pthread_cond_signal(&warmer->changed);
    pthread_mutex_unlock(&warmer->lock);
    pthread_join(warmer->thread, NULL);

    binaries_watch(warmer->binaries, NULL);
    binaries_forget_profiles(warmer->binaries);
    free_warmer(warmer);
}
