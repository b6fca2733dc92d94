#include "lexicon.h"

#include <limits.h>
#include <stdbool.h>
#include <string.h>

static uint32_t find_child(const struct lexicon *lexicon, uint32_t parent, char letter)
{
    uint32_t node = lexicon->nodes.items[parent].child;
    while (node && lexicon->nodes.items[node].letter != letter)
        node = lexicon->nodes.items[node].sibling;
    return node;
}

static void add_word(struct lexicon *lexicon, const char *word, size_t length,
                     const struct lexicon_rule *rule)
{
    const bool is_prefix = word[length - 1] == '*';
    uint32_t node = (unsigned char)*word;
    for (size_t at = 1; at < length - is_prefix; at++) {
        const char letter = (char)(word[at] == '~' ? ' ' : word[at]);
        uint32_t child = find_child(lexicon, node, letter);
        if (!child) {
            const struct lexicon_node added = {.sibling = lexicon->nodes.items[node].child, .letter = letter};
            child = (uint32_t)lexicon->nodes.count;
            vec_push(&lexicon->nodes, added);
            lexicon->nodes.items[node].child = child;
        }
        node = child;
    }
    if (is_prefix)
        lexicon->nodes.items[node].prefix = rule;
    else
        lexicon->nodes.items[node].whole = rule;
}

void lexicon_add(struct lexicon *lexicon, const struct lexicon_rule *rules)
{
    while (lexicon->nodes.count <= UCHAR_MAX)
        vec_push(&lexicon->nodes, (struct lexicon_node){0});
    for (const struct lexicon_rule *rule = rules; rule && rule->words; rule++)
        for (const char *word = rule->words; *word; word += strspn(word, " ")) {
            const size_t length = strcspn(word, " ");
            add_word(lexicon, word, length, rule);
            word += length;
        }
}

const struct lexicon_rule *lexicon_find(const struct lexicon *lexicon, const char *name, const char *endings,
                                        size_t *length)
{
    const struct lexicon_rule *found = NULL;
    uint32_t node = (unsigned char)*name;
    for (size_t at = 1; node; node = find_child(lexicon, node, name[at++])) {
        const struct lexicon_node *here = &lexicon->nodes.items[node];
        const struct lexicon_rule *rule =
            here->whole && strchr(endings, name[at]) ? here->whole : here->prefix;
        if (rule)
            found = rule;
        if (rule && length)
            *length = at;
    }
    return found;
}

void lexicon_free(struct lexicon *lexicon)
{
    vec_free(&lexicon->nodes);
}
