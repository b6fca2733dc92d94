/* From a file's stacks and frames to locations. */
#include <inttypes.h>

#include "firefox.h"
#include "formats/common/stack_text.h"

/* From version 71, a cell that has no value holds 0, and the row's flags say which have one. */
enum { FRAME_HAS_ADDRESS = 2, FRAME_HAS_LINE = 16 };
enum {
    FUNCTION_IS_JS = 1,
    FUNCTION_HAS_RESOURCE = 4,
    FUNCTION_HAS_SOURCE = 8,
    FUNCTION_HAS_LINE = 16,
    FUNCTION_HAS_COLUMN = 32
};

/* In the place of a location. */
enum { LEFT_OUT = INT32_MAX };

struct firefox_column firefox_column(const struct json_tree *tree, struct json_value table, const char *name)
{
    const struct json_value schema = json_member(tree, table, "schema");
    if (json_is_null(schema))
        return (struct firefox_column){json_member(tree, table, name), -1};
    const int64_t place = json_whole(json_member(tree, schema, name), -1);
    return (struct firefox_column){json_member(tree, table, place < 0 ? "" : "data"), place};
}

/* Returns -1 if the cell has no value. */
static int64_t number_in(const struct firefox *file, struct json_value table, int64_t row, const char *name,
                         int flag)
{
    const int64_t flags =
        flag ? json_whole(firefox_cell(file->tree, firefox_column(file->tree, table, "flags"), row), flag)
             : 0;
    return flag && !(flags & flag)
               ? -1
               : json_whole(firefox_cell(file->tree, firefox_column(file->tree, table, name), row), -1);
}

static const char *string_at(const struct firefox *file, const struct firefox_tables *tables, int64_t index)
{
    return json_string(file->tree, json_item(file->tree, tables->strings, index));
}

static uint32_t mapping_of(const struct firefox *file, struct json_value lib, bool has_names)
{
    if (lib.type != TOKEN_OBJECT)
        return NONE;
    const struct json_tree *tree = file->tree;
    struct profile *profile = file->context->builder->profile;
    const char *path = json_member_string(tree, lib, "path"), *id = json_member_string(tree, lib, "codeId");
    const uint32_t mapping =
        builder_mapping(file->context->builder,
                        (struct mapping){.file = profile_intern(
                                             profile, *path ? path : json_member_string(tree, lib, "name")),
                                         .build_id = profile_intern(profile, id),
                                         .has_functions = true,
                                         .counts_from_base = true});
    profile->mappings.items[mapping].has_functions &= has_names;
    return mapping;
}

static uint32_t address_location(struct firefox *file, struct json_value lib, int64_t address)
{
    struct builder *builder = file->context->builder;
    if (lib.type == TOKEN_OBJECT && firefox_symbols_push(file, lib, address))
        return builder_end_location(builder,
                                    (struct location){(uint64_t)address, mapping_of(file, lib, true)});
    return builder_address(builder, mapping_of(file, lib, false), (uint64_t)address, PROVISIONAL_NONE);
}

static uint32_t script_location(struct firefox *file, struct call_site site, int64_t line)
{
    const uint32_t function =
        call_tree_function(&file->calls, site, file->is_python ? SITE_RUNNING : SITE_START);
    return call_tree_location(&file->calls, function, call_position(line));
}

static bool is_address(const char *name, uint64_t *address)
{
    return field_address(&name, address) && !*name;
}

static uint32_t processed_location(struct firefox *file, const struct firefox_tables *tables, int64_t frame)
{
    struct builder *builder = file->context->builder;
    const int64_t function = number_in(file, tables->frames, frame, "func", 0),
                  name_index = number_in(file, tables->functions, function, "name", 0);
    if (json_item(file->tree, tables->strings, name_index).type != TOKEN_TEXT)
        return NONE;
    const int64_t address = number_in(file, tables->frames, frame, "address", FRAME_HAS_ADDRESS),
                  line = number_in(file, tables->frames, frame, "line", FRAME_HAS_LINE),
                  own_lib = number_in(file, tables->frames, frame, "lib", FRAME_HAS_ADDRESS),
                  resource = number_in(file, tables->functions, function, "resource", FUNCTION_HAS_RESOURCE),
                  source = number_in(file, tables->functions, function, "source", FUNCTION_HAS_SOURCE);
    const struct json_value lib =
        json_item(file->tree, tables->libs,
                  own_lib >= 0 ? own_lib : number_in(file, tables->resources, resource, "lib", 0));
    const char *name = string_at(file, tables, name_index),
               *path = string_at(file, tables,
                                 source >= 0 ? number_in(file, tables->sources, source, "filename", 0)
                                             : number_in(file, tables->functions, function, "fileName", 0));
    uint64_t spelled = 0;
    if (is_address(name, &spelled))
        return address_location(file, lib, address >= 0 ? address : (int64_t)spelled);
    if (text_equal(name, "(root)"))
        return LEFT_OUT;
    const int64_t flags = number_in(file, tables->functions, function, "flags", 0);
    if (flags >= 0 ? flags & FUNCTION_IS_JS : number_in(file, tables->functions, function, "isJS", 0) > 0) {
        const struct call_site site = {
            profile_intern(builder->profile, name), profile_intern(builder->profile, path),
            call_position(number_in(file, tables->functions, function, "lineNumber", FUNCTION_HAS_LINE)),
            call_position(number_in(file, tables->functions, function, "columnNumber", FUNCTION_HAS_COLUMN))};
        return script_location(file, site, line);
    }
    builder_push_frame(builder, (struct frame){.function = firefox_native_function(builder, name, path),
                                               .line = call_position(line)});
    return builder_end_location(builder, (struct location){.mapping = mapping_of(file, lib, true)});
}

/* An address in no library is of compiled JavaScript, which has a frame of its own beside it. */
static uint32_t raw_address_location(struct firefox *file, const struct firefox_tables *tables,
                                     uint64_t address, bool is_leaf)
{
    const struct json_tree *tree = file->tree;
    int64_t low = 0;
    for (int64_t high = (int64_t)json_count(tables->libs); low < high;) {
        const int64_t middle = low + (high - low) / 2;
        if ((uint64_t)json_whole(json_member(tree, json_item(tree, tables->libs, middle), "end"), 0) <=
            address)
            low = middle + 1;
        else
            high = middle;
    }
    const struct json_value lib = json_item(tree, tables->libs, low);
    const uint64_t start = (uint64_t)json_whole(json_member(tree, lib, "start"), -1),
                   offset = (uint64_t)json_whole(json_member(tree, lib, "offset"), 0);
    if (!tables->walks_stacks || address <= start)
        return LEFT_OUT;
    return address_location(file, lib, (int64_t)(address - start + offset - !is_leaf));
}

/* "name (url:line:column)[source]", "name (in library) + 12", or a label. */
static uint32_t raw_location(struct firefox *file, const struct firefox_tables *tables, int64_t frame,
                             bool is_leaf)
{
    struct builder *builder = file->context->builder;
    const char *spelling = string_at(file, tables, number_in(file, tables->frames, frame, "location", 0));
    uint64_t address = 0;
    if (!*spelling || text_equal(spelling, "(root)"))
        return frame >= 0 && (uint64_t)frame < json_count(json_member(file->tree, tables->frames, "data"))
                   ? LEFT_OUT
                   : NONE;
    if (is_address(spelling, &address))
        return raw_address_location(file, tables, address, is_leaf);
    struct slice text = slice_of(spelling);
    const char *in = slice_find(text, " (in "),
               *index = slice_ends(text, "]") ? strrchr(spelling, '[') : NULL;
    if (in) {
        const struct text_call call = {
            .name = stack_text_keep(builder, (struct slice){spelling, in}),
            .binary = stack_text_keep(builder, (struct slice){in + strlen(" (in "), strchrnul(in, ')')}),
            .is_symbol = true};
        return stack_text_location(builder, &call, 1);
    }
    text.end = index && index > spelling && index[-1] == ')' ? index : text.end;
    const char *group = slice_ends(text, ")") ? slice_last_group(text) : NULL;
    struct slice url = group ? (struct slice){group + 1, text.end - 1} : text;
    struct call_site site = {0};
    if (!slice_take_line_number(&url, &site.line) || (!group && !slice_find(url, "/"))) {
        site = (struct call_site){.name = profile_intern(builder->profile, spelling)};
    } else {
        site.column = site.line;
        if (!slice_take_line_number(&url, &site.line))
            site.column = 0;
        site.name = group ? stack_text_keep(builder, slice_trim_end(spelling, group)) : 0;
        site.url = stack_text_keep(builder, url);
    }
    return script_location(file, site, site.url ? number_in(file, tables->frames, frame, "line", 0) : 0);
}

static uint32_t location_of(struct firefox *file, const struct firefox_tables *tables, int64_t frame,
                            bool is_leaf)
{
    if (frame < 0 || frame > INT32_MAX || tables->frames.type != TOKEN_OBJECT)
        return NONE;
    const uint64_t key =
        idmap_pair(tables->frames.items.first, (uint32_t)frame << 1 | (is_leaf && file->is_raw));
    uint32_t location = idmap_get(&file->locations, key);
    if (location == NONE) {
        location = file->is_raw ? raw_location(file, tables, frame, is_leaf)
                                : processed_location(file, tables, frame);
        if (location != NONE)
            idmap_set(&file->locations, key, location);
    }
    return location;
}

bool firefox_push_stack(struct firefox *file, const struct firefox_tables *tables, int64_t stack)
{
    const struct json_tree *tree = file->tree;
    for (int64_t row = stack, prefix = 0; row >= 0; row = prefix) {
        const uint32_t location = location_of(
            file, tables, json_whole(firefox_cell(tree, tables->stack_frames, row), -1), row == stack);
        const int64_t offset = json_whole(firefox_cell(tree, tables->prefix_offsets, row), 0);
        prefix = offset > 0 ? row - offset : json_whole(firefox_cell(tree, tables->prefixes, row), -1);
        if (location == NONE || prefix >= row || offset < 0 || offset > row)
            return error_set(file->context->error, FIREFOX_DAMAGED "stack %" PRId64 " has %s", row,
                             location == NONE ? "no frame, function or name"
                                              : "a caller that does not come before it");
        if (location != LEFT_OUT)
            vec_push(&file->context->builder->stack, location);
    }
    return true;
}
