#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "ptui/io/stream.h"

enum { CHUNKS = 8, CHUNK_SIZE = 128 * 1024 };

struct chunk {
    ssize_t size; /* as the source's read returned it */
    uint8_t bytes[CHUNK_SIZE];
};

struct ahead {
    struct stream_source source;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    size_t produced, consumed; /* in chunks */
    bool closing;
    size_t offset; /* of the reader in its chunk */
    struct error error;
    struct chunk ring[CHUNKS]; /* last, as it is not cleared */
};

static void *produce(void *state)
{
    struct ahead *ahead = state;
    for (bool more = true; more;) {
        struct chunk *chunk = &ahead->ring[ahead->produced % CHUNKS];
        chunk->size = ahead->source.read(ahead->source.state, chunk->bytes, CHUNK_SIZE, &ahead->error);
        pthread_mutex_lock(&ahead->lock);
        ahead->produced++;
        pthread_cond_signal(&ahead->changed);
        while (ahead->produced - ahead->consumed == CHUNKS && !ahead->closing)
            pthread_cond_wait(&ahead->changed, &ahead->lock);
        more = chunk->size > 0 && !ahead->closing;
        pthread_mutex_unlock(&ahead->lock);
    }
    return NULL;
}

static ssize_t consume(void *state, uint8_t *into, size_t size, struct error *error)
{
    struct ahead *ahead = state;
    pthread_mutex_lock(&ahead->lock);
    while (ahead->consumed == ahead->produced)
        pthread_cond_wait(&ahead->changed, &ahead->lock);
    pthread_mutex_unlock(&ahead->lock);

    const struct chunk *chunk = &ahead->ring[ahead->consumed % CHUNKS];
    if (chunk->size < 0)
        *error = ahead->error;
    if (chunk->size <= 0)
        return chunk->size;
    const size_t left = (size_t)chunk->size - ahead->offset, taken = size < left ? size : left;
    memcpy(into, chunk->bytes + ahead->offset, taken);
    ahead->offset += taken;
    if (taken == left) {
        ahead->offset = 0;
        pthread_mutex_lock(&ahead->lock);
        ahead->consumed++;
        pthread_cond_signal(&ahead->changed);
        pthread_mutex_unlock(&ahead->lock);
    }
    return (ssize_t)taken;
}

static void destroy(struct ahead *ahead)
{
    pthread_cond_destroy(&ahead->changed);
    pthread_mutex_destroy(&ahead->lock);
    free(ahead);
}

static void close_ahead(void *state)
{
    struct ahead *ahead = state;
    pthread_mutex_lock(&ahead->lock);
    ahead->closing = true;
    pthread_cond_signal(&ahead->changed);
    pthread_mutex_unlock(&ahead->lock);
    pthread_join(ahead->thread, NULL);
    ahead->source.close(ahead->source.state);
    destroy(ahead);
}

struct stream_source stream_read_ahead(struct stream_source source)
{
    struct ahead *ahead = memory_resize(NULL, 1, sizeof *ahead);
    memset(ahead, 0, offsetof(struct ahead, ring));
    ahead->source = source;
    pthread_mutex_init(&ahead->lock, NULL);
    pthread_cond_init(&ahead->changed, NULL);
    if (pthread_create(&ahead->thread, NULL, produce, ahead) == 0)
        return (struct stream_source){consume, close_ahead, ahead, source.never_stalls};
    destroy(ahead);
    return source;
}
