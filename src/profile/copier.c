#include "copier.h"

#include "ptui/base/idmap.h"

enum { PAGE_SIZE = 4096 };

uint32_t copier_text(struct copier *copier, uint32_t text)
{
    const struct intern *strings = &copier->from->strings;
    if (copier->strings[text] == NONE)
        copier->strings[text] =
            intern_add(&copier->to->strings, intern_record(strings, text), intern_size(strings, text));
    return copier->strings[text];
}

/* The same binary is loaded at another address in each process, so its start is no part of its identity. */
static uint32_t copy_mapping(struct copier *copier, struct mapping mapping)
{
    mapping.file = copier_text(copier, mapping.file);
    mapping.build_id = copier_text(copier, mapping.build_id);
    const uint64_t key[] = {mapping.build_id ? mapping.build_id : mapping.file, mapping.offset,
                            (mapping.limit - mapping.start + PAGE_SIZE - 1) / PAGE_SIZE};
    const uint32_t index = intern_add(&copier->mapping_keys, key, sizeof key);
    if (index == copier->to->mappings.count)
        vec_push(&copier->to->mappings, mapping);
    return index;
}

static void forget_source(struct copier *copier)
{
    free(copier->strings);
    free(copier->mappings);
    free(copier->functions);
    free(copier->locations);
    free(copier->label_sets);
}

void copier_begin(struct copier *copier, const struct profile *from)
{
    forget_source(copier);
    copier->from = from;
    copier->strings = memory_indexes(intern_count(&from->strings));
    copier->mappings = memory_indexes(from->mappings.count);
    copier->functions = memory_indexes(from->functions.count);
    copier->locations = memory_indexes(from->locations.count);
    copier->label_sets = memory_indexes(profile_label_set_count(from));
    intern_add(&copier->label_keys, "", 0);
    for (size_t i = 0; i < from->mappings.count; i++)
        copier->mappings[i] = copy_mapping(copier, from->mappings.items[i]);
}

static uint32_t copy_function(struct copier *copier, uint32_t index)
{
    if (index == NONE)
        return NONE;
    if (copier->functions[index] != NONE)
        return copier->functions[index];
    const struct function *from = &copier->from->functions.items[index];
    const struct function function = {copier_text(copier, from->name), copier_text(copier, from->system_name),
                                      copier_text(copier, from->file), from->start_line};
    copier->functions[index] = intern_add(&copier->function_keys, &function, sizeof function);
    if (copier->functions[index] == copier->to->functions.count)
        vec_push(&copier->to->functions, function);
    return copier->functions[index];
}

uint32_t copier_new_location(struct copier *copier, uint32_t index)
{
    const struct profile *from = copier->from;
    struct profile *to = copier->to;
    struct location location = from->locations.items[index];
    if (location.mapping != NONE) {
        const uint64_t old_start = from->mappings.items[location.mapping].start;
        location.mapping = copier->mappings[location.mapping];
        location.address += location.address ? to->mappings.items[location.mapping].start - old_start : 0;
    }
    copier->key.count = 0;
    vec_push(&copier->key, location.address);
    vec_push(&copier->key, idmap_pair(location.mapping, 2U * location.provisional + location.is_folded));
    for (uint32_t at = from->frame_starts.items[index]; at < from->frame_starts.items[index + 1]; at++) {
        struct frame frame = from->frames.items[at];
        frame.function = copy_function(copier, frame.function);
        vec_push(&to->frames, frame);
        vec_push(&copier->key, idmap_pair(frame.function, (uint32_t)frame.line));
        vec_push(&copier->key, (uint32_t)frame.column);
    }
    copier->locations[index] =
        intern_add(&copier->location_keys, copier->key.items, copier->key.count * sizeof(uint64_t));
    if (copier->locations[index] == to->locations.count)
        profile_end_location(to, location);
    else
        to->frames.count = vec_last(&to->frame_starts);
    return copier->locations[index];
}

uint32_t copier_label_set(struct copier *copier, uint32_t set)
{
    const struct profile *from = copier->from;
    struct profile *to = copier->to;
    if (copier->label_sets[set] != NONE)
        return copier->label_sets[set];
    const size_t first = to->labels.count;
    for (uint32_t at = from->label_starts.items[set]; at < from->label_starts.items[set + 1]; at++) {
        const struct label *label = &from->labels.items[at];
        vec_push(&to->labels,
                 (struct label){label->number, copier_text(copier, label->key),
                                copier_text(copier, label->text), copier_text(copier, label->unit)});
    }
    copier->key.count = 0;
    for (size_t i = first; i < to->labels.count; i++) {
        vec_push(&copier->key, idmap_pair(to->labels.items[i].key, to->labels.items[i].text));
        vec_push(&copier->key, to->labels.items[i].unit);
        vec_push(&copier->key, (uint64_t)to->labels.items[i].number);
    }
    copier->label_sets[set] =
        intern_add(&copier->label_keys, copier->key.items, copier->key.count * sizeof(uint64_t));
    if (copier->label_sets[set] == profile_label_set_count(to))
        profile_end_label_set(to);
    else
        to->labels.count = first;
    return copier->label_sets[set];
}

void copier_free(struct copier *copier)
{
    forget_source(copier);
    vec_free(&copier->key);
    intern_free(&copier->mapping_keys);
    intern_free(&copier->function_keys);
    intern_free(&copier->location_keys);
    intern_free(&copier->label_keys);
}
