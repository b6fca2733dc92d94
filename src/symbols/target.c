/* Which of a profile's mappings is the program, and which one the binary of the command line is meant for. */
#include "binaries.h"
#include "ptui/base/path.h"
#include "ptui/base/text.h"
#include "symbols/object/build_id.h"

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

static uint32_t find_same_name(const struct profile *profile, const char *path)
{
    const char *name = path_base(path);
    const size_t stem = stem_length(name);
    uint32_t best = NONE;
    int most_shared = -1;
    for (uint32_t mapping = 0; mapping < profile->mappings.count; mapping++) {
        const char *file = file_of(profile, mapping);
        if (stem_length(path_base(file)) == stem && strncmp(path_base(file), name, stem) == 0 &&
            path_shared_suffix(file, path) > most_shared) {
            best = mapping;
            most_shared = path_shared_suffix(file, path);
        }
    }
    return best;
}

/* A file that was renamed is known only by its code. */
static uint32_t find_best_match(struct binaries *binaries, const struct profile *profile,
                                struct binary *binary)
{
    uint32_t best = mapping_of_program(profile);
    struct buffer reason = {0};
    bool is_found =
        match_binary(&binaries->addresses, profile, best, binary, true, &reason).kind <= MATCH_UNVERIFIED;
    for (uint32_t mapping = 0; mapping < profile->mappings.count && !is_found; mapping++) {
        is_found = search_is_file(file_of(profile, mapping)) &&
                   match_binary(&binaries->addresses, profile, mapping, binary, false, &reason).kind ==
                       MATCH_CONFIRMED;
        if (is_found)
            best = mapping;
    }
    buffer_free(&reason);
    return best;
}

static uint32_t find_target(struct binaries *binaries, const struct profile *profile)
{
    struct binary *binary = binaries_open(binaries, binaries->options.binary)->binary;
    for (uint32_t mapping = 0; binary && mapping < profile->mappings.count; mapping++)
        if (build_id_matches(binary_facts(binary), mapping_build_id(profile, mapping)) ||
            (binary_is_kernel(binary) && text_starts(file_of(profile, mapping), KERNEL_FILE)))
            return mapping;
    const uint32_t same_name = find_same_name(profile, binaries->options.binary);
    if (same_name != NONE)
        return same_name;
    return binary ? find_best_match(binaries, profile, binary) : mapping_of_program(profile);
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
