/* An event's name may come after its arguments, so these are kept until it ends. */
#include <inttypes.h>

#include "chrome.h"
#include "ptui/base/text.h"

enum event_kind { EVENT_OTHER, EVENT_PROFILE, EVENT_CHUNK, EVENT_WHOLE, EVENT_THREAD, EVENT_PROCESS };

struct event {
    enum event_kind kind;
    struct chrome_thread thread;
    long double time;
    struct buffer id, name; /* the latter is the one in its arguments */
    struct v8 v8;
    VEC(int32_t) lines;
};

static void take_lines(struct event *event, struct json_input *input)
{
    for (json_enter(input, TOKEN_LIST); json_next_item(input);) {
        const bool is_number = json_peek(input) == TOKEN_NUMBER;
        vec_push(&event->lines, is_number ? call_position(json_take_number(input, 0)) : 0);
        if (!is_number)
            json_skip(input);
    }
}

static void take_data(struct event *event, struct json_input *input)
{
    for (json_enter(input, TOKEN_OBJECT); json_next_member(input);) {
        const enum token_type type = json_peek(input);
        if (json_key_is(input, "cpuProfile") && type == TOKEN_OBJECT) {
            for (json_enter(input, TOKEN_OBJECT); json_next_member(input);)
                if (!v8_take_member(&event->v8, input))
                    json_skip(input);
        } else if (json_key_is(input, "lines") && type == TOKEN_LIST) {
            take_lines(event, input);
        } else if (!text_is_one_of(buffer_text(&input->key), "timeDeltas startTime") ||
                   !v8_take_member(&event->v8, input)) {
            json_skip(input);
        }
    }
}

static void take_arguments(struct event *event, struct json_input *input)
{
    for (json_enter(input, TOKEN_OBJECT); json_next_member(input);) {
        if (json_key_is(input, "data") && json_peek(input) == TOKEN_OBJECT)
            take_data(event, input);
        else if (json_key_is(input, "name") && json_peek(input) == TOKEN_TEXT)
            buffer_add(&event->name, json_take_text(input));
        else
            json_skip(input);
    }
}

static enum event_kind kind_named(const char *name)
{
    static const char *const names[] = {"",           "Profile",     "ProfileChunk",
                                        "CpuProfile", "thread_name", "process_name"};
    for (size_t kind = 1; kind < COUNT_OF(names); kind++)
        if (text_equal(name, names[kind]))
            return (enum event_kind)kind;
    return EVENT_OTHER;
}

static void take_member(struct event *event, struct json_input *input)
{
    const enum token_type type = json_peek(input);
    if (json_key_is(input, "name") && type == TOKEN_TEXT)
        event->kind = kind_named(json_take_text(input));
    else if (json_key_is(input, "pid") && type == TOKEN_NUMBER)
        event->thread.pid = (int64_t)json_take_number(input, 0);
    else if (json_key_is(input, "tid") && type == TOKEN_NUMBER)
        event->thread.tid = (int64_t)json_take_number(input, 0);
    else if (json_key_is(input, "ts") && type == TOKEN_NUMBER)
        event->time = json_take_number(input, 0);
    else if (json_key_is(input, "id") && type == TOKEN_TEXT)
        buffer_add(&event->id, json_take_text(input));
    else if (json_key_is(input, "id") && type == TOKEN_NUMBER)
        buffer_format(&event->id, "%Lg", json_take_number(input, 0));
    else if (json_key_is(input, "args") && type == TOKEN_OBJECT)
        take_arguments(event, input);
    else
        json_skip(input);
}

/* A chunk's tid is the sampler's, so it counts only until the profile's own event comes. */
static uint32_t part_of(struct chrome *chrome, struct event *event)
{
    buffer_format(&event->id, " %" PRId64 " %zu", event->thread.pid,
                  event->kind == EVENT_WHOLE ? chrome->parts.count + 1 : 0);
    const uint32_t part = intern_add_text(&chrome->ids, buffer_text(&event->id));
    if (part == chrome->parts.count) {
        vec_push(&chrome->parts,
                 (struct v8){.profile = event->v8.profile, .times_are_deltas = true, .start = event->time});
        vec_push(&chrome->threads, event->thread);
    }
    return part;
}

static void add_chunk(struct chrome *chrome, struct event *event, struct json_input *input)
{
    const struct v8 *chunk = &event->v8;
    if (chunk->samples.count != chunk->times.count) {
        json_refuse(input, "has a ProfileChunk with %zu samples but %zu times", chunk->samples.count,
                    chunk->times.count);
        return;
    }
    const uint32_t index = part_of(chrome, event);
    struct v8 *part = &chrome->parts.items[index];
    const uint32_t known = (uint32_t)part->nodes.count;
    for (size_t i = 0; i < chunk->nodes.count; i++) {
        struct v8_node node = chunk->nodes.items[i];
        node.parent = node.parent == NONE ? NONE : node.parent + known;
        node.tick_count = 0;
        vec_push(&part->nodes, node);
    }
    for (size_t i = 0; i < chunk->links.count; i++) {
        vec_push(&part->links, chunk->links.items[i]);
        vec_last(&part->links).node += known;
    }
    vec_push(&chrome->chunks,
             (struct chrome_chunk){event->time, index, chrome->ticks.count, chunk->samples.count});
    for (size_t i = 0; i < chunk->samples.count; i++)
        vec_push(&chrome->ticks, (struct chrome_tick){chunk->samples.items[i], chunk->times.items[i],
                                                      i < event->lines.count ? event->lines.items[i] : 0});
}

static void add_event(struct chrome *chrome, struct event *event, struct json_input *input)
{
    if (event->kind == EVENT_THREAD || event->kind == EVENT_PROCESS) {
        idmap_set(&chrome->names,
                  chrome_name_key(event->thread.pid, event->kind == EVENT_THREAD ? event->thread.tid : NONE),
                  profile_intern(event->v8.profile, buffer_text(&event->name)));
    } else if (event->kind == EVENT_CHUNK) {
        add_chunk(chrome, event, input);
    } else if (event->kind == EVENT_PROFILE) {
        const uint32_t part = part_of(chrome, event);
        chrome->threads.items[part] = event->thread;
        chrome->parts.items[part].start = event->v8.has_start ? event->v8.start : event->time;
    } else if (event->kind == EVENT_WHOLE && event->v8.nodes.count) {
        const uint32_t part = part_of(chrome, event);
        SWAP(struct v8, chrome->parts.items[part], event->v8);
    }
}

void chrome_take_events(struct chrome *chrome, struct json_input *input, void (*other_key)(void *context),
                        void *context)
{
    struct event event = {0};
    bool is_first = true;
    for (const bool entered = json_enter(input, TOKEN_LIST); entered && json_next_item(input);
         is_first = false) {
        if (json_peek(input) != TOKEN_OBJECT) {
            if (!chrome->is_evident)
                break;
            json_skip(input);
            continue;
        }
        buffer_cut(&event.id, 0);
        buffer_cut(&event.name, 0);
        event = (struct event){.id = event.id, .name = event.name, .v8.profile = chrome->builder->profile};
        for (json_enter(input, TOKEN_OBJECT); json_next_member(input); take_member(&event, input)) {
            chrome->is_evident |= json_key_is(input, "ph");
            if (is_first)
                other_key(context);
        }
        add_event(chrome, &event, input);
        v8_free(&event.v8);
        vec_free(&event.lines);
        if (!chrome->is_evident)
            break;
    }
    buffer_free(&event.id);
    buffer_free(&event.name);
}

void chrome_free(struct chrome *chrome)
{
    for (size_t i = 0; i < chrome->parts.count; i++)
        v8_free(&chrome->parts.items[i]);
    vec_free(&chrome->parts);
    vec_free(&chrome->threads);
    intern_free(&chrome->ids);
    vec_free(&chrome->chunks);
    vec_free(&chrome->ticks);
    idmap_free(&chrome->names);
}
