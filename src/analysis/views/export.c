#include "ptui/analysis/views/export.h"

#include "analysis/engine/scan.h"
#include "analysis/query/label_test.h"
#include "ptui/profile/builder.h"
#include "ptui/profile/merge.h"

/* One side, rewritten. It keeps the source's strings, mappings and functions under their indexes;
 * merging it afterwards drops those that are not used. */
struct rewriter {
    const struct result *result;
    const struct side *side;
    struct profile *to;
    struct intern runs; /* of frames; in step with the locations */
    double *scales;     /* by metric */
};

static void copy_tables(struct rewriter *rewriter, bool marked)
{
    const struct profile *from = rewriter->side->profile;
    struct profile *to = rewriter->to = profile_create(from->name);
    for (uint32_t text = 1; text < intern_count(&from->strings); text++)
        profile_intern(to, profile_text(from, text));
    for (size_t i = 0; i < from->metrics.count; i++)
        vec_push(&to->metrics, from->metrics.items[i]);
    for (size_t i = 0; i < from->mappings.count; i++)
        vec_push(&to->mappings, from->mappings.items[i]);
    for (size_t i = 0; i < from->functions.count; i++)
        vec_push(&to->functions, from->functions.items[i]);
    for (size_t i = 0; i < from->comments.count; i++)
        vec_push(&to->comments, from->comments.items[i]);
    /* One set more than the source has, since its empty one may gain the mark. */
    for (uint32_t set = 0; set < profile_label_set_count(from); set++) {
        for (const struct label *label = labels_begin(from, set); label < labels_end(from, set); label++)
            if (!rewriter->side->hidden_keys[label->key])
                vec_push(&to->labels, *label);
        if (marked)
            vec_push(&to->labels, (struct label){.key = profile_intern(to, BASE_LABEL_KEY),
                                                 .text = profile_intern(to, "true")});
        profile_end_label_set(to);
    }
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
    to->time_nanos = from->time_nanos;
    to->duration_nanos = rewriter->side == &rewriter->result->sides[AFTER] ? from->duration_nanos : 0;
}

static uint32_t location_for(struct rewriter *rewriter, const uint32_t *frames, size_t count)
{
    const struct profile *from = rewriter->side->profile;
    struct profile *to = rewriter->to;
    const uint32_t location = intern_add(&rewriter->runs, frames, count * sizeof *frames);
    if (location < to->locations.count)
        return location;
    if (!side_is_own_frame(rewriter->side, frames[0])) {
        for (size_t i = 0; i < count; i++)
            vec_push(&to->frames, from->frames.items[frames[i]]);
        return profile_end_location(to, from->locations.items[from->frames.items[frames[0]].location]);
    }
    const struct routine *routine = side_routine(rewriter->result, rewriter->side, frames[0]);
    vec_push(&to->frames, (struct frame){.function = (uint32_t)to->functions.count});
    vec_push(&to->functions,
             (struct function){.name = routine->unnamed ? 0 : profile_intern(to, routine->name),
                               .file = profile_intern(to, routine->file)});
    return profile_end_location(to, (struct location){.mapping = NONE});
}

static bool add_sample(struct rewriter *rewriter, const struct scan *scan)
{
    const struct side *side = rewriter->side;
    struct profile *to = rewriter->to;
    for (size_t start = 0, end = 1; start < scan->depth; start = end++) {
        while (end < scan->depth && side_frames_share_call(side, scan->frames[end - 1], scan->frames[end]))
            end++;
        if (scan->frames[start] != side_own_frame(side, FRAME_NO_STACK))
            vec_push(&to->stacks, location_for(rewriter, scan->frames + start, end - start));
    }
    bool fits = true;
    for (uint32_t metric = 0; metric < to->metrics.count; metric++) {
        int64_t value = 0;
        fits &= unit_scale(profile_value(side->profile, scan_index(scan), metric), rewriter->scales[metric],
                           &value);
        vec_push(&to->values, value);
    }
    profile_end_sample(to, scan_label_set(scan) + 1);
    return fits;
}

static bool add_side(struct merger *merger, const struct result *result, size_t index, bool marks_base,
                     struct error *error)
{
    const struct side *side = &result->sides[index];
    struct rewriter rewriter = {.result = result,
                                .side = side,
                                .scales = memory_zeroed(side->profile->metrics.count, sizeof(double))};
    for (uint32_t metric = 0; metric < side->profile->metrics.count; metric++)
        rewriter.scales[metric] = index == BEFORE                   ? (side->negated ? 1 : -1)
                                  : result->summary.query.normalize ? sides_normal_scale(result, metric)
                                                                    : 1;
    copy_tables(&rewriter, index == BEFORE && marks_base);
    struct scan scan;
    scan_begin_side(&scan, result, index, NULL);
    scan.with_zeros = true;
    bool ok = true;
    while (ok && scan_next(&scan))
        ok = add_sample(&rewriter, &scan) ||
             error_set(error, "%s: scaling it makes values of more than 64 bits", side->profile->name);
    scan_end(&scan);
    ok = ok && merger_add(merger, rewriter.to, error);
    free(rewriter.scales);
    intern_free(&rewriter.runs);
    profile_free(rewriter.to);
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
