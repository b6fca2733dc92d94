#include "copier.h"

uint32_t copier_text(struct copier *copier, uint32_t text)
{
    const struct intern *strings = &copier->from->strings;
    if (copier->strings[text] == NONE)
        copier->strings[text] = intern_add(&copier->to.profile->strings, intern_record(strings, text),
                                           intern_size(strings, text));
    return copier->strings[text];
}

static uint32_t copy_mapping(struct copier *copier, struct mapping mapping)
{
    mapping.file = copier_text(copier, mapping.file);
    mapping.build_id = copier_text(copier, mapping.build_id);
    return builder_mapping(&copier->to, mapping);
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
                                      copier_text(copier, from->file), from->start_line,
                                      copier_text(copier, from->home)};
    return copier->functions[index] = builder_function(&copier->to, function);
}

uint32_t copier_new_location(struct copier *copier, uint32_t index)
{
    const struct profile *from = copier->from;
    const struct profile *to = copier->to.profile;
    struct location location = from->locations.items[index];
    if (location.mapping != NONE) {
        const uint64_t old_start = from->mappings.items[location.mapping].start;
        location.mapping = copier->mappings[location.mapping];
        location.address += location.address ? to->mappings.items[location.mapping].start - old_start : 0;
    }
    for (uint32_t at = from->frame_starts.items[index]; at < from->frame_starts.items[index + 1]; at++) {
        struct frame frame = from->frames.items[at];
        frame.function = copy_function(copier, frame.function);
        builder_push_frame(&copier->to, frame);
    }
    return copier->locations[index] = builder_end_location(&copier->to, location);
}

uint32_t copier_label_set(struct copier *copier, uint32_t set)
{
    const struct profile *from = copier->from;
    if (copier->label_sets[set] != NONE)
        return copier->label_sets[set];
    for (uint32_t at = from->label_starts.items[set]; at < from->label_starts.items[set + 1]; at++) {
        const struct label *label = &from->labels.items[at];
        builder_push_label(&copier->to, (struct label){label->number, copier_text(copier, label->key),
                                                       copier_text(copier, label->text),
                                                       copier_text(copier, label->unit)});
    }
    return copier->label_sets[set] = builder_end_labels(&copier->to);
}

void copier_free(struct copier *copier)
{
    forget_source(copier);
    builder_free(&copier->to);
}
