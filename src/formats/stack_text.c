#include "stack_text.h"

bool slice_is_all(struct slice text, const char *letters)
{
    for (const char *at = text.start; at < text.end; at++)
        if (!strchr(letters, *at))
            return false;
    return text.start < text.end;
}

struct slice slice_last_word(struct slice text)
{
    const char *start = text.end;
    while (start > text.start && !field_is_blank(start[-1]))
        start--;
    return (struct slice){start, text.end};
}

const char *slice_last_group(struct slice text)
{
    if (!slice_ends(text, ")"))
        return NULL;
    size_t depth = 0;
    for (const char *at = text.end; at > text.start;) {
        depth += *--at == ')';
        if (*at == '(' && !--depth)
            return at;
    }
    return NULL;
}

bool slice_take_line_number(struct slice *text, int32_t *line)
{
    const char *colon = memrchr(text->start, ':', slice_length(*text));
    if (!colon || !slice_is_all((struct slice){colon + 1, text->end}, DIGITS))
        return false;
    const char *at = colon + 1;
    int64_t number = 0;
    if (!field_integer(&at, &number) || number > INT32_MAX)
        return false;
    *line = (int32_t)number;
    text->end = colon;
    return true;
}

struct slice slice_next_line(const char **rest)
{
    struct slice line = {*rest, strchrnul(*rest, '\n')};
    *rest = line.end + (*line.end == '\n');
    while (line.end > line.start && line.end[-1] == '\r')
        line.end--;
    return slice_trim(line);
}

uint32_t stack_text_keep(struct stack_text *stacks, struct slice text)
{
    return intern_add(&stacks->profile->strings, text.start, slice_length(text));
}

void stack_text_add_metric(struct stack_text *stacks, const char *type, const char *unit)
{
    struct profile *profile = stacks->profile;
    const uint32_t name = profile_intern(profile, type);
    vec_push(&profile->metrics, (struct metric){.type = name, .unit = profile_intern(profile, unit)});
}

static uint32_t function_of(struct stack_text *stacks, const struct text_call *call)
{
    struct profile *profile = stacks->profile;
    if (!call->name)
        return NONE;
    const uint32_t function =
        idmap_add(&stacks->functions, idmap_pair(call->name, call->file), (uint32_t)profile->functions.count);
    if (function == profile->functions.count)
        vec_push(&profile->functions, (struct function){.name = call->name, .file = call->file});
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

void stack_text_skip(struct lines *lines, uint64_t first, uint64_t count)
{
    if (count && (!lines->skipped || first < lines->first_skipped))
        lines->first_skipped = first;
    lines->skipped += count;
}
