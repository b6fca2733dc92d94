/* The filters that look at frames. */
#include "analysis/catalog/alignment.h"
#include "ptui/base/regex.h"
#include "ptui/profile/prune.h"
#include "scan.h"

enum effect { KEEP_STACKS, DROP_STACKS, HIDE_FRAMES, HIDE_OTHERS, START_STACKS, END_STACKS };

enum match { UNTESTED, NO_MATCH, BY_NAME, BY_PATH };

struct matcher {
    struct result *result;
    const struct task *task;
    enum effect effect;
    const struct place *place; /* or else: */
    struct regex *regex;
    struct buffer scratch;
    bool matched;
    const char *path; /* through which a frame matched whose name did not */
};

static enum match match_routine(struct matcher *matcher, const struct routine *routine)
{
    const char *name = routine->unnamed && !routine->is_delimited ? "" : routine->name;
    if (routine->synthetic)
        return NO_MATCH;
    if (regex_matches(matcher->regex, name))
        return BY_NAME;
    if (matcher->effect == END_STACKS) {
        prune_short_name(&matcher->scratch, name);
        return regex_matches(matcher->regex, matcher->scratch.bytes) ? BY_NAME : NO_MATCH;
    }
    return regex_matches(matcher->regex, routine->recorded_file) ? BY_PATH : NO_MATCH;
}

static void match_pattern(struct matcher *matcher, const struct side *side, bool *matches)
{
    const struct profile *profile = side->profile;
    uint8_t *by_routine = memory_zeroed(matcher->result->routine_count, 1);
    bool *by_mapping = memory_zeroed(profile->mappings.count, sizeof *by_mapping);
    for (size_t i = 0; i < profile->mappings.count && matcher->effect != END_STACKS; i++)
        by_mapping[i] = regex_matches(matcher->regex, profile_text(profile, profile->mappings.items[i].file));
    for (uint32_t frame = 0; frame < side->frame_count; frame++) {
        const struct routine *routine = side_routine(matcher->result, side, frame);
        uint8_t *match = &by_routine[side->routine_of[frame]];
        const struct frame *recorded = side_is_own_frame(side, frame) ? NULL : &profile->frames.items[frame];
        const uint32_t mapping = recorded ? profile->locations.items[recorded->location].mapping : NONE;
        const bool has_function = !recorded || recorded->function != NONE;
        if (*match == UNTESTED)
            *match = (uint8_t)(has_function ? match_routine(matcher, routine) : NO_MATCH);
        /* As in pprof, show removes a frame without names even if its binary matches. */
        matches[frame] = *match != NO_MATCH || (mapping != NONE && by_mapping[mapping] &&
                                                (has_function || matcher->effect != HIDE_OTHERS));
        if (matches[frame] && *match != BY_NAME && recorded && !matcher->path)
            matcher->path =
                *match == BY_PATH ? routine->recorded_file : profile_binary(profile, recorded->location);
    }
    free(by_mapping);
    free(by_routine);
}

static void match_binary(const struct matcher *matcher, const struct side *side, bool *matches)
{
    for (uint32_t frame = 0; frame < side->frame_count; frame++)
        matches[frame] =
            text_equal(table_binary_of(matcher->result->table, side->table, frame), matcher->place->home);
}

/* Returns the line that the frame has in rows by line. */
static int32_t row_line(struct aligner *aligner, const struct side *side, uint32_t frame)
{
    const struct aligned_line at = aligner_place(aligner, side->routine_of[frame], side_line(side, frame));
    return at.deleted_line ? -at.deleted_line : at.line;
}

static void match_place(const struct matcher *matcher, const struct side *side, bool *matches)
{
    const struct place *place = matcher->place;
    struct aligner aligner = {0};
    if (place->line && !place->address)
        aligner = aligner_begin(matcher->result->grouping->table);
    uint8_t *by_routine = memory_zeroed(matcher->result->routine_count, 1);
    for (uint32_t frame = 0; frame < side->frame_count; frame++) {
        uint8_t *match = &by_routine[side->routine_of[frame]];
        const uint32_t routine = aligner_counterpart(&aligner, side->routine_of[frame]);
        if (*match == UNTESTED)
            *match = place_holds(place, &matcher->result->routines[routine], place->file != NULL) ? BY_NAME
                                                                                                  : NO_MATCH;
        matches[frame] = *match == BY_NAME &&
                         (!place->line || row_line(&aligner, side, frame) == place->line) &&
                         (!place->address || side_address(side, frame) == place->address);
    }
    aligner_end(&aligner);
    free(by_routine);
}

struct sieve {
    uint8_t *standing;   /* by sample */
    const bool *frames;  /* that match */
    const bool *samples; /* that were recorded with such a frame */
    bool keeps_matches;
};

/* Whether one of the frames that ptui adds to a sample's stack matches. */
static bool own_frame_matches(const struct result *result, const struct side *side, uint32_t sample,
                              const bool *frames)
{
    const size_t tags = side->table->root_tags + side->table->leaf_tags;
    bool found =
        !tags && !stack_of(side->profile, sample).count && frames[side_own_frame(side, FRAME_NO_STACK)];
    for (size_t i = 0; i < tags; i++)
        found |= frames[side->table->tag_frames[side->profile->label_sets.items[sample] * tags + i]];
    if (side_is_cut(side, sample)) {
        const struct index_run inferred = side_inferred_frames(side, sample);
        found |= frames[side_own_frame(side, FRAME_TRUNCATED)];
        for (size_t i = 0; i < inferred.count; i++)
            found |= frames[inferred.items[i]];
    }
    if (found || !result->summary.query.mine)
        return found;
    const uint32_t background = sample_background(result, side, sample);
    return background != side_own_frame(side, FRAME_ALL_HIDDEN) && frames[background];
}

static void sift_part(void *context, size_t part, struct scan *scan)
{
    (void)part;
    const struct sieve *sieve = context;
    const struct side *side = scan->side;
    const uint32_t first_own = side_own_frame(side, 0), end = scan->end - side->first_sample;
    const bool asks_own = side->table->inference.run_of ||
                          memchr(sieve->frames + first_own, true, side->frame_count - first_own);
    uint8_t *standing = sieve->standing;
    const bool *samples = sieve->samples, keeps_matches = sieve->keeps_matches;
    for (uint32_t sample = scan->next - side->first_sample; sample < end; sample++) {
        const bool found =
            samples[sample] | (asks_own && own_frame_matches(scan->result, side, sample, sieve->frames));
        standing[sample] =
            (uint8_t)(standing[sample] +
                      ((standing[sample] == SAMPLE_KEPT) & (found != keeps_matches)) * SAMPLE_FILTERED);
    }
}

static void sift_samples(const struct matcher *matcher, size_t index, const bool *frames)
{
    const struct side *side = &matcher->result->sides[index];
    const struct profile *profile = side->profile;
    bool *samples = memory_zeroed(profile_sample_count(profile), sizeof *samples);
    side_find_samples(matcher->result, index, frames, samples, matcher->task);
    struct scan whole;
    scan_begin_side(&whole, matcher->result, index, matcher->task);
    scan_in_parts(&whole, sift_part,
                  &(struct sieve){side->standing, frames, samples, matcher->effect != DROP_STACKS});
    scan_end(&whole);
    free(samples);
}

static void apply_to_side(struct matcher *matcher, size_t index)
{
    static const uint8_t flags[] = {[HIDE_FRAMES] = FRAME_HIDDEN,
                                    [HIDE_OTHERS] = FRAME_HIDDEN,
                                    [START_STACKS] = FRAME_STARTS,
                                    [END_STACKS] = FRAME_ENDS};
    const enum effect effect = matcher->effect;
    struct side *side = &matcher->result->sides[index];
    bool *matches = memory_zeroed(side->frame_count, sizeof *matches);
    if (matcher->place && place_is_binary(matcher->place))
        match_binary(matcher, side, matches);
    else if (matcher->place)
        match_place(matcher, side, matches);
    else
        match_pattern(matcher, side, matches);
    for (uint32_t frame = 0; frame < side->frame_count; frame++) {
        if ((effect == START_STACKS || effect == END_STACKS) && side->frame_flags[frame] & FRAME_HIDDEN)
            matches[frame] = false;
        matcher->matched |= matches[frame];
        if (matches[frame] != (effect == HIDE_OTHERS))
            side->frame_flags[frame] |= flags[effect];
    }
    side->edits |= flags[effect];
    if (effect == KEEP_STACKS || effect == DROP_STACKS || effect == START_STACKS)
        sift_samples(matcher, index, matches);
    free(matches);
}

static void apply(struct matcher *matcher)
{
    for (size_t side = 0; side < matcher->result->side_count; side++)
        apply_to_side(matcher, side);
}

static bool apply_pattern(struct matcher matcher, const char *option, const char *pattern,
                          struct error *error)
{
    struct result *result = matcher.result;
    matcher.regex = regex_compile(pattern, error);
    if (!matcher.regex)
        return false;
    apply(&matcher);
    if (!matcher.matched)
        result_note(result, "no-match", "%s=%s matches nothing in this profile.", option, pattern);
    else if (matcher.path && !strchr(pattern, '/'))
        result_note(result, "path-match",
                    "%s=%s also matches frames by their path, %s. Start it with ^ to match names only.",
                    option, pattern, matcher.path);
    const bool ok = regex_check(matcher.regex, error);
    buffer_free(&matcher.scratch);
    regex_free(matcher.regex);
    return ok;
}

bool filter_frames(struct result *result, const struct task *task, struct error *error)
{
    static const enum effect effects[] = {
        [PICK_FOCUS] = KEEP_STACKS, [PICK_IGNORE] = DROP_STACKS, [PICK_HIDE] = HIDE_FRAMES};
    const struct filters *filters = &result->summary.query.filters;
    for (const struct pick *pick = filters->picks; pick; pick = pick->earlier)
        if (pick->kind != PICK_LABEL)
            apply(&(struct matcher){result, task, effects[pick->kind], &pick->place});
    const struct {
        const char *option, *pattern;
        enum effect effect;
    } patterns[] = {
        {"focus", filters->focus, KEEP_STACKS},
        {"ignore", filters->ignore, DROP_STACKS},
        {"hide", filters->hide, HIDE_FRAMES},
        {"show", filters->show, HIDE_OTHERS},
        {"show_from", filters->show_from, START_STACKS},
        {"prune_from", filters->prune_from, END_STACKS},
    };
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        if (patterns[i].pattern && !apply_pattern((struct matcher){result, task, patterns[i].effect},
                                                  patterns[i].option, patterns[i].pattern, error))
            return false;
    return true;
}
