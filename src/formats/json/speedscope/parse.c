#include <inttypes.h>
#include <math.h>

#include "ptui/base/text.h"
#include "ptui/base/units.h"
#include "speedscope.h"

/* A time for which a node was on top, in the profile's unit, which may come later in the file. */
struct visit {
    double start, length; /* the former from the first event */
    uint32_t node;
};

/* One of the file's profiles, while it is read. */
struct reading {
    struct speedscope *file;
    struct json_input *input;
    struct speedscope_thread thread;
    struct idmap children; /* by parent and frame */
    index_vec samples;     /* nodes */
    VEC(long double) weights;
    uint32_t open; /* the node that the events have reached */
    size_t events;
    VEC(struct visit) visits;
    long double at, first_at, start, end;
    bool has_type;
};

static uint32_t add_node(struct speedscope *file, uint32_t parent, uint32_t frame)
{
    vec_push(&file->nodes, (struct speedscope_node){.parent = parent, .frame = frame});
    return (uint32_t)file->nodes.count - 1;
}

static uint32_t child_of(struct reading *reading, uint32_t parent, uint32_t frame)
{
    const uint32_t fresh = (uint32_t)reading->file->nodes.count;
    const uint32_t node = idmap_add(&reading->children, idmap_pair(parent, frame), fresh);
    return node == fresh ? add_node(reading->file, parent, frame) : node;
}

static uint32_t take_frame_index(struct reading *reading)
{
    const int64_t index = json_take_integer(reading->input, -1);
    if (index < 0 || index >= NONE) {
        json_refuse(reading->input, "has a frame number that is null, negative or too large");
        return 0;
    }
    if (index >= reading->file->frames_needed) {
        reading->file->frames_needed = (uint32_t)index + 1;
        reading->file->neediest_line = reading->input->line;
    }
    return (uint32_t)index;
}

static void take_sample(struct reading *reading)
{
    uint32_t node = reading->thread.first_node;
    if (json_enter(reading->input, TOKEN_LIST))
        while (json_next_item(reading->input))
            node = child_of(reading, node, take_frame_index(reading));
    vec_push(&reading->samples, node);
}

static void take_weight(struct reading *reading)
{
    const long double weight = json_take_number(reading->input, -1);
    if (weight < 0)
        json_refuse(reading->input, "has a weight that is negative or null");
    vec_push(&reading->weights, weight);
}

/* Time with no frame open is not counted. */
static void advance_to(struct reading *reading, long double at)
{
    if (reading->open != reading->thread.first_node && at > reading->at) {
        reading->file->nodes.items[reading->open].weight += at - reading->at;
        vec_push(&reading->visits, (struct visit){(double)(reading->at - reading->first_at),
                                                  (double)(at - reading->at), reading->open});
    }
    reading->at = at;
}

static void apply_event(struct reading *reading, bool opens, uint32_t frame, long double at)
{
    const struct speedscope_node open = reading->file->nodes.items[reading->open];
    if (reading->events > 1 && at < reading->at)
        json_refuse(reading->input, "has events out of order: event %zu is at %.15Lg, after one at %.15Lg",
                    reading->events, at, reading->at);
    else if (!opens && open.frame == NONE)
        json_refuse(reading->input,
                    "has unbalanced events: event %zu closes frame %" PRIu32 ", but none is open",
                    reading->events, frame);
    else if (!opens && open.frame != frame)
        json_refuse(reading->input,
                    "has unbalanced events: event %zu closes frame %" PRIu32 " while frame %" PRIu32
                    " is open",
                    reading->events, frame, open.frame);
    if (reading->input->failed)
        return;
    reading->first_at = reading->events == 1 ? at : reading->first_at;
    advance_to(reading, at);
    reading->open = opens ? child_of(reading, reading->open, frame) : open.parent;
}

static void take_event(struct reading *reading)
{
    struct json_input *input = reading->input;
    char type = '\0';
    uint32_t frame = NONE;
    long double at = NAN;
    reading->events++;
    for (const bool entered = json_enter(input, TOKEN_OBJECT); entered && json_next_member(input);) {
        if (json_key_is(input, "type")) {
            const char *text = json_take_text(input);
            if (text_is_one_of(text, "O C"))
                type = *text;
        } else if (json_key_is(input, "frame")) {
            frame = take_frame_index(reading);
        } else if (json_key_is(input, "at")) {
            at = json_take_loose_number(input);
        } else {
            json_skip(input);
        }
    }
    if (!type || frame == NONE || isnan(at))
        json_refuse(input, "has an event without \"at\", \"frame\" or a \"type\" of O or C: event %zu",
                    reading->events);
    else
        apply_event(reading, type == 'O', frame, at);
}

static void take_each(struct reading *reading, void (*take)(struct reading *reading))
{
    if (json_enter(reading->input, TOKEN_LIST))
        while (json_next_item(reading->input))
            take(reading);
}

static void take_unit(struct reading *reading)
{
    const char *name = json_take_text(reading->input);
    const struct unit unit = unit_parse(text_equal(name, "none") ? "count" : name);
    if (unit.family != UNIT_COUNT && unit.family != UNIT_TIME && unit.family != UNIT_MEMORY)
        json_refuse(reading->input, "has the unit \"%.40s\", which speedscope's format does not have", name);
    reading->thread.quantity = unit.family == UNIT_TIME     ? QUANTITY_TIME
                               : unit.family == UNIT_MEMORY ? QUANTITY_BYTES
                                                            : QUANTITY_PLAIN;
    reading->thread.unit_size = unit.size;
}

static void take_type(struct reading *reading)
{
    const char *type = json_take_text(reading->input);
    reading->thread.is_evented = text_equal(type, "evented");
    reading->has_type = reading->thread.is_evented || text_equal(type, "sampled");
    reading->file->is_evident |= reading->has_type;
}

static void take_thread_member(struct reading *reading)
{
    struct json_input *input = reading->input;
    if (json_key_is(input, "type"))
        take_type(reading);
    else if (json_key_is(input, "name"))
        reading->thread.name = profile_intern(reading->file->profile, json_take_text(input));
    else if (json_key_is(input, "unit"))
        take_unit(reading);
    else if (json_key_is(input, "startValue"))
        reading->start = json_take_loose_number(input);
    else if (json_key_is(input, "endValue"))
        reading->end = json_take_loose_number(input);
    else if (json_key_is(input, "samples"))
        take_each(reading, take_sample);
    else if (json_key_is(input, "weights"))
        take_each(reading, take_weight);
    else if (json_key_is(input, "events"))
        take_each(reading, take_event);
    else
        json_skip(input);
}

static void add_time(const struct reading *reading, uint32_t node, long double start, long double length)
{
    const long double size = reading->thread.unit_size;
    if (reading->thread.quantity == QUANTITY_TIME && length > 0 && (fabsl(start) + length) * size < 0x1p62L)
        times_add_lasting(&reading->file->times, 0, node,
                          (struct time_interval){llroundl(start * size), llroundl((start + length) * size)});
}

/* Samples have no times of their own: each begins where the one before it ends. */
static void add_times(const struct reading *reading)
{
    long double at = isnan(reading->start) ? 0 : reading->start;
    for (size_t i = 0; i < reading->samples.count; i++) {
        add_time(reading, reading->samples.items[i], at, reading->weights.items[i]);
        at += reading->weights.items[i];
    }
    for (size_t i = 0; i < reading->visits.count; i++) {
        const struct visit *visit = &reading->visits.items[i];
        add_time(reading, visit->node, reading->first_at + visit->start, visit->length);
    }
    reading->file->times.lacks_gaps |= reading->samples.count && reading->thread.quantity == QUANTITY_TIME;
}

static void finish_thread(struct reading *reading)
{
    struct speedscope *file = reading->file;
    if (!reading->has_type)
        json_refuse(reading->input, "ends a profile whose \"type\" is neither sampled nor evented");
    else if (reading->thread.is_evented ? reading->samples.count : reading->events)
        json_refuse(reading->input, "ends a profile whose \"type\" does not fit its samples or events");
    else if (reading->samples.count != reading->weights.count)
        json_refuse(reading->input, "ends a profile that has %zu sample%s but %zu weight%s",
                    reading->samples.count, text_plural(reading->samples.count), reading->weights.count,
                    text_plural(reading->weights.count));
    if (reading->input->failed)
        return;
    for (size_t i = 0; i < reading->samples.count; i++) {
        file->nodes.items[reading->samples.items[i]].weight += reading->weights.items[i];
        file->nodes.items[reading->samples.items[i]].samples++;
    }
    if (reading->open != reading->thread.first_node) {
        advance_to(reading, fmaxl(reading->at, reading->end));
        profile_add_note(
            file->profile, "format",
            "%s has unbalanced events: some frames are opened and never closed. They were counted "
            "until the end of their profile.",
            file->profile->name);
    }
    add_times(reading);
    reading->thread.span = fmaxl(reading->end - reading->start, 0);
    reading->thread.end_node = (uint32_t)file->nodes.count;
    vec_push(&file->threads, reading->thread);
}

static void take_thread(struct speedscope *file, struct json_input *input)
{
    if (!json_enter(input, TOKEN_OBJECT))
        return;
    const uint32_t root = add_node(file, NONE, NONE);
    struct reading reading = {.file = file,
                              .input = input,
                              .thread = {.first_node = root, .unit_size = 1},
                              .open = root,
                              .start = NAN,
                              .end = NAN};
    while (json_next_member(input))
        take_thread_member(&reading);
    finish_thread(&reading);
    idmap_free(&reading.children);
    vec_free(&reading.samples);
    vec_free(&reading.weights);
    vec_free(&reading.visits);
}

static void take_frame(struct speedscope *file, struct json_input *input)
{
    struct call_site site = {0};
    for (const bool entered = json_enter(input, TOKEN_OBJECT); entered && json_next_member(input);) {
        if (json_key_is(input, "name"))
            site.name = profile_intern(file->profile, json_take_text(input));
        else if (json_key_is(input, "file"))
            site.url = profile_intern(file->profile, json_take_text(input));
        else if (json_key_is(input, "line"))
            site.line = call_position(json_take_loose_number(input));
        else if (json_key_is(input, "col"))
            site.column = call_position(json_take_loose_number(input));
        else
            json_skip(input);
    }
    vec_push(&file->frames, site);
}

static void take_shared(struct speedscope *file, struct json_input *input)
{
    for (const bool entered = json_enter(input, TOKEN_OBJECT); entered && json_next_member(input);) {
        if (!json_key_is(input, "frames")) {
            json_skip(input);
        } else if (json_enter(input, TOKEN_LIST)) {
            file->is_evident = true;
            while (json_next_item(input))
                take_frame(file, input);
        }
    }
}

bool speedscope_take_member(struct speedscope *file, struct json_input *input)
{
    const enum token_type type = json_peek(input);
    if (json_key_is(input, "$schema") && type == TOKEN_TEXT) {
        file->is_evident |= strstr(json_take_text(input), "speedscope") != NULL;
    } else if (json_key_is(input, "exporter") && type == TOKEN_TEXT) {
        file->exporter = profile_intern(file->profile, json_take_text(input));
    } else if (json_key_is(input, "activeProfileIndex") && type == TOKEN_NUMBER) {
        file->active = json_take_integer(input, 0);
    } else if (json_key_is(input, "shared")) {
        take_shared(file, input);
    } else if (json_key_is(input, "profiles")) {
        file->has_profiles = json_enter(input, TOKEN_LIST);
        while (file->has_profiles && json_next_item(input))
            take_thread(file, input);
    } else {
        return false;
    }
    return true;
}

void speedscope_free(struct speedscope *file)
{
    vec_free(&file->frames);
    vec_free(&file->threads);
    vec_free(&file->nodes);
    times_free(&file->times);
}
