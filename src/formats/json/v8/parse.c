#include <math.h>

#include "v8.h"

static int64_t take_amount(struct json_input *input)
{
    const long double amount = json_take_number(input, 0);
    if (amount >= 0 && amount < 0x1p62L)
        return llroundl(amount);
    json_refuse(input, "has a \"%s\" of %Lg, which cannot be", buffer_text(&input->key), amount);
    return 0;
}

/* A callFrame counts lines and columns from 0. Before there were callFrames, nodes counted from 1. */
static bool take_site_member(struct v8 *v8, struct json_input *input, struct call_site *site, int first)
{
    if (json_key_is(input, "functionName")) {
        site->name = profile_intern(v8->profile, json_take_text(input));
        v8->is_evident = true;
    } else if (json_key_is(input, "url")) {
        site->url = profile_intern(v8->profile, json_take_text(input));
    } else if (json_key_is(input, "lineNumber")) {
        site->line = call_position(json_take_number(input, -1) + 1 - first);
    } else if (json_key_is(input, "columnNumber")) {
        site->column = call_position(json_take_number(input, -1) + 1 - first);
    } else {
        return false;
    }
    return true;
}

static void take_call_frame(struct v8 *v8, struct json_input *input, struct v8_node *node)
{
    v8->is_evident = true;
    for (const bool entered = json_enter(input, TOKEN_OBJECT); entered && json_next_member(input);) {
        if (json_key_is(input, "scriptId"))
            node->script = call_position(json_take_loose_number(input));
        else if (!take_site_member(v8, input, &node->site, 0))
            json_skip(input);
    }
}

static void take_ticks(struct v8 *v8, struct json_input *input, struct v8_node *node)
{
    if (!json_enter(input, TOKEN_LIST))
        return;
    node->first_tick = v8->ticks.count;
    while (json_next_item(input)) {
        struct v8_tick tick = {0};
        if (!json_enter(input, TOKEN_OBJECT))
            continue;
        while (json_next_member(input)) {
            if (json_key_is(input, "line"))
                tick.line = call_position(json_take_number(input, 0));
            else if (json_key_is(input, "ticks") || json_key_is(input, "hitCount"))
                tick.count = take_amount(input);
            else
                json_skip(input);
        }
        vec_push(&v8->ticks, tick);
    }
    node->tick_count = v8->ticks.count - node->first_tick;
}

static void take_link(struct v8 *v8, struct json_input *input, uint32_t node, bool is_parent)
{
    const int64_t other = json_take_integer(input, V8_ABSENT);
    if (other != V8_ABSENT)
        vec_push(&v8->links, (struct v8_link){other, node, is_parent});
}

static void take_node_member(struct v8 *v8, struct json_input *input, uint32_t index)
{
    struct v8_node *node = &v8->nodes.items[index];
    if (json_key_is(input, "id")) {
        node->id = json_take_integer(input, V8_ABSENT);
    } else if (json_key_is(input, "callFrame")) {
        take_call_frame(v8, input, node);
    } else if (json_key_is(input, "hitCount")) {
        node->hits = take_amount(input);
    } else if (json_key_is(input, "selfSize")) {
        node->bytes = take_amount(input);
        v8->is_heap = true;
    } else if (json_key_is(input, "positionTicks") || json_key_is(input, "lineTicks")) {
        take_ticks(v8, input, node);
    } else if (json_key_is(input, "parent")) {
        take_link(v8, input, index, true);
    } else if (!take_site_member(v8, input, &node->site, 1)) {
        json_skip(input);
    }
}

static uint32_t enter_node(struct v8 *v8, struct json_input *input, uint32_t parent)
{
    if (!json_enter(input, TOKEN_OBJECT))
        return NONE;
    vec_push(&v8->nodes, (struct v8_node){.id = V8_ABSENT, .line = input->line, .parent = parent});
    return (uint32_t)v8->nodes.count - 1;
}

/* Takes a node and all that are nested in it. Their `parent` leads back out, so there is no recursion. */
static void take_node(struct v8 *v8, struct json_input *input)
{
    bool among_children = false;
    for (uint32_t node = enter_node(v8, input, NONE); node != NONE && !input->failed;) {
        if (among_children) {
            among_children = json_next_item(input);
            if (among_children && json_peek(input) == TOKEN_OBJECT) {
                node = enter_node(v8, input, node);
                among_children = false;
            } else if (among_children) {
                take_link(v8, input, node, false);
            }
        } else if (!json_next_member(input)) {
            node = v8->nodes.items[node].parent;
            among_children = true;
        } else if (json_key_is(input, "children")) {
            among_children = json_enter(input, TOKEN_LIST);
        } else {
            take_node_member(v8, input, node);
        }
    }
}

static void take_samples(struct v8 *v8, struct json_input *input)
{
    while (json_next_item(input)) {
        /* A heap profile's samples only repeat its nodes' sizes. */
        if (json_peek(input) == TOKEN_OBJECT) {
            json_skip(input);
            continue;
        }
        const int64_t id = json_take_integer(input, V8_ABSENT);
        if (id == V8_ABSENT)
            json_refuse(input, "has a sample that is null");
        vec_push(&v8->samples, id);
    }
}

static void take_times(struct v8 *v8, struct json_input *input, bool are_deltas)
{
    if (v8->times.count && v8->times_are_deltas) {
        json_skip(input);
        return;
    }
    if (!json_enter(input, TOKEN_LIST))
        return;
    v8->times.count = 0;
    v8->times_are_deltas = are_deltas;
    while (json_next_item(input)) {
        const long double nanos = json_take_number(input, NAN) * 1000;
        if (fabsl(nanos) < 0x1p62L)
            vec_push(&v8->times, llroundl(nanos));
        else
            json_refuse(input, "has a time that is null or too large, in \"%s\"", buffer_text(&input->key));
    }
}

bool v8_take_member(struct v8 *v8, struct json_input *input)
{
    const enum token_type type = json_peek(input);
    if (json_key_is(input, "head") && type == TOKEN_OBJECT) {
        v8->is_tree = true;
        take_node(v8, input);
    } else if (json_key_is(input, "nodes")) {
        if (json_enter(input, TOKEN_LIST))
            while (json_next_item(input))
                take_node(v8, input);
    } else if (json_key_is(input, "samples")) {
        if (json_enter(input, TOKEN_LIST))
            take_samples(v8, input);
    } else if (json_key_is(input, "timeDeltas") || json_key_is(input, "timestamps")) {
        take_times(v8, input, json_key_is(input, "timeDeltas"));
    } else if (json_key_is(input, "startTime") && type == TOKEN_NUMBER) {
        v8->start = json_take_number(input, 0);
        v8->has_start = true;
    } else if (json_key_is(input, "endTime") && type == TOKEN_NUMBER) {
        v8->end = json_take_number(input, 0);
    } else {
        return false;
    }
    return true;
}

void v8_free(struct v8 *v8)
{
    vec_free(&v8->nodes);
    vec_free(&v8->ticks);
    vec_free(&v8->links);
    vec_free(&v8->samples);
    vec_free(&v8->times);
    vec_free(&v8->lengths);
}
