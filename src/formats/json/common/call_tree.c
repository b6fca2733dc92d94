#include "call_tree.h"

#include "ptui/base/path.h"
#include "ptui/base/text.h"
#include "ptui/profile/jit_name.h"

static uint32_t name_by_place(struct call_tree *tree, const char *file, struct call_site site)
{
    jit_name_anonymous(&tree->name, file, site.line, site.column);
    return profile_intern(tree->builder->profile, buffer_text(&tree->name));
}

/* Rows go by name, and many packages have an index.js. */
static void part_namesakes(struct call_tree *tree, uint32_t function, struct call_site site)
{
    struct function *functions = tree->builder->profile->functions.items;
    const uint32_t both[] = {idmap_add(&tree->anonymous, functions[function].name, function), function};
    for (size_t i = 0; both[0] != function && i < COUNT_OF(both); i++)
        functions[both[i]].name =
            name_by_place(tree, profile_text(tree->builder->profile, functions[both[i]].file), site);
}

bool call_is_anonymous(const char *name)
{
    return !*name || text_equal(name, "(anonymous)") || text_equal(name, "(anonymous function)");
}

uint32_t call_tree_function(struct call_tree *tree, struct call_site site, enum site_line line)
{
    struct profile *profile = tree->builder->profile;
    jit_name_script_path(&tree->path, profile_text(profile, site.url));
    const uint32_t file = profile_intern(profile, buffer_text(&tree->path));
    const bool is_anonymous = call_is_anonymous(profile_text(profile, site.name));
    const uint32_t name =
        is_anonymous ? name_by_place(tree, path_base(buffer_text(&tree->path)), site) : site.name;
    const size_t known = profile->functions.count;
    const struct function function = {
        .name = name, .file = file, .start_line = line == SITE_START && file ? site.line : 0};
    const uint32_t index = builder_function(tree->builder, function);
    if (index == known && is_anonymous)
        part_namesakes(tree, index, site);
    int32_t *start = &profile->functions.items[index].start_line;
    if (line != SITE_RUNNING && site.line && (!*start || site.line < *start))
        *start = site.line;
    return index;
}

uint32_t call_tree_location(struct call_tree *tree, uint32_t function, int32_t line)
{
    builder_push_frame(tree->builder, (struct frame){.function = function, .line = line});
    return builder_end_location(tree->builder, (struct location){.mapping = NONE});
}

uint32_t call_tree_add_sample(struct call_tree *tree, uint32_t call, struct builder_sample sample,
                              uint64_t most_frames, struct error *error)
{
    for (; call != NONE; call = tree->calls.items[call].parent)
        if (tree->calls.items[call].location != NONE)
            vec_push(&tree->builder->stack, tree->calls.items[call].location);
    sample.stack = builder_take_stack(tree->builder);
    const uint32_t added =
        (tree->sums_samples ? builder_sum_sample : builder_add_sample)(tree->builder, &sample);
    if (added != NONE && tree->builder->profile->stacks.count <= most_frames)
        return added;
    error_format(error, false,
                 added == NONE
                     ? "has weights that add up to more than 64 bits can hold"
                     : "has calls nested so deeply that its stacks would fill the memory: record it "
                       "again with a limit on their depth");
    return NONE;
}

void call_tree_free(struct call_tree *tree)
{
    vec_free(&tree->calls);
    idmap_free(&tree->anonymous);
    buffer_free(&tree->name);
    buffer_free(&tree->path);
}
