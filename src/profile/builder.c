#include "ptui/profile/builder.h"

#include <string.h>

#include "ptui/base/hash.h"
#include "ptui/profile/bulk.h"

enum { PAGE_SIZE = 4096 };

/* Returns the index of `key`, which becomes `fresh` if the key is new. */
static uint32_t index_of(struct builder_table *table, const void *key, size_t size, size_t fresh)
{
    const uint32_t id = intern_add(&table->keys, key, size);
    if (id == table->indexes.count)
        vec_push(&table->indexes, (uint32_t)fresh);
    return table->indexes.items[id];
}

/* The same binary is loaded at another address in each process, so its start is no part of its identity. */
uint32_t builder_mapping(struct builder *builder, struct mapping mapping)
{
    struct profile *profile = builder->profile;
    const uint64_t key[] = {mapping.build_id ? mapping.build_id : mapping.file, mapping.offset,
                            (mapping.limit - mapping.start + PAGE_SIZE - 1) / PAGE_SIZE};
    const uint32_t index = index_of(&builder->mappings, key, sizeof key, profile->mappings.count);
    return index < profile->mappings.count ? index : profile_add_mapping(profile, mapping);
}

uint32_t builder_function(struct builder *builder, struct function function)
{
    struct profile *profile = builder->profile;
    const uint32_t index =
        index_of(&builder->functions, &function, sizeof function, profile->functions.count);
    if (index == profile->functions.count)
        vec_push(&profile->functions, function);
    return index;
}

/* Ends the location if `index` is the next one, and else drops its frames. */
static uint32_t keep_if_new(struct profile *profile, uint32_t index, struct location location)
{
    if (index == profile->locations.count)
        return profile_end_location(profile, location);
    profile->frames.count = vec_last(&profile->frame_starts);
    return index;
}

static uint32_t intern_location(struct builder *builder, struct location location)
{
    struct profile *profile = builder->profile;
    const size_t first = vec_last(&profile->frame_starts);
    builder->key.count = 0;
    vec_reserve(&builder->key, 2 + 2 * (profile->frames.count - first));
    uint64_t *key = builder->key.items, *end = key;
    *end++ = location.address;
    *end++ = idmap_pair(location.mapping, 2U * location.provisional + location.is_folded);
    for (size_t at = first; at < profile->frames.count; at++) {
        const struct frame *frame = &profile->frames.items[at];
        *end++ = idmap_pair(frame->function, (uint32_t)frame->line);
        *end++ = (uint32_t)frame->column;
    }
    const size_t size = (size_t)(end - key) * sizeof *key;
    return keep_if_new(profile, index_of(&builder->locations, key, size, profile->locations.count), location);
}

uint32_t builder_add_address(struct builder *builder, uint32_t mapping, uint64_t address,
                             enum provisional provisional)
{
    const struct location location = {address, mapping, .provisional = (uint8_t)provisional};
    if (mapping != NONE && provisional)
        return intern_location(builder, location);
    const size_t table = builder_address_table(mapping, provisional);
    while (builder->addresses.count <= table)
        vec_push(&builder->addresses, (struct idmap){0});
    return idmap_add(&builder->addresses.items[table], address,
                     profile_end_location(builder->profile, location));
}

void builder_push_frame(struct builder *builder, struct frame frame)
{
    vec_push(&builder->profile->frames, frame);
}

uint32_t builder_end_location(struct builder *builder, struct location location)
{
    struct profile *profile = builder->profile;
    const size_t first = vec_last(&profile->frame_starts);
    if (profile->frames.count == first)
        builder_push_frame(builder, (struct frame){.function = NONE});
    const struct frame frame = profile->frames.items[first];
    if (profile->frames.count > first + 1 || frame.column || location.is_folded)
        return intern_location(builder, location);
    /* The two usual kinds have keys that fit in a word: a bare address, and a line that a text names. */
    if (frame.function == NONE && !frame.line) {
        profile->frames.count = first;
        return builder_address(builder, location.mapping, location.address, location.provisional);
    }
    if (location.address || location.mapping != NONE || location.provisional)
        return intern_location(builder, location);
    const uint64_t line = idmap_pair(frame.function, (uint32_t)frame.line);
    return keep_if_new(profile, idmap_add(&builder->lines, line, (uint32_t)profile->locations.count),
                       location);
}

uint32_t builder_end_distinct_location(struct builder *builder, struct location location)
{
    return profile_end_location(builder->profile, location);
}

void builder_push_label(struct builder *builder, struct label label)
{
    vec_push(&builder->profile->labels, label);
}

void builder_push_text_label(struct builder *builder, const char *key, uint32_t text)
{
    if (text)
        builder_push_label(builder,
                           (struct label){.key = profile_intern(builder->profile, key), .text = text});
}

uint32_t builder_end_labels(struct builder *builder)
{
    struct profile *profile = builder->profile;
    builder->key.count = 0;
    for (size_t at = vec_last(&profile->label_starts); at < profile->labels.count; at++) {
        const struct label *label = &profile->labels.items[at];
        vec_push(&builder->key, idmap_pair(label->key, label->text));
        vec_push(&builder->key, label->unit);
        vec_push(&builder->key, (uint64_t)label->number);
    }
    if (!builder->key.count)
        return 0;
    const uint32_t set = index_of(&builder->label_sets, builder->key.items,
                                  builder->key.count * sizeof(uint64_t), profile_label_set_count(profile));
    if (set == profile_label_set_count(profile))
        return profile_end_label_set(profile);
    builder_drop_labels(builder);
    return set;
}

void builder_drop_labels(struct builder *builder)
{
    builder->profile->labels.count = vec_last(&builder->profile->label_starts);
}

uint32_t builder_add_sample(struct builder *builder, const struct builder_sample *sample)
{
    struct profile *profile = builder->profile;
    const uint32_t index = profile_sample_count(profile);
    vec_reserve(&profile->stacks, sample->stack.depth);
    if (sample->stack.depth)
        memcpy(profile->stacks.items + profile->stacks.count, sample->stack.locations,
               sample->stack.depth * sizeof(uint32_t));
    profile->stacks.count += sample->stack.depth;
    for (size_t i = 0; i < sample->value_count; i++)
        vec_push(&profile->values, sample->values[i]);
    profile_end_sample(profile, sample->labels);
    if (sample->group) {
        while (builder->groups.count < index)
            vec_push(&builder->groups, 0);
        vec_push(&builder->groups, sample->group);
    }
    return index;
}

static bool is_equal(const struct builder *builder, uint32_t index, const struct builder_sample *sample)
{
    const struct profile *profile = builder->profile;
    const uint32_t *starts = profile->stack_starts.items + index;
    const size_t depth = sample->stack.depth;
    return profile->label_sets.items[index] == sample->labels &&
           builder_group(builder, index) == sample->group && starts[1] - starts[0] == depth &&
           (!depth || memcmp(profile->stacks.items + starts[0], sample->stack.locations,
                             depth * sizeof(uint32_t)) == 0);
}

uint32_t builder_sum_sample(struct builder *builder, const struct builder_sample *sample)
{
    struct profile *profile = builder->profile;
    if (!builder->samples.count)
        builder->seed = hash_secret_seed(builder);
    const uint64_t hash = hash_bytes(sample->stack.locations, sample->stack.depth * sizeof(uint32_t),
                                     hash_number(builder->seed + idmap_pair(sample->group, sample->labels)));
    const uint32_t index = idmap_add(&builder->samples, hash, profile_sample_count(profile));
    /* Two samples with one hash merely stay apart. */
    if (index == profile_sample_count(profile) || !is_equal(builder, index, sample))
        return builder_add_sample(builder, sample);
    for (size_t i = 0; i < sample->value_count; i++) {
        int64_t *sum = &profile->values.items[index * sample->value_count + i];
        if (__builtin_add_overflow(*sum, sample->values[i], sum))
            return NONE;
    }
    return index;
}

void builder_free(struct builder *builder)
{
    struct builder_table *const tables[] = {&builder->mappings, &builder->functions, &builder->locations,
                                            &builder->label_sets};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        intern_free(&tables[i]->keys);
        vec_free(&tables[i]->indexes);
    }
    for (size_t i = 0; i < builder->addresses.count; i++)
        idmap_free(&builder->addresses.items[i]);
    vec_free(&builder->addresses);
    idmap_free(&builder->lines);
    idmap_free(&builder->samples);
    vec_free(&builder->groups);
    vec_free(&builder->stack);
    vec_free(&builder->key);
}
