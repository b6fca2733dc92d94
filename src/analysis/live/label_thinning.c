#include "label_thinning.h"

#include "ptui/base/hash.h"
#include "ptui/profile/builder.h"

static uint32_t most_varied_key(const struct profile *profile, const index_vec *samples)
{
    uint32_t *counts = memory_zeroed(intern_count(&profile->strings), sizeof *counts), best = NONE;
    struct idmap seen = {0};
    for (size_t i = 0; i < samples->count; i++) {
        const uint32_t set = profile->label_sets.items[samples->items[i]];
        for (uint32_t at = profile->label_starts.items[set]; at < profile->label_starts.items[set + 1];
             at++) {
            const struct label *label = &profile->labels.items[at];
            const uint64_t parts[] = {label->key, label->text, (uint64_t)label->number};
            const uint64_t hash = hash_bytes(parts, sizeof parts, 0);
            if (idmap_get(&seen, hash) != NONE)
                continue;
            idmap_set(&seen, hash, 0);
            counts[label->key]++;
            if (best == NONE || counts[label->key] > counts[best])
                best = label->key;
        }
    }
    idmap_free(&seen);
    free(counts);
    return best;
}

uint32_t labels_thin(struct profile *profile, const index_vec *samples)
{
    const uint32_t key = most_varied_key(profile, samples);
    struct builder builder = {profile};
    for (size_t i = 0; key != NONE && i < samples->count; i++) {
        uint32_t *set = &profile->label_sets.items[samples->items[i]];
        const uint32_t end = profile->label_starts.items[*set + 1];
        for (uint32_t at = profile->label_starts.items[*set]; at < end; at++)
            if (profile->labels.items[at].key != key)
                builder_push_label(&builder, profile->labels.items[at]);
        *set = builder_end_labels(&builder);
    }
    builder_free(&builder);
    return key;
}
