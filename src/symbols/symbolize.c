#include "ptui/symbols/symbolize.h"

#include "binaries.h"
#include "ptui/base/path.h"
#include "ptui/base/text.h"
#include "ptui/profile/builder.h"
#include "ptui/profile/edit.h"
#include "ptui/profile/jit_name.h"
#include "ptui/profile/nameless.h"

enum need { NEEDS_NOTHING, NEEDS_CHECK, NEEDS_MISSING_NAMES, NEEDS_ALL_NAMES };

struct namer {
    struct profile *profile;
    bool wants_lines;
    struct builder builder;
    binary_frames found;
    jit_functions compiled;
    struct buffer name;
    frame_vec frames; /* that take the place of the profile's once all are made */
};

/* Without mappings, addresses can only be the program's own. */
static void invent_mapping(struct profile *profile)
{
    profile_add_mapping(profile, (struct mapping){0});
    for (size_t i = 0; i < profile->locations.count; i++)
        profile->locations.items[i].mapping = 0;
}

/* Returns a need for each mapping. A tool that lumped some addresses has misnamed others too. */
static uint8_t *find_needs(const struct profile *profile, bool force)
{
    uint8_t *needs = memory_zeroed(profile->mappings.count, sizeof *needs);
    const bool may_lump = profile_may_have_lumps(profile);
    for (uint32_t index = 0; index < profile->locations.count; index++) {
        const struct location *location = &profile->locations.items[index];
        if (location->mapping == NONE || !location->address ||
            location->provisional == PROVISIONAL_UNLISTED || needs[location->mapping] == NEEDS_ALL_NAMES)
            continue;
        if (force || (may_lump && location_is_lumped(profile, index)))
            needs[location->mapping] = NEEDS_ALL_NAMES;
        else if (location_is_nameless(profile, index))
            needs[location->mapping] = NEEDS_MISSING_NAMES;
    }
    return needs;
}

static uint32_t function_for(struct namer *namer, const struct binary_frame *frame)
{
    struct profile *profile = namer->profile;
    const uint32_t name = profile_intern(profile, frame->name);
    const struct function function = {name, name, profile_intern(profile, frame->file), frame->start_line};
    return builder_function(&namer->builder, function);
}

/* Pushes the frames of a symbol that a JIT wrote. False if it is in no form of theirs. */
static bool push_compiled(struct namer *namer, uint32_t index, const struct binary_frame *frame)
{
    if (!jit_name_parse(namer->profile, frame->name, &namer->compiled))
        return false;
    for (size_t i = 0; i < namer->compiled.count; i++) {
        const int32_t line =
            jit_name_place(namer->profile, &namer->compiled, i, frame->file) ? frame->line : 0;
        const uint32_t function = builder_function(&namer->builder, namer->compiled.items[i]);
        vec_push(&namer->frames, (struct frame){function, index, line});
    }
    return true;
}

/* Pushes the frames at a location's address, if it has any. */
static bool push_found(struct namer *namer, uint32_t index, const struct mapped_binary *source)
{
    struct profile *profile = namer->profile;
    const struct location *location = &profile->locations.items[index];
    struct mapping *mapping = &profile->mappings.items[location->mapping];
    const uint64_t address = location->address - source->bias;
    const char *listed = source->list ? name_list_at(source->list, address) : NULL;
    /* perf inject --jit makes a file of each function. */
    const bool may_be_jit = listed || text_starts(path_base(profile_text(profile, mapping->file)), "jitted-");
    namer->found.count = 0;
    if (listed)
        vec_push(&namer->found, (struct binary_frame){listed, ""});
    else if (source->binary)
        binary_frames_at(source->binary, address, namer->wants_lines, &namer->found);
    for (size_t i = 0; i < namer->found.count; i++) {
        const struct binary_frame *frame = &namer->found.items[i];
        if (!may_be_jit || !push_compiled(namer, index, frame))
            vec_push(&namer->frames,
                     (struct frame){function_for(namer, frame), index, frame->line, frame->column});
        mapping->has_functions = true;
        mapping->has_filenames |= *frame->file != '\0';
        mapping->has_line_numbers |= frame->line > 0;
        mapping->has_inline_frames |= frame->line > 0;
    }
    return namer->found.count > 0;
}

/* Pushes a frame for the function that holds an address without a name, if the binary says where it starts.
 * A doubtful binary is not asked: nobody could tell from the rows that they are wrong. */
static bool push_delimited(struct namer *namer, uint32_t index, const struct mapped_binary *source)
{
    const struct profile *profile = namer->profile;
    struct binary_symbol function;
    if (!source->binary || source->state >= NAMING_DOUBTFUL ||
        !binary_unnamed_function_at(source->binary, profile->locations.items[index].address - source->bias,
                                    &function))
        return false;
    const char *recorded = profile_binary(profile, index);
    delimited_name(&namer->name, *recorded ? recorded : binary_facts(source->binary)->path, function.start);
    const uint32_t named = function_for(namer, &(struct binary_frame){namer->name.bytes, ""});
    vec_push(&namer->frames, (struct frame){named, index});
    return true;
}

static void push_unchanged(struct namer *namer, uint32_t index)
{
    const struct profile *profile = namer->profile;
    for (uint32_t at = profile->frame_starts.items[index]; at < profile->frame_starts.items[index + 1]; at++)
        vec_push(&namer->frames, profile->frames.items[at]);
}

static void push_frames(struct namer *namer, uint32_t index, const struct mapped_binary *source,
                        enum need need)
{
    const struct profile *profile = namer->profile;
    const bool is_wanted = (source->binary || source->list) && profile->locations.items[index].address &&
                           (need == NEEDS_ALL_NAMES || location_is_nameless(profile, index));
    if (is_wanted && push_found(namer, index, source))
        return;
    const bool is_lumped = is_wanted && location_is_lumped(profile, index);
    if (is_wanted && (is_lumped || location_is_nameless(profile, index)) &&
        push_delimited(namer, index, source))
        return;
    if (is_lumped) /* no name is better than a false one */
        vec_push(&namer->frames, (struct frame){.function = NONE, .location = index});
    else
        push_unchanged(namer, index);
}

static void rewrite_frames(struct profile *profile, const struct mapped_binary *sources, const uint8_t *needs,
                           bool wants_lines, const struct task *task)
{
    struct namer namer = {profile, wants_lines, .builder = {profile}};
    for (uint32_t index = 0; index < profile->locations.count; index++) {
        const uint32_t mapping = profile->locations.items[index].mapping;
        if (mapping == NONE || task_cancelled(task))
            push_unchanged(&namer, index);
        else
            push_frames(&namer, index, &sources[mapping], needs[mapping]);
    }
    profile_replace_frames(profile, namer.frames);
    buffer_free(&namer.name);
    vec_free(&namer.found);
    vec_free(&namer.compiled);
    builder_free(&namer.builder);
}

/* Damage to debug information comes to light only as it is read. */
static void record_debug_faults(struct profile *profile, const struct mapped_binary *sources)
{
    for (size_t i = 0; i < profile->namings.count; i++) {
        struct naming *naming = &profile->namings.items[i];
        const struct binary *binary = sources[naming->mapping].binary;
        if (!binary || !binary_facts(binary)->debug_fault)
            continue;
        struct buffer explanation = {0};
        buffer_format(&explanation, "%s Lines and inlined calls may be missing: %s.", naming->explanation,
                      binary_facts(binary)->debug_fault);
        free(naming->explanation);
        naming->explanation = buffer_take(&explanation);
        naming->state = naming->state == NAMING_SOUND ? NAMING_BAD_DEBUG : naming->state;
    }
}

void symbolize_profile(struct profile *profile, struct binaries *binaries, struct task *task)
{
    const struct symbolize_options *options = &binaries->options;
    if (options->none)
        return;
    if (options->binary && !profile->mappings.count)
        invent_mapping(profile);
    binaries_watch(binaries, task);
    uint8_t *needs = find_needs(profile, options->force);
    const uint32_t target = binaries_target(binaries, profile), program = mapping_of_program(profile);
    if (target != NONE && needs[target] == NEEDS_NOTHING)
        needs[target] = NEEDS_CHECK;
    struct mapped_binary *sources = memory_zeroed(profile->mappings.count, sizeof *sources);
    bool has_source = false;
    for (uint32_t mapping = 0; mapping < profile->mappings.count && !task_cancelled(task); mapping++) {
        if (needs[mapping] == NEEDS_NOTHING)
            continue;
        const struct mapped_binary *source = binaries_for_mapping(binaries, profile, mapping);
        if (needs[mapping] == NEEDS_CHECK && source->refusal == NAMING_SOUND)
            continue;
        profile_add_naming(profile,
                           (struct naming){mapping, source->state, source->refusal, mapping == program},
                           source->explanation);
        sources[mapping] = *source;
        has_source |= source->binary || source->list;
    }
    if (has_source)
        rewrite_frames(profile, sources, needs, !options->symbols_only, task);
    if (!options->symbols_only)
        record_debug_faults(profile, sources);
    address_index_free(&binaries->addresses);
    binaries_watch(binaries, NULL);
    free(sources);
    free(needs);
}
