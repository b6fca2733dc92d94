#include "valgrind_frame.h"

static uint32_t keep_known(struct builder *builder, struct slice text)
{
    return slice_is(text, "???") ? 0 : stack_text_keep(builder, text);
}

struct valgrind_frame valgrind_frame_parse(struct builder *builder, const char *text)
{
    struct valgrind_frame frame = {.call.is_symbol = true};
    if (field_address(&text, &frame.address))
        text += *text == ':';
    struct slice name = slice_trim(slice_of(text));
    const char *group = slice_ends(name, ")") ? slice_last_group(name) : NULL;
    if (group && group > name.start && group[-1] == ' ') {
        struct slice place = {group + 1, name.end - 1};
        if (slice_starts(place, "in ")) {
            frame.call.binary = keep_known(builder, (struct slice){place.start + strlen("in "), place.end});
            name.end = group - 1;
        } else if (slice_take_line_number(&place, &frame.call.line)) {
            slice_take_line_number(&place, &frame.call.line); /* Rust's dhat adds a column */
            frame.call.file = keep_known(builder, place);
            name.end = group - 1;
        }
    }
    frame.call.name = keep_known(builder, name);
    return frame;
}

struct builder_stack valgrind_stack(struct builder *builder, const struct valgrind_frame *frames,
                                    size_t count)
{
    text_calls calls = {0};
    for (const struct valgrind_frame *frame = frames; frame < frames + count; frame++) {
        vec_push(&calls, frame->call);
        const bool is_inlined =
            frame + 1 < frames + count && frame->address && frame[1].address == frame->address &&
            frame->call.name && frame[1].call.name &&
            (frame[1].call.name != calls.items[0].name || frame[1].call.line != calls.items[0].line);
        if (is_inlined)
            continue;
        vec_push(&builder->stack, frame->call.name || frame->call.binary
                                      ? stack_text_location(builder, calls.items, calls.count)
                                      : builder_address(builder, NONE, frame->address, PROVISIONAL_NONE));
        calls.count = 0;
    }
    vec_free(&calls);
    return builder_take_stack(builder);
}
