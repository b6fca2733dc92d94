#include "ptui/analysis/findings.h"

#include <math.h>

#include "engine.h"
#include "ptui/analysis/tree.h"
#include "ptui/base/text.h"

enum flaw { FLAW_NONE, FLAW_UNNAMED, FLAW_UNWALKED, FLAW_LOST };

static enum flaw flaw_of(const struct routine *routine)
{
    if (routine->unnamed && !routine->from_label)
        return FLAW_UNNAMED;
    if (!text_starts(routine->name, "runtime"))
        return FLAW_NONE;
    if (text_is_one_of(routine->name, "runtime._System runtime._GC runtime._LostContendedRuntimeLock"))
        return FLAW_UNWALKED;
    return text_is_one_of(routine->name, "runtime/pprof.lostProfileEvent runtime._LostSIGPROFDuringAtomic64 "
                                         "runtime._LostExternalCode")
               ? FLAW_LOST
               : FLAW_NONE;
}

static void weigh_flaws(struct findings *findings, const struct analysis *analysis, const uint8_t *flaws,
                        bool any, const struct task *task)
{
    const struct side *side = &analysis->sides[AFTER];
    const struct profile *profile = side->profile;
    struct scan scan;
    scan_begin(&scan, analysis, task);
    scan.without_stacks = true;
    scan.end = any ? profile_sample_count(profile) : 0;
    while (scan_next(&scan)) {
        const uint32_t *starts = profile->stack_starts.items + scan.sample,
                       *frames = profile->frame_starts.items;
        const int64_t value = (int64_t)magnitude(scan.weight.value);
        if (starts[0] == starts[1]) {
            findings->no_stack.value += value;
            continue;
        }
        const uint8_t leaf = flaws[side->routine_of.items[frames[profile->stacks.items[starts[0]]]]];
        const uint8_t root = flaws[side->routine_of.items[frames[profile->stacks.items[starts[1] - 1]]]];
        if (leaf == FLAW_LOST || root == FLAW_LOST)
            findings->lost.value += value;
        else if (leaf == FLAW_UNWALKED || root == FLAW_UNWALKED)
            findings->no_stack.value += value;
        else if (leaf == FLAW_UNNAMED)
            findings->unnamed.value += value;
    }
    scan_end(&scan);
}

static void consider(struct finding *finding, const struct analysis *analysis, uint32_t node, bool by_flat)
{
    const struct tally *offered = &analysis->tallies[node];
    const struct tally *held = finding->node == NONE ? NULL : &analysis->tallies[finding->node];
    if (!held || magnitude((by_flat ? offered->flat : offered->cum)[AFTER].value) >
                     magnitude((by_flat ? held->flat : held->cum)[AFTER].value))
        finding->node = node;
}

struct findings findings_gather(const struct analysis *analysis, const struct task *task)
{
    const struct side *side = &analysis->sides[AFTER];
    const uint32_t no_stack = side->node_of[side_own_frame(side, FRAME_NO_STACK)];
    struct findings findings = {{0, NONE},
                                {0, NONE},
                                {0, NONE},
                                {0, NONE},
                                {analysis->summary.recursive, NONE},
                                {analysis->summary.cut, NONE}};
    uint8_t *flaws = memory_zeroed(analysis->routines.count, 1);
    bool any = analysis_has_row(analysis, no_stack);
    for (size_t i = 0; i < analysis->routines.count; i++) {
        flaws[i] = (uint8_t)flaw_of(&analysis->routines.items[i]);
        any |= flaws[i] != FLAW_NONE;
    }
    weigh_flaws(&findings, analysis, flaws, any, task);

    for (uint32_t index = 0; index < analysis->nodes.count; index++) {
        const struct node *node = &analysis->nodes.items[index];
        const uint8_t flaw = index == no_stack ? FLAW_UNWALKED : flaws[node->routine];
        if (!analysis->tallies[index].cum[AFTER].value)
            continue;
        if (flaw != FLAW_NONE)
            consider(flaw == FLAW_UNNAMED ? &findings.unnamed
                     : flaw == FLAW_LOST  ? &findings.lost
                                          : &findings.no_stack,
                     analysis, index, flaw == FLAW_UNNAMED);
        if (!node->synthetic && analysis->routines.items[node->routine].owner == OWNER_RUNTIME) {
            findings.runtime.value += (int64_t)magnitude(analysis->tallies[index].flat[AFTER].value);
            consider(&findings.runtime, analysis, index, true);
        }
        if (node->recursive)
            consider(&findings.recursive, analysis, index, false);
        if (node->cum_low && analysis->routines.items[node->routine].owner == OWNER_USER)
            consider(&findings.low_cum, analysis, index, false);
    }
    free(flaws);
    return findings;
}

struct follower {
    struct hot_path path;
    int64_t total;
};

static enum tree_step follow(void *context, const struct tree_visit *visit)
{
    struct follower *follower = context;
    struct hot_path *path = &follower->path;
    const uint64_t cum = magnitude(visit->figures.cum);
    if (!visit->depth) {
        follower->total = visit->figures.cum;
        return TREE_DESCEND;
    }
    if (!visit->first_child || visit->depth != path->nodes.count + 1 ||
        (path->nodes.count && (cum < magnitude(path->value) / 4 || cum < magnitude(follower->total) / 10)))
        return TREE_PASS;
    vec_push(&path->nodes, visit->node);
    path->value = visit->figures.cum;
    return TREE_DESCEND;
}

struct hot_path hot_path_find(struct analysis *analysis, const struct task *task)
{
    struct follower follower = {0};
    struct tree *tree = tree_create(analysis, (struct tree_shape){.root = analysis->all_node}, task);
    if (tree)
        tree_walk(tree, (struct tree_visitor){follow, NULL, &follower}, task);
    tree_free(tree);
    return follower.path;
}

double share_margin(double share, int64_t samples)
{
    return 2 * sqrt(share * (1 - share) / (double)samples);
}

double samples_error(int64_t samples)
{
    return sqrt(fabs((double)samples));
}
