#include "perf_script_stack.h"

#include "perf_profile.h"
#include "ptui/base/path.h"
#include "ptui/base/text.h"
#include "ptui/profile/cuts.h"

/* JIT code and wild frames bring new addresses without end. */
enum { MAX_KNOWN_TEXTS = 1 << 18 };

static const uint64_t kernel_start = UINT64_C(0xffff) << 48;

/* From here up are the marks between a chain's kernel and user parts, which old versions print. */
static const uint64_t first_context_mark = (uint64_t)-4095;

static uint32_t keep(struct profile *profile, struct script_text text)
{
    return text.length ? intern_add(&profile->strings, text.start, text.length) : 0;
}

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

static struct script_call call_of(struct script_stack *stack, const struct script_frame *frame)
{
    struct profile *profile = stack->profile;
    uint32_t file = keep(profile, frame->binary);
    if (frame->address >= kernel_start && frame->address < first_context_mark)
        file = kernel_file(profile, file);
    const uint32_t mapping =
        file ? idmap_add(&stack->mappings, file, (uint32_t)profile->mappings.count) : NONE;
    if (mapping == profile->mappings.count)
        vec_push(&profile->mappings, (struct mapping){.file = file, .has_functions = true});
    const char *binary = path_base(profile_text(profile, file));
    return (struct script_call){.address = frame->address,
                                .name = keep(profile, frame->symbol),
                                .mapping = mapping,
                                .location = NONE,
                                .text = NONE,
                                .is_inlined = frame->is_inlined,
                                .is_closed = frame->is_closed,
                                .is_compiled_late =
                                    text_ends(binary, ".map") || text_starts(binary, "jitted-")};
}

bool script_stack_push(struct script_stack *stack, const char *text, size_t length, bool in_heading)
{
    const uint32_t id = in_heading ? NONE : intern_add(&stack->texts, text, length);
    struct script_call call = {.text = NONE};
    if (id < stack->known.count) {
        call = stack->known.items[id];
        if (call.text == NONE)
            return false;
    } else {
        struct script_frame frame;
        const bool is_frame = script_parse_frame(text, in_heading, &frame);
        if (is_frame) {
            call = call_of(stack, &frame);
            call.text = id;
        }
        if (id != NONE)
            vec_push(&stack->known, call);
        if (!is_frame)
            return false;
    }
    vec_push(&stack->calls, call);
    return true;
}

void script_stack_set_source(struct script_stack *stack, const struct script_source *source)
{
    struct script_call *call = &vec_last(&stack->calls);
    call->file = keep(stack->profile, source->file);
    call->line = call->file ? source->line : 0;
    call->is_inlined |= source->is_inlined;
}

/* A function whose two names are equal has its C++ signature shortened. A JIT's names only look like one. */
static uint32_t function_of(struct script_stack *stack, const struct script_call *call)
{
    struct profile *profile = stack->profile;
    if (!call->name)
        return NONE;
    const uint32_t function =
        idmap_add(&stack->functions, idmap_pair(call->name, call->file), (uint32_t)profile->functions.count);
    if (function == profile->functions.count)
        vec_push(&profile->functions,
                 (struct function){call->name, call->is_compiled_late ? 0 : call->name, call->file});
    return function;
}

static uint32_t location_of(struct script_stack *stack, const struct script_call *calls, size_t count)
{
    struct profile *profile = stack->profile;
    const uint32_t mapping = calls[count - 1].mapping;
    stack->key.count = 0;
    vec_push(&stack->key, mapping);
    for (size_t i = 0; i < count; i++) {
        const uint32_t function = function_of(stack, &calls[i]);
        vec_push(&stack->key, function);
        vec_push(&stack->key, (uint32_t)calls[i].line);
    }
    const uint32_t *key = stack->key.items;
    const uint32_t location = intern_add(&stack->location_keys, key, stack->key.count * sizeof *key);
    if (location < profile->locations.count)
        return location;
    for (size_t i = 0; i < count; i++)
        vec_push(&profile->frames, (struct frame){.function = key[1 + 2 * i], .line = calls[i].line});
    return profile_end_location(profile, (struct location){.mapping = mapping});
}

void script_stack_resolve(struct script_stack *stack)
{
    const struct script_call *calls = stack->calls.items;
    stack->locations.count = 0;
    for (size_t first = 0, end = 1; first < stack->calls.count; first = end++) {
        /* perf also marks a function that merely has another name in the debug information. */
        while (end < stack->calls.count && calls[end - 1].is_inlined &&
               calls[end].address == calls[first].address)
            end++;
        if (calls[first].address >= first_context_mark)
            continue;
        const bool is_plain = end == first + 1 && !calls[first].file && calls[first].text != NONE;
        uint32_t unknown = NONE,
                 *location = is_plain ? &stack->known.items[calls[first].text].location : &unknown;
        if (*location == NONE)
            *location = location_of(stack, calls + first, end - first);
        vec_push(&stack->locations, *location);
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
    const struct script_call call = {.name = profile_intern(stack->profile, TRUNCATED_NAME), .mapping = NONE};
    return location_of(stack, &call, 1);
}

static bool is_program(const char *path)
{
    const char *name = path_base(path);
    return *path == '/' && path[1] != '/' && !strstr(name, ".so") && !strstr(name, ".ko") &&
           !text_starts(name, "vmlinu") && !text_ends(name, ".map");
}

void script_stack_put_program_first(struct script_stack *stack)
{
    struct profile *profile = stack->profile;
    struct mapping *mappings = profile->mappings.items;
    uint32_t program = 0;
    while (program < profile->mappings.count && !is_program(profile_text(profile, mappings[program].file)))
        program++;
    if (!program || program == profile->mappings.count)
        return;
    SWAP(struct mapping, mappings[0], mappings[program]);
    for (size_t i = 0; i < profile->locations.count; i++) {
        uint32_t *mapping = &profile->locations.items[i].mapping;
        *mapping = *mapping == program ? 0 : *mapping ? *mapping : program;
    }
}

void script_stack_free(struct script_stack *stack)
{
    vec_free(&stack->calls);
    vec_free(&stack->locations);
    vec_free(&stack->known);
    vec_free(&stack->key);
    intern_free(&stack->texts);
    intern_free(&stack->location_keys);
    idmap_free(&stack->mappings);
    idmap_free(&stack->functions);
}
