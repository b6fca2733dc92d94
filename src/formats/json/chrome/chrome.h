/* Traces from Chrome's Performance panel. Only V8's samples are read: the other events cover the same time.
 */
#ifndef PTUI_SRC_FORMATS_JSON_CHROME_CHROME_H
#define PTUI_SRC_FORMATS_JSON_CHROME_CHROME_H

#include "formats/json/v8/v8.h"

/* The samples of one event, which need not stand in the order of time. */
struct chrome_chunk {
    long double time;
    uint32_t part;
    size_t first, count; /* among the ticks */
};

struct chrome_tick {
    int64_t node, delta;
    int32_t line;
};

struct chrome_thread {
    int64_t pid, tid;
};

/* Zeroed but for `builder`, it is ready. */
struct chrome {
    struct builder *builder;
    bool is_evident;
    VEC(struct v8) parts;
    VEC(struct chrome_thread) threads; /* by part */
    struct intern ids;                 /* of the parts */
    VEC(struct chrome_chunk) chunks;
    VEC(struct chrome_tick) ticks;
    struct idmap names; /* by pid and tid, with a tid of NONE for the process */
};

/* Takes the list of events, or whatever other list the input stands before. `other_key` is shown each key of
 * the first object. */
void chrome_take_events(struct chrome *chrome, struct json_input *input, void (*other_key)(void *context),
                        void *context);

bool chrome_build(struct chrome *chrome, uint64_t most_frames, struct error *error);

void chrome_free(struct chrome *chrome);

static inline uint64_t chrome_name_key(int64_t pid, int64_t tid)
{
    return idmap_pair((uint32_t)pid, (uint32_t)tid);
}

#endif
