#include "binaries.h"

#include <sys/stat.h>

#include "ptui/base/path.h"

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

static struct opened_file *keep_opened(struct binaries *binaries, struct opened_file opened)
{
    return memcpy(arena_alloc(&binaries->arena, sizeof opened), &opened, sizeof opened);
}

static struct opened_file open_file(struct binaries *binaries, const char *path)
{
    const enum binary_form form = binary_form_of(path);
    if (form == BINARY_MACH_O)
        return (struct opened_file){.fault = "it is a Mach-O file, for macOS, and ptui reads only ELF",
                                    .is_foreign = true};
    if (form == BINARY_PE)
        return (struct opened_file){.fault = "it is a PE file, for Windows, and ptui reads only ELF",
                                    .is_foreign = true};
    struct error error;
    struct binary *binary = binary_open(path, &error);
    return (struct opened_file){binary, binary ? NULL : intern_keep(&binaries->texts, error.message)};
}

struct opened_file *binaries_open(struct binaries *binaries, const char *path)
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
                 keep_opened(binaries, is_there ? open_file(binaries, path) : (struct opened_file){0}));
    vec_push(&binaries->by_path, binaries->by_identity.items[identity]);
    return vec_last(&binaries->by_path);
}

const struct mapped_binary *binaries_for_mapping(struct binaries *binaries, const struct profile *profile,
                                                 uint32_t mapping)
{
    static const char unmapped[] = "The profile does not say which binary this code is in.";
    static const struct mapped_binary nowhere = {
        .error = unmapped, .explanation = unmapped, .state = NAMING_NO_FILE};
    if (mapping >= profile->mappings.count)
        return &nowhere;
    /* Two profiles can have equal mappings of different builds. */
    const struct mapping *mapped = &profile->mappings.items[mapping];
    const uint64_t key[] = {(uintptr_t)profile, mapping,      mapped->start,    mapped->limit,
                            mapped->offset,     mapped->file, mapped->build_id, profile->is_from_elsewhere};
    const uint32_t index = intern_add(&binaries->mapping_keys, key, sizeof key);
    if (index == binaries->by_mapping.count)
        vec_push(&binaries->by_mapping, NULL);
    if (binaries->by_mapping.items[index])
        return binaries->by_mapping.items[index];
    struct mapped_binary *found = arena_alloc(&binaries->arena, sizeof *found);
    *found = binaries_choose(binaries, profile, mapping);
    if (!task_cancelled(binaries->search.task))
        binaries->by_mapping.items[index] = found;
    return found;
}

void binaries_forget_profiles(struct binaries *binaries)
{
    intern_free(&binaries->mapping_keys);
    binaries->by_mapping.count = 0;
    binaries->target.profile = NULL;
    address_index_free(&binaries->addresses);
}

void binaries_free(struct binaries *binaries)
{
    if (!binaries)
        return;
    for (size_t i = 0; i < binaries->by_identity.count; i++)
        binary_free(binaries->by_identity.items[i]->binary);
    free((void *)binaries->by_identity.items);
    free((void *)binaries->by_path.items);
    free((void *)binaries->by_mapping.items);
    fileless_free(binaries);
    intern_free(&binaries->mapping_keys);
    intern_free(&binaries->identities);
    intern_free(&binaries->paths);
    intern_free(&binaries->texts);
    intern_free(&binaries->search.beside);
    fetcher_free(binaries->search.fetcher);
    address_index_free(&binaries->addresses);
    arena_free(&binaries->arena);
    free(binaries);
}
