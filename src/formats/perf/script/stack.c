#include "stack.h"

#include "formats/perf/metrics.h"
#include "ptui/base/path.h"
#include "ptui/profile/truncation.h"

/* JIT code and wild frames bring new addresses without end. */
enum { MAX_KNOWN_TEXTS = 1 << 18 };

static const uint64_t kernel_start = UINT64_C(0xffff) << 48;

/* From here up are the marks between a chain's kernel and user parts, which old versions print. */
static const uint64_t first_context_mark = (uint64_t)-4095;

/* Gives the kernel's code a file by which it is known as such. perf calls a module "[ext4]". */
static uint32_t kernel_file(struct profile *profile, uint32_t file)
{
    const char *path = profile_text(profile, file);
    if (strstr(path, ".ko") || strstr(path, "vmlinu") || strstr(path, "kernel.") ||
        text_equal(path, "[vsyscall]"))
        return file;
    if (*path != '[' || !text_ends(path, "]"))
        return profile_intern(profile, PERF_KERNEL_FILE);
    struct buffer module = {0};
    buffer_add_bytes(&module, path + 1, strlen(path) - 2);
    buffer_add(&module, ".ko");
    file = profile_intern(profile, module.bytes);
    buffer_free(&module);
    return file;
}

static struct script_call call_of(struct script_stack *stack, const struct script_frame *frame, uint32_t text)
{
    struct profile *profile = stack->builder->profile;
    struct text_call call = {.binary = stack_text_keep(stack->builder, frame->binary),
                             .is_inlined = frame->is_inlined};
    if (frame->address >= kernel_start && frame->address < first_context_mark)
        call.binary = kernel_file(profile, call.binary);
    call.name = stack_text_keep(stack->builder, frame->symbol);
    /* The names that a JIT gives only look like C++ signatures. */
    const char *binary = path_base(profile_text(profile, call.binary));
    call.is_symbol = !text_ends(binary, ".map") && !text_starts(binary, "jitted-");
    return (struct script_call){frame->address, call, .location = NONE, .text = text,
                                .ending = frame->ending};
}

void script_stack_push_from_heading(struct script_stack *stack, const char *text)
{
    struct script_frame frame;
    if (script_parse_frame(text, true, &frame))
        vec_push(&stack->calls, call_of(stack, &frame, NONE));
}

bool script_stack_push(struct script_stack *stack, const char *line, size_t length)
{
    const uint32_t text = intern_add(&stack->texts, line, length);
    if (text >= stack->known.count) {
        struct script_frame frame;
        const bool is_frame = script_parse_frame(line, false, &frame);
        vec_push(&stack->known, is_frame ? call_of(stack, &frame, text) : (struct script_call){.text = NONE});
    }
    if (stack->known.items[text].text == NONE)
        return false;
    vec_push(&stack->calls, stack->known.items[text]);
    return true;
}

void script_stack_set_source(struct script_stack *stack, const struct script_source *source)
{
    struct text_call *call = &vec_last(&stack->calls).call;
    call->file = stack_text_keep(stack->builder, source->file);
    call->line = call->file ? source->line : 0;
    call->is_inlined |= source->is_inlined;
}

/* Pushes the frames of a call whose symbol is a JIT's. False for any other. */
static bool push_compiled(struct script_stack *stack, const struct text_call *call)
{
    struct builder *builder = stack->builder;
    if (!jit_name_parse(builder->profile, profile_text(builder->profile, call->name), &stack->compiled))
        return false;
    for (size_t i = 0; i < stack->compiled.count; i++) {
        const bool has_line =
            jit_name_place(builder->profile, &stack->compiled, i, profile_text(builder->profile, call->file));
        builder_push_frame(builder,
                           (struct frame){.function = builder_function(builder, stack->compiled.items[i]),
                                          .line = has_line ? call->line : 0});
    }
    return true;
}

static uint32_t make_location(struct script_stack *stack, const struct script_call *calls, size_t count)
{
    stack->group.count = 0;
    for (size_t i = 0; i < count; i++)
        if (stack->group.count || !push_compiled(stack, &calls[i].call))
            vec_push(&stack->group, calls[i].call);
    if (stack->group.count)
        return stack_text_location(stack->builder, stack->group.items, stack->group.count);
    const struct mapping binary = {.file = calls[count - 1].call.binary, .has_functions = true};
    return builder_end_location(
        stack->builder,
        (struct location){.mapping = binary.file ? builder_mapping(stack->builder, binary) : NONE});
}

static uint32_t location_of(struct script_stack *stack, const struct script_call *calls, size_t count)
{
    const bool is_plain = count == 1 && !calls->call.file && calls->text != NONE;
    if (!is_plain)
        return make_location(stack, calls, count);
    uint32_t *known = &stack->known.items[calls->text].location;
    if (*known == NONE)
        *known = make_location(stack, calls, 1);
    return *known;
}

void script_stack_resolve(struct script_stack *stack)
{
    const struct script_call *calls = stack->calls.items;
    stack->locations.count = 0;
    for (size_t first = 0, end = 1; first < stack->calls.count; first = end++) {
        /* perf also marks a function that merely has another name in the debug information. */
        while (end < stack->calls.count && calls[end - 1].call.is_inlined &&
               calls[end].address == calls[first].address)
            end++;
        if (calls[first].address < first_context_mark)
            vec_push(&stack->locations, location_of(stack, calls + first, end - first));
    }
    stack->calls.count = 0;
    if (stack->known.count > MAX_KNOWN_TEXTS) {
        stack->known.count = 0;
        intern_free(&stack->texts);
        stack->texts = (struct intern){0};
    }
}

uint32_t script_stack_truncation(struct script_stack *stack)
{
    const struct text_call call = {.name = profile_intern(stack->builder->profile, TRUNCATED_NAME),
                                   .is_symbol = true};
    return stack_text_location(stack->builder, &call, 1);
}

void script_stack_free(struct script_stack *stack)
{
    vec_free(&stack->calls);
    vec_free(&stack->locations);
    vec_free(&stack->known);
    vec_free(&stack->group);
    vec_free(&stack->compiled);
    intern_free(&stack->texts);
}
