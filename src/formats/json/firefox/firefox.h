/* The Firefox Profiler's JSON: raw, with a row for each thing, and processed, with a column for each
 * property. */
#ifndef PTUI_SRC_FORMATS_JSON_FIREFOX_FIREFOX_H
#define PTUI_SRC_FORMATS_JSON_FIREFOX_FIREFOX_H

#include "formats/json/common/call_tree.h"
#include "ptui/formats/common/context.h"
#include "ptui/formats/json/common/tree.h"

#define FIREFOX_KEYS "meta libs threads processes shared"
#define FIREFOX_UNUSED_KEYS \
    "markers counters profilerOverhead pages markerSchema profilingLog nativeAllocations jsAllocations"
#define FIREFOX_DAMAGED "is a damaged Firefox Profiler file: "

/* One property of a table of either form. */
struct firefox_column {
    struct json_value list;
    int64_t place; /* within each row of the list; -1 if the list is the column itself */
};

/* What the frames of a thread, or of all, are looked up in. */
struct firefox_tables {
    struct json_value strings, libs, frames, functions, resources, sources;
    struct firefox_column stack_frames, prefixes, prefix_offsets;
    bool walks_stacks; /* so an address is called by the frame above it */
};

/* The names that samply saved beside a profile. */
struct firefox_symbols {
    struct json_tree tree;
    struct json_value strings, libraries;
    struct idmap
        by_lib; /* by where the profile's library stands in its tree: the place among those, or their count */
};

struct firefox {
    const struct read_context *context;
    const struct json_tree *tree;
    bool is_raw, is_python;
    struct firefox_symbols symbols;
    struct call_tree calls;
    struct idmap locations; /* by where a table of frames stands in the tree, and the row */
};

/* Whether the tree is of such a file. */
bool firefox_is_evident(const struct json_tree *tree, struct json_value root);

bool firefox_build(const struct json_tree *tree, struct json_value root, const struct read_context *context);

struct firefox_column firefox_column(const struct json_tree *tree, struct json_value table, const char *name);

static inline struct json_value firefox_cell(const struct json_tree *tree, struct firefox_column column,
                                             int64_t row)
{
    const struct json_value item = json_item(tree, column.list, row);
    return column.place < 0 ? item : json_item(tree, item, column.place);
}

/* Puts the locations of a stack in the builder's. False, with the error set, if the tables lack a part of it.
 */
bool firefox_push_stack(struct firefox *file, const struct firefox_tables *tables, int64_t stack);

/* Reads the .syms.json of the profile, if there is one. */
void firefox_symbols_open(struct firefox_symbols *symbols, const struct read_context *context);

/* Pushes the frames of an address in a library. False if it has no names. */
bool firefox_symbols_push(struct firefox *file, struct json_value lib, int64_t address);

void firefox_symbols_free(struct firefox_symbols *symbols);

static inline uint32_t firefox_native_function(struct builder *builder, const char *name, const char *path)
{
    const uint32_t text = profile_intern(builder->profile, name);
    return builder_function(builder, (struct function){text, text, profile_intern(builder->profile, path)});
}

#endif
