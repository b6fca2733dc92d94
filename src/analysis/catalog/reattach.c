/* The complete stacks form a tree of paths. Each routine at which a stack was cut has a place in it: the
 * deepest node that every known way to the routine passes. Ways through cut stacks only move a place up.
 * Samples with other labels are other work, perhaps of another process, so each context is planned alone. */
#include "reattach.h"

#include "analysis/query/label_test.h"
#include "ptui/base/hash.h"
#include "ptui/base/idmap.h"
#include "ptui/base/text.h"
#include "ptui/profile/routines.h"

enum { TOP = 0 }; /* the node above all roots */

struct node {
    uint32_t parent, frame;
    uint32_t call;        /* the parent's frame that leads here */
    uint32_t order, size; /* its subtree is `size` nodes from `order` on, in preorder */
    bool one_line;        /* all calls that lead here are on the line of `call` */
};

struct target {
    uint32_t place;   /* a node, or NONE while no way is known */
    uint32_t seen_in; /* the last sample that held it */
    uint32_t links;   /* the first, or NONE */
    uint32_t run;
    bool wanted; /* some stack is cut at it */
    bool recurs, queued;
};

/* A cut stack shows `callee` below the routine that owns the link. */
struct link {
    uint32_t callee, next;
};

/* A node that some way to a routine passes. */
struct sighting {
    uint32_t routine, node;
};

struct planner {
    const struct profile *profile;
    const struct task *task;
    struct routines routines;
    struct target *targets; /* by routine */
    VEC(struct node) nodes;
    struct idmap children; /* by node and routine */
    VEC(struct link) links;
    struct idmap linked; /* by caller and callee */
    VEC(struct sighting) sightings;
    index_vec path, firsts, queue;
    index_vec wanted;      /* routines */
    uint32_t first_sample; /* of the context */
    uint32_t *next_sample; /* by sample: the next of its context, or NONE */
};

static uint32_t routine_at(const struct planner *planner, size_t depth)
{
    return planner->routines.of_frame[planner->path.items[depth]];
}

/* Reads a stack into `path`, and into `firsts` the depth at which each wanted routine first occurs. */
static void read_stack(struct planner *planner, uint32_t sample)
{
    routines_trace(&planner->routines, planner->profile, sample, &planner->path);
    planner->firsts.count = 0;
    for (uint32_t depth = 0; depth < planner->path.count; depth++) {
        struct target *target = &planner->targets[routine_at(planner, depth)];
        if (!target->wanted)
            continue;
        if (target->seen_in == sample)
            target->recurs = true;
        else
            vec_push(&planner->firsts, depth);
        target->seen_in = sample;
    }
    for (size_t i = 0; i < planner->firsts.count; i++)
        planner->targets[routine_at(planner, planner->firsts.items[i])].seen_in = NONE;
}

static void note_call(struct planner *planner, uint32_t node, uint32_t call)
{
    const struct frame *frames = planner->profile->frames.items;
    struct node *callee = &planner->nodes.items[node];
    callee->one_line &= frames[callee->call].line == frames[call].line;
}

static void add_complete_stack(struct planner *planner)
{
    uint32_t node = TOP;
    for (size_t depth = 0, first = 0; first < planner->firsts.count; depth++) {
        const uint32_t routine = routine_at(planner, depth), fresh = (uint32_t)planner->nodes.count;
        const uint32_t call = planner->path.items[depth ? depth - 1 : 0], parent = node;
        node = idmap_add(&planner->children, idmap_pair(parent, routine), fresh);
        if (node == fresh)
            vec_push(&planner->nodes, (struct node){parent, planner->path.items[depth], call, 0, 1, true});
        note_call(planner, node, call);
        if (depth != planner->firsts.items[first])
            continue;
        first++;
        if (node == fresh)
            vec_push(&planner->sightings, (struct sighting){routine, node});
    }
}

/* A parent is always older than its children. */
static void number_nodes(struct planner *planner)
{
    struct node *nodes = planner->nodes.items;
    uint32_t *taken = memory_zeroed(planner->nodes.count, sizeof *taken);
    for (size_t i = planner->nodes.count - 1; i > TOP; i--)
        nodes[nodes[i].parent].size += nodes[i].size;
    for (size_t i = TOP + 1; i < planner->nodes.count; i++) {
        nodes[i].order = nodes[nodes[i].parent].order + 1 + taken[nodes[i].parent];
        taken[nodes[i].parent] += nodes[i].size;
    }
    free(taken);
}

/* Moves a routine's place up until `node` is under it. */
static void admit(struct planner *planner, uint32_t routine, uint32_t node)
{
    const struct node *nodes = planner->nodes.items;
    struct target *target = &planner->targets[routine];
    uint32_t place = target->place == NONE ? node : target->place;
    while (nodes[node].order < nodes[place].order ||
           nodes[node].order >= nodes[place].order + nodes[place].size)
        place = nodes[place].parent;
    if (place != target->place && !target->queued) {
        target->queued = true;
        vec_push(&planner->queue, routine);
    }
    target->place = place;
}

static void admit_sightings(struct planner *planner)
{
    for (size_t i = 0; i < planner->sightings.count; i++)
        admit(planner, planner->sightings.items[i].routine, planner->sightings.items[i].node);
    planner->sightings.count = 0;
}

/* Whether there is just one way to the routine, so that its place is its own node. */
static bool has_one_way(const struct planner *planner, uint32_t routine)
{
    const uint32_t place = planner->targets[routine].place;
    return place != NONE && place != TOP &&
           planner->routines.of_frame[planner->nodes.items[place].frame] == routine;
}

/* Whether the frames below the routine carry on from its place, with none missing between. */
static bool is_seamless(const struct planner *planner, uint32_t routine)
{
    return has_one_way(planner, routine) && !planner->targets[routine].recurs;
}

static void add_link(struct planner *planner, uint32_t caller, uint32_t callee)
{
    const uint32_t fresh = (uint32_t)planner->links.count;
    if (idmap_add(&planner->linked, idmap_pair(caller, callee), fresh) != fresh)
        return;
    vec_push(&planner->links, (struct link){callee, planner->targets[caller].links});
    planner->targets[caller].links = fresh;
}

static void add_cut_stack(struct planner *planner)
{
    const uint32_t root = routine_at(planner, 0);
    for (size_t i = 1; i < planner->firsts.count; i++)
        add_link(planner, root, routine_at(planner, planner->firsts.items[i]));
    if (!is_seamless(planner, root))
        return;
    uint32_t node = planner->targets[root].place;
    bool on_tree = true;
    for (size_t depth = 1, first = 1; first < planner->firsts.count; depth++) {
        const uint32_t routine = routine_at(planner, depth);
        const uint32_t child = on_tree ? idmap_get(&planner->children, idmap_pair(node, routine)) : NONE;
        on_tree = child != NONE;
        if (on_tree) {
            node = child;
            note_call(planner, node, planner->path.items[depth - 1]);
        }
        if (depth == planner->firsts.items[first]) {
            vec_push(&planner->sightings, (struct sighting){routine, node});
            first++;
        }
    }
}

static void follow_links(struct planner *planner)
{
    while (planner->queue.count && !task_cancelled(planner->task)) {
        const uint32_t caller = planner->queue.items[--planner->queue.count];
        struct target *target = &planner->targets[caller];
        target->queued = false;
        if (is_seamless(planner, caller))
            continue;
        for (uint32_t link = target->links; link != NONE; link = planner->links.items[link].next)
            admit(planner, planner->links.items[link].callee, target->place);
    }
}

/* Calls `visit` with each stack that is cut, or each that is not, read into the planner. */
static void visit_stacks(struct planner *planner, bool cut, void (*visit)(struct planner *planner))
{
    const struct profile *profile = planner->profile;
    for (uint32_t sample = planner->first_sample; sample != NONE && !task_cancelled(planner->task);
         sample = planner->next_sample[sample]) {
        if (profile->truncation.samples[sample] != cut)
            continue;
        read_stack(planner, sample);
        if (planner->path.count)
            visit(planner);
    }
}

/* Returns the last depth at which the stack's root stands. All frames before it are in a cycle with it. */
static size_t cycle_end(const struct planner *planner)
{
    size_t depth = planner->path.count - 1;
    while (routine_at(planner, depth) != routine_at(planner, 0))
        depth--;
    return depth;
}

/* The whole of a cycle is wanted, since complete stacks may show only another part of it. */
static void want_root(struct planner *planner)
{
    for (size_t depth = cycle_end(planner) + 1; depth-- > 0;) {
        struct target *target = &planner->targets[routine_at(planner, depth)];
        if (!target->wanted)
            vec_push(&planner->wanted, routine_at(planner, depth));
        target->wanted = true;
    }
}

/* A root that nothing else leads to is reached through the rest of its cycle. */
static void enter_by_cycle(struct planner *planner)
{
    const uint32_t root = routine_at(planner, 0);
    if (planner->targets[root].place != NONE)
        return;
    for (size_t depth = cycle_end(planner); depth > 0; depth--) {
        const uint32_t place = planner->targets[routine_at(planner, depth)].place;
        if (place != NONE)
            vec_push(&planner->sightings, (struct sighting){root, place});
    }
}

/* A root that is still unplaced could be called from anywhere, and so could all that it calls. */
static void give_up_on_root(struct planner *planner)
{
    if (planner->targets[routine_at(planner, 0)].place == NONE)
        admit(planner, routine_at(planner, 0), TOP);
}

static void find_places(struct planner *planner)
{
    vec_push(&planner->nodes, (struct node){.parent = TOP, .size = 1});
    visit_stacks(planner, true, want_root);
    visit_stacks(planner, false, add_complete_stack);
    number_nodes(planner);
    admit_sightings(planner);
    void (*const steps[])(struct planner *) = {add_cut_stack, enter_by_cycle, give_up_on_root};
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        visit_stacks(planner, true, steps[i]);
        admit_sightings(planner);
        follow_links(planner);
    }
}

/* Adds the run of callers above a routine, and returns it. */
static uint32_t add_run(const struct planner *planner, uint32_t routine, struct reattachment *plan)
{
    const struct node *nodes = planner->nodes.items;
    uint32_t node = routine == NONE ? TOP : planner->targets[routine].place;
    if (node != TOP && !has_one_way(planner, routine))
        vec_push(&plan->frames, (struct inferred_frame){nodes[node].frame, false});
    for (; nodes[node].parent != TOP; node = nodes[node].parent)
        vec_push(&plan->frames, (struct inferred_frame){nodes[node].call, nodes[node].one_line});
    vec_push(&plan->run_starts, (uint32_t)plan->frames.count);
    return (uint32_t)plan->run_starts.count - 2;
}

static void write_runs(struct planner *planner, struct reattachment *plan)
{
    const struct profile *profile = planner->profile;
    uint32_t empty_run = NONE;
    for (uint32_t sample = planner->first_sample; sample != NONE; sample = planner->next_sample[sample]) {
        if (!profile->truncation.samples[sample])
            continue;
        routines_trace(&planner->routines, profile, sample, &planner->path);
        const uint32_t root = planner->path.count ? routine_at(planner, 0) : NONE;
        uint32_t *run = root == NONE ? &empty_run : &planner->targets[root].run;
        if (*run == NONE)
            *run = add_run(planner, root, plan);
        plan->run_of[sample] = *run;
    }
}

static const struct target untouched = {.place = NONE, .seen_in = NONE, .links = NONE, .run = NONE};

static void forget_context(struct planner *planner)
{
    for (size_t i = 0; i < planner->wanted.count; i++)
        planner->targets[planner->wanted.items[i]] = untouched;
    planner->wanted.count = planner->nodes.count = planner->links.count = 0;
    idmap_free(&planner->children);
    idmap_free(&planner->linked);
    planner->children = planner->linked = (struct idmap){0};
}

/* A size or a time describes one sample, and not the work that it belongs to. */
static bool is_measure(const struct profile *profile, const struct label *label)
{
    if (label->text)
        return false;
    const enum unit_family family = label_quantity(profile, label).unit.family;
    return family == UNIT_MEMORY || family == UNIT_TIME ||
           strstr(profile_text(profile, label->key), "timestamp");
}

/* Returns the context of each set of labels, which is the first set that is of it. */
static uint32_t *number_contexts(const struct profile *profile)
{
    uint32_t *context_of = memory_indexes(profile_label_set_count(profile));
    struct idmap contexts = {0};
    for (uint32_t set = 0; set < profile_label_set_count(profile); set++) {
        uint64_t key = 0; /* a sum, since labels come in any order */
        for (const struct label *label = labels_begin(profile, set); label < labels_end(profile, set);
             label++)
            if (!is_measure(profile, label))
                key +=
                    hash_number(hash_number(idmap_pair(label->key, label->text)) + (uint64_t)label->number);
        context_of[set] = idmap_add(&contexts, key, set);
    }
    idmap_free(&contexts);
    return context_of;
}

static struct reattachment plan_contexts(struct planner *planner)
{
    const struct profile *profile = planner->profile;
    const uint32_t sets = profile_label_set_count(profile);
    uint32_t *context_of = number_contexts(profile), *firsts = memory_indexes(sets);
    bool *has_cuts = memory_zeroed(sets, sizeof *has_cuts);
    for (uint32_t sample = profile_sample_count(profile); sample-- > 0;) {
        const uint32_t context = context_of[profile->label_sets.items[sample]];
        planner->next_sample[sample] = firsts[context];
        firsts[context] = sample;
        has_cuts[context] |= profile->truncation.samples[sample];
    }
    struct reattachment plan = {.run_of = memory_indexes(profile_sample_count(profile))};
    vec_push(&plan.run_starts, 0);
    for (uint32_t context = 0; context < sets; context++) {
        if (!has_cuts[context])
            continue;
        planner->first_sample = firsts[context];
        find_places(planner);
        if (task_cancelled(planner->task)) {
            reattachment_free(&plan);
            plan = (struct reattachment){0};
            break;
        }
        write_runs(planner, &plan);
        forget_context(planner);
    }
    free(has_cuts);
    free(firsts);
    free(context_of);
    return plan;
}

struct reattachment reattach_plan(const struct profile *profile, const struct task *task)
{
    if (!profile->truncation.samples)
        return (struct reattachment){0};
    struct planner planner = {.profile = profile,
                              .task = task,
                              .routines = routines_number(profile),
                              .next_sample = memory_indexes(profile_sample_count(profile))};
    planner.targets = memory_resize(NULL, planner.routines.count, sizeof *planner.targets);
    for (uint32_t i = 0; i < planner.routines.count; i++)
        planner.targets[i] = untouched;
    const struct reattachment plan = plan_contexts(&planner);
    free(planner.next_sample);
    vec_free(&planner.wanted);
    vec_free(&planner.queue);
    vec_free(&planner.firsts);
    vec_free(&planner.path);
    vec_free(&planner.sightings);
    idmap_free(&planner.linked);
    vec_free(&planner.links);
    idmap_free(&planner.children);
    vec_free(&planner.nodes);
    free(planner.targets);
    routines_free(&planner.routines);
    return plan;
}

void reattachment_free(struct reattachment *reattachment)
{
    free(reattachment->run_of);
    vec_free(&reattachment->run_starts);
    vec_free(&reattachment->frames);
}
