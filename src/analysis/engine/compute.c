/* The steps from a query to its result, and the result's life after that. */
#include "analysis/catalog/lookup.h"
#include "runs.h"

void result_note(struct result *result, const char *id, const char *format, ...)
{
    struct buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&text, format, arguments);
    va_end(arguments);
    vec_push(&result->summary.notes, (struct raw_note){id, text.bytes});
}

static void attach_side(const struct result *result, struct side *side, size_t profile)
{
    const struct query *query = &result->summary.query;
    side->table = &result->table->frames[profile];
    side->frame_count = (uint32_t)side->table->routine_of.count;
    side->routine_of = side->table->routine_of.items;
    side->node_of = result->grouping->node_of[profile];
    side->edits = query->mine ? FRAME_HIDDEN : 0;
    const uint8_t *given = side->table->flags, hidden = (uint8_t)side->edits;
    const uint8_t kept = query->filters.noinlines ? FRAME_FOREIGN : FRAME_FOREIGN | FRAME_INLINED;
    uint8_t *flags = side->frame_flags = memory_resize(NULL, side->frame_count, sizeof *flags);
    for (uint32_t frame = 0, count = side->frame_count; frame < count; frame++)
        flags[frame] = (uint8_t)((given[frame] & kept) | (given[frame] & FRAME_FOREIGN ? hidden : 0));
}

static bool consult_catalog(struct result *result, const struct task *task, struct error *error)
{
    struct summary *summary = &result->summary;
    result->grouping = catalog_grouping(result->catalog, &summary->query, task, error);
    if (!result->grouping)
        return false;
    const struct routine_table *table = result->table = result->grouping->table;
    result->routines = table->routines.items;
    result->routine_count = (uint32_t)table->routines.count;
    result->nodes = result->grouping->nodes.items;
    result->node_count = (uint32_t)result->grouping->nodes.count;
    for (size_t side = 0; side < result->side_count; side++)
        attach_side(result, &result->sides[side], summary->base ? side : AFTER);
    summary->own_code = table->own_code;
    summary->has_name_detail = table->has_name_detail;
    for (size_t i = 0; i < table->missing_tags.count; i++)
        result_note(result, "no-match", "%s", table->missing_tags.items[i]);
    if (summary->query.mine && summary->query.own_code && !table->has_own_code)
        result_note(result, "no-match", "mine=%s matches nothing in this profile.", summary->query.own_code);
    else if (summary->query.mine && !table->has_own_code && summary->subject->frames.count)
        result_note(result, "no-match",
                    "None of this code looks like yours. Name it with --mine=REGEX (:mine= on the screen).");
    return true;
}

static bool compute(struct result *result, const struct task *task, struct error *error)
{
    if (!sides_choose(result, task, error) || !consult_catalog(result, task, error) ||
        !filter_labels(result, error) || !filter_frames(result, task, error))
        return false;
    filter_bearings(result);
    work_apply(result);
    runs_choose(result);
    if (!sides_check_sums(result, error))
        return false;
    totals_add_up(result, task);
    corrections_apply(result);
    runs_add_up(result, task);
    truncation_add_up(result, task);
    causes_add_up(result, task);
    figures_summarize(result);
    twins_find(result, task);
    return !task_cancelled(task) || error_set(error, "cancelled");
}

struct result *result_compute(struct catalog *catalog, const struct query *query, const struct task *task,
                              struct error *error)
{
    struct result *result = memory_zeroed(1, sizeof *result);
    result->holders = 1;
    result->catalog = catalog_retain(catalog);
    result->summary = (struct summary){.query = *query,
                                       .subject = catalog_profile(catalog, AFTER),
                                       .base = catalog_profile(catalog, BEFORE)};
    if (compute(result, task, error))
        return result;
    result_release(result);
    return NULL;
}

struct result *result_retain(struct result *result)
{
    result->holders++;
    return result;
}

struct catalog *result_catalog(const struct result *result)
{
    return result->catalog;
}

void result_release(struct result *result)
{
    if (!result || --result->holders > 0)
        return;
    for (size_t index = 0; index < result->side_count; index++) {
        struct side *side = &result->sides[index];
        free(side->frame_flags);
        free(side->ranged);
        free(side->scaled);
        free(side->corrected);
        free(side->standing);
        free(side->hidden_keys);
    }
    free(result->cause_starts);
    free(result->causes);
    vec_free(&result->twins);
    free(result->marks);
    free(result->tallies);
    free(result->runs.shares);
    run_pool_free(result->runs.pool);
    for (size_t i = 0; i < result->summary.notes.count; i++)
        free(result->summary.notes.items[i].text);
    vec_free(&result->summary.notes);
    grouping_release(result->grouping);
    catalog_release(result->catalog);
    free(result);
}

const struct summary *result_summary(const struct result *result)
{
    return &result->summary;
}

uint32_t result_node_count(const struct result *result)
{
    return result->node_count;
}

const struct node *result_node(const struct result *result, uint32_t node)
{
    return &result->nodes[node];
}

const struct routine *result_routine(const struct result *result, uint32_t routine)
{
    return &result->routines[routine];
}

struct node_marks result_marks(const struct result *result, uint32_t node)
{
    return result->marks[node];
}

uint32_t result_truncated_node(const struct result *result)
{
    const struct side *side = &result->sides[AFTER];
    return side->node_of[side_own_frame(side, FRAME_TRUNCATED)];
}

uint32_t result_all_node(const struct result *result)
{
    (void)result;
    return ALL_NODE;
}
