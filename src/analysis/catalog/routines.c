#include "routines.h"

#include "alignment.h"
#include "analysis/query/label_test.h"
#include "binary_rows.h"
#include "namesakes.h"
#include "ptui/base/idmap.h"
#include "ptui/base/path.h"
#include "ptui/profile/nameless.h"
#include "ptui/profile/truncation.h"
#include "ptui/runtimes/names.h"
#include "reattach.h"
#include "rivals.h"
#include "traits.h"

struct builder {
    struct routine_table *table;
    struct frame_table *frames;
    const struct profile *profile;
    uint32_t *files;      /* by the profile's string: its tidied form, in the table's strings */
    uint32_t *named;      /* routines, by function */
    struct idmap unnamed; /* by function and mapping, since the binary gives the name */
    struct intern tags;   /* in step with the frames made of labels */
    struct buffer text;
};

static const char *keep(struct builder *builder, const char *text)
{
    return intern_keep(&builder->table->strings, text);
}

static const char *tidy_file(struct builder *builder, uint32_t file)
{
    struct intern *strings = &builder->table->strings;
    if (builder->files[file] == NONE) {
        path_clean(&builder->text,
                   path_trim(profile_text(builder->profile, file), builder->table->options.trim_path));
        builder->files[file] = intern_add_text(strings, builder->text.bytes);
    }
    return intern_text(strings, builder->files[file]);
}

static const char *name_binary(struct builder *builder, const char *binary)
{
    buffer_cut(&builder->text, 0);
    buffer_format(&builder->text, "[%s]", path_base(binary));
    return keep(builder, *binary ? builder->text.bytes : "<unknown>");
}

static void add_detail(struct builder *builder, const struct function *function, struct routine *routine)
{
    const enum name_detail detail = builder->table->options.detail;
    const char *symbol = profile_text(builder->profile, function->system_name);
    if (!function->name ||
        !(text_starts(symbol, "_") ||
          (function->name != function->system_name && (strpbrk(symbol, "(<") || demangle_applies(symbol)))))
        return;
    if (!builder->table->has_name_detail)
        builder->table->has_name_detail =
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
        return table_add_own_routine(builder->table, name);
    const char *binary = profile_binary(builder->profile, frame->location);
    struct routine routine = {
        .name = function->name ? keep(builder, name) : name_binary(builder, binary),
        .file = tidy_file(builder, function->file),
        .recorded_file = profile_text(builder->profile, function->file),
        .own_file = function->home ? tidy_file(builder, function->home) : NULL,
        .binary = frame_table_binary(builder->frames, frame)->label,
        .home = function->name ? NULL : keep(builder, binary),
        .start_line = function->start_line,
        .unnamed = !function->name,
    };
    name_package(&builder->text, function->name ? routine.name : "",
                 routine.own_file ? routine.own_file : routine.file);
    routine.package =
        builder->text.length ? keep(builder, builder->text.bytes) : name_binary(builder, binary);
    add_detail(builder, function, &routine);
    return table_add_routine(builder->table, routine);
}

/* Names a routine after its binary's row, which may say more than the name that the profile has. */
static void delimit(struct builder *builder, struct routine *routine, const struct frame *frame,
                    const char *start)
{
    const struct profile *profile = builder->profile;
    buffer_cut(&builder->text, 0);
    if (*routine->home)
        buffer_format(&builder->text, "%s%s", routine->binary, start);
    else
        buffer_add(&builder->text, profile_text(profile, profile->functions.items[frame->function].name));
    routine->name = routine->short_name = keep(builder, builder->text.bytes);
    routine->is_delimited = true;
}

static uint32_t routine_for(struct builder *builder, const struct frame *frame)
{
    static const struct function nameless = {0};
    const struct profile *profile = builder->profile;
    const char *start = frame_delimited_start(profile, frame);
    const struct function *function =
        frame->function == NONE || start ? &nameless : &profile->functions.items[frame->function];
    if (function->name) {
        if (builder->named[frame->function] == NONE)
            builder->named[frame->function] = add_recorded(builder, function, frame);
        return builder->named[frame->function];
    }
    /* One address in two builds is not one function, so only their sums can be compared. */
    const bool stays_lumped = start && frame_table_binary(builder->frames, frame)->addresses_disagree;
    const uint64_t key =
        idmap_pair(stays_lumped ? NONE : frame->function, profile->locations.items[frame->location].mapping);
    if (idmap_get(&builder->unnamed, key) == NONE) {
        idmap_set(&builder->unnamed, key, add_recorded(builder, function, frame));
        if (start && !stays_lumped)
            delimit(builder, &vec_last(&builder->table->routines), frame, start);
    }
    return idmap_get(&builder->unnamed, key);
}

/* Returns the frame named after the values that a set of labels has for `key`. */
static uint32_t tag_frame(struct builder *builder, const char *key, uint32_t set)
{
    const struct profile *profile = builder->profile;
    buffer_cut(&builder->text, 0);
    for (const struct label *label = labels_begin(profile, set); label < labels_end(profile, set); label++) {
        if (text_equal(profile_text(profile, label->key), key)) {
            buffer_add(&builder->text, builder->text.length ? "," : "");
            label_describe(&builder->text, profile, label);
        }
    }
    const bool unnamed = !builder->text.length;
    const char *const identity[] = {keep(builder, unnamed ? "<unknown>" : builder->text.bytes), key};
    const uint32_t frame = (uint32_t)profile->frames.count + OWN_FRAME_COUNT +
                           intern_add(&builder->tags, identity, sizeof identity);
    if (frame == builder->frames->routine_of.count) {
        const uint32_t routine =
            table_add_routine(builder->table, (struct routine){.name = identity[0],
                                                               .file = key,
                                                               .recorded_file = key,
                                                               .package = identity[0],
                                                               .home = unnamed ? keep(builder, "") : NULL,
                                                               .unnamed = unnamed,
                                                               .from_label = true});
        frame_table_add(builder->frames, routine);
    }
    return frame;
}

static size_t read_tag_keys(struct builder *builder, const char *option, const char *list, text_vec *keys)
{
    const size_t before = keys->count;
    while (text_next_item(&list, ',', &builder->text)) {
        vec_push(keys, keep(builder, builder->text.bytes));
        if (builder->frames != &builder->table->frames[AFTER] ||
            has_label_key(builder->profile, vec_last(keys)))
            continue;
        buffer_cut(&builder->text, 0);
        buffer_format(&builder->text, "%s: no sample has the label %s.", option, vec_last(keys));
        vec_push(&builder->table->missing_tags, keep(builder, builder->text.bytes));
    }
    return keys->count - before;
}

static void add_tag_frames(struct builder *builder)
{
    const struct table_options *options = &builder->table->options;
    struct frame_table *frames = builder->frames;
    const size_t sets = profile_label_set_count(builder->profile);
    text_vec keys = {0};
    frames->root_tags = read_tag_keys(builder, "tagroot", options->tagroot, &keys);
    frames->leaf_tags = read_tag_keys(builder, "tagleaf", options->tagleaf, &keys);
    if (keys.count)
        frames->tag_frames = memory_resize(NULL, sets, keys.count * sizeof *frames->tag_frames);
    for (uint32_t set = 0; keys.count && set < sets; set++)
        for (size_t i = 0; i < keys.count; i++)
            frames->tag_frames[set * keys.count + i] = tag_frame(builder, keys.items[i], set);
    frames->tags_end = (uint32_t)frames->routine_of.count;
    vec_free(&keys);
}

static void infer_callers(struct frame_table *frames, const struct task *task)
{
    struct reattachment plan = reattach_plan(frames->profile, task);
    struct inference *inference = &frames->inference;
    struct idmap lineless = {0}; /* frames, by routine */
    for (size_t i = 0; i < plan.frames.count; i++) {
        const struct inferred_frame *inferred = &plan.frames.items[i];
        const uint32_t routine = frames->routine_of.items[inferred->frame];
        if (!inferred->exact && idmap_get(&lineless, routine) == NONE)
            idmap_set(&lineless, routine, frame_table_add(frames, routine));
        vec_push(&inference->frames, inferred->exact ? inferred->frame : idmap_get(&lineless, routine));
    }
    for (size_t run = 0; run + 1 < plan.run_starts.count; run++) {
        const size_t length = plan.run_starts.items[run + 1] - plan.run_starts.items[run];
        inference->longest = length > inference->longest ? length : inference->longest;
    }
    SWAP(uint32_t *, inference->run_of, plan.run_of);
    SWAP(index_vec, inference->run_starts, plan.run_starts);
    idmap_free(&lineless);
    reattachment_free(&plan);
}

static void flag_frames(const struct routine_table *table, struct frame_table *frames)
{
    const struct frame *recorded = frames->profile->frames.items;
    const size_t count = frames->profile->frames.count;
    frames->flags = memory_zeroed(frames->routine_of.count, sizeof *frames->flags);
    for (size_t frame = 0; frame < frames->routine_of.count; frame++) {
        const uint32_t index = frames->routine_of.items[frame];
        const struct routine *routine = &table->routines.items[index];
        const bool is_inlined = frame + 1 < count && recorded[frame].location == recorded[frame + 1].location;
        const bool is_foreign = (routine->owner != OWNER_USER || table->traits.items[index].is_wrapper) &&
                                (!routine->synthetic || frame < count);
        frames->flags[frame] = (uint8_t)((is_inlined ? FRAME_INLINED : 0) | (is_foreign ? FRAME_FOREIGN : 0));
    }
}

/* Naming the routines and finding whose they are take about as long, and need nothing of each other. */
struct half {
    struct builder *builder;
    bool finds_origins;
    struct origins *origins;
    struct error *error;
};

static void run_half(void *argument)
{
    struct half *half = argument;
    struct builder *builder = half->builder;
    const struct profile *profile = builder->profile;
    if (half->finds_origins) {
        half->origins = origins_find(profile, builder->table->options.own_code, half->error);
        return;
    }
    intern_reserve(&builder->table->strings, profile->functions.count);
    vec_reserve(&builder->table->routines, profile->functions.count + OWN_FRAME_COUNT);
    vec_reserve(&builder->frames->routine_of, profile->frames.count + OWN_FRAME_COUNT);
    for (uint32_t frame = 0; frame < profile->frames.count; frame++)
        frame_table_add(builder->frames, routine_for(builder, &profile->frames.items[frame]));
}

static struct origins *name_frames(struct builder *builder, struct error *error)
{
    enum { STEPS_PER_FUNCTION = 200 };
    struct half halves[] = {{builder}, {builder, true, .error = error}};
    const size_t together =
        task_parts_for(builder->profile->functions.count * STEPS_PER_FUNCTION) > 1 ? 2 : 1;
    for (size_t i = 0; i < COUNT_OF(halves); i += together)
        task_run_parts(run_half, halves + i, together, sizeof *halves);
    return halves[1].origins;
}

static bool add_profile(struct routine_table *table, const struct profile *profile, const struct task *task,
                        struct error *error)
{
    static const char *const own_names[OWN_FRAME_COUNT] = {
        [FRAME_NO_STACK] = "[no stack]", [FRAME_ALL_HIDDEN] = "[hidden]", [FRAME_TRUNCATED] = TRUNCATED_NAME};
    struct frame_table *frames = &table->frames[table->profile_count++];
    struct builder builder = {.table = table,
                              .frames = frames,
                              .profile = profile,
                              .files = memory_indexes(intern_count(&profile->strings)),
                              .named = memory_indexes(profile->functions.count)};
    frames->profile = profile;
    table->first_base_routine = table->routines.count;
    struct origins *origins = name_frames(&builder, error);
    if (origins) {
        if (!table->own_code)
            table->own_code = keep(&builder, origins_describe(origins));
        for (enum own_frame own = 0; own < OWN_FRAME_COUNT; own++)
            frame_table_add(frames, table_add_own_routine(table, own_names[own]));
        add_tag_frames(&builder);
        traits_assign(table, frames, table->first_base_routine, origins);
        if (table->options.reattach && profile->truncation.samples)
            infer_callers(frames, task);
        traits_complete(table);
        flag_frames(table, frames);
    }
    origins_free(origins);
    intern_free(&builder.tags);
    idmap_free(&builder.unnamed);
    free(builder.named);
    free(builder.files);
    buffer_free(&builder.text);
    return origins != NULL && (!task_cancelled(task) || error_set(error, "cancelled"));
}

struct routine_table *routine_table_build(const struct profile *subject, const struct profile *base,
                                          const struct query *query, const struct task *task,
                                          struct error *error)
{
    struct routine_table *table = memory_zeroed(1, sizeof *table);
    struct intern *strings = &table->strings;
    table->holders = 1;
    table->rivals = rivals_create();
    table->options = (struct table_options){intern_keep(strings, query->trim_path),
                                            intern_keep(strings, query->own_code),
                                            intern_keep(strings, query->filters.tagroot),
                                            intern_keep(strings, query->filters.tagleaf),
                                            query->detail,
                                            query->reattach};
    table_add_own_routine(table, "[all]");
    binary_rows_assign(table, subject, base);
    if (!add_profile(table, subject, task, error) || (base && !add_profile(table, base, task, error))) {
        routine_table_release(table);
        return NULL;
    }
    namesakes_part(table);
    for (size_t i = 0; i < table->routines.count; i++)
        table->has_own_code |=
            table->routines.items[i].owner == OWNER_USER && !table->routines.items[i].from_label;
    table->own_code = table->has_own_code ? table->own_code : "";
    return table;
}

bool routine_table_serves(const struct routine_table *table, const struct query *query)
{
    const struct table_options *options = &table->options;
    return text_equal(options->trim_path, query->trim_path) &&
           text_equal(options->own_code, query->own_code) &&
           text_equal(options->tagroot, query->filters.tagroot) &&
           text_equal(options->tagleaf, query->filters.tagleaf) && options->detail == query->detail &&
           options->reattach == query->reattach;
}

void routine_table_release(struct routine_table *table)
{
    if (--table->holders > 0)
        return;
    for (struct frame_table *frames = table->frames; frames < table->frames + table->profile_count;
         frames++) {
        vec_free(&frames->routine_of);
        free(frames->flags);
        free(frames->tag_frames);
        free(frames->inference.run_of);
        vec_free(&frames->inference.run_starts);
        vec_free(&frames->inference.frames);
    }
    for (size_t side = 0; side < SIDES; side++)
        free(table->frames[side].binaries);
    rivals_free(table->rivals);
    alignment_free(table->alignment);
    vec_free(&table->missing_tags);
    vec_free(&table->categories);
    vec_free(&table->traits);
    vec_free(&table->routines);
    intern_free(&table->strings);
    free(table);
}
