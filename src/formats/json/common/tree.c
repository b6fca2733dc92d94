#include "ptui/formats/json/common/tree.h"

#include "ptui/base/text.h"

/* While a list or an object is open, its items follow it in `open`, and `first` says where its parent is. */
static struct json_value close_value(struct json_tree *tree, struct json_value value, size_t first_item)
{
    const size_t count = tree->open.count - first_item;
    vec_reserve(&tree->values, count);
    if (count)
        memcpy(tree->values.items + tree->values.count, tree->open.items + first_item, count * sizeof value);
    value.items.first = (uint32_t)tree->values.count;
    value.items.count = (uint32_t)count;
    tree->values.count += count;
    tree->open.count = first_item;
    return value;
}

static struct json_value begin_value(struct json_tree *tree, struct json_input *input)
{
    const enum token_type type = json_peek(input);
    struct json_value value = {.type = (uint8_t)type};
    if (type == TOKEN_TEXT) {
        value.text = intern_add_text(&tree->texts, json_take_text(input));
    } else if (type == TOKEN_NUMBER || type == TOKEN_BOOLEAN) {
        const long double number = input->tokens.items[input->next].number;
        json_skip(input);
        const bool fits = number > -0x1p63L && number < 0x1p63L;
        value.is_whole = fits && (long double)(int64_t)number == number;
        if (value.is_whole)
            value.whole = (int64_t)number;
        else
            value.real = (double)number;
    } else if (type == TOKEN_LIST || type == TOKEN_OBJECT) {
        json_enter(input, type);
    } else {
        json_skip(input);
    }
    return value;
}

static bool has_next(const struct json_tree *tree, struct json_input *input, bool in_object)
{
    if (!in_object)
        return json_next_item(input);
    while (json_next_member(input)) {
        if (!tree->skipped || !text_is_one_of(buffer_text(&input->key), tree->skipped))
            return true;
        json_skip(input);
    }
    return false;
}

void json_tree_take_member(struct json_tree *tree, struct json_input *input)
{
    const uint64_t room = limits_room(&input->stream->limits) / sizeof(struct json_value);
    uint32_t parent = NONE;
    do {
        const bool is_member = parent == NONE || tree->open.items[parent].type == TOKEN_OBJECT;
        if (parent != NONE && !has_next(tree, input, is_member)) {
            const struct json_value open = tree->open.items[parent];
            tree->open.items[parent] = close_value(tree, open, parent + (size_t)1);
            parent = open.items.first;
            continue;
        }
        const uint32_t key = is_member ? intern_add_text(&tree->texts, buffer_text(&input->key)) : NONE;
        struct json_value value = begin_value(tree, input);
        value.key = key;
        if (value.type == TOKEN_LIST || value.type == TOKEN_OBJECT) {
            value.items.first = parent;
            parent = (uint32_t)tree->open.count;
        }
        vec_push(&tree->open, value);
        if (tree->open.count + tree->values.count > (room < INT32_MAX ? room : INT32_MAX))
            json_refuse(input, "has more values than fit in memory: raise --max_size");
    } while (parent != NONE);
}

struct json_value json_tree_finish(struct json_tree *tree)
{
    const struct json_value root = close_value(tree, (struct json_value){.type = TOKEN_OBJECT}, 0);
    vec_free(&tree->open);
    return root;
}

struct json_value json_tree_take(struct json_tree *tree, struct json_input *input)
{
    for (const bool entered = json_enter(input, TOKEN_OBJECT); entered && json_next_member(input);)
        json_tree_take_member(tree, input);
    return json_tree_finish(tree);
}

struct json_value json_member(const struct json_tree *tree, struct json_value object, const char *key)
{
    /* No format has such objects, and asking one again and again would take long. */
    enum { MOST_MEMBERS = 256 };
    const uint32_t wanted = object.type == TOKEN_OBJECT ? intern_find_text(&tree->texts, key) : NONE;
    for (uint32_t i = 0; wanted != NONE && i < object.items.count && i < MOST_MEMBERS; i++)
        if (tree->values.items[object.items.first + i].key == wanted)
            return tree->values.items[object.items.first + i];
    return (struct json_value){.type = TOKEN_NULL};
}

void json_tree_free(struct json_tree *tree)
{
    vec_free(&tree->values);
    vec_free(&tree->open);
    intern_free(&tree->texts);
}
