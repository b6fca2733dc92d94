#include "binaries.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "ptui/base/path.h"
#include "ptui/base/text.h"

struct binaries *binaries_create(const struct symbolize_options *options)
{
    struct binaries *binaries = memory_zeroed(1, sizeof *binaries);
    struct intern *texts = &binaries->texts;
    struct search *search = &binaries->search;
    binaries->options = (struct symbolize_options){.binary = intern_keep(texts, options->binary),
                                                   .none = options->none,
                                                   .force = options->force,
                                                   .symbols_only = options->symbols_only};
    const char *home = getenv("HOME"), *inherited = getenv("PPROF_BINARY_PATH");
    search->home = home && *home ? intern_keep(texts, home) : NULL;
    struct buffer text = {0};
    buffer_add(&text, options->binary_path ? options->binary_path : "");
    if (inherited && *inherited)
        buffer_join(&text, ":", inherited);
    if (!text.length && search->home)
        path_join(&text, search->home, "pprof/binaries");
    search->binary_path = intern_keep(texts, buffer_text(&text));
    if (options->beside)
        binaries_look_beside(binaries, options->beside);
    buffer_free(&text);
    return binaries;
}

void binaries_look_beside(struct binaries *binaries, const char *profile_path)
{
    struct buffer directory = {0};
    path_directory(&directory, profile_path);
    intern_add_text(&binaries->search.beside, directory.bytes);
    struct stat status;
    binaries->written = stat(profile_path, &status) == 0 && S_ISREG(status.st_mode) ? status.st_mtime : 0;
    buffer_free(&directory);
}

void binaries_watch(struct binaries *binaries, const struct task *task)
{
    binaries->search.task = task;
}

static struct opened *keep_opened(struct binaries *binaries, struct opened opened)
{
    return memcpy(arena_alloc(&binaries->arena, sizeof opened), &opened, sizeof opened);
}

static struct opened open_file(struct binaries *binaries, const char *path)
{
    struct error error;
    struct binary *binary = NULL;
    switch (binary_form_of(path)) {
    case BINARY_ELF:
        binary = binary_open(path, &error);
        return (struct opened){binary, binary ? NULL : intern_keep(&binaries->texts, error.message)};
    case BINARY_MACH_O:
        return (struct opened){.fault = "it is a Mach-O file, for macOS, and ptui reads only ELF",
                               .is_foreign = true};
    case BINARY_PE:
        return (struct opened){.fault = "it is a PE file, for Windows, and ptui reads only ELF",
                               .is_foreign = true};
    default:
        return (struct opened){.fault = access(path, R_OK) != 0 && errno == EACCES ? "you may not read it"
                                                                                   : "it is not an ELF file"};
    }
}

struct opened *binaries_open(struct binaries *binaries, const char *path)
{
    const uint32_t index = intern_add_text(&binaries->paths, path);
    if (index < binaries->by_path.count)
        return binaries->by_path.items[index];
    struct stat status;
    const bool is_there = stat(path, &status) == 0 && S_ISREG(status.st_mode);
    const uint64_t key[] = {is_there, is_there ? status.st_dev : 0, is_there ? status.st_ino : 0};
    const uint32_t identity = intern_add(&binaries->identities, key, sizeof key);
    if (identity == binaries->by_identity.count)
        vec_push(&binaries->by_identity,
                 keep_opened(binaries, is_there ? open_file(binaries, path) : (struct opened){0}));
    vec_push(&binaries->by_path, binaries->by_identity.items[identity]);
    return vec_last(&binaries->by_path);
}

static const char *file_of(const struct profile *profile, uint32_t mapping)
{
    return profile_text(profile, profile->mappings.items[mapping].file);
}

/* Returns the length of a file's name without a library's version, or a word that it was deleted. */
static size_t stem_length(const char *name)
{
    const char *version = strstr(name, ".so."), *deleted = strstr(name, " (deleted)");
    return version   ? (size_t)(version - name) + strlen(".so")
           : deleted ? (size_t)(deleted - name)
                     : strlen(name);
}

uint32_t mapping_of_program(const struct profile *profile)
{
    for (uint32_t mapping = 0; mapping < profile->mappings.count; mapping++) {
        const char *file = file_of(profile, mapping), *name = path_base(file);
        const size_t stem = stem_length(name);
        const bool is_library = stem >= strlen(".so") && text_starts(name + stem - strlen(".so"), ".so");
        if (search_is_file(file) ? !is_library : !*file && !mapping)
            return mapping;
    }
    return profile->mappings.count ? 0 : NONE;
}

static uint32_t find_namesake(const struct profile *profile, const char *path)
{
    const char *name = path_base(path);
    const size_t stem = stem_length(name);
    uint32_t best = NONE;
    int most_shared = -1;
    for (uint32_t mapping = 0; mapping < profile->mappings.count; mapping++) {
        const char *file = file_of(profile, mapping);
        if (stem_length(path_base(file)) == stem && strncmp(path_base(file), name, stem) == 0 &&
            path_shared_suffix(file, path) > most_shared)
            best = mapping, most_shared = path_shared_suffix(file, path);
    }
    return best;
}

/* A file that was renamed is known only by its code. */
static uint32_t find_best_fit(struct binaries *binaries, const struct profile *profile, struct binary *binary)
{
    uint32_t best = mapping_of_program(profile);
    struct buffer reason = {0};
    enum fit_kind best_kind = fit_judge(&binaries->survey, profile, best, binary, true, &reason).kind;
    for (uint32_t mapping = 0; mapping < profile->mappings.count && best_kind > FIT_UNVERIFIED; mapping++) {
        if (!search_is_file(file_of(profile, mapping)))
            continue;
        const struct fit fit = fit_judge(&binaries->survey, profile, mapping, binary, false, &reason);
        if (fit.kind == FIT_CONFIRMED)
            best = mapping, best_kind = fit.kind;
    }
    buffer_free(&reason);
    return best;
}

static uint32_t find_target(struct binaries *binaries, const struct profile *profile)
{
    struct binary *binary = binaries_open(binaries, binaries->options.binary)->binary;
    for (uint32_t mapping = 0; binary && mapping < profile->mappings.count; mapping++)
        if (binary_has_id(binary, mapping_build_id(profile, mapping)) ||
            (binary_is_kernel(binary) && text_starts(file_of(profile, mapping), "[kernel.kallsyms]")))
            return mapping;
    const uint32_t namesake = find_namesake(profile, binaries->options.binary);
    if (namesake != NONE)
        return namesake;
    return binary ? find_best_fit(binaries, profile, binary) : mapping_of_program(profile);
}

uint32_t binaries_target(struct binaries *binaries, const struct profile *profile)
{
    if (!binaries->options.binary || !profile->mappings.count)
        return NONE;
    if (binaries->target.profile != profile || binaries->target.mapping_count != profile->mappings.count) {
        binaries->target.mapping = find_target(binaries, profile);
        binaries->target.profile = profile;
        binaries->target.mapping_count = profile->mappings.count;
    }
    return binaries->target.mapping;
}

const struct mapped_binary *binaries_for_mapping(struct binaries *binaries, const struct profile *profile,
                                                 uint32_t mapping)
{
    static const char unmapped[] = "The profile does not say which binary this code is in.";
    static const struct mapped_binary nowhere = {
        .trouble = unmapped, .account = unmapped, .state = NAMING_NO_FILE};
    if (mapping >= profile->mappings.count)
        return &nowhere;
    /* Two profiles can have equal mappings of different builds. */
    const struct mapping *mapped = &profile->mappings.items[mapping];
    const uint64_t key[] = {(uintptr_t)profile, mapping,      mapped->start,    mapped->limit,
                            mapped->offset,     mapped->file, mapped->build_id, profile->is_from_elsewhere};
    const uint32_t question = intern_add(&binaries->questions, key, sizeof key);
    if (question == binaries->answers.count)
        vec_push(&binaries->answers, NULL);
    if (binaries->answers.items[question])
        return binaries->answers.items[question];
    struct mapped_binary *answer = arena_alloc(&binaries->arena, sizeof *answer);
    *answer = binaries_choose(binaries, profile, mapping);
    if (!task_cancelled(binaries->search.task))
        binaries->answers.items[question] = answer;
    return answer;
}

void binaries_free(struct binaries *binaries)
{
    if (!binaries)
        return;
    for (size_t i = 0; i < binaries->by_identity.count; i++)
        if (binaries->by_identity.items[i]->binary)
            binary_free(binaries->by_identity.items[i]->binary);
    free((void *)binaries->by_identity.items);
    free((void *)binaries->by_path.items);
    free((void *)binaries->answers.items);
    fileless_free(binaries);
    intern_free(&binaries->questions);
    intern_free(&binaries->identities);
    intern_free(&binaries->paths);
    intern_free(&binaries->texts);
    intern_free(&binaries->search.beside);
    fetcher_free(binaries->search.fetcher);
    survey_free(&binaries->survey);
    arena_free(&binaries->arena);
    free(binaries);
}
