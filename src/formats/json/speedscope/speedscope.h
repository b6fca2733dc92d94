/* speedscope's format: parse.c adds each of the file's profiles up into a tree, and
 * build.c makes one profile of them once the frames, which may come last, are known. */
#ifndef PTUI_SRC_FORMATS_JSON_SPEEDSCOPE_SPEEDSCOPE_H
#define PTUI_SRC_FORMATS_JSON_SPEEDSCOPE_SPEEDSCOPE_H

#include "formats/json/common/call_tree.h"
#include "ptui/formats/json/common/input.h"

enum quantity { QUANTITY_PLAIN, QUANTITY_BYTES, QUANTITY_TIME, QUANTITY_COUNT };

struct speedscope_node {
    long double weight; /* in its thread's unit */
    int64_t samples;
    uint32_t parent, frame; /* both NONE at a thread's root */
};

/* What the file calls a profile. */
struct speedscope_thread {
    uint32_t name; /* text */
    uint32_t first_node, end_node;
    enum quantity quantity;
    long double unit_size; /* in nanoseconds or bytes */
    long double span;
    bool is_evented;
};

/* Zeroed but for `profile`, it is ready. */
struct speedscope {
    struct profile *profile;
    bool is_evident, has_profiles;
    uint32_t exporter; /* text */
    int64_t active;    /* the thread to show first */
    VEC(struct call_site) frames;
    VEC(struct speedscope_thread) threads;
    VEC(struct speedscope_node) nodes;
    struct times times; /* whose samples are nodes */
    uint32_t frames_needed;
    uint64_t neediest_line; /* of the file: it has the highest index of a frame */
};

/* Takes the current member of the outermost object, if it is one of speedscope's. */
bool speedscope_take_member(struct speedscope *file, struct json_input *input);

/* Fills in the profile, whose stacks may hold `most_frames` in all. */
bool speedscope_build(const struct speedscope *file, struct builder *builder, uint64_t most_frames,
                      struct error *error);

void speedscope_free(struct speedscope *file);

#endif
