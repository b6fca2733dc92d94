#include "ptui/analysis/engine/twins.h"

#include <math.h>

#include "analysis/catalog/alignment.h"
#include "analysis/catalog/kin.h"
#include "ptui/runtimes/names.h"
#include "scan.h"

enum { MOST_LONERS = 64, LEAST_SAMPLES = 10 };

enum direction { CALLERS, CALLEES, DIRECTIONS };

/* The share of its side from which a function is missed. */
static const double worth_a_twin = 0.01;

/* Parts of a cost: that must come by the same callers, that must go to the same callees, and that the smaller
 * of two is of the larger if they are the same size, or if they are comparable. */
static const double mostly = 0.7, half = 0.5, same_size = 0.7, comparable = 0.25;

/* By which the best candidate must lead. */
static const double clear_lead = 0.15;

struct link {
    uint32_t node; /* [all] for no caller, and for the function's own code */
    double share;  /* of the function's cum */
};

/* A function that only one side has. */
struct loner {
    uint32_t node;
    size_t side;
    double cum;
    VEC(struct link) links[DIRECTIONS];
    struct idmap link_indexes[DIRECTIONS];
    uint32_t last_sample[DIRECTIONS]; /* plus one */
    uint32_t twin;                    /* a node, or NONE */
};

struct search {
    struct result *result;
    VEC(struct loner) loners;
    uint32_t *loner_of; /* by node */
    struct aligner aligner;
};

static size_t other_side(size_t side)
{
    return side == AFTER ? BEFORE : AFTER;
}

static bool is_alone(const struct result *result, uint32_t node, size_t side)
{
    return result->tallies[node].cum[side].value > 0 && !result->tallies[node].cum[other_side(side)].value;
}

static bool is_function(const struct result *result, uint32_t node)
{
    const struct routine *routine = &result->routines[result->nodes[node].routine];
    return !routine->synthetic && !routine->unnamed && !routine->from_label;
}

static int compare_loners(const void *first, const void *second, void *context)
{
    (void)context;
    const struct loner *a = first, *b = second;
    return a->cum > b->cum ? -1 : a->cum < b->cum ? 1 : ORDER(a->node, b->node);
}

static void find_loners(struct search *search)
{
    const struct result *result = search->result;
    for (uint32_t node = 0; node < result->node_count; node++) {
        const size_t side = result->tallies[node].cum[AFTER].value ? AFTER : BEFORE;
        const struct sum cum = result->tallies[node].cum[side];
        if (is_alone(result, node, side) && share_of(cum.value, result->kept[side].value) >= worth_a_twin &&
            (!result->summary.counts_samples || cum.count >= LEAST_SAMPLES) && is_function(result, node))
            vec_push(&search->loners, (struct loner){node, side, (double)cum.value, .twin = NONE});
    }
    vec_sort(&search->loners, compare_loners, NULL);
    search->loners.count = search->loners.count < MOST_LONERS ? search->loners.count : MOST_LONERS;
}

static bool has_build(const struct profile *profile, const char *build_id)
{
    for (size_t i = 0; *build_id && i < profile->mappings.count; i++)
        if (text_equal(profile_text(profile, profile->mappings.items[i].build_id), build_id))
            return true;
    return false;
}

/* Leaves out what the other side has, though filtered or in another metric, or would have had if it had run.
 */
static void number_loners(struct search *search)
{
    const struct result *result = search->result;
    uint32_t *loner_of = search->loner_of = memory_indexes(result->node_count);
    bool is_checked[MOST_LONERS] = {false};
    for (uint32_t i = 0; i < search->loners.count; i++)
        loner_of[search->loners.items[i].node] = i;
    for (size_t index = 0; index < SIDES; index++) {
        const struct side *side = &result->sides[index];
        for (uint32_t frame = 0; frame < side->profile->frames.count; frame++) {
            const uint32_t at = loner_of[side->node_of[frame]];
            if (at == NONE)
                continue;
            if (search->loners.items[at].side != index ||
                (!is_checked[at] &&
                 has_build(result->sides[other_side(index)].profile, frame_build_id(side->profile, frame))))
                loner_of[side->node_of[frame]] = NONE;
            is_checked[at] = true;
        }
    }
    uint32_t kept = 0;
    for (size_t i = 0; i < search->loners.count; i++) {
        if (loner_of[search->loners.items[i].node] != NONE) {
            loner_of[search->loners.items[i].node] = kept;
            search->loners.items[kept++] = search->loners.items[i];
        }
    }
    search->loners.count = kept;
}

static bool is_of_loner(const void *context, size_t side, uint32_t frame)
{
    const struct search *search = context;
    return search->loner_of[search->result->sides[side].node_of[frame]] != NONE;
}

/* Counts the caller of each function's outermost frame, or the callee of its innermost. */
static void count_links(struct search *search, const struct scan *scan, enum direction direction)
{
    uint32_t neighbour = ALL_NODE;
    for (size_t i = 0; i < scan->depth; i++) {
        const uint32_t node =
            scan->side->node_of[scan->frames[direction == CALLEES ? i : scan->depth - 1 - i]];
        struct loner *loner =
            search->loner_of[node] == NONE ? NULL : &search->loners.items[search->loner_of[node]];
        if (loner && loner->last_sample[direction] != scan->sample + 1) {
            loner->last_sample[direction] = scan->sample + 1;
            const uint32_t index = idmap_add(&loner->link_indexes[direction], neighbour,
                                             (uint32_t)loner->links[direction].count);
            if (index >= loner->links[direction].count)
                vec_push(&loner->links[direction], (struct link){neighbour});
            loner->links[direction].items[index].share += (double)scan->weight.value / loner->cum;
        }
        neighbour = node;
    }
}

static double link_share(const struct loner *loner, enum direction direction, uint32_t node)
{
    const uint32_t index = idmap_get(&loner->link_indexes[direction], node);
    return index == NONE ? 0 : loner->links[direction].items[index].share;
}

/* Returns the part of the two's cost that has the same neighbours, which may have been renamed too. */
static double shared_part(const struct search *search, const struct loner *a, const struct loner *b,
                          enum direction direction)
{
    double shared = 0;
    for (size_t i = 0; i < a->links[direction].count; i++) {
        const struct link *link = &a->links[direction].items[i];
        const uint32_t at = search->loner_of[link->node];
        const uint32_t node = at == NONE ? link->node : search->loners.items[at].twin;
        shared += fmin(link->share, link_share(b, direction, node));
    }
    return shared;
}

/* Returns the part of its cost that is in callees which only its side has, and which have no twin yet. */
static double lone_part(const struct search *search, const struct loner *loner)
{
    double part = 0;
    for (size_t i = 0; i < loner->links[CALLEES].count; i++) {
        const struct link *link = &loner->links[CALLEES].items[i];
        const uint32_t at = search->loner_of[link->node];
        part += at != NONE && search->loners.items[at].twin == NONE ? link->share : 0;
    }
    return part;
}

static double ratio(double a, double b)
{
    return a > 0 && b > 0 ? fmin(a, b) / fmax(a, b) : 0;
}

/* Where the profiles give no first lines, a common file or package has to do. */
static bool may_be_in_place(const struct routine *then, const struct routine *now)
{
    return (then->start_line <= 0 || now->start_line <= 0) && text_equal(then->package, now->package);
}

static bool ends_alike(const struct routine *then, const struct routine *now)
{
    struct buffer old_name = {0}, new_name = {0};
    name_identifier(&old_name, then->short_name);
    name_identifier(&new_name, now->short_name);
    const bool alike = old_name.length && text_equal(old_name.bytes, new_name.bytes);
    buffer_free(&new_name);
    buffer_free(&old_name);
    return alike;
}

/* Returns how much speaks for a rename, or 0 if not enough does. */
static double weigh_rename(struct search *search, const struct loner *gone, const struct loner *fresh,
                           unsigned *evidence)
{
    struct result *result = search->result;
    const double callers = shared_part(search, gone, fresh, CALLERS),
                 shape = shared_part(search, gone, fresh, CALLEES);
    if (callers < mostly || shape + fmin(lone_part(search, gone), lone_part(search, fresh)) < half)
        return 0;
    const double callees =
        shape - fmin(link_share(gone, CALLEES, ALL_NODE), link_share(fresh, CALLEES, ALL_NODE));
    const double size = ratio(gone->cum, fresh->cum);
    const uint32_t then = result->nodes[gone->node].routine, now = result->nodes[fresh->node].routine;
    if (!search->aligner.table)
        search->aligner = aligner_begin(result->grouping->table);
    const bool is_in_place = aligner_same_place(&search->aligner, then, now);
    const bool keeps_name = ends_alike(&result->routines[then], &result->routines[now]);
    *evidence = SAME_CALLERS | (callees >= comparable ? SAME_CALLEES : 0U) | (is_in_place ? SAME_PLACE : 0U) |
                (size >= same_size ? SAME_SIZE : 0U);
    const bool is_likely =
        is_in_place || keeps_name
            ? size >= comparable
            : size >= same_size &&
                  (callees >= half || may_be_in_place(&result->routines[then], &result->routines[now]));
    return is_likely ? callers + shape + size + is_in_place + keeps_name : 0;
}

/* Returns the one function of the other side that is clearly most like this one, or NULL. */
static struct loner *best_match(struct search *search, const struct loner *loner, unsigned *evidence)
{
    struct loner *best = NULL;
    double most = 0, next = 0;
    for (struct loner *other = search->loners.items; other < vec_end(&search->loners); other++) {
        if (other->side == loner->side || other->twin != NONE)
            continue;
        unsigned found = 0;
        const double weight = loner->side == BEFORE ? weigh_rename(search, loner, other, &found)
                                                    : weigh_rename(search, other, loner, &found);
        next = fmax(next, fmin(weight, most));
        if (weight > most) {
            most = weight;
            best = other;
            *evidence = found;
        }
    }
    return most - next >= clear_lead ? best : NULL;
}

static void add_twins(struct result *result, struct twins twins)
{
    struct tally both = {0};
    tally_add(&both, &result->tallies[twins.before]);
    tally_add(&both, &result->tallies[twins.after]);
    const struct figures sum = figures_of(result, &both);
    twins.net = sum;
    /* A caller's cum has its callee's already. */
    if (twins.kind != TWIN_RENAMED) {
        twins.net = result_figures(result, twins.kind == TWIN_INLINED ? twins.after : twins.before);
        twins.net.flat = sum.flat;
        twins.net.before.flat = sum.before.flat;
        twins.net.after.flat = sum.after.flat;
        twins.net.summed.flat = sum.summed.flat;
        twins.net.samples.flat = sum.samples.flat;
        twins.net.flat_significant = sum.flat_significant;
        twins.net.flat_margin = sum.flat_margin;
    }
    vec_push(&result->twins, twins);
}

/* Returns whether it found any, which may then show that their callees were renamed. */
static bool find_renames(struct search *search)
{
    bool any = false;
    for (struct loner *gone = search->loners.items; gone < vec_end(&search->loners); gone++) {
        unsigned evidence = 0;
        struct loner *fresh =
            gone->side == BEFORE && gone->twin == NONE ? best_match(search, gone, &evidence) : NULL;
        if (!fresh || best_match(search, fresh, &evidence) != gone)
            continue;
        gone->twin = fresh->node;
        fresh->twin = gone->node;
        add_twins(search->result, (struct twins){TWIN_RENAMED, gone->node, fresh->node, evidence});
        any = true;
    }
    return any;
}

/* Returns how much more a figure is on the side that lacks the function. */
static double gain(const struct sum *sums, const struct loner *loner)
{
    return (double)sums[other_side(loner->side)].value - (double)sums[loner->side].value;
}

static bool callees_remain(const struct search *search, const struct loner *loner)
{
    double remaining = link_share(loner, CALLEES, ALL_NODE);
    for (size_t i = 0; i < loner->links[CALLEES].count; i++) {
        const struct link *link = &loner->links[CALLEES].items[i];
        const double cum = (double)search->result->tallies[link->node].cum[other_side(loner->side)].value;
        remaining += link->node == ALL_NODE ? 0 : fmin(link->share, cum / loner->cum);
    }
    for (const struct loner *other = search->loners.items; other < vec_end(&search->loners); other++)
        if (other->side != loner->side && other->twin == NONE &&
            shared_part(search, loner, other, CALLERS) >= half)
            return false;
    return remaining >= mostly;
}

/* On the other side its callers have its flat as theirs; or, if it has little, they still have its cum. */
static void find_host(struct search *search, const struct loner *loner)
{
    struct result *result = search->result;
    struct link host = {NONE, 0};
    double covered = 0, flat_gain = 0, cum_gain = 0;
    for (size_t i = 0; i < loner->links[CALLERS].count; i++) {
        const struct link link = loner->links[CALLERS].items[i];
        const struct tally *tally = &result->tallies[link.node];
        if (!is_function(result, link.node) || !tally->cum[AFTER].value || !tally->cum[BEFORE].value)
            continue;
        host = link.share > host.share ? link : host;
        covered += link.share;
        flat_gain += gain(tally->flat, loner);
        cum_gain += gain(tally->cum, loner);
    }
    if (covered < mostly)
        return;
    const double flat = link_share(loner, CALLEES, ALL_NODE) * loner->cum;
    const bool has_flat = flat >= comparable * loner->cum;
    const bool is_real = !result->summary.judges_noise || result_figures(result, host.node).flat_significant;
    if (has_flat ? !is_real || ratio(flat, flat_gain) < half
                 : fabs(cum_gain) > comparable * loner->cum || !callees_remain(search, loner))
        return;
    const unsigned evidence = has_flat ? SAME_SIZE : SAME_SIZE | SAME_CALLEES;
    add_twins(result, loner->side == BEFORE
                          ? (struct twins){TWIN_INLINED, loner->node, host.node, evidence}
                          : (struct twins){TWIN_EXTRACTED, host.node, loner->node, evidence});
}

static void pair_loners(struct search *search, const struct task *task)
{
    struct scan scan;
    scan_begin(&scan, search->result, task);
    scan_narrow(&scan, is_of_loner, search);
    while (scan_next(&scan)) {
        count_links(search, &scan, CALLERS);
        count_links(search, &scan, CALLEES);
    }
    scan_end(&scan);
    while (!task_cancelled(task) && find_renames(search))
        continue;
    for (struct loner *loner = search->loners.items; loner < vec_end(&search->loners); loner++)
        if (loner->twin == NONE)
            find_host(search, loner);
}

void twins_find(struct result *result, const struct task *task)
{
    const struct summary *summary = &result->summary;
    if (!summary->base || summary->query.mean || summary->has_negatives ||
        summary->query.granularity != BY_FUNCTION)
        return;
    struct search search = {result};
    find_loners(&search);
    if (search.loners.count)
        number_loners(&search);
    if (search.loners.count)
        pair_loners(&search, task);
    for (size_t i = 0; i < search.loners.count; i++) {
        for (enum direction direction = 0; direction < DIRECTIONS; direction++) {
            vec_free(&search.loners.items[i].links[direction]);
            idmap_free(&search.loners.items[i].link_indexes[direction]);
        }
    }
    aligner_end(&search.aligner);
    vec_free(&search.loners);
    free(search.loner_of);
}

struct twins_run result_twins(const struct result *result)
{
    return (struct twins_run){result->twins.items, result->twins.count};
}

const struct twins *result_twins_of(const struct result *result, uint32_t node)
{
    for (size_t i = 0; i < result->twins.count; i++)
        if (result->twins.items[i].before == node || result->twins.items[i].after == node)
            return &result->twins.items[i];
    return NULL;
}

void twins_describe(struct buffer *out, const struct twins *twins, const char *before, const char *after)
{
    if (twins->kind == TWIN_EXTRACTED)
        buffer_format(out, "%s was probably part of %s before", after, before);
    else
        buffer_format(out, "%s was probably %s %s", before,
                      twins->kind == TWIN_RENAMED ? "renamed to" : "inlined into", after);
}
