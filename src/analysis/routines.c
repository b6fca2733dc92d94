#include "engine.h"
#include "ptui/analysis/names.h"
#include "ptui/base/path.h"
#include "ptui/base/text.h"

struct builder {
    struct analysis *analysis;
    const struct profile *profile;
    uint32_t *files; /* by the profile's string: its tidied form, in the analysis's strings */
    struct buffer text;
};

static const char *keep(struct builder *builder, const char *text)
{
    return intern_keep(&builder->analysis->strings, text);
}

static const char *tidy_file(struct builder *builder, uint32_t file)
{
    struct intern *strings = &builder->analysis->strings;
    if (builder->files[file] == NONE) {
        path_clean(&builder->text, path_trim(profile_text(builder->profile, file),
                                             builder->analysis->summary.query.trim_path));
        builder->files[file] = intern_add_text(strings, builder->text.bytes);
    }
    return intern_text(strings, builder->files[file]);
}

static uint32_t add(struct analysis *analysis, struct routine routine)
{
    vec_push(&analysis->routines, routine);
    return (uint32_t)analysis->routines.count - 1;
}

static const char *name_binary(struct builder *builder, const char *binary)
{
    buffer_cut(&builder->text, 0);
    buffer_format(&builder->text, "[%s]", path_base(binary));
    return keep(builder, *binary ? builder->text.bytes : "<unknown>");
}

static uint32_t add_recorded(struct builder *builder, const struct function *function, uint32_t location)
{
    const char *binary = profile_binary(builder->profile, location);
    struct routine routine = {
        .name = function->name ? keep(builder, profile_text(builder->profile, function->name))
                               : name_binary(builder, binary),
        .file = tidy_file(builder, function->file),
        .recorded_file = profile_text(builder->profile, function->file),
        .binary = function->name ? NULL : keep(builder, binary),
        .start_line = function->start_line,
        .unnamed = !function->name,
    };
    name_package(&builder->text, function->name ? routine.name : "", routine.file);
    routine.package =
        builder->text.length ? keep(builder, builder->text.bytes) : name_binary(builder, binary);
    return add(builder->analysis, routine);
}

static uint32_t add_own(struct analysis *analysis, const char *name)
{
    name = intern_keep(&analysis->strings, name);
    return add(analysis, (struct routine){.name = name,
                                          .file = intern_keep(&analysis->strings, ""),
                                          .recorded_file = "",
                                          .package = name,
                                          .synthetic = true});
}

static void build_side(struct analysis *analysis, struct side *side)
{
    static const char *const own_names[OWN_FRAME_COUNT] = {[FRAME_NO_STACK] = "[no stack]"};
    static const struct function nameless = {0};
    const struct profile *profile = side->profile;
    struct builder builder = {analysis, profile, memory_indexes(intern_count(&profile->strings)), {0}};
    uint32_t *named = memory_indexes(profile->functions.count);
    struct idmap unnamed = {0}; /* by function and mapping, since the binary gives the name */

    side->frame_count = side_own_frame(side, OWN_FRAME_COUNT);
    side->routine_of = memory_resize(NULL, side->frame_count, sizeof *side->routine_of);
    side->frame_flags = memory_zeroed(side->frame_count, sizeof *side->frame_flags);
    for (uint32_t index = 0; index < profile->frames.count; index++) {
        const struct frame *frame = &profile->frames.items[index];
        const struct function *function =
            frame->function == NONE ? &nameless : &profile->functions.items[frame->function];
        if (function->name) {
            if (named[frame->function] == NONE)
                named[frame->function] = add_recorded(&builder, function, frame->location);
            side->routine_of[index] = named[frame->function];
        } else {
            const uint64_t key =
                idmap_pair(frame->function, profile->locations.items[frame->location].mapping);
            if (idmap_get(&unnamed, key) == NONE)
                idmap_set(&unnamed, key, add_recorded(&builder, function, frame->location));
            side->routine_of[index] = idmap_get(&unnamed, key);
        }
        if (index + 1 < profile->frame_starts.items[frame->location + 1])
            side->frame_flags[index] = FRAME_INLINED;
    }
    for (enum own_frame own = 0; own < OWN_FRAME_COUNT; own++)
        side->routine_of[side_own_frame(side, own)] = add_own(analysis, own_names[own]);

    idmap_free(&unnamed);
    free(named);
    free(builder.files);
    buffer_free(&builder.text);
}

bool routine_names_file(const struct routine *routine)
{
    return *routine->file && *routine->file != '<' && !text_is_one_of(routine->file, "?? unknown");
}

void routines_build(struct analysis *analysis)
{
    add_own(analysis, "[all]");
    for (size_t side = 0; side < analysis->side_count; side++)
        build_side(analysis, &analysis->sides[side]);
}
