/* From frames to the rows of the query's granularity. */
#include <inttypes.h>

#include "engine.h"
#include "ptui/runtimes/names.h"

/* What makes two frames the same node. Text is compared by pointer, being interned. */
struct identity {
    const char *name, *file, *binary;
    uint64_t address;
    int32_t line, start_line;
    int32_t column, synthetic;
};

/* Where in its routine a frame is, as far as the granularity cares. */
struct spot {
    int32_t line, column;
    uint64_t address;
};

struct builder {
    struct result *result;
    struct intern identities;
    struct idmap aliases; /* by label */
    struct buffer label;
};

static struct identity identify(enum granularity granularity, const struct routine *routine, struct spot spot)
{
    struct identity identity = {.synthetic = routine->synthetic};
    if (granularity == BY_PACKAGE) {
        identity.name = routine->package;
    } else if (granularity == BY_FILE) {
        identity.file = routine->file;
        identity.name = !*routine->file && (routine->unnamed || routine->synthetic) ? routine->name : NULL;
    } else {
        identity.name = routine->name;
        identity.file = granularity_has_files(granularity) ? routine->file : NULL;
        identity.binary = routine->binary;
        identity.start_line = routine->unnamed ? routine->start_line : 0;
        identity.line = spot.line;
        identity.column = spot.column;
        identity.address = spot.address;
    }
    return identity;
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
    return intern_keep(&builder->result->strings, label->length ? label->bytes : "<unknown>");
}

static uint32_t node_for(struct builder *builder, uint32_t routine_index, struct spot spot)
{
    struct result *result = builder->result;
    const enum granularity granularity = result->summary.query.granularity;
    const struct routine *routine = &result->routines.items[routine_index];
    const struct identity identity = identify(granularity, routine, spot);
    const uint32_t node = intern_add(&builder->identities, &identity, sizeof identity);
    if (node == result->nodes.count) {
        const char *label = make_label(builder, &identity);
        vec_push(&result->nodes,
                 (struct node){
                     .label = label,
                     .address = identity.address,
                     .line = identity.line,
                     .column = identity.column,
                     .routine = routine_index,
                     .alias = routine->unnamed ? idmap_add(&builder->aliases, (uintptr_t)label, node) : node,
                     .synthetic = routine->synthetic,
                     .unnamed = routine->unnamed || name_is_anonymous(routine->name),
                 });
        result->has_aliases |= vec_last(&result->nodes).alias != node;
    }
    return node;
}

static void build_side(struct builder *builder, struct side *side, uint32_t *by_routine)
{
    const enum granularity granularity = builder->result->summary.query.granularity;
    const struct profile *profile = side->profile;
    side->node_of = memory_resize(NULL, side->frame_count, sizeof *side->node_of);
    for (uint32_t index = 0; index < side->frame_count; index++) {
        const uint32_t routine = side->routine_of.items[index];
        if (granularity_has_lines(granularity) && !side_is_own_frame(side, index)) {
            const struct frame *frame = &profile->frames.items[index];
            const struct spot spot = {frame->line,
                                      builder->result->summary.query.show_columns ? frame->column : 0,
                                      granularity == BY_ADDRESS ? side_address(side, index) : 0};
            side->node_of[index] = node_for(builder, routine, spot);
            continue;
        }
        if (by_routine[routine] == NONE)
            by_routine[routine] = node_for(builder, routine, (struct spot){0});
        side->node_of[index] = by_routine[routine];
    }
}

void nodes_build(struct result *result)
{
    struct builder builder = {.result = result};
    uint32_t *by_routine = memory_indexes(result->routines.count);
    intern_reserve(&builder.identities, result->routines.count);
    vec_reserve(&result->nodes, result->routines.count);
    result->all_node = node_for(&builder, 0, (struct spot){0});
    for (size_t side = 0; side < result->side_count; side++)
        build_side(&builder, &result->sides[side], by_routine);
    free(by_routine);
    buffer_free(&builder.label);
    idmap_free(&builder.aliases);
    intern_free(&builder.identities);
}
