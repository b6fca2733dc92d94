/* The filters that look at frames. */
#include "engine.h"
#include "ptui/base/regex.h"
#include "ptui/base/text.h"
#include "ptui/profile/prune.h"

enum effect { KEEP_STACKS, DROP_STACKS, HIDE_FRAMES, HIDE_OTHERS, START_STACKS, END_STACKS };

enum match { UNTESTED, NO_MATCH, BY_NAME, BY_PATH };

struct matcher {
    struct analysis *analysis;
    enum effect effect;
    const struct place *place; /* or else: */
    struct regex *regex;
    struct buffer scratch;
    bool matched;
    const char *path; /* through which a frame matched whose name did not */
};

static enum match match_routine(struct matcher *matcher, const struct routine *routine)
{
    const char *name = routine->unnamed ? "" : routine->name;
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
    uint8_t *by_routine = memory_zeroed(matcher->analysis->routines.count, 1);
    bool *by_mapping = memory_zeroed(profile->mappings.count, sizeof *by_mapping);
    for (size_t i = 0; i < profile->mappings.count && matcher->effect != END_STACKS; i++)
        by_mapping[i] = regex_matches(matcher->regex, profile_text(profile, profile->mappings.items[i].file));
    for (uint32_t frame = 0; frame < side->frame_count; frame++) {
        const struct routine *routine = &matcher->analysis->routines.items[side->routine_of.items[frame]];
        uint8_t *match = &by_routine[side->routine_of.items[frame]];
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

/* The place may have been taken at another detail than the query has now. */
static bool has_name_of(const struct routine *routine, const struct place *place)
{
    if (text_equal(routine->name, place->name))
        return true;
    if (!routine->symbol ||
        !text_equal(routine->short_name, place->short_name ? place->short_name : place->name))
        return false;
    struct buffer name = {0};
    const bool same = place->detail == DETAIL_SHORT ||
                      (demangle_function(routine->symbol, routine->recorded_file, place->detail, &name) &&
                       text_equal(name.bytes, place->name));
    buffer_free(&name);
    return same;
}

bool place_holds(const struct place *place, const struct routine *routine, bool in_its_file)
{
    if (place->name)
        return has_name_of(routine, place) && text_equal(routine->binary, place->binary) &&
               (!in_its_file || text_equal(routine->file, place->file));
    if (place->file)
        return text_equal(routine->file, place->file) &&
               (*place->file || text_equal(routine->binary, place->binary));
    return text_equal(routine->package, place->package);
}

static void match_place(const struct matcher *matcher, const struct side *side, bool *matches)
{
    const struct place *place = matcher->place;
    uint8_t *by_routine = memory_zeroed(matcher->analysis->routines.count, 1);
    for (uint32_t frame = 0; frame < side->frame_count; frame++) {
        uint8_t *match = &by_routine[side->routine_of.items[frame]];
        if (*match == UNTESTED)
            *match = place_holds(place, &matcher->analysis->routines.items[side->routine_of.items[frame]],
                                 place->file)
                         ? BY_NAME
                         : NO_MATCH;
        matches[frame] = *match == BY_NAME && (!place->line || side_line(side, frame) == place->line) &&
                         (!place->address || side_address(side, frame) == place->address);
    }
    free(by_routine);
}

struct sieve {
    const struct analysis *analysis;
    struct side *side;
    const bool *frames;
    const uint8_t *locations;
    bool keeps_matches;
    uint32_t first, end;
};

static bool background_matches(const struct sieve *sieve, uint32_t sample)
{
    const struct side *side = sieve->side;
    const struct scan scan = {
        .analysis = sieve->analysis, .side = side, .sample = side->first_sample + sample};
    const uint32_t frame = scan_background(&scan);
    return frame != side_own_frame(side, FRAME_ALL_HIDDEN) && sieve->frames[frame];
}

static bool cut_end_matches(const struct side *side, uint32_t sample, const bool *frames)
{
    const struct inference *inference = &side->inference;
    const uint32_t run = inference->run_of ? inference->run_of[sample] : NONE;
    bool found = frames[side_own_frame(side, FRAME_TRUNCATED)];
    for (uint32_t i = run == NONE ? 0 : inference->run_starts.items[run];
         run != NONE && i < inference->run_starts.items[run + 1]; i++)
        found |= frames[inference->frames.items[i]];
    return found;
}

static void sift_part(void *argument)
{
    const struct sieve *sieve = argument;
    struct side *side = sieve->side;
    const struct profile *profile = side->profile;
    const size_t tags = side->root_tags + side->leaf_tags;
    for (uint32_t sample = sieve->first; sample < sieve->end; sample++) {
        if (side->standing[sample] != SAMPLE_KEPT)
            continue;
        bool found = stack_passes_through(profile, sample, sieve->locations);
        for (size_t i = 0; i < tags; i++)
            found |= sieve->frames[side->tag_frames[profile->label_sets.items[sample] * tags + i]];
        if (!tags && profile->stack_starts.items[sample] == profile->stack_starts.items[sample + 1])
            found = sieve->frames[side_own_frame(side, FRAME_NO_STACK)];
        if (!found && side_is_cut(side, sample))
            found = cut_end_matches(side, sample, sieve->frames);
        if (!found && sieve->analysis->summary.query.mine)
            found = background_matches(sieve, sample);
        if (found != sieve->keeps_matches)
            side->standing[sample] = SAMPLE_FILTERED;
    }
}

static void sift_samples(const struct analysis *analysis, struct side *side, const bool *matches,
                         bool keeps_matches)
{
    const struct profile *profile = side->profile;
    uint8_t *locations = memory_zeroed(profile->locations.count, 1);
    for (size_t frame = 0; frame < profile->frames.count; frame++)
        locations[profile->frames.items[frame].location] |= matches[frame];
    const uint64_t samples = profile_sample_count(profile);
    const size_t count = task_parts_for(profile->stacks.count);
    struct sieve parts[TASK_MAX_PARTS];
    for (size_t i = 0; i < count; i++)
        parts[i] = (struct sieve){analysis,
                                  side,
                                  matches,
                                  locations,
                                  keeps_matches,
                                  (uint32_t)(samples * i / count),
                                  (uint32_t)(samples * (i + 1) / count)};
    task_run_parts(sift_part, parts, count, sizeof *parts);
    free(locations);
}

static void apply_to_side(struct matcher *matcher, struct side *side)
{
    static const uint8_t flags[] = {[HIDE_FRAMES] = FRAME_HIDDEN,
                                    [HIDE_OTHERS] = FRAME_HIDDEN,
                                    [START_STACKS] = FRAME_STARTS,
                                    [END_STACKS] = FRAME_ENDS};
    const enum effect effect = matcher->effect;
    bool *matches = memory_zeroed(side->frame_count, sizeof *matches);
    if (matcher->place)
        match_place(matcher, side, matches);
    else
        match_pattern(matcher, side, matches);
    for (uint32_t frame = 0; frame < side->frame_count; frame++) {
        matches[frame] &= effect < START_STACKS || !(side->frame_flags[frame] & FRAME_HIDDEN);
        matcher->matched |= matches[frame];
        if (matches[frame] != (effect == HIDE_OTHERS))
            side->frame_flags[frame] |= flags[effect];
    }
    side->edits |= flags[effect];
    if (effect == KEEP_STACKS || effect == DROP_STACKS || effect == START_STACKS)
        sift_samples(matcher->analysis, side, matches, effect != DROP_STACKS);
    free(matches);
}

static void apply(struct matcher *matcher)
{
    for (size_t side = 0; side < matcher->analysis->side_count; side++)
        apply_to_side(matcher, &matcher->analysis->sides[side]);
}

static bool apply_pattern(struct analysis *analysis, const char *option, const char *pattern,
                          enum effect effect, struct error *error)
{
    if (!pattern)
        return true;
    struct matcher matcher = {.analysis = analysis, .effect = effect, .regex = regex_compile(pattern, error)};
    if (!matcher.regex)
        return false;
    apply(&matcher);
    if (!matcher.matched)
        analysis_remark(analysis, "no-match", "%s=%s matches nothing in this profile.", option, pattern);
    else if (matcher.path && !strchr(pattern, '/'))
        analysis_remark(analysis, "path-match",
                        "%s=%s also matches frames by their path, %s. Start it with ^ to match names only.",
                        option, pattern, matcher.path);
    const bool ok = regex_check(matcher.regex, error);
    buffer_free(&matcher.scratch);
    regex_free(matcher.regex);
    return ok;
}

bool filter_frames(struct analysis *analysis, struct error *error)
{
    static const enum effect effects[] = {
        [PICK_FOCUS] = KEEP_STACKS, [PICK_IGNORE] = DROP_STACKS, [PICK_HIDE] = HIDE_FRAMES};
    const struct filters *filters = &analysis->summary.query.filters;
    for (const struct pick *pick = filters->picks; pick; pick = pick->earlier)
        if (pick->kind != PICK_LABEL)
            apply(&(struct matcher){
                .analysis = analysis, .effect = effects[pick->kind], .place = &pick->place});
    return apply_pattern(analysis, "focus", filters->focus, KEEP_STACKS, error) &&
           apply_pattern(analysis, "ignore", filters->ignore, DROP_STACKS, error) &&
           apply_pattern(analysis, "hide", filters->hide, HIDE_FRAMES, error) &&
           apply_pattern(analysis, "show", filters->show, HIDE_OTHERS, error) &&
           apply_pattern(analysis, "show_from", filters->show_from, START_STACKS, error) &&
           apply_pattern(analysis, "prune_from", filters->prune_from, END_STACKS, error);
}
