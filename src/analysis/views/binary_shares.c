#include "ptui/analysis/views/binary_shares.h"

#include "analysis/engine/scan.h"
#include "ptui/profile/nameless.h"

/* What is known of a location. */
struct spot {
    uint32_t binary; /* or NONE */
    bool is_nameless, is_lumped;
};

/* The last samples, plus one, that were added to a binary's cums. */
struct stamps {
    uint32_t cum, unnamed_cum;
};

/* Returns the binary of each mapping, or NONE. */
static uint32_t *group_mappings(struct binary_shares *shares, const struct profile *profile)
{
    uint32_t *binaries = memory_indexes(profile->mappings.count);
    vec_reserve(&shares->binaries, 1);
    struct intern keys = {0};
    struct buffer key = {0};
    for (size_t i = 0; i < profile->namings.count; i++) {
        const struct naming *naming = &profile->namings.items[i];
        buffer_cut(&key, 0);
        buffer_format(&key, "%s\n%s", profile_text(profile, profile->mappings.items[naming->mapping].file),
                      naming->explanation);
        binaries[naming->mapping] = intern_add_text(&keys, key.bytes);
        if (binaries[naming->mapping] == shares->binaries.count)
            vec_push(&shares->binaries, (struct binary_share){naming});
    }
    buffer_free(&key);
    intern_free(&keys);
    return binaries;
}

static void add_sample(struct binary_shares *shares, const struct spot *spots, struct stamps *stamps,
                       const struct scan *scan)
{
    const struct index_run locations = scan_locations(scan);
    const int64_t value = (int64_t)magnitude(scan->weight.value);
    bool is_lumped = false;
    for (size_t at = 0; at < locations.count; at++) {
        const struct spot *spot = &spots[locations.items[at]];
        const int64_t flat = at == 0 ? value : 0;
        if (spot->is_lumped && !is_lumped) {
            is_lumped = true;
            shares->lumped += value;
            shares->lumped_location = locations.items[at];
        }
        if (spot->binary >= shares->binaries.count)
            continue;
        struct binary_share *share = &shares->binaries.items[spot->binary];
        struct stamps *stamp = &stamps[spot->binary];
        share->flat += flat;
        share->cum += stamp->cum != scan->sample + 1 ? value : 0;
        stamp->cum = scan->sample + 1;
        if (spot->is_nameless) {
            share->unnamed_flat += flat;
            share->unnamed_cum += stamp->unnamed_cum != scan->sample + 1 ? value : 0;
            stamp->unnamed_cum = scan->sample + 1;
        }
    }
}

static int by_flat(const void *a, const void *b, void *context)
{
    (void)context;
    const struct binary_share *x = a, *y = b;
    if (x->flat != y->flat)
        return ORDER(y->flat, x->flat);
    return x->cum != y->cum ? ORDER(y->cum, x->cum) : ORDER(x->naming->mapping, y->naming->mapping);
}

struct binary_shares binary_shares_measure(const struct result *result, const struct profile *profile,
                                           bool even_if_sound, const struct task *task)
{
    struct binary_shares shares = {.lumped_location = NONE};
    const bool may_lump = profile_may_have_lumps(profile);
    if (!profile->namings.count && !may_lump)
        return shares;
    uint32_t *binaries = group_mappings(&shares, profile);
    struct spot *spots = memory_zeroed(profile->locations.count, sizeof *spots);
    bool matters = false;
    for (size_t i = 0; i < profile->namings.count; i++) {
        const struct naming *naming = &profile->namings.items[i];
        matters |= even_if_sound || naming->state != NAMING_SOUND || naming->refusal != NAMING_SOUND;
    }
    for (uint32_t i = 0; i < profile->locations.count; i++) {
        const uint32_t mapping = profile->locations.items[i].mapping;
        spots[i] = (struct spot){mapping == NONE ? NONE : binaries[mapping], location_is_nameless(profile, i),
                                 may_lump && location_is_lumped(profile, i)};
        matters |= spots[i].is_lumped || (spots[i].is_nameless && spots[i].binary != NONE);
    }
    struct stamps *stamps = memory_zeroed(shares.binaries.count, sizeof *stamps);
    const size_t side = profile == result->sides[AFTER].profile ? AFTER : BEFORE;
    struct scan scan;
    scan_begin_side(&scan, result, side, task);
    scan.without_stacks = true;
    while (matters && scan_next(&scan))
        add_sample(&shares, spots, stamps, &scan);
    scan_end(&scan);
    vec_sort(&shares.binaries, by_flat, NULL);
    free(stamps);
    free(spots);
    free(binaries);
    return shares;
}

void binary_shares_free(struct binary_shares *shares)
{
    vec_free(&shares->binaries);
}
