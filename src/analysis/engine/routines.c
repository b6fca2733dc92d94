/* From frames to routines: those that the profile records, those made of labels, and ptui's own. */
#include "analysis/query/label_test.h"
#include "engine.h"
#include "ptui/base/path.h"
#include "ptui/base/text.h"
#include "ptui/profile/truncation.h"
#include "ptui/runtimes/names.h"

struct builder {
    struct result *result;
    const struct profile *profile;
    uint32_t *files;      /* by the profile's string: its tidied form, in the result's strings */
    uint32_t *named;      /* routines, by function */
    struct idmap unnamed; /* by function and mapping, since the binary gives the name */
    struct intern tags;   /* in step with the frames made of labels */
    struct buffer text;
};

static const char *keep(struct builder *builder, const char *text)
{
    return intern_keep(&builder->result->strings, text);
}

static const char *tidy_file(struct builder *builder, uint32_t file)
{
    struct intern *strings = &builder->result->strings;
    if (builder->files[file] == NONE) {
        path_clean(&builder->text,
                   path_trim(profile_text(builder->profile, file), builder->result->summary.query.trim_path));
        builder->files[file] = intern_add_text(strings, builder->text.bytes);
    }
    return intern_text(strings, builder->files[file]);
}

static uint32_t add(struct result *result, struct routine routine)
{
    routine.short_name = routine.short_name ? routine.short_name : routine.name;
    vec_push(&result->routines, routine);
    return (uint32_t)result->routines.count - 1;
}

static const char *name_binary(struct builder *builder, const char *binary)
{
    buffer_cut(&builder->text, 0);
    buffer_format(&builder->text, "[%s]", path_base(binary));
    return keep(builder, *binary ? builder->text.bytes : "<unknown>");
}

uint32_t routine_add_own(struct result *result, const char *name)
{
    name = intern_keep(&result->strings, name);
    return add(result, (struct routine){.name = name,
                                        .file = intern_keep(&result->strings, ""),
                                        .recorded_file = "",
                                        .package = name,
                                        .synthetic = true,
                                        .owner = OWNER_RUNTIME});
}

static void add_detail(struct builder *builder, const struct function *function, struct routine *routine)
{
    const enum name_detail detail = builder->result->summary.query.detail;
    const char *symbol = profile_text(builder->profile, function->system_name);
    if (!function->name ||
        !(text_starts(symbol, "_") || (function->name != function->system_name && strpbrk(symbol, "(<"))))
        return;
    struct summary *summary = &builder->result->summary;
    if (!summary->has_name_detail)
        summary->has_name_detail =
            demangle_function(symbol, routine->recorded_file, DETAIL_SHORT, &builder->text);
    routine->symbol = symbol;
    routine->short_name = routine->name;
    if (detail != DETAIL_SHORT && demangle_function(symbol, routine->recorded_file, detail, &builder->text))
        routine->name = keep(builder, builder->text.bytes);
}

static uint32_t add_recorded(struct builder *builder, const struct function *function,
                             const struct frame *frame)
{
    const char *name = profile_text(builder->profile, function->name);
    if (text_equal(name, TRUNCATED_NAME) || text_equal(name, "[hidden]"))
        return routine_add_own(builder->result, name);
    const char *binary = profile_binary(builder->profile, frame->location);
    struct routine routine = {
        .name = function->name ? keep(builder, name) : name_binary(builder, binary),
        .file = tidy_file(builder, function->file),
        .recorded_file = profile_text(builder->profile, function->file),
        .binary = function->name ? NULL : keep(builder, binary),
        .start_line = function->start_line,
        .unnamed = !function->name,
    };
    name_package(&builder->text, function->name ? routine.name : "", routine.file);
    routine.package =
        builder->text.length ? keep(builder, builder->text.bytes) : name_binary(builder, binary);
    add_detail(builder, function, &routine);
    return add(builder->result, routine);
}

static uint32_t routine_for(struct builder *builder, const struct frame *frame)
{
    static const struct function nameless = {0};
    const struct profile *profile = builder->profile;
    const struct function *function =
        frame->function == NONE ? &nameless : &profile->functions.items[frame->function];
    if (function->name) {
        if (builder->named[frame->function] == NONE)
            builder->named[frame->function] = add_recorded(builder, function, frame);
        return builder->named[frame->function];
    }
    const uint64_t key = idmap_pair(frame->function, profile->locations.items[frame->location].mapping);
    if (idmap_get(&builder->unnamed, key) == NONE)
        idmap_set(&builder->unnamed, key, add_recorded(builder, function, frame));
    return idmap_get(&builder->unnamed, key);
}

/* Returns the frame named after the values that a set of labels has for `key`. */
static uint32_t tag_frame(struct builder *builder, struct side *side, const char *key, uint32_t set)
{
    const struct profile *profile = side->profile;
    buffer_cut(&builder->text, 0);
    for (const struct label *label = labels_begin(profile, set); label < labels_end(profile, set); label++) {
        if (text_equal(profile_text(profile, label->key), key)) {
            buffer_add(&builder->text, builder->text.length ? "," : "");
            label_describe(&builder->text, profile, label);
        }
    }
    const bool unnamed = !builder->text.length;
    const char *const identity[] = {keep(builder, unnamed ? "<unknown>" : builder->text.bytes), key};
    const uint32_t frame =
        side_own_frame(side, OWN_FRAME_COUNT) + intern_add(&builder->tags, identity, sizeof identity);
    if (frame == side->routine_of.count) {
        const uint32_t routine =
            add(builder->result, (struct routine){.name = identity[0],
                                                  .file = key,
                                                  .recorded_file = key,
                                                  .package = identity[0],
                                                  .binary = unnamed ? keep(builder, "") : NULL,
                                                  .unnamed = unnamed,
                                                  .from_label = true});
        side_add_frame(side, routine);
    }
    return frame;
}

static size_t read_tag_keys(struct builder *builder, const struct side *side, const char *option,
                            const char *list, text_vec *keys)
{
    const size_t before = keys->count;
    while (text_next_item(&list, ',', &builder->text)) {
        vec_push(keys, keep(builder, builder->text.bytes));
        if (side == &builder->result->sides[AFTER] && !has_label_key(side->profile, vec_last(keys)))
            result_note(builder->result, "no-match", "%s: no sample has the label %s.", option,
                        vec_last(keys));
    }
    return keys->count - before;
}

static void add_tag_frames(struct builder *builder, struct side *side)
{
    const struct filters *filters = &builder->result->summary.query.filters;
    const size_t sets = profile_label_set_count(side->profile);
    text_vec keys = {0};
    side->root_tags = read_tag_keys(builder, side, "tagroot", filters->tagroot, &keys);
    side->leaf_tags = read_tag_keys(builder, side, "tagleaf", filters->tagleaf, &keys);
    if (keys.count)
        side->tag_frames = memory_resize(NULL, sets, keys.count * sizeof *side->tag_frames);
    for (uint32_t set = 0; keys.count && set < sets; set++)
        for (size_t i = 0; i < keys.count; i++)
            side->tag_frames[set * keys.count + i] = tag_frame(builder, side, keys.items[i], set);
    vec_free(&keys);
}

static void flag_frames(const struct result *result, struct side *side)
{
    const struct query *query = &result->summary.query;
    side->frame_count = (uint32_t)side->routine_of.count;
    side->frame_flags = memory_zeroed(side->frame_count, sizeof *side->frame_flags);
    for (uint32_t frame = 0; frame < side->profile->frames.count && !query->filters.noinlines; frame++)
        side->frame_flags[frame] = side_frames_share_call(side, frame, frame + 1) ? FRAME_INLINED : 0;
    for (uint32_t frame = 0; frame < side->frame_count && query->mine; frame++) {
        const struct routine *routine = side_routine(result, side, frame);
        if (routine->owner != OWNER_USER && (!routine->synthetic || !side_is_own_frame(side, frame)))
            side->frame_flags[frame] |= FRAME_HIDDEN;
    }
    side->edits |= query->mine ? FRAME_HIDDEN : 0;
}

static void complete_side(struct builder *builder, struct side *side, const struct origins *origins,
                          const struct task *task)
{
    static const char *const own_names[OWN_FRAME_COUNT] = {
        [FRAME_NO_STACK] = "[no stack]", [FRAME_ALL_HIDDEN] = "[hidden]", [FRAME_TRUNCATED] = TRUNCATED_NAME};
    struct result *result = builder->result;
    if (side == &result->sides[AFTER])
        result->summary.own_code = keep(builder, origins_describe(origins));
    for (enum own_frame own = 0; own < OWN_FRAME_COUNT; own++)
        side_add_frame(side, routine_add_own(result, own_names[own]));
    add_tag_frames(builder, side);
    if (result->summary.query.mine || meaning_is_waiting(result->summary.meaning))
        roles_assign(result, side, origins);
    if (result->summary.query.reattach && side->profile->truncation.samples)
        truncation_infer(side, task);
    flag_frames(result, side);
}

/* Naming the routines and finding whose they are take about as long, and need nothing of each other. */
struct half {
    struct builder *builder; /* NULL for the half that finds the origins */
    struct side *side;
    const char *own_code;
    struct origins *origins;
    struct error *error;
};

static void run_half(void *argument)
{
    struct half *half = argument;
    const struct profile *profile = half->side->profile;
    if (!half->builder) {
        half->origins = origins_find(profile, half->own_code, half->error);
        return;
    }
    struct result *result = half->builder->result;
    intern_reserve(&result->strings, profile->functions.count);
    vec_reserve(&result->routines, profile->functions.count + OWN_FRAME_COUNT);
    vec_reserve(&half->side->routine_of, profile->frames.count + OWN_FRAME_COUNT);
    for (uint32_t frame = 0; frame < profile->frames.count; frame++)
        vec_push(&half->side->routine_of, routine_for(half->builder, &profile->frames.items[frame]));
}

static struct origins *name_frames(struct builder *builder, struct side *side, struct error *error)
{
    enum { STEPS_PER_FUNCTION = 200 };
    struct result *result = builder->result;
    size_t next = result->routines.count;
    struct half halves[] = {{builder, side}, {NULL, side, result->summary.query.own_code, .error = error}};
    const size_t together = task_parts_for(side->profile->functions.count * STEPS_PER_FUNCTION) > 1 ? 2 : 1;
    for (size_t i = 0; i < COUNT_OF(halves); i += together)
        task_run_parts(run_half, halves + i, together, sizeof *halves);
    /* Routines are numbered in the order of their first frames. */
    for (uint32_t frame = 0; halves[1].origins && frame < side->routine_of.count; frame++) {
        if (side->routine_of.items[frame] != next)
            continue;
        struct routine *routine = &result->routines.items[next++];
        if (!routine->synthetic)
            routine->owner = origins_of_frame(halves[1].origins, frame).owner;
    }
    return halves[1].origins;
}

static bool build_side(struct result *result, struct side *side, const struct task *task, struct error *error)
{
    const struct profile *profile = side->profile;
    struct builder builder = {.result = result,
                              .profile = profile,
                              .files = memory_indexes(intern_count(&profile->strings)),
                              .named = memory_indexes(profile->functions.count)};
    struct origins *origins = name_frames(&builder, side, error);
    if (origins)
        complete_side(&builder, side, origins, task);
    origins_free(origins);
    intern_free(&builder.tags);
    idmap_free(&builder.unnamed);
    free(builder.named);
    free(builder.files);
    buffer_free(&builder.text);
    return origins != NULL;
}

bool routine_names_file(const struct routine *routine)
{
    return !routine->from_label && *routine->file && *routine->file != '<' &&
           !text_is_one_of(routine->file, "?? unknown");
}

bool routines_build(struct result *result, const struct task *task, struct error *error)
{
    struct summary *summary = &result->summary;
    routine_add_own(result, "[all]");
    for (size_t side = 0; side < result->side_count; side++) {
        result->first_base_routine = result->routines.count;
        if (!build_side(result, &result->sides[side], task, error))
            return false;
    }
    bool has_own_code = false;
    for (size_t i = 0; i < result->routines.count; i++)
        has_own_code |=
            result->routines.items[i].owner == OWNER_USER && !result->routines.items[i].from_label;
    summary->own_code = has_own_code ? summary->own_code : "";
    if (summary->query.mine && summary->query.own_code && !has_own_code)
        result_note(result, "no-match", "mine=%s matches nothing in this profile.", summary->query.own_code);
    else if (summary->query.mine && !has_own_code && summary->subject->frames.count)
        result_note(result, "no-match",
                    "None of this code looks like yours. Name it with --mine=REGEX (:mine= on the screen).");
    return true;
}
