#include "folded_stack.h"

/* What --folded writes for an empty stack. */
#define NO_STACK_NAME "[no stack]"

/* Undoes the escapes of --folded. Others stay, as they may be part of the name. */
static uint32_t keep_name(struct builder *builder, struct slice name)
{
    if (!slice_find(name, "\\x"))
        return stack_text_keep(builder, name);
    static const char escapes[][5] = {"\\x3b", "\\x20", "\\x23", "\\x5c"}, letters[] = "; #\\";
    struct buffer plain = {0};
    while (name.start < name.end) {
        size_t i = 0;
        while (i < COUNT_OF(escapes) && !slice_starts(name, escapes[i]))
            i++;
        buffer_add_bytes(&plain, i < COUNT_OF(escapes) ? &letters[i] : name.start, 1);
        name.start += i < COUNT_OF(escapes) ? strlen(escapes[i]) : 1;
    }
    const uint32_t text = profile_intern(builder->profile, buffer_text(&plain));
    buffer_free(&plain);
    return text;
}

/* py-spy writes "name (file:line)" or "name (file)", and rbspy "name - file:line". */
static bool split_source(struct slice *name, struct slice *file, int32_t *line)
{
    const char *group = slice_last_group(*name), *dash = slice_find(*name, " - ");
    if (group && group > name->start + 1 && group[-1] == ' ') {
        *file = (struct slice){group + 1, name->end - 1};
        if (!slice_take_line_number(file, line) && !slice_ends(*file, ".py") &&
            !slice_starts(*file, "<frozen "))
            return false;
        name->end = group - 1;
        return true;
    }
    if (!dash)
        return false;
    *file = (struct slice){dash + strlen(" - "), name->end};
    if (!slice_take_line_number(file, line))
        return false;
    name->end = dash;
    return true;
}

/* Austin writes "file:name:line". */
static bool split_austin(struct slice *name, struct slice *file, int32_t *line)
{
    *file = *name;
    if (!slice_take_line_number(file, line))
        return false;
    const char *colon = memrchr(file->start, ':', slice_length(*file));
    if (!colon)
        return false;
    *name = (struct slice){colon + 1, file->end};
    file->end = colon;
    return true;
}

static struct text_call parse_frame(struct builder *builder, struct slice frame, bool is_austin)
{
    enum { MARK_LENGTH = sizeof "_[j]" - 1 };
    struct text_call call = {0};
    frame = slice_trim(frame);
    /* One method has several of these marks, as it is compiled in turn. The kernel's _[k] tells it apart. */
    if (slice_length(frame) > MARK_LENGTH && text_starts(frame.end - MARK_LENGTH, "_[") &&
        frame.end[-1] == ']' && strchr("ji01", frame.end[-2])) {
        call.is_inlined = frame.end[-2] == 'i';
        frame.end -= MARK_LENGTH;
    }
    struct slice file;
    int32_t line = 0;
    if (is_austin ? split_austin(&frame, &file, &line) : split_source(&frame, &file, &line)) {
        call.file = stack_text_keep(builder, file);
        call.line = line;
    }
    call.name = keep_name(builder, frame);
    return call;
}

/* Takes Austin's "P12;T34" off the front of the stack, as labels. */
static bool take_austin_task(struct folded_stacks *folded, struct slice *stack)
{
    if (!slice_starts(*stack, "P"))
        return false;
    const struct slice pid = {stack->start + 1, stack->start + 1 + strspn(stack->start + 1, DIGITS)};
    if (!slice_length(pid) || !slice_starts((struct slice){pid.end, stack->end}, ";T"))
        return false;
    const struct slice thread = {pid.end + 2, pid.end + 2 + strspn(pid.end + 2, HEX_DIGITS ":x")};
    if (!slice_length(thread) || (thread.end < stack->end && *thread.end != ';'))
        return false;
    stack_text_label(folded->builder, "pid", pid);
    stack_text_label(folded->builder, "thread", thread);
    stack->start = thread.end;
    return true;
}

/* Neighbouring lines mostly start alike. Cuts the path to what they share, and returns the text after it. */
static const char *keep_shared_frames(struct folded_table *table, struct slice stack)
{
    size_t kept = 0, shared = 0;
    for (; kept < table->path.count; kept++) {
        const size_t end = table->path.items[kept].end;
        if (end >= slice_length(stack) || stack.start[end] != ';' ||
            memcmp(stack.start + shared, table->last_stack.bytes + shared, end - shared) != 0)
            break;
        shared = end;
    }
    table->path.count = kept;
    buffer_cut(&table->last_stack, shared);
    buffer_add_bytes(&table->last_stack, stack.start + shared, slice_length(stack) - shared);
    return stack.start + shared;
}

struct builder_stack folded_take_stack(struct folded_stacks *folded, struct slice stack)
{
    if (slice_is(stack, NO_STACK_NAME))
        return (struct builder_stack){0};
    const bool is_austin = take_austin_task(folded, &stack);
    struct folded_table *table = &folded->tables[is_austin];
    for (const char *at = keep_shared_frames(table, stack), *end = NULL; at < stack.end; at = end + 1) {
        end = memchr(at, ';', (size_t)(stack.end - at));
        end = end ? end : stack.end;
        if (end == at)
            continue;
        const uint32_t id = intern_add(&table->texts, at, (size_t)(end - at));
        if (id >= table->frames.count) {
            const struct text_call call = parse_frame(folded->builder, (struct slice){at, end}, is_austin);
            vec_push(&table->frames,
                     (struct folded_frame){call, stack_text_location(folded->builder, &call, 1)});
        }
        vec_push(&table->path, (struct folded_step){id, (uint32_t)(end - stack.start)});
    }
    const size_t depth = table->path.count;
    uint32_t *locations = vec_reserve(&folded->builder->stack, depth);
    bool has_inlined = false;
    for (size_t i = 0; i < depth; i++) {
        const struct folded_frame *frame = &table->frames.items[table->path.items[depth - 1 - i].frame];
        locations[i] = frame->location;
        has_inlined |= frame->call.is_inlined;
    }
    if (!has_inlined)
        return (struct builder_stack){locations, depth};
    folded->calls.count = 0;
    for (size_t i = depth; i-- > 0;)
        vec_push(&folded->calls, table->frames.items[table->path.items[i].frame].call);
    return stack_text_stack(folded->builder, folded->calls.items, depth);
}

void folded_stacks_free(struct folded_stacks *folded)
{
    for (size_t i = 0; i < COUNT_OF(folded->tables); i++) {
        intern_free(&folded->tables[i].texts);
        vec_free(&folded->tables[i].frames);
        vec_free(&folded->tables[i].path);
        buffer_free(&folded->tables[i].last_stack);
    }
    vec_free(&folded->calls);
}
