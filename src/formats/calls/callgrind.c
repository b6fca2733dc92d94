/* Lines such as fn= say where the costs below them belong. After calls=, the next line is what those calls
 * cost. */
#include "callgrind.h"

#include <inttypes.h>

#include "calls.h"
#include "formats/common/slice.h"
#include "ptui/base/text.h"

enum { MOST_POSITIONS = 3, MOST_EVENTS = 64, LINES_BETWEEN_CHECKS = 4096 };

#define HEADER_KEYS "version creator cmd desc pid part thread positions event events"

struct reading {
    struct callgrind file;
    struct lines *lines;
    struct error *error;
    size_t position_count, line_position, address_position; /* the last two are past the count if absent */
    uint64_t positions[MOST_POSITIONS];
    int64_t sums[MOST_EVENTS];
    bool expects_ending, has_ending, has_negatives;

    uint32_t object, own_source, source;           /* texts */
    uint32_t node, function, mapping;              /* `function` is of that node and source */
    uint32_t callee_object, callee_source, callee; /* NONE unless they were given */
    VEC(index_vec) places; /* by function, after one for nameless code: some of its locations, sorted */
    int64_t calls;         /* negative unless the next cost is of calls */
};

static bool has_key(const char *line, const char *keys, char sign)
{
    const size_t length = strspn(line, "abcdefghijklmnopqrstuvwxyz");
    return line[length] == sign && text_among(keys, line, length);
}

bool callgrind_probe(struct source_head *head)
{
    if (text_starts(head->line, "# callgrind format"))
        return true;
    bool has_events = text_starts(head->line, "events:");
    if (!has_key(head->line, HEADER_KEYS, ':'))
        return false;
    for (const char *rest = head->following; *rest;) {
        const struct slice line = slice_next_line(&rest);
        if (!slice_length(line) || *line.start == '#')
            continue;
        if (!has_key(line.start, HEADER_KEYS " summary totals", ':'))
            return has_events && (has_key(line.start, "ob fl fn fi", '=') || !*rest);
        has_events |= slice_starts(line, "events:");
    }
    return has_events;
}

static bool take_number(const char **at, uint64_t *number)
{
    if ((*at)[0] == '0' && (*at)[1] == 'x')
        return field_hex(at, number);
    const char *start = *at;
    bool overflows = false;
    for (*number = 0; **at >= '0' && **at <= '9'; ++*at)
        overflows |= __builtin_mul_overflow(*number, 10, number) ||
                     __builtin_add_overflow(*number, (uint64_t)(**at - '0'), number);
    return *at > start && !overflows;
}

static bool take_positions(struct reading *reading, const char **at)
{
    for (size_t i = 0; i < reading->position_count; i++) {
        const char sign = *(*at = field_start(*at));
        uint64_t number = 0;
        *at += sign == '*' || sign == '+' || sign == '-';
        if (sign != '*' && !take_number(at, &number))
            return false;
        reading->positions[i] = sign == '-'                  ? reading->positions[i] - number
                                : sign == '+' || sign == '*' ? reading->positions[i] + number
                                                             : number;
    }
    return true;
}

static bool take_costs(struct reading *reading, const char *at, int64_t *costs)
{
    const struct callgrind *file = &reading->file;
    for (size_t i = 0; i < file->graph.width; i++) {
        at = field_start(at);
        const bool is_negative = *at == '-';
        uint64_t number = 0;
        at += is_negative || *at == '.';
        if ((*at && !field_is_blank(*at) && !take_number(&at, &number)) ||
            __builtin_mul_overflow(number, file->factors.items[i], &costs[i]))
            return false;
        reading->has_negatives |= is_negative;
        costs[i] = is_negative ? 0 : costs[i];
    }
    return field_none_left(at);
}

/* Orders a location of the current function against a place, by address and line. */
static int compare_place(const struct profile *profile, uint32_t location, uint64_t address, int32_t line)
{
    const uint64_t own = profile->locations.items[location].address;
    return own != address ? ORDER(own, address)
                          : ORDER(profile->frames.items[profile->frame_starts.items[location]].line, line);
}

/* A function's places come mostly in order, so a sorted list finds them faster than one table of all. */
static uint32_t current_location(struct reading *reading)
{
    struct builder *builder = reading->file.graph.builder;
    const uint64_t stated =
        reading->line_position < reading->position_count ? reading->positions[reading->line_position] : 0;
    const int32_t line = stated <= INT32_MAX ? (int32_t)stated : 0;
    const struct location place = {reading->address_position < reading->position_count
                                       ? reading->positions[reading->address_position]
                                       : 0,
                                   reading->mapping};
    const size_t slot = reading->function == NONE ? 0 : (size_t)reading->function + 1;
    while (reading->places.count <= slot)
        vec_push(&reading->places, (index_vec){0});
    index_vec *known = &reading->places.items[slot];
    const bool is_last =
        !known->count || compare_place(builder->profile, vec_last(known), place.address, line) < 0;
    for (size_t low = 0, high = is_last ? 0 : known->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        const int order = compare_place(builder->profile, known->items[middle], place.address, line);
        if (!order && builder->profile->locations.items[known->items[middle]].mapping == place.mapping)
            return known->items[middle];
        low = order < 0 ? middle + 1 : low;
        high = order < 0 ? high : middle;
    }
    builder_push_frame(builder, (struct frame){.function = reading->function, .line = line});
    if (!is_last || !place.address)
        return builder_end_location(builder, place);
    vec_push(known, builder_end_distinct_location(builder, place));
    return vec_last(known);
}

static bool add_up(int64_t *sums, const int64_t *costs, size_t width)
{
    bool overflows = false;
    for (size_t i = 0; i < width; i++)
        overflows |= __builtin_add_overflow(sums[i], costs[i], &sums[i]);
    return !overflows;
}

static bool take_cost_line(struct reading *reading, const char *at)
{
    struct call_graph *graph = &reading->file.graph;
    int64_t costs[MOST_EVENTS];
    if (reading->node == NONE || !take_positions(reading, &at))
        return lines_refuse(reading->lines,
                            reading->node == NONE ? "has costs before any fn=" : "has a bad position",
                            reading->error);
    if (reading->calls < 0 && field_none_left(at)) /* where a jump starts */
        return true;
    if (!take_costs(reading, at, costs))
        return lines_refuse(reading->lines, "has costs that do not fit the events", reading->error);
    const uint32_t location = current_location(reading);
    bool fits = true;
    if (reading->calls < 0) {
        const uint32_t row = call_graph_cost(graph, (struct call_cost){reading->node, location});
        fits = add_up(reading->sums, costs, graph->width) &&
               add_up(graph->cost_values.items + row * graph->width, costs, graph->width);
    } else {
        const uint32_t row =
            call_graph_edge(graph, (struct call_edge){reading->node, reading->callee, location});
        fits = add_up(graph->counts.items + row, &reading->calls, 1) &&
               add_up(graph->edge_values.items + row * graph->width, costs, graph->width);
        reading->calls = -1;
        reading->callee_object = reading->callee_source = NONE;
    }
    return fits || lines_refuse(reading->lines, "makes costs of more than 64 bits", reading->error);
}

static bool take_function(struct reading *reading, const char *spelling)
{
    struct callgrind *file = &reading->file;
    reading->source = reading->own_source;
    reading->node = callgrind_node(file, spelling, reading->source, reading->object);
    if (reading->node == NONE)
        return false;
    file->routines.items[reading->node].file = reading->source;
    file->routines.items[reading->node].object = reading->object;
    reading->mapping = callgrind_mapping(file, reading->object);
    reading->callee_object = reading->callee_source = reading->callee = NONE;
    return true;
}

/* False if it refers to a name that has not been given. */
static bool take_place(struct reading *reading, struct slice key, const char *value)
{
    struct callgrind *file = &reading->file;
    uint32_t found = 0;
    if (slice_is(key, "fn"))
        found = take_function(reading, value) ? 0 : NONE;
    else if (slice_is(key, "cfn"))
        found = reading->callee = callgrind_node(
            file, value, reading->callee_source == NONE ? reading->source : reading->callee_source,
            reading->callee_object == NONE ? reading->object : reading->callee_object);
    else if (slice_is(key, "jfn"))
        found = callgrind_node(file, value, reading->source, reading->object);
    else if (slice_ends(key, "ob"))
        found = *(*key.start == 'c' ? &reading->callee_object : &reading->object) =
            callgrind_name(file, NAMES_OF_OBJECTS, value);
    else
        found = callgrind_name(file, NAMES_OF_FILES, value);
    if (found == NONE)
        return false;
    if (slice_is(key, "cfi") || slice_is(key, "cfl"))
        reading->callee_source = found;
    if (*key.start != 'f')
        return true;
    reading->source = key.start[1] == 'n' ? reading->source : found;
    reading->own_source = key.start[1] == 'l' ? found : reading->own_source;
    if (reading->node != NONE && key.start[1] != 'l')
        reading->function = callgrind_function(file, reading->node, reading->source);
    return true;
}

static bool take_assignment(struct reading *reading, struct slice key, const char *value)
{
    if (!reading->file.graph.width)
        return lines_refuse(reading->lines, "comes before the line events:", reading->error);
    if (reading->calls >= 0)
        return lines_refuse(reading->lines, "stands where the cost of the calls above belongs",
                            reading->error);
    reading->has_ending = false;
    if (slice_is(key, "calls"))
        return (reading->callee != NONE && field_integer(&value, &reading->calls) && reading->calls >= 0) ||
               lines_refuse(reading->lines, "has calls without a count, or without a cfn= above",
                            reading->error);
    if (text_among("fl fi fe fn ob cfl cfi cfn cob jfi jfn", key.start, slice_length(key)))
        return take_place(reading, key, field_start(value)) ||
               lines_refuse(reading->lines,
                            "refers to a name that no line above has given: the file's start may be missing",
                            reading->error);
    if (!text_among("jump jcnd rec frfn", key.start, slice_length(key)))
        lines_skip(reading->lines);
    return true;
}

static bool take_events(struct reading *reading, const char *value)
{
    struct callgrind *file = &reading->file;
    struct buffer events = {0}, word = {0};
    size_t count = 0;
    for (; text_next_item(&value, ' ', &word); count++)
        buffer_join(&events, " ", word.bytes);
    const bool is_first = !file->events.length,
               fits = count && count <= MOST_EVENTS &&
                      (is_first || text_equal(events.bytes, file->events.bytes));
    if (is_first && fits) {
        SWAP(struct buffer, file->events, events);
        callgrind_add_metrics(file);
    }
    buffer_free(&events);
    buffer_free(&word);
    return fits || lines_refuse(reading->lines,
                                is_first ? "names no event, or more than 64"
                                         : "starts a part with other events: give each its own file",
                                reading->error);
}

static bool take_position_kinds(struct reading *reading, const char *value)
{
    struct buffer word = {0};
    reading->line_position = reading->address_position = MOST_POSITIONS;
    for (reading->position_count = 0;
         reading->position_count < MOST_POSITIONS && text_next_item(&value, ' ', &word);
         reading->position_count++) {
        if (text_equal(word.bytes, "line"))
            reading->line_position = reading->position_count;
        else if (text_equal(word.bytes, "instr"))
            reading->address_position = reading->position_count;
    }
    buffer_free(&word);
    return reading->position_count || lines_refuse(reading->lines, "names no position", reading->error);
}

/* Callgrind's summary may be more than its rows, and so may Xdebug's. Its totals and cachegrind's summary are
 * exact. */
static void take_ending(struct reading *reading, bool is_exact, const char *value)
{
    struct profile *profile = reading->file.graph.builder->profile;
    int64_t stated[MOST_EVENTS];
    reading->has_ending = reading->node != NONE || is_exact;
    if (is_exact && reading->file.graph.width && take_costs(reading, value, stated) &&
        stated[0] > reading->sums[0])
        profile_add_note(profile, "format",
                         "%s lacks some of its lines: its costs add up to %" PRId64
                         ", but it gives a total of %" PRId64 ".",
                         profile->name, reading->sums[0], stated[0]);
}

static bool take_header(struct reading *reading, struct slice key, const char *value)
{
    struct callgrind *file = &reading->file;
    value = field_start(value);
    if (slice_is(key, "events"))
        return take_events(reading, value);
    if (slice_is(key, "positions"))
        return take_position_kinds(reading, value);
    if (slice_is(key, "version") && strtod(value, NULL) >= 2)
        return lines_refuse(
            reading->lines,
            "has a version of callgrind's format that is newer than this ptui, which reads version 1",
            reading->error);
    if (slice_is(key, "creator")) {
        file->is_valgrinds = text_starts(value, "callgrind-");
        file->is_xdebugs = text_starts(value, "xdebug");
        reading->expects_ending = file->is_valgrinds || file->is_xdebugs;
    } else if (slice_is(key, "desc") && text_starts(value, "I1 cache")) {
        reading->expects_ending = true;
    } else if (slice_is(key, "cmd") && !file->graph.builder->profile->comments.count) {
        profile_add_comment(file->graph.builder->profile, value);
    } else if (slice_is(key, "totals") || slice_is(key, "summary")) {
        take_ending(reading,
                    *key.start == 't' || (!file->is_valgrinds && !file->is_xdebugs && reading->node != NONE),
                    value);
    }
    return true;
}

static bool take_line(struct reading *reading)
{
    const char *line = field_start(reading->lines->text), *end = line;
    if ((*line >= '0' && *line <= '9') || *line == '+' || *line == '-' || *line == '*')
        return take_cost_line(reading, line);
    while (*end >= 'a' && *end <= 'z')
        end++;
    if (*end == '=' && end > line)
        return take_assignment(reading, (struct slice){line, end}, end + 1);
    if (*end == ':' && has_key(line, HEADER_KEYS " summary totals", ':'))
        return take_header(reading, (struct slice){line, end}, end + 1);
    if (*line != '#' && !text_starts(line, "==== NEW PROFILING FILE"))
        lines_skip(reading->lines);
    return true;
}

static bool finish(struct reading *reading, const struct read_context *context)
{
    struct call_graph *graph = &reading->file.graph;
    struct profile *profile = graph->builder->profile;
    if (!graph->width)
        return error_set(reading->error,
                         "is in callgrind's format, but is cut short before the line events:");
    if ((reading->expects_ending && !reading->has_ending) || reading->calls >= 0)
        profile_add_note(profile, "format",
                         "%s is cut short: it lacks its last line, the total. Figures are too low, and "
                         "callers may be missing.",
                         profile->name);
    else if (!reading->has_ending)
        lines_note_ending(reading->lines, profile);
    if (reading->has_negatives)
        profile_add_note(profile, "format", "%s has costs below zero, which count as 0.", profile->name);
    callgrind_finish_nodes(&reading->file);
    if (graph->edges.count)
        call_graph_add_count_metric(graph);
    else
        profile->truncation.remedy = "For callers, record with valgrind --tool=callgrind.";
    return call_graph_estimate(graph, context);
}

bool callgrind_read(const struct read_context *context)
{
    struct reading reading = {{{context->builder}},
                              context->lines,
                              context->error,
                              1,
                              0,
                              MOST_POSITIONS,
                              .node = NONE,
                              .callee_object = NONE,
                              .callee_source = NONE,
                              .callee = NONE,
                              .calls = -1};
    struct callgrind *file = &reading.file;
    bool ok = true;
    while (ok && lines_next(context->lines)) {
        ok = take_line(&reading) || (context->lines->unterminated && file->graph.width);
        if (ok && context->lines->number % LINES_BETWEEN_CHECKS == 0)
            ok = limits_check(&context->stream->limits,
                              (struct usage){.held = call_graph_bytes(&file->graph)}, context->error);
    }
    ok = ok && !context->stream->failed && finish(&reading, context);
    for (size_t i = 0; i < reading.places.count; i++)
        vec_free(&reading.places.items[i]);
    vec_free(&reading.places);
    call_graph_free(&file->graph);
    buffer_free(&file->events);
    vec_free(&file->factors);
    for (size_t i = 0; i < NAME_TABLES; i++)
        idmap_free(&file->names[i]);
    idmap_free(&file->node_of_id);
    intern_free(&file->keys);
    vec_free(&file->routines);
    return ok;
}
