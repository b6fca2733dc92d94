/* How much of a profile lies in each binary whose names were sought, and how much of that has none. */
#ifndef PTUI_ANALYSIS_VIEWS_BINARY_SHARES_H
#define PTUI_ANALYSIS_VIEWS_BINARY_SHARES_H

#include "ptui/analysis/engine/result.h"

/* Mappings that fared alike, such as those of one file in many processes, are counted together. */
struct binary_share {
    const struct naming *naming;
    int64_t flat, cum, unnamed_flat, unnamed_cum;
};

struct binary_shares {
    VEC(struct binary_share) binaries; /* the largest flat first */
    int64_t lumped;                    /* the cum of markers such as etext */
    uint32_t lumped_location;          /* one of those, or NONE */
};

/* Covers what the filters leave of `profile`, which is the subject or the base. Unless `even_if_sound`, it
 * leaves the shares at zero where every binary is sound and has all its names. */
struct binary_shares binary_shares_measure(const struct result *result, const struct profile *profile,
                                           bool even_if_sound, const struct task *task);

void binary_shares_free(struct binary_shares *shares);

#endif
