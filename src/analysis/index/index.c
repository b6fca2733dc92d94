#include "index.h"

#include <string.h>

struct listed_range {
    uint32_t entry;
    struct index_range range;
};

struct index_builder {
    struct index *index;
    uint32_t block_size, added;
    size_t entry_count;
    uint32_t *last_seen; /* by node: the last sample that had it, plus one */
    uint32_t *latest;    /* by entry: its last range of this block, or NONE */
    uint32_t *counts;    /* by entry: its ranges in this block */
    VEC(struct listed_range) ranges;
    uint16_t place; /* of the next sample in this block */
};

struct index_builder *index_begin(struct index *index, size_t node_count, uint32_t block_size,
                                  size_t sample_count)
{
    index->leaves = memory_resize(NULL, sample_count, sizeof *index->leaves);
    struct index_builder *builder = memory_zeroed(1, sizeof *builder);
    *builder = (struct index_builder){.index = index,
                                      .block_size = block_size,
                                      .entry_count = node_count << ENTRY_SHIFT,
                                      .last_seen = memory_zeroed(node_count, sizeof(uint32_t)),
                                      .latest = memory_indexes(node_count << ENTRY_SHIFT),
                                      .counts = memory_zeroed(node_count << ENTRY_SHIFT, sizeof(uint32_t))};
    return builder;
}

/* Leaves in `latest` where each list starts. */
static void add_lists(struct index_builder *builder, struct index_block *block, uint32_t repeat)
{
    uint32_t end = block->lists.count ? vec_last(&block->lists).end : 0;
    for (uint32_t entry = 0; entry < builder->entry_count; entry++) {
        if ((entry & ENTRY_REPEAT) != repeat || !builder->counts[entry])
            continue;
        builder->latest[entry] = end;
        end += builder->counts[entry];
        vec_push(&block->lists, (struct index_list){entry, end});
    }
}

/* Sorts the gathered ranges into their lists. */
static void end_block(struct index_builder *builder)
{
    struct index *index = builder->index;
    const uint32_t first = builder->added - builder->place;
    struct index_block block = {first, builder->place,
                                .ranges = memory_resize(NULL, builder->ranges.count, sizeof *block.ranges)};
    uint32_t *next = builder->latest;
    add_lists(builder, &block, 0);
    block.first_repeat = block.lists.count;
    add_lists(builder, &block, ENTRY_REPEAT);
    for (size_t i = 0; i < builder->ranges.count; i++)
        block.ranges[next[builder->ranges.items[i].entry]++] = builder->ranges.items[i].range;
    for (size_t i = 0; i < block.lists.count; i++) {
        builder->latest[block.lists.items[i].entry] = NONE;
        builder->counts[block.lists.items[i].entry] = 0;
    }
    vec_push(&index->blocks, block);
    builder->ranges.count = builder->place = 0;
}

void index_add(struct index_builder *builder, const uint32_t *entries, size_t depth)
{
    const uint16_t place = builder->place++, end = builder->place;
    builder->index->leaves[builder->added++] = entries[0] >> ENTRY_SHIFT;
    vec_reserve(&builder->ranges, depth);
    struct listed_range *ranges = builder->ranges.items;
    for (size_t i = depth; i-- > 0;) {
        uint32_t *last_seen = &builder->last_seen[entries[i] >> ENTRY_SHIFT];
        const uint32_t entry = entries[i] | (*last_seen == builder->added ? ENTRY_REPEAT : 0);
        const uint32_t latest = builder->latest[entry];
        *last_seen = builder->added;
        if (latest != NONE && ranges[latest].range.end >= place) {
            ranges[latest].range.end = end;
            continue;
        }
        builder->counts[entry]++;
        builder->latest[entry] = (uint32_t)builder->ranges.count;
        ranges[builder->ranges.count++] = (struct listed_range){entry, {place, end}};
    }
    if (builder->place == builder->block_size)
        end_block(builder);
}

void index_end(struct index_builder *builder)
{
    if (builder->place)
        end_block(builder);
    vec_free(&builder->ranges);
    free(builder->counts);
    free(builder->latest);
    free(builder->last_seen);
    free(builder);
}

/* Lists are short, so a loop for each would be mispredicted. One running sum passes over all their ranges. */
void index_block_sum(const struct index_block *block, const uint64_t *prefix, uint64_t *sums)
{
    enum { CHUNK = 1024 };
    const struct index_list *list = block->lists.items, *last = &vec_last(&block->lists);
    uint64_t running[CHUNK] = {0}, total = 0, before = 0;
    for (uint32_t start = 0; start < last->end; start += CHUNK) {
        const uint32_t count = last->end - start < CHUNK ? last->end - start : CHUNK;
        const struct index_range *ranges = block->ranges + start;
        for (uint32_t i = 0; i < count; i++)
            running[i] = total += prefix[ranges[i].end] - prefix[ranges[i].start];
        for (; list <= last && list->end <= start + count; list++) {
            sums[list->entry] += running[list->end - start - 1] - before;
            before = running[list->end - start - 1];
        }
    }
}

void index_block_count(const struct index_block *block, size_t first_list, const bool *nodes,
                       uint32_t *counts)
{
    const struct index_list *lists = block->lists.items;
    memset(counts, 0, (block->count + 1) * sizeof *counts);
    for (size_t i = first_list; i < block->lists.count; i++) {
        if (!nodes[lists[i].entry >> ENTRY_SHIFT])
            continue;
        for (uint32_t at = i ? lists[i - 1].end : 0; at < lists[i].end; at++) {
            counts[block->ranges[at].start]++;
            counts[block->ranges[at].end]--;
        }
    }
    for (uint32_t place = 0, count = 0; place < block->count; place++)
        counts[place] = count += counts[place];
}

static int compare_entry(const void *entry, const void *list)
{
    return ORDER(*(const uint32_t *)entry, ((const struct index_list *)list)->entry);
}

static void find_entry(const struct index *index, uint32_t entry, bool *found)
{
    for (size_t i = 0; i < index->blocks.count; i++) {
        const struct index_block *block = &index->blocks.items[i];
        const struct index_list *list =
            bsearch(&entry, block->lists.items, block->first_repeat, sizeof *list, compare_entry);
        for (uint32_t at = !list || list == block->lists.items ? 0 : list[-1].end; list && at < list->end;
             at++)
            for (uint32_t place = block->ranges[at].start; place < block->ranges[at].end; place++)
                found[index->order[block->first + place]] = true;
    }
}

void index_find_samples(const struct index *index, const bool *nodes, size_t node_count, bool *found)
{
    /* A few nodes are looked up. Many would mark the same samples again and again. */
    enum { FEW = 8 };
    size_t count = 0;
    for (size_t node = 0; node < node_count; node++)
        count += nodes[node];
    for (uint32_t node = 0; count <= FEW && node < node_count; node++) {
        if (nodes[node]) {
            find_entry(index, node << ENTRY_SHIFT, found);
            find_entry(index, node << ENTRY_SHIFT | ENTRY_INLINED, found);
        }
    }
    if (count <= FEW)
        return;
    uint32_t *counts = memory_resize(NULL, INDEX_BLOCK_SIZE + 1, sizeof *counts);
    for (size_t i = 0; i < index->blocks.count; i++) {
        const struct index_block *block = &index->blocks.items[i];
        index_block_count(block, 0, nodes, counts);
        for (uint32_t place = 0; place < block->count; place++)
            if (counts[place])
                found[index->order[block->first + place]] = true;
    }
    free(counts);
}

void index_free(struct index *index)
{
    if (!index)
        return;
    for (size_t i = 0; i < index->blocks.count; i++) {
        vec_free(&index->blocks.items[i].lists);
        free(index->blocks.items[i].ranges);
    }
    for (size_t i = 0; i < index->unfiltered.count; i++)
        subtotal_free(&index->unfiltered.items[i]);
    vec_free(&index->unfiltered);
    vec_free(&index->blocks);
    free(index->paths);
    free(index->values);
    free(index->leaves);
    free(index->order);
    free(index);
}
