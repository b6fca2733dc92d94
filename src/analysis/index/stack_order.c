/* A multikey quicksort (Bentley and Sedgewick). Reading a stack is a cache miss, so each read packs as many
 * locations into a key as fit. */
#include "stack_order.h"

#include "ptui/base/hash.h"

enum { FEW = 12, LOOK_AHEAD = 12 };

struct item {
    uint64_t key; /* 0 past the stack's end */
    uint32_t sample, start;
};

/* Items whose stacks agree in their first `depth` locations. */
struct group {
    size_t first, count, depth;
    bool has_keys;
};

struct sorter {
    const struct profile *profile;
    enum stack_end end;
    unsigned bits, per_key;
    struct item *items;
    VEC(struct group) pending;
};

static void read_keys(const struct sorter *sorter, struct group group)
{
    const uint32_t *stacks = sorter->profile->stacks.items, *starts = sorter->profile->stack_starts.items;
    struct item *items = sorter->items + group.first;
    for (size_t i = 0; i < group.count; i++) {
        if (i + LOOK_AHEAD < group.count) {
            __builtin_prefetch(starts + items[i + LOOK_AHEAD].sample);
            __builtin_prefetch(stacks + items[i + LOOK_AHEAD].start);
        }
        const uint32_t start = items[i].start, length = starts[items[i].sample + 1] - start;
        uint64_t key = 0;
        for (size_t depth = group.depth; depth < group.depth + sorter->per_key; depth++) {
            const size_t at = sorter->end == FROM_LEAF ? depth : length - 1 - depth;
            key = key << sorter->bits | (depth < length ? (uint64_t)stacks[start + at] + 1 : 0);
        }
        items[i].key = key;
    }
}

static void plan(struct sorter *sorter, struct group group)
{
    if (group.count > 1)
        vec_push(&sorter->pending, group);
}

/* For items with one key. */
static void plan_deeper(struct sorter *sorter, size_t first, size_t count, size_t depth)
{
    if (sorter->items[first].key)
        plan(sorter, (struct group){first, count, depth + sorter->per_key, false});
}

static void sort_few(struct sorter *sorter, struct group group)
{
    struct item *items = sorter->items + group.first;
    for (size_t i = 1; i < group.count; i++)
        for (size_t at = i; at > 0 && items[at - 1].key > items[at].key; at--)
            SWAP(struct item, items[at - 1], items[at]);
    for (size_t start = 0, end = 1; start < group.count; start = end++) {
        while (end < group.count && items[end].key == items[start].key)
            end++;
        plan_deeper(sorter, group.first + start, end - start, group.depth);
    }
}

/* Moves the items with keys up to `last` to the front, and counts them. It has no branch to mispredict. */
static size_t partition(struct item *items, size_t count, uint64_t last)
{
    size_t low = 0;
    for (size_t i = 0; i < count; i++) {
        const struct item item = items[i];
        items[i] = items[low];
        items[low] = item;
        low += item.key <= last;
    }
    return low;
}

static void sort_many(struct sorter *sorter, struct group group)
{
    struct item *items = sorter->items + group.first;
    const uint64_t pivot = items[hash_number(group.first + group.count) % group.count].key;
    const size_t below = pivot ? partition(items, group.count, pivot - 1) : 0;
    const size_t equal = partition(items + below, group.count - below, pivot);
    plan(sorter, (struct group){group.first, below, group.depth, true});
    plan(sorter, (struct group){group.first + below + equal, group.count - below - equal, group.depth, true});
    plan_deeper(sorter, group.first + below, equal, group.depth);
}

void stack_order_sort(uint32_t *samples, size_t count, uint32_t offset, const struct profile *profile,
                      enum stack_end end, const struct task *task)
{
    struct sorter sorter = {profile, end, 1, .items = memory_resize(NULL, count, sizeof *sorter.items)};
    while (profile->locations.count >> sorter.bits)
        sorter.bits++;
    sorter.per_key = 64 / sorter.bits;
    for (size_t i = 0; i < count; i++)
        sorter.items[i] =
            (struct item){0, samples[i] - offset, profile->stack_starts.items[samples[i] - offset]};
    plan(&sorter, (struct group){0, count, 0, false});
    while (sorter.pending.count && !task_cancelled(task)) {
        const struct group group = sorter.pending.items[--sorter.pending.count];
        if (!group.has_keys)
            read_keys(&sorter, group);
        if (group.count <= FEW)
            sort_few(&sorter, group);
        else
            sort_many(&sorter, group);
    }
    for (size_t i = 0; i < count; i++)
        samples[i] = sorter.items[i].sample + offset;
    vec_free(&sorter.pending);
    free(sorter.items);
}
