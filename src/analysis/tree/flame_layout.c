/* From frames to boxes, and the columns that each takes. */
#include <math.h>

#include "flame_state.h"

/* A run that is zoomed into and still too thin is cut into so many, so that zooming always gets further. */
enum { RUN_PIECES = 8 };

struct remainder {
    double fraction;
    uint32_t box; /* NONE for the parent's own part, which stays blank */
};

struct planner {
    struct flame *flame;
    double width, whole;
    flame_boxes boxes;
    VEC(struct remainder) remainders;
};

static double exact_width(const struct planner *planner, uint64_t size)
{
    return (double)size * planner->width / planner->whole;
}

static struct flame_box box_for(const struct flame *flame, struct flame_span span, uint32_t parent)
{
    const struct branch *frames = flame_frame(flame, span.frame);
    struct flame_box box = {span, frames->node, frames->depth, parent};
    struct tally tally = {0};
    for (uint32_t i = 0; i < (span.run ? span.run : 1); i++) {
        box.size += frames[i].size;
        tally_add_sums(&tally, &frames[i].tally);
    }
    box.figures =
        figures_of_node(flame->branches.result, frames->node, span.run > 1 ? &tally : &frames->tally);
    return box;
}

static int compare_remainders(const void *first, const void *second, void *context)
{
    const struct remainder *a = first, *b = second;
    (void)context;
    return a->fraction != b->fraction ? ORDER(b->fraction, a->fraction) : ORDER(a->box, b->box);
}

/* Gives the boxes from `first` on their whole columns. What is left of the parent's goes to a run that has
 * none, and then to the largest remainders. */
static void share_columns(struct planner *planner, uint32_t first, uint64_t size)
{
    struct flame_box *boxes = planner->boxes.items;
    const struct flame_box *parent = &boxes[boxes[first].parent];
    int spare = parent->width, left = parent->left;
    planner->remainders.count = 0;
    for (uint32_t i = first; i < planner->boxes.count; i++) {
        const double exact = exact_width(planner, boxes[i].size);
        boxes[i].width = exact < spare ? (int)exact : spare;
        spare -= boxes[i].width;
        size -= boxes[i].size;
        vec_push(&planner->remainders, (struct remainder){boxes[i].width ? exact - boxes[i].width : 1, i});
    }
    const double own = exact_width(planner, size);
    const int least = !vec_last(&planner->boxes).width && spare > 0 ? 1 : 0; /* for a run that has none */
    spare = spare - (int)own > least ? spare - (int)own : least;
    vec_push(&planner->remainders, (struct remainder){own - floor(own), NONE});
    vec_sort(&planner->remainders, compare_remainders, NULL);
    for (size_t i = 0; i < planner->remainders.count && i < (size_t)spare; i++)
        if (planner->remainders.items[i].box != NONE)
            boxes[planner->remainders.items[i].box].width++;
    for (uint32_t i = first; i < planner->boxes.count; i++) {
        boxes[i].left = left;
        left += boxes[i].width;
    }
}

static void add_siblings(struct planner *planner, uint32_t parent, struct flame_span siblings, uint64_t size)
{
    const struct flame *flame = planner->flame;
    const uint32_t first = (uint32_t)planner->boxes.count, end = siblings.frame + siblings.run;
    uint32_t frame = siblings.frame;
    for (; frame < end && exact_width(planner, flame_frame(flame, frame)->size) >= 1; frame++)
        vec_push(&planner->boxes, box_for(flame, (struct flame_span){frame, 0}, parent));
    const bool is_stuck = frame == siblings.frame && planner->boxes.items[parent].above_zoom;
    const uint32_t most = is_stuck ? siblings.run / RUN_PIECES + 1 : siblings.run;
    for (; frame < end; frame += most)
        vec_push(&planner->boxes,
                 box_for(flame, (struct flame_span){frame, end - frame < most ? end - frame : most}, parent));
    if (planner->boxes.count > first)
        share_columns(planner, first, size);
}

/* Adds the frames from the root to `last`, each at the full width. */
static void add_way(struct planner *planner, uint32_t last, bool last_is_above)
{
    const struct flame *flame = planner->flame;
    const uint32_t count = flame_frame(flame, last)->depth + 1;
    vec_reserve(&planner->boxes, count);
    planner->boxes.count = count;
    for (uint32_t frame = last, depth = count; depth-- > 0; frame = flame_parent(flame, frame)) {
        struct flame_box *box = &planner->boxes.items[depth];
        *box = box_for(flame, (struct flame_span){frame, 0}, depth ? depth - 1 : NONE);
        box->width = (int)planner->width;
        box->above_zoom = frame != last || last_is_above;
    }
}

flame_boxes flame_lay_out(struct flame *flame, struct flame_span zoom, int width)
{
    const uint32_t parent = flame_parent(flame, zoom.frame);
    const struct branch *above = flame_frame(flame, parent == NONE ? FLAME_ROOT : parent);
    const uint32_t siblings = parent == NONE ? 0 : above->first_child + above->child_count - zoom.frame;
    zoom.run = zoom.run < siblings ? zoom.run : siblings;
    const uint64_t whole = box_for(flame, zoom, NONE).size;
    struct planner planner = {.flame = flame, .width = width, .whole = whole ? (double)whole : 1};
    if (!flame_frame(flame, FLAME_ROOT)->size || width < 1)
        return planner.boxes;
    add_way(&planner, zoom.run ? parent : zoom.frame, zoom.run > 0);
    uint32_t next = (uint32_t)planner.boxes.count - (zoom.run ? 0 : 1);
    if (zoom.run)
        add_siblings(&planner, next - 1, zoom, whole);
    for (; next < planner.boxes.count; next++) {
        const struct flame_span span = planner.boxes.items[next].span;
        if (span.run)
            continue;
        branches_split(&flame->branches, span.frame);
        const struct branch *frame = flame_frame(flame, span.frame);
        add_siblings(&planner, next, (struct flame_span){frame->first_child, frame->child_count},
                     frame->size);
    }
    vec_free(&planner.remainders);
    return planner.boxes;
}

uint32_t flame_box_of(const struct flame *flame, const flame_boxes *boxes, uint32_t frame)
{
    uint32_t ancestor = frame;
    for (size_t i = boxes->count; i-- > 0;) {
        const struct flame_box *box = &boxes->items[i];
        while (flame_frame(flame, ancestor)->depth > box->depth)
            ancestor = flame_parent(flame, ancestor);
        if (box->span.frame <= ancestor && ancestor < flame_span_end(box->span))
            return box->span.run || box->span.frame == frame ? (uint32_t)i : NONE;
    }
    return NONE;
}
