/* The maps that bpftrace prints, where a key is a stack: "@name[key,", a frame on each line, "]: 12". */
#include <ctype.h>
#include <inttypes.h>

#include "formats/perf/metrics.h"
#include "ptui/base/hash.h"
#include "stack_texts.h"
#include "traced_stack.h"

enum { MAX_MAPS = 64, MAX_KEYS = 16 };

struct map {
    uint32_t name; /* text */
    bool has_stacks;
    uint32_t metric;
    int64_t kernel_votes[MAX_KEYS]; /* by key: its stacks that are the kernel's, less those that are not */
    bool has_two_stacks;
};

/* One key of an entry. */
struct key_stack {
    size_t depth;
    uint8_t key;
    enum stack_side side;
};

struct entry {
    uint32_t map, label_set;
    size_t first_call, call_count;
    int64_t value;
    uint64_t line;
    struct key_stack stacks[2]; /* any further stack is part of the second */
};

struct reader {
    struct lines *lines;
    struct builder *builder;
    VEC(struct map) maps;
    VEC(struct entry) entries;
    text_calls calls;
    struct idmap seen; /* the hashes of the keys */
    uint64_t first_repeat;

    struct entry open; /* its line is 0 between entries */
    uint8_t key;       /* the one being read */
    bool is_second_stack;
    uint64_t first_unordered;
    unsigned keys;
    uint64_t hash;
};

/* Returns the bracket of "@name[", or NULL. */
static const char *map_bracket(struct slice line)
{
    if (!slice_starts(line, "@"))
        return NULL;
    const char *at = line.start + 1;
    while (isalnum((unsigned char)*at) || *at == '_')
        at++;
    return *at == '[' ? at : NULL;
}

static bool opens_stack(struct slice line)
{
    return map_bracket(line) && (slice_ends(line, "[") || slice_ends(line, ","));
}

bool bpftrace_probe(struct source_head *head)
{
    const char *line = head->line, *following = head->following;
    struct slice next = slice_trim(slice_of(line));
    while (map_bracket(next) && !opens_stack(next))
        next = slice_next_filled_line(&following);
    return opens_stack(next);
}

bool bpftrace_is_banner(const char *line)
{
    int64_t probes = 0;
    return field_match(&line, "Attaching # probe", &probes) ||
           field_match(&line, "Attached # probe", &probes) || text_equal(line, "^C");
}

/* Reads "name+12", or in perf mode "address name+12 (binary)". "@file:line" may follow the offset. */
static struct text_call parse_frame(struct builder *builder, struct slice text)
{
    enum { KERNEL_DIGITS = 16 };
    struct text_call call = {0};
    const size_t digits = strspn(text.start, HEX_DIGITS);
    if (digits >= 4 && text.start + digits < text.end && field_is_blank(text.start[digits])) {
        if (digits == KERNEL_DIGITS && slice_starts(text, "ffff"))
            call.binary = profile_intern(builder->profile, PERF_KERNEL_FILE);
        text.start = field_start(text.start + digits);
        const char *group = slice_last_group(text);
        if (group && group > text.start && group[-1] == ' ') {
            if (!text_starts(group, "([unknown])"))
                call.binary = stack_text_keep(builder, (struct slice){group + 1, text.end - 1});
            text.end = group - 1;
        }
    }
    call.is_inlined = slice_starts(text, "[inlined] ");
    text.start += call.is_inlined ? strlen("[inlined] ") : 0;
    const char *at = memrchr(text.start, '@', slice_length(text));
    struct slice file = {at ? at + 1 : text.end, text.end};
    if (at && slice_take_line_number(&file, &call.line)) {
        call.file = stack_text_keep(builder, file);
        text.end = at;
    }
    const char *plus = memrchr(text.start, '+', slice_length(text));
    if (plus && isdigit((unsigned char)plus[1]) &&
        slice_is_all((struct slice){plus + 1, text.end}, HEX_DIGITS "x"))
        text.end = plus;
    const bool is_address = isdigit((unsigned char)*text.start) || slice_starts(text, "ffff");
    if (!is_address || !slice_is_all(text, HEX_DIGITS "x"))
        call.name = stack_text_keep(builder, text);
    else if (!call.binary && (slice_starts(text, "0xffff") || slice_starts(text, "ffff")) &&
             slice_length(text) >= KERNEL_DIGITS)
        call.binary = profile_intern(builder->profile, PERF_KERNEL_FILE);
    return call;
}

static void vote_on_sides(struct reader *reader)
{
    struct entry *entry = &reader->open;
    struct map *map = &reader->maps.items[entry->map];
    size_t first = entry->first_call;
    for (size_t i = 0; i < COUNT_OF(entry->stacks) && entry->stacks[i].depth; i++) {
        struct key_stack *stack = &entry->stacks[i];
        stack->side = traced_side(reader->builder->profile, reader->calls.items + first, stack->depth);
        map->kernel_votes[stack->key] += stack->side;
        map->has_two_stacks |= i > 0;
        first += stack->depth;
    }
}

/* The kernel's stack goes below the user's, whichever key came first. Where an entry does not show which is
 * which, the others of its map do. */
static void join_stacks(struct reader *reader, const struct entry *entry)
{
    const struct map *map = &reader->maps.items[entry->map];
    const struct key_stack *first = &entry->stacks[0], *second = &entry->stacks[1];
    if (!first->depth)
        return;
    struct text_call *calls = reader->calls.items + entry->first_call;
    int64_t lead = first->side - second->side; /* for the first being the kernel's */
    if (!lead && map->has_two_stacks)
        lead = map->kernel_votes[first->key] - (second->depth ? map->kernel_votes[second->key] : 0);
    if (!lead && second->depth && !reader->first_unordered)
        reader->first_unordered = entry->line;
    const bool swaps = lead < 0 && second->depth;
    if (swaps) {
        traced_reverse(calls, first->depth);
        traced_reverse(calls + first->depth, second->depth);
        traced_reverse(calls, entry->call_count);
    }
    const struct key_stack *leaf = swaps ? second : first;
    if ((lead > 0 || swaps) && leaf->side != SIDE_USER)
        traced_mark_kernel(reader->builder->profile, calls, leaf->depth);
}

static void read_keys(struct reader *reader, struct slice text)
{
    while (text.start < text.end) {
        const char *comma = memchr(text.start, ',', slice_length(text));
        const struct slice value = slice_trim((struct slice){text.start, comma ? comma : text.end});
        text.start = comma ? comma + 1 : text.end;
        if (comma && reader->key + 1 < MAX_KEYS)
            reader->key++;
        if (slice_length(value))
            stack_text_label_by_number(reader->builder, ++reader->keys, value);
    }
}

static void drop_entry(struct reader *reader, uint64_t last_line)
{
    lines_skip_earlier(reader->lines, reader->open.line, last_line + 1 - reader->open.line);
    builder_drop_labels(reader->builder);
    reader->calls.count = reader->open.first_call;
    reader->open.line = 0;
}

/* Reads a line, or the rest of one, that has keys and perhaps the value. */
static bool read_keys_and_value(struct reader *reader, struct slice text, struct error *error)
{
    const char *close = memrchr(text.start, ']', slice_length(text));
    close = close && close[1] == ':' ? close : NULL;
    const struct slice keys = {text.start, close ? close : text.end};
    reader->hash = hash_bytes(keys.start, slice_length(keys), reader->hash);
    read_keys(reader, keys);
    if (!close) {
        reader->is_second_stack = reader->open.stacks[0].depth > 0;
        return true;
    }
    const char *at = field_start(close + 2);
    if (!field_integer(&at, &reader->open.value) || !field_none_left(at)) {
        if (isdigit((unsigned char)*field_start(close + 2)) && reader->calls.count > reader->open.first_call)
            return lines_refuse(reader->lines, "does not end in a whole number that fits in 64 bits", error);
        drop_entry(reader, reader->lines->number); /* a histogram, or text */
        return true;
    }
    reader->open.call_count = reader->calls.count - reader->open.first_call;
    reader->open.label_set = builder_end_labels(reader->builder);
    reader->maps.items[reader->open.map].has_stacks |= reader->lines->number > reader->open.line;
    vote_on_sides(reader);
    const uint32_t index = (uint32_t)reader->entries.count;
    if (reader->open.call_count && idmap_add(&reader->seen, reader->hash, index) != index &&
        !reader->first_repeat)
        reader->first_repeat = reader->open.line;
    vec_push(&reader->entries, reader->open);
    reader->open.line = 0;
    return true;
}

static bool open_entry(struct reader *reader, struct slice line, const char *bracket, struct error *error)
{
    const uint32_t name = stack_text_keep(reader->builder, (struct slice){line.start, bracket});
    uint32_t map = 0;
    while (map < reader->maps.count && reader->maps.items[map].name != name)
        map++;
    if (map == MAX_MAPS)
        return lines_refuse(reader->lines, "starts one map more than ptui reads; split the file", error);
    if (map == reader->maps.count)
        vec_push(&reader->maps, (struct map){name});
    reader->open =
        (struct entry){.map = map, .first_call = reader->calls.count, .line = reader->lines->number};
    reader->keys = reader->key = 0;
    reader->is_second_stack = false;
    reader->hash = map;
    return read_keys_and_value(reader, (struct slice){bracket + 1, line.end}, error);
}

static bool read_line(struct reader *reader, struct error *error)
{
    const struct slice line = slice_trim(slice_of(reader->lines->text));
    const char *bracket = map_bracket(line);
    if (bracket)
        return reader->open.line
                   ? lines_refuse(reader->lines, "starts a stack before the last has its count", error)
                   : open_entry(reader, line, bracket, error);
    if (!reader->open.line || !slice_length(line) || *line.start == '#') {
        lines_skip(reader->lines);
        return true;
    }
    if (*line.start == ',' || *line.start == ']')
        return read_keys_and_value(reader, line, error);
    reader->hash = hash_bytes(line.start, slice_length(line), reader->hash);
    const size_t known = reader->calls.count;
    stack_text_push(reader->builder, parse_frame(reader->builder, line), &reader->calls);
    struct key_stack *stack = &reader->open.stacks[reader->is_second_stack];
    stack->key = stack->depth ? stack->key : reader->key;
    stack->depth += reader->calls.count - known;
    return true;
}

/* It looks names up as it prints, so the commonest way to lose them is to trace until the program ends. */
static void note_lost_names(const struct reader *reader)
{
    struct profile *profile = reader->builder->profile;
    bool has_user_calls = false;
    for (size_t i = 0; i < reader->calls.count; i++) {
        const struct text_call *call = &reader->calls.items[i];
        if (text_equal(profile_text(profile, call->binary), PERF_KERNEL_FILE))
            continue;
        if (call->name)
            return;
        has_user_calls = true;
    }
    if (has_user_calls)
        profile_add_note(
            profile, "format",
            "bpftrace has named none of the program's functions in %s. It can do that only while "
            "the program is still running, so end the trace first: interval:s:30 { exit(); }",
            profile->name);
}

/* Maps may count different things, so each is a metric. */
static bool add_samples(struct reader *reader, struct error *error)
{
    struct profile *profile = reader->builder->profile;
    for (size_t i = 0; i < reader->maps.count; i++) {
        struct map *map = &reader->maps.items[i];
        const char *name = profile_text(profile, map->name);
        map->metric = (uint32_t)profile->metrics.count;
        if (map->has_stacks)
            profile_add_metric(profile, name[1] ? name : PLAIN_COUNT, "count");
    }
    if (!profile->metrics.count)
        return error_set(error,
                         "is bpftrace's output, but no stack in it has a number: use count() or sum()");
    profile->default_type = profile->metrics.items[0].type;
    int64_t values[MAX_MAPS] = {0};
    for (size_t i = 0; i < reader->entries.count; i++) {
        const struct entry *entry = &reader->entries.items[i];
        const struct map *map = &reader->maps.items[entry->map];
        if (!map->has_stacks) {
            lines_skip_earlier(reader->lines, entry->line, 1);
            continue;
        }
        join_stacks(reader, entry);
        const struct text_call *calls = entry->call_count ? reader->calls.items + entry->first_call : NULL;
        values[map->metric] = entry->value;
        builder_add_sample(reader->builder, &(struct builder_sample){
                                                stack_text_stack(reader->builder, calls, entry->call_count),
                                                values, profile->metrics.count, entry->label_set});
        values[map->metric] = 0;
    }
    if (profile->metrics.count > 1)
        profile_add_note(profile, "format",
                         "%s has %zu maps of stacks. Each is a metric: press m for the next.", profile->name,
                         profile->metrics.count);
    note_lost_names(reader);
    lines_note_ending(reader->lines, profile);
    if (reader->first_unordered)
        profile_add_note(profile, "format",
                         "%s has two stacks in the key at line %" PRIu64 ", and nothing shows which is the "
                         "kernel's. The second was taken to call the first, as in @[kstack, ustack].",
                         profile->name, reader->first_unordered);
    if (reader->first_repeat)
        profile_add_note(profile, "format",
                         "%s repeats a stack at line %" PRIu64
                         ", and the counts were added up. If the script "
                         "prints a map several times without clearing it, keep only the last.",
                         profile->name, reader->first_repeat);
    return true;
}

bool bpftrace_read(const struct read_context *context)
{
    struct lines *lines = context->lines;
    struct error *error = context->error;
    struct reader reader = {.lines = lines, .builder = context->builder};
    context->builder->profile->stack_depth = STACKS_WITH_CALLERS;
    bool ok = true;
    while (ok && lines_next(lines))
        ok = read_line(&reader, error);
    if (ok && reader.open.line)
        ok = error_set(error, "seems to be cut short: the stack at line %" PRIu64 " has no count",
                       reader.open.line);
    ok = ok && add_samples(&reader, error);
    idmap_free(&reader.seen);
    vec_free(&reader.maps);
    vec_free(&reader.entries);
    vec_free(&reader.calls);
    return ok;
}
