/* Where a dump has the samples' clock, each sample sees the code of its time. Other dumps are read at the
 * end, as are those of a pipe, whose runtime is still writing them. */
#include "jit.h"

#include <time.h>

#include "ptui/profile/edit.h"
#include "ptui/profile/jit_name.h"
#include "ptui/symbols/jitdump.h"

struct dump {
    struct jitdump contents;
    const char *path; /* NULL unless it was found */
    char *fault;      /* why it is not used; or NULL */
    bool was_sought, is_timed;
    bool is_doubtful;       /* a sample is in code that replaced other code, at an unknown time */
    struct perf_space code; /* a map's image is an index of `placements` */
    size_t placed;          /* how many of its codes are there */
    uint32_t mapping;       /* or NONE */
};

struct placement {
    const struct jitdump_code *code;
    bool replaces;
};

struct perf_jit {
    struct builder *builder;
    struct perf_processes *processes;
    struct binaries *binaries; /* NULL if no names are wanted */
    VEC(struct dump) dumps;    /* as in `processes` */
    VEC(struct placement) placements;
    struct idmap locations; /* by placement and offset */
    uint32_t current;       /* the dump of the latest sample, or NONE */
    jit_functions functions;
    frame_vec frames;
};

struct perf_jit *perf_jit_create(struct builder *builder, struct perf_processes *processes,
                                 const struct symbolize_options *options)
{
    struct perf_jit *jit = memory_zeroed(1, sizeof *jit);
    *jit = (struct perf_jit){builder, processes, options->none ? NULL : binaries_create(options),
                             .current = NONE};
    return jit;
}

static bool has_monotonic_clock(const struct perf_header *header)
{
    const struct perf_event_attr *attr =
        header->events.list.count ? &header->events.list.items[0].attr : NULL;
    return attr && attr->use_clockid && attr->clockid == CLOCK_MONOTONIC &&
           attr->sample_type & PERF_SAMPLE_TIME;
}

static const char *locate(const struct perf_jit *jit, uint32_t file)
{
    return jitdump_locate(jit->binaries, profile_text(jit->builder->profile, file),
                          jit->processes->header->is_from_elsewhere);
}

static void read_dump(const struct perf_jit *jit, struct dump *dump, const struct perf_dump_file *file)
{
    struct error error;
    dump->path = locate(jit, file->file);
    if (!dump->path) {
        dump->fault = memory_copy_text("it was not found, or is another user's");
    } else if (!jitdump_read(&dump->contents, dump->path, &error)) {
        dump->fault = memory_copy_text(error.message);
    } else if (has_monotonic_clock(jit->processes->header) && !dump->contents.has_own_clock) {
        dump->is_timed = true;
        if (dump->contents.codes.count && vec_last(&dump->contents.codes).time < file->time) {
            dump->fault = memory_copy_text("it is of an earlier run");
            jitdump_free(&dump->contents);
        }
    }
}

static struct dump *dump_at(struct perf_jit *jit, uint32_t index, bool reads)
{
    while (jit->dumps.count <= index)
        vec_push(&jit->dumps, (struct dump){.mapping = NONE});
    struct dump *dump = &jit->dumps.items[index];
    if (reads && !dump->was_sought) {
        dump->was_sought = true;
        read_dump(jit, dump, &jit->processes->dump_files.items[index]);
    }
    return dump;
}

static void place_codes(struct perf_jit *jit, struct dump *dump, uint64_t until)
{
    for (; dump->placed < dump->contents.codes.count; dump->placed++) {
        const struct jitdump_code *code = &dump->contents.codes.items[dump->placed];
        if (code->time > until)
            return;
        const struct perf_map map = {code->start, code->start + code->size,
                                     .image = (uint32_t)jit->placements.count};
        const bool replaces = perf_space_insert(&jit->processes->pool, &dump->code, map);
        vec_push(&jit->placements, (struct placement){code, replaces});
    }
}

void perf_jit_turn_to(struct perf_jit *jit, uint32_t pid, uint64_t time)
{
    const struct perf_header *header = jit->processes->header;
    jit->current = NONE;
    if (!jit->processes->dump_files.count || !jit->binaries || header->is_pipe_form ||
        !has_monotonic_clock(header))
        return;
    const uint32_t index = perf_dump_file_of(jit->processes, pid);
    struct dump *dump = index == NONE ? NULL : dump_at(jit, index, true);
    if (dump && dump->is_timed) {
        place_codes(jit, dump, time);
        jit->current = index;
    }
}

/* Adds to `frames`, innermost first. */
static void push_frames(struct perf_jit *jit, const struct dump *dump, const struct jitdump_code *code,
                        uint64_t address, uint32_t location)
{
    struct profile *profile = jit->builder->profile;
    const struct jitdump_line line =
        jitdump_line_at(&dump->contents, code, (uint32_t)(address - code->start));
    if (!jit_name_parse(profile, code->symbol, &jit->functions)) {
        const uint32_t name = profile_intern(profile, code->symbol);
        vec_push(&jit->functions, (struct function){name, name});
    }
    /* The code starts in the function's own file, whatever is inlined later. */
    (void)jit_name_place(profile, &jit->functions, 0, jitdump_line_at(&dump->contents, code, 0).file);
    for (size_t i = 0; i < jit->functions.count; i++) {
        const bool has_line = *line.file ? jit_name_place(profile, &jit->functions, i, line.file)
                                         : !i && jit->functions.items[i].file;
        const uint32_t function = builder_function(jit->builder, jit->functions.items[i]);
        vec_push(&jit->frames, (struct frame){function, location, has_line ? line.line : 0});
    }
}

uint32_t perf_jit_location(struct perf_jit *jit, uint64_t address)
{
    struct dump *dump = jit->current == NONE ? NULL : &jit->dumps.items[jit->current];
    const struct perf_map *map = dump ? perf_space_find(&dump->code, address) : NULL;
    if (!map)
        return NONE;
    const struct jitdump_code *code = jit->placements.items[map->image].code;
    const uint64_t key = idmap_pair(map->image, (uint32_t)(address - code->start));
    const uint32_t known = idmap_get(&jit->locations, key);
    if (known != NONE)
        return known;
    /* A mapping of its own, so that no other source of names is sought for it. */
    if (dump->mapping == NONE)
        dump->mapping =
            profile_add_mapping(jit->builder->profile,
                                (struct mapping){.limit = UINT64_MAX,
                                                 .file = jit->processes->dump_files.items[jit->current].file,
                                                 .has_functions = true});
    jit->frames.count = 0;
    push_frames(jit, dump, code, address, 0);
    for (size_t i = 0; i < jit->frames.count; i++)
        builder_push_frame(jit->builder, jit->frames.items[i]);
    return idmap_add(&jit->locations, key,
                     builder_end_location(jit->builder, (struct location){address, dump->mapping}));
}

static void name_by_latest_code(struct perf_jit *jit, const struct idmap *dump_by_mapping)
{
    struct profile *profile = jit->builder->profile;
    jit->frames.count = 0;
    for (uint32_t index = 0; index < profile->locations.count; index++) {
        const struct location *location = &profile->locations.items[index];
        const uint32_t found = idmap_get(dump_by_mapping, location->mapping);
        struct dump *dump = found == NONE ? NULL : &jit->dumps.items[found];
        const struct perf_map *map = dump ? perf_space_find(&dump->code, location->address) : NULL;
        if (map) {
            dump->is_doubtful |= jit->placements.items[map->image].replaces;
            push_frames(jit, dump, jit->placements.items[map->image].code, location->address, index);
            profile->mappings.items[location->mapping].has_functions = true;
            continue;
        }
        for (uint32_t at = profile->frame_starts.items[index]; at < profile->frame_starts.items[index + 1];
             at++)
            vec_push(&jit->frames, profile->frames.items[at]);
    }
    profile_replace_frames(profile, jit->frames);
    jit->frames = (frame_vec){0};
}

/* `anonymous` is the mapping of the process's other generated code. */
static void note_faults(const struct perf_jit *jit, const struct dump *dump, uint32_t file,
                        uint32_t anonymous)
{
    struct profile *profile = jit->builder->profile;
    if (dump->fault && !locate(jit, profile->mappings.items[anonymous].file))
        profile_add_note(
            profile, "jitdump",
            "The names of code that was generated at run time are in %s, but %s. Put the file that "
            "was written during the recording beside it, or in --binary_path.",
            dump->path ? dump->path : profile_text(profile, file), dump->fault);
    if (dump->contents.is_damaged)
        profile_add_note(
            profile, "jitdump",
            "%s is damaged or cut short, so some generated code may lack its name. Let the program "
            "end by itself, so that it finishes the file.",
            dump->path);
    if (dump->is_doubtful)
        profile_add_note(
            profile, "jitdump",
            "Some samples are at addresses that %s gives to more than one piece of code. They have "
            "the latest name, which may be wrong. To tell them apart by time, record to a file with "
            "perf record -k mono.",
            dump->path);
}

void perf_jit_finish(struct perf_jit *jit)
{
    const uint32_t count = jit->binaries ? (uint32_t)jit->processes->dump_files.count : 0;
    struct idmap dump_by_mapping = {0};
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t mapping =
            perf_anonymous_mapping(jit->processes, jit->processes->dump_files.items[i].pid);
        struct dump *dump = dump_at(jit, i, mapping != NONE);
        if (mapping == NONE || (dump->is_timed && !jit->processes->header->is_pipe_form))
            continue;
        place_codes(jit, dump, UINT64_MAX);
        idmap_set(&dump_by_mapping, mapping, i);
    }
    if (dump_by_mapping.count)
        name_by_latest_code(jit, &dump_by_mapping);
    idmap_free(&dump_by_mapping);
    for (uint32_t i = 0; i < count; i++) {
        const struct perf_dump_file *file = &jit->processes->dump_files.items[i];
        const uint32_t mapping = perf_anonymous_mapping(jit->processes, file->pid);
        if (mapping != NONE)
            note_faults(jit, &jit->dumps.items[i], file->file, mapping);
    }
}

void perf_jit_free(struct perf_jit *jit)
{
    for (size_t i = 0; i < jit->dumps.count; i++) {
        jitdump_free(&jit->dumps.items[i].contents);
        free(jit->dumps.items[i].fault);
        perf_space_clear(&jit->processes->pool, &jit->dumps.items[i].code);
    }
    vec_free(&jit->dumps);
    vec_free(&jit->placements);
    idmap_free(&jit->locations);
    vec_free(&jit->functions);
    vec_free(&jit->frames);
    binaries_free(jit->binaries);
    free(jit);
}
