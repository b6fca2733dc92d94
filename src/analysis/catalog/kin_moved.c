/* Whether a function's lines still line up, judged without its source. A function whose samples are spread
 * over its lines as before does. If they are not, that is a change of cost only while nothing suggests that
 * the lines have moved. */
#include <math.h>

#include "kin.h"
#include "ptui/analysis/query/metric.h"
#include "ptui/base/idmap.h"

enum {
    LEAST_SAMPLES = 5,      /* that say anything of a line */
    NOMINAL_SAMPLES = 1000, /* that a profile counts as, if it does not say how many it has */
    FARTHEST_SLIP = 8,
};

/* Standard deviations from which a line's share of its function has changed. */
static const double beyond_chance = 3.5;

/* The callee of most calls, if there is one, by Boyer and Moore's vote. */
struct callee_vote {
    const char *name;
    double lead;
};

struct location_use {
    double samples;
    uint32_t last_sample; /* plus one */
    struct callee_vote callee;
};

/* A line of a function that both sides have. */
struct site {
    uint32_t head;
    int32_t line; /* in the subject, going by the function's start */
    double samples[SIDES];
    struct callee_vote callees[SIDES];
};

/* A line that is known to be where the file's other lines have gone, or not. */
struct landmark {
    const char *file;
    int32_t line, shift;
};

struct inquiry {
    const struct routine_table *table;
    struct kin *kin;
    bool *is_open; /* by head: both sides have it, and not from one build */
    bool builds_differ;
    struct idmap site_indexes;
    VEC(struct site) sites;
    VEC(struct landmark) landmarks;
};

/* One function's sites, in order. */
struct body {
    const struct site *sites;
    size_t count;
    double samples[SIDES];
};

static uint32_t head_of(const struct inquiry *inquiry, size_t side, uint32_t frame)
{
    return inquiry->kin[inquiry->table->frames[side].routine_of.items[frame]].head;
}

/* Returns whether any function is in question. */
static bool open_questions(struct inquiry *inquiry)
{
    const struct routine_table *table = inquiry->table;
    const char *(*builds)[SIDES] = memory_zeroed(table->routines.count, sizeof *builds);
    for (size_t side = 0; side < SIDES; side++) {
        const struct profile *profile = table->frames[side].profile;
        for (uint32_t frame = 0; frame < profile->frames.count; frame++)
            if (profile->frames.items[frame].line > 0)
                builds[head_of(inquiry, side, frame)][side] = frame_build_id(profile, frame);
    }
    bool any = false;
    for (uint32_t head = 0; head < table->routines.count; head++) {
        const char *now = builds[head][AFTER], *then = builds[head][BEFORE];
        if (!now || !then)
            continue;
        const bool has_shifted = kin_shift(&inquiry->kin[head]) != 0, is_known = *now && *then;
        inquiry->builds_differ |= has_shifted || (is_known && !text_equal(now, then));
        any |= inquiry->is_open[head] = has_shifted || !is_known || !text_equal(now, then);
    }
    free((void *)builds);
    return any;
}

static void vote(struct callee_vote *votes, const char *name, double weight)
{
    votes->lead += votes->name == name ? weight : -weight;
    if (votes->lead < 0)
        *votes = (struct callee_vote){name, -votes->lead};
}

static struct sample_counter find_counter(const struct profile *profile)
{
    struct sample_counter counter = {NONE, 1};
    for (uint32_t metric = 0; counter.metric == NONE && metric < profile->metrics.count; metric++)
        counter = metric_sample_counter(profile, metric);
    return counter;
}

static double samples_behind(const struct profile *profile, struct sample_counter counter, uint32_t sample)
{
    if (counter.metric != NONE)
        return fabs((double)profile_value(profile, sample, counter.metric)) /
               (double)(counter.divisor > 1 ? counter.divisor : 1);
    double share = 0;
    for (uint32_t metric = 0; metric < profile->metrics.count; metric++)
        if (profile->metrics.items[metric].total)
            share = fmax(share, fabs((double)profile_value(profile, sample, metric) /
                                     (double)profile->metrics.items[metric].total));
    return share * NOMINAL_SAMPLES;
}

static const char *name_of(const struct inquiry *inquiry, size_t side, uint32_t frame)
{
    return inquiry->table->routines.items[head_of(inquiry, side, frame)].name;
}

/* Returns the use of each location, for the caller to free. */
static struct location_use *weigh_locations(const struct inquiry *inquiry, size_t side)
{
    const struct profile *profile = inquiry->table->frames[side].profile;
    struct location_use *uses = memory_zeroed(profile->locations.count, sizeof *uses);
    const char **outermost = memory_zeroed(profile->locations.count, sizeof *outermost);
    for (uint32_t frame = 0; frame < profile->frames.count; frame++)
        outermost[profile->frames.items[frame].location] = name_of(inquiry, side, frame);
    const struct sample_counter counter = find_counter(profile);
    for (uint32_t sample = 0; sample < profile_sample_count(profile); sample++) {
        const double samples = samples_behind(profile, counter, sample);
        const char *callee = NULL;
        for (uint32_t at = profile->stack_starts.items[sample]; at < profile->stack_starts.items[sample + 1];
             at++) {
            struct location_use *use = &uses[profile->stacks.items[at]];
            if (use->last_sample != sample + 1) {
                use->last_sample = sample + 1;
                use->samples += samples;
                vote(&use->callee, callee, samples);
            }
            callee = outermost[profile->stacks.items[at]];
        }
    }
    free((void *)outermost);
    return uses;
}

static void gather_sites(struct inquiry *inquiry, size_t side)
{
    const struct profile *profile = inquiry->table->frames[side].profile;
    const struct frame *frames = profile->frames.items;
    struct location_use *uses = weigh_locations(inquiry, side);
    for (uint32_t frame = 0; frame < profile->frames.count; frame++) {
        const uint32_t head = head_of(inquiry, side, frame);
        const struct location_use *use = &uses[frames[frame].location];
        if (!inquiry->is_open[head] || frames[frame].line <= 0 || !use->last_sample)
            continue;
        const int32_t line =
            side == BEFORE ? kin_shifted_line(&inquiry->kin[head], frames[frame].line) : frames[frame].line;
        const uint32_t index = idmap_add(&inquiry->site_indexes, idmap_pair(head, (uint32_t)line),
                                         (uint32_t)inquiry->sites.count);
        if (index >= inquiry->sites.count)
            vec_push(&inquiry->sites, (struct site){head, line});
        struct site *site = &inquiry->sites.items[index];
        site->samples[side] += use->samples;
        if (frame > 0 && frames[frame - 1].location == frames[frame].location)
            vote(&site->callees[side], name_of(inquiry, side, frame - 1), use->samples);
        else
            vote(&site->callees[side], use->callee.name, use->callee.lead);
    }
    free(uses);
}

static int compare_sites(const void *first, const void *second, void *context)
{
    (void)context;
    const struct site *a = first, *b = second;
    return a->head != b->head ? ORDER(a->head, b->head) : ORDER(a->line, b->line);
}

static int compare_landmarks(const void *first, const void *second, void *context)
{
    (void)context;
    const struct landmark *a = first, *b = second;
    return a->file != b->file ? ORDER((uintptr_t)a->file, (uintptr_t)b->file) : ORDER(a->line, b->line);
}

static uint64_t frame_address(const struct profile *profile, uint32_t frame)
{
    return profile->locations.items[profile->frames.items[frame].location].address;
}

/* The starts of functions are landmarks, and so is a line that has kept its address. Some producers make
 * addresses up, so those count only where nothing says that the builds differ. */
static void gather_landmarks(struct inquiry *inquiry)
{
    const struct routine *routines = inquiry->table->routines.items;
    for (uint32_t head = 0; head < inquiry->table->routines.count; head++) {
        const struct kin *kin = &inquiry->kin[head];
        if (kin->head == head && kin_has_starts(kin))
            vec_push(&inquiry->landmarks,
                     (struct landmark){routines[head].file, kin->starts[AFTER], kin_shift(kin)});
    }
    const struct profile *now = inquiry->table->frames[AFTER].profile,
                         *then = inquiry->table->frames[BEFORE].profile;
    struct idmap outermost = {0};
    for (uint32_t frame = 0; !inquiry->builds_differ && frame < then->frames.count; frame++)
        if (frame_address(then, frame))
            idmap_set(&outermost, frame_address(then, frame), frame);
    for (uint32_t frame = 0; frame < now->frames.count; frame++) {
        const uint32_t other = idmap_get(&outermost, frame_address(now, frame)),
                       head = head_of(inquiry, AFTER, frame);
        const int32_t line = now->frames.items[frame].line;
        if (other != NONE && head == head_of(inquiry, BEFORE, other) &&
            line == then->frames.items[other].line)
            vec_push(&inquiry->landmarks, (struct landmark){routines[head].file, line, 0});
    }
    idmap_free(&outermost);
    vec_sort(&inquiry->landmarks, compare_landmarks, NULL);
}

/* Returns the first landmark of the function's file that is not above its last line with samples, or NULL. */
static const struct landmark *landmark_below(const struct inquiry *inquiry, const struct body *body)
{
    const struct kin *kin = &inquiry->kin[body->sites->head];
    struct landmark end = {inquiry->table->routines.items[kin->head].file, body->sites->line};
    for (size_t i = 0; i < body->count; i++)
        if (fmax(body->sites[i].samples[AFTER], body->sites[i].samples[BEFORE]) >= LEAST_SAMPLES)
            end.line = body->sites[i].line;
    size_t low = 0;
    for (size_t high = inquiry->landmarks.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (compare_landmarks(&inquiry->landmarks.items[middle], &end, NULL) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low < inquiry->landmarks.count && inquiry->landmarks.items[low].file == end.file
               ? &inquiry->landmarks.items[low]
               : NULL;
}

static bool share_has_changed(const struct body *body, const struct site *site)
{
    const double now = site->samples[AFTER], then = site->samples[BEFORE];
    const double share = (now + then) / (body->samples[AFTER] + body->samples[BEFORE]);
    const double variance = share * (1 - share) * (1 / body->samples[AFTER] + 1 / body->samples[BEFORE]);
    return fmax(now, then) >= LEAST_SAMPLES &&
           fabs(now / body->samples[AFTER] - then / body->samples[BEFORE]) > beyond_chance * sqrt(variance);
}

/* Returns the part of the samples that lies alike on both sides, were the base's `slip` lines further on. */
static double overlap_at(const struct body *body, int slip)
{
    double overlap = 0;
    for (size_t i = 0, j = 0; i < body->count; i++) {
        const int64_t wanted = (int64_t)body->sites[i].line + slip;
        while (j < body->count && body->sites[j].line < wanted)
            j++;
        if (j < body->count && body->sites[j].line == wanted)
            overlap += fmin(body->sites[i].samples[BEFORE] / body->samples[BEFORE],
                            body->sites[j].samples[AFTER] / body->samples[AFTER]);
    }
    return overlap;
}

/* Whether the whole function fits far better a few lines up or down. */
static bool has_slipped(const struct body *body)
{
    static const double far_better = 0.25;
    const double misfit = 1 - overlap_at(body, 0);
    for (int slip = -FARTHEST_SLIP; slip <= FARTHEST_SLIP; slip++)
        if (slip && 1 - overlap_at(body, slip) < far_better * misfit)
            return true;
    return false;
}

static const char *usual_callee(const struct site *site, size_t side)
{
    return site->callees[side].lead >= LEAST_SAMPLES && 2 * site->callees[side].lead > site->samples[side]
               ? site->callees[side].name
               : NULL;
}

/* Whether a line now calls something else than it did, and another line has taken over that call. */
static bool call_has_moved(const struct body *body)
{
    struct idmap displaced = {0};
    bool has_moved = false;
    for (const struct site *site = body->sites; site < body->sites + body->count; site++)
        if (usual_callee(site, BEFORE) && usual_callee(site, AFTER) &&
            usual_callee(site, BEFORE) != usual_callee(site, AFTER))
            idmap_set(&displaced, (uintptr_t)usual_callee(site, BEFORE), 0);
    for (const struct site *site = body->sites; site < body->sites + body->count; site++)
        has_moved |= usual_callee(site, AFTER) && usual_callee(site, AFTER) != site->callees[BEFORE].name &&
                     idmap_get(&displaced, (uintptr_t)usual_callee(site, AFTER)) != NONE;
    idmap_free(&displaced);
    return has_moved;
}

static bool has_moved(const struct inquiry *inquiry, const struct body *body)
{
    if (fmin(body->samples[AFTER], body->samples[BEFORE]) < LEAST_SAMPLES)
        return false;
    const struct kin *kin = &inquiry->kin[body->sites->head];
    const struct landmark *below = landmark_below(inquiry, body);
    const bool keeps_length = below && below->shift == kin_shift(kin);
    if (keeps_length && !inquiry->builds_differ)
        return false;
    bool any_changed = false, any_vanished = false, any_appeared = false;
    for (const struct site *site = body->sites; site < body->sites + body->count; site++) {
        const bool has_changed = share_has_changed(body, site);
        any_changed |= has_changed;
        any_vanished |= has_changed && site->samples[AFTER] <= 0;
        any_appeared |= has_changed && site->samples[BEFORE] <= 0;
    }
    if (call_has_moved(body) || (any_vanished && any_appeared))
        return true;
    if (!any_changed || keeps_length)
        return false;
    return below || (inquiry->builds_differ && (any_vanished || any_appeared)) ||
           (!kin_has_starts(kin) && has_slipped(body));
}

static void judge_functions(struct inquiry *inquiry)
{
    vec_sort(&inquiry->sites, compare_sites, NULL);
    for (size_t first = 0; first < inquiry->sites.count;) {
        struct body body = {&inquiry->sites.items[first]};
        for (; first < inquiry->sites.count && inquiry->sites.items[first].head == body.sites->head;
             first++) {
            body.count++;
            for (size_t side = 0; side < SIDES; side++)
                body.samples[side] += inquiry->sites.items[first].samples[side];
        }
        struct kin *kin = &inquiry->kin[body.sites->head];
        kin->has_moved = has_moved(inquiry, &body);
        kin->has_surely_moved = kin->has_moved && call_has_moved(&body);
    }
}

bool kin_find_moved(struct kin *kin, const struct routine_table *table)
{
    struct inquiry inquiry = {table, kin, memory_zeroed(table->routines.count, sizeof(bool))};
    if (open_questions(&inquiry)) {
        for (size_t side = 0; side < SIDES; side++)
            gather_sites(&inquiry, side);
        gather_landmarks(&inquiry);
        judge_functions(&inquiry);
    }
    vec_free(&inquiry.landmarks);
    vec_free(&inquiry.sites);
    idmap_free(&inquiry.site_indexes);
    free(inquiry.is_open);
    return inquiry.builds_differ;
}
