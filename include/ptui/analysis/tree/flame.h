/* Flame graphs: the tree's paths as frames, and the columns that each frame takes.
 *
 * A frame's size is the sum of its samples' magnitudes, on both sides of a comparison. So nothing cancels
 * out, and children always fit in their parent. A flame grows as it is looked at, and serves one thread at
 * a time; only flame_search may run beside that. */
#ifndef PTUI_ANALYSIS_TREE_FLAME_H
#define PTUI_ANALYSIS_TREE_FLAME_H

#include "ptui/analysis/engine/result.h"
#include "ptui/analysis/query/shape.h"

enum { FLAME_ROOT = 0 };

/* A frame or, unless `run` is 0, that many siblings from it onwards, taken together. */
struct flame_span {
    uint32_t frame, run;
};

struct flame_box {
    struct flame_span span; /* a run stands for frames that are too thin to draw */
    uint32_t node;          /* of the span's first frame, which is its largest */
    uint32_t depth, parent; /* the latter is a box, or NONE */
    int left, width;        /* a run that finds no room has no width, and shares the column before `left` */
    uint64_t size;
    struct figures figures;
    bool above_zoom; /* it leads to what is zoomed into, and is not to scale */
};

/* By depth, then from the left. Siblings go by size, the largest first. */
typedef VEC(struct flame_box) flame_boxes;

struct flame;

/* NULL if the task was cancelled. The flame holds the result. */
struct flame *flame_create(struct result *result, struct tree_shape shape, const struct task *task);
void flame_free(struct flame *flame);

/* Gives `zoom` all `width` columns, and every frame below it its share to within one. */
flame_boxes flame_lay_out(struct flame *flame, struct flame_span zoom, int width);

/* Returns the box that draws `frame` or has it among its thin frames; NONE if the zoom leaves it out. */
uint32_t flame_box_of(const struct flame *flame, const flame_boxes *boxes, uint32_t frame);

/* Returns the node that the frame stands for. */
uint32_t flame_node(const struct flame *flame, uint32_t frame);

/* Returns the figures of the samples that take the frame's path. */
struct figures flame_figures(const struct flame *flame, uint32_t frame);

/* Both return NONE if there is no such frame. */
uint32_t flame_parent(const struct flame *flame, uint32_t frame);
uint32_t flame_child_named(struct flame *flame, uint32_t frame, const char *label);

/* Returns a frame of `node` at or below `within`, or NONE. It prefers the path with most of the nodes in
 * `way`, and then that of the largest sample. */
uint32_t flame_find(struct flame *flame, uint32_t within, uint32_t node, const index_vec *way);

struct flame_matches {
    bool *nodes;            /* whose label contains the text; NULL without a search */
    uint32_t *reach;        /* by sample: one more than the depth of its last match, or 0 */
    struct figures figures; /* their cum is of the samples with a match, each once */
    bool any;
};

/* `other` is NULL, or the matches in the other half of a sandwich, which the figures then include. */
struct flame_matches flame_search(const struct flame *flame, const char *text,
                                  const struct flame_matches *other, const struct task *task);

/* Whether the box is a match or, if it is a run, has one in it or below it. */
bool flame_box_matches(const struct flame *flame, const struct flame_matches *matches,
                       const struct flame_box *box);

void flame_matches_free(struct flame_matches *matches);

/* What a frame's colour says. */
enum flame_tone {
    TONE_OWN,                    /* four, by package */
    TONE_LIBRARY = TONE_OWN + 4, /* likewise */
    TONE_RUNTIME = TONE_LIBRARY + 4,
    TONE_NEUTRAL,
    TONE_GROWN,                   /* three: slightly or within noise, clearly, by half or more */
    TONE_SHRUNK = TONE_GROWN + 3, /* likewise; the second is also for a negative value */
    TONE_COUNT = TONE_SHRUNK + 3,
};

/* Returns the tone of the box: its change in a comparison, else whose code it is. */
enum flame_tone flame_tone(const struct result *result, const struct flame_box *box);

/* Returns what widths stand for, where that is not simply the value; else NULL. */
const char *flame_width_meaning(const struct result *result);

#endif
