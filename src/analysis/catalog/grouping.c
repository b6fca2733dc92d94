#include "grouping.h"

#include <inttypes.h>

#include "alignment.h"
#include "ptui/base/idmap.h"
#include "ptui/runtimes/identity.h"
#include "ptui/runtimes/names.h"
#include "recursion.h"
#include "routines.h"

/* What makes two frames the same node. Text is compared by pointer, being interned. */
struct identity {
    const char *name, *file, *home;
    uint64_t address;
    int32_t line, start_line;
    int32_t column;
    int16_t synthetic, is_deleted;
};

/* Where in its routine a frame is, as far as the granularity cares. */
struct spot {
    int32_t line, column;
    uint64_t address;
    const char *binary;
    bool is_deleted, has_moved;
};

struct builder {
    struct grouping *grouping;
    struct idmap by_name; /* nodes whose identity is a name alone, as most are */
    struct intern identities;
    index_vec by_identity; /* the other nodes */
    struct idmap aliases;  /* by label */
    struct buffer label;
    struct aligner aligner; /* only by line */
    index_vec mixed;        /* nodes that stand for several functions, each at least once */
};

static struct identity identify(enum granularity granularity, const struct routine *routine, struct spot spot)
{
    struct identity identity = {.synthetic = routine->synthetic};
    if (granularity == BY_BINARY) {
        identity.name = spot.binary ? spot.binary : routine->name;
    } else if (granularity == BY_PACKAGE) {
        identity.name = routine->package;
    } else if (granularity == BY_FILE) {
        identity.file = routine->file;
        identity.name = !*routine->file && (routine->unnamed || routine->synthetic) ? routine->package : NULL;
    } else {
        identity.name = routine->name;
        identity.file = granularity_has_files(granularity) ? routine->file : NULL;
        identity.home = routine->is_delimited ? NULL : routine->home;
        identity.start_line = routine->unnamed ? routine->start_line : 0;
        identity.line = spot.line;
        identity.is_deleted = spot.is_deleted;
        identity.column = spot.column;
        identity.address = spot.address;
    }
    return identity;
}

static const char *keep_label(struct builder *builder, const char *text)
{
    const struct intern *strings = &builder->grouping->table->strings;
    const uint32_t known = intern_find_text(strings, text);
    return known == NONE ? intern_keep(&builder->grouping->labels, text) : intern_text(strings, known);
}

static const char *make_label(struct builder *builder, const struct identity *identity)
{
    const bool has_file = identity->file && *identity->file;
    if (identity->name && !has_file && !identity->line && !identity->address)
        return identity->name;
    struct buffer *label = &builder->label;
    buffer_cut(label, 0);
    if (identity->address)
        buffer_format(label, "%016" PRIx64, identity->address);
    if (identity->name)
        buffer_join(label, " ", identity->name);
    if (has_file || identity->line)
        buffer_join(label, " ", identity->file);
    if (identity->line)
        buffer_format(label, ":%" PRId32, identity->line);
    if (identity->line && identity->column)
        buffer_format(label, ":%" PRId32, identity->column);
    if (identity->is_deleted)
        buffer_add(label, " (deleted)");
    return keep_label(builder, label->length ? label->bytes : "<unknown>");
}

static const char *distinguish(struct builder *builder, const char *label, const struct routine *routine)
{
    if (!routine_is_distinguished(routine, builder->grouping->granularity))
        return label;
    buffer_cut(&builder->label, 0);
    buffer_add(&builder->label, label);
    routine_add_distinction(&builder->label, routine);
    return keep_label(builder, builder->label.bytes);
}

static bool recursion_counts(const struct routine_table *table, const struct routine *routine)
{
    return (*table->own_code ? routine->owner == OWNER_USER : routine->owner != OWNER_RUNTIME) &&
           !name_repeats_without_recursion(routine->name);
}

/* Returns the node of that identity, which is `next` if it is new. */
static uint32_t find_node(struct builder *builder, const struct identity *identity, uint32_t next)
{
    if (memcmp(identity, &(struct identity){identity->name}, sizeof *identity) == 0)
        return idmap_add(&builder->by_name, (uintptr_t)identity->name, next);
    const uint32_t known = intern_add(&builder->identities, identity, sizeof *identity);
    if (known >= builder->by_identity.count)
        vec_push(&builder->by_identity, next);
    return builder->by_identity.items[known];
}

static uint32_t node_for(struct builder *builder, uint32_t routine_index, struct spot spot)
{
    struct grouping *grouping = builder->grouping;
    const struct routine *routine = &grouping->table->routines.items[routine_index];
    const struct identity identity = identify(grouping->granularity, routine, spot);
    const uint32_t index = find_node(builder, &identity, (uint32_t)grouping->nodes.count);
    if (index < grouping->nodes.count) {
        const struct node *known = &grouping->nodes.items[index];
        if (known->can_recurse && known->routine != routine_index &&
            routines_may_differ(&grouping->table->routines.items[known->routine], routine))
            vec_push(&builder->mixed, index);
        return index;
    }
    const char *label = make_label(builder, &identity);
    struct node node = {
        .label = distinguish(builder, label, routine),
        .pprof_label = label,
        .address = identity.address,
        .line = spot.is_deleted ? -identity.line : identity.line,
        .is_deleted = spot.is_deleted,
        .lines_moved = spot.has_moved,
        .column = identity.column,
        .routine = routine_index,
        .alias = routine->unnamed ? idmap_add(&builder->aliases, (uintptr_t)label, index) : index,
        .synthetic = routine->synthetic,
        .unnamed = (routine->unnamed && !routine->is_delimited) || name_is_anonymous(routine->name),
        .only_seems_to_recurse = identity_is_blurred(routine->name, routine->symbol, routine->start_line > 0),
    };
    node.can_recurse = granularity_has_names(grouping->granularity) && !node.unnamed && !node.synthetic &&
                       !node.only_seems_to_recurse;
    node.recursion_counts = node.can_recurse && recursion_counts(grouping->table, routine);
    grouping->has_aliases |= node.alias != index;
    vec_push(&grouping->nodes, node);
    return index;
}

/* Moves a line of the base to where the subject has it, and returns its routine there. */
static uint32_t align_spot(struct builder *builder, uint32_t routine, struct spot *spot)
{
    const struct aligned_line placed = aligner_place(&builder->aligner, routine, spot->line);
    spot->is_deleted = placed.deleted_line != 0;
    spot->line = spot->is_deleted ? placed.deleted_line : placed.line;
    spot->has_moved = placed.has_moved;
    return placed.routine;
}

/* Returns each frame's node. */
static uint32_t *group_frames(struct builder *builder, const struct frame_table *frames, uint32_t *by_routine)
{
    const struct grouping *grouping = builder->grouping;
    const struct profile *profile = frames->profile;
    uint32_t *node_of = memory_resize(NULL, frames->routine_of.count, sizeof *node_of);
    for (uint32_t index = 0; index < frames->routine_of.count; index++) {
        const uint32_t routine = frames->routine_of.items[index];
        if (granularity_has_lines(grouping->granularity) && index < profile->frames.count) {
            const struct frame *frame = &profile->frames.items[index];
            struct spot spot = {
                frame->line, grouping->show_columns ? frame->column : 0,
                grouping->granularity == BY_ADDRESS ? profile->locations.items[frame->location].address : 0};
            const uint32_t shown = builder->aligner.table ? align_spot(builder, routine, &spot) : routine;
            node_of[index] = node_for(builder, shown, spot);
            continue;
        }
        const char *usual = grouping->table->routines.items[routine].binary;
        const char *binary =
            grouping->granularity == BY_BINARY ? table_binary_of(grouping->table, frames, index) : usual;
        if (binary != usual) {
            node_of[index] = node_for(builder, routine, (struct spot){.binary = binary});
            continue;
        }
        if (by_routine[routine] == NONE)
            by_routine[routine] = node_for(builder, routine, (struct spot){.binary = usual});
        node_of[index] = by_routine[routine];
    }
    return node_of;
}

/* A mixed node repeats in a stack when one of its functions calls another, which is no recursion. */
static void doubt_recursion(const struct builder *builder)
{
    struct grouping *grouping = builder->grouping;
    bool *doubted = memory_zeroed(grouping->nodes.count, sizeof *doubted);
    for (size_t i = 0; i < builder->mixed.count; i++)
        doubted[builder->mixed.items[i]] = true;
    for (size_t side = 0; side < grouping->table->profile_count; side++)
        recursion_confirm(grouping->table, side, grouping->node_of[side], doubted);
    for (size_t i = 0; i < grouping->nodes.count; i++) {
        struct node *node = &grouping->nodes.items[i];
        if (doubted[i]) {
            node->only_seems_to_recurse = true;
            node->can_recurse = node->recursion_counts = false;
        }
    }
    free(doubted);
}

struct grouping *grouping_build(struct routine_table *table, const struct query *query)
{
    struct grouping *grouping = memory_zeroed(1, sizeof *grouping);
    grouping->holders = 1;
    grouping->table = table;
    grouping->granularity = query->granularity;
    grouping->show_columns = query->show_columns;
    struct builder builder = {.grouping = grouping};
    if (grouping->granularity == BY_LINE && table->profile_count == SIDES)
        builder.aligner = aligner_begin(table);
    uint32_t *by_routine = memory_indexes(table->routines.count);
    if (granularity_has_files(grouping->granularity))
        intern_reserve(&builder.identities, table->routines.count);
    else
        idmap_reserve(&builder.by_name, table->routines.count);
    vec_reserve(&grouping->nodes, table->routines.count);
    node_for(&builder, 0, (struct spot){0}); /* ALL_NODE */
    for (size_t i = 0; i < table->profile_count; i++)
        grouping->node_of[i] = group_frames(&builder, &table->frames[i], by_routine);
    if (builder.mixed.count)
        doubt_recursion(&builder);
    aligner_end(&builder.aligner);
    vec_free(&builder.mixed);
    free(by_routine);
    buffer_free(&builder.label);
    idmap_free(&builder.aliases);
    idmap_free(&builder.by_name);
    vec_free(&builder.by_identity);
    intern_free(&builder.identities);
    return grouping;
}

bool grouping_serves(const struct grouping *grouping, const struct query *query)
{
    return grouping->granularity == query->granularity && grouping->show_columns == query->show_columns &&
           routine_table_serves(grouping->table, query);
}

void grouping_index_free(struct grouping_index *index)
{
    if (!index)
        return;
    for (size_t side = 0; side < SIDES; side++)
        index_free(index->of_profile[side]);
    free(index->nodes_by_label);
    free(index);
}

void grouping_release(struct grouping *grouping)
{
    if (!grouping || --grouping->holders > 0)
        return;
    grouping_index_free(grouping->index);
    for (size_t side = 0; side < SIDES; side++)
        free(grouping->node_of[side]);
    vec_free(&grouping->nodes);
    intern_free(&grouping->labels);
    routine_table_release(grouping->table);
    free(grouping);
}
