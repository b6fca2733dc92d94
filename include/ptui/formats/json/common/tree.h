/* A JSON value held in memory, for formats whose parts refer to each other in any order. Asking a value for
 * what it does not have gives null. */
#ifndef PTUI_FORMATS_JSON_COMMON_TREE_H
#define PTUI_FORMATS_JSON_COMMON_TREE_H

#include "ptui/base/intern.h"
#include "ptui/formats/json/common/input.h"

struct json_value {
    uint32_t key; /* in the tree's texts, if it is a member */
    uint8_t type; /* a token_type */
    bool is_whole;
    union {
        double real;
        int64_t whole; /* also a boolean */
        uint32_t text;
        struct {
            uint32_t first, count;
        } items; /* or members */
    };
};

/* Zeroed, it is empty. Its root is an object, which is built a member at a time. */
struct json_tree {
    VEC(struct json_value) values, open;
    struct intern texts;
    const char *skipped; /* keys whose values are left out, between spaces; or NULL */
};

/* Adds the input's current member to the root. */
void json_tree_take_member(struct json_tree *tree, struct json_input *input);

/* Returns the root. No member can be added afterwards. */
struct json_value json_tree_finish(struct json_tree *tree);

/* The same for the whole object that the input stands before. */
struct json_value json_tree_take(struct json_tree *tree, struct json_input *input);

void json_tree_free(struct json_tree *tree);

static inline size_t json_count(struct json_value value)
{
    return value.type == TOKEN_LIST || value.type == TOKEN_OBJECT ? value.items.count : 0;
}

static inline struct json_value json_item(const struct json_tree *tree, struct json_value list, int64_t index)
{
    return index >= 0 && (uint64_t)index < json_count(list) ? tree->values.items[list.items.first + index]
                                                            : (struct json_value){.type = TOKEN_NULL};
}

struct json_value json_member(const struct json_tree *tree, struct json_value object, const char *key);

static inline bool json_is_null(struct json_value value)
{
    return value.type == TOKEN_NULL;
}

static inline double json_real(struct json_value value, double absent)
{
    return value.type != TOKEN_NUMBER ? absent : value.is_whole ? (double)value.whole : value.real;
}

static inline int64_t json_whole(struct json_value value, int64_t absent)
{
    return value.is_whole ? value.whole : absent;
}

/* Returns "" for anything but a text. */
static inline const char *json_string(const struct json_tree *tree, struct json_value value)
{
    return value.type == TOKEN_TEXT ? intern_text(&tree->texts, value.text) : "";
}

static inline const char *json_member_string(const struct json_tree *tree, struct json_value object,
                                             const char *key)
{
    return json_string(tree, json_member(tree, object, key));
}

#endif
