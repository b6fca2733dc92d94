#include "stack_text.h"

#include <inttypes.h>
#include <stdio.h>

#include "ptui/profile/jit_name.h"

uint32_t stack_text_keep(struct builder *builder, struct slice text)
{
    return intern_add(&builder->profile->strings, text.start, slice_length(text));
}

void stack_text_push(struct builder *builder, struct text_call call, text_calls *calls)
{
    jit_functions functions = {0};
    if (call.file || !jit_name_parse(builder->profile, profile_text(builder->profile, call.name), &functions))
        vec_push(calls, call);
    for (size_t i = 0; i < functions.count; i++) {
        const struct function *function = &functions.items[i];
        vec_push(calls, (struct text_call){.name = function->name,
                                           .file = function->file,
                                           .binary = call.binary,
                                           .is_inlined = i + 1 < functions.count || (!i && call.is_inlined),
                                           .start_line = function->start_line});
    }
    vec_free(&functions);
}

/* A name in a file is one function. Its first call says whether it is a symbol. */
static uint32_t function_of(struct builder *builder, const struct text_call *call)
{
    if (!call->name)
        return NONE;
    const size_t known = builder->profile->functions.count;
    const uint32_t function = builder_function(
        builder, (struct function){.name = call->name, .file = call->file, .start_line = call->start_line});
    if (function == known && call->is_symbol)
        builder->profile->functions.items[function].system_name = call->name;
    return function;
}

uint32_t stack_text_location(struct builder *builder, const struct text_call *calls, size_t count)
{
    for (size_t i = 0; i < count; i++)
        builder_push_frame(
            builder, (struct frame){.function = function_of(builder, &calls[i]), .line = calls[i].line});
    const struct mapping binary = {.file = calls[count - 1].binary, .has_functions = true};
    return builder_end_location(
        builder, (struct location){.mapping = binary.file ? builder_mapping(builder, binary) : NONE});
}

struct builder_stack stack_text_stack(struct builder *builder, const struct text_call *calls, size_t count)
{
    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && calls[end - 1].is_inlined)
            end++;
        vec_push(&builder->stack, stack_text_location(builder, calls + first, end - first));
    }
    return builder_take_stack(builder);
}

uint64_t stack_text_most_frames(const struct stream *input)
{
    enum { FREE_FRAMES = 1 << 26, FRAMES_PER_BYTE = 8 };
    const uint64_t in_proportion = FREE_FRAMES + FRAMES_PER_BYTE * input->position;
    const uint64_t fitting = limits_room(&input->limits) / sizeof(uint32_t);
    return in_proportion < fitting ? in_proportion : fitting;
}

void stack_text_label(struct builder *builder, const char *key, struct slice value)
{
    if (slice_length(value))
        builder_push_text_label(builder, key, stack_text_keep(builder, value));
}

void stack_text_label_by_number(struct builder *builder, unsigned number, struct slice value)
{
    char key[sizeof "key4294967295"];
    snprintf(key, sizeof key, "key%u", number);
    stack_text_label(builder, key, value);
}

void stack_text_id_label(struct builder *builder, const char *key, int64_t id)
{
    char digits[sizeof "-9223372036854775808"];
    snprintf(digits, sizeof digits, "%" PRId64, id);
    stack_text_label(builder, key, slice_of(digits));
}
