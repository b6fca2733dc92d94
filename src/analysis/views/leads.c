#include "ptui/analysis/views/leads.h"

#include "analysis/catalog/alignment.h"
#include "analysis/engine/scan.h"

enum role { ROLE_OTHER, ROLE_OWN, ROLE_IN_SCOPE };

struct entry {
    struct lead lead;
    struct tally tally;
    bool has_moved;
};

struct tracer {
    const struct result *result;
    uint8_t *roles; /* by routine */
    struct aligner aligner;
    uint32_t charged; /* the category whose lines are wanted too; or NONE */
    struct intern keys;
    VEC(struct entry) entries;
    uint32_t *entry_of[SIDES]; /* by frame and kind */
};

/* Under --mine a library's row has only the stacks without the user's code. The rest of that library's work
 * is charged to the lines that call it; and it is allocation that makes a collector run. */
static uint32_t category_like(const struct result *result, const struct listing_scope *scope)
{
    const struct side *side = &result->sides[AFTER];
    if (!result->summary.query.mine)
        return NONE;
    const uint32_t collector = side->table->background_of_cause[CAUSE_GC];
    if (scope->place.name && listing_scope_holds(scope, side_routine(result, side, collector)))
        return CAUSE_ALLOCATION;
    for (uint32_t i = 0; scope->place.name && i < result->table->categories.count; i++) {
        const uint32_t routine = result->table->categories.items[i].routine;
        if (routine != NONE && text_equal(result->routines[routine].name, scope->place.name))
            return i;
    }
    return NONE;
}

static uint32_t add_entry(struct tracer *tracer, struct lead lead)
{
    const uint64_t key[] = {lead.kind, lead.routine ? function_key(lead.routine) : 0,
                            lead.routine && lead.line ? (uintptr_t)lead.routine->file : 0,
                            (uint64_t)lead.line};
    const uint32_t index = intern_add(&tracer->keys, key, sizeof key);
    if (index >= tracer->entries.count)
        vec_push(&tracer->entries, (struct entry){lead});
    return index;
}

static void count(struct tracer *tracer, const struct scan *scan, enum lead_kind kind, uint32_t frame,
                  bool is_leaf)
{
    uint32_t *index = &tracer->entry_of[scan->side_index][(size_t)frame * LEAD_KINDS + kind];
    if (*index == NONE) {
        const struct aligned_line at = aligner_place(&tracer->aligner, scan->side->routine_of[frame],
                                                     kind <= LEAD_OWN ? side_line(scan->side, frame) : 0);
        const struct routine *routine = kind == LEAD_ROOT ? NULL : &tracer->result->routines[at.routine];
        *index = add_entry(tracer, (struct lead){kind, routine, at.line > 0 ? at.line : 0});
        tracer->entries.items[*index].has_moved |= at.has_moved;
    }
    struct tally *tally = &tracer->entries.items[*index].tally;
    sum_add(&tally->cum[scan->side_index], scan->weight);
    if (is_leaf)
        sum_add(&tally->flat[scan->side_index], scan->weight);
}

static enum role role_at(const struct tracer *tracer, const struct scan *scan, size_t depth)
{
    return tracer->roles[aligner_counterpart(&tracer->aligner, scan->side->routine_of[scan->frames[depth]])];
}

static void trace(struct tracer *tracer, const struct scan *scan)
{
    size_t inner = 0;
    while (inner < scan->depth && role_at(tracer, scan, inner) != ROLE_IN_SCOPE)
        inner++;
    if (inner == scan->depth) {
        if (tracer->charged != NONE && role_at(tracer, scan, 0) == ROLE_OWN &&
            sample_category(tracer->result, scan->side, scan_index(scan)) == tracer->charged)
            count(tracer, scan, LEAD_CHARGED, scan->frames[0], true);
        return;
    }
    size_t caller = inner;
    while (caller < scan->depth && role_at(tracer, scan, caller) == ROLE_IN_SCOPE)
        caller++;
    size_t own = caller;
    while (own < scan->depth && role_at(tracer, scan, own) != ROLE_OWN)
        own++;
    const struct index_run locations = scan_locations(scan);
    if (own < scan->depth)
        count(tracer, scan, LEAD_OWN, scan->frames[own], inner == 0);
    else if (tracer->result->summary.query.mine && locations.count && inner == 0 &&
             side_routine(tracer->result, scan->side, scan->frames[0])->synthetic)
        count(tracer, scan, LEAD_HIDDEN, scan->side->profile->frame_starts.items[locations.items[0]], true);
    else if (caller < scan->depth)
        count(tracer, scan, LEAD_CALLER, scan->frames[caller], inner == 0);
    else
        count(tracer, scan, LEAD_ROOT, scan->frames[inner], inner == 0);
}

static bool is_in_scope(const void *context, size_t side, uint32_t frame)
{
    const struct tracer *tracer = context;
    return tracer->roles[aligner_counterpart(&tracer->aligner,
                                             tracer->result->sides[side].routine_of[frame])] == ROLE_IN_SCOPE;
}

static int compare_entries(const void *first, const void *second, void *context)
{
    (void)context;
    const struct lead *a = first, *b = second;
    int order = ORDER(a->kind, b->kind);
    order = order ? order : figures_order_by_cum(&a->figures, &b->figures);
    order = order ? order : ORDER(a->routine, b->routine);
    return order ? order : ORDER(a->line, b->line);
}

static struct leads rank(struct tracer *tracer, size_t most)
{
    struct leads leads = {0};
    const struct entry *entries = tracer->entries.items;
    for (size_t i = 0; i < tracer->entries.count; i++) {
        struct figures *figures = &tracer->entries.items[i].lead.figures;
        *figures = figures_of(tracer->result, &entries[i].tally);
        figures_set_moved(figures, entries[i].has_moved);
    }
    vec_sort(&tracer->entries, compare_entries, NULL);
    for (size_t first = 0, i = 0; i < tracer->entries.count; first = i) {
        struct entry rest = {.lead.kind = entries[first].lead.kind};
        for (; i < tracer->entries.count && entries[i].lead.kind == rest.lead.kind; i++) {
            if (i - first < most) {
                vec_push(&leads.list, entries[i].lead);
            } else {
                tally_add(&rest.tally, &entries[i].tally);
                rest.lead.others++;
            }
        }
        rest.lead.figures = figures_of(tracer->result, &rest.tally);
        if (rest.lead.others)
            vec_push(&leads.list, rest.lead);
    }
    return leads;
}

struct leads leads_find(const struct result *result, const struct listing_scope *scope, size_t most,
                        const struct task *task)
{
    const struct listing_scope own = {.own_code = true};
    struct tracer tracer = {result, memory_zeroed(result->routine_count, 1),
                            aligner_begin(result->grouping->table), category_like(result, scope)};
    for (size_t i = 0; i < result->routine_count; i++) {
        const struct routine *routine = &result->routines[i];
        tracer.roles[i] = listing_scope_holds(scope, routine)                         ? ROLE_IN_SCOPE
                          : listing_scope_holds(&own, routine) && !routine->synthetic ? ROLE_OWN
                                                                                      : ROLE_OTHER;
    }
    for (size_t side = 0; side < result->side_count; side++)
        tracer.entry_of[side] = memory_indexes((size_t)result->sides[side].frame_count * LEAD_KINDS);
    struct scan scan;
    scan_begin(&scan, result, task);
    scan.marks_truncated = true;
    if (tracer.charged == NONE)
        scan_narrow(&scan, is_in_scope, &tracer);
    while (scan_next(&scan))
        trace(&tracer, &scan);
    scan_end(&scan);

    struct leads leads = rank(&tracer, most);
    if (tracer.charged != NONE)
        leads.charged_work = result->table->categories.items[tracer.charged].noun;
    for (size_t side = 0; side < SIDES; side++)
        free(tracer.entry_of[side]);
    vec_free(&tracer.entries);
    intern_free(&tracer.keys);
    aligner_end(&tracer.aligner);
    free(tracer.roles);
    return leads;
}

void leads_free(struct leads *leads)
{
    vec_free(&leads->list);
}
