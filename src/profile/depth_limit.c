/* A limit shows as a pile of stacks at the greatest depth whose outermost routine is no thread's entry.
 * Depth is counted in frames, and failing that in locations, as profilers that see only addresses do. */
#include "depth_limit.h"

#include "ptui/base/text.h"

enum {
    LEAST_LIMIT = 8,
    LEAST_LONE_LIMIT = 16, /* below this, one or two roots prove nothing */
    INLINE_EXCESS = 8,     /* the last address kept may stand for this many frames more */
    HEAP_SHORTFALL = 10,   /* Go removes the allocator's frames after it has cut the stack */
    HEAP_LIMIT = 128,
    BAND = 4, /* a pile is compared with this many depths below it */
    PILE_RATIO = 3,
    PILE_EVENTS = 5, /* a single record is a pile if it counts this many */
};

static const uint32_t known_limits[] = {32, 63, 64, 127, 128, 253, 254, 255, 256, 512, 1024, 2048};

/* What is known of a routine as the outermost of stacks. */
struct root {
    uint32_t shortest, longest; /* samples, by their locations; NONE if it starts none */
    uint32_t least, most;       /* the locations of those two */
    bool called;                /* it is seen with a caller */
    bool is_entry;              /* by its name */
};

struct search {
    const struct profile *profile;
    const struct routines *routines;
    struct root *roots; /* by routine */
    uint32_t most_locations;
    uint32_t shortfall; /* how far below the limit a cut stack may end up */
    bool counts_events; /* the first metric does */
    index_vec path;
};

/* A supposed limit, under one measure of depth. */
struct trial {
    const uint32_t *depths; /* by sample */
    uint32_t limit, floor;  /* a stack under the floor is complete */
    bool *starts_complete;  /* by routine */
};

/* Why a stack near the limit may be cut. */
enum suspicion {
    CLEARED,
    STRAY,    /* its root has callers, and starts no shallower stack */
    UNSEEN,   /* its root is seen nowhere else */
    RECURRING /* its root starts threads, but also recurs in this stack */
};

/* The stacks under one suspicion. */
struct pile {
    uint32_t records, roots;
    double weight;
};

struct evidence {
    struct pile piles[RECURRING + 1];
    uint32_t strays_below;  /* stacks in the band whose root has callers and does not recur */
    struct pile band[BAND]; /* the others there whose root has callers, by distance from the floor */
    bool slides;            /* a root recurs more often in one suspect than in another */
    bool approached;        /* complete stacks pass through a stray root, and nearly reach the limit */
};

static uint32_t count_locations(const struct profile *profile, uint32_t sample)
{
    return profile->stack_starts.items[sample + 1] - profile->stack_starts.items[sample];
}

static uint32_t count_frames(const struct profile *profile, uint32_t sample)
{
    const uint32_t *starts = profile->frame_starts.items, *stacks = profile->stacks.items;
    uint32_t count = 0;
    for (uint32_t at = profile->stack_starts.items[sample]; at < profile->stack_starts.items[sample + 1];
         at++)
        count += starts[stacks[at] + 1] - starts[stacks[at]];
    return count;
}

static inline uint32_t root_of(const struct search *search, uint32_t sample)
{
    return search->routines->of_frame[routines_root_frame(search->profile, sample)];
}

/* Returns how often the root of a stack occurs in it. */
static uint32_t count_recurrences(struct search *search, uint32_t sample)
{
    const uint32_t root = root_of(search, sample);
    uint32_t count = 0;
    routines_trace(search->routines, search->profile, sample, &search->path);
    for (size_t i = 0; i < search->path.count; i++)
        count += search->routines->of_frame[search->path.items[i]] == root;
    return count;
}

static bool starts_at_entry(const struct profile *profile, uint32_t sample)
{
    const struct frame *root = &profile->frames.items[routines_root_frame(profile, sample)];
    const uint32_t function = root->function;
    /* Go pads threadcreate's stacks with zeros, and then subtracts 1 from each. */
    if (profile->locations.items[root->location].address == UINT64_MAX)
        return true;
    return function != NONE &&
           text_is_one_of(profile_text(profile, profile->functions.items[function].name), THREAD_ENTRIES);
}

/* Reads only the root of each stack. */
static void find_roots(struct search *search)
{
    enum { LOOK_AHEAD = 32 };
    const struct profile *profile = search->profile;
    search->roots = memory_resize(NULL, search->routines->count, sizeof *search->roots);
    for (uint32_t i = 0; i < search->routines->count; i++)
        search->roots[i] = (struct root){.shortest = NONE, .longest = NONE};
    const uint32_t count = profile_sample_count(profile), *starts = profile->stack_starts.items;
    const uint32_t *stacks = profile->stacks.items;
    uint32_t location = NONE, most = 0;
    struct root *root = NULL; /* of that location, which neighbouring samples often share */
    for (uint32_t sample = 0; sample < count; sample++) {
        const uint32_t end = starts[sample + 1], length = end - starts[sample];
        if (!length)
            continue;
        if (count - sample > LOOK_AHEAD)
            __builtin_prefetch(&stacks[starts[sample + LOOK_AHEAD] - 1]);
        if (!root || stacks[end - 1] != location) {
            location = stacks[end - 1];
            root = &search->roots[root_of(search, sample)];
        }
        if (length >= root->least && length <= root->most)
            continue;
        if (root->shortest == NONE) {
            *root =
                (struct root){sample, sample, length, length, .is_entry = starts_at_entry(profile, sample)};
        } else if (length < root->least) {
            root->shortest = sample;
            root->least = length;
        } else {
            root->longest = sample;
            root->most = length;
        }
        most = length > most ? length : most;
    }
    search->most_locations = most;
}

/* Whether the profile is worth reading in full: some root starts only deep stacks, or recurs. */
static bool has_candidates(struct search *search)
{
    const struct profile *profile = search->profile;
    if (profile->deepest < LEAST_LIMIT)
        return false;
    uint32_t reach = 0; /* some stack has this many frames; `deepest` is only a bound from above */
    for (uint32_t i = 0; i < search->routines->count; i++) {
        const uint32_t longest = search->roots[i].longest;
        const uint32_t depth = longest == NONE ? 0 : count_frames(profile, longest);
        reach = depth > reach ? depth : reach;
    }
    for (uint32_t i = 0; i < search->routines->count; i++) {
        const struct root *root = &search->roots[i];
        if (root->shortest == NONE || root->is_entry)
            continue;
        if (root->least + search->shortfall >= search->most_locations ||
            count_frames(profile, root->shortest) + search->shortfall + INLINE_EXCESS >= reach ||
            count_recurrences(search, root->longest) > 1)
            return true;
    }
    return false;
}

/* Finds the routines that have callers and, in the same pass, the frames of each sample. */
static void read_stacks(struct search *search, uint32_t *depths)
{
    const struct profile *profile = search->profile;
    const uint32_t *starts = profile->stack_starts.items, *stacks = profile->stacks.items,
                   *frame_starts = profile->frame_starts.items;
    bool *is_inner = memory_zeroed(profile->locations.count, sizeof *is_inner);
    bool *is_outermost = memory_zeroed(profile->locations.count, sizeof *is_outermost);
    for (uint32_t sample = 0, count = profile_sample_count(profile); sample < count; sample++) {
        uint32_t depth = 0;
        for (size_t at = starts[sample], end = starts[sample + 1]; at < end; at++) {
            const size_t location = stacks[at];
            depth += frame_starts[location + 1] - frame_starts[location];
            (at + 1 < end ? is_inner : is_outermost)[location] = true;
        }
        depths[sample] = depth;
    }
    for (uint32_t frame = 0; frame < profile->frames.count; frame++) {
        const uint32_t location = profile->frames.items[frame].location;
        const bool inlined = frame + 1 < profile->frame_starts.items[location + 1];
        if (is_inner[location] || (is_outermost[location] && inlined))
            search->roots[search->routines->of_frame[frame]].called = true;
    }
    free(is_outermost);
    free(is_inner);
}

static enum suspicion suspect(struct search *search, const struct trial *trial, uint32_t sample)
{
    if (trial->depths[sample] < trial->floor)
        return CLEARED;
    const uint32_t routine = root_of(search, sample);
    const struct root *root = &search->roots[routine];
    if (root->called && !trial->starts_complete[routine])
        return STRAY;
    if (trial->depths[sample] < trial->limit || root->is_entry)
        return CLEARED;
    if (!trial->starts_complete[routine])
        return UNSEEN;
    return root->called && count_recurrences(search, sample) > 1 ? RECURRING : CLEARED;
}

static void pile_up(struct pile *pile, const struct profile *profile, uint32_t sample)
{
    const double value = profile->metrics.count ? (double)profile_value(profile, sample, 0) : 0;
    pile->records++;
    pile->weight += value < 0 ? -value : value;
}

/* Takes in a stack that is not suspected but nearly as deep as those that are. */
static void weigh_neighbour(struct search *search, const struct trial *trial, uint32_t sample,
                            struct evidence *evidence)
{
    const uint32_t depth = trial->depths[sample];
    const bool recurs = count_recurrences(search, sample) > 1;
    for (size_t i = 0; i < search->path.count; i++) {
        const uint32_t routine = search->routines->of_frame[search->path.items[i]];
        evidence->approached |=
            search->roots[routine].shortest != NONE && !trial->starts_complete[routine] && i;
    }
    if (depth >= trial->floor || !search->roots[root_of(search, sample)].called)
        return;
    if (recurs)
        pile_up(&evidence->band[trial->floor - 1 - depth], search->profile, sample);
    else
        evidence->strays_below++;
}

static struct evidence gather_evidence(struct search *search, const struct trial *trial)
{
    struct evidence evidence = {0};
    uint32_t *recurrences = memory_indexes(search->routines->count);
    for (uint32_t sample = 0; sample < profile_sample_count(search->profile); sample++) {
        if (!trial->depths[sample] || trial->depths[sample] + BAND < trial->floor)
            continue;
        const enum suspicion suspicion = suspect(search, trial, sample);
        if (suspicion == CLEARED) {
            weigh_neighbour(search, trial, sample, &evidence);
            continue;
        }
        if (trial->depths[sample] < trial->limit)
            continue;
        const uint32_t root = root_of(search, sample), count = count_recurrences(search, sample);
        pile_up(&evidence.piles[suspicion], search->profile, sample);
        evidence.piles[suspicion].roots += recurrences[root] == NONE;
        evidence.slides |= recurrences[root] != NONE && recurrences[root] != count;
        recurrences[root] = count;
    }
    free(recurrences);
    return evidence;
}

static bool is_known_limit(const struct search *search, uint32_t limit)
{
    for (size_t i = 0; i < COUNT_OF(known_limits); i++)
        if (known_limits[i] == limit)
            return true;
    /* Go's heap stacks may all have lost some frames of the allocator. */
    return search->shortfall && limit < HEAP_LIMIT && limit + search->shortfall >= HEAP_LIMIT;
}

static bool is_heaped(const struct search *search, const struct pile *pile)
{
    return pile->records > 1 || (search->counts_events && pile->weight >= PILE_EVENTS);
}

/* A recursion that starts its own thread looks the same cut or whole, but for the size of the pile. */
static bool recursion_piles_up(const struct search *search, const struct evidence *evidence, bool known)
{
    const struct pile *pile = &evidence->piles[RECURRING];
    bool heavier = true, more_varied = pile->records > PILE_RATIO && evidence->slides;
    for (size_t i = 0; i < BAND; i++) {
        heavier &= pile->weight >= PILE_RATIO * evidence->band[i].weight;
        more_varied &= pile->records >= PILE_RATIO * evidence->band[i].records;
    }
    return is_heaped(search, pile) && heavier && (known || more_varied);
}

static bool convinces(const struct search *search, const struct evidence *evidence, uint32_t limit)
{
    const struct pile *strays = &evidence->piles[STRAY], *unseen = &evidence->piles[UNSEEN];
    const bool known = is_known_limit(search, limit);
    if (limit >= LEAST_LONE_LIMIT && recursion_piles_up(search, evidence, known))
        return true;
    /* An unwinder that often fails leaves strays at every depth. */
    if (strays->records + unseen->records <= evidence->strays_below)
        return false;
    if (known)
        return strays->roots || unseen->roots > 1;
    if (!strays->roots)
        return false;
    if (strays->roots + unseen->roots > 2 && strays->roots > 1)
        return true;
    /* With a shortfall, any root whose stacks are of about one depth passes for a stray. */
    const bool approached = evidence->approached && !search->shortfall;
    return limit >= LEAST_LONE_LIMIT && is_heaped(search, strays) &&
           (strays->roots > 1 || evidence->slides || approached);
}

/* Returns the samples that a limit has cut, or NULL if the evidence for it is too weak. */
static bool *try_limit(struct search *search, const uint32_t *depths, uint32_t limit)
{
    const uint32_t count = profile_sample_count(search->profile);
    const uint32_t shortfall = search->shortfall < limit / 4 ? search->shortfall : limit / 4;
    const struct trial trial = {depths, limit, limit - shortfall,
                                memory_zeroed(search->routines->count, sizeof(bool))};
    for (uint32_t sample = 0; sample < count; sample++)
        if (depths[sample] && depths[sample] < trial.floor)
            trial.starts_complete[root_of(search, sample)] = true;
    const struct evidence evidence = gather_evidence(search, &trial);
    bool *cut = convinces(search, &evidence, limit) ? memory_zeroed(count, sizeof *cut) : NULL;
    for (uint32_t sample = 0; cut && sample < count; sample++)
        cut[sample] = suspect(search, &trial, sample) != CLEARED;
    free(trial.starts_complete);
    return cut;
}

/* Returns the only limit on frames that is worth trying. A stack can pass it by calls that were inlined at
 * its last address, and old versions of Go add a frame or two elsewhere. */
static uint32_t likely_frame_limit(const struct search *search, const uint32_t *depths)
{
    const struct profile *profile = search->profile;
    uint32_t deepest = 0, least = search->most_locations;
    for (uint32_t sample = 0; sample < profile_sample_count(profile); sample++)
        deepest = depths[sample] > deepest ? depths[sample] : deepest;
    uint32_t records[INLINE_EXCESS + 1] = {0}, best = 0;
    for (uint32_t sample = 0; sample < profile_sample_count(profile); sample++) {
        if (!depths[sample] || depths[sample] + INLINE_EXCESS < deepest)
            continue;
        if (search->roots[root_of(search, sample)].called)
            records[deepest - depths[sample]]++;
        else if (depths[sample] > least)
            least = depths[sample];
    }
    for (uint32_t excess = 1; excess <= INLINE_EXCESS && least + excess <= deepest; excess++)
        best = records[excess] > records[best] ? excess : best;
    for (size_t i = COUNT_OF(known_limits); i-- > 0;)
        if (known_limits[i] >= least && known_limits[i] <= deepest &&
            known_limits[i] + INLINE_EXCESS >= deepest)
            return known_limits[i];
    return deepest - best;
}

static struct truncation try_limits(struct search *search)
{
    const struct profile *profile = search->profile;
    const uint32_t count = profile_sample_count(profile);
    uint32_t *depths = memory_resize(NULL, count, sizeof *depths);
    read_stacks(search, depths);
    struct truncation truncation = {.limit = likely_frame_limit(search, depths)};
    if (truncation.limit >= LEAST_LIMIT)
        truncation.samples = try_limit(search, depths, truncation.limit);
    /* Where locations are limited, the stacks with the most frames can look like a pile of their own. */
    if (search->most_locations >= LEAST_LIMIT && search->most_locations < truncation.limit &&
        (!truncation.samples || !is_known_limit(search, truncation.limit) ||
         is_known_limit(search, search->most_locations))) {
        for (uint32_t sample = 0; sample < count; sample++)
            depths[sample] = count_locations(profile, sample);
        bool *by_locations = try_limit(search, depths, search->most_locations);
        int64_t gain = 0;
        for (uint32_t sample = 0; by_locations && sample < count; sample++)
            gain += by_locations[sample] - (truncation.samples && truncation.samples[sample]);
        if (gain > 0) {
            SWAP(bool *, truncation.samples, by_locations);
            truncation.limit = search->most_locations;
        }
        free(by_locations);
    }
    free(depths);
    return truncation.samples ? truncation : (struct truncation){0};
}

struct truncation depth_limit_infer(const struct profile *profile, const struct routines *routines)
{
    const bool is_heap = profile_find_metric(profile, "alloc_space") != NONE ||
                         profile_find_metric(profile, "inuse_space") != NONE;
    struct search search = {
        .profile = profile,
        .routines = routines,
        .shortfall = is_heap ? HEAP_SHORTFALL : 0,
        .counts_events = profile->metrics.count && text_equal(profile_metric_unit(profile, 0), "count"),
    };
    find_roots(&search);
    const struct truncation truncation =
        has_candidates(&search) ? try_limits(&search) : (struct truncation){0};
    vec_free(&search.path);
    free(search.roots);
    return truncation;
}
