/* Running the steps of an analysis, and its life after that. */
#include "engine.h"
#include "ptui/base/text.h"

void analysis_note(struct analysis *analysis, const char *id, const char *format, ...)
{
    struct buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&text, format, arguments);
    va_end(arguments);
    vec_push(&analysis->summary.notes, (struct raw_note){id, text.bytes});
}

static bool compute(struct analysis *analysis, const struct task *task, struct error *error)
{
    if (!sides_choose(analysis, error) || !routines_build(analysis, task, error) ||
        !filter_labels(analysis, error) || !filter_frames(analysis, task, error))
        return false;
    nodes_build(analysis);
    totals_add_up(analysis, task);
    truncation_add_up(analysis, task);
    causes_add_up(analysis, task);
    figures_summarize(analysis);
    return !task_cancelled(task) || error_set(error, "cancelled");
}

struct analysis *analysis_run(const struct profile *subject, const struct profile *base,
                              const struct query *query, const struct task *task, struct error *error)
{
    struct analysis *analysis = memory_zeroed(1, sizeof *analysis);
    analysis->holders = 1;
    analysis->summary = (struct summary){.query = *query, .subject = subject, .base = base};
    if (compute(analysis, task, error))
        return analysis;
    analysis_release(analysis);
    return NULL;
}

struct analysis *analysis_retain(struct analysis *analysis)
{
    analysis->holders++;
    return analysis;
}

void analysis_hold(struct analysis *analysis, void *owner, void (*release)(void *owner))
{
    analysis->owner = owner;
    analysis->release_owner = release;
}

void analysis_release(struct analysis *analysis)
{
    if (!analysis || --analysis->holders > 0)
        return;
    for (size_t index = 0; index < analysis->side_count; index++) {
        struct side *side = &analysis->sides[index];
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
    vec_free(&analysis->roles);
    vec_free(&analysis->categories);
    vec_free(&analysis->causes);
    free(analysis->tallies);
    for (size_t i = 0; i < analysis->summary.notes.count; i++)
        free(analysis->summary.notes.items[i].text);
    vec_free(&analysis->summary.notes);
    vec_free(&analysis->nodes);
    vec_free(&analysis->routines);
    intern_free(&analysis->strings);
    if (analysis->owner)
        analysis->release_owner(analysis->owner);
    free(analysis);
}

const struct summary *analysis_summary(const struct analysis *analysis)
{
    return &analysis->summary;
}

uint32_t analysis_node_count(const struct analysis *analysis)
{
    return (uint32_t)analysis->nodes.count;
}

const struct node *analysis_node(const struct analysis *analysis, uint32_t node)
{
    return &analysis->nodes.items[node];
}

const struct routine *analysis_routine(const struct analysis *analysis, uint32_t routine)
{
    return &analysis->routines.items[routine];
}

uint32_t analysis_truncated_node(const struct analysis *analysis)
{
    const struct side *side = &analysis->sides[AFTER];
    return side->node_of[side_own_frame(side, FRAME_TRUNCATED)];
}

uint32_t analysis_all_node(const struct analysis *analysis)
{
    return analysis->all_node;
}
