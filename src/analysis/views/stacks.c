#include "ptui/analysis/views/stacks.h"

#include <string.h>

#include "analysis/engine/scan.h"
#include "analysis/query/label_test.h"

static int compare_labels(const void *first, const void *second, void *context)
{
    (void)context;
    const struct trace_label *a = first, *b = second;
    int order = ORDER(a->is_number, b->is_number);
    order = order ? order : strcmp(a->key, b->key);
    return order ? order : ORDER(a->position, b->position);
}

static void gather_labels(struct trace *trace, const struct scan *scan, struct intern *texts)
{
    const struct profile *profile = scan->side->profile;
    const uint32_t set = scan_label_set(scan);
    struct buffer text = {0};
    trace->labels.count = 0;
    for (const struct label *label = labels_begin(profile, set); label < labels_end(profile, set); label++) {
        if (scan->side->hidden_keys[label->key])
            continue;
        buffer_cut(&text, 0);
        label_describe(&text, profile, label);
        vec_push(&trace->labels,
                 (struct trace_label){profile_text(profile, label->key), intern_keep(texts, text.bytes),
                                      !label->text, label->number,
                                      (size_t)(label - labels_begin(profile, set))});
    }
    vec_sort(&trace->labels, compare_labels, NULL);
    buffer_free(&text);
}

void traces_visit(const struct result *result, void (*visit)(void *context, const struct trace *trace),
                  void *context)
{
    struct trace trace = {0};
    struct intern texts = {0};
    struct scan scan;
    scan_begin(&scan, result, NULL);
    scan.with_zeros = true;
    while (scan_next(&scan)) {
        struct counter counter = {0};
        counter_add(&counter, &scan, true);
        trace.value = figures_of(result, &counter.tally).flat;
        trace.frames.count = 0;
        for (size_t i = 0; i < scan.depth; i++)
            vec_push(&trace.frames,
                     (struct trace_frame){scan.side->node_of[scan.frames[i]],
                                          scan.side->frame_flags[scan.frames[i]] & FRAME_INLINED});
        gather_labels(&trace, &scan, &texts);
        visit(context, &trace);
    }
    scan_end(&scan);
    intern_free(&texts);
    vec_free(&trace.labels);
    vec_free(&trace.frames);
}

static int compare_stacks(const void *first, const void *second, void *context)
{
    const struct folded_stack *a = first, *b = second;
    const struct node *nodes = *(const struct node **)context;
    for (size_t i = 0; i < a->depth && i < b->depth; i++) {
        const int order =
            a->nodes[i] == b->nodes[i] ? 0 : strcmp(nodes[a->nodes[i]].label, nodes[b->nodes[i]].label);
        if (order)
            return order;
    }
    return ORDER(a->depth, b->depth);
}

struct folded folded_build(const struct result *result)
{
    struct folded folded = {0};
    VEC(struct counter) counters = {0};
    index_vec nodes = {0};
    struct scan scan;
    scan_begin(&scan, result, NULL);
    while (scan_next(&scan)) {
        nodes.count = 0;
        for (size_t i = scan.depth; i-- > 0;)
            vec_push(&nodes, result->nodes[scan.side->node_of[scan.frames[i]]].alias);
        const uint32_t id = intern_add(&folded.storage, nodes.items, nodes.count * sizeof *nodes.items);
        if (id >= counters.count)
            vec_push(&counters, (struct counter){0});
        counter_add(&counters.items[id], &scan, true);
    }
    scan_end(&scan);

    for (uint32_t id = 0; id < counters.count; id++) {
        const struct folded_stack stack = {intern_record(&folded.storage, id),
                                           intern_size(&folded.storage, id) / sizeof(uint32_t),
                                           figures_of(result, &counters.items[id].tally)};
        if (!figures_empty(&stack.figures))
            vec_push(&folded.stacks, stack);
    }
    const struct node *labelled = result->nodes;
    vec_sort(&folded.stacks, compare_stacks, &labelled);
    vec_free(&nodes);
    vec_free(&counters);
    return folded;
}

void folded_free(struct folded *folded)
{
    vec_free(&folded->stacks);
    intern_free(&folded->storage);
}
