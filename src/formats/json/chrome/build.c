/* Joins each profile's chunks into what a .cpuprofile would say. */
#include "chrome.h"
#include "formats/common/stack_text.h"

static int compare_chunks(const void *first, const void *second, void *context)
{
    (void)context;
    const struct chrome_chunk *a = first, *b = second;
    return a->part != b->part   ? ORDER(a->part, b->part)
           : a->time != b->time ? ORDER(a->time, b->time)
                                : ORDER(a->first, b->first);
}

static int compare_ticks(const void *first, const void *second, void *context)
{
    (void)context;
    const struct chrome_tick *a = first, *b = second;
    return a->node != b->node ? ORDER(a->node, b->node) : ORDER(a->line, b->line);
}

/* Counts how often each line of each node was sampled. */
static void count_lines(struct v8 *part, struct chrome_tick *ticks, size_t count)
{
    qsort_r(ticks, count, sizeof *ticks, compare_ticks, NULL);
    struct idmap by_id = {0};
    for (uint32_t i = 0; i < part->nodes.count; i++)
        idmap_add(&by_id, (uint64_t)part->nodes.items[i].id, i);
    for (size_t i = 0; i < count; i++) {
        const uint32_t index = idmap_get(&by_id, (uint64_t)ticks[i].node);
        if (index == NONE || !ticks[i].line)
            continue;
        struct v8_node *node = &part->nodes.items[index];
        if (!node->tick_count)
            node->first_tick = part->ticks.count;
        if (!node->tick_count || vec_last(&part->ticks).line != ticks[i].line) {
            vec_push(&part->ticks, (struct v8_tick){ticks[i].line});
            node->tick_count++;
        }
        vec_last(&part->ticks).count++;
    }
    idmap_free(&by_id);
}

static void join_chunks(struct chrome *chrome)
{
    vec_sort(&chrome->chunks, compare_chunks, NULL);
    VEC(struct chrome_tick) ticks = {0};
    for (size_t i = 0; i < chrome->chunks.count; i++) {
        const struct chrome_chunk *chunk = &chrome->chunks.items[i];
        struct v8 *part = &chrome->parts.items[chunk->part];
        for (size_t at = chunk->first; at < chunk->first + chunk->count; at++) {
            vec_push(&part->samples, chrome->ticks.items[at].node);
            vec_push(&part->times, chrome->ticks.items[at].delta);
            vec_push(&ticks, chrome->ticks.items[at]);
        }
        if (ticks.count && (i + 1 == chrome->chunks.count || chunk[1].part != chunk->part)) {
            count_lines(part, ticks.items, ticks.count);
            ticks.count = 0;
        }
    }
    vec_free(&ticks);
}

static uint32_t labels_of(const struct chrome *chrome, struct chrome_thread thread)
{
    const uint32_t process = idmap_get(&chrome->names, chrome_name_key(thread.pid, NONE)),
                   name = idmap_get(&chrome->names, chrome_name_key(thread.pid, thread.tid));
    builder_push_text_label(chrome->builder, "process", process == NONE ? 0 : process);
    stack_text_id_label(chrome->builder, "pid", thread.pid);
    builder_push_text_label(chrome->builder, "thread", name == NONE ? 0 : name);
    stack_text_id_label(chrome->builder, "tid", thread.tid);
    return builder_end_labels(chrome->builder);
}

static bool overlap(const struct v8 *a, const struct v8 *b)
{
    const struct v8 *earlier = a->start < b->start ? a : b, *later = earlier == a ? b : a;
    long double end = earlier->start;
    for (size_t i = 0; i < earlier->times.count && end <= later->start; i++)
        end += (long double)earlier->times.items[i] / 1000;
    return end > later->start && later->samples.count;
}

/* A page may profile itself while it is traced, which samples its thread twice. */
static void drop_doubles(struct chrome *chrome)
{
    struct idmap latest = {0}; /* by set of labels */
    for (uint32_t i = 0; i < chrome->parts.count; i++) {
        struct v8 *part = &chrome->parts.items[i],
                  *other = &chrome->parts.items[idmap_add(&latest, part->labels, i)];
        if (other != part && overlap(part, other)) {
            if (part->samples.count > other->samples.count)
                SWAP(struct v8, *part, *other);
            v8_free(part);
            profile_add_note(part->profile, "format",
                             "%s has two profiles of one thread for the same time. Only the one with more "
                             "samples is counted.",
                             part->profile->name);
        } else {
            idmap_set(&latest, part->labels, i);
        }
    }
    idmap_free(&latest);
}

bool chrome_build(struct chrome *chrome, uint64_t most_frames, struct error *error)
{
    if (!chrome->parts.count)
        return error_set(
            error, "is a Chrome trace without JavaScript samples, and ptui reads no other events: record it "
                   "in the Performance panel with those samples on, or open it in Perfetto");
    join_chunks(chrome);
    for (size_t i = 0; i < chrome->parts.count; i++)
        chrome->parts.items[i].labels = labels_of(chrome, chrome->threads.items[i]);
    drop_doubles(chrome);
    return v8_build(chrome->parts.items, chrome->parts.count, chrome->builder, most_frames, error);
}
