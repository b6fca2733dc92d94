#include "stack_text.h"

#include <stdio.h>

uint32_t stack_text_keep(struct stack_text *stacks, struct slice text)
{
    return intern_add(&stacks->profile->strings, text.start, slice_length(text));
}

static uint32_t function_of(struct stack_text *stacks, const struct text_call *call)
{
    struct profile *profile = stacks->profile;
    if (!call->name)
        return NONE;
    const uint32_t function =
        idmap_add(&stacks->functions, idmap_pair(call->name, call->file), (uint32_t)profile->functions.count);
    if (function == profile->functions.count)
        vec_push(&profile->functions, (struct function){.name = call->name,
                                                        .system_name = call->is_symbol ? call->name : 0,
                                                        .file = call->file});
    return function;
}

static uint32_t mapping_of(struct stack_text *stacks, uint32_t binary)
{
    struct profile *profile = stacks->profile;
    if (!binary)
        return NONE;
    const uint32_t mapping = idmap_add(&stacks->mappings, binary, (uint32_t)profile->mappings.count);
    if (mapping == profile->mappings.count)
        vec_push(&profile->mappings, (struct mapping){.file = binary, .has_functions = true});
    return mapping;
}

uint32_t stack_text_location(struct stack_text *stacks, const struct text_call *calls, size_t count)
{
    struct profile *profile = stacks->profile;
    stacks->key.count = 0;
    vec_push(&stacks->key, mapping_of(stacks, calls[count - 1].binary));
    for (size_t i = 0; i < count; i++) {
        vec_push(&stacks->key, function_of(stacks, &calls[i]));
        vec_push(&stacks->key, (uint32_t)calls[i].line);
    }
    const uint32_t *key = stacks->key.items;
    const uint32_t location = intern_add(&stacks->locations, key, stacks->key.count * sizeof *key);
    if (location < profile->locations.count)
        return location;
    for (size_t i = 0; i < count; i++)
        vec_push(&profile->frames, (struct frame){.function = key[1 + 2 * i], .line = calls[i].line});
    return profile_end_location(profile, (struct location){.mapping = key[0]});
}

void stack_text_push(struct stack_text *stacks, const struct text_call *calls, size_t count)
{
    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && calls[end - 1].is_inlined)
            end++;
        vec_push(&stacks->profile->stacks, stack_text_location(stacks, calls + first, end - first));
    }
}

void stack_text_label(struct stack_text *stacks, const char *key, struct slice value)
{
    if (!slice_length(value))
        return;
    const uint32_t name = profile_intern(stacks->profile, key);
    vec_push(&stacks->profile->labels, (struct label){.key = name, .text = stack_text_keep(stacks, value)});
}

void stack_text_label_by_number(struct stack_text *stacks, unsigned number, struct slice value)
{
    char key[sizeof "key4294967295"];
    snprintf(key, sizeof key, "key%u", number);
    stack_text_label(stacks, key, value);
}

uint32_t stack_text_end_labels(struct stack_text *stacks)
{
    struct profile *profile = stacks->profile;
    const size_t first = vec_last(&profile->label_starts);
    if (first == profile->labels.count)
        return 0;
    stacks->key.count = 0;
    for (size_t i = first; i < profile->labels.count; i++) {
        const struct label *label = &profile->labels.items[i];
        const uint32_t parts[] = {label->key, label->text, label->unit, (uint32_t)label->number,
                                  (uint32_t)((uint64_t)label->number >> 32)};
        for (size_t part = 0; part < COUNT_OF(parts); part++)
            vec_push(&stacks->key, parts[part]);
    }
    const uint32_t set =
        1 + intern_add(&stacks->label_sets, stacks->key.items, stacks->key.count * sizeof(uint32_t));
    if (set == profile_label_set_count(profile))
        return profile_end_label_set(profile);
    profile->labels.count = first;
    return set;
}

void stack_text_free(struct stack_text *stacks)
{
    idmap_free(&stacks->functions);
    idmap_free(&stacks->mappings);
    intern_free(&stacks->locations);
    intern_free(&stacks->label_sets);
    vec_free(&stacks->key);
}
