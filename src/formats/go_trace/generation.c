#include "generation.h"

#include "formats/common/stack_text.h"
#include "ptui/base/text.h"
#include "ptui/base/units.h"

enum { LONGEST_HEADER = 2 + 4 * 10, LARGEST_BATCH = 64 << 10 };

/* A sum of two times must fit. */
static const int64_t latest_time = INT64_MAX / 4;

/* What follows each event's time: n is a number, s a string and k a stack. What is not used counts as n. */
static const char *const layouts[UINT8_MAX + 1] = {
    [CODE_PROCS_CHANGE] = "nk",
    [CODE_PROC_START] = "nn",
    [CODE_PROC_STOP] = "",
    [CODE_PROC_STEAL] = "nnn",
    [CODE_PROC_STATUS] = "nn",
    [CODE_GO_CREATE] = "nkk",
    [CODE_GO_CREATE_SYSCALL] = "n",
    [CODE_GO_START] = "nn",
    [CODE_GO_DESTROY] = "",
    [CODE_GO_DESTROY_SYSCALL] = "",
    [CODE_GO_STOP] = "sk",
    [CODE_GO_BLOCK] = "sk",
    [CODE_GO_UNBLOCK] = "nnk",
    [CODE_SYSCALL_BEGIN] = "nk",
    [CODE_SYSCALL_END] = "",
    [CODE_SYSCALL_END_BLOCKED] = "",
    [CODE_GO_STATUS] = "nnn",
    [CODE_WORLD_STOP] = "sn",
    [CODE_WORLD_START] = "",
    [CODE_GC_ACTIVE] = "n",
    [CODE_GC_BEGIN] = "nn",
    [CODE_GC_END] = "n",
    [CODE_SWEEP_ACTIVE] = "n",
    [CODE_SWEEP_BEGIN] = "n",
    [CODE_SWEEP_END] = "nn",
    [CODE_ASSIST_ACTIVE] = "n",
    [CODE_ASSIST_BEGIN] = "n",
    [CODE_ASSIST_END] = "",
    [CODE_HEAP_ALLOC] = "n",
    [CODE_HEAP_GOAL] = "n",
    [CODE_GO_LABEL] = "n",
    [CODE_TASK_BEGIN] = "nnsk",
    [CODE_TASK_END] = "nk",
    [CODE_REGION_BEGIN] = "nsk",
    [CODE_REGION_END] = "nnk",
    [CODE_LOG] = "nnnn",
    [CODE_GO_SWITCH] = "nn",
    [CODE_GO_SWITCH_DESTROY] = "nn",
    [CODE_GO_CREATE_BLOCKED] = "nkk",
    [CODE_GO_STATUS_STACK] = "nnnk",
    [CODE_SPAN] = "nnn",
    [CODE_SPAN_ALLOC] = "nnn",
    [CODE_SPAN_FREE] = "n",
    [CODE_OBJECT] = "nn",
    [CODE_OBJECT_ALLOC] = "nn",
    [CODE_OBJECT_FREE] = "n",
    [CODE_GO_STACK] = "nn",
    [CODE_GO_STACK_ALLOC] = "nn",
    [CODE_GO_STACK_FREE] = "n",
};

static uint64_t number(struct cursor *cursor)
{
    return cursor_varint(cursor, false);
}

int64_t generation_nanos(const struct generation *generation, uint64_t ticks)
{
    const double nanos = (double)ticks * generation->tick_nanos;
    return nanos < (double)latest_time ? (int64_t)nanos : latest_time;
}

struct cursor generation_bytes(const struct generation *generation, const struct trace_batch *batch)
{
    return (struct cursor){(const uint8_t *)generation->bytes.bytes + batch->offset, batch->size};
}

/* Returns NONE if there is no such string. Those that nothing uses, such as a log's, are never kept. */
static uint32_t text_of(struct generation *generation, uint64_t id)
{
    const uint32_t index = id ? idmap_get(&generation->string_ids, id) : NONE;
    if (index == NONE)
        return id ? NONE : 0;
    struct trace_string *string = &generation->strings.items[index];
    if (string->text == NONE) {
        const char *start = (const char *)string->bytes.bytes;
        string->text = stack_text_keep(generation->context->builder,
                                       (struct slice){start, start + strnlen(start, string->bytes.left)});
    }
    return string->text;
}

static uint32_t stack_of(const struct generation *generation, uint64_t id)
{
    return id ? idmap_get(&generation->stack_ids, id) : 0;
}

bool generation_next_event(struct generation *generation, struct cursor *batch, struct trace_event *event)
{
    const int64_t before = event->time;
    *event = (struct trace_event){.code = cursor_byte(batch)};
    const char *layout = layouts[event->code];
    event->time = before + generation_nanos(generation, number(batch));
    if (!layout || event->time >= latest_time)
        return false;
    for (uint64_t *argument = event->arguments; *layout; layout++, argument++) {
        *argument = number(batch);
        if (*layout == 'n')
            continue;
        *argument = *layout == 's' ? text_of(generation, *argument) : stack_of(generation, *argument);
        if (*argument == NONE)
            return false;
    }
    return !batch->overran;
}

static bool read_string(struct generation *generation, struct cursor *cursor)
{
    const uint64_t id = number(cursor);
    const uint32_t index = (uint32_t)generation->strings.count;
    vec_push(&generation->strings, (struct trace_string){cursor_take(cursor, number(cursor)), NONE});
    return idmap_add(&generation->string_ids, id, index) == index;
}

static bool read_stack(struct generation *generation, struct cursor *cursor)
{
    struct builder *builder = generation->context->builder;
    const uint64_t id = number(cursor), depth = number(cursor);
    uint32_t locations[TRACE_MOST_FRAMES];
    if (depth > TRACE_MOST_FRAMES)
        return false;
    size_t kept = 0;
    for (size_t i = 0; i < depth; i++) {
        const uint64_t address = number(cursor);
        struct text_call call = {.name = text_of(generation, number(cursor))};
        call.file = text_of(generation, number(cursor));
        call.line = (int32_t)(number(cursor) & INT32_MAX);
        if (call.name == NONE || call.file == NONE)
            return false;
        /* An empty stack is written as one frame of zeros. */
        if (call.name || address)
            locations[kept++] = call.name ? stack_text_location(builder, &call, 1)
                                          : builder_address(builder, NONE, address, PROVISIONAL_NONE);
    }
    idmap_set(&generation->stack_ids, id,
              intern_add(generation->stacks, locations, kept * sizeof *locations));
    return true;
}

static bool read_sample(struct generation *generation, struct cursor *cursor)
{
    struct trace_event sample = {generation_nanos(generation, number(cursor)), .code = CODE_CPU_SAMPLE};
    number(cursor); /* the thread */
    number(cursor); /* the proc */
    sample.arguments[0] = number(cursor);
    sample.arguments[1] = stack_of(generation, number(cursor));
    vec_push(&generation->samples, sample);
    return sample.arguments[1] != NONE;
}

static const struct table {
    uint8_t code, entry_code;
    bool (*read_entry)(struct generation *generation, struct cursor *cursor);
} tables[] = {
    /* Each refers to the one before. */
    {CODE_STRINGS, CODE_STRING, read_string},
    {CODE_STACKS, CODE_STACK, read_stack},
    {CODE_CPU_SAMPLES, CODE_CPU_SAMPLE, read_sample},
};

static bool read_table(struct generation *generation, const struct table *table)
{
    for (size_t i = 0; i < generation->batches.count; i++) {
        struct cursor cursor = generation_bytes(generation, &generation->batches.items[i]);
        if (cursor_byte(&cursor) != table->code)
            continue;
        while (cursor.left)
            if (cursor_byte(&cursor) != table->entry_code || !table->read_entry(generation, &cursor) ||
                cursor.overran)
                return false;
    }
    return true;
}

static bool read_clocks(struct generation *generation, const struct trace_batch *batch)
{
    static const uint64_t second = 1000000000;
    struct cursor cursor = generation_bytes(generation, batch);
    cursor = cursor_after(cursor, *cursor.bytes == CODE_CLOCKS);
    uint64_t ticks = batch->ticks, wall = 0;
    while (cursor.left) {
        const uint8_t code = cursor_byte(&cursor);
        const uint64_t first = number(&cursor);
        if (code == CODE_FREQUENCY && first) {
            /* Rounded as Go's own reader does, so that times agree to the nanosecond. */
            generation->tick_nanos = 1 / ((double)first / (double)second);
        } else if (code == CODE_CLOCK_SNAPSHOT) {
            ticks += first;
            number(&cursor); /* the monotonic clock */
            wall = number(&cursor) * second;
            wall += number(&cursor);
        } else {
            return false;
        }
    }
    if (wall && wall < INT64_MAX / 2)
        generation->wall_offset = (int64_t)wall - generation_nanos(generation, ticks);
    return !cursor.overran;
}

static int compare_times(const void *a, const void *b, void *unused)
{
    (void)unused;
    return ORDER(((const struct trace_event *)a)->time, ((const struct trace_event *)b)->time);
}

/* Leaves only the batches of events. */
static bool read_tables(struct generation *generation)
{
    for (size_t i = 0; i < generation->batches.count; i++) {
        const uint8_t code = *generation_bytes(generation, &generation->batches.items[i]).bytes;
        if ((code == CODE_CLOCKS || code == CODE_FREQUENCY) &&
            !read_clocks(generation, &generation->batches.items[i]))
            return false;
    }
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        if (!read_table(generation, &tables[i]))
            return false;
    vec_sort(&generation->samples, compare_times, NULL);
    size_t kept = 0;
    for (size_t i = 0; i < generation->batches.count; i++) {
        const uint8_t code = *generation_bytes(generation, &generation->batches.items[i]).bytes;
        generation->has_strings |= code == CODE_STRINGS;
        if (code != CODE_STRINGS && code != CODE_STACKS && code != CODE_CPU_SAMPLES && code != CODE_CLOCKS &&
            code != CODE_FREQUENCY)
            generation->batches.items[kept++] = generation->batches.items[i];
    }
    generation->batches.count = kept;
    return generation->tick_nanos > 0;
}

/* The tables are written last, so a generation that was cut between two batches refers to what it lacks. */
static bool is_whole(struct generation *generation)
{
    for (size_t i = 0; i < generation->batches.count; i++) {
        struct cursor cursor = generation_bytes(generation, &generation->batches.items[i]);
        for (struct trace_event event = {0}; cursor.left;)
            if (!generation_next_event(generation, &cursor, &event))
                return false;
    }
    return generation->has_strings;
}

static bool has_room(const struct generation *generation)
{
    const uint64_t room = limits_room(&generation->context->stream->limits);
    return generation->bytes.length + generation->batches.count * sizeof(struct trace_batch) <= room ||
           error_set(generation->context->error,
                     "needs more than %s of memory: if you trust it, raise the limit with --max_size",
                     unit_for_people((int64_t)room, unit_parse("bytes")).text);
}

/* Takes one batch, unless it is of the next generation. GENERATION_NONE asks for more. */
static enum generation_result take_batch(struct generation *generation, bool is_first)
{
    struct stream *stream = generation->context->stream;
    const size_t available = stream_fill(stream, LONGEST_HEADER);
    struct cursor header = {stream_bytes(stream), available};
    const uint8_t code = cursor_byte(&header);
    if (code == CODE_END_OF_GENERATION) {
        stream_skip(stream, 1);
        return GENERATION_READ;
    }
    if (code != CODE_BATCH && code != CODE_EXPERIMENTAL_BATCH)
        return !available                                                     ? GENERATION_CUT
               : text_starts((const char *)stream_bytes(stream), TRACE_MAGIC) ? GENERATION_OF_ANOTHER_TRACE
                                                                              : GENERATION_DAMAGED;
    header = cursor_after(header, code == CODE_EXPERIMENTAL_BATCH);
    const uint64_t owner = number(&header);
    struct trace_batch batch = {.thread = number(&header), .offset = generation->bytes.length};
    batch.ticks = number(&header);
    const uint64_t size = number(&header);
    if (header.overran)
        return available < LONGEST_HEADER ? GENERATION_CUT : GENERATION_DAMAGED;
    if (!is_first && owner == generation->number + 1 && !generation->has_end_marks)
        return GENERATION_READ;
    if (size > LARGEST_BATCH || (is_first ? owner <= generation->number : owner != generation->number))
        return GENERATION_DAMAGED;
    generation->number = owner;
    if (is_first || batch.ticks < generation->first_ticks)
        generation->first_ticks = batch.ticks;
    stream_skip(stream, available - header.left);
    batch.size = size;
    if (stream_fill(stream, batch.size) < batch.size)
        return GENERATION_CUT;
    const bool is_end = code == CODE_BATCH && size && *stream_bytes(stream) == CODE_END_OF_GENERATION;
    if (code == CODE_BATCH && size && !is_end) {
        buffer_add_bytes(&generation->bytes, stream_bytes(stream), batch.size);
        vec_push(&generation->batches, batch);
    }
    stream_skip(stream, batch.size);
    return is_end ? GENERATION_READ : has_room(generation) ? GENERATION_NONE : GENERATION_TOO_LARGE;
}

static void forget(struct generation *generation)
{
    buffer_cut(&generation->bytes, 0);
    generation->batches.count = generation->samples.count = generation->strings.count = 0;
    generation->tick_nanos = 0;
    generation->has_strings = false;
    idmap_free(&generation->string_ids);
    idmap_free(&generation->stack_ids);
}

enum generation_result generation_read(struct generation *generation)
{
    struct stream *stream = generation->context->stream;
    forget(generation);
    if (!stream_fill(stream, 1) || (*stream_bytes(stream) <= ' ' && *stream_bytes(stream) != CODE_BATCH))
        return stream_only_padding_left(stream) ? GENERATION_NONE : GENERATION_DAMAGED;
    const uint64_t start = stream->position;
    uint64_t position = start;
    enum generation_result result = GENERATION_NONE;
    while (result == GENERATION_NONE) {
        position = stream->position;
        result = take_batch(generation, position == start);
    }
    if (result == GENERATION_READ)
        return read_tables(generation) ? GENERATION_READ : GENERATION_DAMAGED;
    /* Without a mark, it may end wherever no batch of its own follows. What does follow is met again. */
    const bool may_be_whole = !generation->has_end_marks && stream->position == position;
    return may_be_whole && read_tables(generation) && is_whole(generation) ? GENERATION_READ : result;
}

void generation_free(struct generation *generation)
{
    forget(generation);
    buffer_free(&generation->bytes);
    vec_free(&generation->batches);
    vec_free(&generation->samples);
    vec_free(&generation->strings);
}
