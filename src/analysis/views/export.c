#include "ptui/analysis/views/export.h"

#include "analysis/engine/scan.h"
#include "analysis/query/label_test.h"
#include "ptui/profile/builder.h"
#include "ptui/profile/merge.h"
#include "ptui/profile/naming.h"

/* One side, rewritten. It keeps the source's strings and mappings under their indexes;
 * merging it afterwards drops those that are not used. */
struct rewriter {
    const struct result *result;
    const struct side *side;
    struct builder to;
    struct intern runs;   /* of frames */
    index_vec locations;  /* by run */
    index_vec label_sets; /* by the source's */
    int64_t *values;      /* by metric, of one sample */
    double *scales;       /* by metric */
};

/* Not of a comparison, in whose one file a function that has moved would pass for two. */
static bool has_namesakes(const struct result *result)
{
    for (size_t i = 0; i < result->routine_count && !result->summary.base; i++)
        if (result->routines[i].distinction)
            return true;
    return false;
}

static void copy_tables(struct rewriter *rewriter, bool marked)
{
    const struct profile *from = rewriter->side->profile;
    struct profile *to = rewriter->to.profile = profile_create(from->name);
    for (uint32_t text = 1; text < intern_count(&from->strings); text++)
        profile_intern(to, profile_text(from, text));
    for (uint32_t i = 0; i < from->metrics.count; i++) {
        profile_add_metric(to, profile_metric_type(from, i), profile_metric_unit(from, i));
        to->metrics.items[i] = from->metrics.items[i];
    }
    for (size_t i = 0; i < from->mappings.count; i++)
        profile_add_mapping(to, from->mappings.items[i]);
    for (size_t i = 0; i < from->comments.count; i++)
        profile_add_comment(to, profile_text(from, from->comments.items[i]));
    for (uint32_t set = 0; set < profile_label_set_count(from); set++) {
        for (const struct label *label = labels_begin(from, set); label < labels_end(from, set); label++)
            if (!rewriter->side->hidden_keys[label->key])
                builder_push_label(&rewriter->to, *label);
        if (marked)
            builder_push_text_label(&rewriter->to, BASE_LABEL_KEY, profile_intern(to, "true"));
        vec_push(&rewriter->label_sets, builder_end_labels(&rewriter->to));
    }
    if (has_namesakes(rewriter->result) && intern_find_text(&to->strings, NAMESAKES_COMMENT) == NONE)
        profile_add_comment(to, NAMESAKES_COMMENT);
    to->runtime = from->runtime;
    to->stack_depth = from->stack_depth;
    to->default_type = rewriter->result->summary.query.metric
                           ? from->metrics.items[rewriter->side->metric].type
                           : from->default_type;
    to->period_type = from->period_type;
    to->period_unit = from->period_unit;
    to->period = from->period;
    to->doc_url = from->doc_url;
    /* Frames without names may yet get some, and be dropped then. */
    to->drop_frames = from->drop_frames;
    to->keep_frames = from->keep_frames;
    to->time_nanos = from->time_nanos ? from->time_nanos + rewriter->result->summary.range.start : 0;
    to->duration_nanos =
        rewriter->side == &rewriter->result->sides[AFTER] ? rewriter->result->summary.duration_nanos : 0;
}

static uint32_t add_location(struct rewriter *rewriter, const uint32_t *frames, size_t count)
{
    const struct profile *from = rewriter->side->profile;
    struct builder *to = &rewriter->to;
    if (!side_is_own_frame(rewriter->side, frames[0])) {
        for (size_t i = 0; i < count; i++) {
            struct frame frame = from->frames.items[frames[i]];
            if (frame.function != NONE)
                frame.function = builder_function(to, from->functions.items[frame.function]);
            builder_push_frame(to, frame);
        }
        return builder_end_location(to, from->locations.items[from->frames.items[frames[0]].location]);
    }
    const struct routine *routine = side_routine(rewriter->result, rewriter->side, frames[0]);
    const struct function function = {.name =
                                          routine->unnamed ? 0 : profile_intern(to->profile, routine->name),
                                      .file = profile_intern(to->profile, routine->file)};
    builder_push_frame(to, (struct frame){.function = builder_function(to, function)});
    return builder_end_location(to, (struct location){.mapping = NONE});
}

static uint32_t location_for(struct rewriter *rewriter, const uint32_t *frames, size_t count)
{
    const uint32_t run = intern_add(&rewriter->runs, frames, count * sizeof *frames);
    if (run >= rewriter->locations.count)
        vec_push(&rewriter->locations, add_location(rewriter, frames, count));
    return rewriter->locations.items[run];
}

static bool add_sample(struct rewriter *rewriter, const struct scan *scan)
{
    const struct side *side = rewriter->side;
    struct builder *to = &rewriter->to;
    const size_t width = side->profile->metrics.count;
    for (size_t start = 0, end = 1; start < scan->depth; start = end++) {
        while (end < scan->depth && side_frames_share_call(side, scan->frames[end - 1], scan->frames[end]))
            end++;
        if (scan->frames[start] != side_own_frame(side, FRAME_NO_STACK))
            vec_push(&to->stack, location_for(rewriter, scan->frames + start, end - start));
    }
    bool fits = true;
    for (uint32_t metric = 0; metric < width; metric++)
        fits &= unit_scale(side_values(side, scan_index(scan))[metric], rewriter->scales[metric],
                           &rewriter->values[metric]);
    if (side->scaled)
        rewriter->values[side->metric] =
            scan->side_index == BEFORE ? -scan->weight.value : scan->weight.value;
    builder_add_sample(to, &(struct builder_sample){builder_take_stack(to), rewriter->values, width,
                                                    rewriter->label_sets.items[scan_label_set(scan)]});
    return fits;
}

/* What is held at one moment does not grow with the work. */
static double work_scale(const struct result *result, uint32_t metric)
{
    const struct profile *subject = result->summary.subject, *base = result->summary.base;
    if (!base || !base->work.ops || !subject->work.ops || query_has_range(&result->summary.query) ||
        metric_is_level(subject, metric, metric_meaning(subject, metric)))
        return 1;
    return result->summary.ops ? result->sides[AFTER].scale
                               : (double)base->work.ops / (double)subject->work.ops;
}

static double base_scale(const struct result *result)
{
    const struct side *base = &result->sides[BEFORE];
    return base->negated ? 1 : result->summary.scales_to_range ? -base->scale : -1;
}

static bool add_side(struct merger *merger, const struct result *result, size_t index, bool marks_base,
                     struct error *error)
{
    const struct side *side = &result->sides[index];
    struct rewriter rewriter = {.result = result,
                                .side = side,
                                .values = memory_zeroed(side->profile->metrics.count, sizeof(int64_t)),
                                .scales = memory_zeroed(side->profile->metrics.count, sizeof(double))};
    for (uint32_t metric = 0; metric < side->profile->metrics.count; metric++)
        rewriter.scales[metric] = index == BEFORE                   ? base_scale(result)
                                  : result->summary.query.normalize ? sides_normal_scale(result, metric)
                                                                    : work_scale(result, metric);
    copy_tables(&rewriter, index == BEFORE && marks_base);
    struct scan scan;
    scan_begin_side(&scan, result, index, NULL);
    scan.with_zeros = true;
    bool ok = true;
    while (ok && scan_next(&scan))
        ok = add_sample(&rewriter, &scan) ||
             error_set(error, "%s: scaling it makes values of more than 64 bits", side->profile->name);
    scan_end(&scan);
    ok = ok && merger_add(merger, rewriter.to.profile, error);
    free(rewriter.scales);
    intern_free(&rewriter.runs);
    free(rewriter.values);
    vec_free(&rewriter.locations);
    vec_free(&rewriter.label_sets);
    profile_free(rewriter.to.profile);
    builder_free(&rewriter.to);
    return ok;
}

struct profile *result_export(const struct result *result, bool marks_base, struct error *error)
{
    struct merger *merger = merger_create();
    for (size_t side = 0; side < result->side_count; side++) {
        if (!add_side(merger, result, side, marks_base, error)) {
            merger_abandon(merger);
            return NULL;
        }
    }
    return merger_finish(merger, error);
}
