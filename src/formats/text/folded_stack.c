#include "folded_stack.h"

/* What --folded writes for an empty stack. */
#define NO_STACK_NAME "[no stack]"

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
        if (table->path.items[kept].may_go_on || end >= slice_length(stack) || stack.start[end] != ';' ||
            memcmp(stack.start + shared, table->last_stack.bytes + shared, end - shared) != 0)
            break;
        shared = end;
    }
    table->path.count = kept;
    buffer_cut(&table->last_stack, shared);
    buffer_add_bytes(&table->last_stack, stack.start + shared, slice_length(stack) - shared);
    return stack.start + shared;
}

static uint32_t find_frame(struct folded_table *table, struct slice text)
{
    const uint32_t id = intern_add(&table->texts, text.start, slice_length(text));
    if (id == table->frames.count)
        vec_push(&table->frames, (struct folded_frame){.may_go_on = folded_may_go_on(text)});
    return id;
}

static void parse_frame(struct folded_stacks *folded, struct folded_frame *frame, struct slice text,
                        bool is_austin)
{
    frame->first_call = (uint32_t)folded->frame_calls.count;
    folded_parse_frame(folded->builder, text, is_austin, &folded->frame_calls);
    frame->call_count = (uint32_t)folded->frame_calls.count - frame->first_call;
    frame->is_inlined = vec_last(&folded->frame_calls).is_inlined;
    frame->location = stack_text_location(folded->builder, folded->frame_calls.items + frame->first_call,
                                          frame->call_count);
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
        uint32_t id = find_frame(table, (struct slice){at, end});
        const bool may_go_on = table->frames.items[id].may_go_on;
        if (may_go_on) {
            end = folded_frame_end((struct slice){at, stack.end});
            id = find_frame(table, (struct slice){at, end});
        }
        if (!table->frames.items[id].call_count)
            parse_frame(folded, &table->frames.items[id], (struct slice){at, end}, is_austin);
        vec_push(&table->path, (struct folded_step){id, (uint32_t)(end - stack.start), may_go_on});
    }
    const size_t depth = table->path.count;
    uint32_t *locations = vec_reserve(&folded->builder->stack, depth);
    bool has_inlined = false;
    for (size_t i = 0; i < depth; i++) {
        const struct folded_frame *frame = &table->frames.items[table->path.items[depth - 1 - i].frame];
        locations[i] = frame->location;
        has_inlined |= frame->is_inlined;
    }
    if (!has_inlined)
        return (struct builder_stack){locations, depth};
    folded->calls.count = 0;
    for (size_t i = depth; i-- > 0;) {
        const struct folded_frame *frame = &table->frames.items[table->path.items[i].frame];
        for (uint32_t call = 0; call < frame->call_count; call++)
            vec_push(&folded->calls, folded->frame_calls.items[frame->first_call + call]);
    }
    return stack_text_stack(folded->builder, folded->calls.items, folded->calls.count);
}

void folded_stacks_free(struct folded_stacks *folded)
{
    for (size_t i = 0; i < COUNT_OF(folded->tables); i++) {
        intern_free(&folded->tables[i].texts);
        vec_free(&folded->tables[i].frames);
        vec_free(&folded->tables[i].path);
        buffer_free(&folded->tables[i].last_stack);
    }
    vec_free(&folded->frame_calls);
    vec_free(&folded->calls);
}
