/* V8's .cpuprofile and .heapprofile: parse.c gathers what the file says, and build.c checks it and
 * makes the profile. */
#ifndef PTUI_SRC_FORMATS_JSON_V8_V8_H
#define PTUI_SRC_FORMATS_JSON_V8_V8_H

#include "formats/json/common/call_tree.h"
#include "ptui/formats/json/common/input.h"
#include <math.h>

#define V8_ABSENT INT64_MIN

struct v8_node {
    struct call_site site;
    int64_t id, hits, bytes; /* `id` may be V8_ABSENT */
    uint64_t line;           /* of the file */
    uint32_t parent;         /* a node, or NONE */
    int32_t script;          /* V8's number for it, or 0 */
    size_t first_tick, tick_count;
    int64_t samples, nanos; /* worked out by v8_build */
};

struct v8_tick {
    int32_t line;
    int64_t count;
};

/* Says by id that `node` has a child, or a parent. */
struct v8_link {
    int64_t other;
    uint32_t node;
    bool is_parent;
};

/* Zeroed but for `profile`, it is ready. */
struct v8 {
    struct profile *profile;
    bool is_evident, is_tree, is_heap, has_start;
    bool has_running_lines; /* a node's line is not where its function starts */
    VEC(struct v8_node) nodes;
    VEC(struct v8_tick) ticks;
    VEC(struct v8_link) links;
    VEC(int64_t) samples; /* ids */
    VEC(int64_t) times;   /* nanoseconds: deltas or timestamps */
    bool times_are_deltas;
    long double start, end;
    uint32_t labels; /* the set that its samples get */

    /* Worked out by v8_build, which turns `samples` into nodes and `times` into times since the start. */
    VEC(int64_t) lengths; /* by sample: the nanoseconds that it stands for */
    int64_t sample_count, nanos, duration;
};

#define V8_DAMAGED "is a damaged V8 profile: "
#define V8_TOO_LARGE V8_DAMAGED "its times or counts add up to more than 64 bits can hold"

/* Returns the part of `amount` that `done` is of `whole`. Differences of these add up to `amount` exactly. */
static inline int64_t v8_portion(int64_t amount, long double done, long double whole)
{
    const long double part = roundl((long double)amount * done / whole);
    return done < whole && part < (long double)amount ? (int64_t)part : amount;
}

/* Takes the current member of the outermost object, if it is one of V8's. */
bool v8_take_member(struct v8 *v8, struct json_input *input);

/* Whether the node is the engine's own entry of that name, such as "(idle)". */
bool v8_node_is(const struct v8 *v8, const struct v8_node *node, const char *name);

/* Finds out what the nodes' lines are, and mends their sites so that those of one function agree. */
void v8_identify_functions(struct v8 *v8);

/* Links the nodes and counts their samples. Fails unless they make a tree that has every sample. */
bool v8_check(struct v8 *v8, struct error *error);

/* After that, gives the samples and the nodes their lengths of time. */
bool v8_find_lengths(struct v8 *v8, struct error *error);

/* Adds the samples' times to the profile. Node n became its samples from starts[n] up to starts[n + 1], whose
 * nanoseconds are those of `metric`. */
void v8_add_times(const struct v8 *v8, const uint32_t *starts, uint32_t metric);

/* Makes one profile of the `count` that share it. Its stacks may hold `most_frames` in all. */
bool v8_build(struct v8 *parts, size_t count, struct builder *builder, uint64_t most_frames,
              struct error *error);

void v8_free(struct v8 *v8);

#endif
