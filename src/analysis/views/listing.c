#include "ptui/analysis/views/listing.h"

#include "analysis/catalog/alignment.h"
#include "analysis/engine/scan.h"
#include "ptui/base/hash.h"

/* A block, line or call while it is being counted. */
struct entry {
    uint32_t parent;  /* a line's block; a call's line */
    uint32_t routine; /* a block's function; a call's callee */
    int32_t number, deleted_number;
    bool is_neighbour, has_moved;
    uint32_t final_index; /* NONE if it is left out */
    struct counter counter;
};

struct table {
    struct idmap indexes;
    VEC(struct entry) entries;
};

/* What one thread counts in its share of the samples. */
struct part {
    struct counter whole, *blocks, *lines;
    struct table calls;
    struct last_call {
        uint32_t callee, call;
    } * last_calls; /* by line, which mostly has one callee; routine 0, [all], is nobody's */
};

struct builder {
    const struct result *result;
    const struct listing_scope *scope;
    struct aligner aligner;
    uint32_t *line_of[SIDES]; /* by frame, or NONE */
    uint32_t *block_of_line;  /* apart from the entries, to stay in the cache */
    struct table blocks, lines, calls;
    struct intern block_keys;
    size_t first_neighbour; /* among the blocks */
    struct tally whole;
    struct run_pool *pool;
    struct part parts[TASK_MAX_PARTS];
};

/* Returns the index of the entry with that key, which becomes `entry` if the key is new. */
static uint32_t table_add(struct table *table, uint64_t key, struct entry entry)
{
    const uint32_t index = idmap_add(&table->indexes, key, (uint32_t)table->entries.count);
    if (index >= table->entries.count)
        vec_push(&table->entries, entry);
    return index;
}

static void table_free(struct table *table)
{
    idmap_free(&table->indexes);
    vec_free(&table->entries);
}

bool listing_scope_holds(const struct listing_scope *scope, const struct routine *routine)
{
    if (scope->own_code)
        return routine->owner == OWNER_USER && !routine->unnamed && !routine->from_label &&
               (!scope->shortlist || idmap_get(scope->shortlist, (uintptr_t)routine->name) != NONE);
    if (scope->names)
        return (!routine->unnamed || scope->unnamed) && !routine->synthetic &&
               regex_matches(scope->names, routine->name);
    return place_holds(&scope->place, routine, scope->one_file);
}

/* Unless `by_name`, the block is of the routine's whole file. */
static uint32_t add_block(struct builder *builder, bool by_name, uint32_t routine, bool is_neighbour)
{
    const struct routine *own = &builder->result->routines[routine];
    const uint64_t key[] = {by_name ? function_key(own) : 0, (uintptr_t)own->file};
    return table_add(&builder->blocks, intern_add(&builder->block_keys, key, sizeof key),
                     (struct entry){.routine = routine, .is_neighbour = is_neighbour});
}

static bool is_by_name(const struct listing_scope *scope)
{
    return scope->own_code || scope->names || scope->place.name;
}

/* Returns each routine's block, or NONE. */
static uint32_t *assign_blocks(struct builder *builder)
{
    const struct result *result = builder->result;
    const bool by_name = is_by_name(builder->scope);
    uint32_t *block_of = memory_indexes(result->routine_count);
    struct idmap files = {0};
    for (uint32_t index = 0; index < result->routine_count; index++) {
        const struct routine *routine = &result->routines[index];
        if (!listing_scope_holds(builder->scope, routine))
            continue;
        block_of[index] = add_block(builder, by_name, index, false);
        if (*routine->file)
            idmap_set(&files, (uintptr_t)routine->file, index);
    }
    builder->first_neighbour = builder->blocks.entries.count;
    for (uint32_t index = 0; builder->scope->neighbours && index < result->routine_count; index++) {
        const struct routine *routine = &result->routines[index];
        if (block_of[index] == NONE && idmap_get(&files, (uintptr_t)routine->file) != NONE)
            block_of[index] = add_block(builder, true, index, true);
    }
    idmap_free(&files);
    return block_of;
}

static uint32_t add_line(struct builder *builder, uint32_t block, struct aligned_line line)
{
    builder->blocks.entries.items[block].has_moved |= line.has_moved;
    const uint64_t key = line.deleted_line ? idmap_pair(~block, (uint32_t)line.deleted_line)
                                           : idmap_pair(block, (uint32_t)line.line);
    return table_add(&builder->lines, key,
                     (struct entry){.parent = block,
                                    .number = line.line,
                                    .deleted_number = line.deleted_line,
                                    .has_moved = line.has_moved});
}

static void assign_lines(struct builder *builder)
{
    uint32_t *block_of = assign_blocks(builder);
    for (size_t index = 0; index < builder->result->side_count; index++) {
        const struct side *side = &builder->result->sides[index];
        builder->line_of[index] = memory_indexes(side->frame_count);
        for (uint32_t frame = 0; frame < side->frame_count; frame++) {
            const uint32_t routine = side->routine_of[frame];
            const uint32_t block = block_of[aligner_counterpart(&builder->aligner, routine)];
            if (block != NONE)
                builder->line_of[index][frame] = add_line(
                    builder, block, aligner_place(&builder->aligner, routine, side_line(side, frame)));
        }
    }
    builder->block_of_line =
        memory_resize(NULL, builder->lines.entries.count, sizeof *builder->block_of_line);
    for (size_t line = 0; line < builder->lines.entries.count; line++)
        builder->block_of_line[line] = builder->lines.entries.items[line].parent;
    free(block_of);
}

static bool wants_frame(const void *context, size_t side, uint32_t frame)
{
    const struct builder *builder = context;
    return builder->line_of[side][frame] != NONE;
}

/* Under --mine a line's flat is listed by cause, beside its calls. */
static uint32_t cause_routine(const struct scan *scan)
{
    const struct result *result = scan->result;
    if (!result->summary.query.mine)
        return NONE;
    return result->table->categories.items[sample_category(result, scan->side, scan_index(scan))].routine;
}

/* The routines of one function are one callee. */
static uint32_t call_of(struct table *calls, const struct result *result, uint32_t line, uint32_t callee)
{
    const uint64_t key = hash_number(function_key(&result->routines[callee])) + line;
    return table_add(calls, key, (struct entry){.parent = line, .routine = callee});
}

static void add_stack(const struct builder *builder, struct part *part, const struct scan *scan)
{
    const uint32_t *line_of = builder->line_of[scan->side_index];
    /* A loop of its own, so that its cache misses overlap. */
    for (size_t i = 0; i < scan->depth; i++) {
        const uint32_t line = line_of[scan->frames[i]];
        if (line == NONE)
            continue;
        __builtin_prefetch(&part->lines[line].last_sample);
        __builtin_prefetch(&part->lines[line].tally.cum);
        __builtin_prefetch(&part->blocks[builder->block_of_line[line]].last_sample);
        __builtin_prefetch(&part->calls.entries.items[part->last_calls[line].call].counter.last_sample);
    }
    for (size_t i = 0; i < scan->depth; i++) {
        const uint32_t line = line_of[scan->frames[i]];
        if (line == NONE)
            continue;
        const uint32_t block = builder->block_of_line[line];
        counter_add(&part->lines[line], scan, i == 0);
        counter_add(&part->blocks[block], scan, i == 0);
        if (block < builder->first_neighbour)
            counter_add(&part->whole, scan, i == 0);
        if (i > 0 && builder->scope->only_causes)
            continue;
        const uint32_t callee = i > 0 ? scan->side->routine_of[scan->frames[i - 1]] : cause_routine(scan);
        if (callee == NONE)
            continue;
        struct last_call *last = &part->last_calls[line];
        if (last->callee != callee)
            *last = (struct last_call){callee, call_of(&part->calls, builder->result, line, callee)};
        counter_add(&part->calls.entries.items[last->call].counter, scan, i == 0);
    }
}

static void count_part(void *context, size_t index, struct scan *scan)
{
    struct builder *builder = context;
    struct part part = {.blocks = memory_zeroed(builder->blocks.entries.count, sizeof *part.blocks),
                        .lines = memory_zeroed(builder->lines.entries.count, sizeof *part.lines),
                        .last_calls = memory_zeroed(builder->lines.entries.count, sizeof *part.last_calls)};
    vec_reserve(&part.calls.entries, 1);
    while (scan_next(scan))
        add_stack(builder, &part, scan);
    builder->parts[index] = part;
}

/* Frees `part`. */
static void gather(struct builder *builder, struct part *part)
{
    tally_add(&builder->whole, &part->whole.tally);
    for (size_t i = 0; i < builder->blocks.entries.count; i++)
        tally_add(&builder->blocks.entries.items[i].counter.tally, &part->blocks[i].tally);
    for (size_t i = 0; i < builder->lines.entries.count; i++)
        tally_add(&builder->lines.entries.items[i].counter.tally, &part->lines[i].tally);
    for (size_t i = 0; i < part->calls.entries.count; i++) {
        const struct entry *call = &part->calls.entries.items[i];
        const uint32_t index = call_of(&builder->calls, builder->result, call->parent, call->routine);
        tally_add(&builder->calls.entries.items[index].counter.tally, &call->counter.tally);
    }
    table_free(&part->calls);
    free(part->last_calls);
    free(part->lines);
    free(part->blocks);
}

static void count_samples(struct builder *builder, const struct task *task)
{
    struct scan whole;
    scan_begin(&whole, builder->result, task);
    whole.marks_truncated = whole.abridges = true;
    whole.pool = builder->pool = run_pool_create(builder->result);
    scan_narrow(&whole, wants_frame, builder);
    /* More lines than these outgrow the cache, unless each stack finds its outer ones there from the last. */
    enum { MANY_LINES = 100000 };
    if (builder->lines.entries.count > MANY_LINES)
        scan_sort(&whole, false);
    const size_t count = scan_in_parts(&whole, count_part, builder);
    scan_end(&whole);
    for (size_t i = 0; i < count; i++)
        gather(builder, &builder->parts[i]);
}

struct ranked {
    struct entry *entry;
    uint32_t parent;
    const struct routine *routine;
    struct figures figures;
};

typedef VEC(struct ranked) ranking;

static int compare_ranked(const void *first, const void *second, void *context)
{
    (void)context;
    const struct ranked *a = first, *b = second;
    int order = ORDER(a->parent, b->parent);
    order = order ? order : ORDER(a->entry->is_neighbour, b->entry->is_neighbour);
    order = order ? order : ORDER(a->entry->deleted_number, b->entry->deleted_number);
    order = order ? order : ORDER(a->entry->number, b->entry->number);
    order = order ? order : figures_order_by_cum(&a->figures, &b->figures);
    order = order ? order : strcmp(a->routine->name, b->routine->name);
    order = order ? order : strcmp(a->routine->file, b->routine->file);
    return order ? order : ORDER(a->routine, b->routine);
}

/* Returns the table's entries that have a value, in their final order, and numbers them so. */
static ranking rank(const struct builder *builder, const struct table *table, const struct table *parents)
{
    ranking ranks = {0};
    for (size_t i = 0; i < table->entries.count; i++) {
        struct entry *entry = &table->entries.items[i];
        const struct ranked ranked = {entry, parents ? parents->entries.items[entry->parent].final_index : 0,
                                      &builder->result->routines[entry->routine],
                                      figures_of(builder->result, &entry->counter.tally)};
        entry->final_index = NONE;
        if (ranked.parent != NONE && !figures_empty(&ranked.figures))
            vec_push(&ranks, ranked);
    }
    vec_sort(&ranks, compare_ranked, NULL);
    for (uint32_t i = 0; i < ranks.count; i++)
        ranks.items[i].entry->final_index = i;
    return ranks;
}

/* A function's cum is as in the top view, also where its estimated stacks need a correction. */
static void correct_blocks(struct builder *builder)
{
    const struct result *result = builder->result;
    for (size_t side = 0; side < result->side_count && is_by_name(builder->scope); side++)
        for (uint32_t node = 0; result->sides[side].corrected && node < result->node_count; node++) {
            const int64_t change = result->sides[side].corrected[node];
            const struct routine *own =
                change ? result_routine(result, result_node(result, node)->routine) : NULL;
            for (size_t i = 0; own && i < builder->first_neighbour; i++) {
                struct entry *block = &builder->blocks.entries.items[i];
                if (&result->routines[block->routine] != own)
                    continue;
                block->counter.tally.cum[side].value += change;
                builder->whole.cum[side].value += builder->first_neighbour == 1 ? change : 0;
            }
        }
}

static struct listing assemble(struct builder *builder)
{
    correct_blocks(builder);
    struct listing listing = {.figures = figures_of(builder->result, &builder->whole),
                              .is_by_file = !is_by_name(builder->scope),
                              .result = builder->result,
                              .file_lines = memory_zeroed(1, sizeof *listing.file_lines)};
    ranking blocks = rank(builder, &builder->blocks, NULL),
            lines = rank(builder, &builder->lines, &builder->blocks);
    ranking calls = rank(builder, &builder->calls, &builder->lines);
    size_t next = 0;
    for (size_t i = 0; i < blocks.count; i++) {
        struct listed_block block = {.routine = blocks.items[i].routine,
                                     .is_neighbour = blocks.items[i].entry->is_neighbour,
                                     .figures = blocks.items[i].figures,
                                     .first_line = next};
        block.lining = aligner_lining(&builder->aligner, blocks.items[i].entry->routine);
        block.lining.has_moved = blocks.items[i].entry->has_moved;
        for (; next < lines.count && lines.items[next].parent == i; next++) {
            ++*(lines.items[next].entry->deleted_number ? &block.deleted_count : &block.line_count);
            if (__builtin_add_overflow(block.lines_cum, lines.items[next].figures.cum, &block.lines_cum))
                block.lines_cum = INT64_MAX;
        }
        vec_push(&listing.blocks, block);
    }
    next = 0;
    for (uint32_t i = 0; i < lines.count; i++) {
        struct listed_line line = {lines.items[i].parent,
                                   lines.items[i].entry->number,
                                   lines.items[i].figures,
                                   next,
                                   0,
                                   lines.items[i].entry->deleted_number};
        figures_set_moved(&line.figures, lines.items[i].entry->has_moved);
        for (; next < calls.count && calls.items[next].parent == i; next++, line.call_count++) {
            figures_set_moved(&calls.items[next].figures, lines.items[i].entry->has_moved);
            vec_push(&listing.calls,
                     (struct listed_call){i, calls.items[next].routine, calls.items[next].figures});
        }
        vec_push(&listing.lines, line);
    }
    vec_free(&calls);
    vec_free(&lines);
    vec_free(&blocks);
    return listing;
}

struct listing listing_build(const struct result *result, const struct listing_scope *scope,
                             const struct task *task)
{
    struct builder builder = {result, scope, aligner_begin(result->grouping->table)};
    assign_lines(&builder);
    count_samples(&builder, task);
    const struct listing listing = assemble(&builder);
    run_pool_free(builder.pool);
    aligner_end(&builder.aligner);
    free(builder.block_of_line);
    table_free(&builder.calls);
    table_free(&builder.lines);
    table_free(&builder.blocks);
    intern_free(&builder.block_keys);
    for (size_t side = 0; side < SIDES; side++)
        free(builder.line_of[side]);
    return listing;
}

const struct file_lines *listing_file_lines(const struct listing *listing)
{
    /* A saved comparison has the frames of two builds in one profile. */
    if (!listing->result->summary.comparing || listing->result->summary.base)
        file_lines_build(listing->file_lines, listing->result->table, false);
    return listing->file_lines;
}

void listing_free(struct listing *listing)
{
    if (listing->file_lines)
        file_lines_free(listing->file_lines);
    free(listing->file_lines);
    listing->file_lines = NULL;
    vec_free(&listing->blocks);
    vec_free(&listing->lines);
    vec_free(&listing->calls);
}
