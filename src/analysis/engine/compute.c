/* Running the steps of a result, and its life after that. */
#include "engine.h"
#include "ptui/base/text.h"

void result_note(struct result *result, const char *id, const char *format, ...)
{
    struct buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&text, format, arguments);
    va_end(arguments);
    vec_push(&result->summary.notes, (struct raw_note){id, text.bytes});
}

static bool compute(struct result *result, const struct task *task, struct error *error)
{
    if (!sides_choose(result, error) || !routines_build(result, task, error) ||
        !filter_labels(result, error) || !filter_frames(result, task, error))
        return false;
    nodes_build(result);
    totals_add_up(result, task);
    truncation_add_up(result, task);
    causes_add_up(result, task);
    figures_summarize(result);
    return !task_cancelled(task) || error_set(error, "cancelled");
}

struct result *result_compute(struct catalog *catalog, const struct query *query, const struct task *task,
                              struct error *error)
{
    struct result *result = memory_zeroed(1, sizeof *result);
    result->holders = 1;
    result->catalog = catalog_retain(catalog);
    result->summary = (struct summary){.query = *query, .subject = catalog->subject, .base = catalog->base};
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
        vec_free(&side->routine_of);
        free(side->node_of);
        free(side->frame_flags);
        free(side->standing);
        free(side->hidden_keys);
        free(side->tag_frames);
        free(side->inference.run_of);
        vec_free(&side->inference.run_starts);
        vec_free(&side->inference.frames);
    }
    vec_free(&result->roles);
    vec_free(&result->categories);
    vec_free(&result->causes);
    free(result->tallies);
    for (size_t i = 0; i < result->summary.notes.count; i++)
        free(result->summary.notes.items[i].text);
    vec_free(&result->summary.notes);
    vec_free(&result->nodes);
    vec_free(&result->routines);
    intern_free(&result->strings);
    catalog_release(result->catalog);
    free(result);
}

const struct summary *result_summary(const struct result *result)
{
    return &result->summary;
}

uint32_t result_node_count(const struct result *result)
{
    return (uint32_t)result->nodes.count;
}

const struct node *result_node(const struct result *result, uint32_t node)
{
    return &result->nodes.items[node];
}

const struct routine *result_routine(const struct result *result, uint32_t routine)
{
    return &result->routines.items[routine];
}

uint32_t result_truncated_node(const struct result *result)
{
    const struct side *side = &result->sides[AFTER];
    return side->node_of[side_own_frame(side, FRAME_TRUNCATED)];
}

uint32_t result_all_node(const struct result *result)
{
    return result->all_node;
}
