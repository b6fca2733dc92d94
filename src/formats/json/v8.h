/* V8's .cpuprofile and .heapprofile: v8_parse.c gathers what the file says, and v8_build.c checks it and
 * makes the profile. */
#ifndef PTUI_SRC_FORMATS_JSON_V8_H
#define PTUI_SRC_FORMATS_JSON_V8_H

#include "call_tree.h"
#include "ptui/formats/json/input.h"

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
};

/* Takes the current member of the outermost object, if it is one of V8's. */
bool v8_take_member(struct v8 *v8, struct json_input *input);

/* Whether the node is the engine's own entry of that name, such as "(idle)". */
bool v8_node_is(const struct v8 *v8, const struct v8_node *node, const char *name);

/* Finds out what the nodes' lines are, and mends their sites so that those of one function agree. */
void v8_identify_functions(struct v8 *v8);

/* Fills in the profile, whose stacks may hold `most_frames` in all. */
bool v8_build(struct v8 *v8, struct builder *builder, uint64_t most_frames, struct error *error);

void v8_free(struct v8 *v8);

#endif
