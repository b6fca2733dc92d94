/* heaptrack's text: a letter and hexadecimal numbers on each line. Strings, addresses and traces count from
 * 1, and kinds of allocation from 0. */
#include <inttypes.h>

#include "formats/common/stack_text.h"
#include "heap.h"
#include "ledger.h"

enum { NEWEST_VERSION = 3, FIRST_WITH_LENGTHS = 3 };

struct trace {
    uint32_t location, parent;
};

struct allocation {
    int64_t size;
    uint32_t trace;
};

struct heaptrack {
    const struct read_context *context;
    uint64_t version;
    index_vec strings, locations;
    VEC(struct trace) traces;
    VEC(struct allocation) allocations;
    text_calls calls;
    struct ledger ledger; /* with an account for each trace */
    uint64_t latest;      /* the last allocation, unless a release has followed */
    bool has_end;
};

bool heaptrack_probe(struct source_head *head)
{
    const char *at = head->line + 1;
    uint64_t tool = 0, version = 0;
    return text_starts(head->line, "v ") && field_hex(&at, &tool) && tool >= 0x10000 && tool < 0x100000 &&
           field_hex(&at, &version) && field_none_left(at) &&
           (!*head->following || (head->following[1] == ' ' && strchr("XxImsA", *head->following)));
}

static bool refuse(const struct heaptrack *file, const char *cause)
{
    return lines_refuse(file->context->lines, cause, file->context->error);
}

static bool take_index(const char **at, const index_vec *table, uint32_t *item)
{
    uint64_t index = 0;
    if (!field_hex(at, &index) || index >= table->count)
        return false;
    *item = table->items[index];
    return true;
}

/* The address, its binary, and then a function, a file and a line for each frame, innermost first. */
static bool take_address(struct heaptrack *file, const char *at)
{
    struct builder *builder = file->context->builder;
    uint64_t address = 0, line = 0;
    uint32_t binary = 0;
    if (!field_hex(&at, &address) || !take_index(&at, &file->strings, &binary))
        return false;
    file->calls.count = 0;
    do {
        struct text_call call = {.binary = binary, .is_symbol = true};
        line = 0;
        if ((!field_none_left(at) && !take_index(&at, &file->strings, &call.name)) ||
            (!field_none_left(at) && !(take_index(&at, &file->strings, &call.file) && field_hex(&at, &line))))
            return false;
        call.line = line <= INT32_MAX ? (int32_t)line : 0;
        if (call.name || !file->calls.count)
            vec_push(&file->calls, call);
    } while (!field_none_left(at));
    /* Where a binary was loaded is not in the file, so its addresses could only be misnamed. */
    vec_push(&file->locations, file->calls.items[0].name || binary
                                   ? stack_text_location(builder, file->calls.items, file->calls.count)
                                   : builder_address(builder, NONE, address, PROVISIONAL_NONE));
    return true;
}

static bool take_trace(struct heaptrack *file, const char *at)
{
    uint32_t location = NONE;
    uint64_t parent = 0;
    if (!take_index(&at, &file->locations, &location) || !field_hex(&at, &parent) ||
        parent >= file->traces.count)
        return false;
    vec_push(&file->traces, (struct trace){location, (uint32_t)parent});
    vec_push(&file->ledger.accounts, (struct account){0});
    return true;
}

static bool take_event(struct heaptrack *file, const char *at, bool allocates)
{
    uint64_t index = 0;
    if (!field_hex(&at, &index) || index >= file->allocations.count || !field_none_left(at))
        return false;
    const struct allocation allocation = file->allocations.items[index];
    const bool was_temporary = file->latest == index;
    file->latest = allocates ? index : UINT64_MAX;
    file->has_end = false;
    return allocates ? ledger_allocate(&file->ledger, allocation.trace, allocation.size)
                     : ledger_release(&file->ledger, allocation.trace, allocation.size, was_temporary);
}

static bool take_string(struct heaptrack *file, const char *at)
{
    uint64_t length = 0;
    if (file->version >= FIRST_WITH_LENGTHS && !field_hex(&at, &length))
        return false;
    vec_push(&file->strings, stack_text_keep(file->context->builder, slice_trim(slice_of(at))));
    return true;
}

static bool take_version(struct heaptrack *file, const char *at)
{
    uint64_t tool = 0;
    if (file->version)
        return refuse(file, "starts a second heaptrack recording: keep each in a file of its own");
    if (!field_hex(&at, &tool) || !field_hex(&at, &file->version) || !file->version ||
        file->version > NEWEST_VERSION)
        return error_set(file->context->error,
                         "is version %" PRIu64 " of heaptrack's format, and ptui reads 1 to %d",
                         file->version, NEWEST_VERSION);
    return true;
}

static bool take_line(struct heaptrack *file, const char *line)
{
    const char *at = line + 1;
    uint64_t first = 0, second = 0;
    bool ok = true;
    switch (*line && (!*at || field_is_blank(*at)) ? *line : '?') {
    case '+':
    case '-':
        ok = take_event(file, at, *line == '+');
        break;
    case 'a':
        ok = field_hex(&at, &first) && field_hex(&at, &second) && first <= INT64_MAX &&
             second < file->traces.count;
        vec_push(&file->allocations, (struct allocation){(int64_t)first, (uint32_t)second});
        break;
    case 'c':
        ok = field_hex(&at, &first) && first < INT64_MAX / 2000000;
        ledger_set_time(&file->ledger, ok ? (int64_t)first * 1000000 : 0);
        break;
    case 's':
        ok = take_string(file, at);
        break;
    case 'i':
        ok = take_address(file, at);
        break;
    case 't':
        ok = take_trace(file, at);
        break;
    case 'v':
        return take_version(file, at);
    case 'm':
    case 'x':
        return error_set(
            file->context->error,
            "is heaptrack's raw data, which has no names yet: pass it through heaptrack --interpret");
    case '#':
        file->has_end |= text_starts(line, "# ips:");
        break;
    case 'A':
        profile_add_note(
            file->context->builder->profile, "format",
            "heaptrack was attached to a running program, so what that had allocated before is missing.");
        break;
    case 'R':
    case 'I':
    case 'S':
    case 'X':
        break;
    default:
        lines_skip(file->context->lines);
    }
    return ok || refuse(file, "is damaged, or refers to what no earlier line defines");
}

static bool is_operator_new(const struct profile *profile, uint32_t location)
{
    const uint32_t function = profile->frames.items[profile->frame_starts.items[location]].function;
    return function != NONE &&
           text_starts(profile_text(profile, profile->functions.items[function].name), "operator new");
}

static bool add_samples(struct heaptrack *file)
{
    struct builder *builder = file->context->builder;
    uint32_t *samples = memory_indexes(file->traces.count);
    const uint64_t most_frames = stack_text_most_frames(file->context->stream);
    uint64_t walked = 0;
    for (uint32_t trace = 0; trace < file->traces.count && walked <= most_frames; trace++) {
        const int64_t *values = file->ledger.accounts.items[trace].values;
        if (!values[HEAP_BLOCKS])
            continue;
        for (uint32_t at = trace; at; at = file->traces.items[at].parent, walked++) {
            const uint32_t location = file->traces.items[at].location;
            if (location != NONE && (builder->stack.count || !is_operator_new(builder->profile, location)))
                vec_push(&builder->stack, location);
        }
        samples[trace] = builder_sum_sample(
            builder, &(struct builder_sample){builder_take_stack(builder), values, LEDGER_METRICS});
    }
    if (walked <= most_frames)
        ledger_add_times(&file->ledger, builder->profile, samples);
    free(samples);
    return walked <= most_frames ||
           error_set(file->context->error,
                     "has calls nested so deeply that its stacks would fill the memory");
}

static bool has_room(const struct heaptrack *file)
{
    return file->traces.count * sizeof(struct account) + file->allocations.count * sizeof(struct allocation) +
                   file->ledger.entries.count * sizeof(struct ledger_entry) +
                   (file->strings.count + file->locations.count) * sizeof(uint32_t) <=
               limits_room(&file->context->stream->limits) ||
           error_set(file->context->error, "has more stacks and sizes than fit in memory: raise --max_size");
}

bool heaptrack_read(const struct read_context *context)
{
    struct profile *profile = context->builder->profile;
    struct heaptrack file = {context, .latest = UINT64_MAX};
    vec_push(&file.strings, 0);
    vec_push(&file.locations, NONE);
    vec_push(&file.traces, (struct trace){NONE});
    vec_push(&file.ledger.accounts, (struct account){0});
    for (enum heap_quantity quantity = 0; quantity <= HEAP_LEAKED; quantity++)
        heap_add_metric(profile, quantity);
    bool ok = true;
    /* A last line without its end may have lost digits. */
    for (struct lines *lines = context->lines;
         ok && lines_next(lines) && (!lines->unterminated || *lines->text == '#');)
        ok = take_line(&file, field_start(lines->text)) && (lines->number % 4096 || has_room(&file));
    if (ok && !context->stream->failed) {
        ledger_close(&file.ledger);
        ok = add_samples(&file);
        profile->duration_nanos = file.ledger.now;
        if (!file.has_end)
            profile_add_note(profile, "format",
                             "%s is cut short, or heaptrack is still writing it. All that was in use by then "
                             "counts as never freed.",
                             profile->name);
    }
    vec_free(&file.strings);
    vec_free(&file.locations);
    vec_free(&file.traces);
    vec_free(&file.allocations);
    vec_free(&file.calls);
    ledger_free(&file.ledger);
    return ok;
}
